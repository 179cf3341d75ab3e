/* Compiles expressions and conditions. */
#include "engine/dm/compiler/unit.h"

enum { CONSUMES_OPERANDS = DM_CONSUMES_B | DM_CONSUMES_C };

dm_register unit_compile_operand(struct unit *unit, const struct dm_node *node, dm_register preferred)
{
    if (node && (node->kind == DM_NODE_NAME || node->kind == DM_NODE_RESULT)) {
        const struct symbol symbol = unit_resolve(unit, node);
        if (symbol.kind == SYMBOL_REGISTER)
            return symbol.index;
    }
    const dm_register temporary = unit_choose_temporary(unit, preferred);
    unit_compile_expression(unit, node, temporary);
    return temporary;
}

static bool has_assignment(const struct dm_node *node)
{
    if (!node)
        return false;
    if (node->kind == DM_NODE_ASSIGN ||
        (node->kind == DM_NODE_UNARY && (node->operator == DM_OP_INCREMENT || node->operator == DM_OP_DECREMENT)))
        return true;
    for (uint32_t i = 0; i < node->child_count; i++)
        if (has_assignment(node->children[i]))
            return true;
    return false;
}

dm_register unit_compile_stable_operand(struct unit *unit, const struct dm_node *node, dm_register preferred,
                                        const struct dm_node *later)
{
    const dm_register operand = unit_compile_operand(unit, node, preferred);
    if (unit_is_temporary(unit, operand) || !has_assignment(later))
        return operand;
    const dm_register copy = unit_choose_temporary(unit, preferred);
    unit_emit_copy(unit, copy, operand);
    return copy;
}

static void compile_symbol(struct unit *unit, const struct symbol *symbol, dm_register destination)
{
    struct dm_instruction instruction = {.opcode = DM_CODE_GET_GLOBAL, .a = destination};
    switch (symbol->kind) {
    case SYMBOL_REGISTER:
        unit_emit_copy(unit, destination, symbol->index);
        return;
    case SYMBOL_CONSTANT:
        unit_emit_load(unit, destination, symbol->value);
        return;
    case SYMBOL_GLOBAL:
        instruction.global = &unit->vm->globals[symbol->var->declaration->slot];
        break;
    case SYMBOL_WORLD:
        instruction.global = &unit->vm->world;
        break;
    case SYMBOL_SPECIAL:
        instruction.opcode = DM_CODE_GET_SPECIAL;
        instruction.c = symbol->index;
        break;
    default:
        instruction.opcode = DM_CODE_GET_VAR;
        instruction.b = DM_REGISTER_SRC;
        instruction.binding = unit_bind_var(unit, symbol->name, symbol->var);
    }
    unit_emit(unit, instruction);
}

static void compile_name(struct unit *unit, const struct dm_node *node, dm_register destination)
{
    const struct symbol symbol = unit_resolve(unit, node);
    if (symbol.kind)
        compile_symbol(unit, &symbol, destination);
    else
        unit_fail(unit, node, "undefined var \"%s\"", node->text);
}

static void compile_member(struct unit *unit, const struct dm_node *node, dm_register destination,
                           struct label *on_null)
{
    const struct symbol symbol = unit_resolve(unit, node);
    if (symbol.kind && symbol.kind != SYMBOL_FIELD) {
        compile_symbol(unit, &symbol, destination);
        return;
    }
    if (dm_node_is_name(node->children[0], unit->words->global))
        unit_fail(unit, node, "undefined global var \"%s\"", node->text);
    else if (!symbol.var)
        unit_check_missing_member(unit, node, "var");
    const dm_register object = unit_compile_receiver(unit, node, destination, on_null);
    unit_emit(unit,
              (struct dm_instruction){DM_CODE_GET_VAR, DM_CONSUMES_B, .a = destination, .b = object,
                                      .binding = unit_bind_var(unit, node->text, symbol.kind ? symbol.var : nullptr)});
}

static void compile_scope(struct unit *unit, const struct dm_node *node, dm_register destination)
{
    const struct symbol symbol = unit_resolve(unit, node);
    if (symbol.kind && symbol.kind != SYMBOL_FIELD) {
        compile_symbol(unit, &symbol, destination);
        return;
    }
    if (!node->children[0])
        unit_fail(unit, node, "undefined global var \"%s\"", node->text);
    const dm_register object = unit_compile_operand(unit, node->children[0], destination);
    const dm_register name = unit_allocate(unit, 1);
    unit_emit_load(unit, name, dm_peek_name_string(unit->vm, node->text));
    unit_emit(unit, (struct dm_instruction){DM_CODE_INITIAL, CONSUMES_OPERANDS, destination, object, .c = name});
}

