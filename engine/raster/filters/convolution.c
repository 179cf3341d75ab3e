#include "engine/raster/filters/convolution.h"

#include <glib.h>
#include <math.h>

void combine_surfaces(const struct kernels *kernels, enum combine_op op, uint32_t weight, const struct surface *first,
                      const struct surface *second, struct surface *target)
{
    const struct rect area = rect_intersect(target->box, rect_intersect(first->box, second->box));
    if (rect_is_empty(area))
        return;
    kernels->combine(&(struct combine_job){surface_get_pixel(target, area.x0, area.y0),
                                           surface_get_pixel(first, area.x0, area.y0),
                                           surface_get_pixel(second, area.x0, area.y0), target->stride, first->stride,
                                           second->stride, rect_get_width(area), rect_get_height(area), op, weight});
}

/* The variances of the passes add up, and the edge weight makes each pass's variance exact. */
static struct box_blur compute_box_blur(double deviation)
{
    const double variance = deviation * deviation / BOX_BLUR_PASSES;
    const double radius = floor((sqrt(12 * variance + 1) - 1) / 2), window_size = 2 * radius + 1;
    const double edge =
        window_size * (variance - radius * (radius + 1) / 3) / (2 * ((radius + 1) * (radius + 1) - variance));
    const double total = window_size + 2 * edge;
    return (struct box_blur){(int)radius, (float)(1 / total), (float)(edge / total)};
}

int blur_get_radius(double deviation)
{
    return deviation == 0 ? 0 : box_blur_get_total_radius(compute_box_blur(deviation));
}

static struct rect transpose_rect(struct rect box)
{
    return (struct rect){box.y0, box.x0, box.y1, box.x1};
}

/* Blurs vertically the part of `area` that is in the source's columns, and returns it
 * transposed. */
static struct surface blur_and_transpose(const struct kernels *kernels, double deviation, bool is_alpha_only,
                                         const struct surface *source, struct rect area)
{
    const struct box_blur box = compute_box_blur(deviation);
    const struct rect source_box = source->box;
    const int radius = blur_get_radius(deviation);
    area = rect_intersect(area,
                          (struct rect){source_box.x0, source_box.y0 - radius, source_box.x1, source_box.y1 + radius});
    if (rect_is_empty(area) || rect_is_empty(source_box))
        return (struct surface){};
    const int count = rect_get_height(area);
    const struct surface result = {transpose_rect(area), (size_t)count, g_new(uint32_t, rect_get_area(area))};
    g_autofree uint32_t *buffer = g_new(uint32_t, blur_pass_get_buffer_length(box, count));
    kernels->blur(&(struct blur_pass){result.pixels, surface_get_pixel(source, area.x0, source_box.y0), result.stride,
                                      source->stride, rect_get_width(area), rect_get_height(source_box),
                                      area.y0 - source_box.y0, count, box, is_alpha_only, buffer});
    return result;
}

struct surface blur_surface(const struct kernels *kernels, struct blur_parameters blur, const struct surface *source,
                            struct rect area)
{
    const int radius = blur_get_radius(blur.deviation_x);
    const struct rect expanded = {area.x0 - radius, area.y0, area.x1 + radius, area.y1};
    struct surface vertical_pass = blur_and_transpose(kernels, blur.deviation_y, blur.is_alpha_only, source, expanded);
    const struct surface result =
        blur_and_transpose(kernels, blur.deviation_x, blur.is_alpha_only, &vertical_pass, transpose_rect(area));
    surface_destroy(&vertical_pass);
    return result;
}

int motion_blur_get_radius(double x, double y)
{
    return blur_get_radius(MAX(fabs(x), fabs(y)));
}

/* Shifts each row, or each column, so that diagonal lines become axis-aligned. Pixels wrap around
 * at the edges of the box. */
struct shear {
    struct rect box;
    bool shifts_rows;
    int length;   /* of one row or column */
    int *offsets; /* per row or column, from 0 to `length` - 1 */
};

static struct shear shear_create(struct rect box, bool shifts_rows, double slope)
{
    const struct rect lines = shifts_rows ? box : transpose_rect(box);
    const struct shear shear = {box, shifts_rows, rect_get_width(lines), g_new(int, rect_get_height(lines))};
    for (int line = lines.y0; line < lines.y1; line++) {
        const int offset = -(int)floor(line * slope + 0.5) % shear.length;
        shear.offsets[line - lines.y0] = offset < 0 ? offset + shear.length : offset;
    }
    return shear;
}

/* Returns the pixel of `sheared` that corresponds to (`x`, `y`). `sheared` has the shear's box. */
static inline uint32_t *shear_get_pixel(struct shear shear, struct surface sheared, int x, int y)
{
    const int column = x - shear.box.x0, row = y - shear.box.y0;
    int index = shear.shifts_rows ? column + shear.offsets[row] : row + shear.offsets[column];
    index -= index < shear.length ? 0 : shear.length;
    return sheared.pixels + (shear.shifts_rows ? (size_t)row * sheared.stride + (size_t)index
                                               : (size_t)index * sheared.stride + (size_t)column);
}

