/* Parses a scene's values into events for its simulation. Events are parsed in frame order against
 * a static copy of the scene's current state, so each is validated and evaluated once. */
#pragma once

#include "engine/sim/sim.h"
#include "engine/source/scene/scene_world.h"
#include "engine/source/source.h"

struct scene_limit_checker;
struct scene_project;

/* An id that an event referred to while nothing had it. */
struct unresolved_id {
    const struct id_symbol *symbol;
    struct source_location location;
    int frame;
};

/* A callback that receives a session's changes instead of the simulation. */
struct change_sink {
    void (*receive)(void *context, const struct sim_event *change);
    void *context;
};

/* A callback that parses the roots of a full frame which a session has omitted from its line's
 * map. */
struct root_parser {
    bool (*parse)(void *context, GError **error);
    void *context;
};

/* An atom's appearance before a full frame redeclared it. */
struct replaced_atom {
    atom_id slot;
    const struct appearance *appearance;
    const struct debug_info *debug_info;
};

struct scene_parser {
    struct source *source;
    struct scene_symbols *symbols;
    struct sim *sim;
    struct scene_project *project;  /* may be null */
    struct intern_pool *debug_pool; /* for ids and debug info, which need not be unique */
    const char *file_name;          /* as it appears in origins */

    /* The event being parsed. */
    int frame;
    bool in_event;
    struct source_location event_location;
    const char *origin_override; /* its `origin` key, or null */

    /* The current state, after the events parsed so far. */
    GArray *atoms; /* struct atom */
    struct settings settings;
    /* Interned; only the settings that determine tile positions. */
    const struct settings *tiling;
    struct scene_world world;
    bool has_clamped_position, has_distant_camera, has_fractional_color; /* each is reported once */
    int root_count;
    double server_time_ds;    /* how long the icon states of frame 0 have been displayed */
    size_t declaration_count; /* of atoms and ids */

    GArray *unresolved_ids; /* struct unresolved_id */
    /* Maps the items of a map to its struct appearance_ref, for YAML aliases. */
    GHashTable *alias_cache;
    struct scene_limit_checker *limit_checker;

    /* Used only by sessions. */
    struct change_sink sink;
    struct root_parser deferred_roots; /* `parse` is null if the roots are in the map */
    uint32_t full_frame_serial;        /* the number of full frames so far */
    GArray *roots;                     /* atom_id: the roots declared in or since the last full frame */
    GArray *replaced;                  /* struct replaced_atom while a full frame is parsed; otherwise null */
    GHashTable *unnamed_slots;         /* the slots of inline atoms without an id in full frames */
    /* The slots of deleted roots, oldest first. Past `max_deleted_roots`, unless that is 0, a new id reuses one. */
    GQueue deleted_roots;
    guint max_deleted_roots;
    atom_id recycled_slot; /* the slot that was last reused, until the session resets this to NO_ATOM */
    bool defers_origins;   /* see ORIGIN_DEFERRED */
};

/* Returns true if a slot or symbol with `full_frame_serial` is declared in the full frame being
 * parsed. */
static inline bool scene_parser_is_redeclared(const struct scene_parser *parser, uint32_t full_frame_serial)
{
    return parser->replaced && full_frame_serial == parser->full_frame_serial;
}

struct scene_parser *scene_parser_create(struct source *source, struct scene_symbols *symbols, struct sim *sim);
void scene_parser_destroy(struct scene_parser *parser);

/* Returns the atom in `slot`. The pointer is valid until a slot is added. */
static inline struct atom *scene_parser_get_atom(const struct scene_parser *parser, atom_id slot)
{
    return &g_array_index(parser->atoms, struct atom, slot);
}

/* Updates `parser->tiling` from the current settings. */
void scene_parser_update_tiling(struct scene_parser *parser);

/* Adds a slot and returns its id. `name` must be interned. */
atom_id scene_parser_add_slot(struct scene_parser *parser, enum atom_slot_kind kind, const char *name,
                              struct source_location location);
/* Applies `change` to the current state, and passes it to the simulation for the parser's current
 * frame. */
void scene_parser_commit_change(struct scene_parser *parser, struct sim_event change);
/* Like scene_parser_commit_change, for the SIM_EVENT_SET_ATOM of a declared atom. An atom that a
 * full frame redeclares glides to its new position, as it would after `set`. */
void scene_parser_put_atom(struct scene_parser *parser, struct sim_event put_change, bool is_root);

/* Returns the origin of a value whose key is at `location`. `origin_override` is the nearest
 * `origin` key, or null. */
struct origin scene_parser_make_origin(const struct scene_parser *parser, struct source_location location,
                                       const char *origin_override);
/* Clears the frame, line and column of `origin`, for the session to fill in later. */
void scene_parser_defer_origin(struct origin *origin);
/* Stores the `origin` key of `map` in `origin_override`, or the event's if `map` has none. */
bool scene_parser_parse_origin_key(const struct scene_parser *parser, const struct document_value *map,
                                   const char **origin_override, GError **error);

/* Like var_assign, but if the source is lenient an invalid value is a load problem, and is ignored. */
bool scene_parser_assign_var(const struct scene_parser *parser, const struct var_target *target, enum var var,
                             const struct document_value *value, struct var_set *changed_vars, GError **error);

/* Stores the var that `key` names in `var`, and adds it to `seen`. Fails if it is unknown or
 * already in `seen`. */
bool scene_parser_resolve_var(enum var_scope scope, const struct document_value *key, struct var_set *seen,
                              enum var *var, GError **error);

/* Adds the entries of `map`, the value of an `icons` key or null, to the icons of `source`. Each replaces any earlier
 * icon of its name in the values that are parsed afterward. */
bool scene_parse_icons(struct source *source, const struct document_value *map, GError **error);
