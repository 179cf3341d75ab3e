/* The var type of `particles`, including generators and gradients. */
#include "engine/world/filter.h"
#include "engine/world/particles.h"
#include "engine/world/vars/parameter_schema.h"

enum { SCALAR_COMPONENTS = 1, VECTOR_COMPONENTS = 3, COLOR_COMPONENTS = 4 };

static const int channel_shifts[COLOR_COMPONENTS] = {16, 8, 0, 24};

static const struct constant shape_enumerators[] = {
    {"num", GENERATOR_NUM},       {"vector", GENERATOR_VECTOR}, {"box", GENERATOR_BOX},
    {"color", GENERATOR_COLOR},   {"circle", GENERATOR_CIRCLE}, {"sphere", GENERATOR_SPHERE},
    {"square", GENERATOR_SQUARE}, {"cube", GENERATOR_CUBE},     {0}};

static bool is_color_text(const struct document_value *value)
{
    uint32_t color = 0;
    return document_value_is_text(value) &&
           (*value->text == '#' || g_str_has_prefix(value->text, "rgb") || color_parse(value->text, &color, nullptr));
}

/* Parses one endpoint of a generator, and raises `component_count` to what the endpoint
 * requires. */
static bool parse_endpoint(const struct value_parser *parser, const struct document_value *value,
                           float endpoint[COLOR_COMPONENTS], int32_t *component_count)
{
    if (is_color_text(value)) {
        uint32_t color = 0;
        if (!value_parser_read_color(parser, value, &color, nullptr))
            return false;
        for (int i = 0; i < COLOR_COMPONENTS; i++)
            endpoint[i] = (float)(color >> channel_shifts[i] & 0xff);
        *component_count = COLOR_COMPONENTS;
        return true;
    }
    const bool is_vector = value->kind == VALUE_LIST;
    if (is_vector && (value->count < 2 || value->count > VECTOR_COMPONENTS))
        return value_parser_reject(parser, value, "a number, [x, y], [x, y, z] or a generator");
    for (uint32_t i = 0; i < VECTOR_COMPONENTS; i++) {
        double number = 0;
        if ((!is_vector || i < value->count) &&
            !value_parser_read_number(parser, is_vector ? &value->items[i] : value, &number))
            return false;
        endpoint[i] = (float)CLAMP(number, -MAX_DIMENSION, MAX_DIMENSION);
    }
    *component_count = MAX(*component_count, is_vector ? VECTOR_COMPONENTS : SCALAR_COMPONENTS);
    return true;
}

/* Parses the arguments of DM's generator(): a shape, two endpoints and an optional distribution. */
static bool parse_generator_arguments(const struct var_parse_input *input, const struct document_value *list,
                                      struct generator *generator)
{
    static const struct var_descriptor shape = {.enumerators = shape_enumerators};
    static const struct var_descriptor distribution = {.enumerators = distribution_constants, .max = SQUARE_RAND};
    if (list->count != 3 && list->count != 4)
        return value_parser_reject(&input->parser, list, "a generator such as [circle, 0, 8]");
    return var_parse_enumerator(&shape, &input->parser, &list->items[0], &generator->shape) &&
           parse_endpoint(&input->parser, &list->items[1], generator->low, &generator->component_count) &&
           parse_endpoint(&input->parser, &list->items[2], generator->high, &generator->component_count) &&
           (list->count == 3 ||
            var_parse_enumerator(&distribution, &input->parser, &list->items[3], &generator->distribution));
}

static bool is_generator(const struct document_value *value)
{
    if (value->kind != VALUE_LIST || !value->count || !document_value_is_text(value->items))
        return false;
    double number = 0;
    return !value_parser_read_number(&(struct value_parser){.field_name = ""}, value->items, &number);
}

/* The descriptor's `max` indicates whether the parameter accepts a color. */
static bool parse_generator(const struct var_field *field, const struct var_parse_input *input)
{
    struct generator generator = {};
    struct document_value value = *input->value;
    g_autoptr(arena_type) arena = arena_create();
    const bool is_parsed =
        value_parser_evaluate_call(&input->parser, arena, &value) &&
        (is_generator(&value) ? parse_generator_arguments(input, &value, &generator)
                              : parse_endpoint(&input->parser, &value, generator.low, &generator.component_count)) &&
        (generator.component_count != COLOR_COMPONENTS || field->descriptor->max == COLOR_COMPONENTS ||
         error_set_at(input->parser.error, value.location, "%s cannot be a color", input->parser.field_name));
    if (is_parsed)
        *(struct generator *)field->data = generator;
    return is_parsed;
}

