#include "engine/paint/render_graph.h"

#include "engine/paint/render_graph_builder.h"
#include "engine/render_list/inherited_style.h"
#include "engine/render_list/sprite_lookup.h"

/* Returns the bounds of the source pixels that `draw` reads to produce `box` of its target. */
static struct rect get_draw_preimage(const struct draw_call *draw, struct rect box)
{
    return draw->filter_step ? filter_get_input_box(draw->filter_step->filter, &draw->filter_step->geometry, box)
                             : blit_transform_get_source_box(&draw->blit.transform, box);
}

static struct rect apply_clips(const struct render_graph *graph, draw_call_id id)
{
    const struct render_list *list = graph->list;
    const sprite_id owner = graph->passes[graph->draws[id].target].owner;
    struct rect box = graph->boxes[id];
    for (sprite_id sprite = graph->draws[id].sprite;
         (sprite = render_list_find_clipping_sprite(list, sprite, owner)) != NO_SPRITE;
         sprite = list->sprites[sprite].parent)
        box = rect_intersect(box, render_list_get_clip(list, sprite));
    return box;
}

struct rect render_graph_get_clipped_box(const struct render_graph *graph, draw_call_id id)
{
    return graph->draws[id].is_clipped ? apply_clips(graph, id) : graph->boxes[id];
}

/* The cost of executing a pass, including every pass that it reads. */
struct pass_cost {
    uint64_t draw_count;
    uint32_t depth;
    int filter_margin;
};

/* Returns the number of bits in a mask of `box`, whose rows are multiples of 64. */
static int64_t get_mask_size(struct rect box)
{
    return (int64_t)((rect_get_width(box) + 63) & ~63) * rect_get_height(box);
}

static bool check_draw(struct render_graph *graph, draw_call_id id, struct pass_cost *costs, GError **error)
{
    const struct draw_call *draw = &graph->draws[id];
    struct pass_cost *cost = &costs[draw->target];
    cost->draw_count += draw_call_is_icon(draw);
    if (draw->source != NO_PASS) {
        cost->draw_count += costs[draw->source].draw_count;
        cost->depth = MAX(cost->depth, costs[draw->source].depth + 1);
        const struct filter_step *step = draw->filter_step;
        const int own_margin = step && !filter_traits[step->filter->type].is_pointwise
                                   ? (rect_get_height(step->box) - rect_get_height(step->geometry.box)) / 2
                                   : 0;
        cost->filter_margin = MAX(cost->filter_margin, costs[draw->source].filter_margin + own_margin);
        graph->filter_margin = MAX(graph->filter_margin, cost->filter_margin);
    }
    if (draw->filter_step && draw->filter_step->map_source != NO_PASS)
        cost->depth = MAX(cost->depth, costs[draw->filter_step->map_source].depth + 1);
    if (cost->draw_count > LIMIT_SPRITES)
        return render_list_set_limit_error(graph->list, draw->sprite, "draws too many sprites through render sources",
                                           LIMIT_SPRITES, error);
    /* One level of nesting can add a group, a render target and several filters. */
    if (cost->depth > 8 * LIMIT_NESTING)
        return render_list_set_limit_error(graph->list, draw->sprite, "has render sources or filters nested too deeply",
                                           LIMIT_NESTING, error);
    return !draw->blit.transform.affine || get_mask_size(graph->boxes[id]) <= LIMIT_PIXELS ||
           render_list_set_limit_error(graph->list, draw->sprite, "has too many pixels after its transform",
                                       LIMIT_PIXELS, error);
}

static bool has_displaced_plane(const struct render_list *list)
{
    for (group_id id = 0; id < list->group_count; id++) {
        const struct sprite_group *group = &list->groups[id];
        const struct appearance *appearance = list->sprites[group->owner].appearance;
        if (group->kind == GROUP_PLANE_MASTER &&
            (group->style.transform || appearance->render_target || appearance->filters))
            return true;
    }
    return false;
}

