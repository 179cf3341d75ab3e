/* Computes the results of an adjacent frame while the debugger is idle, so that a step only has to draw them. It is the
 * previous frame after a step back, and otherwise the next one. */
#pragma once

#include "tui/view_model/view_model.h"

/* Computes, for that frame, each result that `model` has for the current frame. Polls
 * `has_input`, which may be null, between results, and stops if it returns true. Leaves the timeline at the current
 * frame. Returns false if there was nothing to prefetch. */
bool frame_prefetch_run(struct view_model *model, bool (*has_input)(void *context), void *context);
