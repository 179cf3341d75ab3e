#include "engine/source/byond/runtime/preset/preset.h"

#include "engine/base/document/document.h"
#include "engine/base/path.h"

#include <string.h>

#define SETTINGS_FILE_NAME "spritescope-preset.yaml"
#define CODE_FILE_NAME "spritescope-preset.dm"

static const char BUILT_IN_SETTINGS[] = {
#embed "ss13.yaml"
    , '\0'};
static const char BUILT_IN_CODE[] = {
#embed "ss13.dm"
    , '\0'};
static const char SAMPLE_CODE[] = {
#embed "samples.dm"
    , '\0'};

const struct dm_prelude SAMPLE_PRELUDE = {"<samples>", SAMPLE_CODE};

void preset_destroy(struct preset *preset)
{
    if (!preset)
        return;
    g_strfreev(preset->defines);
    g_strfreev(preset->ignored_macros);
    g_strfreev(preset->blocker_vars);
    g_strfreev(preset->traced_vars);
    g_free(preset->blocker_advice);
    g_free(preset->ignore_preset);
    g_free(preset->code_text);
    g_free(preset);
}

/* Returns the text of the file at `path`, or a copy of `default_text` if it does not exist. Free with g_free. */
static char *read_text_or_default(struct vfs *vfs, const char *path, const char *default_text, GError **error)
{
    size_t length;
    return vfs_get_file_kind(vfs, path) == FILE_MISSING ? g_strdup(default_text)
                                                        : vfs_read_text(vfs, path, &length, error);
}

/* A single string is equivalent to a list of one. Returns null on error. Free with g_strfreev. */
static char **read_strings(const struct document_value *root, const char *key, GError **error)
{
    const struct document_value *value = root->kind == VALUE_MAP ? document_value_lookup(root, key) : nullptr;
    g_autoptr(GStrvBuilder) strings = g_strv_builder_new();
    if (!value || value->kind == VALUE_NULL)
        return g_strv_builder_end(strings);
    const bool is_list = value->kind == VALUE_LIST;
    for (uint32_t i = 0; i < (is_list ? value->count : 1); i++) {
        const struct document_value *item = is_list ? &value->items[i] : value;
        if (item->kind != VALUE_TEXT && item->kind != VALUE_BARE) {
            error_set_at(error, item->location, "`%s` must be a string or a list of strings", key);
            return nullptr;
        }
        g_strv_builder_add(strings, item->text);
    }
    return g_strv_builder_end(strings);
}

static const struct document_value *read_settings(struct vfs *vfs, const char *path, struct arena *arena,
                                                  GError **error)
{
    static const char *const KEYS[] = {"detect",         "defines",       "ignored_macros", "blocker_vars",
                                       "blocker_advice", "ignore_preset", nullptr};
    g_autofree char *text = read_text_or_default(vfs, path, BUILT_IN_SETTINGS, error);
    const struct document_value *root =
        text ? document_parse_yaml(arena, text, strlen(text), (struct source_location){path, 1, 1}, error) : nullptr;
    if (!root || root->kind == VALUE_NULL)
        return root;
    if (root->kind != VALUE_MAP) {
        error_set_at(error, root->location, "expected keys such as `detect` and `defines`");
        return nullptr;
    }
    return document_value_check_keys(root, KEYS, "the preset", error) ? root : nullptr;
}

/* Free the result with g_free. */
static char *normalize_paths(const char *text)
{
    return g_strdelimit(g_ascii_strdown(text, -1), "\\", '/');
}

/* Returns whether the project file contains each of `patterns`. If it cannot be read, loading reports that. */
static bool project_contains_all(struct vfs *vfs, const char *project_path, char *const *patterns)
{
    size_t length;
    g_autofree char *text = vfs_read_text(vfs, project_path, &length, nullptr);
    g_autofree char *normalized_text = normalize_paths(text ? text : "");
    for (; *patterns; patterns++) {
        g_autofree char *pattern = normalize_paths(*patterns);
        if (!strstr(normalized_text, pattern))
            return false;
    }
    return true;
}

