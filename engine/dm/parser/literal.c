/* Parses number, string and resource literals. */
#include "engine/dm/parser/literal.h"

#include "engine/base/text.h"
#include "engine/dm/parser/parser_private.h"
#include "engine/dm/text_macros.h"

#include <math.h>

static const char DIGITS[] = "0123456789";

static bool parse_integer(const char *text, int base, double *number)
{
    *number = 0;
    for (const char *p = text; *p; p++) {
        const int digit = g_ascii_xdigit_value(*p);
        if (digit < 0 || digit >= base)
            return false;
        *number = *number * base + digit;
    }
    return *text != '\0';
}

bool dm_parse_number(const char *text, bool allows_octal, double *number)
{
    enum { EXACT_DIGIT_COUNT = 15 };
    if (text[0] == '0' && g_ascii_tolower(text[1]) == 'x')
        return parse_integer(text + 2, 16, number);
    if ((allows_octal && text[0] == '0' && parse_integer(text, 8, number)) ||
        (strlen(text) <= EXACT_DIGIT_COUNT && parse_integer(text, 10, number)))
        return true;
    if (strspn(text + (text[0] == '.'), DIGITS) == 0)
        return false;
    char *end = nullptr;
    *number = g_ascii_strtod(text, &end);
    if (strcmp(end, "#INF") != 0 && strcmp(end, "#IND") != 0)
        return *end == '\0';
    *number = end[3] == 'F' ? (double)INFINITY : (double)NAN;
    return true;
}

struct dm_node *parse_number(struct parser *parser)
{
    const struct token *token = parser->token;
    const char *text = parser_store_text(parser, token->text, token->length);
    double number = 0;
    if (!dm_parse_number(text, true, &number))
        return parser_fail_expected(parser, "a valid number");
    struct dm_node *node = parser_create_leaf(parser, DM_NODE_NUMBER, parser->token++, text);
    node->number = (float)number;
    return node;
}

/* A range of source text. */
struct text_span {
    const char *cursor, *end;
};

static bool accept_text(struct text_span *span, const char *text)
{
    const size_t length = strlen(text);
    if (length > (size_t)(span->end - span->cursor) || memcmp(span->cursor, text, length) != 0)
        return false;
    span->cursor += length;
    return true;
}

/* Returns the text of `token` as UTF-8. Before version 513, DM source was in the Windows code page. */
static struct text_span get_utf8_span(const struct parser *parser, const struct token *token)
{
    if (g_utf8_validate_len(token->text, token->length, nullptr))
        return (struct text_span){token->text, token->text + token->length};
    g_autofree char *copy = g_strndup(token->text, token->length);
    g_autofree char *converted = text_from_windows_1252(copy);
    if (!converted)
        converted = g_utf8_make_valid(copy, -1);
    const char *text = arena_strndup(parser->input->arena, converted, strlen(converted));
    return (struct text_span){text, text + strlen(text)};
}

/* Decodes \xHH, \uHHHH or \UHHHHHH, starting after the backslash. */
static bool decode_character_code(struct text_span *span, GString *out)
{
    static const char letters[] = "xuU";
    const char *letter = strchr(letters, *span->cursor);
    const size_t length = letter ? 2 * (size_t)(letter - letters + 1) : SIZE_MAX;
    if (length >= (size_t)(span->end - span->cursor))
        return false;
    char digits[sizeof "HHHHHHHH"] = {};
    double code = 0;
    if (!parse_integer(memcpy(digits, span->cursor + 1, length), 16, &code) || code == 0 ||
        !g_unichar_validate((gunichar)code))
        return false;
    g_string_append_unichar(out, (gunichar)code);
    span->cursor += 1 + length;
    return true;
}

