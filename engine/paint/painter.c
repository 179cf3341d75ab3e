#include "engine/paint/painter.h"

#include "engine/render_list/sprite_lookup.h"

#include <string.h>

struct painter {
    const struct render_graph *graph;
    const struct paint_options *options;
    const struct rect *input_regions;
    struct surface *surfaces; /* per pass: allocated from its first reader until its last */
    uint32_t *remaining_readers;
    bool *is_alias; /* per pass: its surface shares the pixels of the source of its only draw call */
    struct priority_screen priority;
};

static struct rect get_background_box(const struct world *world)
{
    const int32_t *camera = world->settings.screen.camera;
    const struct background_image *background = world->background;
    return background ? rect_from_size(-camera[0], -camera[1], background->width, background->height) : (struct rect){};
}

static const uint8_t *get_background_priority(const struct world *world, int x, int y)
{
    const int32_t *camera = world->settings.screen.camera;
    return world->background->priority + (size_t)(y + camera[1]) * (size_t)world->background->width +
           (size_t)(x + camera[0]);
}

static bool row_has_control(const struct world *world, struct rect columns, int y)
{
    const uint8_t *row = get_background_priority(world, columns.x0, y);
    for (int x = 0; x < rect_get_width(columns); x++)
        if (row[x] <= PRIORITY_LAST_CONTROL)
            return true;
    return false;
}

/* Extends `box` downward to include every row from which a control line takes its priority. */
static struct rect extend_to_priority_source_rows(const struct world *world, struct rect box)
{
    const struct rect background = get_background_box(world);
    const struct rect clipped = rect_intersect(box, background);
    if (rect_is_empty(clipped) || !world->background->priority)
        return box;
    while (box.y1 <= background.y1 && row_has_control(world, clipped, box.y1 - 1)) {
        /* A control line that reaches the bottom of both the background and the screen has no
         * priority below it. */
        if (box.y1 == background.y1 && box.y1 >= world->settings.screen.height)
            break;
        box.y1++;
    }
    return box;
}

struct priority_screen paint_create_priority_screen(const struct world *world, struct rect box)
{
    struct priority_screen screen = {.box = extend_to_priority_source_rows(world, box)};
    screen.values = g_malloc((size_t)rect_get_area(screen.box) + 1);
    memset(screen.values, PRIORITY_BACKGROUND, (size_t)rect_get_area(screen.box));
    const struct rect clipped = rect_intersect(screen.box, get_background_box(world));
    for (int y = clipped.y0; y < clipped.y1 && world->background->priority; y++)
        memcpy(priority_screen_get_cell(&screen, clipped.x0, y), get_background_priority(world, clipped.x0, y),
               (size_t)rect_get_width(clipped));
    return screen;
}

static void test_priority(struct painter *painter, int priority, struct surface *colored, struct mask *priority_failed)
{
    const struct rect box = rect_intersect(colored->box, painter->priority.box);
    for (int y = box.y0; y < box.y1; y++) {
        uint32_t *pixel = surface_get_pixel(colored, box.x0, y);
        for (int x = box.x0; x < box.x1; x++, pixel++) {
            if (color_get_alpha(*pixel) == 0 || priority_plot_pixel(&painter->priority, x, y, priority))
                continue;
            *pixel = 0;
            if (priority_failed->bits)
                mask_set_bit(priority_failed, x, y);
        }
    }
}

/* Tints and transforms the source separately, so that it can be priority-tested and observed before
 * it is blended. */
static void draw_via_scratch(struct painter *painter, struct draw_event *event, const struct paint_observer *observer)
{
    const int priority = painter->graph->draws[event->draw].priority;
    const struct blit *blit = &event->blit;
    struct surface scratch = {};
    if (blit->surface && blit_is_simple(blit) && blit->tint.multiply == COLOR_WHITE && priority == PRIORITY_NONE) {
        const struct surface translated = surface_translate(blit->surface, blit->transform.dx, blit->transform.dy);
        event->colored = surface_subview(&translated, event->target.box);
    } else {
        struct blit overlay_blit = *blit;
        overlay_blit.blend = BLEND_OVERLAY;
        event->colored = scratch = surface_create(event->target.box);
        blit_draw(&overlay_blit, &event->colored);
    }
    g_autoptr(arena_type) arena = observer && priority != PRIORITY_NONE ? arena_create() : nullptr;
    struct mask priority_failed = arena ? mask_create(arena, event->colored.box) : (struct mask){};
    if (priority != PRIORITY_NONE) {
        test_priority(painter, priority, &event->colored, &priority_failed);
        event->priority_failed = &priority_failed;
    }
    if (observer && observer->before_blend)
        observer->before_blend(observer->context, event);
    blit_draw(&(struct blit){.surface = &event->colored, .tint.multiply = COLOR_WHITE, .blend = blit->blend},
              &event->target);
    if (observer)
        observer->after_blend(observer->context, event);
    event->priority_failed = nullptr;
    surface_destroy(&scratch);
}

