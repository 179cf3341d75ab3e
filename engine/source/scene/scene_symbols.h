/* The symbol table of a scene over all frames: a slot for each atom, and the owners of each id. */
#pragma once

#include "engine/world/world.h"

enum atom_slot_kind {
    SLOT_FORWARD_DECLARED, /* referred to in `vis_contents`, but not declared yet */
    SLOT_ROOT,
    SLOT_INLINE,      /* an inline image or visual content */
    SLOT_PLACEHOLDER, /* represents an overlay or underlay in the frames where it is absent */
};

struct atom_slot_info {
    enum atom_slot_kind kind;
    /* The full name of an atom without an id is the name of `prefix` (unless that is NO_ATOM)
     * followed by `name`. */
    atom_id prefix;
    const char *name;
    struct source_location location; /* where it last gained children, or else where it was declared */
    uint32_t root_index;             /* a root's index in scene_symbols.roots */
    const char *type;                /* the `type` of its latest declaration, or null */
    /* These fields reflect the last event parsed. */
    atom_id parent_slot;        /* the atom in which it is declared inline, or NO_ATOM */
    uint16_t depth;             /* its nesting depth below a root */
    int first_killable_frame;   /* the first frame in which the kill window may remove it, or 0 for
                                   none */
    bool is_queued;             /* it is in scene_parser.deleted_roots */
    uint32_t full_frame_serial; /* 1-based number of the last full frame that declared it */
};

/* An id. Over time it may belong to different appearances. */
struct id_symbol {
    const char *id;
    struct source_location declaration; /* the latest; line 0 if it has only been referred to */
    atom_id atom, placeholder;          /* its own slots, or NO_ATOM */
    /* The atom that last had the id, on itself or on an overlay; or NO_ATOM. */
    atom_id owner;
    GArray *previous_owners;    /* atom_id; may be null */
    bool is_referenced;         /* by `vis_contents`, or by an event while it was absent */
    bool is_in_use;             /* after the last event parsed */
    uint32_t full_frame_serial; /* as in struct atom_slot_info */
};

struct scene_symbols {
    GArray *slots;      /* struct atom_slot_info */
    GArray *roots;      /* atom_id, in generation order */
    GPtrArray *ids;     /* struct id_symbol, in order of first reference */
    const char *usr_id; /* the id for which `usr` is an alias, or null */
    /* Owns the ids and the debug info of a feed, which accumulate; null for a scene. */
    struct intern_pool *feed_pool;
    bool has_recycled_slots; /* so some ids of earlier frames have no symbol */
    GHashTable *by_id;       /* maps an id to its element of `ids` */
    bool has_screen_loc;     /* any atom has one in any frame that has been parsed */
};

struct scene_symbols scene_symbols_create(void);
void scene_symbols_clear(struct scene_symbols *symbols);

/* Returns the information for `slot`. The pointer is valid until a slot is added. */
static inline struct atom_slot_info *scene_symbols_get_slot(const struct scene_symbols *symbols, atom_id slot)
{
    return &g_array_index(symbols->slots, struct atom_slot_info, slot);
}

/* Returns the symbol for `id`, or null if it has not been referred to. */
struct id_symbol *scene_symbols_find(const struct scene_symbols *symbols, const char *id);
/* Returns the symbol for `id`, adding it if needed. `id` must outlive `symbols`. */
struct id_symbol *scene_symbols_get_or_add(struct scene_symbols *symbols, const char *id);
void id_symbol_set_owner(struct id_symbol *symbol, atom_id owner);

/* Gives `symbol` and its slot the interned `id`, which has no symbol yet. */
void scene_symbols_rename(struct scene_symbols *symbols, struct id_symbol *symbol, const char *id);
