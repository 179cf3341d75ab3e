/* Creates the interpreter, and runs it one frame at a time. */
#pragma once

#include "engine/source/agi/interpreter/interpreter.h"

/* Reads the game in the directory of `source`. The state is uninitialized until
 * agi_interpreter_start. */
struct agi_interpreter *agi_interpreter_create(const struct source *source, GError **error);
void agi_interpreter_destroy(struct agi_interpreter *interpreter);

/* Runs one frame: an interpreter cycle or, while the game is waiting, the duration of one cycle. On
 * failure the state is partially updated, and `error` names the logic and the byte offset. */
bool agi_run_cycle(struct agi_interpreter *interpreter, struct input_span inputs, GError **error);
