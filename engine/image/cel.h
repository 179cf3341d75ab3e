/* One image of an icon, with data precomputed for the painter and the explainer. */
#pragma once

#include "engine/base/mask.h"

/* Immutable. The masks have their top-left corner at (0, 0). */
struct cel {
    int width, height;
    size_t stride; /* in pixels: `width`, or 0 for a fill, which stores one row */
                   /* Straight alpha, because a color matrix also reads the channels of transparent pixels. */
    const uint32_t *pixels;
    const uint32_t *premultiplied;       /* may alias `pixels` */
    struct rect alpha_bounds;            /* the bounding box of the pixels with alpha above 0 */
    struct mask alpha_mask, opaque_mask; /* alpha above 0; alpha 255 */
    int64_t alpha_pixel_count;
    bool is_opaque;        /* every pixel has alpha 255 */
    bool has_binary_alpha; /* every pixel has alpha 0 or 255 */
};

/* Returns row `y` of `cel`, with straight alpha. */
static inline const uint32_t *cel_get_row(const struct cel *cel, int y)
{
    return cel->pixels + (size_t)y * cel->stride;
}

/* Creates a cel of one straight-alpha `color`. */
const struct cel *cel_create_fill(struct arena *arena, uint32_t color, int width, int height);
/* Creates a cel from a copy of `pixels`, which have straight alpha and rows `stride` pixels
 * apart. */
const struct cel *cel_create(struct arena *arena, const uint32_t *pixels, size_t stride, int width, int height);
/* Like cel_create, but borrows `pixels`, which must have no row padding and must remain valid until
 * `arena` is destroyed. */
const struct cel *cel_create_borrowed(struct arena *arena, const uint32_t *pixels, int width, int height);
