#include "engine/explain/coverage/coverage.h"

#include "engine/base/task.h"
#include "engine/explain/coverage/draw_masks.h"
#include "engine/explain/coverage/filter_clipping.h"
#include "engine/explain/coverage/mask_transform.h"
#include "engine/explain/coverage/own_tile_view.h"
#include "engine/explain/coverage/sparse_mask.h"
#include "engine/raster/text/maptext.h"
#include "engine/raster/text/style_sheet.h"
#include "engine/render_list/inherited_style.h"
#include "engine/render_list/sprite_lookup.h"

static inline struct mask translate_to_target(const struct draw_call *draw, const struct mask *mask)
{
    return mask->bits ? mask_translate(mask, draw->blit.transform.dx, draw->blit.transform.dy) : *mask;
}

struct draw_masks coverage_get_draw_masks(const struct coverage *coverage, draw_call_id id)
{
    if (coverage->draw_masks[id])
        return *coverage->draw_masks[id];
    const struct draw_call *draw = &coverage->graph->draws[id];
    const struct cel_masks masks = cel_masks_from_draw(draw);
    return (struct draw_masks){.drawn = translate_to_target(draw, masks.drawn),
                               .occludes = translate_to_target(draw, masks.occludes),
                               .opaque = translate_to_target(draw, masks.opaque),
                               .zero_alpha = translate_to_target(draw, masks.zero_alpha)};
}

struct own_tile_view *coverage_get_own_tile_view(struct coverage *coverage)
{
    if (!coverage->has_own_tile_view)
        coverage->own_tile_view = own_tile_view_create(coverage->graph, coverage);
    coverage->has_own_tile_view = true;
    return coverage->own_tile_view;
}

const struct mask *coverage_get_source_mask(struct coverage *coverage, const struct draw_call *draw)
{
    if (draw->blit.cel)
        return &draw->blit.cel->alpha_mask;
    if (coverage->pass_masks[draw->source])
        return coverage->pass_masks[draw->source];
    const struct render_pass *pass = &coverage->graph->passes[draw->source];
    struct sparse_mask icons = {.arena = arena_create()};
    for (draw_call_id id = pass->first_draw; id < pass->end_draw; id++) {
        const struct draw_call *inner = &coverage->graph->draws[id];
        bool is_degenerate;
        const struct mask placed =
            mask_map_with_fallback(icons.arena, inner, coverage_get_source_mask(coverage, inner), &is_degenerate);
        sparse_mask_add(&icons, &placed);
    }
    const struct mask mask = sparse_mask_flatten(coverage->arena, &icons, pass->box);
    sparse_mask_clear(&icons);
    arena_destroy(icons.arena);
    return coverage->pass_masks[draw->source] = arena_memdup(coverage->arena, &mask, sizeof mask);
}

/* A sprite's pixels are counted at their positions before any filter moved them, so with spatial
 * filters a pass transmits every pixel that it does not mask, even where it has become
 * transparent. */
static struct mask get_transmitted_mask(const struct coverage *coverage, draw_call_id id,
                                        const struct draw_masks *masks)
{
    const struct draw_call *draw = &coverage->graph->draws[id];
    if (!coverage->graph->has_spatial_filters || (draw->kind != DRAW_PASS && draw->kind != DRAW_FILTER_INPUT) ||
        tint_is_fully_transparent(&draw->blit.tint))
        return masks->drawn;
    struct mask transmitted =
        mask_create_full(coverage->arena, rect_intersect(render_graph_get_clipped_box(coverage->graph, id),
                                                         coverage->regions[draw->target]));
    mask_subtract(&transmitted, &masks->zero_alpha);
    mask_subtract(&transmitted, &masks->priority_failed);
    mask_subtract(&transmitted, &masks->no_destination);
    return transmitted;
}

