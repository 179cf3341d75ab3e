/* `why PROJECT.dme /type/a --against /type/b`, for types that need not be on any map. */
#pragma once

#include "tui/commands/open_source.h"

/* Returns whether `path` is a .dme, and `sprite` and --against are type paths with no tile. */
bool is_type_comparison(const char *path, const char *sprite, const struct command_options *options);
/* Opens the project's first map if each type names one of its atoms. Otherwise opens a generated
 * map that has both types, and sets the project and the vfs of `options` for it. */
struct timeline *open_type_comparison(const char *path, const char *sprite, struct command_options *options,
                                      GError **error);
