#include "engine/explain/coverage/mask_transform.h"
#include "engine/base/limits.h"
#include <math.h>

/* A tile fits in the CPU cache, and is not so narrow that SIMD lanes are unused. */
enum { MAX_TILE_PIXELS = 1 << 14, MIN_COLUMNS = 16, MIN_ROWS = 4 };
enum { MAX_PERMUTED_PIXELS = 1 << 10 };

struct rect mask_compute_bounds(const struct mask *mask)
{
    struct rect bounds = {};
    for (size_t strip = 0; mask->bits && strip < mask_get_strip_count(mask); strip++) {
        int top = mask->box.y0, bottom = mask->box.y1;
        while (top < bottom && !*mask_get_word(mask, strip, top))
            top++;
        while (top < bottom && !*mask_get_word(mask, strip, bottom - 1))
            bottom--;
        uint64_t columns = 0;
        for (int y = top; y < bottom; y++)
            columns |= *mask_get_word(mask, strip, y);
        const int left = mask->box.x0 + 64 * (int)strip;
        if (columns)
            bounds = rect_union(bounds, (struct rect){left + __builtin_ctzll(columns), top,
                                                      left + 64 - __builtin_clzll(columns), bottom});
    }
    return bounds;
}

struct mask mask_from_surface(struct arena *arena, const struct surface *surface, uint32_t min_alpha)
{
    struct mask mask = mask_create(arena, surface->box);
    mask_add_alpha(&mask, surface->pixels, surface->stride, surface->box, min_alpha);
    return mask;
}

static struct surface surface_from_mask(const struct mask *mask, struct rect box)
{
    struct surface surface = surface_create(rect_intersect(mask->box, box));
    for (int y = surface.box.y0; y < surface.box.y1; y++) {
        uint32_t *pixel = surface_get_pixel(&surface, surface.box.x0, y);
        for (int x = surface.box.x0; x < surface.box.x1;) {
            const int column = x - mask->box.x0;
            const int count = MIN(64 - column % 64, surface.box.x1 - x);
            uint64_t bits = *mask_get_word(mask, (size_t)column / 64, y) >> column % 64;
            for (int i = 0; bits && i < count; i++, bits >>= 1)
                pixel[i] = COLOR_WHITE * (uint32_t)(bits & 1);
            pixel += count;
            x += count;
        }
    }
    return surface;
}

struct sample_job {
    struct blit blit;
    const struct mask *alpha_mask; /* the source's non-transparent pixels; null for a surface */
    struct mask result;
};

/* A blit without a source draws `alpha_mask` in white. */
static void draw_tile(struct sample_job *job, struct rect box)
{
    struct blit blit = job->blit;
    struct surface tile = surface_create(box), source = {};
    if (!blit.cel && job->alpha_mask) {
        source = surface_from_mask(job->alpha_mask, blit_transform_get_source_box(&blit.transform, box));
        blit.surface = &source;
    }
    blit_draw(&blit, &tile);
    mask_add_alpha(&job->result, tile.pixels, tile.stride, box, 1);
    surface_destroy(&source);
    surface_destroy(&tile);
}

static void sample_box(struct sample_job *job, struct rect box);

/* Source coordinates on one axis, in which pixel i is sampled at i. */
struct sample_range {
    double min, max;
};

/* Returns the range of `per_x` * x + `per_y` * y + `constant` over the pixel centers of `box`. */
static struct sample_range compute_sample_range(struct rect box, double per_x, double per_y, double constant)
{
    const double rounding_margin = 0x1p-7;
    const double center = per_x * (box.x0 + box.x1) / 2 + per_y * (box.y0 + box.y1) / 2 + constant - 0.5;
    const double radius =
        (fabs(per_x) * (rect_get_width(box) - 1) + fabs(per_y) * (rect_get_height(box) - 1)) / 2 + rounding_margin;
    return (struct sample_range){CLAMP(center - radius, -LIMIT_COORDINATE, LIMIT_COORDINATE),
                                 CLAMP(center + radius, -LIMIT_COORDINATE, LIMIT_COORDINATE)};
}

