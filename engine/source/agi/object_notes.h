/* Notes about interpreter state that affects an object but is not visible in the picture. */
#pragma once

#include "engine/source/agi/interpreter/interpreter.h"

/* Appends struct source_note elements to `notes`. `sprite` is the object as it was last drawn, or
 * null. */
void agi_add_object_notes(const struct agi_interpreter *interpreter, const struct agi_object *object,
                          const struct agi_sprite *sprite, GArray *notes);

/* Returns the name of `bit` of enum agi_collision, such as "horizon", or null if `bit` is out of
 * range. */
const char *agi_get_collision_name(unsigned bit);
