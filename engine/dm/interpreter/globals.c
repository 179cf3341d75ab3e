/* Runs the initializers of the global and static vars. BYOND does not document their order. The rules here are those
 * that the start-up of published projects depends on. */
#include "engine/dm/interpreter/interpreter.h"

/* The passes over the vars, in order. */
enum initialization_pass : uint8_t {
    PASS_CONSTANTS,
    PASS_LITERALS, /* code that an earlier initializer calls may already use a list of literals */
    PASS_GLOBALS,  /* also the static vars of the types that precede the first global var */
    PASS_DEFERRED_GLOBALS,
    PASS_STATICS,
    PASS_DEFERRED_STATICS,
    PASS_COUNT,
};

struct initialization_plan {
    const struct dm_program *program;
    const struct dm_type *root;
    enum initialization_pass *passes; /* by slot; PASS_COUNT until it is chosen */
};

static const struct dm_node *get_initializer(const struct dm_var *var)
{
    return var->node->child_count > 1 ? var->node->children[1] : nullptr;
}

/* Returns the global or static var, other than a constant, that `name` means in `scope`; or null. */
static const struct dm_var *find_static_var(const struct initialization_plan *plan, const struct dm_type *scope,
                                            const char *name)
{
    const struct dm_var *var = dm_type_find_var(plan->program, scope, name);
    var = var ? var : dm_type_find_var(plan->program, plan->root, name);
    return var && (var->declaration->node->flags & (DM_FLAG_STATIC | DM_FLAG_CONST)) == DM_FLAG_STATIC ? var : nullptr;
}

/* Returns whether `node` names a var that `scope` can see, and whose pass is `min_pass` or later. */
static bool reads_static_var(const struct initialization_plan *plan, const struct dm_type *scope,
                             const struct dm_node *node, enum initialization_pass min_pass)
{
    if (node->kind == DM_NODE_NAME) {
        const struct dm_var *var = find_static_var(plan, scope, node->text);
        return var ? plan->passes[var->slot] >= min_pass
                   : min_pass == PASS_CONSTANTS && g_str_equal(node->text, "global");
    }
    for (uint32_t i = 0; i < node->child_count; i++)
        if (node->children[i] && reads_static_var(plan, scope, node->children[i], min_pass))
            return true;
    return false;
}

/* Returns whether `node` contains `a.b`, where `b` is a static var of the declared type of the global var `a`, and is
 * initialized after the global vars. */
static bool reads_late_static_member(const struct initialization_plan *plan, const struct dm_node *node)
{
    const bool is_member_of_var = node->kind == DM_NODE_MEMBER && node->children[0]->kind == DM_NODE_NAME;
    const struct dm_var *object =
        is_member_of_var ? find_static_var(plan, plan->root, node->children[0]->text) : nullptr;
    const struct dm_node *path = object ? object->node->children[0] : nullptr;
    const struct dm_type *type =
        path && path->kind == DM_NODE_PATH ? dm_program_find_type(plan->program, path->text) : nullptr;
    const struct dm_var *member = type ? find_static_var(plan, type, node->text) : nullptr;
    if (member && member->owner != plan->root && plan->passes[member->slot] >= PASS_STATICS)
        return true;
    for (uint32_t i = 0; i < node->child_count; i++)
        if (node->children[i] && reads_late_static_member(plan, node->children[i]))
            return true;
    return false;
}

/* Returns whether `node` is a literal or a list() of literals, and so does not depend on any global. */
static bool is_literal(const struct dm_node *node)
{
    if (!node || (node->kind != DM_NODE_CALL && node->kind != DM_NODE_ASSIGN))
        return node && (node->kind == DM_NODE_NULL || node->kind == DM_NODE_NUMBER || node->kind == DM_NODE_STRING ||
                        node->kind == DM_NODE_RESOURCE || node->kind == DM_NODE_PATH);
    const bool is_call = node->kind == DM_NODE_CALL;
    if (is_call && (node->children[0]->kind != DM_NODE_NAME || !g_str_equal(node->children[0]->text, "list")))
        return false;
    for (uint32_t i = is_call; i < node->child_count; i++)
        if (!is_literal(node->children[i]))
            return false;
    return true;
}

