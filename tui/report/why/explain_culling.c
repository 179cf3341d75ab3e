/* For each cause that culls an entire sprite or its icon, writes the effect and then the
 * reasons. */
#include "engine/base/spelling_match.h"
#include "engine/world/cel_lookup.h"
#include "tui/report/text/value_format.h"
#include "tui/report/why/explanation_writer.h"

static const struct sprite *get_culled_sprite(const struct explanation_writer *writer, const struct cause *cause)
{
    return &writer->list->sprites[cause->affected_sprite];
}

static void write_absent(struct explanation_writer *writer, const struct cause *cause)
{
    const sprite_id sprite = get_culled_sprite(writer, cause)->removed_by;
    const char *name = format_pronoun_or_owner(writer, sprite);
    g_autoptr(GString) location_text = g_string_new(nullptr);
    origin_format_short(location_text, &cause->origin);
    const char *origin_text =
        format_fragment(writer, " (%s)", format_styled(writer, TEXT_ROLE_ORIGIN, location_text->str));
    const bool is_deleted = cause->atom_status == ATOM_STATUS_DELETED;
    if (writer->list->world->traits.has_draw_calls && (is_deleted || cause->atom_status == ATOM_STATUS_NOT_SPAWNED)) {
        write_sentence(writer, "%s %s drawn in frame %d, by %s.", name, is_deleted ? "was last" : "is first",
                       cause->since_frame - is_deleted, format_styled(writer, TEXT_ROLE_ORIGIN, location_text->str));
        return;
    }
    const struct type_pattern *hidden_type =
        world_find_hidden_type(writer->list->world, writer->list->sprites[sprite].atom);
    if (hidden_type) {
        write_sentence(writer, "%s is not drawn, since --hide or --preset hides %s.", name,
                       format_styled(writer, TEXT_ROLE_VALUE, hidden_type->path));
        return;
    }
    switch (cause->atom_status) {
    case ATOM_STATUS_NOT_SPAWNED:
        write_sentence(writer, "%s does not spawn until frame %d%s.", name, cause->since_frame, origin_text);
        break;
    case ATOM_STATUS_DELETED:
        write_sentence(writer, "%s was deleted at frame %d%s.", name, cause->since_frame, origin_text);
        break;
    case ATOM_STATUS_CONTAINED:
        write_sentence(writer, "%s is inside another atom%s, and contents are not drawn.", name, origin_text);
        break;
    case ATOM_STATUS_OTHER_LEVEL:
        write_sentence(writer, "%s is on another level%s; choose that one with --level.", name, origin_text);
        break;
    default:
        if (writer->list->sprites[sprite].appearance->screen_loc)
            write_sentence(writer, "%s is not on this screen: its %s names another map control.", name,
                           format_var_with_origin(writer, sprite, VAR_SCREEN_LOC));
        else
            write_sentence(writer, "%s is %s%s.", name,
                           writer->list->world->traits.has_fixed_positions
                               ? "an area, which only --areas draws"
                               : "nowhere, with no x, y, tile or screen_loc, and in no vis_contents",
                           origin_text);
    }
}

static const char *format_window(struct explanation_writer *writer, enum window_kind window, enum var var)
{
    const struct rect box = settings_get_window_box(&writer->list->world->settings, window);
    const bool is_set = writer->list->world->settings.windows[window].is_set;
    return format_fragment(writer, "the %s window is %s (%s)", var_get_name(var),
                           format_styled(writer, TEXT_ROLE_VALUE,
                                         format_fragment(writer, "[%d, %d, %d, %d]", box.x0, box.y0, box.x1, box.y1)),
                           is_set ? format_var_origin(writer, NO_SPRITE, var) : "the screen, by default");
}

static void write_killed(struct explanation_writer *writer, const struct cause *cause)
{
    const sprite_id sprite = get_culled_sprite(writer, cause)->removed_by;
    write_lead_sentence(writer, "%s left the kill window at frame %d, and was deleted",
                        format_pronoun_or_owner(writer, sprite), cause->since_frame);
    write_sentence(writer, "%s obeys that window (%s) and had reached %s; %s.", format_pronoun(writer, sprite),
                   format_var_origin(writer, sprite, VAR_WINDOWS), format_position(writer, sprite),
                   format_window(writer, WINDOW_KILL, VAR_WINDOWS_KILL));
}

