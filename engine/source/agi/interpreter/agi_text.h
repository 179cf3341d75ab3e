/* The text on the screen: the output of logics, the status and input lines, windows, menus and the
 * inventory. It is composed on demand. */
#pragma once

#include "engine/source/agi/interpreter/interpreter.h"

/* Composes the text into `cells`. A cell is 4 by 8 pixels of the picture, which starts at row
 * `ui.picture_row`. */
void agi_text_compose(const struct agi_interpreter *interpreter, struct agi_cell (*cells)[AGI_COLUMNS]);

/* Returns the character of `cell`, which is always printable. */
gunichar agi_cell_to_unichar(struct agi_cell cell);
