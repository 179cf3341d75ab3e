/* local.mk compiles this file once for each build, and defines KERNELS as the build's name. */
#include "engine/raster/kernels.h"

#include "engine/raster/filters/filter_kernels.h"
#include "engine/raster/filters/hue_kernel.h"
#include "engine/raster/filters/path_blur_kernel.h"
#include "engine/raster/filters/warp_kernel.h"
#include "engine/raster/simd/box_downsample_kernel.h"
#include "engine/raster/simd/sampler.h"

#include <glib.h>

#ifndef KERNELS
#define KERNELS kernels_baseline
#endif

/* The parameters of a blit loop. The loop is specialized for each member that is a compile-time
 * constant. */
struct blit_variant {
    enum sampling_mode sampling;
    enum tint_mode tint_mode;
    enum blend_mode blend;
    /* Fast paths for BLEND_OVERLAY; the second also for BLEND_ADD. */
    bool is_opaque, has_binary_alpha;
};

/* The columns of row `y` to draw. */
struct row_span {
    int y, x, width;
    uint32_t *target;       /* at x */
    const uint32_t *source; /* at x; only for SAMPLING_DIRECT */
};

INLINE u32_vector blend_pixels(struct blit_variant variant, u32_vector source, u32_vector destination)
{
    if (variant.is_opaque)
        return source;
    if (variant.has_binary_alpha && variant.blend == BLEND_ADD)
        return u8_add_saturating(source, destination);
    if (variant.has_binary_alpha)
        return source | (destination & (u32_vector)(source == 0));
    return pixels_blend(variant.blend, source, destination);
}

/* The last vector that a color matrix was applied to. Planes have long runs of equal pixels. */
struct tint_cache {
    u32_vector source, tinted;
};

INLINE u32_vector tint_pixels(const struct sampler *sampler, enum tint_mode tint_mode, struct tint_cache *cache,
                              u32_vector pixels)
{
    if (!cache)
        return sampler_apply_tint(sampler, tint_mode, pixels);
    if (u32_has_any_sign_bit((u32_vector)(pixels != cache->source)))
        *cache = (struct tint_cache){pixels, sampler_apply_tint(sampler, tint_mode, pixels)};
    return cache->tinted;
}

/* Returns the resulting values of `count` pixels starting at `offset`. */
INLINE u32_vector compute_pixels(const struct sampler *sampler, struct blit_variant variant,
                                 const struct row_span *span, struct tint_cache *cache, int offset, int count)
{
    const uint32_t *target = span->target + offset;
    const u32_vector destination = count == LANES ? u32_load(target) : u32_load_partial(target, count);
    if (variant.sampling != SAMPLING_DIRECT) {
        return blend_pixels(
            variant, sampler_sample_pixels(sampler, variant.sampling, variant.tint_mode, span->x + offset, span->y),
            destination);
    }
    const uint32_t *source = span->source + offset;
    const u32_vector pixels = count == LANES ? u32_load(source) : u32_load_partial(source, count);
    return blend_pixels(variant, tint_pixels(sampler, variant.tint_mode, cache, pixels), destination);
}

/* `span` is at least one vector wide. Its last vector may overlap the previous one, so it is
 * computed first, from unmodified pixels. */
INLINE void draw_span(const struct sampler *sampler, struct blit_variant variant, const struct row_span *span,
                      struct tint_cache *cache)
{
    const int last = span->width - LANES;
    const u32_vector tail = compute_pixels(sampler, variant, span, cache, last, LANES);
    for (int offset = 0; offset < last; offset += LANES)
        u32_store(span->target + offset, compute_pixels(sampler, variant, span, cache, offset, LANES));
    u32_store(span->target + last, tail);
}

/* Clips `span` to the columns that can read the source, but not below `min_width`. Returns false if
 * there are no such columns. */
INLINE bool clip_span(const struct sampler *sampler, struct row_span *span, int min_width)
{
    const struct source_axis *u = &sampler->u, *v = &sampler->v;
    const double u_shift = span->y * u->slope - span->x, v_shift = span->y * v->slope - span->x;
    const double first = MAX(u->first + u_shift, v->first + v_shift);
    const double last = MIN(u->last + u_shift, v->last + v_shift);
    const double from = MAX(first, 0), to = MIN(last + 1, span->width);
    if (from >= to)
        return false;
    const int skipped = MIN((int)from, span->width - min_width);
    span->x += skipped;
    span->target += skipped;
    span->width = MAX((int)to - skipped, min_width);
    return true;
}

/* A sprite's rows are too short and too far apart for the hardware prefetcher. */
enum { PREFETCH_ROWS = 6 };

INLINE void prefetch_span(const uint32_t *pixels, int width)
{
    __builtin_prefetch(pixels, 1);
    __builtin_prefetch(pixels + width / 2, 1);
    __builtin_prefetch(pixels + width - 1, 1);
}