static void write_plot_window(struct explanation_writer *writer, const struct cause *cause)
{
    const sprite_id sprite = get_culled_sprite(writer, cause)->removed_by;
    write_lead_sentence(writer, "%s is wholly outside the plot window, so it is not drawn",
                        format_pronoun_or_owner(writer, sprite));
    write_sentence(writer, "%s obeys that window (%s) and is at %s; %s.", format_pronoun(writer, sprite),
                   format_var_origin(writer, sprite, VAR_WINDOWS), format_position(writer, sprite),
                   format_window(writer, WINDOW_PLOT, VAR_WINDOWS_PLOT));
}

static void write_erased(struct explanation_writer *writer, const struct cause *cause)
{
    write_sentence(writer, "%s is erased: an object shows only after both animate.obj and draw.",
                   format_pronoun_or_owner(writer, get_culled_sprite(writer, cause)->removed_by));
}

static void write_invisible(struct explanation_writer *writer, const struct cause *cause)
{
    write_lead_sentence(writer, "%s is invisible to this viewer", format_pronoun_or_owner(writer, cause->cause_sprite));
    write_sentence(writer, "%s is %s.", format_owned_var(writer, cause->cause_sprite, VAR_INVISIBILITY),
                   writer->list->sprites[cause->cause_sprite].appearance->invisibility >
                           writer->list->world->settings.viewer.see_invisible
                       ? format_fragment(writer, "above the viewer's %s",
                                         format_var_with_origin(writer, NO_SPRITE, VAR_VIEWER_SEE_INVISIBLE))
                       : "more than any viewer can see");
}

static void write_out_of_sight(struct explanation_writer *writer, const struct cause *cause)
{
    const char *name = format_pronoun_or_owner(writer, get_culled_sprite(writer, cause)->removed_by);
    write_lead_sentence(writer, "%s is %s", name, format_tile_visibility(writer, cause));
    write_sight(writer, cause);
}

static void write_other_viewer(struct explanation_writer *writer, const struct cause *cause)
{
    const sprite_id sprite = get_culled_sprite(writer, cause)->removed_by;
    write_sentence(writer, "%s is another viewer's image, with %s.", format_pronoun_or_owner(writer, sprite),
                   format_var_with_origin(writer, sprite, VAR_SHOWN));
}

static void write_vis_hide(struct explanation_writer *writer, const struct cause *cause)
{
    const sprite_id sprite = get_culled_sprite(writer, cause)->removed_by;
    write_sentence(writer, "%s has VIS_HIDE in its vis_flags (%s), so it is not drawn as visual contents.",
                   format_pronoun_or_owner(writer, sprite), format_var_origin(writer, sprite, VAR_VIS_FLAGS));
}

static void write_overridden(struct explanation_writer *writer, const struct cause *cause)
{
    write_lead_sentence(writer, "the image %s is drawn instead", format_sprite_name(writer, cause->cause_sprite));
    write_sentence(writer, "%s has %s, so it replaces %s's icon, overlays and underlays.",
                   format_sprite_name(writer, cause->cause_sprite),
                   format_var_with_origin(writer, cause->cause_sprite, VAR_OVERRIDE),
                   format_sprite_name(writer, writer->list->sprites[cause->cause_sprite].parent));
}

static void write_plane_master(struct explanation_writer *writer, const struct cause *cause)
{
    write_sentence(writer, "%s is a PLANE_MASTER (%s), which draws plane %d in place of its own icon.",
                   format_pronoun(writer, cause->affected_sprite),
                   format_var_origin(writer, cause->affected_sprite, VAR_APPEARANCE_FLAGS),
                   get_culled_sprite(writer, cause)->plane);
}

static void write_no_icon(struct explanation_writer *writer, const struct cause *cause)
{
    const struct sprite *sprite = get_culled_sprite(writer, cause);
    const bool is_child = sprite->role != ROLE_ROOT && sprite->role != ROLE_VIS;
    write_lead_sentence(writer, "%s has no icon (%s)", format_pronoun(writer, cause->affected_sprite),
                        format_var_origin(writer, cause->affected_sprite, VAR_NONE));
    if (is_child && !sprite->appearance->icon_state)
        write_sentence(writer, "it would borrow its owner's icon only if it named an icon_state.");
}

