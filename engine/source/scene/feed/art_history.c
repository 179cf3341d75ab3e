#include "engine/source/scene/feed/art_history.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static char *build_history_path(const struct source *source)
{
    g_autofree char *feed_name = g_path_get_basename(source->path);
    g_autofree char *name = g_strconcat(feed_name, ".art", nullptr);
    return g_build_filename(source->directory, name, nullptr);
}

void art_history_append(const struct source *source, uint32_t line_number, const char *icon_name, GBytes *bytes)
{
    if (!source->vfs)
        return;
    size_t size = 0;
    const guchar *data = bytes ? g_bytes_get_data(bytes, &size) : nullptr;
    g_autofree char *base64 = g_base64_encode(data, size);
    g_autofree char *name = g_utf8_make_valid(icon_name, -1);
    json_auto_t *entry = json_pack("{sI ss ss}", "line", (json_int_t)line_number, "icon", name, "base64", base64);
    char *json = json_dumps(entry, 0);
    char *line = g_strconcat(json, "\n", nullptr);
    free(json);
    g_autoptr(GBytes) chunk = g_bytes_new_take(line, strlen(line));
    g_autofree char *path = build_history_path(source);
    vfs_add_chunk(source->vfs, path, chunk);
}

bool art_history_is_embedded(const struct source *source)
{
    g_autofree char *path = build_history_path(source);
    return vfs_is_in_memory(source->vfs) && vfs_get_file_kind(source->vfs, path) == FILE_REGULAR;
}

static void clear_version(void *data)
{
    struct art_version *version = data;
    g_free(version->icon_name);
    g_bytes_unref(version->bytes);
}

static bool parse_version(const char *text, size_t length, struct source_location location, GArray *versions,
                          GError **error)
{
    json_error_t json_error;
    json_int_t line_number;
    const char *name, *base64;
    json_auto_t *entry = json_loadb(text, length, 0, &json_error);
    if (!entry || json_unpack_ex(entry, &json_error, 0, "{sI ss ss}", "line", &line_number, "icon", &name, "base64",
                                 &base64) != 0)
        return error_set_at(error, location, "not a valid image version: %s", json_error.text);
    size_t size;
    guchar *data = g_base64_decode(base64, &size);
    const struct art_version version = {(uint32_t)CLAMP(line_number, 0, UINT32_MAX), g_strdup(name),
                                        g_bytes_new_take(data, size)};
    g_array_append_val(versions, version);
    return true;
}

GArray *art_history_read(const struct source *source, GError **error)
{
    g_autofree char *path = build_history_path(source);
    g_autoptr(GBytes) bytes = vfs_read_file(source->vfs, path, SIZE_MAX, error);
    if (!bytes)
        return nullptr;
    g_autoptr(GArray) versions = g_array_new(FALSE, FALSE, sizeof(struct art_version));
    g_array_set_clear_func(versions, clear_version);
    const char *text = g_bytes_get_data(bytes, nullptr);
    for (const char *end; text && (end = strchr(text, '\n')); text = end + 1) {
        const struct source_location location = {path, versions->len + 1, 1};
        if (!parse_version(text, (size_t)(end - text), location, versions, error))
            return nullptr;
    }
    return g_steal_pointer(&versions);
}
