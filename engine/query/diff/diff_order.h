/* Changes of draw order between sprites that share a pixel. */
#pragma once

#include "engine/query/diff/snapshot.h"

/* A sprite that is drawn in both frames. */
struct snapshot_pair {
    const struct sprite_snapshot *before, *after;
};

struct order_inversion {
    struct snapshot_pair moved, swapped_with;
};

/* Finds a minimal set of sprites whose moves explain the new order. Returns a struct
 * order_inversion for each that overlaps a sprite it swapped order with. If `moved_sprite` is not
 * null, only it is treated as moved. */
GArray *diff_find_order_inversions(const struct snapshot *before, const struct snapshot *after,
                                   const struct sprite_snapshot *moved_sprite);
