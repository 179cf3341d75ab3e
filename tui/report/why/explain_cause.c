/* For each cause that hides pixels, writes its effect on the subject and then the reasons. */
#include "engine/explain/subject.h"
#include "engine/render_list/sprite_lookup.h"
#include "engine/world/filter.h"
#include "tui/report/why/explanation_writer.h"

#include <inttypes.h>

static const char *format_pixel_count(struct explanation_writer *writer, const struct cause *cause)
{
    const int64_t total = writer->explanation->verdict.total;
    if (cause->pixel_count < total)
        return format_fragment(writer, "%" PRId64 " of its %" PRId64 " pixels", cause->pixel_count, total);
    return total == 1 ? "its one pixel" : format_fragment(writer, "all %" PRId64 " of its pixels", total);
}

/* Formats text such as "3 of its 20 pixels are". */
static const char *format_pixel_clause(struct explanation_writer *writer, const struct cause *cause)
{
    return format_fragment(writer, "%s %s", format_pixel_count(writer, cause), cause->pixel_count == 1 ? "is" : "are");
}

const char *format_offsets(struct explanation_writer *writer, sprite_id sprite)
{
    static const enum var OFFSET_VARS[] = {VAR_PIXEL_X,   VAR_PIXEL_Y, VAR_PIXEL_W, VAR_PIXEL_Z,
                                           VAR_TRANSFORM, VAR_SIZE,    VAR_SCALE,   VAR_ROTATION};
    enum { MAX_LISTED = 4 };
    const struct sprite *sprites = writer->list->sprites;
    struct appearance defaults = appearance_make_default(0);
    const char *offsets = "";
    size_t listed_count = 0;
    for (sprite_id id = sprite; id != NO_SPRITE; id = sprites[id].parent) {
        struct appearance appearance = *sprites[id].appearance;
        if (sprites[id].parent == NO_SPRITE && render_list_get_root(writer->list, id)->is_on_hud)
            appearance.pixel_x = appearance.pixel_y = 0; /* a screen object ignores these offsets */
        for (size_t i = 0; i < G_N_ELEMENTS(OFFSET_VARS) && listed_count < MAX_LISTED; i++)
            if (!var_equal(&(struct var_target){.appearance = &appearance},
                           &(struct var_target){.appearance = &defaults}, OFFSET_VARS[i]))
                offsets =
                    format_fragment(writer, "%s %s %s %s", offsets, listed_count++ ? "and" : "with",
                                    format_possessive(writer, id), format_var_with_origin(writer, id, OFFSET_VARS[i]));
    }
    return offsets;
}

static bool is_root_on_screen(const struct render_list *list, const struct root_sprite *root)
{
    const struct settings *settings = &list->world->settings;
    return rect_overlaps(rect_translate(settings_get_atom_box(settings, &root->atom, nullptr),
                                        -settings->screen.camera[0], -settings->screen.camera[1]),
                         settings_get_screen_box(settings));
}

static void write_off_screen(struct explanation_writer *writer, const struct cause *cause)
{
    const struct screen_settings *screen = &writer->list->world->settings.screen;
    const struct root_sprite *root = &writer->list->roots[writer->list->sprites[cause->affected_sprite].root];
    const struct rect box = writer->explanation->box;
    const char *position_text = root->is_on_hud
                                    ? format_var_with_origin(writer, root->sprite, VAR_SCREEN_LOC)
                                    : format_fragment(writer, "%s (%s)", format_position(writer, root->sprite),
                                                      format_origin(writer, &cause->origin));
    const char *name = format_pronoun_or_owner(writer, root->sprite);
    write_lead_sentence(writer, "%s off the screen", format_pixel_clause(writer, cause));
    if (cause->cause_sprite != NO_SPRITE) {
        write_sentence(writer, "%s, with %s, relays its plane to that position.",
                       format_sprite_name(writer, cause->cause_sprite),
                       format_var_with_origin(writer, cause->defining_sprite, VAR_SCREEN_LOC));
        return;
    }
    write_sentence(writer,
                   "%s is at %s, which%s puts it in columns %d to %d and rows %d to %d of a screen %d wide "
                   "and %d high.",
                   name, position_text, format_offsets(writer, cause->affected_sprite), box.x0, box.x1 - 1, box.y0,
                   box.y1 - 1, screen->width, screen->height);
    if (writer->list->world->traits.is_screen_map_region && !root->is_on_hud && !is_root_on_screen(writer->list, root))
        write_sentence(writer, "the screen is only a part of the map; --around X,Y chooses it.");
}

