#include "engine/paint/render_graph_builder.h"

#include "engine/render_list/inherited_style.h"

#include <math.h>

struct sprite_passes *graph_builder_get_sprite_passes(struct render_graph_builder *builder, sprite_id id)
{
    struct sprite_passes *passes = g_hash_table_lookup(builder->sprite_passes, GUINT_TO_POINTER(id));
    if (!passes) {
        const struct sprite_passes initial = {NO_PASS, NO_PASS, false};
        passes = arena_memdup(builder->graph->arena, &initial, sizeof initial);
        g_hash_table_insert(builder->sprite_passes, GUINT_TO_POINTER(id), passes);
    }
    return passes;
}

static bool is_integer_translation(const struct affine *t)
{
    return t->a == 1 && t->b == 0 && t->d == 0 && t->e == 1 && t->c == floor(t->c) && t->f == floor(t->f) &&
           fabs(t->c) < LIMIT_COORDINATE && fabs(t->f) < LIMIT_COORDINATE;
}

void graph_builder_apply_transform(struct render_graph_builder *builder, struct draw_call *draw,
                                   const struct affine *transform, struct rect pivot)
{
    struct blit_transform *blit_transform = &draw->blit.transform;
    if (!transform)
        return;
    blit_transform->clamps_to_edge = builder->list->world->traits.has_draw_calls;
    if (is_integer_translation(transform)) {
        blit_transform->dx += (int)transform->c;
        blit_transform->dy -= (int)transform->f;
        return;
    }
    const struct affine translation = {1, 0, blit_transform->dx, 0, 1, blit_transform->dy};
    const struct affine screen_transform = style_get_screen_transform(transform, pivot);
    const struct affine combined = affine_multiply(&translation, &screen_transform);
    struct affine inverse;
    draw->is_degenerate = !affine_invert(&combined, &inverse);
    if (!draw->is_degenerate)
        blit_transform->affine = arena_memdup(builder->graph->arena, &combined, sizeof combined);
}

render_pass_id graph_builder_begin_pass(struct render_graph_builder *builder, enum render_pass_kind kind,
                                        sprite_id owner)
{
    const draw_call_id first_draw = builder->graph->draw_count;
    const struct render_pass pass = {.kind = kind,
                                     .owner = owner,
                                     .first_draw = first_draw,
                                     .end_draw = first_draw,
                                     .first_reader = NO_DRAW,
                                     .first_map_reader = NO_DRAW};
    g_array_append_val(builder->passes, pass);
    return builder->passes->len - 1;
}

struct rect graph_builder_get_draw_box(const struct render_graph_builder *builder, const struct draw_call *draw)
{
    if (draw->filter_step)
        return draw->filter_step->box;
    const struct cel *cel = draw->blit.cel;
    const struct blit_transform *blit_transform = &draw->blit.transform;
    if (cel && !blit_transform->affine)
        return rect_from_size(blit_transform->dx, blit_transform->dy, cel->width, cel->height);
    if (cel)
        return blit_transform_get_target_box(blit_transform, rect_from_size(0, 0, cel->width, cel->height));
    /* A color matrix can make transparent pixels visible. */
    const struct render_pass *source = graph_builder_get_pass(builder, draw->source);
    return blit_transform_get_target_box(
        blit_transform, draw->blit.tint.matrix ? source->box : rect_intersect(source->content_bounds, source->box));
}

struct draw_call *graph_builder_reserve_draw(struct render_graph_builder *builder)
{
    struct render_graph *graph = builder->graph;
    if (graph->draw_count == builder->draw_capacity) {
        builder->draw_capacity += builder->draw_capacity / 2 + 1;
        graph->draws = g_renew(struct draw_call, graph->draws, builder->draw_capacity);
        graph->boxes = g_renew(struct rect, graph->boxes, builder->draw_capacity);
    }
    return &graph->draws[graph->draw_count];
}

void graph_builder_add_draw(struct render_graph_builder *builder, render_pass_id target, struct draw_call *draw)
{
    struct render_graph *graph = builder->graph;
    struct draw_call *slot = graph_builder_reserve_draw(builder);
    const draw_call_id id = graph->draw_count++;
    struct render_pass *pass = graph_builder_get_pass(builder, target);
    draw->target = target;
    /* A plane master's members have already been tested individually. */
    if (builder->list->has_priorities && pass->is_priority_tested &&
        builder->list->sprites[draw->sprite].removal_cause != CAUSE_PLANE_MASTER)
        draw->priority = (int16_t)render_list_get_root(builder->list, draw->sprite)->priority;
    graph->has_priority_tests |= draw->priority != PRIORITY_NONE;
    if (draw->source != NO_PASS) {
        draw->next_reader = graph_builder_get_pass(builder, draw->source)->first_reader;
        graph_builder_get_pass(builder, draw->source)->first_reader = id;
    }
    if (draw_call_is_icon(draw))
        graph->icon_draws[draw->sprite] = id;
    if (draw != slot)
        *slot = *draw;
    graph->boxes[id] = graph_builder_get_draw_box(builder, draw);
    pass->box = pass->content_bounds = rect_union(pass->content_bounds, graph->boxes[id]);
    pass->end_draw = graph->draw_count;
}
