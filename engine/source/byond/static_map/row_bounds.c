#include "engine/source/byond/static_map/row_bounds.h"

#include "engine/source/byond/static_map/open_space.h"
#include "engine/source/byond/static_map/prefab_appearance.h"

/* The bounds and count of the drawn atoms of one key entry. */
struct entry_summary {
    struct rect bounds;
    uint32_t count;
};

static struct entry_summary summarize_entry(struct static_map *map, const struct dmm_key_entry *entry)
{
    struct entry_summary summary = {};
    for (uint32_t i = 0; i < entry->count; i++) {
        if (!map_is_prefab_drawn(map, entry->atoms[i].prefab))
            continue;
        summary.bounds = rect_union(summary.bounds, prefab_get_appearance(map, entry->atoms[i].prefab)->draw_bounds);
        summary.count++;
    }
    return summary;
}

static bool report_sprite_limit(const struct static_map *map, const struct dmm_key_entry *entry, GError **error)
{
    const struct dmm_atom *last = entry->atoms + entry->count - 1;
    while (last > entry->atoms && last->line == 0)
        last--;
    return error_set_code(
        error, ERROR_LIMIT_EXCEEDED, (struct source_location){map->source.path, last->line, last->column},
        "level %d exceeds the limit of %d million sprites in one frame", map->source.level, LIMIT_SPRITES / 1000000);
}

bool row_bounds_compute(struct static_map *map, GError **error)
{
    const struct dmm *dmm = map->dmm;
    g_autofree struct entry_summary *summaries = g_new0(struct entry_summary, dmm->entries->len);
    uint64_t count = 0;
    map->row_bounds = g_new0(struct rect, (size_t)dmm->height);
    map->lowest_visible_level = map->source.level;
    for (int row = 0; row < dmm->height; row++) {
        for (int x = 1, y = dmm->height - row; x <= dmm->width; x++) {
            const int lowest_level = open_space_get_lowest_level(map, x, y);
            map->lowest_visible_level = MIN(map->lowest_visible_level, lowest_level);
            for (int z = lowest_level; z <= map->source.level; z++) {
                const uint32_t tile = dmm_tile_to_index(dmm, (struct tile_coordinates){x, y, z});
                struct entry_summary *summary = &summaries[dmm->tiles[tile]];
                if (summary->count == 0)
                    *summary = summarize_entry(map, dmm_get_tile_entry(dmm, tile));
                map->row_bounds[row] = rect_union(map->row_bounds[row], summary->bounds);
                count += summary->count;
                if (count > LIMIT_SPRITES)
                    return report_sprite_limit(map, dmm_get_tile_entry(dmm, tile), error);
            }
        }
    }
    return true;
}

static void query_row(struct static_map *map, int level, int row, struct rect area, bool includes_areas, GArray *roots)
{
    const struct dmm *dmm = map->dmm;
    const struct point bottom_left = tile_projection_get_bottom_left(&map->projection, 1, dmm->height - row);
    const struct point step = map->projection.east;
    const struct rect bounds = map->row_bounds[row];
    area = rect_translate(area, -bottom_left.x, -bottom_left.y);
    const int first_column = MAX((area.x0 - bounds.x1) / step.x, 0);
    const int last_column = MIN((area.x1 - bounds.x0) / step.x, dmm->width - 1);
    if (first_column > last_column || bounds.y1 + last_column * step.y <= area.y0 ||
        bounds.y0 + first_column * step.y >= area.y1)
        return;
    uint32_t tile = dmm_tile_to_index(dmm, (struct tile_coordinates){first_column + 1, dmm->height - row, level});
    atom_id id = atom_index_get_first_id(map, tile);
    for (int column = first_column; column <= last_column; column++, tile++) {
        const struct dmm_key_entry *entry = dmm_get_tile_entry(dmm, tile);
        if (level < map->source.level && level < open_space_get_lowest_level(map, column + 1, dmm->height - row)) {
            id += entry->count;
            continue;
        }
        const struct rect relative_area = rect_translate(area, -column * step.x, -column * step.y);
        for (uint32_t slot = 0; slot < entry->count; slot++, id++) {
            const struct prefab *prefab = entry->atoms[slot].prefab;
            const struct prefab_type *prefab_type = &map->prefab_types[prefab->index];
            if (map_is_prefab_drawn(map, prefab) ? rect_overlaps(prefab_type->resolved->draw_bounds, relative_area)
                                                 : includes_areas && prefab_type->kind == KIND_AREA)
                g_array_append_val(roots, id);
        }
    }
}

void row_bounds_query_roots(void *context, struct rect area, unsigned filter, GArray *roots)
{
    struct static_map *map = context;
    const bool includes_areas = filter & ROOT_FILTER_SIGHT && map->source.world.settings.map.is_dark;
    const int first_level =
        filter & (ROOT_FILTER_SIGHT | ROOT_FILTER_LEVEL) ? map->source.level : map->lowest_visible_level;
    area = rect_intersect(area, rect_inflate((struct rect){}, 8 * LIMIT_COORDINATE));
    for (int level = first_level; level <= map->source.level && !(filter & ROOT_FILTER_HUD); level++)
        for (int row = 0; row < map->dmm->height; row++)
            query_row(map, level, row, area, includes_areas, roots);
}