static struct document_value make_endpoint_value(struct arena *arena, const float endpoint[COLOR_COMPONENTS],
                                                 int32_t component_count)
{
    if (component_count <= SCALAR_COMPONENTS)
        return var_make_number_value(endpoint[0]);
    if (component_count == VECTOR_COMPONENTS)
        return var_make_list_value(arena, (double[]){endpoint[0], endpoint[1], endpoint[2]}, VECTOR_COMPONENTS);
    uint32_t color = 0;
    for (int i = 0; i < COLOR_COMPONENTS; i++)
        color |= (uint32_t)CLAMP(endpoint[i], 0, 255) << channel_shifts[i];
    return var_make_color_value(arena, color);
}

static struct document_value read_generator(const struct var_field *field, struct arena *arena)
{
    const struct generator *generator = field->data;
    if (generator->shape == GENERATOR_FIXED)
        return make_endpoint_value(arena, generator->low, generator->component_count);
    const struct document_value items[] = {
        parameter_make_text_value(arena, shape_enumerators[generator->shape - GENERATOR_NUM].name),
        make_endpoint_value(arena, generator->low, generator->component_count),
        make_endpoint_value(arena, generator->high, generator->component_count),
        parameter_make_text_value(arena, distribution_constants[generator->distribution].name)};
    return (struct document_value){.kind = VALUE_LIST,
                                   .count = generator->distribution == UNIFORM_RAND ? 3 : 4,
                                   .items = arena_memdup(arena, items, sizeof items)};
}

static const struct var_type var_type_generator = {sizeof(struct generator), parse_generator, read_generator, nullptr};

static const struct var_descriptor GRADIENT_SPACE = {.name = "space",
                                                     .type = &var_type_enumeration,
                                                     .offset = offsetof(struct gradient, space),
                                                     .max = COLORSPACE_HCY,
                                                     .enumerators = color_space_constants,
                                                     .prefix = "COLORSPACE_"};

/* Parses the item `space: COLORSPACE_HSL` of a gradient. */
static bool parse_gradient_space(const struct var_parse_input *input, const struct document_value *map,
                                 struct gradient *gradient)
{
    if (map->count > 0 && !document_value_is_text(map->keys))
        return value_parser_reject(&input->parser, map, "a list such as [0, red, 1, yellow]");
    const struct parameter_schema schema = {"a gradient", {&GRADIENT_SPACE}, gradient};
    return parameter_schema_parse(&schema, input, map);
}

/* A DM list with "space" = COLORSPACE_HSL is a map, whose other keys have no values. Returns it as
 * a list in which that association is a map of its own. */
static struct document_value convert_map_to_list(struct arena *arena, const struct document_value *map)
{
    struct document_value *items = arena_alloc(arena, map->count * sizeof *items);
    for (uint32_t i = 0; i < map->count; i++)
        items[i] = map->items[i].kind == VALUE_NULL ? map->keys[i]
                                                    : (struct document_value){.kind = VALUE_MAP,
                                                                              .count = 1,
                                                                              .items = &map->items[i],
                                                                              .keys = &map->keys[i],
                                                                              .location = map->location};
    return (struct document_value){.kind = VALUE_LIST, .count = map->count, .items = items, .location = map->location};
}

/* A color without a preceding number uses the previous position, except that the first defaults to
 * 0 and the last to 1. */
static bool parse_gradient(const struct var_field *field, const struct var_parse_input *input)
{
    g_autoptr(arena_type) arena = arena_create();
    const struct document_value value =
        input->value->kind == VALUE_MAP ? convert_map_to_list(arena, input->value) : *input->value;
    const struct document_value *list = &value;
    if (list->kind != VALUE_LIST)
        return value_parser_reject(&input->parser, list, "a list such as [0, red, 1, yellow]");
    struct gradient gradient = {};
    double position = 0, min_position = -MAX_DIMENSION;
    bool has_position = false, last_has_position = false;
    for (const struct document_value *item = list->items; item != list->items + list->count; item++) {
        if (document_value_is_text(item) && g_ascii_strcasecmp(item->text, "loop") == 0) {
            gradient.is_looping = true;
        } else if (item->kind == VALUE_MAP) {
            if (!parse_gradient_space(input, item, &gradient))
                return false;
        } else if (!is_color_text(item)) {
            if (!value_parser_read_number(&input->parser, item, &position))
                return false;
            has_position = true;
        } else if (gradient.count == MAX_GRADIENT_STOPS) {
            return error_set_code(input->parser.error, ERROR_LIMIT_EXCEEDED, item->location,
                                  "a gradient has %d colors at most", MAX_GRADIENT_STOPS);
        } else {
            struct gradient_stop *stop = &gradient.stops[gradient.count++];
            if (!value_parser_read_color(&input->parser, item, &stop->color, nullptr))
                return false;
            min_position = CLAMP(position, min_position, MAX_DIMENSION);
            stop->position = (float)min_position;
            last_has_position = has_position;
            has_position = false;
        }
    }
    if (gradient.count > 1 && !last_has_position)
        gradient.stops[gradient.count - 1].position = (float)MAX(min_position, 1);
    *(const struct gradient **)field->data =
        gradient.count ? intern_bytes(input->context->pool, &gradient, sizeof gradient) : nullptr;
    return true;
}