/* Explains how a var of another sprite applies to the subject. `reset_flag` names the flag that
 * prevents it. */
static void write_inheritance(struct explanation_writer *writer, const struct cause *cause, const char *reset_flag)
{
    const struct render_list *list = writer->list;
    const group_id group = render_list_get_owned_group(list, cause->cause_sprite);
    if (render_list_is_descendant(list, writer->explanation->subject, cause->cause_sprite))
        return;
    const char *cause_name_text = format_sprite_name(writer, cause->cause_sprite);
    if (list->world->traits.has_draw_calls)
        write_sentence(writer, "it is drawn into %s, so that applies to it too.", cause_name_text);
    else if (group == NO_GROUP && !render_list_is_descendant(list, cause->cause_sprite, cause->affected_sprite))
        write_sentence(writer, "it reaches the screen through %s, by a render_source.", cause_name_text);
    else if (group == NO_GROUP)
        write_sentence(writer, "it inherits that from %s, unless it has %s.", cause_name_text, reset_flag);
    else if (list->groups[group].kind == GROUP_PLANE_MASTER)
        write_sentence(writer, "%s is the master of plane %d, so that applies to all that is on it.", cause_name_text,
                       list->sprites[cause->cause_sprite].plane);
    else
        write_sentence(writer,
                       "%s is KEEP_TOGETHER (%s), so that applies to the finished group, and %s cannot "
                       "undo it.",
                       cause_name_text, format_var_origin(writer, cause->cause_sprite, VAR_APPEARANCE_FLAGS),
                       reset_flag);
}

static void write_filter(struct explanation_writer *writer, const struct cause *cause)
{
    const struct filter *filter = cause->filter;
    const char *mask = !filter                 ? nullptr
                       : filter->render_source ? filter->render_source
                       : filter->icon          ? icon_get_name(filter->icon)
                                               : nullptr;
    write_sentence(writer, "%s %s filter (%s) %s %s%s.", format_possessive(writer, cause->cause_sprite),
                   filter_type_get_name(filter ? (enum filter_type)filter->type : FILTER_LAYER),
                   format_origin(writer, &cause->origin), cause->kind == CAUSE_DARKENED ? "darkens" : "cuts away",
                   format_pixel_count(writer, cause),
                   mask ? format_fragment(writer, ", where its mask %s is %s", format_quoted(writer, mask),
                                          filter->flags & MASK_INVERSE ? "opaque (MASK_INVERSE)" : "transparent")
                        : "");
}

static void write_alpha(struct explanation_writer *writer, const struct cause *cause)
{
    const enum var var = cause->var == VAR_COLOR ? VAR_COLOR : VAR_ALPHA;
    write_lead_sentence(writer, "%s makes %s transparent", format_owned_var(writer, cause->cause_sprite, var),
                        format_pixel_count(writer, cause));
    write_inheritance(writer, cause, var == VAR_COLOR ? "RESET_COLOR" : "RESET_ALPHA");
}

static void write_transform(struct explanation_writer *writer, const struct cause *cause)
{
    const enum var var = cause->var == VAR_SCALE || cause->var == VAR_SIZE ? cause->var : VAR_TRANSFORM;
    write_lead_sentence(writer, "%s shrinks %s to nothing", format_owned_var(writer, cause->cause_sprite, var),
                        format_pixel_count(writer, cause));
    write_inheritance(writer, cause, "RESET_TRANSFORM");
}

