#include "engine/source/byond/static_map/map_settings.h"

#include "engine/source/byond/static_map/datum_values.h"
#include <math.h>

/* Ensures that every tile position of the largest map fits in fixed point. */
enum { MAX_TILE_SIZE = 512 };

static bool is_valid_tile_size(double size)
{
    return size >= 1 && size <= MAX_TILE_SIZE && size == floor(size);
}

/* Each set_* function below returns an error message if `value` is invalid, or null. */

static const char *set_icon_size(struct world *world, const struct document_value *value)
{
    double width = value->kind == VALUE_NUMBER ? value->number : 0;
    double height = width;
    if (value->kind == VALUE_TEXT) {
        char *end = nullptr;
        width = (double)g_ascii_strtoll(value->text, &end, 10);
        height = g_ascii_tolower(*end) == 'x' ? (double)g_ascii_strtoll(end + 1, &end, 10) : width;
        if (*end != '\0')
            width = 0;
    }
    if (!is_valid_tile_size(width) || !is_valid_tile_size(height))
        return "expected a size such as 32 or \"32x48\", of at most 512";
    world->settings.map.icon_size[0] = (int32_t)width;
    world->settings.map.icon_size[1] = (int32_t)height;
    return nullptr;
}

static const char *set_format(struct world *world, const struct document_value *value)
{
    enum { TILED_ICON_MAP = 32768 };
    const double format = value->kind == VALUE_NUMBER ? value->number : -1;
    if (format != MAP_TOPDOWN && format != MAP_SIDE && format != MAP_ISOMETRIC && format != TILED_ICON_MAP)
        return "expected TOPDOWN_MAP, SIDE_MAP, ISOMETRIC_MAP or TILED_ICON_MAP";
    world->settings.map.has_tiled_icons = format == TILED_ICON_MAP;
    world->settings.map.format = format == TILED_ICON_MAP ? MAP_TOPDOWN : (int32_t)format;
    return nullptr;
}

static const char *set_view(struct world *world, const struct document_value *value)
{
    return var_assign(&world->vars, &(struct var_target){.settings = &world->settings}, VAR_VIEWER_VIEW, value, nullptr,
                      nullptr)
               ? nullptr
               : "expected a range such as 7 or a size such as \"15x11\"";
}

static void read_world_vars(struct static_map *map)
{
    static const struct {
        enum map_var map_var;
        enum var var;
        const char *(*set)(struct world *world, const struct document_value *value);
    } setters[] = {
        {DM_ICON_SIZE, VAR_MAP_ICON_SIZE, set_icon_size},
        {DM_MAP_FORMAT, VAR_MAP_FORMAT, set_format},
        {DM_VIEW, VAR_VIEWER_VIEW, set_view},
    };
    struct dm_type_tree *types = map->project->types;
    struct settings *settings = &map->source.world.settings;
    const struct origin size_origin = {.kind = ORIGIN_FILE, .location.file = map->file_name};
    struct var_origin origins[2 + G_N_ELEMENTS(setters)] = {{size_origin, VAR_SCREEN_WIDTH},
                                                            {size_origin, VAR_SCREEN_HEIGHT}};
    size_t origin_count = 2;
    for (size_t i = 0; i < G_N_ELEMENTS(setters); i++) {
        struct dm_var_override *assignment =
            type_tree_find_override(types, type_tree_find_type(types, "/world"), setters[i].map_var);
        const struct document_value *value = assignment ? type_tree_evaluate_override(types, assignment) : nullptr;
        const char *error_message = value ? setters[i].set(&map->source.world, value) : nullptr;
        if (error_message)
            type_tree_reject_override(types, assignment, error_message);
        else if (value)
            origins[origin_count++] =
                (struct var_origin){dm_var_override_get_origin(map->source.pool, assignment), setters[i].var};
    }
    settings->debug_info = debug_info_create(map->source.pool, nullptr, origins, origin_count);
}

/* BYOND shows all of a small map wherever the eye is, unless world.view is set. */
static void set_default_view(struct static_map *map)
{
    enum { MAX_FITTED_SIDE = 21 };
    int32_t *view = map->source.world.settings.viewer.view;
    if (map->dmm->width > MAX_FITTED_SIDE || map->dmm->height > MAX_FITTED_SIDE)
        return;
    view[0] = MAX(view[0], 2 * map->dmm->width - 1);
    view[1] = MAX(view[1], 2 * map->dmm->height - 1);
}

static bool check_tile(const struct static_map *map, struct point tile, GError **error)
{
    return dmm_has_tile(map->dmm, (struct tile_coordinates){tile.x, tile.y, 1}) ||
           error_set_at(error, (struct source_location){.file = map->source.path},
                        "there is no tile %d,%d: the map is %d x %d", tile.x, tile.y, map->dmm->width,
                        map->dmm->height);
}

bool map_settings_init(struct static_map *map, const struct source_options *options, GError **error)
{
    const struct dmm *dmm = map->dmm;
    const struct source_location file = {.file = map->source.path};
    struct settings *settings = &map->source.world.settings;
    map->source.level = options->view.level ? options->view.level : 1;
    map->source.level_count = dmm->level_count;
    if (map->source.level < 1 || map->source.level > dmm->level_count)
        return error_set_at(error, file, "there is no level %d: the map has %d", options->view.level, dmm->level_count);
    struct rect tiles = rect_from_size(1, 1, dmm->width, dmm->height);
    if ((options->view.around.is_set && !check_tile(map, options->view.around.tile, error)) ||
        (options->view.eye.is_set && !check_tile(map, options->view.eye.tile, error)))
        return false;
    if (options->view.around.is_set) {
        const struct point center = options->view.around.tile;
        tiles = rect_intersect(tiles, rect_inflate(rect_from_size(center.x, center.y, 1, 1),
                                                   CLAMP(options->view.around.radius, 0, LIMIT_MAP_SIDE)));
    }
    set_default_view(map);
    read_world_vars(map);
    datum_read_client(map);
    map->projection = tile_projection_fit_screen(settings, tiles);
    settings->screen.background = 0;
    settings->viewer.is_editor = options->view.editor;
    return true;
}
