#include "engine/explain/explanation_notes.h"

#include "engine/render_list/inherited_style.h"
#include "engine/render_list/render_targets.h"
#include "engine/render_list/sprite_lookup.h"

#include <math.h>
#include <string.h>

/* A large subject would otherwise repeat one note for each of its sprites. */
enum { MAX_NOTES_PER_KIND = 8 };
/* The order is checked only for this many of the sprites that the subject covers, largest first. */
enum { MAX_OCCLUDED_CHECKED = 16 };

static bool is_duplicate_note(const struct note *a, const struct note *b)
{
    if (a->kind == NOTE_DIMMED || a->kind == NOTE_TINTED || a->kind == NOTE_DECIDING_FLAG ||
        a->kind == NOTE_ENDLESS_ANIMATION)
        return a->other == b->other && a->var == b->var;
    if (a->kind == NOTE_ALPHA_RANGE)
        return a->sprite == b->sprite;
    if (a->kind == NOTE_BLOCKER_SETTING)
        return a->origin == b->origin;
    if (a->kind == NOTE_UNSORTED)
        return a->other == b->other;
    return a->text ? a->text == b->text : a->sprite == b->sprite && a->other == b->other;
}

/* An explanation has at most one note that no code has run. */
static bool is_static_map_note(const struct note *note)
{
    return note->kind == NOTE_STATIC_MAP || (note->kind == NOTE_FROM_SOURCE && g_strcmp0(note->name, "unrun") == 0);
}

void explanation_add_note(struct explanation *explanation, struct note note)
{
    size_t same_kind_count = 0;
    for (guint i = 0; i < explanation->notes->len; i++) {
        const struct note *existing = &g_array_index(explanation->notes, struct note, i);
        if (is_static_map_note(existing) && is_static_map_note(&note))
            return;
        if (existing->kind != note.kind)
            continue;
        if (++same_kind_count == MAX_NOTES_PER_KIND || is_duplicate_note(existing, &note))
            return;
    }
    g_array_append_val(explanation->notes, note);
}

/* Adds a note that has no fields but its sprites. `other` may be NO_SPRITE. */
static void add_simple_note(struct explanation *explanation, enum note_kind kind, sprite_id sprite, sprite_id other)
{
    explanation_add_note(explanation, (struct note){.kind = kind, .sprite = sprite, .other = other});
}

static void add_unverified_note(struct explanation *explanation, sprite_id sprite, const char *rule)
{
    if (!list_has_byond_rules(explanation->composed->list))
        return;
    explanation_add_note(explanation,
                         (struct note){.kind = NOTE_UNVERIFIED, .sprite = sprite, .other = NO_SPRITE, .text = rule});
}

static void add_layer_notes(struct explanation *explanation, sprite_id id)
{
    const struct render_list *list = explanation->composed->list;
    for (;; id = list->sprites[id].layer_provider) {
        const struct sprite *sprite = &list->sprites[id];
        if (sprite->is_layer_disputed)
            add_simple_note(explanation, NOTE_DISPUTED_LAYER, id, sprite->layer_provider);
        if (sprite->parent == NO_SPRITE && sprite->declared_layer < 0 && list_can_float(list, id))
            add_simple_note(explanation, NOTE_FLOATING_ROOT, id, NO_SPRITE);
        if (sprite->layer_provider == id)
            return;
    }
}

static bool is_icon_or_state_missing(const struct sprite *sprite)
{
    return sprite->removal_cause == CAUSE_MISSING_ICON || sprite->removal_cause == CAUSE_MISSING_STATE ||
           sprite->removal_cause == CAUSE_BAD_RECT;
}

