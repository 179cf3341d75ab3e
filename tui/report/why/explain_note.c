/* Writes a sentence for each kind of note. */
#include "engine/render_list/sight/sight.h"
#include "engine/render_list/sprite_lookup.h"
#include "tui/report/why/explanation_writer.h"

static void write_fallback(struct explanation_writer *writer, sprite_id sprite)
{
    const char *similar_state = format_similar_state(writer, sprite);
    write_sentence(writer, "%s, so the unnamed state is drawn instead.%s", format_missing_resource(writer, sprite),
                   similar_state ? format_fragment(writer, " The nearest is %s.", similar_state) : "");
}

static void write_disputed(struct explanation_writer *writer, const struct note *note)
{
    const struct sprite *sprites = writer->list->sprites;
    const sprite_id owner = sprites[note->sprite].parent;
    write_sentence(writer,
                   "%s floats to layer %s, that of %s, as BYOND's renderer manual says; its other pages "
                   "would give it its owner %s's layer %s.",
                   format_sprite_name(writer, note->sprite), format_number(writer, sprites[note->sprite].layer),
                   format_sprite_name(writer, note->other), format_sprite_name(writer, owner),
                   format_number(writer, sprites[owner].layer));
}

/* Formats how the vars of the note's other sprite apply to its sprite. */
static const char *format_inheritance(struct explanation_writer *writer, const struct note *note)
{
    const struct render_list *list = writer->list;
    if (list->sprites[note->other].removal_cause == CAUSE_PLANE_MASTER)
        return ", as the master of its plane";
    if (note->other == note->sprite || !render_list_is_descendant(list, note->other, note->sprite))
        return "";
    if (render_list_get_owned_group(list, note->other) != NO_GROUP)
        return list->world->traits.has_draw_calls ? ", with all that is drawn into it"
                                                  : ", with its whole KEEP_TOGETHER group";
    return format_fragment(writer, "; %s would stop that", note->var == VAR_ALPHA ? "RESET_ALPHA" : "RESET_COLOR");
}

static void write_color_effect(struct explanation_writer *writer, const struct note *note)
{
    const char *verb = note->kind == NOTE_DIMMED ? "dims" : "tints";
    const char *other_name = format_sprite_name(writer, note->other);
    const char *target_name =
        note->sprite == writer->explanation->subject ? "it" : format_sprite_name(writer, note->sprite);
    const sprite_id defining_sprite = render_list_find_defining_sprite(writer->list, note->other, note->var);
    writer->origin = render_list_get_origin(writer->list, defining_sprite, note->var);
    if (note->var == VAR_NONE)
        write_sentence(writer, "%s (%s) is translucent and drawn later, so it dims %s.", other_name,
                       format_origin(writer, &writer->origin), target_name);
    else if (note->var == VAR_BLEND_MODE)
        write_sentence(writer, "%s is drawn later with %s, which %s %s.", other_name,
                       format_var_with_origin(writer, defining_sprite, note->var), verb, target_name);
    else if (note->var == VAR_FILTERS)
        write_sentence(writer, "%s's color filter (%s) tints %s.", other_name, format_origin(writer, &writer->origin),
                       target_name);
    else if (note->other == writer->explanation->subject)
        write_sentence(writer, "its own %s %s it.", format_var_with_origin(writer, note->other, note->var), verb);
    else
        write_sentence(writer, "%s's %s %s %s%s.", other_name, format_var_with_origin(writer, note->other, note->var),
                       verb, note->other == note->sprite ? "that part" : target_name, format_inheritance(writer, note));
}

static void write_approximation(struct explanation_writer *writer, const struct note *note)
{
    const char *owner = format_sprite_name(writer, note->sprite);
    const char *origin = format_var_origin(writer, note->sprite, note->var);
    if (note->var == VAR_FILTERS)
        write_sentence(writer,
                       "%s's %s filter (%s) is an approximation, since BYOND publishes no formula for it; "
                       "pixels are counted before it.",
                       owner, note->text, origin);
    else if (note->var == VAR_MAPTEXT)
        write_sentence(writer, "%s's maptext (%s) is drawn in our own font, so BYOND's pixels will differ.", owner,
                       origin);
    else
        write_sentence(writer, "%s's particles (%s) are one random sample; --seed draws another.", owner, origin);
}

static void write_unsorted(struct explanation_writer *writer, const struct note *note)
{
    const struct sprite *sprites = writer->list->sprites;
    const bool is_listed_first = sprites[note->sprite].root < sprites[note->other].root;
    const sprite_id first = is_listed_first ? note->sprite : note->other;
    const sprite_id second = is_listed_first ? note->other : note->sprite;
    writer->origin = render_list_get_origin(writer->list, note->other, VAR_NONE);
    write_sentence(writer,
                   "%s (%s) is listed after %s (%s) but has a lower %s; if the game draws in list order "
                   "without sorting, %s is on top there.",
                   format_sprite_name(writer, second), format_var_origin(writer, second, VAR_NONE),
                   format_sprite_name(writer, first), format_var_origin(writer, first, VAR_NONE),
                   var_get_name(note->var), format_sprite_name(writer, second));
}