static void write_blend(struct explanation_writer *writer, const struct cause *cause)
{

    write_lead_sentence(writer, "%s blended onto nothing", format_pixel_clause(writer, cause));
    write_sentence(writer, "%s only alters what is already drawn, and nothing is drawn there.",
                   format_owned_var(writer, cause->cause_sprite, VAR_BLEND_MODE));
}

static void write_clip(struct explanation_writer *writer, const struct cause *cause)
{
    const struct rect *clip = writer->list->sprites[cause->cause_sprite].appearance->clip;
    const struct rect box = writer->explanation->box;
    const group_id container = render_list_get_container(writer->list, cause->cause_sprite);
    const char *owner = format_possessive(writer, cause->cause_sprite);
    write_lead_sentence(writer, "%s outside the clip rectangle set %s %s", format_pixel_clause(writer, cause),
                        cause->origin.kind == ORIGIN_EDIT ? "by" : "at", format_origin(writer, &cause->origin));
    if (rect_is_empty(*clip)) {
        write_sentence(writer, "%s clip, [%d, %d, %d, %d], is empty.", owner, clip->x0, clip->y0, clip->x1, clip->y1);
        return;
    }
    const char *position =
        container != NO_GROUP && writer->list->groups[container].kind == GROUP_KEEP_TOGETHER
            ? format_fragment(writer, " of %s", format_sprite_name(writer, writer->list->groups[container].owner))
            : format_fragment(writer, ", and it is drawn in columns %d to %d and rows %d to %d", box.x0, box.x1 - 1,
                              box.y0, box.y1 - 1);
    write_sentence(writer, "%s clip keeps columns %d to %d and rows %d to %d%s.", owner, clip->x0, clip->x1 - 1,
                   clip->y0, clip->y1 - 1, position);
}

static void write_clipped(struct explanation_writer *writer, const struct cause *cause)
{
    if (cause->var == VAR_CLIP) {
        write_clip(writer, cause);
        return;
    }
    const char *owner = format_possessive(writer, cause->cause_sprite);
    if (cause->filter) {
        write_sentence(writer, "%s %s filter (%s) moves %s out of the %s, where it draws nothing.", owner,
                       filter_type_get_name(cause->filter->type), format_origin(writer, &cause->origin),
                       format_pixel_count(writer, cause),
                       cause->filter->type == FILTER_DISPLACE ? "area of its map" : "icon");
        return;
    }
    const struct rect box = writer->list->sprites[cause->affected_sprite].box;
    struct coverage *coverage = composed_frame_get_coverage(writer->explanation->composed);
    write_lead_sentence(writer, "%s clipped by %s maptext box", format_pixel_clause(writer, cause), owner);
    write_sentence(writer, "wrapped to a width of %d, the text is %d pixels high, but the box is %d, by %s.",
                   rect_get_width(box), coverage_get_maptext_overflow(coverage, cause->affected_sprite)->box.y1,
                   rect_get_height(box), format_var_with_origin(writer, cause->cause_sprite, VAR_MAPTEXT_HEIGHT));
}

static void write_render_target(struct explanation_writer *writer, const struct cause *cause)
{
    if (cause->filter) {
        write_lead_sentence(writer, "%s drawn only to a mask, with no effect on the picture",
                            format_pixel_clause(writer, cause));
        write_sentence(writer, "%s reads %s %s, and the screen is the same there without it.",
                       format_map_filter(writer, cause->via, cause->filter),
                       format_possessive(writer, cause->cause_sprite),
                       format_var_with_origin(writer, cause->cause_sprite, VAR_RENDER_TARGET));
        return;
    }
    write_lead_sentence(writer, "%s drawn only to a render target that nothing shows",
                        format_pixel_clause(writer, cause));
    write_sentence(writer, "%s begins with *, which keeps it off the screen until a render_source names it.",
                   format_owned_var(writer, cause->cause_sprite, VAR_RENDER_TARGET));
}

