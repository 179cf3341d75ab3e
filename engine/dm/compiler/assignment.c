/* Compiles assignments. As in BYOND, the value is evaluated before the target, unless the target has a `?.`. */
#include "engine/dm/compiler/unit.h"

enum { CONSUMES_TARGET = DM_CONSUMES_B | DM_CONSUMES_C };

static struct target compile_named_target(struct unit *unit, const struct dm_node *node, struct label *on_null)
{
    const struct symbol symbol = unit_resolve(unit, node);
    if (symbol.kind == SYMBOL_REGISTER)
        return (struct target){TARGET_REGISTER, .object = symbol.index,
                               .assignment = unit_record_assignment(unit, symbol.index, node)};
    if (symbol.kind == SYMBOL_GLOBAL)
        return (struct target){TARGET_GLOBAL, .global = symbol.var->declaration};
    /* `args += value` changes the list in place, so the store has nothing to do. */
    if (symbol.kind == SYMBOL_SPECIAL)
        return (struct target){TARGET_REGISTER, .object = unit_compile_operand(unit, node, NO_REGISTER)};
    struct target target = {TARGET_VAR, .object = DM_REGISTER_SRC};
    target.binding = unit_bind_var(unit, node->text, symbol.kind == SYMBOL_FIELD ? symbol.var : nullptr);
    if (symbol.kind == SYMBOL_CONSTANT || symbol.kind == SYMBOL_WORLD || node->kind == DM_NODE_SCOPE) {
        unit_fail(unit, node, "cannot assign to the constant \"%s\"", node->text);
    } else if (node->kind == DM_NODE_MEMBER) {
        if (!symbol.var)
            unit_check_missing_member(unit, node, "var");
        target.object = unit_compile_receiver(unit, node, NO_REGISTER, on_null);
    } else if (!symbol.kind) {
        unit_fail(unit, node, "undefined var \"%s\"", node->text);
    }
    return target;
}

struct target unit_compile_target(struct unit *unit, const struct dm_node *node, struct label *on_null)
{
    if (node->kind == DM_NODE_NAME || node->kind == DM_NODE_RESULT || node->kind == DM_NODE_MEMBER ||
        node->kind == DM_NODE_SCOPE)
        return compile_named_target(unit, node, on_null);
    if (node->kind == DM_NODE_INDEX) {
        const dm_register list = unit_compile_receiver(unit, node, NO_REGISTER, on_null);
        return (struct target){TARGET_INDEX, list, .index = unit_compile_operand(unit, node->children[1], NO_REGISTER)};
    }
    if (node->kind == DM_NODE_UNARY && node->operator == DM_OP_DEREFERENCE)
        return (struct target){TARGET_POINTER, .object = unit_compile_operand(unit, node->children[0], NO_REGISTER)};
    /* `(a ||= list()) += b` assigns to `a` again. */
    if (node->kind == DM_NODE_ASSIGN) {
        unit_compile_effect(unit, node);
        return unit_compile_target(unit, node->children[0], on_null);
    }
    /* BYOND accepts `initial(a) *= b`, which only has a value. */
    if (dm_node_is_call(node, unit->words->initial))
        return (struct target){TARGET_REGISTER, .object = unit_compile_operand(unit, node, NO_REGISTER)};
    unit_fail(unit, node, "cannot assign to this expression");
    return (struct target){TARGET_REGISTER, .object = DM_REGISTER_RESULT};
}

/* Emits the instruction that reads `target` into `value`, or writes it from `value`. */
static void emit_access(struct unit *unit, const struct target *target, bool is_store, dm_register value, uint8_t flags)
{
    static const enum dm_opcode opcodes[][2] = {
        [TARGET_GLOBAL] = {DM_CODE_GET_GLOBAL, DM_CODE_SET_GLOBAL},
        [TARGET_VAR] = {DM_CODE_GET_VAR, DM_CODE_SET_VAR},
        [TARGET_INDEX] = {DM_CODE_GET_INDEX, DM_CODE_SET_INDEX},
        [TARGET_POINTER] = {DM_CODE_LOAD_POINTER, DM_CODE_STORE_POINTER},
    };
    struct dm_instruction instruction = {opcodes[target->kind][is_store], flags, value, target->object, target->index,
                                         .binding = target->binding};
    if (target->kind == TARGET_GLOBAL)
        instruction.global = &unit->vm->globals[target->global->slot];
    if (instruction.opcode == DM_CODE_SET_VAR && unit_is_traced_var(unit, target->binding->name))
        instruction.opcode = DM_CODE_SET_TRACED_VAR;
    unit_emit(unit, instruction);
}

/* Returns the register that has the value of `target`. */
static dm_register emit_target_load(struct unit *unit, const struct target *target)
{
    if (target->kind == TARGET_REGISTER)
        return target->object;
    const dm_register value = unit_allocate(unit, 1);
    emit_access(unit, target, false, value, 0);
    return value;
}

