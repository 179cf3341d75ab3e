/* Completes a program after its declarations have been parsed. */
#include "engine/base/limits.h"
#include "engine/dm/program_private.h"

static struct type_node *find_type(const struct dm_program *program, const char *path)
{
    return g_hash_table_lookup(program->types_by_path, path);
}

static struct type_node *get_default_parent(const struct dm_program *program, const struct type_node *type)
{
    static const char *const parents[][2] = {
        {"/obj", "/atom/movable"},
        {"/mob", "/atom/movable"},
        {"/turf", "/atom"},
        {"/area", "/atom"},
        {"/datum"},
        {"/list"},
        {"/alist"},
        {"/world"},
        {"/client"},
        {"/savefile"},
        {"/dm_filter"},
    };
    if (type->path_parent != program->root)
        return type->path_parent;
    for (size_t i = 0; i < G_N_ELEMENTS(parents); i++) {
        if (strcmp(type->type.path, parents[i][0]) == 0)
            return parents[i][1] ? find_type(program, parents[i][1]) : nullptr;
    }
    return find_type(program, "/datum");
}

/* Resolves an absolute `path`, or searches upward from `scope` for one that starts with a period. */
static struct type_node *resolve_path(const struct dm_program *program, const struct type_node *scope, const char *path)
{
    struct type_node *found = path[0] == '/' ? find_type(program, path) : nullptr;
    for (; path[0] == '.' && scope && !found; scope = scope->path_parent) {
        g_autofree char *candidate = g_strconcat(scope->type.path, "/", path + 1, nullptr);
        found = find_type(program, candidate);
    }
    return found;
}

/* Returns the text of `value` if it is a path or the name of a global constant; otherwise "". */
static const char *get_constant_path(const struct dm_program *program, const struct dm_node *value)
{
    const struct dm_var_source *source = value->kind == DM_NODE_NAME ? program->root->sources : nullptr;
    while (source && (source->name != value->text || !source->is_const))
        source = source->previous;
    return source ? source->text : value->kind == DM_NODE_PATH ? value->text : "";
}

/* Returns the reason why `parent` cannot be the parent of `type`, or null. */
static const char *validate_parent(const struct type_node *type, const struct type_node *parent)
{
    if (!parent)
        return "the project has no such type";
    for (int depth = 0; parent; parent = parent->parent, depth++) {
        if (parent == type)
            return "the type would be its own ancestor";
        if (depth > LIMIT_NESTING)
            return "the type would have more than 256 ancestors";
    }
    return nullptr;
}

static void link_parents(const struct dm_program *program)
{
    for (guint i = 0; i < program->types->len; i++) {
        struct type_node *type = program->types->pdata[i];
        type->parent = get_default_parent(program, type);
    }
    for (guint i = 0; i < program->parent_assignments->len; i++) {
        const struct parent_assignment *assignment =
            &g_array_index(program->parent_assignments, struct parent_assignment, i);
        const struct dm_node *value = assignment->value;
        struct type_node *parent = resolve_path(program, assignment->type, get_constant_path(program, value));
        const char *reason = assignment->type->parent_error = validate_parent(assignment->type, parent);
        if (!reason)
            assignment->type->parent = parent;
        else if (!program->skips_bodies)
            warnings_add_problem(program->warnings, LOAD_BAD_VALUE, "parent_type", value->location,
                                 "this parent_type is ignored: %s", reason);
    }
}

/* Sorts the types in preorder. For this purpose, the root is the parent of the types that have none. */
static void number_types(const struct dm_program *program)
{
    GPtrArray *types = program->types;
    for (guint i = types->len; i-- > 1;) {
        struct type_node *type = types->pdata[i];
        struct type_node *parent = type->parent ? type->parent : program->root;
        type->type.parent = type->parent ? &type->parent->type : nullptr;
        type->next_sibling = parent->first_child;
        parent->first_child = type;
    }
    uint32_t count = 1;
    for (struct type_node *type = program->root->first_child; type;) {
        type->type.index = count;
        types->pdata[count++] = type;
        struct type_node *next = type->first_child;
        for (; !next && type; type = type->parent) {
            type->type.subtype_count = count - 1 - type->type.index;
            next = type->next_sibling;
        }
        type = next;
    }
}

/* BYOND initializes static vars in preorder of the tree of paths. */
static void list_globals(const struct dm_program *program, const struct type_node *type)
{
    for (const struct init_entry *entry = type->first_entry; entry; entry = entry->next) {
        if (entry->var)
            g_ptr_array_add(program->globals, entry->var);
        else
            list_globals(program, entry->subtype);
    }
}

static void report_member(const struct dm_program *program, struct source_location location, const char *kind,
                          const char *name, bool is_duplicate)
{
    warnings_add_problem(program->warnings, LOAD_BAD_SYNTAX, nullptr, location, "the %s %s is %s", kind, name,
                         is_duplicate ? "already declared" : "not declared for this type");
}

