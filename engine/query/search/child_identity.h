/* Identifies an underlay or overlay across frames by its appearance. A game adds and removes overlays all the time, so
 * the index in an id such as `hero:overlay2` refers to different ones in different frames. */
#pragma once

#include "engine/world/world.h"

/* Immutable and allocated by g_rc_box_new0. It borrows nothing from its world. */
struct child_identity;

/* Returns null if `path` is that of an atom, or includes a child that has an id of its own. */
struct child_identity *child_identity_create(const struct world *world, const struct appearance_path *path);
void child_identity_unref(struct child_identity *identity);

/* Finds the child in `world`. On input, the atom of `path` is a hint for its owner. Leaves `path` unchanged on
 * failure. */
bool child_identity_find(const struct child_identity *identity, const struct world *world, struct appearance_path *path,
                         GError **error);
