#include "engine/source/viewport.h"

void viewport_fit_tiles(struct settings *settings, struct rect tiles)
{
    settings->screen.width = rect_get_width(tiles) * settings->map.icon_size[0];
    settings->screen.height = rect_get_height(tiles) * settings->map.icon_size[1];
    const struct rect north_west = settings_get_tile_box(settings, tiles.x0, tiles.y1 - 1);
    settings->screen.camera[0] = north_west.x0;
    settings->screen.camera[1] = north_west.y0;
}

struct rect viewport_get_covered_tiles(const struct settings *settings, struct rect area)
{
    const struct point first = settings_pixel_to_tile(settings, (struct point){area.x0, area.y1 - 1});
    const struct point last = settings_pixel_to_tile(settings, (struct point){area.x1 - 1, area.y0});
    return (struct rect){first.x, first.y, last.x + 1, last.y + 1};
}
