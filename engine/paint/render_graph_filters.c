/* Each filter is a render pass that reads the previous pass. */
#include "engine/paint/render_graph_builder.h"
#include "engine/render_list/inherited_style.h"
#include "engine/render_list/render_targets.h"
#include "engine/world/cel_lookup.h"

#include <math.h>

struct filter_context {
    struct render_graph_builder *builder;
    sprite_id owner;
    render_pass_id input;
    struct rect pivot;
};

/* A filter does not specify an icon state, so an icon without the unnamed state uses its first
 * state. */
static const struct cel *get_filter_cel(const struct filter *filter, double time_ds)
{
    const struct icon_state *state = filter_find_icon_state(filter);
    return state ? icon_get_cel(filter->icon, state, DIR_SOUTH, icon_state_get_frame(state, time_ds)) : nullptr;
}

static int compute_centering_offset(int pivot_start, int pivot_end, int start, int end, float offset)
{
    const double centered_offset = (pivot_start + pivot_end - start - end) / 2.0 + offset;
    return (int)floor(CLAMP(centered_offset, -LIMIT_COORDINATE, LIMIT_COORDINATE));
}

/* Sets `draw` to the filter's icon or render source, centered on the pivot. Returns false if the
 * filter has neither. */
static bool make_image_draw(const struct filter_context *context, const struct filter *filter,
                            const struct inherited_style *style, struct draw_call *draw)
{
    struct render_graph_builder *builder = context->builder;
    *draw = graph_builder_make_draw(DRAW_FILTER_LAYER, context->owner, NO_PASS, style);
    struct rect box;
    if (filter->render_source) {
        const sprite_id source =
            render_list_resolve_target(builder->list, context->owner, filter->render_source, nullptr);
        if (source == NO_SPRITE)
            return false;
        draw->source = graph_builder_get_sprite_passes(builder, source)->target;
        box = graph_builder_get_pass(builder, draw->source)->box;
    } else {
        draw->blit.cel = get_filter_cel(filter, builder->list->world->time_ds);
        if (!draw->blit.cel)
            return false;
        box = rect_from_size(0, 0, draw->blit.cel->width, draw->blit.cel->height);
    }
    const struct rect pivot = context->pivot;
    struct blit_transform *blit_transform = &draw->blit.transform;
    blit_transform->dx = compute_centering_offset(pivot.x0, pivot.x1, box.x0, box.x1, filter->x);
    blit_transform->dy = compute_centering_offset(pivot.y0, pivot.y1, box.y0, box.y1, -filter->y);
    graph_builder_apply_transform(builder, draw, style->transform,
                                  rect_translate(box, blit_transform->dx, blit_transform->dy));
    return true;
}

/* Adds two ordinary draw calls. For an underlay, the blend mode applies to the input, which is
 * drawn over the image. */
static render_pass_id add_layer_filter(const struct filter_context *context, const struct filter *filter)
{
    struct render_graph_builder *builder = context->builder;
    const struct inherited_style style = {
        .tint = {filter->matrix, filter->color}, .transform = filter->transform, .blend = BLEND_OVERLAY};
    struct draw_call draws[2];
    const bool is_underlay = filter->flags & FILTER_UNDERLAY;
    if (!make_image_draw(context, filter, &style, &draws[!is_underlay]))
        return context->input;
    draws[is_underlay] = graph_builder_make_draw(DRAW_FILTER_INPUT, context->owner, context->input, &STYLE_DEFAULT);
    if (filter->blend_mode != BLEND_DEFAULT)
        draws[1].blit.blend = (enum blend_mode)filter->blend_mode;
    const render_pass_id pass_id = graph_builder_begin_pass(builder, PASS_FILTER, context->owner);
    graph_builder_add_draw(builder, pass_id, &draws[0]);
    graph_builder_add_draw(builder, pass_id, &draws[1]);
    return pass_id;
}

static render_pass_id add_filter_step(const struct filter_context *context, const struct filter *filter)
{
    struct render_graph_builder *builder = context->builder;
    const struct render_pass *input = graph_builder_get_pass(builder, context->input);
    const struct filter_traits *traits = &filter_traits[filter->type];
    struct filter_step step = {
        .filter = filter,
        .geometry = {traits->fills_box ? input->box : rect_intersect(input->content_bounds, input->box), context->pivot,
                     builder->list->world->settings.map.icon_size[0],
                     builder->list->sprites[context->owner].removal_cause == CAUSE_PLANE_MASTER},
        .map_source = NO_PASS,
        .next_map_reader = NO_DRAW};
    step.box = filter_get_output_box(filter, &step.geometry);
    struct draw_call map;
    if (traits->reads_map) {
        if (!make_image_draw(context, filter, &STYLE_DEFAULT, &map))
            return context->input;
        step.map = map.blit;
        step.map_source = map.source;
        if (filter->type == FILTER_ALPHA && (filter->flags & MASK_SWAP))
            step.box = rect_union(step.box, graph_builder_get_draw_box(builder, &map));
    }
    if (step.map_source != NO_PASS) {
        step.next_map_reader = graph_builder_get_pass(builder, step.map_source)->first_map_reader;
        graph_builder_get_pass(builder, step.map_source)->first_map_reader = builder->graph->draw_count;
    }
    builder->graph->has_spatial_filters |= !traits->is_pointwise;
    struct draw_call draw = graph_builder_make_draw(DRAW_FILTER_INPUT, context->owner, context->input, &STYLE_DEFAULT);
    draw.filter_step = arena_memdup(builder->graph->arena, &step, sizeof step);
    const render_pass_id pass_id = graph_builder_begin_pass(builder, PASS_FILTER, context->owner);
    graph_builder_add_draw(builder, pass_id, &draw);
    return pass_id;
}

/* Returns the filter at `index`. Consecutive Gaussian blurs equal one whose variance is the sum of theirs, so they are
 * combined, and `index` is advanced to the last of them. */
static const struct filter *combine_blurs(struct arena *arena, const struct filter_list *filters, uint32_t *index)
{
    const struct filter *filter = filters->items[*index];
    for (;
         filter->type == FILTER_BLUR && *index + 1 < filters->count && filters->items[*index + 1]->type == FILTER_BLUR;
         ++*index) {
        const float size = hypotf(filter->size, filters->items[*index + 1]->size);
        if (size > FILTER_MAX_RADIUS)
            break;
        struct filter *combined = arena_memdup(arena, filter, sizeof *filter);
        combined->size = size;
        filter = combined;
    }
    return filter;
}

render_pass_id graph_builder_add_filters(struct render_graph_builder *builder, sprite_id id, render_pass_id pass_id,
                                         struct rect pivot)
{
    const struct filter_list *filters = builder->list->sprites[id].appearance->filters;
    const bool is_plane = graph_builder_get_pass(builder, pass_id)->kind == PASS_PLANE;
    for (uint32_t i = 0; filters && i < filters->count; i++) {
        const struct filter_context context = {builder, id, pass_id, pivot};
        const struct filter *filter = combine_blurs(builder->graph->arena, filters, &i);
        pass_id = filter->type == FILTER_LAYER ? add_layer_filter(&context, filter) : add_filter_step(&context, filter);
        if (is_plane)
            graph_builder_get_pass(builder, pass_id)->box = pivot;
    }
    return pass_id;
}
