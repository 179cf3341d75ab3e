/* Draws a cel or a surface on a surface: tint, then transform, then blend. */
#pragma once

#include "engine/raster/surface.h"
#include "engine/world/appearance.h"

/* Either a `matrix`, which then represents the entire tint, or a straight-alpha color to `multiply`
 * by (COLOR_WHITE for none). */
struct tint {
    const struct color_matrix *matrix;
    uint32_t multiply;
};

/* Maps source pixels to the target. A cel's coordinates start at (0, 0); a surface's are those of
 * its box. */
struct blit_transform {
    /* From source to target coordinates, with y down. Must be invertible. */
    const struct affine *affine;
    int dx, dy;          /* used if `affine` is null */
    bool is_nearest;     /* otherwise bilinear, with the source surrounded by transparency */
    bool clamps_to_edge; /* a bilinear sample repeats the source's edge pixels instead, as a GPU does */
};

struct blit {
    const struct cel *cel;
    const struct surface *surface; /* used if `cel` is null */
    struct blit_transform transform;
    struct tint tint;
    enum blend_mode blend; /* BLEND_DEFAULT is BLEND_OVERLAY */
};

/* What a blend mode does to the destination. */
struct blend_traits {
    bool preserves_alpha; /* so it draws nothing on a transparent destination */
    bool replaces_color;  /* an opaque source hides the destination's color */
    /* No channel increases, and the complement of `identity_rgb` makes any color black. */
    bool darkens;
    /* Unless `replaces_color` is set: the source color that leaves the destination unchanged. */
    uint32_t identity_rgb;
};

/* Indexed by enum blend_mode. */
extern const struct blend_traits blend_traits[BLEND_INSET_OVERLAY + 1];

/* Returns whether `blit` only translates its source and multiplies it by a color, so that it draws
 * no pixel outside the source's translated alpha mask. */
static inline bool blit_is_simple(const struct blit *blit)
{
    return !blit->transform.affine && !blit->tint.matrix;
}

/* Returns the bounds of the target pixels that source pixels in `box` can affect. The result is
 * empty only if `box` is empty or the result is beyond LIMIT_COORDINATE. */
struct rect blit_transform_get_target_box(const struct blit_transform *transform, struct rect box);
/* Returns the bounds of the source pixels that target pixels in `box` can read. */
struct rect blit_transform_get_source_box(const struct blit_transform *transform, struct rect box);

/* Draws `blit`, clipped to the box of `target`. A pixel's result does not depend on that box, and
 * is the same if the blit is first drawn with BLEND_OVERLAY on a transparent surface that is then
 * blended. The source and `target` must not share pixels. BLEND_ADD can leave a channel greater
 * than its alpha, which represents light that is added to whatever the pixel is later drawn
 * over. */
void blit_draw(const struct blit *blit, struct surface *target);
