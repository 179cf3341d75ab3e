/* The var type of `filters`. */
#include "engine/world/filter.h"
#include "engine/world/vars/parameter_schema.h"

#include <math.h>

/* A matrix and an RGB color share one key, so this type spans both fields. */
G_STATIC_ASSERT(offsetof(struct filter, color) == offsetof(struct filter, matrix) + sizeof(void *));

static struct filter *get_filter(const struct var_field *field)
{
    return (void *)((char *)field->data - field->descriptor->offset);
}

static bool parse_tint(const struct var_field *field, const struct var_parse_input *input)
{
    struct filter *filter = get_filter(field);
    struct document_value value = *input->value;
    struct color_matrix matrix;
    g_autoptr(arena_type) arena = arena_create();
    if (!value_parser_evaluate_call(&input->parser, arena, &value))
        return false;
    if (value.kind != VALUE_LIST || value_parser_is_rgba_list(&input->parser, &value))
        return value_parser_read_color(&input->parser, &value, &filter->color, nullptr);
    if (!var_parse_matrix(&input->parser, &value, &matrix))
        return false;
    filter->matrix = intern_bytes(input->context->pool, &matrix, sizeof matrix);
    return true;
}

static struct document_value read_tint(const struct var_field *field, struct arena *arena)
{
    const struct filter *filter = get_filter(field);
    return filter->matrix ? var_make_matrix_value(arena, filter->matrix) : var_make_color_value(arena, filter->color);
}

static const struct var_type var_type_tint = {sizeof(void *) + sizeof(uint32_t), parse_tint, read_tint, nullptr};

#define ROW(key, field, kind) .name = #key, .type = &var_type_##kind, .offset = offsetof(struct filter, field)
#define NUMBER(field) ROW(field, field, offset)
#define FLAGS(flag_enumerators, flag_prefix) \
    ROW(flags, flags, flags), .enumerators = (flag_enumerators), .prefix = (flag_prefix)
#define TYPE_BIT(type) (1U << FILTER_##type)
static constexpr uint32_t ALL_TYPES = UINT32_MAX;
#define TYPES_WITH_IMAGE (TYPE_BIT(ALPHA) | TYPE_BIT(DISPLACE) | TYPE_BIT(LAYER))
#define TYPES_WITHOUT_POSITION (TYPE_BIT(BLOOM) | TYPE_BIT(BLUR) | TYPE_BIT(COLOR) | TYPE_BIT(OUTLINE))

static const struct parameter {
    uint32_t types;
    struct var_descriptor descriptor;
} parameters[] = {
    {ALL_TYPES, {ROW(type, type, enumeration), .enumerators = filter_type_constants}},
    {ALL_TYPES, {ROW(name, name, nonempty_text)}},
    {~TYPES_WITHOUT_POSITION, {NUMBER(x)}},
    {~TYPES_WITHOUT_POSITION, {NUMBER(y)}},
    {~(TYPE_BIT(ALPHA) | TYPE_BIT(COLOR) | TYPE_BIT(LAYER) | TYPE_BIT(MOTION_BLUR)), {NUMBER(size)}},
    {TYPE_BIT(ANGULAR_BLUR) | TYPE_BIT(BLOOM) | TYPE_BIT(DROP_SHADOW) | TYPE_BIT(RADIAL_BLUR) | TYPE_BIT(RAYS) |
         TYPE_BIT(WAVE),
     {NUMBER(offset)}},
    {TYPES_WITH_IMAGE, {ROW(icon, icon, icon)}},
    {TYPES_WITH_IMAGE, {ROW(icon_state, icon_state, text)}},
    {TYPES_WITH_IMAGE, {ROW(render_source, render_source, nonempty_text)}},
    {TYPE_BIT(DROP_SHADOW) | TYPE_BIT(OUTLINE), {ROW(color, color, rgba)}},
    {TYPE_BIT(COLOR) | TYPE_BIT(LAYER) | TYPE_BIT(RAYS), {ROW(color, matrix, tint)}},
    {TYPE_BIT(COLOR),
     {ROW(space, space, enumeration), .enumerators = color_space_constants, .prefix = "COLORSPACE_",
      .max = COLORSPACE_HCY}},
    {TYPE_BIT(BLOOM), {ROW(threshold, color, rgba)}},
    {TYPE_BIT(BLOOM), {ROW(alpha, alpha, integer), .max = 255}},
    {TYPE_BIT(LAYER), {ROW(transform, transform, transform)}},
    {TYPE_BIT(LAYER),
     {ROW(blend_mode, blend_mode, enumeration), .enumerators = blend_mode_constants, .prefix = "BLEND_",
      .max = BLEND_INSET_OVERLAY}},
    {TYPE_BIT(RAYS), {NUMBER(density)}},
    {TYPE_BIT(RAYS), {NUMBER(threshold)}},
    {TYPE_BIT(RAYS), {NUMBER(factor)}},
    {TYPE_BIT(RIPPLE), {NUMBER(repeat)}},
    {TYPE_BIT(RIPPLE), {NUMBER(radius)}},
    {TYPE_BIT(RIPPLE), {NUMBER(falloff)}},
    {TYPE_BIT(ALPHA), {FLAGS(mask_constants, "MASK_")}},
    {TYPE_BIT(OUTLINE), {FLAGS(outline_constants, "OUTLINE_")}},
    {TYPE_BIT(RIPPLE) | TYPE_BIT(WAVE), {FLAGS(wave_constants, "WAVE_")}},
    {TYPE_BIT(DISPLACE) | TYPE_BIT(LAYER) | TYPE_BIT(RAYS), {FLAGS(filter_layer_constants, "FILTER_")}},
};

