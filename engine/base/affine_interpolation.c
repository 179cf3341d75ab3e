#include "engine/base/affine_interpolation.h"

#include <glib.h>
#include <math.h>

/* A transform decomposed into a scale and shear, then a rotation, then a translation. */
struct decomposed_transform {
    struct affine unrotated; /* includes the translation; its `d` is 0 */
    double angle;            /* counterclockwise */
};

/* Attributes a reflection to the axis that needs the smaller rotation, so that a flip does not
 * rotate. */
static struct decomposed_transform decompose_transform(const struct affine *t)
{
    const bool is_mirrored = t->a * t->e - t->b * t->d < 0;
    const double sign = is_mirrored && t->a < 0 ? -1 : 1;
    const bool has_width = t->a != 0 || t->d != 0;
    const bool has_height = t->b != 0 || t->e != 0;
    const double angle = has_width ? atan2(sign * t->d, sign * t->a) : has_height ? atan2(-t->b, t->e) : 0;
    const double c = cos(angle), s = sin(angle);
    return (struct decomposed_transform){{c * t->a + s * t->d, c * t->b + s * t->e, t->c, 0, c * t->e - s * t->b, t->f},
                                         angle};
}

struct affine affine_interpolate_coefficients(const struct affine *from, const struct affine *to, double fraction)
{
    return (struct affine){from->a + (to->a - from->a) * fraction, from->b + (to->b - from->b) * fraction,
                           from->c + (to->c - from->c) * fraction, from->d + (to->d - from->d) * fraction,
                           from->e + (to->e - from->e) * fraction, from->f + (to->f - from->f) * fraction};
}

struct affine affine_interpolate(const struct affine *from, const struct affine *to, double fraction)
{
    const double epsilon = 1e-4;
    const struct decomposed_transform a = decompose_transform(from), b = decompose_transform(to);
    const double rotation = remainder(b.angle - a.angle, 2 * G_PI);
    /* A 180-degree rotation has no shorter direction, and BYOND displays it as a flip. */
    if (fraction == 0 || rotation == 0 || fabs(rotation) > G_PI - epsilon)
        return affine_interpolate_coefficients(from, to, fraction);
    const struct affine t = affine_interpolate_coefficients(&a.unrotated, &b.unrotated, fraction);
    const double c = cos(a.angle + rotation * fraction), s = sin(a.angle + rotation * fraction);
    return (struct affine){c * t.a, c * t.b - s * t.e, t.c, s * t.a, s * t.b + c * t.e, t.f};
}
