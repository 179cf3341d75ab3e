#include "engine/explain/attribution/attribution.h"

#include "engine/explain/coverage/mask_transform.h"
#include "engine/render_list/inherited_style.h"
#include "engine/render_list/sight/sight.h"
#include "engine/render_list/sprite_lookup.h"

#include <math.h>

static struct cause *add_cause(struct cause_accumulator *accumulator, enum cause_kind kind, sprite_id cause_sprite,
                               enum var var, render_pass_id pass_id, const struct mask *mask)
{
    struct cause cause = cause_from_kind(kind);
    cause.cause_sprite = cause_sprite;
    struct cause *details = cause_accumulator_add(accumulator, &cause, pass_id, mask);
    if (details)
        cause_set_origin(details, accumulator->subject->list, cause_sprite, var);
    return details;
}

static double get_retained_alpha(const struct appearance *appearance)
{
    const struct color_matrix *matrix = appearance->color ? appearance->color->matrix : nullptr;
    double max_alpha = matrix ? matrix->m[4][MATRIX_ALPHA] : 1;
    for (size_t row = 0; matrix && row < 4; row++)
        max_alpha += fmaxf(matrix->m[row][MATRIX_ALPHA], 0);
    /* A matrix that can retain full alpha may still hide some pixels, so it ranks first among
     * equals. */
    const double matrix_penalty = matrix ? 0.999 : 1;
    return CLAMP(max_alpha, 0, 1) * matrix_penalty * appearance->alpha / 255;
}

/* The fraction of a draw call that one var retains, from 0 (nothing) to 1 (all). */
struct retention {
    double fraction;
    enum var var;
};

/* Returns the var of sprite `id` that retains least of its alpha, for CAUSE_ALPHA, or else of its area. */
static struct retention get_min_retention(const struct render_list *list, sprite_id id, enum cause_kind kind)
{
    const struct appearance *appearance = list->sprites[id].appearance;
    if (kind == CAUSE_ALPHA) {
        const bool has_matrix = appearance->color && appearance->color->matrix;
        return (struct retention){get_retained_alpha(appearance),
                                  appearance->alpha > 0 && has_matrix ? VAR_COLOR : VAR_ALPHA};
    }
    const struct affine *t = appearance->transform;
    const struct float_pair *scale = appearance->scale, size_factors = render_list_get_size_factors(list, id);
    struct retention min = {t ? fabs(t->a * t->e - t->b * t->d) : HUGE_VAL, VAR_TRANSFORM};
    if (scale && fabsf(scale->x * scale->y) < min.fraction)
        min = (struct retention){fabsf(scale->x * scale->y), VAR_SCALE};
    if (appearance->size && fabsf(size_factors.x * size_factors.y) < min.fraction)
        min = (struct retention){fabsf(size_factors.x * size_factors.y), VAR_SIZE};
    return min;
}

/* Attributes `mask` to each appearance in the draw call's inheritance chain that retains nothing by
 * itself, or else to the one that retains least. */
static void attribute_to_ancestors(struct cause_accumulator *accumulator, enum cause_kind kind,
                                   const struct draw_call *draw, const struct mask *mask)
{
    const struct render_list *list = accumulator->subject->list;
    const enum appearance_flag reset_flag = kind == CAUSE_ALPHA ? RESET_ALPHA : RESET_TRANSFORM;
    const group_id container = render_graph_get_style_container(accumulator->subject->graph, draw);
    sprite_id min_sprite = draw->sprite;
    struct retention min = get_min_retention(list, min_sprite, kind);
    for (sprite_id id = draw->sprite; id != NO_SPRITE; id = style_find_ancestor(list, id, container, reset_flag)) {
        const struct retention retention = get_min_retention(list, id, kind);
        if (retention.fraction == 0)
            add_cause(accumulator, kind, id, retention.var, draw->target, mask);
        if (retention.fraction < min.fraction) {
            min = retention;
            min_sprite = id;
        }
    }
    if (min.fraction != 0)
        add_cause(accumulator, kind, min_sprite, min.var, draw->target, mask);
}

