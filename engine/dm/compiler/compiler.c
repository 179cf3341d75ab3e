/* The units that the compiler produces: procs, initializers and scripts. */
#include "engine/dm/compiler/unit.h"

enum { MAX_PARAMETER_COUNT = 10000 };

/* The instance vars of a type whose initial values need code, in the order in which it runs. A type
 * that changes none of them shares that of its parent. */
struct dm_type_initializer {
    struct dm_code *code;
    uint32_t var_count;
    const struct dm_var *vars[];
};

static void collect_statics(struct dm_compiler *compiler)
{
    for (uint32_t i = 0; i < dm_program_get_global_count(compiler->program); i++) {
        const struct dm_var *var = dm_program_get_global(compiler->program, i);
        if (!var->proc)
            continue;
        GPtrArray *statics = g_hash_table_lookup(compiler->statics, var->proc);
        if (!statics) {
            statics = g_ptr_array_new();
            g_hash_table_insert(compiler->statics, (void *)(uintptr_t)var->proc, statics);
        }
        g_ptr_array_add(statics, (void *)(uintptr_t)var);
    }
}

struct dm_compiler *dm_compiler_create(struct dm_vm *vm, const char *const *traced_vars)
{
    const struct dm_program *program = vm->program;
    struct intern_pool *pool = dm_program_get_pool(program);
    struct dm_compiler *compiler = g_new(struct dm_compiler, 1);
    *compiler = (struct dm_compiler){
        .vm = vm,
        .program = program,
        .traced_vars = traced_vars,
        .arena = arena_create(),
        .root = dm_program_find_type(program, ""),
        .list_type = dm_program_find_type(program, "/list"),
        .mob_type = dm_program_find_type(program, "/mob"),
        .atom_type = dm_program_find_type(program, "/atom"),
        .world_type = dm_program_find_type(program, "/world"),
        .words.type_macro = intern_string(pool, "__TYPE__"),
        .words.proc_macro = intern_string(pool, "__PROC__"),
        .words.implied_type_macro = intern_string(pool, "__IMPLIED_TYPE__"),
        .codes = g_new0(struct dm_code *, dm_program_get_proc_count(program)),
        .initializers = g_new0(struct dm_type_initializer *, dm_program_get_type_count(program)),
        .statics = g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_ptr_array_unref),
        .var_values = g_hash_table_new(nullptr, nullptr),
        .bindings = g_hash_table_new(nullptr, nullptr),
        .settings = g_hash_table_new(nullptr, nullptr),
        .declared_types = g_hash_table_new(nullptr, nullptr),
        .path_prefixes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
        .intrinsics = dm_create_intrinsics(program),
        .syntax_arenas = g_ptr_array_new_with_free_func((GDestroyNotify)arena_destroy),
    };
#define INTERN_KEYWORD(word) compiler->words.word = intern_string(pool, #word);
    DM_KEYWORDS(INTERN_KEYWORD)
#undef INTERN_KEYWORD
    collect_statics(compiler);
    return compiler;
}

void dm_compiler_destroy(struct dm_compiler *compiler)
{
    g_free(compiler->codes);
    g_free(compiler->initializers);
    g_hash_table_unref(compiler->statics);
    g_hash_table_unref(compiler->var_values);
    g_hash_table_unref(compiler->bindings);
    g_hash_table_unref(compiler->settings);
    g_hash_table_unref(compiler->declared_types);
    g_hash_table_unref(compiler->intrinsics);
    g_hash_table_unref(compiler->path_prefixes);
    g_ptr_array_unref(compiler->syntax_arenas);
    arena_destroy(compiler->arena);
    g_free(compiler);
}

void unit_release_syntax(const struct unit *unit, struct arena *arena)
{
    if (unit->keeps_syntax)
        g_ptr_array_add(unit->compiler->syntax_arenas, arena);
    else
        arena_destroy(arena);
}

struct dm_code *dm_compiler_get_code(struct dm_compiler *compiler, const struct dm_proc *proc)
{
    struct dm_code **code = &compiler->codes[proc->index];
    if (!*code) {
        const struct dm_code uncompiled = {
            .argument_capacity = -1,
            .is_built_in = proc->is_built_in,
            .proc = proc,
            .native = dm_find_native_proc(compiler->vm, proc),
        };
        *code = arena_memdup(compiler->arena, &uncompiled, sizeof uncompiled);
    }
    return *code;
}

