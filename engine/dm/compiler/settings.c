/* The `set` statements of a proc. Few procs are asked for them, so their bodies are parsed again on demand. */
#include "engine/dm/compiler/unit.h"

struct setting {
    const struct setting *next;
    const char *name;
    dm_value value;
    struct dm_verb_source source; /* for `set src` */
};

static struct dm_verb_source parse_verb_source(struct unit *unit, const struct dm_node *node)
{
    const struct dm_node *value = node->children[0];
    struct dm_verb_source source = {.distance = -1, .is_implicit = node->operator != DM_OP_IN};
    if (value->kind == DM_NODE_CALL) {
        dm_value distance;
        if (dm_node_get_child(value, 1) && unit_evaluate(unit, value->children[1], &distance) && dm_is_number(distance))
            source.distance = dm_to_number(distance);
        value = value->children[0];
    }
    source.name = value->text;
    return source;
}

static const struct setting *collect_settings(struct unit *unit, const struct dm_node *node, const struct setting *list)
{
    if (node->kind == DM_NODE_SET && dm_node_get_child(node, 0)) {
        struct setting setting = {list, .name = node->text};
        if (node->text == unit->words->src)
            setting.source = parse_verb_source(unit, node);
        else if (!unit_evaluate(unit, node->children[0], &setting.value))
            return list;
        return arena_memdup(unit->compiler->arena, &setting, sizeof setting);
    }
    for (uint32_t i = 0; node->kind >= DM_NODE_BLOCK && i < node->child_count; i++)
        if (node->children[i])
            list = collect_settings(unit, node->children[i], list);
    return list;
}

static const struct setting *get_settings(struct dm_compiler *compiler, const struct dm_proc *proc)
{
    void *cached;
    if (g_hash_table_lookup_extended(compiler->settings, proc, nullptr, &cached))
        return cached;
    struct arena *arena = arena_create();
    const struct dm_node *body = dm_program_parse_body(compiler->program, proc, arena, nullptr);
    struct unit scope = unit_create_scope(compiler, proc->owner, proc);
    const struct setting *list = body ? collect_settings(&scope, body, nullptr) : nullptr;
    unit_release_syntax(&scope, arena);
    g_hash_table_insert(compiler->settings, (void *)(uintptr_t)proc, (void *)(uintptr_t)list);
    return list;
}

static const struct setting *find_setting(struct dm_compiler *compiler, const struct dm_proc *proc, const char *name)
{
    for (; proc; proc = proc->overridden)
        for (const struct setting *setting = get_settings(compiler, proc); setting; setting = setting->next)
            if (setting->name == name)
                return setting;
    return nullptr;
}

bool dm_compiler_find_setting(struct dm_compiler *compiler, const struct dm_proc *proc, const char *name,
                              dm_value *value)
{
    const struct setting *setting = find_setting(compiler, proc, name);
    *value = setting ? setting->value : (dm_value){};
    return setting != nullptr;
}

struct dm_verb_source dm_compiler_get_verb_source(struct dm_compiler *compiler, const struct dm_proc *proc)
{
    const struct setting *setting = find_setting(compiler, proc, compiler->words.src);
    return setting ? setting->source : (struct dm_verb_source){.distance = -1};
}

static const struct setting *add_text_setting(struct dm_compiler *compiler, const struct setting *list,
                                              const char *name, dm_value value)
{
    if (!dm_as_string(value))
        return list;
    const struct setting setting = {list, intern_string(dm_program_get_pool(compiler->program), name),
                                    .value = dm_retain(value)};
    return arena_memdup(compiler->arena, &setting, sizeof setting);
}

const struct dm_proc *dm_compiler_rename_verb(struct dm_compiler *compiler, const struct dm_proc *proc, dm_value name,
                                              dm_value description)
{
    const struct dm_proc *original = dm_program_get_proc(compiler->program, proc->index);
    if (!dm_as_string(name) && !dm_as_string(description))
        return proc;
    /* Code is cached by index, and must refer to the original for its static vars. */
    dm_compiler_get_code(compiler, original);
    struct {
        struct dm_proc proc;
        dm_value name, description;
    } key;
    memcpy(&key.proc, original, sizeof key.proc);
    key.name = name;
    key.description = description;
    const struct dm_proc *renamed = intern_bytes(dm_program_get_pool(compiler->program), &key, sizeof key);
    if (g_hash_table_contains(compiler->settings, renamed))
        return renamed;
    dm_account_memory(compiler->vm, (int64_t)(sizeof key + 2 * sizeof(struct setting)));
    const struct setting *list = add_text_setting(compiler, get_settings(compiler, original), "name", name);
    list = add_text_setting(compiler, list, "desc", description);
    g_hash_table_insert(compiler->settings, (void *)(uintptr_t)renamed, (void *)(uintptr_t)list);
    return renamed;
}
