#include "engine/source/scene/background_parser.h"

#include "engine/base/spatial_grid.h"
#include "engine/raster/priority_screen.h"
#include "engine/source/agi/scene_import.h"
#include "engine/source/field_values.h"
#include "engine/source/scene/background_shapes.h"
#include "engine/world/cel_lookup.h"
#include "engine/world/vars/value_parser.h"

#include <string.h>

enum { EGA_COLOR_COUNT = 16 };

struct plane_image {
    const struct cel *cel; /* null if there is none */
    struct source_location location;
};

struct scene_background {
    struct background_image image;
    struct plane_image visual, priority;
    const struct background_image *agi_picture; /* replaces `visual` and `priority`; may be null */
    struct origin priority_file_origin;
    struct background_shape *shapes;
    uint32_t shape_count;
    const struct spatial_grid *priority_shapes; /* indexes the shapes that have a priority */
};

static struct rect get_image_bounds(const struct plane_image *image)
{
    return image->cel ? rect_from_size(0, 0, image->cel->width, image->cel->height) : (struct rect){};
}

static struct rect get_agi_bounds(const struct scene_background *background)
{
    return background->agi_picture ? get_image_bounds(&background->visual) : (struct rect){};
}

static struct origin find_priority_origin(const struct background_image *image, int x, int y)
{
    const struct scene_background *background = image->context;
    struct spatial_grid_iterator iterator =
        spatial_grid_query(background->priority_shapes, rect_from_size(x, y, 1, 1), 0);
    uint32_t top_index;
    if (spatial_grid_next(&iterator, &top_index))
        return background->shapes[top_index].origin;
    if (rect_contains_point(get_agi_bounds(background), x, y))
        return background->agi_picture->get_priority_origin(background->agi_picture, x, y);
    if (background->priority.cel && mask_test_bit(&background->priority.cel->alpha_mask, x, y))
        return background->priority_file_origin;
    return (struct origin){.kind = ORIGIN_DEFAULT};
}

/* The icon cache warns about a missing or corrupt file. */
static bool parse_image(const struct scene_parser *parser, const struct document_value *map, const char *key,
                        struct plane_image *image, GError **error)
{
    const struct document_value *value = document_value_lookup(map, key);
    if (!value)
        return true;
    struct appearance appearance = appearance_make_default(OBJ_LAYER);
    if (!var_assign(&parser->source->world.vars, &(struct var_target){.appearance = &appearance}, VAR_ICON, value,
                    nullptr, error))
        return false;
    const struct cel_selector selector = cel_selector_from_appearance(&appearance, false);
    const struct cel_lookup lookup = cel_resolve(&selector, 0);
    if (lookup.cause == CAUSE_MISSING_STATE)
        return error_set_at(error, value->location, "the %s picture has states; it must be one image", key);
    *image = (struct plane_image){lookup.cel, value_get_item_key(map, value)->location};
    icon_cache_report_errors(parser->source->icons);
    return true;
}

static bool parse_agi_picture(const struct scene_parser *parser, struct arena *arena, const struct document_value *map,
                              struct scene_background *background, GError **error)
{
    const struct document_value *agi_value = document_value_lookup(map, "agi");
    if (!agi_value)
        return true;
    if (document_value_lookup(map, "visual") || document_value_lookup(map, "priority"))
        return error_set_at(error, value_get_item_key(map, agi_value)->location,
                            "agi sets both screens, so it cannot be combined with visual or priority");
    background->agi_picture = agi_import_picture(parser->source, agi_value, arena, error);
    background->visual.cel = background->agi_picture ? background->agi_picture->visual : nullptr;
    return background->agi_picture != nullptr;
}

static bool parse_rect(const struct document_value *shape, struct rect *box, GError **error)
{
    const struct document_value *value = document_value_lookup(shape, "rect");
    const struct value_span entries = value_to_span(value);
    int edges[4];
    if (entries.count != G_N_ELEMENTS(edges))
        return error_set_at(error, value ? value->location : shape->location,
                            "a shape needs rect: [min x, min y, max x, max y]");
    for (uint32_t i = 0; i < entries.count; i++)
        if (!value_parse_bounded_integer(&entries.items[i], "an edge of rect", -LIMIT_COORDINATE, LIMIT_COORDINATE,
                                         &edges[i], error))
            return false;
    if (edges[2] < edges[0] || edges[3] < edges[1])
        return error_set_at(error, value->location,
                            "rect is [min x, min y, max x, max y], but a maximum is below its minimum");
    *box = rect_intersect((struct rect){edges[0], edges[1], edges[2], edges[3]},
                          (struct rect){0, 0, LIMIT_COORDINATE, LIMIT_COORDINATE});
    return true;
}

