/* Traverses the render list rather than the render graph, because mouse_opacity 2 applies to
 * sprites that have no draw call. */
#include "engine/explain/hit_test.h"

#include "engine/paint/painter.h"
#include "engine/render_list/inherited_style.h"
#include "engine/render_list/render_targets.h"

#include <math.h>

struct hit_tester {
    const struct render_graph *graph;
    const struct render_list *list;
    /* Maps a sprite to the pass of its last alpha filter. */
    GHashTable *mask_passes;
    struct hit_test result;
};

/* A click in the coordinates of one group. */
struct click {
    struct point position;
    /* The plane master or filter owner that rejects the click for its members, or NO_SPRITE. */
    sprite_id rejected_by;
    enum hit_miss_reason reason;
    bool is_transparent; /* an enclosing style has alpha 0 */
};

static bool test_member(struct hit_tester *tester, sprite_id id, struct click click);

static sprite_id find_click_target(const struct render_list *list, sprite_id id)
{
    for (;; id = list->sprites[id].parent) {
        const struct sprite *sprite = &list->sprites[id];
        if (sprite->role == ROLE_ROOT ||
            (sprite->role == ROLE_VIS && !(sprite->appearance->vis_flags & VIS_INHERIT_ID)))
            return id;
    }
}

static bool is_pass_drawn_at(const struct render_graph *graph, render_pass_id pass_id, struct point position)
{
    uint32_t pixel = 0;
    paint_isolated_pass(graph, pass_id, &(struct surface){rect_from_size(position.x, position.y, 1, 1), 1, &pixel},
                        &(struct paint_options){});
    return color_get_alpha(pixel) > 0;
}

static render_pass_id get_source_pass(const struct hit_tester *tester, sprite_id id)
{
    const draw_call_id draw = tester->graph->icon_draws[id];
    return draw == NO_DRAW ? NO_PASS : tester->graph->draws[draw].source;
}

/* A render source is aligned with the bottom-left corner of the sprite. */
static struct rect get_icon_box(const struct hit_tester *tester, sprite_id id)
{
    const struct rect box = tester->list->sprites[id].box;
    const render_pass_id source = get_source_pass(tester, id);
    if (source == NO_PASS)
        return box;
    const struct rect source_box = tester->graph->passes[source].box;
    return rect_translate(source_box, box.x0 - source_box.x0, box.y1 - source_box.y1);
}

static bool record_miss(struct hit_tester *tester, sprite_id id, enum hit_miss_reason reason, sprite_id cause_sprite)
{
    const struct hit_miss miss = {id, cause_sprite, reason};
    g_array_append_val(tester->result.misses, miss);
    return false;
}

static struct click reject_click(struct click click, sprite_id id, enum hit_miss_reason reason)
{
    if (click.rejected_by == NO_SPRITE) {
        click.rejected_by = id;
        click.reason = reason;
    }
    return click;
}

static bool test_icon(struct hit_tester *tester, sprite_id id, struct click click)
{
    const struct sprite *sprite = &tester->list->sprites[id];
    const struct rect box = get_icon_box(tester, id);
    if ((sprite->removal_cause != CAUSE_NONE && sprite->removal_cause != CAUSE_EMPTY_ICON) ||
        !rect_contains_point(box, click.position.x, click.position.y))
        return false;
    const sprite_id target = find_click_target(tester->list, id);
    const int32_t mouse_opacity = tester->list->sprites[target].appearance->mouse_opacity;
    if (mouse_opacity == MOUSE_TRANSPARENT)
        click = reject_click(click, target, HIT_MISS_MOUSE_OPACITY);
    const struct point offset = {click.position.x - box.x0, click.position.y - box.y0};
    const render_pass_id source = get_source_pass(tester, id);
    bool is_drawn = sprite->cel && mask_test_bit(&sprite->cel->alpha_mask, offset.x, offset.y);
    if (source != NO_PASS) {
        const struct rect source_box = tester->graph->passes[source].box;
        click.position = (struct point){source_box.x0 + offset.x, source_box.y0 + offset.y};
        if (sprite->appearance->appearance_flags & PASS_MOUSE)
            return test_member(tester, sprite->render_source, click);
        is_drawn = is_pass_drawn_at(tester->graph, source, click.position);
    }
    /* Maptext and particles have no icon box to report. */
    if ((!is_drawn || click.is_transparent) && (mouse_opacity != MOUSE_ICON_BOX || sprite_is_attachment(sprite)))
        return click.rejected_by == NO_SPRITE && !sprite_is_attachment(sprite) &&
               record_miss(tester, id, HIT_MISS_TRANSPARENT, id);
    if (click.rejected_by != NO_SPRITE)
        return record_miss(tester, id, click.reason, click.rejected_by);
    tester->result.sprite = id;
    tester->result.target = target;
    tester->result.atom = tester->list->sprites[target].atom;
    return true;
}

static bool test_icon_with_attachments(struct hit_tester *tester, sprite_id id, struct click click)
{
    for (sprite_id attachment = render_list_get_next_attachment(tester->list, id, id); attachment != NO_SPRITE;
         attachment = render_list_get_next_attachment(tester->list, id, attachment))
        if (tester->list->sprites[attachment].role == ROLE_MAPTEXT && test_icon(tester, attachment, click))
            return true;
    return test_icon(tester, id, click);
}