static void write_alpha_range(struct explanation_writer *writer, const struct note *note)
{
    writer->origin = render_list_get_origin(writer->list, note->sprite, VAR_ALPHA);
    write_sentence(writer,
                   "alpha runs from 0 to 255, so %s's %s was read as %s; multiply it by 255 if 1 means "
                   "opaque.",
                   format_sprite_name(writer, note->sprite), format_styled(writer, TEXT_ROLE_VALUE, note->text),
                   format_var_value(writer, note->sprite, VAR_ALPHA));
}

/* Writes the result of the alternative interpretation of an unverified rule. */
static void write_alternative_result(struct explanation_writer *writer, const struct note *note)
{
    const char *name = format_sprite_name(writer, note->sprite), *other = format_sprite_name(writer, note->other);
    if (note->kind == NOTE_OFFSET_TIE)
        write_sentence(writer, "in BYOND an atom with a pixel offset may win a tie; %s would then be drawn over %s.",
                       name, other);
    else if (note->kind == NOTE_UNDERLAY_ORDER)
        write_sentence(writer,
                       "underlays are drawn in list order here, but in BYOND the first may be on top; %s would then "
                       "be drawn over %s.",
                       name, other);
    else
        write_sentence(writer,
                       "in BYOND the offset of visual contents may go through the owner's transform; %s's would then "
                       "move %s by %s.",
                       other, name, format_shift(writer, note->position));
}

void write_note(struct explanation_writer *writer, const struct note *note)
{
    writer->sprite = note->other != NO_SPRITE ? note->other : note->sprite;
    writer->origin = (struct origin){.kind = ORIGIN_DEFAULT};
    switch (note->kind) {
    case NOTE_FALLBACK_STATE:
        write_fallback(writer, note->sprite);
        break;
    case NOTE_REMOVED_DESCENDANT:
        write_sentence(writer, "%s, so that part is not drawn.",
                       writer->list->sprites[note->sprite].removal_cause == CAUSE_BAD_RECT
                           ? format_bad_rect(writer, note->sprite)
                           : format_missing_resource(writer, note->sprite));
        break;
    case NOTE_DISPUTED_LAYER:
        write_disputed(writer, note);
        break;
    case NOTE_FLOATING_ROOT:
        write_sentence(writer, "%s has %s but no owner to float on, so it is drawn on layer 0.",
                       format_sprite_name(writer, note->sprite),
                       format_var_with_origin(writer, note->sprite, VAR_LAYER));
        break;
    case NOTE_TIE:
        write_sentence(writer, "BYOND may draw %s and %s in either order; different layers would resolve it.",
                       format_sprite_name(writer, note->sprite), format_sprite_name(writer, note->other));
        break;
    case NOTE_UNSORTED:
        write_unsorted(writer, note);
        break;
    case NOTE_ALPHA_RANGE:
        write_alpha_range(writer, note);
        break;
    case NOTE_CLIPPED_RECT:
        write_sentence(writer, "%s, so only the part inside is drawn.", format_bad_rect(writer, note->sprite));
        break;
    case NOTE_UNVERIFIED:
        write_sentence(writer, "this rests on a point that BYOND's documentation leaves open: %s.", note->text);
        break;
    case NOTE_STATIC_MAP:
        write_sentence(writer, "the game may set another icon_state as it starts; --run runs its code.");
        break;
    case NOTE_DIMMED:
    case NOTE_TINTED:
        write_color_effect(writer, note);
        break;
    case NOTE_APPROXIMATE:
        write_approximation(writer, note);
        break;
    case NOTE_FILTER_SOURCE_UNAVAILABLE:
        write_sentence(writer,
                       "a filter of %s (%s) does nothing: its render_source %s is missing, or depends on "
                       "that very sprite.",
                       format_sprite_name(writer, note->sprite), format_var_origin(writer, note->sprite, VAR_FILTERS),
                       format_quoted(writer, note->text));
        break;
    case NOTE_FROM_SOURCE:
        write_sentence(writer, "%s", format_styled(writer, TEXT_ROLE_DEFAULT, note->text));
        break;
    case NOTE_SIGHT_IGNORED:
        write_sentence(writer, "%s",
                       sight_is_judged_from_own_tile(writer->list->world)
                           ? "it is judged as seen from its own tile; --eye X,Y selects another."
                           : "line of sight was ignored; --eye X,Y applies it from a tile.");
        break;
    case NOTE_MASK:
        write_mask_note(writer, note);
        break;
    case NOTE_BLOCKER_SETTING:
        write_blocker_setting_note(writer, note);
        break;
    case NOTE_MASKED_BY:
        write_masked_by_note(writer, note);
        break;
    case NOTE_OFFSET_TIE:
    case NOTE_UNDERLAY_ORDER:
    case NOTE_TRANSFORMED_OFFSET:
        write_alternative_result(writer, note);
        break;
    default:
        write_setting_note(writer, note);
    }
}
