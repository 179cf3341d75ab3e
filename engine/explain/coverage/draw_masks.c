#include "engine/explain/coverage/draw_masks.h"

#include "engine/base/parallel.h"
#include "engine/explain/coverage/mask_transform.h"
#include "engine/paint/painter.h"

enum { OPAQUE = 255 };

struct mask_builder {
    const struct render_graph *graph;
    const struct rect *input_regions;
    struct arena *arena;
    struct draw_masks **masks;
    GMutex *lock;          /* guards the arena and the masks, since bands run in parallel */
    struct arena *scratch; /* for one draw event */
    /* For the current draw event: where a black result would be caused by it. */
    struct mask darkenable;
};

static bool requires_painting(const struct draw_call *draw)
{
    return !draw->blit.cel || draw->priority != PRIORITY_NONE || draw_call_get_blend_traits(draw)->preserves_alpha;
}

static inline bool can_use_cel_masks(const struct draw_call *draw)
{
    const struct blit *blit = &draw->blit;
    const uint32_t alpha = color_get_alpha(blit->tint.multiply);
    return draw->is_degenerate || (!requires_painting(draw) && !draw->is_clipped && blit_is_simple(blit) &&
                                   (alpha == 0 || alpha == OPAQUE || blit->cel->has_binary_alpha));
}

struct cel_masks cel_masks_from_draw(const struct draw_call *draw)
{
    static const struct mask empty = {{0}, nullptr};
    const struct cel *cel = draw->blit.cel;
    const uint32_t alpha = color_get_alpha(draw->blit.tint.multiply);
    if (draw->is_degenerate || !can_use_cel_masks(draw))
        return (struct cel_masks){&empty, &empty, &empty, &empty};
    const struct mask *opaque = alpha == OPAQUE ? &cel->opaque_mask : &empty;
    return (struct cel_masks){.drawn = alpha == 0 ? &empty : &cel->alpha_mask,
                              .occludes = draw_call_get_blend_traits(draw)->replaces_color ? opaque : &empty,
                              .opaque = opaque,
                              .zero_alpha = alpha == 0 ? &cel->alpha_mask : &empty};
}

/* A mask is allocated only when its first pixel is set. */
static void add_to_draw_mask(struct mask_builder *builder, draw_call_id id, struct mask *draw_mask,
                             const struct mask *pixels)
{
    if (mask_is_empty(pixels))
        return;
    g_mutex_lock(builder->lock);
    if (!draw_mask->bits)
        *draw_mask =
            mask_create(builder->arena, rect_intersect(builder->graph->boxes[id],
                                                       builder->input_regions[builder->graph->draws[id].target]));
    mask_union(draw_mask, pixels);
    g_mutex_unlock(builder->lock);
}

static void record_zero_alpha(struct mask_builder *builder, const struct draw_event *event,
                              const struct mask *alpha_mask)
{
    const struct tint *tint = &event->blit.tint;
    const struct filter_step *step = builder->graph->draws[event->draw].filter_step;
    if (step ? !filter_traits[step->filter->type].is_pointwise
             : !tint->matrix && color_get_alpha(tint->multiply) == OPAQUE)
        return;
    struct mask zero_alpha = mask_from_blit(builder->scratch, &event->blit, event->colored.box);
    mask_subtract(&zero_alpha, alpha_mask);
    if (event->priority_failed)
        mask_subtract(&zero_alpha, event->priority_failed);
    add_to_draw_mask(builder, event->draw, &builder->masks[event->draw]->zero_alpha, &zero_alpha);
}

static struct mask mask_from_color(struct arena *arena, const struct surface *surface, uint32_t rgb)
{
    struct mask mask = mask_create(arena, surface->box);
    mask_add_rgb(&mask, surface->pixels, surface->stride, surface->box, rgb);
    return mask;
}

/* A pixel that was already black counts as darkened only by a source color that would make any
 * color black. */
static struct mask find_darkenable(struct mask_builder *builder, const struct draw_event *event,
                                   const struct mask *drawn, const struct mask *opaque)
{
    struct arena *arena = builder->scratch;
    const struct mask black = mask_from_color(arena, &event->target, 0);
    const struct mask extreme =
        mask_from_color(arena, &event->colored, blend_traits[event->blit.blend].identity_rgb ^ RGB_BITS);
    const struct mask blackening = mask_intersect(arena, &extreme, opaque);
    struct mask darkenable = mask_crop(arena, drawn, drawn->box);
    mask_subtract(&darkenable, &black);
    mask_union(&darkenable, &blackening);
    add_to_draw_mask(builder, event->draw, &builder->masks[event->draw]->blackens, &blackening);
    return darkenable;
}

