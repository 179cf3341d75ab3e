/* Converts between the screen and a rectangle of tiles, for sources that have a map. Tile
 * coordinates are BYOND's, and a rectangle's maxima are exclusive. */
#pragma once

#include "engine/world/settings.h"

/* Sets the screen size and the camera in `settings` to show exactly `tiles`. */
void viewport_fit_tiles(struct settings *settings, struct rect tiles);
/* Returns the tiles that intersect `area`, which is in world pixels. */
struct rect viewport_get_covered_tiles(const struct settings *settings, struct rect area);
