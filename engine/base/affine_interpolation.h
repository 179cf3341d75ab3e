/* Interpolates between two affine transforms. A `fraction` outside [0, 1] extrapolates. */
#pragma once

#include "engine/base/affine.h"

/* Interpolates each coefficient separately. */
struct affine affine_interpolate_coefficients(const struct affine *from, const struct affine *to, double fraction);
/* Interpolates the scale and shear, the angle of rotation, and the translation, as BYOND does. */
struct affine affine_interpolate(const struct affine *from, const struct affine *to, double fraction);
