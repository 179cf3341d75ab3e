#include "engine/explain/pixel_history.h"

#include "engine/explain/coverage/mask_transform.h"
#include "engine/explain/subject.h"
#include "engine/paint/painter.h"

struct pixel_history_builder {
    const struct render_graph *graph;
    const struct coverage *coverage;
    struct arena *arena;
    struct rect pixel;
    GArray *writes;
    /* For each pass, the region that the pixel depends on; null if one pass's draw calls can affect
     * another's. */
    const struct rect *input_regions;
    /* Maps a sprite to its pass's pixel after its draw call, if should_record_draw. */
    GHashTable *pixels_after;
    sprite_id map_reader; /* the owner of the filter whose map is being collected, or NO_SPRITE */
    /* The passes collected as maps, and the draw calls in `composites`. */
    GHashTable *visited_maps, *visited_composites;
    GArray *composites; /* struct composite_draw, in the order in which they end */
};

/* A draw call that has its own write, and that is omitted before write `first_write`. */
struct composite_draw {
    draw_call_id draw;
    guint first_write;
};

/* The draw calls that composite a pass onto the screen, innermost first. */
struct draw_path {
    draw_call_id draw;
    const struct draw_path *outer;
};

static bool masks_intersect(const struct mask *a, const struct mask *b)
{
    return mask_get_overlap(a, b) != MASK_OVERLAP_NONE;
}

/* Returns why no pixel of `placed` is drawn, or CAUSE_NONE. */
static enum cause_kind get_rejection_cause(const struct pixel_history_builder *builder, draw_call_id id,
                                           const struct mask *placed)
{
    const struct draw_masks masks = coverage_get_draw_masks(builder->coverage, id);
    if (builder->graph->draws[id].is_degenerate)
        return CAUSE_TRANSFORM;
    if (builder->graph->draws[id].is_clipped &&
        mask_get_box_overlap(placed, render_graph_get_clipped_box(builder->graph, id)) == MASK_OVERLAP_NONE)
        return CAUSE_CLIPPED;
    const bool has_spatial_filter = builder->graph->has_spatial_filters && builder->graph->draws[id].source != NO_PASS;
    if (masks_intersect(placed, &masks.drawn) ||
        (has_spatial_filter && masks_intersect(placed, &builder->coverage->visible_masks[id])))
        return CAUSE_NONE;
    if (masks_intersect(placed, &masks.priority_failed))
        return CAUSE_PRIORITY;
    const struct filter_step *step = builder->graph->draws[id].filter_step;
    if (step)
        return filter_traits[step->filter->type].applies_matrix ? CAUSE_ALPHA : CAUSE_MASKED;
    return masks_intersect(placed, &masks.no_destination) ? CAUSE_BLEND : CAUSE_ALPHA;
}

static void add_write(struct pixel_history_builder *builder, const struct draw_path *path, struct rect box)
{
    const struct draw_call *icon_draw = &builder->graph->draws[path->draw];
    struct mask placed = mask_from_blit(builder->arena, &icon_draw->blit, box);
    /* A color matrix can make a transparent pixel visible. */
    const struct draw_masks masks = coverage_get_draw_masks(builder->coverage, path->draw);
    mask_union(&placed, &masks.drawn);
    struct pixel_write pixel_write = {.sprite = icon_draw->sprite,
                                      .reader = builder->map_reader,
                                      .role = builder->map_reader == NO_SPRITE ? WRITE_ROLE_ICON : WRITE_ROLE_MASK};
    for (; path; path = path->outer) {
        /* A blocker works by becoming transparent further along its path. */
        if (pixel_write.cause == CAUSE_NONE &&
            (pixel_write.role == WRITE_ROLE_ICON || icon_draw == &builder->graph->draws[path->draw]))
            pixel_write.cause = get_rejection_cause(builder, path->draw, &placed);
        if (path->outer)
            placed = mask_map_to_target(builder->arena, &builder->graph->draws[path->outer->draw], &placed);
    }
    pixel_write.is_drawn = pixel_write.cause == CAUSE_NONE;
    if (mask_test_bit(&placed, builder->pixel.x0, builder->pixel.y0))
        g_array_append_val(builder->writes, pixel_write);
}

