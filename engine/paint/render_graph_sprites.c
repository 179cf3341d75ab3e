/* Converts the render list's sprites, groups and render targets into render passes and draw
 * calls. */
#include "engine/paint/render_graph_builder.h"
#include "engine/render_list/inherited_style.h"
#include "engine/render_list/prefetch.h"
#include "engine/render_list/render_targets.h"

/* A render source replaces the icon, aligned at the bottom-left corner. */
static struct rect get_icon_box(struct render_graph_builder *builder, const struct sprite *sprite)
{
    if (sprite->render_source == NO_SPRITE)
        return sprite->box;
    const struct rect box =
        graph_builder_get_pass(builder, graph_builder_get_sprite_passes(builder, sprite->render_source)->target)->box;
    return rect_translate(box, sprite->box.x0 - box.x0, sprite->box.y1 - box.y1);
}

static bool make_icon_draw(struct render_graph_builder *builder, sprite_id id, const struct inherited_style *style,
                           struct draw_call *draw)
{
    const struct sprite *sprite = &builder->list->sprites[id];
    if (sprite->removal_cause != CAUSE_NONE)
        return false;
    const struct rect box = get_icon_box(builder, sprite);
    struct rect source_box = {};
    if (sprite->render_source == NO_SPRITE) {
        *draw = graph_builder_make_draw(DRAW_ICON, id, NO_PASS, style);
        draw->blit.cel = sprite->cel;
    } else {
        *draw = graph_builder_make_draw(DRAW_RENDER_SOURCE, id,
                                        graph_builder_get_sprite_passes(builder, sprite->render_source)->target, style);
        source_box = graph_builder_get_pass(builder, draw->source)->box;
    }
    draw->blit.transform.dx = box.x0 - source_box.x0;
    draw->blit.transform.dy = box.y0 - source_box.y0;
    graph_builder_apply_transform(builder, draw, style->transform, box);
    return true;
}

/* Adds the icon, maptext and particles without a style, because the style applies to the pass as a
 * unit. */
static void add_icon_with_attachments(struct render_graph_builder *builder, render_pass_id pass_id, sprite_id id)
{
    struct draw_call draw;
    for (sprite_id component = id; component != NO_SPRITE;
         component = render_list_get_next_attachment(builder->list, id, component))
        if (make_icon_draw(builder, component, &STYLE_DEFAULT, &draw))
            graph_builder_add_draw(builder, pass_id, &draw);
}

static bool has_render_target(const struct sprite *sprite)
{
    return sprite->appearance->render_target && !sprite->is_culled;
}

/* Returns whether sprite `id` is drawn through its own render pass. */
static bool is_composite(const struct render_list *list, sprite_id id)
{
    const struct sprite *sprite = &list->sprites[id];
    return render_list_get_owned_group(list, id) != NO_GROUP ||
           (!sprite->is_culled &&
            (sprite->appearance->filters || render_list_get_next_attachment(list, id, id) != NO_SPRITE));
}

static struct rect get_pivot(struct render_graph_builder *builder, sprite_id id)
{
    const struct sprite *sprite = &builder->list->sprites[id];
    return sprite->removal_cause == CAUSE_PLANE_MASTER ? settings_get_screen_box(&builder->list->world->settings)
                                                       : get_icon_box(builder, sprite);
}

/* Sets `draw` to the sprite together with any group that it owns. */
static bool make_composed_draw(struct render_graph_builder *builder, sprite_id id, struct draw_call *draw)
{
    const struct inherited_style *style = render_list_get_outer_style(builder->list, id);
    if (!is_composite(builder->list, id))
        return make_icon_draw(builder, id, style, draw);
    *draw = graph_builder_make_draw(DRAW_PASS, id, graph_builder_get_sprite_passes(builder, id)->composed, style);
    graph_builder_apply_transform(builder, draw, style->transform, get_pivot(builder, id));
    return true;
}

static bool make_member_draw(struct render_graph_builder *builder, sprite_id id, struct draw_call *draw)
{
    const struct sprite *sprite = &builder->list->sprites[id];
    if (!has_render_target(sprite))
        return make_composed_draw(builder, id, draw);
    if (sprite_is_offscreen_only(sprite))
        return false;
    struct inherited_style style = STYLE_DEFAULT;
    style.blend = render_list_get_outer_style(builder->list, id)->blend;
    *draw = graph_builder_make_draw(DRAW_PASS, id, graph_builder_get_sprite_passes(builder, id)->target, &style);
    return true;
}

static void build_sprite_passes(struct render_graph_builder *builder, sprite_id id);

static enum render_pass_kind get_pass_kind(const struct render_list *list, group_id group)
{
    if (group == NO_GROUP)
        return PASS_SCREEN;
    return list->groups[group].kind == GROUP_KEEP_TOGETHER ? PASS_KEEP_TOGETHER : PASS_PLANE;
}

