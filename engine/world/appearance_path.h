/* Identifies one appearance in a frame: an atom, and a path through its underlays and overlays.
 * Images and visual contents are atoms, so each is the root of its own paths. */
#pragma once

#include "engine/base/limits.h"
#include "engine/world/debug_info.h"

enum sprite_component { COMPONENT_ALL, COMPONENT_ICON, COMPONENT_MAPTEXT, COMPONENT_PARTICLES };

struct appearance_path_step {
    uint32_t list : 1;   /* CHILD_UNDERLAYS or CHILD_OVERLAYS */
    uint32_t index : 31; /* 0-based, in declaration order */
};

struct appearance_path {
    atom_id atom;
    enum sprite_component component;
    uint32_t depth;
    struct appearance_path_step steps[LIMIT_NESTING];
};

/* Returns "underlay", "overlay", "image" or "vis", as in `hero:overlay2`. */
const char *child_list_get_name(enum child_list list);
/* Returns "icon", "maptext" or "particles", or null for COMPONENT_ALL. */
const char *sprite_component_get_name(enum sprite_component component);

/* Looks up `path` in `atom`, and sets `appearance` and `debug_info`, either of which may be null.
 * Returns false if the path does not exist. */
bool appearance_path_resolve(const struct appearance_path *path, const struct atom *atom,
                             const struct appearance **appearance, const struct debug_info **debug_info);

/* Stores `appearance` and `debug_info` at `path`, which must exist, and copies all of its
 * ancestors. */
void appearance_path_replace(struct intern_pool *pool, const struct appearance_path *path, struct atom *atom,
                             const struct appearance *appearance, const struct debug_info *debug_info);

/* Stores `appearance` at `path`, which must exist, and records `origin` for each of
 * `changed_vars`. */
void appearance_path_update(struct intern_pool *pool, const struct appearance_path *path, struct atom *atom,
                            const struct appearance *appearance, const struct var_set *changed_vars,
                            const struct origin *origin);

/* Sets `var` at `path`, and records `origin`. An atom var requires a `path` that refers to the atom
 * itself. */
bool appearance_path_assign_var(const struct var_context *context, const struct settings *settings,
                                const struct appearance_path *path, struct atom *atom, enum var var,
                                const struct document_value *value, const struct origin *origin, GError **error);
