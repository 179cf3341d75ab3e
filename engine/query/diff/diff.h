/* Finds the differences between two frames, of one source or of two, and their reasons. Sprites are
 * matched by id. */
#pragma once

#include "engine/query/diff/snapshot.h"

enum diff_reason_kind { REASON_VAR, REASON_APPEARED, REASON_DISAPPEARED, REASON_REORDERED };

/* The relation of a reason's sprite to the difference's sprite. */
enum reason_relation { RELATED_SELF, RELATED_OWNER, RELATED_DESCENDANT, RELATED_CAUSE, RELATED_SETTING };

struct diff_reason {
    enum diff_reason_kind kind;
    enum reason_relation relation;
    const char *id; /* for a setting, its scope, such as "viewer" */
    enum var var;
    const char *before, *after; /* the values, in the syntax of --set */
    /* The origins of the values. For a sprite that appeared or disappeared, its origin in the frame
     * that contains it. */
    struct origin before_origin, after_origin;
};

enum difference_kind {
    DIFFERENCE_NONE, /* only from diff_create_for_sprite */
    DIFFERENCE_APPEARED,
    DIFFERENCE_DISAPPEARED,
    DIFFERENCE_VERDICT,
    DIFFERENCE_ORDER,
};

struct difference {
    enum difference_kind kind;
    const char *id;
    /* Null if that frame's render list does not contain it. */
    const struct sprite_snapshot *before, *after;
    struct origin origin; /* of the sprite */
    /* DIFFERENCE_ORDER: a sprite that it overlaps in the later frame, and has swapped order
     * with. */
    const struct sprite_snapshot *swapped_with;
    const struct diff_reason *reasons; /* empty if only the icon's pixels or the time changed */
    uint32_t reason_count;
};

/* A diff borrows from both snapshots. */
struct diff {
    const struct snapshot *before, *after;
    GArray *differences; /* struct difference */
    struct arena *arena;
};

/* Compares `before` with `after`. Omits a descendant that has the same change as its owner, and
 * reports at most one order change per sprite. */
struct diff *diff_create(const struct snapshot *before, const struct snapshot *after);
/* Returns the differences of sprite `id`, or else one DIFFERENCE_NONE with those of its own vars
 * that changed. The diff is empty if neither frame contains `id`. */
struct diff *diff_create_for_sprite(const struct snapshot *before, const struct snapshot *after, const char *id);
void diff_destroy(struct diff *diff);
