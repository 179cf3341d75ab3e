#include "engine/timeline/recording/mismatch.h"

#include <string.h>

enum { MAX_MESSAGES = 10 };

static const char *const COMPONENT_MESSAGES[DIGEST_COMPONENT_COUNT] = {
    [DIGEST_ATOMS] = "the set of atoms or their order differs",
    [DIGEST_POSITIONS] = "position, velocity or priority",
    [DIGEST_APPEARANCES] = "appearance or art",
    [DIGEST_SETTINGS] = "the screen, viewer, map or windows differ",
    [DIGEST_BACKGROUND] = "the picture, its priority screen or its text differs",
};

static char *format_atom_name(const struct world *world, atom_id id)
{
    GString *name = g_string_new(nullptr);
    world_format_name(world, &(struct appearance_path){.atom = id}, name);
    return g_string_free(name, FALSE);
}

void mismatch_describe_components(const char *recorded, const struct world *world, const struct frame_digest *digest,
                                  GPtrArray *messages)
{
    uint32_t components[DIGEST_COMPONENT_COUNT];
    const bool is_parsed = digest_parse_components(recorded, components);
    const atom_id id = is_parsed ? digest_find_changed_atom(digest, components) : NO_ATOM;
    g_autofree char *name = id == NO_ATOM ? g_strdup("some atoms") : format_atom_name(world, id);
    for (enum digest_component component = 0; is_parsed && component < DIGEST_LOCATOR; component++) {
        if (components[component] == digest->components[component])
            continue;
        if (component != DIGEST_POSITIONS && component != DIGEST_APPEARANCES)
            g_ptr_array_add(messages, g_strdup(COMPONENT_MESSAGES[component]));
        else if (components[DIGEST_ATOMS] == digest->components[DIGEST_ATOMS])
            g_ptr_array_add(messages, g_strdup_printf("the %s of %s differs", COMPONENT_MESSAGES[component], name));
    }
    if (messages->len == 0)
        g_ptr_array_add(messages, g_strdup_printf("its digest should be %s; no part of the frame "
                                                  "differs, so the recording's line is corrupt",
                                                  digest->text));
}

/* An atom in one of the two frames. */
struct atom_version {
    const struct world *world;
    const struct digest_atom *entry;
};

static char *format_var(struct atom_version version, enum var var)
{
    struct atom atom;
    GString *text = g_string_new(nullptr);
    world_get_atom(version.world, version.entry->id, &atom);
    struct appearance appearance = *atom.appearance;
    struct settings settings = version.world->settings;
    var_format(text, &(struct var_target){&appearance, &atom, &settings}, var);
    return g_string_free(text, FALSE);
}

static void report_changed_vars(struct atom_version previous, struct atom_version current, GPtrArray *messages)
{
    g_autofree char *name = format_atom_name(current.world, current.entry->id);
    const guint initial_count = messages->len;
    for (enum var var = 0; var < VAR_COUNT; var++) {
        if (var_get_scope(var) > SCOPE_ATOM || var == VAR_TILE)
            continue;
        g_autofree char *before = format_var(previous, var), *after = format_var(current, var);
        if (strcmp(before, after) != 0)
            g_ptr_array_add(messages,
                            g_strdup_printf("%s.%s was %s, and is %s", name, var_get_name(var), before, after));
    }
    if (messages->len == initial_count)
        g_ptr_array_add(messages, g_strdup_printf(previous.entry->appearance_hash == current.entry->appearance_hash
                                                      ? "%s differs in its glide, its windows or its order"
                                                      : "%s shows another cel, or has other children",
                                                  name));
}

static void report_existence_change(const struct world *world, atom_id id, const char *suffix, GPtrArray *messages)
{
    g_autofree char *name = format_atom_name(world, id);
    g_ptr_array_add(messages, g_strconcat(name, suffix, nullptr));
}

static GHashTable *index_by_name(const struct frame_digest *digest)
{
    GHashTable *table = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t i = 0; i < digest->atom_count; i++)
        g_hash_table_insert(table, (void *)(uintptr_t)&digest->atoms[i].name_hash,
                            (void *)(uintptr_t)&digest->atoms[i]);
    return table;
}

void mismatch_describe_worlds(const struct world *old_world, const struct frame_digest *old_digest,
                              const struct world *world, const struct frame_digest *digest, GPtrArray *messages)
{
    g_autoptr(GHashTable) old_atoms = index_by_name(old_digest), new_atoms = index_by_name(digest);
    for (enum digest_component component = DIGEST_SETTINGS; component <= DIGEST_BACKGROUND; component++)
        if (old_digest->components[component] != digest->components[component])
            g_ptr_array_add(messages, g_strdup(COMPONENT_MESSAGES[component]));
    for (size_t i = 0; i < digest->atom_count && messages->len < MAX_MESSAGES; i++) {
        const struct digest_atom *current = &digest->atoms[i];
        const struct digest_atom *previous = g_hash_table_lookup(old_atoms, &current->name_hash);
        if (!previous)
            report_existence_change(world, current->id, " exists, but not in the recording", messages);
        else if (previous->position_hash != current->position_hash ||
                 previous->appearance_hash != current->appearance_hash)
            report_changed_vars((struct atom_version){old_world, previous}, (struct atom_version){world, current},
                                messages);
    }
    for (size_t i = 0; i < old_digest->atom_count && messages->len < MAX_MESSAGES; i++)
        if (!g_hash_table_contains(new_atoms, &old_digest->atoms[i].name_hash))
            report_existence_change(old_world, old_digest->atoms[i].id, " exists only in the recording", messages);
}
