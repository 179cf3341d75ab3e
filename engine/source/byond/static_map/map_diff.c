#include "engine/source/byond/static_map/map_diff.h"

#include "engine/world/cel_lookup.h"
#include "engine/world/filter.h"

#include <string.h>

/* Returns null if `prefab` is not drawn. */
static const struct prefab_appearance *get_drawn_appearance(struct static_map *map, const struct prefab *prefab)
{
    return map_is_prefab_drawn(map, prefab) ? prefab_get_appearance(map, prefab) : nullptr;
}

struct map_comparison map_comparison_create(const struct world *before, const struct world *after)
{
    struct static_map *map = before->context;
    return (struct map_comparison){{map, after->context},
                                   g_new0(const struct prefab *, map->dmm->prefabs->len),
                                   {g_string_new(nullptr), g_string_new(nullptr)}};
}

void map_comparison_clear(struct map_comparison *comparison)
{
    g_free(comparison->equal_prefabs);
    g_string_free(comparison->values[BEFORE], true);
    g_string_free(comparison->values[AFTER], true);
}

/* Two projects intern their values separately, so equal values may have different addresses. */
static bool format_values(const struct map_comparison *comparison, struct var_target before, struct var_target after,
                          enum var var)
{
    var_format(g_string_truncate(comparison->values[BEFORE], 0), &before, var);
    var_format(g_string_truncate(comparison->values[AFTER], 0), &after, var);
    return g_string_equal(comparison->values[BEFORE], comparison->values[AFTER]);
}

static bool has_equal_value(const struct map_comparison *comparison, struct var_target before, struct var_target after,
                            enum var var)
{
    return var_equal(&before, &after, var) || format_values(comparison, before, after, var);
}

/* The result is only read. */
static struct var_target make_target(const struct appearance *appearance)
{
    return (struct var_target){.appearance = (void *)(uintptr_t)appearance};
}

bool map_comparison_format_var(const struct map_comparison *comparison, const struct appearance *before,
                               const struct appearance *after, enum var var)
{
    return format_values(comparison, make_target(before), make_target(after), var);
}

/* Image editors do not preserve the color of a transparent pixel. */
static bool are_cels_equal(const struct cel *a, const struct cel *b)
{
    if (!a || !b || a->width != b->width || a->height != b->height)
        return a == b;
    for (int y = 0; y < a->height; y++) {
        const uint32_t *old = cel_get_row(a, y), *new = cel_get_row(b, y);
        for (int x = 0; x < a->width; x++)
            if (old[x] != new[x] && color_get_alpha(old[x] | new[x]) != 0)
                return false;
    }
    return true;
}

bool map_comparison_has_equal_cels(const struct map_comparison *comparison, const struct appearance *before,
                                   const struct appearance *after)
{
    if (!before->icon || !after->icon || before->icon == after->icon ||
        project_get_icon_checksum(comparison->maps[BEFORE]->project, before->icon) ==
            project_get_icon_checksum(comparison->maps[AFTER]->project, after->icon))
        return true;
    const struct cel_selector old = cel_selector_from_appearance(before, false),
                              new = cel_selector_from_appearance(after, false);
    return are_cels_equal(cel_resolve(&old, 0).cel, cel_resolve(&new, 0).cel);
}

static bool are_appearances_equal(const struct map_comparison *comparison, const struct appearance *before,
                                  const struct appearance *after);

/* Returns the child at `index` of `list`, with the vars that select its cel inherited from `owner`. */
static struct appearance get_child(const struct appearance *owner, const struct appearance_list *list, uint32_t index)
{
    struct appearance child = *list->items[index];
    child.icon = child.icon ? child.icon : owner->icon;
    child.dir = child.dir ? child.dir : owner->dir;
    return child;
}

static bool are_children_equal(const struct map_comparison *comparison, const struct appearance *before,
                               const struct appearance *after, enum child_list list)
{
    const struct appearance_list *a = list == CHILD_UNDERLAYS ? before->underlays : before->overlays;
    const struct appearance_list *b = list == CHILD_UNDERLAYS ? after->underlays : after->overlays;
    if (!a || !b || a->count != b->count)
        return a == b;
    for (uint32_t i = 0; i < a->count; i++) {
        const struct appearance old = get_child(before, a, i), new = get_child(after, b, i);
        if (!are_appearances_equal(comparison, &old, &new))
            return false;
    }
    return true;
}

static bool are_appearances_equal(const struct map_comparison *comparison, const struct appearance *before,
                                  const struct appearance *after)
{
    if (before == after)
        return true;
    for (enum var var = 0; var < VAR_UNDERLAYS; var++)
        if (!has_equal_value(comparison, make_target(before), make_target(after), var))
            return false;
    return map_comparison_has_equal_cels(comparison, before, after) &&
           are_children_equal(comparison, before, after, CHILD_UNDERLAYS) &&
           are_children_equal(comparison, before, after, CHILD_OVERLAYS);
}

bool map_comparison_has_equal_prefabs(const struct map_comparison *comparison, const struct prefab *before,
                                      const struct prefab *after)
{
    if (comparison->equal_prefabs[before->index] == after)
        return true;
    const struct prefab_appearance *a = get_drawn_appearance(comparison->maps[BEFORE], before);
    const struct prefab_appearance *b = get_drawn_appearance(comparison->maps[AFTER], after);
    if (!a || !b)
        return a == b;
    if (strcmp(before->path, after->path) != 0 || a->offset.x != b->offset.x || a->offset.y != b->offset.y ||
        memcmp(a->bounds, b->bounds, sizeof a->bounds) != 0 ||
        memcmp(a->bound_offset, b->bound_offset, sizeof a->bound_offset) != 0 ||
        !are_appearances_equal(comparison, a->appearance, b->appearance))
        return false;
    comparison->equal_prefabs[before->index] = after;
    return true;
}