/* An undeclared var becomes a declaration. A project may declare a name that a later BYOND made built-in. */
static void link_var(const struct dm_program *program, struct dm_var *var)
{
    struct type_node *owner = program->types->pdata[var->owner->index];
    const struct dm_var *inherited = dm_type_find_var(program, var->owner, var->name);
    const struct dm_var *declaration = inherited ? inherited->declaration : nullptr;
    const bool is_declaration = var->declaration != nullptr;
    /* A built-in declaration and a project's declaration of the same name are separate vars. */
    if (is_declaration && g_hash_table_contains(program->built_in_vars, var) !=
                              g_hash_table_contains(program->built_in_vars, declaration))
        declaration = nullptr;
    if (is_declaration ? declaration && !g_hash_table_contains(program->built_in_vars, declaration) : !declaration)
        report_member(program, var->node->location, "var", var->name, is_declaration);
    const bool is_static = var->node->flags & DM_FLAG_STATIC;
    if (declaration && (!is_declaration || !(is_static || declaration->node->flags & DM_FLAG_STATIC))) {
        var->declaration = declaration;
        var->slot = declaration->slot;
    } else if (owner == program->root && !is_static) {
        var->declaration = var;
        var->slot = program->globals->len;
        g_ptr_array_add(program->globals, var);
    } else {
        var->declaration = var;
        var->slot = is_static ? var->slot : owner->type.slot_count++;
    }
    owner->var_filter |= get_name_filter(var->name);
    g_hash_table_add(program->vars_by_name, var);
}

/* The sort keys order members by owner, with declarations before overrides. */
static uint32_t get_var_key(const void *member)
{
    const struct dm_var *var = member;
    return 2 * var->owner->index + !var->declaration;
}

static uint32_t get_proc_key(const void *member)
{
    const struct dm_proc *proc = member;
    return 2 * proc->owner->index + !proc->declaration;
}

/* Returns a copy of `members`, stably sorted by counting. */
static GPtrArray *sort_members(const struct dm_program *program, const GPtrArray *members,
                               uint32_t (*get_key)(const void *member))
{
    const uint32_t key_count = 2 * program->types->len;
    g_autofree uint32_t *starts = g_new0(uint32_t, key_count + 1);
    for (guint i = 0; i < members->len; i++)
        starts[get_key(members->pdata[i]) + 1]++;
    for (uint32_t key = 0; key < key_count; key++)
        starts[key + 1] += starts[key];
    GPtrArray *sorted = g_ptr_array_new();
    g_ptr_array_set_size(sorted, (gint)members->len);
    for (guint i = 0; i < members->len; i++)
        sorted->pdata[starts[get_key(members->pdata[i])]++] = members->pdata[i];
    return sorted;
}

static void link_vars(const struct dm_program *program)
{
    list_globals(program, program->root);
    for (guint i = 0; i < program->globals->len; i++)
        ((struct dm_var *)program->globals->pdata[i])->slot = i;
    g_autoptr(GPtrArray) vars = sort_members(program, program->vars, get_var_key);
    guint var_index = 0;
    for (guint i = 0; i < program->types->len; i++) {
        struct dm_type *type = program->types->pdata[i];
        type->slot_count = type->parent ? type->parent->slot_count : 0;
        while (var_index < vars->len && ((struct dm_var *)vars->pdata[var_index])->owner == type)
            link_var(program, vars->pdata[var_index++]);
    }
}

static void link_proc(const struct dm_program *program, struct dm_proc *proc)
{
    const struct dm_proc *inherited = dm_type_find_proc(program, proc->owner, proc->name);
    const bool is_declaration = proc->declaration != nullptr;
    /* A preset overrides procs that only some projects have. */
    if (!proc->is_built_in && (is_declaration ? inherited && !inherited->declaration->is_built_in : !inherited))
        report_member(program, proc->location, "proc", proc->name, is_declaration);
    const bool is_global = proc->owner == &program->root->type;
    const bool is_override = inherited && !(is_global && is_declaration);
    proc->overridden = is_override ? inherited : nullptr;
    proc->declaration = is_override ? inherited->declaration : proc;
    proc->is_verb |= proc->declaration->is_verb;
    /* On one type the last definition is called first, even if it is the declaration. */
    if (is_override && !is_declaration && inherited->owner == proc->owner && inherited->index > proc->index) {
        struct dm_proc *later = program->procs->pdata[inherited->index];
        proc->overridden = later->overridden;
        later->overridden = proc;
        return;
    }
    ((struct type_node *)program->types->pdata[proc->owner->index])->proc_filter |= get_name_filter(proc->name);
    /* BYOND accepts an override of a global proc, but never calls it. */
    if (!is_global || !is_override || proc->is_built_in)
        g_hash_table_add(program->procs_by_name, proc);
}

void program_link(struct dm_program *program)
{
    program_flush_members(program);
    link_parents(program);
    number_types(program);
    if (program->skips_bodies)
        return;
    link_vars(program);
    g_autoptr(GPtrArray) procs = sort_members(program, program->procs, get_proc_key);
    for (guint i = 0; i < procs->len; i++)
        link_proc(program, procs->pdata[i]);
}
