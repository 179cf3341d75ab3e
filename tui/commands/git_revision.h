/* Reads the files of a git revision, without changing the working tree, the index or the repository. */
#pragma once

#include "engine/base/vfs.h"

/* Returns a vfs in which the working tree that contains `path` has its contents at `revision`. Only the files that
 * differ are read from git. Ignored files, submodules and symbolic links are those of the working tree. */
struct vfs *git_revision_create_vfs(const char *path, const char *revision, GError **error);
