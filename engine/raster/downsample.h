/* Downsamples an image by an integer factor on each axis, from 1 to 2^23. */
#pragma once

#include "engine/raster/surface.h"

/* Sets target pixel (x, y) to the mean of the source block that starts at (x * `factor_x`, y *
 * `factor_y`). Writes only the pixels whose block intersects the source's box, as the mean of the
 * intersection. */
void downsample_by_averaging(struct surface *target, const struct surface *source, int factor_x, int factor_y);
/* Like downsample_by_averaging, but uses each block's center pixel, for images whose colors are
 * categorical. */
void downsample_by_sampling(struct surface *target, const struct surface *source, int factor_x, int factor_y);
