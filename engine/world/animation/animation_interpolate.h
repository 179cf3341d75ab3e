/* Interpolates numbers, colors, transforms and filters. */
#pragma once

#include "engine/world/animation/animation.h"

/* Two bits of animation_step.flags are the enum color_space in which its color is interpolated. */
enum { STEP_SPACE_SHIFT = 6, STEP_SPACE_MASK = 3 << STEP_SPACE_SHIFT };

/* The current position in an animation sequence. */
struct interpolation_state {
    const struct appearance *from, *to; /* the endpoints of the current step */
    const struct appearance *last;      /* the final values of the sequence */
    double fraction;                    /* with easing applied */
    bool is_linear;                     /* ANIMATION_LINEAR_TRANSFORM */
    enum color_space space;
};

/* Returns `current` plus the sequence's difference from its `last` value, so that parallel sequences accumulate. */
static inline double animation_interpolate_number(double from, double to, double last, double current, double fraction)
{
    return from + (to - from) * fraction + (current - last);
}

/* Each of these functions offsets the var in `storage` by the difference between the sequence's
 * current value and its final value. */
void animation_interpolate_color(const struct interpolation_state *state, struct animated_appearance *storage);
void animation_interpolate_transform(const struct interpolation_state *state, struct animated_appearance *storage);
/* Interpolates the filters that have the same index and type in every list of `state`. */
void animation_interpolate_filters(const struct interpolation_state *state, struct animated_appearance *storage);
