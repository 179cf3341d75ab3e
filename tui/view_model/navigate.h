/* Operations that move the camera, the cursor and the selection together. */
#pragma once

#include "tui/view_model/view_model.h"

/* Pans by `delta_x` and `delta_y` display pixels, and moves the cursor with the camera. */
void navigate_pan_by(struct view_model *model, int delta_x, int delta_y);
/* Moves the cursor to `pixel`, panning the camera if necessary. */
void navigate_move_cursor(struct view_model *model, struct point pixel);

/* Like view_model_get_explanation, but sets `error` to the reason when there is no explanation. */
const struct explanation *navigate_require_explanation(struct view_model *model, GError **error);

/* Moves the camera and the cursor, if necessary, so that the picture and the tables include the
 * selection. */
void navigate_reveal_selection(struct view_model *model);
bool navigate_zoom_to_selection(struct view_model *model, GError **error);

/* Selects `sprite` of `composed`, which may cover any area of the current frame. Pushes the
 * previous selection for navigate_jump_back. */
void navigate_jump_to_sprite(struct view_model *model, const struct composed_frame *composed, sprite_id sprite);
void navigate_jump_to_id(struct view_model *model, const char *id);
bool navigate_jump_back(struct view_model *model, GError **error);
/* Returns the first cause attributed to another sprite or to the priority screen, or null. */
const struct cause *navigate_find_external_cause(const struct explanation *explanation);
/* Jumps to the sprite that hides the selection. If the priority screen hides it, moves the cursor
 * to the deciding pixel instead. */
bool navigate_to_cause_sprite(struct view_model *model, GError **error);

/* Selects the top sprite at the cursor. If the selection is already at the cursor and `from_top` is
 * false, selects the sprite under it. */
bool navigate_pick_sprite(struct view_model *model, bool from_top, GError **error);
