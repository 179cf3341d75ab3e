/* A per-pixel reference implementation of blit_draw, without fast paths. */
#pragma once

#include "engine/raster/blit.h"

/* Draws `blit` on `target`. Bilinear weights are not rounded, so only bilinear sampling may differ
 * from the kernels. */
void reference_blit_draw(const struct blit *blit, struct surface *target);
