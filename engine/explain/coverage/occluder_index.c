#include "engine/explain/coverage/occluder_index.h"

#include "engine/base/color.h"
#include "engine/raster/priority_screen.h"

#include <stdlib.h>
#include <string.h>

/* What determines the masks of a draw call, followed by its id. It has no padding. */
struct draw_key {
    const struct cel *cel;
    const struct color_matrix *matrix;
    struct rect box;
    struct point offset;
    render_pass_id target;
    uint8_t alpha, blend;
    int16_t priority;
    draw_call_id unique_id; /* NO_DRAW if the fields above suffice */
    draw_call_id id;
};

static int compare_key_contents(const struct draw_key *a, const struct draw_key *b)
{
    return memcmp(a, b, offsetof(struct draw_key, id));
}

static int compare_keys(const void *first, const void *second)
{
    const struct draw_key *a = first, *b = second;
    const int order = compare_key_contents(a, b);
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

static bool has_instances(struct coverage *coverage, sprite_id sprite)
{
    return sprite_may_have_instances(coverage->graph->list, sprite) &&
           coverage_get_next_instance(coverage, coverage_get_first_instance(coverage, sprite)) != NO_SPRITE;
}

static bool is_separate_cause(struct coverage *coverage, const struct draw_call *draw)
{
    return draw->kind == DRAW_ICON && !draw_call_get_blend_traits(draw)->darkens &&
           !has_instances(coverage, draw->sprite);
}

static struct draw_key make_key(struct coverage *coverage, draw_call_id id)
{
    const struct draw_call *draw = &coverage->graph->draws[id];
    const bool is_comparable = is_separate_cause(coverage, draw) && !draw->blit.transform.affine &&
                               !draw->is_degenerate && !draw_call_get_blend_traits(draw)->preserves_alpha;
    return (struct draw_key){draw->blit.cel,
                             draw->blit.tint.matrix,
                             coverage->graph->boxes[id],
                             {draw->blit.transform.dx, draw->blit.transform.dy},
                             draw->target,
                             (uint8_t)color_get_alpha(draw->blit.tint.multiply),
                             (uint8_t)draw->blit.blend,
                             draw->priority,
                             is_comparable ? NO_DRAW : id,
                             id};
}

/* Returns the duplicates of each of the `count` draw calls from `first` on. */
static const struct duplicate_range *find_duplicates(struct coverage *coverage, draw_call_id first, uint32_t count)
{
    g_autofree struct draw_key *keys = g_new(struct draw_key, count + 1);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = make_key(coverage, first + i);
    qsort(keys, count, sizeof *keys, compare_keys);
    draw_call_id *sorted = arena_alloc(coverage->arena, count * sizeof *sorted);
    struct duplicate_range *ranges = arena_alloc(coverage->arena, count * sizeof *ranges);
    for (uint32_t start = 0, end = 0; start < count; start = end) {
        while (end < count && compare_key_contents(&keys[start], &keys[end]) == 0)
            end++;
        for (uint32_t i = start; i < end; i++) {
            sorted[i] = keys[i].id;
            ranges[keys[i].id - first] = (struct duplicate_range){sorted + start, sorted + end};
        }
    }
    return ranges;
}

const struct occluder_index *coverage_get_occluder_index(struct coverage *coverage, render_pass_id id)
{
    enum { MIN_OVERDRAW = 8 }; /* below which finding duplicates costs more than it saves */
    if (!coverage->occluder_indices)
        coverage->occluder_indices =
            arena_alloc(coverage->arena, coverage->graph->pass_count * sizeof *coverage->occluder_indices);
    struct occluder_index *occluders = &coverage->occluder_indices[id];
    if (occluders->separate)
        return occluders;
    const struct render_pass *pass = &coverage->graph->passes[id];
    const uint32_t count = pass->end_draw - pass->first_draw;
    struct rect *separate = arena_alloc(coverage->arena, count * sizeof *separate);
    struct rect *others = arena_alloc(coverage->arena, count * sizeof *others);
    struct rect bounds = {};
    int64_t total_area = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct mask occludes = coverage_get_draw_masks(coverage, pass->first_draw + i).occludes;
        if (mask_is_empty(&occludes))
            continue;
        (is_separate_cause(coverage, &coverage->graph->draws[pass->first_draw + i]) ? separate : others)[i] =
            occludes.box;
        bounds = rect_union(bounds, occludes.box);
        total_area += rect_get_area(occludes.box);
    }
    if (total_area > MIN_OVERDRAW * rect_get_area(bounds))
        occluders->duplicates = find_duplicates(coverage, pass->first_draw, count);
    for (uint32_t i = 0; occluders->duplicates && i < count; i++) {
        const uint32_t last = occluders->duplicates[i].end[-1] - pass->first_draw;
        /* The last duplicate may occlude nothing, if it fails the priority test. */
        if (last != i) {
            separate[last] = rect_union(separate[last], separate[i]);
            separate[i] = (struct rect){};
        }
    }
    occluders->separate = spatial_grid_create(coverage->arena, separate, count);
    occluders->others = spatial_grid_create(coverage->arena, others, count);
    return occluders;
}

draw_call_id duplicate_range_find_after(struct duplicate_range range, draw_call_id after)
{
    while (range.end - range.first > 1) {
        const draw_call_id *middle = range.first + (range.end - range.first) / 2;
        if (middle[-1] > after)
            range.end = middle;
        else
            range.first = middle;
    }
    return *range.first;
}

const struct spatial_grid *coverage_get_distinct_priority_draws(struct coverage *coverage)
{
    if (coverage->distinct_priority_draws)
        return coverage->distinct_priority_draws;
    const struct render_graph *graph = coverage->graph;
    const struct duplicate_range *duplicates = find_duplicates(coverage, 0, graph->draw_count);
    struct rect *boxes = arena_alloc(coverage->arena, graph->draw_count * sizeof *boxes);
    for (draw_call_id id = 0; id < graph->draw_count; id++)
        if (graph->draws[id].priority != PRIORITY_NONE && *duplicates[id].first == id)
            boxes[id] = graph->boxes[id];
    return coverage->distinct_priority_draws = spatial_grid_create(coverage->arena, boxes, graph->draw_count);
}
