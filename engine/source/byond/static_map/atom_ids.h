/* The ids of a map's atoms, such as `/obj/item/pen@12,34,1~2`, and their abbreviations. */
#pragma once

#include "engine/source/byond/static_map/atom_index.h"

/* atom_id_format_suffix formats the part of an id after the type path, and returns a pointer into
 * `buffer`. */
enum { ATOM_ID_SUFFIX_SIZE = 4 * sizeof ",4294967295" };
const char *atom_id_format_suffix(const struct atom_location *location, char buffer[static ATOM_ID_SUFFIX_SIZE]);
void atom_id_append(const struct atom_location *location, GString *out);

/* Implements world_ops.find_by_name. Atoms drawn on the current level take precedence over its areas and
 * over other levels. */
void atom_id_find_matches(void *context, const char *text, struct name_matches *matches);