static bool should_run_draw(const struct painter *painter, draw_call_id id)
{
    const struct draw_call *draw = &painter->graph->draws[id];
    const bool *muted = painter->options->muted;
    if (draw->is_clipped &&
        !rect_overlaps(render_graph_get_clipped_box(painter->graph, id), painter->input_regions[draw->target]))
        return false;
    return !draw->is_degenerate && !(muted && draw_call_is_icon(draw) && muted[draw->sprite]) &&
           (draw->source == NO_PASS || draw->filter_step || !rect_is_empty(painter->input_regions[draw->source]));
}

static void paint_pass(struct painter *painter, render_pass_id pass_id, struct surface *target);

static const struct surface *acquire_surface(struct painter *painter, render_pass_id pass_id);

/* A render target and each relay of it only copy a surface, so most passes of a lit screen need no pixels of their own.
 * Returns false if `pass_id` must be painted. */
static bool try_alias_surface(struct painter *painter, render_pass_id pass_id)
{
    const struct render_pass *pass = &painter->graph->passes[pass_id];
    if (pass->end_draw - pass->first_draw != 1)
        return false;
    const struct draw_call *draw = &painter->graph->draws[pass->first_draw];
    const struct paint_observer *observer = painter->options->observer;
    const struct rect region = painter->input_regions[pass_id];
    const int dx = draw->blit.transform.dx, dy = draw->blit.transform.dy;
    if (!draw_call_is_plain_copy(draw) || rect_is_empty(region) || !should_run_draw(painter, pass->first_draw) ||
        !rect_contains_rect(painter->graph->boxes[pass->first_draw], region) ||
        !rect_contains_rect(rect_translate(painter->input_regions[draw->source], dx, dy), region))
        return false;
    const bool is_observed = observer && observer->should_observe(observer->context, pass->first_draw);
    if (is_observed && !painter->options->ignores_copy_targets)
        return false;
    const struct surface source = surface_translate(acquire_surface(painter, draw->source), dx, dy);
    const struct surface alias = surface_subview(&source, region);
    if (is_observed) {
        struct draw_event event = {pass->first_draw, draw->blit, .colored = alias, .target = alias};
        event.blit.surface = &painter->surfaces[draw->source];
        observer->before_blend(observer->context, &event);
        observer->after_blend(observer->context, &event);
    }
    painter->surfaces[pass_id] = alias;
    return painter->is_alias[pass_id] = true;
}

static const struct surface *acquire_surface(struct painter *painter, render_pass_id pass_id)
{
    struct surface *surface = &painter->surfaces[pass_id];
    if (!surface->pixels && !try_alias_surface(painter, pass_id)) {
        *surface = surface_create(painter->input_regions[pass_id]);
        paint_pass(painter, pass_id, surface);
    }
    return surface;
}

static void release_surface(struct painter *painter, render_pass_id pass_id)
{
    if (pass_id == NO_PASS || --painter->remaining_readers[pass_id] > 0)
        return;
    if (!painter->is_alias[pass_id]) {
        surface_destroy(&painter->surfaces[pass_id]);
        return;
    }
    painter->surfaces[pass_id] = (struct surface){};
    painter->is_alias[pass_id] = false;
    release_surface(painter, painter->graph->draws[painter->graph->passes[pass_id].first_draw].source);
}

/* A filter is the only draw call of its pass, so it writes directly to the target. */
static void run_filter(struct painter *painter, struct draw_event *event, const struct paint_observer *observer)
{
    const struct filter_step *step = painter->graph->draws[event->draw].filter_step;
    struct surface map = {}, scratch = {};
    if (step->map.cel) {
        map = scratch = surface_create(event->target.box);
        blit_draw(&step->map, &map);
    } else if (step->map_source != NO_PASS) {
        map = surface_translate(acquire_surface(painter, step->map_source), step->map.transform.dx,
                                step->map.transform.dy);
    }
    filter_apply(step->filter, &step->geometry, event->blit.surface,
                 step->map.cel || step->map_source != NO_PASS ? &map : nullptr, &event->target);
    event->colored = event->target;
    if (observer && observer->before_blend)
        observer->before_blend(observer->context, event);
    if (observer)
        observer->after_blend(observer->context, event);
    surface_destroy(&scratch);
    release_surface(painter, step->map_source);
}

