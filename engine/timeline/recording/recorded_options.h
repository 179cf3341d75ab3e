/* Serializes, for a recording, the options that determine a source's frames, and the paths of its
 * files. Paths are relative to the source's directory, so a recording does not reveal where it was
 * made. */
#pragma once

#include "engine/source/recorded_text.h"
#include "engine/source/source.h"

/* Resolves the relative `path` against `directory`. The result is allocated in `arena`. */
const char *recorded_path_resolve(struct arena *arena, const char *directory, const char *path);

/* Omits the options that name a file, which only version 1 stores. */
json_t *recorded_options_encode(const struct source_options *options, struct redactor *redactor);
/* Returns the name of an option in `options` that selects other atoms than `recorded`, or null. */
const char *recorded_options_find_conflict(const struct source_options *recorded, const struct source_options *options);
/* Sets the `options` that are in `map`. Strings are allocated in `arena`, and paths remain
 * relative. */
bool recorded_options_decode(struct arena *arena, const struct document_value *map, struct source_options *options,
                             GError **error);
/* Copies the options in `recorded` that are unset in `options`. Recorded paths are resolved against
 * `directory` and replace those in `options`; if `directory` is null, the paths in `options` are
 * unchanged. */
void recorded_options_apply(struct arena *arena, const struct source_options *recorded, const char *directory,
                            struct source_options *options);
