/* Vectors of doubles, with half as many lanes as a vector of pixels. They use only operations that
 * IEEE 754 rounds correctly, so every build and machine produces the same results. */
#pragma once

#include "engine/raster/simd/simd.h"

#include <glib.h>

/* Integers, with as many lanes as f64_vector. */
typedef int32_t i32_half_vector __attribute__((vector_size(4 * F64_LANES)));
typedef int64_t f64_mask __attribute__((vector_size(8 * F64_LANES)));

INLINE f64_vector f64_splat(double value)
{
    return value - (f64_vector){};
}

INLINE i32_half_vector i32_load(const uint32_t *numbers)
{
    i32_half_vector loaded;
    memcpy(&loaded, numbers, sizeof loaded);
    return loaded;
}

INLINE f64_vector f64_from_i32(i32_half_vector numbers)
{
    return __builtin_convertvector(numbers, f64_vector);
}

INLINE f64_vector f64_load_floats(const float *numbers)
{
    typedef float f32_half_vector __attribute__((vector_size(4 * F64_LANES)));
    f32_half_vector loaded;
    memcpy(&loaded, numbers, sizeof loaded);
    return __builtin_convertvector(loaded, f64_vector);
}

/* Returns consecutive integers starting at `first`. */
INLINE f64_vector f64_iota(int first)
{
    static const uint32_t numbers[] = {0, 1, 2, 3};
    return f64_from_i32(i32_load(numbers) + first);
}

/* Stores `value` as integers, rounded toward 0. */
INLINE void f64_store_integers(uint32_t *numbers, f64_vector value)
{
    const i32_half_vector integers = __builtin_convertvector(value, i32_half_vector);
    memcpy(numbers, &integers, sizeof integers);
}

/* Returns `value` where `mask` is set, and 0 elsewhere. */
INLINE f64_vector f64_apply_mask(f64_mask mask, f64_vector value)
{
    return (f64_vector)((f64_mask)value & mask);
}

INLINE f64_vector f64_select(f64_mask mask, f64_vector if_true, f64_vector if_false)
{
    return (f64_vector)(((f64_mask)if_true & mask) | ((f64_mask)if_false & ~mask));
}

INLINE f64_vector f64_abs(f64_vector value)
{
    return f64_max(value, -value);
}

/* NaN clamps to `min`. */
INLINE f64_vector f64_clamp(f64_vector value, f64_vector min, f64_vector max)
{
    return f64_min(f64_max(value, min), max);
}

INLINE f64_vector f64_clamp_magnitude(f64_vector value, double max_magnitude)
{
    return f64_clamp(value, f64_splat(-max_magnitude), f64_splat(max_magnitude));
}

/* Valid for magnitudes up to 2^51, for which the sum has no fraction bits. */
INLINE f64_vector f64_round(f64_vector value)
{
    return value + 0x1.8p52 - 0x1.8p52;
}

INLINE f64_vector f64_ceil(f64_vector value)
{
    const f64_vector rounded = f64_round(value);
    return rounded + f64_apply_mask((f64_mask)(rounded < value), f64_splat(1));
}

/* Returns `value` - floor(`value`). */
INLINE f64_vector f64_fract(f64_vector value)
{
    value = f64_clamp_magnitude(value, 0x1p50);
    return value + f64_ceil(-value);
}

/* Returns the sine of an angle in `turns`, accurate to 1e-15. Uses a Taylor series within a quarter
 * turn of 0. */
INLINE f64_vector f64_sin_turns(f64_vector turns)
{
    turns = f64_clamp_magnitude(turns, 0x1p50);
    turns -= f64_round(turns);
    const f64_vector angle = 2 * G_PI * f64_max(f64_min(turns, 0.5 - turns), -0.5 - turns);
    const f64_vector square = angle * angle;
    f64_vector sum = f64_splat(1);
#pragma GCC unroll 9
    for (int power = 19; power > 1; power -= 2)
        sum = 1 - sum * (square * (1.0 / (power * (power - 1))));
    return angle * sum;
}
