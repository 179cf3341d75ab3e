#include "tui/debugger/reload/file_watcher.h"

#include "engine/base/error.h"
#include "engine/base/path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum {
    MAX_LINK_DEPTH = 40,
    POLL_INTERVAL_NS = 500'000'000,
    SAVE_EVENTS = IN_CLOSE_WRITE | IN_MOVED_TO,
    ENTRY_EVENTS = IN_CREATE | IN_DELETE | IN_MOVE | IN_MOVE_SELF,
};

struct file_watcher {
    int inotify_descriptor; /* -1 while polling */
    int timer_descriptor;
    GHashTable *signatures; /* by path, for each file; the values are null unless polling */
    bool has_change;
    bool has_inotify_failed;

    /* What the paths resolve to now. These are rebuilt when a directory is replaced. */
    GHashTable *directory_paths;
    GHashTable *watch_ids;                  /* to whether the directory directly contains one of the files */
    GHashTable *file_keys, *directory_keys; /* as from format_entry_key */
};

static char *format_entry_key(int watch_id, const char *name)
{
    return g_strdup_printf("%d/%s", watch_id, name);
}

static GHashTable *create_string_table(GDestroyNotify free_value)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

char *file_watcher_read_signature(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return g_strdup("");
    return g_strdup_printf("%ju %ju %jd %jd.%ld", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
                           (intmax_t)status.st_size, (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

/* Returns whether any signature differs from the one before. */
static bool update_signatures(struct file_watcher *watcher)
{
    bool has_change = false;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, watcher->signatures);
    for (void *path, *previous; g_hash_table_iter_next(&iterator, &path, &previous);) {
        char *signature = file_watcher_read_signature(path);
        has_change |= previous && strcmp(previous, signature) != 0;
        g_hash_table_iter_replace(&iterator, signature);
    }
    return has_change;
}

static void start_timer(const struct file_watcher *watcher)
{
    const struct timespec interval = {.tv_nsec = POLL_INTERVAL_NS};
    timerfd_settime(watcher->timer_descriptor, 0, &(struct itimerspec){interval, interval}, nullptr);
}

struct file_watcher *file_watcher_create(GError **error)
{
    const int timer_descriptor = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    if (timer_descriptor < 0) {
        error_set(error, "cannot watch files: %s", g_strerror(errno));
        return nullptr;
    }
    struct file_watcher *watcher = g_new(struct file_watcher, 1);
    *watcher = (struct file_watcher){.inotify_descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC),
                                     .timer_descriptor = timer_descriptor,
                                     .signatures = create_string_table(g_free),
                                     .directory_paths = create_string_table(nullptr),
                                     .watch_ids = g_hash_table_new(nullptr, nullptr),
                                     .file_keys = create_string_table(nullptr),
                                     .directory_keys = create_string_table(nullptr)};
    if (watcher->inotify_descriptor < 0)
        start_timer(watcher);
    return watcher;
}

void file_watcher_destroy(struct file_watcher *watcher)
{
    if (watcher->inotify_descriptor >= 0)
        close(watcher->inotify_descriptor);
    close(watcher->timer_descriptor);
    g_hash_table_unref(watcher->signatures);
    g_hash_table_unref(watcher->directory_paths);
    g_hash_table_unref(watcher->watch_ids);
    g_hash_table_unref(watcher->file_keys);
    g_hash_table_unref(watcher->directory_keys);
    g_free(watcher);
}

static void watch_entry(struct file_watcher *watcher, const char *directory, const char *name, bool is_file)
{
    const int watch_id = inotify_add_watch(watcher->inotify_descriptor, directory,
                                           IN_MASK_ADD | IN_ONLYDIR | ENTRY_EVENTS | (is_file ? SAVE_EVENTS : 0));
    if (watch_id < 0) {
        /* The parent's watch reports a missing directory when it appears, and a child of an
         * unreadable directory reports its own move. */
        watcher->has_inotify_failed |= errno != ENOENT && errno != ENOTDIR && (errno != EACCES || is_file);
        return;
    }
    if (is_file || !g_hash_table_contains(watcher->watch_ids, GINT_TO_POINTER(watch_id)))
        g_hash_table_insert(watcher->watch_ids, GINT_TO_POINTER(watch_id), GINT_TO_POINTER(is_file));
    g_hash_table_add(is_file ? watcher->file_keys : watcher->directory_keys, format_entry_key(watch_id, name));
}

/* Watches the parents first, so that a directory that is created concurrently is not missed. */
static void watch_path(struct file_watcher *watcher, const char *path, bool is_file, int link_depth)
{
    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    if (strcmp(directory, path) == 0)
        return;
    if (g_hash_table_add(watcher->directory_paths, g_strdup(directory)))
        watch_path(watcher, directory, false, link_depth);
    watch_entry(watcher, directory, name, is_file);
    g_autofree char *link = g_file_read_link(path, nullptr);
    g_autofree char *real_directory = link ? realpath(directory, nullptr) : nullptr;
    if (real_directory && link_depth < MAX_LINK_DEPTH) {
        g_autofree char *target = g_canonicalize_filename(link, real_directory);
        watch_path(watcher, target, is_file, link_depth + 1);
    }
}

static void rebuild_watches(struct file_watcher *watcher)
{
    g_autoptr(GList) old_ids = g_hash_table_get_keys(watcher->watch_ids);
    g_autoptr(GList) paths = g_hash_table_get_keys(watcher->signatures);
    g_hash_table_remove_all(watcher->directory_paths);
    g_hash_table_remove_all(watcher->watch_ids);
    g_hash_table_remove_all(watcher->file_keys);
    g_hash_table_remove_all(watcher->directory_keys);
    for (const GList *path = paths; path; path = path->next)
        watch_path(watcher, path->data, true, 0);
    for (const GList *id = old_ids; id; id = id->next)
        if (!g_hash_table_contains(watcher->watch_ids, id->data))
            inotify_rm_watch(watcher->inotify_descriptor, GPOINTER_TO_INT(id->data));
}

static bool is_directory_change(const struct file_watcher *watcher, const struct inotify_event *event, const char *name)
{
    /* An overflow, or a watched directory that was moved, deleted or unmounted. */
    if (event->len == 0)
        return (event->mask & IN_Q_OVERFLOW) || g_hash_table_contains(watcher->watch_ids, GINT_TO_POINTER(event->wd));
    g_autofree char *key = format_entry_key(event->wd, name);
    return g_hash_table_contains(watcher->directory_keys, key);
}

static bool is_file_change(const struct file_watcher *watcher, const struct inotify_event *event, const char *name)
{
    if (event->len == 0 || !g_hash_table_lookup(watcher->watch_ids, GINT_TO_POINTER(event->wd)))
        return false;
    g_autofree char *key = format_entry_key(event->wd, name);
    return g_hash_table_contains(watcher->file_keys, key) ||
           ((event->mask & SAVE_EVENTS) && (path_has_extension(name, ".dmi") || path_has_extension(name, ".png")));
}

static void read_events(struct file_watcher *watcher)
{
    char bytes[4096];
    bool has_directory_change = false;
    struct inotify_event event;
    for (ssize_t size; (size = read(watcher->inotify_descriptor, bytes, sizeof bytes)) > 0;) {
        for (size_t offset = 0; offset < (size_t)size; offset += sizeof event + event.len) {
            memcpy(&event, bytes + offset, sizeof event);
            const char *name = bytes + offset + sizeof event;
            has_directory_change |= is_directory_change(watcher, &event, name);
            watcher->has_change |= is_file_change(watcher, &event, name);
        }
    }
    watcher->has_change |= has_directory_change;
    if (has_directory_change)
        rebuild_watches(watcher);
}

static void start_polling(struct file_watcher *watcher)
{
    update_signatures(watcher);
    read_events(watcher);
    close(g_steal_fd(&watcher->inotify_descriptor));
    watcher->has_inotify_failed = false;
    start_timer(watcher);
}

void file_watcher_add_path(struct file_watcher *watcher, const char *path)
{
    const bool is_polling = watcher->inotify_descriptor < 0;
    if (!g_hash_table_contains(watcher->signatures, path))
        g_hash_table_insert(watcher->signatures, g_strdup(path),
                            is_polling ? file_watcher_read_signature(path) : nullptr);
    if (!is_polling)
        watch_path(watcher, path, true, 0);
    if (watcher->has_inotify_failed)
        start_polling(watcher);
}

int file_watcher_get_fd(const struct file_watcher *watcher)
{
    return watcher->inotify_descriptor >= 0 ? watcher->inotify_descriptor : watcher->timer_descriptor;
}

bool file_watcher_poll_changes(struct file_watcher *watcher)
{
    uint64_t expiration_count;
    if (watcher->inotify_descriptor >= 0)
        read_events(watcher);
    else if (read(watcher->timer_descriptor, &expiration_count, sizeof expiration_count) > 0)
        watcher->has_change |= update_signatures(watcher);
    if (watcher->has_inotify_failed)
        start_polling(watcher);
    const bool has_change = watcher->has_change;
    watcher->has_change = false;
    return has_change;
}
