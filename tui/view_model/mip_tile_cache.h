/* Caches downscaled tiles of one frame, for screens too large to paint between two key presses.
 * Coarser levels are built from finer ones, so each area of a map is painted once for all of
 * them. */
#pragma once

#include "tui/view_model/downscale.h"

struct mip_tile_cache;

struct mip_tile_cache *mip_tile_cache_create(struct downscale_job job);
void mip_tile_cache_destroy(struct mip_tile_cache *cache);

/* Returns the largest supported downscale factor that is at most `factor`. */
int mip_tile_cache_round_factor(int factor);

/* Paints the missing tiles of `area` until the monotonic time `deadline_us`, and always at least
 * one. Uses `composed` for the tiles that it contains. Returns true if no tile is missing any
 * more. */
bool mip_tile_cache_paint(struct mip_tile_cache *cache, struct composed_frame *composed, int factor, struct rect area,
                          gint64 deadline_us);
/* Copies the available pixels into `target`, whose box is in display pixels. */
void mip_tile_cache_copy(struct mip_tile_cache *cache, struct composed_frame *composed, int factor,
                         struct surface *target);