static bool is_rewind_possible(const struct render_list *list, sprite_id id)
{
    if (!list->sprites[id].cel || list->world->time_ds <= 0)
        return false;
    const struct cel_selector selector = render_list_get_cel_selector(list, id);
    const char *name = list->sprites[id].uses_fallback_state ? nullptr : selector.state;
    const struct icon_state *state = selector.icon ? icon_find_state(selector.icon, name, selector.is_moving) : nullptr;
    return state && state->rewind && state->frame_count > 1 && list->world->time_ds > selector.state_start_ds;
}

static void add_filter_notes(struct explanation *explanation, sprite_id id)
{
    const struct render_list *list = explanation->composed->list;
    const struct filter_list *filters = list->sprites[id].appearance->filters;
    for (size_t i = 0; filters && i < filters->count; i++) {
        const struct filter *filter = filters->items[i];
        struct note note = {.kind = NOTE_APPROXIMATE,
                            .sprite = id,
                            .other = NO_SPRITE,
                            .text = filter_type_get_name(filter->type),
                            .var = VAR_FILTERS};
        if (filter_is_approximate(filter->type))
            explanation_add_note(explanation, note);
        note.kind = NOTE_FILTER_SOURCE_UNAVAILABLE;
        note.text = filter->render_source;
        if (note.text && render_list_resolve_target(list, id, note.text, nullptr) == NO_SPRITE)
            explanation_add_note(explanation, note);
    }
}

static void add_attachment_notes(struct explanation *explanation, sprite_id id)
{
    const struct sprite *attachment = &explanation->composed->list->sprites[id];
    const enum var var = attachment->role == ROLE_MAPTEXT ? VAR_MAPTEXT : VAR_PARTICLES;
    explanation_add_note(explanation, (struct note){.kind = NOTE_APPROXIMATE,
                                                    .sprite = attachment->parent,
                                                    .other = NO_SPRITE,
                                                    .text = var_get_name(var),
                                                    .var = var});
    if (var == VAR_MAPTEXT && render_list_get_outer_style(explanation->composed->list, attachment->parent)->transform)
        add_unverified_note(explanation, id, "that maptext is transformed with its icon");
}

/* `id` may be NO_SPRITE. */
static void add_alpha_range_note(struct explanation *explanation, sprite_id id)
{
    const struct render_list *list = explanation->composed->list;
    if (id == NO_SPRITE || list->sprites[id].appearance->alpha > 1)
        return;
    const char *constant = render_list_get_origin(list, id, VAR_ALPHA).constant;
    if (constant && g_ascii_isdigit(*constant))
        explanation_add_note(
            explanation, (struct note){.kind = NOTE_ALPHA_RANGE, .sprite = id, .other = NO_SPRITE, .text = constant});
}

/* Checks the sprites that dim the subject: its owners, and translucent sprites that are drawn later. */
static void add_dimming_alpha_notes(struct explanation *explanation)
{
    for (guint i = 0; i < explanation->notes->len; i++) {
        const struct note note = g_array_index(explanation->notes, struct note, i);
        if (note.kind == NOTE_DIMMED)
            add_alpha_range_note(explanation, note.other);
    }
}

static void add_clipped_rect_note(struct explanation *explanation, sprite_id id)
{
    const struct sprite *sprite = &explanation->composed->list->sprites[id];
    if (!sprite->cel || sprite->appearance->render_source ||
        (sprite->removal_cause != CAUSE_NONE && sprite->removal_cause != CAUSE_EMPTY_ICON))
        return;
    const struct rect *rect = render_list_get_cel_selector(explanation->composed->list, id).rect;
    if (rect && (sprite->cel->width < rect_get_width(*rect) || sprite->cel->height < rect_get_height(*rect)))
        add_simple_note(explanation, NOTE_CLIPPED_RECT, id, NO_SPRITE);
}

