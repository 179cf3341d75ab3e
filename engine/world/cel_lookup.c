#include "engine/world/cel_lookup.h"

#include <string.h>

bool tiled_icon_is_cut(const struct cel_selector *selector)
{
    if (selector->tile_size.x == 0)
        return false;
    const struct point size = icon_get_cell_size(selector->icon);
    return size.x > selector->tile_size.x || size.y > selector->tile_size.y;
}

struct icon_tile tiled_icon_find_tile(const struct cel_selector *selector)
{
    if (!selector->state || !tiled_icon_is_cut(selector))
        return (struct icon_tile){};
    const char *space = strrchr(selector->state, ' ');
    g_auto(GStrv) numbers = g_strsplit(space ? space + 1 : selector->state, ",", 3);
    const struct point size = icon_get_cell_size(selector->icon);
    guint64 x = 0, y = 0;
    if (g_strv_length(numbers) != 2 ||
        !g_ascii_string_to_unsigned(numbers[0], 10, 0, (guint64)((size.x - 1) / selector->tile_size.x), &x, nullptr) ||
        !g_ascii_string_to_unsigned(numbers[1], 10, 0, (guint64)((size.y - 1) / selector->tile_size.y), &y, nullptr))
        return (struct icon_tile){};
    g_autofree char *name = g_strndup(selector->state, space ? (gsize)(space - selector->state) : 0);
    return (struct icon_tile){icon_find_state(selector->icon, name, selector->is_moving), {(int)x, (int)y}};
}

/* Returns the part of `cel` that `tile` selects, or the thumbnail of `cel` if `tile` has no state. */
static const struct cel *crop_tile(const struct cel_selector *selector, const struct icon_tile *tile,
                                   const struct cel *cel)
{
    const struct point size = selector->tile_size;
    if (!tile->state)
        return icon_scale_cel(selector->icon, cel, size);
    const int top = cel->height - (tile->position.y + 1) * size.y;
    return icon_crop_cel(selector->icon, cel, rect_from_size(tile->position.x * size.x, top, size.x, size.y));
}

struct cel_selector cel_selector_from_appearance(const struct appearance *appearance, bool is_moving)
{
    return (struct cel_selector){.icon = appearance->icon,
                                 .state = appearance->icon_state,
                                 .rect = appearance->rect,
                                 .dir = appearance->dir ? appearance->dir : DIR_SOUTH,
                                 .cardinal_dir = appearance->cardinal_dir,
                                 .is_moving = is_moving,
                                 .state_start_ds = appearance->state_start_ds};
}

struct cel_lookup cel_resolve(const struct cel_selector *selector, double time_ds)
{
    /* `empty_cel` represents a `rect` that does not intersect its sprite sheet. */
    static const uint32_t transparent = 0;
    static const struct cel empty_cel = {.pixels = &transparent, .premultiplied = &transparent};
    if (!selector->icon)
        return (struct cel_lookup){.cause = CAUSE_NO_ICON};
    const struct icon_tile tile = selector->tile_size.x ? tiled_icon_find_tile(selector) : (struct icon_tile){};
    const struct icon_state *named_state =
        tile.state ? tile.state : icon_find_state(selector->icon, selector->state, selector->is_moving);
    const struct icon_state *state =
        named_state ? named_state : icon_find_state(selector->icon, "", selector->is_moving);
    if (!state)
        return (struct cel_lookup){.cause = icon_get_error(selector->icon) ? CAUSE_MISSING_ICON : CAUSE_MISSING_STATE};
    const int dir = state->dir_count == 4 ? dir_to_cardinal(selector->dir, selector->cardinal_dir) : selector->dir;
    const struct cel *cel = icon_get_cel(selector->icon, state, dir ? dir : DIR_SOUTH,
                                         icon_state_get_frame(state, time_ds - selector->state_start_ds));
    if (!cel)
        return (struct cel_lookup){.cause = CAUSE_MISSING_ICON};
    if (tiled_icon_is_cut(selector))
        cel = crop_tile(selector, &tile, cel);
    if (cel && selector->rect)
        cel = icon_crop_cel(selector->icon, cel, *selector->rect);
    if (!cel)
        return (struct cel_lookup){&empty_cel, CAUSE_BAD_RECT, !named_state};
    return (struct cel_lookup){cel, cel->alpha_pixel_count ? CAUSE_NONE : CAUSE_EMPTY_ICON, !named_state};
}

const struct icon_state *filter_find_icon_state(const struct filter *filter)
{
    if (!filter->icon || icon_get_state_count(filter->icon) == 0)
        return nullptr;
    const struct icon_state *state = icon_find_state(filter->icon, filter->icon_state, false);
    if (state)
        return state;
    return filter->icon_state ? icon_find_state(filter->icon, "", false) : icon_get_state(filter->icon, 0);
}