static struct parameter_schema make_schema(struct filter *filter, const char *description)
{
    struct parameter_schema schema = {.description = description, .fields = filter};
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(parameters); i++)
        if (parameters[i].types >> filter->type & 1)
            schema.descriptors[count++] = &parameters[i].descriptor;
    return schema;
}

static bool parse_type(const struct var_parse_input *input, const struct document_value *map, struct filter *filter)
{
    if (map->kind != VALUE_MAP)
        return value_parser_reject(&input->parser, map, "maps such as {type: blur, size: 2}");
    const struct document_value *type_value = document_value_lookup(map, "type");
    struct value_parser type_parser = input->parser;
    type_parser.field_name = "a filter's type";
    if (!type_value)
        return error_set_at(input->parser.error, map->location, "a filter needs a type, such as blur");
    int32_t type = 0;
    if (!var_parse_enumerator(&parameters[0].descriptor, &type_parser, type_value, &type))
        return false;
    *filter = filter_make_default((enum filter_type)type);
    return true;
}

static bool check_size(const struct var_parse_input *input, const struct document_value *map,
                       const struct filter *filter)
{
    const int max_size = filter->type == FILTER_ANGULAR_BLUR ? 360 : FILTER_MAX_RADIUS;
    if (input->parser.is_lenient || filter->type == FILTER_RAYS || fabsf(filter->size) <= (float)max_size)
        return true;
    return error_set_at(input->parser.error, document_value_lookup(map, "size")->location,
                        "the size of this filter must be from %d to %d", -max_size, max_size);
}

static const struct filter *parse_filter(const struct var_parse_input *input, struct arena *arena,
                                         struct document_value map)
{
    struct filter filter = {};
    if (!value_parser_evaluate_call(&input->parser, arena, &map) || !parse_type(input, &map, &filter))
        return nullptr;
    g_autofree char *description = g_strdup_printf("the %s filter", filter_type_get_name(filter.type));
    const struct parameter_schema schema = make_schema(&filter, description);
    if (!parameter_schema_parse(&schema, input, &map) || !check_size(input, &map, &filter))
        return nullptr;
    return filter_intern(input->context->pool, &filter);
}

/* Each filter enlarges the image for the next, so their total size is also limited. */
static bool check_total_size(const struct var_parse_input *input, const struct filter *const *filters, size_t count)
{
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        const struct filter *f = filters[i];
        const uint32_t type = 1U << f->type;
        if (type & (TYPE_BIT(BLOOM) | TYPE_BIT(BLUR) | TYPE_BIT(DROP_SHADOW) | TYPE_BIT(OUTLINE)))
            total += fabsf(f->size) + fabsf(f->offset);
        if (type & (TYPE_BIT(ANGULAR_BLUR) | TYPE_BIT(DISPLACE) | TYPE_BIT(RIPPLE) | TYPE_BIT(WAVE)))
            total += fabsf(f->size);
        if (type & TYPE_BIT(RADIAL_BLUR))
            total += fminf(fabsf(f->size), 1) * FILTER_MAX_RADIUS;
        if (type & (TYPE_BIT(DROP_SHADOW) | TYPE_BIT(MOTION_BLUR)))
            total += fmaxf(fabsf(f->x), fabsf(f->y));
    }
    return total <= 2 * FILTER_MAX_RADIUS ||
           error_set_code(input->parser.error, ERROR_LIMIT_EXCEEDED, input->value->location,
                          "the sizes and offsets of these filters add up to more than %d", 2 * FILTER_MAX_RADIUS);
}

static bool parse_filters(const struct var_field *field, const struct var_parse_input *input)
{
    g_autoptr(arena_type) arena = arena_create();
    struct document_value list = *input->value;
    if (!value_parser_evaluate_call(&input->parser, arena, &list))
        return false;
    const uint32_t count = list.kind == VALUE_LIST ? list.count : 1;
    const struct document_value *items = list.kind == VALUE_LIST ? list.items : &list;
    if (count > MAX_FILTERS)
        return error_set_code(input->parser.error, ERROR_LIMIT_EXCEEDED, list.location,
                              "there can be %d filters at most, not %u", MAX_FILTERS, count);
    const struct filter *filters[MAX_FILTERS];
    size_t filter_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (items[i].kind == VALUE_NULL)
            continue;
        filters[filter_count] = parse_filter(input, arena, items[i]);
        if (!filters[filter_count++])
            return false;
    }
    if (!check_total_size(input, filters, filter_count))
        return false;
    *(const struct filter_list **)field->data = filter_list_intern(input->context->pool, filters, filter_count);
    return true;
}

static struct document_value read_filter(struct filter filter, struct arena *arena)
{
    struct filter defaults = filter_make_default(filter.type);
    defaults.type = FILTER_TYPE_COUNT; /* so that the type is always included */
    const struct parameter_schema schema = make_schema(&filter, nullptr);
    return parameter_schema_read(&schema, &defaults, arena);
}

static struct document_value read_filters(const struct var_field *field, struct arena *arena)
{
    const struct filter_list *list = *(const struct filter_list **)field->data;
    if (!list)
        return (struct document_value){};
    struct document_value *items = arena_alloc(arena, list->count * sizeof *items);
    for (size_t i = 0; i < list->count; i++)
        items[i] = read_filter(*list->items[i], arena);
    return (struct document_value){.kind = VALUE_LIST, .count = (uint32_t)list->count, .items = items};
}

const struct var_type var_type_filters = {sizeof(struct filter_list *), parse_filters, read_filters,
                                          var_format_empty_list};
