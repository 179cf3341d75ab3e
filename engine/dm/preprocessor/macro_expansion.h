/* Macro expansion. As in C, an argument is expanded before substitution unless it is stringified or
 * pasted, the result is rescanned, and no macro expands recursively. */
#pragma once

#include "engine/base/arena.h"
#include "engine/base/warnings.h"
#include "engine/dm/preprocessor/macro_table.h"

/* The caller sets the fields up to and including `cost`, and leaves the others zero. */
struct macro_expander {
    struct macro_table *macros;
    struct warnings *warnings;
    struct arena *arena; /* for the text of pasted and stringified tokens */
    bool ignores_undef;  /* also expand macros that #undef has removed */
    uint32_t version;    /* if not 0, the definitions after this version of `macros` are ignored */
    size_t cost;         /* approximate size in bytes of all output so far */
    size_t cost_before;  /* the value of `cost` when the current expansion began */
    int depth;
    const struct token *outermost_name; /* the name of the outermost macro being expanded */
    GError **error;
};

/* Appends the expansion of `tokens` to `out`, an array of struct token. Tokens from a macro body
 * get the source location of the invocation. Fails if the nesting or size limit is exceeded. */
bool macro_expand_tokens(struct macro_expander *expander, const struct token *tokens, size_t count, GArray *out,
                         GError **error);

/* Returns the macro that `token` would invoke if arguments followed it, or null. */
struct macro *macro_find_callee(const struct macro_expander *expander, const struct token *token);
