/* A union of masks, whose memory use depends on its contents and not on the distance between
 * them. */
#pragma once

#include "engine/base/mask.h"

#include <glib.h>

struct sparse_tile {
    struct mask mask;
    struct sparse_tile *next;
};

/* Initialize with {.arena = ...}. Borrows the bits of the masks that are added. */
struct sparse_mask {
    struct arena *arena;
    /* A list of disjoint masks. The head is the only mask added so far, a small union, a very large mask, or else
     * empty. It is followed by square masks on a grid. */
    struct sparse_tile head;
    GHashTable *tiles; /* the set of the square masks, or null */
    struct rect box;
};

/* Empties `sparse`, and frees the memory that is not in its arena. */
void sparse_mask_clear(struct sparse_mask *sparse);
void sparse_mask_add(struct sparse_mask *sparse, const struct mask *mask);

/* Removes from `sparse` the pixels that are not in `other`. */
void sparse_mask_intersect(struct sparse_mask *sparse, const struct sparse_mask *other);
/* Removes from `sparse` the pixels that are in `other`. */
void sparse_mask_subtract(struct sparse_mask *sparse, const struct sparse_mask *other);
/* Removes from `sparse` the pixels outside `box`. */
void sparse_mask_clip(struct sparse_mask *sparse, struct rect box);

int64_t sparse_mask_count(const struct sparse_mask *sparse);
/* Counts the pixels of `sparse` that are in `include` and not in `exclude`. */
int64_t sparse_mask_count_filtered(const struct sparse_mask *sparse, const struct sparse_mask *include,
                                   const struct sparse_mask *exclude);
/* Returns the pixels of `mask` that are in `sparse`. */
struct mask sparse_mask_intersect_mask(const struct sparse_mask *sparse, const struct mask *mask);
/* Returns the pixels of `sparse` inside `box` as one mask. */
struct mask sparse_mask_flatten(struct arena *arena, const struct sparse_mask *sparse, struct rect box);