static void write_priority(struct explanation_writer *writer, const struct cause *cause)
{
    const struct point pixel = cause->deciding_pixel;
    const char *own_priority = format_sort_key(writer, cause->affected_sprite, VAR_PRIORITY);
    write_lead_sentence(writer, "%s behind %s", format_pixel_clause(writer, cause),
                        cause->is_from_background ? format_styled(writer, TEXT_ROLE_NAME, "the picture")
                                                  : format_sprite_name(writer, cause->cause_sprite));
    if (cause->is_from_background)
        write_sentence(writer, "the picture's priority %s at %d,%d (%s) is above %s %s.",
                       format_number(writer, (float)cause->screen_priority), pixel.x, pixel.y,
                       format_origin(writer, &cause->origin), format_possessive(writer, cause->affected_sprite),
                       own_priority);
    else
        write_sentence(writer, "%s is drawn earlier, but left its %s on the priority screen, above %s's %s.",
                       format_sprite_name(writer, cause->cause_sprite),
                       format_sort_key(writer, cause->cause_sprite, VAR_PRIORITY),
                       format_sprite_name(writer, cause->affected_sprite), own_priority);
    if (cause->is_under_control_line)
        write_sentence(writer, "it crosses a control line, which has no depth of its own and borrows the "
                               "first priority below it.");
}

static void write_covered(struct explanation_writer *writer, const struct cause *cause)
{
    write_lead_sentence(writer, "%s covers %s", format_sprite_name(writer, cause->cause_sprite),
                        format_pixel_count(writer, cause));
    write_order(writer, cause);
}

static void write_darkened(struct explanation_writer *writer, const struct cause *cause)
{

    write_lead_sentence(writer, "%s darkens %s to black", format_sprite_name(writer, cause->cause_sprite),
                        format_pixel_count(writer, cause));
    if (writer->list->world->traits.has_draw_calls) {
        write_sentence(writer, "it is drawn before %s, which has %s; draw it afterwards.",
                       format_sprite_name(writer, cause->cause_sprite),
                       format_var_with_origin(writer, cause->defining_sprite, VAR_BLEND_MODE));
        return;
    }
    write_sentence(writer, "%s is drawn later, on %s at %s, with %s.", format_sprite_name(writer, cause->cause_sprite),
                   format_sort_key(writer, cause->cause_sprite, VAR_PLANE),
                   format_sort_key(writer, cause->cause_sprite, VAR_LAYER),
                   format_var_with_origin(writer, cause->defining_sprite, VAR_BLEND_MODE));
}

static void (*const CAUSE_WRITERS[CAUSE_KIND_COUNT])(struct explanation_writer *writer, const struct cause *cause) = {
    [CAUSE_OFF_SCREEN] = write_off_screen, [CAUSE_ALPHA] = write_alpha,     [CAUSE_TRANSFORM] = write_transform,
    [CAUSE_BLEND] = write_blend,           [CAUSE_MASKED] = write_filter,   [CAUSE_RENDER_TARGET] = write_render_target,
    [CAUSE_PRIORITY] = write_priority,     [CAUSE_COVERED] = write_covered, [CAUSE_DARKENED] = write_darkened,
    [CAUSE_CLIPPED] = write_clipped,
};

void write_cause(struct explanation_writer *writer, const struct cause *cause)
{
    const int indent = writer->indent;
    writer->sprite = cause->cause_sprite;
    writer->origin = cause->origin;
    if (cause->var == VAR_FILTERS && cause->kind != CAUSE_COVERED && cause->kind != CAUSE_CLIPPED)
        write_filter(writer, cause);
    else if (cause_is_per_pixel(cause->kind))
        CAUSE_WRITERS[cause->kind](writer, cause);
    else
        write_cull_cause(writer, cause);
    writer->indent = indent;
}
