#include "engine/explain/subject.h"

#include "engine/explain/coverage/mask_transform.h"
#include "engine/explain/coverage/own_tile_view.h"
#include "engine/explain/influence.h"

size_t subject_find_range(const struct subject *subject, sprite_id sprite)
{
    size_t low = 0, high = subject->range_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (sprite >= subject->ranges[middle].end)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool subject_contains(const struct subject *subject, sprite_id sprite)
{
    const size_t range = subject_find_range(subject, sprite);
    return range < subject->range_count && sprite >= subject->ranges[range].first;
}

bool subject_contains_subtree(const struct subject *subject, sprite_id owner)
{
    const struct sprite *sprite = &subject->list->sprites[owner];
    return sprite->removal_cause != CAUSE_PLANE_MASTER && subject_contains(subject, owner) &&
           subject_contains(subject, sprite->subtree_end - 1);
}

/* `traced` may be null. */
static void project_pixels(const struct subject *subject, struct traced_pixels *traced, render_pass_id pass_id,
                           const struct mask *mask, struct sparse_mask *screen_pixels)
{
    const struct render_graph *graph = subject->graph;
    const struct pass_usage *usages = subject->coverage->pass_usages;
    if (usages[pass_id].is_translated) {
        const struct mask translated =
            mask_translate(mask, usages[pass_id].screen_offset.x, usages[pass_id].screen_offset.y);
        sparse_mask_add(screen_pixels, &translated);
        return;
    }
    if (traced && !traced_pixels_add(traced, pass_id, 0, mask))
        return;
    const bool is_map = graph->passes[pass_id].first_reader == NO_DRAW;
    draw_call_id reader = render_pass_get_next_edge(graph, usages, pass_id, NO_DRAW);
    if (reader == NO_DRAW)
        sparse_mask_add(screen_pixels, mask);
    for (; reader != NO_DRAW; reader = render_pass_get_next_edge(graph, usages, pass_id, reader)) {
        const struct draw_call *draw = &graph->draws[reader];
        bool is_degenerate;
        const struct mask placed = is_map ? mask_map_from_filter_map(draw, mask)
                                          : mask_map_with_fallback(subject->arena, draw, mask, &is_degenerate);
        project_pixels(subject, traced, draw->target, &placed, screen_pixels);
    }
}

void subject_project_to_screen(const struct subject *subject, render_pass_id pass_id, const struct mask *mask,
                               struct sparse_mask *screen_pixels)
{
    project_pixels(subject, nullptr, pass_id, mask, screen_pixels);
}

bool *render_graph_find_dependent_passes(const struct render_graph *graph, const struct sprite_range *ranges,
                                         size_t range_count, bool follows_maps)
{
    const struct draw_call *draws = graph->draws;
    bool *is_dependent = g_new0(bool, graph->pass_count);
    for (size_t i = 0; i < range_count; i++)
        for (sprite_id id = ranges[i].first; id < ranges[i].end; id++)
            if (graph->icon_draws[id] != NO_DRAW)
                is_dependent[draws[graph->icon_draws[id]].target] = true;
    for (render_pass_id pass_id = 0; pass_id < graph->pass_count; pass_id++) {
        if (!is_dependent[pass_id])
            continue;
        for (draw_call_id id = graph->passes[pass_id].first_reader; id != NO_DRAW; id = draws[id].next_reader)
            is_dependent[draws[id].target] = true;
        for (draw_call_id id = graph->passes[pass_id].first_map_reader; follows_maps && id != NO_DRAW;
             id = draws[id].filter_step->next_map_reader)
            is_dependent[draws[id].target] = true;
    }
    return is_dependent;
}

struct mask subject_get_maptext_overflow(const struct subject *subject, const struct draw_call *draw)
{
    if (draw->kind != DRAW_ICON || subject->list->sprites[draw->sprite].role != ROLE_MAPTEXT)
        return (struct mask){};
    return mask_map_to_target(subject->arena, draw, coverage_get_maptext_overflow(subject->coverage, draw->sprite));
}

/* Maps `placed` from the target of draw call `id` to the screen, omitting the pixels that are
 * hidden along the path. */
static void add_visible_pixels(struct subject *subject, draw_call_id id, const struct mask *placed,
                               bool records_clipping)
{
    const struct render_graph *graph = subject->graph;
    const struct mask visible =
        mask_intersect(subject->arena, placed, coverage_get_own_tile_mask(subject->coverage, id));
    if (mask_is_empty(&visible))
        return;
    const render_pass_id pass_id = graph->draws[id].target;
    if (records_clipping && graph->has_spatial_filters && graph->draws[id].filter_step) {
        const struct mask moved_out = coverage_get_draw_masks(subject->coverage, id).clipped;
        const struct mask clipped = mask_intersect(subject->arena, &visible, &moved_out);
        subject_project_to_screen(subject, pass_id, &clipped, &subject->clipped);
    }
    if (pass_id == render_graph_get_screen_pass(graph)) {
        sparse_mask_add(&subject->visible, &visible);
        return;
    }
    if (subject->icon_count > 1 && !traced_pixels_add(&subject->traced_visible, pass_id, records_clipping, &visible))
        return;
    for (draw_call_id reader = graph->passes[pass_id].first_reader; reader != NO_DRAW;
         reader = graph->draws[reader].next_reader) {
        const struct mask mapped = mask_map_to_target(subject->arena, &graph->draws[reader], &visible);
        add_visible_pixels(subject, reader, &mapped, records_clipping);
    }
}

static void measure_icon(struct subject *subject, draw_call_id id)
{
    const struct draw_call *draw = &subject->graph->draws[id];
    struct subject_icon storage, *icon = subject->icons ? &subject->icons[subject->icon_count] : &storage;
    subject->icon_count++;
    icon->draw = id;
    icon->placed = mask_map_with_fallback(subject->arena, draw, coverage_get_source_mask(subject->coverage, draw),
                                          &icon->is_degenerate);
    if (!subject->list->is_flat) {
        const struct mask overflow = subject_get_maptext_overflow(subject, draw);
        subject->mask_icon_count += coverage_is_mask_sprite(subject->coverage, draw->sprite);
        subject->feeds_map |= subject->coverage->pass_usages[draw->target].feeds_map;
        if (!rect_is_empty(overflow.box)) {
            subject_project_to_screen(subject, draw->target, &overflow, &subject->total);
            subject_project_to_screen(subject, draw->target, &overflow, &subject->clipped);
        }
    }
    project_pixels(subject, subject->icon_count > 1 ? &subject->traced_total : nullptr, draw->target, &icon->placed,
                   &subject->total);
    if (!icon->is_degenerate)
        add_visible_pixels(subject, id, &icon->placed, true);
}

static void measure_icons(struct subject *subject)
{
    size_t sprite_count = 0;
    for (size_t i = 0; i < subject->range_count; i++)
        sprite_count += subject->ranges[i].end - subject->ranges[i].first;
    subject->icons = arena_alloc(subject->arena, sprite_count * sizeof *subject->icons);
    for (size_t i = 0; i < subject->range_count; i++)
        for (sprite_id id = subject->ranges[i].first; id < subject->ranges[i].end; id++)
            if (subject->graph->icon_draws[id] != NO_DRAW)
                measure_icon(subject, subject->graph->icon_draws[id]);
}

/* The output of the subject's own filters belongs to the subject, so it is visible where that
 * output covers its icons. */
static void add_sprite_filter_pixels(struct subject *subject, sprite_id owner)
{
    const struct render_graph *graph = subject->graph;
    const bool contains_input = subject_contains_subtree(subject, owner);
    render_pass_id pass_id = coverage_get_first_filter_pass(subject->coverage, owner);
    if (pass_id == 0)
        return;
    for (; graph->passes[pass_id].kind == PASS_FILTER; pass_id++)
        for (draw_call_id id = graph->passes[pass_id].first_draw; id < graph->passes[pass_id].end_draw; id++) {
            const struct draw_masks masks = coverage_get_draw_masks(subject->coverage, id);
            if (contains_input || graph->draws[id].kind == DRAW_FILTER_LAYER)
                add_visible_pixels(subject, id, &masks.occludes, false);
        }
    /* A blend that darkens can also make a pixel black with translucent output, such as the edge of a blur. */
    for (draw_call_id id = graph->passes[pass_id - 1].first_reader;
         id != NO_DRAW && subject_contains(subject, graph->draws[id].sprite);
         id = graph->passes[graph->draws[id].target].first_reader)
        if (draw_call_get_blend_traits(&graph->draws[id])->darkens) {
            const struct mask darkened = coverage_get_draw_masks(subject->coverage, id).occludes;
            add_visible_pixels(subject, id, &darkened, false);
        }
}

static void add_filter_pixels(struct subject *subject)
{
    bool has_filters = false;
    for (size_t i = 0; !subject->list->is_flat && i < subject->range_count; i++)
        for (sprite_id id = subject->ranges[i].first; id < subject->ranges[i].end; id++)
            if (subject->list->sprites[id].appearance->filters) {
                add_sprite_filter_pixels(subject, id);
                has_filters = true;
            }
    if (has_filters)
        sparse_mask_intersect(&subject->visible, &subject->total);
}

/* A mask is visible where it changes the screen. So is any other subject that would be hidden: its
 * outline may show, or it may be the reason that a pixel is darkened to black. */
static void add_changed_pixels(struct subject *subject)
{
    const struct render_graph *graph = subject->graph;
    if (graph->pass_count == 1 && !subject->coverage->has_blended_occluders[0])
        return;
    const bool is_hidden = sparse_mask_count(&subject->visible) == 0;
    /* A hidden sprite still writes its priority, which is not an effect of its pixels. */
    if (!subject->feeds_map && (!is_hidden || graph->has_priority_tests))
        return;
    const struct influence influence =
        influence_compute(subject->arena, subject->composed, subject->ranges, subject->range_count);
    struct mask region = is_hidden ? influence.pixels : sparse_mask_intersect_mask(&subject->total, &influence.pixels);
    const struct mask visible = sparse_mask_flatten(subject->arena, &subject->visible, region.box);
    mask_subtract(&region, &visible);
    const bool is_hidden_mask = is_hidden && subject->feeds_map && subject->mask_icon_count == subject->icon_count;
    if (mask_is_empty(&region) && !is_hidden_mask)
        return;
    g_autofree bool *muted = g_new0(bool, subject->list->sprite_count);
    /* Coincident instances of a mask would each be redundant. */
    influence_mute_ranges(subject->composed, subject->ranges, subject->range_count, subject->feeds_map, muted);
    struct mask changed = frame_difference_compute(subject->arena, subject->composed, nullptr, muted, &region).pixels;
    /* A glow in a lit room works, although it has no darkness to remove. */
    if (is_hidden_mask && mask_is_empty(&changed)) {
        const struct mask total =
            sparse_mask_flatten(subject->arena, &subject->total, subject->composed->required_area);
        changed = frame_difference_compute_latent(subject, muted, &total, &region).pixels;
    }
    struct mask own = sparse_mask_intersect_mask(&subject->total, &changed);
    if (mask_is_empty(&own) && !mask_is_empty(&changed)) {
        own = changed;
        sparse_mask_add(&subject->total, &changed);
    }
    sparse_mask_add(&subject->visible, &own);
}

static void init_empty_subject(struct subject *subject, struct composed_frame *composed,
                               const struct sprite_range *ranges, size_t range_count)
{
    struct arena *arena = arena_create();
    *subject = (struct subject){.composed = composed,
                                .list = composed->list,
                                .graph = composed->graph,
                                .coverage = composed_frame_get_coverage(composed),
                                .ranges = ranges,
                                .range_count = range_count,
                                .arena = arena,
                                .total.arena = arena,
                                .visible.arena = arena,
                                .clipped.arena = arena,
                                .traced_total.arena = arena,
                                .traced_visible.arena = arena};
}

/* Applies the rules that concern the subject as a whole, after its icons are measured. */
static void finish_subject(struct subject *subject)
{
    add_filter_pixels(subject);
    if (!rect_is_empty(subject->clipped.box))
        sparse_mask_subtract(&subject->visible, &subject->clipped);
    add_changed_pixels(subject);
}

void subject_init(struct subject *subject, struct composed_frame *composed, const struct sprite_range *ranges,
                  size_t range_count)
{
    init_empty_subject(subject, composed, ranges, range_count);
    measure_icons(subject);
    finish_subject(subject);
}

/* The result of measuring the icons of a sprite and its descendants. */
struct subtree_pixels {
    struct mask total, visible, clipped;
    size_t icon_count, mask_icon_count;
    bool feeds_map;
};

static void measure_subtree(struct subject *subject, sprite_id id);

static void measure_sprite_and_children(struct subject *subject, sprite_id id)
{
    const struct sprite *sprites = subject->list->sprites;
    if (subject->graph->icon_draws[id] != NO_DRAW)
        measure_icon(subject, subject->graph->icon_draws[id]);
    for (sprite_id child = id + 1; child < sprites[id].subtree_end; child = sprites[child].subtree_end)
        measure_subtree(subject, child);
}

/* Returns null if the pixels of sprite `id` are too far apart to store. */
static const struct subtree_pixels *get_subtree_pixels(struct composed_frame *composed, sprite_id id)
{
    enum { MAX_STORED_PIXELS = 1 << 16 };
    struct coverage *coverage = composed->coverage;
    gpointer stored = nullptr;
    if (!composed->subtree_pixels)
        composed->subtree_pixels = g_hash_table_new(nullptr, nullptr);
    if (g_hash_table_lookup_extended(composed->subtree_pixels, GUINT_TO_POINTER(id), nullptr, &stored))
        return stored;
    struct subject subtree;
    init_empty_subject(&subtree, composed, nullptr, 0);
    measure_sprite_and_children(&subtree, id);
    const struct rect box = rect_union(subtree.total.box, subtree.visible.box);
    if (rect_get_area(box) <= MAX_STORED_PIXELS) {
        const struct subtree_pixels pixels = {sparse_mask_flatten(coverage->arena, &subtree.total, box),
                                              sparse_mask_flatten(coverage->arena, &subtree.visible, box),
                                              sparse_mask_flatten(coverage->arena, &subtree.clipped, box),
                                              subtree.icon_count,
                                              subtree.mask_icon_count,
                                              subtree.feeds_map};
        stored = arena_memdup(coverage->arena, &pixels, sizeof pixels);
    }
    subject_clear(&subtree);
    g_hash_table_insert(composed->subtree_pixels, GUINT_TO_POINTER(id), stored);
    return stored;
}

/* Without stored results, each icon would be measured again for each of its ancestors. */
static void measure_subtree(struct subject *subject, sprite_id id)
{
    const struct sprite *sprite = &subject->list->sprites[id];
    const struct subtree_pixels *pixels = sprite->parent != NO_SPRITE && sprite_has_many_descendants(subject->list, id)
                                              ? get_subtree_pixels(subject->composed, id)
                                              : nullptr;
    if (!pixels) {
        measure_sprite_and_children(subject, id);
        return;
    }
    sparse_mask_add(&subject->total, &pixels->total);
    sparse_mask_add(&subject->visible, &pixels->visible);
    sparse_mask_add(&subject->clipped, &pixels->clipped);
    subject->icon_count += pixels->icon_count;
    subject->mask_icon_count += pixels->mask_icon_count;
    subject->feeds_map |= pixels->feeds_map;
}

struct verdict subject_compute_verdict(struct composed_frame *composed, sprite_id id)
{
    const struct sprite_range range = {id, composed->list->sprites[id].subtree_end};
    struct subject subject;
    init_empty_subject(&subject, composed, &range, 1);
    measure_subtree(&subject, id);
    finish_subject(&subject);
    const struct verdict verdict = subject_get_verdict(&subject);
    subject_clear(&subject);
    return verdict;
}

void subject_clear(struct subject *subject)
{
    sparse_mask_clear(&subject->total);
    sparse_mask_clear(&subject->visible);
    sparse_mask_clear(&subject->clipped);
    traced_pixels_clear(&subject->traced_total);
    traced_pixels_clear(&subject->traced_visible);
    g_clear_pointer(&subject->arena, arena_destroy);
}

struct verdict verdict_from_counts(int64_t total, int64_t visible)
{
    const enum verdict_kind kind = visible == 0 ? VERDICT_HIDDEN : visible == total ? VERDICT_VISIBLE : VERDICT_PARTIAL;
    return (struct verdict){kind, total, visible};
}

struct verdict subject_get_verdict(const struct subject *subject)
{
    return verdict_from_counts(sparse_mask_count(&subject->total), sparse_mask_count(&subject->visible));
}
