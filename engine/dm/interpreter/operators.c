/* The operators on operands other than numbers, including the overloads that are written in DM. */
#include "engine/dm/interpreter/interpreter.h"

static struct dm_code *find_overload(struct dm_interpreter *interpreter, dm_value operand, const char *name)
{
    const struct dm_object *object = dm_as_object(operand);
    return object && name ? dm_find_method(interpreter, object->class->type, name) : nullptr;
}

/* Calls the overload `code` on the register `b` of `pc`, and completes `pc`. */
static void call_overload(struct dm_interpreter *interpreter, const struct dm_instruction *pc, struct dm_code *code,
                          const dm_value *values, uint32_t count, enum dm_return_mode mode)
{
    struct dm_vm *vm = interpreter->vm;
    dm_value *registers = interpreter->frame->registers;
    const struct dm_arguments arguments = {registers[pc->b], registers[DM_REGISTER_USR], values, .count = count};
    dm_value result;
    if (dm_begin_call(interpreter, code, &arguments, mode, &result) || mode == DM_RETURN_DISCARD) {
        dm_release(vm, result);
        dm_consume_operands(vm, pc, registers);
    } else {
        const bool returns_src = mode == DM_RETURN_STORE_OR_SRC && dm_is_null(result);
        dm_complete_owned(vm, pc, registers, returns_src ? dm_retain(arguments.src) : result);
    }
}

static enum dm_operator get_opposite_comparison(enum dm_operator operator)
{
    static const enum dm_operator opposites[DM_OP_COUNT] = {
        [DM_OP_LESS] = DM_OP_GREATER_EQUAL,        [DM_OP_GREATER_EQUAL] = DM_OP_LESS,
        [DM_OP_GREATER] = DM_OP_LESS_EQUAL,        [DM_OP_LESS_EQUAL] = DM_OP_GREATER,
        [DM_OP_EQUIVALENT] = DM_OP_NOT_EQUIVALENT, [DM_OP_NOT_EQUIVALENT] = DM_OP_EQUIVALENT,
    };
    return opposites[operator];
}

/* Applies `operator`. An overload runs to its end or its first sleep. */
static dm_value apply_operator(struct dm_interpreter *interpreter, enum dm_operator operator, dm_value left,
                               dm_value right)
{
    struct dm_vm *vm = interpreter->vm;
    if (!dm_as_object(left))
        return dm_apply_binary(vm, operator, left, right);
    const struct dm_arguments arguments = {left, interpreter->frame->registers[DM_REGISTER_USR], &right, .count = 1};
    struct dm_code *code = find_overload(interpreter, left, interpreter->operator_names[operator][0]);
    if (code)
        return dm_call_code(interpreter, code, &arguments);
    code = find_overload(interpreter, left, interpreter->operator_names[get_opposite_comparison(operator)][0]);
    if (!code)
        return dm_apply_binary(vm, operator, left, right);
    const dm_value opposite = dm_call_code(interpreter, code, &arguments);
    const bool is_true = !dm_is_true(opposite);
    dm_release(vm, opposite);
    return dm_from_number(is_true);
}

/* Returns false if the left operand has no overload for the binary instruction `pc`. */
static bool call_binary_overload(struct dm_interpreter *interpreter, const struct dm_instruction *pc,
                                 enum dm_operator operator, dm_value right)
{
    const dm_value left = interpreter->frame->registers[pc->b];
    if (pc->flags & DM_IS_INCREMENT) {
        const enum dm_operator unary = operator == DM_OP_ADD ? DM_OP_INCREMENT : DM_OP_DECREMENT;
        struct dm_code *code = find_overload(interpreter, left, interpreter->operator_names[unary][0]);
        if (code) {
            call_overload(interpreter, pc, code, &right, (pc->flags & DM_IS_POSTFIX) != 0, DM_RETURN_STORE_OR_SRC);
            return true;
        }
    }
    for (int is_compound = (pc->flags & DM_IS_COMPOUND) != 0; is_compound >= 0; is_compound--) {
        struct dm_code *code = find_overload(interpreter, left, interpreter->operator_names[operator][is_compound]);
        if (code) {
            call_overload(interpreter, pc, code, &right, 1, is_compound ? DM_RETURN_STORE_OR_SRC : DM_RETURN_STORE);
            return true;
        }
    }
    return false;
}

