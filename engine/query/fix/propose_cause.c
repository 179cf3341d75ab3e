/* Generates candidate edits for the causes that do not concern draw order. */
#include "engine/query/fix/candidate_edit.h"

#include "engine/base/spelling_match.h"
#include "engine/explain/subject.h"
#include "engine/render_list/sight/sight.h"
#include "engine/world/filter.h"

#include <stdlib.h>
#include <string.h>

static const struct appearance *get_appearance(const struct candidate_generator *generator, sprite_id sprite)
{
    return generator->list->sprites[sprite].appearance;
}

/* Returns the offset that moves the range from `low` to `high` inside 0 to `limit`, or that makes
 * it cover that interval if it is longer. */
static int compute_shift_into_range(int low, int high, int limit)
{
    if (high - low > limit)
        return low > 0 ? -low : MAX(limit - high, 0);
    return low < 0 ? -low : MIN(limit - high, 0);
}

static void propose_offsets(struct candidate_generator *generator, sprite_id sprite, struct point shift)
{
    const bool ignores_xy = render_list_get_root(generator->list, sprite)->is_on_hud;
    struct appearance appearance = *get_appearance(generator, sprite);
    const struct var_target target = {.appearance = &appearance};
    *(ignores_xy ? &appearance.pixel_w : &appearance.pixel_x) += (float)shift.x;
    *(ignores_xy ? &appearance.pixel_z : &appearance.pixel_y) -= (float)shift.y;
    for (enum var var = VAR_PIXEL_X; var <= VAR_PIXEL_Z; var++)
        propose_value(generator, COST_DESTRUCTIVE + COST_LOW, sprite, var, &target);
}

static void propose_position(struct candidate_generator *generator, const struct root_sprite *root, struct point shift)
{
    if (shift.x)
        propose_edit(generator, COST_DESTRUCTIVE + COST_LOW, root->sprite, VAR_X, "%d",
                     fixed_floor_to_int(root->atom.x) + shift.x);
    if (shift.y)
        propose_edit(generator, COST_DESTRUCTIVE + COST_LOW, root->sprite, VAR_Y, "%d",
                     fixed_floor_to_int(root->atom.y) + shift.y);
}

static void propose_zero_offsets(struct candidate_generator *generator, sprite_id sprite)
{
    struct appearance defaults = appearance_make_default(0);
    const struct var_target target = {.appearance = &defaults};
    for (enum var var = VAR_PIXEL_X; var <= VAR_PIXEL_Z; var++)
        propose_value(generator, COST_DESTRUCTIVE, sprite, var, &target);
    propose_value(generator, COST_DESTRUCTIVE + COST_MEDIUM, sprite, VAR_TRANSFORM, &target);
}

/* `area` is in screen pixels. */
static void propose_move_into(struct candidate_generator *generator, struct rect area)
{
    const sprite_id subject = generator->explanation->subject;
    const struct root_sprite *root = render_list_get_root(generator->list, subject);
    const struct rect box = rect_translate(generator->explanation->box, -area.x0, -area.y0);
    const struct point shift = {compute_shift_into_range(box.x0, box.x1, rect_get_width(area)),
                                compute_shift_into_range(box.y0, box.y1, rect_get_height(area))};
    const bool has_position = !root->is_on_hud && !generator->list->world->traits.has_fixed_positions;
    propose_zero_offsets(generator, subject);
    if (root->is_on_hud)
        propose_edit(generator, COST_DESTRUCTIVE + 1, root->sprite, VAR_SCREEN_LOC, "CENTER");
    if (has_position)
        propose_position(generator, root, shift);
    /* On a map the screen may be any few tiles, and a mapper would not offset an icon far to reach
     * it. */
    const int32_t *tile_size = generator->list->world->settings.map.icon_size;
    if (generator->list->world->traits.has_fixed_positions &&
        (abs(shift.x) > tile_size[0] || abs(shift.y) > tile_size[1]))
        return;
    if (!has_position || root->sprite != subject)
        propose_offsets(generator, subject, shift);
}

static void propose_for_window(struct candidate_generator *generator, enum window_kind window)
{
    const struct root_sprite *root = render_list_get_root(generator->list, generator->explanation->subject);
    struct settings settings = generator->list->world->settings;
    const int32_t *camera = settings.screen.camera;
    const struct rect box = settings_get_window_box(&settings, window);
    const struct rect screen = rect_translate(settings_get_screen_box(&settings), camera[0], camera[1]);
    struct atom atom = root->atom;
    const struct var_target target = {.atom = &atom, .settings = &settings};
    atom.windows &= ~(1 << window);
    propose_value(generator, COST_LOW, root->sprite, VAR_WINDOWS, &target);
    settings.windows[window] = (struct window_setting){rect_union(box, screen), true};
    if (!rect_contains_rect(box, screen))
        propose_value(generator, COST_LOW, NO_SPRITE, window == WINDOW_PLOT ? VAR_WINDOWS_PLOT : VAR_WINDOWS_KILL,
                      &target);
    propose_move_into(generator, rect_translate(rect_intersect(box, screen), -camera[0], -camera[1]));
}