struct render_graph *render_graph_create(const struct render_list *list, GError **error)
{
    struct render_graph *graph = g_new0(struct render_graph, 1);
    graph->list = list;
    graph->arena = arena_create();
    graph->icon_draws = g_new(draw_call_id, list->sprite_count);
    for (sprite_id id = 0; id < list->sprite_count; id++)
        graph->icon_draws[id] = NO_DRAW;
    g_autoptr(GArray) passes = g_array_new(FALSE, FALSE, sizeof(struct render_pass));
    g_autoptr(GHashTable) sprite_passes = g_hash_table_new(nullptr, nullptr);
    struct render_graph_builder builder = {graph, list, passes, sprite_passes, list->sprite_count + list->group_count};
    graph->draws = g_new(struct draw_call, builder.draw_capacity);
    graph->boxes = g_new(struct rect, builder.draw_capacity);

    graph_builder_build_passes(&builder);
    graph->requires_single_band = graph->has_priority_tests && has_displaced_plane(list);
    graph->pass_count = passes->len;
    graph->passes = g_array_steal(passes, nullptr);
    for (draw_call_id id = 0; list->has_clips && id < graph->draw_count; id++)
        graph->draws[id].is_clipped = !rect_equal(apply_clips(graph, id), graph->boxes[id]);

    g_autofree struct pass_cost *costs = g_new0(struct pass_cost, graph->pass_count);
    for (draw_call_id id = 0; id < graph->draw_count; id++)
        if ((graph->pass_count > 1 || get_mask_size(graph->boxes[id]) > LIMIT_PIXELS) &&
            !check_draw(graph, id, costs, error)) {
            render_graph_destroy(graph);
            return nullptr;
        }
    return graph;
}

void render_graph_destroy(struct render_graph *graph)
{
    if (!graph)
        return;
    g_free(graph->passes);
    g_free(graph->draws);
    g_free(graph->boxes);
    g_free(graph->icon_draws);
    arena_destroy(graph->arena);
    g_free(graph);
}

/* Returns the part of its target that draw call `id` must fill. */
static struct rect get_required_box(const struct render_graph *graph, const struct rect *input_regions, draw_call_id id)
{
    const struct draw_call *draw = &graph->draws[id];
    return draw->is_degenerate ? (struct rect){} : rect_intersect(graph->boxes[id], input_regions[draw->target]);
}

static struct rect compute_input_region(const struct render_graph *graph, const struct rect *input_regions,
                                        const struct render_pass *pass)
{
    if (graph->requires_single_band && pass->is_priority_tested)
        return pass->box;
    struct rect region = {};
    for (draw_call_id id = pass->first_reader; id != NO_DRAW; id = graph->draws[id].next_reader) {
        const struct rect box = get_required_box(graph, input_regions, id);
        if (!rect_is_empty(box))
            region = rect_union(region, get_draw_preimage(&graph->draws[id], box));
    }
    struct rect map_region = {};
    for (draw_call_id id = pass->first_map_reader; id != NO_DRAW; id = graph->draws[id].filter_step->next_map_reader) {
        const struct rect box = get_required_box(graph, input_regions, id);
        if (!rect_is_empty(box))
            map_region = rect_union(map_region,
                                    blit_transform_get_source_box(&graph->draws[id].filter_step->map.transform, box));
    }
    return rect_intersect(rect_union(region, rect_intersect(map_region, pass->content_bounds)), pass->box);
}

struct rect *render_graph_get_input_regions(const struct render_graph *graph, render_pass_id output_pass,
                                            struct rect output_region)
{
    struct rect *input_regions = g_new0(struct rect, graph->pass_count);
    input_regions[output_pass] = output_region;
    for (render_pass_id id = output_pass; id-- > 0;)
        input_regions[id] = compute_input_region(graph, input_regions, &graph->passes[id]);
    return input_regions;
}
