/* The first stage of the preprocessor: executes and removes each line that starts with #, and drops
 * the #if branches that are not taken. */
#pragma once

#include "engine/dm/preprocessor/include_stack.h"
#include "engine/dm/preprocessor/macro_expansion.h"

struct directive_processor;

/* Borrows `includes`, `expander` and `error`, and defines BYOND's built-in macros and those from
 * the host. Once `error` is set, here or later by any code, every token is a TOKEN_END. */
struct directive_processor *directives_create(struct include_stack *includes, struct macro_expander *expander,
                                              GError **error);
void directives_destroy(struct directive_processor *directives);

/* Executes a directive that a macro expanded to. `tokens` starts with its keyword, and the remainder
 * of the current line continues it. */
void directives_run_expanded(struct directive_processor *directives, const struct token *tokens, size_t count);

/* Like token_stream_next_token and token_stream_skip_fast, but without macro expansion. The token
 * may be a TOKEN_COMPOUND. */
void directives_next_token(struct directive_processor *directives, struct token *token);
void directives_skip_fast(struct directive_processor *directives, struct token *token, uint32_t min_indent);
