/* The menu bar: titles, each followed by its items. */
#pragma once

#include "engine/source/agi/interpreter/agi_state.h"

/* Moves the selection or triggers its controller, according to `key`. Returns true if the menu
 * closes. */
bool agi_menu_handle_key(struct agi_state *state, uint16_t key);
/* Draws the menu bar into `cells`, with the selected menu open. */
void agi_menu_draw(const struct agi_ui_config *ui, struct agi_cell (*cells)[AGI_COLUMNS]);
