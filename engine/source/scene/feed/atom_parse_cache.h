/* Parses full frames in time proportional to what changed. An atom whose text matches the previous
 * full frame except for its position is not parsed or evaluated again, unless it contains other ids
 * or atoms. */
#pragma once

#include "engine/source/scene/scene_parser.h"

struct atom_parse_cache;

/* Borrows `parser`. */
struct atom_parse_cache *atom_parse_cache_create(struct scene_parser *parser);
void atom_parse_cache_destroy(struct atom_parse_cache *cache);

/* Call this when the name of an icon changes its meaning. */
void atom_parse_cache_clear(struct atom_parse_cache *cache);

/* Like scene_parse_roots, for the list that was split into `spans`, an array of struct
 * atom_json_span. Parsed values are allocated in `arena`, which must remain valid until the end of
 * the line. */
bool atom_parse_cache_parse_roots(struct atom_parse_cache *cache, struct arena *arena, const GArray *spans,
                                  GError **error);