/* Consumes the name of a text macro and returns it, or returns 0. */
static enum dm_text_macro accept_text_macro(struct text_span *span)
{
    /* A name precedes any name that is a prefix of it. */
    static const struct {
        const char *name;
        enum dm_text_macro macro;
    } macros[] = {
        {"improper", DM_TEXT_IMPROPER},
        {"proper", DM_TEXT_PROPER},
        {"the", DM_TEXT_THE},
        {"The", DM_TEXT_THE_CAPITAL},
        {"th", DM_TEXT_ORDINAL},
        {"ref", DM_TEXT_REF},
        {"icon", DM_TEXT_ICON},
        {"roman", DM_TEXT_ROMAN},
        {"Roman", DM_TEXT_ROMAN_CAPITAL},
        {"himself", DM_TEXT_HIMSELF},
        {"herself", DM_TEXT_HIMSELF},
        {"hers", DM_TEXT_HERS},
        {"Hers", DM_TEXT_HERS_CAPITAL},
        {"him", DM_TEXT_HIM},
        {"his", DM_TEXT_HIS},
        {"His", DM_TEXT_HIS_CAPITAL},
        {"her", DM_TEXT_HIS},
        {"Her", DM_TEXT_HIS_CAPITAL},
        {"he", DM_TEXT_HE},
        {"He", DM_TEXT_HE_CAPITAL},
        {"she", DM_TEXT_HE},
        {"She", DM_TEXT_HE_CAPITAL},
        {"...", DM_TEXT_NO_NEWLINE},
        {"red", DM_TEXT_STYLE},
        {"green", DM_TEXT_STYLE},
        {"blue", DM_TEXT_STYLE},
        {"black", DM_TEXT_STYLE},
        {"white", DM_TEXT_STYLE},
        {"yellow", DM_TEXT_STYLE},
        {"cyan", DM_TEXT_STYLE},
        {"magenta", DM_TEXT_STYLE},
        {"bold", DM_TEXT_STYLE},
        {"italic", DM_TEXT_STYLE},
        {"underline", DM_TEXT_STYLE},
        {"strike", DM_TEXT_STYLE},
        {"font", DM_TEXT_STYLE},
        {"color", DM_TEXT_STYLE},
        {"beep", DM_TEXT_STYLE},
        {"link", DM_TEXT_STYLE},
        {"an", DM_TEXT_A},
        {"An", DM_TEXT_A_CAPITAL},
        {"a", DM_TEXT_A},
        {"A", DM_TEXT_A_CAPITAL},
        {"s", DM_TEXT_PLURAL},
        {"b", DM_TEXT_STYLE},
        {"i", DM_TEXT_STYLE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(macros); i++) {
        if (*macros[i].name == *span->cursor && accept_text(span, macros[i].name))
            return macros[i].macro;
    }
    return 0;
}

static void append_text_macro(GString *out, enum dm_text_macro macro)
{
    g_string_append_c(out, DM_TEXT_ESCAPE);
    g_string_append_c(out, macro);
}

static bool decode_text_macro(const struct parser *parser, struct text_span *span, GString *out)
{
    const char *backslash = span->cursor - 1;
    const enum dm_text_macro macro = accept_text_macro(span);
    if (!macro)
        return false;
    const bool is_noun_marker = macro == DM_TEXT_PROPER || macro == DM_TEXT_IMPROPER;
    if (!parser->input->is_constant)
        append_text_macro(out, macro);
    else if (!is_noun_marker)
        g_string_append_len(out, backslash, span->cursor - backslash);
    if (is_noun_marker)
        accept_text(span, " ");
    return true;
}

/* Starts after the backslash, which is not the last character of `span`. */
static void decode_escape(const struct parser *parser, struct text_span *span, GString *out)
{
    const char next = *span->cursor;
    const char after_blanks = span->cursor[strspn(span->cursor, " \t\r")];
    if (after_blanks == '\n') {
        span->cursor += strspn(span->cursor, " \t\r\n");
    } else if (decode_text_macro(parser, span, out) || decode_character_code(span, out)) {
        return;
    } else if (next == 'n' || next == 't') {
        g_string_append_c(out, *span->cursor++ == 'n' ? '\n' : '\t');
    } else if (g_ascii_isalpha(next)) {
        g_string_append_c(out, '\\');
    } else {
        g_string_append_c(out, *span->cursor++);
    }
}

/* Appends the text of `span` to `out`, without carriage returns. */
static void decode_text(const struct parser *parser, struct text_span span, bool has_escapes, GString *out)
{
    while (span.cursor < span.end) {
        const char *start = span.cursor;
        while (span.cursor < span.end && *span.cursor != '\r' && (*span.cursor != '\\' || !has_escapes))
            span.cursor++;
        g_string_append_len(out, start, span.cursor - start);
        if (span.cursor < span.end && *span.cursor++ == '\\' && span.cursor < span.end)
            decode_escape(parser, &span, out);
    }
}

/* A multiline raw string omits one line break at each end. */
static void decode_raw_string(const struct parser *parser, struct text_span span, GString *out)
{
    size_t delimiter_length = 1;
    bool is_multiline = true;
    if (accept_text(&span, "@{\"")) {
        delimiter_length = 2;
    } else if (accept_text(&span, "@(")) {
        delimiter_length = strcspn(span.cursor, ")");
        span.cursor += delimiter_length + 1;
    } else {
        span.cursor += 2;
        is_multiline = false;
    }
    span.end -= delimiter_length;
    if (is_multiline && span.cursor < span.end && !accept_text(&span, "\n"))
        accept_text(&span, "\r\n");
    decode_text(parser, span, false, out);
    if (is_multiline && out->len > 0 && out->str[out->len - 1] == '\n')
        g_string_truncate(out, out->len - 1);
}

/* Consumes a string token or a piece of one, and appends the text between its delimiters to `out`. */
static void decode_piece(struct parser *parser, bool is_multiline, GString *out)
{
    const struct token *token = parser->token++;
    struct text_span span = get_utf8_span(parser, token);
    span.cursor += 1 + (token->text[0] == '{');
    span.end -= 1 + (is_multiline && token->text[token->length - 1] == '}');
    decode_text(parser, span, true, out);
}

static struct dm_node *parse_format(struct parser *parser)
{
    const struct token *first = parser->token;
    const guint base = parser->stack->len;
    const bool is_multiline = first->text[0] == '{';
    g_autoptr(GString) text = g_string_new(nullptr);
    while (parser->token == first || parser->token->kind == TOKEN_STRING_MIDDLE) {
        decode_piece(parser, is_multiline, text);
        append_text_macro(text, DM_TEXT_VALUE);
        const bool is_empty = parser->token->kind == TOKEN_STRING_MIDDLE || parser->token->kind == TOKEN_STRING_END;
        g_ptr_array_add(parser->stack, is_empty ? nullptr : parse_expression(parser));
        parser_accept_symbol(parser, ';');
    }
    if (parser->token->kind == TOKEN_STRING_END)
        decode_piece(parser, is_multiline, text);
    else
        parser_fail_expected(parser, "a ]");
    struct dm_node *node = parser_pop_node(parser, DM_NODE_FORMAT, first, base);
    node->text = parser_store_text(parser, text->str, text->len);
    return node;
}

struct dm_node *parse_string(struct parser *parser)
{
    const struct token *token = parser->token;
    if (token->kind == TOKEN_STRING_START)
        return parse_format(parser);
    GString *text = g_string_truncate(parser->scratch, 0);
    if (token->text[0] == '@')
        decode_raw_string(parser, get_utf8_span(parser, parser->token++), text);
    else
        decode_piece(parser, token->text[0] == '{', text);
    return parser_create_leaf(parser, DM_NODE_STRING, token, parser_store_text(parser, text->str, text->len));
}

/* Backslashes are preserved as directory separators, unless they escape a quote. */
struct dm_node *parse_resource(struct parser *parser)
{
    const struct text_span span = get_utf8_span(parser, parser->token);
    GString *text = g_string_truncate(parser->scratch, 0);
    g_string_replace(g_string_append_len(text, span.cursor + 1, span.end - span.cursor - 2), "\\'", "'", 0);
    return parser_create_leaf(parser, DM_NODE_RESOURCE, parser->token++,
                              parser_store_text(parser, text->str, text->len));
}