bool preset_find(struct vfs *vfs, const char *project_path, struct preset **preset, GError **error)
{
    *preset = nullptr;
    if (!path_has_extension(project_path, ".dme"))
        return true;
    g_autoptr(arena_type) arena = arena_create();
    g_autofree char *directory = g_path_get_dirname(project_path);
    g_autofree char *settings_path = g_build_filename(directory, SETTINGS_FILE_NAME, nullptr);
    g_autofree char *code_path = g_build_filename(directory, CODE_FILE_NAME, nullptr);
    const struct document_value *root = read_settings(vfs, settings_path, arena, error);
    g_auto(GStrv) patterns = root ? read_strings(root, "detect", error) : nullptr;
    g_auto(GStrv) defines = patterns ? read_strings(root, "defines", error) : nullptr;
    g_auto(GStrv) ignored_macros = defines ? read_strings(root, "ignored_macros", error) : nullptr;
    g_auto(GStrv) blocker_vars = ignored_macros ? read_strings(root, "blocker_vars", error) : nullptr;
    g_auto(GStrv) advice = blocker_vars ? read_strings(root, "blocker_advice", error) : nullptr;
    g_auto(GStrv) ignore_preset = advice ? read_strings(root, "ignore_preset", error) : nullptr;
    if (!ignore_preset)
        return false;
    if (!project_contains_all(vfs, project_path, patterns))
        return true;
    char *code = read_text_or_default(vfs, code_path, BUILT_IN_CODE, error);
    if (!code)
        return false;
    g_autoptr(GStrvBuilder) traced_vars = g_strv_builder_new();
    for (char *const *path = blocker_vars; *path; path++)
        g_strv_builder_add(traced_vars, strchr(*path, '.') ? strrchr(*path, '.') + 1 : *path);
    *preset = g_new(struct preset, 1);
    **preset = (struct preset){
        .defines = g_steal_pointer(&defines),
        .ignored_macros = g_steal_pointer(&ignored_macros),
        .blocker_vars = g_steal_pointer(&blocker_vars),
        .traced_vars = g_strv_builder_end(traced_vars),
        .blocker_advice = *advice ? g_strjoinv(" ", advice) : nullptr,
        .ignore_preset = g_strdup(*ignore_preset),
        .code = {vfs_get_file_kind(vfs, code_path) == FILE_MISSING ? "ss13.dm" : CODE_FILE_NAME, code},
        .code_text = code,
    };
    return true;
}

static bool contains_define(char *const *defines, const char *define)
{
    const size_t length = strcspn(define, "=");
    for (; defines && *defines; defines++)
        if (strcspn(*defines, "=") == length && strncmp(*defines, define, length) == 0)
            return true;
    return false;
}

char **preset_merge_defines(const struct preset *preset, char *const *user_defines)
{
    g_autoptr(GStrvBuilder) defines = g_strv_builder_new();
    for (char *const *define = preset ? preset->defines : nullptr; define && *define; define++)
        if (!contains_define(user_defines, *define))
            g_strv_builder_add(defines, *define);
    for (; user_defines && *user_defines; user_defines++)
        g_strv_builder_add(defines, *user_defines);
    return g_strv_builder_end(defines);
}

char *preset_format_arguments(const char *map_path, struct point tile, int level)
{
    GString *arguments = g_string_new(map_path ? map_path : "null");
    if (map_path) {
        g_string_replace(arguments, "\\", "\\\\", 0);
        g_string_replace(arguments, "\"", "\\\"", 0);
        g_string_replace(arguments, "[", "\\[", 0);
        g_string_replace(arguments, "\n", "\\n", 0);
        g_string_append_c(g_string_prepend_c(arguments, '"'), '"');
    }
    g_string_append_printf(arguments, ", %d, %d, %d", tile.x, tile.y, level);
    return g_string_free(arguments, FALSE);
}
