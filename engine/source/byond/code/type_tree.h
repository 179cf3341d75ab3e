/* The constant values of a program's types, for static maps. Each is evaluated on first use. */
#pragma once

#include "engine/dm/load.h"
#include "engine/world/origin.h"
#include "engine/world/vars/vars.h"

/* The vars that static maps use. Those below DM_STEP_X are appearance vars, numbered as in enum
 * var. */
enum map_var {
    DM_STEP_X = VAR_OVERRIDE,
    DM_STEP_Y,
    DM_ICON_W,
    DM_ICON_Z,
    DM_BOUND_X,
    DM_BOUND_Y,
    DM_BOUNDS,
    DM_BOUND_WIDTH,
    DM_BOUND_HEIGHT,
    DM_UNDERLAYS,
    DM_OVERLAYS,
    DM_ATOM_VAR_COUNT,
    DM_PARENT_TYPE = DM_ATOM_VAR_COUNT,
    DM_ICON_SIZE,
    DM_MAP_FORMAT,
    DM_VIEW,
    DM_TURF,
    DM_AREA,
    DM_NONE,
};

/* In the order in which a tile's atoms are generated. */
enum dm_atom_kind { KIND_TURF, KIND_MOVABLE, KIND_AREA, KIND_COUNT };

/* One `name = value`, in code or in a map. */
struct dm_var_override {
    struct dm_var_override *previous; /* on the same type or atom */
    const struct dm_type *owner;      /* the type that declares it; null in a map */
    const char *text;                 /* after macro expansion, in code */
    const char *macro_name;           /* the macro that made up the entire value, or null */
    struct source_location location;  /* of the value */
    enum map_var var;
    /* Set before evaluation, so that a self-referential constant has no value. */
    bool is_evaluated;
    const struct document_value *value;
    struct load_problem *problem; /* why the value was ignored, or null */
};

struct dm_type_tree;

/* Borrows `program`, which was loaded with `skips_bodies`, and `warnings`. */
struct dm_type_tree *type_tree_create(const struct dm_program *program, struct warnings *warnings);
void type_tree_destroy(struct dm_type_tree *types);

/* Returns the var called `name`, or DM_NONE if static maps do not use it. */
enum map_var type_tree_find_var(const struct dm_type_tree *types, const char *name);

const char *map_var_get_name(int var);

/* Returns the type at `path`, or null if it was never declared. */
const struct dm_type *type_tree_find_type(const struct dm_type_tree *types, const char *path);
/* Returns the declared type with the longest prefix of `path`, which may be the root. */
const struct dm_type *type_tree_find_nearest(const struct dm_type_tree *types, const char *path);
/* Returns every const struct dm_type that descends from /atom, sorted by path. Free with
 * g_ptr_array_unref. */
GPtrArray *type_tree_list_atom_types(const struct dm_type_tree *types);
/* Returns the constant value of `var` on `type` or its nearest ancestor that sets one, or null. */
const struct document_value *type_tree_get_inherited_value(struct dm_type_tree *types, const struct dm_type *type,
                                                           enum map_var var);
/* Like type_tree_get_inherited_value, but falls back to BYOND's default, allocated in `arena`. */
struct document_value type_tree_get_appearance_var(struct dm_type_tree *types, const struct dm_type *type, enum var var,
                                                   struct arena *arena);
/* Returns the value of `assignment`. If it is not a constant, returns null and warns on the first
 * call. */
const struct document_value *type_tree_evaluate_override(struct dm_type_tree *types,
                                                         struct dm_var_override *assignment);
/* Warns that the value of `assignment` is invalid for its var, and treats it as nonconstant from
 * then on. */
void type_tree_reject_override(struct dm_type_tree *types, struct dm_var_override *assignment, const char *reason);
/* Returns a resolver for the global constants and the latest macro definitions. It is owned by
 * `types`. */
const struct symbol_resolver *type_tree_get_global_resolver(const struct dm_type_tree *types);

/* Returns the latest override on `type` itself, or null. There is at most one for each var. */
struct dm_var_override *type_tree_get_overrides(struct dm_type_tree *types, const struct dm_type *type);
/* Returns the override of `var` on `type` itself, or null. */
struct dm_var_override *type_tree_find_override(struct dm_type_tree *types, const struct dm_type *type,
                                                enum map_var var);

enum dm_atom_kind dm_type_get_kind(const struct dm_type *type);
bool dm_type_descends_from(const struct dm_type *type, const char *path);
float dm_type_get_default_layer(const struct dm_type *type);
/* Returns the default `name` of the type at `path`. Free with g_free. */
char *dm_type_get_default_name(const char *path);

struct origin dm_var_override_get_origin(struct intern_pool *pool, const struct dm_var_override *assignment);
