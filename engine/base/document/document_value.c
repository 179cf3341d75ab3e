#include "engine/base/document/document_value.h"

#include "engine/base/spelling_match.h"
#include "engine/base/text.h"

#include <math.h>
#include <string.h>

static const char *get_key_text(const struct document_value *map, uint32_t index)
{
    return map->keys[index].text ? map->keys[index].text : "";
}

const struct document_value *document_value_lookup(const struct document_value *map, const char *key)
{
    if (!map || map->kind != VALUE_MAP)
        return nullptr;
    for (uint32_t i = 0; i < map->count; i++)
        if (g_ascii_strcasecmp(get_key_text(map, i), key) == 0)
            return &map->items[i];
    return nullptr;
}

static bool check_known_key(const char *key, struct source_location location, const char *const *known_keys,
                            const char *map_description, GError **error)
{
    for (const char *const *name = known_keys; *name; name++)
        if (g_ascii_strcasecmp(key, *name) == 0)
            return true;
    struct spelling_match match = {.word = key, .should_find_closest = true};
    for (const char *const *name = known_keys; *name; name++)
        spelling_match_add_candidate(&match, *name);
    if (match.best)
        return error_set_at(error, location, "unknown key \"%s\" in %s; did you mean \"%s\"?", key, map_description,
                            match.best);
    if (match.closest)
        return error_set_at(error, location, "unknown key \"%s\" in %s; the nearest known key is \"%s\"", key,
                            map_description, match.closest);
    return error_set_at(error, location, "unknown key \"%s\" in %s, which accepts no keys", key, map_description);
}

bool document_value_check_keys(const struct document_value *map, const char *const *known_keys,
                               const char *map_description, GError **error)
{
    if (map->kind == VALUE_NULL)
        return true;
    if (map->kind != VALUE_MAP)
        return error_set_at(error, map->location, "%s must be a map of keys and values", map_description);
    /* Quadratic only in the number of known keys, because a longer map is rejected during the
     * loop. */
    for (uint32_t i = 0; i < map->count; i++) {
        const char *key = get_key_text(map, i);
        if (!check_known_key(key, map->keys[i].location, known_keys, map_description, error))
            return false;
        if (document_value_lookup(map, key) != &map->items[i])
            return error_set_at(error, map->keys[i].location, "the key \"%s\" is repeated in %s", key, map_description);
    }
    return true;
}

static void append_quoted(GString *out, const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "\"", "\\\"", 0);
    g_autofree char *printable = text_escape_unprintable(escaped->str);
    g_string_append_printf(out, "\"%s\"", printable);
}

/* Text inside brackets is parsed as YAML, which has more special characters. */
static void append_bare(GString *out, const char *text, bool is_nested)
{
    g_autofree char *printable = text_escape_unprintable(text);
    const bool needs_quotes = is_nested && (strpbrk(text, ",[]{}#:?") || strchr("*&!|>'\"%@`", text[0]));
    if (needs_quotes || strcmp(printable, text) != 0)
        append_quoted(out, text);
    else
        g_string_append(out, text);
}

static void append_number(GString *out, double number)
{
    char text[TEXT_NUMBER_SIZE];
    if (fabs(number) <= G_MAXFLOAT && (float)number == number && number != trunc(number))
        g_string_append(out, text_from_float((float)number, text));
    else
        g_string_append(out, g_ascii_formatd(text, sizeof text, "%.15g", number));
}

static void append_value(GString *out, const struct document_value *value, bool is_nested);

static void append_items(GString *out, const struct document_value *value)
{
    const bool is_map = value->kind == VALUE_MAP;
    g_string_append_c(out, is_map ? '{' : '[');
    for (uint32_t i = 0; i < value->count; i++) {
        if (i > 0)
            g_string_append(out, ", ");
        if (is_map) {
            append_value(out, &value->keys[i], true);
            g_string_append(out, ": ");
        }
        append_value(out, &value->items[i], true);
    }
    g_string_append_c(out, is_map ? '}' : ']');
}

static void append_resource(GString *out, const char *path)
{
    g_autofree char *printable = text_escape_unprintable(path);
    g_string_append_printf(out, "'%s'", printable);
}

static void append_value(GString *out, const struct document_value *value, bool is_nested)
{
    switch (value->kind) {
    case VALUE_NULL:
        g_string_append(out, "null");
        break;
    case VALUE_NUMBER:
        append_number(out, value->number);
        break;
    case VALUE_TEXT:
        append_quoted(out, value->text);
        break;
    case VALUE_BARE:
    case VALUE_PATH:
        append_bare(out, value->text, is_nested);
        break;
    case VALUE_RESOURCE:
        append_resource(out, value->text);
        break;
    case VALUE_LIST:
    case VALUE_MAP:
        append_items(out, value);
        break;
    }
}

void document_value_format(GString *out, const struct document_value *value)
{
    append_value(out, value, false);
}
