#include "engine/timeline/recording/jsonl_writer.h"

#include "engine/source/recorded_text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_BUFFERED_BYTES = 1 << 20 };

struct jsonl_writer {
    char *path;
    int fd;
    int write_errno; /* the errno of the first write that failed */
    GString *buffer;
    char *created_path;  /* of the file that is written, if the writer created it */
    char *replaced_path; /* to which that file is renamed at the end, or null */
    bool is_usable;
};

/* Follows symbolic links, so that they stay links. */
static int open_replacement(struct jsonl_writer *writer, mode_t mode)
{
    char *target = access(writer->path, W_OK) == 0 ? realpath(writer->path, nullptr) : nullptr;
    if (!target)
        return -1;
    writer->replaced_path = g_strdup(target);
    const char *dot = strrchr(strrchr(target, '/'), '.');
    const size_t stem_length = dot ? (size_t)(dot - target) : strlen(target);
    writer->created_path = g_strdup_printf("%.*s.partial-XXXXXX%s", (int)stem_length, target, target + stem_length);
    free(target);
    const int fd = g_mkstemp_full(writer->created_path, O_WRONLY | O_CLOEXEC, 0600);
    if (fd >= 0)
        fchmod(fd, mode & 0777);
    return fd;
}

static int open_output(struct jsonl_writer *writer, bool may_overwrite)
{
    const int flags = O_WRONLY | O_CLOEXEC | O_NOCTTY;
    const char *path = writer->path;
    struct stat status;
    if (strcmp(path, "-") == 0)
        return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    const bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return open(path, flags);
    if (exists && may_overwrite)
        return open_replacement(writer, status.st_mode);
    writer->created_path = g_strdup(path);
    return open(path, flags | O_CREAT | (may_overwrite ? 0 : O_EXCL), 0666);
}

static void destroy_writer(struct jsonl_writer *writer)
{
    g_string_free(writer->buffer, TRUE);
    g_free(writer->path);
    g_free(writer->created_path);
    g_free(writer->replaced_path);
    g_free(writer);
}

struct jsonl_writer *jsonl_writer_create(const char *path, bool may_overwrite, GError **error)
{
    const struct source_location location = {.file = path};
    struct jsonl_writer *writer = g_new(struct jsonl_writer, 1);
    *writer = (struct jsonl_writer){.path = g_strdup(path), .buffer = g_string_new(nullptr)};
    writer->fd = open_output(writer, may_overwrite);
    if (writer->fd >= 0)
        return writer;
    if (errno == EEXIST)
        error_set_at(error, location, "already exists; --force overwrites it");
    else
        error_set_code(error, ERROR_IO, location, "cannot be written: %s", g_strerror(errno));
    destroy_writer(writer);
    return nullptr;
}

static void write_buffer(struct jsonl_writer *writer)
{
    const GString *text = writer->buffer;
    for (size_t offset = 0; offset < text->len && !writer->write_errno;) {
        const ssize_t count = write(writer->fd, text->str + offset, text->len - offset);
        if (count < 0 && errno != EINTR)
            writer->write_errno = errno;
        offset += (size_t)MAX(count, 0);
    }
    g_string_truncate(writer->buffer, 0);
}

void jsonl_writer_append(struct jsonl_writer *writer, json_t *line)
{
    recorded_line_append(writer->buffer, line, JSON_ENSURE_ASCII);
    json_decref(line);
    if (writer->buffer->len > MAX_BUFFERED_BYTES)
        write_buffer(writer);
}

void jsonl_writer_mark_usable(struct jsonl_writer *writer)
{
    write_buffer(writer);
    writer->is_usable |= !writer->write_errno;
}

bool jsonl_writer_flush(struct jsonl_writer *writer, GError **error)
{
    write_buffer(writer);
    if (!writer->write_errno)
        return true;
    const struct source_location location = {.file = writer->path};
    const char *reason = g_strerror(writer->write_errno);
    if (!writer->is_usable)
        return error_set_code(error, ERROR_IO, location, "cannot be written: %s; %s", reason,
                              writer->replaced_path ? "the existing file is unchanged" : "no frame was recorded");
    if (!writer->replaced_path)
        return error_set_code(error, ERROR_IO, location,
                              "cannot be written: %s; the recording stops at its last complete frame", reason);
    return error_set_code(error, ERROR_IO, location,
                          "cannot be written: %s; the existing file is unchanged, and the complete "
                          "frames are in %s",
                          reason, writer->created_path);
}

bool jsonl_writer_close(struct jsonl_writer *writer, GError **error)
{
    write_buffer(writer);
    if (!writer->write_errno && fsync(writer->fd) != 0 && errno != EINVAL && errno != EROFS)
        writer->write_errno = errno;
    if (close(writer->fd) != 0 && !writer->write_errno)
        writer->write_errno = errno;
    if (!writer->is_usable && writer->created_path)
        unlink(writer->created_path);
    else if (!writer->write_errno && writer->replaced_path && rename(writer->created_path, writer->replaced_path) != 0)
        writer->write_errno = errno;
    const bool succeeded = jsonl_writer_flush(writer, error);
    destroy_writer(writer);
    return succeeded;
}
