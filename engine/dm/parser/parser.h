/* Parses preprocessed tokens into syntax trees. */
#pragma once

#include "engine/base/intern_pool.h"
#include "engine/dm/ast.h"
#include "engine/dm/lexer.h"

/* What one call of the parser reads, and where its result goes. */
struct parser_input {
    GArray *tokens; /* struct token, without a TOKEN_END; the parser modifies it */
    struct arena *arena;
    struct intern_pool *pool;        /* if null, names and text are allocated in `arena` */
    struct source_location location; /* of an error, if there are no tokens */
    GPtrArray *static_vars;          /* if not null, receives each static DM_NODE_VAR in source order */
    /* The tree is only for const_eval: text macros remain as written, and its height has no limit. */
    bool is_constant;
};

/* The part of a var's declaration that precedes its sizes and value. */
struct var_head {
    const char *name;
    const char *type_path; /* null if the var has no type */
    struct source_location location;
    uint16_t flags; /* enum dm_node_flag */
};

/* Each of these parses all the tokens, or returns null and a located error. */
const struct dm_node *parser_parse_expression(const struct parser_input *input, GError **error);
/* Returns a DM_NODE_BLOCK. `indent` is that of the line on which the tokens start. */
const struct dm_node *parser_parse_statements(const struct parser_input *input, uint32_t indent, GError **error);
/* Parses a parameter list with its parentheses into a DM_NODE_DECLARATIONS. */
const struct dm_node *parser_parse_parameters(const struct parser_input *input, GError **error);
/* Parses what follows the name of a var into a DM_NODE_VAR. The strings of `head` are borrowed. */
const struct dm_node *parser_parse_var(const struct parser_input *input, const struct var_head *head, GError **error);

/* Returns the enum dm_node_flag for a keyword such as `static` or `const`, or 0. */
uint16_t parser_get_var_flag(const struct token *token);
