/* Constant folding, with the operators and the pure built-ins of the VM. The references that it creates are
 * never released: the heap frees them when it is destroyed. */
#include "engine/dm/compiler/unit.h"

#include "engine/dm/arithmetic.h"
#include "engine/dm/library/files.h"

/* The parser limits the height of one tree, but a constant may refer to a chain of others. */
enum { MAX_EVALUATION_DEPTH = 2000, MAX_FOLDED_ARGUMENT_COUNT = 8 };

struct evaluated_var {
    dm_value value;
    bool is_constant;
};

bool dm_compiler_is_folding(const struct dm_compiler *compiler)
{
    return compiler->evaluation_depth > 0;
}

/* Returns whether the operation that gave `value` succeeded with an immutable result. */
static bool accept_result(struct unit *unit, dm_value value)
{
    if (unit->vm->has_error) {
        unit->vm->has_error = dm_vm_get_fatal_error(unit->vm) != nullptr;
        return false;
    }
    return dm_get_kind(value) <= DM_KIND_RESOURCE;
}

/* Returns whether the project has `path` up to the first slash after `directory_length` bytes. Few such
 * prefixes differ, so this saves most lookups on disk. */
static bool has_path_prefix(struct dm_compiler *compiler, const char *path, size_t directory_length)
{
    g_autofree char *prefix = g_strndup(path, directory_length + strcspn(path + directory_length, "/"));
    void *exists;
    if (!g_hash_table_lookup_extended(compiler->path_prefixes, prefix, nullptr, &exists)) {
        exists = GINT_TO_POINTER(dm_files_get_kind(compiler->vm->files, prefix) != FILE_MISSING);
        g_hash_table_insert(compiler->path_prefixes, g_steal_pointer(&prefix), exists);
    }
    return exists != nullptr;
}

/* A resource that the project's directory lacks may be beside the source file. */
static dm_value create_resource(struct dm_compiler *compiler, const struct dm_node *node)
{
    struct dm_vm *vm = compiler->vm;
    g_autoptr(GString) text = g_string_new(node->text);
    g_string_replace(text, "\\\\", "/", 0);
    g_string_replace(text, "\\", "/", 0);
    const char *path = text->str + (g_str_has_prefix(text->str, "./") ? 2 : 0);
    const char *file = node->location.file, *last_slash = file ? strrchr(file, '/') : nullptr;
    g_autofree char *sibling = last_slash ? g_strdup_printf("%.*s/%s", (int)(last_slash - file), file, path) : nullptr;
    if (sibling && has_path_prefix(compiler, sibling, (size_t)(last_slash - file) + 1) &&
        dm_files_get_kind(vm->files, sibling) == FILE_REGULAR && dm_files_get_kind(vm->files, path) == FILE_MISSING)
        path = sibling;
    return dm_from_pointer(DM_KIND_RESOURCE, dm_as_string(dm_create_string(vm, path)));
}

static bool evaluate_modified_type(struct unit *unit, const struct dm_node *node, dm_value *value)
{
    const struct dm_modified_type modified = {.type = unit_infer_type(unit, node->children[0]), .node = node};
    if (!modified.type)
        return false;
    unit->keeps_syntax = true;
    *value = dm_from_pointer(DM_KIND_MODIFIED_TYPE, arena_memdup(unit->compiler->arena, &modified, sizeof modified));
    return true;
}

static bool evaluate_unary(struct unit *unit, const struct dm_node *node, dm_value *value)
{
    const enum dm_operator operator = node->operator;
    dm_value operand;
    if (operator > DM_OP_BIT_NOT || !unit_evaluate(unit, node->children[0], &operand))
        return false;
    if (operator == DM_OP_NOT)
        *value = dm_from_number(!dm_is_true(operand));
    else
        *value = dm_apply_unary(unit->vm, operator, operand);
    return accept_result(unit, *value);
}

static bool evaluate_binary(struct unit *unit, const struct dm_node *node, dm_value *value)
{
    const enum dm_operator operator = node->operator;
    dm_value left, right;
    if (operator == DM_OP_AND || operator == DM_OP_OR) {
        if (!unit_evaluate(unit, node->children[0], value))
            return false;
        return dm_is_true(*value) == (operator == DM_OP_OR) || unit_evaluate(unit, node->children[1], value);
    }
    /* A chain of operators is deep on its left, so its right operand fails sooner. */
    if (operator >= DM_OP_IN || !unit_evaluate(unit, node->children[1], &right) ||
        !unit_evaluate(unit, node->children[0], &left))
        return false;
    if (dm_is_number(left) && dm_is_number(right)) {
        if (dm_is_division_by_zero(operator, dm_to_number(right)))
            return false;
        *value = dm_from_number(dm_compute_binary(operator, dm_to_number(left), dm_to_number(right)));
        return true;
    }
    if (operator == DM_OP_SHIFT_LEFT || operator == DM_OP_SHIFT_RIGHT)
        return false;
    *value = dm_apply_binary(unit->vm, operator, left, right);
    return accept_result(unit, *value);
}

