/* Opcode handlers for variables, flags and inventory items. */
#include "engine/source/agi/ops/opcodes.h"

static void adjust_variable(const struct agi_call *call)
{
    *agi_get_operand_variable(call, 0) =
        (uint8_t)CLAMP(*agi_get_operand_variable(call, 0) + call->parameter, 0, UINT8_MAX);
}

static void assign_variable(const struct agi_call *call)
{
    *agi_get_operand_variable(call, 0) = call->operands[1];
}

static void assign_indirect(const struct agi_call *call)
{
    *agi_get_operand_variable(call, 0) = *agi_get_operand_variable(call, 1);
}

static void add_to_variable(const struct agi_call *call)
{
    *agi_get_operand_variable(call, 0) += (uint8_t)(call->parameter * call->operands[1]);
}

static void multiply_variable(const struct agi_call *call)
{
    *agi_get_operand_variable(call, 0) *= call->operands[1];
}

static void divide_variable(const struct agi_call *call)
{
    if (call->operands[1])
        *agi_get_operand_variable(call, 0) /= call->operands[1];
    else
        agi_add_warning(call->interpreter, "v%d is divided by 0, and was left unchanged", call->operands[0]);
}

static void set_flag(const struct agi_call *call)
{
    call->state->flags[call->operands[0]] = call->parameter;
}

static void toggle_flag(const struct agi_call *call)
{
    call->state->flags[call->operands[0]] ^= true;
}

static void assign_random(const struct agi_call *call)
{
    const unsigned range = (uint16_t)(call->operands[1] - call->operands[0] + 1);
    const unsigned number = agi_generate_random(call->interpreter);
    *agi_get_operand_variable(call, 2) = (uint8_t)(call->operands[0] + (range ? number % range : 0));
}

static void set_item_room_constant(const struct agi_call *call)
{
    call->state->item_rooms[call->operands[0]] = (uint8_t)call->parameter;
}

static void set_item_room(const struct agi_call *call)
{
    call->state->item_rooms[call->operands[0]] = call->operands[1];
}

static void get_item_room(const struct agi_call *call)
{
    *agi_get_operand_variable(call, 1) = call->state->item_rooms[call->operands[0]];
}

const struct agi_opcode AGI_DATA_OPCODES[] = {
    AGI_OPCODE_WITH_PARAMETER(1, "increment", "V", adjust_variable, 1),
    AGI_OPCODE_WITH_PARAMETER(2, "decrement", "V", adjust_variable, -1),
    AGI_OPCODE(3, "assignn", "Vn", assign_variable),
    AGI_OPCODE(4, "assignv", "Vv", assign_variable),
    AGI_OPCODE_WITH_PARAMETER(5, "addn", "Vn", add_to_variable, 1),
    AGI_OPCODE_WITH_PARAMETER(6, "addv", "Vv", add_to_variable, 1),
    AGI_OPCODE_WITH_PARAMETER(7, "subn", "Vn", add_to_variable, -1),
    AGI_OPCODE_WITH_PARAMETER(8, "subv", "Vv", add_to_variable, -1),
    AGI_OPCODE(9, "lindirectv", "vv", assign_variable),
    AGI_OPCODE(10, "rindirect", "Vv", assign_indirect),
    AGI_OPCODE(11, "lindirectn", "vn", assign_variable),
    AGI_OPCODE_WITH_PARAMETER(12, "set", "f", set_flag, true),
    AGI_OPCODE_WITH_PARAMETER(13, "reset", "f", set_flag, false),
    AGI_OPCODE(14, "toggle", "f", toggle_flag),
    AGI_OPCODE_WITH_PARAMETER(15, "set.v", "v", set_flag, true),
    AGI_OPCODE_WITH_PARAMETER(16, "reset.v", "v", set_flag, false),
    AGI_OPCODE(17, "toggle.v", "v", toggle_flag),
    AGI_OPCODE_WITH_PARAMETER(92, "get", "i", set_item_room_constant, AGI_INVENTORY_ROOM),
    AGI_OPCODE_WITH_PARAMETER(93, "get.v", "v", set_item_room_constant, AGI_INVENTORY_ROOM),
    AGI_OPCODE_WITH_PARAMETER(94, "drop", "i", set_item_room_constant, 0),
    AGI_OPCODE(95, "put", "iv", set_item_room),
    AGI_OPCODE(96, "put.v", "vv", set_item_room),
    AGI_OPCODE(97, "get.room.v", "vV", get_item_room),
    AGI_OPCODE(130, "random", "nnV", assign_random),
    AGI_OPCODE(165, "mul.n", "Vn", multiply_variable),
    AGI_OPCODE(166, "mul.v", "Vv", multiply_variable),
    AGI_OPCODE(167, "div.n", "Vn", divide_variable),
    AGI_OPCODE(168, "div.v", "Vv", divide_variable),
    {0},
};
