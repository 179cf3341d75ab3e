/* Parses the names of BYOND atoms: refs such as `[0x2000001]`, and `type_or_name@x,y,z~n`. */
#pragma once

#include "engine/world/atom.h"

/* A parsed `@x,y,z~duplicate_index`. Each omitted part is 0. */
struct tile_suffix {
    int x, y, z;
    uint32_t duplicate_index;
};

/* Parses all of `text`, of which `@x,y` is required. Returns false, and leaves `suffix` unchanged,
 * if it has another form. */
bool atom_name_parse_suffix(const char *text, struct tile_suffix *suffix);
/* Returns `text` without its tile suffix, which is stored in `suffix` and is all 0 if there is
 * none. Free the result with g_free. */
char *atom_name_split(const char *text, struct tile_suffix *suffix);
/* Returns the hexadecimal ref in `text`, which may be in brackets, or 0 if it is not a ref. */
atom_id atom_name_parse_ref(const char *text);
/* Returns whether the type `path` has these consecutive `segments`, in any letter case. If
 * `segments` starts with a slash, they must be its first. */
bool type_path_has_segments(const char *path, const char *segments);
