/* Finds the sprites that cover or darken the subject, including those inside plane masters and
 * render sources. */
#include "engine/explain/attribution/attribution.h"
#include "engine/explain/coverage/mask_transform.h"
#include "engine/explain/coverage/occluder_index.h"
#include "engine/explain/coverage/own_tile_view.h"
#include "engine/render_list/sprite_lookup.h"

/* A render pass that is being searched, and the draw calls that composite it into the subject's
 * pass. */
struct pass_stack {
    const struct draw_call *draw;
    const struct pass_stack *outer;
};

struct occlusion_query {
    struct cause_accumulator *accumulator;
    const struct placed_mask *placed; /* null during an overlap scan, which has many */
    const struct draw_call *occluder; /* the later draw call in the subject's pass */
    struct mask occluded;             /* the subject's pixels that it occludes */
    struct mask unattributed;         /* those not yet attributed to a sprite inside it */
};

static bool group_contains_subject(const struct cause_accumulator *accumulator, sprite_id owner)
{
    const struct subject *subject = accumulator->subject;
    const struct render_list *list = subject->list;
    if (subject_contains(subject, owner))
        return true;
    /* Only a plane master's group contains sprites that are not its descendants. */
    const group_id owned_group = render_list_get_owned_group(list, owner);
    const bool is_master = owned_group != NO_GROUP && list->groups[owned_group].kind == GROUP_PLANE_MASTER;
    for (size_t i = is_master ? 0 : subject_find_range(subject, owner);
         i < subject->range_count && (is_master || render_list_is_descendant(list, owner, subject->ranges[i].first));
         i++)
        for (group_id group = list->sprites[subject->ranges[i].first].group; group != NO_GROUP;
             group = list->groups[group].parent)
            if (list->groups[group].owner == owner)
                return true;
    return false;
}

static bool should_search_source(const struct cause_accumulator *accumulator, const struct draw_call *draw)
{
    if (draw->source == NO_PASS)
        return false;
    const struct render_list *list = accumulator->subject->list;
    if (draw->kind == DRAW_RENDER_SOURCE || draw->kind == DRAW_FILTER_LAYER)
        return !subject_contains(accumulator->subject, draw->sprite);
    return list->sprites[draw->sprite].removal_cause == CAUSE_PLANE_MASTER ||
           list->sprites[draw->sprite].render_source != NO_SPRITE ||
           accumulator->subject->graph->passes[draw->source].kind == PASS_RENDER_TARGET ||
           group_contains_subject(accumulator, draw->sprite);
}

/* Returns the sprite, on the occluder's side, whose own plane the plane masters in `stack`
 * represent. */
static sprite_id get_plane_key_sprite(const struct render_list *list, const struct pass_stack *stack,
                                      sprite_id cause_sprite)
{
    for (; stack; stack = stack->outer)
        if (list->sprites[stack->draw->sprite].removal_cause != CAUSE_PLANE_MASTER)
            cause_sprite = stack->draw->sprite;
    return cause_sprite;
}

/* On a side map, an offset that moves an atom's ground box is the most common cause of an
 * unexpected order. */
static bool set_offset_origin(struct cause *cause, const struct render_list *list)
{
    const struct root_sprite *later = render_list_get_root(list, cause->comparison.later);
    const struct root_sprite *earlier = render_list_get_root(list, cause->comparison.earlier);
    const struct root_sprite *offset_root = later->atom.appearance->pixel_y < 0     ? later
                                            : earlier->atom.appearance->pixel_y > 0 ? earlier
                                                                                    : nullptr;
    if (offset_root)
        cause_set_origin(cause, list, offset_root->sprite, VAR_PIXEL_Y);
    return offset_root != nullptr;
}

void cause_set_sort_rule_origin(struct cause *cause, const struct render_list *list)
{
    const enum var var = sort_rule_get_var(cause->comparison.rule);
    if (cause->comparison.rule == SORT_RULE_POSITION && set_offset_origin(cause, list))
        return;
    const sprite_id candidates[] = {cause->comparison.later, cause->comparison.earlier};
    for (size_t i = 0; var != VAR_NONE && i < G_N_ELEMENTS(candidates); i++) {
        cause_set_origin(cause, list, candidates[i], var);
        if (cause->comparison.rule == SORT_RULE_FLOAT) {
            cause->defining_sprite = candidates[i];
            cause->origin = render_list_get_origin(list, candidates[i], var);
        }
        if (cause->origin.kind != ORIGIN_DEFAULT)
            return;
    }
    cause_set_origin(cause, list, cause->cause_sprite, VAR_NONE);
}

