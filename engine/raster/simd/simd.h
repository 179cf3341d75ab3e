/* SIMD vector types, and the few operations that the compiler's vector extensions lack. This is the
 * only file that depends on an instruction set. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#if defined(__AVX2__) && !defined(SIMD_PORTABLE)
#include <immintrin.h>
#define LANES 8
#define NATIVE(operation) _mm256_##operation
typedef __m256i native_vector;
#elif defined(__SSE2__) && !defined(SIMD_PORTABLE)
#include <emmintrin.h>
#define LANES 4
#define NATIVE(operation) _mm_##operation
typedef __m128i native_vector;
#else
#define LANES 4
#endif

/* For loops that are specialized by their constant arguments, and every function that they call.
 * Without optimization the unused cases are not removed, so forced inlining would only slow the
 * build. */
#ifdef __OPTIMIZE__
#define INLINE [[gnu::always_inline]] static inline
#else
#define INLINE static inline
#endif

/* One pixel per lane. A comparison yields a mask, with all bits set in the lanes where it is
 * true. */
typedef uint32_t u32_vector __attribute__((vector_size(4 * LANES)));
typedef int32_t i32_vector __attribute__((vector_size(4 * LANES)));
typedef float f32_vector __attribute__((vector_size(4 * LANES)));
typedef uint16_t u16_vector __attribute__((vector_size(4 * LANES)));
typedef uint8_t u8_vector __attribute__((vector_size(4 * LANES)));
typedef uint64_t u64_vector __attribute__((vector_size(4 * LANES)));
typedef double f64_vector __attribute__((vector_size(4 * LANES)));
#define F64_LANES (LANES / 2)

INLINE u32_vector u32_splat(uint32_t value)
{
    return (u32_vector){} + value;
}

INLINE u32_vector u32_load(const uint32_t *pixels)
{
    u32_vector loaded;
    memcpy(&loaded, pixels, sizeof loaded);
    return loaded;
}

INLINE void u32_store(uint32_t *pixels, u32_vector value)
{
    memcpy(pixels, &value, sizeof value);
}

/* Returns the lane indices 0, 1, 2 and so on. */
INLINE u32_vector u32_iota(void)
{
    static const uint32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return u32_load(numbers);
}

/* Loads the first `count` lanes, without accessing the memory after them. */
INLINE u32_vector u32_load_partial(const uint32_t *pixels, int count)
{
#if LANES == 8
    return (u32_vector)_mm256_maskload_epi32((const int *)pixels, (native_vector)((i32_vector)u32_iota() < count));
#else
    u32_vector loaded = {};
    for (int lane = 0; lane < count; lane++)
        loaded[lane] = pixels[lane];
    return loaded;
#endif
}

INLINE void u32_store_partial(uint32_t *pixels, u32_vector value, int count)
{
#if LANES == 8
    _mm256_maskstore_epi32((int *)pixels, (native_vector)((i32_vector)u32_iota() < count), (native_vector)value);
#else
    for (int lane = 0; lane < count; lane++)
        pixels[lane] = value[lane];
#endif
}

/* Returns pixels[index] in the lanes selected by `mask`, and 0 in the others, whose indices may be
 * invalid. */
INLINE u32_vector u32_gather(const uint32_t *pixels, u32_vector index, u32_vector mask)
{
#if LANES == 8
    return (u32_vector)_mm256_mask_i32gather_epi32(_mm256_setzero_si256(), (const int *)pixels, (native_vector)index,
                                                   (native_vector)mask, 4);
#else
    const u32_vector masked_index = index & mask;
    return (u32_vector){pixels[masked_index[0]], pixels[masked_index[1]], pixels[masked_index[2]],
                        pixels[masked_index[3]]} &
           mask;
#endif
}

#if LANES == 8
/* Loads the pair of adjacent pixels at each of two 32-bit `indices`. */
INLINE __m128 u32_load_two_pairs(const uint32_t *pixels, uint64_t indices)
{
    return _mm_loadh_pi((__m128)_mm_loadu_si64(pixels + (uint32_t)indices), (const __m64 *)(pixels + (indices >> 32)));
}
#else
INLINE uint64_t u32_load_pair(const uint32_t *pixels, uint32_t index)
{
    uint64_t pair;
    memcpy(&pair, pixels + index, sizeof pair);
    return pair;
}
#endif

