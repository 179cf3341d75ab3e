/* The preprocessed tokens of an entire project, with directives executed and macros expanded. This
 * is the declaration parser's only interface to the preprocessor. */
#pragma once

#include "engine/dm/lexer.h"
#include "engine/dm/preprocessor/preprocessor_host.h"

struct token_stream;

/* Creates a stream that is at its end. Borrows `host`. */
struct token_stream *token_stream_open(const struct preprocessor_host *host);
/* These two continue a stream that is at its end, with the file at `path` or with `text`. `name` is
 * borrowed, and is the file name in source locations. */
void token_stream_start_file(struct token_stream *stream, const char *path);
void token_stream_start_text(struct token_stream *stream, const char *name, const char *text);
/* Frees `stream`. Returns false if it ended early because a root file could not be read or a limit
 * was exceeded; any other error in the code was a warning. */
bool token_stream_close(struct token_stream *stream, GError **error);

/* Reads the next `token`, which is never a directive or a TOKEN_COMPOUND. Each file ends with a TOKEN_END,
 * unless its #include was indented. The token's text is valid until token_stream_release_text, and the file
 * name in its location is from the host's get_file_name. */
void token_stream_next_token(struct token_stream *stream, struct token *token);
/* Like token_stream_next_token, but may skip what lexer_skip_fast skips, and starts no macro
 * expansion. Procedures, which are most of a project, are skipped this way. */
void token_stream_skip_fast(struct token_stream *stream, struct token *token, uint32_t min_indent);
/* Returns whether the next token is from the expansion of a macro. */
bool token_stream_is_expanding(const struct token_stream *stream);
/* Frees the text of the files that have ended. */
void token_stream_release_text(struct token_stream *stream);
/* Returns true once the last TOKEN_END has been read. */
bool token_stream_is_at_end(const struct token_stream *stream);
