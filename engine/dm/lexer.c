#include "engine/dm/lexer_private.h"

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/dm/packing.h"

static bool is_ascii_identifier_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_';
}

static bool is_identifier_byte(char byte)
{
    return is_ascii_identifier_byte(byte) || (uint8_t)byte >= 0x80;
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\f' || byte == '\v';
}

char *lexer_read_file(struct vfs *vfs, const char *path, GError **error)
{
    size_t length = 0;
    char *text = vfs_read_text(vfs, path, &length, error);
    if (!text)
        return nullptr;
    for (char *p = text + strcspn(text, "\r"); p < text + length; p += strcspn(p, "\r")) {
        if (*p == '\0')
            *p = '\x7f';
        else if (p[1] != '\n')
            *p = '\n';
        p++;
    }
    return text;
}

struct lexer lexer_init(const char *text, const char *file)
{
    return (struct lexer){.cursor = text, .column_origin = text, .file = file, .line = 1};
}

static void skip_to_pointer(struct lexer *lexer, const char *end)
{
    while (lexer->cursor < end)
        skip_byte(lexer);
}

/* Returns the length of the backslash, optional whitespace and line break at `p`, or 0. */
static size_t get_continuation_length(const char *p)
{
    if (p[0] != '\\')
        return 0;
    const size_t blank_count = strspn(p + 1, " \t\r");
    return p[1 + blank_count] == '\n' ? blank_count + 2 : 0;
}

/* In a string, a continuation also consumes the whitespace and empty lines that follow it. */
static void skip_escape(struct lexer *lexer)
{
    const char *escaped = lexer->cursor + 1;
    const bool is_continuation = get_continuation_length(lexer->cursor) > 0;
    skip_to_pointer(lexer, escaped + (is_continuation ? strspn(escaped, " \t\r\n") : *escaped != '\0'));
}

void lexer_scan_line_comment(struct lexer *lexer)
{
    for (;;) {
        const char *end = lexer->cursor + strcspn(lexer->cursor, "\n");
        /* A backslash continues the comment on the next line, unless it is itself escaped. */
        bool is_continued = false;
        for (const char *p = end - 1 - (end[-1] == '\r'); *p == '\\'; p--)
            is_continued = !is_continued;
        lexer->cursor = end;
        if (*end == '\0' || !is_continued)
            return;
        skip_byte(lexer);
    }
}

/* As in BYOND, a line comment inside a block comment hides the delimiters on the rest of its line. */
static bool scan_block_comment(struct lexer *lexer)
{
    size_t depth = 0;
    do {
        const char *p = lexer->cursor;
        if (p[0] == '\0')
            return false;
        if (p[0] == '/' && p[1] == '*') {
            depth++;
            lexer->cursor += 2;
        } else if (p[0] == '*' && p[1] == '/') {
            depth--;
            lexer->cursor += 2;
        } else if (p[0] == '/' && p[1] == '/') {
            lexer->cursor += strcspn(p, "\n");
        } else {
            skip_byte(lexer);
        }
    } while (depth > 0);
    return true;
}

static struct source_location get_current_location(const struct lexer *lexer)
{
    return (struct source_location){lexer->file, lexer->line,
                                    (uint32_t)(lexer->cursor - lexer->column_origin) + lexer->column_offset + 1};
}

static void set_error_token(struct token *token, const char *message)
{
    token->kind = TOKEN_ERROR;
    token->text = message;
    token->length = (uint32_t)strlen(message);
}

/* A directive may appear between the continued lines of a statement; the line break before it is
 * preserved. */
static void skip_continuation(struct lexer *lexer)
{
    const char *after = lexer->cursor + get_continuation_length(lexer->cursor);
    const bool precedes_directive =
        lexer->is_in_directive ? g_str_has_prefix(after, "#define") : after[strspn(after, " \t")] == '#';
    skip_to_pointer(lexer, after - precedes_directive);
}

/* Skips whitespace, comments and continuations. Returns false, with the error in `token`, if a
 * comment is unterminated. */
