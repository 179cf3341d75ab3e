#include "engine/source/byond/map_list.h"

#include "engine/base/path.h"
#include "engine/base/spelling_match.h"
#include "engine/base/task.h"

#include <string.h>

enum { MAX_DIRECTORY_DEPTH = 32, MAX_LISTED_CANDIDATES = 5 };

enum match_quality { MATCH_NONE, MATCH_SUBSTRING, MATCH_SUFFIX, MATCH_EXACT };

/* Symbolic links to directories are not followed, since they may form a cycle. */
static void add_directory_maps(const struct dm_project *project, const char *directory, int depth, GPtrArray *maps)
{
    g_auto(GStrv) names = vfs_list_directory(project->vfs, directory);
    for (char **name = names; *name && !task_is_canceled(); name++) {
        g_autofree char *path = g_build_filename(directory, *name, nullptr);
        if (**name == '.' || strcmp(*name, "node_modules") == 0)
            continue;
        const enum file_kind kind = vfs_get_file_kind(project->vfs, path);
        if (kind == FILE_DIRECTORY && depth < MAX_DIRECTORY_DEPTH && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            add_directory_maps(project, path, depth + 1, maps);
        else if (kind == FILE_REGULAR && is_map_path(path) &&
                 !g_ptr_array_find_with_equal_func(project->maps, path, g_str_equal, nullptr))
            g_ptr_array_add(maps, g_steal_pointer(&path));
    }
}

GPtrArray *map_list_create(const struct dm_project *project)
{
    GPtrArray *maps = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < project->maps->len; i++)
        g_ptr_array_add(maps, g_strdup(project->maps->pdata[i]));
    add_directory_maps(project, project->directory, 0, maps);
    return maps;
}

/* Returns whether a directory between that of `project` and `path` has a .dme. `results` caches the answer by
 * directory. */
static bool is_in_nested_project(const struct dm_project *project, const char *path, GHashTable *results)
{
    g_autofree char *directory = g_path_get_dirname(path);
    void *result;
    if (strlen(directory) <= strlen(project->directory))
        return false;
    if (g_hash_table_lookup_extended(results, directory, nullptr, &result))
        return result != nullptr;
    int other_project_count = 0;
    g_autofree char *dme_path = project_find_dme_in(project->vfs, directory, &other_project_count);
    const bool is_nested = dme_path || is_in_nested_project(project, directory, results);
    g_hash_table_insert(results, g_steal_pointer(&directory), GINT_TO_POINTER(is_nested));
    return is_nested;
}

GPtrArray *map_list_create_own(const struct dm_project *project)
{
    GPtrArray *maps = map_list_create(project);
    g_autoptr(GHashTable) checked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (guint i = maps->len; i-- > project->maps->len;)
        if (is_in_nested_project(project, maps->pdata[i], checked))
            g_ptr_array_remove_index(maps, i);
    return maps;
}

/* `pattern` is in lowercase, with a leading slash. */
static enum match_quality match_name(const char *name, const char *pattern)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autofree char *full_path = g_strconcat("/", lower, nullptr);
    g_autofree char *stem = g_strndup(full_path, strlen(full_path) - strlen(".dmm"));
    if (strcmp(full_path, pattern) == 0)
        return MATCH_EXACT;
    if (g_str_has_suffix(full_path, pattern) || g_str_has_suffix(stem, pattern))
        return MATCH_SUFFIX;
    return strstr(full_path, pattern + 1) ? MATCH_SUBSTRING : MATCH_NONE;
}

/* The returned paths are borrowed from `maps`. */
static GPtrArray *find_best_matches(const struct dm_project *project, const GPtrArray *maps, const char *name)
{
    g_autofree char *lower = g_strdelimit(g_ascii_strdown(name, -1), "\\", '/');
    g_autofree char *pattern = g_strconcat("/", lower, nullptr);
    g_autofree char *as_path = g_canonicalize_filename(name, nullptr);
    GPtrArray *best_matches = g_ptr_array_new();
    enum match_quality best = MATCH_SUBSTRING;
    for (guint i = 0; i < maps->len; i++) {
        const enum match_quality quality =
            strcmp(as_path, maps->pdata[i]) == 0
                ? MATCH_EXACT
                : match_name(project_get_relative_name(project, maps->pdata[i]), pattern);
        if (quality > best)
            g_ptr_array_set_size(best_matches, 0);
        if (quality >= best)
            g_ptr_array_add(best_matches, maps->pdata[i]);
        best = MAX(best, quality);
    }
    return best_matches;
}

static void append_names(GString *out, const struct dm_project *project, const GPtrArray *maps)
{
    for (guint i = 0; i < MIN(maps->len, MAX_LISTED_CANDIDATES); i++)
        g_string_append_printf(out, "%s%s", i ? ", " : "", project_get_relative_name(project, maps->pdata[i]));
    if (maps->len > MAX_LISTED_CANDIDATES)
        g_string_append_printf(out, " and %u more", maps->len - MAX_LISTED_CANDIDATES);
}

static void append_suggestion(GString *out, const struct dm_project *project, const GPtrArray *maps, const char *name)
{
    struct spelling_match spelling = {.word = name};
    for (guint i = 0; i < maps->len; i++) {
        const char *file = strrchr(maps->pdata[i], '/') + 1;
        spelling_match_add_candidate(&spelling, intern_string_len(project->pool, file, strlen(file) - strlen(".dmm")));
    }
    if (spelling.best) {
        g_string_append_printf(out, "did you mean %s?", spelling.best);
    } else {
        g_string_append(out, "it has ");
        append_names(out, project, maps);
    }
}

char *map_list_choose(const struct dm_project *project, const char *name, GError **error)
{
    const struct source_location location = {.file = project->path};
    if (!name && project->maps->len > 0)
        return g_strdup(project->maps->pdata[0]);
    g_autoptr(GPtrArray) maps = map_list_create(project);
    if (!task_check_canceled(error))
        return nullptr;
    if (maps->len == 0) {
        error_set_at(error, location, "the project includes no map, and its directory contains none");
        return nullptr;
    }
    g_autoptr(GPtrArray) best_matches = name ? find_best_matches(project, maps, name) : g_ptr_array_ref(maps);
    if (!name || best_matches->len == 1)
        return g_strdup(best_matches->pdata[0]);
    g_autoptr(GString) suggestion = g_string_new(nullptr);
    if (best_matches->len > 1) {
        append_names(suggestion, project, best_matches);
        error_set_at(error, location, "\"%s\" matches %u maps: %s", name, best_matches->len, suggestion->str);
    } else {
        append_suggestion(suggestion, project, maps, name);
        error_set_at(error, location, "the project has no map \"%s\"; %s", name, suggestion->str);
    }
    return nullptr;
}
