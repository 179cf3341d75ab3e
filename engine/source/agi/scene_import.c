#include "engine/source/agi/scene_import.h"

#include "engine/base/path.h"
#include "engine/source/agi/resources/agi_picture.h"
#include "engine/source/agi/resources/agi_view.h"
#include "engine/world/vars/value_parser.h"

struct imported_picture {
    struct background_image image;
    struct intern_pool *pool;
    struct agi_bytes bytes;
    uint8_t number;
    struct agi_planes planes;
    uint16_t command_offsets[AGI_PIXELS];
};

static void prefix_error_location(GError **error, const struct document_value *value)
{
    g_autoptr(GString) prefix = g_string_new(nullptr);
    source_location_append_prefix(prefix, value->location);
    g_prefix_error(error, "%s", prefix->str);
}

static struct agi_resources *open_game(const struct source *source, const struct document_value *map, uint8_t *number,
                                       GError **error)
{
    static const char *const keys[] = {"game", "number", nullptr};
    if (!document_value_check_keys(map, keys, "agi", error))
        return nullptr;
    const struct document_value *game = document_value_lookup(map, "game"),
                                *number_value = document_value_lookup(map, "number");
    int32_t parsed_number;
    if (!game || !game->text || !number_value) {
        error_set_at(error, map->location, "agi needs {game: DIRECTORY, number: N}");
        return nullptr;
    }
    if (!value_parser_read_integer(&(struct value_parser){.field_name = "number", .error = error}, number_value, 0,
                                   UINT8_MAX, &parsed_number))
        return nullptr;
    *number = (uint8_t)parsed_number;
    g_autoptr(path_resolver_type) resolver = path_resolver_create(source->vfs);
    g_autofree char *directory = path_resolve_directory(resolver, source->directory, game->text);
    struct agi_resources *resources = directory ? agi_resources_open(source->vfs, directory, error) : nullptr;
    if (!directory)
        error_set_at(error, game->location, "there is no directory %s", game->text);
    else if (!resources)
        prefix_error_location(error, game);
    return resources;
}

static struct origin find_priority_origin(const struct background_image *image, int x, int y)
{
    const struct imported_picture *imported = image->context;
    return agi_picture_get_origin(imported->pool, &imported->bytes, imported->number,
                                  imported->command_offsets[y * AGI_WIDTH + x]);
}

static void decode_picture(struct imported_picture *imported, const struct agi_bytes *bytes, struct arena *arena)
{
    imported->bytes = (struct agi_bytes){.data = arena_memdup(arena, bytes->data, bytes->size), .size = bytes->size};
    agi_planes_clear(&imported->planes);
    agi_picture_draw(bytes, &imported->planes, imported->command_offsets);
    imported->image = (struct background_image){.width = AGI_WIDTH,
                                                .height = AGI_HEIGHT,
                                                .visual = agi_planes_to_cel(&imported->planes, arena),
                                                .priority = imported->planes.priority,
                                                .get_priority_origin = find_priority_origin,
                                                .context = imported};
}

const struct background_image *agi_import_picture(const struct source *source, const struct document_value *map,
                                                  struct arena *arena, GError **error)
{
    struct imported_picture *imported = arena_alloc(arena, sizeof *imported);
    struct agi_resources *resources = open_game(source, map, &imported->number, error);
    if (!resources)
        return nullptr;
    const struct agi_bytes *bytes = agi_get_resource(resources, AGI_PICTURE, imported->number, error);
    imported->pool = source->pool;
    if (bytes)
        decode_picture(imported, bytes, arena);
    else
        prefix_error_location(error, map);
    agi_resources_close(resources);
    return imported->image.visual ? &imported->image : nullptr;
}

struct icon *agi_import_icon(const struct source *source, const struct document_value *map, const char *name,
                             GError **error)
{
    uint8_t number;
    struct agi_resources *resources = open_game(source, map, &number, error);
    if (!resources)
        return nullptr;
    const struct agi_view *view = agi_view_read(resources, number, error);
    struct icon *icon = view ? agi_view_to_icon(view, name) : nullptr;
    if (!icon)
        prefix_error_location(error, map);
    agi_resources_close(resources);
    return icon;
}
