/* The macro table of a project, built from its #define and #undef directives. */
#pragma once

#include "engine/dm/lexer.h"

/* The file name of the built-in constants and macros, which precede every prelude. */
#define DM_STDDEF_NAME "stddef.dm"

enum { NO_PARAMETER = -1 };

/* One token of a macro body, with the preceding # signs folded into flags. */
struct macro_body_token {
    struct token token;
    int parameter;
    uint32_t repeat_count; /* 1, except for the form `3###x` */
    bool is_stringified;   /* #x */
    bool is_pasted;        /* ##x */
};

struct macro {
    struct token name; /* its text is null-terminated */
    const struct macro_body_token *body;
    struct macro *previous; /* the definition that this one replaced, or null */
    uint32_t body_length, parameter_count;
    uint32_t version;    /* of the table, after this definition */
    bool has_parameters; /* true even for an empty list, as in F() */
    bool is_variadic;    /* the last parameter receives the remaining arguments */
    bool is_undefined;   /* retained after #undef, since a user may still refer to it */
    bool is_expanding;   /* while set, the macro's own name is not expanded */
};

struct macro_table;

struct macro_table *macro_table_create(void);
void macro_table_destroy(struct macro_table *macros);
/* Returns the number of definitions so far. */
uint32_t macro_table_get_version(const struct macro_table *macros);

/* Defines a macro from `line`, the tokens after #define, which are copied. Returns an error
 * message, or null on success. */
const char *macro_table_define(struct macro_table *macros, const struct token *line, size_t count);
/* Returns the macro named by `token`, even if it has since been undefined, or null. */
struct macro *macro_table_find(const struct macro_table *macros, const struct token *token);
/* Appends to `names`, as const char * in no particular order, the name of each parameterless macro
 * that is still defined, except those of stddef.dm. */
void macro_table_list_names(const struct macro_table *macros, GArray *names);

static inline struct macro *macro_table_find_defined(const struct macro_table *macros, const struct token *token)
{
    struct macro *macro = token->kind == TOKEN_IDENTIFIER ? macro_table_find(macros, token) : nullptr;
    return macro && !macro->is_undefined ? macro : nullptr;
}
