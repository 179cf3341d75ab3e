/* A compact copy of preprocessed tokens. The bodies of procs are stored this way until they are
 * parsed, in about a sixth of the memory of an array of tokens. */
#pragma once

#include "engine/dm/lexer.h"

/* Returns a copy of `tokens` and their text, in `arena`. File names and macro names are borrowed.
 * `buffer` is scratch space. */
const uint8_t *tokens_pack(const struct token *tokens, size_t count, GByteArray *buffer, struct arena *arena);
/* Appends the tokens in `packed` to `out`. Their text points into `packed`. */
void tokens_unpack(const uint8_t *packed, GArray *out);
