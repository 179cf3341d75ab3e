#include "engine/raster/surface.h"

#include <glib.h>
#include <string.h>

struct surface surface_create(struct rect box)
{
    if (rect_is_empty(box))
        return (struct surface){.box = box};
    return (struct surface){box, (size_t)rect_get_width(box), g_new0(uint32_t, rect_get_area(box))};
}

void surface_destroy(struct surface *surface)
{
    g_free(surface->pixels);
    *surface = (struct surface){};
}

struct surface surface_subview(const struct surface *surface, struct rect box)
{
    const struct rect clipped = rect_intersect(surface->box, box);
    if (rect_is_empty(clipped))
        return (struct surface){};
    return (struct surface){clipped, surface->stride, surface_get_pixel(surface, clipped.x0, clipped.y0)};
}

void surface_fill(struct surface *surface, uint32_t premultiplied)
{
    const struct rect box = surface->box;
    if (rect_is_empty(box))
        return;
    const size_t width = (size_t)rect_get_width(box);
    for (size_t x = 0; x < width; x++)
        surface->pixels[x] = premultiplied;
    for (int y = box.y0 + 1; y < box.y1; y++)
        memcpy(surface_get_pixel(surface, box.x0, y), surface->pixels, width * sizeof(uint32_t));
}

void surface_copy(struct surface *target, const struct surface *source)
{
    const struct rect box = rect_intersect(target->box, source->box);
    for (int y = box.y0; y < box.y1; y++)
        memcpy(surface_get_pixel(target, box.x0, y), surface_get_pixel(source, box.x0, y),
               (size_t)rect_get_width(box) * sizeof *target->pixels);
}