static struct surface shear_apply(struct shear shear, struct surface source)
{
    const struct surface sheared = surface_create(shear.box);
    const struct rect clipped = rect_intersect(source.box, shear.box);
    for (int y = clipped.y0; y < clipped.y1; y++)
        for (int x = clipped.x0; x < clipped.x1; x++)
            *shear_get_pixel(shear, sheared, x, y) = *surface_get_pixel(&source, x, y);
    return sheared;
}

static struct surface shear_undo(struct shear shear, struct surface sheared, struct rect area)
{
    const struct surface result = surface_create(area);
    for (int y = area.y0; y < area.y1; y++)
        for (int x = area.x0; x < area.x1; x++)
            *surface_get_pixel(&result, x, y) = *shear_get_pixel(shear, sheared, x, y);
    return result;
}

struct surface motion_blur_surface(const struct kernels *kernels, double x, double y, const struct surface *source,
                                   struct rect area)
{
    if (x == 0 || y == 0)
        return blur_surface(kernels, (struct blur_parameters){fabs(x), fabs(y), false}, source, area);
    const bool is_steep = fabs(y) > fabs(x);
    const struct shear shear =
        shear_create(rect_inflate(area, motion_blur_get_radius(x, y)), is_steep, is_steep ? x / y : y / x);
    struct surface sheared = shear_apply(shear, *source);
    const struct blur_parameters blur = {is_steep ? 0 : fabs(x), is_steep ? fabs(y) : 0, false};
    struct surface blurred = blur_surface(kernels, blur, &sheared, shear.box);
    const struct surface result = shear_undo(shear, blurred, area);
    surface_destroy(&sheared);
    surface_destroy(&blurred);
    g_free(shear.offsets);
    return result;
}

static void lighten_surface(const struct kernels *kernels, struct surface *target, struct surface source,
                            struct point offset, double weight)
{
    source.box = rect_translate(source.box, offset.x, offset.y);
    if (weight > 0)
        combine_surfaces(kernels, COMBINE_LIGHTEN, (uint32_t)lround(255 * MIN(weight, 1)), target, &source, target);
}

/* Dilates `image` by `length` steps in both directions. Each iteration shifts the already dilated
 * image further, so the radius triples. */
static void dilate_along_line(const struct kernels *kernels, struct surface *image, struct point step, int length)
{
    for (int dilated_length = 0; dilated_length < length;) {
        const int stride = MIN(2 * dilated_length + 1, length - dilated_length);
        struct surface next = surface_create(image->box);
        for (int steps = -stride; steps <= stride; steps += stride)
            lighten_surface(kernels, &next, *image, (struct point){steps * step.x, steps * step.y}, 1);
        surface_destroy(image);
        *image = next;
        dilated_length += stride;
    }
}

static void dilate_with_kernel(const struct kernels *kernels, double size, int flags, const struct surface *source,
                               struct surface *target)
{
    const int radius = (int)ceil(size);
    for (int y = -radius; y <= radius; y++)
        for (int x = -radius; x <= radius; x++) {
            const double distance = flags & OUTLINE_SQUARE ? MAX(abs(x), abs(y)) : hypot(x, y);
            const double weight = size + 1 - distance;
            lighten_surface(kernels, target, *source, (struct point){x, y},
                            flags & OUTLINE_SHARP ? weight > 0.75 : weight);
        }
}

/* All but the outermost pixels come from a square or an octagon, which decomposes into line
 * dilations. */
struct surface dilate_surface(const struct kernels *kernels, double size, int flags, const struct surface *source,
                              struct rect area)
{
    const int radius = (int)ceil(size), line_radius = MAX(radius - (flags & OUTLINE_SQUARE ? 1 : 3), 0);
    const int diagonal_length = flags & OUTLINE_SQUARE ? 0 : (int)(line_radius * (1 - G_SQRT2 / 2) + 0.5);
    const struct rect dilated_box = rect_inflate(source->box, radius);
    struct surface image = surface_create(rect_intersect(rect_inflate(area, radius), dilated_box));
    lighten_surface(kernels, &image, *source, (struct point){}, 1);
    dilate_along_line(kernels, &image, (struct point){1, 0}, line_radius - 2 * diagonal_length);
    dilate_along_line(kernels, &image, (struct point){0, 1}, line_radius - 2 * diagonal_length);
    dilate_along_line(kernels, &image, (struct point){1, 1}, diagonal_length);
    dilate_along_line(kernels, &image, (struct point){1, -1}, diagonal_length);
    struct surface result = surface_create(rect_intersect(area, dilated_box));
    dilate_with_kernel(kernels, size - line_radius, flags, &image, &result);
    surface_destroy(&image);
    return result;
}
