#include "engine/source/project_diff.h"

#include "engine/base/path.h"
#include "engine/dm/lexer.h"
#include "engine/source/byond/static_map/map_diff.h"
#include "engine/source/byond/static_map/static_map.h"

#include <string.h>

struct project_diff {
    struct dm_project *projects[VERSION_COUNT];
    GHashTable *results; /* maps a type path or an identifier to whether it differs */
    struct arena *arena;
};

struct project_diff *project_diff_create(const struct source *before, const struct source *after)
{
    struct project_diff *diff = g_new(struct project_diff, 1);
    *diff = (struct project_diff){{g_rc_box_acquire(map_get_project(before)), g_rc_box_acquire(map_get_project(after))},
                                  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
                                  arena_create()};
    return diff;
}

void project_diff_destroy(struct project_diff *diff)
{
    project_release(diff->projects[BEFORE]);
    project_release(diff->projects[AFTER]);
    g_hash_table_unref(diff->results);
    arena_destroy(diff->arena);
    g_free(diff);
}

static bool values_differ(const struct document_value *before, const struct document_value *after)
{
    if (!before || !after)
        return before != after;
    g_autoptr(GString) old = g_string_new(nullptr);
    g_autoptr(GString) new = g_string_new(nullptr);
    document_value_format(old, before);
    document_value_format(new, after);
    return !g_string_equal(old, new);
}

/* `location` is where the icon `name` is used. */
static bool icon_differs(const struct project_diff *diff, const char *name, struct source_location location)
{
    uint64_t checksums[VERSION_COUNT];
    g_autofree char *relative_directory = g_path_get_dirname(location.file);
    for (int i = 0; i < VERSION_COUNT; i++) {
        const struct dm_project *project = diff->projects[i];
        g_autofree char *directory = g_build_filename(project->directory, relative_directory, nullptr);
        checksums[i] = project_get_icon_checksum(project, icon_cache_open(project->icons, name, directory, location));
    }
    return checksums[BEFORE] != checksums[AFTER];
}

static bool constant_differs(const struct project_diff *diff, const char *name, struct source_location location)
{
    struct document_value values[VERSION_COUNT] = {};
    for (int i = 0; i < VERSION_COUNT; i++) {
        const struct symbol_resolver *resolver = type_tree_get_global_resolver(diff->projects[i]->types);
        resolver->find_symbol(resolver->context, name, diff->arena, &values[i]);
    }
    return values_differ(&values[BEFORE], &values[AFTER]) ||
           (values[AFTER].kind == VALUE_RESOURCE && icon_differs(diff, values[AFTER].text, location));
}

static bool type_differs(struct project_diff *diff, const char *path);

/* `name` is a type path or an identifier. */
static bool name_differs(struct project_diff *diff, const char *name, struct source_location location)
{
    void *result;
    if (g_hash_table_lookup_extended(diff->results, name, nullptr, &result))
        return result != nullptr;
    /* This entry ends a cycle of overlays. */
    g_hash_table_insert(diff->results, g_strdup(name), nullptr);
    const bool differs = *name == '/' ? type_differs(diff, name) : constant_differs(diff, name, location);
    g_hash_table_insert(diff->results, g_strdup(name), GINT_TO_POINTER(differs));
    return differs;
}