static void add_transformed_offset_note(struct explanation *explanation, sprite_id id)
{
    const struct render_list *list = explanation->composed->list;
    const struct sprite *sprite = &list->sprites[id];
    if (sprite->role != ROLE_VIS || !list_has_byond_rules(list) ||
        style_find_ancestor(list, id, render_list_get_container(list, id), RESET_TRANSFORM) == NO_SPRITE)
        return;
    const struct affine *t = render_list_get_outer_style(list, sprite->parent)->transform;
    if (!t)
        return;
    const double x = sprite->appearance->pixel_x + sprite->appearance->pixel_w;
    const double y = sprite->appearance->pixel_y + sprite->appearance->pixel_z;
    const struct point shift = {(int)lround(CLAMP(t->a * x + t->b * y - x, -LIMIT_COORDINATE, LIMIT_COORDINATE)),
                                (int)lround(CLAMP(y - t->d * x - t->e * y, -LIMIT_COORDINATE, LIMIT_COORDINATE))};
    if (shift.x != 0 || shift.y != 0)
        explanation_add_note(
            explanation,
            (struct note){.kind = NOTE_TRANSFORMED_OFFSET, .sprite = id, .other = sprite->parent, .position = shift});
}

/* The name of a generated icon has no file extension. */
bool is_generated_fallback(const struct render_list *list, sprite_id id)
{
    struct icon *icon = render_list_get_cel_selector(list, id).icon;
    return list->sprites[id].uses_fallback_state && list->world->traits.has_project_icons && icon_get_name(icon) &&
           !strchr(icon_get_name(icon), '.') && icon_get_state_count(icon) == 1;
}

bool is_unintended_fallback(const struct render_list *list, sprite_id id)
{
    return list->sprites[id].uses_fallback_state && !is_generated_fallback(list, id);
}

/* A game leaves the icon state of a person or a smoothed wall empty, and draws it with overlays. */
static bool is_overlay_container(const struct render_list *list, sprite_id id)
{
    const struct appearance *appearance = list->sprites[id].appearance;
    return list->world->traits.allows_empty_icon_states && list->sprites[id].removal_cause == CAUSE_MISSING_STATE &&
           appearance->overlays && !(appearance->icon_state && *appearance->icon_state);
}

static void add_sprite_notes(struct explanation *explanation, sprite_id id)
{
    const struct render_list *list = explanation->composed->list;
    const struct sprite *sprite = &list->sprites[id];
    if (sprite->is_culled)
        return;
    add_filter_notes(explanation, id);
    if (sprite_is_attachment(sprite)) {
        add_attachment_notes(explanation, id);
        return;
    }
    add_alpha_range_note(explanation, id);
    add_clipped_rect_note(explanation, id);
    if (is_unintended_fallback(list, id))
        add_simple_note(explanation, NOTE_FALLBACK_STATE, id, NO_SPRITE);
    if (is_icon_or_state_missing(sprite) && (explanation->verdict.total > 0 || id != explanation->subject) &&
        !is_overlay_container(list, id))
        add_simple_note(explanation, NOTE_REMOVED_DESCENDANT, id, NO_SPRITE);
    if (list->world->traits.is_uninitialized &&
        (sprite->uses_fallback_state || sprite->removal_cause == CAUSE_MISSING_STATE))
        add_simple_note(explanation, NOTE_STATIC_MAP, id, NO_SPRITE);
    if (is_rewind_possible(list, id))
        add_unverified_note(explanation, id, "that a state which rewinds shows its end frames once each");
    if (sprite->removal_cause == CAUSE_MISSING_SOURCE)
        add_unverified_note(explanation, id, "that a missing render source draws nothing");
    if (sprite->removal_cause != CAUSE_NONE)
        return;
    add_layer_notes(explanation, id);
    add_transformed_offset_note(explanation, id);
    if (sprite->style.transform && sprite->style.transform != sprite->appearance->transform &&
        !appearance_has_geometry(sprite->appearance) && !rect_equal(sprite->box, list->sprites[sprite->parent].box))
        add_unverified_note(explanation, id, "that a child turns about its own center, not its owner's");
}

