/* The world_ops context of a scene: its symbol table, and its atoms at one point in time. */
#pragma once

#include "engine/sim/atom_store.h"
#include "engine/source/scene/scene_symbols.h"

struct scene_world {
    const struct scene_symbols *symbols;
    const GArray *atoms;            /* struct atom, for each slot */
    const struct atom_store *store; /* the owner of `atoms`; null while parsing */
    const struct world *owner;      /* the world of which this is the context; null while parsing */
    bool by_id_only;                /* `find_by_name` ignores `name` vars, and so never scans */
    bool omits_absent_atoms;        /* from `query_roots`, when there are many */
};

extern const struct world_ops scene_world_ops;

/* Stores in `path` the location of `symbol` in the atom `owner` or its overlays. Returns false if
 * it is not there. */
bool scene_world_locate_id(const struct scene_world *world, const struct id_symbol *symbol, atom_id owner,
                           struct appearance_path *path);

void scene_world_append_name(const struct scene_world *world, atom_id id, GString *out);

/* Returns the declared id with the closest spelling to `text`, or null. */
const char *scene_world_suggest_id(const struct scene_world *world, const char *text);

/* `list` is CHILD_UNDERLAYS or CHILD_OVERLAYS. */
static inline const struct appearance_list *appearance_get_layer_list(const struct appearance *appearance,
                                                                      enum child_list list)
{
    return list == CHILD_UNDERLAYS ? appearance->underlays : appearance->overlays;
}

/* `list` is CHILD_IMAGES or CHILD_VIS_CONTENTS. */
static inline const struct atom_list *appearance_get_atom_list(const struct appearance *appearance,
                                                               enum child_list list)
{
    return list == CHILD_IMAGES ? appearance->images : appearance->vis_contents;
}