static bool scan_whitespace_slow(struct lexer *lexer, struct token *token)
{
    for (;;) {
        const char *p = lexer->cursor;
        if (is_blank(*p)) {
            lexer->cursor++;
        } else if (p[0] == '/' && p[1] == '/') {
            lexer_scan_line_comment(lexer);
        } else if (p[0] == '/' && p[1] == '*') {
            token->location = get_current_location(lexer);
            if (!scan_block_comment(lexer)) {
                set_error_token(token, "this comment is never closed");
                return false;
            }
        } else if (get_continuation_length(p) > 0) {
            skip_continuation(lexer);
        } else {
            return true;
        }
    }
}

/* Fast path: most tokens follow the previous one directly or after one space. */
static inline bool scan_whitespace(struct lexer *lexer, struct token *token)
{
    lexer->cursor += *lexer->cursor == ' ';
    const char *p = lexer->cursor;
    const bool may_continue = is_blank(*p) || *p == '\\' || (*p == '/' && (p[1] == '/' || p[1] == '*'));
    return !may_continue || scan_whitespace_slow(lexer, token);
}

const char *lexer_scan_resource(struct lexer *lexer)
{
    const char *end = lexer->cursor + 1 + strcspn(lexer->cursor + 1, "'\n");
    while (*end == '\'' && end[-1] == '\\')
        end += 1 + strcspn(end + 1, "'\n");
    const bool is_closed = *end == '\'';
    skip_to_pointer(lexer, end + is_closed);
    return is_closed ? nullptr : "this file name has no closing '";
}

static const char *scan_raw_until(struct lexer *lexer, const char *body, const char *delimiter)
{
    const char *end = strstr(body, delimiter);
    skip_to_pointer(lexer, end ? end + strlen(delimiter) : body + strlen(body));
    return end ? nullptr : "this raw string is never closed";
}

static const char *scan_raw_string(struct lexer *lexer)
{
    const char *p = lexer->cursor;
    if (p[1] == '{' && p[2] == '"')
        return scan_raw_until(lexer, p + 3, "\"}");
    if (p[1] == '\0' || p[1] == '\n') {
        lexer->cursor++;
        return "this raw string has no delimiter";
    }
    const char delimiters[] = {p[1] == '(' ? ')' : p[1], '\n', '\0'};
    const char *end = p + 2 + strcspn(p + 2, delimiters);
    if (*end != delimiters[0]) {
        skip_to_pointer(lexer, end);
        return "this raw string is not closed on its line";
    }
    if (p[1] == '(') {
        g_autofree char *delimiter = g_strndup(p + 2, (size_t)(end - p - 2));
        return scan_raw_until(lexer, end + 1, delimiter);
    }
    skip_to_pointer(lexer, end + 1);
    return nullptr;
}

/* Scans an [expression] in a string. */
static const char *scan_interpolation(struct lexer *lexer, bool is_multiline, int depth)
{
    int bracket_depth = 0;
    int parenthesis_depth = 0;
    lexer->has_interpolation = true;
    do {
        const char byte = *lexer->cursor;
        const char *error_message = nullptr;
        if (byte == '\0' || (byte == '\n' && !is_multiline && parenthesis_depth <= 0))
            return "a [ in this string has no closing ]; a literal bracket is written \\[";
        if (is_string_start(lexer->cursor)) {
            error_message = lexer_scan_string(lexer, depth + 1);
        } else if (byte == '\'') {
            error_message = lexer_scan_resource(lexer);
        } else if (byte == '\\') {
            skip_escape(lexer);
        } else if (byte == '/' && lexer->cursor[1] == '*') {
            scan_block_comment(lexer);
        } else {
            bracket_depth += (byte == '[') - (byte == ']');
            parenthesis_depth += (byte == '(') - (byte == ')');
            skip_byte(lexer);
        }
        if (error_message)
            return error_message;
    } while (bracket_depth > 0);
    return nullptr;
}