static bool parse_shape(const struct scene_parser *parser, const struct document_value *map,
                        struct background_shape *shape, GError **error)
{
    static const char *const keys[] = {"rect", "color", "priority", nullptr};
    const struct document_value *color = value_find_non_null(map, "color"),
                                *priority = value_find_non_null(map, "priority");
    *shape = (struct background_shape){.priority = PRIORITY_NONE,
                                       .origin = scene_parser_make_origin(parser, map->location, nullptr)};
    return document_value_check_keys(map, keys, "a shape", error) && parse_rect(map, &shape->box, error) &&
           (!color || value_parser_read_color(&(struct value_parser){.field_name = "color", .error = error}, color,
                                              &shape->color, nullptr)) &&
           (!priority ||
            value_parse_bounded_integer(priority, "priority", 0, EGA_COLOR_COUNT - 1, &shape->priority, error));
}

/* `box` starts at the origin, and contains every shape that has a color. */
static bool paint_visual(struct scene_background *background, struct arena *arena, struct rect box)
{
    const size_t width = (size_t)box.x1;
    uint32_t *pixels = arena_alloc(arena, (size_t)rect_get_area(box) * sizeof *pixels);
    const struct cel *image_cel = background->visual.cel;
    for (int y = 0; image_cel && y < image_cel->height; y++)
        memcpy(&pixels[y * width], cel_get_row(image_cel, y), image_cel->width * sizeof *pixels);
    if (!background_shapes_paint_colors(
            background->shapes, background->shape_count,
            (struct shape_canvas){pixels, box.x1, box.y1, get_image_bounds(&background->visual).y1}))
        return false;
    background->image.visual = cel_create_borrowed(arena, pixels, box.x1, box.y1);
    return true;
}

/* Returns the EGA palette index of `pixel`, or EGA_COLOR_COUNT if it is not an EGA color. */
static unsigned pixel_to_priority(uint32_t pixel)
{
    if (color_get_alpha(pixel) == 0)
        return PRIORITY_BACKGROUND;
    unsigned index = 0;
    while (index < EGA_COLOR_COUNT && color_from_ega_index(index) != pixel)
        index++;
    return index;
}

static bool copy_priorities(const struct plane_image *image, uint8_t *priorities, size_t width, GError **error)
{
    const struct cel *cel = image->cel;
    for (int y = 0; cel && y < cel->height; y++) {
        const uint32_t *row = cel_get_row(cel, y);
        unsigned priority = 0;
        for (int x = 0; x < cel->width; x++) {
            if (x == 0 || row[x] != row[x - 1])
                priority = pixel_to_priority(row[x]);
            if (priority == EGA_COLOR_COUNT) {
                char text[COLOR_TEXT_SIZE];
                color_format(row[x], text);
                return error_set_at(error, image->location,
                                    "pixel %d,%d of the priority picture is %s, which is not one of "
                                    "the 16 EGA colors",
                                    x, y, text);
            }
            priorities[y * width + x] = (uint8_t)priority;
        }
    }
    return true;
}

static bool paint_priorities(struct scene_background *background, struct arena *arena, GError **error)
{
    const size_t width = (size_t)background->image.width, size = width * background->image.height;
    uint8_t *priorities = memset(arena_alloc(arena, size), PRIORITY_BACKGROUND, size);
    if (!copy_priorities(&background->priority, priorities, width, error))
        return false;
    const struct rect agi_bounds = get_agi_bounds(background);
    for (int y = 0; y < agi_bounds.y1; y++)
        memcpy(&priorities[y * width], &background->agi_picture->priority[(size_t)y * agi_bounds.x1],
               (size_t)agi_bounds.x1);
    background_shapes_paint_priorities(
        background->shapes, background->shape_count,
        (struct shape_canvas){priorities, background->image.width, background->image.height,
                              MAX(agi_bounds.y1, get_image_bounds(&background->priority).y1)});
    background->image.priority = priorities;
    return true;
}

