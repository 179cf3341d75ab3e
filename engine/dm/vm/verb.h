/* The values that a player may pass to a verb. */
#pragma once

#include "engine/dm/vm/vm.h"

/* Evaluates the list after `in` of the parameter at `index` of `verb`, with the `src` and `usr` of `arguments`.
 * Returns null if the parameter has no list, or one that does not compile outside the verb. */
dm_value dm_evaluate_verb_choices(struct dm_vm *vm, const struct dm_proc *verb, uint32_t index,
                                  const struct dm_arguments *arguments);
