/* Sets a map's tile size, format, level and screen from the project's `world` and the options. */
#pragma once

#include "engine/source/byond/static_map/atom_index.h"

/* Fails if `options` names a level or a tile that `map` does not have. */
bool map_settings_init(struct static_map *map, const struct source_options *options, GError **error);
