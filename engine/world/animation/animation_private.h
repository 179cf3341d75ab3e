/* The internal structs of an animation, which recordings also encode. */
#pragma once

#include "engine/world/animation/animation.h"

/* One interned sequence of steps. */
struct animation_track {
    double start_ds;
    double period_ds;    /* the sum of its steps' durations */
    struct var_set vars; /* the vars that the track changes */
    const struct appearance *from;
    int32_t loop_count;
    uint32_t step_count;
    struct animation_step steps[];
};

struct animation {
    struct flick flick; /* zeroed if there is none */
    /* Zeroed if there is none; `offset_ds` is the track time at which it begins. */
    struct animation_slice slice;
    uint32_t is_sliced;
    uint32_t track_count;
    const struct animation_track *tracks[]; /* oldest first */
};