/* `owner` is NO_SPRITE for the sprites that are in no group. */
static bool test_members(struct hit_tester *tester, const struct sprite_array *members, sprite_id owner,
                         struct click click)
{
    for (uint32_t i = members->count; i-- > 0;) {
        const sprite_id id = members->items[i];
        if (id == owner ? test_icon_with_attachments(tester, id, click)
                        : !sprite_is_offscreen_only(&tester->list->sprites[id]) && test_member(tester, id, click))
            return true;
    }
    return false;
}

/* Maps `position` to the coordinates before `transform`. Returns false if it is singular. */
static bool apply_inverse_transform(const struct affine *transform, struct rect pivot, struct point *position)
{
    const struct affine screen_transform = style_get_screen_transform(transform, pivot);
    struct affine inverse;
    if (!affine_invert(&screen_transform, &inverse))
        return false;
    const double x = position->x + 0.5, y = position->y + 0.5;
    const double source_x = inverse.a * x + inverse.b * y + inverse.c;
    const double source_y = inverse.d * x + inverse.e * y + inverse.f;
    *position = (struct point){(int)floor(CLAMP(source_x, -LIMIT_COORDINATE, LIMIT_COORDINATE)),
                               (int)floor(CLAMP(source_y, -LIMIT_COORDINATE, LIMIT_COORDINATE))};
    return true;
}

static bool is_removed_by_mask(const struct hit_tester *tester, sprite_id id, struct point position)
{
    gpointer pass_id;
    return tester->list->sprites[id].appearance->filters &&
           g_hash_table_lookup_extended(tester->mask_passes, GUINT_TO_POINTER(id), nullptr, &pass_id) &&
           !is_pass_drawn_at(tester->graph, GPOINTER_TO_UINT(pass_id), position);
}

static bool is_outside_clip(const struct render_list *list, sprite_id id, struct point position)
{
    const group_id container = render_list_get_container(list, id);
    const sprite_id owner = container == NO_GROUP ? NO_SPRITE : list->groups[container].owner;
    for (; (id = render_list_find_clipping_sprite(list, id, owner)) != NO_SPRITE; id = list->sprites[id].parent)
        if (!rect_contains_point(render_list_get_clip(list, id), position.x, position.y))
            return true;
    return false;
}

/* Tests sprite `id` together with any group that it owns. */
static bool test_member(struct hit_tester *tester, sprite_id id, struct click click)
{
    const struct render_list *list = tester->list;
    const struct sprite *sprite = &list->sprites[id];
    const struct inherited_style *style = render_list_get_outer_style(list, id);
    const bool is_master = sprite->removal_cause == CAUSE_PLANE_MASTER;
    const struct rect pivot = is_master ? settings_get_screen_box(&list->world->settings) : get_icon_box(tester, id);
    if (sprite->is_culled || (list->has_clips && is_outside_clip(list, id, click.position)) ||
        (style->transform && !apply_inverse_transform(style->transform, pivot, &click.position)))
        return false;
    click.is_transparent |= tint_is_fully_transparent(&style->tint);
    if (is_master && sprite->appearance->mouse_opacity == MOUSE_TRANSPARENT)
        click = reject_click(click, id, HIT_MISS_MOUSE_OPACITY);
    if (is_removed_by_mask(tester, id, click.position))
        click = reject_click(click, id, HIT_MISS_MASKED);
    const group_id group = render_list_get_owned_group(list, id);
    return group == NO_GROUP ? test_icon_with_attachments(tester, id, click)
                             : test_members(tester, &list->groups[group].members, id, click);
}

struct hit_test hit_test_create(const struct composed_frame *composed, struct point position)
{
    const struct render_graph *graph = composed->graph;
    g_autoptr(GHashTable) mask_passes = g_hash_table_new(nullptr, nullptr);
    for (render_pass_id id = 0; id < graph->pass_count; id++) {
        const struct render_pass *pass = &graph->passes[id];
        const struct filter_step *step =
            pass->kind == PASS_FILTER ? graph->draws[pass->first_draw].filter_step : nullptr;
        if (step && step->filter->type == FILTER_ALPHA)
            g_hash_table_insert(mask_passes, GUINT_TO_POINTER(pass->owner), GUINT_TO_POINTER(id));
    }
    struct hit_tester tester = {graph,
                                composed->list,
                                mask_passes,
                                {NO_SPRITE, NO_SPRITE, NO_ATOM, g_array_new(FALSE, FALSE, sizeof(struct hit_miss))}};
    test_members(&tester, &composed->list->top_level, NO_SPRITE,
                 (struct click){.position = position, .rejected_by = NO_SPRITE});
    return tester.result;
}

void hit_test_destroy(struct hit_test *test)
{
    g_clear_pointer(&test->misses, g_array_unref);
}

const char *hit_miss_reason_get_name(enum hit_miss_reason reason)
{
    static const char *const names[] = {[HIT_MISS_MOUSE_OPACITY] = "mouse-opacity",
                                        [HIT_MISS_TRANSPARENT] = "transparent",
                                        [HIT_MISS_MASKED] = "masked"};
    return names[reason];
}