static void propose_for_invisible(struct candidate_generator *generator, sprite_id defining_sprite)
{
    propose_edit(generator, COST_LOW, defining_sprite, VAR_INVISIBILITY, "0");
    propose_edit(generator, COST_LOW, NO_SPRITE, VAR_VIEWER_SEE_INVISIBLE, "%d",
                 get_appearance(generator, defining_sprite)->invisibility);
}

/* Proposes that the subject stop inheriting the owner's var that hides it. */
static void propose_reset(struct candidate_generator *generator, const struct cause *cause, int32_t flag)
{
    const sprite_id subject = generator->explanation->subject;
    if (render_list_is_descendant(generator->list, subject, cause->defining_sprite))
        return;
    propose_flags(generator, COST_LOW, subject, VAR_APPEARANCE_FLAGS, flag, 0);
    propose_group_exit(generator, COST_LOW + 1, flag);
}

/* Moving to another plane avoids the effect of the plane's master. */
static void propose_other_plane(struct candidate_generator *generator, sprite_id defining_sprite)
{
    if (defining_sprite != NO_SPRITE && (get_appearance(generator, defining_sprite)->appearance_flags & PLANE_MASTER))
        propose_edit(generator, COST_HIGH, generator->explanation->subject, VAR_PLANE, "%d",
                     generator->list->sprites[defining_sprite].plane + 1);
}

static void propose_for_style(struct candidate_generator *generator, const struct cause *cause)
{
    const enum var var = cause->var;
    propose_edit(generator, COST_LOW, cause->defining_sprite, var, "%s", var == VAR_ALPHA ? "255" : "null");
    propose_reset(generator, cause, var == VAR_ALPHA ? RESET_ALPHA : var == VAR_COLOR ? RESET_COLOR : RESET_TRANSFORM);
    propose_other_plane(generator, cause->defining_sprite);
}

static void propose_for_blend(struct candidate_generator *generator, const struct cause *cause)
{
    propose_edit(generator, COST_LOW, generator->explanation->subject, VAR_BLEND_MODE, "BLEND_OVERLAY");
    propose_edit(generator, COST_LOW, cause->defining_sprite, VAR_BLEND_MODE, "BLEND_OVERLAY");
    propose_group_exit(generator, COST_LOW, 0);
}

static void propose_for_target(struct candidate_generator *generator, sprite_id defining_sprite)
{
    const char *name = get_appearance(generator, defining_sprite)->render_target;
    if (name && name[0] == '*')
        propose_text(generator, COST_LOW, defining_sprite, VAR_RENDER_TARGET, name + 1);
    propose_group_exit(generator, COST_MEDIUM, 0);
    propose_other_plane(generator, defining_sprite);
}

static void propose_for_source(struct candidate_generator *generator, sprite_id defining_sprite)
{
    const struct render_list *list = generator->list;
    const char *source = get_appearance(generator, defining_sprite)->render_source;
    struct spelling_match spelling = {.word = source, .should_find_closest = true};
    for (sprite_id id = 0; source && id < list->sprite_count; id++)
        if (list->sprites[id].appearance->render_target && !list->sprites[id].is_culled)
            spelling_match_add_candidate(&spelling, list->sprites[id].appearance->render_target);
    if (spelling.closest && strcmp(spelling.closest, source) != 0)
        propose_text(generator, spelling.best ? COST_LOW : COST_HIGH, defining_sprite, VAR_RENDER_SOURCE,
                     spelling.closest);
    propose_edit(generator, COST_MEDIUM, defining_sprite, VAR_RENDER_SOURCE, "null");
}

static void propose_for_icon(struct candidate_generator *generator, const struct cause *cause)
{
    enum { MAX_STATES_TRIED = 4 };
    const struct sprite *sprite = &generator->list->sprites[cause->affected_sprite];
    struct icon *icon = render_list_get_cel_selector(generator->list, cause->affected_sprite).icon;
    if (cause->suggestion)
        propose_text(generator, COST_LOW, cause->defining_sprite, cause->var, cause->suggestion);
    if (cause->kind == CAUSE_NO_ICON && sprite->role == ROLE_VIS && sprite->appearance->icon_state)
        propose_flags(generator, COST_LOW, cause->affected_sprite, VAR_VIS_FLAGS, VIS_INHERIT_ICON, 0);
    if (cause->kind != CAUSE_EMPTY_ICON || !icon)
        return;
    if (sprite->appearance->rect)
        propose_edit(generator, COST_MEDIUM, cause->affected_sprite, VAR_RECT, "null");
    for (size_t i = 0; i < MIN(icon_get_state_count(icon), MAX_STATES_TRIED); i++)
        propose_text(generator, COST_HIGH, cause->defining_sprite, VAR_ICON_STATE, icon_get_state(icon, i)->name);
}

