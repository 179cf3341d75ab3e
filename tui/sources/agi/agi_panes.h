/* The panes that are specific to AGI games. */
#pragma once

#include "tui/panes/pane.h"

/* Wraps the screen pane `picture`, adding the game's text and the band numbers. Takes ownership of
 * `picture`. */
struct pane *agi_screen_pane_create(struct pane *picture);
/* Creates a pane of variables and flags: first those that just changed, then the others that are
 * set or reserved. */
struct pane *agi_variables_pane_create(struct view_model *model);
