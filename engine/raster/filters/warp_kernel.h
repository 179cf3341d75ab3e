/* The kernel of the filters that sample each pixel from a displaced position. It computes a batch
 * of displacements, and then samples at them. */
#pragma once

#include "engine/raster/filters/filter_job.h"
#include "engine/raster/simd/sampler.h"
#include "engine/raster/simd/simd_f64.h"

enum {
    /* Makes displacements positive, so that they all round in the same direction. */
    DISPLACEMENT_BIAS = 2 * FILTER_MAX_RADIUS,
    DISPLACEMENT_COUNT = 2 * PATH_BLUR_SAMPLES * LANES,
};

/* In 1/256 pixels, including DISPLACEMENT_BIAS. */
struct displacements {
    uint32_t dx[DISPLACEMENT_COUNT], dy[DISPLACEMENT_COUNT];
};

struct point_f64_vector {
    f64_vector x, y;
};

#define ZERO_DISPLACEMENT (DISPLACEMENT_BIAS * 256 + 0.5)

INLINE void displacements_store(struct displacements *displacements, int index, f64_vector dx, f64_vector dy)
{
    f64_store_integers(displacements->dx + index, dx);
    f64_store_integers(displacements->dy + index, dy);
}

INLINE void displacements_store_pixels(struct displacements *displacements, int index, f64_vector dx, f64_vector dy)
{
    displacements_store(displacements, index, dx * 256 + ZERO_DISPLACEMENT, dy * 256 + ZERO_DISPLACEMENT);
}

/* A surface prepared for the sampler. */
struct warp_source {
    struct sampler sampler;
    struct point top_left;
};

INLINE void warp_source_init(struct warp_source *source, const struct surface *surface)
{
    /* The placeholder for an empty surface is still read, and then masked. */
    static const uint32_t empty_pixel;
    source->sampler.pixels = surface->pixels ? surface->pixels : &empty_pixel;
    source->sampler.stride = surface->stride;
    source->sampler.width = (uint32_t)rect_get_width(surface->box);
    source->sampler.height = (uint32_t)rect_get_height(surface->box);
    source->top_left = (struct point){surface->box.x0, surface->box.y0};
}

/* Samples bilinearly for (`x`, `y`) and the pixels to its right, using the displacements that start
 * at `index`. */
INLINE struct wide_pixels warp_sample_pixels(const struct warp_source *source, int x, int y,
                                             const struct displacements *displacements, int index)
{
    const u32_vector dx = u32_load(displacements->dx + index), dy = u32_load(displacements->dy + index);
    const uint32_t column = (uint32_t)(x - source->top_left.x - DISPLACEMENT_BIAS);
    const uint32_t row = (uint32_t)(y - source->top_left.y - DISPLACEMENT_BIAS);
    return sampler_read_bilinear(&source->sampler, TINT_NONE,
                                 (struct fixed_vector){(dx >> 8) + (u32_iota() + column), dx << 24},
                                 (struct fixed_vector){(dy >> 8) + row, dy << 24});
}

INLINE void warp_store_pixels(const struct surface *output, int x, int y, struct wide_pixels pixels)
{
    const u32_vector narrow = pixels_narrow(pixels.red_blue, pixels.alpha_green);
    if (x + LANES <= output->box.x1)
        u32_store(surface_get_pixel(output, x, y), narrow);
    else
        u32_store_partial(surface_get_pixel(output, x, y), narrow, output->box.x1 - x);
}

INLINE struct point_f64_vector compute_center_offsets(struct point_f64 center, int x, int y)
{
    return (struct point_f64_vector){f64_iota(x) + 0.5 - center.x, f64_splat(y + 0.5 - center.y)};
}

INLINE f64_vector compute_lengths(struct point_f64_vector points)
{
    return f64_sqrt(points.x * points.x + points.y * points.y);
}

/* These displacements are in units of the filter's size, with each component from -1 to 1. */

INLINE struct point_f64_vector get_map_displacement(const uint32_t *map)
{
    const i32_half_vector pixels = i32_load(map);
    const f64_vector neutral = f64_from_i32(128 * (pixels >> 24 & 0xff)) / 255;
    return (struct point_f64_vector){f64_clamp_magnitude((f64_from_i32(pixels >> 16 & 0xff) - neutral) / 127, 1),
                                     f64_clamp_magnitude((f64_from_i32(pixels >> 8 & 0xff) - neutral) / 127, 1)};
}