static const char *describe_unverified_rule(enum sort_rule rule)
{
    switch (rule) {
    case SORT_RULE_MICRO_LAYER:
        return "how moving atoms and big icons break a tie";
    case SORT_RULE_POSITION:
        return "how offsets and isometric ground count in sorting by position";
    case SORT_RULE_CYCLE:
        return "where a cycle on a side map is broken";
    default:
        return "the order of the HUD against EFFECTS_LAYER and TOPDOWN_LAYER";
    }
}

/* An engine that draws in list order, whatever the layers, would show the opposite. */
static void add_unsorted_note(struct explanation *explanation, const struct sort_comparison *comparison,
                              sprite_id other_sprite)
{
    const struct render_list *list = explanation->composed->list;
    if (list_has_byond_rules(list) || (comparison->rule != SORT_RULE_LAYER && comparison->rule != SORT_RULE_PLANE) ||
        list->sprites[comparison->earlier].root <= list->sprites[comparison->later].root)
        return;
    explanation_add_note(explanation, (struct note){.kind = NOTE_UNSORTED,
                                                    .sprite = other_sprite == comparison->later ? comparison->earlier
                                                                                                : comparison->later,
                                                    .other = other_sprite,
                                                    .var = sort_rule_get_var(comparison->rule)});
}

static bool has_pixel_offset(const struct render_list *list, sprite_id id)
{
    const struct appearance *appearance = render_list_get_root(list, id)->atom.appearance;
    return appearance->pixel_x != 0 || appearance->pixel_y != 0 || appearance->pixel_w != 0 || appearance->pixel_z != 0;
}

/* `other_sprite` is the sprite of the pair that does not represent the subject. */
static void add_comparison_notes(struct explanation *explanation, const struct sort_comparison *comparison,
                                 sprite_id other_sprite)
{
    if (comparison->rule == SORT_RULE_TIE)
        add_simple_note(explanation, NOTE_TIE, comparison->earlier, comparison->later);
    const struct render_list *list = explanation->composed->list;

    if (comparison->rule == SORT_RULE_TIE && list->world->settings.map.format == MAP_TOPDOWN &&
        has_pixel_offset(list, comparison->earlier) && !has_pixel_offset(list, comparison->later))
        add_simple_note(explanation, NOTE_OFFSET_TIE, comparison->earlier, comparison->later);
    add_unsorted_note(explanation, comparison, other_sprite);
    if (comparison->rule != SORT_RULE_PLANE)
        add_layer_notes(explanation, other_sprite);

    if (comparison->is_unverified && comparison->rule == SORT_RULE_LIST_ORDER)
        add_simple_note(explanation, NOTE_UNDERLAY_ORDER, comparison->earlier, comparison->later);
    else if (comparison->is_unverified)
        add_unverified_note(explanation, other_sprite, describe_unverified_rule(comparison->rule));
}

static void add_cause_notes(struct explanation *explanation, const struct cause *cause)
{
    if (cause->kind == CAUSE_BLEND || cause->kind == CAUSE_DARKENED)
        add_unverified_note(explanation, cause->cause_sprite, "the formulas of the blend modes");
    if (cause->kind == CAUSE_OUT_OF_SIGHT && cause->var == VAR_OPACITY)
        add_unverified_note(explanation, cause->cause_sprite, "exactly which tiles an opaque atom hides");
    if (cause->kind == CAUSE_OUT_OF_SIGHT && cause->var == VAR_MAP_DARK)
        add_unverified_note(explanation, cause->affected_sprite, "that light spreads in squares, and around corners");
    if (cause->kind == CAUSE_ALPHA)
        add_alpha_range_note(explanation, cause->defining_sprite);
    if (cause->kind == CAUSE_COVERED) {
        add_comparison_notes(explanation, &cause->comparison, cause->comparison.later);
        add_transformed_offset_note(explanation, cause->cause_sprite);
    }
}