/* Builds the passes that this pass reads first, so that its own draw calls are contiguous. */
static render_pass_id build_group_pass(struct render_graph_builder *builder, group_id group)
{
    const struct render_list *list = builder->list;
    const struct sprite_array *members = group == NO_GROUP ? &list->top_level : &list->groups[group].members;
    const sprite_id owner = group == NO_GROUP ? NO_SPRITE : list->groups[group].owner;
    for (uint32_t i = 0; !list->is_flat && i < members->count; i++)
        if (members->items[i] != owner && !sprite_is_offscreen_only(&list->sprites[members->items[i]]))
            build_sprite_passes(builder, members->items[i]);

    const enum render_pass_kind kind = get_pass_kind(list, group);
    const render_pass_id pass_id = graph_builder_begin_pass(builder, kind, owner);
    graph_builder_get_pass(builder, pass_id)->is_priority_tested =
        kind == PASS_SCREEN || (kind == PASS_PLANE && !sprite_is_offscreen_only(&list->sprites[owner]));
    for (uint32_t i = 0; i < members->count; i++) {
        const struct sprite *upcoming = prefetch_get_member_ahead(list, members, i);
        __builtin_prefetch(&upcoming->cel);
        __builtin_prefetch(&upcoming->atom);
        __builtin_prefetch(&upcoming->removal_cause);
        const sprite_id id = members->items[i];
        struct draw_call *draw = graph_builder_reserve_draw(builder);
        if (id == owner)
            add_icon_with_attachments(builder, pass_id, owner);
        else if (list->is_flat ? make_icon_draw(builder, id, &list->sprites[id].style, draw)
                               : make_member_draw(builder, id, draw))
            graph_builder_add_draw(builder, pass_id, draw);
    }
    if (kind != PASS_KEEP_TOGETHER)
        graph_builder_get_pass(builder, pass_id)->box = settings_get_screen_box(&list->world->settings);
    return pass_id;
}

static render_pass_id build_composite_pass(struct render_graph_builder *builder, sprite_id id)
{
    const group_id own_group = render_list_get_owned_group(builder->list, id);
    render_pass_id pass_id;
    if (own_group != NO_GROUP) {
        pass_id = build_group_pass(builder, own_group);
    } else {
        pass_id = graph_builder_begin_pass(builder, PASS_ICON_WITH_ATTACHMENTS, id);
        add_icon_with_attachments(builder, pass_id, id);
    }
    return graph_builder_add_filters(builder, id, pass_id, get_pivot(builder, id));
}

static render_pass_id build_target_pass(struct render_graph_builder *builder, sprite_id id)
{
    const render_pass_id pass_id = graph_builder_begin_pass(builder, PASS_RENDER_TARGET, id);
    struct draw_call draw;
    if (make_composed_draw(builder, id, &draw)) {
        draw.blit.blend = BLEND_OVERLAY;
        graph_builder_add_draw(builder, pass_id, &draw);
    }
    if (builder->list->sprites[id].removal_cause == CAUSE_PLANE_MASTER)
        graph_builder_get_pass(builder, pass_id)->box = get_pivot(builder, id);
    return pass_id;
}

static void build_source_passes(struct render_graph_builder *builder, sprite_id id)
{
    const struct sprite *sprite = &builder->list->sprites[id];
    const struct filter_list *filters = sprite->is_culled ? nullptr : sprite->appearance->filters;
    if (sprite->render_source != NO_SPRITE)
        build_sprite_passes(builder, sprite->render_source);
    for (uint32_t i = 0; filters && i < filters->count; i++) {
        const sprite_id source =
            render_list_resolve_target(builder->list, id, filters->items[i]->render_source, nullptr);
        if (source != NO_SPRITE)
            build_sprite_passes(builder, source);
    }
}

/* Builds every pass that sprite `id` owns or reads. The render list has already broken any
 * cycles. */
static void build_sprite_passes(struct render_graph_builder *builder, sprite_id id)
{
    const bool needs_composite = is_composite(builder->list, id);
    const bool needs_target = has_render_target(&builder->list->sprites[id]);
    struct sprite_passes *passes =
        needs_composite || needs_target ? graph_builder_get_sprite_passes(builder, id) : nullptr;
    if (passes && passes->is_built)
        return;
    build_source_passes(builder, id);
    if (!passes)
        return;
    passes->is_built = true;
    if (needs_composite)
        passes->composed = build_composite_pass(builder, id);
    if (needs_target)
        passes->target = build_target_pass(builder, id);
}

void graph_builder_build_passes(struct render_graph_builder *builder)
{
    const struct render_list *list = builder->list;
    /* A render target that nothing reads is also built, so that its contents can be explained. */
    for (sprite_id id = 0; list->render_targets && id < list->sprite_count; id++)
        if (has_render_target(&list->sprites[id]))
            build_sprite_passes(builder, id);
    build_group_pass(builder, NO_GROUP);
}