static void collect_writes(struct pixel_history_builder *builder, render_pass_id id, struct rect box,
                           const struct draw_path *outer);

/* `box` is in the coordinates of the target of filter `draw`. */
static void collect_map_writes(struct pixel_history_builder *builder, const struct draw_call *draw, struct rect box)
{
    const struct filter_step *step = draw->filter_step;
    if (!step || step->map_source == NO_PASS ||
        !g_hash_table_add(builder->visited_maps, GUINT_TO_POINTER(step->map_source)))
        return;
    struct pixel_history_builder map_builder = *builder;
    map_builder.map_reader = draw->sprite;
    map_builder.pixel = rect_from_size(((box.x0 + box.x1) >> 1) - step->map.transform.dx,
                                       ((box.y0 + box.y1) >> 1) - step->map.transform.dy, 1, 1);
    collect_writes(&map_builder, step->map_source, map_builder.pixel, nullptr);
}

/* Adds a write for the plane master, or the effect, that draw call `id` composites in `box`. Its
 * members are the writes from index `first_write` on. */
static void add_composite_write(struct pixel_history_builder *builder, draw_call_id id, struct rect box,
                                guint first_write)
{
    const struct draw_call *draw = &builder->graph->draws[id];
    const bool is_master = builder->graph->list->sprites[draw->sprite].removal_cause == CAUSE_PLANE_MASTER;
    const bool has_members = builder->writes->len > first_write;
    const struct mask drawn = coverage_get_draw_masks(builder->coverage, id).drawn;
    const bool is_drawn = mask_get_box_overlap(&drawn, box) != MASK_OVERLAP_NONE;
    /* A render target is drawn in two steps, of which the inner one applies the style. */
    if (draw->kind != DRAW_PASS || builder->graph->passes[draw->source].kind == PASS_RENDER_TARGET ||
        (has_members ? !is_master : !is_drawn))
        return;
    const struct pixel_write pixel_write = {.sprite = draw->sprite,
                                            .reader = builder->map_reader,
                                            .role = is_master ? WRITE_ROLE_PLANE_MASTER : WRITE_ROLE_EFFECT,
                                            .is_drawn = true};
    g_array_append_val(builder->writes, pixel_write);
    if (g_hash_table_add(builder->visited_composites, GUINT_TO_POINTER(id)))
        g_array_append_vals(builder->composites, &(struct composite_draw){id, first_write}, 1);
}

static void collect_writes(struct pixel_history_builder *builder, render_pass_id id, struct rect box,
                           const struct draw_path *outer)
{
    const struct render_graph *graph = builder->graph;
    const struct render_pass *pass = &graph->passes[id];
    for (draw_call_id i = pass->first_draw; i < pass->end_draw; i++) {
        const struct rect drawn = rect_intersect(graph->boxes[i], box);
        const struct draw_call *draw = &graph->draws[i];
        const struct draw_path path = {i, outer};
        if (rect_is_empty(drawn))
            continue;
        if (draw->source == NO_PASS) {
            add_write(builder, &path, drawn);
            continue;
        }
        const guint first_write = builder->writes->len;
        collect_writes(builder, draw->source, blit_transform_get_source_box(&draw->blit.transform, drawn), &path);
        collect_map_writes(builder, draw, drawn);
        add_composite_write(builder, i, drawn, first_write);
    }
}

/* Returns whether draw call `id` is an icon in a pass of which only one pixel is required. */
static bool should_record_draw(void *context, draw_call_id id)
{
    const struct pixel_history_builder *builder = context;
    const struct draw_call *draw = &builder->graph->draws[id];
    return draw->kind == DRAW_ICON &&
           (draw->target == render_graph_get_screen_pass(builder->graph) ||
            (builder->input_regions && rect_get_area(builder->input_regions[draw->target]) == 1));
}