/* Most engines give a rect as x, y, width and height, so that reading is tried first. */
static void propose_for_rect(struct candidate_generator *generator, sprite_id defining_sprite)
{
    const struct rect *rect = get_appearance(generator, defining_sprite)->rect;
    propose_edit(generator, COST_RESTORE_INHERITANCE, defining_sprite, VAR_RECT, "[%d, %d, %d, %d]", rect->x0, rect->y0,
                 rect->x0 + rect->x1, rect->y0 + rect->y1);
    propose_edit(generator, COST_MEDIUM, defining_sprite, VAR_RECT, "null");
}

/* Proposes the filters of `defining_sprite` with the one at `index` replaced, or removed if
 * `filter` is null. */
static void propose_filter(struct candidate_generator *generator, int cost, sprite_id defining_sprite, size_t index,
                           const struct filter *filter)
{
    struct intern_pool *pool = generator->list->world->vars.pool;
    struct appearance appearance = *get_appearance(generator, defining_sprite);
    const struct filter *items[MAX_FILTERS];
    size_t count = 0;
    for (size_t i = 0; i < appearance.filters->count; i++)
        if (i != index || filter)
            items[count++] = i == index ? filter_intern(pool, filter) : appearance.filters->items[i];
    appearance.filters = filter_list_intern(pool, items, count);
    propose_value(generator, cost, defining_sprite, VAR_FILTERS, &(struct var_target){.appearance = &appearance});
}

static void propose_for_mask(struct candidate_generator *generator, sprite_id defining_sprite)
{
    const struct filter_list *filters = get_appearance(generator, defining_sprite)->filters;
    for (size_t i = 0; filters && i < filters->count; i++) {
        struct filter filter = *filters->items[i];
        if (filter.type != FILTER_ALPHA)
            continue;
        filter.flags ^= MASK_INVERSE;
        propose_filter(generator, COST_LOW, defining_sprite, i, &filter);
        propose_filter(generator, COST_MEDIUM, defining_sprite, i, nullptr);
    }
    propose_edit(generator, COST_MEDIUM + 1, defining_sprite, VAR_FILTERS, "[]");
    propose_group_exit(generator, COST_LOW, 0);
    propose_other_plane(generator, defining_sprite);
}

static void propose_sight(struct candidate_generator *generator, int cost, int32_t added)
{
    struct settings settings = generator->list->world->settings;
    settings.viewer.sight = (settings.viewer.sight & ~BLIND) | added;
    propose_value(generator, cost, NO_SPRITE, VAR_VIEWER_SIGHT, &(struct var_target){.settings = &settings});
}

static void propose_wider_view(struct candidate_generator *generator)
{
    enum { MAX_BYOND_VIEW_RANGE = 34 };
    const struct sight_report report = sight_get_report(generator->list, generator->explanation->subject);
    const int range = MAX(abs(report.tile.x - report.eye.x), abs(report.tile.y - report.eye.y));
    if (range <= MAX_BYOND_VIEW_RANGE)
        propose_edit(generator, COST_RESTORE_INHERITANCE, NO_SPRITE, VAR_VIEWER_VIEW, "%d", range);
}

static void propose_for_sight(struct candidate_generator *generator, const struct cause *cause)
{
    const struct root_sprite *root = render_list_get_root(generator->list, generator->explanation->subject);
    if (cause->var == VAR_OPACITY && cause->cause_sprite != NO_SPRITE)
        propose_edit(generator, COST_RESTORE_INHERITANCE, cause->cause_sprite, VAR_OPACITY, "0");
    else if (cause->var == VAR_MAP_DARK)
        propose_edit(generator, COST_LOW, root->sprite, VAR_LUMINOSITY, "1");
    else if (cause->var == VAR_VIEWER_VIEW)
        propose_wider_view(generator);
    else if (cause->var == VAR_VIEWER_EYE)
        propose_edit(generator, COST_LOW, NO_SPRITE, VAR_VIEWER_EYE, "null");
    propose_sight(generator, COST_RESTORE_INHERITANCE, 0);
    propose_sight(generator, COST_LOW,
                  root->atom.kind == ATOM_MOB    ? SEE_MOBS
                  : root->atom.kind == ATOM_TURF ? SEE_TURFS
                                                 : SEE_OBJS);
    propose_sight(generator, COST_MEDIUM, SEE_THRU);
}

