#include "engine/base/document/document.h"

#include "engine/base/limits.h"

#include <jansson.h>
#include <string.h>

/* jansson retains neither source locations nor the source text of numbers. It does preserve key
 * order, so a cursor advances through the already validated text while the tree is copied. */
struct json_reader {
    struct arena *arena;
    const char *cursor, *end;
    struct source_location location;
    GError **error;
};

static const char *find_token_end(const char *token, const char *end)
{
    const char *next = token + 1;
    if (*token == '[' || *token == '{')
        return next;
    if (*token == '"') {
        while (*next != '"')
            next += *next == '\\' ? 2 : 1;
        return next + 1;
    }
    while (next < end && (g_ascii_isalnum(*next) || *next == '+' || *next == '-' || *next == '.'))
        next++;
    return next;
}

/* Consumes the next key, scalar or opening bracket. Sets `location` and returns the token's first
 * byte. */
static const char *consume_token(struct json_reader *reader, struct source_location *location)
{
    const char *token = reader->cursor;
    while (strchr(" \t\r\n,:]}", *token))
        token++;
    *location = source_location_advance(reader->location, reader->cursor, (size_t)(token - reader->cursor));
    reader->cursor = find_token_end(token, reader->end);
    reader->location = source_location_advance(*location, token, (size_t)(reader->cursor - token));
    return token;
}

static bool copy_value(struct json_reader *reader, json_t *json, int depth, struct document_value *value);

static bool copy_array(struct json_reader *reader, json_t *json, int depth, struct document_value *value)
{
    value->kind = VALUE_LIST;
    value->count = (uint32_t)json_array_size(json);
    struct document_value *items = arena_alloc(reader->arena, value->count * sizeof *items);
    value->items = items;
    for (uint32_t i = 0; i < value->count; i++)
        if (!copy_value(reader, json_array_get(json, i), depth + 1, &items[i]))
            return false;
    return true;
}

static bool copy_object(struct json_reader *reader, json_t *json, int depth, struct document_value *value)
{
    value->kind = VALUE_MAP;
    value->count = (uint32_t)json_object_size(json);
    struct document_value *keys = arena_alloc(reader->arena, value->count * sizeof *keys);
    struct document_value *items = arena_alloc(reader->arena, value->count * sizeof *items);
    value->keys = keys;
    value->items = items;
    void *entry = json_object_iter(json);
    for (uint32_t i = 0; entry; entry = json_object_iter_next(json, entry), i++) {
        const char *key = json_object_iter_key(entry);
        keys[i].kind = VALUE_TEXT;
        keys[i].text = arena_strndup(reader->arena, key, strlen(key));
        consume_token(reader, &keys[i].location);
        if (!copy_value(reader, json_object_iter_value(entry), depth + 1, &items[i]))
            return false;
    }
    return true;
}

static bool copy_value(struct json_reader *reader, json_t *json, int depth, struct document_value *value)
{
    const char *token = consume_token(reader, &value->location);
    if (json_is_array(json) || json_is_object(json)) {
        if (depth >= LIMIT_NESTING)
            return error_set_code(reader->error, ERROR_LIMIT_EXCEEDED, value->location,
                                  "nested deeper than the limit of %d", LIMIT_NESTING);
        return (json_is_array(json) ? copy_array : copy_object)(reader, json, depth, value);
    }
    if (json_is_string(json)) {
        value->kind = VALUE_TEXT;
        value->text = arena_strndup(reader->arena, json_string_value(json), json_string_length(json));
    } else if (!json_is_null(json)) {
        value->kind = json_is_number(json) ? VALUE_NUMBER : VALUE_BARE;
        value->number = json_number_value(json);
        value->text = arena_strndup(reader->arena, token, (size_t)(reader->cursor - token));
    }
    return true;
}

static void report_parse_error(const json_error_t *json_error, const char *text, size_t length,
                               struct source_location start, GError **error)
{
    /* jansson reports the offset just past the last byte that it read. */
    const size_t offset = MIN((size_t)MAX(json_error->position, 1) - 1, length);
    const struct source_location location = source_location_advance(start, text, offset);
    switch (json_error_code(json_error)) {
    case json_error_stack_overflow:
        error_set_code(error, ERROR_LIMIT_EXCEEDED, location, "nested deeper than the limit of %d", LIMIT_NESTING);
        break;
    case json_error_duplicate_key:
        error_set_at(error, location, "a key is repeated: %s", json_error->text);
        break;
    case json_error_invalid_utf8:
        error_set_at(error, location, "the text is not UTF-8: %s", json_error->text);
        break;
    case json_error_null_character:
        error_set_at(error, location, "text cannot contain a NUL character");
        break;
    default:
        error_set_at(error, location, "not valid JSON: %s", json_error->text);
    }
}

const struct document_value *document_parse_json(struct arena *arena, const char *text, size_t length,
                                                 struct source_location start, GError **error)
{
    json_error_t json_error;
    json_t *json =
        json_loadb(text, length, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, &json_error);
    if (!json) {
        report_parse_error(&json_error, text, length, start, error);
        return nullptr;
    }
    struct json_reader reader = {arena, text, text + length, start, error};
    struct document_value *root = arena_alloc(arena, sizeof *root);
    const bool is_copied = copy_value(&reader, json, 0, root);
    json_decref(json);
    return is_copied ? root : nullptr;
}
