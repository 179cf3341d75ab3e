/* Selects the reader for a path. */
#include "engine/source/agi/agi_source.h"
#include "engine/source/byond/icon_browser.h"
#include "engine/source/byond/map_list.h"
#include "engine/source/byond/runtime/runtime.h"
#include "engine/source/byond/static_map/static_map.h"
#include "engine/source/project_types.h"
#include "engine/source/round/round.h"
#include "engine/source/scene/feed/feed.h"
#include "engine/source/scene/scene.h"

#include <errno.h>
#include <string.h>

#define SUPPORTED_FORMATS                                                                         \
    "a scene (.yaml, .yml, .json), a session (.session, .jsonl, .ndjson), an SS13 round (.demo) " \
    "or a BYOND map, project, code file or icon (.dmm, .dmp, .dme, .dm, .dmi)"

static const struct {
    const char *extension;
    struct source *(*open)(const char *path, const struct source_options *options, GError **error);
} READERS[] = {
    {".yaml", scene_open},       {".yml", scene_open},  {".json", scene_open},
    {".dmm", map_open},          {".dmp", map_open},    {".dme", map_open_project},
    {".dmi", icon_browser_open}, {".demo", round_open}, {".zip", agi_open},
};

bool is_session_path(const char *path)
{
    g_autofree char *name = g_ascii_strdown(path, -1);
    if (g_str_has_suffix(name, ".gz") || g_str_has_suffix(name, ".xz"))
        *strrchr(name, '.') = '\0';
    return strcmp(path, "-") == 0 || g_str_has_suffix(name, ".session") || g_str_has_suffix(name, ".jsonl") ||
           g_str_has_suffix(name, ".ndjson");
}

static struct jsonl_reader *open_line_reader(const char *path, const struct source_options *options, GError **error)
{
    if (vfs_is_in_memory(options->context.vfs)) {
        GBytes *bytes = vfs_read_file(options->context.vfs, path, SIZE_MAX, error);
        return bytes ? jsonl_reader_from_bytes(path, bytes) : nullptr;
    }
    struct async_reader *input = async_reader_open(path, options->feed.follow, error);
    return input ? jsonl_reader_from_input(path, input) : nullptr;
}

static struct source *open_session(const char *path, const struct source_options *options,
                                   struct recording_header *header, GError **error)
{
    struct jsonl_reader *reader = open_line_reader(path, options, error);
    struct jsonl_line first_line;
    const enum read_status status = reader ? jsonl_reader_read_header(reader, &first_line, error) : READ_STATUS_FAILED;
    if (status == READ_STATUS_ENDED) {
        error_set_at(error, (struct source_location){.file = path},
                     "the session is empty; its first line is a scene, such as {\"spritescope\": 1}");
    } else if (status == READ_STATUS_READY) {
        if (!document_value_lookup(first_line.map, "recording"))
            return feed_open(path, reader, &first_line, options, error);
        if (header && !vfs_is_in_memory(options->context.vfs))
            *header = (struct recording_header){g_steal_pointer(&reader), first_line.map};
        else
            error_set_at(error, first_line.map->location, "a recording cannot embed another recording");
    }
    jsonl_reader_close(reader);
    return nullptr;
}

static struct source *read_source(const char *path, const struct source_options *options,
                                  struct recording_header *header, GError **error)
{
    const struct source_location location = {.file = path};
    const enum file_kind kind = vfs_get_file_kind(options->context.vfs, path);
    if (options->feed.as_session || (is_session_path(path) && kind != FILE_DIRECTORY))
        return open_session(path, options, header, error);
    if (kind == FILE_MISSING) {
        error_set_code(error, ERROR_IO, location, "cannot be opened: %s", g_strerror(errno));
        return nullptr;
    }
    if (kind == FILE_DIRECTORY)
        return agi_open(path, options, error);
    if (runtime_is_requested(path, options))
        return runtime_open(path, options, error);
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < G_N_ELEMENTS(READERS); i++)
        if (g_ascii_strcasecmp(extension, READERS[i].extension) == 0)
            return READERS[i].open(path, options, error);
    if (kind == FILE_SPECIAL)
        return open_session(path, options, header, error);
    if (is_round_file(options->context.vfs, path))
        return round_open(path, options, error);
    error_set_at(error, location,
                 "does not have the extension of " SUPPORTED_FORMATS
                 "; for an AGI game, specify its directory or zip file");
    return nullptr;
}

struct source *source_open_or_detect_recording(const char *path, const struct source_options *options,
                                               struct recording_header *header, GError **error)
{
    struct source *source = read_source(path, options, header, error);
    if (source && options->seed.is_set)
        source->world.settings.seed = (uint32_t)options->seed.value;
    return source;
}

struct source *source_open(const char *path, const struct source_options *options, GError **error)
{
    return source_open_or_detect_recording(path, options, nullptr, error);
}

char *source_find_project(const char *directory)
{
    g_autofree char *probe_path = g_build_filename(directory, "map", nullptr);
    int other_project_count = 0;
    return project_find_dme(nullptr, probe_path, &other_project_count);
}

GPtrArray *source_list_project_maps(const char *path, const struct source *open_map,
                                    const struct source_options *options)
{
    struct dm_project *project = project_open(path, map_get_project(open_map), options, nullptr);
    if (!project)
        return nullptr;
    GPtrArray *maps = map_list_create_own(project);
    project_release(project);
    return maps;
}

char **source_list_movable_types(const struct source *source, const char *path, GError **error)
{
    if (source_is_running_project(source))
        return runtime_list_movable_types(source, path, error);
    error_set_at(error, (struct source_location){.file = source->path},
                 "--types needs DM code (.dm), a project (.dme) or a map (.dmm)");
    return nullptr;
}

bool source_check_type(const struct source *source, const char *path, GError **error)
{
    const struct dm_project *project = map_get_project(source);
    return !project || !project->path || project_check_type(project, path, NO_LOCATION, error);
}
