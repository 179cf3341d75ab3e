#include "tui/debugger/input/prompt_history.h"

#include "engine/base/atomic_file.h"
#include "engine/base/vfs.h"
#include "tui/debugger/actions/actions.h"

#include <errno.h>
#include <string.h>

enum { MAX_LINES = 500, MAX_BYTES = 1 << 20 };

static void clear_entry(void *data)
{
    const struct prompt_history_entry *entry = data;
    g_free(entry->action_name);
    g_free(entry->text);
}

GArray *prompt_history_create(void)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(struct prompt_history_entry));
    g_array_set_clear_func(entries, clear_entry);
    return entries;
}

static void add_entry(GArray *entries, const char *action_name, const char *text, bool is_new)
{
    const struct prompt_history_entry entry = {g_strdup(action_name), g_strdup(text), is_new};
    for (guint i = entries->len; i-- > 0;) {
        const struct prompt_history_entry *old = &g_array_index(entries, struct prompt_history_entry, i);
        if (strcmp(old->text, text) == 0 && strcmp(old->action_name, action_name) == 0)
            g_array_remove_index(entries, i);
    }
    if (entries->len >= MAX_LINES)
        g_array_remove_index(entries, 0);
    g_array_append_val(entries, entry);
}

void prompt_history_add(GArray *entries, const char *action_name, const char *text)
{
    add_entry(entries, action_name, text, true);
}

char *prompt_history_get_path(void)
{
    return g_build_filename(g_get_user_state_dir(), "spritescope", "history", nullptr);
}

/* Each line of the file is the action name, a space and the text. */
void prompt_history_load(GArray *entries, const char *path)
{
    g_autoptr(GBytes) bytes =
        vfs_get_file_kind(nullptr, path) == FILE_REGULAR ? vfs_load_file(nullptr, path, MAX_BYTES) : nullptr;
    if (!bytes || g_bytes_get_size(bytes) == 0)
        return;
    g_auto(GStrv) rows = g_strsplit(g_bytes_get_data(bytes, nullptr), "\n", 0);
    const guint count = g_strv_length(rows);
    for (guint i = count - MIN(count, MAX_LINES + 1); i < count; i++) {
        g_auto(GStrv) parts = g_strsplit(g_strstrip(rows[i]), " ", 2);
        if (g_strv_length(parts) == 2 && g_utf8_validate(rows[i], -1, nullptr))
            add_entry(entries, parts[0], parts[1], false);
    }
}

static bool write_entries(const GArray *entries, const char *path, GError **error)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    for (guint i = 0; i < entries->len; i++) {
        const struct prompt_history_entry *entry = &g_array_index(entries, struct prompt_history_entry, i);
        if (strlen(entry->action_name) + strlen(entry->text) + 2 <= MAX_BYTES / MAX_LINES && !strchr(entry->text, '\n'))
            g_string_append_printf(text, "%s %s\n", entry->action_name, entry->text);
    }
    g_autofree char *directory = g_path_get_dirname(path);
    if (g_mkdir_with_parents(directory, 0700) != 0)
        return error_set(error, "cannot create %s: %s", directory, g_strerror(errno));
    return atomic_file_save_private(path, text->str, error);
}

/* A symbolic link at `path` is followed, so its target must be empty or a history. */
static bool is_link_to_other_file(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK) || vfs_get_file_kind(nullptr, path) != FILE_REGULAR)
        return false;
    g_autoptr(GBytes) bytes = vfs_load_file(nullptr, path, MAX_BYTES);
    if (!bytes || g_bytes_get_size(bytes) == 0)
        return !bytes;
    const char *text = g_bytes_get_data(bytes, nullptr);
    g_autofree char *action_name = g_strndup(text, strcspn(text, " "));
    return !action_get_by_name(action_name);
}

bool prompt_history_save(const GArray *entries, const char *path, GError **error)
{
    if (entries->len == 0 || !g_array_index(entries, struct prompt_history_entry, entries->len - 1).is_new)
        return true;
    /* A link to /dev/null disables the history, and a FIFO would block. */
    if (vfs_get_file_kind(nullptr, path) == FILE_SPECIAL)
        return true;
    if (is_link_to_other_file(path))
        return error_set_at(error, (struct source_location){.file = path},
                            "links to a file that is not a history, so it is not overwritten");
    g_autoptr(GArray) merged = prompt_history_create();
    prompt_history_load(merged, path);
    for (guint i = 0; i < entries->len; i++) {
        const struct prompt_history_entry *entry = &g_array_index(entries, struct prompt_history_entry, i);
        if (entry->is_new)
            prompt_history_add(merged, entry->action_name, entry->text);
    }
    return write_entries(merged, path, error);
}