/* Returns the first placed mask that intersects `mask` and is drawn before the occluder. */
static const struct placed_mask *find_first_occluded(const struct occlusion_query *query, const struct mask *mask)
{
    return query->placed ? query->placed : overlap_scan_find_first(query->accumulator->deferred_scan, mask);
}

static void describe_occlusion(const struct occlusion_query *query, const struct placed_mask *placed,
                               const struct pass_stack *stack, sprite_id cause_sprite, struct cause *cause)
{
    const struct subject *subject = query->accumulator->subject;
    const struct render_list *list = subject->list;
    const sprite_id occluder = query->occluder->sprite;
    cause->affected_sprite = placed->sprite;
    cause->via = placed->via;
    if (subject->graph->passes[query->occluder->target].kind == PASS_FILTER) {
        cause->via = NO_SPRITE;
        cause->comparison = (struct sort_comparison){
            .rule = SORT_RULE_LIST_ORDER, .earlier = cause->affected_sprite, .later = occluder};
        cause_set_origin(cause, list, occluder, VAR_FILTERS);
        return;
    }
    cause->comparison = render_list_compare_members(list, subject->graph->draws[placed->draw].sprite, occluder);
    if (cause->comparison.rule == SORT_RULE_PLANE) {
        cause->comparison.earlier = placed->via == NO_SPRITE ? cause->affected_sprite : placed->via;
        cause->comparison.later = get_plane_key_sprite(list, stack, cause_sprite);
    }
    cause_set_sort_rule_origin(cause, list);
}

static void add_occlusion_cause(struct occlusion_query *query, const struct pass_stack *stack, sprite_id cause_sprite,
                                const struct mask *mask)
{
    const struct subject *subject = query->accumulator->subject;
    if (subject_contains(subject, cause_sprite))
        return;
    struct cause cause = cause_from_kind(CAUSE_COVERED);
    cause.cause_sprite = cause_sprite;
    struct cause *details = cause_accumulator_add(query->accumulator, &cause, query->occluder->target, mask);
    if (details)
        describe_occlusion(query, find_first_occluded(query, mask), stack, cause_sprite, details);
}

static void attribute_to_inner_draw(struct occlusion_query *query, const struct pass_stack *stack, draw_call_id id)
{
    const struct subject *subject = query->accumulator->subject;
    struct mask opaque = coverage_get_draw_masks(subject->coverage, id).opaque;
    for (const struct pass_stack *outer = stack; outer; outer = outer->outer)
        opaque = mask_map_to_target(subject->arena, outer->draw, &opaque);
    const struct mask occluded = mask_intersect(subject->arena, &query->occluded, &opaque);
    if (mask_is_empty(&occluded))
        return;
    mask_subtract(&query->unattributed, &occluded);
    add_occlusion_cause(query, stack, subject->graph->draws[id].sprite, &occluded);
}

/* `box` is the region of interest in the target of `stack->draw`. */
static void search_source_pass(struct occlusion_query *query, const struct pass_stack *stack, struct rect box)
{
    const struct subject *subject = query->accumulator->subject;
    const struct render_graph *graph = subject->graph;
    const struct rect source_box = blit_transform_get_source_box(&stack->draw->blit.transform, box);
    struct spatial_grid_iterator iterator =
        spatial_grid_query(coverage_get_occluders(subject->coverage, stack->draw->source), source_box, 0);
    for (uint32_t index; spatial_grid_next(&iterator, &index);) {
        const draw_call_id id = graph->passes[stack->draw->source].first_draw + index;
        const struct draw_call *draw = &graph->draws[id];
        if (draw_call_get_blend_traits(draw)->preserves_alpha)
            continue;
        if (should_search_source(query->accumulator, draw))
            search_source_pass(query, &(struct pass_stack){draw, stack}, source_box);
        else
            attribute_to_inner_draw(query, stack, id);
    }
}

