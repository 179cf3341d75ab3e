/* Collision tests against the screen edges, the horizon, control lines and other objects. */
#pragma once

#include "engine/source/agi/interpreter/agi_screen.h"

/* Returns the enum agi_collision flags that make the position of `object` invalid, or 0. As in
 * Sierra's interpreter, the test also updates an automatic priority, and flags 0 and 3 for ego.
 * `planes` is from agi_screen_get_planes. */
unsigned agi_test_collision(struct agi_interpreter *interpreter, struct agi_object *object,
                            const struct agi_planes *planes);

/* Moves `object` to the nearest valid position. */
void agi_find_valid_position(struct agi_interpreter *interpreter, struct agi_object *object,
                             const struct agi_planes *planes);

/* Clamps the position of `object` to the screen and below the horizon. Returns the collision
 * flags. */
unsigned agi_clamp_position(const struct agi_state *state, struct agi_object *object);

/* Sets the loop and cel of `object`, whose view must already be decoded. An out-of-range `loop` or
 * `cel` becomes 0, and an object that then extends past the screen is moved back inside. */
void agi_set_loop_and_cel(struct agi_interpreter *interpreter, struct agi_object *object, int loop, int cel);
