/* Executes logics on a call stack that is part of the state, so that execution can be suspended at
 * any instruction. */
#pragma once

#include "engine/source/agi/ops/opcodes.h"

void agi_call_logic(struct agi_interpreter *interpreter, uint8_t number);
void agi_return_from_logic(const struct agi_call *call);

/* Runs logic 0, or resumes a suspended logic. Returns true when logic 0 has returned, and false on
 * a wait or an error. */
bool agi_execute_logic(struct agi_interpreter *interpreter);
