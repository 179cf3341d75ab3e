/* Resolves floating layers and planes, and reports afterwards how they were resolved. */
#include "engine/render_list/float_trace.h"
#include "engine/render_list/prefetch.h"
#include "engine/render_list/render_list_private.h"

/* The sprites between a floating sprite and its owner's icon: `length` sprites in generation order
 * from `start`. */
struct search_range {
    int64_t start, step, length;
};

static struct search_range get_search_range(const struct render_list *list, sprite_id id)
{
    /* Under the generic rules a floating sprite always has its owner's layer. */
    if (!list_has_byond_rules(list))
        return (struct search_range){};
    const struct sprite *sprite = &list->sprites[id];
    const int64_t first = sprite->first_generation_index, edge = sprite->sibling_list_edge;
    if (sprite->generation_index > list->sprites[sprite->parent].generation_index)
        return (struct search_range){first - 1, -1, first - edge};
    const int64_t after = first + (sprite->subtree_end - id);
    return (struct search_range){after, 1, edge + 1 - after};
}

static bool is_anchor(const struct sprite *sprite)
{
    return !sprite->is_culled && sprite->declared_layer >= 0;
}

/* Returns, for each generation index, the distance to the nearest anchor in direction `step`. This
 * avoids one scan per sprite in a long list of floating sprites. */
static uint32_t *compute_anchor_distances(const struct render_list *list, int64_t step)
{
    uint32_t *distances = g_new(uint32_t, list->sprite_count);
    uint32_t distance = list->sprite_count;
    for (uint32_t i = 0; i < list->sprite_count; i++) {
        const uint32_t generation_index = step < 0 ? i : list->sprite_count - 1 - i;
        distance = is_anchor(&list->sprites[list->generation_order[generation_index]]) ? 0 : distance + 1;
        distances[generation_index] = distance;
    }
    return distances;
}

static sprite_id find_anchor(const struct render_list *list, sprite_id id, uint32_t *distances[static 2])
{
    const struct search_range range = get_search_range(list, id);
    if (range.length == 0)
        return NO_SPRITE;
    uint32_t **directed_distances = &distances[range.step > 0];
    if (!*directed_distances)
        *directed_distances = compute_anchor_distances(list, range.step);
    const uint32_t distance = (*directed_distances)[range.start];
    return distance < range.length ? list->generation_order[range.start + range.step * distance] : NO_SPRITE;
}

static bool has_inherit_flag(const struct sprite *sprite, enum vis_flag flag)
{
    return sprite->role == ROLE_VIS && (sprite->appearance->vis_flags & (int32_t)flag);
}

static void resolve_layer(struct render_list *list, sprite_id id, uint32_t *distances[static 2])
{
    struct sprite *sprite = &list->sprites[id];
    if (sprite->declared_layer >= 0 || sprite->parent == NO_SPRITE) {
        const float layer = sprite->declared_layer;
        sprite->layer = layer > 0 || (layer < 0 && !list_can_float(list, id)) ? layer : 0;
        sprite->layer_provider = has_inherit_flag(sprite, VIS_INHERIT_LAYER) ? sprite->parent : id;
        return;
    }
    const float owner_layer = list->sprites[sprite->parent].layer;
    const sprite_id anchor = find_anchor(list, id, distances);
    sprite->layer_provider = anchor == NO_SPRITE ? sprite->parent : anchor;
    sprite->layer = anchor == NO_SPRITE ? owner_layer : list->sprites[anchor].declared_layer;
    sprite->is_layer_disputed = sprite->layer != owner_layer;
}

/* FLOAT_PLANE itself is the default, so it floats under any rules. */
static bool has_floating_plane(const struct render_list *list, sprite_id id)
{
    const int32_t plane = list->sprites[id].appearance->plane;
    return plane == FLOAT_PLANE || (plane < MIN_PLANE && list_can_float(list, id));
}

static int32_t resolve_plane(const struct render_list *list, sprite_id id)
{
    const struct sprite *sprite = &list->sprites[id];
    const int32_t owner_plane = sprite->parent == NO_SPRITE ? 0 : list->sprites[sprite->parent].plane;
    if (has_inherit_flag(sprite, VIS_INHERIT_PLANE))
        return owner_plane;
    const int32_t plane = sprite->appearance->plane;
    return has_floating_plane(list, id) ? owner_plane + (plane - FLOAT_PLANE) : plane;
}

void render_list_resolve_floats(struct render_list *list, sprite_id first)
{
    uint32_t *distances[2] = {nullptr, nullptr};
    for (sprite_id id = first; id < list->sprite_count; id++) {
        __builtin_prefetch(&prefetch_get_sprite_ahead(list, id)->appearance->plane);
        resolve_layer(list, id, distances);
        list->sprites[id].plane = resolve_plane(list, id);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(distances); i++)
        g_clear_pointer(&distances[i], g_free);
}

static void record_skipped_sprites(const struct render_list *list, sprite_id id, struct float_trace_step *step)
{
    const struct search_range range = get_search_range(list, id);
    for (int64_t i = 0; i < range.length && step->skipped_count < FLOAT_TRACE_MAX_SKIPPED; i++) {
        const sprite_id visited = list->generation_order[range.start + range.step * i];
        if (visited == step->provider)
            return;
        if (!list->sprites[visited].is_culled && !sprite_is_attachment(&list->sprites[visited]))
            step->skipped[step->skipped_count++] = visited;
    }
}

static bool trace_layer(const struct render_list *list, sprite_id id, struct float_trace_step *step)
{
    const struct sprite *sprite = &list->sprites[id];
    *step = (struct float_trace_step){.declared = sprite->appearance->layer,
                                      .value = sprite->layer,
                                      .provider = sprite->layer_provider == id ? NO_SPRITE : sprite->layer_provider,
                                      .is_inherited = has_inherit_flag(sprite, VIS_INHERIT_LAYER),
                                      .is_disputed = sprite->is_layer_disputed};
    if (sprite->declared_layer < 0 && sprite->parent != NO_SPRITE)
        record_skipped_sprites(list, id, step);
    return (sprite->declared_layer < 0 && list_can_float(list, id)) || step->is_inherited;
}

static bool trace_plane(const struct render_list *list, sprite_id id, struct float_trace_step *step)
{
    const struct sprite *sprite = &list->sprites[id];
    const int32_t plane = sprite->appearance->plane;
    *step = (struct float_trace_step){.declared = (float)plane,
                                      .value = (float)sprite->plane,
                                      .provider = sprite->parent,
                                      .is_inherited = has_inherit_flag(sprite, VIS_INHERIT_PLANE)};
    return step->is_inherited ||
           (has_floating_plane(list, id) && (sprite->parent != NO_SPRITE || plane != FLOAT_PLANE));
}

bool render_list_trace_float(const struct render_list *list, sprite_id sprite, enum var var,
                             struct float_trace_step *step)
{
    if (list->sprites[sprite].is_culled || sprite_is_attachment(&list->sprites[sprite]))
        return false;
    return var == VAR_LAYER ? trace_layer(list, sprite, step) : trace_plane(list, sprite, step);
}
