/* Checks a scene against LIMIT_SPRITES and LIMIT_NESTING, and for cycles. A subtree that is reused,
 * through a YAML alias or `vis_contents`, counts at each use but is measured once. */
#pragma once

#include "engine/source/scene/scene_world.h"

struct scene_limit_checker;

/* Borrows `world`. */
struct scene_limit_checker *limit_checker_create(const struct scene_world *world);
void limit_checker_destroy(struct scene_limit_checker *checker);

/* Checks `list`, the unparsed appearances to be added at `depth` below a root. Adds their number,
 * including all descendants, to `sprite_count`. */
bool limit_checker_check_values(struct scene_limit_checker *checker, const struct document_value *list, unsigned depth,
                                int64_t *sprite_count, GError **error);

/* Call this when the values passed to limit_checker_check_values are freed. */
void limit_checker_clear_value_cache(struct scene_limit_checker *checker);

/* Records that the children of the atom in `slot` have changed. */
void limit_checker_mark_dirty(struct scene_limit_checker *checker, atom_id slot);
/* Checks the atoms marked dirty since the last check. */
bool limit_checker_check_dirty(struct scene_limit_checker *checker, GError **error);
/* Checks the total of all roots. */
bool limit_checker_check_roots(struct scene_limit_checker *checker, GError **error);
