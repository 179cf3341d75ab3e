#include "tui/commands/type_comparison.h"

#include "engine/base/path.h"

#include <string.h>

static bool is_type_path(const char *text)
{
    return text && g_regex_match_simple("^(/\\w+)+$", text, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
}

bool is_type_comparison(const char *path, const char *sprite, const struct command_options *options)
{
    const struct source_options *source = &options->source;
    return path_has_extension(path, ".dme") && is_type_path(sprite) &&
           is_type_path(options_get_value(options, OPTION_AGAINST)) && !source->map.name && !source->run.is_requested &&
           !source->run.evals && !source->run.scripts;
}

static bool has_sprite(const struct timeline *timeline, const char *name)
{
    struct appearance_path path;
    return world_find_sprite(timeline_get_world(timeline), name, &path, nullptr);
}

static struct timeline *open_generated_map(const char *path, const char *first_type, const char *second_type,
                                           struct command_options *options, GError **error)
{
    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *map_path = g_build_filename(directory, "(types).dmm", nullptr);
    /* Of two turfs on one tile, the first would be an underlay of the second. */
    char *text = g_str_has_prefix(first_type, "/turf") && g_str_has_prefix(second_type, "/turf")
                     ? g_strdup_printf("\"a\" = (%s)\n\"b\" = (%s)\n(1,1,1) = {\"\nab\n\"}\n", first_type, second_type)
                     : g_strdup_printf("\"a\" = (%s,%s)\n(1,1,1) = {\"\na\n\"}\n", first_type, second_type);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    vfs_add_file(options->source.context.vfs, map_path, bytes);
    options->source.map.project = path;
    g_autoptr(timeline_type) timeline = open_timeline(map_path, options, error);
    const struct world *world = timeline ? timeline_get_world(timeline) : nullptr;
    const struct load_problem *problem = world ? world->ops->find_missing_type(world->context) : nullptr;
    if (!problem)
        return g_steal_pointer(&timeline);
    error_set_at(error, (struct source_location){.file = path}, "%s", problem->message);
    return nullptr;
}

struct timeline *open_type_comparison(const char *path, const char *sprite, struct command_options *options,
                                      GError **error)
{
    const char *other = options_get_value(options, OPTION_AGAINST);
    struct open_context *context = &options->source.context;
    if (!context->vfs)
        context->vfs = vfs_create();
    /* If the project itself is unreadable, opening the generated map reports that again. */
    g_autoptr(GError) map_error = nullptr;
    struct timeline *first_map = open_timeline(path, options, &map_error);
    if (first_map && has_sprite(first_map, sprite) && has_sprite(first_map, other))
        return first_map;
    context->shared_project_source = first_map ? timeline_get_source(first_map) : nullptr;
    struct timeline *timeline = open_generated_map(path, sprite, other, options, error);
    context->shared_project_source = nullptr;
    timeline_destroy(first_map);
    return timeline;
}