static bool is_link(const struct dm_node *node)
{
    return node->kind == DM_NODE_MEMBER || node->kind == DM_NODE_INDEX || node->kind == DM_NODE_CALL;
}

/* Compiles a link of a chain such as a?.b[c].d(), all of which a null `a` skips. */
static void compile_link(struct unit *unit, const struct dm_node *node, dm_register destination, struct label *on_null)
{
    const int top = unit->top;
    if (node->kind == DM_NODE_MEMBER) {
        compile_member(unit, node, destination, on_null);
    } else if (node->kind == DM_NODE_CALL) {
        unit_compile_call(unit, node, destination, on_null);
    } else {
        const dm_register list = unit_compile_receiver(unit, node, destination, on_null);
        const dm_register index = unit_compile_operand(unit, node->children[1], NO_REGISTER);
        unit_emit(unit, (struct dm_instruction){DM_CODE_GET_INDEX, CONSUMES_OPERANDS, destination, list, .c = index});
    }
    unit->top = top;
}

dm_register unit_compile_receiver(struct unit *unit, const struct dm_node *link, dm_register preferred,
                                  struct label *on_null)
{
    const struct dm_node *node = link->children[0];
    dm_register object;
    if (is_link(node) && !(node->flags & DM_FLAG_PARENTHESIZED)) {
        object = unit_choose_temporary(unit, preferred);
        compile_link(unit, node, object, on_null);
    } else {
        object = unit_compile_operand(unit, node, preferred);
    }
    if (link->flags & DM_FLAG_SAFE)
        unit_emit_jump(unit, (struct dm_instruction){.opcode = DM_CODE_JUMP_IF_NULL, .b = object}, on_null);
    return object;
}

void unit_finish_chain(struct unit *unit, struct label *on_null, dm_register destination)
{
    if (!on_null->last_jump)
        return;
    struct label end = {};
    if (destination != NO_REGISTER)
        unit_emit_goto(unit, &end);
    unit_bind_label(unit, on_null);
    unit_emit_load(unit, destination, (dm_value){});
    unit_bind_label(unit, &end);
}

/* Emits `instruction`, whose opcode is DM_CODE_BINARY or DM_CODE_COMPARE, for the operands of `node`. */
static struct dm_instruction compile_operands(struct unit *unit, const struct dm_node *node,
                                              struct dm_instruction instruction, dm_register preferred)
{
    instruction.b = unit_compile_stable_operand(unit, node->children[0], preferred, node->children[1]);
    instruction.flags |= DM_CONSUMES_B;
    dm_value right;
    if (unit_evaluate(unit, node->children[1], &right) && dm_is_number(right)) {
        instruction.opcode += DM_CODE_BINARY_NUMBER - DM_CODE_BINARY;
        instruction.number = dm_to_number(right);
    } else {
        instruction.c = unit_compile_operand(unit, node->children[1], NO_REGISTER);
        instruction.flags |= DM_CONSUMES_C;
    }
    instruction.opcode += node->operator;
    return instruction;
}

static void compile_bound_test(struct unit *unit, dm_register value, enum dm_operator operator,
                               const struct dm_node *bound, struct label *on_failure)
{
    const int top = unit->top;
    const dm_register operand = unit_compile_operand(unit, bound, NO_REGISTER);
    const struct dm_instruction test = {DM_CODE_COMPARE + operator, DM_IS_NEGATED | DM_CONSUMES_C, .b = value,
                                        .c = operand};
    unit_emit_jump(unit, test, on_failure);
    unit->top = top;
}

void unit_compile_range_test(struct unit *unit, dm_register value, const struct dm_node *range, bool expected,
                             struct label *label)
{
    struct label end = {};
    struct label *on_failure = expected ? &end : label;
    compile_bound_test(unit, value, DM_OP_GREATER_EQUAL, range->children[0], on_failure);
    compile_bound_test(unit, value, DM_OP_LESS_EQUAL, range->children[1], on_failure);
    if (expected)
        unit_emit_goto(unit, label);
    unit_bind_label(unit, &end);
}

static bool is_range_test(const struct dm_node *node)
{
    return node->operator == DM_OP_IN && node->children[1]->kind == DM_NODE_RANGE;
}

