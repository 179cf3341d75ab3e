/* The opcode tables of the logic bytecode, one per category. */
#pragma once

#include "engine/source/agi/interpreter/interpreter.h"

enum { AGI_MAX_OPERANDS = 7 };

/* The arguments of an opcode handler, with the operands already resolved. */
struct agi_call {
    struct agi_interpreter *interpreter;
    struct agi_state *state;
    struct agi_object *object; /* the first object operand */
    uint8_t operands[AGI_MAX_OPERANDS];
    int parameter;
};

struct agi_opcode {
    int code;
    int parameter; /* lets several opcodes use one `handler` */
    const char *name;
    /* One letter per operand. `v` is replaced by that variable's value, so print and print.v can use one handler. The
     * others are immediates: n is a number, V a variable's number, o an object, f a flag, m a message, s a string, i an
     * item, c a controller and w a word. */
    const char *operand_types;
    /* Null for a no-op. A handler aborts the logic by emptying the call stack, and suspends it by
     * setting `wait`. */
    void (*handler)(const struct agi_call *call);
    int version; /* if nonzero, this row overrides the preceding row in that version only */
};

#define AGI_OPCODE_WITH_PARAMETER(opcode, name, operands, handler, parameter) \
    {opcode, parameter, name, operands, handler, 0}
#define AGI_OPCODE(opcode, name, operands, handler) AGI_OPCODE_WITH_PARAMETER(opcode, name, operands, handler, 0)

/* Each table is terminated by a row whose `name` is null. */
extern const struct agi_opcode AGI_DATA_OPCODES[], AGI_OBJECT_OPCODES[], AGI_MOTION_OPCODES[], AGI_ROOM_OPCODES[],
    AGI_TEXT_OPCODES[], AGI_SYSTEM_OPCODES[];

/* Returns the variable whose number is the operand at index `operand`. */
static inline uint8_t *agi_get_operand_variable(const struct agi_call *call, int operand)
{
    return &call->state->variables[call->operands[operand]];
}

void agi_change_room(struct agi_interpreter *interpreter, uint8_t room);
/* Clears the background and draws picture `number`. */
void agi_draw_picture(struct agi_interpreter *interpreter, uint8_t number);
/* Marks a resource as loaded. As in Sierra's interpreter, this redraws every object. */
void agi_load_resource(struct agi_interpreter *interpreter, enum agi_resource_kind kind, uint8_t number);