/* Unlike the box of the pass, the result excludes what its draw calls' clips remove. */
static struct rect get_drawn_box(const struct render_graph *graph, render_pass_id pass_id)
{
    struct rect box = {};
    for (draw_call_id id = graph->passes[pass_id].first_draw; id < graph->passes[pass_id].end_draw; id++)
        box = rect_union(box, graph->draws[id].is_clipped ? render_graph_get_clipped_box(graph, id) : graph->boxes[id]);
    return box;
}

static void run_draw(struct painter *painter, draw_call_id id, struct surface *target)
{
    const struct draw_call *draw = &painter->graph->draws[id];
    const struct paint_observer *observer = painter->options->observer;
    if (observer && !observer->should_observe(observer->context, id))
        observer = nullptr;
    struct surface clipped_target;
    if (draw->is_clipped) {
        clipped_target = surface_subview(target, render_graph_get_clipped_box(painter->graph, id));
        target = &clipped_target;
    }
    struct blit blit = draw->blit;
    if (draw->source != NO_PASS)
        blit.surface = acquire_surface(painter, draw->source);
    struct surface drawn_source;
    if (draw->source != NO_PASS && blit.transform.clamps_to_edge) {
        drawn_source = surface_subview(blit.surface, get_drawn_box(painter->graph, draw->source));
        blit.surface = &drawn_source;
    }
    if (observer || draw->filter_step || draw->priority != PRIORITY_NONE) {
        struct draw_event event = {
            .draw = id, .blit = blit, .target = surface_subview(target, painter->graph->boxes[id])};
        (draw->filter_step ? run_filter : draw_via_scratch)(painter, &event, observer);
    } else {
        blit_draw(&blit, target);
    }
    release_surface(painter, draw->source);
}

static void paint_pass(struct painter *painter, render_pass_id pass_id, struct surface *target)
{
    const struct render_graph *graph = painter->graph;
    const struct rect box = target->box;
    const struct mask *visible_masks = painter->options->visible_masks;
    for (draw_call_id id = graph->passes[pass_id].first_draw; id < graph->passes[pass_id].end_draw; id++)
        if ((!visible_masks || visible_masks[id].bits) && rect_overlaps(graph->boxes[id], box) &&
            should_run_draw(painter, id))
            run_draw(painter, id, target);
}

static bool is_draw_needed(const struct painter *painter, draw_call_id id)
{
    const struct render_graph *graph = painter->graph;
    return rect_overlaps(graph->boxes[id], painter->input_regions[graph->draws[id].target]) &&
           should_run_draw(painter, id);
}

static void count_readers(struct painter *painter)
{
    const struct draw_call *draws = painter->graph->draws;
    for (render_pass_id i = 0; i < painter->graph->pass_count; i++) {
        const struct render_pass *pass = &painter->graph->passes[i];
        for (draw_call_id id = pass->first_reader; id != NO_DRAW; id = draws[id].next_reader)
            painter->remaining_readers[i] += is_draw_needed(painter, id);
        for (draw_call_id id = pass->first_map_reader; id != NO_DRAW; id = draws[id].filter_step->next_map_reader)
            painter->remaining_readers[i] += is_draw_needed(painter, id);
    }
}

static void paint_background(const struct world *world, struct surface *target)
{
    surface_fill(target, color_premultiply(world->settings.screen.background));
    if (!world->background || !world->background->visual)
        return;
    const struct rect box = get_background_box(world);
    blit_draw(&(struct blit){.cel = world->background->visual,
                             .transform = {.dx = box.x0, .dy = box.y0},
                             .tint.multiply = COLOR_WHITE},
              target);
}

static struct rect get_priority_test_box(const struct render_graph *graph, const struct rect *input_regions)
{
    struct rect box = {};
    for (render_pass_id pass_id = 0; pass_id < graph->pass_count; pass_id++)
        if (graph->passes[pass_id].is_priority_tested)
            box = rect_union(box, input_regions[pass_id]);
    return box;
}

