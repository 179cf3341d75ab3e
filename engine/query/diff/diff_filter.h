/* Removes from a diff the differences that a reviewer need not read. */
#pragma once

#include "engine/query/check/ignore_rules.h"
#include "engine/query/diff/diff.h"

/* Removes the changes of verdict and order that `rules` ignore in the source at `file`. Returns their count. */
guint diff_remove_ignored(struct diff *diff, const struct check_rules *rules, const char *file);
/* Keeps one difference for each pair of sprites, preferring the sprite that became less visible.
 * Also removes those that only repeat that an atom was added or removed. */
void diff_remove_redundant(struct diff *diff);