static void declare_parameters(struct unit *unit, const struct dm_node *list)
{
    struct dm_named_register *parameters = arena_alloc(unit->arena, list->child_count * sizeof *parameters);
    for (uint32_t i = 0; i < list->child_count; i++) {
        const struct dm_node *node = list->children[i];
        const struct dm_origin origin = {DM_ORIGIN_PARAMETER, .index = (dm_register)i, .name = node->text,
                                         .source = unit_find_origin(unit, dm_node_get_child(node, 1))};
        const struct symbol local = {
            .name = node->text,
            .type = unit_get_declared_type(unit, node),
            .origin = arena_memdup(unit->arena, &origin, sizeof origin),
            .kind = SYMBOL_REGISTER,
            .index = (dm_register)i,
        };
        g_array_append_val(unit->locals, local);
        parameters[i] = (struct dm_named_register){local.name, local.origin, local.index};
    }
    unit->code->parameters = parameters;
    unit->code->parameter_count = list->child_count;
}

static void compile_defaults(struct unit *unit, const struct dm_node *list)
{
    for (uint32_t i = 0; i < list->child_count; i++) {
        const struct dm_node *value = dm_node_get_child(list->children[i], 1);
        if (!value || value->kind == DM_NODE_NULL)
            continue;
        struct label end = {};
        unit_emit_jump(unit, (struct dm_instruction){DM_CODE_JUMP_IF_NULL, DM_IS_NEGATED, .b = (dm_register)i}, &end);
        unit->implied_type = g_array_index(unit->locals, struct symbol, i).type;
        unit_compile_expression(unit, value, (dm_register)i);
        unit_bind_label(unit, &end);
    }
    unit->implied_type = nullptr;
}

static bool compile_proc(struct dm_compiler *compiler, struct dm_code *code, struct arena *arena, GError **error)
{
    const struct dm_proc *proc = code->proc;
    struct unit unit = unit_create_scope(compiler, proc->owner, proc);
    unit_begin(&unit, code, arena, proc->location);
    struct arena *syntax_arena = arena_create();
    const struct dm_node *body = dm_program_parse_body(compiler->program, proc, syntax_arena, &unit.error);
    if (proc->parameters->child_count > MAX_PARAMETER_COUNT)
        unit_fail(&unit, nullptr, "the proc has more than %d parameters", MAX_PARAMETER_COUNT);
    else
        declare_parameters(&unit, proc->parameters);
    if (body && !unit.error) {
        compile_defaults(&unit, proc->parameters);
        unit_compile_statement(&unit, body);
        unit_check_labels(&unit);
    }
    unit_release_syntax(&unit, syntax_arena);
    return unit_finish(&unit, error);
}

void dm_compile_proc(struct dm_compiler *compiler, struct dm_code *code)
{
    compile_proc(compiler, code, compiler->arena, nullptr);
}

static struct unit begin_anonymous_unit(struct dm_compiler *compiler, struct arena *arena, const struct dm_type *type,
                                        struct source_location location)
{
    struct unit unit = unit_create_scope(compiler, type, nullptr);
    unit_begin(&unit, arena_alloc(arena, sizeof(struct dm_code)), arena, location);
    return unit;
}

static bool is_global(const struct dm_compiler *compiler, const struct dm_var *var)
{
    return var->proc || var->owner == compiler->root || var->declaration->node->flags & DM_FLAG_STATIC;
}

/* Compiles the assignment of its initial value to `var`. */
static void compile_var(struct unit *unit, const struct dm_var *var)
{
    unit->type = var->owner;
    unit->proc = var->proc;
    unit_begin_site(unit, var->node)->value = unit_find_origin(unit, dm_node_get_child(var->node, 1));
    const int top = unit->top;
    const dm_register value = unit_allocate(unit, 1);
    unit_compile_initial_value(unit, var->node, unit_get_declared_type(unit, var->declaration->node), value);
    struct target target = {TARGET_GLOBAL, .global = var->declaration};
    if (!is_global(unit->compiler, var))
        target = (struct target){TARGET_VAR, DM_REGISTER_SRC, .binding = unit_bind_var(unit, var->name, var)};
    unit_emit_store(unit, &target, value, DM_CONSUMES_A);
    unit->top = top;
}