static void attribute_covering(struct occlusion_query *query)
{
    const struct draw_call *occluder = query->occluder;
    if (!should_search_source(query->accumulator, occluder)) {
        add_occlusion_cause(query, nullptr, occluder->sprite, &query->occluded);
        return;
    }
    query->unattributed = mask_crop(query->accumulator->subject->arena, &query->occluded, query->occluded.box);
    search_source_pass(query, &(struct pass_stack){occluder, nullptr}, query->occluded.box);
    /* Translucent members can accumulate to an opaque pass, and a color matrix can make a pass
     * opaque. */
    add_occlusion_cause(query, nullptr, occluder->sprite, &query->unattributed);
}

static void attribute_darkening(const struct occlusion_query *query)
{
    const struct draw_call *occluder = query->occluder;
    struct cause cause = cause_from_kind(CAUSE_DARKENED);
    cause.cause_sprite = occluder->sprite;
    struct cause *details = cause_accumulator_add(query->accumulator, &cause, occluder->target, &query->occluded);
    if (!details)
        return;
    details->affected_sprite = find_first_occluded(query, &query->occluded)->sprite;
    cause_set_origin(details, query->accumulator->subject->list, occluder->sprite,
                     draw_call_is_filter_step(occluder) ? VAR_FILTERS : VAR_BLEND_MODE);
}

static void attribute_to_occluder(struct occlusion_query *query)
{
    if (draw_call_get_blend_traits(query->occluder)->darkens)
        attribute_darkening(query);
    else
        attribute_covering(query);
}

static bool is_out_of_sight(const struct subject *subject, const struct draw_call *draw)
{
    return own_tile_view_is_out_of_sight(coverage_get_own_tile_view(subject->coverage), subject->ranges[0].first,
                                         (draw_call_id)(draw - subject->graph->draws));
}

/* The subject's own sprites do not occlude it, but a group that it owns may contain other
 * sprites. */
static bool can_occlude(const struct subject *subject, const struct draw_call *draw)
{
    if (is_out_of_sight(subject, draw))
        return false;
    return !subject_contains(subject, draw->sprite) ||
           (draw->kind == DRAW_PASS && !draw_call_get_blend_traits(draw)->darkens &&
            !subject_contains_subtree(subject, draw->sprite));
}

/* Adds the causes by which draw call `id` occludes `placed`. Returns whether it does. */
static bool test_occluder(struct cause_accumulator *accumulator, const struct placed_mask *placed, draw_call_id id)
{
    const struct subject *subject = accumulator->subject;
    const struct draw_call *occluder = &subject->graph->draws[id];
    accumulator->test_count++;
    if (!can_occlude(subject, occluder))
        return false;
    const struct mask occludes = coverage_get_draw_masks(subject->coverage, id).occludes;
    if (mask_get_overlap(&placed->mask, &occludes) == MASK_OVERLAP_NONE)
        return false;
    attribute_to_occluder(
        &(struct occlusion_query){.accumulator = accumulator,
                                  .placed = placed,
                                  .occluder = occluder,
                                  .occluded = mask_intersect(subject->arena, &placed->mask, &occludes)});
    return true;
}

/* Returns the entry of `occluders->separate` that ranks first as a cause of `placed`, or NO_DRAW. Each is a separate
 * cause, so counting pixels finds it. */
static draw_call_id find_main_occluder(const struct subject *subject, const struct placed_mask *placed,
                                       const struct occluder_index *occluders)
{
    const struct render_graph *graph = subject->graph;
    const render_pass_id pass_id = graph->draws[placed->draw].target;
    const draw_call_id first = graph->passes[pass_id].first_draw;
    const struct point offset = subject->coverage->pass_usages[pass_id].screen_offset;
    struct mask hidden = mask_translate(&placed->mask, offset.x, offset.y);
    hidden = mask_crop(subject->arena, &hidden, render_graph_get_screen_box(graph));
    const struct mask visible = sparse_mask_flatten(subject->arena, &subject->visible, hidden.box);
    mask_subtract(&hidden, &visible);
    hidden = mask_translate(&hidden, -offset.x, -offset.y);
    const struct rect bounds = mask_compute_bounds(&hidden);
    const int64_t hidden_count = mask_count_bits(&hidden);

    draw_call_id best = NO_DRAW;
    int64_t best_count = 1;
    struct spatial_grid_iterator iterator = spatial_grid_query(occluders->separate, bounds, placed->draw - first + 1);
    for (uint32_t index; spatial_grid_next(&iterator, &index);) {
        const int64_t max_count = MIN(rect_get_area(rect_intersect(graph->boxes[first + index], bounds)), hidden_count);
        if (max_count < best_count)
            continue;
        const draw_call_id id = occluders->duplicates
                                    ? duplicate_range_find_after(occluders->duplicates[index], placed->draw)
                                    : first + index;
        if (max_count == best_count && id > best)
            continue;
        const struct mask occludes = coverage_get_draw_masks(subject->coverage, id).occludes;
        const int64_t count = mask_count_intersection(&hidden, &occludes);
        if ((count > best_count || (count == best_count && id < best)) &&
            !is_out_of_sight(subject, &graph->draws[id])) {
            best_count = count;
            best = id;
        }
    }
    return best;
}