static void attribute_style(struct cause_accumulator *accumulator, enum cause_kind kind, const struct draw_call *draw,
                            const struct mask *mask)
{
    if (!draw_call_is_filter_step(draw)) {
        attribute_to_ancestors(accumulator, kind, draw, mask);
        return;
    }
    const struct filter *filter = draw->filter_step ? draw->filter_step->filter : nullptr;
    struct cause *details =
        add_cause(accumulator, filter && !filter_traits[filter->type].applies_matrix ? CAUSE_MASKED : kind,
                  draw->sprite, VAR_FILTERS, draw->target, mask);
    if (details)
        details->filter = filter;
}

static void attribute_blend(struct cause_accumulator *accumulator, const struct draw_call *draw,
                            const struct mask *mask)
{
    const enum var var = draw_call_is_filter_step(draw) ? VAR_FILTERS : VAR_BLEND_MODE;
    add_cause(accumulator, CAUSE_BLEND, render_list_find_defining_sprite(accumulator->subject->list, draw->sprite, var),
              var, draw->target, mask);
}

static struct mask get_mask_outside(struct arena *arena, const struct mask *mask, struct rect box)
{
    struct mask outside = mask_crop(arena, mask, mask->box);
    const struct mask inside = mask_crop(arena, mask, box);
    mask_subtract(&outside, &inside);
    return outside;
}

static void attribute_clips(struct cause_accumulator *accumulator, const struct draw_call *draw,
                            const struct mask *mask)
{
    const struct subject *subject = accumulator->subject;
    const sprite_id owner = subject->graph->passes[draw->target].owner;
    for (sprite_id id = draw->sprite; (id = render_list_find_clipping_sprite(subject->list, id, owner)) != NO_SPRITE;
         id = subject->list->sprites[id].parent) {
        const struct mask outside = get_mask_outside(subject->arena, mask, render_list_get_clip(subject->list, id));
        add_cause(accumulator, CAUSE_CLIPPED, id, VAR_CLIP, draw->target, &outside);
    }
}

static void attribute_off_screen(struct cause_accumulator *accumulator, render_pass_id pass_id, const struct mask *mask)
{
    const struct subject *subject = accumulator->subject;
    const struct rect box = subject->graph->passes[pass_id].box;
    /* Only screen-sized passes clip: any other pass is as large as its contents. */
    if (rect_contains_rect(box, mask->box) || !rect_equal(box, render_graph_get_screen_box(subject->graph)))
        return;
    const struct mask outside = get_mask_outside(subject->arena, mask, box);
    struct cause cause = cause_from_kind(CAUSE_OFF_SCREEN);
    cause.cause_sprite = accumulator->offset_relay;
    struct cause *details = cause_accumulator_add(accumulator, &cause, pass_id, &outside);
    if (!details)
        return;
    if (cause.cause_sprite != NO_SPRITE) {
        cause_set_origin(details, subject->list, cause.cause_sprite, VAR_SCREEN_LOC);
        return;
    }
    const bool is_horizontal = outside.box.x0 < box.x0 || outside.box.x1 > box.x1;
    const struct root_sprite *root = render_list_get_root(subject->list, accumulator->current_sprite);
    cause_set_origin(details, subject->list, root->sprite,
                     root->is_on_hud ? VAR_SCREEN_LOC
                     : is_horizontal ? VAR_X
                                     : VAR_Y);
}

/* A render source reader counts the pixels of its source's icons, which the source may have made
 * transparent. */
static void attribute_blank_source(struct cause_accumulator *accumulator, const struct placed_mask *placed,
                                   const struct draw_masks *masks)
{
    const struct subject *subject = accumulator->subject;
    const struct draw_call *draw = &subject->graph->draws[placed->draw];
    struct rect region = subject->coverage->regions[draw->target];
    if (draw->is_clipped)
        region = rect_intersect(region, render_graph_get_clipped_box(subject->graph, placed->draw));
    struct mask blank = mask_crop(subject->arena, &placed->mask, region);
    mask_subtract(&blank, &masks->drawn);
    mask_subtract(&blank, &masks->zero_alpha);
    mask_subtract(&blank, &masks->priority_failed);
    mask_subtract(&blank, &masks->no_destination);
    add_cause(accumulator, CAUSE_ALPHA, subject->graph->passes[draw->source].owner, VAR_ALPHA, draw->target, &blank);
}

