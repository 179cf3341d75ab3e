/* Writes the notes that name a deciding setting, or the reason that a sprite can be seen. */
#include "engine/render_list/sight/sight.h"
#include "engine/render_list/sprite_lookup.h"
#include "tui/report/why/explanation_writer.h"

#include <stdlib.h>

const char *format_shift(struct explanation_writer *writer, struct point shift)
{
    const char *horizontal = format_fragment(writer, "%d pixels %s", abs(shift.x), shift.x < 0 ? "left" : "right");
    const char *vertical = format_fragment(writer, "%d pixels %s", abs(shift.y), shift.y < 0 ? "up" : "down");
    if (shift.x != 0 && shift.y != 0)
        return format_fragment(writer, "%s and %s", horizontal, vertical);
    return shift.x != 0 ? horizontal : vertical;
}

static void write_deciding_flag(struct explanation_writer *writer, const struct note *note)
{
    const sprite_id owner = writer->list->sprites[note->other].parent;
    const char *owner_name = format_sprite_name(writer, owner);
    writer->origin = render_list_get_origin(writer->list, note->other, note->flag->flags_var);
    const char *effect =
        note->flag->flags_var == VAR_VIS_FLAGS
            ? format_fragment(writer, "takes %s's %s in place of its own %s", owner_name, var_get_name(note->var),
                              format_var_with_origin(writer, note->other, note->var))
            : format_fragment(writer, "does not inherit %s's %s", owner_name, var_get_name(note->var));
    write_sentence(writer, "%s has %s (%s), so it %s.", format_pronoun_or_owner(writer, note->other),
                   format_styled(writer, TEXT_ROLE_VALUE, note->flag->name), format_origin(writer, &writer->origin),
                   effect);
}

static void write_relay_offset(struct explanation_writer *writer, const struct note *note)
{
    const sprite_id root = render_list_get_root(writer->list, note->other)->sprite;
    writer->origin = render_list_get_origin(writer->list, root, VAR_SCREEN_LOC);
    write_sentence(writer,
                   "%s relays plane %d with %s%s, which moves all of that plane %s; a render_source is anchored at its "
                   "bottom-left corner.",
                   format_sprite_name(writer, note->other), writer->list->sprites[note->sprite].plane,
                   format_var_with_origin(writer, root, VAR_SCREEN_LOC), format_offsets(writer, note->other),
                   format_shift(writer, note->position));
}

static void write_own_color(struct explanation_writer *writer, const struct note *note)
{
    const sprite_id owner = writer->list->sprites[note->sprite].parent;
    writer->origin = render_list_get_origin(writer->list, note->sprite, VAR_COLOR);
    write_sentence(writer, "%s own %s is combined with %s's %s; neither replaces the other without RESET_COLOR.",
                   format_possessive(writer, note->sprite), format_var_with_origin(writer, note->sprite, VAR_COLOR),
                   format_sprite_name(writer, owner), format_var_with_origin(writer, owner, VAR_COLOR));
}

static const char *format_time(struct explanation_writer *writer, double time_ds)
{
    const struct world *world = writer->list->world;
    return world->time_ds == world->frame ? format_fragment(writer, "frame %g", time_ds)
                                          : format_fragment(writer, "%g s", time_ds / 10);
}

static void write_endless_animation(struct explanation_writer *writer, const struct note *note)
{
    struct appearance final = *note->appearance;
    g_autoptr(GString) value = g_string_new(nullptr);
    var_format(value, &(struct var_target){.appearance = &final}, note->var);
    writer->origin = render_list_get_origin(writer->list, note->sprite, note->var);
    write_sentence(writer, "an endless animation that began at %s %s %s %s, which is drawn as %s and not as %s (%s).",
                   format_time(writer, note->time_ds),
                   note->is_primary ? "was not stopped by the later one, and still changes" : "changes",
                   format_possessive(writer, note->sprite), var_get_name(note->var),
                   format_var_value(writer, note->sprite, note->var),
                   format_styled(writer, TEXT_ROLE_VALUE, value->str), format_origin(writer, &writer->origin));
}

