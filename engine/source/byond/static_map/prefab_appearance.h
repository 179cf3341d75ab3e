/* Resolves a prefab's appearance: its edits override its type's values, which override those of its
 * ancestors. */
#pragma once

#include "engine/source/byond/static_map/atom_index.h"

/* Pixel coordinates are relative to the bottom-left corner of the tile, with y increasing
 * downward. */
struct prefab_appearance {
    const struct appearance *appearance;
    const struct debug_info *debug_info; /* the origins of its underlays and overlays, or null */
    struct point offset;                 /* of the atom */
    int32_t bounds[2], bound_offset[2];
    enum atom_category kind;
    struct rect draw_bounds;                                      /* bounds everything that it can draw or affect */
    const struct dm_var_override *assignments[DM_ATOM_VAR_COUNT]; /* null for a default */
    /* Its missing type and its ignored values, null-terminated; null if there are none. */
    const struct load_problem *const *problems;
};

/* Returns the resolved appearance of `prefab`. The first call computes it, and warns about invalid
 * values. */
const struct prefab_appearance *prefab_get_appearance(struct static_map *map, const struct prefab *prefab);

/* Stores in `origin` where `var` of `atom` was set. Returns false if it has the default value. */
bool prefab_find_origin(struct static_map *map, const struct dmm_atom *atom, enum var var, struct origin *origin);