static const char *format_icon(struct explanation_writer *writer, sprite_id sprite)
{
    const char *name = icon_get_name(render_list_get_cel_selector(writer->list, sprite).icon);
    sprite_id defining_sprite = sprite;
    while (!writer->list->sprites[defining_sprite].appearance->icon &&
           writer->list->sprites[defining_sprite].parent != NO_SPRITE)
        defining_sprite = writer->list->sprites[defining_sprite].parent;
    return format_fragment(writer, "icon %s (%s)", format_styled(writer, TEXT_ROLE_VALUE, name ? name : ""),
                           format_var_origin(writer, defining_sprite, VAR_ICON));
}

static const char *format_icon_state(struct explanation_writer *writer, sprite_id sprite)
{
    return format_fragment(writer, "state %s (%s)",
                           format_quoted(writer, render_list_get_cel_selector(writer->list, sprite).state),
                           format_var_origin(writer, sprite, VAR_ICON_STATE));
}

const char *format_bad_rect(struct explanation_writer *writer, sprite_id sprite)
{
    struct cel_selector selector = render_list_get_cel_selector(writer->list, sprite);
    sprite_id defining_sprite = sprite;
    while (writer->list->sprites[defining_sprite].appearance->rect != selector.rect)
        defining_sprite = writer->list->sprites[defining_sprite].parent;
    const char *rect = format_fragment(writer, "%s %s", format_possessive(writer, sprite),
                                       format_var_with_origin(writer, defining_sprite, VAR_RECT));
    if (rect_is_empty(*selector.rect))
        return format_fragment(writer, "%s is empty", rect);
    selector.rect = nullptr;
    const struct cel *image = cel_resolve(&selector, writer->list->world->time_ds).cel;
    return format_fragment(writer, "%s is %s outside the %dx%d image of %s", rect,
                           writer->list->sprites[sprite].removal_cause == CAUSE_BAD_RECT ? "wholly" : "partly",
                           image->width, image->height, format_icon(writer, sprite));
}

const char *format_missing_resource(struct explanation_writer *writer, sprite_id sprite)
{
    const struct cel_selector selector = render_list_get_cel_selector(writer->list, sprite);
    const char *error_message = icon_get_error(selector.icon);
    /* Only a recording has a state without its pixels. */
    if (!error_message && icon_find_state(selector.icon, selector.state, selector.is_moving))
        return format_fragment(writer, "%s %s has %s, but the recording does not contain its pixels",
                               format_possessive(writer, sprite), format_icon(writer, sprite),
                               format_icon_state(writer, sprite));
    return format_fragment(writer, "%s %s %s", format_possessive(writer, sprite), format_icon(writer, sprite),
                           error_message ? format_styled(writer, TEXT_ROLE_DEFAULT, error_message)
                                         : format_fragment(writer, "has no %s", format_icon_state(writer, sprite)));
}

const char *format_similar_state(struct explanation_writer *writer, sprite_id sprite)
{
    const struct cel_selector selector = render_list_get_cel_selector(writer->list, sprite);
    struct spelling_match match = {.word = selector.state ? selector.state : ""};
    const char *state = icon_find_nearest_state(selector.icon, match.word);
    if (state)
        spelling_match_add_candidate(&match, state);
    return match.best ? format_quoted(writer, match.best) : nullptr;
}

/* Suggests a similar state name. If there is none, lists the icon's states, because a single
 * dissimilar name would mislead. */
static const char *format_state_suggestions(struct explanation_writer *writer, sprite_id sprite)
{
    enum { MAX_LISTED = 4 };
    const char *similar_state = format_similar_state(writer, sprite);
    if (similar_state)
        return format_fragment(writer, "the nearest state is %s", similar_state);
    struct icon *icon = render_list_get_cel_selector(writer->list, sprite).icon;
    const size_t count = icon_get_state_count(icon);
    const char *names = "";
    for (size_t i = 0; i < MIN(count, MAX_LISTED); i++)
        names = format_fragment(writer, "%s%s%s", names, get_list_separator(i, count),
                                format_quoted(writer, icon_get_state(icon, i)->name));
    return format_fragment(writer, "the icon has %s%s", names,
                           count > MAX_LISTED ? format_fragment(writer, " and %zu more", count - MAX_LISTED) : "");
}

