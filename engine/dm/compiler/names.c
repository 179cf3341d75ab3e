/* Resolves names, paths and declared types. */
#include "engine/dm/compiler/unit.h"

static const struct dm_type *find_type(const struct unit *unit, const char *path)
{
    return dm_program_find_type(unit->program, path);
}

static const struct dm_proc *find_proc(const struct unit *unit, const struct dm_type *type, const char *name)
{
    return dm_type_find_proc(unit->program, type, intern_string(dm_program_get_pool(unit->program), name));
}

/* Resolves the absolute `path` of a type or a proc. A path that ends in /proc or /verb is its own text. */
static bool resolve_absolute_path(struct unit *unit, const char *path, dm_value *value)
{
    const struct dm_type *type = find_type(unit, path);
    *value = dm_from_pointer(DM_KIND_TYPE, type);
    const char *name = strrchr(path, '/');
    if (type || !name)
        return type != nullptr;
    g_autofree char *owner = g_strndup(path, name++ - path);
    if (g_str_equal(name, "proc") || g_str_equal(name, "verb")) {
        *value = dm_create_string(unit->vm, path);
        return find_type(unit, owner) != nullptr;
    }
    const bool is_declaration = g_str_has_suffix(owner, "/proc") || g_str_has_suffix(owner, "/verb");
    if (is_declaration)
        owner[strlen(owner) - strlen("/proc")] = '\0';
    type = find_type(unit, owner);
    const struct dm_proc *proc = type ? find_proc(unit, type, name) : nullptr;
    if (proc && is_declaration)
        proc = dm_type_find_proc(unit->program, proc->declaration->owner, proc->name);
    *value = dm_from_pointer(DM_KIND_PROC, proc);
    return proc != nullptr;
}

/* Implements the `.` operator: appends `suffix` to the longest prefix of `path` with which it exists. */
static bool search_upward(struct unit *unit, GString *path, const char *suffix)
{
    for (;;) {
        const size_t length = path->len;
        g_string_append_printf(path, "%s%s", *suffix == '/' || !*suffix ? "" : "/", suffix);
        dm_value value;
        if (resolve_absolute_path(unit, path->str, &value))
            return true;
        g_string_truncate(path, length);
        if (length == 0)
            return false;
        g_string_truncate(path, strrchr(path->str, '/') - path->str);
    }
}

/* Implements the `:` operator: extends `path` to the first type or proc below it that ends with `suffix`. */
static bool search_downward(struct unit *unit, GString *path, const char *suffix)
{
    g_autofree char *prefix = g_strconcat(path->str, "/", nullptr);
    g_autofree char *ending = g_strconcat("/", suffix, nullptr);
    const uint32_t type_count = dm_program_get_type_count(unit->program);
    for (uint32_t i = 0; i < type_count + dm_program_get_proc_count(unit->program); i++) {
        const char *candidate = i < type_count ? dm_program_get_type(unit->program, i)->path
                                               : dm_program_get_proc(unit->program, i - type_count)->path;
        if (g_str_has_prefix(candidate, prefix) && g_str_has_suffix(candidate, ending)) {
            g_string_assign(path, candidate);
            return true;
        }
    }
    return false;
}

bool unit_resolve_path(struct unit *unit, const struct dm_node *node, dm_value *value)
{
    const char *text = node->text;
    if (*text == '/' && !strpbrk(text, ".:") && resolve_absolute_path(unit, text, value))
        return true;
    g_autoptr(GString) path = g_string_new(*text == '.' ? unit->type->path : *text == '/' || *text == ':' ? "" : "/");
    const size_t head_length = strcspn(text, ".:");
    g_string_append_len(path, text, (gssize)head_length);
    if (path->len > 0 && path->str[path->len - 1] == '/')
        g_string_truncate(path, path->len - 1);
    for (text += head_length; *text;) {
        const char separator = *text++;
        g_autofree char *suffix = g_strndup(text, strcspn(text, ".:"));
        text += strlen(suffix);
        if (!(separator == '.' ? search_upward(unit, path, suffix) : search_downward(unit, path, suffix)))
            return false;
    }
    return resolve_absolute_path(unit, path->str, value);
}

const struct dm_type *unit_get_declared_type(struct unit *unit, const struct dm_node *node)
{
    const struct dm_node *path = dm_node_get_child(node, 0);
    if (!path)
        return nullptr;
    const struct dm_type *type = g_hash_table_lookup(unit->compiler->declared_types, path->text);
    if (type)
        return type;
    dm_value value;
    /* var/list/obj/items is a list. */
    if (g_str_has_prefix(path->text, "/list/"))
        type = unit->compiler->list_type;
    else if (unit_resolve_path(unit, path, &value) && dm_get_kind(value) == DM_KIND_TYPE)
        type = dm_get_pointer(value);
    if (type && *path->text == '/')
        g_hash_table_insert(unit->compiler->declared_types, (void *)(uintptr_t)path->text, (void *)(uintptr_t)type);
    return type;
}

