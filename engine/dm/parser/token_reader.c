#include "engine/dm/parser/token_reader.h"

void reader_advance(struct token_reader *reader)
{
    GArray *unread = reader->unread;
    if (G_LIKELY(unread->len == 0)) {
        token_stream_next_token(reader->stream, &reader->token);
        return;
    }
    reader->token = g_array_index(unread, struct token, unread->len - 1);
    g_array_set_size(unread, unread->len - 1);
}

void reader_unread(struct token_reader *reader, const struct token *token)
{
    g_array_append_val(reader->unread, reader->token);
    reader->token = *token;
}

static struct token peek_token(struct token_reader *reader)
{
    const struct token current = reader->token;
    reader_advance(reader);
    const struct token next = reader->token;
    reader_unread(reader, &current);
    return next;
}

/* Returns whether the current token, which is outside brackets, is past the end of `extent`. */
static bool is_at_extent_end(struct token_reader *reader, enum token_extent extent, uint32_t indent, bool is_first_line)
{
    const struct token *token = &reader->token;
    if (extent != EXTENT_BODY)
        return reader_is_at_statement_end(reader) || (extent == EXTENT_VALUE && token_is_symbol(token, ','));
    /* A line is empty if its macros expand to nothing. */
    if (token->kind == TOKEN_LINE)
        return token->length <= indent && peek_token(reader).kind != TOKEN_LINE;
    /* A macro may expand to several procs on one line. */
    return token_is_symbol(token, '}') ||
           (is_first_line && token_is_symbol(token, ';') && peek_token(reader).symbol == '/');
}

static bool is_at_declaration(struct token_reader *reader, uint32_t indent)
{
    if (reader->token.kind != TOKEN_LINE || reader->token.length > indent)
        return false;
    const struct token next = peek_token(reader);
    return next.kind == TOKEN_IDENTIFIER || token_is_symbol(&next, '/');
}

/* Unreads the collected tokens from the first line after index `start` that is not indented further. */
static void unread_following_lines(struct token_reader *reader, guint start, uint32_t indent)
{
    const struct token *tokens = (const struct token *)reader->tokens->data;
    guint end = start;
    while (end < reader->tokens->len && (tokens[end].kind != TOKEN_LINE || tokens[end].length > indent))
        end++;
    for (guint i = reader->tokens->len; i > end; i--)
        reader_unread(reader, &tokens[i - 1]);
    g_array_set_size(reader->tokens, end);
}

bool reader_collect(struct token_reader *reader, enum token_extent extent, uint32_t indent)
{
    const struct token *token = &reader->token;
    guint opening_index = 0;
    bool is_first_line = true;
    int depth = 0;
    while (token->kind != TOKEN_END) {
        if (depth == 0 ? is_at_extent_end(reader, extent, indent, is_first_line)
                       : reader->is_recovering && is_at_declaration(reader, indent))
            break;
        if (depth == 0)
            opening_index = reader->tokens->len;
        depth = MAX(depth + token_get_nesting_delta(token), 0);
        is_first_line &= token->kind != TOKEN_LINE;
        g_array_append_vals(reader->tokens, token, 1);
        reader_advance(reader);
        if (depth == 0 && extent == EXTENT_BRACKETS)
            break;
    }
    if (depth > 0 && token->kind == TOKEN_END) {
        reader->is_recovering = true;
        unread_following_lines(reader, opening_index, indent);
    }
    return depth == 0;
}

static void skip_fast(struct token_reader *reader, uint32_t min_indent)
{
    if (reader->unread->len > 0)
        reader_advance(reader);
    else
        token_stream_skip_fast(reader->stream, &reader->token, min_indent);
}

/* Skips from an opening bracket to its matching closing bracket. */
static void skip_to_closing_bracket(struct token_reader *reader)
{
    const struct source_location opening_location = reader->token.location;
    for (int depth = 1; depth > 0; depth += token_get_nesting_delta(&reader->token)) {
        skip_fast(reader, 0);
        if (reader->token.kind == TOKEN_END) {
            warnings_add_problem(reader->warnings, LOAD_BAD_SYNTAX, nullptr, opening_location,
                                 "this bracket is never closed");
            return;
        }
    }
}

/* Skips to the end of the statement. May also skip complete lines that are indented by at least
 * `min_indent`. */
static void skip_statements(struct token_reader *reader, uint32_t min_indent)
{
    while (!reader_is_at_statement_end(reader)) {
        if (token_get_nesting_delta(&reader->token) > 0)
            skip_to_closing_bracket(reader);
        if (reader->token.kind != TOKEN_END)
            skip_fast(reader, min_indent);
    }
}

void reader_skip(struct token_reader *reader, enum token_extent extent, uint32_t indent)
{
    const struct token *token = &reader->token;
    if (extent == EXTENT_BRACKETS) {
        skip_to_closing_bracket(reader);
        if (token->kind != TOKEN_END)
            reader_advance(reader);
        return;
    }
    for (;; skip_fast(reader, indent + 1)) {
        skip_statements(reader, extent == EXTENT_BODY ? indent + 1 : SKIP_NO_LINES);
        if (extent != EXTENT_BODY ||
            (!token_is_symbol(token, ';') && (token->kind != TOKEN_LINE || token->length <= indent)))
            return;
    }
}