void unit_emit_store(struct unit *unit, const struct target *target, dm_register value, uint8_t flags)
{
    if (target->kind != TARGET_REGISTER)
        emit_access(unit, target, true, value, flags | CONSUMES_TARGET);
    else if (flags & DM_CONSUMES_A)
        unit_emit_move(unit, target->object, value);
    else
        unit_emit_copy(unit, target->object, value);
}

/* Stores `value` in `target`, and also in `destination`. */
static void emit_result(struct unit *unit, const struct target *target, dm_register value, uint8_t flags,
                        dm_register destination)
{
    unit_emit_store(unit, target, value, flags | (destination == NO_REGISTER ? DM_CONSUMES_A : 0));
    if (destination != NO_REGISTER)
        unit_emit_move(unit, destination, value);
}

void unit_compile_store(struct unit *unit, const struct dm_node *node, dm_register value)
{
    const int top = unit->top;
    struct label on_null = {};
    const struct target target = unit_compile_target(unit, node, &on_null);
    unit_emit_store(unit, &target, value, DM_CONSUMES_A);
    unit_finish_chain(unit, &on_null, NO_REGISTER);
    unit->top = top;
}

static bool has_safe_link(const struct dm_node *node)
{
    for (; node->kind == DM_NODE_MEMBER || node->kind == DM_NODE_INDEX || node->kind == DM_NODE_CALL;
         node = node->children[0])
        if (node->flags & DM_FLAG_SAFE)
            return true;
    return false;
}

static void compile_logical_assignment(struct unit *unit, const struct dm_node *node, dm_register destination,
                                       struct label *on_null)
{
    const struct dm_origin *source = unit_find_assigned_origin(unit, node->children[1]);
    const struct target target = unit_compile_target(unit, node->children[0], on_null);
    const dm_register value = emit_target_load(unit, &target);
    if (target.assignment)
        target.assignment->source = source;
    struct label end = {};
    const uint8_t flags = node->operator == DM_OP_AND ? DM_IS_NEGATED : 0;
    unit_emit_jump(unit, (struct dm_instruction){DM_CODE_JUMP_IF, flags, .b = value}, &end);
    unit_compile_expression(unit, node->children[1], value);
    unit_emit_store(unit, &target, value, 0);
    unit_bind_label(unit, &end);
    unit_emit_move(unit, destination, value);
    /* The store, which clears the operands of the target, may have been skipped. */
    if (target.kind != TARGET_REGISTER) {
        unit_emit_move(unit, NO_REGISTER, target.object);
        unit_emit_move(unit, NO_REGISTER, target.index);
    }
}

/* Returns the instruction that applies the operator of `node`, with its right operand evaluated. */
static struct dm_instruction compile_right_operand(struct unit *unit, const struct dm_node *node)
{
    const bool is_arithmetic = node->operator != DM_OP_NONE && node->operator < DM_OP_IN;
    dm_value constant;
    if (is_arithmetic && unit_evaluate(unit, node->children[1], &constant) && dm_is_number(constant))
        return (struct dm_instruction){DM_CODE_BINARY_NUMBER + node->operator, DM_IS_COMPOUND,
                                       .number = dm_to_number(constant)};
    return (struct dm_instruction){
        is_arithmetic ? DM_CODE_BINARY + node->operator : DM_CODE_ASSIGN_INTO,
        DM_IS_COMPOUND | DM_CONSUMES_C,
        .c = unit_compile_stable_operand(unit, node->children[1], NO_REGISTER, node->children[0]),
    };
}

static void compile_general_assignment(struct unit *unit, const struct dm_node *node, dm_register destination,
                                       struct label *on_null)
{
    const bool is_target_first = has_safe_link(node->children[0]);
    struct target target = {};
    if (is_target_first)
        target = unit_compile_target(unit, node->children[0], on_null);
    struct dm_instruction operation = compile_right_operand(unit, node);
    if (!is_target_first)
        target = unit_compile_target(unit, node->children[0], on_null);
    if (node->operator == DM_OP_NONE) {
        emit_result(unit, &target, operation.c, 0, destination);
        return;
    }
    operation.a = operation.b = emit_target_load(unit, &target);
    unit_emit(unit, operation);
    emit_result(unit, &target, operation.a, DM_IS_COMPOUND, destination);
}

