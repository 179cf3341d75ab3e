#include "engine/source/source.h"

#include "engine/base/limits.h"
#include <string.h>

struct source *source_create(size_t size, const struct source_ops *ops, const char *path, const char *directory,
                             struct vfs *vfs)
{
    struct source *source = g_malloc0(size);
    source->ops = ops;
    source->path = g_strdup(path);
    source->directory = g_strdup(directory);
    source->pool = intern_pool_create();
    source->warnings = warnings_create();
    source->vfs = vfs_ref(vfs);
    source->icons = icon_cache_create(source->warnings, vfs);
    source->input_log = input_log_create();
    source->edits = edits_create();
    source->world.vars = (struct var_context){.pool = source->pool, .icons = source->icons};
    source->world.settings = settings_make_default();
    source->frame_count = 1;
    source->frame_duration_ds = 1;
    return source;
}

void source_close(struct source *source)
{
    if (!source)
        return;
    source->ops->close(source);
    edits_destroy(source->edits);
    input_log_destroy(source->input_log);
    icon_cache_destroy(source->icons);
    vfs_unref(source->vfs);
    warnings_destroy(source->warnings);
    intern_pool_destroy(source->pool);
    g_free(source->directory);
    g_free(source->path);
    g_free(source);
}

bool source_is_streaming(const struct source *source)
{
    return source->ops->stream && source->ops->stream->is_streaming(source);
}

int source_get_poll_fd(const struct source *source)
{
    return source_is_streaming(source) ? source->ops->stream->get_poll_fd(source) : -1;
}

bool source_uses_file(const struct source *source, const char *path)
{
    if (source->is_built_in || vfs_get_file_kind(nullptr, path) != FILE_REGULAR)
        return false;
    for (size_t i = 0; i < icon_cache_get_count(source->icons); i++)
        if (vfs_is_same_file(path, icon_get_path(icon_cache_get_icon(source->icons, i))))
            return true;
    return vfs_contains_file(source->vfs, path) ||
           vfs_is_same_file(path, strcmp(source->path, "-") == 0 ? "/dev/stdin" : source->path);
}

static bool add_input_item(struct source *source, const char *item, GError **error)
{
    g_auto(GStrv) fields = g_strsplit(item, ":", 2);
    guint64 frame;
    if (!fields[0] || !fields[1] ||
        !g_ascii_string_to_unsigned(g_strstrip(fields[0]), 10, 0, INT32_MAX, &frame, nullptr))
        return error_set(error, "'%s' is not of the form FRAME:KEY, such as 20:enter", item);
    if (!source->ops->check_input(source, g_strstrip(fields[1]), error))
        return false;
    input_log_add(source->input_log, MAX((int)frame, 1), fields[1]);
    return true;
}
bool source_add_input_list(struct source *source, const char *list, GError **error)
{
    /* Splits at the commas before FRAME: or the end, except in a quoted entry or as the entry itself. */
    static const char SEPARATOR[] = ":\\s*\"[^\"]*\"(*SKIP)(*FAIL)|(?<!:),[\\s,]*(?=\\d+\\s*:|$)";
    g_auto(GStrv) items = g_regex_split_simple(SEPARATOR, list ? list : "", G_REGEX_RAW, 0);
    for (char **item = items; *item; item++)
        if (*g_strstrip(*item) && !add_input_item(source, *item, error)) {
            g_prefix_error(error, "--keys: ");
            return false;
        }
    return true;
}

const char *source_parse_input_point(const char *text, struct point *point)
{
    g_auto(GStrv) fields = g_strsplit(text, ",", 3);
    gint64 x, y;
    if (g_strv_length(fields) < 2)
        return nullptr;
    text += strlen(fields[0]) + 1 + strlen(fields[1]);
    if (!g_ascii_string_to_signed(g_strstrip(fields[0]), 10, -LIMIT_COORDINATE, LIMIT_COORDINATE, &x, nullptr) ||
        !g_ascii_string_to_signed(g_strstrip(fields[1]), 10, -LIMIT_COORDINATE, LIMIT_COORDINATE, &y, nullptr))
        return nullptr;
    *point = (struct point){(int)x, (int)y};
    return text;
}