static void attribute_own_draw(struct cause_accumulator *accumulator, const struct placed_mask *placed)
{
    struct arena *arena = accumulator->subject->arena;
    const struct draw_call *draw = &accumulator->subject->graph->draws[placed->draw];
    const struct draw_masks masks = coverage_get_draw_masks(accumulator->subject->coverage, placed->draw);
    const struct mask zero_alpha = tint_is_fully_transparent(&draw->blit.tint)
                                       ? placed->mask
                                       : mask_intersect(arena, &placed->mask, &masks.zero_alpha);
    if (!mask_is_empty(&zero_alpha))
        attribute_style(accumulator, CAUSE_ALPHA, draw, &zero_alpha);
    if (draw->is_clipped)
        attribute_clips(accumulator, draw, &placed->mask);
    const struct mask clipped = mask_intersect(arena, &placed->mask, &masks.clipped);
    struct cause *details = add_cause(accumulator, CAUSE_CLIPPED, draw->sprite, VAR_FILTERS, draw->target, &clipped);
    if (details)
        details->filter = draw->filter_step->filter;
    const struct mask no_destination = mask_intersect(arena, &placed->mask, &masks.no_destination);
    if (!mask_is_empty(&no_destination))
        attribute_blend(accumulator, draw, &no_destination);
    const struct mask priority_failed = mask_intersect(arena, &placed->mask, &masks.priority_failed);
    if (!mask_is_empty(&priority_failed))
        attribute_priority(accumulator, placed, &priority_failed);
    if (draw->kind == DRAW_RENDER_SOURCE && draw->sprite == accumulator->current_sprite && !draw->is_degenerate)
        attribute_blank_source(accumulator, placed, &masks);
}

static bool provides_sort_key(const struct subject *subject, const struct draw_call *draw)
{
    return !subject_contains(subject, draw->sprite) &&
           (draw->kind == DRAW_RENDER_SOURCE || draw->kind == DRAW_FILTER_LAYER ||
            subject->graph->passes[draw->source].kind == PASS_KEEP_TOGETHER);
}

static void trace_pass(struct cause_accumulator *accumulator, const struct placed_mask *placed);

static void trace_draw(struct cause_accumulator *accumulator, const struct placed_mask *placed, bool is_degenerate)
{
    const struct subject *subject = accumulator->subject;
    const struct draw_call *draw = &subject->graph->draws[placed->draw];
    if (is_degenerate)
        attribute_style(accumulator, CAUSE_TRANSFORM, draw, &placed->mask);
    attribute_own_draw(accumulator, placed);
    attribute_occlusion(accumulator, placed);
    const sprite_id previous_relay = accumulator->offset_relay;
    if (draw_call_is_offset_relay(subject->list, draw))
        accumulator->offset_relay = draw->sprite;
    trace_pass(accumulator, placed);
    accumulator->offset_relay = previous_relay;
}

/* `mask` is in the coordinates of the map of filter `id`. What the filter removes is the effect of
 * the map, so it is not a cause. */
static void trace_map(struct cause_accumulator *accumulator, draw_call_id id, const struct mask *mask)
{
    const struct subject *subject = accumulator->subject;
    const struct draw_call *draw = &subject->graph->draws[id];
    const struct placed_mask placed = {id, mask_map_from_filter_map(draw, mask), accumulator->current_sprite,
                                       draw->sprite};
    if (accumulator->map_cause.kind == CAUSE_NONE) {
        struct cause *cause = &accumulator->map_cause;
        *cause = cause_from_kind(CAUSE_RENDER_TARGET);
        cause->cause_sprite = subject->graph->passes[draw->filter_step->map_source].owner;
        cause->affected_sprite = accumulator->current_sprite;
        cause->via = draw->sprite;
        cause->filter = draw->filter_step->filter;
        cause_set_origin(cause, subject->list, cause->cause_sprite, VAR_RENDER_TARGET);
    }
    subject_project_to_screen(subject, draw->target, &placed.mask, &accumulator->map_pixels);
    trace_pass(accumulator, &placed);
}

