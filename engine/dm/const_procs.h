/* The built-in procs that DM evaluates at compile time. */
#pragma once

#include "engine/base/arena.h"
#include "engine/base/document/document_value.h"

enum { MATRIX_ROTATE = 5, MATRIX_SCALE = 6, MATRIX_TRANSLATE = 7 };

/* Calls the proc `name`. `value` is the argument list on entry and the result on return. Returns an
 * error message, or null on success. */
const char *const_call_proc(struct arena *arena, const char *name, struct document_value *value);
