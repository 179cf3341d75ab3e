#include "engine/world/settings.h"

#include "engine/base/limits.h"

struct settings settings_make_default(void)
{
    return (struct settings){
        .screen = {.width = 320, .height = 256, .background = COLOR_BLACK, .pixel_aspect = 1},
        .map = {.icon_size = {32, 32}, .tick_lag = 1},
        .viewer = {.eye = {.self = NO_ATOM}, .dir = DIR_NORTH, .view = {11, 11}, .see_in_dark = 2},
        .seed = DEFAULT_SEED,
    };
}

struct appearance settings_get_viewer_appearance(const struct settings *settings)
{
    const struct viewer_settings *viewer = &settings->viewer;
    struct appearance appearance = appearance_make_default(0);
    appearance.color = viewer->color;
    appearance.animation = viewer->animation;
    appearance.pixel_x = viewer->pixel_x;
    appearance.pixel_y = viewer->pixel_y;
    appearance.pixel_w = viewer->pixel_w;
    appearance.pixel_z = viewer->pixel_z;
    return appearance;
}

void settings_set_viewer_appearance(struct settings *settings, const struct appearance *appearance)
{
    struct viewer_settings *viewer = &settings->viewer;
    viewer->color = appearance->color;
    viewer->animation = appearance->animation;
    viewer->pixel_x = appearance->pixel_x;
    viewer->pixel_y = appearance->pixel_y;
    viewer->pixel_w = appearance->pixel_w;
    viewer->pixel_z = appearance->pixel_z;
}

struct rect settings_get_view_box(const struct settings *settings)
{
    return rect_from_size(0, 0, settings->screen.width, settings->screen.height);
}

struct rect settings_get_screen_box(const struct settings *settings)
{
    const struct screen_settings *screen = &settings->screen;
    return (struct rect){-screen->border.left, -screen->border.top, screen->width + screen->border.right,
                         screen->height + screen->border.bottom};
}

struct rect settings_get_window_box(const struct settings *settings, enum window_kind window)
{
    if (settings->windows[window].is_set)
        return settings->windows[window].box;
    return rect_translate(settings_get_view_box(settings), settings->screen.camera[0], settings->screen.camera[1]);
}

struct rect settings_get_atom_box(const struct settings *settings, const struct atom *atom, const struct cel *cel)
{
    const int width = cel ? cel->width : settings->map.icon_size[0];
    const int height = cel ? cel->height : settings->map.icon_size[1];
    const int y = fixed_floor_to_int(atom->y);
    const int top = settings->screen.anchor == ANCHOR_TOP_LEFT ? y : y - height + 1;
    return rect_from_size(fixed_floor_to_int(atom->x), top, width, height);
}

struct rect settings_get_tile_box(const struct settings *settings, int tile_x, int tile_y)
{
    const int32_t *size = settings->map.icon_size;
    const int64_t left = ((int64_t)tile_x - 1) * size[0];
    const int64_t top = settings->screen.height - (int64_t)tile_y * size[1];
    return rect_from_size((int)CLAMP(left, -LIMIT_COORDINATE, LIMIT_COORDINATE),
                          (int)CLAMP(top, -LIMIT_COORDINATE, LIMIT_COORDINATE), size[0], size[1]);
}

static int floor_divide(int dividend, int divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

struct point settings_pixel_to_tile(const struct settings *settings, struct point pixel)
{
    const int32_t *size = settings->map.icon_size;
    return (struct point){floor_divide(pixel.x, size[0]) + 1,
                          floor_divide(settings->screen.height - 1 - pixel.y, size[1]) + 1};
}
