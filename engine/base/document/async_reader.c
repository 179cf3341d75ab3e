#include "engine/base/document/async_reader.h"

#include "engine/base/vfs.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CHUNK_BYTES = 64 << 10,
    MAX_QUEUED_FILE_BYTES = 1 << 20,
    MAX_QUEUED_PIPE_BYTES = 64 << 20, /* only a writer that is this far ahead of the parser blocks */
    FOLLOW_INTERVAL_MS = 10,
    FIFO_CHECK_INTERVAL_MS = 200,
    SAMPLE_BYTES = 4096,
};

/* Bytes that were read from a followed file, by which a rewrite in place is detected. */
struct file_sample {
    off_t offset;
    size_t size;
    char bytes[SAMPLE_BYTES];
};

struct async_reader {
    int input_fd;
    bool is_file;
    char *absolute_path; /* null for standard input */
    struct file_sample first_sample, last_sample;
    int wake_pipe[2], stop_pipe[2];
    GThread *thread;

    GMutex lock; /* protects the fields below */
    GCond changed;
    GQueue chunks; /* GBytes */
    size_t queued_bytes;
    bool follows, is_stopping, has_ended, is_signaled;
    GError *error;
};

/* The lock must be held. */
static void notify_consumer(struct async_reader *reader)
{
    if (!reader->is_signaled)
        reader->is_signaled = write(reader->wake_pipe[1], "", 1) == 1;
    g_cond_broadcast(&reader->changed);
}

/* Returns false if the thread must stop. */
static bool push_chunk(struct async_reader *reader, const char *bytes, size_t size)
{
    [[maybe_unused]] g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reader->lock);
    g_queue_push_tail(&reader->chunks, g_bytes_new(bytes, size));
    reader->queued_bytes += size;
    notify_consumer(reader);
    while (!reader->is_stopping &&
           reader->queued_bytes > (reader->is_file ? MAX_QUEUED_FILE_BYTES : MAX_QUEUED_PIPE_BYTES))
        g_cond_wait(&reader->changed, &reader->lock);
    return !reader->is_stopping;
}

static bool is_following(struct async_reader *reader)
{
    [[maybe_unused]] g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reader->lock);
    return reader->follows && reader->is_file;
}

static bool is_sample_intact(const struct async_reader *reader, const struct file_sample *sample)
{
    char bytes[SAMPLE_BYTES];
    return pread(reader->input_fd, bytes, sample->size, sample->offset) == (ssize_t)sample->size &&
           memcmp(bytes, sample->bytes, sample->size) == 0;
}

/* Fails if the `size` `bytes` that were just read do not continue the earlier ones. A truncated
 * file may have grown past the read offset again, so its size is not sufficient. */
static bool check_continuity(struct async_reader *reader, const char *bytes, size_t size, GError **error)
{
    if (!is_sample_intact(reader, &reader->first_sample) || !is_sample_intact(reader, &reader->last_sample))
        return error_set(error, "the file was truncated or rewritten while it was being followed");
    if (size == 0)
        return true;
    struct file_sample *sample = &reader->last_sample;
    sample->size = MIN(size, SAMPLE_BYTES);
    sample->offset = lseek(reader->input_fd, 0, SEEK_CUR) - (off_t)sample->size;
    memcpy(sample->bytes, bytes + size - sample->size, sample->size);
    if (reader->first_sample.size == 0)
        reader->first_sample = *sample;
    return true;
}

static bool is_replaced(const struct async_reader *reader)
{
    struct stat opened, current;
    return reader->absolute_path && fstat(reader->input_fd, &opened) == 0 &&
           stat(reader->absolute_path, &current) == 0 &&
           (opened.st_dev != current.st_dev || opened.st_ino != current.st_ino);
}

/* Waits at the end of a followed file. Returns false if the thread must stop. */
static bool wait_for_growth(const struct async_reader *reader, GError **error)
{
    struct pollfd stop_fd = {reader->stop_pipe[0], POLLIN, 0};
    if (is_replaced(reader))
        return error_set(error, "the file was replaced while it was being followed");
    return poll(&stop_fd, 1, FOLLOW_INTERVAL_MS) <= 0;
}

/* For a FIFO that was replaced before it had a writer, as by a game that runs mkfifo itself. */
static bool reopen_fifo(struct async_reader *reader, GError **error)
{
    const int fd = open(reader->absolute_path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    struct stat status;
    close(reader->input_fd);
    reader->input_fd = fd;
    return (fd >= 0 && fstat(fd, &status) == 0 && S_ISFIFO(status.st_mode)) ||
           error_set(error, "the FIFO was replaced by a file that is not a readable FIFO");
}

/* A FIFO is not readable until it has had a writer, so the input does not end before the game
 * starts. */
static bool read_more(struct async_reader *reader, char *buffer, GError **error)
{
    struct pollfd poll_fds[] = {{reader->stop_pipe[0], POLLIN, 0}, {reader->input_fd, POLLIN, 0}};
    const int ready_count = poll(poll_fds, G_N_ELEMENTS(poll_fds), FIFO_CHECK_INTERVAL_MS);
    if (ready_count < 0 || poll_fds[0].revents || (ready_count == 0 && !is_replaced(reader)))
        return !poll_fds[0].revents;
    const bool follows = is_following(reader);
    const ssize_t count = read(reader->input_fd, buffer, CHUNK_BYTES);
    if (count < 0)
        return errno == EINTR || errno == EAGAIN ||
               error_set_code(error, ERROR_IO, NO_LOCATION, "cannot read the file: %s", g_strerror(errno));
    if (count == 0 && ready_count == 0)
        return reopen_fifo(reader, error);
    if (follows && !check_continuity(reader, buffer, (size_t)count, error))
        return false;
    return count > 0 ? push_chunk(reader, buffer, (size_t)count) : follows && wait_for_growth(reader, error);
}

static void *run_reader_thread(void *data)
{
    struct async_reader *reader = data;
    g_autofree char *buffer = g_malloc(CHUNK_BYTES);
    GError *read_error = nullptr;
    while (read_more(reader, buffer, &read_error))
        continue;
    [[maybe_unused]] g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reader->lock);
    reader->error = read_error;
    reader->has_ended = true;
    notify_consumer(reader);
    return nullptr;
}