static struct symbol describe_var(struct unit *unit, const struct dm_var *var)
{
    if (!var)
        return (struct symbol){};
    const struct dm_var *declaration = var->declaration;
    const bool is_global =
        declaration->proc || declaration->owner == unit->compiler->root || declaration->node->flags & DM_FLAG_STATIC;
    struct symbol symbol = {
        .name = var->name,
        .type = unit_get_declared_type(unit, declaration->node),
        .var = var,
        .kind = is_global ? SYMBOL_GLOBAL : SYMBOL_FIELD,
    };
    /* A native var, such as `type`, may be const and have no value. */
    if (declaration->node->flags & DM_FLAG_CONST && dm_node_get_child(var->node, 1) &&
        dm_compiler_evaluate_var(unit->compiler, var, &symbol.value))
        symbol.kind = SYMBOL_CONSTANT;
    return symbol;
}

/* The `loc` of a turf is an /area, although /atom declares it. */
static struct symbol find_var(struct unit *unit, const struct dm_type *type, const char *name)
{
    struct symbol symbol = describe_var(unit, type ? dm_type_find_var(unit->program, type, name) : nullptr);
    if (type && symbol.kind == SYMBOL_FIELD && strcmp(name, "loc") == 0 &&
        dm_type_is_subtype(type, dm_program_find_type(unit->program, "/turf")))
        symbol.type = dm_program_find_type(unit->program, "/area");
    return symbol;
}

static const struct symbol *find_local(const struct unit *unit, const char *name, bool is_pending)
{
    for (uint32_t i = unit->locals ? unit->locals->len : 0; i-- > 0;) {
        const struct symbol *local = &g_array_index(unit->locals, struct symbol, i);
        if (local->name == name && local->is_pending == is_pending)
            return local;
    }
    return nullptr;
}

static struct symbol find_static(struct unit *unit, const char *name)
{
    const GPtrArray *statics = unit->proc ? g_hash_table_lookup(unit->compiler->statics, unit->proc) : nullptr;
    for (uint32_t i = 0; statics && i < statics->len; i++) {
        const struct dm_var *var = statics->pdata[i];
        if (var->name == name)
            return describe_var(unit, var);
    }
    return (struct symbol){};
}

static struct symbol find_proc_var(const struct unit *unit, const char *name)
{
    const struct dm_compiler *compiler = unit->compiler;
    if (name == unit->words->src) {
        const struct dm_type *type = unit->type == compiler->root ? nullptr : unit->type;
        return (struct symbol){.kind = SYMBOL_REGISTER, .index = DM_REGISTER_SRC, .type = type};
    }
    if (name == unit->words->usr)
        return (struct symbol){.kind = SYMBOL_REGISTER, .index = DM_REGISTER_USR, .type = compiler->mob_type};
    if (name == unit->words->args)
        return (struct symbol){.kind = SYMBOL_SPECIAL, .index = DM_SPECIAL_ARGS, .type = compiler->list_type};
    if (name == unit->words->world)
        return (struct symbol){.kind = SYMBOL_WORLD, .type = compiler->world_type};
    return (struct symbol){};
}

/* Resolves the names that any var of the project hides. */
static struct symbol find_fallback(struct unit *unit, const char *name)
{
    const struct dm_keywords *words = unit->words;
    if (name == words->callee || name == words->caller)
        return (struct symbol){.kind = SYMBOL_SPECIAL,
                               .index = name == words->callee ? DM_SPECIAL_CALLEE : DM_SPECIAL_CALLER};
    if (name == words->vars || name == words->global)
        return (struct symbol){
            .kind = SYMBOL_SPECIAL, .index = DM_SPECIAL_GLOBAL_VARS, .type = unit->compiler->list_type};
    struct symbol symbol = {.kind = SYMBOL_CONSTANT};
    if (name == words->type_macro)
        symbol.value = dm_from_pointer(DM_KIND_TYPE, unit->type == unit->compiler->root ? nullptr : unit->type);
    else if (name == words->proc_macro)
        symbol.value = dm_from_pointer(DM_KIND_PROC, unit->proc);
    else if (name == words->implied_type_macro)
        symbol.value = dm_from_pointer(DM_KIND_TYPE, unit->implied_type);
    else if (!find_local(unit, name, true))
        return find_static(unit, name);
    return symbol;
}

struct symbol unit_resolve_name(struct unit *unit, const char *name)
{
    const struct symbol *local = find_local(unit, name, false);
    if (local)
        return *local;
    struct symbol symbol = find_proc_var(unit, name);
    /* Outside the body of its proc, a static var's initializer sees the proc's other static vars. */
    if (!symbol.kind && unit->proc && !(unit->code && unit->code->proc))
        symbol = find_static(unit, name);
    if (!symbol.kind && unit->type != unit->compiler->root)
        symbol = find_var(unit, unit->type, name);
    if (!symbol.kind)
        symbol = find_var(unit, unit->compiler->root, name);
    return symbol.kind ? symbol : find_fallback(unit, name);
}