const char *lexer_scan_string(struct lexer *lexer, int depth)
{
    if (depth > LIMIT_NESTING) {
        lexer->cursor += strcspn(lexer->cursor, "\n");
        return "these strings nest more than 256 deep";
    }
    if (*lexer->cursor == '@')
        return scan_raw_string(lexer);
    const bool is_multiline = *lexer->cursor == '{';
    lexer->cursor += 1 + is_multiline;
    for (;;) {
        const char *p = lexer->cursor;
        while (!(stop_flags[(uint8_t)*p] & STOPS_STRING) && (uint8_t)*p < 0x80)
            p++;
        lexer->cursor = p;
        if (*p == '"' && (!is_multiline || p[1] == '}')) {
            lexer->cursor += 1 + is_multiline;
            return nullptr;
        }
        if (*p == '\0' || (*p == '\n' && !is_multiline))
            return is_multiline ? "this {\" has no closing \"}" : "this string has no closing \"";
        if (*p == '\\') {
            skip_escape(lexer);
        } else if (*p == '[' && !lexer->is_interpolation_disabled) {
            const char *error_message = scan_interpolation(lexer, is_multiline, depth);
            if (error_message)
                return error_message;
        } else {
            skip_byte(lexer);
        }
    }
}

/* Accepts forms such as 0x1f, 1.5e-3 and 1.#INF. */
static void scan_number(struct lexer *lexer)
{
    const char *p = lexer->cursor;
    const bool is_hex = p[0] == '0' && g_ascii_tolower(p[1]) == 'x';
    while (is_ascii_identifier_byte(*p) || *p == '.' || (p[0] == '#' && p[1] == 'I') ||
           ((*p == '+' || *p == '-') && !is_hex && g_ascii_tolower(p[-1]) == 'e'))
        p++;
    lexer->cursor = p;
}

static void scan_identifier(struct lexer *lexer)
{
    const char *p = lexer->cursor;
    while (is_ascii_identifier_byte(*p))
        p++;
    for (lexer->cursor = p; is_identifier_byte(*lexer->cursor);)
        skip_byte(lexer);
}

/* Scans from the start of a line to the first token, on that line or a later one. */
static void scan_line_start(struct lexer *lexer, struct token *token)
{
    lexer->is_in_directive = false;
    for (;;) {
        token->text = lexer->cursor;
        lexer->cursor = skip_indentation(lexer->cursor);
        token->length = (uint32_t)(lexer->cursor - token->text);
        if (!scan_whitespace(lexer, token))
            return;
        if (*lexer->cursor != '\n')
            break;
        skip_byte(lexer);
    }
    token->location = get_current_location(lexer);
    token->kind = *lexer->cursor == '\0' ? TOKEN_END : TOKEN_LINE;
    if (*lexer->cursor == '#') {
        token->kind = TOKEN_DIRECTIVE;
        lexer->is_in_directive = true;
        lexer->cursor++;
    }
}

/* Returns the length of the longest symbol at `p`. */
static uint32_t measure_symbol(const char *p)
{
    const bool is_doubled = p[0] != '\0' && p[1] == p[0];
    switch (p[0]) {
    case '<':
        if (p[1] == '>' || (p[1] == '=' && p[2] == '>'))
            return p[1] == '>' ? 2 : 3;
        [[fallthrough]];
    case '>':
    case '&':
    case '|':
    case '%':
        return 1U + is_doubled + (p[1 + is_doubled] == '=');
    case '+':
    case '-':
    case '*':
    case ':':
        return 1U + (is_doubled || p[1] == '=');
    case '=':
    case '!':
    case '/':
    case '^':
        return 1U + (p[1] == '=');
    case '~':
        return 1U + (p[1] == '=' || p[1] == '!');
    case '.':
        return 1U + is_doubled + (is_doubled && p[2] == '.');
    case '?':
        /* In `a?.5:b` and `a?::b:c`, the ? is that of a conditional expression. */
        return 1U + ((p[1] == '.' || p[1] == ':') && (g_ascii_isalpha(p[2]) || p[2] == '_' || p[2] == '#'));
    default:
        return p[0] != '\0';
    }
}

