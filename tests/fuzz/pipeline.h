/* The operations that every fuzz target runs on an opened source, and the invariants that it
 * checks. A violated invariant aborts, so that the fuzzer detects it. */
#pragma once

#include "engine/timeline/timeline.h"

/* Seeks forward and backward, then lists, paints, checks and explains, all within small limits.
 * `selector` chooses the sprite and the pixel to query. */
void pipeline_run(struct timeline *timeline, unsigned selector);

/* Asserts that `error` is set if and only if the call failed, and that its message is printable.
 * Clears `error` and returns `succeeded`. */
bool pipeline_check_result(bool succeeded, GError **error);