static double get_source_alpha(const struct sample_job *job, int x, int y)
{
    if (!mask_test_bit(job->alpha_mask, x, y))
        return 0;
    return job->blit.cel ? color_get_alpha(cel_get_row(job->blit.cel, y)[x]) : 255;
}

static double interpolate_alpha(const struct sample_job *job, double u, double v)
{
    const int x = (int)floor(u), y = (int)floor(v);
    const double top = get_source_alpha(job, x, y) * (x + 1 - u) + get_source_alpha(job, x + 1, y) * (u - x);
    const double bottom = get_source_alpha(job, x, y + 1) * (x + 1 - u) + get_source_alpha(job, x + 1, y + 1) * (u - x);
    return top * (y + 1 - v) + bottom * (v - y);
}

/* Returns whether the samples in `box` are all transparent, or none is. MASK_OVERLAP_PARTIAL means that they must be
 * drawn to find out. */
static enum mask_overlap classify_samples(const struct sample_job *job, struct rect box)
{
    enum { MAX_PIXELS_TESTED = 2048, MIN_ALPHA = 2 }; /* rounding subtracts less than MIN_ALPHA */
    struct affine inverse;
    if (!job->alpha_mask || !affine_invert(job->blit.transform.affine, &inverse))
        return MASK_OVERLAP_PARTIAL;
    const struct sample_range u = compute_sample_range(box, inverse.a, inverse.b, inverse.c),
                              v = compute_sample_range(box, inverse.d, inverse.e, inverse.f);
    const bool is_nearest = job->blit.transform.is_nearest;
    const double radius = is_nearest ? 0.5 : 1;
    const struct rect source_box = {(int)floor(u.min + 1 - radius), (int)floor(v.min + 1 - radius),
                                    (int)floor(u.max + radius) + 1, (int)floor(v.max + radius) + 1};
    const enum mask_overlap overlap = mask_get_box_overlap(job->alpha_mask, source_box);
    if (overlap != MASK_OVERLAP_PARTIAL || is_nearest || rect_get_area(source_box) > MAX_PIXELS_TESTED)
        return overlap;
    /* A bilinear function has its minimum at a corner of a source cell, or of the range. */
    for (int y = source_box.y0; y < source_box.y1; y++)
        for (int x = source_box.x0; x < source_box.x1; x++)
            if (interpolate_alpha(job, CLAMP(x, u.min, u.max), CLAMP(y, v.min, v.max)) < MIN_ALPHA)
                return MASK_OVERLAP_PARTIAL;
    return MASK_OVERLAP_FULL;
}

/* Most regions of a highly magnified sprite need not be drawn. */
static void sample_subregion(struct sample_job *job, struct rect box)
{
    const enum mask_overlap overlap = classify_samples(job, box);
    if (overlap == MASK_OVERLAP_FULL)
        mask_fill_rect(&job->result, box);
    else if (overlap == MASK_OVERLAP_PARTIAL)
        sample_box(job, box);
}

/* Splits `box` so that each half reads the smallest source area; on a tie, splits the longer
 * side. */
static void sample_box(struct sample_job *job, struct rect box)
{
    if (rect_get_area(box) <= MAX_TILE_PIXELS) {
        draw_tile(job, box);
        return;
    }
    const int width = rect_get_width(box), height = rect_get_height(box);
    const struct rect left = rect_from_size(box.x0, box.y0, width / 2, height);
    const struct rect top = rect_from_size(box.x0, box.y0, width, height / 2);
    const int64_t area_difference = rect_get_area(blit_transform_get_source_box(&job->blit.transform, top)) -
                                    rect_get_area(blit_transform_get_source_box(&job->blit.transform, left));
    const bool splits_vertically =
        height < 2 * MIN_ROWS || (width >= 2 * MIN_COLUMNS && (area_difference ? area_difference > 0 : width > height));
    sample_subregion(job, splits_vertically ? left : top);
    sample_subregion(job, splits_vertically ? (struct rect){left.x1, box.y0, box.x1, box.y1}
                                            : (struct rect){box.x0, top.y1, box.x1, box.y1});
}

