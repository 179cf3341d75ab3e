#include "engine/source/scene/scene.h"

#include "engine/base/document/document.h"
#include "engine/base/path.h"
#include "engine/base/text.h"
#include "engine/source/byond/scene_project.h"
#include "engine/source/field_values.h"
#include "engine/source/scene/atom_parser.h"
#include "engine/source/scene/background_parser.h"
#include "engine/source/scene/event_parser.h"
#include "engine/source/scene/limit_checker.h"
#include "engine/source/scene/scene_ids.h"
#include "engine/source/scene/scene_private.h"
#include "engine/source/scene/settings_parser.h"
#include "engine/world/vars/value_parser.h"

enum { FORMAT_VERSION = 1, DEFAULT_FRAME_COUNT = 600 };

static struct sim *get_sim(const struct source *source)
{
    return ((const struct scene *)source)->sim;
}

void scene_clear(struct scene *scene)
{
    sim_destroy(scene->sim);
    scene_symbols_clear(&scene->symbols);
    arena_destroy(scene->arena);
}

static void close_scene(struct source *source)
{
    struct scene *scene = (struct scene *)source;
    scene_clear(scene);
    g_clear_pointer(&scene->project, scene_project_close);
}

static bool rewind_scene(struct source *source, [[maybe_unused]] GError **error)
{
    sim_rewind(get_sim(source));
    return true;
}

static bool step_scene(struct source *source, [[maybe_unused]] GError **error)
{
    sim_step(get_sim(source));
    return true;
}

static void skip_idle_frames(struct source *source, int last_frame)
{
    sim_skip_idle_frames(get_sim(source), last_frame);
}

static size_t get_shared_snapshot_size(const struct source *source)
{
    return sim_get_snapshot_bytes(get_sim(source));
}

static GBytes *save_scene(const struct source *source)
{
    return sim_save(get_sim(source));
}

static void restore_scene(struct source *source, GBytes *saved)
{
    sim_restore(get_sim(source), saved);
}

void scene_init(struct scene *scene, const struct source_options *options)
{
    struct source *source = &scene->source;
    scene->symbols = scene_symbols_create();
    scene->sim = sim_create(&source->world, source->edits);
    const struct atom_store *store = sim_get_atom_store(scene->sim);
    scene->world = (struct scene_world){&scene->symbols, store->atoms, store, &source->world,
                                        .omits_absent_atoms = options->scene.omits_absent_atoms};
    scene->arena = arena_create();
    source->world.ops = &scene_world_ops;
    source->world.context = &scene->world;
    source->frame_count = DEFAULT_FRAME_COUNT;
    icon_cache_add_directory(source->icons, source->directory);
}

/* Returns null only if `options->map.project` is set and cannot be read. */
static struct scene *create_scene(const char *path, const struct source_options *options, GError **error)
{
    static const struct source_ops ops = {.close = close_scene,
                                          .rewind = rewind_scene,
                                          .step = step_scene,
                                          .save = save_scene,
                                          .restore = restore_scene,
                                          .skip_idle_frames = skip_idle_frames,
                                          .get_shared_snapshot_size = get_shared_snapshot_size};
    g_autofree char *directory = g_path_get_dirname(path);
    struct scene *scene = (struct scene *)source_create(sizeof *scene, &ops, path, directory, options->context.vfs);
    if (options->map.project) {
        scene->project = scene_project_open(&scene->source, options->map.project, options, error);
        /* A recording must not embed the project's code. */
        scene->source.world.traits.records_resolved_frames = true;
        scene->source.world.traits.has_project_icons = true;
    }
    scene_init(scene, options);
    if (scene->project || !options->map.project)
        return scene;
    source_close(&scene->source);
    return nullptr;
}

/* Checks the version before the keys, since a newer version would explain any unknown key. */
static bool parse_header(struct source *source, const struct document_value *root, GError **error)
{
    static const char *const keys[] = {"spritescope", "frames", "screen", "map",    "viewer", "windows", "gravity",
                                       "picture",     "icons",  "atoms",  "events", "rules",  "server",  nullptr};
    const struct document_value *version = document_value_lookup(root, "spritescope");
    const struct document_value *frames = value_find_non_null(root, "frames");
    int number = FORMAT_VERSION;
    if (version && !value_parse_bounded_integer(version, "the format version", 1, INT32_MAX, &number, error))
        return false;
    if (number > FORMAT_VERSION)
        return error_set_at(error, version->location,
                            "this scene is in format version %d, which needs a newer spritescope; this "
                            "one reads version %d",
                            number, FORMAT_VERSION);
    return document_value_check_keys(root, keys, "a scene", error) &&
           (!frames || value_parse_bounded_integer(frames, "frames", 1, INT32_MAX, &source->frame_count, error));
}

