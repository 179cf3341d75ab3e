/* Measures a filter's displacements by applying it to an image of coordinates. */
#include "engine/explain/coverage/filter_clipping.h"

#include "engine/paint/painter.h"

#include <math.h>

enum { MAX_PROBE_SIZE = 256 }; /* a coordinate must fit in one channel */

/* Returns the region outside which `step` fetches no displaced pixel; empty if it clips nothing. */
static struct rect get_displaced_region(const struct render_graph *graph, const struct filter_step *step)
{
    const struct filter *filter = step->filter;
    if (filter->type == FILTER_WAVE || filter->type == FILTER_RIPPLE)
        return filter->flags & WAVE_BOUNDED ? step->geometry.box : (struct rect){};
    if (filter->type != FILTER_DISPLACE || filter->flags & FILTER_OVERLAY)
        return (struct rect){};
    const struct cel *cel = step->map.cel;
    return blit_transform_get_target_box(&step->map.transform, cel ? rect_from_size(0, 0, cel->width, cel->height)
                                                                   : graph->passes[step->map_source].box);
}

static struct surface paint_map(const struct render_graph *graph, const struct filter_step *step, struct rect box)
{
    struct surface map = surface_create(box);
    if (step->map.cel) {
        blit_draw(&step->map, &map);
    } else if (step->map_source != NO_PASS) {
        struct surface source = surface_translate(&map, -step->map.transform.dx, -step->map.transform.dy);
        paint_isolated_pass(graph, step->map_source, &source, &(struct paint_options){});
    }
    return map;
}

/* Returns a surface whose red and green channels are the position, relative to `box`, that each
 * pixel samples. */
static struct surface compute_sample_positions(const struct render_graph *graph, const struct filter_step *step,
                                               struct rect region, struct rect box)
{
    struct surface coordinates = surface_create(box), positions = surface_create(region);
    struct surface map = paint_map(graph, step, region);
    for (int y = box.y0; y < box.y1; y++)
        for (int x = box.x0; x < box.x1; x++)
            *surface_get_pixel(&coordinates, x, y) =
                ALPHA_BITS | (uint32_t)(x - box.x0) << 16 | (uint32_t)(y - box.y0) << 8;
    struct filter_geometry geometry = step->geometry;
    geometry.box = box;
    filter_apply(step->filter, &geometry, &coordinates, &map, &positions);
    surface_destroy(&coordinates);
    surface_destroy(&map);
    return positions;
}

struct mask filter_step_find_clipped(struct arena *arena, const struct render_graph *graph,
                                     const struct filter_step *step)
{
    const struct rect region = get_displaced_region(graph, step);
    const struct rect box = rect_inflate(region, (int)ceilf(MIN(fabsf(step->filter->size), MAX_PROBE_SIZE)) + 1);
    if (rect_is_empty(region) || rect_get_width(box) > MAX_PROBE_SIZE || rect_get_height(box) > MAX_PROBE_SIZE)
        return (struct mask){};
    struct surface positions = compute_sample_positions(graph, step, region, box);
    struct mask clipped = mask_create(arena, region), sampled = mask_create(arena, box);
    for (int y = region.y0; y < region.y1; y++)
        for (int x = region.x0; x < region.x1; x++) {
            const uint32_t pixel = *surface_get_pixel(&positions, x, y);
            const struct point sample = {box.x0 + (int)(pixel >> 16 & 0xff), box.y0 + (int)(pixel >> 8 & 0xff)};
            if (!rect_contains_point(box, sample.x, sample.y))
                continue;
            mask_set_bit(&sampled, sample.x, sample.y);
            /* The image moves opposite to the sampling offset. */
            if (!rect_contains_point(region, 2 * x - sample.x, 2 * y - sample.y))
                mask_set_bit(&clipped, x, y);
        }
    surface_destroy(&positions);
    mask_subtract(&clipped, &sampled);
    return clipped;
}