static bool is_image_name(const char *name)
{
    return g_regex_match_simple("\\.(dmi|png|bmp|jpe?g|gif)$", name, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

/* Returns whether a type, an icon or a constant that the DM `text` in `file` names differs. The owner in `owner::var`
 * does not count. */
static bool references_difference(struct project_diff *diff, const char *text, const char *file)
{
    g_autoptr(GString) name = g_string_new(nullptr);
    struct lexer lexer = lexer_init(text, file);
    lexer.is_interpolation_disabled = true;
    struct token token;
    for (lexer_next_token(&lexer, &token); token.kind != TOKEN_END; lexer_next_token(&lexer, &token)) {
        g_string_truncate(name, 0);
        if (token_is_symbol(&token, '/') && g_ascii_isalpha(token.text[1])) {
            while (g_ascii_isalnum(*lexer.cursor) || *lexer.cursor == '_' ||
                   (*lexer.cursor == '/' && g_ascii_isalnum(lexer.cursor[1])))
                lexer.cursor++;
            g_string_append_len(name, token.text, lexer.cursor - token.text);
            if (!g_str_has_prefix(lexer.cursor, "::") && name_differs(diff, name->str, token.location))
                return true;
        } else if (token.kind == TOKEN_IDENTIFIER) {
            if (name_differs(diff, g_string_append_len(name, token.text, token.length)->str, token.location))
                return true;
        } else if (token.kind == TOKEN_RESOURCE) {
            g_string_append_len(name, token.text + 1, token.length - 2);
            if ((path_has_extension(name->str, ".dmi") || is_image_name(name->str)) &&
                icon_differs(diff, name->str, token.location))
                return true;
        }
    }
    return false;
}

static bool override_differs(struct project_diff *diff, struct dm_var_override *before, struct dm_var_override *after)
{
    if (!before || strcmp(before->text, after->text) != 0)
        return true;
    if (after->text[0] == '"' || after->var == DM_PARENT_TYPE)
        return false;
    if (references_difference(diff, after->text, after->location.file))
        return true;
    /* A particle set is not a constant. Any other value may use the constants or vars of a type. */
    if ((int)after->var == VAR_PARTICLES)
        return false;
    const struct document_value *value = type_tree_evaluate_override(diff->projects[AFTER]->types, after);
    return values_differ(type_tree_evaluate_override(diff->projects[BEFORE]->types, before), value) ||
           (value && value->kind == VALUE_RESOURCE && icon_differs(diff, value->text, after->location));
}

/* Compares every var of a particle set, which are not among the overrides. */
static bool var_sources_differ(struct project_diff *diff, const struct dm_type *before, const struct dm_type *after)
{
    const struct dm_program *old_program = diff->projects[BEFORE]->program,
                            *new_program = diff->projects[AFTER]->program;
    dm_program_unpack_members(old_program, before);
    dm_program_unpack_members(new_program, after);
    const struct dm_var_source *old = dm_type_get_var_sources(before), *new = dm_type_get_var_sources(after);
    for (; old && new; old = old->previous, new = new->previous) {
        const char *text = dm_program_read_value(new_program, new, diff->arena);
        if (strcmp(old->name, new->name) != 0 ||
            strcmp(dm_program_read_value(old_program, old, diff->arena), text) != 0 ||
            references_difference(diff, text, new->location.file))
            return true;
    }
    return old || new;
}

static bool overrides_differ(struct project_diff *diff, const struct dm_type *before, const struct dm_type *after)
{
    struct dm_type_tree *old_types = diff->projects[BEFORE]->types, *new_types = diff->projects[AFTER]->types;
    for (struct dm_var_override *old = type_tree_get_overrides(old_types, before); old; old = old->previous)
        if (!type_tree_find_override(new_types, after, old->var))
            return true;
    for (struct dm_var_override *new = type_tree_get_overrides(new_types, after); new; new = new->previous)
        if (override_differs(diff, type_tree_find_override(old_types, before, new->var), new))
            return true;
    return false;
}

static bool type_differs(struct project_diff *diff, const char *path)
{
    const struct dm_type *before = type_tree_find_nearest(diff->projects[BEFORE]->types, path);
    const struct dm_type *after = type_tree_find_nearest(diff->projects[AFTER]->types, path);
    if (strcmp(before->path, after->path) != 0 ||
        g_strcmp0(before->parent ? before->parent->path : nullptr, after->parent ? after->parent->path : nullptr) != 0)
        return true;
    if (after->parent && *after->parent->path && name_differs(diff, after->parent->path, NO_LOCATION))
        return true;
    if (dm_type_descends_from(after, "/particles"))
        return var_sources_differ(diff, before, after);
    /* A map also names types that are not drawn, as the values of vars. */
    return (dm_type_descends_from(after, "/atom") || strcmp(path, "/world") == 0 || strcmp(path, "/client") == 0) &&
           overrides_differ(diff, before, after);
}

bool project_diff_may_affect_map(struct project_diff *diff, const char *name)
{
    const struct dm_project *project = diff->projects[AFTER];
    g_autofree char *path = g_build_filename(project->directory, name, nullptr);
    g_autofree char *text = lexer_read_file(project->vfs, path, nullptr);
    const char *file = intern_string(project->pool, name);
    return !text || references_difference(diff, "/world /client /turf /area", file) ||
           references_difference(diff, text, file);
}
