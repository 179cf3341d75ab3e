#include "engine/sim/atom_store.h"

#include "engine/sim/sim_event.h"

enum { WORD_BITS = 64 };

struct atom_store atom_store_create(void)
{
    struct atom_store store = {
        .initial_atoms = g_array_new(FALSE, TRUE, sizeof(struct atom)),
        .atoms = g_array_new(FALSE, TRUE, sizeof(struct atom)),
        .caches = g_array_new(FALSE, TRUE, sizeof(struct slot_cache)),
        .active = g_array_new(FALSE, FALSE, sizeof(atom_id)),
        .live = g_array_new(FALSE, TRUE, sizeof(uint64_t)),
    };
    store.cow_array = cow_array_create(store.atoms, store.initial_atoms);
    return store;
}

void atom_store_release(struct atom_store *store)
{
    cow_array_destroy(store->cow_array);
    g_array_unref(store->initial_atoms);
    g_array_unref(store->atoms);
    g_array_unref(store->caches);
    g_array_unref(store->active);
    g_array_unref(store->live);
}

void atom_store_declare(struct atom_store *store, atom_id slot, const struct atom *initial_atom)
{
    if (slot >= store->atoms->len) {
        g_array_set_size(store->initial_atoms, slot + 1);
        g_array_set_size(store->atoms, slot + 1);
        g_array_set_size(store->caches, slot + 1);
        g_array_set_size(store->live, slot / WORD_BITS + 1);
    }
    *atom_store_get_atom(store, slot) = *initial_atom;
    g_array_index(store->initial_atoms, struct atom, slot) = *initial_atom;
}

static bool *get_active_flag(const struct atom_store *store, atom_id slot)
{
    return &g_array_index(store->caches, struct slot_cache, slot).is_active;
}

void atom_store_activate(struct atom_store *store, atom_id slot)
{
    if (*get_active_flag(store, slot))
        return;
    *get_active_flag(store, slot) = true;
    g_array_append_val(store->active, slot);
    cow_array_mark_dirty(store->cow_array, slot);
}

static bool needs_stepping(const struct atom *atom)
{
    return atom->status == ATOM_STATUS_PLACED && (atom_is_moving(atom) || atom->gravity || atom->windows);
}

/* Updates the state derived from the atom in `slot`, and returns whether the atom stays active. */
static inline bool update_slot_state(struct atom_store *store, atom_id slot, int frame)
{
    const struct atom *atom = atom_store_get_atom(store, slot);
    const bool is_just_killed = atom->status == ATOM_STATUS_KILLED && atom->status_frame == frame;
    const bool is_live = !atom_is_absent(atom) || is_just_killed;
    const uint64_t bit = UINT64_C(1) << slot % WORD_BITS;
    uint64_t *word = &g_array_index(store->live, uint64_t, slot / WORD_BITS);
    if (is_live != ((*word & bit) != 0)) {
        *word ^= bit;
        store->live_count += is_live ? 1 : (size_t)-1;
    }
    return *get_active_flag(store, slot) = needs_stepping(atom) || is_just_killed;
}

void atom_store_end_frame(struct atom_store *store, int frame)
{
    guint active_count = 0;
    for (guint i = 0; i < store->active->len; i++) {
        const atom_id slot = atom_store_get_active_slot(store, i);
        if (update_slot_state(store, slot, frame))
            g_array_index(store->active, atom_id, active_count++) = slot;
    }
    g_array_set_size(store->active, active_count);
}

void atom_store_list_live_slots(const struct atom_store *store, GArray *slots)
{
    const GArray *live = store->live;
    for (guint i = 0; i < live->len; i++)
        for (uint64_t word = g_array_index(live, uint64_t, i); word; word &= word - 1) {
            const atom_id slot = i * WORD_BITS + (atom_id)__builtin_ctzll(word);
            g_array_append_val(slots, slot);
        }
}

size_t atom_store_count_absent(const struct atom_store *store)
{
    return store->atoms->len - store->live_count;
}

static void mark_active_dirty(const struct atom_store *store)
{
    for (guint i = 0; i < store->active->len; i++)
        cow_array_mark_dirty(store->cow_array, atom_store_get_active_slot(store, i));
}

struct cow_snapshot *atom_store_save(struct atom_store *store)
{
    struct cow_snapshot *snapshot = cow_array_save_snapshot(store->cow_array);
    mark_active_dirty(store);
    return snapshot;
}

struct restore_context {
    struct atom_store *store;
    int frame;
};

static void update_restored_slot(void *context, atom_id slot)
{
    const struct restore_context *restore = context;
    if (update_slot_state(restore->store, slot, restore->frame))
        g_array_append_val(restore->store->active, slot);
}

/* An atom that is not restored was inactive, and is identical in both frames. */
void atom_store_restore(struct atom_store *store, struct cow_snapshot *snapshot, int frame)
{
    g_array_set_size(store->active, 0);
    cow_array_restore_snapshot(store->cow_array, snapshot, update_restored_slot,
                               &(struct restore_context){store, frame});
    mark_active_dirty(store);
}
