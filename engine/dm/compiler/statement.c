/* Compiles statements other than loops. */
#include "engine/dm/compiler/unit.h"

enum { MIN_SWITCH_TABLE_SIZE = 4 };

struct goto_label {
    struct label label;
    const struct dm_node *first_use;
};

void unit_compile_scoped(struct unit *unit, const struct dm_node *node)
{
    const uint32_t local_count = unit->locals->len;
    const int top = unit->top, locals_top = unit->locals_top;
    unit->locals_top = top;
    if (node)
        unit_compile_statement(unit, node);
    g_array_set_size(unit->locals, local_count);
    unit->top = top;
    unit->locals_top = locals_top;
}

void unit_compile_initial_value(struct unit *unit, const struct dm_node *node, const struct dm_type *type,
                                dm_register destination)
{
    if (!dm_node_get_child(node, 1) && node->child_count > 2) {
        unit_emit_load(unit, destination, dm_from_pointer(DM_KIND_TYPE, unit->compiler->list_type));
        unit_compile_construction(unit, node, 2, destination);
        return;
    }
    unit->implied_type = type;
    unit_compile_expression(unit, dm_node_get_child(node, 1), destination);
    unit->implied_type = nullptr;
}

dm_register unit_declare_variable(struct unit *unit, const struct dm_node *node)
{
    const struct symbol local = {
        .name = node->text,
        .type = unit_get_declared_type(unit, node),
        .kind = SYMBOL_REGISTER,
        .index = unit_allocate(unit, 1),
        .is_untyped = !dm_node_get_child(node, 0),
    };
    g_array_append_val(unit->locals, local);
    unit->locals_top = unit->top;
    return local.index;
}

static void declare_static(struct unit *unit, const struct dm_node *node)
{
    const GPtrArray *statics = g_hash_table_lookup(unit->compiler->statics, unit->proc);
    if (!statics || unit->static_count >= statics->len) {
        unit_fail(unit, node, "the static var \"%s\" is not in a proc", node->text);
        return;
    }
    struct symbol local = {node->text, unit_get_declared_type(unit, node), statics->pdata[unit->static_count++],
                           .kind = SYMBOL_GLOBAL};
    if (node->flags & DM_FLAG_CONST && dm_compiler_evaluate_var(unit->compiler, local.var, &local.value))
        local.kind = SYMBOL_CONSTANT;
    g_array_append_val(unit->locals, local);
}

static void compile_variable(struct unit *unit, const struct dm_node *node)
{
    const struct dm_node *value = dm_node_get_child(node, 1);
    struct symbol constant = {node->text, unit_get_declared_type(unit, node), .kind = SYMBOL_CONSTANT};
    if (node->flags & DM_FLAG_STATIC) {
        declare_static(unit, node);
    } else if (node->flags & DM_FLAG_CONST && value && unit_evaluate(unit, value, &constant.value)) {
        g_array_append_val(unit->locals, constant);
    } else {
        const struct dm_origin origin = {DM_ORIGIN_DECLARATION, .line = node->location.line, .name = node->text,
                                         .source = unit_find_assigned_origin(unit, value)};
        const dm_register index = unit_declare_variable(unit, node);
        struct symbol *local = &g_array_index(unit->locals, struct symbol, unit->locals->len - 1);
        local->origin = arena_memdup(unit->arena, &origin, sizeof origin);
        /* Until it is initialized, the register is a temporary, and the name has its outer meaning. */
        local->is_pending = true;
        unit->locals_top = index + 1;
        unit_compile_initial_value(unit, node, local->type, index);
        unit->locals_top = index;
        local->is_pending = false;
    }
}

static void compile_if(struct unit *unit, const struct dm_node *node)
{
    struct label on_false = {}, end = {};
    unit_compile_branch(unit, node->children[0], false, &on_false);
    unit_compile_scoped(unit, node->children[1]);
    if (dm_node_get_child(node, 2))
        unit_emit_goto(unit, &end);
    unit_bind_label(unit, &on_false);
    unit_compile_scoped(unit, dm_node_get_child(node, 2));
    unit_bind_label(unit, &end);
}

static int compare_cases(const void *left, const void *right)
{
    const struct dm_case *a = left, *b = right;
    return a->bits != b->bits ? (a->bits > b->bits) - (a->bits < b->bits) : a->jump - b->jump;
}

