#include "tui/view_model/hidden_search.h"

#include "engine/base/task.h"
#include "tui/view_model/navigate.h"

enum { CACHE_UNKNOWN, CACHE_HIDDEN, CACHE_SHOWN };

/* The cost of an owner's verdict grows with its descendants, so `verdict_cache` stores it for each
 * sprite. */
static bool is_owner_hidden(struct composed_frame *composed, sprite_id owner, guint8 *verdict_cache)
{
    if (verdict_cache[owner] == CACHE_UNKNOWN)
        verdict_cache[owner] =
            composed_frame_get_verdict(composed, owner).kind == VERDICT_HIDDEN ? CACHE_HIDDEN : CACHE_SHOWN;
    return verdict_cache[owner] == CACHE_HIDDEN;
}

/* Excludes children of an entirely hidden sprite, and sprites that are not intended to draw. */
static bool is_hidden_candidate(struct composed_frame *composed, sprite_id id, guint8 *verdict_cache)
{
    const struct sprite *sprite = &composed->list->sprites[id];
    if (!composed_frame_area_contains(composed, id))
        return false;
    const struct verdict verdict = composed_frame_get_verdict(composed, id);
    if (verdict.kind != VERDICT_HIDDEN || sprite->removal_cause == CAUSE_PLANE_MASTER ||
        (sprite->removal_cause == CAUSE_NO_ICON && verdict.total == 0))
        return false;
    return sprite->parent == NO_SPRITE || !is_owner_hidden(composed, sprite->parent, verdict_cache);
}

bool hidden_search_is_ignored(const struct view_model *model, struct composed_frame *composed, sprite_id sprite)
{
    const struct render_list *list = composed->list;
    struct finding_key key = {.file = timeline_get_source(model->timeline)->path,
                              .kind = CAUSE_NONE,
                              .sprite = {list->world, nullptr, list, sprite, list->sprites[sprite].atom}};
    if (check_rules_is_ignored(model->rules, &key))
        return true;
    if (composed_frame_get_verdict(composed, sprite).kind != VERDICT_HIDDEN)
        return false;
    const struct cause cause = composed_frame_get_main_cause(composed, sprite);
    key.kind = cause.kind;
    if (cause.cause_sprite != NO_SPRITE)
        key.cause_sprite = (struct rule_subject){list->world, nullptr, list, cause.cause_sprite,
                                                 list->sprites[cause.cause_sprite].atom};
    return check_rules_is_ignored(model->rules, &key);
}

static void select_hidden_sprite(struct view_model *model, const struct composed_frame *composed, sprite_id sprite)
{
    g_hash_table_add(model->visited_atoms, GUINT_TO_POINTER(composed->list->sprites[sprite].atom));
    view_model_select_sprite(model, composed, sprite);
    navigate_reveal_selection(model);
}

static sprite_id find_unvisited_sprite(const struct view_model *model, struct composed_frame *composed)
{
    const struct render_list *list = composed->list;
    g_autofree guint8 *verdict_cache = g_new0(guint8, list->sprite_count);
    for (uint32_t i = 0; i < list->draw_order.count && !task_is_canceled(); i++) {
        const sprite_id sprite = list->draw_order.items[i];
        if (!g_hash_table_contains(model->visited_atoms, GUINT_TO_POINTER(list->sprites[sprite].atom)) &&
            is_hidden_candidate(composed, sprite, verdict_cache) && !hidden_search_is_ignored(model, composed, sprite))
            return task_is_canceled() ? NO_SPRITE : sprite;
    }
    return NO_SPRITE;
}

static int compare_block_distances(const void *first, const void *second, void *cursor)
{
    const struct point origin = *(const struct point *)cursor;
    const struct point a = box_get_center(*(const struct rect *)first),
                       b = box_get_center(*(const struct rect *)second);
    return ABS(a.x - origin.x) + ABS(a.y - origin.y) - ABS(b.x - origin.x) - ABS(b.y - origin.y);
}

