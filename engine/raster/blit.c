#include "engine/raster/blit.h"

#include "engine/base/limits.h"
#include "engine/raster/kernels.h"

#include <glib.h>
#include <math.h>

const struct blend_traits blend_traits[] = {
    [BLEND_DEFAULT] = {.replaces_color = true},
    [BLEND_OVERLAY] = {.replaces_color = true},
    [BLEND_ADD] = {.identity_rgb = 0},
    [BLEND_SUBTRACT] = {.preserves_alpha = true, .darkens = true, .identity_rgb = 0},
    [BLEND_MULTIPLY] = {.preserves_alpha = true, .darkens = true, .identity_rgb = RGB_BITS},
    [BLEND_INSET_OVERLAY] = {.preserves_alpha = true, .replaces_color = true},
};

static constexpr uint64_t FIXED_ONE = UINT64_C(1) << 32;

/* Added to a nearest-neighbor sample's position, so that a sample exactly on a pixel's edge selects
 * that pixel regardless of rounding. */
static constexpr double NEAREST_EPSILON = 0x1p-16;
/* Half of the smallest bilinear weight, which is 1/256. */
static constexpr double BILINEAR_EPSILON = 0x1p-9;

/* Returns how far outside the source a sample can be and still read from it. */
static double get_sample_radius(const struct blit_transform *transform)
{
    return transform->is_nearest ? 2 * NEAREST_EPSILON : 0.5 - BILINEAR_EPSILON / 2;
}

static int clamp_coordinate(double value)
{
    return value > -LIMIT_COORDINATE ? (int)MIN(value, LIMIT_COORDINATE) : -LIMIT_COORDINATE;
}

/* Computes the range of pixels whose centers are within `radius` of `center`. The range has at
 * least one pixel, so that even a subpixel source has a position. */
static void get_pixel_range(double center, double radius, int32_t *first, int32_t *limit)
{
    const double low = ceil(center - radius - 0.5), high = floor(center + radius - 0.5);
    *first = clamp_coordinate(low <= high ? low : floor(center));
    *limit = clamp_coordinate((low <= high ? high : floor(center)) + 1);
}

struct rect blit_transform_get_target_box(const struct blit_transform *transform, struct rect box)
{
    const struct affine *t = transform->affine;
    if (!t)
        return rect_translate(box, transform->dx, transform->dy);
    if (rect_is_empty(box))
        return (struct rect){};
    const double x = (box.x0 + box.x1) / 2.0, y = (box.y0 + box.y1) / 2.0;
    const double half_width = rect_get_width(box) / 2.0 + get_sample_radius(transform);
    const double half_height = rect_get_height(box) / 2.0 + get_sample_radius(transform);
    struct rect target_box;
    get_pixel_range(t->a * x + t->b * y + t->c, fabs(t->a) * half_width + fabs(t->b) * half_height, &target_box.x0,
                    &target_box.x1);
    get_pixel_range(t->d * x + t->e * y + t->f, fabs(t->d) * half_width + fabs(t->e) * half_height, &target_box.y0,
                    &target_box.y1);
    return target_box;
}

struct rect blit_transform_get_source_box(const struct blit_transform *transform, struct rect box)
{
    if (!transform->affine)
        return rect_translate(box, -transform->dx, -transform->dy);
    struct affine inverse;
    if (rect_is_empty(box) || !affine_invert(transform->affine, &inverse))
        return (struct rect){};
    return rect_inflate(affine_transform_bounds(&inverse, box), 1);
}

/* The result is modulo 2^32, like the kernels' sums. */
static uint64_t double_to_fixed(double value)
{
    const double wrapped = fabs(value) < 0x1p30 ? value : fmod(value, 0x1p32);
    const double integer_part = floor(wrapped);
    return ((uint64_t)(int64_t)integer_part << 32) + (uint64_t)((wrapped - integer_part) * 0x1p32 + 0.5);
}

/* Returns the axis for the coordinate per_x * x + per_y * y + constant, for a source that spans
 * `low` to `high`. */
static struct source_axis compute_source_axis(const struct blit_transform *transform, double per_x, double per_y,
                                              double constant, int low, int high)
{
    const double at_center = constant + (per_x + per_y) / 2;
    const double first_sample_offset = transform->is_nearest ? NEAREST_EPSILON : BILINEAR_EPSILON - 0.5;
    struct source_axis axis = {
        .origin = double_to_fixed(at_center + first_sample_offset) - (uint64_t)low * FIXED_ONE,
        .per_x = double_to_fixed(per_x),
        .per_y = double_to_fixed(per_y),
        .first = -INFINITY,
        .last = INFINITY,
    };
    if (fabs(per_x) > 0x1p-20) {
        /* Includes a margin for the error of the fixed-point steps at the largest coordinates. */
        const double margin = get_sample_radius(transform) + 0x1p-7;
        const double entry_x = (low - margin - at_center) / per_x;
        const double exit_x = (high + margin - at_center) / per_x;
        axis.first = MIN(entry_x, exit_x);
        axis.last = MAX(entry_x, exit_x);
        axis.slope = -per_y / per_x;
    }
    return axis;
}

/* Returns whether every bilinear sample on `axis` gives zero weight to its second pixel. */
static bool is_on_pixel_centers(const struct source_axis *axis)
{
    return (uint32_t)axis->per_x == 0 && (uint32_t)axis->per_y == 0 && (uint32_t)axis->origin >> 24 == 0;
}