/* Returns whether `node`, which is left of a `::`, is a type rather than a var that holds a value. */
static bool is_type_expression(const struct unit *unit, const struct dm_node *node)
{
    if (!node)
        return false;
    if (node->kind == DM_NODE_SCOPE && node->text == unit->words->parent_type)
        return is_type_expression(unit, node->children[0]);
    /* In a proc, `type` is that of src, which may be a subtype. */
    const bool is_in_body = unit->code && unit->code->proc;
    return node->kind == DM_NODE_PATH || dm_node_is_name(node, unit->words->type_macro) ||
           (!is_in_body &&
            (dm_node_is_name(node, unit->words->type) || dm_node_is_name(node, unit->words->parent_type)));
}

static bool evaluate_symbol(struct unit *unit, const struct dm_node *node, dm_value *value)
{
    const struct symbol symbol = unit_resolve(unit, node);
    *value = symbol.value;
    if (symbol.kind == SYMBOL_CONSTANT)
        return true;
    if (node->kind != DM_NODE_SCOPE || !is_type_expression(unit, node->children[0]))
        return false;
    dm_value owner;
    if (!symbol.kind && node->text == unit->words->name && unit_evaluate(unit, node->children[0], &owner) &&
        dm_get_kind(owner) == DM_KIND_PROC) {
        *value = dm_create_string(unit->vm, ((const struct dm_proc *)dm_get_pointer(owner))->name);
        return true;
    }
    if (symbol.kind != SYMBOL_FIELD)
        return false;
    const struct dm_type *type = unit_get_scope_type(unit, node);
    if (node->text == unit->words->type || node->text == unit->words->parent_type) {
        *value = dm_from_pointer(DM_KIND_TYPE, node->text == unit->words->type ? type : type->parent);
        return true;
    }
    /* Without a value, the built-in type may still compute one, as it does for a name. */
    return (dm_node_get_child(symbol.var->node, 1) || !unit->code) &&
           dm_compiler_evaluate_var(unit->compiler, symbol.var, value);
}

/* Evaluates `type::name()`, which refers to a proc without calling it. */
static bool evaluate_proc_reference(struct unit *unit, const struct dm_node *scope, dm_value *value)
{
    const struct dm_type *type = scope->children[0] ? unit_get_scope_type(unit, scope) : nullptr;
    if (!type || type == unit->compiler->root)
        return false;
    *value = dm_from_pointer(DM_KIND_PROC, dm_type_find_proc(unit->program, type, scope->text));
    return !dm_is_null(*value);
}

static bool evaluate_nameof(struct unit *unit, const struct dm_node *node, dm_value *value)
{
    const char *name = nullptr;
    dm_value subject;
    const bool is_var = node->kind == DM_NODE_NAME || node->kind == DM_NODE_MEMBER || node->kind == DM_NODE_SCOPE;
    if (is_var && node->text != unit->words->type_macro && node->text != unit->words->proc_macro) {
        if (node->kind != DM_NODE_NAME || unit_resolve(unit, node).kind)
            name = node->text;
    } else if (unit_evaluate(unit, node, &subject)) {
        if (dm_get_kind(subject) == DM_KIND_PROC)
            name = ((const struct dm_proc *)dm_get_pointer(subject))->name;
        else if (dm_get_kind(subject) == DM_KIND_TYPE)
            name = ((const struct dm_type *)dm_get_pointer(subject))->path;
    }
    if (name)
        *value = dm_create_string(unit->vm, name[0] == '/' ? strrchr(name, '/') + 1 : name);
    return name != nullptr;
}

