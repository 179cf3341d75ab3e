/* Scalar reference implementations of the SIMD filter kernels, computed per pixel with the C
 * library. */
#pragma once

#include "engine/raster/filters/filter_job.h"

/* Returns one output pixel of displace (without FILTER_OVERLAY), wave, ripple, angular_blur or
 * radial_blur. */
uint32_t scalar_warp_pixel(const struct filter_job *job, int x, int y);
/* Returns one output pixel of the color filter. `space` must not be RGB. */
uint32_t scalar_recolor_pixel(uint32_t premultiplied, const struct color_matrix *matrix, enum color_space space);
