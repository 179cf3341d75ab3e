/* Evaluates the tests between the two 0xFF bytes of an `if`. */
#pragma once

#include "engine/source/agi/interpreter/interpreter.h"

enum { AGI_TEST_SAID = 14, AGI_TEST_OR = 0xFC, AGI_TEST_NOT = 0xFD };

struct agi_test {
    const char *name;
    const char *operand_types; /* one letter per operand, as source code spells it; n is a number */
};

/* Indexed by test opcode. */
extern const struct agi_test AGI_TESTS[];

/* Returns whether `byte` starts a test, or is AGI_TEST_OR or AGI_TEST_NOT. */
bool agi_is_condition_byte(uint8_t byte);
/* Returns the size in bytes of `test`, whose first byte satisfies agi_is_condition_byte. */
size_t agi_get_test_length(const uint8_t *test);

/* Returns the value of the condition, and advances `offset` from its first test to the byte after
 * the closing 0xFF. */
bool agi_evaluate_condition(struct agi_interpreter *interpreter, const struct agi_logic *logic, size_t *offset);

/* Returns variable `number` for a logic. Reading a clock variable counts as a poll. */
static inline uint8_t agi_read_variable(struct agi_interpreter *interpreter, uint8_t number)
{
    interpreter->poll_count += number >= V_SECONDS && number <= V_DAYS;
    return interpreter->state.variables[number];
}
