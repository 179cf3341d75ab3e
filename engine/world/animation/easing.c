#include "engine/world/animation/easing.h"

#include <glib.h>
#include <math.h>

enum { EASE_IN_OUT = EASE_IN | EASE_OUT };

static double ease_bounce(double t)
{
    const double b = 2.75 * t;
    if (b < 1)
        return b * b;
    const double peak = b < 2 ? 1.5 : b < 2.5 ? 2.25 : 2.625;
    const double height = b < 2 ? 0.25 : b < 2.5 ? 0.0625 : 0.015625;
    return (b - peak) * (b - peak) + 1 - height;
}

static double ease_out(int curve, int ease_flags, double t)
{
    const double u = 1 - t;
    const double overshoot = ease_flags == EASE_IN_OUT ? 2.59491 : 1.70158;
    switch (curve) {
    case SINE_EASING:
        return sin(G_PI_2 * t);
    case CIRCULAR_EASING:
        return sqrt(1 - u * u);
    case CUBIC_EASING:
        return 1 - u * u * u;
    case BOUNCE_EASING:
        return ease_bounce(t);
    case ELASTIC_EASING:
        return 1 - exp2(-10 * t) * cos(G_PI * t / 0.15);
    case BACK_EASING:
        return 1 - u * u * ((overshoot + 1) * u - overshoot);
    case QUAD_EASING:
        return 1 - u * u;
    default:
        return t;
    }
}

static int get_ease_flags(int easing)
{
    if (easing & EASE_IN_OUT)
        return easing & EASE_IN_OUT;
    const bool is_ease_out_by_default = easing == BOUNCE_EASING || easing == ELASTIC_EASING || easing == JUMP_EASING;
    return is_ease_out_by_default ? EASE_OUT : EASE_IN_OUT;
}

double easing_apply(int easing, double fraction)
{
    const int curve = easing & ~EASE_IN_OUT;
    const int ease_flags = get_ease_flags(easing);
    if (fraction <= 0 || fraction >= 1)
        return fraction >= 1;
    if (curve == LINEAR_EASING)
        return fraction;
    if (curve == JUMP_EASING)
        return ease_flags == EASE_IN || (ease_flags == EASE_IN_OUT && fraction > 0.5);
    if (ease_flags == EASE_OUT)
        return ease_out(curve, ease_flags, fraction);
    if (ease_flags == EASE_IN)
        return 1 - ease_out(curve, ease_flags, 1 - fraction);
    if (fraction <= 0.5)
        return (1 - ease_out(curve, ease_flags, 1 - 2 * fraction)) / 2;
    return (1 + ease_out(curve, ease_flags, 2 * fraction - 1)) / 2;
}
