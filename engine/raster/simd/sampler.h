/* Samples the source of a blit job: returns the tinted pixels for one vector of target pixels. */
#pragma once

#include "engine/raster/kernels.h"
#include "engine/raster/simd/pixel_math.h"

/* A 32.32 fixed-point number in each lane. */
struct fixed_vector {
    u32_vector integer, fraction;
};

/* Loops use a local copy, so that the compiler knows that stores do not alias it. */
struct sampler {
    const uint32_t *pixels;
    size_t stride;
    uint32_t width, height;
    uint32_t multiply;
    bool clamps_to_edge;
    struct color_matrix matrix;
    struct source_axis u, v;
    struct fixed_vector u_lane_offsets, v_lane_offsets; /* from the first lane to each lane */
};

INLINE struct fixed_vector sampler_compute_lane_offsets(uint64_t step)
{
    uint32_t integer[LANES], fraction[LANES];
    for (unsigned lane = 0; lane < LANES; lane++) {
        integer[lane] = (uint32_t)(step * lane >> 32);
        fraction[lane] = (uint32_t)(step * lane);
    }
    return (struct fixed_vector){u32_load(integer), u32_load(fraction)};
}

INLINE struct sampler sampler_from_job(const struct blit_job *job, enum sampling_mode sampling)
{
    struct sampler sampler = {.pixels = job->source,
                              .stride = job->source_stride,
                              .width = (uint32_t)job->source_width,
                              .height = (uint32_t)job->source_height,
                              .multiply = job->multiply};
    if (job->matrix)
        sampler.matrix = *job->matrix;
    if (sampling == SAMPLING_DIRECT)
        return sampler;
    sampler.clamps_to_edge = job->clamps_to_edge;
    sampler.u = *job->u;
    sampler.v = *job->v;
    sampler.u_lane_offsets = sampler_compute_lane_offsets(job->u->per_x);
    sampler.v_lane_offsets = sampler_compute_lane_offsets(job->v->per_x);
    return sampler;
}

INLINE u32_vector sampler_apply_tint(const struct sampler *sampler, enum tint_mode tint_mode, u32_vector pixels)
{
    if (tint_mode == TINT_NONE)
        return pixels;
    if (tint_mode == TINT_MULTIPLY)
        return pixels_multiply(pixels, u32_splat(sampler->multiply));
    struct float_pixels straight = pixels_to_floats(pixels);
    if (tint_mode == TINT_MATRIX_PREMULTIPLIED)
        straight = pixels_unpremultiply(straight);
    return pixels_apply_matrix(straight, &sampler->matrix);
}

INLINE struct fixed_vector sampler_compute_coordinates(const struct source_axis *axis,
                                                       const struct fixed_vector *lane_offsets, int x, int y)
{
    const uint64_t first = axis->origin + (uint64_t)x * axis->per_x + (uint64_t)y * axis->per_y;
    const u32_vector fraction = lane_offsets->fraction + (uint32_t)first;
    const u32_vector minus_carry = (u32_vector)(fraction < lane_offsets->fraction);
    return (struct fixed_vector){lane_offsets->integer + (uint32_t)(first >> 32) - minus_carry, fraction};
}

/* Tints the sampled pixels rather than the entire source, so that the cost is proportional to the
 * area drawn. A matrix may give alpha to a pixel of 0, but not to pixels outside the source. */
INLINE u32_vector sampler_read_pixels(const struct sampler *sampler, enum tint_mode tint_mode, u32_vector column,
                                      u32_vector row)
{
    const u32_vector is_inside = (u32_vector)((column < sampler->width) & (row < sampler->height));
    const u32_vector index = row * (uint32_t)sampler->stride + column;
    const u32_vector pixels = u32_gather(sampler->pixels, index, is_inside);
    return tint_mode == TINT_NONE ? pixels : sampler_apply_tint(sampler, tint_mode, pixels) & is_inside;
}

INLINE struct wide_pixels sampler_lerp_row(const struct sampler *sampler, enum tint_mode tint_mode,
                                           struct fixed_vector u, u32_vector row)
{
    return pixels_lerp(pixels_widen(sampler_read_pixels(sampler, tint_mode, u.integer, row)),
                       pixels_widen(sampler_read_pixels(sampler, tint_mode, u.integer + 1, row)),
                       u32_broadcast_top_byte(u.fraction));
}

INLINE struct wide_pixels sampler_read_pairs(const uint32_t *pixels, u32_vector index, u32_vector fraction)
{
    u32_vector left, right;
    u32_gather_pairs(pixels, index, &left, &right);
    return pixels_lerp(pixels_widen(left), pixels_widen(right), u32_broadcast_top_byte(fraction));
}

/* Per-pixel bounds checks are needed only where a vector crosses the source's edge. */
INLINE struct wide_pixels sampler_read_bilinear(const struct sampler *sampler, enum tint_mode tint_mode,
                                                struct fixed_vector u, struct fixed_vector v)
{
    const u16_vector lower_row_weight = u32_broadcast_top_byte(v.fraction);
    const u32_vector right_margin = sampler->width - 2 - u.integer, bottom_margin = sampler->height - 2 - v.integer;
    if (tint_mode == TINT_NONE && !u32_has_any_sign_bit(u.integer | v.integer | right_margin | bottom_margin)) {
        const u32_vector index = v.integer * (uint32_t)sampler->stride + u.integer;
        return pixels_lerp(sampler_read_pairs(sampler->pixels, index, u.fraction),
                           sampler_read_pairs(sampler->pixels + sampler->stride, index, u.fraction), lower_row_weight);
    }
    if (!u32_has_any_sign_bit(~((u.integer + 1) | (v.integer + 1) | (right_margin + 1) | (bottom_margin + 1))))
        return (struct wide_pixels){};
    return pixels_lerp(sampler_lerp_row(sampler, tint_mode, u, v.integer),
                       sampler_lerp_row(sampler, tint_mode, u, v.integer + 1), lower_row_weight);
}

/* Moves a `coordinate` that is not between the centers of `size` pixels to the nearest center, inside or outside. */
INLINE void sampler_clamp_coordinate(struct fixed_vector *coordinate, uint32_t size)
{
    const u32_vector nearest = coordinate->integer + (coordinate->fraction >> 31);
    const u32_vector is_between_centers = (u32_vector)(coordinate->integer < size - 1);
    coordinate->integer = (coordinate->integer & is_between_centers) | (nearest & ~is_between_centers);
    coordinate->fraction &= is_between_centers;
}

/* Returns the transformed source pixels for the target pixel (`x`, `y`) and those to its right. */
INLINE u32_vector sampler_sample_pixels(const struct sampler *sampler, enum sampling_mode sampling,
                                        enum tint_mode tint_mode, int x, int y)
{
    struct fixed_vector u = sampler_compute_coordinates(&sampler->u, &sampler->u_lane_offsets, x, y);
    struct fixed_vector v = sampler_compute_coordinates(&sampler->v, &sampler->v_lane_offsets, x, y);
    if (sampling == SAMPLING_NEAREST)
        return sampler_read_pixels(sampler, tint_mode, u.integer, v.integer);
    if (sampler->clamps_to_edge) {
        sampler_clamp_coordinate(&u, sampler->width);
        sampler_clamp_coordinate(&v, sampler->height);
    }
    const struct wide_pixels interpolated = sampler_read_bilinear(sampler, tint_mode, u, v);
    return pixels_narrow(interpolated.red_blue, interpolated.alpha_green);
}