/* Returns whether a path from draw call `id` to the screen leaves a pixel of `mask` non-transparent. `mask` is in
 * the coordinates of the draw call's target. */
static bool reaches_screen(const struct subject *subject, draw_call_id id, const struct mask *mask)
{
    const struct render_graph *graph = subject->graph;
    const render_pass_id target = graph->draws[id].target;
    const struct mask drawn = coverage_get_draw_masks(subject->coverage, id).drawn;
    const struct mask remaining = mask_intersect(subject->arena, mask, &drawn);
    if (mask_is_empty(&remaining))
        return false;
    for (draw_call_id reader = graph->passes[target].first_reader; reader != NO_DRAW;
         reader = graph->draws[reader].next_reader) {
        bool is_degenerate;
        const struct mask mapped =
            mask_map_with_fallback(subject->arena, &graph->draws[reader], &remaining, &is_degenerate);
        if (reaches_screen(subject, reader, &mapped))
            return true;
    }
    return target == render_graph_get_screen_pass(graph);
}

/* Like trace_draw. If `is_alternative`, the subject has other paths to the screen, and this one may be an effect that
 * discards it by design, as a bloom does to an ordinary sprite. The causes on such a path are secondary. */
static void trace_path(struct cause_accumulator *accumulator, const struct placed_mask *placed, bool is_degenerate,
                       bool is_alternative)
{
    const bool was_secondary = accumulator->is_path_secondary;
    accumulator->is_path_secondary =
        was_secondary || (is_alternative && !reaches_screen(accumulator->subject, placed->draw, &placed->mask));
    trace_draw(accumulator, placed, is_degenerate);
    accumulator->is_path_secondary = was_secondary;
}

/* Traces `placed` from the target of its draw call to the screen. */
static void trace_pass(struct cause_accumulator *accumulator, const struct placed_mask *placed)
{
    const struct subject *subject = accumulator->subject;
    const struct render_graph *graph = subject->graph;
    const struct pass_usage *usages = subject->coverage->pass_usages;
    const render_pass_id pass_id = graph->draws[placed->draw].target;
    const struct render_pass *pass = &graph->passes[pass_id];
    const uint64_t variant =
        (uint64_t)(placed->via + 1) << 32 | (accumulator->offset_relay + 1) << 1 | accumulator->is_path_secondary;
    if (subject->icon_count > 1 && pass->kind != PASS_SCREEN &&
        !traced_pixels_add(&accumulator->traced, pass_id, variant, &placed->mask))
        return;
    attribute_off_screen(accumulator, pass_id, &placed->mask);
    draw_call_id reader = render_pass_get_next_edge(graph, usages, pass_id, NO_DRAW);
    if (reader == NO_DRAW && pass->kind == PASS_RENDER_TARGET)
        add_cause(accumulator, CAUSE_RENDER_TARGET, pass->owner, VAR_RENDER_TARGET, pass_id, &placed->mask);
    const bool has_many_readers =
        reader != NO_DRAW && render_pass_get_next_edge(graph, usages, pass_id, reader) != NO_DRAW;
    for (; reader != NO_DRAW; reader = render_pass_get_next_edge(graph, usages, pass_id, reader)) {
        const struct draw_call *outer = &graph->draws[reader];
        if (pass->first_reader == NO_DRAW) {
            trace_map(accumulator, reader, &placed->mask);
            continue;
        }
        bool is_degenerate;
        const struct placed_mask mapped = {
            reader, mask_map_with_fallback(subject->arena, outer, &placed->mask, &is_degenerate), placed->sprite,
            provides_sort_key(subject, outer) ? outer->sprite : placed->via};
        trace_path(accumulator, &mapped, is_degenerate, has_many_readers);
    }
}