/* Searches the level from the cursor outward. Returns true if it selected a sprite or was canceled. */
static bool select_unvisited_sprite(struct view_model *model)
{
    enum { BLOCK_SIZE = 512 };
    const struct rect screen = model->camera.screen;
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(struct rect));
    for (int y = screen.y0; y < screen.y1; y += BLOCK_SIZE)
        for (int x = screen.x0; x < screen.x1; x += BLOCK_SIZE)
            g_array_append_vals(blocks, &(struct rect){x, y, x + BLOCK_SIZE, y + BLOCK_SIZE}, 1);
    g_array_sort_with_data(blocks, compare_block_distances, &model->cursor);
    bool is_done = false;
    for (guint i = 0; i < blocks->len && !is_done; i++) {
        task_set_label("searching the level…");
        task_set_stage((double)i / blocks->len, (i + 1.0) / blocks->len);
        struct composed_frame *composed =
            composed_frame_create(timeline_get_world(model->timeline), g_array_index(blocks, struct rect, i), nullptr);
        const sprite_id sprite = composed ? find_unvisited_sprite(model, composed) : NO_SPRITE;
        is_done = sprite != NO_SPRITE || task_is_canceled();
        task_set_label(nullptr);
        if (sprite != NO_SPRITE)
            select_hidden_sprite(model, composed, sprite);
        composed_frame_unref(composed);
    }
    if (!is_done)
        g_hash_table_remove_all(model->visited_atoms);
    return is_done;
}

struct hidden_match {
    sprite_id sprite; /* may be NO_SPRITE */
    int ignored_count;
    bool has_wrapped;
};

static struct hidden_match find_listed_sprite(struct view_model *model, struct composed_frame *composed, int direction)
{
    const struct sprite_array *order = &composed->list->draw_order;
    const int64_t count = order->count;
    const sprite_id selected = view_model_get_selected_sprite(model);
    g_autofree guint8 *verdict_cache = g_new0(guint8, composed->list->sprite_count);
    int64_t start = direction > 0 ? -1 : count;
    for (int64_t i = 0; i < count; i++)
        if (order->items[i] == selected)
            start = i;
    int ignored_count = 0;
    for (int64_t i = 1; i <= count; i++) {
        const sprite_id sprite = order->items[(start + i * direction + count) % count];
        /* Skip other instances of the selection, which would resolve back to the first instance. */
        if (!is_hidden_candidate(composed, sprite, verdict_cache) ||
            (sprite != selected && view_model_is_selected(model, sprite)))
            continue;
        if (!hidden_search_is_ignored(model, composed, sprite))
            return (struct hidden_match){sprite, ignored_count, start + i * direction >= count};
        ignored_count++;
    }
    return (struct hidden_match){NO_SPRITE, ignored_count, true};
}

bool hidden_search_select(struct view_model *model, int direction, bool leaves_area, GError **error)
{
    struct composed_frame *composed = view_model_get_composed_frame(model);
    if (!composed)
        return error_set(error, "%s", model->compose_error->message);
    const struct source_traits traits = composed->world.traits;
    const struct hidden_match match = find_listed_sprite(model, composed, direction);
    const bool searches_level = leaves_area && match.has_wrapped && traits.is_screen_entire_level;
    const struct explanation *selection = searches_level ? view_model_get_explanation(model) : nullptr;
    if (selection)
        g_hash_table_add(model->visited_atoms, GUINT_TO_POINTER(selection->path.atom));
    if (searches_level && select_unvisited_sprite(model))
        return true;
    if (match.sprite != NO_SPRITE) {
        select_hidden_sprite(model, composed, match.sprite);
        return true;
    }
    return error_set(error, "no sprite is hidden %s%s",
                     searches_level                ? "on this level"
                     : traits.is_screen_map_region ? "in this part of the map"
                                                   : "in this frame",
                     match.ignored_count > 0 ? ", except those that the rules ignore" : "");
}
