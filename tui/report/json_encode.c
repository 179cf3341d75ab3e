#include "tui/report/json_encode.h"

#include "engine/base/text.h"
#include "engine/render_list/sprite_lookup.h"

#include <math.h>

static const double MAX_EXACT_INTEGER = 1e15;

json_t *encode_string(const char *text)
{
    if (!text)
        return json_null();
    json_t *string = json_string(text);
    if (string)
        return string;
    g_autofree char *valid_utf8 = g_utf8_make_valid(text, -1);
    return json_string(valid_utf8);
}

static bool is_integer(double number)
{
    return fabs(number) < MAX_EXACT_INTEGER && number == floor(number);
}

json_t *encode_number(double number)
{
    if (is_integer(number))
        return json_integer((json_int_t)number);
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *encode_float(float number)
{
    char text[TEXT_NUMBER_SIZE];
    if (is_integer(number) || !isfinite(number))
        return encode_number(number);
    return encode_number(g_ascii_strtod(text_from_float(number, text), nullptr));
}

json_t *encode_color(uint32_t color)
{
    char text[COLOR_TEXT_SIZE];
    color_format(color, text);
    return json_string(text);
}

static json_t *encode_list_items(const struct document_value *value)
{
    json_t *items = json_array();
    for (uint32_t i = 0; i < value->count; i++)
        json_array_append_new(items, encode_value(&value->items[i]));
    return items;
}

/* A non-string key, which only DM lists have, is formatted in source syntax. */
static json_t *encode_map_entries(const struct document_value *map)
{
    json_t *object = json_object();
    for (uint32_t i = 0; i < map->count; i++) {
        g_autoptr(GString) key = g_string_new(map->keys[i].text);
        if (!map->keys[i].text)
            document_value_format(key, &map->keys[i]);
        g_autofree char *valid_utf8 = g_utf8_make_valid(key->str, -1);
        json_object_set_new(object, valid_utf8, encode_value(&map->items[i]));
    }
    return object;
}

json_t *encode_value(const struct document_value *value)
{
    switch (value->kind) {
    case VALUE_NULL:
        return json_null();
    case VALUE_NUMBER:
        return (float)value->number == value->number ? encode_float((float)value->number)
                                                     : encode_number(value->number);
    case VALUE_LIST:
        return encode_list_items(value);
    case VALUE_MAP:
        return encode_map_entries(value);
    default:
        return encode_string(value->text);
    }
}

json_t *encode_origin(const struct origin *origin)
{
    g_autoptr(GString) location_text = g_string_new(nullptr);
    origin_format_short(location_text, origin);
    return encode_string(location_text->str);
}

json_t *encode_appearance_path(const struct world *world, const struct appearance_path *path)
{
    g_autoptr(GString) name = g_string_new(nullptr);
    world_format_name(world, path, name);
    return encode_string(name->str);
}

json_t *encode_sprite(const struct render_list *list, sprite_id sprite)
{
    if (sprite == NO_SPRITE)
        return json_null();
    g_autoptr(GString) name = g_string_new(nullptr);
    render_list_format_id(list, sprite, name);
    return encode_string(name->str);
}

void encode_set_field(json_t *object, const char *key, json_t *value)
{
    json_object_set_new_nocheck(object, key, value);
}