static void propose_for_removal(struct candidate_generator *generator, const struct cause *cause)
{
    const sprite_id defining_sprite = cause->defining_sprite;
    switch (cause->kind) {
    case CAUSE_ABSENT:
        /* On a static map only an area has no location, and no var would make it drawn. */
        if (cause->atom_status == ATOM_STATUS_NO_LOCATION && !generator->list->world->traits.has_fixed_positions)
            propose_edit(generator, COST_DESTRUCTIVE, defining_sprite, VAR_TILE, "[1, 1]");
        break;
    case CAUSE_KILLED:
    case CAUSE_PLOT_WINDOW:
        propose_for_window(generator, cause->kind == CAUSE_KILLED ? WINDOW_KILL : WINDOW_PLOT);
        break;
    case CAUSE_INVISIBLE:
        propose_for_invisible(generator, defining_sprite);
        break;
    case CAUSE_OUT_OF_SIGHT:
        propose_for_sight(generator, cause);
        break;
    case CAUSE_OTHER_VIEWER:
        propose_edit(generator, COST_LOW, defining_sprite, VAR_SHOWN, "true");
        break;
    case CAUSE_VIS_HIDE:
        propose_flags(generator, COST_LOW, defining_sprite, VAR_VIS_FLAGS, 0, VIS_HIDE);
        break;
    case CAUSE_OVERRIDDEN:
        propose_edit(generator, COST_LOW, defining_sprite, VAR_OVERRIDE, "false");
        break;
    case CAUSE_PLANE_MASTER:
        propose_flags(generator, COST_MEDIUM, defining_sprite, VAR_APPEARANCE_FLAGS, 0, PLANE_MASTER);
        break;
    case CAUSE_BAD_RECT:
        propose_for_rect(generator, defining_sprite);
        break;
    case CAUSE_MISSING_SOURCE:
    case CAUSE_CYCLE:
        propose_for_source(generator, defining_sprite);
        break;
    default:
        propose_for_icon(generator, cause);
    }
}

static void propose_for_clip(struct candidate_generator *generator, sprite_id sprite)
{
    const struct rect clip = rect_union(*get_appearance(generator, sprite)->clip, generator->explanation->box);
    if (render_list_get_container(generator->list, sprite) == NO_GROUP)
        propose_edit(generator, COST_LOW, sprite, VAR_CLIP, "[%d, %d, %d, %d]", clip.x0, clip.y0, clip.x1, clip.y1);
    propose_edit(generator, COST_MEDIUM, sprite, VAR_CLIP, "null");
}

static void propose_for_clipped(struct candidate_generator *generator, const struct cause *cause)
{
    const struct filter_list *filters = get_appearance(generator, cause->cause_sprite)->filters;
    if (!cause->filter) {
        struct coverage *coverage = composed_frame_get_coverage(generator->explanation->composed);
        propose_edit(generator, COST_DECIDING_SETTING, cause->cause_sprite, VAR_MAPTEXT_HEIGHT, "%d",
                     coverage_get_maptext_overflow(coverage, cause->affected_sprite)->box.y1);
        return;
    }
    for (size_t i = 0; i < filters->count; i++) {
        struct filter filter = *filters->items[i];
        if (filters->items[i] != cause->filter)
            continue;
        filter.flags &= ~WAVE_BOUNDED;
        if (filter.type != FILTER_DISPLACE)
            propose_filter(generator, COST_LOW, cause->cause_sprite, i, &filter);
        propose_filter(generator, COST_MEDIUM, cause->cause_sprite, i, nullptr);
    }
    propose_group_exit(generator, COST_LOW, 0);
}

void propose_for_cause(struct candidate_generator *generator, const struct cause *cause)
{
    switch (cause->kind) {
    case CAUSE_OFF_SCREEN:
        /* A relay that moves the plane is corrected instead of the subject. */
        if (cause->cause_sprite == NO_SPRITE)
            propose_move_into(generator, settings_get_screen_box(&generator->list->world->settings));
        break;
    case CAUSE_ALPHA:
    case CAUSE_TRANSFORM:
        propose_for_style(generator, cause);
        break;
    case CAUSE_BLEND:
        propose_for_blend(generator, cause);
        break;
    case CAUSE_MASKED:
        propose_for_mask(generator, cause->defining_sprite);
        break;
    case CAUSE_RENDER_TARGET:
        propose_for_target(generator, cause->defining_sprite);
        break;
    case CAUSE_CLIPPED:
        if (cause->var == VAR_CLIP)
            propose_for_clip(generator, cause->cause_sprite);
        else
            propose_for_clipped(generator, cause);
        break;
    default:
        if (!cause_is_per_pixel(cause->kind))
            propose_for_removal(generator, cause);
    }
}
