#include "engine/world/viewpoint.h"

#include "engine/base/limits.h"

#include <math.h>

/* An isometric tile is a 2:1 diamond, and a side map's tile is square on the ground. */
static struct pixel_offset project_exactly(const struct map_settings *map, struct pixel_offset ground)
{
    if (map->format == MAP_ISOMETRIC)
        return (struct pixel_offset){(ground.x + ground.y) / 2, (ground.y - ground.x) / 4};
    return (struct pixel_offset){ground.x, ground.y * ((double)map->icon_size[1] / map->icon_size[0])};
}

static struct pixel_offset unproject_exactly(const struct map_settings *map, struct pixel_offset screen)
{
    if (map->format == MAP_ISOMETRIC)
        return (struct pixel_offset){screen.x - 2 * screen.y, screen.x + 2 * screen.y};
    return (struct pixel_offset){screen.x, screen.y / ((double)map->icon_size[1] / map->icon_size[0])};
}

static bool is_projected(const struct map_settings *map)
{
    return map->format != MAP_TOPDOWN && map->rules == RULES_BYOND;
}

struct pixel_offset viewpoint_project_offset(const struct map_settings *map, struct pixel_offset ground)
{
    if (!is_projected(map))
        return ground;
    const struct pixel_offset screen = project_exactly(map, ground);
    return map->format == MAP_ISOMETRIC ? (struct pixel_offset){floor(screen.x), ceil(screen.y)} : screen;
}

struct pixel_offset viewpoint_unproject_offset(const struct map_settings *map, struct pixel_offset screen)
{
    return is_projected(map) ? unproject_exactly(map, screen) : screen;
}

/* Rotates `ground` so that `dir` becomes north. */
static struct pixel_offset rotate_offset(int dir, struct pixel_offset ground)
{
    switch (dir) {
    case DIR_SOUTH:
        return (struct pixel_offset){-ground.x, -ground.y};
    case DIR_EAST:
        return (struct pixel_offset){-ground.y, ground.x};
    case DIR_WEST:
        return (struct pixel_offset){ground.y, -ground.x};
    default:
        return ground;
    }
}

struct pixel_offset viewpoint_transform_offset(const struct settings *settings, double pixel_x, double pixel_y)
{
    return viewpoint_project_offset(&settings->map,
                                    rotate_offset(settings->viewer.dir, (struct pixel_offset){pixel_x, pixel_y}));
}

static int round_coordinate(double coordinate)
{
    return (int)floor(CLAMP(coordinate, -4.0 * LIMIT_COORDINATE, 4.0 * LIMIT_COORDINATE) + 0.5);
}

/* Rotates the world position (`x` + `inset.x`, `y` - `inset.y`), and removes `inset` again. */
static struct point rotate_position(const struct settings *settings, int dir, struct point position,
                                    struct pixel_offset inset)
{
    const struct screen_settings *screen = &settings->screen;
    const double center_x = screen->camera[0] + screen->width / 2.0 - inset.x;
    const double center_y = screen->camera[1] + screen->height / 2.0 + inset.y;
    const struct pixel_offset ground =
        unproject_exactly(&settings->map, (struct pixel_offset){position.x - center_x, center_y - position.y});
    const struct pixel_offset rotated = project_exactly(&settings->map, rotate_offset(dir, ground));
    return (struct point){round_coordinate(center_x + rotated.x), round_coordinate(center_y - rotated.y)};
}

struct point viewpoint_rotate_corner(const struct settings *settings, struct point corner)
{
    if (!viewpoint_is_rotated(settings))
        return corner;
    const int32_t *size = settings->map.icon_size;
    const double center_height = settings->map.format == MAP_ISOMETRIC ? size[0] / 4.0 : size[1] / 2.0;
    return rotate_position(settings, settings->viewer.dir, corner, (struct pixel_offset){size[0] / 2.0, center_height});
}

void viewpoint_evaluate_animation(struct settings *settings, double time_ds, struct animated_appearance *storage)
{
    if (!settings->viewer.animation)
        return;
    const struct appearance declared = settings_get_viewer_appearance(settings);
    settings_set_viewer_appearance(settings, animation_evaluate(&declared, time_ds, storage));
    settings->viewer.animation = nullptr;
}

struct point viewpoint_get_map_offset(const struct settings *settings, double time_ds)
{
    struct animated_appearance storage;
    const struct appearance declared = settings_get_viewer_appearance(settings);
    const struct appearance *viewer = animation_evaluate(&declared, time_ds, &storage);
    const struct pixel_offset offset = viewpoint_transform_offset(settings, viewer->pixel_x, viewer->pixel_y);
    return (struct point){-round_coordinate(offset.x + viewer->pixel_w), round_coordinate(offset.y + viewer->pixel_z)};
}

struct rect viewpoint_screen_to_world(const struct settings *settings, struct point map_offset, struct rect screen_box)
{
    const int32_t *camera = settings->screen.camera;
    const struct rect box = rect_translate(screen_box, camera[0] - map_offset.x, camera[1] - map_offset.y);
    if (!viewpoint_is_rotated(settings) || rect_is_empty(box))
        return box;
    const int dir = settings->viewer.dir;
    const int inverse_dir = dir == DIR_SOUTH ? dir : dir ^ (DIR_EAST | DIR_WEST);
    const struct point a =
        rotate_position(settings, inverse_dir, (struct point){box.x0, box.y0}, (struct pixel_offset){});
    const struct point b =
        rotate_position(settings, inverse_dir, (struct point){box.x1, box.y1}, (struct pixel_offset){});
    return (struct rect){MIN(a.x, b.x), MIN(a.y, b.y), MAX(a.x, b.x), MAX(a.y, b.y)};
}

struct rect viewpoint_get_query_area(const struct settings *settings, double time_ds, struct rect screen_box)
{
    /* A source indexes the bounds of unrotated icons, but a large icon remains upright. */
    enum { ROTATION_MARGIN_TILES = 16 };
    const struct rect area =
        viewpoint_screen_to_world(settings, viewpoint_get_map_offset(settings, time_ds), screen_box);
    return viewpoint_is_rotated(settings) && !rect_is_empty(area)
               ? rect_inflate(area, ROTATION_MARGIN_TILES * settings->map.icon_size[0])
               : area;
}
