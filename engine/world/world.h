/* A read-only view of one frame of any source. It is valid until the source steps. */
#pragma once

#include "engine/world/animation/animation.h"
#include "engine/world/appearance_path.h"
#include "engine/world/background_image.h"
#include "engine/world/source_traits.h"

struct load_problem;
struct world;

/* The result of a lookup by name: the number of matches, and the paths of the first few. */
enum { MAX_STORED_MATCHES = 8 };
struct name_matches {
    size_t count;
    struct appearance_path paths[MAX_STORED_MATCHES];
    /* The nearest name if nothing matched; may be null; the caller frees it. */
    char *suggestion;
};
void name_matches_add(struct name_matches *matches, const struct appearance_path *path);

/* A note about an atom that only the source can provide. `kind` is static, and `text` is
 * interned. */
struct source_note {
    const char *kind, *text;
};

/* The type path and tile of an atom, which identify it across versions of a map. */
struct atom_identity {
    const char *type;
    int x, y, z;
};

/* Returns how well `type` and `appearance` match a search; 0 is no match. */
typedef int atom_score_func(const void *context, const char *type, const struct appearance *appearance);

/* Each flag permits a query to omit some roots. */
enum root_filter {
    ROOT_FILTER_LIVE = 1 << 0,  /* those not yet spawned, deleted, or killed in an earlier frame */
    ROOT_FILTER_SIGHT = 1 << 1, /* all but the opaque or luminous roots located in the area */
    ROOT_FILTER_HUD = 1 << 2,   /* those that have no screen_loc */
    ROOT_FILTER_LEVEL = 1 << 3, /* those of lower levels, which are seen through open space */
};

/* The interface through which a source exposes its atoms. `context` is the world's. */
struct world_ops {
    /* Returns false if no atom has `id`. */
    bool (*get_atom)(void *context, atom_id id, struct atom *atom);
    /* Appends atom_ids to `roots` in generation order: at least every root that draws inside `area`
     * (in world pixels), and those on the HUD. If it can, a source also appends absent roots.
     * `filter` is a set of enum root_filter, which a source may ignore. */
    void (*query_roots)(void *context, struct rect area, unsigned filter, GArray *roots);
    /* Optional. Appends to `atoms` the atom_ids of the objs and mobs on `turf`, on any level, for a
     * turf in visual contents. Without it, the roots that are positioned on the turf's tile are used. */
    void (*query_turf_contents)(void *context, atom_id turf, GArray *atoms);
    /* Appends the id of an atom whose debug info has none. */
    void (*format_name)(void *context, atom_id id, GString *out);
    /* Adds to `matches` the sprite whose id is exactly `text`, or else every sprite that `text`
     * abbreviates. */
    void (*find_by_name)(void *context, const char *text, struct name_matches *matches);
    /* Optional. Returns the name of an atom in the source code, if the appearance lacks it; or null. */
    const char *(*get_alias)(void *context, atom_id id);
    /* Optional. Gets the origin of an atom's var that is not in its debug info. */
    bool (*get_origin)(void *context, atom_id id, enum var var, struct origin *origin);
    /* Optional. Appends a struct source_note for each note about an atom, for an explanation. */
    void (*get_notes)(void *context, atom_id id, GArray *notes);
    /* Optional. Appends a struct origin for each assignment that determines whether an atom gets a blocker. Returns a
     * sentence that says how to give it one, or null. */
    const char *(*get_blocker_settings)(void *context, atom_id id, GArray *origins);
    /* Optional. Gets a named number of the source, such as `room`. Returns false if `name` is
     * unknown. */
    bool (*get_number)(void *context, const char *name, double *value);
    /* Optional. See the functions of the same names below. */
    bool (*identify_atom)(void *context, atom_id id, struct atom_identity *identity);
    const struct load_problem *const *(*get_atom_problems)(void *context, atom_id id);
    atom_id (*find_first_duplicate)(void *context, atom_id id);
    bool (*supports_var)(enum var var);
    /* Optional. Returns the first drawn type that the project lacks, or null. */
    const struct load_problem *(*find_missing_type)(void *context);
    /* Optional. Appends to `atoms` the atom_ids with the highest `score_func` result, among the
     * atoms drawn on the current level whose id suffix starts with `suffix_prefix`, such as "@12,3"
     * or "". */
    void (*search_atoms)(const struct world *world, atom_score_func *score_func, const void *score_context,
                         const char *suffix_prefix, GArray *atoms);
    /* Optional. Appends to `boxes` a struct rect, in screen pixels, for each region in which two
     * worlds with these ops may differ. Returns false if any pixel may differ. */
    bool (*find_changed_regions)(const struct world *first, const struct world *second, GArray *boxes);
    /* Optional. Appends ints to `values` that encode what is displayed besides sprites, such as
     * text. They are part of a frame's digest. */
    void (*encode_display_state)(void *context, GArray *values);
};

