#include "tui/commands/game_process.h"

#include "engine/capture/protocol.h"
#include "tui/commands/command_options.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define LIBRARY_NAME "spritescope-sdl2.so"

enum { EXIT_TIMEOUT_US = 2 * G_USEC_PER_SEC, EXIT_POLL_INTERVAL_US = 5000, FIRST_FRAME_NOTICE_MS = 10'000 };

/* The library is beside the program in the build tree. Free the result with g_free. */
static char *find_library(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", nullptr);
    g_autofree char *directory = g_path_get_dirname(program ? program : ".");
    static const char *const RELATIVE_PATHS[] = {LIBRARY_NAME, "../lib/spritescope/" LIBRARY_NAME};
    for (size_t i = 0; i < G_N_ELEMENTS(RELATIVE_PATHS); i++) {
        g_autofree char *path = g_build_filename(directory, RELATIVE_PATHS[i], nullptr);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return nullptr;
}

/* A separate process removes the directory when its input closes, even if a signal ends this one. Its first line of
 * input is the game's process group, which it terminates unless a second line follows. */
static bool start_cleanup_process(struct game_process *game, GError **error)
{
    static const char script[] =
        "trap '' HUP INT QUIT TERM; "
        "read -r group && ! read -r line && kill -TERM \"-$group\" && sleep 2 && kill -KILL \"-$group\"; "
        "rm -rf -- \"$0\"";
    const char *const arguments[] = {"/bin/sh", "-c", script, game->directory, nullptr};
    return g_spawn_async_with_pipes_and_fds(nullptr, arguments, nullptr,
                                            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES |
                                                G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
                                            nullptr, nullptr, -1, -1, -1, nullptr, nullptr, 0, &game->cleanup_pid,
                                            &game->cleanup_fd, nullptr, nullptr, error);
}

static void prepare_child(void *)
{
    dup2(STDERR_FILENO, STDOUT_FILENO);
    /* Suspending the debugger must not stop the game, and a launcher's children must end with it. */
    setsid();
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
}

static bool spawn_game(struct game_process *game, const struct game_options *options, const char *library, int write_fd,
                       GError **error)
{
    /* LD_PRELOAD cannot quote a space in the installation prefix, hence a link to the library. */
    g_autofree char *library_link = g_build_filename(game->directory, LIBRARY_NAME, nullptr);
    g_autofree char *descriptor_path = g_strdup_printf("/dev/fd/%d", game->feed_fd);
    struct stat status;
    if (symlink(library, library_link) != 0 || symlink(descriptor_path, game->feed_path) != 0 ||
        fstat(write_fd, &status) != 0)
        return set_usage_error(error, "cannot create a link in %s: %s", game->directory, g_strerror(errno));
    g_autofree char *preload = g_strjoin(":", library_link, g_getenv("LD_PRELOAD"), nullptr);
    g_autofree char *pipe_text = g_strdup_printf("%d:%ju", write_fd, (uintmax_t)status.st_ino);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LD_PRELOAD", preload, true);
    environment = g_environ_setenv(environment, CAPTURE_PIPE_VARIABLE, pipe_text, true);
    environment = g_environ_setenv(environment, CAPTURE_DIRECTORY_VARIABLE, game->directory, true);
    if (options->needs_screenshots)
        environment = g_environ_setenv(environment, CAPTURE_COMPARE_VARIABLE, "1", true);
    g_autofree char *frame_limit = g_strdup_printf("%d", options->frame_count);
    if (options->frame_count)
        environment = g_environ_setenv(environment, CAPTURE_FRAME_LIMIT_VARIABLE, frame_limit, true);
    /* A game that was built with AddressSanitizer would otherwise refuse a preloaded library. */
    g_autofree char *asan_options = g_strjoin(":", "verify_asan_link_order=0", g_getenv("ASAN_OPTIONS"), nullptr);
    environment = g_environ_setenv(environment, "ASAN_OPTIONS", asan_options, true);
    const GSpawnFlags stream_flags =
        options->is_detached ? G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL : G_SPAWN_CHILD_INHERITS_STDIN;
    g_autoptr(GError) spawn_error = nullptr;
    return g_spawn_async_with_pipes_and_fds(
               nullptr, (const char *const *)options->arguments, (const char *const *)environment,
               G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH | stream_flags, prepare_child, nullptr, -1, -1, -1,
               &write_fd, &write_fd, 1, &game->pid, nullptr, nullptr, nullptr, &spawn_error) ||
           set_usage_error(error, "cannot run %s: %s", options->arguments[0],
                           spawn_error->code == G_SPAWN_ERROR_NOENT ? g_strerror(ENOENT) : spawn_error->message);
}

static bool wait_for_first_frame(const struct game_process *game, const struct game_options *options, GError **error)
{
    const char *program = options->arguments[0];
    struct pollfd feed = {game->feed_fd, POLLIN, 0};
    if (poll(&feed, 1, FIRST_FRAME_NOTICE_MS) == 0)
        fputs("spritescope: still waiting for the game to present a frame with SDL2; other libraries, such as SDL 1.2, "
              "SDL 3 and OpenGL, cannot be captured\n",
              stderr);
    while (poll(&feed, 1, -1) < 0 && errno == EINTR) {
    }
    g_autofree char *opengl_path = g_build_filename(game->directory, CAPTURE_OPENGL_FILE, nullptr);
    g_autofree char *request_path = g_build_filename(game->directory, CAPTURE_OPENGL_REQUEST_FILE, nullptr);
    if (g_file_test(opengl_path, G_FILE_TEST_EXISTS) ||
        (!(feed.revents & POLLIN) && g_file_test(request_path, G_FILE_TEST_EXISTS)))
        return set_usage_error(error,
                               "%s draws with OpenGL, which cannot be captured; if it has an option for an SDL or "
                               "software renderer, use that",
                               program);
    return feed.revents & POLLIN ||
           set_usage_error(error, "%s exited without presenting a frame through the SDL2 shared library%s", program,
                           options->is_detached ? "; --compare or -o shows its output" : "");
}

/* The dynamic loader ignores LD_PRELOAD for a program that changes its effective IDs, as games with shared high scores
 * do. */
static bool check_program_mode(const char *program, GError **error)
{
    g_autofree char *path = g_find_program_in_path(program);
    struct stat status;
    if (!path || stat(path, &status) != 0)
        return true;
    const bool changes_user = status.st_mode & S_ISUID && status.st_uid != getuid();
    const bool changes_group = status.st_mode & S_ISGID && status.st_gid != getgid();
    return !(changes_user || changes_group) ||
           set_usage_error(error,
                           "%s is set-%s-ID, so no library can be preloaded into it; capture a plain copy of the file, "
                           "which runs without that privilege",
                           program, changes_user ? "user" : "group");
}

struct game_process *game_process_start(const struct game_options *options, GError **error)
{
    if (!check_program_mode(options->arguments[0], error))
        return nullptr;
    g_autofree char *library = find_library();
    if (!library) {
        set_usage_error(error, "capture needs " LIBRARY_NAME ", which is built only if SDL2 and libdw are installed "
                               "(in Debian: libsdl2-dev libdw-dev)");
        return nullptr;
    }
    g_autoptr(game_process_type) game = g_new(struct game_process, 1);
    *game = (struct game_process){g_dir_make_tmp("spritescope-XXXXXX", error), .feed_fd = -1, .cleanup_fd = -1};
    int pipe_fds[2];
    if (!game->directory || !start_cleanup_process(game, error) || !g_unix_open_pipe(pipe_fds, FD_CLOEXEC, error))
        return nullptr;
    game->feed_fd = pipe_fds[0];
    game->feed_path = g_build_filename(game->directory, "capture.jsonl", nullptr);
    const bool is_spawned = spawn_game(game, options, library, pipe_fds[1], error);
    close(pipe_fds[1]);
    if (is_spawned)
        dprintf(game->cleanup_fd, "%d\n", game->pid);
    return is_spawned && wait_for_first_frame(game, options, error) ? g_steal_pointer(&game) : nullptr;
}

/* SDL turns SIGTERM into a quit event, which a game may ignore. */
static void terminate_process_group(GPid leader)
{
    kill(-leader, SIGTERM);
    for (int waited_us = 0; waited_us < EXIT_TIMEOUT_US; waited_us += EXIT_POLL_INTERVAL_US) {
        if (waitpid(leader, nullptr, WNOHANG) != 0 && kill(-leader, 0) != 0)
            return;
        g_usleep(EXIT_POLL_INTERVAL_US);
    }
    kill(-leader, SIGKILL);
    waitpid(leader, nullptr, 0);
}

void game_process_destroy(struct game_process *game)
{
    if (game->feed_fd >= 0)
        close(game->feed_fd);
    if (game->pid) {
        terminate_process_group(game->pid);
        dprintf(game->cleanup_fd, "terminated\n");
    }
    if (game->cleanup_pid) {
        close(game->cleanup_fd);
        waitpid(game->cleanup_pid, nullptr, 0);
    }
    g_free(game->directory);
    g_free(game->feed_path);
    g_free(game);
}