static void compute_visible_masks(struct coverage *coverage, const struct render_pass *pass, struct rect input_region)
{
    enum { DRAWS_PER_POLL = 1024 };
    g_autoptr(arena_type) scratch = arena_create();
    /* A small screen can be scrolled over a very large one, so the mask covers only the region that
     * is drawn on. */
    struct rect drawn_bounds = {};
    for (draw_call_id id = pass->first_draw; id < pass->end_draw; id++)
        drawn_bounds = rect_union(drawn_bounds, rect_intersect(coverage->graph->boxes[id], input_region));
    struct mask unoccluded = mask_create_full(scratch, drawn_bounds);
    /* Under many overlapping sprites few pixels remain, and a box is faster to test than a mask.
     * Recomputing the box at this interval costs a few words per draw call. */
    const int64_t refresh_interval = rect_get_area(drawn_bounds) / 256 + 1;
    int64_t countdown = refresh_interval;
    for (draw_call_id id = pass->end_draw; id-- > pass->first_draw;) {
        if (id % DRAWS_PER_POLL == 0 && task_is_canceled())
            return;
        if (--countdown == 0) {
            drawn_bounds = mask_compute_bounds(&unoccluded);
            countdown = refresh_interval;
        }
        if (!rect_overlaps(coverage->graph->boxes[id], drawn_bounds))
            continue;
        const struct draw_call *draw = &coverage->graph->draws[id];
        const struct draw_masks *stored_masks = coverage->draw_masks[id];
        const struct cel_masks cel_masks = cel_masks_from_draw(draw);
        const struct mask transmitted = stored_masks ? get_transmitted_mask(coverage, id, stored_masks)
                                                     : translate_to_target(draw, cel_masks.drawn);
        const enum mask_overlap overlap = mask_get_overlap(&transmitted, &unoccluded);
        if (overlap == MASK_OVERLAP_NONE)
            continue;
        coverage->visible_masks[id] =
            overlap == MASK_OVERLAP_FULL ? transmitted : mask_intersect(coverage->arena, &transmitted, &unoccluded);
        const struct mask occludes =
            stored_masks ? stored_masks->occludes : translate_to_target(draw, cel_masks.occludes);
        mask_subtract(&unoccluded, &occludes);
    }
}

static void inspect_painted_draws(struct coverage *coverage)
{
    const struct render_graph *graph = coverage->graph;
    coverage->has_blended_occluders = arena_alloc(coverage->arena, graph->pass_count * sizeof(bool));
    for (draw_call_id id = 0; id < graph->draw_count; id++) {
        struct draw_masks *masks = coverage->draw_masks[id];
        const struct draw_call *draw = &graph->draws[id];
        if (!masks)
            continue;
        if (draw_call_get_blend_traits(draw)->preserves_alpha && masks->occludes.bits)
            coverage->has_blended_occluders[draw->target] = true;
        if (draw->filter_step)
            masks->clipped = filter_step_find_clipped(coverage->arena, graph, draw->filter_step);
    }
}

struct coverage *coverage_create(const struct render_graph *graph, struct rect area)
{
    struct coverage *coverage = g_new0(struct coverage, 1);
    coverage->graph = graph;
    coverage->arena = arena_create();
    coverage->draw_masks = g_new0(struct draw_masks *, graph->draw_count);
    coverage->visible_masks = g_new0(struct mask, graph->draw_count);
    coverage->occluders = g_new0(const struct spatial_grid *, graph->pass_count);
    coverage->pass_masks = g_new0(const struct mask *, graph->pass_count);
    coverage->regions = render_graph_get_input_regions(graph, render_graph_get_screen_pass(graph), area);
    coverage->painted_area = draw_masks_compute(graph, coverage->regions, coverage->arena, coverage->draw_masks);
    coverage->pass_usages = pass_usages_compute(coverage->arena, graph);
    inspect_painted_draws(coverage);
    for (render_pass_id pass_id = 0; pass_id < graph->pass_count; pass_id++)
        compute_visible_masks(coverage, &graph->passes[pass_id], coverage->regions[pass_id]);
    return coverage;
}

void coverage_destroy(struct coverage *coverage)
{
    if (!coverage)
        return;
    own_tile_view_destroy(coverage->own_tile_view);
    surface_destroy(&coverage->painted_area);
    g_free(coverage->regions);
    g_free(coverage->draw_masks);
    g_free(coverage->visible_masks);
    g_free(coverage->occluders);
    g_free(coverage->pass_masks);
    g_free(coverage->first_instances);
    g_clear_pointer(&coverage->maptext_overflows, g_hash_table_unref);
    arena_destroy(coverage->arena);
    g_free(coverage);
}

