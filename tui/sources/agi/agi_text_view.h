/* Draws an AGI game's 40 by 25 characters as terminal text, in a view of any size. */
#pragma once

#include "engine/source/agi/interpreter/interpreter.h"
#include "tui/term/canvas.h"

/* Returns the box that remains for the picture, between the status line and the input line. */
struct rect agi_text_view_get_picture_box(const struct agi_state *state, struct point size);

/* Draws the text over an existing picture. If `region` is too small, blank rows and columns are
 * dropped first. `picture_cells` is where the picture is displayed, or empty; if the picture is larger
 * than its text, each block of text is centered on its part of the picture. */
void agi_text_view_draw(const struct agi_interpreter *interpreter, struct canvas_view region,
                        struct rect picture_cells);