/* Sets the job's area to the part of `target` that the source can affect. Returns false if it is
 * empty. */
static inline bool clip_to_target(struct blit_job *job, struct rect target_box, const struct surface *target)
{
    job->area = rect_intersect(target_box, target->box);
    if (rect_is_empty(job->area))
        return false;
    job->target = surface_get_pixel(target, job->area.x0, job->area.y0);
    job->target_stride = target->stride;
    return true;
}

/* `target_box` is the one-to-one destination of the source's pixels. */
static inline void draw_translated(const struct kernels *kernels, struct blit_job *job, struct rect target_box,
                                   const struct surface *target)
{
    if (!clip_to_target(job, target_box, target))
        return;
    job->sampling = SAMPLING_DIRECT;
    job->source += (size_t)(job->area.y0 - target_box.y0) * job->source_stride + (size_t)(job->area.x0 - target_box.x0);
    kernels->draw(job);
}

/* A source that is scaled down this far is invisible, and its coordinates would wrap within one
 * vector. */
static bool is_too_thin(const struct affine *inverse)
{
    return fabs(inverse->a) + fabs(inverse->b) + fabs(inverse->d) + fabs(inverse->e) > LIMIT_COORDINATE;
}

static void draw_transformed(const struct kernels *kernels, struct blit_job job, const struct blit_transform *transform,
                             struct rect box, const struct surface *target)
{
    struct affine inverse;
    if (!clip_to_target(&job, blit_transform_get_target_box(transform, box), target) ||
        !affine_invert(transform->affine, &inverse) || is_too_thin(&inverse))
        return;
    const struct source_axis u = compute_source_axis(transform, inverse.a, inverse.b, inverse.c, box.x0, box.x1);
    const struct source_axis v = compute_source_axis(transform, inverse.d, inverse.e, inverse.f, box.y0, box.y1);
    const bool is_single_sample = transform->is_nearest || (is_on_pixel_centers(&u) && is_on_pixel_centers(&v));
    if (is_single_sample && u.per_x == FIXED_ONE && u.per_y == 0 && v.per_x == 0 && v.per_y == FIXED_ONE) {
        const struct rect target_box = rect_from_size(-(int32_t)(u.origin >> 32), -(int32_t)(v.origin >> 32),
                                                      rect_get_width(box), rect_get_height(box));
        draw_translated(kernels, &job, target_box, target);
        return;
    }
    job.sampling = is_single_sample ? SAMPLING_NEAREST : SAMPLING_BILINEAR;
    job.source_width = rect_get_width(box);
    job.source_height = rect_get_height(box);
    job.clamps_to_edge = transform->clamps_to_edge;
    job.u = &u;
    job.v = &v;
    kernels->draw(&job);
}

static bool can_show_transparent_pixels(const struct color_matrix *matrix)
{
    return matrix->m[0][3] > 0 || matrix->m[1][3] > 0 || matrix->m[2][3] > 0 || matrix->m[4][3] > 0;
}

/* Returns the bounds of the source pixels that can affect the result, in source coordinates. */
static struct rect set_job_source(struct blit_job *job, const struct blit *blit)
{
    const struct cel *cel = blit->cel;
    if (!cel) {
        job->source = blit->surface->pixels;
        job->source_stride = blit->surface->stride;
        job->is_opaque = job->has_binary_alpha = false;
        return blit->surface->box;
    }
    const struct color_matrix *matrix = blit->tint.matrix;
    const struct rect box = matrix && can_show_transparent_pixels(matrix)
                                ? rect_from_size(0, 0, cel->width, cel->height)
                                : cel->alpha_bounds;
    job->source_stride = cel->stride;
    job->source = (matrix ? cel->pixels : cel->premultiplied) + box.y0 * job->source_stride + box.x0;
    job->is_opaque = cel->is_opaque;
    job->has_binary_alpha = cel->has_binary_alpha;
    return box;
}

static void set_job_tint(struct blit_job *job, const struct blit *blit)
{
    job->tint_mode = TINT_NONE;
    job->matrix = blit->tint.matrix;
    job->multiply = COLOR_WHITE;
    if (blit->tint.matrix) {
        job->tint_mode = blit->cel ? TINT_MATRIX : TINT_MATRIX_PREMULTIPLIED;
    } else if (blit->tint.multiply != COLOR_WHITE) {
        job->tint_mode = TINT_MULTIPLY;
        job->multiply = color_premultiply(blit->tint.multiply);
    }
}

void blit_draw_with_kernels(const struct kernels *kernels, const struct blit *blit, struct surface *target)
{
    /* Initialized per member, because zeroing the struct would cost a tenth of a small sprite's
     * draw time. */
    struct blit_job job;
    job.blend = blit->blend == BLEND_DEFAULT ? BLEND_OVERLAY : blit->blend;
    const struct rect box = set_job_source(&job, blit);
    set_job_tint(&job, blit);
    if (blit->transform.affine)
        draw_transformed(kernels, job, &blit->transform, box, target);
    else
        draw_translated(kernels, &job, rect_translate(box, blit->transform.dx, blit->transform.dy), target);
}

void blit_draw(const struct blit *blit, struct surface *target)
{
    blit_draw_with_kernels(kernels_select_best(), blit, target);
}