INLINE void draw_rows(const struct blit_job *job, struct blit_variant variant, bool is_narrow)
{
    const struct sampler sampler = sampler_from_job(job, variant.sampling);
    const struct rect area = job->area;
    uint32_t *const target = job->target;
    const size_t stride = job->target_stride;
    const bool uses_cache =
        !is_narrow && variant.sampling == SAMPLING_DIRECT && variant.tint_mode == TINT_MATRIX_PREMULTIPLIED;
    struct tint_cache cache = {};
    if (uses_cache)
        cache.tinted = sampler_apply_tint(&sampler, variant.tint_mode, cache.source);
    for (int row = 0; row < rect_get_height(area); row++) {
        struct row_span span = {area.y0 + row, area.x0, rect_get_width(area), target + row * stride, nullptr};
        if (row + PREFETCH_ROWS < rect_get_height(area))
            prefetch_span(span.target + PREFETCH_ROWS * stride, span.width);
        if (variant.sampling == SAMPLING_DIRECT)
            span.source = sampler.pixels + row * sampler.stride;
        else if (!clip_span(&sampler, &span, is_narrow ? span.width : LANES))
            continue;
        if (is_narrow)
            u32_store_partial(span.target, compute_pixels(&sampler, variant, &span, nullptr, 0, span.width),
                              span.width);
        else
            draw_span(&sampler, variant, &span, uses_cache ? &cache : nullptr);
    }
}

INLINE void draw_variant(const struct blit_job *job, enum sampling_mode sampling, enum tint_mode tint_mode,
                         enum blend_mode blend)
{
    draw_rows(job, (struct blit_variant){.sampling = sampling, .tint_mode = tint_mode, .blend = blend}, false);
}

/* Specializes by blend mode, for cheap sources where a branch per vector would be measurable. */
INLINE void draw_by_blend(const struct blit_job *job, enum tint_mode tint_mode)
{
    if (job->blend == BLEND_OVERLAY)
        draw_variant(job, SAMPLING_DIRECT, tint_mode, BLEND_OVERLAY);
    else if (job->blend == BLEND_ADD)
        draw_variant(job, SAMPLING_DIRECT, tint_mode, BLEND_ADD);
    else if (job->blend == BLEND_MULTIPLY)
        draw_variant(job, SAMPLING_DIRECT, tint_mode, BLEND_MULTIPLY);
    else
        draw_variant(job, SAMPLING_DIRECT, tint_mode, job->blend);
}

static bool is_untinted_overlay(const struct blit_job *job)
{
    return job->blend == BLEND_OVERLAY && job->tint_mode == TINT_NONE;
}

static void draw_direct(const struct blit_job *job)
{
    if (is_untinted_overlay(job) && job->is_opaque)
        draw_rows(job, (struct blit_variant){.is_opaque = true}, false);
    else if (is_untinted_overlay(job) && job->has_binary_alpha)
        draw_rows(job, (struct blit_variant){.has_binary_alpha = true}, false);
    else if (job->tint_mode == TINT_NONE && job->blend == BLEND_ADD && job->has_binary_alpha)
        draw_rows(job, (struct blit_variant){.blend = BLEND_ADD, .has_binary_alpha = true}, false);
    else if (job->tint_mode == TINT_NONE)
        draw_by_blend(job, TINT_NONE);
    else if (job->tint_mode == TINT_MULTIPLY)
        draw_by_blend(job, TINT_MULTIPLY);
    else if (job->tint_mode == TINT_MATRIX)
        draw_variant(job, SAMPLING_DIRECT, TINT_MATRIX, job->blend);
    else
        draw_variant(job, SAMPLING_DIRECT, TINT_MATRIX_PREMULTIPLIED, job->blend);
}

static void draw_nearest(const struct blit_job *job)
{
    if (is_untinted_overlay(job) && job->has_binary_alpha)
        draw_rows(job, (struct blit_variant){.sampling = SAMPLING_NEAREST, .has_binary_alpha = true}, false);
    else if (is_untinted_overlay(job))
        draw_variant(job, SAMPLING_NEAREST, TINT_NONE, BLEND_OVERLAY);
    else
        draw_variant(job, SAMPLING_NEAREST, job->tint_mode, job->blend);
}

static void draw_bilinear(const struct blit_job *job)
{
    if (job->tint_mode == TINT_NONE)
        draw_variant(job, SAMPLING_BILINEAR, TINT_NONE, job->blend);
    else
        draw_variant(job, SAMPLING_BILINEAR, job->tint_mode, job->blend);
}

static void draw_narrow(const struct blit_job *job)
{
    const struct blit_variant variant = {.sampling = job->sampling, .tint_mode = job->tint_mode, .blend = job->blend};
    draw_rows(job, variant, true);
}

static void draw_blit(const struct blit_job *job)
{
    static void (*const by_sampling[])(const struct blit_job *) = {
        [SAMPLING_DIRECT] = draw_direct,
        [SAMPLING_NEAREST] = draw_nearest,
        [SAMPLING_BILINEAR] = draw_bilinear,
    };
    (rect_get_width(job->area) < LANES ? draw_narrow : by_sampling[job->sampling])(job);
}

const struct kernels KERNELS = {.draw = draw_blit,
                                .average = box_downsample_row,
                                .combine = combine_pixels,
                                .blur = blur_columns,
                                .warp = warp_pixels,
                                .path_blur = path_blur_pixels,
                                .recolor = recolor_pixels};
