#include "engine/dm/library/rust_g/toml.h"

#include "engine/base/limits.h"

#include <math.h>
#include <string.h>

struct toml_parser {
    const char *text, *cursor, *file;
    GError **error;
};

/* Returns null. */
static json_t *report_error(const struct toml_parser *parser, const char *message)
{
    error_set_at(parser->error, source_location_from_offset(parser->file, parser->text, parser->cursor - parser->text),
                 "%s", message);
    return nullptr;
}

static bool accept_text(struct toml_parser *parser, const char *text)
{
    const bool is_next = strncmp(parser->cursor, text, strlen(text)) == 0;
    parser->cursor += is_next ? strlen(text) : 0;
    return is_next;
}

/* Skips blanks and a comment, and also line ends if `is_multiline`. */
static void skip_space(struct toml_parser *parser, bool is_multiline)
{
    for (;;) {
        parser->cursor += strspn(parser->cursor, is_multiline ? " \t\r\n" : " \t\r");
        if (*parser->cursor != '#')
            return;
        parser->cursor += strcspn(parser->cursor, "\n");
    }
}

/* Reads what follows a backslash. Returns false if it is invalid. */
static bool read_escape(struct toml_parser *parser, GString *out, bool is_multiline)
{
    static const char letters[] = "btnfre\"\\";
    const char letter = *parser->cursor;
    const size_t digit_count = letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    if (is_multiline && parser->cursor[strspn(parser->cursor, " \t\r")] == '\n') {
        parser->cursor += strspn(parser->cursor, " \t\r\n");
        return true;
    }
    if (letter && strchr(letters, letter)) {
        g_string_append_c(out, "\b\t\n\f\r\033\"\\"[strchr(letters, letter) - letters]);
        parser->cursor++;
        return true;
    }
    if (!digit_count || strspn(parser->cursor + 1, "0123456789abcdefABCDEF") < digit_count)
        return false;
    g_autofree char *digits = g_strndup(parser->cursor + 1, digit_count);
    const gunichar character = (gunichar)g_ascii_strtoull(digits, nullptr, 16);
    if (!g_unichar_validate(character))
        return false;
    g_string_append_unichar(out, character);
    parser->cursor += 1 + digit_count;
    return true;
}

static json_t *parse_string(struct toml_parser *parser)
{
    const char quote = *parser->cursor;
    const char triple[] = {quote, quote, quote, '\0'};
    const bool is_multiline = accept_text(parser, triple);
    if (!is_multiline)
        parser->cursor++;
    else if (!accept_text(parser, "\n"))
        accept_text(parser, "\r\n");
    g_autoptr(GString) text = g_string_new(nullptr);
    /* A multi-line string may end with quotes of its own, before its delimiter. */
    while (is_multiline ? strncmp(parser->cursor, triple, 3) != 0 || parser->cursor[3] == quote
                        : *parser->cursor != quote) {
        if (!*parser->cursor || (*parser->cursor == '\n' && !is_multiline))
            return report_error(parser, "unterminated string");
        if (quote == '\'' || !accept_text(parser, "\\"))
            g_string_append_c(text, *parser->cursor++);
        else if (!read_escape(parser, text, is_multiline))
            return report_error(parser, "invalid escape sequence");
    }
    parser->cursor += is_multiline ? 3 : 1;
    json_t *string = json_stringn(text->str, text->len);
    return string ? string : report_error(parser, "the string is not valid UTF-8");
}

static json_t *parse_simple_key(struct toml_parser *parser)
{
    skip_space(parser, false);
    if (*parser->cursor == '"' || *parser->cursor == '\'')
        return parse_string(parser);
    const char *start = parser->cursor;
    while (g_ascii_isalnum(*parser->cursor) || *parser->cursor == '_' || *parser->cursor == '-')
        parser->cursor++;
    return parser->cursor > start ? json_stringn(start, parser->cursor - start)
                                  : report_error(parser, "expected a key");
}

/* Returns the table `key` in `parent`, or the last one of that array of tables. Creates it if it is missing. */
static json_t *enter_table(struct toml_parser *parser, json_t *parent, const char *key)
{
    if (!json_object_get(parent, key))
        json_object_set_new(parent, key, json_object());
    json_t *child = json_object_get(parent, key);
    if (json_is_array(child))
        child = json_array_get(child, json_array_size(child) - 1);
    return json_is_object(child) ? child : report_error(parser, "the key has a value that is not a table");
}

/* Reads a dotted key, and returns its last part. Moves `table` to the table that has that part, and
 * adds to `depth`. */
static json_t *parse_key(struct toml_parser *parser, json_t **table, int *depth)
{
    while (++*depth <= LIMIT_NESTING) {
        json_auto_t *key = parse_simple_key(parser);
        skip_space(parser, false);
        if (!key || !accept_text(parser, "."))
            return g_steal_pointer(&key);
        *table = enter_table(parser, *table, json_string_value(key));
        if (!*table)
            return nullptr;
    }
    return report_error(parser, "the tables are nested too deeply");
}

