#include "engine/source/byond/project.h"

#include "engine/base/limits.h"
#include "engine/base/path.h"
#include "engine/base/spelling_match.h"

#include <isa-l/crc64.h>
#include <string.h>

static struct dm_project *create_project(const char *map_path, struct vfs *vfs)
{
    g_autofree char *absolute_path = g_canonicalize_filename(map_path, nullptr);
    struct dm_project *project = g_rc_box_new0(struct dm_project);
    project->directory = g_path_get_dirname(absolute_path);
    project->pool = intern_pool_create();
    project->warnings = warnings_create();
    project->vfs = vfs_ref(vfs);
    project->icons = icon_cache_create(project->warnings, vfs);
    project->icon_checksums = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
    project->maps = g_ptr_array_new_with_free_func(g_free);
    icon_cache_add_directory(project->icons, project->directory);
    return project;
}

static void clear_project(void *box)
{
    struct dm_project *project = box;
    g_ptr_array_unref(project->maps);
    g_hash_table_unref(project->icon_checksums);
    startup_scanner_destroy(project->startup_scanner);
    type_tree_destroy(project->types);
    dm_program_destroy(project->program);
    icon_cache_destroy(project->icons);
    vfs_unref(project->vfs);
    warnings_destroy(project->warnings);
    intern_pool_destroy(project->pool);
    g_free(project->cache_key);
    g_free(project->directory);
    g_free(project->path);
}

void project_release(struct dm_project *project)
{
    g_rc_box_release_full(project, clear_project);
}

void project_attach_source(struct dm_project *project, struct source *source)
{
    icon_cache_destroy(source->icons);
    warnings_destroy(source->warnings);
    intern_pool_destroy(source->pool);
    source->icons = source->world.vars.icons = project->icons;
    source->pool = source->world.vars.pool = project->pool;
    source->warnings = project->warnings;
    source->world.vars.constants = type_tree_get_global_resolver(project->types);
}

void project_detach_source(struct dm_project *project, struct source *source)
{
    project_release(project);
    source->icons = nullptr;
    source->pool = nullptr;
    source->warnings = nullptr;
}

static char *make_cache_key(const char *path, const struct map_options *options)
{
    char *const *defines = options->defines;
    g_autofree char *absolute_path = g_canonicalize_filename(path, nullptr);
    g_autofree char *joined_defines = defines ? g_strjoinv("\n", (char **)(uintptr_t)defines) : nullptr;
    return g_strjoin("\n", absolute_path, options->macro_overrides ? options->macro_overrides : "", joined_defines,
                     nullptr);
}

/* The context of the loader's callbacks. */
struct project_loader {
    struct dm_project *project;
    const struct source_options *options;
};

static const char *get_file_name(void *context, const char *absolute_path)
{
    const struct project_loader *loader = context;
    return project_get_relative_name(loader->project, absolute_path);
}

static void report_progress(void *context, const char *file_name, double fraction)
{
    const struct project_loader *loader = context;
    if (loader->options->context.on_progress)
        loader->options->context.on_progress(loader->options->context.progress_context, file_name, fraction);
}

static bool parse_code(struct dm_project *project, const struct source_options *options, GError **error)
{
    struct project_loader loader = {project, options};
    const char *stored_vars[DM_NONE + 1] = {};
    for (int var = 0; var < DM_NONE; var++)
        stored_vars[var] = map_var_get_name(var);
    const struct dm_load_options load_options = {
        .path = project->path,
        .defines = options->map.defines,
        .macro_overrides = options->map.macro_overrides,
        .vfs = project->vfs,
        .warnings = project->warnings,
        .skips_bodies = true,
        .stored_vars = stored_vars,
        .context = &loader,
        .get_file_name = get_file_name,
        .report_progress = report_progress,
    };
    project->program = dm_program_load(&load_options, error);
    report_progress(&loader, nullptr, 1);
    if (!project->program)
        return false;
    for (const char *const *path = dm_program_get_maps(project->program); *path; path++)
        g_ptr_array_add(project->maps, g_strdup(*path));
    for (const char *const *path = dm_program_get_file_dirs(project->program); *path; path++)
        icon_cache_add_directory(project->icons, *path);
    project->types = type_tree_create(project->program, project->warnings);
    project->startup_scanner = startup_scanner_create(project->program);
    return true;
}

struct dm_project *project_create_empty(const char *map_path, struct vfs *vfs)
{
    struct dm_project *project = create_project(map_path, vfs);
    parse_code(project, &(struct source_options){}, nullptr);
    return project;
}

