#include "engine/explain/coverage/pass_usage.h"
#include "engine/base/limits.h"

#include <stdlib.h>

/* Chained masks can have exponentially many paths. Above this count, only the first filter that
 * reads a pass is followed. */
enum { MAX_MAP_PATHS = 64 };

static bool displays_source(const struct draw_call *draw)
{
    const struct filter_step *step = draw->filter_step;
    if (!step)
        return draw->blit.blend != BLEND_ADD;
    return step->map_source == NO_PASS || step->filter->type != FILTER_ALPHA || step->filter->flags & MASK_INVERSE;
}

static struct pass_usage compute_usage(const struct render_graph *graph, const struct pass_usage *usages,
                                       const struct render_pass *pass)
{
    struct pass_usage usage = {.feeds_map = pass->first_map_reader != NO_DRAW};
    usage.is_direct_map = usage.feeds_map;
    unsigned path_count = 0;
    for (draw_call_id id = pass->first_reader; id != NO_DRAW; id = graph->draws[id].next_reader) {
        const struct draw_call *reader = &graph->draws[id];
        const struct pass_usage *outer = &usages[reader->target];
        usage.is_displayed |= outer->is_displayed && displays_source(reader);
        usage.feeds_map |= outer->feeds_map;
        usage.is_direct_map |= outer->is_direct_map && reader->kind != DRAW_RENDER_SOURCE;
        path_count += outer->path_count;
    }
    for (draw_call_id id = pass->first_map_reader; pass->first_reader == NO_DRAW && id != NO_DRAW;
         id = graph->draws[id].filter_step->next_map_reader)
        path_count += usages[graph->draws[id].target].path_count;
    usage.is_direct_map &= pass->kind != PASS_PLANE;
    usage.path_count = (uint8_t)CLAMP(path_count, 1, UINT8_MAX);
    return usage;
}

static void compute_screen_offset(const struct render_graph *graph, struct pass_usage *usages, render_pass_id pass_id)
{
    struct pass_usage *usage = &usages[pass_id];
    const draw_call_id first = render_pass_get_next_edge(graph, usages, pass_id, NO_DRAW);
    usage->is_translated = true;
    for (draw_call_id id = first; usage->is_translated && id != NO_DRAW;
         id = render_pass_get_next_edge(graph, usages, pass_id, id)) {
        const struct draw_call *draw = &graph->draws[id];
        const struct blit_transform *transform =
            graph->passes[pass_id].first_reader == NO_DRAW ? &draw->filter_step->map.transform : &draw->blit.transform;
        const struct pass_usage *outer = &usages[draw->target];
        const struct point offset = {outer->screen_offset.x + transform->dx, outer->screen_offset.y + transform->dy};
        usage->is_translated =
            outer->is_translated && !transform->affine && MAX(abs(offset.x), abs(offset.y)) <= LIMIT_COORDINATE &&
            (id == first || (offset.x == usage->screen_offset.x && offset.y == usage->screen_offset.y));
        usage->screen_offset = usage->is_translated ? offset : (struct point){};
    }
}

const struct pass_usage *pass_usages_compute(struct arena *arena, const struct render_graph *graph)
{
    struct pass_usage *usages = arena_alloc(arena, graph->pass_count * sizeof *usages);
    const render_pass_id screen = render_graph_get_screen_pass(graph);
    usages[screen] = (struct pass_usage){.is_displayed = true, .path_count = 1, .is_translated = true};
    for (render_pass_id id = screen; id-- > 0;) {
        usages[id] = compute_usage(graph, usages, &graph->passes[id]);
        compute_screen_offset(graph, usages, id);
    }
    return usages;
}

draw_call_id render_pass_get_next_edge(const struct render_graph *graph, const struct pass_usage *usages,
                                       render_pass_id pass_id, draw_call_id previous)
{
    const struct render_pass *pass = &graph->passes[pass_id];
    if (pass->first_reader != NO_DRAW)
        return previous == NO_DRAW ? pass->first_reader : graph->draws[previous].next_reader;
    if (previous == NO_DRAW)
        return pass->first_map_reader;
    return usages[pass_id].path_count > MAX_MAP_PATHS ? NO_DRAW : graph->draws[previous].filter_step->next_map_reader;
}