static bool compile_binary_branch(struct unit *unit, const struct dm_node *node, bool expected, struct label *label)
{
    const enum dm_operator operator = node->operator;
    if (operator == DM_OP_AND || operator == DM_OP_OR) {
        const bool deciding_value = operator == DM_OP_OR;
        struct label end = {};
        unit_compile_branch(unit, node->children[0], deciding_value, deciding_value == expected ? label : &end);
        unit_compile_branch(unit, node->children[1], expected, label);
        unit_bind_label(unit, &end);
    } else if (is_range_test(node)) {
        const dm_register value = unit_compile_operand(unit, node->children[0], NO_REGISTER);
        unit_compile_range_test(unit, value, node->children[1], expected, label);
    } else if ((operator >= DM_OP_EQUAL && operator <= DM_OP_GREATER_EQUAL) || operator == DM_OP_BIT_AND) {
        const struct dm_instruction test = {DM_CODE_COMPARE, .flags = expected ? 0 : DM_IS_NEGATED};
        unit_emit_jump(unit, compile_operands(unit, node, test, NO_REGISTER), label);
    } else {
        return false;
    }
    return true;
}

void unit_compile_branch(struct unit *unit, const struct dm_node *node, bool expected, struct label *label)
{
    const int top = unit->top;
    dm_value constant;
    if (unit_evaluate(unit, node, &constant)) {
        if (dm_is_true(constant) == expected)
            unit_emit_goto(unit, label);
    } else if (node->kind == DM_NODE_UNARY && node->operator == DM_OP_NOT) {
        unit_compile_branch(unit, node->children[0], !expected, label);
    } else if (!(node->kind == DM_NODE_BINARY && compile_binary_branch(unit, node, expected, label)) &&
               !(node->kind == DM_NODE_CALL && unit_compile_type_test(unit, node, expected, label))) {
        const dm_register value = unit_compile_operand(unit, node, NO_REGISTER);
        const uint8_t flags = DM_CONSUMES_B | (expected ? 0 : DM_IS_NEGATED);
        unit_emit_jump(unit, (struct dm_instruction){DM_CODE_JUMP_IF, flags, .b = value}, label);
    }
    unit->top = top;
}

void unit_compile_boolean(struct unit *unit, const struct dm_node *node, dm_register destination)
{
    struct label on_false = {}, end = {};
    unit_compile_branch(unit, node, false, &on_false);
    unit_emit_load(unit, destination, dm_from_number(1));
    unit_emit_goto(unit, &end);
    unit_bind_label(unit, &on_false);
    unit_emit_load(unit, destination, dm_from_number(0));
    unit_bind_label(unit, &end);
}

static void compile_logical(struct unit *unit, const struct dm_node *node, dm_register destination)
{
    const dm_register result = unit_choose_temporary(unit, destination);
    struct label end = {};
    unit_compile_expression(unit, node->children[0], result);
    const uint8_t flags = node->operator == DM_OP_AND ? DM_IS_NEGATED : 0;
    unit_emit_jump(unit, (struct dm_instruction){DM_CODE_JUMP_IF, flags, .b = result}, &end);
    unit_compile_expression(unit, node->children[1], result);
    unit_bind_label(unit, &end);
    unit_emit_move(unit, destination, result);
}

static void compile_binary(struct unit *unit, const struct dm_node *node, dm_register destination)
{
    const enum dm_operator operator = node->operator;
    if (operator == DM_OP_AND || operator == DM_OP_OR) {
        compile_logical(unit, node, destination);
    } else if (operator == DM_OP_EQUAL || operator == DM_OP_NOT_EQUAL || is_range_test(node)) {
        unit_compile_boolean(unit, node, destination);
    } else if (operator < DM_OP_IN) {
        const struct dm_instruction operation = {DM_CODE_BINARY, .a = destination};
        unit_emit(unit, compile_operands(unit, node, operation, destination));
    } else if (!unit_compile_suffixed_call(unit, node, destination)) {
        const dm_register item = unit_compile_stable_operand(unit, node->children[0], destination, node->children[1]);
        const dm_register list = unit_compile_operand(unit, node->children[1], NO_REGISTER);
        unit_emit(unit, (struct dm_instruction){DM_CODE_IN, CONSUMES_OPERANDS, destination, item, .c = list});
    }
}

