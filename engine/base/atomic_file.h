/* A file that is written incrementally and replaced atomically. Symbolic links are preserved. A
 * device or a pipe cannot be replaced, and is written directly. */
#pragma once

#include "engine/base/autoptr.h"
#include "engine/base/error.h"

struct atomic_file;

struct atomic_file *atomic_file_create(const char *path, GError **error);
bool atomic_file_write(struct atomic_file *file, const void *bytes, size_t size, GError **error);
bool atomic_file_commit(struct atomic_file *file, GError **error);
/* Frees `file`, and discards its contents unless they were committed. */
void atomic_file_destroy(struct atomic_file *file);
DEFINE_AUTOPTR(atomic_file, atomic_file_destroy)

/* Creates the file `path`, writes `text` to it and commits it. */
bool atomic_file_save_text(const char *path, const char *text, GError **error);
/* Like atomic_file_save_text, but for a file that only its owner may read. */
bool atomic_file_save_private(const char *path, const char *text, GError **error);
