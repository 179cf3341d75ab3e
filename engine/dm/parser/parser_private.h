/* The state and the primitives that the expression and statement parsers share.
 *
 * The first error is recorded, and moves the parser to the end of its tokens. Every function then
 * returns a placeholder, so that callers need not check for failure. */
#pragma once

#include "engine/dm/parser/parser.h"

struct parser {
    const struct parser_input *input;
    struct token *token; /* the next one */
    struct token *end;   /* a TOKEN_END, which is followed by two more */
    GPtrArray *stack;    /* the children of the unfinished nodes */
    GString *scratch;
    GError *error;
    const char *break_label; /* the target of a plain `break` in a C-style switch, or null */
    uint32_t indent;         /* of the current line */
    uint32_t label_count;    /* generated labels */
    int depth;
    int open_conditional_count; /* the ?: expressions inside the innermost bracket that await their colon */
    bool is_in_inline_if;       /* the statement follows an `if` on the same line */
};

void parser_init(struct parser *parser, const struct parser_input *input);
/* Frees the state of `parser`. Returns `node`, or null if there was an error or tokens remain. */
const struct dm_node *parser_finish(struct parser *parser, const struct dm_node *node, GError **error);

/* These record an error at the next token, and return a placeholder. */
struct dm_node *parser_fail(struct parser *parser, const char *message);
struct dm_node *parser_fail_expected(struct parser *parser, const char *expected);
/* Increments the nesting depth, which the caller decrements, and fails if it exceeds the limit. */
void parser_enter_nesting(struct parser *parser);

static inline bool parser_accept_symbol(struct parser *parser, uint32_t symbol)
{
    const bool is_next = parser->token->symbol == symbol;
    parser->token += is_next;
    return is_next;
}

static inline bool parser_accept_keyword(struct parser *parser, const char *keyword)
{
    const bool is_next = token_is_identifier(parser->token, keyword);
    parser->token += is_next;
    return is_next;
}

void parser_expect_symbol(struct parser *parser, char symbol);
/* Consumes an identifier, and returns its text. */
const char *parser_expect_name(struct parser *parser);
const char *parser_store_text(const struct parser *parser, const char *text, size_t length);

/* Creates a node at the location of `first`. */
struct dm_node *parser_create_node(struct parser *parser, enum dm_node_kind kind, const struct token *first,
                                   size_t child_count, const struct dm_node *const *children);
#define CREATE_NODE(parser, kind, first, ...)                                                        \
    parser_create_node(parser, kind, first, G_N_ELEMENTS(((const struct dm_node *[]){__VA_ARGS__})), \
                       (const struct dm_node *[]){__VA_ARGS__})
struct dm_node *parser_create_leaf(struct parser *parser, enum dm_node_kind kind, const struct token *first,
                                   const char *text);
/* Like parser_create_node, but pops the children from index `base` of the stack onward. */
struct dm_node *parser_pop_node(struct parser *parser, enum dm_node_kind kind, const struct token *first, guint base);

/* expression.c */
struct dm_node *parse_expression(struct parser *parser);
/* Parses an expression that has no `in` outside of brackets. */
struct dm_node *parse_assignment(struct parser *parser);
/* Returns a DM_NODE_RANGE from `from`, which starts at `first`, if `to` is next; otherwise `from`. */
struct dm_node *parse_range_suffix(struct parser *parser, const struct token *first, struct dm_node *from);
/* Parses `as` and its types if they are next. Returns the enum dm_as_flag values. */
uint16_t parse_as_clause(struct parser *parser);

/* literal.c */
struct dm_node *parse_number(struct parser *parser);
struct dm_node *parse_resource(struct parser *parser);
/* Parses a TOKEN_STRING, or the pieces and expressions from a TOKEN_STRING_START. */
struct dm_node *parse_string(struct parser *parser);

/* var.c */
/* Parses a `var` statement into a DM_NODE_DECLARATIONS. */
struct dm_node *parse_var_statement(struct parser *parser);
/* Parses one DM_NODE_VAR, whose value ends before any `in`. The keyword `var` is optional. */
struct dm_node *parse_single_var(struct parser *parser);

/* statement.c */
/* Parses one statement, and pushes its nodes. It is a `parse_item` for parse_block_items. */
void push_statement(struct parser *parser, void *context);
/* Parses an expression in parentheses. */
struct dm_node *parse_condition(struct parser *parser);
/* Parses the statements that a header such as `while(x)` controls. */
struct dm_node *parse_controlled_block(struct parser *parser);
/* Calls `parse_item` for each item of the braced or indented block that is next, if there is one. */
void parse_block_items(struct parser *parser, void (*parse_item)(struct parser *parser, void *context), void *context);
bool parser_is_at_statement_end(const struct parser *parser);

/* control.c */
struct dm_node *parse_loop_body(struct parser *parser);
/* These two start at their keywords. */
struct dm_node *parse_for(struct parser *parser);
struct dm_node *parse_switch(struct parser *parser);
