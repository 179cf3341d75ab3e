#include "engine/query/check/ties.h"

#include "engine/explain/subject.h"
#include "engine/render_list/sort/sort_key.h"

struct keyed_draw {
    struct sort_key key;
    draw_call_id draw;
};

struct tie_finder {
    const struct composed_frame *composed;
    const struct coverage *coverage;
    struct mask covered; /* empty between runs of equal keys */
    sprite_id *ties;
};

static int compare_keyed_draws(const void *first, const void *second)
{
    const struct keyed_draw *a = first, *b = second;
    const int key_order = sort_key_compare(&a->key, &b->key);
    return key_order ? key_order : (a->draw > b->draw) - (a->draw < b->draw);
}

static struct mask get_drawn_mask(const struct tie_finder *finder, const struct keyed_draw *keyed_draw)
{
    return coverage_get_draw_masks(finder->coverage, keyed_draw->draw).drawn;
}

/* Anything that overlaps a fully covered draw call also overlaps one of the later calls that cover
 * it. Omitting the covered calls bounds a search by its pixel count, however many sprites
 * overlap. */
static struct rect *compute_candidate_boxes(struct tie_finder *finder, const struct keyed_draw *equal_draws,
                                            uint32_t count)
{
    struct rect *boxes = g_new0(struct rect, count);
    for (uint32_t i = count; i-- > 0;) {
        const struct mask drawn = get_drawn_mask(finder, &equal_draws[i]);
        const int64_t covered_count = mask_count_intersection(&drawn, &finder->covered);
        mask_union(&finder->covered, &drawn);
        if (mask_count_intersection(&drawn, &finder->covered) > covered_count)
            boxes[i] = drawn.box;
    }
    for (uint32_t i = 0; i < count; i++) {
        const struct mask drawn = get_drawn_mask(finder, &equal_draws[i]);
        mask_subtract(&finder->covered, &drawn);
    }
    return boxes;
}

static void search_equal_keys(struct tie_finder *finder, const struct keyed_draw *equal_draws, uint32_t count)
{
    const struct render_list *list = finder->composed->list;
    const struct draw_call *draws = finder->composed->graph->draws;
    g_autoptr(arena_type) arena = arena_create();
    g_autofree struct rect *boxes = compute_candidate_boxes(finder, equal_draws, count);
    const struct spatial_grid *grid = spatial_grid_create(arena, boxes, count);
    for (uint32_t i = 0; i < count; i++) {
        const sprite_id earlier = draws[equal_draws[i].draw].sprite;
        const struct mask drawn = get_drawn_mask(finder, &equal_draws[i]);
        struct spatial_grid_iterator iterator = spatial_grid_query(grid, drawn.box, i + 1);
        for (uint32_t j; finder->ties[earlier] == NO_SPRITE && spatial_grid_next(&iterator, &j);) {
            const sprite_id later = draws[equal_draws[j].draw].sprite;
            const struct mask other = get_drawn_mask(finder, &equal_draws[j]);
            if (list->sprites[earlier].root != list->sprites[later].root &&
                mask_get_overlap(&drawn, &other) != MASK_OVERLAP_NONE &&
                render_list_compare_members(list, earlier, later).rule == SORT_RULE_TIE)
                finder->ties[earlier] = later;
        }
    }
}

static void search_pass(struct tie_finder *finder, render_pass_id id)
{
    const struct render_graph *graph = finder->composed->graph;
    const struct render_pass *pass = &graph->passes[id];
    const uint32_t count = pass->end_draw - pass->first_draw;
    g_autofree struct keyed_draw *keyed_draws = g_new(struct keyed_draw, count);
    struct rect drawn_bounds = {};
    for (draw_call_id draw = pass->first_draw; draw < pass->end_draw; draw++) {
        keyed_draws[draw - pass->first_draw] =
            (struct keyed_draw){sort_key_compute(graph->list, graph->draws[draw].sprite), draw};
        drawn_bounds = rect_union(drawn_bounds, graph->boxes[draw]);
    }
    /* On a side map, draw calls with equal keys are not adjacent. */
    qsort(keyed_draws, count, sizeof *keyed_draws, compare_keyed_draws);
    g_autoptr(arena_type) arena = arena_create();
    finder->covered = mask_create(arena, rect_intersect(drawn_bounds, finder->coverage->regions[id]));
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sort_key_compare(&keyed_draws[first].key, &keyed_draws[end].key) == 0)
            end++;
        if (end - first > 1)
            search_equal_keys(finder, keyed_draws + first, end - first);
    }
}

sprite_id *find_ties(struct composed_frame *composed)
{
    struct tie_finder finder = {.composed = composed,
                                .coverage = composed_frame_get_coverage(composed),
                                .ties = g_new(sprite_id, composed->list->sprite_count)};
    for (sprite_id id = 0; id < composed->list->sprite_count; id++)
        finder.ties[id] = NO_SPRITE;
    if (!list_has_byond_rules(composed->list))
        return finder.ties;
    for (render_pass_id id = 0; id < composed->graph->pass_count; id++) {
        const struct render_pass *pass = &composed->graph->passes[id];
        if ((pass->kind == PASS_SCREEN || pass->kind == PASS_PLANE) && pass->end_draw - pass->first_draw > 1)
            search_pass(&finder, id);
    }
    return finder.ties;
}