INLINE struct point_f64_vector get_ripple_displacement(const struct filter *filter, struct point_f64_vector offset)
{
    if (filter->repeat == 0)
        return (struct point_f64_vector){};
    const f64_vector distance = compute_lengths(offset);
    const f64_vector periods = ((double)filter->radius - distance) / (double)filter->repeat;
    const f64_vector displacement = f64_sin_turns(periods) / (2.5 * MAX(filter->falloff, 0) * periods * periods + 1);
    const f64_mask is_off_center = (f64_mask)(distance > 0);
    return (struct point_f64_vector){f64_apply_mask(is_off_center, displacement * offset.x / distance),
                                     f64_apply_mask(is_off_center, displacement * offset.y / distance)};
}

INLINE struct point_f64_vector get_wave_displacement(const struct filter *filter, double period,
                                                     struct point_f64_vector offset)
{
    const struct point_f64 wave = {filter->x, -filter->y};
    if (period == 0)
        return (struct point_f64_vector){};
    /* For a wave, x and y should not move the center. They do, but by exactly one period. */
    const f64_vector periods = (offset.x * wave.x + offset.y * wave.y) / period / period;
    const f64_vector displacement = f64_sin_turns(periods - (double)filter->offset) / period;
    return filter->flags & WAVE_SIDEWAYS ? (struct point_f64_vector){displacement * wave.y, -displacement * wave.x}
                                         : (struct point_f64_vector){displacement * wave.x, displacement * wave.y};
}

static inline void compute_map_displacements(const struct filter_job *job, struct rect span,
                                             struct displacements *displacements)
{
    uint32_t map[DISPLACEMENT_COUNT] = {};
    surface_copy(&(struct surface){span, DISPLACEMENT_COUNT, map}, job->map);
    const double size = filter_clamp_length(job->filter->size);
    for (int index = 0; index < rect_get_width(span); index += F64_LANES) {
        const struct point_f64_vector displacement = get_map_displacement(map + index);
        displacements_store_pixels(displacements, index, size * displacement.x, size * displacement.y);
    }
}

static inline void compute_sine_displacements(const struct filter_job *job, struct rect span,
                                              struct displacements *displacements)
{
    const struct filter filter = *job->filter;
    const struct point_f64 center = filter_get_center(&filter, job->geometry);
    const struct rect box = job->geometry->box;
    const double size = filter_clamp_length(filter.size);
    const double period = point_f64_get_length((struct point_f64){filter.x, filter.y});
    for (int x = span.x0, y = span.y0; x < span.x1; x += F64_LANES) {
        const struct point_f64_vector offset = compute_center_offsets(center, x, y);
        const struct point_f64_vector displacement = filter.type == FILTER_RIPPLE
                                                         ? get_ripple_displacement(&filter, offset)
                                                         : get_wave_displacement(&filter, period, offset);
        struct point_f64_vector scaled = {size * displacement.x, size * displacement.y};
        if (filter.flags & WAVE_BOUNDED)
            scaled =
                (struct point_f64_vector){f64_clamp(scaled.x, (double)box.x0 - f64_iota(x), box.x1 - 1.0 - f64_iota(x)),
                                          f64_clamp(scaled.y, f64_splat(box.y0 - y), f64_splat(box.y1 - 1 - y))};
        displacements_store_pixels(displacements, x - span.x0, scaled.x, scaled.y);
    }
}

static inline void warp_pixels(const struct filter_job *job)
{
    const struct surface output = job->output;
    struct warp_source source;
    warp_source_init(&source, &job->input);
    struct displacements displacements = {};
    for (int y = output.box.y0; y < output.box.y1; y++)
        for (int x = output.box.x0; x < output.box.x1; x += DISPLACEMENT_COUNT) {
            const struct rect span = {x, y, MIN(x + DISPLACEMENT_COUNT, output.box.x1), y + 1};
            (job->filter->type == FILTER_DISPLACE ? compute_map_displacements
                                                  : compute_sine_displacements)(job, span, &displacements);
            for (int index = 0; index < rect_get_width(span); index += LANES)
                warp_store_pixels(&output, x + index, y,
                                  warp_sample_pixels(&source, x + index, y, &displacements, index));
        }
}
