#include "engine/explain/visibility_notes.h"

#include "engine/explain/explanation_notes.h"
#include "engine/explain/influence.h"
#include "engine/explain/pixel_history.h"
#include "engine/render_list/sight/sight.h"

#include <math.h>

/* Muting a sprite omits its icon, but not what its filters add. */
static bool has_drawing_filter(const struct subject *subject)
{
    for (size_t i = 0; i < subject->range_count; i++)
        for (sprite_id id = subject->ranges[i].first; id < subject->ranges[i].end; id++) {
            const struct filter_list *filters = subject->list->sprites[id].appearance->filters;
            for (size_t j = 0; filters && j < filters->count; j++) {
                const struct filter *filter = filters->items[j];
                if (filter->type == FILTER_LAYER || filter->type == FILTER_RAYS ||
                    (filter->matrix && filter->matrix->m[4][3] > 0))
                    return true;
            }
        }
    return false;
}

/* Tests the `probe` pixel first, which decides for most sprites. */
static bool changes_any_pixel(const struct subject *subject, struct point probe)
{
    g_autofree bool *muted = g_new0(bool, subject->list->sprite_count);
    influence_mute_ranges(subject->composed, subject->ranges, subject->range_count, false, muted);
    const struct mask pixel = mask_create_full(subject->arena, rect_from_size(probe.x, probe.y, 1, 1));
    struct frame_difference difference =
        frame_difference_compute(subject->arena, subject->composed, nullptr, muted, &pixel);
    if (mask_is_empty(&difference.pixels)) {
        const struct influence influence =
            influence_compute(subject->arena, subject->composed, subject->ranges, subject->range_count);
        difference = frame_difference_compute(subject->arena, subject->composed, nullptr, muted, &influence.pixels);
    }
    return !mask_is_empty(&difference.pixels);
}

static bool is_constant_color(const struct color_matrix *matrix)
{
    for (size_t i = 0; matrix && i < 9; i++)
        if (matrix->m[i / 3][i % 3] != 0)
            return false;
    return matrix != nullptr;
}

/* Returns whether `var` of `appearance` maps every color to the same one. */
static bool discards_color(const struct appearance *appearance, enum var var)
{
    if (var == VAR_COLOR)
        return appearance->color->matrix ? is_constant_color(appearance->color->matrix)
                                         : appearance->color->rgb == COLOR_BLACK;
    for (size_t i = 0; var == VAR_FILTERS && i < appearance->filters->count; i++)
        if (is_constant_color(appearance->filters->items[i]->matrix))
            return true;
    return false;
}

static bool find_discarding_tint(const struct explanation *explanation, const struct subject *subject,
                                 struct note *note)
{
    for (guint i = 0; i < explanation->notes->len; i++) {
        const struct note *tint = &g_array_index(explanation->notes, struct note, i);
        if (tint->kind == NOTE_TINTED && !subject_contains(subject, tint->other) &&
            discards_color(subject->list->sprites[tint->other].appearance, tint->var)) {
            note->other = tint->other;
            note->var = tint->var;
            return true;
        }
    }
    return false;
}

/* Finds whether the subject leaves pixel `probe` unchanged, or a later sprite undoes its change. */
static void find_reason_in_history(const struct subject *subject, struct point probe, struct note *note)
{
    struct pixel_history history = pixel_history_create(subject->composed, probe.x, probe.y);
    uint32_t color_before = subject->list->world->settings.screen.background;
    bool is_after_subject = false, has_changed = false;
    for (guint i = 0; i < history.writes->len; i++) {
        const struct pixel_write *write = &g_array_index(history.writes, struct pixel_write, i);
        if (subject_contains(subject, write->sprite)) {
            is_after_subject = true;
            has_changed = write->color_after != color_before;
        } else if (write->is_drawn && write->role == WRITE_ROLE_ICON && (!is_after_subject || has_changed)) {
            note->other = write->sprite;
            note->is_primary = is_after_subject;
            color_before = is_after_subject ? color_before : write->color_after;
        }
    }
    pixel_history_destroy(&history);
    if (note->is_primary)
        return;
    /* The blend that ignores its colors may be that of its group, its plane or a relay. */
    const struct render_graph *graph = subject->graph;
    for (draw_call_id id = graph->icon_draws[note->sprite]; id != NO_DRAW;
         id = graph->passes[graph->draws[id].target].first_reader)
        if (!draw_call_get_blend_traits(&graph->draws[id])->replaces_color) {
            note->other = graph->draws[id].sprite;
            note->var = VAR_BLEND_MODE;
            return;
        }
}

static bool find_latent_reader(const struct explanation *explanation, struct note *note)
{
    for (guint i = 0; explanation->mask_icon_count == explanation->icon_count && i < explanation->notes->len; i++) {
        const struct note *mask = &g_array_index(explanation->notes, struct note, i);
        if (mask->kind == NOTE_MASK && mask->is_latent) {
            note->other = mask->other;
            note->is_latent = true;
            return true;
        }
    }
    return false;
}

static void add_no_effect_note(struct explanation *explanation, const struct subject *subject)
{
    struct point probe;
    if (!mask_find_first(&explanation->visible_mask, &probe) || has_drawing_filter(subject) ||
        changes_any_pixel(subject, probe))
        return;
    struct note note = {.kind = NOTE_NO_EFFECT, .sprite = explanation->subject, .other = NO_SPRITE, .var = VAR_NONE};
    if (!find_latent_reader(explanation, &note) && !find_discarding_tint(explanation, subject, &note))
        find_reason_in_history(subject, probe, &note);
    explanation_add_note(explanation, note);
}

