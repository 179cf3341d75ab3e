#include "engine/source/round/demo_log.h"

#include <math.h>
#include <stdlib.h>

/* Indices may be sparse, so slots are allocated in pages. */
enum { SLOTS_PER_PAGE = 64 };

/* The atoms with the same loc form a doubly linked list. */
struct demo_atom_slot {
    struct demo_atom_state state;
    atom_id first_child, next, previous;
};

static const struct demo_atom_slot UNUSED_SLOT;

static bool has_state(atom_id ref)
{
    const uint32_t kind = ref_get_kind(ref);
    return kind == REF_TURF || kind == REF_OBJ || kind == REF_MOB || kind == REF_IMAGE;
}

static const struct demo_atom_slot *find_compact_slot(const struct demo *demo, atom_id ref)
{
    const uint32_t page = ref_get_index(ref) / SLOTS_PER_PAGE;
    if (ref_get_kind(ref) != REF_TURF || page >= demo->compact_pages->len)
        return &UNUSED_SLOT;
    const appearance_record_id *appearances = demo->compact_pages->pdata[page];
    const appearance_record_id appearance =
        appearances ? appearances[ref_get_index(ref) % SLOTS_PER_PAGE] : NO_APPEARANCE;
    return appearance ? demo->compact_slots->pdata[appearance] : &UNUSED_SLOT;
}

static inline const struct demo_atom_slot *find_slot(const struct demo *demo, atom_id ref)
{
    if (ref_get_kind(ref) >= DEMO_KIND_COUNT || ref_get_index(ref) >= demo->index_ends[ref_get_kind(ref)])
        return &UNUSED_SLOT;
    const struct demo_atom_slot *page = demo->pages[ref_get_kind(ref)][ref_get_index(ref) / SLOTS_PER_PAGE];
    return page ? &page[ref_get_index(ref) % SLOTS_PER_PAGE] : find_compact_slot(demo, ref);
}

static struct demo_atom_slot **get_page_pointer(struct demo *demo, atom_id ref)
{
    const uint32_t kind = ref_get_kind(ref);
    if (!demo->pages[kind])
        demo->pages[kind] = g_new0(struct demo_atom_slot *, REF_INDEX_LIMIT / SLOTS_PER_PAGE);
    demo->index_ends[kind] = MAX(demo->index_ends[kind], ref_get_index(ref) + 1);
    return &demo->pages[kind][ref_get_index(ref) / SLOTS_PER_PAGE];
}

static struct demo_atom_slot *get_or_create_slot(struct demo *demo, atom_id ref)
{
    struct demo_atom_slot **page = get_page_pointer(demo, ref);
    if (!*page) {
        *page = arena_alloc(demo->arena, SLOTS_PER_PAGE * sizeof **page);
        for (atom_id i = 0; i < SLOTS_PER_PAGE; i++)
            (*page)[i] = *find_compact_slot(demo, ref - ref % SLOTS_PER_PAGE + i);
    }
    return &(*page)[ref % SLOTS_PER_PAGE];
}

static gpointer *ensure_element(GPtrArray *array, uint32_t index)
{
    if (index >= array->len)
        g_ptr_array_set_size(array, (gint)index + 1);
    return &array->pdata[index];
}

/* Returns false unless `ref` is a turf that has only an appearance, on a page that is still
 * compact. */
static bool try_store_compact(struct demo *demo, atom_id ref, const struct demo_atom_state *state)
{
    if (ref_get_kind(ref) != REF_TURF || state->vis_contents || state->last_animate_call || state->step[0] ||
        state->step[1] || state->has_sight || *get_page_pointer(demo, ref))
        return false;
    gpointer *appearances = ensure_element(demo->compact_pages, ref_get_index(ref) / SLOTS_PER_PAGE);
    gpointer *slot = ensure_element(demo->compact_slots, state->appearance);
    if (!*appearances)
        *appearances = g_new0(appearance_record_id, SLOTS_PER_PAGE);
    if (!*slot)
        *slot = arena_memdup(demo->arena, &(struct demo_atom_slot){.state = *state}, sizeof(struct demo_atom_slot));
    ((appearance_record_id *)*appearances)[ref % SLOTS_PER_PAGE] = state->appearance;
    return true;
}

static void unlink_from_loc(struct demo *demo, const struct demo_atom_slot *slot)
{
    if (slot->next)
        get_or_create_slot(demo, slot->next)->previous = slot->previous;
    if (slot->previous)
        get_or_create_slot(demo, slot->previous)->next = slot->next;
    else
        get_or_create_slot(demo, slot->state.loc)->first_child = slot->next;
}

static void link_into_loc(struct demo *demo, atom_id ref, struct demo_atom_slot *slot, atom_id loc)
{
    struct demo_atom_slot *container = get_or_create_slot(demo, loc);
    slot->previous = 0;
    slot->next = container->first_child;
    container->first_child = ref;
    if (slot->next)
        get_or_create_slot(demo, slot->next)->previous = ref;
}

static void swap_state(struct demo *demo, struct demo_log_entry *change)
{
    struct demo_atom_slot *slot = get_or_create_slot(demo, change->ref);
    const struct demo_atom_state old = slot->state;
    if (old.loc != change->swapped_state.loc) {
        if (has_state(old.loc))
            unlink_from_loc(demo, slot);
        if (has_state(change->swapped_state.loc))
            link_into_loc(demo, change->ref, slot, change->swapped_state.loc);
    }
    slot->state = change->swapped_state;
    change->swapped_state = old;
}

/* An atom that reuses a ref does not inherit its animation, but an animation may be recorded just
 * before the atom that it applies to. */