/* Includes the empty list of `var/list/name = new`. */
static bool has_literal_list(const struct dm_var *var)
{
    const struct dm_node *value = get_initializer(var);
    if (!value || value->kind != DM_NODE_NEW)
        return is_literal(value);
    const struct dm_node *type = value->children[0] ? value->children[0] : var->node->children[0];
    return value->child_count == 1 && type && type->kind == DM_NODE_PATH && g_str_equal(type->text, "/list");
}

/* Returns whether `var` is like `var/global/type/name = new()`, and the project defines New() for that type. */
static bool calls_project_constructor(const struct initialization_plan *plan, const struct dm_var *var)
{
    const struct dm_node *value = get_initializer(var);
    if (!(var->node->flags & DM_FLAG_HAS_STATIC_KEYWORD) || !value || value->kind != DM_NODE_NEW ||
        !(value->flags & DM_FLAG_HAS_ARGUMENT_LIST))
        return false;
    const struct dm_node *path = value->children[0] ? value->children[0] : var->node->children[0];
    const struct dm_type *type =
        path && path->kind == DM_NODE_PATH ? dm_program_find_type(plan->program, path->text) : nullptr;
    const char *name = intern_string(dm_program_get_pool(plan->program), "New");
    const struct dm_proc *constructor = type ? dm_type_find_proc(plan->program, type, name) : nullptr;
    return constructor && !constructor->is_built_in;
}

static bool is_global_var(const struct initialization_plan *plan, const struct dm_var *var)
{
    return var->owner == plan->root && !var->proc;
}

static enum initialization_pass choose_pass(const struct initialization_plan *plan, const struct dm_var *var,
                                            bool precedes_global_var)
{
    if (is_global_var(plan, var) && reads_late_static_member(plan, var->node))
        return PASS_DEFERRED_STATICS;
    if (is_global_var(plan, var))
        return calls_project_constructor(plan, var) ||
                       reads_static_var(plan, plan->root, var->node, PASS_DEFERRED_GLOBALS)
                   ? PASS_DEFERRED_GLOBALS
                   : PASS_GLOBALS;
    if (var->proc && reads_static_var(plan, var->owner, var->node, PASS_CONSTANTS))
        return PASS_DEFERRED_STATICS;
    const bool creates_object = get_initializer(var) && get_initializer(var)->kind == DM_NODE_NEW;
    return precedes_global_var && !creates_object ? PASS_GLOBALS : PASS_STATICS;
}

static void choose_passes(const struct initialization_plan *plan, uint32_t count)
{
    uint32_t global_end = count;
    while (global_end > 0 && !is_global_var(plan, dm_program_get_global(plan->program, global_end - 1)))
        global_end--;
    const struct dm_proc *previous_proc = nullptr;
    enum initialization_pass previous_pass = PASS_CONSTANTS;
    for (uint32_t i = 0; i < count; i++) {
        const struct dm_var *var = dm_program_get_global(plan->program, i);
        if (plan->passes[i] != PASS_COUNT)
            continue;
        /* The static vars of one proc stay in order. */
        const enum initialization_pass pass = choose_pass(plan, var, i < global_end);
        plan->passes[i] = var->proc && var->proc == previous_proc ? MAX(pass, previous_pass) : pass;
        previous_proc = var->proc;
        previous_pass = plan->passes[i];
    }
}

void dm_vm_initialize_globals(struct dm_vm *vm)
{
    const uint32_t count = dm_program_get_global_count(vm->program);
    g_autofree enum initialization_pass *passes = g_new(enum initialization_pass, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        const struct dm_var *var = dm_program_get_global(vm->program, i);
        bool is_constant;
        dm_store_owned(vm, &vm->globals[i], dm_evaluate_initial_value(vm, var, &is_constant));
        passes[i] = is_constant ? PASS_CONSTANTS : has_literal_list(var) ? PASS_LITERALS : PASS_COUNT;
    }
    choose_passes(&(struct initialization_plan){vm->program, dm_program_get_type(vm->program, 0), passes}, count);
    dm_run_initializers(vm, dm_as_object(vm->world), nullptr);
    for (enum initialization_pass pass = PASS_LITERALS; pass < PASS_COUNT; pass++)
        for (uint32_t i = 0; i < count && !vm->interpreter->fatal_error; i++) {
            if (passes[i] != pass)
                continue;
            struct dm_code *code = dm_compile_global(vm->interpreter->compiler, dm_program_get_global(vm->program, i));
            dm_release(vm, dm_call_code(vm->interpreter, code, &(struct dm_arguments){.src = vm->world}));
        }
}