/* Appends to `draws` the draw calls of pass `pass_id` that show the pixels of draw call `id`. */
static void collect_own_draws(const struct render_graph *graph, draw_call_id id, render_pass_id pass_id, GArray *draws)
{
    const render_pass_id target = graph->draws[id].target;
    if (target == pass_id)
        g_array_append_val(draws, id);
    for (draw_call_id reader = graph->passes[target].first_reader; target < pass_id && reader != NO_DRAW;
         reader = graph->draws[reader].next_reader)
        collect_own_draws(graph, reader, pass_id, draws);
    for (draw_call_id reader = graph->passes[target].first_map_reader;
         target < pass_id && graph->passes[target].first_reader == NO_DRAW && reader != NO_DRAW;
         reader = graph->draws[reader].filter_step->next_map_reader)
        collect_own_draws(graph, reader, pass_id, draws);
}

/* Tests the earliest of each set of equal occluders that follows each of the subject's draw calls. */
static void test_distinct_occluders(struct cause_accumulator *accumulator, const struct placed_mask *placed,
                                    const struct occluder_index *occluders, struct spatial_grid_iterator iterator)
{
    const struct subject *subject = accumulator->subject;
    const render_pass_id pass_id = subject->graph->draws[placed->draw].target;
    g_autoptr(GArray) own_draws = g_array_new(FALSE, FALSE, sizeof(draw_call_id));
    for (size_t i = 0; i < subject->icon_count; i++)
        collect_own_draws(subject->graph, subject->icons[i].draw, pass_id, own_draws);
    for (uint32_t index; spatial_grid_next(&iterator, &index);) {
        draw_call_id tested = NO_DRAW;
        for (guint i = 0; i < own_draws->len; i++) {
            const draw_call_id after = MAX(g_array_index(own_draws, draw_call_id, i), placed->draw);
            const draw_call_id id = duplicate_range_find_after(occluders->duplicates[index], after);
            if (id != tested)
                test_occluder(accumulator, placed, tested = id);
        }
    }
}

/* Tests the entries of `occluders->separate` that `iterator` returns, and their duplicates, until `count` have occluded
 * `placed`. */
static void test_any_occluders(struct cause_accumulator *accumulator, const struct placed_mask *placed,
                               const struct occluder_index *occluders, struct spatial_grid_iterator iterator,
                               size_t count)
{
    const draw_call_id first =
        accumulator->subject->graph->passes[accumulator->subject->graph->draws[placed->draw].target].first_draw;
    for (uint32_t index; count > 0 && spatial_grid_next(&iterator, &index);) {
        const draw_call_id id = first + index;
        struct duplicate_range range =
            occluders->duplicates ? occluders->duplicates[index] : (struct duplicate_range){&id, &id + 1};
        /* If the last duplicate occludes nothing, the others are not worth testing. */
        for (; count > 0 && range.end > range.first && range.end[-1] > placed->draw &&
               test_occluder(accumulator, placed, range.end[-1]);
             range.end--)
            count--;
    }
}

/* Returns whether it is quick to follow every path of every icon of `subject`. */
static bool has_few_paths(const struct subject *subject)
{
    enum { MAX_PATHS = 200 };
    size_t path_count = 0;
    for (size_t i = 0; i < subject->icon_count && path_count <= MAX_PATHS; i++)
        path_count += subject->coverage->pass_usages[subject->graph->draws[subject->icons[i].draw].target].path_count;
    return path_count <= MAX_PATHS;
}