static bool evaluate_call(struct unit *unit, const struct dm_node *node, dm_value *value)
{
    const struct dm_node *callee = node->children[0];
    const uint32_t count = node->child_count - 1;
    if (callee->kind == DM_NODE_SCOPE)
        return evaluate_proc_reference(unit, callee, value);
    if (callee->kind != DM_NODE_NAME || count == 0 || count > MAX_FOLDED_ARGUMENT_COUNT || !node->children[1])
        return false;
    if (callee->text == unit->words->nameof)
        return evaluate_nameof(unit, node->children[1], value);
    const struct dm_native_proc *native = dm_find_global_native(unit->vm, callee->text);
    if (!native || !native->is_pure || !unit_is_built_in_call(unit, node, callee->text))
        return false;
    dm_value values[MAX_FOLDED_ARGUMENT_COUNT];
    for (uint32_t i = 0; i < count; i++)
        if (!node->children[i + 1] || !unit_evaluate(unit, node->children[i + 1], &values[i]))
            return false;
    const struct dm_arguments arguments = {.values = values, .count = count, .variant = native->variant};
    *value = native->function(unit->vm, &arguments);
    return accept_result(unit, *value);
}

/* A var's initializer may embed constants in text. Only those that cannot change what a macro shows are folded. */
static bool evaluate_format(struct unit *unit, const struct dm_node *node, dm_value *value)
{
    if (unit->code && unit->code->proc)
        return false;
    g_autofree dm_value *values = g_new(dm_value, node->child_count + 1);
    for (uint32_t i = 0; i < node->child_count; i++)
        if (!node->children[i] || !unit_evaluate(unit, node->children[i], &values[i]))
            return false;
    *value = dm_format_text(unit->vm, node->text, values, node->child_count);
    return accept_result(unit, *value);
}

static bool evaluate_compound(struct unit *unit, const struct dm_node *node, dm_value *value)
{
    switch (node->kind) {
    case DM_NODE_PATH:
        return unit_resolve_path(unit, node, value);
    case DM_NODE_MODIFIED_TYPE:
        return evaluate_modified_type(unit, node, value);
    case DM_NODE_NAME:
    case DM_NODE_MEMBER:
    case DM_NODE_SCOPE:
        return evaluate_symbol(unit, node, value);
    case DM_NODE_UNARY:
        return evaluate_unary(unit, node, value);
    case DM_NODE_BINARY:
        return evaluate_binary(unit, node, value);
    case DM_NODE_TERNARY:
        return unit_evaluate(unit, node->children[0], value) &&
               unit_evaluate(unit, node->children[dm_is_true(*value) ? 1 : 2], value);
    case DM_NODE_CALL:
        return evaluate_call(unit, node, value);
    case DM_NODE_FORMAT:
        return evaluate_format(unit, node, value);
    case DM_NODE_AS:
        return unit_evaluate(unit, node->children[0], value);
    default:
        return false;
    }
}

bool unit_evaluate(struct unit *unit, const struct dm_node *node, dm_value *value)
{
    switch (node->kind) {
    case DM_NODE_NULL:
        *value = (dm_value){};
        return true;
    case DM_NODE_NUMBER:
        *value = dm_from_number(node->number);
        return true;
    case DM_NODE_STRING:
        *value = dm_create_string(unit->vm, node->text);
        return true;
    case DM_NODE_RESOURCE:
        *value = create_resource(unit->compiler, node);
        return true;
    default:
        break;
    }
    struct dm_compiler *compiler = unit->compiler;
    if (compiler->evaluation_depth >= MAX_EVALUATION_DEPTH)
        return false;
    /* A class may be created, and its vars evaluated, while an exception is pending. */
    const bool had_error = unit->vm->has_error;
    unit->vm->has_error = false;
    compiler->evaluation_depth++;
    const bool is_constant = evaluate_compound(unit, node, value);
    compiler->evaluation_depth--;
    unit->vm->has_error |= had_error;
    return is_constant;
}

bool dm_compiler_evaluate_var(struct dm_compiler *compiler, const struct dm_var *var, dm_value *value)
{
    const struct dm_node *initializer = dm_node_get_child(var->node, 1);
    *value = (dm_value){};
    if (!initializer)
        return var->node->child_count <= 2;
    struct unit scope = unit_create_scope(compiler, var->owner, var->proc);
    if (initializer->kind == DM_NODE_NULL || initializer->kind == DM_NODE_NUMBER)
        return unit_evaluate(&scope, initializer, value);
    struct evaluated_var *evaluated = g_hash_table_lookup(compiler->var_values, var);
    if (!evaluated) {
        /* Inserted first, so that a var that depends on itself is not constant. */
        evaluated = arena_alloc(compiler->arena, sizeof *evaluated);
        g_hash_table_insert(compiler->var_values, (void *)(uintptr_t)var, evaluated);
        scope.implied_type = unit_get_declared_type(&scope, var->declaration->node);
        if (unit_evaluate(&scope, initializer, value))
            *evaluated = (struct evaluated_var){*value, true};
    }
    *value = evaluated->value;
    return evaluated->is_constant;
}