static bool needs_code(struct dm_compiler *compiler, const struct dm_var *var)
{
    dm_value value;
    return !dm_compiler_evaluate_var(compiler, var, &value);
}

/* `parent` is null for a type that has none. */
static struct dm_type_initializer *derive_initializer(struct dm_compiler *compiler, const struct dm_type *type,
                                                      struct dm_type_initializer *parent)
{
    g_autoptr(GPtrArray) vars = g_ptr_array_new();
    for (uint32_t i = 0; parent && i < parent->var_count; i++)
        if (dm_type_find_var(compiler->program, type, parent->vars[i]->name) == parent->vars[i])
            g_ptr_array_add(vars, (void *)(uintptr_t)parent->vars[i]);
    const uint32_t inherited_count = vars->len;
    for (const struct dm_var *var = type->vars; var; var = var->next)
        if (!is_global(compiler, var) && needs_code(compiler, var) &&
            dm_type_find_var(compiler->program, type, var->name) == var)
            g_ptr_array_add(vars, (void *)(uintptr_t)var);
    if (parent && inherited_count == parent->var_count && vars->len == inherited_count)
        return parent;
    struct dm_type_initializer *initializer =
        arena_alloc(compiler->arena, sizeof *initializer + vars->len * sizeof *initializer->vars);
    for (; initializer->var_count < vars->len; initializer->var_count++)
        initializer->vars[initializer->var_count] = vars->pdata[initializer->var_count];
    return initializer;
}

static struct dm_type_initializer *get_initializer(struct dm_compiler *compiler, const struct dm_type *type)
{
    /* The ancestors come first, without recursion, since a chain of parent_type may be of any length. */
    while (!compiler->initializers[type->index]) {
        const struct dm_type *base = type;
        while (base->parent && !compiler->initializers[base->parent->index])
            base = base->parent;
        struct dm_type_initializer *parent = base->parent ? compiler->initializers[base->parent->index] : nullptr;
        compiler->initializers[base->index] = derive_initializer(compiler, base, parent);
    }
    return compiler->initializers[type->index];
}

struct dm_code *dm_compile_initializer(struct dm_compiler *compiler, const struct dm_type *type)
{
    struct dm_type_initializer *initializer = get_initializer(compiler, type);
    if (initializer->code || initializer->var_count == 0)
        return initializer->code;
    struct unit unit = begin_anonymous_unit(compiler, compiler->arena, type, initializer->vars[0]->node->location);
    for (uint32_t i = 0; i < initializer->var_count; i++)
        compile_var(&unit, initializer->vars[i]);
    unit_finish(&unit, nullptr);
    return initializer->code = unit.code;
}

static void compile_override(struct unit *unit, const struct dm_node *assignment)
{
    const struct dm_node *name = assignment->children[0];
    const struct dm_var *var = name->text ? dm_type_find_var(unit->program, unit->type, name->text) : nullptr;
    if (var && var->declaration->node->flags & DM_FLAG_CONST)
        return;
    unit_compile_statement(unit, assignment);
}

struct dm_code *dm_compile_overrides(struct dm_compiler *compiler, struct dm_modified_type *modified)
{
    if (modified->compiled)
        return modified->compiled;
    const struct dm_node *node = modified->node;
    struct unit unit = begin_anonymous_unit(compiler, compiler->arena, modified->type, node->location);
    for (uint32_t i = 1; i < node->child_count; i++)
        compile_override(&unit, node->children[i]);
    unit_finish(&unit, nullptr);
    return modified->compiled = unit.code;
}

/* Declares the const locals in `node`, which the initializer of a static var in the same proc may use. */
static void declare_local_constants(struct unit *unit, const struct dm_node *node)
{
    const struct dm_node *value = dm_node_get_child(node, 1);
    struct symbol local = {.name = node->text, .kind = SYMBOL_CONSTANT};
    if (node->kind == DM_NODE_VAR && node->flags & DM_FLAG_CONST && value && unit_evaluate(unit, value, &local.value))
        g_array_append_val(unit->locals, local);
    for (uint32_t i = 0; node->kind >= DM_NODE_BLOCK && i < node->child_count; i++)
        if (node->children[i])
            declare_local_constants(unit, node->children[i]);
}

