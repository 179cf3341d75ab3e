/* Tracks a sprite across frames by the name that the user entered. The sprite need not exist in every frame. An
 * underlay or overlay without an id of its own is tracked by its icon and state, because its index changes. */
#pragma once

#include "engine/world/world.h"

/* Initialize with {.name = ...}, which is borrowed. */
struct sprite_tracker {
    const char *name;
    /* The full id in the last frame that had the sprite; null until the name is unambiguous in a frame. */
    char *id;
    struct child_identity *child; /* null unless an underlay or overlay is tracked by its appearance */
    struct appearance_path path;
};

/* Returns a tracker of the same sprite, whose name is null. */
struct sprite_tracker sprite_tracker_copy(const struct sprite_tracker *tracker);
void sprite_tracker_clear(struct sprite_tracker *tracker);

/* Updates the path and the id of `tracker`. Returns false and sets `error` if the frame has no such
 * sprite. */
bool sprite_tracker_resolve(struct sprite_tracker *tracker, const struct world *world, GError **error);