static struct rect extend_bounds(struct rect box, struct rect other)
{
    return (struct rect){0, 0, MAX(box.x1, other.x1), MAX(box.y1, other.y1)};
}

static bool paint_background(struct scene_background *background, struct arena *arena, struct source_location location,
                             GError **error)
{
    struct rect color_bounds = {},
                priority_bounds = extend_bounds(get_image_bounds(&background->priority), get_agi_bounds(background));
    const int64_t max_pixels =
        MAX(rect_get_area(extend_bounds(priority_bounds, get_image_bounds(&background->visual))), LIMIT_SHAPE_PIXELS);
    struct rect *priority_boxes = arena_alloc(arena, background->shape_count * sizeof *priority_boxes);
    for (uint32_t i = 0; i < background->shape_count; i++) {
        if (color_get_alpha(background->shapes[i].color))
            color_bounds = extend_bounds(color_bounds, background->shapes[i].box);
        if (background->shapes[i].priority != PRIORITY_NONE)
            priority_boxes[i] = background->shapes[i].box;
        priority_bounds = extend_bounds(priority_bounds, priority_boxes[i]);
    }
    background->priority_shapes = spatial_grid_create(arena, priority_boxes, background->shape_count);
    const struct rect visual_bounds = extend_bounds(color_bounds, get_image_bounds(&background->visual));
    const struct rect total_bounds = extend_bounds(visual_bounds, priority_bounds);
    if (total_bounds.x1 > MAX_DIMENSION || total_bounds.y1 > MAX_DIMENSION)
        return error_set_code(error, ERROR_LIMIT_EXCEEDED, location,
                              "the picture is %d by %d; a side is limited to %d pixels", total_bounds.x1,
                              total_bounds.y1, MAX_DIMENSION);
    if (rect_get_area(total_bounds) > MIN(max_pixels, LIMIT_PIXELS))
        return error_set_code(error, ERROR_LIMIT_EXCEEDED, location,
                              "the picture is %d by %d, which is more than %d pixels", total_bounds.x1, total_bounds.y1,
                              max_pixels > LIMIT_PIXELS ? LIMIT_PIXELS : LIMIT_SHAPE_PIXELS);
    background->image = (struct background_image){
        .width = total_bounds.x1,
        .height = total_bounds.y1,
        .visual = background->visual.cel,
        .get_priority_origin = find_priority_origin,
        .context = background,
    };
    if (!rect_is_empty(color_bounds) && !paint_visual(background, arena, visual_bounds))
        return error_set_code(error, ERROR_LIMIT_EXCEEDED, location,
                              "the picture's translucent shapes cover too many pixels (the limit is %d)",
                              LIMIT_SHAPE_BLENDS);
    return rect_is_empty(priority_bounds) || paint_priorities(background, arena, error);
}

const struct background_image *scene_parse_background(const struct scene_parser *parser, struct arena *arena,
                                                      const struct document_value *map, GError **error)
{
    static const char *const keys[] = {"visual", "priority", "agi", "shapes", nullptr};
    struct scene_background *background = arena_alloc(arena, sizeof *background);
    if (!document_value_check_keys(map, keys, "picture", error) ||
        !parse_agi_picture(parser, arena, map, background, error) ||
        !parse_image(parser, map, "visual", &background->visual, error) ||
        !parse_image(parser, map, "priority", &background->priority, error))
        return nullptr;
    background->priority_file_origin = scene_parser_make_origin(parser, background->priority.location, nullptr);
    const struct value_span shapes = value_to_span(document_value_lookup(map, "shapes"));
    background->shapes = arena_alloc(arena, shapes.count * sizeof *background->shapes);
    background->shape_count = shapes.count;
    for (uint32_t i = 0; i < shapes.count; i++)
        if (!parse_shape(parser, &shapes.items[i], &background->shapes[i], error))
            return nullptr;
    return paint_background(background, arena, map->location, error) ? &background->image : nullptr;
}
