/* Finds overlapping sprites of different roots that have equal sort keys. */
#pragma once

#include "engine/explain/composed_frame.h"

/* Returns an array that maps each sprite of `composed` to a later sprite that it ties with, or NO_SPRITE. Free with
 * g_free. */
sprite_id *find_ties(struct composed_frame *composed);
