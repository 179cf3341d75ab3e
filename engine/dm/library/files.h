/* The file system that DM code sees. It reads only under the project's directory, after links are
 * resolved; any other path is a missing file. Writes and deletions go to a layer in memory. As on
 * Windows, paths are case-insensitive and may have backslashes. */
#pragma once

#include "engine/base/vfs.h"

struct dm_files;

/* Borrows `vfs`, which may be null. With a null `directory`, only the memory layer has files. */
struct dm_files *dm_files_create(struct vfs *vfs, const char *directory);
void dm_files_destroy(struct dm_files *files);
DEFINE_AUTOPTR(dm_files, dm_files_destroy)

/* Adds a FILE_DIR, in which resources are also searched. It is absolute or relative to the project. */
void dm_files_add_resource_directory(struct dm_files *files, const char *directory);
/* Makes an empty file appear at `path` unless the project has one. It does not count as written. */
void dm_files_add_placeholder(struct dm_files *files, const char *path);

/* Returns FILE_REGULAR, FILE_DIRECTORY or FILE_MISSING. */
enum file_kind dm_files_get_kind(struct dm_files *files, const char *path);
/* Returns the contents of `path`, followed by a NUL, or null if it is missing. */
GBytes *dm_files_read(struct dm_files *files, const char *path);
/* Returns the sorted names in `directory`; those of directories end with a slash. Free with g_strfreev. */
char **dm_files_list(struct dm_files *files, const char *directory);

/* Returns false if `path` is outside the project or is a directory. Natives call dm_write_file
 * instead, which applies the memory limit. */
bool dm_files_write(struct dm_files *files, const char *path, const void *data, size_t size, bool should_append);
/* Returns the contents of a file, followed by a NUL, or null on failure. */
typedef GBytes *dm_file_producer(void *context);
/* Like dm_files_write, but `producer` computes the contents whenever they are read, which must be while `context` is
 * valid. */
bool dm_files_write_deferred(struct dm_files *files, const char *path, dm_file_producer *producer, void *context);
/* Returns the `context` of the deferred file at `path`, or null if there is none. */
void *dm_files_get_deferred_context(const struct dm_files *files, const char *path);
/* Deletes a file, or a directory tree if `path` ends with a slash. Returns false if it is missing. */
bool dm_files_delete(struct dm_files *files, const char *path);
/* Returns the number of bytes in the memory layer. */
size_t dm_files_get_memory_size(const struct dm_files *files);
/* Returns the sorted paths of the files that were written, relative to the project and without ".."
 * components. Free with g_strfreev. */
char **dm_files_list_written(const struct dm_files *files);

/* Resources are immutable: a later write to the same path does not change one. */

/* Returns the contents of the resource `name`, followed by a NUL, or null if it is missing. */
GBytes *dm_files_read_resource(struct dm_files *files, const char *name);
/* Returns the path on disk of the resource `name`, or null if it is missing or in memory. Free with g_free. */
char *dm_files_find_resource(struct dm_files *files, const char *name);
/* Returns the name of a resource with the current contents of `path`, or null if that is missing.
 * Free with g_free. */
char *dm_files_add_resource(struct dm_files *files, const char *path);
/* Returns the name, which ends with `path`, of a resource with `contents`. A NUL must follow those. Free with g_free.
 */
char *dm_files_add_resource_contents(struct dm_files *files, const char *path, GBytes *contents);

/* Returns a text that is the same for every spelling of `path`, or null if that is outside the project.
 * Free with g_free. */
char *dm_files_get_key(const struct dm_files *files, const char *path);
