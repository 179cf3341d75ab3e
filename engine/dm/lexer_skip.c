/* Skips proc bodies without tokenizing them. */
#include "engine/dm/lexer_private.h"

static bool is_structural_token(const struct token *token)
{
    if (token->kind == TOKEN_SYMBOL)
        return token_get_nesting_delta(token) != 0 || token_is_symbol(token, ';');
    return token->kind <= TOKEN_DIRECTIVE || token->kind == TOKEN_ERROR;
}

static char skip_to_stop_byte(struct lexer *lexer)
{
    const char *p = lexer->cursor;
    while (!(stop_flags[(uint8_t)*p] & STOPS_FAST_SKIP))
        p++;
    lexer->cursor = p;
    return *p;
}

/* Skips to the end of the line. Returns false if its brackets are unbalanced or it needs the full
 * lexer. */
static bool skip_simple_line(struct lexer *lexer)
{
    for (int depth = 0; depth >= 0;) {
        const char byte = skip_to_stop_byte(lexer);
        const char *p = lexer->cursor;
        if (byte == '\n')
            return depth == 0;
        if (byte == '\0' || byte == '#' || byte == '\\' || (byte == '/' && p[1] == '*'))
            return false;
        if (is_string_start(p) || byte == '\'') {
            if (byte == '\'' ? lexer_scan_resource(lexer) : lexer_scan_string(lexer, 0))
                return false;
        } else if (byte == '/' && p[1] == '/') {
            lexer_scan_line_comment(lexer);
        } else {
            depth += symbol_get_nesting_delta(*lexer->cursor++);
        }
    }
    return false;
}

/* Skips from one line break to a later one. Most lines of a project are skipped here without being
 * tokenized. */
static void skip_simple_lines(struct lexer *lexer, uint32_t min_indent)
{
    for (struct lexer lookahead = *lexer; *lookahead.cursor == '\n';) {
        skip_byte(&lookahead);
        lookahead.cursor = skip_indentation(lookahead.cursor);
        const bool is_empty = lookahead.cursor[*lookahead.cursor == '\r'] == '\n';
        if ((lookahead.cursor - lookahead.column_origin < min_indent && !is_empty) || !skip_simple_line(&lookahead))
            return;
        lexer->cursor = lookahead.cursor;
        lexer->line = lookahead.line;
    }
}

void lexer_skip_fast(struct lexer *lexer, struct token *token, uint32_t min_indent)
{
    do {
        if (lexer->has_started && skip_to_stop_byte(lexer) == '\n' && min_indent != SKIP_NO_LINES)
            skip_simple_lines(lexer, min_indent);
        lexer_next_token(lexer, token);
    } while (!is_structural_token(token));
}
