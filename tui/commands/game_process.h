/* Runs a game with the capture library preloaded. */
#pragma once

#include "engine/base/autoptr.h"

#include <glib.h>

struct game_process {
    char *directory; /* temporary; it contains the feed and its art */
    char *feed_path;
    GPid pid, cleanup_pid;
    int feed_fd, cleanup_fd;
};

struct game_options {
    char *const *arguments; /* the program and its arguments; null-terminated */
    int frame_count;        /* that will be read, or 0 for all */
    bool needs_screenshots;
    bool is_detached; /* from the terminal; otherwise its output goes to standard error */
};

/* Starts the game and waits for its first frame. Fails if it exits first, or draws with OpenGL. */
struct game_process *game_process_start(const struct game_options *options, GError **error);
/* Terminates the game and its child processes, and removes the directory. */
void game_process_destroy(struct game_process *game);
DEFINE_AUTOPTR(game_process, game_process_destroy)
