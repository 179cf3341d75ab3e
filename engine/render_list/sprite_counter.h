/* Counts the sprites that an appearance will generate, without generating them, so that a frame
 * that exceeds the limits is rejected quickly. */
#pragma once

#include "engine/world/world.h"

/* Initialize with {.world = ...}. */
struct sprite_counter {
    const struct world *world;
    GHashTable *size_cache;
};

struct subtree_size {
    uint32_t sprite_count; /* saturates at LIMIT_SPRITES + 1 */
    uint32_t depth;        /* nesting levels below the appearance */
};

struct subtree_size sprite_counter_measure(struct sprite_counter *counter, const struct appearance *appearance);
void sprite_counter_clear(struct sprite_counter *counter);

/* Sets `error` to report that the appearance at `path` makes the frame exceed `limit`. Always
 * returns false. */
bool set_frame_limit_error(const struct world *world, const struct appearance_path *path, const char *message,
                           int limit, GError **error);
