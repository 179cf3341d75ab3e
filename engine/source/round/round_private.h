/* The state of an open round, private to the files of this directory. */
#pragma once

#include "engine/source/atom_name.h"
#include "engine/source/round/appearance_cache.h"
#include "engine/source/round/plane_masters.h"
#include "engine/source/round/round_client.h"

/* The camera settings used when no player or mob is followed. */
struct free_camera {
    int level;
    bool has_around, has_eye;
    struct point around, eye;
    int radius;
};

struct round {
    struct source source;
    const char *file_name; /* without the directory */
    struct demo *demo;
    GArray *masters;
    struct appearance_cache *appearance_cache;

    struct round_client client; /* of the followed player */
    atom_id mob;                /* the followed mob if no player is followed, or 0 */
    struct free_camera free_camera;
    int default_level;
    bool is_view_limited; /* see source_ops.limit_view */

    /* These fields describe the current frame. */
    int level;      /* the level that is drawn; 0 if the eye is not on the map */
    GArray *screen; /* the refs on the HUD, including synthetic ones */
    /* Keyed by ref: the images and visual contents that round_atoms.c has listed. */
    GHashTable *child_list_cache;
};

/* The world_ops callbacks; `context` is the struct round. */
bool round_get_atom(void *context, atom_id id, struct atom *atom);
void round_query_roots(void *context, struct rect area, unsigned filter, GArray *roots);
void round_query_turf_contents(void *context, atom_id turf, GArray *atoms);
void round_append_name(void *context, atom_id id, GString *out);
void round_find_atoms(void *context, const char *text, struct name_matches *matches);
bool round_find_origin(void *context, atom_id id, enum var var, struct origin *origin);
void round_add_notes(void *context, atom_id id, GArray *notes);

/* Updates the client, the screen and the world's settings to the demo's current frame. */
void round_update_camera(struct round *round);
/* Selects the player or mob to follow, finds the initial frame and the default level, and seeks to
 * frame 0. */
bool round_init_viewer(struct round *round, const struct source_options *options, GError **error);

/* Returns the mob that the player with `key` controls in the current frame, or 0. */
atom_id round_find_player_mob(const struct round *round, const char *key);