static void record_before_draw(void *context, const struct draw_event *event)
{
    struct mask_builder *builder = context;
    struct arena *scratch = builder->scratch = arena_create();
    const draw_call_id id = event->draw;
    struct draw_masks *masks = builder->masks[id];
    const struct blend_traits *blend = &blend_traits[event->blit.blend];

    struct mask drawn = mask_from_surface(scratch, &event->colored, 1);
    struct mask opaque = mask_from_surface(scratch, &event->colored, OPAQUE);
    record_zero_alpha(builder, event, &drawn);
    if (event->priority_failed)
        add_to_draw_mask(builder, id, &masks->priority_failed, event->priority_failed);
    if (blend->preserves_alpha) {
        const struct mask destination = mask_from_surface(scratch, &event->target, 1);
        struct mask no_destination = drawn;
        drawn = mask_intersect(scratch, &drawn, &destination);
        opaque = mask_intersect(scratch, &opaque, &destination);
        mask_subtract(&no_destination, &destination);
        add_to_draw_mask(builder, id, &masks->no_destination, &no_destination);
    }
    add_to_draw_mask(builder, id, &masks->drawn, &drawn);
    if (!blend->replaces_color) {
        const struct mask blend_identity = mask_from_color(scratch, &event->colored, blend->identity_rgb);
        add_to_draw_mask(builder, id, &masks->blend_identity, &blend_identity);
    }
    if (blend->darkens)
        builder->darkenable = find_darkenable(builder, event, &drawn, &opaque);
    else
        add_to_draw_mask(builder, id, blend->preserves_alpha ? &masks->occludes : &masks->opaque, &opaque);
}

static void record_after_draw(void *context, const struct draw_event *event)
{
    struct mask_builder *builder = context;
    if (blend_traits[event->blit.blend].darkens) {
        const struct mask black = mask_from_color(builder->scratch, &event->target, 0);
        const struct mask darkened = mask_intersect(builder->scratch, &black, &builder->darkenable);
        add_to_draw_mask(builder, event->draw, &builder->masks[event->draw]->occludes, &darkened);
    }
    g_clear_pointer(&builder->scratch, arena_destroy);
}

/* Returns the only draw call of the source of `draw` if `draw` has the same masks, and otherwise NO_DRAW. */
static draw_call_id find_copied_draw(const struct render_graph *graph, const struct draw_call *draw)
{
    const struct render_pass *source = draw_call_is_plain_copy(draw) ? &graph->passes[draw->source] : nullptr;
    if (!source || source->end_draw - source->first_draw != 1)
        return NO_DRAW;
    const struct draw_call *copied = &graph->draws[source->first_draw];
    return copied->source != NO_PASS && !copied->is_degenerate && copied->blit.blend <= BLEND_OVERLAY
               ? source->first_draw
               : NO_DRAW;
}

static void copy_draw_masks(struct mask_builder *builder, draw_call_id id)
{
    const struct draw_call *draw = &builder->graph->draws[id];
    const draw_call_id copied = find_copied_draw(builder->graph, draw);
    const struct draw_masks *masks = copied == NO_DRAW ? nullptr : builder->masks[copied];
    if (!masks)
        return;
    const struct rect box = rect_intersect(builder->graph->boxes[id], builder->input_regions[draw->target]);
    const struct mask *const sources[] = {&masks->drawn, &masks->opaque};
    struct mask *const targets[] = {&builder->masks[id]->drawn, &builder->masks[id]->opaque};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        const struct mask mask = mask_translate(sources[i], draw->blit.transform.dx, draw->blit.transform.dy);
        if (mask.bits)
            *targets[i] = rect_equal(mask.box, box) ? mask : mask_crop(builder->arena, &mask, box);
    }
}

static bool should_observe_draw(void *context, draw_call_id id)
{
    const struct render_graph *graph = ((const struct mask_builder *)context)->graph;
    return requires_painting(&graph->draws[id]) && find_copied_draw(graph, &graph->draws[id]) == NO_DRAW;
}

