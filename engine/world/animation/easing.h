/* BYOND's easing curves. */
#pragma once

enum easing {
    LINEAR_EASING,
    SINE_EASING,
    CIRCULAR_EASING,
    CUBIC_EASING,
    BOUNCE_EASING,
    ELASTIC_EASING,
    BACK_EASING,
    QUAD_EASING,
    JUMP_EASING,
    EASE_IN = 64,
    EASE_OUT = 128,
};

/* Returns the interpolation factor after `fraction` of a step's duration: 0 at 0 and 1 at 1,
 * although some curves overshoot in between. `easing` is a curve combined with EASE flags; an
 * unknown curve is linear. */
double easing_apply(int easing, double fraction);