static void record_pixel_after_draw(void *context, const struct draw_event *event)
{
    const struct pixel_history_builder *builder = context;
    const struct draw_call *draw = &builder->graph->draws[event->draw];
    const struct rect pixel = builder->input_regions ? builder->input_regions[draw->target] : builder->pixel;
    if (rect_contains_rect(event->target.box, pixel))
        g_hash_table_insert(builder->pixels_after, GUINT_TO_POINTER(draw->sprite),
                            GUINT_TO_POINTER(*surface_get_pixel(&event->target, pixel.x0, pixel.y0)));
}

static uint32_t paint_pixel(const struct render_graph *graph, struct rect pixel, const struct paint_options *options)
{
    uint32_t color = 0;
    paint_screen(graph, &(struct surface){pixel, 1, &color}, options);
    return color;
}

/* One draw call that substitutes for all those of its pass up to and including itself. */
struct replay_checkpoint {
    draw_call_id draw;
    struct rect input_region;
    uint32_t pixel;
};

static bool is_checkpoint_draw(void *context, draw_call_id id)
{
    return id == ((const struct replay_checkpoint *)context)->draw;
}

static void restore_checkpoint(void *context, const struct draw_event *event)
{
    struct surface target = event->target;
    surface_fill(&target, ((const struct replay_checkpoint *)context)->pixel);
}

/* State for repainting the screen repeatedly, with one write fewer each time. */
struct history_replay {
    /* Has its own copy of the passes, whose draw calls are removed from the end. */
    struct render_graph graph;
    bool *muted;
};

/* Repainting many overlapping sprites from the first for each of them would take quadratic time. */
static uint32_t paint_from_checkpoint(struct history_replay *replay, struct rect pixel,
                                      struct replay_checkpoint checkpoint)
{
    const struct draw_call *draws = replay->graph.draws;
    struct render_pass *pass = &replay->graph.passes[draws[checkpoint.draw].target];
    while (pass->end_draw > checkpoint.draw + 1 && draws[pass->end_draw - 1].kind == DRAW_ICON &&
           (replay->muted[draws[pass->end_draw - 1].sprite] ||
            !rect_overlaps(replay->graph.boxes[pass->end_draw - 1], checkpoint.input_region)))
        pass->end_draw--;
    const draw_call_id first = pass->first_draw;
    const struct paint_observer observer = {is_checkpoint_draw, nullptr, restore_checkpoint, &checkpoint};
    pass->first_draw = checkpoint.draw;
    const uint32_t color =
        paint_pixel(&replay->graph, pixel, &(struct paint_options){.observer = &observer, .muted = replay->muted});
    pass->first_draw = first;
    return color;
}

/* The effect of a group's member on the screen can be found only by painting without the later
 * members. */
static uint32_t compute_color_after(const struct pixel_history_builder *builder, struct history_replay *replay,
                                    const struct pixel_write *pixel_write)
{
    const struct render_graph *graph = builder->graph;
    const sprite_id sprite = pixel_write->sprite;
    gpointer recorded;
    if (pixel_write->role != WRITE_ROLE_ICON ||
        !g_hash_table_lookup_extended(builder->pixels_after, GUINT_TO_POINTER(sprite), nullptr, &recorded))
        return paint_pixel(&replay->graph, builder->pixel, &(struct paint_options){.muted = replay->muted});
    const draw_call_id draw = graph->icon_draws[sprite];
    if (!builder->input_regions || graph->draws[draw].target == render_graph_get_screen_pass(graph))
        return GPOINTER_TO_UINT(recorded);
    return paint_from_checkpoint(replay, builder->pixel,
                                 (struct replay_checkpoint){draw, builder->input_regions[graph->draws[draw].target],
                                                            GPOINTER_TO_UINT(recorded)});
}

