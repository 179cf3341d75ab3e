#include "engine/explain/setting_notes.h"

#include "engine/explain/explanation_notes.h"
#include "engine/image/icon_cache.h"
#include "engine/render_list/inherited_style.h"
#include "engine/render_list/sprite_lookup.h"
#include "engine/world/animation/animation_private.h"

enum {
    MAX_CAUSES_CHECKED = 8,
    MAX_DESCENDANTS_CHECKED = 64,
    MAX_ICONS_LOADED = 256, /* to search for a missing state */
};

static void add_relay_notes(struct explanation *explanation, const struct sprite_range *ranges, size_t range_count)
{
    const struct render_graph *graph = explanation->composed->graph;
    g_autofree bool *is_reached = render_graph_find_dependent_passes(graph, ranges, range_count, true);
    for (render_pass_id pass_id = 0; pass_id < graph->pass_count; pass_id++)
        for (draw_call_id id = graph->passes[pass_id].first_reader; is_reached[pass_id] && id != NO_DRAW;
             id = graph->draws[id].next_reader) {
            const struct draw_call *draw = &graph->draws[id];
            if (draw_call_is_offset_relay(graph->list, draw))
                explanation_add_note(explanation,
                                     (struct note){.kind = NOTE_RELAY_OFFSET,
                                                   .sprite = graph->passes[pass_id].owner,
                                                   .other = draw->sprite,
                                                   .position = {draw->blit.transform.dx, draw->blit.transform.dy}});
        }
}

void explanation_add_relay_notes(struct explanation *explanation, const struct subject *subject)
{
    if (subject->list->render_targets)
        add_relay_notes(explanation, subject->ranges, subject->range_count);
}

/* Flags of an ancestor decide too, since its descendants inherit the result. */
static void add_flag_notes(struct explanation *explanation, sprite_id id, const enum var *vars, size_t var_count)
{
    const struct render_list *list = explanation->composed->list;
    for (size_t i = 0; i < var_count; i++)
        for (sprite_id owner = id; owner != NO_SPRITE; owner = list->sprites[owner].parent) {
            const struct deciding_flag *flag = deciding_flag_find(list, owner, vars[i]);
            if (flag)
                explanation_add_note(
                    explanation,
                    (struct note){
                        .kind = NOTE_DECIDING_FLAG, .sprite = id, .other = owner, .var = vars[i], .flag = flag});
            if (flag || render_list_find_defining_sprite(list, owner, vars[i]) == owner)
                break;
        }
}

/* A child's color is multiplied by its owner's, and does not replace it. */
static void add_own_color_note(struct explanation *explanation, sprite_id id)
{
    const struct sprite *sprites = explanation->composed->list->sprites;
    if (sprites[id].parent != NO_SPRITE && sprites[id].removal_cause == CAUSE_NONE &&
        sprite_has_own_tint(&sprites[id]) && sprite_has_own_tint(&sprites[sprites[id].parent]) &&
        !(sprites[id].appearance->appearance_flags & RESET_COLOR))
        explanation_add_note(explanation,
                             (struct note){.kind = NOTE_OWN_COLOR, .sprite = id, .other = id, .var = VAR_COLOR});
}

static void add_animation_notes(struct explanation *explanation, sprite_id id)
{
    const struct render_list *list = explanation->composed->list;
    struct appearance_path path;
    struct atom atom;
    const struct appearance *declared;
    render_list_get_path(list, id, &path);
    if (sprite_is_attachment(&list->sprites[id]) || !world_get_atom(list->world, path.atom, &atom) ||
        !appearance_path_resolve(&path, &atom, &declared, nullptr) || !declared->animation)
        return;
    struct appearance final = *declared, drawn = *list->sprites[id].appearance;
    const struct animation *animation = declared->animation;
    for (uint32_t i = 0; i < animation->track_count; i++) {
        const struct animation_track *track = animation->tracks[i];
        const bool is_earlier = i + 1 < animation->track_count;
        if (track->loop_count != LOOP_FOREVER || (!is_earlier && explanation->verdict.kind == VERDICT_VISIBLE))
            continue;
        for (enum var var = 0; var < VAR_COUNT; var++)
            if (var_set_contains(&track->vars, var) &&
                !var_equal(&(struct var_target){.appearance = &final}, &(struct var_target){.appearance = &drawn}, var))
                explanation_add_note(explanation, (struct note){.kind = NOTE_ENDLESS_ANIMATION,
                                                                .sprite = id,
                                                                .other = id,
                                                                .var = var,
                                                                .appearance = declared,
                                                                .time_ds = track->start_ds,
                                                                .is_primary = is_earlier});
    }
}