/* Returns a table in which each `jump` is the index of a case of `node`, or null if it needs comparisons. */
static struct dm_switch_table *create_switch_table(struct unit *unit, const struct dm_node *node)
{
    g_autoptr(GArray) cases = g_array_new(false, false, sizeof(struct dm_case));
    for (uint32_t i = 1; i < node->child_count; i++) {
        for (uint32_t j = 1; j < node->children[i]->child_count; j++) {
            dm_value value;
            if (!node->children[i]->children[j] || !unit_evaluate(unit, node->children[i]->children[j], &value))
                return nullptr;
            const struct dm_case entry = {dm_get_case_bits(value), (int32_t)i};
            g_array_append_val(cases, entry);
        }
    }
    if (cases->len < MIN_SWITCH_TABLE_SIZE)
        return nullptr;
    g_array_sort(cases, compare_cases);
    struct dm_switch_table *table = arena_alloc(unit->arena, sizeof *table + cases->len * sizeof *table->cases);
    for (uint32_t i = 0; i < cases->len; i++) {
        const struct dm_case entry = g_array_index(cases, struct dm_case, i);
        if (table->count == 0 || table->cases[table->count - 1].bits != entry.bits)
            table->cases[table->count++] = entry;
    }
    return table;
}

static void compile_case_tests(struct unit *unit, const struct dm_node *node, dm_register value, struct label *label)
{
    for (uint32_t i = 1; i < node->child_count; i++) {
        const struct dm_node *test = node->children[i];
        const int top = unit->top;
        if (test && test->kind == DM_NODE_RANGE) {
            const dm_register number = unit_allocate(unit, 1);
            unit_emit(unit, (struct dm_instruction){DM_CODE_TO_NUMBER, .a = number, .b = value});
            unit_compile_range_test(unit, number, test, true, label);
        } else if (test) {
            const dm_register operand = unit_compile_operand(unit, test, NO_REGISTER);
            unit_emit_jump(
                unit, (struct dm_instruction){DM_CODE_COMPARE + DM_OP_EQUAL, DM_CONSUMES_C, .b = value, .c = operand},
                label);
        }
        unit->top = top;
    }
}

static void compile_switch(struct unit *unit, const struct dm_node *node)
{
    const int top = unit->top;
    const dm_register value = unit_compile_operand(unit, node->children[0], NO_REGISTER);
    g_autofree struct label *labels = g_new0(struct label, node->child_count);
    struct dm_switch_table *table = create_switch_table(unit, node);
    const uint32_t position = unit->instructions->len;
    if (table)
        unit_emit(unit, (struct dm_instruction){DM_CODE_SWITCH, DM_CONSUMES_B, .b = value, .table = table});
    uint32_t default_index = 0;
    for (uint32_t i = 1; i < node->child_count; i++) {
        if (node->children[i]->child_count == 1 && !default_index)
            default_index = i;
        else if (!table)
            compile_case_tests(unit, node->children[i], value, &labels[i]);
    }
    struct label *end = &labels[0];
    unit_emit_goto(unit, &labels[default_index]);
    unit->top = top;
    for (uint32_t i = 1; i < node->child_count; i++) {
        unit_bind_label(unit, &labels[i]);
        unit_compile_scoped(unit, node->children[i]->children[0]);
        unit_emit_goto(unit, end);
    }
    unit_bind_label(unit, end);
    for (size_t i = 0; table && i < table->count; i++)
        table->cases[i].jump = (int32_t)(labels[table->cases[i].jump].position - position);
}

/* A name may label a statement in each of several blocks; a goto uses the last one before it, or else the next. */
static struct goto_label *get_goto_label(struct unit *unit, const struct dm_node *node, bool is_definition)
{
    if (!unit->goto_labels)
        unit->goto_labels = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
    struct goto_label *label = g_hash_table_lookup(unit->goto_labels, node->text);
    if (!label || (is_definition && label->label.position)) {
        label = g_new0(struct goto_label, 1);
        label->first_use = node;
        g_hash_table_insert(unit->goto_labels, (void *)(uintptr_t)node->text, label);
    }
    return label;
}

void unit_check_labels(struct unit *unit)
{
    if (!unit->goto_labels)
        return;
    GHashTableIter iterator;
    const struct dm_node *undefined = nullptr;
    void *value;
    g_hash_table_iter_init(&iterator, unit->goto_labels);
    while (g_hash_table_iter_next(&iterator, nullptr, &value)) {
        const struct goto_label *label = value;
        if (!label->label.position && (!undefined || label->first_use->location.line < undefined->location.line))
            undefined = label->first_use;
    }
    if (undefined)
        unit_fail(unit, undefined, "undefined label \"%s\"", undefined->text);
}

static void compile_label(struct unit *unit, const struct dm_node *node, const struct dm_node *body)
{
    unit_bind_label(unit, &get_goto_label(unit, node, true)->label);
    struct jump_scope scope = {unit->jump_scope, .name = node->text};
    unit->jump_scope = &scope;
    unit_compile_scoped(unit, body);
    unit->jump_scope = scope.parent;
    unit_bind_label(unit, &scope.end);
}

static bool is_loop(const struct dm_node *node)
{
    return node && node->kind >= DM_NODE_WHILE && node->kind <= DM_NODE_FOR_IN;
}