static json_t *parse_number(const char *token)
{
    const char *prefix = token[0] == '0' && token[1] ? strchr("xob", token[1]) : nullptr;
    const unsigned radix = !prefix ? 10 : *prefix == 'x' ? 16 : *prefix == 'o' ? 8 : 2;
    gint64 integer;
    if (g_ascii_string_to_signed(token + (prefix ? 2 : 0), radix, INT64_MIN, INT64_MAX, &integer, nullptr))
        return json_integer(integer);
    char *end;
    const double number = g_ascii_strtod(token, &end);
    if (end == token || *end)
        return nullptr;
    return isfinite(number) ? json_real(number) : json_null();
}

/* Parses a boolean, a number, a date or a time. */
static json_t *parse_scalar(struct toml_parser *parser)
{
    const size_t length = strcspn(parser->cursor, ",]}#\r\n");
    g_autofree char *text = g_strchomp(g_strndup(parser->cursor, length));
    const size_t digit_count = strspn(text, "0123456789");
    json_t *value;
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0) {
        value = json_boolean(*text == 't');
    } else if ((digit_count == 4 && text[4] == '-') || (digit_count == 2 && text[2] == ':')) {
        value = json_string(text);
    } else {
        g_auto(GStrv) groups = g_strsplit(text, "_", -1);
        g_autofree char *digits = g_strjoinv("", groups);
        value = parse_number(digits);
    }
    if (!value)
        return report_error(parser, "expected a value");
    parser->cursor += length;
    return value;
}

static bool parse_assignment(struct toml_parser *parser, json_t *table, int depth);
static json_t *parse_value(struct toml_parser *parser, int depth);

/* Parses the rest of an array or an inline table. */
static json_t *parse_collection(struct toml_parser *parser, bool is_table, int depth)
{
    json_auto_t *collection = is_table ? json_object() : json_array();
    for (bool has_separator = true;; has_separator = accept_text(parser, ",")) {
        skip_space(parser, true);
        if (accept_text(parser, is_table ? "}" : "]"))
            return g_steal_pointer(&collection);
        if (!has_separator)
            return report_error(parser, "expected a comma or a closing bracket");
        if (is_table ? !parse_assignment(parser, collection, depth)
                     : json_array_append_new(collection, parse_value(parser, depth + 1)) != 0)
            return nullptr;
        skip_space(parser, true);
    }
}

static json_t *parse_value(struct toml_parser *parser, int depth)
{
    if (depth > LIMIT_NESTING)
        return report_error(parser, "the arrays are nested too deeply");
    skip_space(parser, false);
    if (*parser->cursor == '"' || *parser->cursor == '\'')
        return parse_string(parser);
    if (*parser->cursor == '[' || *parser->cursor == '{')
        return parse_collection(parser, *parser->cursor++ == '{', depth);
    return parse_scalar(parser);
}

static bool parse_assignment(struct toml_parser *parser, json_t *table, int depth)
{
    json_auto_t *key = parse_key(parser, &table, &depth);
    if (!key)
        return false;
    if (json_object_get(table, json_string_value(key)))
        return report_error(parser, "duplicate key");
    if (!accept_text(parser, "="))
        return report_error(parser, "expected = after a key");
    return json_object_set_new(table, json_string_value(key), parse_value(parser, depth)) == 0;
}

/* Parses the rest of [name] or [[name]], and returns its table. */
static json_t *parse_header(struct toml_parser *parser, json_t *table)
{
    const bool is_array = accept_text(parser, "[");
    json_auto_t *key = parse_key(parser, &table, &(int){});
    if (!key)
        return nullptr;
    const char *name = json_string_value(key);
    if (!accept_text(parser, is_array ? "]]" : "]"))
        return report_error(parser, "expected ] after the name of a table");
    if (is_array && !json_object_get(table, name))
        json_object_set_new(table, name, json_array());
    if (is_array && json_array_append_new(json_object_get(table, name), json_object()) != 0)
        return report_error(parser, "the key has a value that is not an array of tables");
    return enter_table(parser, table, name);
}

json_t *toml_parse(const char *text, const char *file, GError **error)
{
    struct toml_parser parser = {text, text, file, error};
    json_auto_t *root = json_object();
    json_t *table = root;
    for (skip_space(&parser, true); *parser.cursor; skip_space(&parser, true)) {
        if (accept_text(&parser, "["))
            table = parse_header(&parser, root);
        else if (!parse_assignment(&parser, table, 0))
            return nullptr;
        if (!table)
            return nullptr;
        skip_space(&parser, false);
        if (*parser.cursor && *parser.cursor != '\n')
            return report_error(&parser, "expected the end of the line");
    }
    return g_steal_pointer(&root);
}