static void write_missing_resource(struct explanation_writer *writer, const struct cause *cause)
{
    write_lead_sentence(writer, "%s", format_missing_resource(writer, cause->affected_sprite));
    if (cause->kind == CAUSE_MISSING_STATE && cause->suggestion)
        write_sentence(writer, "%s.", format_state_suggestions(writer, cause->affected_sprite));
    else if (cause->suggestion)
        write_sentence(writer, "the nearest name is %s.", format_quoted(writer, cause->suggestion));
}

static void write_bad_rect(struct explanation_writer *writer, const struct cause *cause)
{
    write_lead_sentence(writer, "%s", format_bad_rect(writer, cause->affected_sprite));
    write_sentence(writer, "a rect is [left, top, right, bottom], not [x, y, width, height].");
}

static void write_empty_icon(struct explanation_writer *writer, const struct cause *cause)
{
    const sprite_id part = cause->affected_sprite;
    const struct sprite *sprite = get_culled_sprite(writer, cause);
    if (sprite_is_attachment(sprite))
        write_sentence(writer,
                       sprite->role == ROLE_MAPTEXT ? "the maptext (%s) has nothing to show inside its box."
                                                    : "no particle of the set (%s) shows in this frame.",
                       format_var_origin(writer, sprite->parent, cause->var));
    else if (sprite->appearance->render_source)
        write_sentence(writer, "%s names a target that has nothing to draw.",
                       format_owned_var(writer, part, VAR_RENDER_SOURCE));
    else if (writer->list->world->traits.has_draw_calls)
        write_sentence(writer, "every pixel that %s draws (%s) is transparent.", format_pronoun(writer, part),
                       format_var_origin(writer, part, VAR_NONE));
    else
        write_sentence(writer, "%s %s is wholly transparent in %s, in this frame and direction.",
                       format_possessive(writer, part), format_icon(writer, part), format_icon_state(writer, part));
}

static void write_missing_source(struct explanation_writer *writer, const struct cause *cause)
{
    write_sentence(writer, "%s matches no render_target in this frame.",
                   format_owned_var(writer, cause->affected_sprite, VAR_RENDER_SOURCE));
}

static void write_cycle(struct explanation_writer *writer, const struct cause *cause)
{
    write_sentence(writer, "%s names a target that depends on this very sprite, so it draws nothing.",
                   format_owned_var(writer, cause->affected_sprite, VAR_RENDER_SOURCE));
}

void write_cull_cause(struct explanation_writer *writer, const struct cause *cause)
{
    static void (*const WRITERS[])(struct explanation_writer *writer, const struct cause *cause) = {
        [CAUSE_ABSENT] = write_absent,
        [CAUSE_KILLED] = write_killed,
        [CAUSE_ERASED] = write_erased,
        [CAUSE_INVISIBLE] = write_invisible,
        [CAUSE_OUT_OF_SIGHT] = write_out_of_sight,
        [CAUSE_PLOT_WINDOW] = write_plot_window,
        [CAUSE_OTHER_VIEWER] = write_other_viewer,
        [CAUSE_VIS_HIDE] = write_vis_hide,
        [CAUSE_OVERRIDDEN] = write_overridden,
        [CAUSE_PLANE_MASTER] = write_plane_master,
        [CAUSE_NO_ICON] = write_no_icon,
        [CAUSE_MISSING_ICON] = write_missing_resource,
        [CAUSE_MISSING_STATE] = write_missing_resource,
        [CAUSE_BAD_RECT] = write_bad_rect,
        [CAUSE_EMPTY_ICON] = write_empty_icon,
        [CAUSE_MISSING_SOURCE] = write_missing_source,
        [CAUSE_CYCLE] = write_cycle,
    };
    WRITERS[cause->kind](writer, cause);
}
