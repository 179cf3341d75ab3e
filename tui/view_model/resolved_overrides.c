#include "tui/view_model/resolved_overrides.h"

#include "engine/render_list/render_targets.h"
#include "engine/render_list/sprite_lookup.h"

/* Per-sprite bit flags. */
enum { FLAG_MUTED = 1, FLAG_SOLO = 2, FLAG_BEFORE_CUTOFF = 4, FLAG_FILTER_INPUT = 8 };

struct resolved_override_rule {
    uint8_t flag; /* FLAG_MUTED or FLAG_SOLO */
    bool is_plane;
    int32_t plane;
    struct appearance_path path;
};

struct resolved_overrides {
    /* Struct resolved_override_rule; omits sprites that are not in this frame. */
    GArray *rules;
    bool has_solo, has_cutoff, has_surface;
    /* The last sprite drawn, and the owner of the surface shown. */
    struct appearance_path cutoff, surface_owner;
    int32_t cutoff_plane;
    float cutoff_layer;
};

static void resolve_selection(struct resolved_overrides *resolved, const struct draw_overrides *overrides,
                              const struct explanation *selection)
{
    const struct render_list *list = selection->composed->list;
    const sprite_id owner = draw_overrides_find_surface_owner(selection->composed, selection->subject);
    resolved->has_cutoff = overrides->stops_at_selection;
    resolved->cutoff = selection->path;
    resolved->cutoff_plane = list->sprites[selection->subject].plane;
    resolved->cutoff_layer = list->sprites[selection->subject].layer;
    resolved->has_surface = overrides->shows_surface && owner != NO_SPRITE;
    if (resolved->has_surface)
        render_list_get_path(list, owner, &resolved->surface_owner);
}

struct resolved_overrides *resolved_overrides_create(const struct draw_overrides *overrides, const struct world *world,
                                                     const struct explanation *selection)
{
    struct resolved_overrides *resolved = g_new0(struct resolved_overrides, 1);
    resolved->rules = g_array_new(FALSE, FALSE, sizeof(struct resolved_override_rule));
    for (guint i = 0; i < overrides->rules->len; i++) {
        struct draw_override_rule *rule = &g_array_index(overrides->rules, struct draw_override_rule, i);
        struct resolved_override_rule resolved_rule = {
            .flag = rule->is_solo ? FLAG_SOLO : FLAG_MUTED, .is_plane = !rule->sprite.id, .plane = rule->plane};
        resolved->has_solo |= rule->is_solo;
        if (!resolved_rule.is_plane && !sprite_tracker_resolve(&rule->sprite, world, nullptr))
            continue;
        resolved_rule.path = rule->sprite.path;
        g_array_append_val(resolved->rules, resolved_rule);
    }
    if (selection && !draw_overrides_is_empty(overrides))
        resolve_selection(resolved, overrides, selection);
    return resolved;
}

void resolved_overrides_destroy(struct resolved_overrides *resolved)
{
    g_array_unref(resolved->rules);
    g_free(resolved);
}

static void mark_subtree(const struct render_list *list, sprite_id owner, uint8_t flag, uint8_t *flags)
{
    for (sprite_id id = owner; id < list->sprites[owner].subtree_end; id++)
        flags[id] |= flag;
}

static void mark_rule(const struct render_list *list, const struct resolved_override_rule *resolved_rule,
                      uint8_t *flags)
{
    if (resolved_rule->is_plane) {
        for (sprite_id id = 0; id < list->sprite_count; id++)
            flags[id] |= list->sprites[id].plane == resolved_rule->plane ? resolved_rule->flag : 0;
        return;
    }
    for (sprite_id id = render_list_find_sprite(list, &resolved_rule->path, 0); id != NO_SPRITE;
         id = render_list_find_sprite(list, &resolved_rule->path, id + 1))
        mark_subtree(list, id, resolved_rule->flag, flags);
}

