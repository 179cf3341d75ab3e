#include "engine/base/patch.h"

#include "engine/base/error.h"
#include "engine/base/limits.h"
#include "engine/base/vfs.h"

#include <string.h>

enum { CONTEXT_LINE_COUNT = 3 };

struct replacement {
    const char *start, *end;
    GString *text;
};

struct patched_file {
    char *name;
    GBytes *bytes;
    const char *start, *end;
    GArray *replacements; /* struct replacement, sorted by position */
};

struct patch {
    GArray *files; /* struct patched_file */
};

static void clear_replacement(void *data)
{
    g_string_free(((struct replacement *)data)->text, true);
}

static void clear_file(void *data)
{
    struct patched_file *file = data;
    g_free(file->name);
    g_bytes_unref(file->bytes);
    g_array_unref(file->replacements);
}

struct patch *patch_create(void)
{
    struct patch *patch = g_new(struct patch, 1);
    patch->files = g_array_new(false, false, sizeof(struct patched_file));
    g_array_set_clear_func(patch->files, clear_file);
    return patch;
}

void patch_destroy(struct patch *patch)
{
    g_array_unref(patch->files);
    g_free(patch);
}

const char *patch_open_file(struct patch *patch, const char *path, const char *name, GError **error)
{
    for (guint i = 0; i < patch->files->len; i++)
        if (strcmp(g_array_index(patch->files, struct patched_file, i).name, name) == 0)
            return g_array_index(patch->files, struct patched_file, i).start;
    g_autoptr(GBytes) bytes = vfs_read_file(nullptr, path, LIMIT_TEXT_BYTES, error);
    if (!bytes)
        return nullptr;
    size_t size;
    const char *text = g_bytes_get_data(bytes, &size);
    if (size == 0 || memchr(text, '\0', size)) {
        error_set(error, "%s is empty, binary or UTF-16, so a patch cannot change it", name);
        return nullptr;
    }
    const struct patched_file file = {g_strdup(name), g_steal_pointer(&bytes), text, text + size,
                                      g_array_new(false, false, sizeof(struct replacement))};
    g_array_set_clear_func(file.replacements, clear_replacement);
    g_array_append_val(patch->files, file);
    return text;
}

GString *patch_replace_range(struct patch *patch, const char *start, size_t length)
{
    const struct patched_file *file = (const void *)patch->files->data;
    while ((uintptr_t)start - (uintptr_t)file->start > (size_t)(file->end - file->start))
        file++;
    guint index = 0;
    for (; index < file->replacements->len; index++) {
        const struct replacement *other = &g_array_index(file->replacements, struct replacement, index);
        if (other->start == start && other->end == start + length)
            return other->text;
        if (other->start > start)
            break;
    }
    const struct replacement replacement = {start, start + length, g_string_new_len(start, (gssize)length)};
    g_array_insert_val(file->replacements, index, replacement);
    return replacement.text;
}

/* Returns the start of the line that is CONTEXT_LINE_COUNT lines before that of `position`. */
static const char *find_context_start(const struct patched_file *file, const char *position)
{
    for (int count = 0; position > file->start; position--)
        if (position[-1] == '\n' && count++ == CONTEXT_LINE_COUNT)
            break;
    return position;
}

/* Returns the end of the line that is CONTEXT_LINE_COUNT lines after that of `position`. */
static const char *find_context_end(const struct patched_file *file, const char *position)
{
    for (int count = 0; position < file->end && count <= CONTEXT_LINE_COUNT; position++)
        count += *position == '\n';
    return position;
}

/* Returns the lines from `start` to `end`, each with its line break. */
static GPtrArray *split_lines(const char *start, const char *end)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (const char *next; start < end; start = next) {
        const char *line_feed = memchr(start, '\n', (size_t)(end - start));
        next = line_feed ? line_feed + 1 : end;
        g_ptr_array_add(lines, g_strndup(start, (size_t)(next - start)));
    }
    return lines;
}

static void append_lines(GString *out, char marker, const GPtrArray *lines, guint first, guint end)
{
    for (guint i = first; i < end; i++)
        g_string_append_printf(out, "%c%s%s", marker, (const char *)lines->pdata[i],
                               g_str_has_suffix(lines->pdata[i], "\n") ? "" : "\n\\ No newline at end of file\n");
}

static void append_hunk(GString *out, const GPtrArray *old_lines, const GPtrArray *new_lines)
{
    const guint max_common_count = MIN(old_lines->len, new_lines->len);
    guint prefix_count = 0, suffix_count = 0;
    while (prefix_count < max_common_count &&
           g_str_equal(old_lines->pdata[prefix_count], new_lines->pdata[prefix_count]))
        prefix_count++;
    while (prefix_count + suffix_count < max_common_count &&
           g_str_equal(old_lines->pdata[old_lines->len - 1 - suffix_count],
                       new_lines->pdata[new_lines->len - 1 - suffix_count]))
        suffix_count++;
    append_lines(out, ' ', old_lines, 0, prefix_count);
    append_lines(out, '-', old_lines, prefix_count, old_lines->len - suffix_count);
    append_lines(out, '+', new_lines, prefix_count, new_lines->len - suffix_count);
    append_lines(out, ' ', old_lines, old_lines->len - suffix_count, old_lines->len);
}

static void append_file(GString *out, const struct patched_file *file)
{
    /* A tab ends a name that has spaces. */
    const char *terminator = strchr(file->name, ' ') ? "\t" : "";
    g_string_append_printf(out, "--- a/%s%s\n+++ b/%s%s\n", file->name, terminator, file->name, terminator);
    const struct replacement *next = (const void *)file->replacements->data, *end = next + file->replacements->len;
    for (int added_count = 0; next < end;) {
        const char *start = find_context_start(file, next->start), *cursor = start;
        g_autoptr(GString) text = g_string_new(nullptr);
        for (; next < end && find_context_start(file, next->start) <= find_context_end(file, cursor); next++) {
            g_string_append(g_string_append_len(text, cursor, next->start - cursor), next->text->str);
            cursor = next->end;
        }
        const char *context_end = find_context_end(file, cursor);
        g_string_append_len(text, cursor, context_end - cursor);
        g_autoptr(GPtrArray) old_lines = split_lines(start, context_end);
        g_autoptr(GPtrArray) new_lines = split_lines(text->str, text->str + text->len);
        int line = 1;
        for (const char *byte = file->start; byte < start; byte++)
            line += *byte == '\n';
        g_string_append_printf(out, "@@ -%d,%u +%d,%u @@\n", line, old_lines->len, line + added_count, new_lines->len);
        append_hunk(out, old_lines, new_lines);
        added_count += (int)new_lines->len - (int)old_lines->len;
    }
}

void patch_format(const struct patch *patch, GString *out)
{
    for (guint i = 0; i < patch->files->len; i++)
        if (g_array_index(patch->files, struct patched_file, i).replacements->len > 0)
            append_file(out, &g_array_index(patch->files, struct patched_file, i));
}
