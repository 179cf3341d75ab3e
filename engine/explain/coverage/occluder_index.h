/* Finds the few draw calls that can be the main cause of a hidden icon, however many overlap it. Of several equal draw
 * calls at one position only the earliest can be, because it hides at least as much and wins a tie. */
#pragma once

#include "engine/explain/coverage/coverage.h"

/* Equal draw calls, in ascending order. */
struct duplicate_range {
    const draw_call_id *first, *end;
};

/* The occluders of one render pass. The grids' indices are relative to the pass's first draw call. */
struct occluder_index {
    /* The icons that cover, and whose sprites have one instance, so that each is a separate cause. Of equal draw calls,
     * it may contain only the last. */
    const struct spatial_grid *separate;
    const struct spatial_grid *others;
    /* Per draw call. Null if no duplicates were omitted from `separate`. */
    const struct duplicate_range *duplicates;
};

/* Returns the index of pass `id`, which the first call creates. */
const struct occluder_index *coverage_get_occluder_index(struct coverage *coverage, render_pass_id id);
/* Returns the first draw call of `range` that is later than `after`, or else its last. */
draw_call_id duplicate_range_find_after(struct duplicate_range range, draw_call_id after);

/* Like coverage_get_priority_draws, but contains only the first of equal draw calls. */
const struct spatial_grid *coverage_get_distinct_priority_draws(struct coverage *coverage);