/* In an area of a map that does not list the selection, the cutoff uses only plane and layer. */
static void mark_before_cutoff(const struct resolved_overrides *resolved, const struct render_list *list,
                               uint8_t *flags)
{
    const sprite_id cutoff = render_list_find_sprite(list, &resolved->cutoff, 0);
    for (sprite_id id = 0; id < list->sprite_count; id++) {
        const struct sprite *sprite = &list->sprites[id];
        const bool is_lower = sprite->plane != resolved->cutoff_plane ? sprite->plane < resolved->cutoff_plane
                                                                      : sprite->layer <= resolved->cutoff_layer;
        if (cutoff == NO_SPRITE ? is_lower : sprite->draw_index <= list->sprites[cutoff].draw_index)
            flags[id] |= FLAG_BEFORE_CUTOFF;
    }
}

/* Sprites that are only filter inputs are retained; otherwise the filter would mask out the
 * requested sprites. */
static void mark_filter_inputs(const struct render_list *list, uint8_t *flags)
{
    g_autoptr(GArray) edges = render_list_collect_target_edges(list);
    g_autofree bool *is_shown = g_new0(bool, list->sprite_count);
    for (guint i = 0; i < edges->len; i++) {
        const struct render_target_edge *edge = &g_array_index(edges, struct render_target_edge, i);
        if (edge->target != NO_SPRITE && edge->reader != NO_SPRITE && !edge->filter)
            is_shown[edge->target] = true;
    }
    for (guint i = 0; i < edges->len; i++) {
        const struct render_target_edge *edge = &g_array_index(edges, struct render_target_edge, i);
        if (edge->target != NO_SPRITE && edge->filter && !is_shown[edge->target] &&
            sprite_is_offscreen_only(&list->sprites[edge->target]))
            mark_subtree(list, edge->target, FLAG_FILTER_INPUT, flags);
    }
}

static uint8_t get_inherited_flags(const struct render_list *list, const uint8_t *flags, sprite_id id)
{
    uint8_t combined_flags = flags[id];
    for (group_id group = list->sprites[id].group; group != NO_GROUP; group = list->groups[group].parent)
        combined_flags |= flags[list->groups[group].owner] & ~FLAG_BEFORE_CUTOFF;
    return combined_flags;
}

/* A sprite with a render source is excluded only if it is muted, because it shows only the included
 * part of its source. */
bool *resolved_overrides_get_excluded(const struct resolved_overrides *resolved, const struct render_list *list)
{
    if (resolved->rules->len == 0 && !resolved->has_solo && !resolved->has_cutoff)
        return nullptr;
    g_autofree uint8_t *flags = g_new0(uint8_t, list->sprite_count);
    for (guint i = 0; i < resolved->rules->len; i++)
        mark_rule(list, &g_array_index(resolved->rules, struct resolved_override_rule, i), flags);
    if (resolved->has_cutoff)
        mark_before_cutoff(resolved, list, flags);
    mark_filter_inputs(list, flags);
    for (sprite_id id = 0; id < list->sprite_count; id++)
        if (list->sprites[id].render_source != NO_SPRITE)
            mark_subtree(list, list->sprites[id].render_source, flags[id] & FLAG_SOLO, flags);
    const uint8_t required_flags =
        (resolved->has_solo ? FLAG_SOLO : 0) | (resolved->has_cutoff ? FLAG_BEFORE_CUTOFF : 0);
    bool *excluded = g_new(bool, list->sprite_count);
    for (sprite_id id = 0; id < list->sprite_count; id++) {
        const uint8_t combined_flags = get_inherited_flags(list, flags, id);
        const bool is_indirect = combined_flags & FLAG_FILTER_INPUT || list->sprites[id].render_source != NO_SPRITE;
        excluded[id] =
            combined_flags & FLAG_MUTED || (!is_indirect && (combined_flags & required_flags) != required_flags);
    }
    return excluded;
}

void resolved_overrides_paint(const struct resolved_overrides *resolved, const struct composed_frame *composed,
                              enum screen_kind screen, struct surface *target)
{
    g_autofree bool *excluded = resolved_overrides_get_excluded(resolved, composed->list);
    if (resolved->has_surface && screen == SCREEN_VISUAL) {
        const sprite_id owner = render_list_find_sprite(composed->list, &resolved->surface_owner, 0);
        if (owner != NO_SPRITE)
            composed_frame_paint_surface(composed, owner, excluded, target);
    } else if (excluded) {
        composed_frame_paint_unmuted(composed, screen, excluded, target);
    } else {
        composed_frame_paint(composed, screen, target);
    }
}