void unit_compile_assignment(struct unit *unit, const struct dm_node *node, dm_register destination)
{
    const struct dm_node *left = node->children[0];
    const struct dm_type *outer_type = unit->implied_type;
    struct dm_site *outer_site = unit->site;
    const struct symbol symbol = unit_resolve(unit, left);
    unit->implied_type = left->kind == DM_NODE_INDEX ? unit_infer_type(unit, left->children[0]) : symbol.type;
    if (symbol.kind != SYMBOL_REGISTER || node->operator != DM_OP_NONE) {
        unit_begin_site(unit, node)->value = unit_find_origin(unit, node->children[1]);
        unit->site->is_compound = node->operator != DM_OP_NONE && node->operator < DM_OP_IN;
    }
    struct label on_null = {};
    if (node->operator == DM_OP_AND || node->operator == DM_OP_OR) {
        compile_logical_assignment(unit, node, destination, &on_null);
    } else if (node->operator == DM_OP_NONE && symbol.kind == SYMBOL_REGISTER) {
        const struct dm_origin *source = unit_find_assigned_origin(unit, node->children[1]);
        unit_compile_expression(unit, node->children[1], symbol.index);
        struct dm_origin *assignment = unit_record_assignment(unit, symbol.index, left);
        if (assignment)
            assignment->source = source;
        unit_emit_copy(unit, destination, symbol.index);
    } else {
        compile_general_assignment(unit, node, destination, &on_null);
    }
    unit_finish_chain(unit, &on_null, destination);
    unit->implied_type = outer_type;
    unit->site = outer_site;
}

void unit_compile_increment(struct unit *unit, const struct dm_node *node, dm_register destination)
{
    struct label on_null = {};
    const struct target target = unit_compile_target(unit, node->children[0], &on_null);
    const dm_register value = emit_target_load(unit, &target);
    const bool is_postfix = node->flags & DM_FLAG_POSTFIX;
    const dm_register previous =
        is_postfix && destination != NO_REGISTER ? unit_choose_temporary(unit, destination) : NO_REGISTER;
    unit_emit_copy(unit, previous, value);
    const enum dm_operator operator = node->operator == DM_OP_INCREMENT ? DM_OP_ADD : DM_OP_SUBTRACT;
    const uint8_t flags = DM_IS_COMPOUND | DM_IS_INCREMENT | (is_postfix ? DM_IS_POSTFIX : 0);
    unit_emit(unit, (struct dm_instruction){DM_CODE_BINARY_NUMBER + operator, flags, value, value, .number = 1});
    emit_result(unit, &target, value, 0, is_postfix ? NO_REGISTER : destination);
    if (previous != NO_REGISTER)
        unit_emit_move(unit, destination, previous);
    unit_finish_chain(unit, &on_null, destination);
}

void unit_compile_address(struct unit *unit, const struct dm_node *node, dm_register destination)
{
    struct label on_null = {};
    struct target target = unit_compile_target(unit, node, &on_null);
    enum dm_pointer_kind kind = target.kind == TARGET_REGISTER ? DM_POINTER_REGISTER : DM_POINTER_INDEX;
    if (target.kind == TARGET_VAR) {
        kind = DM_POINTER_VAR;
        target.index = unit_allocate(unit, 1);
        unit_emit_load(unit, target.index, dm_peek_name_string(unit->vm, target.binding->name));
    } else if (target.kind == TARGET_GLOBAL) {
        kind = DM_POINTER_GLOBAL;
        target.index = unit_allocate(unit, 1);
        unit_emit_load(unit, target.index, dm_from_number((float)target.global->slot));
    }
    if (target.kind == TARGET_POINTER)
        unit_emit_move(unit, destination, target.object);
    else
        unit_emit(unit, (struct dm_instruction){DM_CODE_ADDRESS, CONSUMES_TARGET, destination, target.object,
                                                target.index, .variant = kind});
    unit_finish_chain(unit, &on_null, destination);
}

bool unit_compile_stream_statement(struct unit *unit, const struct dm_node *node)
{
    if (node->kind != DM_NODE_BINARY)
        return false;
    const struct dm_node *stream = node->children[0];
    const enum dm_node_kind kind = node->children[1]->kind;
    const bool is_assignable =
        kind == DM_NODE_NAME || kind == DM_NODE_RESULT || kind == DM_NODE_MEMBER || kind == DM_NODE_INDEX;
    if (node->operator == DM_OP_SHIFT_RIGHT && is_assignable) {
        const dm_register value = unit_allocate(unit, 1);
        unit_compile_expression(unit, stream, value);
        if (stream->kind != DM_NODE_INDEX) {
            const dm_register null = unit_compile_operand(unit, nullptr, NO_REGISTER);
            unit_emit(unit, (struct dm_instruction){DM_CODE_BINARY + DM_OP_SHIFT_RIGHT, 0, value, value, .c = null});
        }
        unit_compile_store(unit, node->children[1], value);
        return true;
    }
    if (node->operator != DM_OP_SHIFT_LEFT || stream->kind != DM_NODE_INDEX)
        return false;
    struct label on_null = {};
    const struct target target = unit_compile_target(unit, stream, &on_null);
    const dm_register value = unit_compile_operand(unit, node->children[1], NO_REGISTER);
    unit_emit(unit, (struct dm_instruction){DM_CODE_OUTPUT_INDEX, DM_CONSUMES_A | CONSUMES_TARGET, value, target.object,
                                            .c = target.index});
    unit_finish_chain(unit, &on_null, NO_REGISTER);
    return true;
}