static void scan_symbol(struct lexer *lexer, struct token *token)
{
    const uint32_t length = measure_symbol(lexer->cursor);
    token->kind = length ? TOKEN_SYMBOL : TOKEN_END;
    token->symbol = symbol_from_text(lexer->cursor, length);
    lexer->cursor += length;
}

static bool is_identifier_escape(const struct lexer *lexer)
{
    return *lexer->cursor == '\\' && g_ascii_isgraph(lexer->cursor[1]) && !lexer->is_in_directive;
}

/* Scans the remainder of an identifier that has escaped characters. */
static void scan_escaped_identifier(struct lexer *lexer, struct token *token)
{
    while (is_identifier_escape(lexer)) {
        token->kind = TOKEN_COMPOUND;
        lexer->cursor += 2;
        scan_identifier(lexer);
    }
}

static inline void scan_token(struct lexer *lexer, struct token *token)
{
    const char *error_message = nullptr;
    const char byte = *lexer->cursor;
    token->text = lexer->cursor;
    token->location = get_current_location(lexer);
    if (g_ascii_isdigit(byte) || (byte == '.' && g_ascii_isdigit(lexer->cursor[1]))) {
        token->kind = TOKEN_NUMBER;
        scan_number(lexer);
    } else if (is_identifier_byte(byte) || is_identifier_escape(lexer)) {
        token->kind = TOKEN_IDENTIFIER;
        scan_identifier(lexer);
        scan_escaped_identifier(lexer, token);
    } else if (is_string_start(lexer->cursor)) {
        lexer->has_interpolation = false;
        error_message = lexer_scan_string(lexer, 0);
        token->kind = lexer->has_interpolation ? TOKEN_COMPOUND : TOKEN_STRING;
    } else if (byte == '\'') {
        token->kind = TOKEN_RESOURCE;
        error_message = lexer_scan_resource(lexer);
    } else {
        scan_symbol(lexer, token);
    }
    token->length = (uint32_t)(lexer->cursor - token->text);
    if (error_message)
        set_error_token(token, error_message);
}

void lexer_next_token(struct lexer *lexer, struct token *token)
{
    const char *start = lexer->cursor;
    token->is_expansion_disabled = false;
    token->macro_name = nullptr;
    token->symbol = 0;
    if (!lexer->has_started) {
        lexer->has_started = true;
        token->has_leading_space = false;
        scan_line_start(lexer, token);
        return;
    }
    const bool succeeded = scan_whitespace(lexer, token);
    token->has_leading_space = lexer->cursor != start;
    if (!succeeded)
        return;
    if (*lexer->cursor == '\n') {
        skip_byte(lexer);
        scan_line_start(lexer, token);
    } else {
        scan_token(lexer, token);
    }
}

/* Scans a piece of a valid string, from its opening quote or bracket to the next one. */
static void scan_string_piece(struct lexer *lexer, bool is_multiline, struct token *token)
{
    const bool is_first = *lexer->cursor != ']';
    *token = (struct token){.text = lexer->cursor, .location = get_current_location(lexer)};
    lexer->cursor += 1 + (is_first && is_multiline);
    while (*lexer->cursor && *lexer->cursor != '[' &&
           !(*lexer->cursor == '"' && (!is_multiline || lexer->cursor[1] == '}'))) {
        if (*lexer->cursor == '\\')
            skip_escape(lexer);
        else
            skip_byte(lexer);
    }
    token->kind = is_first ? TOKEN_STRING_START : *lexer->cursor == '[' ? TOKEN_STRING_MIDDLE : TOKEN_STRING_END;
    lexer->cursor += (*lexer->cursor != '\0') + (*lexer->cursor == '"' && is_multiline);
    token->length = (uint32_t)(lexer->cursor - token->text);
}