static struct document_value read_gradient(const struct var_field *field, struct arena *arena)
{
    const struct gradient *gradient = *(const struct gradient **)field->data;
    struct document_value *items = arena_alloc(arena, (2 * MAX_GRADIENT_STOPS + 2) * sizeof *items);
    uint32_t count = 0;
    for (int i = 0; i < gradient->count; i++) {
        items[count++] = var_make_number_value(gradient->stops[i].position);
        items[count++] = var_make_color_value(arena, gradient->stops[i].color);
    }
    if (gradient->is_looping)
        items[count++] = parameter_make_text_value(arena, "loop");
    struct gradient copy = *gradient;
    if (gradient->space != COLORSPACE_RGB)
        items[count++] = parameter_schema_read(&(struct parameter_schema){nullptr, {&GRADIENT_SPACE}, &copy},
                                               &(struct gradient){}, arena);
    return (struct document_value){.kind = VALUE_LIST, .count = count, .items = items};
}

static const struct var_type var_type_gradient = {sizeof(struct gradient *), parse_gradient, read_gradient, nullptr};

#define ROW(field, kind) .name = #field, .type = &var_type_##kind, .offset = offsetof(struct particles, field)

static const struct var_descriptor parameters[] = {
    {ROW(width, integer), .min = 1, .max = MAX_CANVAS_SIZE},
    {ROW(height, integer), .min = 1, .max = MAX_CANVAS_SIZE},
    {ROW(count, integer), .max = MAX_PARTICLES},
    {ROW(spawning, offset)},
    {ROW(bound1, generator)},
    {ROW(bound2, generator)},
    {ROW(gravity, generator)},
    {ROW(gradient, gradient)},
    {ROW(transform, transform)},
    {ROW(lifespan, generator)},
    {ROW(fade, generator)},
    {ROW(fadein, generator)},
    {ROW(icon, icon)},
    {ROW(icon_state, text)},
    {ROW(color, generator), .max = COLOR_COMPONENTS},
    {ROW(color_change, generator)},
    {ROW(position, generator)},
    {ROW(velocity, generator)},
    {ROW(scale, generator)},
    {ROW(grow, generator)},
    {ROW(rotation, generator)},
    {ROW(spin, generator)},
    {ROW(friction, generator)},
    {ROW(drift, generator)},
};
G_STATIC_ASSERT(G_N_ELEMENTS(parameters) <= MAX_PARAMETERS);

static const struct particles defaults = {
    .width = 100,
    .height = 100,
    .count = 100,
    .spawning = 1,
    .bound1 = {.component_count = VECTOR_COMPONENTS, .low = {-1000, -1000, -1000}},
    .bound2 = {.component_count = VECTOR_COMPONENTS, .low = {1000, 1000, 1000}},
    .scale = {.component_count = SCALAR_COMPONENTS, .low = {1, 1, 1}},
};

static struct parameter_schema make_schema(struct particles *particles)
{
    struct parameter_schema schema = {.description = "particles", .fields = particles};
    for (size_t i = 0; i < G_N_ELEMENTS(parameters); i++)
        schema.descriptors[i] = &parameters[i];
    return schema;
}

static bool parse_particles(const struct var_field *field, const struct var_parse_input *input)
{
    if (input->value->kind != VALUE_MAP)
        return value_parser_reject(&input->parser, input->value, "a map such as {count: 20}");
    struct particles particles = defaults;
    const struct parameter_schema schema = make_schema(&particles);
    if (!parameter_schema_parse(&schema, input, input->value))
        return false;
    *(const struct particles **)field->data = intern_bytes(input->context->pool, &particles, sizeof particles);
    return true;
}

static struct document_value read_particles(const struct var_field *field, struct arena *arena)
{
    const struct particles *particles = *(const struct particles **)field->data;
    if (!particles)
        return (struct document_value){};
    struct particles copy = *particles;
    const struct parameter_schema schema = make_schema(&copy);
    return parameter_schema_read(&schema, &defaults, arena);
}

const struct var_type var_type_particles = {sizeof(struct particles *), parse_particles, read_particles, nullptr};
