#include "engine/explain/influence.h"

#include "engine/explain/coverage/mask_transform.h"
#include "engine/paint/painter.h"

enum { TILE_SIZE = 512 }; /* of one paint, so that distant instances do not paint what is between */

struct influence_tracer {
    struct arena *arena;
    const struct render_graph *graph;
    struct coverage *coverage;
    GTree *pending; /* maps a pass to the struct sparse_mask of its affected pixels; may be null */
    bool uses_map;
};

static gint compare_pass_ids(gconstpointer a, gconstpointer b)
{
    return (GPOINTER_TO_UINT(a) > GPOINTER_TO_UINT(b)) - (GPOINTER_TO_UINT(a) < GPOINTER_TO_UINT(b));
}

/* Removes from `mask` the pixels whose final value in the pass does not depend on draw call `id`. */
static void subtract_overwritten(const struct influence_tracer *tracer, draw_call_id id, struct mask *mask)
{
    const struct render_graph *graph = tracer->graph;
    const struct render_pass *pass = &graph->passes[graph->draws[id].target];
    /* A blend that preserves alpha still depends on it, unless it is constant. */
    const bool is_opaque =
        pass->kind == PASS_SCREEN && color_get_alpha(graph->list->world->settings.screen.background) == 255;
    if (id + 1 == pass->end_draw)
        return;
    struct spatial_grid_iterator iterator = spatial_grid_query(
        coverage_get_occluders(tracer->coverage, graph->draws[id].target), mask->box, id - pass->first_draw + 1);
    for (uint32_t index; !mask_is_empty(mask) && spatial_grid_next(&iterator, &index);) {
        const struct blend_traits *blend = draw_call_get_blend_traits(&graph->draws[pass->first_draw + index]);
        const struct draw_masks masks = coverage_get_draw_masks(tracer->coverage, pass->first_draw + index);
        if (is_opaque || !blend->preserves_alpha)
            mask_subtract(mask, blend->darkens ? &masks.blackens : &masks.occludes);
    }
}

static void add_affected_pixels(struct influence_tracer *tracer, render_pass_id pass_id, const struct mask *mask)
{
    if (mask_is_empty(mask))
        return;
    if (!tracer->pending)
        tracer->pending = g_tree_new(compare_pass_ids);
    struct sparse_mask *pixels = g_tree_lookup(tracer->pending, GUINT_TO_POINTER(pass_id));
    if (!pixels) {
        pixels = arena_memdup(tracer->arena, &(struct sparse_mask){.arena = tracer->arena}, sizeof *pixels);
        g_tree_insert(tracer->pending, GUINT_TO_POINTER(pass_id), pixels);
    }
    sparse_mask_add(pixels, mask);
}

/* `mask` is in the coordinates of the target of draw call `id`. */
static void add_affected_draw(struct influence_tracer *tracer, draw_call_id id, const struct mask *mask)
{
    const render_pass_id target = tracer->graph->draws[id].target;
    struct mask remaining = mask_crop(tracer->arena, mask, tracer->coverage->regions[target]);
    subtract_overwritten(tracer, id, &remaining);
    add_affected_pixels(tracer, target, &remaining);
}

static void add_affected_icon(struct influence_tracer *tracer, draw_call_id id)
{
    const render_pass_id target = tracer->graph->draws[id].target;
    if (tracer->coverage->has_blended_occluders[target]) {
        const struct mask drawn = coverage_get_draw_masks(tracer->coverage, id).drawn;
        add_affected_draw(tracer, id, &drawn);
    } else {
        add_affected_pixels(tracer, target, &tracer->coverage->visible_masks[id]);
    }
}

static struct mask map_through_reader(struct arena *arena, const struct draw_call *draw, const struct mask *mask)
{
    const struct filter_step *step = draw->filter_step;
    if (!step || filter_traits[step->filter->type].is_pointwise)
        return mask_map_to_target(arena, draw, mask);
    struct filter_geometry geometry = step->geometry;
    geometry.box = mask_compute_bounds(mask);
    /* A bounded filter has no larger output box, but still moves pixels inside its input. */
    return mask_create_full(arena, rect_union(filter_get_output_box(step->filter, &geometry),
                                              filter_get_input_box(step->filter, &step->geometry, geometry.box)));
}

