#include "engine/base/document/yaml_source_scanner.h"

#include <string.h>

struct source_location yaml_source_get_location(const struct yaml_source_scanner *scanner, yaml_mark_t mark)
{
    const struct source_location start = scanner->start;
    if (!start.line)
        return start;
    const uint32_t first_column = mark.line == 0 && start.column ? start.column : 1;
    return (struct source_location){start.file, start.line + (uint32_t)mark.line, first_column + (uint32_t)mark.column};
}

/* Returns a newline for an `offset` past the end of the text. */
static char get_byte(const struct yaml_source_scanner *scanner, size_t offset)
{
    return (char)(offset < scanner->length ? scanner->bytes[offset] : '\n');
}

static bool is_in_set(const struct yaml_source_scanner *scanner, size_t offset, const char *set)
{
    return strchr(set, get_byte(scanner, offset)) != nullptr;
}

static size_t skip_in_set(const struct yaml_source_scanner *scanner, size_t offset, const char *set)
{
    while (offset < scanner->length && is_in_set(scanner, offset, set))
        offset++;
    return offset;
}

static size_t skip_until_in_set(const struct yaml_source_scanner *scanner, size_t offset, const char *set)
{
    while (offset < scanner->length && !is_in_set(scanner, offset, set))
        offset++;
    return offset;
}

/* Returns the size in bytes of the YAML 1.1 line break at the cursor, or 0. */
static size_t get_line_break_size(const struct yaml_source_scanner *scanner)
{
    static const char *const breaks[] = {"\r\n", "\n", "\r", "\xc2\x85", "\u2028", "\u2029"};
    if (g_ascii_isprint(scanner->bytes[scanner->cursor]))
        return 0;
    for (size_t i = 0; i < G_N_ELEMENTS(breaks); i++) {
        const size_t size = strlen(breaks[i]);
        if (size <= scanner->length - scanner->cursor && memcmp(scanner->bytes + scanner->cursor, breaks[i], size) == 0)
            return size;
    }
    return 0;
}

static size_t find_mark_offset(struct yaml_source_scanner *scanner, yaml_mark_t mark)
{
    if (mark.line < scanner->line || (mark.line == scanner->line && mark.column < scanner->column))
        scanner->cursor = scanner->line = scanner->column = 0;
    while (scanner->cursor < scanner->length && (scanner->line < mark.line || scanner->column < mark.column)) {
        const size_t size = get_line_break_size(scanner);
        scanner->line += size > 0;
        scanner->column = size ? 0 : scanner->column + 1;
        scanner->cursor += size ? size : (size_t)g_utf8_skip[(guchar)scanner->bytes[scanner->cursor]];
    }
    return MIN(scanner->cursor, scanner->length);
}

char yaml_source_get_byte(struct yaml_source_scanner *scanner, yaml_mark_t mark)
{
    return get_byte(scanner, find_mark_offset(scanner, mark));
}

/* "#f00" and "#..#" resemble values; "# a note" and "## a heading" do not. */
static bool is_value_like_comment(const struct yaml_source_scanner *scanner, size_t offset)
{
    return get_byte(scanner, offset) == '#' && !is_in_set(scanner, skip_in_set(scanner, offset, "#"), " \t\r\n");
}

static bool report_unquoted_hash(const struct yaml_source_scanner *scanner, size_t offset, GError **error)
{
    enum { MAX_QUOTED_LENGTH = 80 };
    const size_t size = skip_until_in_set(scanner, offset, " \t\r\n,]}") - offset;
    return error_set_at(error, source_location_advance(scanner->start, scanner->bytes, offset),
                        "an unquoted # starts a YAML comment, so this value is lost; quote it: \"%.*s\"",
                        (int)MIN(size, MAX_QUOTED_LENGTH), scanner->bytes + offset);
}

bool yaml_source_check_empty_value(struct yaml_source_scanner *scanner, yaml_mark_t mark, bool after_key,
                                   GError **error)
{
    const size_t offset = skip_in_set(scanner, find_mark_offset(scanner, mark), " \t:");
    /* An empty list item is never intended, so there even "####" is treated as a row of pixels. */
    const bool is_value_commented_out =
        after_key ? is_value_like_comment(scanner, offset) : get_byte(scanner, offset) == '#';
    return !is_value_commented_out || report_unquoted_hash(scanner, offset, error);
}

static size_t find_closing_quote(const struct yaml_source_scanner *scanner, size_t offset)
{
    const char quote = scanner->bytes[offset++];
    while (offset < scanner->length && scanner->bytes[offset] != quote)
        offset += quote == '"' && scanner->bytes[offset] == '\\' ? 2 : 1;
    return offset;
}

bool yaml_source_check_brackets(struct yaml_source_scanner *scanner, yaml_mark_t from, yaml_mark_t to, GError **error)
{
    const size_t first = find_mark_offset(scanner, from);
    const size_t last = find_mark_offset(scanner, to);
    int depth = 0;
    bool expects_value = true;
    for (size_t i = first; i < last; i++) {
        if (is_in_set(scanner, i, " \t\r\n"))
            continue;
        if (scanner->bytes[i] == '#') {
            const size_t line_end = skip_until_in_set(scanner, i, "\r\n");
            const bool contains_bracket = skip_until_in_set(scanner, i, "]}\r\n") < line_end;
            if (depth > 0 && expects_value && (is_value_like_comment(scanner, i) || contains_bracket))
                return report_unquoted_hash(scanner, i, error);
            i = line_end;
            continue;
        }
        if (expects_value && is_in_set(scanner, i, "\"'"))
            i = find_closing_quote(scanner, i);
        depth += is_in_set(scanner, i, "[{") - is_in_set(scanner, i, "]}");
        expects_value = is_in_set(scanner, i, "[{,:");
    }
    return true;
}

bool yaml_source_check_spaces(struct yaml_source_scanner *scanner, yaml_mark_t from, yaml_mark_t to, GError **error)
{
    const size_t first = find_mark_offset(scanner, (yaml_mark_t){.line = from.line});
    const size_t last = MAX(first, find_mark_offset(scanner, to));
    const char *space = g_strstr_len(scanner->bytes + first, (gssize)(last - first), "\u00a0");
    return !space ||
           error_set_at(error,
                        source_location_advance(scanner->start, scanner->bytes, (size_t)(space - scanner->bytes)),
                        "YAML does not treat this no-break space as whitespace; use an ASCII space");
}
