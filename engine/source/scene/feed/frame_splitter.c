#include "engine/source/scene/feed/frame_splitter.h"

#include "engine/base/document/document.h"

#include <string.h>

enum {
    /* These keep the spans well within the limits on nesting and on numbers. */
    MAX_DEPTH = 64,
    MAX_DECIMAL_LENGTH = 32,
};

/* Each skip_* function returns the end of the construct, or null if it does not end within the
 * line. */

static const char *skip_whitespace(const char *next)
{
    while (*next == ' ' || *next == '\t' || *next == '\r')
        next++;
    return next;
}

static const char *skip_string(const char *next)
{
    for (next++; *next != '"'; next++) {
        next += *next == '\\';
        if (*next == '\n')
            return nullptr;
    }
    return next + 1;
}

static const char *skip_brackets(const char *next)
{
    int depth = 0;
    do {
        depth += (*next == '{' || *next == '[') - (*next == '}' || *next == ']');
        if (*next == '\n' || depth > MAX_DEPTH)
            return nullptr;
        next = *next == '"' ? skip_string(next) : next + 1;
    } while (next && depth > 0);
    return next;
}

static const char *skip_value(const char *next)
{
    if (*next == '"' || *next == '{' || *next == '[')
        return skip_brackets(next);
    while (*next > ' ' && *next != ',' && *next != '}')
        next++;
    return next;
}

/* Also skips the whitespace on both sides. `next` may be null. */
static const char *skip_punctuator(const char *next, char punctuator)
{
    next = next ? skip_whitespace(next) : nullptr;
    return next && *next == punctuator ? skip_whitespace(next + 1) : nullptr;
}

/* Also skips the colon. */
static const char *skip_key(const char *next, struct json_span *key)
{
    *key = (struct json_span){next, *next == '"' ? skip_string(next) : nullptr};
    return skip_punctuator(key->end, ':');
}

static bool span_equals(struct json_span span, const char *text)
{
    return (size_t)(span.end - span.start) == strlen(text) && memcmp(span.start, text, strlen(text)) == 0;
}

static const char *skip_digits(const char *next)
{
    const char *start = next;
    while (*next >= '0' && *next <= '9')
        next++;
    return next > start ? next : nullptr;
}

static bool is_decimal(struct json_span span)
{
    const char *next = span.start + (*span.start == '-');
    next = *next == '0' ? next + 1 : skip_digits(next);
    if (next && *next == '.')
        next = skip_digits(next + 1);
    return next == span.end && span.end - span.start <= MAX_DECIMAL_LENGTH;
}

static const char *skip_atom(const char *next, struct atom_json_span *atom)
{
    const char *end = nullptr;
    for (next = skip_punctuator(next, '{'); next; next = skip_punctuator(end, ',')) {
        struct json_span key, value = {skip_key(next, &key), nullptr};
        end = value.end = value.start ? skip_value(value.start) : nullptr;
        if (!end)
            return nullptr;
        atom->has_id |= span_equals(key, "\"id\"");
        if ((span_equals(key, "\"x\"") || span_equals(key, "\"y\"")) && is_decimal(value))
            atom->coordinates[key.start[1] - 'x'] = value;
    }
    return skip_punctuator(end, '}');
}

/* Returns a pointer to the list's `]`, and advances `location` from the `[` to it. */
static const char *split_atom_list(const char *cursor, struct source_location *location, GArray *atoms)
{
    const char *end = nullptr;
    for (const char *next = skip_punctuator(cursor, '['); next; next = skip_punctuator(end, ',')) {
        *location = source_location_advance(*location, cursor, (size_t)(next - cursor));
        cursor = next;
        struct atom_json_span atom = {.start = next, .location = *location};
        end = atom.end = skip_atom(next, &atom);
        g_array_append_val(atoms, atom);
    }
    if (!end || *end != ']')
        return nullptr;
    *location = source_location_advance(*location, cursor, (size_t)(end - cursor));
    return end;
}

/* Returns a pointer to the value of the line's `atoms` key, or null. */
static const char *find_atoms(const char *line)
{
    for (const char *next = skip_punctuator(line, '{'); next; next = skip_punctuator(skip_value(next), ',')) {
        struct json_span key;
        next = skip_key(next, &key);
        if (!next || span_equals(key, "\"atoms\""))
            return next;
    }
    return nullptr;
}

const struct document_value *frame_split_atoms(void *atoms, struct arena *arena, const char *line, size_t length,
                                               struct source_location location)
{
    const char *list_start = g_strstr_len(line, (gssize)length, "\"atoms\"") ? find_atoms(line) : nullptr;
    if (!list_start)
        return nullptr;
    const struct source_location start_location = source_location_advance(location, line, (size_t)(list_start - line));
    struct source_location end_location = start_location;
    const char *list_end = split_atom_list(list_start, &end_location, g_array_set_size(atoms, 0));
    /* Padding preserves the columns of later keys, but cannot replace a CR, which ends a line. */
    if (!list_end || end_location.line != start_location.line)
        return nullptr;
    const bool is_last = skip_punctuator(list_end + 1, '}') != nullptr;
    g_autofree char *padding = g_strnfill(is_last ? 0 : (gsize)(end_location.column - start_location.column - 1), ' ');
    g_autoptr(GString) stripped_line = g_string_new_len(line, list_start + 1 - line);
    g_string_append(stripped_line, padding);
    g_string_append_len(stripped_line, list_end, line + length - 1 - list_end);
    return document_parse_json(arena, stripped_line->str, stripped_line->len, location, nullptr);
}
