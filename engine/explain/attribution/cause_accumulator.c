#include "engine/explain/attribution/cause_accumulator.h"

#include "engine/render_list/sprite_lookup.h"

struct cause_entry {
    struct cause cause, details;
    struct sparse_mask hidden_pixels;
    uint32_t draw_index; /* of the earliest instance of the sprite responsible */
    bool is_primary;     /* see cause_accumulator.is_path_secondary */
};

static guint hash_entry(gconstpointer entry)
{
    const struct cause *cause = &((const struct cause_entry *)entry)->cause;
    return cause->cause_sprite * CAUSE_KIND_COUNT + cause->kind;
}

static gboolean entry_equal(gconstpointer first, gconstpointer second)
{
    const struct cause *a = &((const struct cause_entry *)first)->cause;
    const struct cause *b = &((const struct cause_entry *)second)->cause;
    return a->kind == b->kind && a->cause_sprite == b->cause_sprite &&
           a->is_under_control_line == b->is_under_control_line && a->origin.detail == b->origin.detail;
}

struct cause cause_from_kind(enum cause_kind kind)
{
    return (struct cause){.kind = kind,
                          .cause_sprite = NO_SPRITE,
                          .affected_sprite = NO_SPRITE,
                          .var = VAR_NONE,
                          .defining_sprite = NO_SPRITE,
                          .comparison = {.earlier = NO_SPRITE, .later = NO_SPRITE},
                          .via = NO_SPRITE,
                          .since_frame = -1};
}

void cause_set_origin(struct cause *cause, const struct render_list *list, sprite_id sprite, enum var var)
{
    cause->var = var;
    cause->defining_sprite = render_list_find_defining_sprite(list, sprite, var);
    cause->origin = render_list_get_origin(list, cause->defining_sprite, var);
}

void cause_accumulator_init(struct cause_accumulator *accumulator, const struct subject *subject, size_t max_occluders)
{
    *accumulator = (struct cause_accumulator){.subject = subject,
                                              .entries = g_ptr_array_new(),
                                              .entries_by_cause = g_hash_table_new(hash_entry, entry_equal),
                                              .max_occluders = max_occluders,
                                              .last_tested = NO_DRAW,
                                              .current_sprite = NO_SPRITE,
                                              .offset_relay = NO_SPRITE,
                                              .priority_failed.arena = subject->arena,
                                              .traced.arena = subject->arena,
                                              .map_pixels.arena = subject->arena};
}

/* All instances of one sprite count as one cause. */
static sprite_id get_first_instance(const struct subject *subject, sprite_id id)
{
    return id != NO_SPRITE && sprite_may_have_instances(subject->list, id)
               ? coverage_get_first_instance(subject->coverage, id)
               : id;
}

struct cause *cause_accumulator_add(struct cause_accumulator *accumulator, const struct cause *cause,
                                    render_pass_id pass_id, const struct mask *mask)
{
    if (mask_is_empty(mask))
        return nullptr;
    const struct subject *subject = accumulator->subject;
    struct cause_entry new_entry = {.cause = *cause, .hidden_pixels.arena = subject->arena};
    new_entry.cause.cause_sprite = get_first_instance(subject, cause->cause_sprite);
    struct cause_entry *entry = g_hash_table_lookup(accumulator->entries_by_cause, &new_entry);
    const bool is_new = entry == nullptr;
    if (is_new) {
        new_entry.cause.affected_sprite = accumulator->current_sprite;
        new_entry.draw_index = UINT32_MAX;
        entry = arena_memdup(subject->arena, &new_entry, sizeof new_entry);
        g_ptr_array_add(accumulator->entries, entry);
        g_hash_table_add(accumulator->entries_by_cause, entry);
    }
    /* The order in which instances are found depends on the area in view, so it must not rank them.
     */
    if (cause->cause_sprite == NO_SPRITE)
        entry->draw_index = 0;
    else
        entry->draw_index = MIN(entry->draw_index, subject->list->sprites[cause->cause_sprite].draw_index + 1);
    entry->is_primary |= !accumulator->is_path_secondary;
    subject_project_to_screen(subject, pass_id, mask, &entry->hidden_pixels);
    if (!is_new)
        return nullptr;
    /* The details are stored in a copy, because the entry is its own hash key. */
    entry->details = entry->cause;
    return &entry->details;
}

static gint compare_entries(gconstpointer first, gconstpointer second)
{
    const struct cause_entry *a = *(struct cause_entry *const *)first, *b = *(struct cause_entry *const *)second;
    if (a->details.pixel_count != b->details.pixel_count)
        return a->details.pixel_count < b->details.pixel_count ? 1 : -1;
    return (a->draw_index > b->draw_index) - (a->draw_index < b->draw_index);
}

/* The pixels of a map that no other cause accounts for are read without any effect. */
static void attribute_ineffective_map_pixels(struct cause_accumulator *accumulator)
{
    struct sparse_mask *pixels = &accumulator->map_pixels;
    if (rect_is_empty(pixels->box))
        return;
    for (guint i = 0; i < accumulator->entries->len; i++)
        sparse_mask_subtract(pixels, &((struct cause_entry *)accumulator->entries->pdata[i])->hidden_pixels);
    struct cause_entry entry = {.cause = accumulator->map_cause,
                                .details = accumulator->map_cause,
                                .hidden_pixels = *pixels,
                                .draw_index = UINT32_MAX};
    g_ptr_array_add(accumulator->entries, arena_memdup(accumulator->subject->arena, &entry, sizeof entry));
}

static void trim_secondary_entries(const GPtrArray *entries)
{
    for (guint i = 0; i < entries->len; i++) {
        struct cause_entry *entry = entries->pdata[i];
        for (guint j = 0; !entry->is_primary && j < entries->len; j++) {
            const struct cause_entry *other = entries->pdata[j];
            if (other->is_primary && !rect_is_empty(rect_intersect(entry->hidden_pixels.box, other->hidden_pixels.box)))
                sparse_mask_subtract(&entry->hidden_pixels, &other->hidden_pixels);
        }
    }
}

void cause_accumulator_finish(struct cause_accumulator *accumulator, GArray *causes)
{
    const struct subject *subject = accumulator->subject;
    for (guint i = 0; i < accumulator->entries->len; i++) {
        struct cause_entry *entry = accumulator->entries->pdata[i];
        /* Nothing is drawn outside the screen, so nothing is covered there. */
        if (entry->cause.kind == CAUSE_COVERED)
            sparse_mask_clip(&entry->hidden_pixels, render_graph_get_screen_box(subject->graph));
    }
    trim_secondary_entries(accumulator->entries);
    attribute_ineffective_map_pixels(accumulator);
    for (guint i = 0; i < accumulator->entries->len; i++) {
        struct cause_entry *entry = accumulator->entries->pdata[i];
        entry->details.pixel_count =
            sparse_mask_count_filtered(&entry->hidden_pixels, &subject->total, &subject->visible);
        sparse_mask_clear(&entry->hidden_pixels);
    }
    g_ptr_array_sort(accumulator->entries, compare_entries);
    for (guint i = 0; i < accumulator->entries->len; i++) {
        const struct cause_entry *entry = accumulator->entries->pdata[i];
        if (entry->details.pixel_count > 0)
            g_array_append_val(causes, entry->details);
    }
    sparse_mask_clear(&accumulator->priority_failed);
    traced_pixels_clear(&accumulator->traced);
    g_hash_table_unref(accumulator->entries_by_cause);
    g_ptr_array_unref(accumulator->entries);
}