static void add_other_icon_notes(struct explanation *explanation, sprite_id id)
{
    const struct render_list *list = explanation->composed->list;
    const struct icon_cache *icons = list->world->vars.icons;
    if (!icons || (list->sprites[id].removal_cause != CAUSE_MISSING_STATE && !list->sprites[id].uses_fallback_state) ||
        is_generated_fallback(list, id))
        return;
    const struct cel_selector selector = render_list_get_cel_selector(list, id);
    for (size_t i = 0, found_count = 0; selector.state && *selector.state && i < icon_cache_get_count(icons); i++) {
        struct icon *icon = icon_cache_get_icon(icons, i);
        const char *name = icon_get_name(icon);
        if (icon == selector.icon || !name || g_str_has_prefix(name, ICON_GENERATED_NAME_PREFIX) ||
            (i >= MAX_ICONS_LOADED && icon_needs_load(icon)) || !icon_find_state(icon, selector.state, false))
            continue;
        explanation_add_note(explanation,
                             (struct note){.kind = NOTE_OTHER_ICON, .sprite = id, .other = NO_SPRITE, .text = name});
        if (++found_count == MAX_RELATED_SPRITES)
            return;
    }
}

static void add_notes_for_sprite(struct explanation *explanation, sprite_id id)
{
    static const enum var vars[] = {VAR_PLANE, VAR_LAYER,     VAR_ICON,  VAR_ICON_STATE,
                                    VAR_DIR,   VAR_TRANSFORM, VAR_ALPHA, VAR_COLOR};
    add_flag_notes(explanation, id, vars, G_N_ELEMENTS(vars));
    for (; id != NO_SPRITE; id = explanation->composed->list->sprites[id].parent)
        add_animation_notes(explanation, id);
}

static void add_occlusion_flag_notes(struct explanation *explanation, sprite_id id)
{
    add_flag_notes(explanation, id, (const enum var[]){VAR_PLANE, VAR_LAYER, VAR_TRANSFORM, VAR_ALPHA}, 4);
}

static void add_notes_for_cause(struct explanation *explanation, const struct cause *cause)
{

    if (cause->affected_sprite != NO_SPRITE && cause->affected_sprite != explanation->subject)
        add_occlusion_flag_notes(explanation, cause->affected_sprite);
    if (cause->kind != CAUSE_COVERED && cause->kind != CAUSE_DARKENED)
        return;
    add_occlusion_flag_notes(explanation, cause->cause_sprite);
    add_animation_notes(explanation, cause->cause_sprite);
    add_own_color_note(explanation, cause->cause_sprite);
}

static void add_notes_for_masks(struct explanation *explanation)
{

    for (guint i = 0; i < explanation->notes->len; i++) {
        const struct note note = g_array_index(explanation->notes, struct note, i);
        if (note.kind != NOTE_MASKED_BY)
            continue;
        const sprite_id mask = note.blocker_status == BLOCKER_INEFFECTIVE ? note.related[1] : note.other;
        add_occlusion_flag_notes(explanation, mask);
        add_relay_notes(explanation, &(struct sprite_range){mask, mask + 1}, 1);
    }
}

void explanation_add_setting_notes(struct explanation *explanation, const struct subject *subject)
{
    const sprite_id first = explanation->subject;
    if (subject->list->sprites[first].is_culled) {
        add_animation_notes(explanation, subject->list->sprites[first].removed_by);
        return;
    }
    add_notes_for_sprite(explanation, first);
    for (sprite_id id = first; id < first + MAX_DESCENDANTS_CHECKED && subject_contains(subject, id); id++) {
        add_other_icon_notes(explanation, id);
        if (coverage_is_mask_sprite(subject->coverage, id) && id != first)
            continue;
        add_own_color_note(explanation, id);
        add_flag_notes(explanation, id, (const enum var[]){VAR_PLANE, VAR_COLOR, VAR_ALPHA, VAR_TRANSFORM}, 4);
    }
    for (guint i = 0; i < MIN(explanation->causes->len, MAX_CAUSES_CHECKED); i++)
        add_notes_for_cause(explanation, &g_array_index(explanation->causes, struct cause, i));
    add_notes_for_masks(explanation);
}
