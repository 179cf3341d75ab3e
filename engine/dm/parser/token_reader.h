/* Reads a project's tokens for the declaration parser, and finds where its values and bodies end. */
#pragma once

#include "engine/dm/preprocessor/token_stream.h"

/* The caller sets the fields up to and including `tokens`, and leaves the others zero. */
struct token_reader {
    struct token_stream *stream;
    struct warnings *warnings;
    GArray *unread;     /* tokens to return before those of `stream`, last first */
    GArray *tokens;     /* what the reader_collect functions append to */
    struct token token; /* the current one */
    /* A bracket in this file is never closed, so a line that starts a declaration closes all brackets. */
    bool is_recovering;
};

void reader_advance(struct token_reader *reader);
/* Makes `token` the current one, so that the previously current one follows it. */
void reader_unread(struct token_reader *reader, const struct token *token);

static inline bool reader_is_at_statement_end(const struct token_reader *reader)
{
    const struct token *token = &reader->token;
    return token->kind <= TOKEN_LINE || token_is_symbol(token, ';') || token_is_symbol(token, '}');
}

enum token_extent {
    EXTENT_BRACKETS,  /* from an opening bracket through its closing one */
    EXTENT_VALUE,     /* to a comma or the end of the statement */
    EXTENT_STATEMENT, /* to the end of the statement */
    EXTENT_BODY,      /* the remainder of the line, and the lines that are indented under it */
};

/* Consumes `extent`, which starts on a line with the indentation `indent`, and appends its tokens to
 * `reader->tokens`. Returns false if a bracket in it is never closed; the extent then ends at the first
 * line that is not indented further. */
bool reader_collect(struct token_reader *reader, enum token_extent extent, uint32_t indent);
/* Consumes EXTENT_BRACKETS, EXTENT_STATEMENT or EXTENT_BODY without expanding macros or tokenizing
 * most lines. A bracket that is never closed is a warning. */
void reader_skip(struct token_reader *reader, enum token_extent extent, uint32_t indent);
