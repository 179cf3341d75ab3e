#include "engine/base/document/document.h"

#include "engine/base/document/yaml_source_scanner.h"
#include "engine/base/limits.h"

#include <string.h>

/* The target of an alias. `size` counts its values with every nested alias expanded. */
struct anchor {
    struct document_value value;
    uint64_t size;
    int height;
};

struct yaml_reader {
    struct arena *arena;
    GError **error;
    struct yaml_source_scanner scanner;
    yaml_parser_t parser;
    yaml_event_t event;
    yaml_mark_t block_context_end; /* the end of the last event outside all brackets */
    yaml_mark_t event_start;       /* the start of the last event */
    int bracket_depth;
    GHashTable *anchors;
    GArray *keys, *items; /* stacks of the entries of the open collections */
    uint64_t size, aliased_size;
    int depth, max_depth;
};

static bool report_encoding_error(struct yaml_reader *reader)
{
    const struct yaml_source_scanner *text = &reader->scanner;
    const char *invalid;
    const size_t offset = MIN(reader->parser.problem_offset, text->length);
    if (!g_utf8_validate_len(text->bytes, text->length, &invalid) && *invalid && invalid <= text->bytes + offset)
        return error_set_at(reader->error,
                            source_location_advance(text->start, text->bytes, (size_t)(invalid - text->bytes)),
                            "the text is not UTF-8 (byte 0x%02x); save it as UTF-8", (guchar)*invalid);
    return error_set_at(reader->error, source_location_advance(text->start, text->bytes, offset),
                        "not valid YAML: %s (0x%02x)", reader->parser.problem, (unsigned)reader->parser.problem_value);
}

static bool report_syntax_error(struct yaml_reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        return error_set_at(reader->error, reader->scanner.start, "out of memory");
    if (parser->error == YAML_READER_ERROR)
        return report_encoding_error(reader);
    if (!yaml_source_check_brackets(&reader->scanner, reader->block_context_end, parser->problem_mark, reader->error) ||
        !yaml_source_check_spaces(&reader->scanner, reader->event_start, parser->problem_mark, reader->error))
        return false;
    const struct source_location location = yaml_source_get_location(&reader->scanner, parser->problem_mark);
    if (yaml_source_get_byte(&reader->scanner, parser->problem_mark) == '\t')
        return error_set_at(reader->error, location, "YAML does not allow a tab here; indent with spaces");
    if (!parser->context || parser->context_mark.line == parser->problem_mark.line || !location.line)
        return error_set_at(reader->error, location, "not valid YAML: %s", parser->problem);
    return error_set_at(reader->error, location, "not valid YAML: %s %s that starts on line %u", parser->problem,
                        parser->context, yaml_source_get_location(&reader->scanner, parser->context_mark).line);
}

static bool read_next_event(struct yaml_reader *reader)
{
    if (reader->bracket_depth == 0)
        reader->block_context_end = reader->event.end_mark;
    reader->event_start = reader->event.start_mark;
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) || report_syntax_error(reader);
}

static struct source_location get_event_location(const struct yaml_reader *reader)
{
    return yaml_source_get_location(&reader->scanner, reader->event.start_mark);
}

static bool check_depth(struct yaml_reader *reader, int depth)
{
    reader->max_depth = MAX(reader->max_depth, depth);
    return depth <= LIMIT_NESTING || error_set_code(reader->error, ERROR_LIMIT_EXCEEDED, get_event_location(reader),
                                                    "nested deeper than the limit of %d", LIMIT_NESTING);
}

static bool check_tag(struct yaml_reader *reader, const yaml_char_t *tag)
{
    if (!tag || g_str_has_prefix((const char *)tag, "tag:yaml.org,2002:"))
        return true;
    return error_set_at(reader->error, get_event_location(reader),
                        "an unquoted ! starts a YAML tag, and \"%s\" is not one; quote the value", tag);
}

static bool is_null_scalar(const char *text)
{
    return !*text || strcmp(text, "~") == 0 || strcmp(text, "null") == 0 || strcmp(text, "Null") == 0 ||
           strcmp(text, "NULL") == 0;
}

static bool read_scalar(struct yaml_reader *reader, struct document_value *value)
{
    const yaml_event_t *event = &reader->event;
    const char *text = (const char *)event->data.scalar.value;
    if (!check_tag(reader, event->data.scalar.tag))
        return false;
    if (strlen(text) != event->data.scalar.length)
        return error_set_at(reader->error, value->location, "text cannot contain a NUL character");
    if (event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE ||
        g_strcmp0((const char *)event->data.scalar.tag, YAML_STR_TAG) == 0)
        value->kind = VALUE_TEXT;
    else
        value->kind = is_null_scalar(text) ? VALUE_NULL : VALUE_BARE;
    if (*text || value->kind == VALUE_TEXT)
        value->text = arena_strndup(reader->arena, text, event->data.scalar.length);
    return true;
}