void dm_run_binary(struct dm_interpreter *interpreter, struct dm_instruction *pc, dm_value *registers)
{
    struct dm_vm *vm = interpreter->vm;
    const bool has_number = pc->opcode >= DM_CODE_BINARY_NUMBER;
    const enum dm_operator operator = pc->opcode - (has_number ? DM_CODE_BINARY_NUMBER : DM_CODE_BINARY);
    const dm_value left = registers[pc->b], right = has_number ? dm_from_number(pc->number) : registers[pc->c];
    if (dm_as_object(left) && call_binary_overload(interpreter, pc, operator, right))
        return;
    if (operator == DM_OP_ADD && pc->a == pc->b && dm_as_string(left) && dm_as_string(right) &&
        left.bits != right.bits) {
        dm_append_to_string(vm, &registers[pc->a], dm_as_string(right));
        dm_consume_operands(vm, pc, registers);
        return;
    }
    dm_value result;
    if (pc->flags & DM_IS_INCREMENT)
        result = dm_apply_unary(vm, operator == DM_OP_ADD ? DM_OP_INCREMENT : DM_OP_DECREMENT, left);
    else if (pc->flags & DM_IS_COMPOUND)
        result = dm_apply_compound(vm, operator, left, right);
    else
        result = apply_operator(interpreter, operator, left, right);
    dm_complete_owned(vm, pc, registers, result);
}

void dm_run_comparison(struct dm_interpreter *interpreter, struct dm_instruction *pc, dm_value *registers)
{
    struct dm_vm *vm = interpreter->vm;
    const bool has_number = pc->opcode >= DM_CODE_COMPARE_NUMBER;
    const enum dm_operator operator = pc->opcode - (has_number ? DM_CODE_COMPARE_NUMBER : DM_CODE_COMPARE);
    const dm_value right = has_number ? dm_from_number(pc->number) : registers[pc->c];
    const dm_value result = apply_operator(interpreter, operator, registers[pc->b], right);
    if (!vm->has_error)
        dm_branch(interpreter, pc, dm_is_true(result));
    dm_release(vm, result);
    dm_consume_operands(vm, pc, registers);
}

void dm_run_unary(struct dm_interpreter *interpreter, struct dm_instruction *pc, dm_value *registers)
{
    struct dm_code *code = find_overload(interpreter, registers[pc->b], interpreter->operator_names[pc->c][0]);
    if (code)
        call_overload(interpreter, pc, code, nullptr, 0, DM_RETURN_STORE);
    else
        dm_complete_owned(interpreter->vm, pc, registers, dm_apply_unary(interpreter->vm, pc->c, registers[pc->b]));
}

void dm_run_assign_into(struct dm_interpreter *interpreter, struct dm_instruction *pc, dm_value *registers)
{
    const char *name = interpreter->operator_names[DM_OP_ASSIGN_INTO][0];
    struct dm_code *code = find_overload(interpreter, registers[pc->b], name);
    if (code)
        call_overload(interpreter, pc, code, &registers[pc->c], 1, DM_RETURN_STORE_OR_SRC);
    else
        dm_complete_owned(interpreter->vm, pc, registers, dm_retain(registers[pc->c]));
}

void dm_run_get_index(struct dm_interpreter *interpreter, struct dm_instruction *pc, dm_value *registers)
{
    struct dm_vm *vm = interpreter->vm;
    struct dm_code *code = find_overload(interpreter, registers[pc->b], interpreter->get_index_name);
    if (code)
        call_overload(interpreter, pc, code, &registers[pc->c], 1, DM_RETURN_STORE);
    else
        dm_complete_owned(vm, pc, registers, dm_get_index(vm, registers[pc->b], registers[pc->c]));
}

void dm_run_set_index(struct dm_interpreter *interpreter, struct dm_instruction *pc, dm_value *registers)
{
    struct dm_code *code = find_overload(interpreter, registers[pc->b], interpreter->set_index_name);
    if (code) {
        call_overload(interpreter, pc, code, (dm_value[]){registers[pc->c], registers[pc->a]}, 2, DM_RETURN_DISCARD);
        return;
    }
    dm_set_index(interpreter->vm, registers[pc->b], registers[pc->c], registers[pc->a]);
    dm_consume_operands(interpreter->vm, pc, registers);
}

void dm_run_output_index(struct dm_interpreter *interpreter, struct dm_instruction *pc, dm_value *registers)
{
    struct dm_vm *vm = interpreter->vm;
    if (interpreter->savefile_type && dm_as_instance(registers[pc->b], interpreter->savefile_type)) {
        dm_run_set_index(interpreter, pc, registers);
        return;
    }
    const dm_value stream = dm_get_index(vm, registers[pc->b], registers[pc->c]);
    if (!vm->has_error)
        dm_release(vm, apply_operator(interpreter, DM_OP_SHIFT_LEFT, stream, registers[pc->a]));
    dm_release(vm, stream);
    dm_consume_operands(vm, pc, registers);
}
