#include "engine/source/byond/static_map/open_space.h"

#include "engine/source/atom_name.h"

/* Keeps every lowered plane above MIN_PLANE. */
enum { MAX_VISIBLE_DEPTH = 8 };

enum turf_transparency open_space_classify_turf(const char *path)
{
    static const struct {
        const char *segments;
        enum turf_transparency transparency;
    } TYPES[] = {
        {"openspace", TURF_OPEN},
        {"open_space", TURF_OPEN},
        {"turf/simulated/open", TURF_OPEN},
        {"turf/open/floor/glass", TURF_TRANSPARENT},
        {"turf/open/transparent", TURF_TRANSPARENT},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(TYPES); i++)
        if (type_path_has_segments(path, TYPES[i].segments))
            return TYPES[i].transparency;
    return TURF_OPAQUE;
}

static bool shows_level_below(const struct static_map *map, struct tile_coordinates tile)
{
    const struct dmm_atom *turf = dmm_get_tile_entry(map->dmm, dmm_tile_to_index(map->dmm, tile))->atoms;
    while (map->prefab_types[turf->prefab->index].is_underlay)
        turf++;
    return map->prefab_types[turf->prefab->index].transparency != TURF_OPAQUE;
}

int open_space_get_lowest_level(const struct static_map *map, int x, int y)
{
    struct tile_coordinates tile = {x, y, map->source.level};
    while (!map->source.world.settings.viewer.is_editor && tile.z > MAX(map->source.level - MAX_VISIBLE_DEPTH, 1) &&
           shows_level_below(map, tile))
        tile.z--;
    return tile.z;
}

bool open_space_shows_tile(const struct static_map *map, struct tile_coordinates tile)
{
    return tile.z < map->source.level && tile.z >= open_space_get_lowest_level(map, tile.x, tile.y);
}

const struct appearance *open_space_adjust_appearance(const struct static_map *map,
                                                      const struct atom_location *location,
                                                      const struct appearance *appearance)
{
    enum { SHADE_ALPHA = 80 };
    const struct prefab *prefab = location->entry->atoms[location->slot].prefab;
    const bool is_open = location->tile.z > 1 && map->prefab_types[prefab->index].transparency == TURF_OPEN;
    const bool is_below = open_space_shows_tile(map, location->tile);
    if ((!is_open && !is_below) || map->source.world.settings.viewer.is_editor)
        return appearance;
    struct appearance adjusted = *appearance;
    /* The icon of open space is a placeholder for the map editor, so it only shades what is below. */
    if (is_open) {
        const struct document_value black = {.kind = VALUE_TEXT, .text = "#000000"};
        var_assign(&map->source.world.vars, &(struct var_target){.appearance = &adjusted}, VAR_COLOR, &black, nullptr,
                   nullptr);
        adjusted.alpha = SHADE_ALPHA;
    }
    if (is_below) {
        adjusted.plane -= (map->source.level - location->tile.z) * OPEN_SPACE_PLANE_OFFSET;
        adjusted.opacity = adjusted.luminosity = 0;
    }
    return appearance_intern(map->source.pool, &adjusted);
}
