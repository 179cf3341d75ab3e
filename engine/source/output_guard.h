/* Decides whether a command may replace the file at its output path. */
#pragma once

#include "engine/source/source.h"

enum output_format { OUTPUT_FORMAT_PNG, OUTPUT_FORMAT_EXPORT, OUTPUT_FORMAT_RECORDING };

/* Fails if writing `format` to `path` would destroy a file that `source` reads or names, or a
 * non-empty file of another format. Follows symbolic links. A project's code is searched for the
 * art that it names only if `source->vfs` is set. */
bool output_guard_check_path(const struct source *source, const char *path, enum output_format format, GError **error);

/* For source_ops.references_image: returns whether `icon_name` resolves to `path`, which has no
 * symbolic link. `last_directory` is as for icon_cache_open. */
bool source_is_icon_at_path(const struct source *source, const char *icon_name, const char *last_directory,
                            const char *path);

/* Creates a vfs that captures only what output_guard_check_path needs: the name of every file, and
 * the contents of those with a resource literal that names a PNG file. */
struct vfs *output_guard_create_vfs(void);
