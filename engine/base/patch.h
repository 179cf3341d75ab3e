/* Builds a unified diff, for `git apply` and `patch -p1`, from replacements in text files. */
#pragma once

#include "engine/base/autoptr.h"

struct patch;

struct patch *patch_create(void);
void patch_destroy(struct patch *patch);
DEFINE_AUTOPTR(patch, patch_destroy)

/* Returns the bytes of the file at `path`, which `patch` owns. `name` is its relative path in the diff. Fails if the
 * file is unreadable or has a NUL byte. */
const char *patch_open_file(struct patch *patch, const char *path, const char *name, GError **error);

/* Returns the text that replaces `length` bytes at `start`, which points into an open file. It begins as a copy of
 * those bytes, and the same range always returns the same string. Distinct ranges must not overlap. */
GString *patch_replace_range(struct patch *patch, const char *start, size_t length);

/* Appends the diff to `out`, with each file's own encoding and line endings. */
void patch_format(const struct patch *patch, GString *out);
