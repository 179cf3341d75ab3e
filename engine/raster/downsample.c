#include "engine/raster/downsample.h"

#include "engine/raster/kernels.h"

#include <glib.h>

static int floor_divide(int dividend, int divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

/* Returns the target pixels whose blocks intersect `source`. */
static struct rect get_output_area(const struct surface *target, const struct surface *source, int factor_x,
                                   int factor_y)
{
    const struct rect box = source->box;
    if (rect_is_empty(box))
        return (struct rect){};
    return rect_intersect(target->box, (struct rect){floor_divide(box.x0, factor_x), floor_divide(box.y0, factor_y),
                                                     floor_divide(box.x1 - 1, factor_x) + 1,
                                                     floor_divide(box.y1 - 1, factor_y) + 1});
}

void downsample_by_averaging_with_kernels(const struct kernels *kernels, struct surface *target,
                                          const struct surface *source, int factor_x, int factor_y)
{
    const struct rect area = get_output_area(target, source, factor_x, factor_y);
    if (rect_is_empty(area))
        return;
    const int left = MAX(area.x0 * factor_x, source->box.x0);
    const int width = MIN(area.x1 * factor_x, source->box.x1) - left;
    g_autofree int32_t *sums = g_new(int32_t, 4 * ((size_t)width + 3));
    for (int y = area.y0; y < area.y1; y++) {
        const int top = MAX(y * factor_y, source->box.y0);
        kernels->average(&(struct block_row){
            .target = surface_get_pixel(target, area.x0, y),
            .source = surface_get_pixel(source, left, top),
            .source_stride = source->stride,
            .width = width,
            .height = MIN((y + 1) * factor_y, source->box.y1) - top,
            .first_width = (area.x0 + 1) * factor_x - left,
            .block_width = factor_x,
            .sums = sums,
        });
    }
}

void downsample_by_averaging(struct surface *target, const struct surface *source, int factor_x, int factor_y)
{
    downsample_by_averaging_with_kernels(kernels_select_best(), target, source, factor_x, factor_y);
}

/* Returns the center of `block`, clamped to the range from `min` (inclusive) to `limit`
 * (exclusive). */
static int get_block_center(int block, int size, int min, int limit)
{
    return CLAMP(block * size + size / 2, min, limit - 1);
}

void downsample_by_sampling(struct surface *target, const struct surface *source, int factor_x, int factor_y)
{
    const struct rect area = get_output_area(target, source, factor_x, factor_y), box = source->box;
    for (int y = area.y0; y < area.y1; y++) {
        const uint32_t *row = surface_get_pixel(source, box.x0, get_block_center(y, factor_y, box.y0, box.y1));
        uint32_t *out = surface_get_pixel(target, area.x0, y);
        for (int x = area.x0; x < area.x1; x++)
            *out++ = row[get_block_center(x, factor_x, box.x0, box.x1) - box.x0];
    }
}
