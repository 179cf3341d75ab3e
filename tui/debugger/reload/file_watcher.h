/* Detects changes to files. It watches every directory on their paths, since editors save by
 * renaming and build tools replace whole directories. Where inotify fails, as at the user's limit
 * of watches, it polls the files instead. */
#pragma once

#include <glib.h>

struct file_watcher;

/* Fails if the process cannot open another file descriptor. */
struct file_watcher *file_watcher_create(GError **error);
void file_watcher_destroy(struct file_watcher *watcher);

/* `path` is absolute, and need not exist. A symbolic link is watched at both ends. */
void file_watcher_add_path(struct file_watcher *watcher, const char *path);

/* Readable when file_watcher_poll_changes should be called. Other calls may change it. */
int file_watcher_get_fd(const struct file_watcher *watcher);
/* Returns whether a watched file was saved, deleted or replaced since the last call, or an icon was saved in the
 * directory of one. Never blocks. */
bool file_watcher_poll_changes(struct file_watcher *watcher);

/* Returns text that changes whenever the file at `path` does. Free with g_free. */
char *file_watcher_read_signature(const char *path);
