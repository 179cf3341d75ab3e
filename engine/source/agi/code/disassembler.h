/* Decodes logics and pictures into instructions, and formats them as text. */
#pragma once

#include "engine/source/agi/interpreter/interpreter.h"

/* An operand that is a word of a `said` test, or whose value is not known. */
enum { AGI_UNKNOWN_OPERAND = -1 };

struct agi_instruction {
    uint16_t offset;
    uint8_t opcode;
    char *text;
    GArray *operands; /* int; for an `if`, those of all its tests */
};

/* Both functions return an array of struct agi_instruction in order of offset, or null if the
 * resource is missing or corrupt. The array ends at a byte that is not an instruction. Free with
 * g_array_unref. `names`, which may be null, maps an operand such as "v30" to its name. */
GArray *agi_disassemble_logic(const struct agi_interpreter *interpreter, uint8_t number, GHashTable *names,
                              GError **error);
GArray *agi_disassemble_picture(const struct agi_interpreter *interpreter, uint8_t number, GError **error);
