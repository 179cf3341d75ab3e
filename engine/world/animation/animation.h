/* BYOND's animate() and flick(). An appearance stores the final values of its vars, and an interned
 * animation that describes how they are reached. The drawn appearance is a function of both and of
 * the time in deciseconds. A null animation means none. */
#pragma once

#include "engine/world/animation/easing.h"
#include "engine/world/filter.h"
#include "engine/world/origin.h"
#include "engine/world/vars/vars.h"

enum animation_flag {
    ANIMATION_END_NOW = 1,
    ANIMATION_LINEAR_TRANSFORM = 2,
    ANIMATION_PARALLEL = 4,
    ANIMATION_SLICE = 8,
    ANIMATION_END_LOOP = 16,
    ANIMATION_RELATIVE = 256,
    ANIMATION_CONTINUE = 512,
};

enum { LOOP_FOREVER = 0 };
/* Above these limits, the oldest parallel sequence is dropped, and a continued sequence becomes a
 * new one. */
enum { ANIMATION_MAX_TRACKS = 64, ANIMATION_MAX_STEPS = 1024 };

/* One step of a sequence. The struct has no padding. */
struct animation_step {
    /* All vars at the end of the step; must be valid for the pool's lifetime. */
    const struct appearance *to;
    float duration_ds;
    uint16_t easing;
    uint16_t flags; /* only ANIMATION_LINEAR_TRANSFORM is used */
};

struct animation_call {
    double time_ds, delay_ds;
    const struct appearance *from; /* the vars before the call */
    const struct animation_step *steps;
    size_t step_count;
    int loop_count; /* or LOOP_FOREVER */
    int flags;      /* only END_NOW, PARALLEL, END_LOOP and CONTINUE are used */
};

/* A temporary icon state or icon, displayed from `start_ds` until `end_ds`. The struct has no
 * padding. */
struct flick {
    struct icon *icon; /* null uses the appearance's icon */
    const char *state; /* null uses the appearance's icon state */
    double start_ds, end_ds;
    const struct origin *origin; /* interned, or null */
};

/* From `start_ds` onward, plays only the part of the animation that begins at `offset_ds` and lasts
 * `length_ds`, and then stays at its end. The struct has no padding. */
struct animation_slice {
    double start_ds, offset_ds;
    float length_ds;
    int32_t loop_count;
};

/* Each of these functions returns `running` with one sequence, flick or slice added and the
 * finished ones removed. A `call` without steps stops the sequences that it would replace, as does
 * a `slice` of negative length. */
const struct animation *animation_begin(struct intern_pool *pool, const struct animation *running,
                                        const struct animation_call *call);
const struct animation *animation_add_flick(struct intern_pool *pool, const struct animation *running,
                                            const struct flick *flick);
const struct animation *animation_set_slice(struct intern_pool *pool, const struct animation *running,
                                            const struct animation_slice *slice);

/* Returns `running` without its effect on `vars`. As in BYOND, a flick continues after a change of
 * icon state, unless `should_end_flick` is set. */
const struct animation *animation_release_vars(struct intern_pool *pool, const struct animation *running,
                                               const struct var_set *vars, bool should_end_flick);

/* Returns whether `animation` has no effect from `time_ds` onward. */
bool animation_is_finished(const struct animation *animation, double time_ds);
/* Returns whether animate() can change `var`. */
bool animation_supports_var(enum var var);
/* Returns whether `var` is an interpolated number, to which ANIMATION_RELATIVE adds. */
bool animation_is_additive_var(enum var var);
/* Adds `delta` to the additive `var`, clamping it to its range. */
void animation_add_to_var(struct appearance *appearance, enum var var, double delta);
/* Implements ANIMATION_RELATIVE for a color or a transform: the value in `appearance` is applied
 * after the value in `base`. Any other `var` is unchanged. */
void animation_multiply_var(struct intern_pool *pool, struct appearance *appearance, enum var var,
                            const struct appearance *base);
/* Returns the flick that is active at `time_ds`, or null. */
const struct flick *animation_get_flick(const struct animation *animation, double time_ds);

/* If more filters of one list change at once, the later ones are not interpolated. */
enum { ANIMATION_MAX_FILTERS = 12 };

/* The storage of an interpolated `filters` var. */
struct animated_filters {
    alignas(struct filter_list) unsigned char list[sizeof(struct filter_list) + MAX_FILTERS * sizeof(struct filter *)];
    struct animated_filter {
        struct filter filter;
        struct color_matrix matrix;
        struct affine transform;
    } items[ANIMATION_MAX_FILTERS];
    size_t count;
};

/* Caller-owned storage for a non-interned appearance and the values that it points to. */
struct animated_appearance {
    struct appearance appearance;
    struct color color;
    struct color_matrix matrix;
    struct affine transform;
    struct animated_filters filters; /* last; accessed only if the appearance has filters */
};

/* Returns `appearance` as drawn at `time_ds`, with its animation applied: `appearance` itself if no
 * animation is running, and otherwise a copy in `storage`. Its children are not evaluated. */
const struct appearance *animation_evaluate(const struct appearance *appearance, double time_ds,
                                            struct animated_appearance *storage);
/* Returns a copy of the result of animation_evaluate that does not point into its storage: the
 * values that an animation can change are interned in `pool`. */
struct appearance animation_intern_values(struct intern_pool *pool, const struct appearance *animated);
