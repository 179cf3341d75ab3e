#include "engine/source/scene/feed/frame_differences.h"

#include "engine/source/recorded_text.h"

#include <string.h>

static char *build_path(const struct source *source)
{
    g_autofree char *feed_name = g_path_get_basename(source->path);
    return g_strconcat(source->directory, "/", feed_name, ".differences", nullptr);
}

void frame_differences_append(const struct source *source, int frame, const char *text)
{
    if (!source->vfs)
        return;
    json_auto_t *entry = json_pack("{si ss}", "frame", frame, "text", text);
    GString *line = g_string_new(nullptr);
    recorded_line_append(line, entry, 0);
    g_autoptr(GBytes) chunk = g_string_free_to_bytes(line);
    g_autofree char *path = build_path(source);
    vfs_add_chunk(source->vfs, path, chunk);
}

GBytes *frame_differences_load(const struct source *source)
{
    g_autofree char *path = build_path(source);
    return vfs_is_in_memory(source->vfs) ? vfs_load_file(source->vfs, path, SIZE_MAX) : nullptr;
}

const char *frame_differences_find(const struct source *source, GBytes *differences)
{
    g_autofree char *prefix = g_strdup_printf("{\"frame\": %d,", source->world.frame);
    const char *lines = differences ? g_bytes_get_data(differences, nullptr) : nullptr;
    const char *line = lines ? strstr(lines, prefix) : nullptr;
    json_auto_t *entry = line ? json_loads(line, JSON_DISABLE_EOF_CHECK, nullptr) : nullptr;
    return intern_string(source->pool, json_string_value(json_object_get(entry, "text")));
}