static void propagate_pass(struct influence_tracer *tracer, const struct render_pass *pass, const struct mask *mask)
{
    const struct draw_call *draws = tracer->graph->draws;
    for (draw_call_id id = pass->first_reader; id != NO_DRAW; id = draws[id].next_reader) {
        if (draws[id].is_degenerate)
            continue;
        const struct mask mapped = map_through_reader(tracer->arena, &draws[id], mask);
        add_affected_draw(tracer, id, &mapped);
    }
    for (draw_call_id id = pass->first_map_reader; id != NO_DRAW; id = draws[id].filter_step->next_map_reader) {
        const struct mask mapped = mask_map_from_filter_map(&draws[id], mask);
        add_affected_draw(tracer, id, &mapped);
        tracer->uses_map = true;
    }
}

struct influence influence_compute(struct arena *arena, struct composed_frame *composed,
                                   const struct sprite_range *ranges, size_t range_count)
{
    const struct render_graph *graph = composed->graph;
    struct influence_tracer tracer = {
        .arena = arena, .graph = graph, .coverage = composed_frame_get_coverage(composed)};
    for (size_t i = 0; i < range_count; i++)
        for (sprite_id id = ranges[i].first; id < ranges[i].end; id++)
            if (graph->icon_draws[id] != NO_DRAW)
                add_affected_icon(&tracer, graph->icon_draws[id]);
    struct influence influence = {};
    /* The passes are in topological order, so each is complete when it is the lowest. */
    for (GTreeNode *node; tracer.pending && (node = g_tree_node_first(tracer.pending));) {
        const render_pass_id pass_id = GPOINTER_TO_UINT(g_tree_node_key(node));
        struct sparse_mask *pixels = g_tree_node_value(node);
        const struct mask mask = sparse_mask_flatten(arena, pixels, tracer.coverage->regions[pass_id]);
        sparse_mask_clear(pixels);
        g_tree_remove(tracer.pending, GUINT_TO_POINTER(pass_id));
        if (pass_id == render_graph_get_screen_pass(graph))
            influence.pixels = mask;
        else
            propagate_pass(&tracer, &graph->passes[pass_id], &mask);
    }
    g_clear_pointer(&tracer.pending, g_tree_unref);
    influence.uses_map = tracer.uses_map;
    return influence;
}

void influence_mute_ranges(struct composed_frame *composed, const struct sprite_range *ranges, size_t range_count,
                           bool includes_instances, bool *muted)
{
    struct coverage *coverage = composed_frame_get_coverage(composed);
    for (size_t i = 0; i < range_count; i++)
        for (sprite_id id = ranges[i].first; id < ranges[i].end; id++)
            for (sprite_id instance = includes_instances ? coverage_get_first_instance(coverage, id) : id;
                 instance != NO_SPRITE && !muted[instance];
                 instance = includes_instances ? coverage_get_next_instance(coverage, instance) : NO_SPRITE)
                muted[instance] = true;
}

static int sum_channels(uint32_t color)
{
    return (int)((color >> 16 & 0xff) + (color >> 8 & 0xff) + (color & 0xff));
}

static void compare_tile(const struct composed_frame *composed, const bool *first_muted, const bool *second_muted,
                         const struct mask *tile, struct frame_difference *difference)
{
    const struct rect box = mask_compute_bounds(tile);
    if (rect_is_empty(box))
        return;
    struct surface first = surface_create(box), second = surface_create(box);
    if (first_muted)
        composed_frame_paint_unmuted(composed, SCREEN_VISUAL, first_muted, &first);
    else
        composed_frame_paint(composed, SCREEN_VISUAL, &first);
    composed_frame_paint_unmuted(composed, SCREEN_VISUAL, second_muted, &second);
    for (int y = box.y0; y < box.y1; y++)
        for (int x = box.x0; x < box.x1; x++) {
            const uint32_t a = *surface_get_pixel(&first, x, y), b = *surface_get_pixel(&second, x, y);
            if (a == b || !mask_test_bit(tile, x, y))
                continue;
            mask_set_bit(&difference->pixels, x, y);
            difference->brightness += sum_channels(a) - sum_channels(b);
        }
    surface_destroy(&first);
    surface_destroy(&second);
}

