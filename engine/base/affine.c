#include "engine/base/affine.h"

#include "engine/base/limits.h"

#include <math.h>

struct affine affine_multiply(const struct affine *first, const struct affine *second)
{
    return (struct affine){
        second->a * first->a + second->b * first->d,
        second->a * first->b + second->b * first->e,
        second->a * first->c + second->b * first->f + second->c,
        second->d * first->a + second->e * first->d,
        second->d * first->b + second->e * first->e,
        second->d * first->c + second->e * first->f + second->f,
    };
}

bool affine_is_identity(const struct affine *transform)
{
    const struct affine *t = transform;
    return t->a == 1 && t->b == 0 && t->c == 0 && t->d == 0 && t->e == 1 && t->f == 0;
}

static bool is_finite(const struct affine *t)
{
    return isfinite(t->a) && isfinite(t->b) && isfinite(t->c) && isfinite(t->d) && isfinite(t->e) && isfinite(t->f);
}

bool affine_invert(const struct affine *transform, struct affine *inverse)
{
    const struct affine t = *transform;
    const double determinant = t.a * t.e - t.b * t.d;
    if (determinant == 0 || !isfinite(determinant))
        return false;
    *inverse = (struct affine){
        t.e / determinant,  -t.b / determinant, (t.b * t.f - t.e * t.c) / determinant,
        -t.d / determinant, t.a / determinant,  (t.d * t.c - t.a * t.f) / determinant,
    };
    return is_finite(inverse);
}

/* fmin and fmax drop a NaN, so the conversion is always defined. */
static int32_t clamp_coordinate(double value)
{
    return (int32_t)fmax(-LIMIT_COORDINATE, fmin(value, LIMIT_COORDINATE));
}

/* Returns the range of px + qy + offset over `box`, rounded outward to integers. */
static struct point compute_axis_range(double p, double q, double offset, struct rect box)
{
    /* Rounding error in the sine and cosine of a 90-degree rotation must not add a pixel. */
    const double epsilon = 1e-6;
    const double low = fmin(p * box.x0, p * box.x1) + fmin(q * box.y0, q * box.y1) + offset;
    const double high = fmax(p * box.x0, p * box.x1) + fmax(q * box.y0, q * box.y1) + offset;
    return (struct point){clamp_coordinate(floor(low + epsilon)), clamp_coordinate(ceil(high - epsilon))};
}

struct rect affine_transform_bounds(const struct affine *transform, struct rect box)
{
    if (rect_is_empty(box) || !is_finite(transform))
        return (struct rect){};
    const struct point x_range = compute_axis_range(transform->a, transform->b, transform->c, box);
    const struct point y_range = compute_axis_range(transform->d, transform->e, transform->f, box);
    return (struct rect){x_range.x, y_range.x, x_range.y, y_range.y};
}