static void compile_unary(struct unit *unit, const struct dm_node *node, dm_register destination)
{
    if (node->operator == DM_OP_NOT) {
        unit_compile_boolean(unit, node, destination);
    } else if (node->operator == DM_OP_INCREMENT || node->operator == DM_OP_DECREMENT) {
        unit_compile_increment(unit, node, destination);
    } else if (node->operator == DM_OP_ADDRESS) {
        unit_compile_address(unit, node->children[0], destination);
    } else {
        const dm_register operand = unit_compile_operand(unit, node->children[0], destination);
        const enum dm_opcode opcode = node->operator == DM_OP_DEREFERENCE ? DM_CODE_LOAD_POINTER : DM_CODE_UNARY;
        unit_emit(unit, (struct dm_instruction){opcode, DM_CONSUMES_B, destination, operand, .c = node->operator});
    }
}

static void compile_ternary(struct unit *unit, const struct dm_node *node, dm_register destination)
{
    struct label on_false = {}, end = {};
    unit_compile_branch(unit, node->children[0], false, &on_false);
    unit_compile_expression(unit, node->children[1], destination);
    unit_emit_goto(unit, &end);
    unit_bind_label(unit, &on_false);
    unit_compile_expression(unit, node->children[2], destination);
    unit_bind_label(unit, &end);
}

static void compile_chain(struct unit *unit, const struct dm_node *node, dm_register destination)
{
    struct label on_null = {};
    compile_link(unit, node, destination, &on_null);
    unit_finish_chain(unit, &on_null, destination);
}

static void compile_format(struct unit *unit, const struct dm_node *node, dm_register destination)
{
    const dm_register first = unit_compile_sequence(unit, node->children, node->child_count);
    unit_emit(unit, (struct dm_instruction){DM_CODE_FORMAT, 0, destination, first, (dm_register)node->child_count,
                                            .text = node->text});
}

static void compile_variable_expression(struct unit *unit, const struct dm_node *node, dm_register destination)
{
    switch (node->kind) {
    case DM_NODE_NAME:
    case DM_NODE_RESULT:
        compile_name(unit, node, destination);
        break;
    case DM_NODE_MEMBER:
    case DM_NODE_INDEX:
    case DM_NODE_CALL:
        compile_chain(unit, node, destination);
        break;
    case DM_NODE_SCOPE:
        compile_scope(unit, node, destination);
        break;
    case DM_NODE_FORMAT:
        compile_format(unit, node, destination);
        break;
    case DM_NODE_NEW:
        unit_compile_new(unit, node, destination);
        break;
    case DM_NODE_AS:
        if (!unit_compile_suffixed_call(unit, node, destination))
            unit_compile_expression(unit, node->children[0], destination);
        break;
    case DM_NODE_UNARY:
        compile_unary(unit, node, destination);
        break;
    case DM_NODE_BINARY:
        compile_binary(unit, node, destination);
        break;
    case DM_NODE_ASSIGN:
        unit_compile_assignment(unit, node, destination);
        break;
    case DM_NODE_TERNARY:
        compile_ternary(unit, node, destination);
        break;
    case DM_NODE_PATH:
    case DM_NODE_MODIFIED_TYPE:
        unit_fail(unit, node, "undefined type path %s", (node->kind == DM_NODE_PATH ? node : node->children[0])->text);
        break;
    default:
        unit_fail(unit, node, "expected an expression");
    }
}

void unit_compile_expression(struct unit *unit, const struct dm_node *node, dm_register destination)
{
    const int top = unit->top;
    dm_value constant = {};
    /* A name or a member is resolved once, by the function that compiles it. */
    if (!node || (node->kind != DM_NODE_NAME && node->kind != DM_NODE_MEMBER && unit_evaluate(unit, node, &constant)))
        unit_emit_load(unit, destination, constant);
    else
        compile_variable_expression(unit, node, destination);
    unit->top = top;
}

void unit_compile_effect(struct unit *unit, const struct dm_node *node)
{
    const int top = unit->top;
    dm_value constant;
    if (node->kind == DM_NODE_ASSIGN) {
        unit_compile_assignment(unit, node, NO_REGISTER);
    } else if (node->kind == DM_NODE_UNARY &&
               (node->operator == DM_OP_INCREMENT || node->operator == DM_OP_DECREMENT)) {
        unit_compile_increment(unit, node, NO_REGISTER);
    } else if (node->kind == DM_NODE_CALL) {
        if (!unit_evaluate(unit, node, &constant))
            compile_chain(unit, node, NO_REGISTER);
    } else if (!unit_compile_stream_statement(unit, node)) {
        unit_emit_move(unit, NO_REGISTER, unit_compile_operand(unit, node, NO_REGISTER));
    }
    unit->top = top;
}