static void write_no_effect(struct explanation_writer *writer, const struct note *note)
{
    const char *reason = "the background has the same colors";
    if (note->other != NO_SPRITE) {
        const sprite_id defining_sprite = render_list_find_defining_sprite(writer->list, note->other, note->var);
        writer->origin = render_list_get_origin(writer->list, defining_sprite, note->var);
        const char *origin = format_origin(writer, &writer->origin);
        if (note->is_latent)
            reason = format_fragment(writer, "%s (%s) has no darkness there in this frame",
                                     format_sprite_name(writer, note->other), origin);
        else if (note->var == VAR_BLEND_MODE)
            reason = format_fragment(writer, "with %s %s, its colors leave what is below as it was",
                                     format_possessive(writer, defining_sprite),
                                     format_var_with_origin(writer, defining_sprite, VAR_BLEND_MODE));
        else if (note->var != VAR_NONE)
            reason = format_fragment(writer, "%s %s (%s) turns every color into the same one",
                                     format_possessive(writer, note->other),
                                     note->var == VAR_FILTERS ? "color filter" : "color", origin);
        else
            reason = format_fragment(writer, "%s (%s) %s", format_sprite_name(writer, note->other), origin,
                                     note->is_primary ? "is drawn later, and gives the same colors either way"
                                                      : "has the same colors below it");
    }
    write_sentence(writer, "removing it would change no pixel: %s.", reason);
}

static void write_in_sight(struct explanation_writer *writer, const struct note *note)
{
    const struct sight_report report = sight_get_report(writer->list, note->sprite);
    const char *tile = format_tile(writer, report.tile);
    writer->origin = note->var == VAR_APPEARANCE_FLAGS ? render_list_get_origin(writer->list, note->sprite, VAR_NONE)
                                                       : world_get_setting_origin(writer->list->world, note->var);
    if (note->var == VAR_VIEWER_EYE)
        write_sentence(writer, "its tile %s is in sight of the eye on %s (%s).", tile, format_tile(writer, report.eye),
                       format_origin(writer, &writer->origin));
    else if (note->var == VAR_VIEWER_SIGHT)
        write_sentence(writer, "its tile %s is out of sight, but the viewer has %s.", tile,
                       format_var_with_origin(writer, NO_SPRITE, VAR_VIEWER_SIGHT));
    else
        write_sentence(writer,
                       "its tile %s is out of sight, but its picture reaches tile %s, which is in sight, and %s (%s) "
                       "has no TILE_BOUND.",
                       tile, format_tile(writer, note->position), format_pronoun_or_owner(writer, note->sprite),
                       format_origin(writer, &writer->origin));
}

static void write_opacity_ignored(struct explanation_writer *writer, const struct note *note)
{
    const struct sprite *sprite = &writer->list->sprites[note->other];
    writer->origin = render_list_get_origin(writer->list, note->other, VAR_OPACITY);
    write_sentence(writer, "%s on tile %s has %s, but does not block sight, since it is %s of %s.",
                   format_sprite_name(writer, note->other), format_tile(writer, note->position),
                   format_var_with_origin(writer, note->other, VAR_OPACITY),
                   sprite->role == ROLE_VIS ? "in the visual contents" : "only part of the appearance",
                   format_sprite_name(writer, sprite->parent));
}

static void write_above_lighting(struct explanation_writer *writer, const struct note *note)
{
    writer->origin = render_list_get_origin(
        writer->list, render_list_find_defining_sprite(writer->list, note->sprite, VAR_PLANE), VAR_PLANE);
    write_sentence(writer, "it is on %s, and is drawn after %s on %s, which darkens only what is drawn earlier.",
                   format_sort_key(writer, note->sprite, VAR_PLANE), format_sprite_name(writer, note->other),
                   format_sort_key(writer, note->other, VAR_PLANE));
}

static void write_other_icon(struct explanation_writer *writer, const struct note *note)
{
    write_sentence(writer, "the icon %s has the state %s.", format_styled(writer, TEXT_ROLE_VALUE, note->text),
                   format_quoted(writer, render_list_get_cel_selector(writer->list, note->sprite).state));
}

void write_setting_note(struct explanation_writer *writer, const struct note *note)
{
    static void (*const WRITERS[])(struct explanation_writer *writer, const struct note *note) = {
        [NOTE_NO_EFFECT] = write_no_effect,
        [NOTE_DECIDING_FLAG] = write_deciding_flag,
        [NOTE_RELAY_OFFSET] = write_relay_offset,
        [NOTE_OWN_COLOR] = write_own_color,
        [NOTE_ENDLESS_ANIMATION] = write_endless_animation,
        [NOTE_OTHER_ICON] = write_other_icon,
        [NOTE_IN_SIGHT] = write_in_sight,
        [NOTE_OPACITY_IGNORED] = write_opacity_ignored,
        [NOTE_ABOVE_LIGHTING] = write_above_lighting,
    };
    WRITERS[note->kind](writer, note);
}
