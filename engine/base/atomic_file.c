#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): enables O_TMPFILE */
#include "engine/base/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

struct atomic_file {
    char *path;
    char *target_path;    /* `path` with symbolic links resolved */
    char *temporary_path; /* null when writing directly, and after a commit */
    bool is_unnamed;      /* the file has not yet been linked to `temporary_path` */
    int descriptor;
};

static bool report_write_error(const struct atomic_file *file, GError **error)
{
    return error_set_code(error, ERROR_IO, (struct source_location){.file = file->path}, "cannot be written: %s",
                          g_strerror(errno));
}

/* Stops at a link such as /dev/fd/1, which refers to an open file rather than to a path. */
static char *follow_links(const char *path)
{
    char *target = g_strdup(path);
    for (int i = 0; i < MAX_LINKS; i++) {
        g_autofree char *link = g_file_read_link(target, nullptr);
        if (!link || g_str_has_prefix(target, "/dev/fd/") || g_str_has_prefix(target, "/proc/"))
            break;
        g_autofree char *directory = g_path_get_dirname(target);
        g_free(target);
        target = g_path_is_absolute(link) ? g_strdup(link) : g_build_filename(directory, link, nullptr);
    }
    return target;
}

#define PROC_FD_DIRECTORY "/proc/self/fd"

/* An unnamed file is removed however the process exits. Only some operating systems and file
 * systems support them. */
static int open_unnamed([[maybe_unused]] const char *directory)
{
#ifdef O_TMPFILE
    if (access(PROC_FD_DIRECTORY, X_OK) == 0)
        return open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
#endif
    return -1;
}

static bool link_temporary(const struct atomic_file *file)
{
    g_autofree char *link = g_strdup_printf(PROC_FD_DIRECTORY "/%d", file->descriptor);
    return linkat(AT_FDCWD, link, AT_FDCWD, file->temporary_path, AT_SYMLINK_FOLLOW) == 0;
}

static int open_temporary(struct atomic_file *file)
{
    g_autofree char *directory = g_path_get_dirname(file->target_path);
    g_autofree char *uuid = g_uuid_string_random();
    g_autofree char *name = g_strdup_printf("%s/.spritescope-%s", directory, uuid);
    int descriptor = open_unnamed(directory);
    file->is_unnamed = descriptor >= 0;
    if (!file->is_unnamed)
        descriptor = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor >= 0)
        file->temporary_path = g_steal_pointer(&name);
    return descriptor;
}

static bool open_target(struct atomic_file *file)
{
    struct stat old_status;
    const bool exists = lstat(file->target_path, &old_status) == 0;
    if (exists && !S_ISREG(old_status.st_mode))
        file->descriptor = open(file->path, O_WRONLY | O_TRUNC | O_CLOEXEC | O_NOCTTY);
    else if (exists ? access(file->target_path, W_OK) == 0 : errno == ENOENT)
        file->descriptor = open_temporary(file);
    if (file->descriptor < 0)
        return false;
    if (exists && file->temporary_path)
        fchmod(file->descriptor, old_status.st_mode & 0777);
    return true;
}

struct atomic_file *atomic_file_create(const char *path, GError **error)
{
    struct atomic_file *file = g_new(struct atomic_file, 1);
    *file = (struct atomic_file){.path = g_strdup(path), .target_path = follow_links(path), .descriptor = -1};
    if (open_target(file))
        return file;
    report_write_error(file, error);
    atomic_file_destroy(file);
    return nullptr;
}

bool atomic_file_write(struct atomic_file *file, const void *bytes, size_t size, GError **error)
{
    for (size_t offset = 0; offset < size;) {
        const ssize_t bytes_written = write(file->descriptor, (const char *)bytes + offset, size - offset);
        if (bytes_written < 0 && errno != EINTR)
            return report_write_error(file, error);
        offset += (size_t)MAX(bytes_written, 0);
    }
    return true;
}

bool atomic_file_commit(struct atomic_file *file, GError **error)
{
    if ((file->is_unnamed && !link_temporary(file)) || close(g_steal_fd(&file->descriptor)) != 0 ||
        (file->temporary_path && rename(file->temporary_path, file->target_path) != 0))
        return report_write_error(file, error);
    g_clear_pointer(&file->temporary_path, g_free);
    return true;
}

void atomic_file_destroy(struct atomic_file *file)
{
    if (!file)
        return;
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->temporary_path)
        unlink(file->temporary_path);
    g_free(file->temporary_path);
    g_free(file->target_path);
    g_free(file->path);
    g_free(file);
}

static bool save_text(const char *path, const char *text, bool is_private, GError **error)
{
    g_autoptr(atomic_file_type) file = atomic_file_create(path, error);
    if (file && file->temporary_path && is_private)
        fchmod(file->descriptor, 0600);
    return file && atomic_file_write(file, text, strlen(text), error) && atomic_file_commit(file, error);
}

bool atomic_file_save_text(const char *path, const char *text, GError **error)
{
    return save_text(path, text, false, error);
}

bool atomic_file_save_private(const char *path, const char *text, GError **error)
{
    return save_text(path, text, true, error);
}
