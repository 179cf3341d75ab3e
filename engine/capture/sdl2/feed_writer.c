#define _GNU_SOURCE
#include "engine/capture/sdl2/feed_writer.h"

#include "engine/capture/protocol.h"
#include "engine/capture/sdl2/frame_encoder.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_QUEUED_BYTES = 512 << 20,
    MAX_UNREAD_SCREENSHOTS = 64,
    EXIT_TIMEOUT_US = 10 * G_USEC_PER_SEC,
    POLL_INTERVAL_US = 2000
};

static _Atomic bool is_active;
static _Atomic bool is_complete; /* `max_frame_count` frames have been submitted */
static _Atomic size_t queued_bytes;
static bool needs_screenshots;
static int pipe_fd, max_frame_count;
static ino_t pipe_inode;
static char *directory;
static GAsyncQueue *queue; /* struct frame; null before the first frame */

/* The game may have closed the descriptor, and opened a file of its own with that number. */
static bool is_pipe_open(void)
{
    struct stat status;
    return fstat(pipe_fd, &status) == 0 && S_ISFIFO(status.st_mode) && status.st_ino == pipe_inode;
}

static void deactivate_capture(void)
{
    is_active = false;
}

[[gnu::constructor]] static void read_environment(void)
{
    const char *pipe_text = g_getenv(CAPTURE_PIPE_VARIABLE);
    directory = g_strdup(g_getenv(CAPTURE_DIRECTORY_VARIABLE));
    /* SDL 1.2 and SDL 3 have functions of the same names, with other structures. */
    if (!pipe_text || !directory || dlsym(RTLD_NEXT, "SDL_SetVideoMode") || dlsym(RTLD_NEXT, "SDL_RenderTexture"))
        return;
    char *end;
    pipe_fd = (int)g_ascii_strtoll(pipe_text, &end, 10);
    pipe_inode = g_ascii_strtoull(end + (*end == ':'), nullptr, 10);
    needs_screenshots = g_getenv(CAPTURE_COMPARE_VARIABLE) != nullptr;
    const char *limit_text = g_getenv(CAPTURE_FRAME_LIMIT_VARIABLE);
    max_frame_count = limit_text ? (int)g_ascii_strtoll(limit_text, nullptr, 10) : INT_MAX;
    is_active = is_pipe_open();
    pthread_atfork(nullptr, nullptr, deactivate_capture);
}

/* Lets the writer finish, for as long as it makes progress. */
[[gnu::destructor]] static void drain_queue(void)
{
    size_t previous_bytes = 0;
    for (int waited_us = 0; is_active && queued_bytes && waited_us < EXIT_TIMEOUT_US;) {
        waited_us = queued_bytes < previous_bytes ? 0 : waited_us + POLL_INTERVAL_US;
        previous_bytes = queued_bytes;
        g_usleep(POLL_INTERVAL_US);
    }
}

bool feed_writer_is_active(void)
{
    return is_active && !is_complete;
}

bool feed_writer_needs_screenshots(void)
{
    return needs_screenshots;
}

static void write_text(const char *text, size_t length)
{
    while (length > 0 && is_active) {
        const ssize_t count = is_pipe_open() ? write(pipe_fd, text, length) : 0;
        if (count > 0) {
            text += count;
            length -= (size_t)count;
        } else if (count == 0 || errno != EINTR) {
            deactivate_capture();
        }
    }
}

static void clear_frame(struct frame *frame)
{
    g_array_unref(frame->draws);
    art_release(frame->screenshot);
}

/* Waits for the reader to remove earlier screenshots, which would otherwise fill the disk. */
static void write_screenshot(const struct art *art, int frame_number)
{
    g_autofree char *old_path =
        g_strdup_printf(CAPTURE_SCREENSHOT_FORMAT, directory, frame_number - MAX_UNREAD_SCREENSHOTS);
    while (access(old_path, F_OK) == 0)
        g_usleep(POLL_INTERVAL_US);
    g_autofree char *path = g_strdup_printf(CAPTURE_SCREENSHOT_FORMAT, directory, frame_number);
    g_file_set_contents_full(path, (const char *)art->pixels, (gssize)sizeof *art->pixels * art->width * art->height,
                             G_FILE_SET_CONTENTS_NONE, 0600, nullptr);
}

static void *run_writer(void *)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    struct frame_encoder *encoder = frame_encoder_create(directory);
    for (int frame_number = 0; is_active; frame_number++) {
        g_autofree struct frame *frame = g_async_queue_pop(queue);
        if (frame->screenshot)
            write_screenshot(frame->screenshot, frame_number);
        frame_encoder_encode(encoder, frame, frame_number, g_string_truncate(text, 0));
        write_text(text->str, text->len);
        clear_frame(frame);
        queued_bytes -= frame->byte_count;
    }
    frame_encoder_destroy(encoder);
    return nullptr;
}

/* Returns false if the file exists. */
static bool create_marker_file(const char *name)
{
    g_autofree char *path = g_build_filename(directory, name, nullptr);
    const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return fd >= 0 && close(fd) == 0;
}

/* Of the game's processes, the first to present a frame writes the feed. The thread blocks all
 * signals, so that it neither handles the game's nor raises SIGPIPE. */
static void start_writer(void)
{
    sigset_t all_signals, previous_signals;
    pthread_t thread;
    queue = g_async_queue_new();
    sigfillset(&all_signals);
    pthread_sigmask(SIG_SETMASK, &all_signals, &previous_signals);
    if (create_marker_file("writer") && pthread_create(&thread, nullptr, run_writer, nullptr) == 0)
        pthread_detach(thread);
    else
        deactivate_capture();
    pthread_sigmask(SIG_SETMASK, &previous_signals, nullptr);
}

void feed_writer_submit_frame(struct frame frame)
{
    static bool has_dropped_frame;
    static int submitted_count;
    if (!queue)
        start_writer();
    frame.byte_count += sizeof frame + frame.draws->len * sizeof(struct draw) + art_take_allocated_bytes();
    if (queued_bytes > MAX_QUEUED_BYTES) {
        if (!has_dropped_frame)
            fputs("spritescope: the game draws faster than it can be captured, so frames are omitted\n", stderr);
        has_dropped_frame = true;
        clear_frame(&frame);
        return;
    }
    is_complete = ++submitted_count >= max_frame_count;
    queued_bytes += frame.byte_count;
    g_async_queue_push(queue, g_memdup2(&frame, sizeof frame));
}

void feed_writer_report_opengl(bool has_presented)
{
    static bool has_warned;
    if (queue) {
        if (has_presented && !has_warned)
            fputs("spritescope: the game now draws with OpenGL, which cannot be captured\n", stderr);
        has_warned |= has_presented;
        return;
    }
    if (create_marker_file(has_presented ? CAPTURE_OPENGL_FILE : CAPTURE_OPENGL_REQUEST_FILE) && has_presented)
        write_text("\n", 1);
    if (has_presented)
        deactivate_capture();
}
