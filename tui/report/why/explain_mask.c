/* Writes the notes about masks. */
#include "engine/render_list/sprite_lookup.h"
#include "engine/world/filter.h"
#include "tui/report/why/explanation_writer.h"

#include <inttypes.h>

const char *format_map_filter(struct explanation_writer *writer, sprite_id reader, const struct filter *filter)
{
    const bool is_inverse = filter->type == FILTER_ALPHA && filter->flags & MASK_INVERSE;
    return format_fragment(writer, "%s %s%s filter (%s)", format_possessive(writer, reader),
                           is_inverse ? "inverse " : "", filter_type_get_name(filter->type),
                           format_var_origin(writer, reader, VAR_FILTERS));
}

/* Only a mask of an entire plane is described as lighting. */
static const char *get_effect_verb(const struct explanation_writer *writer, const struct note *note, sprite_id reader)
{
    if (note->filter->type == FILTER_DISPLACE)
        return "displaces";
    if (writer->list->sprites[reader].removal_cause != CAUSE_PLANE_MASTER || note->brightness_sign == 0)
        return "changes";
    return note->brightness_sign > 0 ? "lights" : "darkens";
}

static const char *format_affected_atoms(struct explanation_writer *writer, const struct note *note)
{
    const char *names = "";
    for (size_t i = 0; i < note->related_count; i++) {
        const char *separator = i + 1 == note->related_count ? " and " : ", ";
        names = format_fragment(writer, "%s%s%s", names, i == 0 ? " of " : separator,
                                format_pronoun_or_owner(writer, note->related[i]));
    }
    return names;
}

void write_mask_note(struct explanation_writer *writer, const struct note *note)
{
    const char *reading = format_fragment(writer, "%s reads %s", format_map_filter(writer, note->other, note->filter),
                                          format_quoted(writer, note->filter->render_source));
    writer->origin = render_list_get_origin(writer->list, note->other, VAR_FILTERS);
    if (!note->is_primary)
        write_sentence(writer, "%s, which also depends on it.", reading);
    else if (note->pixel_count == 0)
        write_sentence(writer, "%s acts as a mask, since %s, but changes no pixel in this frame.",
                       format_pronoun(writer, note->sprite), reading);
    else
        write_sentence(writer, "%s acts as a mask, and %s %" PRId64 " pixel%s%s%s, since %s.",
                       format_pronoun(writer, note->sprite), get_effect_verb(writer, note, note->other),
                       note->pixel_count, note->pixel_count == 1 ? "" : "s", format_affected_atoms(writer, note),
                       note->is_latent ? " when they are dark" : "", reading);
}

static const char *format_blocker_status(struct explanation_writer *writer, const struct note *note)
{
    if (note->blocker_status == BLOCKER_CORRECT)
        return "";
    const char *owner = format_sprite_name(writer, note->related[0]);
    switch (note->blocker_status) {
    case BLOCKER_MISSING:
        return format_fragment(
            writer, " It is drawn over %s but its blocker is missing, so that glow shows through it.", owner);
    case BLOCKER_INEFFECTIVE:
        return format_fragment(
            writer, " It is drawn over %s, but its blocker %s, on %s at %s, is misplaced and lets that glow through.",
            owner, format_sprite_name(writer, note->related[1]), format_sort_key(writer, note->related[1], VAR_PLANE),
            format_sort_key(writer, note->related[1], VAR_LAYER));
    case BLOCKER_OUTSIDE_OWNER:
        return format_fragment(writer, " That blocker is misplaced: it covers pixels that its owner %s does not.",
                               owner);
    default:
        return format_fragment(writer, " That blocker is misplaced: its owner %s is drawn earlier than this sprite.",
                               owner);
    }
}

void write_masked_by_note(struct explanation_writer *writer, const struct note *note)
{
    /* Code often adds all overlays in one shared proc, so the line that chose the state identifies a mask better. */
    writer->origin = render_list_get_origin(writer->list, note->other, VAR_ICON_STATE);
    if (writer->origin.kind != ORIGIN_CODE)
        writer->origin = render_list_get_origin(writer->list, note->other, VAR_NONE);
    write_sentence(writer, "the mask %s (%s) %s %" PRId64 " of its pixels%s, through %s.%s",
                   format_sprite_name(writer, note->other), format_origin(writer, &writer->origin),
                   get_effect_verb(writer, note, note->reader), note->pixel_count,
                   note->is_latent ? " when they are dark" : "", format_map_filter(writer, note->reader, note->filter),
                   format_blocker_status(writer, note));
}

void write_blocker_setting_note(struct explanation_writer *writer, const struct note *note)
{
    writer->origin = *note->origin;
    write_sentence(writer, "whether it has a blocker depends on %s.%s%s", format_origin(writer, note->origin),
                   note->text ? " " : "", note->text ? format_styled(writer, TEXT_ROLE_DEFAULT, note->text) : "");
}
