#include "engine/source/byond/static_map/static_map.h"

#include "engine/base/limits.h"
#include "engine/base/path.h"
#include "engine/source/byond/map_list.h"
#include "engine/source/byond/static_map/atom_ids.h"
#include "engine/source/byond/static_map/map_diff.h"
#include "engine/source/byond/static_map/map_search.h"
#include "engine/source/byond/static_map/map_settings.h"
#include "engine/source/byond/static_map/open_space.h"
#include "engine/source/byond/static_map/prefab_appearance.h"
#include "engine/source/byond/static_map/row_bounds.h"
#include "engine/source/output_guard.h"

static enum atom_status get_atom_status(const struct static_map *map, const struct atom_location *location)
{
    if (location->tile.z != map->source.level && !open_space_shows_tile(map, location->tile))
        return ATOM_STATUS_OTHER_LEVEL;
    return map_is_prefab_drawn(map, location->entry->atoms[location->slot].prefab) ? ATOM_STATUS_PLACED
                                                                                   : ATOM_STATUS_NO_LOCATION;
}

static bool get_atom(void *context, atom_id id, struct atom *atom)
{
    struct static_map *map = context;
    struct atom_location location;
    if (!atom_index_locate(map, id, &location))
        return false;
    const struct prefab_appearance *resolved = prefab_get_appearance(map, location.entry->atoms[location.slot].prefab);
    const struct point bottom_left =
        tile_projection_get_bottom_left(&map->projection, location.tile.x, location.tile.y);
    *atom = atom_make_default(map->source.level > 1 ? open_space_adjust_appearance(map, &location, resolved->appearance)
                                                    : resolved->appearance);
    atom->flags = resolved->appearance->screen_loc ? ATOM_OFF_HUD : 0;
    atom->x = fixed_from_int(bottom_left.x + resolved->offset.x);
    atom->y = fixed_from_int(bottom_left.y - 1 + resolved->offset.y);
    for (int axis = 0; axis < 2; axis++) {
        atom->bounds[axis] = resolved->bounds[axis];
        atom->bound_offset[axis] = resolved->bound_offset[axis];
    }
    atom->debug_info = resolved->debug_info;
    atom->kind = resolved->kind;
    atom->status = get_atom_status(map, &location);
    return true;
}

static void append_name(void *context, atom_id id, GString *out)
{
    struct atom_location location;
    if (atom_index_locate(context, id, &location))
        atom_id_append(&location, out);
}

static bool find_origin(void *context, atom_id id, enum var var, struct origin *origin)
{
    struct atom_location location;
    return atom_index_locate(context, id, &location) &&
           prefab_find_origin(context, &location.entry->atoms[location.slot], var, origin);
}

static bool identify_atom(void *context, atom_id id, struct atom_identity *identity)
{
    struct atom_location location;
    if (!atom_index_locate(context, id, &location))
        return false;
    *identity = (struct atom_identity){location.entry->atoms[location.slot].prefab->path, location.tile.x,
                                       location.tile.y, location.tile.z};
    return true;
}

static const struct load_problem *const *get_atom_problems(void *context, atom_id id)
{
    struct atom_location location;
    if (!atom_index_locate(context, id, &location))
        return nullptr;
    return prefab_get_appearance(context, location.entry->atoms[location.slot].prefab)->problems;
}

static const struct load_problem *find_missing_type(void *context)
{
    const struct static_map *map = context;
    for (guint i = 0; i < map->dmm->prefabs->len; i++)
        if (map->prefab_types[i].missing_type && map_is_prefab_drawn(map, map->dmm->prefabs->pdata[i]))
            return map->prefab_types[i].missing_type;
    return nullptr;
}

static atom_id find_first_duplicate(void *context, atom_id id)
{
    struct atom_location location;
    if (!atom_index_locate(context, id, &location))
        return NO_ATOM;
    const struct dmm_atom *atoms = location.entry->atoms;
    for (uint32_t slot = 0; atoms[location.slot].duplicate_index > 1 && slot < location.slot; slot++)
        if (atoms[slot].prefab == atoms[location.slot].prefab)
            return id - location.slot + slot;
    return NO_ATOM;
}

static void append_startup_note(struct static_map *map, atom_id id, GArray *notes)
{
    struct atom_location location;
    if (!atom_index_locate(map, id, &location))
        return;
    const struct dm_type *type = map->prefab_types[location.entry->atoms[location.slot].prefab->index].type;
    const struct dm_proc *proc = startup_scanner_find_change(map->project->startup_scanner, type);
    if (!proc)
        return;
    g_autofree char *text = g_strdup_printf("%s/%s (%s:%u) may change this picture; --run runs it.", proc->owner->path,
                                            proc->name, proc->location.file, proc->location.line);
    g_array_append_vals(notes, &(struct source_note){"unrun", intern_string(map->source.pool, text)}, 1);
}

