#include "engine/query/check/draw_batches.h"

#include "engine/render_list/sort/ground_bounds.h"
#include "engine/render_list/sprite_lookup.h"

/* Either pointer may be null. */
struct batch_key {
    const char *call_site;
    const void *art;
};

static const char *get_call_site(const struct render_list *list, sprite_id sprite)
{
    const struct origin origin = render_list_get_origin(list, sprite, VAR_NONE);
    return origin.kind == ORIGIN_CUSTOM ? origin.detail : nullptr;
}

/* Whatever a loop draws may be out of view, but a covered sprite is routine only if the same picture shows elsewhere.
 */
static struct batch_key get_batch_key(const struct render_list *list, sprite_id sprite, bool is_out_of_view)
{
    const char *call_site = get_call_site(list, sprite);
    if (!is_out_of_view)
        return (struct batch_key){call_site, list->sprites[sprite].cel};
    return (struct batch_key){call_site, call_site ? nullptr : list->sprites[sprite].appearance->icon};
}

static bool is_out_of_view_cause(enum cause_kind cause)
{
    return cause == CAUSE_OFF_SCREEN || cause == CAUSE_CLIPPED;
}

GHashTable *draw_batches_find_visible(const struct sprite_instances *instances)
{
    const struct render_list *list = instances->composed->list;
    GHashTable *counts = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, nullptr);
    for (sprite_id id = 0; id < list->sprite_count; id++) {
        if (!list->sprites[id].cel || list->sprites[id].is_culled ||
            composed_frame_get_verdict(instances->composed, id).kind == VERDICT_HIDDEN)
            continue;
        for (int i = 0; i < 2; i++) {
            const struct batch_key key = get_batch_key(list, id, i == 1);
            GBytes *bytes = g_bytes_new(&key, sizeof key);
            g_hash_table_insert(counts, bytes,
                                GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, bytes)) + 1));
        }
    }
    return counts;
}

bool draw_batches_is_routine(GHashTable *visible_batches, const struct render_list *list, sprite_id sprite,
                             enum cause_kind cause)
{
    /* A few sprites from one line are more likely to be distinct objects than a loop. */
    enum { MIN_VISIBLE_COUNT = 3 };
    const struct sprite *entry = &list->sprites[sprite];
    if (cause == CAUSE_COVERED && entry->draw_index == 0 &&
        rect_contains_rect(sprite_get_drawn_bounds(list, sprite), settings_get_screen_box(&list->world->settings)))
        return true;
    const struct batch_key key = get_batch_key(list, sprite, is_out_of_view_cause(cause));
    g_autoptr(GBytes) bytes = g_bytes_new_static(&key, sizeof key);
    return GPOINTER_TO_UINT(g_hash_table_lookup(visible_batches, bytes)) >= MIN_VISIBLE_COUNT;
}

char *draw_batches_format_group_key(const struct render_list *list, sprite_id sprite, enum cause_kind cause)
{
    const char *call_site = get_call_site(list, sprite);
    const struct icon *icon =
        call_site && is_out_of_view_cause(cause) ? nullptr : list->sprites[sprite].appearance->icon;
    return call_site || icon ? g_strdup_printf("batch %d %p %p", cause, (const void *)call_site, (const void *)icon)
                             : nullptr;
}
