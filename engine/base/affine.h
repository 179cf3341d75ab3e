/* 2D affine transforms in BYOND's coefficient order: x' = ax + by + c, y' = dx + ey + f. */
#pragma once

#include "engine/base/rect.h"

struct affine {
    double a, b, c, d, e, f;
};

#define AFFINE_IDENTITY ((struct affine){1, 0, 0, 0, 1, 0})

/* Returns the transform that applies `first` and then `second`. */
struct affine affine_multiply(const struct affine *first, const struct affine *second);
bool affine_is_identity(const struct affine *transform);
/* Computes `inverse`. Returns false if `transform` is singular or not finite. */
bool affine_invert(const struct affine *transform, struct affine *inverse);
/* Returns the integer bounding box of the transformed `box`, clamped to LIMIT_COORDINATE. */
struct rect affine_transform_bounds(const struct affine *transform, struct rect box);
