#include "engine/dm/program_private.h"

static guint hash_member(const struct dm_type *owner, const char *name)
{
    return (guint)(((uintptr_t)owner * 31 + (uintptr_t)name) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

static guint hash_var(const void *key)
{
    const struct dm_var *var = key;
    return hash_member(var->owner, var->name);
}

static gboolean vars_equal(const void *first, const void *second)
{
    const struct dm_var *a = first;
    const struct dm_var *b = second;
    return a->owner == b->owner && a->name == b->name;
}

static guint hash_proc(const void *key)
{
    const struct dm_proc *proc = key;
    return hash_member(proc->owner, proc->name);
}

static gboolean procs_equal(const void *first, const void *second)
{
    const struct dm_proc *a = first;
    const struct dm_proc *b = second;
    return a->owner == b->owner && a->name == b->name;
}

/* Paths are long, so this reads eight bytes at a time, where g_str_hash reads one. */
static guint hash_path(const void *key)
{
    const char *path = key;
    const size_t length = strlen(path);
    uint64_t hash = length, word;
    if (length < sizeof word)
        return g_str_hash(path);
    for (size_t offset = 0; offset < length; offset += sizeof word) {
        memcpy(&word, path + MIN(offset, length - sizeof word), sizeof word);
        hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return (guint)hash;
}

static GPtrArray *create_string_array(void)
{
    return g_ptr_array_new_null_terminated(1, g_free, TRUE);
}

struct dm_program *program_create(const char *directory, const struct dm_load_options *options)
{
    struct dm_program *program = g_new(struct dm_program, 1);
    *program = (struct dm_program){
        .arena = arena_create(),
        .pool = intern_pool_create(),
        .macros = macro_table_create(),
        .vfs = vfs_ref(options->vfs),
        .directory = g_strdup(directory),
        .types_by_path = g_hash_table_new(hash_path, g_str_equal),
        .vars_by_name = g_hash_table_new(hash_var, vars_equal),
        .procs_by_name = g_hash_table_new(hash_proc, procs_equal),
        .types = g_ptr_array_new(),
        .procs = g_ptr_array_new(),
        .globals = g_ptr_array_new(),
        .maps = create_string_array(),
        .file_dirs = create_string_array(),
        .skins = create_string_array(),
        .errors = create_string_array(),
        .skips_bodies = options->skips_bodies,
        .warnings = options->warnings,
        .vars = g_ptr_array_new(),
        .member_buffer.bytes = g_string_new(nullptr),
        .parent_assignments = g_array_new(FALSE, FALSE, sizeof(struct parent_assignment)),
        .built_in_vars = g_hash_table_new(nullptr, nullptr),
        .stored_names = g_hash_table_new(nullptr, nullptr),
        .is_in_prelude = true,
    };
    for (const char *const *name = options->stored_vars; name && *name; name++)
        g_hash_table_add(program->stored_names, (void *)(uintptr_t)intern_string(program->pool, *name));
    program->root = program_declare_type(program, "", NO_LOCATION);
    program->root->is_mentioned = true;
    return program;
}

void dm_program_destroy(struct dm_program *program)
{
    if (!program)
        return;
    GPtrArray *const arrays[] = {program->types,     program->procs, program->globals, program->maps,
                                 program->file_dirs, program->skins, program->errors,  program->vars};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_ptr_array_unref(arrays[i]);
    g_array_unref(program->parent_assignments);
    g_string_free(program->member_buffer.bytes, TRUE);
    g_hash_table_unref(program->stored_names);
    g_hash_table_unref(program->built_in_vars);
    g_hash_table_unref(program->procs_by_name);
    g_hash_table_unref(program->vars_by_name);
    g_hash_table_unref(program->types_by_path);
    g_free(program->directory);
    vfs_unref(program->vfs);
    macro_table_destroy(program->macros);
    intern_pool_destroy(program->pool);
    arena_destroy(program->arena);
    g_free(program);
}

static void add_init_entry(const struct dm_program *program, struct type_node *type, struct init_entry entry)
{
    if (program->skips_bodies)
        return;
    struct init_entry *copy = arena_memdup(program->arena, &entry, sizeof entry);
    /* The global vars are one node of BYOND's tree, which is where the project declares the first of them. */
    const bool is_global = type == program->root && entry.var && !entry.var->proc;
    struct init_entry *previous = is_global && type->last_global_entry ? type->last_global_entry : type->last_entry;
    struct init_entry **link = previous ? &previous->next : &type->first_entry;
    copy->next = *link;
    *link = copy;
    if (!copy->next)
        type->last_entry = copy;
    if (is_global)
        type->last_global_entry = copy;
}

static struct type_node *create_type(struct dm_program *program, const char *path, struct source_location location)
{
    struct type_node *type = arena_alloc(program->arena, sizeof *type);
    const char *last_slash = strrchr(path, '/');
    if (last_slash)
        type->path_parent = program_declare_type(
            program, intern_string_len(program->pool, path, (size_t)(last_slash - path)), location);
    type->type = (struct dm_type){.path = intern_string(program->pool, path), .location = location};
    g_hash_table_insert(program->types_by_path, (void *)(uintptr_t)type->type.path, type);
    g_ptr_array_add(program->types, type);
    return type;
}

struct type_node *program_declare_type(struct dm_program *program, const char *path, struct source_location location)
{
    struct type_node *type = g_hash_table_lookup(program->types_by_path, path);
    if (!type)
        type = create_type(program, path, location);
    for (struct type_node *node = type; !program->is_in_prelude && !node->is_mentioned; node = node->path_parent) {
        node->is_mentioned = true;
        add_init_entry(program, node->path_parent, (struct init_entry){.subtype = node});
    }
    return type;
}

void program_add_var(struct dm_program *program, struct type_node *type, const struct dm_proc *proc,
                     const struct dm_node *node, bool is_declaration)
{
    struct dm_var *var = arena_alloc(program->arena, sizeof *var);
    *var = (struct dm_var){.name = node->text,
                           .owner = &type->type,
                           .declaration = is_declaration ? var : nullptr,
                           .proc = proc,
                           .node = node};
    if (program->is_in_prelude)
        g_hash_table_add(program->built_in_vars, var);
    if (node->flags & DM_FLAG_STATIC && program->is_in_prelude)
        g_ptr_array_add(program->globals, var);
    else if (node->flags & DM_FLAG_STATIC)
        add_init_entry(program, type, (struct init_entry){.var = var});
    if (proc)
        return;
    *(type->last_var ? &type->last_var->next : &type->type.vars) = var;
    type->last_var = var;
    g_ptr_array_add(program->vars, var);
}

struct dm_proc *program_add_proc(const struct dm_program *program, struct type_node *type, const char *name,
                                 const char *keyword, struct source_location location)
{
    struct dm_proc *proc = arena_alloc(program->arena, sizeof *proc);
    *proc = (struct dm_proc){.name = name,
                             .owner = &type->type,
                             .declaration = keyword ? proc : nullptr,
                             .location = location,
                             .index = program->procs->len,
                             .is_verb = keyword && *keyword == 'v',
                             .is_built_in = program->is_in_prelude};
    if (!program->skips_bodies) {
        g_autofree char *path =
            g_strconcat(type->type.path, "/", keyword ? keyword : "", keyword ? "/" : "", name, nullptr);
        proc->path = intern_string(program->pool, path);
    }
    *(type->last_proc ? &type->last_proc->next : &type->type.procs) = proc;
    type->last_proc = proc;
    g_ptr_array_add(program->procs, proc);
    return proc;
}

const struct dm_var *dm_type_find_var(const struct dm_program *program, const struct dm_type *type, const char *name)
{
    const uint64_t bits = get_name_filter(name);
    const struct dm_var *found = nullptr;
    for (struct dm_var key = {.name = name, .owner = type}; key.owner && !found; key.owner = key.owner->parent)
        if ((((const struct type_node *)key.owner)->var_filter & bits) == bits)
            found = g_hash_table_lookup(program->vars_by_name, &key);
    return found;
}

const struct dm_proc *dm_type_find_proc(const struct dm_program *program, const struct dm_type *type, const char *name)
{
    const uint64_t bits = get_name_filter(name);
    const struct dm_proc *found = nullptr;
    for (struct dm_proc key = {.name = name, .owner = type}; key.owner && !found; key.owner = key.owner->parent)
        if ((((const struct type_node *)key.owner)->proc_filter & bits) == bits)
            found = g_hash_table_lookup(program->procs_by_name, &key);
    return found;
}

const struct dm_var_source *dm_type_get_var_sources(const struct dm_type *type)
{
    return ((const struct type_node *)type)->sources;
}

const char *dm_type_get_parent_error(const struct dm_type *type)
{
    return ((const struct type_node *)type)->parent_error;
}

struct intern_pool *dm_program_get_pool(const struct dm_program *program)
{
    return program->pool;
}

const struct dm_type *dm_program_find_type(const struct dm_program *program, const char *path)
{
    return g_hash_table_lookup(program->types_by_path, path);
}

uint32_t dm_program_get_type_count(const struct dm_program *program)
{
    return program->types->len;
}

const struct dm_type *dm_program_get_type(const struct dm_program *program, uint32_t index)
{
    return program->types->pdata[index];
}

uint32_t dm_program_get_proc_count(const struct dm_program *program)
{
    return program->procs->len;
}

const struct dm_proc *dm_program_get_proc(const struct dm_program *program, uint32_t index)
{
    return program->procs->pdata[index];
}

uint32_t dm_program_get_global_count(const struct dm_program *program)
{
    return program->globals->len;
}

const struct dm_var *dm_program_get_global(const struct dm_program *program, uint32_t index)
{
    return program->globals->pdata[index];
}

const char *dm_program_get_directory(const struct dm_program *program)
{
    return program->directory;
}

const char *const *dm_program_get_errors(const struct dm_program *program)
{
    return (const char *const *)program->errors->pdata;
}

const char *const *dm_program_get_maps(const struct dm_program *program)
{
    return (const char *const *)program->maps->pdata;
}

const char *const *dm_program_get_file_dirs(const struct dm_program *program)
{
    return (const char *const *)program->file_dirs->pdata;
}

const char *const *dm_program_get_skins(const struct dm_program *program)
{
    return (const char *const *)program->skins->pdata;
}

struct macro_table *dm_program_get_macros(const struct dm_program *program)
{
    return program->macros;
}
