/* The conditions of `find` and breakpoints, such as "hero is hidden", "hero.x > 100" and "pixel 3,4
 * changes". */
#pragma once

#include "engine/base/autoptr.h"
#include "engine/explain/composed_frame.h"
#include "engine/query/search/sprite_tracker.h"

enum watch_kind {
    WATCH_VERDICT, /* of a sprite */
    WATCH_CAUSE,   /* whether a cause is among a sprite's causes */
    WATCH_FLAG,    /* a sprite's `horizontal` or `vertical` */
    WATCH_VAR,     /* of a sprite, or a setting */
    WATCH_PIXEL,
    WATCH_NUMBER, /* a named number that the source provides */
};

enum comparison_op {
    COMPARISON_CHANGES,
    COMPARISON_EQUAL,
    COMPARISON_NOT_EQUAL,
    COMPARISON_LESS,
    COMPARISON_LESS_EQUAL,
    COMPARISON_GREATER,
    COMPARISON_GREATER_EQUAL,
};

/* The watched value in one frame. It references only data that is valid for the lifetime of the
 * source. */
struct watch_value {
    bool exists;
    /* Except for WATCH_VAR: a verdict, 0 or 1, an unpremultiplied color, or a number. */
    double number;
    struct appearance appearance;
    struct atom atom;
    struct settings settings;
};

struct watch_condition {
    const char *text; /* as the user entered it */
    enum watch_kind kind;
    enum comparison_op op;
    struct sprite_tracker sprite; /* its name is null when no sprite is watched */
    enum var var;
    enum cause_kind cause;
    enum atom_flag flag;
    struct point pixel;
    const char *number_name;
    struct document_value operand; /* the right-hand side */
    const struct color *color;     /* the right-hand side, for a `color` var */
    struct arena *arena;
};

static inline bool watch_condition_is_color(const struct watch_condition *condition)
{
    return condition->var == VAR_COLOR || condition->var == VAR_VIEWER_COLOR;
}

/* Parses `text`, using `world` to distinguish ids, vars and named numbers; the sprite need not
 * exist in it. On failure, returns null and sets `error` to what was expected. */
struct watch_condition *watch_condition_parse(const struct world *world, const char *text, GError **error);
void watch_condition_destroy(struct watch_condition *condition);
DEFINE_AUTOPTR(watch_condition, watch_condition_destroy)

/* Reads the watched value from `world` into `sample`. A sprite that is not in the frame is hidden
 * and absent, and has no vars. Only verdicts, causes and pixels compose the frame, and only they
 * can fail. */
bool watch_condition_sample(struct watch_condition *condition, const struct world *world, struct watch_value *sample,
                            GError **error);
/* Returns whether `condition` is true for `current`. `previous` is the previous frame's value, or
 * null; only COMPARISON_CHANGES uses it. */
bool watch_condition_is_true(const struct watch_condition *condition, const struct watch_value *previous,
                             const struct watch_value *current);
/* Appends `sample` to `out` in human-readable form, such as "partial", "3.6" or "#ff0000ff". */
void watch_condition_format_value(GString *out, const struct watch_condition *condition,
                                  const struct watch_value *sample);