/* A linked list of type paths, each of which also matches its subtypes. In a path, `*` matches any text. */
struct type_pattern {
    const char *path;
    const struct type_pattern *next;
};

struct world {
    const struct world_ops *ops;
    void *context;
    struct source_traits traits;
    struct var_context vars; /* for parsing values that the user enters */
    struct settings settings;
    const struct background_image *background; /* may be null */
    int frame;
    double time_ds;           /* in deciseconds */
    unsigned root_filter;     /* the enum root_filter flags of every query */
    GHashTable *edited_atoms; /* atom_id -> struct atom, overriding the source's; may be null */
    /* Atoms of these types are not queried, and have ATOM_STATUS_DELETED. May be null. */
    const struct type_pattern *hidden_types;
};

/* The id of the atom that is drawn on each unseen tile with SEE_BLACKNESS or SEE_PIXELS. No source
 * may use it. */
constexpr atom_id BLACKNESS_ATOM = NO_ATOM - 1;

bool world_get_atom(const struct world *world, atom_id id, struct atom *atom);
/* Like ops->query_roots, but always includes the edited roots, since an edit may have moved
 * them. */
void world_query_roots(const struct world *world, struct rect area, GArray *roots);
/* Like world_query_roots, but may omit roots that neither block sight nor emit light. */
void world_query_sight_roots(const struct world *world, struct rect area, GArray *roots);

/* Returns a copy of `world` that may omit removed atoms. Use it for per-frame work that displays no
 * list, since most atoms of a long game have been removed. */
static inline struct world world_skip_removed_atoms(const struct world *world)
{
    struct world filtered = *world;
    filtered.root_filter |= ROOT_FILTER_LIVE;
    return filtered;
}

/* Stores the type and tile of atom `id` in `identity`. Returns false if it has no type path. */
bool world_identify_atom(const struct world *world, atom_id id, struct atom_identity *identity);
/* Returns the first of `patterns` that matches the path `type`, or null. */
const struct type_pattern *type_pattern_find_match(const struct type_pattern *patterns, const char *type);
/* Returns the pattern in `world->hidden_types` that matches atom `id`, or null. */
const struct type_pattern *world_find_hidden_type(const struct world *world, atom_id id);
/* Returns the missing type and the ignored values of atom `id`, terminated by null, or null if it
 * has none. Atoms with the same problem share its struct. */
const struct load_problem *const *world_get_atom_problems(const struct world *world, atom_id id);
/* Returns the first atom before `id` on its tile that has the same type and vars, or NO_ATOM. */
atom_id world_find_first_duplicate(const struct world *world, atom_id id);
/* Returns whether the atoms of the source have an equivalent of `var`. */
bool world_supports_var(const struct world *world, enum var var);

/* Appends the id of `path`: the one in its debug info, or a generated one such as
 * `hero:overlay2:icon`. */
void world_format_name(const struct world *world, const struct appearance_path *path, GString *out);
/* Resolves the user's `text` to `path`. `text` is an id or a short name, then any `:overlay2` steps
 * and an optional component. The error lists the candidates, or suggests the nearest id. */
bool world_find_sprite(const struct world *world, const char *text, struct appearance_path *path, GError **error);

/* Returns the appearance at `path` with animations evaluated at the current time, or null if the
 * path does not exist. The result may point into `storage`. */
const struct appearance *world_evaluate_appearance(const struct world *world, const struct appearance_path *path,
                                                   struct animated_appearance *storage);

/* Returns the origin of the value of `var` that is drawn. */
struct origin world_get_origin(const struct world *world, const struct appearance_path *path, enum var var);
struct origin world_get_setting_origin(const struct world *world, enum var var);
