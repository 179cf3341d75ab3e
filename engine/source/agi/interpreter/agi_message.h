/* Formats a logic's messages, and writes text into screen cells. */
#pragma once

#include "engine/source/agi/interpreter/interpreter.h"
#include "engine/source/agi/resources/agi_picture.h"

/* Returns message `number` of the executing logic, or an empty string if it has none. */
const char *agi_get_message(const struct agi_interpreter *interpreter, uint8_t number);
/* Returns `text` with its % codes expanded. Free the result with g_free. */
char *agi_format_message(struct agi_interpreter *interpreter, const char *text);

/* Returns a blank cell with the colors from set.text.attribute, as the current screen mode displays
 * them. */
struct agi_cell agi_get_text_attribute(const struct agi_state *state);
/* Writes `text` at `position` in `cells`, which has AGI_ROWS rows. Lines wrap to column 0. Returns
 * the position after the text. */
struct point agi_write_text(struct agi_cell (*cells)[AGI_COLUMNS], struct point position, struct agi_cell attribute,
                            const char *text);
void agi_fill_cells(struct agi_cell (*cells)[AGI_COLUMNS], struct rect box, struct agi_cell cell);

/* Clears `interior` to white, and draws a border of `color` around it. */
void agi_draw_border(struct agi_cell (*cells)[AGI_COLUMNS], struct rect interior, unsigned color);