static void append_open_space_note(struct static_map *map, atom_id id, GArray *notes)
{
    struct atom_location location;
    if (!atom_index_locate(map, id, &location) || !open_space_shows_tile(map, location.tile))
        return;
    g_autoptr(GString) text = g_string_new(nullptr);
    atom_id_append(&location, text);
    g_string_append_printf(text, " is seen through open space from level %d, so its plane is lowered by %d.",
                           map->source.level, (map->source.level - location.tile.z) * OPEN_SPACE_PLANE_OFFSET);
    g_array_append_vals(notes, &(struct source_note){"open-space", intern_string(map->source.pool, text->str)}, 1);
}

static void append_notes(void *context, atom_id id, GArray *notes)
{
    const struct source *source = context;
    const struct load_problem *const *problems = get_atom_problems(context, id);
    for (; problems && *problems; problems++) {
        const struct load_problem *problem = *problems;
        g_autoptr(GString) text = g_string_new(nullptr);
        append_name(context, id, text);
        if (problem->kind == LOAD_MISSING_TYPE)
            g_string_append_printf(text, ": %s.", problem->message);
        else
            g_string_append_printf(text, " (%s:%u): %s.", problem->at.file, problem->at.line, problem->message);
        const struct source_note note = {problem->kind == LOAD_MISSING_TYPE ? "missing-type" : "ignored-value",
                                         intern_string(source->pool, text->str)};
        g_array_append_val(notes, note);
    }
    append_startup_note(context, id, notes);
    append_open_space_note(context, id, notes);
}

static bool set_level(struct source *source, int level, GError **error)
{
    struct static_map *map = (struct static_map *)source;
    source->level = level;
    g_clear_pointer(&map->row_bounds, g_free);
    return row_bounds_compute(map, error);
}

/* Whether the DM code or map at `code_path` has a resource literal, such as 'logo.png', that
 * resolves to `path`. The parser drops most of them, as in procs, so this searches the text. */
static bool has_resource_literal(const struct source *source, const char *code_path, const char *path)
{
    static const char extension[] = ".png";
    const ptrdiff_t extension_length = sizeof extension - 1;
    g_autoptr(GBytes) code = vfs_load_file(source->vfs, code_path, LIMIT_TEXT_BYTES);
    if (!code || g_bytes_get_size(code) == 0)
        return false;
    g_autofree char *directory = g_path_get_dirname(code_path);
    const char *text = g_bytes_get_data(code, nullptr);
    for (const char *start = strchr(text, '\''), *end; start && (end = strchr(start + 1, '\'')); start = end) {
        if (end - start <= extension_length ||
            g_ascii_strncasecmp(end - extension_length, extension, extension_length) != 0)
            continue;
        g_autofree char *literal = g_strndup(start + 1, (gsize)(end - start - 1));
        if (source_is_icon_at_path(source, literal, directory, path))
            return true;
    }
    return false;
}

static bool references_image(const struct source *source, const char *path)
{
    const struct dm_project *project = ((const struct static_map *)source)->project;
    for (guint i = 0; i < project->maps->len; i++)
        if (has_resource_literal(source, project->maps->pdata[i], path))
            return true;
    for (size_t i = 0, file_count = vfs_get_file_count(source->vfs); i < file_count; i++) {
        const struct captured_file *file = vfs_get_file(source->vfs, i);
        if (file->bytes && !path_has_extension(file->path, ".dmi") && has_resource_literal(source, file->path, path))
            return true;
    }
    return false;
}

static void map_close(struct source *source)
{
    struct static_map *map = (struct static_map *)source;
    g_clear_pointer(&map->child_appearances, g_hash_table_unref);
    g_free(map->row_bounds);
    g_free(map->block_runs);
    g_free(map->run_first_ids);
    g_free(map->prefab_types);
    dmm_destroy(map->dmm);
    project_detach_source(map->project, source);
}

static const struct world_ops world_ops = {.get_atom = get_atom,
                                           .query_roots = row_bounds_query_roots,
                                           .format_name = append_name,
                                           .find_by_name = atom_id_find_matches,
                                           .get_origin = find_origin,
                                           .get_notes = append_notes,
                                           .identify_atom = identify_atom,
                                           .get_atom_problems = get_atom_problems,
                                           .find_first_duplicate = find_first_duplicate,
                                           .find_missing_type = find_missing_type,
                                           .search_atoms = map_search_level,
                                           .find_changed_regions = map_find_changed_regions};