const struct spatial_grid *coverage_get_occluders(struct coverage *coverage, render_pass_id id)
{
    if (coverage->occluders[id])
        return coverage->occluders[id];
    const struct render_pass *pass = &coverage->graph->passes[id];
    const uint32_t count = pass->end_draw - pass->first_draw;
    struct rect *boxes = arena_alloc(coverage->arena, count * sizeof *boxes);
    for (uint32_t i = 0; i < count; i++) {
        const struct draw_masks masks = coverage_get_draw_masks(coverage, pass->first_draw + i);
        if (!mask_is_empty(&masks.occludes))
            boxes[i] = masks.occludes.box;
        else if (pass->kind != PASS_SCREEN && !mask_is_empty(&masks.opaque))
            boxes[i] = masks.opaque.box;
    }
    return coverage->occluders[id] = spatial_grid_create(coverage->arena, boxes, count);
}

const struct spatial_grid *coverage_get_priority_draws(struct coverage *coverage)
{
    if (coverage->priority_draws)
        return coverage->priority_draws;
    const struct render_graph *graph = coverage->graph;
    struct rect *boxes = arena_alloc(coverage->arena, graph->draw_count * sizeof *boxes);
    for (draw_call_id id = 0; id < graph->draw_count; id++)
        if (graph->draws[id].priority != PRIORITY_NONE)
            boxes[id] = graph->boxes[id];
    return coverage->priority_draws = spatial_grid_create(coverage->arena, boxes, graph->draw_count);
}

sprite_id coverage_get_first_instance(struct coverage *coverage, sprite_id sprite)
{
    if (!coverage->first_instances)
        coverage->first_instances = render_list_map_first_instances(coverage->graph->list);
    return coverage->first_instances[sprite];
}

sprite_id coverage_get_next_instance(struct coverage *coverage, sprite_id sprite)
{
    if (!coverage->next_instances) {
        const uint32_t count = coverage->graph->list->sprite_count;
        sprite_id *next = coverage->next_instances = arena_alloc(coverage->arena, count * sizeof *next);
        for (sprite_id id = 0; id < count; id++) {
            const sprite_id first = coverage_get_first_instance(coverage, id);
            next[id] = first == id ? NO_SPRITE : next[first];
            next[first] = first == id ? NO_SPRITE : id;
        }
    }
    return coverage->next_instances[sprite];
}

static struct pass_usage get_sprite_usage(const struct coverage *coverage, sprite_id sprite)
{
    const draw_call_id draw = coverage->graph->icon_draws[sprite];
    return draw == NO_DRAW ? (struct pass_usage){} : coverage->pass_usages[coverage->graph->draws[draw].target];
}

bool coverage_is_mask_sprite(const struct coverage *coverage, sprite_id sprite)
{
    const struct pass_usage usage = get_sprite_usage(coverage, sprite);
    return pass_usage_is_mask(&usage);
}

bool coverage_is_direct_map(const struct coverage *coverage, sprite_id sprite)
{
    return get_sprite_usage(coverage, sprite).is_direct_map;
}

const struct mask *coverage_get_maptext_overflow(struct coverage *coverage, sprite_id id)
{
    const struct render_list *list = coverage->graph->list;
    if (!coverage->maptext_overflows)
        coverage->maptext_overflows = g_hash_table_new(nullptr, nullptr);
    gpointer key = GSIZE_TO_POINTER((gsize)list->sprites[id].cel);
    struct mask *overflow = g_hash_table_lookup(coverage->maptext_overflows, key);
    if (!overflow) {
        const struct rect box = list->sprites[id].box;
        struct appearance owner = *list->sprites[list->sprites[id].parent].appearance;
        g_autofree char *text = style_sheet_prepend(list->world->settings.viewer.style_sheet, owner.maptext);
        owner.maptext = text;
        const struct mask mask = maptext_compute_overflow(coverage->arena, &owner,
                                                          (struct point){rect_get_width(box), rect_get_height(box)});
        overflow = arena_memdup(coverage->arena, &mask, sizeof mask);
        g_hash_table_insert(coverage->maptext_overflows, key, overflow);
    }
    return overflow;
}

render_pass_id coverage_get_first_filter_pass(struct coverage *coverage, sprite_id owner)
{
    const struct render_graph *graph = coverage->graph;
    if (!coverage->first_filters) {
        coverage->first_filters = arena_alloc(coverage->arena, graph->list->sprite_count * sizeof(render_pass_id));
        for (render_pass_id id = graph->pass_count; id-- > 0;)
            if (graph->passes[id].kind == PASS_FILTER)
                coverage->first_filters[graph->passes[id].owner] = id;
    }
    return coverage->first_filters[owner];
}