static void search_occluders(struct cause_accumulator *accumulator, const struct placed_mask *placed,
                             render_pass_id pass_id)
{
    enum { MAX_INDEXED_ICONS = 16 };
    const struct subject *subject = accumulator->subject;
    const draw_call_id first = subject->graph->passes[pass_id].first_draw;
    const uint32_t min_index = placed->draw - first + 1;
    const struct occluder_index *occluders =
        accumulator->max_occluders != SIZE_MAX && subject->icon_count <= MAX_INDEXED_ICONS
            ? coverage_get_occluder_index(subject->coverage, pass_id)
            : nullptr;
    struct spatial_grid_iterator iterator =
        spatial_grid_query(occluders ? occluders->others : coverage_get_occluders(subject->coverage, pass_id),
                           placed->mask.box, min_index);
    for (uint32_t index; spatial_grid_next(&iterator, &index);)
        test_occluder(accumulator, placed, first + index);
    if (!occluders)
        return;
    iterator = spatial_grid_query(occluders->separate, placed->mask.box, min_index);
    const struct pass_usage *usage =
        &subject->coverage->pass_usages[subject->graph->draws[subject->icons[0].draw].target];
    size_t remaining_count = accumulator->max_occluders - 1;
    if (subject->icon_count == 1 && usage->is_translated && usage->path_count == 1 && usage->is_displayed) {
        const draw_call_id main_occluder = find_main_occluder(subject, placed, occluders);
        if (main_occluder == NO_DRAW)
            return;
        test_occluder(accumulator, placed, main_occluder);
    } else if (occluders->duplicates && has_few_paths(subject)) {
        test_distinct_occluders(accumulator, placed, occluders, iterator);
    } else {
        remaining_count = SIZE_MAX;
    }
    test_any_occluders(accumulator, placed, occluders, iterator, remaining_count);
}

/* Occluders are searched individually until that has cost about as much as an overlap scan of the entire `pass`.
 * Otherwise many sprites under many occluders would require quadratic time and memory. */
static bool should_defer_to_scan(const struct cause_accumulator *accumulator, const struct render_pass *pass)
{
    enum { MIN_SCANNED_DRAWS = 8, MIN_TESTS = 64, MIN_BRANCHED_TESTS = 4096 };
    const struct subject *subject = accumulator->subject;
    const size_t draw_count = pass->end_draw - pass->first_draw;
    if (draw_count < MIN_SCANNED_DRAWS || accumulator->test_count < MAX(draw_count, MIN_TESTS))
        return false;
    /* A scan does not distinguish the paths to the screen, so it is the last resort if there are several. */
    const render_pass_id icon_pass = subject->graph->draws[subject->icons[0].draw].target;
    const bool is_branched = accumulator->is_path_secondary || subject->coverage->pass_usages[icon_pass].path_count > 1;
    return !is_branched || accumulator->test_count >= MIN_BRANCHED_TESTS;
}

void attribute_occlusion(struct cause_accumulator *accumulator, const struct placed_mask *placed)
{
    const struct render_graph *graph = accumulator->subject->graph;
    const render_pass_id id = graph->draws[placed->draw].target;
    const struct render_pass *pass = &graph->passes[id];
    if (placed->draw == pass->end_draw - 1)
        return;
    if (!should_defer_to_scan(accumulator, pass)) {
        search_occluders(accumulator, placed, id);
        return;
    }
    if (!accumulator->deferred_scan)
        accumulator->deferred_scan = overlap_scan_create(accumulator->subject, SCAN_LATER);
    overlap_scan_add(accumulator->deferred_scan, placed);
}

static void visit_later_draw(void *context, draw_call_id id, const struct sparse_mask *subject_pixels)
{
    struct cause_accumulator *accumulator = context;
    const struct draw_call *occluder = &accumulator->subject->graph->draws[id];
    if (!can_occlude(accumulator->subject, occluder))
        return;
    const struct mask occludes = coverage_get_draw_masks(accumulator->subject->coverage, id).occludes;
    struct occlusion_query query = {.accumulator = accumulator,
                                    .occluder = occluder,
                                    .occluded = sparse_mask_intersect_mask(subject_pixels, &occludes)};
    if (!mask_is_empty(&query.occluded))
        attribute_to_occluder(&query);
}

void attribute_deferred_occlusion(struct cause_accumulator *accumulator)
{
    if (accumulator->deferred_scan)
        overlap_scan_run(accumulator->deferred_scan, visit_later_draw, accumulator);
    g_clear_pointer(&accumulator->deferred_scan, overlap_scan_destroy);
}
