/* Sets of pixel positions, one bit per pixel. Every position outside a mask's box is clear. */
#pragma once

#include "engine/base/arena.h"
#include "engine/base/rect.h"

/* Copies of the struct share `bits`, so translating a mask copies nothing. A zeroed struct is the
 * empty mask. The bits are stored in strips 64 pixels wide with one word per row, so that SIMD
 * operations process consecutive rows. Bit i of strip s is column box.x0 + 64s + i. Bits beyond
 * box.x1 are clear. */
struct mask {
    struct rect box;
    uint64_t *bits;
};

static inline size_t mask_get_strip_count(const struct mask *mask)
{
    return ((size_t)rect_get_width(mask->box) + 63) / 64;
}

static inline uint64_t *mask_get_word(const struct mask *mask, size_t strip, int y)
{
    return mask->bits + strip * (size_t)rect_get_height(mask->box) + (size_t)(y - mask->box.y0);
}

static inline struct mask mask_translate(const struct mask *mask, int dx, int dy)
{
    return (struct mask){rect_translate(mask->box, dx, dy), mask->bits};
}

static inline bool mask_test_bit(const struct mask *mask, int x, int y)
{
    const unsigned column = (unsigned)(x - mask->box.x0);
    return rect_contains_point(mask->box, x, y) && (*mask_get_word(mask, column / 64, y) >> column % 64 & 1);
}

/* Sets the bit at (`x`, `y`), which must be inside the mask's box. */
static inline void mask_set_bit(struct mask *mask, int x, int y)
{
    const unsigned column = (unsigned)(x - mask->box.x0);
    *mask_get_word(mask, column / 64, y) |= UINT64_C(1) << column % 64;
}

/* Creates a mask with every bit clear. */
struct mask mask_create(struct arena *arena, struct rect box);
/* Creates a mask with every bit set. */
struct mask mask_create_full(struct arena *arena, struct rect box);
/* Returns a new mask with the part of `mask` that is inside `box`. */
struct mask mask_crop(struct arena *arena, const struct mask *mask, struct rect box);
/* Returns a new mask with the positions that are in both `a` and `b`. */
struct mask mask_intersect(struct arena *arena, const struct mask *a, const struct mask *b);

/* These functions modify `target` only inside its existing box. */
void mask_fill_rect(struct mask *target, struct rect box);
void mask_union(struct mask *target, const struct mask *other);
void mask_subtract(struct mask *target, const struct mask *other);

/* Adds the positions whose pixel has an alpha of at least `min_alpha`. `pixels` covers `box`. */
void mask_add_alpha(struct mask *target, const uint32_t *pixels, size_t stride, struct rect box, uint32_t min_alpha);
/* Like mask_add_alpha, but adds the pixels whose color, ignoring alpha, equals `rgb` (0xRRGGBB). */
void mask_add_rgb(struct mask *target, const uint32_t *pixels, size_t stride, struct rect box, uint32_t rgb);

bool mask_is_empty(const struct mask *mask);
int64_t mask_count_bits(const struct mask *mask);
int64_t mask_count_intersection(const struct mask *a, const struct mask *b);
/* How much of one mask is inside another; faster to compute than a count. An empty mask has
 * MASK_OVERLAP_NONE. */
enum mask_overlap { MASK_OVERLAP_NONE, MASK_OVERLAP_PARTIAL, MASK_OVERLAP_FULL };
enum mask_overlap mask_get_overlap(const struct mask *mask, const struct mask *other);
/* Returns how much of `box` is inside `mask`. */
enum mask_overlap mask_get_box_overlap(const struct mask *mask, struct rect box);
/* Finds the first set position in row-major order. Returns false if `mask` is empty. */
bool mask_find_first(const struct mask *mask, struct point *position);
