#include "engine/source/scene/feed/atom_revisions.h"

#include "engine/base/cow_array.h"

static constexpr uint64_t UNRANKED = UINT64_MAX;

struct line_and_frame {
    uint32_t line;
    int32_t frame;
};

struct atom_revision {
    uint64_t rank;
    struct line_and_frame declared, x, y;
};

struct atom_revisions {
    GArray *initial, *current; /* struct atom_revision, indexed by slot */
    struct cow_array *pages;
    uint64_t next_rank;
};

struct revisions_snapshot {
    struct cow_array *pages;
    struct cow_snapshot *revisions;
    uint64_t next_rank;
    GBytes *state;
};

struct atom_revisions *atom_revisions_create(void)
{
    struct atom_revisions *revisions = g_new0(struct atom_revisions, 1);
    revisions->initial = g_array_sized_new(FALSE, TRUE, sizeof(struct atom_revision), 1);
    revisions->current = g_array_sized_new(FALSE, TRUE, sizeof(struct atom_revision), 1);
    revisions->pages = cow_array_create(revisions->current, revisions->initial);
    return revisions;
}

void atom_revisions_destroy(struct atom_revisions *revisions)
{
    cow_array_destroy(revisions->pages);
    g_array_unref(revisions->initial);
    g_array_unref(revisions->current);
    g_free(revisions);
}

static struct atom_revision *get_revision(const GArray *array, atom_id slot)
{
    return &g_array_index(array, struct atom_revision, slot);
}

bool atom_revisions_has_slot(const struct atom_revisions *revisions, atom_id slot)
{
    return slot < revisions->initial->len && get_revision(revisions->initial, slot)->declared.line;
}

void atom_revisions_declare_slot(struct atom_revisions *revisions, const struct feed_log_entry *entry)
{
    const atom_id slot = entry->change.slot;
    const struct line_and_frame location = {entry->line, entry->change.frame};
    g_array_set_size(revisions->initial, MAX(revisions->initial->len, slot + 1));
    g_array_set_size(revisions->current, revisions->initial->len);
    *get_revision(revisions->current, slot) = *get_revision(revisions->initial, slot) =
        (struct atom_revision){UNRANKED, location, location, location};
}

void atom_revisions_apply_entry(struct atom_revisions *revisions, const struct feed_log_entry *entry)
{
    const struct sim_event *change = &entry->change;
    if (change->kind != SIM_EVENT_SET_ATOM && change->kind != SIM_EVENT_SET_VARS)
        return;
    struct atom_revision *revision = get_revision(revisions->current, change->slot);
    const struct line_and_frame location = {entry->line, change->frame};
    cow_array_mark_dirty(revisions->pages, change->slot);
    if (entry->is_redeclared || revision->rank == UNRANKED)
        revision->rank = revisions->next_rank++;
    if (entry->is_redeclared)
        revision->declared = location;
    if (change->kind == SIM_EVENT_SET_ATOM || var_set_contains(&change->vars, VAR_X))
        revision->x = location;
    if (change->kind == SIM_EVENT_SET_ATOM || var_set_contains(&change->vars, VAR_Y))
        revision->y = location;
}

void atom_revisions_complete_origin(const struct atom_revisions *revisions, atom_id slot, enum var var,
                                    struct origin *origin)
{
    const struct atom_revision *revision = get_revision(revisions->current, slot);
    const struct line_and_frame location = var == VAR_X ? revision->x : var == VAR_Y ? revision->y : revision->declared;
    origin->location.line = location.line;
    origin->frame = location.frame;
}

static int compare_ranks(const void *a, const void *b, void *current)
{
    const uint64_t first = get_revision(current, *(const atom_id *)a)->rank;
    const uint64_t second = get_revision(current, *(const atom_id *)b)->rank;
    return (first > second) - (first < second);
}

void atom_revisions_sort_roots(const struct atom_revisions *revisions, atom_id *roots, size_t count)
{
    size_t sorted_count = 1;
    while (sorted_count < count &&
           compare_ranks(&roots[sorted_count - 1], &roots[sorted_count], revisions->current) <= 0)
        sorted_count++;
    if (sorted_count < count)
        g_qsort_with_data(roots, (int)count, sizeof *roots, compare_ranks, revisions->current);
}

void atom_revisions_rewind(struct atom_revisions *revisions)
{
    revisions->next_rank = 0;
    cow_array_restore_snapshot(revisions->pages, nullptr, nullptr, nullptr);
}

static void release_snapshot(void *data)
{
    struct revisions_snapshot *snapshot = data;
    cow_array_release_snapshot(snapshot->pages, snapshot->revisions);
    g_bytes_unref(snapshot->state);
    g_free(snapshot);
}

GBytes *atom_revisions_save(struct atom_revisions *revisions, GBytes *state)
{
    struct revisions_snapshot *snapshot = g_new(struct revisions_snapshot, 1);
    *snapshot = (struct revisions_snapshot){revisions->pages, cow_array_save_snapshot(revisions->pages),
                                            revisions->next_rank, state};
    return g_bytes_new_with_free_func(snapshot, sizeof *snapshot, release_snapshot, snapshot);
}

GBytes *atom_revisions_restore(struct atom_revisions *revisions, GBytes *saved)
{
    const struct revisions_snapshot *snapshot = g_bytes_get_data(saved, nullptr);
    revisions->next_rank = snapshot->next_rank;
    cow_array_restore_snapshot(revisions->pages, snapshot->revisions, nullptr, nullptr);
    return snapshot->state;
}

size_t atom_revisions_get_saved_size(const struct atom_revisions *revisions)
{
    return cow_array_get_snapshot_bytes(revisions->pages);
}
