/* Automatic object behavior: steering before the logic runs, and cycling and stepping after it. */
#pragma once

#include "engine/source/agi/interpreter/collision.h"

/* Indices into an object's `arguments`. */
enum { AGI_TARGET_X, AGI_TARGET_Y, AGI_SAVED_STEP_SIZE, AGI_TARGET_FLAG };
enum { AGI_FOLLOW_DISTANCE, AGI_FOLLOW_FLAG, AGI_FOLLOW_DETOUR };
enum { AGI_WANDER_COUNT = 0, AGI_LOOP_FLAG = 0, AGI_FIRST_UPDATE = 0xFF };

void agi_steer_objects(struct agi_interpreter *interpreter);
/* Performs one update of move.obj for `object`. */
void agi_steer_to_target(struct agi_interpreter *interpreter, struct agi_object *object);
void agi_advance_objects(struct agi_interpreter *interpreter);

/* Returns the midpoint of the object's baseline. */
static inline struct point agi_get_baseline_center(const struct agi_object *object)
{
    return (struct point){object->x + object->width / 2, object->y};
}