static struct dm_code *compile_lone_var(struct dm_compiler *compiler, const struct dm_var *var, struct arena *arena,
                                        GError **error)
{
    struct unit unit = begin_anonymous_unit(compiler, arena, var->owner, var->node->location);
    if (var->proc) {
        struct arena *syntax_arena = arena_create();
        const struct dm_node *body = dm_program_parse_body(compiler->program, var->proc, syntax_arena, nullptr);
        if (body)
            declare_local_constants(&unit, body);
        unit_release_syntax(&unit, syntax_arena);
    }
    compile_var(&unit, var);
    unit_finish(&unit, error);
    return unit.code;
}

struct dm_code *dm_compile_global(struct dm_compiler *compiler, const struct dm_var *var)
{
    return compile_lone_var(compiler, var, compiler->arena, nullptr);
}

struct dm_code *dm_compile_expression(struct dm_compiler *compiler, const struct dm_proc *proc,
                                      const struct dm_node *expression)
{
    struct dm_node *statement = arena_alloc(compiler->arena, sizeof *statement + sizeof(struct dm_node *));
    *statement = (struct dm_node){.kind = DM_NODE_RETURN, .child_count = 1, .location = expression->location};
    statement->children[0] = expression;
    struct unit unit = begin_anonymous_unit(compiler, compiler->arena, proc->owner, expression->location);
    unit_compile_statement(&unit, statement);
    return unit_finish(&unit, nullptr) ? unit.code : nullptr;
}

static void record_script_vars(struct unit *unit)
{
    struct dm_named_register *vars = arena_alloc(unit->arena, unit->locals->len * sizeof *vars);
    for (uint32_t i = 0; i < unit->locals->len; i++) {
        const struct symbol *local = &g_array_index(unit->locals, struct symbol, i);
        if (local->kind == SYMBOL_REGISTER)
            vars[unit->code->script_var_count++] = (struct dm_named_register){local->name, .index = local->index};
    }
    unit->code->script_vars = vars;
}

struct dm_code *dm_compile_script(struct dm_compiler *compiler, const char *text, const char *file, GError **error)
{
    const struct dm_node *body = dm_program_parse_statements(compiler->program, text, file, compiler->arena, error);
    if (!body)
        return nullptr;
    struct unit unit = begin_anonymous_unit(compiler, compiler->arena, compiler->root, body->location);
    unit_compile_statements(&unit, body);
    unit_check_labels(&unit);
    record_script_vars(&unit);
    return unit_finish(&unit, error) ? unit.code : nullptr;
}

static void check_var(struct dm_compiler *compiler, const struct dm_var *var, GPtrArray *errors)
{
    if (!needs_code(compiler, var))
        return;
    g_autoptr(arena_type) arena = arena_create();
    GError *error = nullptr;
    compile_lone_var(compiler, var, arena, &error);
    if (error)
        g_ptr_array_add(errors, error);
}

void dm_compile_everything(struct dm_compiler *compiler, GPtrArray *errors)
{
    const struct dm_program *program = compiler->program;
    for (uint32_t i = 0; i < dm_program_get_proc_count(program); i++) {
        g_autoptr(arena_type) arena = arena_create();
        const struct dm_proc *proc = dm_program_get_proc(program, i);
        struct dm_code code = {.is_built_in = proc->is_built_in, .proc = proc};
        GError *error = nullptr;
        if (!compile_proc(compiler, &code, arena, &error))
            g_ptr_array_add(errors, error);
    }
    for (uint32_t i = 0; i < dm_program_get_global_count(program); i++)
        check_var(compiler, dm_program_get_global(program, i), errors);
    for (uint32_t i = 0; i < dm_program_get_type_count(program); i++)
        for (const struct dm_var *var = dm_program_get_type(program, i)->vars; var; var = var->next)
            if (!is_global(compiler, var))
                check_var(compiler, var, errors);
}
