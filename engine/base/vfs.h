/* A virtual file system for reading sources. Every reader uses it, so that a recording can embed
 * the files that were read and replay them on a machine that lacks them. A null `vfs` reads the
 * disk and captures nothing. Not thread-safe. */
#pragma once

#include "engine/base/autoptr.h"
#include "engine/base/error.h"

struct vfs;

/* Creates a vfs that reads the disk and captures each file that is read. */
struct vfs *vfs_create(void);
/* Like vfs_create, but captures only the name of a file whose contents `should_capture` rejects. */
struct vfs *vfs_create_filtered(bool (*should_capture)(GBytes *contents));
/* Creates a vfs that contains only the files passed to vfs_add_file. It never accesses the disk. */
struct vfs *vfs_create_in_memory(void);
/* Creates a vfs that reads the disk, except at the paths passed to vfs_override_file. It captures only names. */
struct vfs *vfs_create_overlay(void);
/* Makes `path` of an overlay contain `bytes`, which a NUL must follow, or be missing if `bytes` is null. */
void vfs_override_file(struct vfs *vfs, const char *path, GBytes *bytes);
/* These three functions accept a null `vfs`. */
bool vfs_is_in_memory(const struct vfs *vfs);
struct vfs *vfs_ref(struct vfs *vfs);
void vfs_unref(struct vfs *vfs);
DEFINE_AUTOPTR(vfs, vfs_unref)

enum file_kind { FILE_MISSING, FILE_REGULAR, FILE_DIRECTORY, FILE_SPECIAL };
/* Returns the kind of file at `path`. For FILE_MISSING, errno has the reason. */
enum file_kind vfs_get_file_kind(const struct vfs *vfs, const char *path);

/* Returns the sorted names in `directory`, or an empty array if it cannot be listed. An overlay
 * also lists the files that it makes missing. Free with g_strfreev. */
char **vfs_list_directory(const struct vfs *vfs, const char *directory);

/* Returns the contents of `path`, followed by a NUL. On error, returns null and sets errno. A file
 * larger than `max_size` bytes is rejected with EFBIG before it is read. */
GBytes *vfs_load_file(struct vfs *vfs, const char *path, size_t max_size);
/* Like vfs_load_file, but sets `error` to a message that names the file. */
GBytes *vfs_read_file(struct vfs *vfs, const char *path, size_t max_size, GError **error);
/* Returns the NUL-terminated contents of the text file `path`, without any byte order mark. UTF-16
 * with a byte order mark is converted to UTF-8; other bytes are unchanged. A file larger than
 * LIMIT_TEXT_BYTES is rejected before it is read. Free with g_free. */
char *vfs_read_text(struct vfs *vfs, const char *path, size_t *length, GError **error);

/* Records that `path_text` resolves to `resolved_path` from `directory`, for paths that cannot be
 * resolved by concatenation alone. */
void vfs_add_link(struct vfs *vfs, const char *directory, const char *path_text, const char *resolved_path);
/* Discards the captured contents of `path` and retains only its name. Used for a file that is not
 * of the expected type, since it may be private. */
void vfs_redact_file(struct vfs *vfs, const char *path);

/* A captured file. Entries are in capture order, and their paths are absolute. */
struct captured_file {
    char *path;
    GBytes *bytes;   /* null for a name-only entry and for a link */
    char *path_text; /* for a link: resolves to `path` from `base_directory` */
    char *base_directory;
};
size_t vfs_get_file_count(const struct vfs *vfs);
const struct captured_file *vfs_get_file(const struct vfs *vfs, size_t index);

/* Captures `path` unless it is already captured; only its name if `bytes` is null. A NUL must
 * follow `bytes`. */
void vfs_add_file(struct vfs *vfs, const char *path, GBytes *bytes);
/* Captures the next chunk of a streamed file. vfs_load_file cannot return such a file. */
void vfs_add_chunk(struct vfs *vfs, const char *path, GBytes *bytes);
/* Releases the bytes of all chunks added so far. */
void vfs_release_chunks(struct vfs *vfs);
/* Returns whether `path` refers to a captured file, under any name. */
bool vfs_contains_file(const struct vfs *vfs, const char *path);
/* Returns whether `path` and `other_path` refer to the same file on disk. `other_path` may be
 * null. */
bool vfs_is_same_file(const char *path, const char *other_path);

/* Returns the path that vfs_add_link recorded for `path_text` in `directory`, or null. */
const char *vfs_resolve_link(const struct vfs *vfs, const char *directory, const char *path_text);