void unit_compile_statements(struct unit *unit, const struct dm_node *node)
{
    for (uint32_t i = 0; i < node->child_count; i++) {
        const struct dm_node *child = node->children[i], *next = dm_node_get_child(node, i + 1);
        if (child && child->kind == DM_NODE_LABEL && !dm_node_get_child(child, 0) && is_loop(next)) {
            compile_label(unit, child, next);
            i++;
        } else if (child) {
            unit_compile_statement(unit, child);
        }
    }
}

static void compile_block(struct unit *unit, const struct dm_node *node)
{
    const uint32_t local_count = unit->locals->len;
    const int top = unit->top;
    unit_compile_statements(unit, node);
    g_array_set_size(unit->locals, local_count);
    unit->top = unit->locals_top = top;
}

void unit_emit_with_operand(struct unit *unit, enum dm_opcode opcode, const struct dm_node *operand)
{
    const int top = unit->top;
    unit_emit(unit,
              (struct dm_instruction){opcode, DM_CONSUMES_B, .b = unit_compile_operand(unit, operand, NO_REGISTER)});
    unit->top = top;
}

static void compile_spawn(struct unit *unit, const struct dm_node *node)
{
    const int top = unit->top;
    struct label end = {};
    const dm_register delay = unit_compile_operand(unit, node->children[0], NO_REGISTER);
    unit_emit_jump(unit, (struct dm_instruction){DM_CODE_SPAWN, DM_CONSUMES_B, .b = delay}, &end);
    unit->top = top;
    struct dm_handler barrier = {.start = unit->instructions->len};
    unit_compile_scoped(unit, node->children[1]);
    unit_emit(unit, (struct dm_instruction){DM_CODE_RETURN, .b = DM_REGISTER_RESULT});
    barrier.end = unit->instructions->len;
    g_array_append_val(unit->handlers, barrier);
    unit_bind_label(unit, &end);
}

static void compile_try(struct unit *unit, const struct dm_node *node)
{
    const uint32_t local_count = unit->locals->len;
    const int top = unit->top;
    const struct dm_node *variable = dm_node_get_child(node, 1);
    struct label end = {};
    struct dm_handler handler = {.start = unit->instructions->len};
    unit_compile_scoped(unit, node->children[0]);
    handler.end = unit->instructions->len;
    unit_emit_goto(unit, &end);
    handler.target = unit->instructions->len;
    const bool is_declared = variable && variable->kind == DM_NODE_VAR;
    handler.exception = is_declared ? unit_declare_variable(unit, variable) : unit_allocate(unit, 1);
    g_array_append_val(unit->handlers, handler);
    if (variable && !is_declared)
        unit_compile_store(unit, variable, handler.exception);
    unit_compile_scoped(unit, dm_node_get_child(node, 2));
    unit_bind_label(unit, &end);
    g_array_set_size(unit->locals, local_count);
    unit->top = unit->locals_top = top;
}

void unit_compile_statement(struct unit *unit, const struct dm_node *node)
{
    if (node->kind == DM_NODE_BLOCK) {
        compile_block(unit, node);
        return;
    }
    unit_begin_site(unit, node);
    switch (node->kind) {
    case DM_NODE_DECLARATIONS:
        unit_compile_statements(unit, node);
        break;
    case DM_NODE_VAR:
        compile_variable(unit, node);
        break;
    case DM_NODE_IF:
        compile_if(unit, node);
        break;
    case DM_NODE_WHILE:
    case DM_NODE_DO_WHILE:
    case DM_NODE_FOR:
    case DM_NODE_FOR_IN:
        unit_compile_loop(unit, node);
        break;
    case DM_NODE_SWITCH:
        compile_switch(unit, node);
        break;
    case DM_NODE_RETURN:
        if (dm_node_get_child(node, 0))
            unit_emit_with_operand(unit, DM_CODE_RETURN, node->children[0]);
        else
            unit_emit(unit, (struct dm_instruction){DM_CODE_RETURN, .b = DM_REGISTER_RESULT});
        break;
    case DM_NODE_BREAK:
    case DM_NODE_CONTINUE:
        unit_compile_loop_exit(unit, node);
        break;
    case DM_NODE_GOTO:
        unit_emit_goto(unit, &get_goto_label(unit, node, false)->label);
        break;
    case DM_NODE_LABEL:
        compile_label(unit, node, dm_node_get_child(node, 0));
        break;
    case DM_NODE_SPAWN:
        compile_spawn(unit, node);
        break;
    case DM_NODE_TRY:
        compile_try(unit, node);
        break;
    case DM_NODE_THROW:
    case DM_NODE_DELETE:
        unit_emit_with_operand(unit, node->kind == DM_NODE_THROW ? DM_CODE_THROW : DM_CODE_DELETE, node->children[0]);
        break;
    case DM_NODE_SET:
        break;
    case DM_NODE_NAME: /* A label needs no colon, and reading a var has no effect. */
        compile_label(unit, node, nullptr);
        break;
    default:
        unit_compile_effect(unit, node);
    }
}