static void attribute_icon(struct cause_accumulator *accumulator, const struct subject_icon *icon)
{
    const struct subject *subject = accumulator->subject;
    const struct draw_call *draw = &subject->graph->draws[icon->draw];
    accumulator->current_sprite = draw->sprite;
    const struct mask overflow = subject_get_maptext_overflow(subject, draw);
    add_cause(accumulator, CAUSE_CLIPPED, subject->list->sprites[draw->sprite].parent, VAR_MAPTEXT_HEIGHT, draw->target,
              &overflow);
    /* An emissive blocker, for example, is a child on another plane. */
    const struct sprite *sprite = &subject->list->sprites[draw->sprite];
    trace_path(accumulator, &(struct placed_mask){icon->draw, icon->placed, draw->sprite, NO_SPRITE},
               icon->is_degenerate,
               sprite->parent != NO_SPRITE && sprite->plane != subject->list->sprites[sprite->parent].plane &&
                   subject_contains(subject, sprite->parent));
}

static void set_setting_origin(struct cause *cause, const struct render_list *list, enum var var)
{
    cause->var = var;
    cause->origin = world_get_setting_origin(list->world, var);
}

static void describe_absence(struct cause *cause, const struct render_list *list, sprite_id removed)
{
    struct atom atom;
    if (!world_get_atom(list->world, list->sprites[removed].atom, &atom))
        return;
    cause->atom_status = (enum atom_status)atom.status;
    if (atom.status >= ATOM_STATUS_NOT_SPAWNED && atom.status <= ATOM_STATUS_KILLED)
        cause->since_frame = atom.status_frame;
}

static void describe_sight(struct cause *cause, const struct render_list *list, sprite_id id)
{
    static const enum var vars[] = {[TILE_VISIBILITY_NO_EYE] = VAR_VIEWER_EYE,
                                    [TILE_VISIBILITY_OUT_OF_RANGE] = VAR_VIEWER_VIEW,
                                    [TILE_VISIBILITY_BLIND] = VAR_VIEWER_SIGHT,
                                    [TILE_VISIBILITY_UNLIT] = VAR_MAP_DARK};
    const struct sight_report report = sight_get_report(list, id);
    cause->cause_sprite = report.blocker;
    if (report.visibility == TILE_VISIBILITY_BLOCKED)
        cause_set_origin(cause, list, report.blocker, VAR_OPACITY);
    else
        set_setting_origin(cause, list, vars[report.visibility]);
}

/* Returns the sprite from which `id` inherits `var`, or `id` itself. */
static sprite_id find_icon_var_provider(const struct render_list *list, sprite_id id, enum var var)
{
    for (; list->sprites[id].parent != NO_SPRITE; id = list->sprites[id].parent) {
        const struct cel_selector selector = render_list_get_cel_selector(list, id);
        const struct appearance *appearance = list->sprites[id].appearance;
        if (var == VAR_ICON   ? selector.icon == appearance->icon
            : var == VAR_RECT ? selector.rect == appearance->rect
                              : selector.state == appearance->icon_state)
            break;
    }
    return id;
}

static void describe_icon(struct cause *cause, const struct render_list *list, sprite_id id, enum var var)
{
    const struct cel_selector selector = render_list_get_cel_selector(list, id);
    cause_set_origin(cause, list, find_icon_var_provider(list, id, var), var);
    if (cause->kind == CAUSE_MISSING_ICON)
        cause->suggestion = icon_get_suggestion(selector.icon);
    else if (cause->kind == CAUSE_MISSING_STATE)
        cause->suggestion = icon_find_nearest_state(selector.icon, selector.state ? selector.state : "");
}