/* Samples the source of `blit`, or `source_mask` if it has none. */
static struct mask sample_blit(struct arena *arena, struct blit blit, const struct mask *source_mask, struct rect box)
{
    blit.tint = (struct tint){.multiply = COLOR_WHITE};
    blit.blend = BLEND_OVERLAY;
    struct sample_job job = {.blit = blit,
                             .alpha_mask = blit.cel ? &blit.cel->alpha_mask : source_mask,

                             .result = mask_create(arena, box)};
    if (!rect_is_empty(box))
        sample_box(&job, box);
    return job.result;
}

struct mask mask_from_blit(struct arena *arena, const struct blit *blit, struct rect box)
{
    if (blit->transform.affine)
        return sample_blit(arena, *blit, nullptr, box);
    if (!blit->cel) {
        struct surface translated = surface_translate(blit->surface, blit->transform.dx, blit->transform.dy);
        translated = surface_subview(&translated, box);
        return mask_from_surface(arena, &translated, 1);
    }
    const struct mask alpha_mask = mask_translate(&blit->cel->alpha_mask, blit->transform.dx, blit->transform.dy);
    return mask_crop(arena, &alpha_mask, box);
}

/* Returns whether `t` is a flip or a quarter turn that maps each pixel to exactly one pixel. */
static bool is_pixel_permutation(const struct affine *t)
{
    const bool keeps_axes = fabs(t->a) == 1 && t->b == 0 && t->d == 0 && fabs(t->e) == 1;
    const bool swaps_axes = t->a == 0 && fabs(t->b) == 1 && fabs(t->d) == 1 && t->e == 0;
    return (keeps_axes || swaps_axes) && t->c == floor(t->c) && t->f == floor(t->f) &&
           MAX(fabs(t->c), fabs(t->f)) < LIMIT_COORDINATE;
}

/* For a small `mask`, moving its bits costs less than setting up a blit. */
static struct mask permute_pixels(struct arena *arena, const struct affine *t, const struct mask *mask, struct rect box)
{
    struct mask result = mask_create(arena, box);
    const int a = (int)t->a, b = (int)t->b, d = (int)t->d, e = (int)t->e;
    const int c = (int)t->c - (a + b < 0), f = (int)t->f - (d + e < 0);
    for (int y = mask->box.y0; y < mask->box.y1; y++)
        for (uint64_t bits = *mask_get_word(mask, 0, y); bits; bits &= bits - 1) {
            const int x = mask->box.x0 + __builtin_ctzll(bits);
            if (rect_contains_point(box, a * x + b * y + c, d * x + e * y + f))
                mask_set_bit(&result, a * x + b * y + c, d * x + e * y + f);
        }
    return result;
}

struct mask mask_map_to_target(struct arena *arena, const struct draw_call *draw, const struct mask *mask)
{
    const struct blit_transform *transform = &draw->blit.transform;
    if (!transform->affine || rect_is_empty(mask->box))
        return mask_translate(mask, transform->dx, transform->dy);
    const struct rect box = blit_transform_get_target_box(transform, mask->box);
    if (rect_get_width(mask->box) <= 64 && rect_get_area(mask->box) <= MAX_PERMUTED_PIXELS &&
        is_pixel_permutation(transform->affine))
        return permute_pixels(arena, transform->affine, mask, box);
    const struct cel *cel = draw->blit.cel;
    if (cel && mask == &cel->alpha_mask)
        return sample_blit(arena, draw->blit, nullptr, box);
    return sample_blit(arena, (struct blit){.transform = *transform}, mask, box);
}

struct mask mask_map_with_fallback(struct arena *arena, const struct draw_call *draw, const struct mask *mask,
                                   bool *is_degenerate)
{
    const struct blit_transform *transform = &draw->blit.transform;
    const struct mask placed = mask_map_to_target(arena, draw, mask);
    *is_degenerate = draw->is_degenerate || (transform->affine && mask_is_empty(&placed));
    return *is_degenerate ? mask_translate(mask, transform->dx, transform->dy) : placed;
}
