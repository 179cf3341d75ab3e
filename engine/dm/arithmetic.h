/* DM's operators on numbers, for both constant folding and the VM. */
#pragma once

#include "engine/dm/ast.h"

#include <math.h>

enum { DM_BIT_COUNT = 24, DM_BIT_MASK = (1 << DM_BIT_COUNT) - 1 };

/* Returns the low 24 bits of the integer part of `number`, in two's complement. */
static inline uint32_t dm_number_to_bits(float number)
{
    return fabsf(number) < 0x1p62F ? (uint32_t)((int64_t)number & DM_BIT_MASK) : 0;
}

/* Returns whether `operator` is a division that is an error for `divisor`. */
static inline bool dm_is_division_by_zero(enum dm_operator operator, float divisor)
{
    if (operator== DM_OP_MODULO)
        return fabsf(divisor) < 1;
    return (operator== DM_OP_DIVIDE || operator== DM_OP_FLOAT_MODULO) && divisor == 0;
}

/* The % operator, which truncates both operands. The result has the sign of a finite `left`. */
static inline float dm_compute_modulo(float left, float right)
{
    if (fabsf(left) < 0x1p31F && fabsf(right) < 0x1p31F && fabsf(right) >= 1)
        return (float)((int32_t)left % (int32_t)right);
    /* BYOND converts to an integer, which makes an infinity or NaN the lowest one. */
    return fmodf(isfinite(left) ? truncf(left) : -0x1p31F, truncf(right));
}

/* Applies DM_OP_NEGATE, DM_OP_NOT or DM_OP_BIT_NOT. */
static inline float dm_compute_unary(enum dm_operator operator, float operand)
{
    if (operator== DM_OP_NEGATE)
        return 0 - operand;
    return operator== DM_OP_NOT ? (float)(operand == 0) : (float)(dm_number_to_bits(operand) ^ DM_BIT_MASK);
}

/* Applies an `operator` from DM_OP_ADD to DM_OP_NOT_EQUIVALENT. The caller checks
 * dm_is_division_by_zero first. With a constant `operator`, this compiles to the one operation. */
[[gnu::always_inline]] static inline float dm_compute_binary(enum dm_operator operator, float left, float right)
{
    switch (operator) {
    case DM_OP_ADD:
        return left + right;
    case DM_OP_SUBTRACT:
        return left - right;
    case DM_OP_MULTIPLY:
        return left * right;
    case DM_OP_DIVIDE:
        return left / right;
    case DM_OP_MODULO:
        return dm_compute_modulo(left, right);
    case DM_OP_FLOAT_MODULO:
        return (float)((double)left - (double)right * floor((double)left / (double)right));
    case DM_OP_POWER:
        return (float)pow((double)left, (double)right);
    case DM_OP_BIT_AND:
        return (float)(dm_number_to_bits(left) & dm_number_to_bits(right));
    case DM_OP_BIT_OR:
        return (float)(dm_number_to_bits(left) | dm_number_to_bits(right));
    case DM_OP_BIT_XOR:
        return (float)(dm_number_to_bits(left) ^ dm_number_to_bits(right));
    case DM_OP_SHIFT_LEFT:
        return (float)(dm_number_to_bits(left) << MIN(dm_number_to_bits(right), DM_BIT_COUNT) & DM_BIT_MASK);
    case DM_OP_SHIFT_RIGHT:
        return (float)(dm_number_to_bits(left) >> MIN(dm_number_to_bits(right), DM_BIT_COUNT));
    case DM_OP_EQUAL:
    case DM_OP_EQUIVALENT:
        return (float)(left == right);
    case DM_OP_NOT_EQUAL:
    case DM_OP_NOT_EQUIVALENT:
        return (float)(left != right);
    case DM_OP_LESS:
        return (float)(left < right);
    case DM_OP_LESS_EQUAL:
        return (float)(left <= right);
    case DM_OP_GREATER:
        return (float)(left > right);
    case DM_OP_GREATER_EQUAL:
        return (float)(left >= right);
    default:
        return (float)((left > right) - (left < right));
    }
}
