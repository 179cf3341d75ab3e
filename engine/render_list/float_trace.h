/* Reports how floating layers and planes were resolved. */
#pragma once

#include "engine/render_list/render_list.h"

enum { FLOAT_TRACE_MAX_SKIPPED = 16 };

struct float_trace_step {
    float declared, value;
    sprite_id provider; /* NO_SPRITE for a root, which has no owner to inherit from */
    bool is_inherited;  /* by vis_flags */
    bool is_disputed;
    uint32_t skipped_count;
    sprite_id skipped[FLOAT_TRACE_MAX_SKIPPED]; /* the first sprites that the search skipped */
};

/* Fills `step` for `var`, which is VAR_LAYER or VAR_PLANE. Returns false if `sprite` has its own
 * value or is culled. A root's FLOAT_PLANE without an offset counts as its own value. */
bool render_list_trace_float(const struct render_list *list, sprite_id sprite, enum var var,
                             struct float_trace_step *step);
