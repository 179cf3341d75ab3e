/* The filter kernels that blur columns and combine two images per pixel. */
#pragma once

#include "engine/raster/simd/box_downsample_kernel.h"
#include "engine/raster/simd/pixel_math.h"

INLINE u32_vector combine_vectors(enum combine_op op, u32_vector first, u32_vector second, uint32_t weight)
{
    if (op == COMBINE_MASK)
        return pixels_scale_by_alpha(first, second);
    if (op == COMBINE_INVERSE_MASK)
        return pixels_scale_by_alpha(first, ~second);
    const u32_vector scaled = pixels_scale_by_alpha(second, u32_splat(weight << 24));
    const u32_vector is_first_greater = (u32_vector)((u8_vector)first > (u8_vector)scaled);
    return (first & is_first_greater) | (scaled & ~is_first_greater);
}

INLINE void combine_job_rows(const struct combine_job job, enum combine_op op)
{
    for (int y = 0; y < job.height; y++) {
        const uint32_t *first = job.first + y * job.first_stride;
        const uint32_t *second = job.second + y * job.second_stride;
        uint32_t *target = job.target + y * job.target_stride;
        int x = 0;
        for (; x + LANES <= job.width; x += LANES)
            u32_store(target + x, combine_vectors(op, u32_load(first + x), u32_load(second + x), job.weight));
        const int tail_count = job.width - x;
        if (tail_count)
            u32_store_partial(target + x,
                              combine_vectors(op, u32_load_partial(first + x, tail_count),
                                              u32_load_partial(second + x, tail_count), job.weight),
                              tail_count);
    }
}

static inline void combine_pixels(const struct combine_job *job)
{
    if (job->op == COMBINE_MASK)
        combine_job_rows(*job, COMBINE_MASK);
    else if (job->op == COMBINE_INVERSE_MASK)
        combine_job_rows(*job, COMBINE_INVERSE_MASK);
    else
        combine_job_rows(*job, COMBINE_LIGHTEN);
}

/* A strip is LANES columns, with one vector for each row. */
INLINE u32_vector strip_get_row(const uint32_t *strip, int row)
{
    return u32_load(strip + (ptrdiff_t)row * LANES);
}

INLINE void strip_set_row(uint32_t *strip, int row, u32_vector value)
{
    u32_store(strip + (ptrdiff_t)row * LANES, value);
}

/* Replaces row i with the mean centered on row i + radius + 1, for `count` rows. The sums are
 * integers, so the result does not depend on where the strip starts. */
INLINE void strip_apply_box_blur(uint32_t *strip, int count, struct box_blur box)
{
    const int window_size = 2 * box.radius + 1;
    u32_vector sum = {};
    for (int row = 0; row < window_size; row++)
        sum += strip_get_row(strip, row);
    u32_vector entering = strip_get_row(strip, window_size);
    for (int row = 0; row < count; row++) {
        const u32_vector before = strip_get_row(strip, row), after = strip_get_row(strip, row + window_size + 1);
        sum += entering - before;
        entering = after;
        const f32_vector mean = __builtin_convertvector((i32_vector)sum, f32_vector) * box.inner_weight +
                                __builtin_convertvector((i32_vector)(before + after), f32_vector) * box.edge_weight;
        strip_set_row(strip, row, (u32_vector) __builtin_convertvector(mean, i32_vector));
    }
}

/* Loads one channel of up to LANES columns, with eight fraction bits. Returns false if all values
 * are 0. */
INLINE bool strip_load(const struct blur_pass *pass, uint32_t *strip, int x, int shift)
{
    const int radius = box_blur_get_total_radius(pass->box), row_count = pass->row_count + 2 * radius;
    const int top = pass->first_row - radius, column_count = MIN(LANES, pass->width - x);
    const int first_row = CLAMP(-top, 0, row_count), end_row = CLAMP(pass->height - top, first_row, row_count);
    const size_t stride = pass->source_stride;
    const uint32_t *source = pass->source + x;
    u32_vector combined_bits = {};
    memset(strip, 0, (size_t)first_row * sizeof combined_bits);
    for (int row = first_row; row < end_row; row++) {
        const uint32_t *pixels = source + (size_t)(top + row) * stride;
        const u32_vector loaded = column_count == LANES ? u32_load(pixels) : u32_load_partial(pixels, column_count);
        const u32_vector channel = (loaded >> shift & 0xff) << 8;
        combined_bits |= channel;
        strip_set_row(strip, row, channel);
    }
    memset(strip + (ptrdiff_t)end_row * LANES, 0, (size_t)(row_count - end_row) * sizeof combined_bits);
    for (int lane = 0; lane < LANES; lane++)
        if (combined_bits[lane])
            return true;
    return false;
}

INLINE void strip_transpose_block(uint32_t *target, size_t stride, const uint32_t *block)
{
    const u32x4 a = u32x4_load(block), b = u32x4_load(block + LANES);
    const u32x4 c = u32x4_load(block + 2 * LANES), d = u32x4_load(block + 3 * LANES);
    const u32x4 ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5);
    const u32x4 cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5);
    const u32x4 ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
    const u32x4 cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    const u32x4 first = __builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5);
    const u32x4 second = __builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7);
    const u32x4 third = __builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5);
    const u32x4 fourth = __builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7);
    memcpy(target, &first, sizeof first);
    memcpy(target + stride, &second, sizeof second);
    memcpy(target + 2 * stride, &third, sizeof third);
    memcpy(target + 3 * stride, &fourth, sizeof fourth);
}

/* Writes the columns of `strip` as rows of `target`. */
INLINE void strip_transpose(uint32_t *target, size_t stride, const uint32_t *strip, int column_count, int count)
{
    const int block_row_count = column_count == LANES ? count - count % 4 : 0;
    for (int column = 0; column < LANES; column += 4)
        for (int row = 0; row < block_row_count; row += 4)
            strip_transpose_block(target + column * stride + row, stride, strip + row * LANES + column);
    for (int column = 0; column < column_count; column++)
        for (int row = block_row_count; row < count; row++)
            target[column * stride + row] = strip[row * LANES + column];
}

static inline void blur_columns(const struct blur_pass *pass_pointer)
{
    const struct blur_pass pass = *pass_pointer;
    uint32_t *result = pass.buffer, *strip = pass.buffer + (ptrdiff_t)pass.row_count * LANES;
    const int rows_lost_per_pass = 2 * (pass.box.radius + 1);
    for (int x = 0; x < pass.width; x += LANES) {
        memset(result, 0, (size_t)pass.row_count * sizeof(u32_vector));
        for (int shift = pass.is_alpha_only ? 24 : 0; shift < 32; shift += 8) {
            if (!strip_load(&pass, strip, x, shift))
                continue;
            for (int remaining_passes = BOX_BLUR_PASSES - 1; remaining_passes >= 0; remaining_passes--)
                strip_apply_box_blur(strip, pass.row_count + remaining_passes * rows_lost_per_pass, pass.box);
            for (int row = 0; row < pass.row_count; row++) {
                const u32_vector channel = (strip_get_row(strip, row) + 128) >> 8;
                const u32_vector replicated = channel | channel << 8;
                strip_set_row(result, row,
                              pass.is_alpha_only ? replicated | replicated << 16
                                                 : strip_get_row(result, row) | channel << shift);
            }
        }
        strip_transpose(pass.target + x * pass.target_stride, pass.target_stride, result, MIN(LANES, pass.width - x),
                        pass.row_count);
    }
}