/* Blocks all signals in the new thread, since the thread that owns the terminal handles them. */
static bool start_thread(struct async_reader *reader, GError **error)
{
    sigset_t all_signals, previous_mask;
    sigfillset(&all_signals);
    pthread_sigmask(SIG_SETMASK, &all_signals, &previous_mask);
    reader->thread = g_thread_try_new("async reader", run_reader_thread, reader, error);
    pthread_sigmask(SIG_SETMASK, &previous_mask, nullptr);
    return reader->thread != nullptr;
}

static bool open_input(struct async_reader *reader, const char *path, GError **error)
{
    const struct source_location location = {.file = path};
    struct stat status;
    reader->input_fd = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
                                              : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (reader->input_fd < 0 || fstat(reader->input_fd, &status) != 0)
        return error_set_code(error, ERROR_IO, location, "cannot be opened: %s", g_strerror(errno));
    reader->is_file = S_ISREG(status.st_mode);
    /* Descriptor 0 is later reused for the terminal. */
    if (strcmp(path, "-") != 0 && !vfs_is_same_file(path, "/dev/stdin")) {
        g_autofree char *directory = g_get_current_dir();
        reader->absolute_path = g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(directory, path, nullptr);
    }
    return !isatty(reader->input_fd) ||
           error_set_at(error, location, "is a terminal; pipe a session in, as in `game | spritescope -`");
}

struct async_reader *async_reader_open(const char *path, bool follows, GError **error)
{
    struct async_reader *reader = g_new(struct async_reader, 1);
    *reader = (struct async_reader){.input_fd = -1, .wake_pipe = {-1, -1}, .stop_pipe = {-1, -1}, .follows = follows};
    g_mutex_init(&reader->lock);
    g_cond_init(&reader->changed);
    if (open_input(reader, path, error) && g_unix_open_pipe(reader->wake_pipe, FD_CLOEXEC, error) &&
        g_unix_open_pipe(reader->stop_pipe, FD_CLOEXEC, error) && start_thread(reader, error))
        return reader;
    async_reader_close(reader);
    return nullptr;
}

void async_reader_close(struct async_reader *reader)
{
    if (!reader)
        return;
    g_mutex_lock(&reader->lock);
    reader->is_stopping = true;
    g_cond_broadcast(&reader->changed);
    g_mutex_unlock(&reader->lock);
    if (reader->stop_pipe[1] >= 0)
        close(reader->stop_pipe[1]);
    if (reader->thread)
        g_thread_join(reader->thread);
    const int descriptors[] = {reader->input_fd, reader->wake_pipe[0], reader->wake_pipe[1], reader->stop_pipe[0]};
    for (size_t i = 0; i < G_N_ELEMENTS(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    g_queue_clear_full(&reader->chunks, (GDestroyNotify)g_bytes_unref);
    g_clear_error(&reader->error);
    g_cond_clear(&reader->changed);
    g_mutex_clear(&reader->lock);
    g_free(reader->absolute_path);
    g_free(reader);
}

void async_reader_stop_following(struct async_reader *reader)
{
    [[maybe_unused]] g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reader->lock);
    reader->follows = false;
}

int async_reader_get_fd(const struct async_reader *reader)
{
    return reader->wake_pipe[0];
}

enum read_status async_reader_pop_chunk(struct async_reader *reader, bool should_block, GBytes **chunk, GError **error)
{
    [[maybe_unused]] g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reader->lock);
    while (should_block && !reader->chunks.length && !reader->has_ended)
        g_cond_wait(&reader->changed, &reader->lock);
    *chunk = g_queue_pop_head(&reader->chunks);
    if (*chunk) {
        reader->queued_bytes -= g_bytes_get_size(*chunk);
        g_cond_broadcast(&reader->changed);
        return READ_STATUS_READY;
    }
    if (reader->error) {
        g_propagate_error(error, g_steal_pointer(&reader->error));
        return READ_STATUS_FAILED;
    }
    if (reader->has_ended)
        return READ_STATUS_ENDED;
    char wake_byte;
    if (reader->is_signaled)
        reader->is_signaled = read(reader->wake_pipe[0], &wake_byte, 1) != 1;
    return READ_STATUS_WAITING;
}
