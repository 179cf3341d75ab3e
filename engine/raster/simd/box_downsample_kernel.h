/* The box downsampling kernel, which averages blocks of pixels by summing columns and then runs of
 * columns. */
#pragma once

#include "engine/raster/kernels.h"
#include "engine/raster/simd/simd.h"

#include <glib.h>

/* Four pixels, or the blue, green, red and alpha channels of one pixel. */
typedef uint32_t u32x4 __attribute__((vector_size(16)));
typedef int32_t i32x4 __attribute__((vector_size(16)));
typedef double f64x4 __attribute__((vector_size(32)));

/* The number of rows summed in registers at once, limited to the streams that a hardware prefetcher
 * tracks. */
enum { ROWS_PER_BATCH = 8 };

INLINE u32x4 u32x4_load(const void *source)
{
    u32x4 loaded;
    memcpy(&loaded, source, sizeof loaded);
    return loaded;
}

/* `packed` contains two columns, each as red and blue and then alpha and green, in 16-bit half
 * lanes. */
INLINE void block_accumulate_sums(int32_t *sums, u32x4 packed, bool is_first)
{
    const u32x4 low = packed & 0xffff, high = packed >> 16;
    const u32x4 left = __builtin_shufflevector(low, high, 0, 1, 4, 5);
    const u32x4 right = __builtin_shufflevector(low, high, 2, 3, 6, 7);
    const u32x4 left_total = is_first ? left : left + u32x4_load(sums);
    const u32x4 right_total = is_first ? right : right + u32x4_load(sums + 4);
    memcpy(sums, &left_total, sizeof left_total);
    memcpy(sums + 4, &right_total, sizeof right_total);
}

/* Sums `count` (at most four) columns starting at `x`, over `row_count` rows starting at `y`. */
INLINE void block_sum_columns(const struct block_row *row, int x, int count, int y, int row_count)
{
    u32x4 red_blue = {}, alpha_green = {};
    for (int i = y; i < y + row_count; i++) {
        u32x4 pixels = {};
        memcpy(&pixels, row->source + i * row->source_stride + x, (size_t)count * sizeof pixels[0]);
        red_blue += pixels & 0xff00ff;
        alpha_green += pixels >> 8 & 0xff00ff;
    }
    int32_t *sums = row->sums + 4 * x;
    block_accumulate_sums(sums, __builtin_shufflevector(red_blue, alpha_green, 0, 4, 1, 5), y == 0);
    block_accumulate_sums(sums + 8, __builtin_shufflevector(red_blue, alpha_green, 2, 6, 3, 7), y == 0);
}

/* Rounds halves up. The epsilon compensates for the rounding error of `scale`, and is smaller than
 * the distance of any other mean from a half. */
INLINE uint32_t block_compute_mean(const int32_t *sums, int column_count, double scale)
{
    f64x4 total = {};
    for (int x = 0; x < column_count; x++) {
        const i32x4 column = (i32x4)u32x4_load(sums + 4 * x);
        total += (f64x4){column[0], column[1], column[2], column[3]};
    }
    const u32x4 mean = (u32x4) __builtin_convertvector(total * scale + (0.5 + 1e-10), i32x4);
    const u32x4 pairs = mean | __builtin_shufflevector(mean, mean, 2, 3, 2, 3) << 16;
    return (pairs | __builtin_shufflevector(pairs, pairs, 1, 1, 1, 1) << 8)[0];
}

static inline void box_downsample_row(const struct block_row *blocks)
{
    const struct block_row row = *blocks;
    for (int y = 0; y < row.height; y += ROWS_PER_BATCH) {
        const int row_count = MIN(ROWS_PER_BATCH, row.height - y);
        int x = 0;
        for (; x + 4 <= row.width; x += 4)
            block_sum_columns(&row, x, 4, y, row_count);
        if (x < row.width)
            block_sum_columns(&row, x, row.width - x, y, row_count);
    }
    uint32_t *target = row.target;
    int x = MIN(row.first_width, row.width);
    *target++ = block_compute_mean(row.sums, x, 1.0 / x / row.height);
    const double scale = 1.0 / row.block_width / row.height;
    for (; x + row.block_width <= row.width; x += row.block_width)
        *target++ = block_compute_mean(row.sums + 4 * x, row.block_width, scale);
    if (x < row.width)
        *target = block_compute_mean(row.sums + 4 * x, row.width - x, 1.0 / (row.width - x) / row.height);
}
