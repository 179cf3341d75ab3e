#include "engine/source/round/plane_masters.h"

#include "engine/base/document/document.h"
#include "engine/base/text.h"
#include "engine/world/filter.h"

#include <string.h>

static const char builtin_table_text[] = {
#embed "masters.yaml"
    , '\0'};

static char *find_table_in_directory(const struct vfs *vfs, const char *directory)
{
    g_autofree char *path = g_build_filename(directory, "spritescope", "masters.yaml", nullptr);
    return vfs_get_file_kind(vfs, path) == FILE_MISSING ? nullptr : g_steal_pointer(&path);
}

/* A recording stores the path that was found, since another machine has different config
 * directories. */
static char *find_user_table(const struct source *source)
{
    static const char link[] = "(masters)";
    struct vfs *vfs = source->vfs;
    if (vfs_is_in_memory(vfs))
        return g_strdup(vfs_resolve_link(vfs, source->directory, link));
    char *path = find_table_in_directory(vfs, g_get_user_config_dir());
    for (const char *const *directory = g_get_system_config_dirs(); !path && *directory; directory++)
        path = find_table_in_directory(vfs, *directory);
    if (path)
        vfs_add_link(vfs, source->directory, link, path);
    return path;
}

static bool read_var(const struct source *source, const struct document_value *key, const struct document_value *value,
                     struct appearance *appearance, const struct debug_info **debug_info, GError **error)
{
    const enum var var = var_find(SCOPE_APPEARANCE, key->text);
    const char *suggestion = var_suggest_name(SCOPE_APPEARANCE, key->text);
    if (var == VAR_NONE && suggestion)
        return error_set_at(error, key->location, "unknown var '%s'; did you mean '%s'?", key->text, suggestion);
    if (var == VAR_NONE)
        return error_set_at(error, key->location, "unknown var '%s'", key->text);
    struct var_set changed = {};
    if (!var_assign(&source->world.vars, &(struct var_target){.appearance = appearance}, var, value, &changed, error))
        return false;
    *debug_info = debug_info_set_origin(source->pool, *debug_info, &changed,
                                        &(struct origin){.location = value->location, .kind = ORIGIN_FILE});
    return true;
}

static bool read_row(const struct source *source, const struct document_value *row, GArray *masters, GError **error)
{
    if (row->kind != VALUE_MAP || !document_value_lookup(row, "plane"))
        return error_set_at(error, row->location, "a master is a map of vars, with a `plane`");
    const struct var_origin declaration = {{.location = row->location, .kind = ORIGIN_FILE}, VAR_NONE};
    struct plane_master_defaults master = {.debug_info = debug_info_create(source->pool, nullptr, &declaration, 1)};
    struct appearance appearance = appearance_make_default(OBJ_LAYER);
    appearance.screen_loc = intern_string(source->pool, "CENTER");
    for (uint32_t i = 0; i < row->count; i++)
        if (!read_var(source, &row->keys[i], &row->items[i], &appearance, &master.debug_info, error))
            return false;
    if (plane_masters_find(masters, appearance.plane))
        return error_set_at(error, row->location, "plane %d already has a master", appearance.plane);
    appearance.appearance_flags |= PLANE_MASTER;
    master.appearance = appearance_intern(source->pool, &appearance);
    g_array_append_val(masters, master);
    return true;
}

static bool read_table(const struct source *source, const struct document_value *table, GArray *masters, GError **error)
{
    static const char *const keys[] = {"masters", nullptr};
    if (table->kind == VALUE_MAP && !document_value_check_keys(table, keys, "the table", error))
        return false;
    const struct document_value *rows = table->kind == VALUE_MAP ? document_value_lookup(table, "masters") : nullptr;
    if (!rows || rows->kind != VALUE_LIST)
        return error_set_at(error, rows ? rows->location : table->location, "expected `masters:` and a list");
    for (uint32_t i = 0; i < rows->count; i++)
        if (!read_row(source, &rows->items[i], masters, error))
            return false;
    return true;
}

GArray *plane_masters_read(const struct source *source, const char *path, GError **error)
{
    g_autofree char *table_path = path ? g_strdup(path) : find_user_table(source);
    size_t length = strlen(builtin_table_text);
    g_autofree char *text =
        table_path ? vfs_read_text(source->vfs, table_path, &length, error) : g_strdup(builtin_table_text);
    if (!text)
        return nullptr;
    const struct source_location start = {intern_string(source->pool, table_path ? table_path : "masters.yaml"), 1, 1};
    g_autoptr(GArray) masters = g_array_new(FALSE, FALSE, sizeof(struct plane_master_defaults));
    struct arena *arena = arena_create();
    const struct document_value *table = document_parse_yaml(arena, text, length, start, error);
    const bool succeeded = table && read_table(source, table, masters, error);
    arena_destroy(arena);
    return succeeded ? g_steal_pointer(&masters) : nullptr;
}

const struct plane_master_defaults *plane_masters_find(const GArray *masters, int plane)
{
    for (guint i = 0; i < masters->len; i++)
        if (g_array_index(masters, struct plane_master_defaults, i).appearance->plane == plane)
            return &g_array_index(masters, struct plane_master_defaults, i);
    return nullptr;
}

int plane_masters_get_mask_flags(const GArray *masters, const char *render_source)
{
    for (guint row = 0; render_source && row < masters->len; row++) {
        const struct filter_list *filters =
            g_array_index(masters, struct plane_master_defaults, row).appearance->filters;
        for (size_t i = 0; filters && i < filters->count; i++)
            if (filters->items[i]->type == FILTER_ALPHA && filters->items[i]->render_source == render_source)
                return filters->items[i]->flags;
    }
    return 0;
}