/* The subject's visibility where it covers another sprite also depends on their order. */
static void add_occlusion_notes(struct explanation *explanation, sprite_id occluded)
{
    enum { MAX_SPRITES_CHECKED = 32 };
    const struct render_list *list = explanation->composed->list;
    const sprite_id first = explanation->subject;
    const sprite_id end = explanation->path.component == COMPONENT_ALL ? list->sprites[first].subtree_end : first + 1;
    for (sprite_id id = first; id < MIN(end, first + MAX_SPRITES_CHECKED); id++) {
        const struct sprite *sprite = &list->sprites[id], *other = &list->sprites[occluded];
        const bool has_transform = sprite->style.transform || other->style.transform;
        if (sprite->removal_cause != CAUSE_NONE || (!has_transform && !rect_overlaps(sprite->box, other->box)))
            continue;
        sprite_id via[2];
        const struct sort_comparison comparison = render_list_compare_sprites(list, id, occluded, via);
        if (comparison.rule != SORT_RULE_NONE && comparison.first_is_later)
            add_comparison_notes(explanation, &comparison, comparison.earlier);
    }
}

static void add_source_notes(struct explanation *explanation, sprite_id sprite, atom_id atom)
{
    const struct world *world = explanation->composed->list->world;
    if (!world->ops->get_notes || atom == BLACKNESS_ATOM)
        return;
    g_autoptr(GArray) source_notes = g_array_new(FALSE, FALSE, sizeof(struct source_note));
    world->ops->get_notes(world->context, atom, source_notes);
    for (guint i = 0; i < source_notes->len; i++) {
        const struct source_note *source_note = &g_array_index(source_notes, struct source_note, i);
        explanation_add_note(explanation, (struct note){.kind = NOTE_FROM_SOURCE,
                                                        .sprite = sprite,
                                                        .other = NO_SPRITE,
                                                        .text = source_note->text,
                                                        .name = source_note->kind});
    }
}

/* The notes of a map are about values that were not read, which also affect the sprite of a cause. */
static void add_cause_source_notes(struct explanation *explanation)
{
    const struct render_list *list = explanation->composed->list;
    for (guint i = 0; list->world->traits.has_load_notes && i < explanation->causes->len; i++) {
        const sprite_id cause_sprite = g_array_index(explanation->causes, struct cause, i).cause_sprite;
        if (cause_sprite != NO_SPRITE)
            add_source_notes(explanation, cause_sprite, list->sprites[cause_sprite].atom);
    }
}

void explanation_collect_notes(struct explanation *explanation, const struct subject *subject)
{
    add_source_notes(explanation, explanation->subject, explanation->path.atom);
    add_cause_source_notes(explanation);
    add_dimming_alpha_notes(explanation);
    for (size_t i = 0; i < subject->range_count; i++)
        for (sprite_id id = subject->ranges[i].first; id < subject->ranges[i].end; id++)
            add_sprite_notes(explanation, id);
    const struct render_list *list = subject->list;
    for (group_id group = render_list_get_container(list, explanation->subject); group != NO_GROUP;
         group = list->groups[group].parent)
        if (list->groups[group].kind == GROUP_KEEP_TOGETHER)
            add_filter_notes(explanation, list->groups[group].owner);
    for (guint i = 0; i < explanation->causes->len; i++)
        add_cause_notes(explanation, &g_array_index(explanation->causes, struct cause, i));
    for (guint i = 0;
         explanation->verdict.visible > 0 && i < MIN(explanation->occluded_sprites->len, MAX_OCCLUDED_CHECKED); i++)
        add_occlusion_notes(explanation,
                            g_array_index(explanation->occluded_sprites, struct occluded_sprite, i).sprite);
    const struct world *world = subject->list->world;
    if (world->traits.has_player_sight && !settings_has_eye(&world->settings))
        add_simple_note(explanation, NOTE_SIGHT_IGNORED, NO_SPRITE, NO_SPRITE);
}
