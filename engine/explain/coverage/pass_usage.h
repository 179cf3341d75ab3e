/* Classifies each render pass by how its contents reach the screen: as an image, or as a mask. */
#pragma once

#include "engine/paint/render_graph.h"

struct pass_usage {
    /* Reaches the screen as an image, other than as light that is added or selected by a mask. */
    bool is_displayed;
    bool feeds_map;     /* reaches the mask or displacement map of a filter */
    bool is_direct_map; /* does so without passing through a plane or a render source reader */
    /* The number of paths from the pass that render_pass_get_next_edge enumerates; saturating. */
    uint8_t path_count;
    bool is_translated; /* each of those paths only translates it, by `screen_offset` */
    struct point screen_offset;
};

/* Returns the usage of every pass of `graph`, allocated in `arena`. */
const struct pass_usage *pass_usages_compute(struct arena *arena, const struct render_graph *graph);

/* Returns whether the purpose of a pass is to be the map of a filter. */
static inline bool pass_usage_is_mask(const struct pass_usage *usage)
{
    return usage->feeds_map && !usage->is_displayed;
}

/* Enumerates the draw calls along which the pixels of `pass_id` are traced to the screen: its
 * readers or, if it has none, the filters that read it as a map. Pass NO_DRAW as `previous` to get
 * the first. Returns NO_DRAW after the last. */
draw_call_id render_pass_get_next_edge(const struct render_graph *graph, const struct pass_usage *usages,
                                       render_pass_id pass_id, draw_call_id previous);

/* Maps `mask` from the map of filter `draw` to the filter's target. Shares the bits of `mask`. */
static inline struct mask mask_map_from_filter_map(const struct draw_call *draw, const struct mask *mask)
{
    return mask_translate(mask, draw->filter_step->map.transform.dx, draw->filter_step->map.transform.dy);
}

/* Returns whether sprite `id` draws the render target of a plane master. */
static inline bool sprite_is_plane_relay(const struct render_list *list, sprite_id id)
{
    const sprite_id source = list->sprites[id].render_source;
    return source != NO_SPRITE && list->sprites[source].removal_cause == CAUSE_PLANE_MASTER;
}

/* Returns whether `draw` relays a plane to a position other than its own. */
static inline bool draw_call_is_offset_relay(const struct render_list *list, const struct draw_call *draw)
{
    return draw->kind == DRAW_RENDER_SOURCE && sprite_is_plane_relay(list, draw->sprite) &&
           !list->sprites[draw->sprite].style.transform && render_list_get_root(list, draw->sprite)->is_on_hud &&
           (draw->blit.transform.dx != 0 || draw->blit.transform.dy != 0);
}
