/* The types and atoms of a running project. */
#pragma once

#include "engine/source/source.h"

/* Returns the paths of the movable type `path` and of its subtypes. Fails unless `source` is a running project that
 * has that type. Free with g_strfreev. */
char **source_list_movable_types(const struct source *source, const char *path, GError **error);
/* Returns the atom that has `tag` in the last tick that has run, or NO_ATOM. `source` must be a running project. */
atom_id source_find_tagged_atom(const struct source *source, const char *tag);
/* Returns an atom_id for each distinct type and appearance on `level` in the current frame, or on every level if that
 * is 0. Returns null unless `source` is a running project. Free with g_array_unref. */
GArray *source_list_distinct_atoms(const struct source *source, int level);
/* Returns the name of the preset of ignore rules that the preset of the running project `source` selects, or null. */
const char *source_get_ignore_preset(const struct source *source);