static bool read_alias(struct yaml_reader *reader, struct document_value *value)
{
    const yaml_char_t *name = reader->event.data.alias.anchor;
    const struct anchor *anchor = g_hash_table_lookup(reader->anchors, name);
    if (!anchor)
        return error_set_at(reader->error, value->location,
                            "the alias *%s has no complete anchor &%s before it; if it is text, quote it", name, name);
    reader->size += anchor->size;
    reader->aliased_size += anchor->size;
    if (reader->aliased_size > LIMIT_ALIASED_VALUES)
        return error_set_code(reader->error, ERROR_LIMIT_EXCEEDED, value->location,
                              "aliases expand to more than the limit of %d values", LIMIT_ALIASED_VALUES);
    *value = anchor->value;
    return check_depth(reader, reader->depth + anchor->height);
}

static bool read_value(struct yaml_reader *reader, struct document_value *value);

/* Reads a list item, or a key's value if `key_end` is not null. */
static bool read_item(struct yaml_reader *reader, const yaml_mark_t *key_end)
{
    struct document_value item;
    if (!read_value(reader, &item))
        return false;
    g_array_append_val(reader->items, item);
    if (item.kind != VALUE_NULL || item.text || reader->event.type != YAML_SCALAR_EVENT)
        return true;
    const bool in_brackets = reader->bracket_depth > 0 && key_end;
    return yaml_source_check_empty_value(&reader->scanner, in_brackets ? *key_end : reader->event.end_mark,
                                         key_end != nullptr, reader->error);
}

static bool read_pair(struct yaml_reader *reader)
{
    struct document_value key;
    if (!read_value(reader, &key))
        return false;
    if (key.kind == VALUE_LIST || key.kind == VALUE_MAP || !key.text)
        return error_set_at(reader->error, key.location, "a key must be a name or quoted text");
    g_array_append_val(reader->keys, key);
    const yaml_mark_t key_end = reader->event.end_mark;
    return read_next_event(reader) && read_item(reader, &key_end);
}

static struct document_value *get_stack_entry(const GArray *stack, guint index)
{
    return &g_array_index(stack, struct document_value, index);
}

/* Moves the top `count` entries of `stack` to the arena. */
static const struct document_value *pop_entries(struct yaml_reader *reader, GArray *stack, uint32_t count)
{
    const struct document_value *entries =
        arena_memdup(reader->arena, get_stack_entry(stack, stack->len - count), count * sizeof *entries);
    g_array_set_size(stack, stack->len - count);
    return entries;
}

static bool is_merge_key(const struct document_value *key)
{
    return key->kind == VALUE_BARE && strcmp(key->text, "<<") == 0;
}

static bool add_unique_key(GHashTable *seen_keys, const struct document_value *key)
{
    return g_hash_table_add(seen_keys, (void *)(uintptr_t)key->text);
}

/* The map's own keys take precedence, then those of earlier merged maps. */
static bool merge_maps(struct yaml_reader *reader, const struct document_value *merged, GHashTable *seen_keys)
{
    const bool is_list = merged->kind == VALUE_LIST;
    for (uint32_t m = 0; m < (is_list ? merged->count : 1); m++) {
        const struct document_value *map = is_list ? &merged->items[m] : merged;
        if (map->kind != VALUE_MAP)
            return error_set_at(reader->error, map->location, "<< merges a map, or a list of maps");
        for (uint32_t i = 0; i < map->count; i++) {
            if (add_unique_key(seen_keys, &map->keys[i])) {
                g_array_append_val(reader->keys, map->keys[i]);
                g_array_append_val(reader->items, map->items[i]);
            }
        }
    }
    return true;
}

/* Checks the keys from `first_key` to the top of the stack for duplicates, and replaces a `<<` key
 * with the merged entries. */
static bool finalize_keys(struct yaml_reader *reader, guint first_key)
{
    g_autoptr(GHashTable) seen_keys = g_hash_table_new(g_str_hash, g_str_equal);
    guint merge_index = G_MAXUINT;
    for (guint i = first_key; i < reader->keys->len; i++) {
        const struct document_value *key = get_stack_entry(reader->keys, i);
        if (!add_unique_key(seen_keys, key))
            return error_set_at(reader->error, key->location, "the key \"%s\" is repeated", key->text);
        if (is_merge_key(key))
            merge_index = i;
    }
    if (merge_index == G_MAXUINT)
        return true;
    const guint item_index = reader->items->len - (reader->keys->len - merge_index);
    const struct document_value merged = *get_stack_entry(reader->items, item_index);
    g_array_remove_index(reader->keys, merge_index);
    g_array_remove_index(reader->items, item_index);
    return merge_maps(reader, &merged, seen_keys);
}

