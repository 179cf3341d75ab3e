/* Saturating fixed-point numbers with 12 fraction bits, for positions and velocities. */
#pragma once

#include <math.h>
#include <stdint.h>

typedef int32_t fixed;

enum { FIXED_BITS = 12, FIXED_ONE = 1 << FIXED_BITS };

static inline fixed fixed_saturate(int64_t value)
{
    return (fixed)(value > INT32_MAX ? INT32_MAX : value < -INT32_MAX ? -INT32_MAX : value);
}

static inline fixed fixed_add(fixed a, fixed b)
{
    return fixed_saturate((int64_t)a + b);
}

static inline fixed fixed_from_int(int value)
{
    return fixed_saturate((int64_t)value * FIXED_ONE);
}

static inline int fixed_floor_to_int(fixed value)
{
    return value >> FIXED_BITS;
}

static inline double fixed_to_double(fixed value)
{
    return (double)value / FIXED_ONE;
}

/* Rounds `value` to the nearest representable number. NaN converts to 0. */
static inline fixed fixed_from_double(double value)
{
    if (isnan(value))
        return 0;
    return (fixed)fmax(-INT32_MAX, fmin(round(value * FIXED_ONE), INT32_MAX));
}
