/* Compiles loops. The test of a loop follows its body, so that an iteration takes one jump. */
#include "engine/dm/compiler/unit.h"

/* The var of a for-in loop. Unless it is a local, the loop sets a temporary, which is then assigned to `node`. */
struct loop_variable {
    const struct dm_node *node;
    dm_register index;
    bool is_local;
};

static void compile_conditional_loop(struct unit *unit, const struct dm_node *node, struct jump_scope *scope)
{
    const bool is_for = node->kind == DM_NODE_FOR;
    const struct dm_node *condition = node->children[is_for ? 1 : 0];
    const struct dm_node *initializer = is_for ? node->children[0] : nullptr;
    struct dm_site *site = unit->site;
    if (initializer && initializer->kind == DM_NODE_BLOCK)
        unit_compile_statements(unit, initializer);
    else if (initializer)
        unit_compile_statement(unit, initializer);
    struct label body = {}, test = {};
    unit->site = site;
    unit_emit_goto(unit, node->kind == DM_NODE_DO_WHILE ? &body : &test);
    unit_bind_label(unit, &body);
    unit_compile_scoped(unit, node->children[is_for ? 3 : 1]);
    unit_bind_label(unit, &scope->next);
    if (is_for)
        unit_compile_scoped(unit, node->children[2]);
    unit_bind_label(unit, &test);
    unit->site = site;
    if (condition)
        unit_compile_branch(unit, condition, true, &body);
    else
        unit_emit_goto(unit, &body);
    unit_bind_label(unit, &scope->end);
}

/* Returns whether `node` is `do ... while(FALSE)`, which macros use as a block. */
static bool is_single_pass(struct unit *unit, const struct dm_node *node)
{
    dm_value condition;
    return node->kind == DM_NODE_DO_WHILE && unit_evaluate(unit, node->children[0], &condition) &&
           !dm_is_true(condition);
}

static struct loop_variable declare_loop_variable(struct unit *unit, const struct dm_node *node)
{
    if (node->kind == DM_NODE_VAR)
        return (struct loop_variable){node, unit_declare_variable(unit, node), true};
    struct label unused = {};
    if (unit_resolve(unit, node).kind == SYMBOL_REGISTER)
        return (struct loop_variable){node, unit_compile_target(unit, node, &unused).object, true};
    const dm_register index = unit_allocate(unit, 1);
    unit->locals_top = unit->top;
    return (struct loop_variable){node, index, false};
}

static void store_loop_variable(struct unit *unit, const struct loop_variable *variable)
{
    if (!variable->is_local)
        unit_compile_store(unit, variable->node, variable->index);
}

static void compile_range_loop(struct unit *unit, const struct dm_node *node, struct jump_scope *scope)
{
    const struct dm_node *range = node->children[2];
    struct dm_site *site = unit->site;
    const dm_register state = unit_allocate(unit, 3);
    unit_compile_expression(unit, range->children[0], state);
    unit_compile_expression(unit, range->children[1], (dm_register)(state + 1));
    if (dm_node_get_child(range, 2))
        unit_compile_expression(unit, range->children[2], (dm_register)(state + 2));
    else
        unit_emit_load(unit, (dm_register)(state + 2), dm_from_number(1));
    unit->locals_top = unit->top;
    const struct loop_variable variable = declare_loop_variable(unit, node->children[0]);
    struct label body = {};
    unit_emit_jump(unit, (struct dm_instruction){DM_CODE_RANGE_BEGIN, .b = state}, &scope->next);
    unit_bind_label(unit, &body);
    store_loop_variable(unit, &variable);
    unit_compile_scoped(unit, node->children[3]);
    unit_bind_label(unit, &scope->next);
    unit->site = site;
    unit_emit_jump(unit, (struct dm_instruction){DM_CODE_RANGE_NEXT, .a = variable.index, .b = state}, &body);
    unit_bind_label(unit, &scope->end);
}

