/* Stores one slot for each atom that a scene ever has. Stepping, saving and restoring cost nothing
 * for atoms that are absent or idle. */
#pragma once

#include "engine/base/cow_array.h"
#include "engine/sim/cached_bounds.h"
#include "engine/world/atom.h"

/* State that is derived from a slot's atom, and therefore not saved. */
struct slot_cache {
    struct cached_bounds bounds;
    bool is_active;
};

struct atom_store {
    GArray *initial_atoms, *atoms; /* struct atom: before frame 0, and in the current frame */
    GArray *caches;                /* struct slot_cache */
    GArray *active;                /* atom_id: the atoms that may change before the frame ends */
    GArray *live;                  /* uint64_t: a bit for each slot */
    size_t live_count;
    struct cow_array *cow_array; /* over `atoms`; an active atom is always marked dirty */
};

struct atom_store atom_store_create(void);
/* Frees the contents of `store`. All of its snapshots must have been released. */
void atom_store_release(struct atom_store *store);

/* Sets the atom that `slot` contains until its first event, adding the slot if necessary. */
void atom_store_declare(struct atom_store *store, atom_id slot, const struct atom *initial_atom);

/* Returns the atom in `slot`. The pointer is valid until a slot is added. */
static inline struct atom *atom_store_get_atom(const struct atom_store *store, atom_id slot)
{
    return &g_array_index(store->atoms, struct atom, slot);
}

static inline struct cached_bounds *atom_store_get_bounds(const struct atom_store *store, atom_id slot)
{
    return &g_array_index(store->caches, struct slot_cache, slot).bounds;
}

static inline atom_id atom_store_get_active_slot(const struct atom_store *store, guint index)
{
    return g_array_index(store->active, atom_id, index);
}

/* Activates the atom in `slot`. Only an active atom may be modified. */
void atom_store_activate(struct atom_store *store, atom_id slot);
/* Deactivates the atoms that cannot change without an event. Preserves the order of the others. */
void atom_store_end_frame(struct atom_store *store, int frame);

/* Appends to `slots`, in ascending order, the atoms that exist or were killed in this frame. */
void atom_store_list_live_slots(const struct atom_store *store, GArray *slots);
/* Returns the number of slots that atom_store_list_live_slots omits. */
size_t atom_store_count_absent(const struct atom_store *store);

/* Returns a snapshot of the atoms. Release it with cow_array_release_snapshot on
 * `store->cow_array`. */
struct cow_snapshot *atom_store_save(struct atom_store *store);
/* Restores `snapshot`, which was saved at `frame`. A null `snapshot` resets every atom to not
 * spawned. */
void atom_store_restore(struct atom_store *store, struct cow_snapshot *snapshot, int frame);
