/* Searches an entire level, in time that depends mainly on its prefab and tile counts rather than
 * its atom count. */
#pragma once

#include "engine/source/byond/static_map/static_map.h"

/* Implements world_ops.search_atoms. Atoms with the same prefab are scored only once. Without a `suffix_prefix`,
 * an area that is not drawn is represented by its atom on its middle tile. */
void map_search_level(const struct world *world, atom_score_func *score_func, const void *context,
                      const char *suffix_prefix, GArray *atoms);
