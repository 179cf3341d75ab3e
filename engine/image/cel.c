#include "engine/image/cel.h"

#include "engine/base/color.h"

#include <string.h>

static struct rect get_row_alpha_bounds(const struct mask *mask, int y)
{
    struct rect bounds = {};
    for (int w = 0; w < (int)mask_get_strip_count(mask); w++) {
        const uint64_t word = *mask_get_word(mask, (size_t)w, y);
        if (!word)
            continue;
        const struct rect span = {64 * w + __builtin_ctzll(word), y, 64 * w + 64 - __builtin_clzll(word), y + 1};
        bounds = rect_union(bounds, span);
    }
    return bounds;
}

static struct mask create_alpha_mask(struct arena *arena, const struct cel *cel, uint32_t min_alpha)
{
    const struct rect box = rect_from_size(0, 0, cel->width, cel->height);
    struct mask mask = mask_create(arena, box);
    mask_add_alpha(&mask, cel->pixels, (size_t)cel->width, box, min_alpha);
    return mask;
}

static bool is_premultiplied(uint32_t pixel)
{
    return color_get_alpha(pixel) == 255 || pixel == 0;
}

static const uint32_t *premultiply_pixels(struct arena *arena, const uint32_t *pixels, size_t count)
{
    size_t first_changed_index = 0;
    while (first_changed_index < count && is_premultiplied(pixels[first_changed_index]))
        first_changed_index++;
    if (first_changed_index == count)
        return pixels;
    uint32_t *copy = arena_memdup(arena, pixels, count * sizeof *pixels);
    for (size_t i = first_changed_index; i < count; i++)
        if (color_get_alpha(copy[i]) != 255)
            copy[i] = color_get_alpha(copy[i]) ? color_premultiply(copy[i]) : 0;
    return copy;
}

const struct cel *cel_create_borrowed(struct arena *arena, const uint32_t *pixels, int width, int height)
{
    const int64_t area = (int64_t)width * height;
    struct cel *cel = arena_alloc(arena, sizeof *cel);
    *cel = (struct cel){.width = width, .height = height, .stride = (size_t)width, .pixels = pixels};
    cel->premultiplied = premultiply_pixels(arena, pixels, (size_t)area);
    cel->alpha_mask = create_alpha_mask(arena, cel, 1);
    cel->opaque_mask = create_alpha_mask(arena, cel, 255);
    cel->alpha_pixel_count = mask_count_bits(&cel->alpha_mask);
    const int64_t opaque_count = mask_count_bits(&cel->opaque_mask);
    cel->is_opaque = opaque_count == area;
    cel->has_binary_alpha = opaque_count == cel->alpha_pixel_count;
    /* Sharing the bits halves the cache footprint of the masks. */
    if (cel->has_binary_alpha)
        cel->opaque_mask = cel->alpha_mask;
    for (int y = 0; y < height && cel->alpha_pixel_count > 0; y++)
        cel->alpha_bounds = rect_union(cel->alpha_bounds, get_row_alpha_bounds(&cel->alpha_mask, y));
    return cel;
}

const struct cel *cel_create_fill(struct arena *arena, uint32_t color, int width, int height)
{
    uint32_t *row = arena_alloc(arena, (size_t)width * sizeof *row);
    for (int x = 0; x < width; x++)
        row[x] = color;
    const uint32_t alpha = color_get_alpha(color);
    const struct rect bounds = alpha > 0 ? rect_from_size(0, 0, width, height) : (struct rect){};
    const struct mask mask = mask_create_full(arena, bounds);
    const struct cel cel = {.width = width,
                            .height = height,
                            .pixels = row,
                            .premultiplied = premultiply_pixels(arena, row, (size_t)width),
                            .alpha_bounds = bounds,
                            .alpha_mask = mask,
                            .opaque_mask = alpha == 255 ? mask : (struct mask){},
                            .alpha_pixel_count = rect_get_area(bounds),
                            .is_opaque = alpha == 255,
                            .has_binary_alpha = alpha == 0 || alpha == 255};
    return arena_memdup(arena, &cel, sizeof cel);
}

const struct cel *cel_create(struct arena *arena, const uint32_t *pixels, size_t stride, int width, int height)
{
    const size_t row_size = (size_t)width * sizeof *pixels;
    uint32_t *copy = arena_alloc(arena, row_size * (size_t)height);
    for (size_t y = 0; y < (size_t)height && width > 0; y++)
        memcpy(copy + y * (size_t)width, pixels + y * stride, row_size);
    return cel_create_borrowed(arena, copy, width, height);
}
