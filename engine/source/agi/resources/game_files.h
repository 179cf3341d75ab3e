/* The files of a game, in a directory or in a zip archive. Names match case-insensitively. */
#pragma once

#include "engine/base/vfs.h"

struct agi_files;

/* Opens the directory or the archive at `path`. The game may be in a subdirectory of an archive.
 * Borrows `vfs`. */
struct agi_files *agi_files_open(struct vfs *vfs, const char *path, GError **error);
void agi_files_close(struct agi_files *files);

/* Returns the sorted names in `directory`, which is relative to the game; "" is the game's own
 * directory. Free with g_strfreev. */
char **agi_files_list(const struct agi_files *files, const char *directory);
/* Returns the actual spelling of `name` in `directory`, joined to `directory`, or null if there is
 * no such file. Free with g_free. */
char *agi_files_find(const struct agi_files *files, const char *directory, const char *name);

/* Reads the file at `relative_path`, which must have its actual spelling. The vfs captures it, as
 * if the archive were a directory. */
GBytes *agi_files_read_resource(const struct agi_files *files, const char *relative_path, GError **error);
/* Like agi_files_read_resource, but never captures the file, so that no recording contains a game's
 * source code. Returns UTF-8 or a superset of ASCII, or null on failure. Free with g_free. */
char *agi_files_read_source(const struct agi_files *files, const char *relative_path);
