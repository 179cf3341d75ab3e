/* Turfs in visual contents, which bring the atoms on them and keep their relative positions. */
#pragma once

#include "engine/render_list/render_list.h"

/* Returns whether `atom` is a turf that has a position. */
static inline bool atom_is_located_turf(const struct atom *atom)
{
    return atom->kind == ATOM_TURF && (atom->status == ATOM_STATUS_PLACED || atom->status == ATOM_STATUS_OTHER_LEVEL);
}

/* Returns the world position of the southwest corner of the turfs among `vis_contents`. */
struct point turf_contents_find_origin(const struct world *world, const struct atom_list *vis_contents);
/* Appends to `atoms` the atom_ids of the objs and mobs on `turf`, whose id is `id`. */
void turf_contents_query(const struct world *world, atom_id id, const struct atom *turf, GArray *atoms);
/* Returns `appearance`, the evaluated appearance of `atom`, with the offset from `origin` to the
 * atom added to its pixel_x and pixel_y. The result is valid until `list` is destroyed. */
const struct appearance *turf_contents_add_offset(const struct render_list *list, const struct atom *atom,
                                                  const struct appearance *appearance, struct point origin,
                                                  bool is_on_hud);
