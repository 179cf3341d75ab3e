/* Render targets, and the sprites that read them. */
#pragma once

#include "engine/render_list/render_list.h"
#include "engine/world/filter.h"

/* Returns whether `sprite`, with any group that it owns, is drawn only to its render target. */
static inline bool sprite_is_offscreen_only(const struct sprite *sprite)
{
    return sprite->appearance->render_target && sprite->appearance->render_target[0] == '*';
}

/* Returns the sprite whose render target `reader`, or one of its filters, reads by the interned
 * `name`. If the result is NO_SPRITE, `error_cause` (which may be null) receives
 * CAUSE_MISSING_SOURCE or CAUSE_CYCLE. */
sprite_id render_list_resolve_target(const struct render_list *list, sprite_id reader, const char *name,
                                     enum cause_kind *error_cause);

/* One edge of the graph of render targets. */
struct render_target_edge {
    const char *name;
    sprite_id target; /* NO_SPRITE if it is missing */
    sprite_id reader; /* NO_SPRITE for a target that nothing reads */
    /* The reader's filter; null if the reader uses the target as its icon. */
    const struct filter *filter;
    enum cause_kind error_cause; /* CAUSE_MISSING_SOURCE, CAUSE_CYCLE or CAUSE_NONE */
    bool is_first;               /* this is the first edge of its target */
};

/* Returns every struct render_target_edge, ordered by the target's draw order; edges with a missing
 * target come last. Free with g_array_unref. */
GArray *render_list_collect_target_edges(const struct render_list *list);