static bool has_nonlocal_effect(const struct appearance *appearance)
{
    for (size_t i = 0; appearance->filters && i < appearance->filters->count; i++)
        if (appearance->filters->items[i]->render_source)
            return true;
    return appearance->render_source || (appearance->appearance_flags & PLANE_MASTER);
}

/* Line of sight and the sort order of an isometric map can each propagate a change far from its tile. */
static bool has_only_local_effects(const struct world *world)
{
    if (settings_has_eye(&world->settings) || world->settings.map.format == MAP_ISOMETRIC)
        return false;
    const struct static_map *map = world->context;
    for (guint i = 0; i < map->dmm->prefabs->len; i++)
        if (map->prefab_types[i].resolved && has_nonlocal_effect(map->prefab_types[i].resolved->appearance))
            return false;
    return true;
}

static bool are_comparable(const struct map_comparison *comparison, const struct world *first,
                           const struct world *second)
{
    const struct static_map *a = first->context, *b = second->context;
    struct settings settings[] = {first->settings, second->settings};
    for (enum var var = 0; var < VAR_COUNT; var++)
        if (var_scope_get_name(var_get_scope(var)) &&
            !has_equal_value(comparison, (struct var_target){.settings = &settings[0]},
                             (struct var_target){.settings = &settings[1]}, var))
            return false;
    return !first->edited_atoms && !second->edited_atoms && a->source.level == b->source.level &&
           a->dmm->width == b->dmm->width && a->dmm->height == b->dmm->height &&
           settings[0].viewer.is_editor == settings[1].viewer.is_editor;
}

/* One tile of either map. */
struct map_tile {
    struct static_map *map;
    const struct dmm_key_entry *entry;
};

static bool are_tiles_equal(const struct map_comparison *comparison, struct map_tile a, struct map_tile b)
{
    for (uint32_t i = 0; a.entry->count == b.entry->count && i < a.entry->count; i++)
        if (!map_comparison_has_equal_prefabs(comparison, a.entry->atoms[i].prefab, b.entry->atoms[i].prefab))
            return false;
    return a.entry->count == b.entry->count;
}

static struct rect get_tile_bounds(struct map_tile tile)
{
    struct rect bounds = {};
    for (uint32_t i = 0; i < tile.entry->count; i++) {
        const struct prefab_appearance *resolved = get_drawn_appearance(tile.map, tile.entry->atoms[i].prefab);
        bounds = resolved ? rect_union(bounds, resolved->draw_bounds) : bounds;
    }
    return bounds;
}

static void append_changed_tiles(const struct map_comparison *comparison, const struct settings *settings,
                                 GArray *boxes)
{
    /* On a side map, a sprite can change the order of two others that it overlaps. */
    enum { SIDE_MAP_MARGIN_TILES = 3 };
    const int margin = settings->map.format == MAP_SIDE ? SIDE_MAP_MARGIN_TILES * settings->map.icon_size[0] : 0;
    const int32_t *camera = settings->screen.camera;
    struct static_map *old = comparison->maps[BEFORE], *new = comparison->maps[AFTER];
    const struct dmm *dmm = old->dmm;
    /* For each entry of the first map, the last entry of the second map that compared equal to
     * it. */
    g_autofree const struct dmm_key_entry **matched = g_new0(const struct dmm_key_entry *, dmm->entries->len);
    const uint32_t start = dmm_tile_to_index(dmm, (struct tile_coordinates){1, dmm->height, old->source.level});
    for (uint32_t index = start; index < start + (uint32_t)(dmm->width * dmm->height); index++) {
        const struct map_tile a = {old, dmm_get_tile_entry(dmm, index)}, b = {new, dmm_get_tile_entry(new->dmm, index)};
        if (matched[dmm->tiles[index]] == b.entry || are_tiles_equal(comparison, a, b)) {
            matched[dmm->tiles[index]] = b.entry;
            continue;
        }
        const struct tile_coordinates tile = dmm_index_to_tile(dmm, index);
        const struct point bottom_left = tile_projection_get_bottom_left(&old->projection, tile.x, tile.y);
        const struct rect box = rect_translate(rect_union(get_tile_bounds(a), get_tile_bounds(b)),
                                               bottom_left.x - camera[0], bottom_left.y - camera[1]);
        const struct rect extended =
            rect_union(box, rect_intersect(rect_inflate(box, margin), settings_get_screen_box(settings)));
        g_array_append_val(boxes, extended);
    }
}

bool map_find_changed_regions(const struct world *first, const struct world *second, GArray *boxes)
{
    struct map_comparison comparison = map_comparison_create(first, second);
    const guint previous_count = boxes->len;
    const bool is_comparable = are_comparable(&comparison, first, second);
    if (is_comparable)
        append_changed_tiles(&comparison, &first->settings, boxes);
    map_comparison_clear(&comparison);
    return is_comparable &&
           (boxes->len == previous_count || (has_only_local_effects(first) && has_only_local_effects(second)));
}
