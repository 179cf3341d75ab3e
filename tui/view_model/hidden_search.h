/* Finds the hidden sprites that are worth looking at. */
#pragma once

#include "tui/view_model/view_model.h"

/* Returns whether the ignore rules of `model` allow `sprite` to be hidden, at all or by its main cause. */
bool hidden_search_is_ignored(const struct view_model *model, struct composed_frame *composed, sprite_id sprite);
/* Selects the next (`direction` 1) or previous (-1) listed sprite in draw order that is hidden and not ignored,
 * wrapping around. With `leaves_area`, after the last one on a static map it selects the nearest one of the level that
 * it has not selected before. */
bool hidden_search_select(struct view_model *model, int direction, bool leaves_area, GError **error);
