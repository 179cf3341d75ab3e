/* Maps tile coordinates to world pixels. An isometric map is rotated so that north is to the upper
 * right, and each tile is a diamond half as high as it is wide, at the bottom of its icon. */
#pragma once

#include "engine/world/settings.h"

/* In world pixels, with y increasing downward. */
struct tile_projection {
    struct point origin;      /* the bottom-left corner of the icon of tile 1, 1 */
    struct point east, north; /* offsets to the same corner of the adjacent tiles */
};

static inline struct point tile_projection_get_bottom_left(const struct tile_projection *projection, int x, int y)
{
    return (struct point){projection->origin.x + (x - 1) * projection->east.x + (y - 1) * projection->north.x,
                          projection->origin.y + (x - 1) * projection->east.y + (y - 1) * projection->north.y};
}

/* Fits the screen in `settings` to `tiles`, which is in BYOND tile coordinates with exclusive
 * maxima, and returns the projection. */
struct tile_projection tile_projection_fit_screen(struct settings *settings, struct rect tiles);

/* Converts a ground offset of `east` and `north` pixels to a screen offset. */
struct point tile_projection_map_offset(const struct map_settings *settings, int east, int north);
