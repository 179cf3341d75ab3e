#include "engine/source/byond/scene_project.h"

#include "engine/base/path.h"
#include "engine/source/byond/static_map/static_map.h"

#include <string.h>

struct scene_project {
    struct dm_project *project;
    struct source *scene;
    GHashTable *templates; /* maps a path to its struct type_template */
};

/* A type is resolved as the only atom of a map, so that scenes and maps cannot disagree about it. */
static struct source *open_type_map(struct dm_project *project, const char *path, GError **error)
{
    g_autofree char *text = g_strdup_printf("\"a\" = (%s)\n(1,1,1) = {\"a\"}\n", path);
    return map_open_text(project, text, error);
}

struct scene_project *scene_project_open(struct source *scene, const char *path, const struct source_options *options,
                                         GError **error)
{
    struct dm_project *project = project_open(path, nullptr, options, error);
    if (!project)
        return nullptr;
    project_attach_source(project, scene);
    struct scene_project *result = g_new(struct scene_project, 1);
    *result = (struct scene_project){project, scene, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    struct source *map = open_type_map(project, "", nullptr);
    if (map) {
        memcpy(scene->world.settings.map.icon_size, map->world.settings.map.icon_size,
               sizeof map->world.settings.map.icon_size);
        scene->world.settings.map.format = map->world.settings.map.format;
        source_close(map);
    }
    return result;
}

void scene_project_close(struct scene_project *project)
{
    project_detach_source(project->project, project->scene);
    g_hash_table_unref(project->templates);
    g_free(project);
}

static struct type_template *create_template(const struct scene_project *project, const struct world *world,
                                             const char *path)
{
    struct type_template *template = g_new0(struct type_template, 1);
    struct appearance_path atom_path = {};
    struct atom_identity identity;
    while (world_identify_atom(world, atom_path.atom, &identity) && strcmp(identity.type, path) != 0)
        atom_path.atom++;
    template->path = intern_string(world->vars.pool, path);
    world_get_atom(world, atom_path.atom, &template->atom);
    for (enum var var = 0; var < VAR_COUNT; var++) {
        struct origin origin =
            var_get_scope(var) == SCOPE_APPEARANCE ? world_get_origin(world, &atom_path, var) : (struct origin){};
        if (!origin.location.file)
            continue;
        g_autofree char *absolute = g_canonicalize_filename(origin.location.file, project->project->directory);
        g_autofree char *relative = path_make_relative(absolute, project->scene->directory);
        origin.location.file = intern_string(world->vars.pool, relative);
        template->origins[var] = origin;
    }
    return template;
}

const struct type_template *scene_project_get_type(struct scene_project *project, const char *path,
                                                   struct source_location location, GError **error)
{
    struct type_template *template = g_hash_table_lookup(project->templates, path);
    if (template || !project_check_type(project->project, path, location, error))
        return template;
    const char *declared_path = type_tree_find_type(project->project->types, path)->path;
    struct source *map = open_type_map(project->project, declared_path, error);
    if (!map)
        return nullptr;
    template = create_template(project, &map->world, declared_path);
    g_hash_table_insert(project->templates, g_strdup(path), template);
    source_close(map);
    return template;
}
