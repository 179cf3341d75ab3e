/* Computes which tiles an eye can see, from the tiles' opacity and luminosity. */
#pragma once

#include "engine/base/arena.h"
#include "engine/world/settings.h"

enum { MAX_LUMINOSITY = 6 }; /* higher luminosity is clamped to this */

enum tile_visibility {
    TILE_VISIBILITY_VISIBLE,
    TILE_VISIBILITY_NO_EYE, /* the eye is an atom that has no position */
    TILE_VISIBILITY_OUT_OF_RANGE,
    TILE_VISIBILITY_BLIND,
    TILE_VISIBILITY_BLOCKED,
    TILE_VISIBILITY_UNLIT,
};

struct sight_tile {
    atom_id blocker; /* the first opaque atom on the tile, or NO_ATOM */
    uint8_t light;   /* illuminates the tiles at a distance less than this */
    bool in_square_pass, in_diamond_pass, is_wall_gap;
};

/* Tile coordinates are those of settings_get_tile_box, so y is up. */
struct sight_grid {
    struct point eye;
    struct rect view;
    struct rect box; /* the view, and the tiles from which light can reach it */
    const struct settings *settings;
    struct sight_tile *tiles;
};

/* Returns the tiles that are in range of an eye on tile `eye`. */
struct rect sight_get_view_box(const struct settings *settings, struct point eye);
/* Returns a grid with no blockers and no lights, allocated in `arena`. */
struct sight_grid sight_grid_create(struct arena *arena, const struct settings *settings, struct point eye);
/* Returns the tile at `position`, or null outside the grid's box. */
struct sight_tile *sight_grid_get_tile(const struct sight_grid *grid, struct point position);
/* Computes line of sight and lighting. Call after the blockers and lights are set, and before
 * sight_grid_get_visibility and sight_grid_find_obstacle. */
void sight_grid_compute_visibility(const struct sight_grid *grid);

enum tile_visibility sight_grid_get_visibility(const struct sight_grid *grid, struct point position);
/* Returns the first opaque tile between the eye and `target`, which must be
 * TILE_VISIBILITY_BLOCKED. */
struct point sight_grid_find_obstacle(const struct sight_grid *grid, struct point target);