/* Finds a tile in sight that the visible pixels of the subject's root overlap. */
static bool find_overlapped_tile(const struct render_list *list, sprite_id root, struct rect box, struct point *tile)
{
    const struct settings *settings = &list->world->settings;
    for (sprite_id id = root; id < list->sprites[root].subtree_end; id++)
        if (list->sprites[id].removal_cause == CAUSE_NONE && !list->sprites[id].style.transform)
            box = rect_union(box, list->sprites[id].box);
    box = rect_translate(box, settings->screen.camera[0], settings->screen.camera[1]);
    const struct rect view = list->sight->grid.view;
    for (tile->y = view.y0; tile->y < view.y1; tile->y++)
        for (tile->x = view.x0; tile->x < view.x1; tile->x++)
            if (rect_overlaps(settings_get_tile_box(settings, tile->x, tile->y), box) &&
                sight_grid_get_visibility(&list->sight->grid, *tile) == TILE_VISIBILITY_VISIBLE)
                return true;
    return false;
}

/* Returns whether the segment from `eye` to `target` passes through `tile`, excluding its ends. */
static bool is_tile_between(struct point eye, struct point tile, struct point target)
{
    const double dx = target.x - eye.x, dy = target.y - eye.y, x = tile.x - eye.x, y = tile.y - eye.y;
    const double projection = x * dx + y * dy;
    return projection > 0 && projection < dx * dx + dy * dy && 2 * fabs(x * dy - y * dx) <= MAX(fabs(dx), fabs(dy));
}

static void add_sight_notes(struct explanation *explanation)
{
    const struct render_list *list = explanation->composed->list;
    const sprite_id root = render_list_get_root(list, explanation->subject)->sprite;
    const struct sight_report report = sight_get_report(list, root);
    struct note note = {.kind = NOTE_IN_SIGHT, .sprite = root, .other = NO_SPRITE, .var = VAR_VIEWER_EYE};
    note.position = report.tile;
    if (report.visibility != TILE_VISIBILITY_VISIBLE)
        note.var = find_overlapped_tile(list, root, explanation->box, &note.position) ? VAR_APPEARANCE_FLAGS
                                                                                      : VAR_VIEWER_SIGHT;
    explanation_add_note(explanation, note);
    for (sprite_id id = 0; id < list->sprite_count; id++) {
        const struct sprite *sprite = &list->sprites[id];
        if (!sprite->appearance->opacity || sprite->role == ROLE_ROOT || sprite->is_culled ||
            list->roots[sprite->root].is_on_hud || list->roots[sprite->root].atom.appearance->opacity)
            continue;
        const struct point tile = sight_get_report(list, id).tile;
        if (is_tile_between(report.eye, tile, report.tile))
            explanation_add_note(
                explanation,
                (struct note){.kind = NOTE_OPACITY_IGNORED, .sprite = root, .other = id, .position = tile});
    }
}

/* Adds a note for each darkening draw call on a lower plane that precedes draw call `id`. */
static void add_lighting_below_notes(struct explanation *explanation, const struct subject *subject, draw_call_id id)
{
    const struct render_graph *graph = subject->graph;
    const struct draw_call *draw = &graph->draws[id];
    const struct sprite *sprites = subject->list->sprites;
    for (draw_call_id earlier = graph->passes[draw->target].first_draw; earlier < id; earlier++) {
        const struct draw_call *lighting = &graph->draws[earlier];
        const bool is_lower = sprites[lighting->sprite].plane < sprites[draw->sprite].plane ||
                              sprite_is_plane_relay(subject->list, lighting->sprite);
        if (!draw_call_get_blend_traits(lighting)->darkens || !is_lower)
            continue;
        const struct draw_masks masks = coverage_get_draw_masks(subject->coverage, earlier);
        struct mask darkened = mask_intersect(subject->arena, &explanation->visible_mask, &masks.drawn);
        mask_subtract(&darkened, &masks.blend_identity);
        if (!mask_is_empty(&darkened))
            explanation_add_note(
                explanation,
                (struct note){.kind = NOTE_ABOVE_LIGHTING, .sprite = explanation->subject, .other = lighting->sprite});
    }
}

/* A subject that something darkens later is not above the lighting. */
static bool is_darkened_later(const struct explanation *explanation)
{
    for (guint i = 0; i < explanation->notes->len; i++) {
        const struct note *note = &g_array_index(explanation->notes, struct note, i);
        if ((note->kind == NOTE_DIMMED && note->var == VAR_BLEND_MODE) || note->kind == NOTE_MASKED_BY)
            return true;
    }
    return false;
}

static void add_lighting_notes(struct explanation *explanation, const struct subject *subject)
{
    const struct render_graph *graph = subject->graph;
    const draw_call_id icon = graph->icon_draws[explanation->subject];
    if (icon == NO_DRAW || coverage_is_mask_sprite(subject->coverage, explanation->subject) ||
        is_darkened_later(explanation))
        return;
    add_lighting_below_notes(explanation, subject, icon);
    const struct sprite_range range = {explanation->subject, explanation->subject + 1};
    g_autofree bool *is_reached = render_graph_find_dependent_passes(graph, &range, 1, false);
    for (render_pass_id pass_id = 0; pass_id < graph->pass_count; pass_id++)
        for (draw_call_id id = graph->passes[pass_id].first_reader; is_reached[pass_id] && id != NO_DRAW;
             id = graph->draws[id].next_reader)
            add_lighting_below_notes(explanation, subject, id);
}

void explanation_add_visibility_notes(struct explanation *explanation, const struct subject *subject)
{
    if (explanation->verdict.visible == 0)
        return;
    add_no_effect_note(explanation, subject);
    if (render_list_get_root(subject->list, explanation->subject)->is_on_hud)
        return;
    if (subject->list->sight)
        add_sight_notes(explanation);
    add_lighting_notes(explanation, subject);
}