static bool should_clear_animation(const struct demo *demo, const struct demo_atom_state *old,
                                   const struct demo_atom_state *next)
{
    if (old->appearance)
        return !next->appearance;
    return g_array_index(demo->animate_calls, struct animate_call_record, next->last_animate_call).time_ds <
           demo_get_time(demo, demo->frame);
}

void demo_set_state(struct demo *demo, atom_id ref, const struct demo_atom_state *state)
{
    if (!has_state(ref) || (demo->frame == 0 && try_store_compact(demo, ref, state)))
        return;
    struct demo_log_entry change = {ref, *state};
    if (demo->frame > 0) {
        const struct demo_atom_state *old = demo_get_state(demo, ref);
        change.swapped_state.last_change = demo->changes->len;
        change.swapped_state.last_move =
            old->loc != state->loc || !old->appearance ? demo->changes->len : old->last_move;
        if (should_clear_animation(demo, old, state))
            change.swapped_state.last_animate_call = 0;
        if (state->appearance && !old->appearance && !demo_get_spawn_change(demo, ref))
            g_hash_table_insert(demo->spawn_changes, GUINT_TO_POINTER(ref), GUINT_TO_POINTER(demo->changes->len));
    }
    swap_state(demo, &change);
    if (demo->frame > 0)
        g_array_append_val(demo->changes, change);
}

const char *demo_begin_frame(struct demo *demo, float time_ds)
{
    if (!isfinite(time_ds))
        return "the time is not a number";
    if (time_ds < demo_get_time(demo, demo->frame))
        return "the timestamp decreases";
    const struct demo_frame_start start = {time_ds, demo->changes->len};
    g_array_append_val(demo->frames, start);
    demo->frame++;
    return nullptr;
}

int demo_get_frame_count(const struct demo *demo)
{
    return (int)demo->frames->len;
}

static const struct demo_frame_start *get_frame_start(const struct demo *demo, int frame)
{
    return &g_array_index(demo->frames, struct demo_frame_start, frame);
}

float demo_get_time(const struct demo *demo, int frame)
{
    return get_frame_start(demo, frame)->time_ds;
}

/* Returns the last frame that starts no later than both `time_ds` and `change`. */
static int find_last_frame(const struct demo *demo, float time_ds, change_id change)
{
    int frame = 0;
    for (int remaining = demo_get_frame_count(demo); remaining > 1; remaining -= remaining / 2) {
        const struct demo_frame_start *start = get_frame_start(demo, frame + remaining / 2);
        frame += start->time_ds <= time_ds && start->first_change <= change ? remaining / 2 : 0;
    }
    return frame;
}

int demo_find_frame_at_time(const struct demo *demo, double time_ds)
{
    return find_last_frame(demo, (float)fmin(time_ds, G_MAXFLOAT), UINT32_MAX);
}

int demo_get_change_frame(const struct demo *demo, change_id change)
{
    return find_last_frame(demo, INFINITY, change);
}

static change_id get_frame_end(const struct demo *demo, int frame)
{
    return frame + 1 < demo_get_frame_count(demo) ? get_frame_start(demo, frame + 1)->first_change : demo->changes->len;
}

void demo_seek(struct demo *demo, int frame)
{
    const change_id target = get_frame_end(demo, frame);
    change_id next = get_frame_end(demo, demo->frame);
    for (; next < target; next++)
        swap_state(demo, &g_array_index(demo->changes, struct demo_log_entry, next));
    for (; next > target; next--)
        swap_state(demo, &g_array_index(demo->changes, struct demo_log_entry, next - 1));
    demo->frame = frame;
}

void demo_list_changed_refs(const struct demo *demo, GArray *refs)
{
    const change_id end = get_frame_end(demo, demo->frame);
    for (change_id change = MAX(get_frame_start(demo, demo->frame)->first_change, 1); change < end; change++)
        g_array_append_val(refs, g_array_index(demo->changes, struct demo_log_entry, change).ref);
}

const struct demo_atom_state *demo_get_state(const struct demo *demo, atom_id ref)
{
    return &find_slot(demo, ref)->state;
}

const struct demo_atom_state *demo_get_logged_state(const struct demo *demo, change_id change)
{
    return &g_array_index(demo->changes, struct demo_log_entry, change).swapped_state;
}

change_id demo_get_spawn_change(const struct demo *demo, atom_id ref)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(demo->spawn_changes, GUINT_TO_POINTER(ref)));
}

atom_id demo_get_first_child(const struct demo *demo, atom_id ref)
{
    return find_slot(demo, ref)->first_child;
}

atom_id demo_get_next_sibling(const struct demo *demo, atom_id child)
{
    return find_slot(demo, child)->next;
}

static gint compare_arrivals(gconstpointer first, gconstpointer second, gpointer demo)
{
    const atom_id a = *(const atom_id *)first, b = *(const atom_id *)second;
    const change_id arrival_a = demo_get_state(demo, a)->last_move, arrival_b = demo_get_state(demo, b)->last_move;
    return arrival_a != arrival_b ? (arrival_a > arrival_b) - (arrival_a < arrival_b) : (a > b) - (a < b);
}

void demo_list_children(const struct demo *demo, atom_id ref, bool lists_images, GArray *refs)
{
    const guint first = refs->len;
    for (atom_id child = demo_get_first_child(demo, ref); child; child = demo_get_next_sibling(demo, child))
        if (demo_get_state(demo, child)->appearance && (ref_get_kind(child) == REF_IMAGE) == lists_images)
            g_array_append_val(refs, child);
    if (refs->len - first > 1)
        g_qsort_with_data(&g_array_index(refs, atom_id, first), (gint)(refs->len - first), sizeof(atom_id),
                          compare_arrivals, GSIZE_TO_POINTER((gsize)demo));
}
