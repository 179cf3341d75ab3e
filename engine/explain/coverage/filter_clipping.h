/* Finds the pixels that a filter moves out of the region in which it draws. */
#pragma once

#include "engine/paint/render_graph.h"

/* Returns the input pixels that filter `step` loses by displacing them out of its map or, with
 * WAVE_BOUNDED, out of its input. The mask is empty for any other filter, and for a region that is
 * more than 256 pixels wide or high including the displacement. */
struct mask filter_step_find_clipped(struct arena *arena, const struct render_graph *graph,
                                     const struct filter_step *step);
