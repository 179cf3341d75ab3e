/* Explains why a sprite is outside the viewer's line of sight. */
#include "engine/render_list/sight/sight.h"
#include "tui/report/why/explanation_writer.h"

const char *format_tile(struct explanation_writer *writer, struct point tile)
{
    return format_styled(writer, TEXT_ROLE_VALUE, format_fragment(writer, "%d,%d", tile.x, tile.y));
}

const char *format_tile_visibility(struct explanation_writer *writer, const struct cause *cause)
{
    switch (sight_get_report(writer->list, cause->affected_sprite).visibility) {
    case TILE_VISIBILITY_NO_EYE:
        return "out of sight, since the eye is nowhere";
    case TILE_VISIBILITY_OUT_OF_RANGE:
        return "beyond the view";
    case TILE_VISIBILITY_BLIND:
        return "out of sight, since the viewer is blind";
    case TILE_VISIBILITY_BLOCKED:
        return format_fragment(writer, "out of sight behind %s", format_sprite_name(writer, cause->cause_sprite));
    default:
        return "in the dark";
    }
}

static void write_sight_reason(struct explanation_writer *writer, const struct sight_report *report)
{
    const char *positions_text =
        format_fragment(writer, "it is on tile %s, and the eye on %s (%s)", format_tile(writer, report->tile),
                        format_tile(writer, report->eye), format_var_origin(writer, NO_SPRITE, VAR_VIEWER_EYE));
    switch (report->visibility) {
    case TILE_VISIBILITY_NO_EYE:
        write_sentence(writer, "the viewer's %s has no position on the map.",
                       format_var_with_origin(writer, NO_SPRITE, VAR_VIEWER_EYE));
        break;
    case TILE_VISIBILITY_OUT_OF_RANGE:
        write_sentence(writer, "%s, with %s.", positions_text,
                       format_var_with_origin(writer, NO_SPRITE, VAR_VIEWER_VIEW));
        break;
    case TILE_VISIBILITY_BLIND:
        write_sentence(writer, "the viewer has %s.", format_var_with_origin(writer, NO_SPRITE, VAR_VIEWER_SIGHT));
        break;
    case TILE_VISIBILITY_BLOCKED:
        write_sentence(writer, "%s; %s stands between them, with %s.", positions_text,
                       format_sprite_name(writer, report->blocker),
                       format_var_with_origin(writer, report->blocker, VAR_OPACITY));
        break;
    default:
        write_sentence(writer, "the map has %s, and no luminosity reaches that far.",
                       format_var_with_origin(writer, NO_SPRITE, VAR_MAP_DARK));
        write_sentence(writer, "%s, too far apart for %s.", positions_text,
                       format_var_with_origin(writer, NO_SPRITE, VAR_VIEWER_SEE_IN_DARK));
    }
}

void write_sight(struct explanation_writer *writer, const struct cause *cause)
{
    const struct render_list *list = writer->list;
    const struct sight_report report = sight_get_report(list, cause->affected_sprite);
    const sprite_id culled_sprite = list->sprites[cause->affected_sprite].removed_by;
    const struct appearance *appearance = list->sprites[culled_sprite].appearance;
    const struct rect box = list->sprites[culled_sprite].box;
    const int32_t *tile_size = list->world->settings.map.icon_size;
    const bool extends_beyond_tile = list->sprites[culled_sprite].parent != NO_SPRITE || appearance->transform ||
                                     appearance->pixel_x != 0 || appearance->pixel_y != 0 || appearance->pixel_w != 0 ||
                                     appearance->pixel_z != 0 || rect_get_width(box) > tile_size[0] ||
                                     rect_get_height(box) > tile_size[1];
    write_sight_reason(writer, &report);
    if (appearance->appearance_flags & TILE_BOUND && extends_beyond_tile && report.visibility != TILE_VISIBILITY_BLIND)
        write_sentence(writer, "%s has TILE_BOUND (%s), so only that tile counts, wherever its picture is.",
                       format_sprite_name(writer, culled_sprite),
                       format_var_origin(writer, culled_sprite, VAR_APPEARANCE_FLAGS));
}
