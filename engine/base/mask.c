#include "engine/base/mask.h"

#include "engine/base/color.h"

#include <glib.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum mask_operation { OPERATION_UNION, OPERATION_SUBTRACT, OPERATION_INTERSECT, OPERATION_COUNT, OPERATION_OVERLAP };

/* Two rows of a strip. */
typedef uint64_t row_pair __attribute__((vector_size(16)));

G_ALWAYS_INLINE static inline row_pair load_rows(const uint64_t *words, bool is_pair)
{
    row_pair pair = {words[0], 0};
    if (is_pair)
        memcpy(&pair, words, sizeof pair);
    return pair;
}

/* Baseline x86-64 has no population count instruction. */
G_ALWAYS_INLINE static inline row_pair count_bits(row_pair bits)
{
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    bits = (bits + (bits >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
#ifdef __SSE2__
    return (row_pair)_mm_sad_epu8((__m128i)bits, _mm_setzero_si128());
#else
    return bits * UINT64_C(0x0101010101010101) >> 56;
#endif
}

/* Returns the bits of `strip` that are inside the mask's box. */
static inline uint64_t get_valid_bits(const struct mask *mask, size_t strip)
{
    const size_t remaining_width = (size_t)rect_get_width(mask->box) - strip * 64;
    return remaining_width >= 64 ? UINT64_MAX : (UINT64_C(1) << remaining_width) - 1;
}

/* A strip of the target mask, and the two strips of the other mask that overlap it. */
struct strip_alignment {
    uint64_t *target;
    const uint64_t *low, *high;
    uint64_t low_bits, high_bits;
    unsigned low_shift, high_shift;
};

/* The results of OPERATION_COUNT and OPERATION_OVERLAP. */
struct overlap_counts {
    row_pair count, inside, outside;
};

G_ALWAYS_INLINE static inline void combine_rows(const struct strip_alignment *alignment, size_t row, bool is_pair,
                                                enum mask_operation operation, struct overlap_counts *counts)
{
    const row_pair bits = (load_rows(alignment->low + row, is_pair) >> alignment->low_shift & alignment->low_bits) |
                          (load_rows(alignment->high + row, is_pair) << alignment->high_shift & alignment->high_bits);
    const row_pair target_bits = load_rows(alignment->target + row, is_pair);
    if (operation == OPERATION_COUNT) {
        counts->count += count_bits(target_bits & bits);
    } else if (operation == OPERATION_OVERLAP) {
        counts->inside |= target_bits & bits;
        counts->outside |= target_bits & ~bits;
    } else {
        const row_pair result = operation == OPERATION_UNION      ? target_bits | bits
                                : operation == OPERATION_SUBTRACT ? target_bits & ~bits
                                                                  : target_bits & bits;
        memcpy(alignment->target + row, &result, is_pair ? sizeof result : sizeof *alignment->target);
    }
}

G_ALWAYS_INLINE static inline struct strip_alignment align_strips(const struct mask *target, const struct mask *other,
                                                                  size_t strip, int y)
{
    const int column = target->box.x0 + (int)strip * 64 - other->box.x0;
    const int first_strip = column >> 6;
    const unsigned shift = (unsigned)column & 63;
    const bool has_low = first_strip >= 0, has_high = shift != 0 && first_strip + 1 < (int)mask_get_strip_count(other);
    const uint64_t valid_bits = get_valid_bits(target, strip);
    return (struct strip_alignment){.target = mask_get_word(target, strip, y),
                                    .low = mask_get_word(other, has_low ? (size_t)first_strip : 0, y),
                                    .high = mask_get_word(other, has_high ? (size_t)first_strip + 1 : 0, y),
                                    .low_bits = has_low ? valid_bits : 0,
                                    .high_bits = has_high ? valid_bits : 0,
                                    .low_shift = shift,
                                    .high_shift = (64 - shift) & 63};
}

/* Accesses only the words of `target` that intersect the box of `other`. */
G_ALWAYS_INLINE static inline struct overlap_counts combine_masks(const struct mask *target, const struct mask *other,
                                                                  enum mask_operation operation)
{
    const struct rect intersection = rect_intersect(target->box, other->box);
    const size_t height = (size_t)rect_get_height(intersection);
    struct overlap_counts counts = {};
    if (height == 0)
        return counts;
    const size_t last_strip = (size_t)(intersection.x1 - 1 - target->box.x0) / 64;
    for (size_t strip = (size_t)(intersection.x0 - target->box.x0) / 64; strip <= last_strip; strip++) {
        const struct strip_alignment alignment = align_strips(target, other, strip, intersection.y0);
        for (size_t row = 0; row + 1 < height; row += 2)
            combine_rows(&alignment, row, true, operation, &counts);
        if (height % 2)
            combine_rows(&alignment, height - 1, false, operation, &counts);
    }
    return counts;
}

static size_t get_word_count(const struct mask *mask)
{
    return rect_is_empty(mask->box) ? 0 : mask_get_strip_count(mask) * (size_t)rect_get_height(mask->box);
}

struct mask mask_create(struct arena *arena, struct rect box)
{
    if (rect_is_empty(box))
        return (struct mask){};
    struct mask mask = {.box = box};
    mask.bits = arena_alloc(arena, get_word_count(&mask) * sizeof *mask.bits);
    return mask;
}

/* Returns the bits of `strip` that are in the columns of `clipped`, which must intersect the
 * strip. */
static uint64_t get_column_bits(const struct mask *mask, size_t strip, struct rect clipped)
{
    const int left = mask->box.x0 + 64 * (int)strip;
    return UINT64_MAX << MAX(clipped.x0 - left, 0) & UINT64_MAX >> MAX(left + 64 - clipped.x1, 0);
}

static size_t get_strip_index(const struct mask *mask, int x)
{
    return (size_t)(x - mask->box.x0) / 64;
}

void mask_fill_rect(struct mask *target, struct rect box)
{
    const struct rect clipped = rect_intersect(target->box, box);
    if (rect_is_empty(clipped))
        return;
    for (size_t strip = get_strip_index(target, clipped.x0); strip <= get_strip_index(target, clipped.x1 - 1);
         strip++) {
        const uint64_t bits = get_column_bits(target, strip, clipped);
        for (int y = clipped.y0; y < clipped.y1; y++)
            *mask_get_word(target, strip, y) |= bits;
    }
}

enum mask_overlap mask_get_box_overlap(const struct mask *mask, struct rect box)
{
    const struct rect clipped = rect_intersect(mask->box, box);
    if (rect_is_empty(clipped))
        return MASK_OVERLAP_NONE;
    uint64_t set = 0, clear = !rect_equal(clipped, box);
    for (size_t strip = get_strip_index(mask, clipped.x0);
         strip <= get_strip_index(mask, clipped.x1 - 1) && !(set && clear); strip++) {
        const uint64_t bits = get_column_bits(mask, strip, clipped);
        for (int y = clipped.y0; y < clipped.y1; y++) {
            set |= bits & *mask_get_word(mask, strip, y);
            clear |= bits & ~*mask_get_word(mask, strip, y);
        }
    }
    return !set ? MASK_OVERLAP_NONE : clear ? MASK_OVERLAP_PARTIAL : MASK_OVERLAP_FULL;
}

struct mask mask_create_full(struct arena *arena, struct rect box)
{
    struct mask mask = mask_create(arena, box);
    mask_fill_rect(&mask, box);
    return mask;
}

struct mask mask_crop(struct arena *arena, const struct mask *mask, struct rect box)
{
    if (mask->bits && rect_contains_rect(box, mask->box))
        return (struct mask){mask->box, arena_memdup(arena, mask->bits, get_word_count(mask) * sizeof *mask->bits)};
    struct mask clipped = mask_create(arena, rect_intersect(mask->box, box));
    mask_union(&clipped, mask);
    return clipped;
}

struct mask mask_intersect(struct arena *arena, const struct mask *a, const struct mask *b)
{
    if (!rect_overlaps(a->box, b->box))
        return (struct mask){};
    struct mask intersection = mask_crop(arena, a, b->box);
    combine_masks(&intersection, b, OPERATION_INTERSECT);
    return intersection;
}

void mask_union(struct mask *target, const struct mask *other)
{
    combine_masks(target, other, OPERATION_UNION);
}

void mask_subtract(struct mask *target, const struct mask *other)
{
    combine_masks(target, other, OPERATION_SUBTRACT);
}

/* Matches the pixels whose bits in `channel_mask`, as an integer, are between `min` and `max`
 * inclusive. */
struct pixel_range {
    uint32_t channel_mask, min, max;
};

/* Returns one bit for each of up to 64 `pixels`, set if the pixel is in `range`. */
static inline uint64_t test_pixel_range(const uint32_t *pixels, int count, struct pixel_range range)
{
    const uint32_t range_size = range.max - range.min;
    uint64_t bits = 0;
    int i = 0;
#ifdef __SSE2__
    /* SSE2 has only signed comparisons, so both operands are biased by 2^31. */
    const __m128i channel_mask = _mm_set1_epi32((int)range.channel_mask);
    const __m128i range_min = _mm_set1_epi32((int)(range.min ^ UINT32_C(0x80000000)));
    const __m128i limit = _mm_set1_epi32((int)(range_size ^ UINT32_C(0x80000000)));
    for (; i + 16 <= count; i += 16) {
        __m128i out[4];
#pragma GCC unroll 4
        for (size_t k = 0; k < 4; k++) {
            memcpy(&out[k], pixels + i + 4 * k, sizeof *out);
            out[k] = _mm_cmpgt_epi32(_mm_sub_epi32(_mm_and_si128(out[k], channel_mask), range_min), limit);
        }
        const __m128i outside = _mm_packs_epi16(_mm_packs_epi32(out[0], out[1]), _mm_packs_epi32(out[2], out[3]));
        bits |= (uint64_t)(uint16_t)~_mm_movemask_epi8(outside) << i;
    }
#endif
    for (; i < count; i++)
        bits |= (uint64_t)((pixels[i] & range.channel_mask) - range.min <= range_size) << i;
    return bits;
}

static void add_range(struct mask *target, const uint32_t *pixels, size_t stride, struct rect box,
                      struct pixel_range range)
{
    const struct rect intersection = rect_intersect(target->box, box);
    for (int y = intersection.y0; y < intersection.y1; y++) {
        const uint32_t *row_pixels = pixels + (size_t)(y - box.y0) * stride;
        for (int x = intersection.x0; x < intersection.x1;) {
            const int column = x - target->box.x0;
            const int count = MIN(64 - column % 64, intersection.x1 - x);
            *mask_get_word(target, (size_t)column / 64, y) |= test_pixel_range(row_pixels + (x - box.x0), count, range)
                                                              << column % 64;
            x += count;
        }
    }
}

void mask_add_alpha(struct mask *target, const uint32_t *pixels, size_t stride, struct rect box, uint32_t min_alpha)
{
    add_range(target, pixels, stride, box, (struct pixel_range){UINT32_MAX, min_alpha << 24, UINT32_MAX});
}

void mask_add_rgb(struct mask *target, const uint32_t *pixels, size_t stride, struct rect box, uint32_t rgb)
{
    add_range(target, pixels, stride, box, (struct pixel_range){RGB_BITS, rgb, rgb});
}

int64_t mask_count_bits(const struct mask *mask)
{
    const size_t word_count = get_word_count(mask);
    row_pair count = {};
    for (size_t i = 0; i + 1 < word_count; i += 2)
        count += count_bits(load_rows(mask->bits + i, true));
    if (word_count % 2)
        count += count_bits(load_rows(mask->bits + word_count - 1, false));
    return (int64_t)(count[0] + count[1]);
}

int64_t mask_count_intersection(const struct mask *a, const struct mask *b)
{
    const row_pair count = combine_masks(a, b, OPERATION_COUNT).count;
    return (int64_t)(count[0] + count[1]);
}

enum mask_overlap mask_get_overlap(const struct mask *mask, const struct mask *other)
{
    const struct overlap_counts counts = combine_masks(mask, other, OPERATION_OVERLAP);
    if (!(counts.inside[0] | counts.inside[1]))
        return MASK_OVERLAP_NONE;
    if (counts.outside[0] | counts.outside[1])
        return MASK_OVERLAP_PARTIAL;
    return rect_contains_rect(other->box, mask->box) || mask_count_intersection(mask, other) == mask_count_bits(mask)
               ? MASK_OVERLAP_FULL
               : MASK_OVERLAP_PARTIAL;
}

bool mask_find_first(const struct mask *mask, struct point *position)
{
    for (int y = mask->box.y0; y < mask->box.y1; y++)
        for (size_t strip = 0; strip < mask_get_strip_count(mask); strip++) {
            const uint64_t word = *mask_get_word(mask, strip, y);
            if (word) {
                *position = (struct point){mask->box.x0 + (int)strip * 64 + __builtin_ctzll(word), y};
                return true;
            }
        }
    return false;
}

bool mask_is_empty(const struct mask *mask)
{
    for (size_t i = 0, word_count = get_word_count(mask); i < word_count; i++)
        if (mask->bits[i])
            return false;
    return true;
}
