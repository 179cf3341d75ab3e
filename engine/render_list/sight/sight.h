/* Culls from the render list what the viewer's eye cannot see. */
#pragma once

#include "engine/render_list/render_list.h"
#include "engine/render_list/sight/sight_grid.h"

struct sight {
    struct sight_grid grid;
    bool has_eye_position;
    atom_id self; /* or NO_ATOM */
    /* Maps an opaque atom in the view to its root sprite id plus 1. Contains only atoms that are in
     * the render list. */
    GHashTable *blockers;
};

/* Returns whether each sprite of `world` is judged as a player on its own tile sees it. */
bool sight_is_judged_from_own_tile(const struct world *world);
struct point sight_get_atom_tile(const struct settings *settings, const struct atom *atom);
/* Returns whether an opaque atom hides the tile `target` from the tile `eye`. Returns false for a
 * tile that is out of range. */
bool sight_is_tile_blocked(const struct world *world, struct point eye, struct point target);

/* Sets list->sight, unless the viewer has no eye. Fails if the eye's name matches no atom. */
bool sight_compute(struct render_list *list, GError **error);
/* Returns whether unseen tiles are drawn as black squares on plane 0. */
bool sight_draws_blackness(const struct settings *settings);
void sight_destroy(struct sight *sight);

/* Registers the opaque roots from index `first_root` on, and culls the sprites of those roots that
 * are out of sight. Appends to `unlisted` each opaque atom that hides one of them and has no root
 * yet. */
void sight_cull_roots(struct render_list *list, uint32_t first_root, GArray *unlisted);

/* The visibility, from the eye, of the tile of a sprite's root. */
struct sight_report {
    enum tile_visibility visibility;
    struct point tile, eye;
    sprite_id blocker; /* for TILE_VISIBILITY_BLOCKED; otherwise NO_SPRITE */
};
/* Returns the visibility of the tile of the root of `sprite`. list->sight must not be null. */
struct sight_report sight_get_report(const struct render_list *list, sprite_id sprite);

/* Appends to `ids`, once each, the opaque and the luminous atoms within range of the eye, which may be outside the
 * screen. Appends nothing if `world` has no eye. */
void sight_collect_atoms(const struct world *world, GArray *ids);