/* The masks of a cel that is only transformed or tinted do not depend on the destination. */
static void record_isolated_draw(struct mask_builder *builder, draw_call_id id, struct rect box)
{
    for (struct rect band = paint_get_band(box, box.y0); !rect_is_empty(band); band = paint_get_band(box, band.y1)) {
        struct draw_event event = {.draw = id, .blit = builder->graph->draws[id].blit};
        struct blit isolated = event.blit;
        isolated.blend = BLEND_OVERLAY;
        event.colored = surface_create(band);
        blit_draw(&isolated, &event.colored);
        record_before_draw(builder, &event);
        record_after_draw(builder, &event);
        surface_destroy(&event.colored);
    }
}

struct band_job {
    const struct mask_builder *builder;
    struct rect box;
    int rows_per_band;
    const struct surface *painted_area; /* covers the box, or else has no pixels */
};

static void record_band(void *context, size_t index)
{
    const struct band_job *job = context;
    struct mask_builder builder = *job->builder;
    const struct paint_observer observer = {should_observe_draw, record_before_draw, record_after_draw, &builder};
    struct rect box = job->box;
    box.y0 += (int)index * job->rows_per_band;
    box.y1 = MIN(box.y0 + job->rows_per_band, box.y1);
    const bool is_retained = job->painted_area->pixels != nullptr;
    struct surface band = is_retained ? surface_subview(job->painted_area, box) : surface_create(box);
    paint_screen(builder.graph, &band, &(struct paint_options){.observer = &observer, .ignores_copy_targets = true});
    if (!is_retained)
        surface_destroy(&band);
}

static struct surface record_by_painting(const struct mask_builder *builder, struct rect box)
{
    enum { MAX_RETAINED_PIXELS = 1 << 22, BAND_PIXELS = 1 << 15, MAX_BANDS = 8 };
    const struct rect area = builder->input_regions[render_graph_get_screen_pass(builder->graph)];
    struct surface painted_area = {};
    /* If most of the area has to be painted, painting the remainder now is cheaper than painting
     * all of it later. */
    if (rect_get_area(area) <= MAX_RETAINED_PIXELS && 2 * rect_get_area(box) > rect_get_area(area))
        painted_area = surface_create(box = area);
    /* With small bands all surfaces fit in the CPU cache, and a thread that starts late processes fewer. However, each
     * band also paints the margin that its filters read. */
    const int max_bands = CLAMP(rect_get_height(box) / (4 * builder->graph->filter_margin + 1), 2, MAX_BANDS);
    const int band_count =
        builder->graph->requires_single_band ? 1 : (int)CLAMP(rect_get_area(box) / BAND_PIXELS, 1, max_bands);
    const int rows_per_band = MIN(paint_get_band_height(box), (rect_get_height(box) + band_count - 1) / band_count);
    struct band_job job = {builder, box, rows_per_band, &painted_area};
    parallel_for(rect_is_empty(box) ? 0 : (size_t)((rect_get_height(box) + rows_per_band - 1) / rows_per_band),
                 record_band, &job);
    return painted_area;
}

struct surface draw_masks_compute(const struct render_graph *graph, const struct rect *input_regions,
                                  struct arena *arena, struct draw_masks **masks)
{
    GMutex lock;
    g_mutex_init(&lock);
    struct mask_builder builder = {
        .graph = graph, .input_regions = input_regions, .arena = arena, .masks = masks, .lock = &lock};
    struct rect paint_bounds = {};
    g_autoptr(GArray) recorded_draws = g_array_new(FALSE, FALSE, sizeof(draw_call_id));
    for (draw_call_id id = 0; id < graph->draw_count; id++) {
        const struct draw_call *draw = &graph->draws[id];
        if (can_use_cel_masks(draw) || !rect_overlaps(graph->boxes[id], input_regions[draw->target]))
            continue;
        const struct rect box = rect_intersect(render_graph_get_clipped_box(graph, id), input_regions[draw->target]);
        masks[id] = arena_alloc(arena, sizeof **masks);
        g_array_append_val(recorded_draws, id);
        if (!requires_painting(draw))
            record_isolated_draw(&builder, id, box);
        else if (draw->target == render_graph_get_screen_pass(graph))
            paint_bounds = rect_union(paint_bounds, box);
    }
    const struct surface painted_area = record_by_painting(&builder, paint_bounds);
    for (guint i = 0; i < recorded_draws->len; i++) {
        const draw_call_id id = g_array_index(recorded_draws, draw_call_id, i);
        const struct blend_traits *blend = draw_call_get_blend_traits(&graph->draws[id]);
        copy_draw_masks(&builder, id);
        if (blend->replaces_color && !blend->preserves_alpha)
            masks[id]->occludes = masks[id]->opaque;
    }
    g_mutex_clear(&lock);
    return painted_area;
}
