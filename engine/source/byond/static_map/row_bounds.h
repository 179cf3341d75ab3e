/* A spatial index of the current level. Each row stores the bounds of its own atoms, so a huge icon
 * widens the search of that row only. */
#pragma once

#include "engine/source/byond/static_map/atom_index.h"

/* Fills `map->row_bounds`, resolving every prefab that the level draws. Fails if the level has too
 * many atoms for one frame. */
bool row_bounds_compute(struct static_map *map, GError **error);
/* Implements world_ops.query_roots. */
void row_bounds_query_roots(void *context, struct rect area, unsigned filter, GArray *roots);