struct dm_project *project_open(const char *path, struct dm_project *loaded, const struct source_options *options,
                                GError **error)
{
    g_autofree char *cache_key = make_cache_key(path, &options->map);
    if (loaded && loaded->vfs == options->context.vfs && g_strcmp0(loaded->cache_key, cache_key) == 0)
        return g_rc_box_acquire(loaded);
    struct dm_project *project = create_project(path, options->context.vfs);
    project->path = g_strdup(path);
    project->cache_key = g_steal_pointer(&cache_key);
    if (parse_code(project, options, error))
        return project;
    project_release(project);
    return nullptr;
}

static bool is_better_name(const char *name, const char *best, const char *preferred_name)
{
    if (!best || g_ascii_strcasecmp(name, preferred_name) == 0)
        return true;
    if (g_ascii_strcasecmp(best, preferred_name) == 0)
        return false;
    /* Builds leave copies such as game.test.dme beside game.dme. */
    return strlen(name) != strlen(best) ? strlen(name) < strlen(best) : strcmp(name, best) < 0;
}

/* Free with g_free. */
static char *get_conventional_name(const char *directory)
{
    g_autofree char *name = g_path_get_basename(directory);
    return g_strconcat(name, ".dme", nullptr);
}

bool project_is_named_after_directory(const struct dm_project *project)
{
    g_autofree char *name = g_path_get_basename(project->path);
    g_autofree char *conventional = get_conventional_name(project->directory);
    return g_ascii_strcasecmp(name, conventional) == 0;
}

char *project_find_dme_in(const struct vfs *vfs, const char *directory, int *other_project_count)
{
    g_auto(GStrv) listing = vfs_list_directory(vfs, directory);
    g_autofree char *preferred_name = get_conventional_name(directory);
    g_autofree char *best = nullptr;
    for (char **entry = listing; *entry; entry++) {
        const char *name = *entry;
        if (name[0] == '.' || !path_has_extension(name, ".dme"))
            continue;
        g_autofree char *path = g_build_filename(directory, name, nullptr);
        if (vfs_get_file_kind(vfs, path) != FILE_REGULAR)
            continue;
        *other_project_count += best != nullptr;
        if (is_better_name(name, best, preferred_name)) {
            g_free(best);
            best = g_strdup(name);
        }
    }
    return best ? g_build_filename(directory, best, nullptr) : nullptr;
}

char *project_find_dme(const struct vfs *vfs, const char *map_path, int *other_project_count)
{
    g_autofree char *directory = g_canonicalize_filename(map_path, nullptr);
    *other_project_count = 0;
    for (char *slash; (slash = strrchr(directory, '/'));) {
        *slash = '\0';
        char *found = project_find_dme_in(vfs, slash == directory ? "/" : directory, other_project_count);
        if (found)
            return found;
    }
    return nullptr;
}

bool project_check_type(const struct dm_project *project, const char *path, struct source_location location,
                        GError **error)
{
    const struct dm_type *type = type_tree_find_type(project->types, path);
    if (type)
        return dm_type_descends_from(type, "/atom") || error_set_at(error, location, "%s is not a type of atom", path);
    g_autoptr(GPtrArray) atom_types = type_tree_list_atom_types(project->types);
    struct spelling_match spelling = {.word = path};
    for (guint i = 0; i < atom_types->len; i++)
        spelling_match_add_candidate(&spelling, ((const struct dm_type *)atom_types->pdata[i])->path);
    return error_set_at(error, location,
                        spelling.best ? "the project has no type %s; did you mean %s?" : "the project has no type %s",
                        path, spelling.best);
}

uint64_t project_get_icon_checksum(const struct dm_project *project, struct icon *icon)
{
    uint64_t *checksum = g_hash_table_lookup(project->icon_checksums, icon);
    if (checksum)
        return *checksum;
    g_autoptr(GBytes) bytes =
        icon_get_path(icon) ? vfs_load_file(project->vfs, icon_get_path(icon), LIMIT_TEXT_BYTES) : nullptr;
    checksum = g_new(uint64_t, 1);
    *checksum = bytes ? crc64_ecma_refl(1, g_bytes_get_data(bytes, nullptr), g_bytes_get_size(bytes)) : 0;
    g_hash_table_insert(project->icon_checksums, icon, checksum);
    return *checksum;
}

const char *project_get_relative_name(const struct dm_project *project, const char *absolute_path)
{
    g_autofree char *name = path_make_relative(absolute_path, project->directory);
    return intern_string(project->pool, name);
}