/* The `server` key marks values that were read from a BYOND server, which accepts values that a scene does not. */
static bool parse_server(struct scene_parser *parser, const struct document_value *map, GError **error)
{
    static const char *const keys[] = {"time", "usr", nullptr};
    struct world *world = &parser->source->world;
    if (!map)
        return true;
    world->vars.is_lenient = true;
    world->traits.has_type_path_ids = world->traits.allows_empty_icon_states = world->traits.has_frequent_ties = true;
    const struct document_value *mob = value_find_non_null(map, "usr");
    parser->symbols->usr_id = mob ? intern_string(parser->source->pool, mob->text) : nullptr;
    const struct document_value *time = value_find_non_null(map, "time");
    return document_value_check_keys(map, keys, "server", error) &&
           (!time || value_parser_read_number(&(struct value_parser){.field_name = "time", .error = error}, time,
                                              &parser->server_time_ds));
}

/* Spawned atoms are in every frame's render list, if only to be explained, so they all count toward
 * one total. */
static bool check_size_limits(struct scene_limit_checker *checker, const struct document_value *root, GError **error)
{
    const struct value_span events = value_to_span(document_value_lookup(root, "events"));
    int64_t sprite_count = 0;
    for (uint32_t i = 0; i < events.count; i++)
        if (!limit_checker_check_values(checker, document_value_lookup(&events.items[i], "spawn"), 0, &sprite_count,
                                        error))
            return false;
    return limit_checker_check_values(checker, document_value_lookup(root, "atoms"), 0, &sprite_count, error);
}

bool scene_parse_document(struct scene *scene, struct scene_parser *parser, const struct document_value *root,
                          GError **error)
{
    struct source *source = &scene->source;
    const struct document_value *picture = value_find_non_null(root, "picture");
    return parse_header(source, root, error) && check_size_limits(parser->limit_checker, root, error) &&
           parse_server(parser, value_find_non_null(root, "server"), error) &&
           scene_parse_settings(parser, root, error) &&
           scene_parse_icons(source, document_value_lookup(root, "icons"), error) &&
           (!picture || (source->world.background = scene_parse_background(parser, scene->arena, picture, error))) &&
           scene_parse_roots(parser, document_value_lookup(root, "atoms"), error) &&
           limit_checker_check_roots(parser->limit_checker, error) &&
           scene_parse_events(parser, document_value_lookup(root, "events"), error);
}

static bool parse_and_validate(struct scene *scene, const struct document_value *root, GError **error)
{
    if (root->kind == VALUE_NULL)
        return error_set_at(error, (struct source_location){scene->source.path, 1, 1},
                            "the scene is empty; the smallest one is {\"spritescope\": 1}");
    struct scene_parser *parser = scene_parser_create(&scene->source, &scene->symbols, scene->sim);
    if (scene->project) {
        parser->project = scene->project;
        parser->settings.map = scene->source.world.settings.map;
        scene_commit_settings(parser);
    }
    const bool succeeded = scene_parse_document(scene, parser, root, error) && scene_ids_validate(parser, error);
    scene_parser_destroy(parser);
    return succeeded;
}

static bool is_blank(const char *text, size_t length)
{
    while (length > 0 && g_ascii_isspace(text[length - 1]))
        length--;
    return length == 0;
}

static struct source *open_document(const char *path, const struct source_options *options, const char *text,
                                    size_t length, bool is_json, GError **error)
{
    struct scene *scene = create_scene(path, options, error);
    if (!scene)
        return nullptr;
    struct arena *arena = arena_create();
    const struct source_location start = {scene->source.path, 1, 1};
    /* Blank text is invalid JSON, but valid YAML. */
    is_json &= !is_blank(text, length);
    const struct document_value *root =
        (is_json ? document_parse_json : document_parse_yaml)(arena, text, length, start, error);
    const bool succeeded = root && parse_and_validate(scene, root, error);
    arena_destroy(arena);
    if (!succeeded) {
        source_close(&scene->source);
        return nullptr;
    }
    sim_rewind(scene->sim);
    return &scene->source;
}

struct source *source_open_text(const char *path, const char *text, size_t length, GError **error)
{
    return open_document(path, &(struct source_options){}, text, length, false, error);
}

struct source *scene_open(const char *path, const struct source_options *options, GError **error)
{
    size_t length;
    g_autofree char *text = vfs_read_text(options->context.vfs, path, &length, error);
    const bool is_json = path_has_extension(path, ".json");
    if (!text)
        return nullptr;
    g_autoptr(GError) first_error = nullptr;
    struct source *source = open_document(path, options, text, length, is_json, &first_error);
    if (source)
        return source;
    /* Reading a project is slow, so the nearest one is tried only for a scene that does not open without it. */
    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *project =
        options->map.project || vfs_is_in_memory(options->context.vfs) ? nullptr : source_find_project(directory);
    struct source_options project_options = *options;
    project_options.map.project = project;
    if (project)
        return open_document(path, &project_options, text, length, is_json, error);
    g_propagate_error(error, g_steal_pointer(&first_error));
    return nullptr;
}