/* Appends the tokens of an embedded expression, and leaves the cursor at its closing bracket. Returns
 * false if that bracket is not before `end`. */
static bool append_embedded_tokens(struct lexer *lexer, const char *end, GArray *out, struct arena *arena)
{
    for (int depth = 0; lexer->cursor < end;) {
        struct token token;
        lexer_next_token(lexer, &token);
        depth += token_is_symbol(&token, '[') - token_is_symbol(&token, ']');
        if (lexer->cursor >= end)
            break;
        if (depth < 0) {
            lexer->cursor--;
            return true;
        }
        if (token.kind == TOKEN_DIRECTIVE)
            token = (struct token){"#", 1, '#', token.location, .kind = TOKEN_SYMBOL};
        if (token.kind != TOKEN_LINE)
            lexer_append_token(out, &token, arena);
    }
    return false;
}

static struct lexer lexer_init_at(const char *text, struct source_location location)
{
    struct lexer lexer = lexer_init(text, location.file);
    lexer.line = location.line;
    lexer.column_offset = location.column ? location.column - 1 : 0;
    lexer.has_started = true;
    return lexer;
}

static void append_string_pieces(GArray *out, const struct token *string, struct arena *arena)
{
    struct lexer lexer = lexer_init_at(string->text, string->location);
    const char *end = string->text + string->length;
    for (struct token piece = {}; piece.kind != TOKEN_STRING_END;) {
        scan_string_piece(&lexer, string->text[0] == '{', &piece);
        piece.has_leading_space = piece.kind == TOKEN_STRING_START && string->has_leading_space;
        const bool is_inside = piece.kind == TOKEN_STRING_END ? lexer.cursor == end : lexer.cursor < end;
        if (is_inside)
            g_array_append_val(out, piece);
        if (!is_inside || (piece.kind != TOKEN_STRING_END && !append_embedded_tokens(&lexer, end, out, arena))) {
            set_error_token(&piece, "a comment hides the ] of an expression in this string");
            g_array_append_val(out, piece);
            return;
        }
    }
}

void lexer_append_token(GArray *out, const struct token *token, struct arena *arena)
{
    if (token->kind != TOKEN_COMPOUND) {
        g_array_append_vals(out, token, 1);
    } else if (is_string_start(token->text)) {
        append_string_pieces(out, token, arena);
    } else {
        char *name = arena_alloc(arena, token->length);
        struct token identifier = {name, .location = token->location, .kind = TOKEN_IDENTIFIER,
                                   .has_leading_space = token->has_leading_space};
        for (uint32_t i = 0; i < token->length; i++) {
            i += token->text[i] == '\\';
            name[identifier.length++] = token->text[i];
        }
        g_array_append_val(out, identifier);
    }
}

void lexer_tokenize(GArray *out, const char *text, struct source_location location, struct arena *arena)
{
    struct lexer lexer = lexer_init_at(text, location);
    struct token token;
    for (lexer_next_token(&lexer, &token); token.kind != TOKEN_END; lexer_next_token(&lexer, &token))
        lexer_append_token(out, &token, arena);
}

char *lexer_read_raw_line(struct lexer *lexer)
{
    const char *start = lexer->cursor;
    while (*lexer->cursor != '\0' && *lexer->cursor != '\n')
        skip_to_pointer(lexer, lexer->cursor + MAX(get_continuation_length(lexer->cursor), 1));
    return g_strstrip(g_strndup(start, (size_t)(lexer->cursor - start)));
}

void token_append_text(GString *out, const struct token *token)
{
    bool needs_space = token->has_leading_space || token->kind == TOKEN_LINE;
    if (!needs_space && token->kind == TOKEN_SYMBOL && out->len > 0) {
        const char pair[] = {out->str[out->len - 1], token->text[0], '\0'};
        needs_space = measure_symbol(pair) > 1;
    }
    if (needs_space && out->len > 0)
        g_string_append_c(out, ' ');
    if (token->kind != TOKEN_LINE)
        append_short_bytes(out, token->text, token->length);
}