static bool read_entries(struct yaml_reader *reader, bool is_map)
{
    while (read_next_event(reader)) {
        if (reader->event.type == (is_map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT))
            return true;
        if (!(is_map ? read_pair(reader) : read_item(reader, nullptr)))
            return false;
    }
    return false;
}

static bool read_collection(struct yaml_reader *reader, struct document_value *value)
{
    const yaml_event_t *event = &reader->event;
    const bool is_map = event->type == YAML_MAPPING_START_EVENT;
    const bool is_flow_style = is_map ? event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                                      : event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    const guint first_key = reader->keys->len;
    const guint first_item = reader->items->len;
    reader->bracket_depth += is_flow_style;
    if (!check_tag(reader, is_map ? event->data.mapping_start.tag : event->data.sequence_start.tag) ||
        !check_depth(reader, ++reader->depth) || !read_entries(reader, is_map) ||
        (is_map && !finalize_keys(reader, first_key)))
        return false;
    reader->depth--;
    reader->bracket_depth -= is_flow_style;
    value->kind = is_map ? VALUE_MAP : VALUE_LIST;
    value->count = reader->items->len - first_item;
    value->items = pop_entries(reader, reader->items, value->count);
    if (is_map)
        value->keys = pop_entries(reader, reader->keys, value->count);
    return true;
}

static const char *get_anchor_name(const yaml_event_t *event)
{
    if (event->type == YAML_SCALAR_EVENT)
        return (const char *)event->data.scalar.anchor;
    return (const char *)(event->type == YAML_MAPPING_START_EVENT ? event->data.mapping_start.anchor
                                                                  : event->data.sequence_start.anchor);
}

/* Reads the value that starts at the current event. Afterwards the value's last event is
 * current. */
static bool read_value(struct yaml_reader *reader, struct document_value *value)
{
    *value = (struct document_value){.location = get_event_location(reader)};
    if (reader->event.type == YAML_ALIAS_EVENT)
        return read_alias(reader, value);
    g_autofree char *name = g_strdup(get_anchor_name(&reader->event));
    const uint64_t previous_size = reader->size++;
    const int previous_max_depth = reader->max_depth;
    reader->max_depth = reader->depth;
    if (!(reader->event.type == YAML_SCALAR_EVENT ? read_scalar : read_collection)(reader, value))
        return false;
    if (name) {
        const struct anchor anchor = {*value, reader->size - previous_size, reader->max_depth - reader->depth};
        g_hash_table_insert(reader->anchors, g_steal_pointer(&name), g_memdup2(&anchor, sizeof anchor));
    }
    reader->max_depth = MAX(reader->max_depth, previous_max_depth);
    return true;
}

/* Ignores empty documents, such as the one after a trailing `---`. */
static bool read_stream(struct yaml_reader *reader, struct document_value *root)
{
    *root = (struct document_value){.location = reader->scanner.start};
    bool has_document = false;
    while (read_next_event(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        const struct source_location location = get_event_location(reader);
        if (!read_next_event(reader))
            return false;
        if (reader->event.type == YAML_SCALAR_EVENT && reader->event.data.scalar.length == 0 &&
            reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE)
            continue;
        if (has_document)
            return error_set_at(reader->error, location, "a second YAML document starts here; only one is read");
        if (!read_value(reader, root))
            return false;
        has_document = true;
    }
    return false;
}

const struct document_value *document_parse_yaml(struct arena *arena, const char *text, size_t length,
                                                 struct source_location start, GError **error)
{
    enum { INITIAL_STACK_CAPACITY = 64 };
    struct yaml_reader reader = {
        .arena = arena,
        .error = error,
        .scanner = {.bytes = text, .length = length, .start = start},
        .anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .keys = g_array_sized_new(FALSE, FALSE, sizeof(struct document_value), INITIAL_STACK_CAPACITY),
        .items = g_array_sized_new(FALSE, FALSE, sizeof(struct document_value), INITIAL_STACK_CAPACITY),
    };
    if (!yaml_parser_initialize(&reader.parser))
        g_error("out of memory");
    yaml_parser_set_encoding(&reader.parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, length);
    struct document_value *root = arena_alloc(arena, sizeof *root);
    const bool is_complete = read_stream(&reader, root);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    g_array_unref(reader.items);
    g_array_unref(reader.keys);
    g_hash_table_unref(reader.anchors);
    return is_complete ? root : nullptr;
}
