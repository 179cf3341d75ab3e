/* Open space: a turf through which the same tile of the level below is seen, as in Space Station 13. */
#pragma once

#include "engine/source/byond/static_map/atom_index.h"

/* The planes of a lower level are lowered by this much for each level, so that it is drawn first. */
enum { OPEN_SPACE_PLANE_OFFSET = 1000 };

/* Returns how the turf type at `path` shows the level below. */
enum turf_transparency open_space_classify_turf(const char *path);

/* Returns the lowest level that is seen at `x`, `y` from the current level. A map editor sees no other. */
int open_space_get_lowest_level(const struct static_map *map, int x, int y);
/* Returns whether `tile` is on a lower level, and is seen from the current one. */
bool open_space_shows_tile(const struct static_map *map, struct tile_coordinates tile);

/* Returns `appearance` as it is drawn at `location`, which differs for open space and for what is seen through it. */
const struct appearance *open_space_adjust_appearance(const struct static_map *map,
                                                      const struct atom_location *location,
                                                      const struct appearance *appearance);
