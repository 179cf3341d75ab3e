/* Path utilities, and resolution of paths that were written on Windows. */
#pragma once

#include "engine/base/autoptr.h"
#include "engine/base/vfs.h"

/* Resolves paths case-insensitively, and caches directory listings. */
struct path_resolver;

/* Borrows `vfs`. */
struct path_resolver *path_resolver_create(struct vfs *vfs);
void path_resolver_destroy(struct path_resolver *resolver);
DEFINE_AUTOPTR(path_resolver, path_resolver_destroy)

/* Returns the existing file that `path_text` refers to relative to `directory`, or null. Treats
 * backslashes as slashes and matches case-insensitively, preferring an exact match. Free with
 * g_free. */
char *path_resolve_file(struct path_resolver *resolver, const char *directory, const char *path_text);
/* Like path_resolve_file, but resolves a directory. */
char *path_resolve_directory(struct path_resolver *resolver, const char *directory, const char *path_text);

/* Returns a text that is equal for names that differ only in case. Free with g_free. */
char *path_fold_case(const char *name);

/* Compares case-insensitively. `extension` includes the leading dot. */
bool path_has_extension(const char *path, const char *extension);

/* Returns `path` relative to `directory`, computed lexically. Free with g_free. */
char *path_make_relative(const char *path, const char *directory);