const struct dm_type *unit_get_scope_type(struct unit *unit, const struct dm_node *node)
{
    const struct dm_node *left = node->children[0];
    if (!left || dm_node_is_name(left, unit->words->global))
        return unit->compiler->root;
    if (dm_node_is_name(left, unit->words->type) && !find_local(unit, left->text, false))
        return unit->type;
    if (dm_node_is_name(left, unit->words->parent_type))
        return unit->type->parent;
    if (left->kind == DM_NODE_SCOPE && left->text == unit->words->parent_type) {
        const struct dm_type *type = unit_get_scope_type(unit, left);
        return type ? type->parent : nullptr;
    }
    if (dm_node_is_name(left, unit->words->type_macro))
        return unit->type;
    return unit_infer_type(unit, left);
}

struct symbol unit_resolve(struct unit *unit, const struct dm_node *node)
{
    if (node->kind == DM_NODE_NAME)
        return unit_resolve_name(unit, node->text);
    if (node->kind == DM_NODE_RESULT)
        return (struct symbol){.kind = SYMBOL_REGISTER, .index = DM_REGISTER_RESULT};
    if (node->kind != DM_NODE_MEMBER && node->kind != DM_NODE_SCOPE)
        return (struct symbol){};
    const bool is_scoped = node->kind == DM_NODE_SCOPE || dm_node_is_name(node->children[0], unit->words->global);
    const struct dm_type *type = is_scoped ? unit_get_scope_type(unit, node) : unit_infer_type(unit, node->children[0]);
    if (type == unit->compiler->root && node->text == unit->words->vars)
        return find_fallback(unit, node->text);
    struct symbol symbol = find_var(unit, type, node->text);
    /* With these operators, the object decides at run time. */
    if (symbol.kind && !is_scoped && node->flags & (DM_FLAG_SAFE | DM_FLAG_UNTYPED) && symbol.kind != SYMBOL_FIELD)
        symbol.kind = SYMBOL_NONE;
    return symbol;
}

const struct dm_type *unit_infer_type(struct unit *unit, const struct dm_node *node)
{
    dm_value value;
    if (node->kind == DM_NODE_PATH)
        return unit_resolve_path(unit, node, &value) && dm_get_kind(value) == DM_KIND_TYPE ? dm_get_pointer(value)
                                                                                           : nullptr;
    return unit_resolve(unit, node).type;
}

static bool is_checked_chain(const struct dm_node *node)
{
    while (node->kind == DM_NODE_MEMBER && !(node->flags & DM_FLAG_UNTYPED))
        node = node->children[0];
    return node->kind == DM_NODE_NAME;
}

static bool is_in_prelude(const struct unit *unit, const struct dm_var *var)
{
    for (const struct dm_module *const *module = unit->vm->modules; *module; module++)
        if (g_strcmp0((*module)->name, var->node->location.file) == 0)
            return true;
    return false;
}

void unit_check_missing_member(struct unit *unit, const struct dm_node *node, const char *noun)
{
    if (!is_checked_chain(node) || unit->code->is_built_in)
        return;
    const struct symbol object = unit_resolve(unit, node->children[0]);
    /* BYOND narrows the types of some built-in vars: the loc of a turf is an area. It also lets a list have `vars`. */
    if ((object.var && is_in_prelude(unit, object.var->declaration)) || node->text == unit->words->vars)
        return;
    if (object.type)
        unit_fail(unit, node, "%s has no %s \"%s\"", object.type->path, noun, node->text);
    else if (object.is_untyped && unit->proc)
        unit_fail(unit, node, "undefined %s \"%s\": the var \"%s\" has no type", noun, node->text, object.name);
}

static const struct dm_binding *intern_binding(struct dm_compiler *compiler, const void *key, struct dm_binding binding)
{
    struct dm_binding *interned = g_hash_table_lookup(compiler->bindings, key);
    if (!interned) {
        binding.is_length = binding.name == compiler->words.len;
        interned = arena_memdup(compiler->arena, &binding, sizeof binding);
        g_hash_table_insert(compiler->bindings, (void *)(uintptr_t)key, interned);
    }
    return interned;
}

const struct dm_binding *dm_compiler_bind_var(struct dm_compiler *compiler, const struct dm_var *var)
{
    const struct dm_type *owner = var->declaration->owner;
    const struct dm_binding binding = {var->name, owner->index, owner->subtype_count, .slot = var->declaration->slot};
    return intern_binding(compiler, var->declaration, binding);
}

const struct dm_binding *unit_bind_var(struct unit *unit, const char *name, const struct dm_var *var)
{
    if (var)
        return dm_compiler_bind_var(unit->compiler, var);
    return intern_binding(unit->compiler, name, (struct dm_binding){.name = name, .first_type = DM_NO_TYPE});
}
