/* Converts blits to pixman's types. pixman is the oracle of the tests and the baseline of the
 * benchmark. */
#pragma once

#include "engine/raster/blit.h"

#include <pixman.h>

/* The returned images share the pixels of `surface` or `cel`. */
pixman_image_t *reference_pixman_wrap_surface(const struct surface *surface);
pixman_image_t *reference_pixman_wrap_cel(const struct cel *cel);
/* Returns a solid mask, or null if `alpha` is 255. */
pixman_image_t *reference_pixman_create_mask(uint32_t alpha);

/* Returns the operator equivalent to `blend`. Valid for OVERLAY, and for ADD and MULTIPLY on an
 * opaque target. */
pixman_op_t reference_pixman_get_operator(enum blend_mode blend);
/* Returns the inverse of `transform`, because pixman's transforms map the target to the source. */
pixman_transform_t reference_pixman_convert_transform(const struct affine *transform);
