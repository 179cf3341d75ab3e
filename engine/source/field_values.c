#include "engine/source/field_values.h"

#include "engine/world/vars/value_parser.h"

struct value_span value_to_span(const struct document_value *value)
{
    if (!value || value->kind == VALUE_NULL)
        return (struct value_span){};
    if (value->kind == VALUE_LIST)
        return (struct value_span){value->items, value->count};
    return (struct value_span){value, 1};
}

bool value_key_equals(const struct document_value *key, const char *name)
{
    return g_ascii_strcasecmp(key->text, name) == 0;
}

const struct document_value *value_find_non_null(const struct document_value *map, const char *key)
{
    const struct document_value *value = document_value_lookup(map, key);
    return value && value->kind != VALUE_NULL ? value : nullptr;
}

struct document_value value_get_field(const struct document_value *map, const char *key)
{
    const struct document_value *value = document_value_lookup(map, key);
    return value ? *value : (struct document_value){.location = map->location};
}

const struct document_value *value_get_item_key(const struct document_value *map, const struct document_value *item)
{
    return &map->keys[item - map->items];
}

bool value_check_is_map(const struct document_value *value, const char *description, GError **error)
{
    return value->kind == VALUE_MAP || value->kind == VALUE_NULL ||
           error_set_at(error, value->location, "%s must be a map of keys and values", description);
}

bool value_parse_nonempty_text(const struct document_value *value, const char *description, const char **text,
                               GError **error)
{
    *text = value->text;
    if (value->kind == VALUE_LIST || value->kind == VALUE_MAP)
        return error_set_at(error, value->location, "%s must be text, not a list or a map", description);
    return (*text && **text) || error_set_at(error, value->location, "%s is empty", description);
}

bool value_parse_bounded_integer(const struct document_value *value, const char *description, int min_value,
                                 int max_value, int *number, GError **error)
{
    const struct value_parser parser = {.field_name = description, .error = error};
    return value_parser_read_integer(&parser, value, min_value, max_value, number);
}