static const struct source_ops source_ops = {
    .close = map_close, .set_level = set_level, .references_image = references_image};

/* Takes ownership of `project`. `map_path` differs from `path` if `path` is the .dme. */
static struct static_map *map_create(struct dm_project *project, const char *path, const char *map_path)
{
    g_autofree char *absolute_path = g_canonicalize_filename(map_path, nullptr);
    struct source *source =
        source_create(sizeof(struct static_map), &source_ops, path, project->directory, project->vfs);
    struct static_map *map = (struct static_map *)source;
    map->project = project;
    map->file_name = source->map_file_name = project_get_relative_name(project, absolute_path);
    project_attach_source(project, source);
    source->world.ops = &world_ops;
    source->world.context = map;
    source->world.vars.is_lenient = true;
    source->world.traits = STATIC_MAP_TRAITS;
    return map;
}

/* Takes ownership of `project`. `text` replaces the contents of `map_path`, unless it is null. */
static struct source *load_map(struct dm_project *project, const char *path, const char *map_path, const char *text,
                               const struct source_options *options, GError **error)
{
    struct static_map *map = map_create(project, path, map_path);
    map->shows_areas = options->map.areas;
    map->dmm = text ? dmm_parse(project, text, map_path, map->file_name, error)
                    : dmm_read(project, map_path, map->file_name, error);
    if (!map->dmm || !map_settings_init(map, options, error) ||
        !atom_index_build(map, project->path != nullptr, error) || !row_bounds_compute(map, error)) {
        source_close(&map->source);
        return nullptr;
    }
    icon_cache_report_errors(project->icons);
    return &map->source;
}

struct source *map_open_text(struct dm_project *project, const char *text, GError **error)
{
    return load_map(g_rc_box_acquire(project), project->path, project->path, text, &(struct source_options){}, error);
}

struct dm_project *map_get_project(const struct source *source)
{
    return source && source->ops == &source_ops ? ((const struct static_map *)source)->project : nullptr;
}

/* Returns whether `project` is named after its directory or includes the map, and so was not chosen
 * only for having the shortest name. */
static bool is_project_certain(const struct dm_project *project, const char *map_path)
{
    g_autofree char *absolute_path = g_canonicalize_filename(map_path, nullptr);
    return project_is_named_after_directory(project) ||
           g_ptr_array_find_with_equal_func(project->maps, absolute_path, g_str_equal, nullptr);
}

static void warn_about_project(const struct dm_project *project, const char *map_path, int other_project_count)
{
    g_autofree char *name = g_path_get_basename(project->path ? project->path : map_path);
    const struct source_location location = {.file = name};
    if (!project->path)
        warnings_add_problem(project->warnings, LOAD_MISSING_PROJECT, ".dme", location,
                             "no .dme file is in the map's directory or above it, so its types have no "
                             "icons; name one with --project");
    if (other_project_count == 0)
        return;
    g_autofree char *message =
        g_strdup_printf("the types are from %s, one of %d .dme files in its directory; --project selects another", name,
                        other_project_count + 1);
    if (is_project_certain(project, map_path))
        warnings_add(project->warnings, "project warnings", location, "%s", message);
    else
        warnings_add_problem(project->warnings, LOAD_AMBIGUOUS_PROJECT, name, location, "%s", message);
}

struct source *map_open(const char *path, const struct source_options *options, GError **error)
{
    int other_project_count = 0;
    g_autofree char *project_path = options->map.project
                                        ? g_strdup(options->map.project)
                                        : project_find_dme(options->context.vfs, path, &other_project_count);
    struct dm_project *project =
        project_path
            ? project_open(project_path, map_get_project(options->context.shared_project_source), options, error)
            : project_create_empty(path, options->context.vfs);
    if (!project)
        return nullptr;
    warn_about_project(project, path, other_project_count);
    if (options->map.name)
        warnings_add(project->warnings, "ignored options", (struct source_location){.file = path},
                     "--map is only for a .dme, and was ignored");
    return load_map(project, path, path, nullptr, options, error);
}

struct source *map_open_project(const char *path, const struct source_options *options, GError **error)
{
    struct dm_project *project =
        project_open(path, map_get_project(options->context.shared_project_source), options, error);
    if (!project)
        return nullptr;
    g_autofree char *map_path = map_list_choose(project, options->map.name, error);
    if (map_path)
        return load_map(project, path, map_path, nullptr, options, error);
    project_release(project);
    return nullptr;
}
