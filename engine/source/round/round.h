/* A recorded round of Space Station 13, in binary or text format, either uncompressed or compressed
 * with gzip or xz. */
#pragma once

#include "engine/source/source.h"

/* Returns true if the file at `path` starts with the signature of a round, regardless of its
 * name. */
bool is_round_file(struct vfs *vfs, const char *path);

struct source *round_open(const char *path, const struct source_options *options, GError **error);

bool source_is_round(const struct source *source);

/* Moves the camera of an open round, at its current frame, according to the `viewer`, `level`,
 * `around`, `eye` and `editor` options, as when opening it; if none is set, follows the first
 * player. Changes nothing on error. A timeline that contains `source` must then publish its world
 * again. */
bool round_set_viewer(struct source *source, const struct source_options *options, GError **error);

/* Returns the key of the player at `index`, in join order, or null if `index` is out of range. */
const char *round_get_player_key(const struct source *source, size_t index);

/* The strings are owned by the round. */
struct round_mob {
    const char *name;       /* may be null */
    const char *player_key; /* null unless a player controls the mob */
    atom_id ref;
    int x, y, z; /* `z` is 0 if the mob is not on the map */
};

/* Returns a struct round_mob for each mob of the current frame. Free with g_array_unref. */
GArray *round_list_mobs(const struct source *source);
