/* Finds the code that changes an atom as the game starts, which a static map does not run. */
#pragma once

#include "engine/dm/load.h"

struct startup_scanner;

/* Borrows `program`, which was loaded with `skips_bodies`. Reads nothing until the first search. */
struct startup_scanner *startup_scanner_create(const struct dm_program *program);
void startup_scanner_destroy(struct startup_scanner *scanner);

/* Returns the most derived New or Initialize that runs for `type` and changes an appearance or deletes
 * the atom, directly or through the procs that it calls; or null. */
const struct dm_proc *startup_scanner_find_change(struct startup_scanner *scanner, const struct dm_type *type);
