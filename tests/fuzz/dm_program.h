/* Compiles and runs fuzzed DM code, with the core and library modules and low limits. */
#pragma once

#include "engine/base/vfs.h"

/* Compiles every proc of the file at `path`. If `should_run`, also runs main() for a few ticks.
 * Returns whether there was no compile error. */
bool fuzz_run_dm_program(struct vfs *vfs, const char *path, bool should_run);
