#include "engine/timeline/recording/file_writer.h"

#include "engine/base/path.h"

#include <string.h>

enum {
    /* The bytes of a file per line. Even escaped, a chunk is well under the line length limit. */
    CHUNK_BYTES = 6 << 20,
    MAX_DESCRIBED_FILES = 8,
};

struct file_writer {
    const struct source *source;
    struct jsonl_writer *output;
    struct redactor *redactor;
    size_t icon_count, file_count; /* of the source, already processed */
    GHashTable *recorded_paths;    /* by absolute path; the first name of a file is retained */
    GPtrArray *written_paths;      /* among recorded_paths: the files that have contents */
};

struct file_writer *file_writer_create(const struct source *source, struct jsonl_writer *output,
                                       struct redactor *redactor)
{
    struct file_writer *writer = g_new(struct file_writer, 1);
    *writer = (struct file_writer){.source = source,
                                   .output = output,
                                   .redactor = redactor,
                                   .recorded_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                                   .written_paths = g_ptr_array_new()};
    return writer;
}

void file_writer_destroy(struct file_writer *writer)
{
    if (!writer)
        return;
    g_hash_table_unref(writer->recorded_paths);
    g_ptr_array_unref(writer->written_paths);
    g_free(writer);
}

/* With `is_redacted`, a path outside the source's directory loses its directories. */
static char *get_recorded_path(const struct file_writer *writer, const char *path, bool is_redacted)
{
    g_autofree char *absolute = g_canonicalize_filename(path, nullptr);
    char *recorded = g_hash_table_lookup(writer->recorded_paths, absolute);
    if (recorded)
        return recorded;
    /* Computed for a child, since the path may be the directory itself, or one above it. */
    g_autofree char *child = g_build_filename(absolute, "\1", nullptr);
    g_autofree char *relative_child = path_make_relative(child, writer->source->directory);
    g_autofree char *relative = g_path_get_dirname(relative_child);
    recorded = g_strdup(redactor_replace_path(writer->redactor, is_redacted ? absolute : relative));
    g_hash_table_insert(writer->recorded_paths, g_steal_pointer(&absolute), recorded);
    return recorded;
}

json_t *file_writer_encode_path(const struct file_writer *writer, const char *path)
{
    return recorded_text_encode(get_recorded_path(writer, path, false));
}

static void write_link(const struct file_writer *writer, const struct captured_file *link)
{
    /* A directory is only searched for a suggestion, and its name may be the user's. */
    if (g_path_is_absolute(link->path_text) && g_str_has_suffix(link->path_text, "/"))
        return;
    const char *redacted = redactor_replace_path(writer->redactor, link->path_text);
    const char *target = get_recorded_path(writer, link->path, redacted != link->path_text);
    jsonl_writer_append(writer->output, json_pack("{so so so}", "link", recorded_text_encode(redacted), "from",
                                                  file_writer_encode_path(writer, link->base_directory), "to",
                                                  recorded_text_encode(target)));
}

/* Text is stored as text, so that a recording is human-readable. */
static void write_chunk(const struct file_writer *writer, const char *path, const char *bytes, size_t size)
{
    const bool is_text = g_utf8_validate_len(bytes, size, nullptr);
    g_autofree char *base64 = is_text ? nullptr : g_base64_encode((const guchar *)bytes, size);
    jsonl_writer_append(writer->output,
                        json_pack("{so so}", "file", recorded_text_encode(path), is_text ? "text" : "base64",
                                  is_text ? json_stringn(bytes, size) : json_string(base64)));
}

static void write_file(const struct file_writer *writer, const struct captured_file *file)
{
    char *path = get_recorded_path(writer, file->path, false);
    if (!file->bytes) {
        jsonl_writer_append(writer->output, json_pack("{so}", "file", recorded_text_encode(path)));
        return;
    }
    size_t size;
    const char *bytes = g_bytes_get_data(file->bytes, &size);
    /* An AGI game has no paths in its files, and an image has a NUL in its header. */
    const bool may_have_paths =
        size > 0 && writer->source->ops->option_group != OPTION_GROUP_AGI && !memchr(bytes, '\0', size);
    g_autofree char *text = may_have_paths ? g_strndup(bytes, size) : nullptr;
    g_autofree char *redacted = text ? redactor_replace_in_text(writer->redactor, text) : nullptr;
    if (redacted)
        size = strlen(bytes = redacted);
    for (size_t offset = 0; offset == 0 || offset < size; offset += CHUNK_BYTES)
        write_chunk(writer, path, size ? bytes + offset : "", MIN(size - offset, CHUNK_BYTES));
    if (!g_ptr_array_find(writer->written_paths, path, nullptr))
        g_ptr_array_add(writer->written_paths, path);
}

/* Every referenced icon is read now, since a replay may access more icons than this run does. */
static void read_new_icons(struct file_writer *writer)
{
    const struct source *source = writer->source;
    for (; writer->icon_count < icon_cache_get_count(source->icons); writer->icon_count++) {
        struct icon *icon = icon_cache_get_icon(source->icons, writer->icon_count);
        const char *suggestion = icon_get_suggestion(icon);
        /* A missing icon has no link, but its name may be an absolute path. */
        if (icon_get_error(icon))
            redactor_replace_path(writer->redactor, icon_get_name(icon));
        if (suggestion)
            redactor_replace_path(writer->redactor, suggestion);
    }
}

void file_writer_sync(struct file_writer *writer)
{
    const struct vfs *vfs = writer->source->vfs;
    read_new_icons(writer);
    /* Links come first, since they decide which paths are replaced in the files. */
    for (size_t i = writer->file_count; i < vfs_get_file_count(vfs); i++)
        if (vfs_get_file(vfs, i)->path_text)
            write_link(writer, vfs_get_file(vfs, i));
    for (; writer->file_count < vfs_get_file_count(vfs); writer->file_count++)
        if (!vfs_get_file(vfs, writer->file_count)->path_text)
            write_file(writer, vfs_get_file(vfs, writer->file_count));
}

char *file_writer_describe(const struct file_writer *writer)
{
    const GPtrArray *paths = writer->written_paths;
    GString *text = g_string_new(paths->len == 1 ? "a copy of " : "copies of ");
    for (guint i = 0; i < MIN(paths->len, MAX_DESCRIBED_FILES); i++) {
        const char *path = paths->pdata[i];
        g_string_append(text, i == 0 ? "" : i + 1 == paths->len ? " and " : ", ");
        g_string_append(text, strcmp(path, "-") == 0 ? "the feed" : path);
    }
    if (paths->len > MAX_DESCRIBED_FILES)
        g_string_append_printf(text, " and %u more", paths->len - MAX_DESCRIBED_FILES);
    return g_string_free(text, FALSE);
}