static void compile_loop_source(struct unit *unit, const struct dm_node *source, const struct dm_type *type,
                                dm_register destination)
{
    const struct dm_type *atom = unit->compiler->atom_type;
    const bool is_world = dm_node_is_name(source, unit->words->world);
    if (source && !(is_world && type && atom && dm_type_is_subtype(type, atom))) {
        unit_compile_expression(unit, source, destination);
        return;
    }
    type = type ? type : atom;
    if (type)
        unit_emit(unit, (struct dm_instruction){DM_CODE_INSTANCES, .a = destination, .type_index = type->index});
    else
        unit_emit_load(unit, destination, (dm_value){});
}

static void compile_list_loop(struct unit *unit, const struct dm_node *node, struct jump_scope *scope)
{
    const struct dm_node *target = node->children[0], *value_target = node->children[1];
    const bool is_declared = target->kind == DM_NODE_VAR;
    const struct dm_type *type = is_declared ? unit_get_declared_type(unit, target) : unit_infer_type(unit, target);
    const uint16_t as_flags = node->as_flags | (is_declared ? target->as_flags : 0);
    struct dm_site *site = unit->site;
    const dm_register state = unit_allocate(unit, 2);
    compile_loop_source(unit, node->children[2], type, state);
    unit->locals_top = unit->top;
    const struct loop_variable item = declare_loop_variable(unit, target);
    const struct loop_variable value = value_target ? declare_loop_variable(unit, value_target) : item;
    struct label body = {};
    unit_emit_jump(unit, (struct dm_instruction){DM_CODE_ITERATE_BEGIN, value_target ? DM_HAS_VALUES : 0, .b = state},
                   &scope->next);
    unit_bind_label(unit, &body);
    store_loop_variable(unit, &item);
    if (value_target) {
        unit_emit(unit, (struct dm_instruction){DM_CODE_ITERATE_VALUE, .a = value.index, .b = state});
        store_loop_variable(unit, &value);
    }
    unit_compile_scoped(unit, node->children[3]);
    unit_bind_label(unit, &scope->next);
    unit->site = site;
    const struct dm_instruction next = {
        DM_CODE_ITERATE_NEXT,
        .a = item.index,
        .b = state,
        .c = (dm_register)(as_flags & DM_AS_ANYTHING ? 0 : as_flags),
        .type_index = type && !as_flags ? type->index : DM_NO_TYPE,
    };
    unit_emit_jump(unit, next, &body);
    if (target->kind == DM_NODE_NAME)
        store_loop_variable(unit, &item);
    unit_bind_label(unit, &scope->end);
    unit_emit_load(unit, state, (dm_value){});
}

void unit_compile_loop(struct unit *unit, const struct dm_node *node)
{
    const uint32_t local_count = unit->locals->len;
    const int top = unit->top;
    struct jump_scope scope = {.parent = unit->jump_scope};
    unit->jump_scope = &scope;
    if (is_single_pass(unit, node)) {
        unit_compile_scoped(unit, node->children[1]);
        unit_bind_label(unit, &scope.next);
        unit_bind_label(unit, &scope.end);
    } else if (node->kind != DM_NODE_FOR_IN) {
        compile_conditional_loop(unit, node, &scope);
    } else if (node->children[2] && node->children[2]->kind == DM_NODE_RANGE) {
        compile_range_loop(unit, node, &scope);
    } else {
        compile_list_loop(unit, node, &scope);
    }
    unit->jump_scope = scope.parent;
    g_array_set_size(unit->locals, local_count);
    unit->top = unit->locals_top = top;
}

void unit_compile_loop_exit(struct unit *unit, const struct dm_node *node)
{
    /* A label applies to the outermost loop in its block. */
    struct jump_scope *scope = unit->jump_scope, *loop = nullptr;
    for (; scope; scope = scope->parent) {
        loop = scope->name ? loop : scope;
        if (scope->name == node->text)
            break;
    }
    if (scope && node->kind == DM_NODE_BREAK)
        unit_emit_goto(unit, loop ? &loop->end : &scope->end);
    else if (scope && loop)
        unit_emit_goto(unit, &loop->next);
    else if (node->text)
        unit_fail(unit, node, "no enclosing loop has the label \"%s\"", node->text);
    else
        unit_fail(unit, node, "`%s` is not in a loop", node->kind == DM_NODE_BREAK ? "break" : "continue");
}
