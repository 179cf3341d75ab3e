/* The visual and priority planes: the background, with the sprites over it as they were last
 * drawn. */
#pragma once

#include "engine/source/agi/interpreter/background.h"

enum { AGI_MAX_DRAWN_PRIORITY = 22 };

struct agi_screen *agi_screen_create(void);
void agi_screen_destroy(struct agi_screen *screen);

/* Returns the background, after updating it from the interpreter's state. */
const struct agi_background *agi_screen_get_background(struct agi_interpreter *interpreter);
/* Returns the planes with the sprites of every pass up to `pass`, after updating them from the
 * interpreter's state. */
const struct agi_planes *agi_screen_get_planes(struct agi_interpreter *interpreter, enum agi_pass pass);

/* Returns the sprite that drawing `object` now would produce. */
struct agi_sprite agi_sprite_from_object(const struct agi_object *object, int number);

/* Erases the sprites of `first_pass` and later passes, redraws those objects in their current
 * state, and updates flag 1 if ego is among them. */
void agi_screen_redraw_sprites(struct agi_interpreter *interpreter, enum agi_pass first_pass);
/* Runs after drawing at the end of a cycle: records which objects moved, and erases the text under
 * sprites. */
void agi_screen_present_sprites(struct agi_interpreter *interpreter, enum agi_pass first_pass);

/* Appends `op` to the background, and sets its `previous` field. */
void agi_screen_add_background_op(struct agi_interpreter *interpreter, struct agi_background_op op);
/* Leaves the drawn sprites in the background instead of erasing them, as new.room does. They remain
 * until draw.pic. */
void agi_screen_bake_sprites(struct agi_interpreter *interpreter);