static void run_graph(const struct render_graph *graph, render_pass_id output_pass, struct surface *target,
                      const struct paint_options *options)
{
    const struct world *world = graph->list->world;
    g_autofree struct rect *input_regions = render_graph_get_input_regions(graph, output_pass, target->box);
    g_autofree struct surface *surfaces = g_new0(struct surface, graph->pass_count);
    g_autofree uint32_t *remaining_readers = g_new0(uint32_t, graph->pass_count);
    g_autofree bool *is_alias = g_new0(bool, graph->pass_count);
    struct painter painter = {graph, options, input_regions, surfaces, remaining_readers, is_alias, {{0}, nullptr}};
    count_readers(&painter);
    if (graph->has_priority_tests || options->priority)
        painter.priority = paint_create_priority_screen(world, get_priority_test_box(graph, input_regions));
    if (output_pass == render_graph_get_screen_pass(graph))
        paint_background(world, target);
    paint_pass(&painter, output_pass, target);
    for (render_pass_id pass_id = 0; pass_id < graph->pass_count; pass_id++)
        if (!is_alias[pass_id])
            surface_destroy(&surfaces[pass_id]);
    if (options->priority)
        *options->priority = painter.priority;
    else
        g_free(painter.priority.values);
}

void paint_screen(const struct render_graph *graph, struct surface *target, const struct paint_options *options)
{
    const struct world *world = graph->list->world;
    if (rect_is_empty(target->box) && !options->priority)
        return;
    /* A control line takes the priority that earlier sprites wrote below it, so those rows are
     * painted too. */
    struct rect box = target->box;
    if (graph->requires_single_band)
        box = rect_union(box, settings_get_screen_box(&world->settings));
    else if (graph->has_priority_tests)
        box.y1 = MAX(box.y1, MIN(extend_to_priority_source_rows(world, box).y1, world->settings.screen.height));
    if (rect_equal(box, target->box)) {
        run_graph(graph, render_graph_get_screen_pass(graph), target, options);
        return;
    }
    struct surface expanded = surface_create(box);
    run_graph(graph, render_graph_get_screen_pass(graph), &expanded, options);
    surface_copy(target, &expanded);
    surface_destroy(&expanded);
}

void paint_isolated_pass(const struct render_graph *graph, render_pass_id pass_id, struct surface *target,
                         const struct paint_options *options)
{
    surface_fill(target, 0);
    struct surface clipped = surface_subview(target, graph->passes[pass_id].box);
    if (!rect_is_empty(clipped.box))
        run_graph(graph, pass_id, &clipped, options);
}

/* The filter passes of one sprite are consecutive. */
static bool check_filter_pixels(const struct render_graph *graph, const struct rect *input_regions, GError **error)
{
    int filter_count = 0;
    int64_t pixel_count = 0;
    for (render_pass_id id = 0; id < graph->pass_count; id++) {
        const struct render_pass *pass = &graph->passes[id];
        if (pass->kind != PASS_FILTER) {
            pixel_count = filter_count = 0;
            continue;
        }
        pixel_count += rect_get_area(rect_intersect(input_regions[id], pass->content_bounds));
        if (++filter_count > LIMIT_UNRESTRICTED_FILTERS && pixel_count > LIMIT_FILTER_PIXELS)
            return render_list_set_limit_error(graph->list, pass->owner,
                                               "has a long list of filters that output too many pixels",
                                               LIMIT_FILTER_PIXELS, error);
    }
    return true;
}

bool paint_check_size(const struct render_graph *graph, struct rect area, GError **error)
{
    if (graph->pass_count == 1)
        return true;
    g_autofree struct rect *input_regions =
        render_graph_get_input_regions(graph, render_graph_get_screen_pass(graph), area);
    /* A group's surface is live while its parent is painted; a render target may be live until the
     * end. */
    g_autofree int64_t *nested_pixels = g_new0(int64_t, graph->pass_count);
    int64_t persistent_pixels = 0;
    for (render_pass_id id = render_graph_get_screen_pass(graph); id-- > 0;) {
        const struct render_pass *pass = &graph->passes[id];
        if (pass->kind == PASS_RENDER_TARGET)
            persistent_pixels += rect_get_area(input_regions[id]);
        else if (pass->first_reader != NO_DRAW)
            nested_pixels[id] =
                rect_get_area(input_regions[id]) + nested_pixels[graph->draws[pass->first_reader].target];
        if (persistent_pixels + nested_pixels[id] > LIMIT_PIXELS)
            return render_list_set_limit_error(graph->list, pass->owner, "needs too many surface pixels", LIMIT_PIXELS,
                                               error);
    }
    return check_filter_pixels(graph, input_regions, error);
}

int paint_get_band_height(struct rect area)
{
    enum { BAND_PIXELS = 1 << 20, MIN_ROWS = 32 };
    return MAX(BAND_PIXELS / MAX(rect_get_width(area), 1), MIN_ROWS);
}

struct rect paint_get_band(struct rect area, int y)
{
    return (struct rect){area.x0, y, area.x1, MIN(y + paint_get_band_height(area), area.y1)};
}
