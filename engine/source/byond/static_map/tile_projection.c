#include "engine/source/byond/static_map/tile_projection.h"

#include "engine/source/viewport.h"
#include "engine/world/viewpoint.h"

static struct tile_projection fit_square_tiles(struct settings *settings, struct rect tiles)
{
    const int32_t *size = settings->map.icon_size;
    viewport_fit_tiles(settings, tiles);
    const struct rect first = settings_get_tile_box(settings, 1, 1);
    return (struct tile_projection){{first.x0, first.y1}, {size[0], 0}, {0, -size[1]}};
}

static struct tile_projection fit_isometric_tiles(struct settings *settings, struct rect tiles)
{
    const int32_t *size = settings->map.icon_size;
    const struct point half_tile = {MAX(size[0] / 2, 1), size[0] / 4};
    const int step_count = rect_get_width(tiles) + rect_get_height(tiles) - 2;
    struct tile_projection projection = {.east = half_tile, .north = {half_tile.x, -half_tile.y}};
    projection.origin.x = -tile_projection_get_bottom_left(&projection, tiles.x0, tiles.y0).x;
    projection.origin.y = size[1] - tile_projection_get_bottom_left(&projection, tiles.x0, tiles.y1 - 1).y;
    settings->screen.width = step_count * half_tile.x + size[0];
    settings->screen.height = step_count * half_tile.y + size[1];
    return projection;
}

struct tile_projection tile_projection_fit_screen(struct settings *settings, struct rect tiles)
{
    return settings->map.format == MAP_ISOMETRIC ? fit_isometric_tiles(settings, tiles)
                                                 : fit_square_tiles(settings, tiles);
}

struct point tile_projection_map_offset(const struct map_settings *settings, int east, int north)
{
    const struct pixel_offset offset = viewpoint_project_offset(settings, (struct pixel_offset){east, north});
    return (struct point){(int)offset.x, -(int)offset.y};
}
