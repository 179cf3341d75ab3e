#include "engine/explain/coverage/own_tile_view.h"

#include "engine/render_list/sight/sight.h"
#include "engine/world/viewpoint.h"

#include <stdlib.h>

struct own_tile_view {
    const struct render_graph *graph;
    struct coverage *coverage;
    struct arena *arena;
    /* The draw_call_ids of the TILE_BOUND sprites on the screen that extend past their tile, and their index. */
    GArray *displaced_draws;
    const struct spatial_grid *displaced_grid;
    GHashTable *visibilities; /* maps a pair of tiles to whether the first sees the second */
    GHashTable *masks;        /* maps a draw_call_id to its struct mask, if that differs from the picture's */
};

static bool is_displaced(const struct render_graph *graph, draw_call_id id)
{
    const struct render_list *list = graph->list;
    const struct draw_call *draw = &graph->draws[id];
    if (draw->sprite == NO_SPRITE || draw->target != render_graph_get_screen_pass(graph))
        return false;
    const struct root_sprite *root = render_list_get_root(list, draw->sprite);
    if (root->is_on_hud || !(root->atom.appearance->appearance_flags & TILE_BOUND))
        return false;
    const struct settings *settings = &list->world->settings;
    const struct point tile = sight_get_atom_tile(settings, &root->atom);
    return !rect_contains_rect(settings_get_tile_box(settings, tile.x, tile.y),
                               viewpoint_screen_to_world(settings, list->viewer_offset, graph->boxes[id]));
}

struct own_tile_view *own_tile_view_create(const struct render_graph *graph, struct coverage *coverage)
{
    if (!sight_is_judged_from_own_tile(graph->list->world))
        return nullptr;
    g_autoptr(GArray) draws = g_array_new(false, false, sizeof(draw_call_id));
    for (draw_call_id id = 0; id < graph->draw_count; id++)
        if (is_displaced(graph, id))
            g_array_append_val(draws, id);
    if (draws->len == 0)
        return nullptr;
    struct arena *arena = arena_create();
    struct rect *boxes = arena_alloc(arena, draws->len * sizeof *boxes);
    for (guint i = 0; i < draws->len; i++)
        boxes[i] = graph->boxes[g_array_index(draws, draw_call_id, i)];
    struct own_tile_view *view = g_new(struct own_tile_view, 1);
    *view = (struct own_tile_view){.graph = graph,
                                   .coverage = coverage,
                                   .arena = arena,
                                   .displaced_draws = g_array_ref(draws),
                                   .displaced_grid = spatial_grid_create(arena, boxes, draws->len),
                                   .visibilities = g_hash_table_new(g_int64_hash, g_int64_equal),
                                   .masks = g_hash_table_new(nullptr, nullptr)};
    return view;
}

void own_tile_view_destroy(struct own_tile_view *view)
{
    if (!view)
        return;
    g_array_unref(view->displaced_draws);
    g_hash_table_unref(view->visibilities);
    g_hash_table_unref(view->masks);
    arena_destroy(view->arena);
    g_free(view);
}

bool own_tile_view_is_out_of_sight(struct own_tile_view *view, sprite_id sprite, draw_call_id occluder)
{
    if (!view || sprite == NO_SPRITE || !is_displaced(view->graph, occluder))
        return false;
    const struct render_list *list = view->graph->list;
    const struct settings *settings = &list->world->settings;
    const struct point eye = sight_get_atom_tile(settings, &render_list_get_root(list, sprite)->atom);
    const struct point target =
        sight_get_atom_tile(settings, &render_list_get_root(list, view->graph->draws[occluder].sprite)->atom);
    if (MAX(abs(eye.x - target.x), abs(eye.y - target.y)) <= 1 || render_list_get_root(list, sprite)->is_on_hud)
        return false;
    const uint64_t key = (uint64_t)(uint16_t)eye.x << 48 | (uint64_t)(uint16_t)eye.y << 32 |
                         (uint64_t)(uint16_t)target.x << 16 | (uint16_t)target.y;
    gpointer is_visible;
    if (!g_hash_table_lookup_extended(view->visibilities, &key, nullptr, &is_visible)) {
        is_visible = GINT_TO_POINTER(!sight_is_tile_blocked(list->world, eye, target));
        g_hash_table_insert(view->visibilities, arena_memdup(view->arena, &key, sizeof key), is_visible);
    }
    return !is_visible;
}

static bool has_occluder_out_of_sight(struct own_tile_view *view, draw_call_id draw)
{
    struct spatial_grid_iterator iterator = spatial_grid_query(view->displaced_grid, view->graph->boxes[draw], 0);
    for (uint32_t index; spatial_grid_next(&iterator, &index);) {
        const draw_call_id occluder = g_array_index(view->displaced_draws, draw_call_id, index);
        if (occluder > draw && own_tile_view_is_out_of_sight(view, view->graph->draws[draw].sprite, occluder))
            return true;
    }
    return false;
}

static struct mask compute_visible_mask(struct own_tile_view *view, draw_call_id draw)
{
    const render_pass_id screen = view->graph->draws[draw].target;
    const draw_call_id first_draw = view->graph->passes[screen].first_draw;
    const struct mask drawn = coverage_get_draw_masks(view->coverage, draw).drawn;
    struct mask visible =
        mask_create(view->arena, rect_intersect(view->graph->boxes[draw], view->coverage->regions[screen]));
    mask_union(&visible, &drawn);
    struct spatial_grid_iterator iterator =
        spatial_grid_query(coverage_get_occluders(view->coverage, screen), visible.box, draw - first_draw + 1);
    for (uint32_t index; spatial_grid_next(&iterator, &index);) {
        const struct mask occludes = coverage_get_draw_masks(view->coverage, first_draw + index).occludes;
        if (!own_tile_view_is_out_of_sight(view, view->graph->draws[draw].sprite, first_draw + index))
            mask_subtract(&visible, &occludes);
    }
    mask_union(&visible, &view->coverage->visible_masks[draw]);
    return visible;
}

const struct mask *coverage_get_own_tile_mask(struct coverage *coverage, draw_call_id draw)
{
    struct own_tile_view *view = coverage_get_own_tile_view(coverage);
    if (!view || view->graph->draws[draw].target != render_graph_get_screen_pass(view->graph) ||
        !has_occluder_out_of_sight(view, draw))
        return &coverage->visible_masks[draw];
    struct mask *visible = g_hash_table_lookup(view->masks, GUINT_TO_POINTER(draw));
    if (!visible) {
        const struct mask mask = compute_visible_mask(view, draw);
        visible = arena_memdup(view->arena, &mask, sizeof mask);
        g_hash_table_insert(view->masks, GUINT_TO_POINTER(draw), visible);
    }
    return visible;
}
