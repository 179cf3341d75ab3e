/* Parses the declarations of vars and parameters. */
#include "engine/dm/parser/parser_private.h"

uint16_t parser_get_var_flag(const struct token *token)
{
    if (token_is_identifier(token, "static") || token_is_identifier(token, "global"))
        return DM_FLAG_STATIC;
    if (token_is_identifier(token, "const"))
        return DM_FLAG_CONST;
    if (token_is_identifier(token, "tmp"))
        return DM_FLAG_TMP;
    return token_is_identifier(token, "final") ? DM_FLAG_FINAL : 0;
}

static bool accept_separators(struct parser *parser)
{
    const struct token *first = parser->token;
    while (parser_accept_symbol(parser, '/') || parser_accept_symbol(parser, '.') || parser_accept_symbol(parser, ':'))
        continue;
    return parser->token != first;
}

/* Adds the segment `token` to the flags or the type of `head`. */
static void add_segment(struct parser *parser, struct var_head *head, const struct token *token)
{
    const uint16_t flag = parser_get_var_flag(token);
    head->flags |= flag;
    if (flag || token_is_identifier(token, "var"))
        return;
    GString *path = g_string_assign(parser->scratch, head->type_path ? head->type_path : "");
    g_string_append_len(g_string_append_c(path, '/'), token->text, token->length);
    head->type_path = parser_store_text(parser, path->str, path->len);
    enum { MAX_PATH_LENGTH = 4096 };
    if (path->len > MAX_PATH_LENGTH)
        parser_fail(parser, "this type path exceeds the limit of 4096 bytes");
}

/* Consumes a path, adds all its segments but the last to `head`, and returns the last; or null. */
static const struct token *parse_var_path(struct parser *parser, struct var_head *head)
{
    const struct token *last = nullptr;
    accept_separators(parser);
    while (parser->token->kind == TOKEN_IDENTIFIER || (last && parser->token->kind == TOKEN_NUMBER)) {
        const struct token *segment = parser->token++;
        if (last)
            add_segment(parser, head, last);
        last = segment;
        if (!accept_separators(parser) && !token_is_identifier(last, "var"))
            break;
    }
    return last;
}

static struct dm_node *parse_var_suffix(struct parser *parser, const struct var_head *head, bool allows_in)
{
    const struct token position = {.location = head->location};
    const guint base = parser->stack->len;
    const char *type_path = head->type_path;
    g_ptr_array_set_size(parser->stack, (gint)base + 2);
    while (parser_accept_symbol(parser, '[')) {
        type_path = parser_store_text(parser, "/list", strlen("/list"));
        if (!token_is_symbol(parser->token, ']'))
            g_ptr_array_add(parser->stack, parse_expression(parser));
        parser_expect_symbol(parser, ']');
    }
    uint16_t as_flags = parse_as_clause(parser);
    if (parser_accept_symbol(parser, '=')) {
        struct dm_node *value = allows_in ? parse_expression(parser) : parse_assignment(parser);
        parser->stack->pdata[base + 1] = value;
        as_flags |= parse_as_clause(parser);
    }
    parser->stack->pdata[base] = type_path ? parser_create_leaf(parser, DM_NODE_PATH, &position, type_path) : nullptr;
    struct dm_node *node = parser_pop_node(parser, DM_NODE_VAR, &position, base);
    node->text = head->name;
    node->flags = head->flags;
    node->as_flags = as_flags;
    if (node->flags & DM_FLAG_STATIC && parser->input->static_vars)
        g_ptr_array_add(parser->input->static_vars, node);
    return node;
}

static struct dm_node *parse_named_var(struct parser *parser, struct var_head head, const struct token *name,
                                       bool allows_in)
{
    if (!name)
        return parser_fail_expected(parser, "the name of a var");
    head.name = parser_store_text(parser, name->text, name->length);
    head.location = name->location;
    return parse_var_suffix(parser, &head, allows_in);
}

struct dm_node *parse_single_var(struct parser *parser)
{
    struct var_head head = {};
    const struct token *name = parse_var_path(parser, &head);
    return parse_named_var(parser, head, name, false);
}

static bool is_at_block(const struct parser *parser)
{
    const struct token *token = parser->token;
    return token_is_symbol(token, '{') ||
           (token->kind == TOKEN_LINE && (token->length > parser->indent || token_is_symbol(token + 1, '{')));
}

/* Pushes the vars of one item of a `var` block. `context` is the struct var_head of that block. */
static void parse_var_item(struct parser *parser, void *context)
{
    const struct var_head *prefix = context;
    struct var_head head = *prefix;
    const struct token *name = parse_var_path(parser, &head);
    if (name && is_at_block(parser)) {
        add_segment(parser, &head, name);
        parser_enter_nesting(parser);
        parse_block_items(parser, parse_var_item, &head);
        parser->depth--;
        return;
    }
    g_ptr_array_add(parser->stack, parse_named_var(parser, head, name, true));
    while (parser_accept_symbol(parser, ',')) {
        if (parser->token->kind == TOKEN_LINE && parser->token->length > parser->indent)
            parser->token++;
        if (parser_is_at_statement_end(parser))
            break;
        /* A plain name has the type and the modifiers of the var before it. */
        if (parser->token[1].symbol == '/' || token_is_identifier(parser->token, "var"))
            head = *prefix;
        name = parse_var_path(parser, &head);
        g_ptr_array_add(parser->stack, parse_named_var(parser, head, name, true));
    }
}

struct dm_node *parse_var_statement(struct parser *parser)
{
    const struct token *first = parser->token;
    const guint base = parser->stack->len;
    parse_var_item(parser, &(struct var_head){});
    return parser_pop_node(parser, DM_NODE_DECLARATIONS, first, base);
}

const struct dm_node *parser_parse_var(const struct parser_input *input, const struct var_head *head, GError **error)
{
    struct parser parser;
    parser_init(&parser, input);
    return parser_finish(&parser, parse_var_suffix(&parser, head, true), error);
}

/* A parameter has no sizes. Its third child is the list after `in`, from which a verb's argument is chosen. */
static void parse_parameter(struct parser *parser)
{
    const struct token *first = parser->token;
    if (parser_accept_symbol(parser, SYMBOL('.', '.', '.')) || token_is_symbol(first, ','))
        return;
    struct dm_node *parameter = parse_single_var(parser);
    parameter->flags = 0;
    parameter->child_count = MIN(parameter->child_count, 2);
    if (parser_accept_keyword(parser, "in")) {
        const struct dm_node *plain = parameter, *choices = parse_range_suffix(parser, first, parse_expression(parser));
        parameter = CREATE_NODE(parser, DM_NODE_VAR, first, plain->children[0], plain->children[1], choices);
        parameter->text = plain->text;
        parameter->as_flags = plain->as_flags | parse_as_clause(parser);
    }
    g_ptr_array_add(parser->stack, parameter);
}

const struct dm_node *parser_parse_parameters(const struct parser_input *input, GError **error)
{
    struct parser parser;
    parser_init(&parser, input);
    const struct token *first = parser.token;
    parser_expect_symbol(&parser, '(');
    while (!token_is_symbol(parser.token, ')') && !parser.error) {
        parse_parameter(&parser);
        if (!parser_accept_symbol(&parser, ',') && !parser_accept_symbol(&parser, ';'))
            break;
    }
    parser_expect_symbol(&parser, ')');
    return parser_finish(&parser, parser_pop_node(&parser, DM_NODE_DECLARATIONS, first, 0), error);
}
