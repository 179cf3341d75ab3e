/* A Sierra AGI game as a source. Frame n is its state after n cycles. Data beyond the world is in
 * the interpreter: `state` (agi_state.h) has the variables, flags, horizon, block, priority base,
 * each object's `collisions`, and `wait`; agi_text.h composes the text on the screen; and
 * agi_input.h lists the keys and one-time changes that the source's input log accepts. */
#pragma once

#include "engine/source/agi/interpreter/interpreter.h"

/* Opens the game in the directory or the zip archive `path`. */
struct source *agi_open(const char *path, const struct source_options *options, GError **error);

/* Returns the interpreter of `world`, at that world's frame, or null if `world` is not an AGI
 * game. */
struct agi_interpreter *agi_get_interpreter(const struct world *world);

/* Returns the positions (of the bottom-left pixel) at which the background would occlude every
 * pixel of ego's current cel, at its fixed priority or that of the row. The mask is empty if ego
 * has no view. */
struct mask agi_compute_occlusion_map(struct agi_interpreter *interpreter, struct arena *arena);
