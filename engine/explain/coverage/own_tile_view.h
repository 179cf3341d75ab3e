/* On a map with no eye, each sprite is judged as a player on its own tile sees it. A TILE_BOUND
 * sprite whose tile that player cannot see, such as a sign across a wall, does not occlude it. */
#pragma once

#include "engine/explain/coverage/coverage.h"

struct own_tile_view;

/* Returns null if the rule applies to no draw call of `graph`. Borrows both arguments. */
struct own_tile_view *own_tile_view_create(const struct render_graph *graph, struct coverage *coverage);
void own_tile_view_destroy(struct own_tile_view *view);
/* Returns the view that `coverage` owns, which may be null. The first call creates it. */
struct own_tile_view *coverage_get_own_tile_view(struct coverage *coverage);

/* Returns whether draw call `occluder` is out of sight from the tile of `sprite`. `view` may be null. */
bool own_tile_view_is_out_of_sight(struct own_tile_view *view, sprite_id sprite, draw_call_id occluder);
/* Returns the visible mask of `draw`, ignoring the draw calls that are out of sight from its tile. */
const struct mask *coverage_get_own_tile_mask(struct coverage *coverage, draw_call_id draw);
