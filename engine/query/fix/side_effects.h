/* Finds the other sprites that a fix would hide. */
#pragma once

#include "engine/query/fix/candidate_edit.h"

/* Returns the bounding box, in screen pixels, of everything that `candidates` can change in the
 * world of `explanation`. */
struct rect side_effects_get_area(const struct explanation *explanation, const struct candidate_edit *const *candidates,
                                  size_t count);

/* The appearances that have a visible pixel in any instance. */
struct visible_set;

/* Collects the visible appearances that intersect `area`. */
struct visible_set *visible_set_create(const struct explanation *explanation, struct rect area);
void visible_set_destroy(struct visible_set *set);

/* Appends to `ids` the ids, allocated in `arena`, of the appearances that are in `before` and not
 * in `after`. Both sets must cover the same area, and the world of `before` must still be valid. */
void visible_set_collect_removed(const struct visible_set *before, const struct visible_set *after, struct arena *arena,
                                 GPtrArray *ids);