/* Loads pixels[index] and pixels[index + 1]. One load per pair is faster than two gathers. */
INLINE void u32_gather_pairs(const uint32_t *pixels, u32_vector index, u32_vector *left, u32_vector *right)
{
#if LANES == 8
    const u64_vector index_pairs = (u64_vector)index;
    const __m256 a =
        _mm256_set_m128(u32_load_two_pairs(pixels, index_pairs[2]), u32_load_two_pairs(pixels, index_pairs[0]));
    const __m256 b =
        _mm256_set_m128(u32_load_two_pairs(pixels, index_pairs[3]), u32_load_two_pairs(pixels, index_pairs[1]));
    *left = (u32_vector)_mm256_shuffle_ps(a, b, _MM_SHUFFLE(2, 0, 2, 0));
    *right = (u32_vector)_mm256_shuffle_ps(a, b, _MM_SHUFFLE(3, 1, 3, 1));
#else
    const u32_vector a = (u32_vector)(u64_vector){u32_load_pair(pixels, index[0]), u32_load_pair(pixels, index[1])};
    const u32_vector b = (u32_vector)(u64_vector){u32_load_pair(pixels, index[2]), u32_load_pair(pixels, index[3])};
    *left = __builtin_shufflevector(a, b, 0, 2, 4, 6);
    *right = __builtin_shufflevector(a, b, 1, 3, 5, 7);
#endif
}

/* Returns whether the top bit of any lane of `mask` is set. */
INLINE bool u32_has_any_sign_bit(u32_vector mask)
{
#ifdef NATIVE
    return NATIVE(movemask_ps)((f32_vector)mask) != 0;
#else
    return (mask[0] | mask[1] | mask[2] | mask[3]) >> 31;
#endif
}

/* Copies each lane's top byte to both of its 16-bit halves. */
INLINE u16_vector u32_broadcast_top_byte(u32_vector value)
{
#if LANES == 8
    const u32_vector shuffle_control = 0x80038003 + u32_iota() % 4 * 0x40004;
    return (u16_vector)_mm256_shuffle_epi8((native_vector)value, (native_vector)shuffle_control);
#else
    return (u16_vector)(value >> 24 | value >> 24 << 16);
#endif
}

/* Adds `a` and `b` per byte, saturating at 255. */
INLINE u32_vector u8_add_saturating(u32_vector a, u32_vector b)
{
#ifdef NATIVE
    return (u32_vector)NATIVE(adds_epu8)((native_vector)a, (native_vector)b);
#else
    const u8_vector sum = (u8_vector)a + (u8_vector)b;
    return (u32_vector)sum | (u32_vector)(sum < (u8_vector)a);
#endif
}

/* Returns `a` * `b` / 255 for values up to 255, with the same rounding as color_scale_channel. */
INLINE u16_vector u16_multiply_normalized(u16_vector a, u16_vector b)
{
    const u16_vector product = a * b + 128;
#ifdef NATIVE
    return (u16_vector)NATIVE(mulhi_epu16)((native_vector)product, NATIVE(set1_epi16)(257));
#else
    return (product + (product >> 8)) >> 8;
#endif
}

/* Interpolates from `a` to `b` by `weight` / 256, rounding halves up. All three arguments are at
 * most 255. */
INLINE u16_vector u16_lerp(u16_vector a, u16_vector b, u16_vector weight)
{
#if LANES == 8
    return a + (u16_vector)_mm256_mulhrs_epi16((native_vector)(b - a), (native_vector)(weight << 7));
#else
    return (a * (256 - weight) + b * weight + 128) >> 8;
#endif
}

/* Rounds `value` down and clamps it to 0..255. NaN converts to 0. */
INLINE i32_vector f32_to_channel(f32_vector value)
{
    const f32_vector zero = {}, max_value = zero + 255;
#ifdef NATIVE
    value = NATIVE(min_ps)(NATIVE(max_ps)(value, zero), max_value);
#else
    const i32_vector is_above_max = value > max_value;
    value = (f32_vector)(((i32_vector)value & (value > zero) & ~is_above_max) | ((i32_vector)max_value & is_above_max));
#endif
    return __builtin_convertvector(value, i32_vector);
}

/* Both functions return `b` if `a` is NaN. */
INLINE f64_vector f64_min(f64_vector a, f64_vector b)
{
#ifdef NATIVE
    return NATIVE(min_pd)(a, b);
#else
    return (f64_vector){a[0] < b[0] ? a[0] : b[0], a[1] < b[1] ? a[1] : b[1]};
#endif
}

INLINE f64_vector f64_max(f64_vector a, f64_vector b)
{
#ifdef NATIVE
    return NATIVE(max_pd)(a, b);
#else
    return (f64_vector){a[0] > b[0] ? a[0] : b[0], a[1] > b[1] ? a[1] : b[1]};
#endif
}

INLINE f64_vector f64_sqrt(f64_vector value)
{
#ifdef NATIVE
    return NATIVE(sqrt_pd)(value);
#else
    return (f64_vector){sqrt(value[0]), sqrt(value[1])};
#endif
}