struct cause cause_from_removed_sprite(const struct render_list *list, sprite_id id)
{
    static const enum var vars[CAUSE_KIND_COUNT] = {
        [CAUSE_ABSENT] = VAR_NONE,
        [CAUSE_ERASED] = VAR_NONE,
        [CAUSE_INVISIBLE] = VAR_INVISIBILITY,
        [CAUSE_OUT_OF_SIGHT] = VAR_NONE,
        [CAUSE_OTHER_VIEWER] = VAR_SHOWN,
        [CAUSE_VIS_HIDE] = VAR_VIS_FLAGS,
        [CAUSE_OVERRIDDEN] = VAR_OVERRIDE,
        [CAUSE_PLANE_MASTER] = VAR_APPEARANCE_FLAGS,
        [CAUSE_NO_ICON] = VAR_ICON,
        [CAUSE_MISSING_ICON] = VAR_ICON,
        [CAUSE_MISSING_STATE] = VAR_ICON_STATE,
        [CAUSE_BAD_RECT] = VAR_RECT,
        [CAUSE_EMPTY_ICON] = VAR_ICON_STATE,
        [CAUSE_MISSING_SOURCE] = VAR_RENDER_SOURCE,
        [CAUSE_CYCLE] = VAR_RENDER_SOURCE,
        [CAUSE_KILLED] = VAR_WINDOWS_KILL,
        [CAUSE_PLOT_WINDOW] = VAR_WINDOWS_PLOT,
    };
    const struct sprite *sprite = &list->sprites[id];
    /* A reader of an empty render target was not removed, but has nothing to draw either. */
    struct cause cause =
        cause_from_kind(sprite->removal_cause == CAUSE_NONE ? CAUSE_EMPTY_ICON : sprite->removal_cause);
    enum var var = vars[cause.kind];
    if (sprite_is_attachment(sprite) && cause.kind == CAUSE_EMPTY_ICON)
        var = sprite->role == ROLE_MAPTEXT ? VAR_MAPTEXT : VAR_PARTICLES;
    cause.affected_sprite = id;
    if (var == VAR_WINDOWS_KILL || var == VAR_WINDOWS_PLOT)
        set_setting_origin(&cause, list, var);
    else if (cause.kind == CAUSE_OUT_OF_SIGHT)
        describe_sight(&cause, list, id);
    else if (var == VAR_ICON || var == VAR_ICON_STATE || var == VAR_RECT)
        describe_icon(&cause, list, id, var);
    else
        cause_set_origin(&cause, list, sprite->removed_by, var);
    if (cause.kind == CAUSE_ABSENT || cause.kind == CAUSE_KILLED)
        describe_absence(&cause, list, sprite->removed_by);
    if (cause.kind == CAUSE_INVISIBLE || cause.kind == CAUSE_OVERRIDDEN)
        cause.cause_sprite = sprite->removed_by;
    if (cause.origin.kind == ORIGIN_DEFAULT)
        cause.origin = render_list_get_origin(list, id, VAR_NONE);
    return cause;
}

void attribute_subject(const struct subject *subject, sprite_id primary_instance, size_t max_occluders, GArray *causes)
{
    const struct verdict verdict = subject_get_verdict(subject);
    if (verdict.total == 0) {
        const struct cause cause = cause_from_removed_sprite(subject->list, primary_instance);
        g_array_append_val(causes, cause);
    }
    if (verdict.visible == verdict.total)
        return;
    struct cause_accumulator accumulator;
    cause_accumulator_init(&accumulator, subject, max_occluders);
    for (size_t i = 0; i < subject->icon_count; i++)
        attribute_icon(&accumulator, &subject->icons[i]);
    attribute_deferred_occlusion(&accumulator);
    cause_accumulator_finish(&accumulator, causes);
}

struct cause attribute_first_cause(const struct subject *subject, sprite_id primary_instance)
{
    g_autoptr(GArray) causes = g_array_new(FALSE, FALSE, sizeof(struct cause));
    attribute_subject(subject, primary_instance, 1, causes);
    return causes->len > 0 ? g_array_index(causes, struct cause, 0) : cause_from_kind(CAUSE_NONE);
}