struct frame_difference frame_difference_compute(struct arena *arena, const struct composed_frame *composed,
                                                 const bool *first_muted, const bool *second_muted,
                                                 const struct mask *region)
{
    const struct rect box = rect_intersect(mask_compute_bounds(region), composed->required_area);
    struct frame_difference difference = {.pixels = mask_create(arena, box)};
    for (int y = box.y0; y < box.y1; y += TILE_SIZE)
        for (int x = box.x0; x < box.x1; x += TILE_SIZE) {
            const struct mask tile =
                mask_crop(arena, region, rect_intersect(box, rect_from_size(x, y, TILE_SIZE, TILE_SIZE)));
            compare_tile(composed, first_muted, second_muted, &tile, &difference);
        }
    return difference;
}

static bool is_lighting_filter(const struct subject *subject, const struct draw_call *draw)
{
    const struct filter *filter = draw->filter_step->filter;
    return filter->type == FILTER_ALPHA && filter->flags == MASK_INVERSE &&
           subject->list->sprites[draw->sprite].removal_cause == CAUSE_PLANE_MASTER &&
           subject->coverage->pass_usages[draw->target].is_displayed;
}

/* Returns the pixels in `box` of pass `pass_id` whose alpha depends on the sprites in `muted`. */
static struct frame_difference compare_map(const struct subject *subject, render_pass_id pass_id, struct rect box,
                                           const bool *muted)
{
    struct frame_difference difference = {.pixels = mask_create(subject->arena, box)};
    struct surface first = surface_create(box), second = surface_create(box);
    paint_isolated_pass(subject->graph, pass_id, &first, &(struct paint_options){});
    paint_isolated_pass(subject->graph, pass_id, &second, &(struct paint_options){.muted = muted});
    for (int y = box.y0; y < box.y1; y++)
        for (int x = box.x0; x < box.x1; x++) {
            const int change = (int)color_get_alpha(*surface_get_pixel(&first, x, y)) -
                               (int)color_get_alpha(*surface_get_pixel(&second, x, y));
            if (change != 0)
                mask_set_bit(&difference.pixels, x, y);
            difference.brightness += change;
        }
    surface_destroy(&first);
    surface_destroy(&second);
    return difference;
}

struct frame_difference frame_difference_compute_latent(const struct subject *subject, const bool *muted,
                                                        const struct mask *region, const struct mask *influence)
{
    const struct render_graph *graph = subject->graph;
    const struct rect bounds = mask_compute_bounds(region);
    struct sparse_mask pixels = {.arena = subject->arena};
    int64_t brightness = 0;
    for (render_pass_id pass_id = 0; !rect_is_empty(bounds) && pass_id < graph->pass_count; pass_id++)
        for (draw_call_id id = graph->passes[pass_id].first_map_reader; id != NO_DRAW;
             id = graph->draws[id].filter_step->next_map_reader) {
            const struct draw_call *draw = &graph->draws[id];
            if (!is_lighting_filter(subject, draw))
                continue;
            const struct frame_difference map = compare_map(
                subject, pass_id, blit_transform_get_source_box(&draw->filter_step->map.transform, bounds), muted);
            struct mask placed = mask_map_from_filter_map(draw, &map.pixels);
            struct mask overwritten = mask_crop(subject->arena, &placed, graph->boxes[id]);
            mask_subtract(&overwritten, influence);
            mask_subtract(&placed, &overwritten);
            subject_project_to_screen(subject, draw->target, &placed, &pixels);
            brightness += map.brightness;
        }
    const struct frame_difference difference = {sparse_mask_intersect_mask(&pixels, region), brightness, true};
    sparse_mask_clear(&pixels);
    return difference;
}
