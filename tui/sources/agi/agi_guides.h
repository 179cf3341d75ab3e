/* Draws guides over an AGI game's picture. Both functions do nothing for other sources or when
 * guides are off. */
#pragma once

#include "tui/term/canvas.h"
#include "tui/view_model/view_model.h"

/* Paints the priority bands, the horizon, the block, the control lines and the occlusion map on the
 * opaque `image`. */
void agi_guides_paint(const struct view_model *model, struct surface *image);

/* Draws the band numbers beside a picture that starts at the top left of `region`. */
void agi_guides_draw_band_numbers(const struct view_model *model, struct canvas_view region);