static void compute_colors(const struct pixel_history_builder *builder)
{
    const struct render_graph *graph = builder->graph;
    g_autofree bool *muted = g_new0(bool, graph->list->sprite_count);
    g_autofree struct render_pass *passes = g_memdup2(graph->passes, graph->pass_count * sizeof *passes);
    struct history_replay replay = {*graph, muted};
    g_autofree struct rect *boxes = g_memdup2(graph->boxes, graph->draw_count * sizeof *boxes);
    replay.graph.passes = passes;
    replay.graph.boxes = boxes;
    for (guint i = builder->writes->len; i-- > 0;) {
        struct pixel_write *pixel_write = &g_array_index(builder->writes, struct pixel_write, i);
        muted[pixel_write->sprite] = false;
        pixel_write->color_after = color_unpremultiply(compute_color_after(builder, &replay, pixel_write));
        muted[pixel_write->sprite] = true;
        for (guint j = 0; j < builder->composites->len; j++) {
            const struct composite_draw *composite = &g_array_index(builder->composites, struct composite_draw, j);
            if (composite->first_write == i)
                boxes[composite->draw] = (struct rect){};
        }
    }
}

static bool has_repeated_sprite(const struct pixel_history_builder *builder)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(nullptr, nullptr);
    for (guint i = 0; i < builder->writes->len; i++) {
        const struct pixel_write *pixel_write = &g_array_index(builder->writes, struct pixel_write, i);
        if (!g_hash_table_add(seen, GUINT_TO_POINTER(pixel_write->sprite)))
            return true;
    }
    return false;
}

/* Returns whether omitting a write can change the result of an earlier write in its pass. */
static bool has_feedback(const struct pixel_history_builder *builder)
{
    const struct render_graph *graph = builder->graph;
    if (graph->has_priority_tests)
        return true;
    if (!graph->list->render_targets)
        return false;
    for (render_pass_id id = 0; id < graph->pass_count; id++)
        if (graph->passes[id].first_map_reader != NO_DRAW)
            return true;
    return graph->has_spatial_filters || has_repeated_sprite(builder);
}

struct pixel_history pixel_history_create(struct composed_frame *composed, int x, int y)
{
    g_autoptr(GHashTable) pixels_after = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GHashTable) visited_maps = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GHashTable) visited_composites = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GArray) composites = g_array_new(FALSE, FALSE, sizeof(struct composite_draw));
    const struct render_graph *graph = composed->graph;
    struct pixel_history_builder builder = {.graph = graph,
                                            .coverage = composed_frame_get_coverage(composed),
                                            .arena = arena_create(),
                                            .pixel = rect_from_size(x, y, 1, 1),
                                            .writes = g_array_new(FALSE, FALSE, sizeof(struct pixel_write)),
                                            .pixels_after = pixels_after,
                                            .map_reader = NO_SPRITE,
                                            .visited_maps = visited_maps,
                                            .visited_composites = visited_composites,
                                            .composites = composites};
    collect_writes(&builder, render_graph_get_screen_pass(graph), builder.pixel, nullptr);
    g_autofree struct rect *input_regions =
        has_feedback(&builder)
            ? nullptr
            : render_graph_get_input_regions(graph, render_graph_get_screen_pass(graph), builder.pixel);
    builder.input_regions = input_regions;
    struct priority_screen priority;
    const struct paint_observer observer = {should_record_draw, nullptr, record_pixel_after_draw, &builder};
    const uint32_t color =
        paint_pixel(graph, builder.pixel, &(struct paint_options){.observer = &observer, .priority = &priority});
    const struct pixel_history history = {color_unpremultiply(color), *priority_screen_get_cell(&priority, x, y),
                                          builder.writes};
    g_free(priority.values);
    compute_colors(&builder);
    arena_destroy(builder.arena);
    return history;
}

void pixel_history_destroy(struct pixel_history *history)
{
    g_clear_pointer(&history->writes, g_array_unref);
}
