/* Parses statements, and the blocks that indentation and braces form. */
#include "engine/dm/parser/parser_private.h"

/* Returns whether `token` continues an enclosing `if` or `try`. */
static bool is_continuation_keyword(const struct token *token)
{
    return token_is_identifier(token, "else") || token_is_identifier(token, "catch");
}

bool parser_is_at_statement_end(const struct parser *parser)
{
    const struct token *token = parser->token;
    return token->kind <= TOKEN_LINE || token_is_symbol(token, ';') || token_is_symbol(token, '}') ||
           is_continuation_keyword(token);
}

/* Parses items until a closing brace, the end, or a line whose indentation is below `min_indent`. */
static void parse_items(struct parser *parser, uint32_t min_indent, void (*parse_item)(struct parser *, void *),
                        void *context)
{
    const bool is_in_inline_if = parser->is_in_inline_if;
    parser->is_in_inline_if = false;
    for (const struct token *token; (token = parser->token)->kind != TOKEN_END && !token_is_symbol(token, '}');) {
        if (token->kind == TOKEN_LINE && token->length < min_indent)
            break;
        if (token->kind == TOKEN_LINE)
            parser->indent = token->length;
        if (token->kind == TOKEN_LINE || token_is_symbol(token, ';'))
            parser->token++;
        else
            parse_item(parser, context);
    }
    parser->is_in_inline_if = is_in_inline_if;
}

void parse_block_items(struct parser *parser, void (*parse_item)(struct parser *parser, void *context), void *context)
{
    const uint32_t indent = parser->indent;
    const struct token *token = parser->token;
    if (token->kind == TOKEN_LINE && token->length >= indent && token_is_symbol(token + 1, '{'))
        parser->token++;
    if (parser_accept_symbol(parser, '{')) {
        parse_items(parser, 0, parse_item, context);
        parser_expect_symbol(parser, '}');
    } else if (token->kind == TOKEN_LINE) {
        parse_items(parser, indent + 1, parse_item, context);
    }
    parser->indent = indent;
}

struct dm_node *parse_controlled_block(struct parser *parser)
{
    const struct token *first = parser->token;
    const guint base = parser->stack->len;
    /* BYOND ignores a colon, a period or a semicolon after a header. */
    const bool precedes_line = first[1].kind == TOKEN_LINE;
    if (token_is_symbol(first, ':') || (token_is_symbol(first, ';') && precedes_line) ||
        (token_is_symbol(first, '.') && (precedes_line || token_is_symbol(first + 1, '.'))))
        parser->token++;
    const bool is_inline = !parser_is_at_statement_end(parser) && !token_is_symbol(parser->token, '{');
    if (is_inline)
        push_statement(parser, nullptr);
    const struct token *next = parser->token;
    if (!is_inline || (next->kind == TOKEN_LINE && next->length > parser->indent && !is_continuation_keyword(next + 1)))
        parse_block_items(parser, push_statement, nullptr);
    return parser_pop_node(parser, DM_NODE_BLOCK, first, base);
}

/* Consumes `keyword` if it follows, after any semicolons, on this line or on one that is indented by at
 * least `min_indent`. */
static bool accept_continuation(struct parser *parser, const char *keyword, uint32_t min_indent)
{
    struct token *token = parser->token;
    while (token_is_symbol(token, ';') || (token->kind == TOKEN_LINE && token->length >= min_indent))
        token++;
    if (!token_is_identifier(token, keyword))
        return false;
    parser->token = token + 1;
    return true;
}

struct dm_node *parse_condition(struct parser *parser)
{
    parser_expect_symbol(parser, '(');
    struct dm_node *condition = parse_expression(parser);
    parse_as_clause(parser);
    parser_accept_symbol(parser, ';');
    parser_expect_symbol(parser, ')');
    return condition;
}

/* A chain of `else if` is parsed in a loop, so that it does not count as nesting. An `else` on a later
 * line belongs to the first `if` of this one. */
static struct dm_node *parse_if(struct parser *parser)
{
    const bool is_in_inline_if = parser->is_in_inline_if;
    const guint base = parser->stack->len;
    bool has_else = false;
    do {
        g_ptr_array_add(parser->stack, parser->token++);
        g_ptr_array_add(parser->stack, parse_condition(parser));
        parser->is_in_inline_if = true;
        g_ptr_array_add(parser->stack, parse_controlled_block(parser));
        parser->is_in_inline_if = is_in_inline_if;
        has_else = accept_continuation(parser, "else", parser->indent + is_in_inline_if);
    } while (has_else && token_is_identifier(parser->token, "if"));
    struct dm_node *node = has_else ? parse_controlled_block(parser) : nullptr;
    for (guint i = parser->stack->len; i > base; i -= 3) {
        void *const *branch = parser->stack->pdata + i - 3;
        node = CREATE_NODE(parser, DM_NODE_IF, branch[0], branch[1], branch[2], node);
    }
    g_ptr_array_set_size(parser->stack, (gint)base);
    return node;
}

static struct dm_node *parse_while(struct parser *parser)
{
    const struct token *first = parser->token++;
    const struct dm_node *condition = parse_condition(parser);
    return CREATE_NODE(parser, DM_NODE_WHILE, first, condition, parse_loop_body(parser));
}

static struct dm_node *parse_do_while(struct parser *parser)
{
    const struct token *first = parser->token++;
    const struct dm_node *body = parse_loop_body(parser);
    if (!accept_continuation(parser, "while", 0))
        return parser_fail_expected(parser, "the `while` of a `do`");
    return CREATE_NODE(parser, DM_NODE_DO_WHILE, first, parse_condition(parser), body);
}

static struct dm_node *parse_spawn(struct parser *parser)
{
    const struct token *first = parser->token++;
    const struct dm_node *delay = nullptr;
    if (token_is_symbol(parser->token, '(') && token_is_symbol(parser->token + 1, ')'))
        parser->token += 2;
    else if (token_is_symbol(parser->token, '('))
        delay = parse_condition(parser);
    else if (parser->token->kind == TOKEN_NUMBER)
        delay = parse_number(parser);
    /* Without an indented block, BYOND spawns the next statement of the enclosing block. */
    const struct token *next = parser->token;
    if (next->kind == TOKEN_LINE && next->length == parser->indent && !is_continuation_keyword(next + 1))
        parser->token++;
    return CREATE_NODE(parser, DM_NODE_SPAWN, first, delay, parse_controlled_block(parser));
}

static struct dm_node *parse_try(struct parser *parser)
{
    const struct token *first = parser->token++;
    const struct dm_node *body = parse_controlled_block(parser);
    if (!accept_continuation(parser, "catch", parser->indent))
        return CREATE_NODE(parser, DM_NODE_TRY, first, body, nullptr, nullptr);
    const struct dm_node *var = nullptr;
    if (parser_accept_symbol(parser, '(')) {
        var = token_is_symbol(parser->token, ')') ? nullptr : parse_single_var(parser);
        parser_expect_symbol(parser, ')');
    }
    return CREATE_NODE(parser, DM_NODE_TRY, first, body, var, parse_controlled_block(parser));
}

static struct dm_node *parse_return(struct parser *parser)
{
    const struct token *first = parser->token++;
    const struct dm_node *value = parser_is_at_statement_end(parser) ? nullptr : parse_expression(parser);
    parse_as_clause(parser);
    return CREATE_NODE(parser, DM_NODE_RETURN, first, value);
}

/* Parses `break`, `continue` or `goto`. */
static struct dm_node *parse_jump(struct parser *parser)
{
    const struct token *first = parser->token++;
    const enum dm_node_kind kind = first->text[0] == 'b'   ? DM_NODE_BREAK
                                   : first->text[0] == 'c' ? DM_NODE_CONTINUE
                                                           : DM_NODE_GOTO;
    if (kind == DM_NODE_GOTO || !parser_is_at_statement_end(parser)) {
        const bool has_parentheses = parser_accept_symbol(parser, '(');
        const char *label = parser_expect_name(parser);
        if (has_parentheses)
            parser_expect_symbol(parser, ')');
        return parser_create_leaf(parser, kind, first, label);
    }
    const bool leaves_switch = kind == DM_NODE_BREAK && parser->break_label;
    return parser_create_leaf(parser, leaves_switch ? DM_NODE_GOTO : kind, first,
                              leaves_switch ? parser->break_label : nullptr);
}

/* Parses `throw` or `del`. */
static struct dm_node *parse_operand_statement(struct parser *parser)
{
    const struct token *first = parser->token++;
    return CREATE_NODE(parser, first->text[0] == 't' ? DM_NODE_THROW : DM_NODE_DELETE, first, parse_expression(parser));
}

/* The operand of `sleep` needs no parentheses. */
static struct dm_node *parse_sleep(struct parser *parser)
{
    const struct token *first = parser->token;
    if (token_is_symbol(first + 1, '('))
        return parse_expression(parser);
    const struct dm_node *callee = parser_create_leaf(parser, DM_NODE_NAME, first, parser_expect_name(parser));
    if (parser_is_at_statement_end(parser))
        return CREATE_NODE(parser, DM_NODE_CALL, first, callee);
    return CREATE_NODE(parser, DM_NODE_CALL, first, callee, parse_expression(parser));
}

static void push_setting(struct parser *parser, [[maybe_unused]] void *context)
{
    do {
        const struct token *first = parser->token;
        const char *name = parser_expect_name(parser);
        const bool is_in = parser_accept_keyword(parser, "in");
        if (!is_in)
            parser_expect_symbol(parser, '=');
        struct dm_node *node = CREATE_NODE(parser, DM_NODE_SET, first, parse_expression(parser));
        node->text = name;
        node->operator = is_in ? DM_OP_IN : DM_OP_NONE;
        g_ptr_array_add(parser->stack, node);
    } while (parser_accept_symbol(parser, ','));
}

static void push_settings(struct parser *parser)
{
    parser->token++;
    parser_accept_symbol(parser, '/');
    if (parser->token->kind == TOKEN_IDENTIFIER)
        push_setting(parser, nullptr);
    else
        parse_block_items(parser, push_setting, nullptr);
}

/* A label is `name:`, `:name`, or a name alone that has an indented block. */
static bool is_at_label(const struct parser *parser)
{
    const struct token *token = parser->token;
    if (token_is_symbol(token, ':'))
        return token[1].kind == TOKEN_IDENTIFIER && token[2].kind <= TOKEN_LINE;
    if (token->kind != TOKEN_IDENTIFIER)
        return false;
    if (token_is_symbol(token + 1, ':'))
        return token[2].kind != TOKEN_IDENTIFIER || token[2].has_leading_space;
    return token[1].kind == TOKEN_LINE && token[1].length > parser->indent;
}

static struct dm_node *parse_label(struct parser *parser)
{
    const struct token *first = parser->token;
    parser_accept_symbol(parser, ':');
    const char *name = parser_expect_name(parser);
    const struct dm_node *body = parse_controlled_block(parser);
    struct dm_node *node = CREATE_NODE(parser, DM_NODE_LABEL, first, body->child_count ? body : nullptr);
    node->text = name;
    return node;
}

static struct dm_node *parse_keyword_statement(struct parser *parser)
{
    static const struct {
        const char *keyword;
        struct dm_node *(*parse)(struct parser *parser);
    } statements[] = {
        {"if", parse_if},
        {"var", parse_var_statement},
        {"return", parse_return},
        {"for", parse_for},
        {"while", parse_while},
        {"do", parse_do_while},
        {"switch", parse_switch},
        {"spawn", parse_spawn},
        {"try", parse_try},
        {"break", parse_jump},
        {"continue", parse_jump},
        {"goto", parse_jump},
        {"throw", parse_operand_statement},
        {"del", parse_operand_statement},
        {"sleep", parse_sleep},
    };
    const struct token *token = parser->token;
    if (token->kind != TOKEN_IDENTIFIER || token_is_symbol(token + 1, '='))
        return nullptr;
    for (size_t i = 0; i < G_N_ELEMENTS(statements); i++) {
        if (*statements[i].keyword == *token->text && token_is_identifier(token, statements[i].keyword))
            return statements[i].parse(parser);
    }
    return nullptr;
}

static struct dm_node *parse_other_statement(struct parser *parser)
{
    const struct token *first = parser->token;
    if (is_continuation_keyword(first))
        return parser_fail(parser, first->text[0] == 'e' ? "this `else` has no `if`" : "this `catch` has no `try`");
    if (token_is_symbol(first, '{'))
        return parse_controlled_block(parser);
    if (token_is_symbol(first, '/') && token_is_identifier(first + 1, "var"))
        return parse_var_statement(parser);
    if (parser_accept_symbol(parser, SYMBOL('.', '.', '.')))
        return parser_create_leaf(parser, DM_NODE_BLOCK, first, nullptr);
    if (is_at_label(parser))
        return parse_label(parser);
    struct dm_node *node = parse_expression(parser);
    parse_as_clause(parser);
    return node;
}

static struct dm_node *parse_statement(struct parser *parser)
{
    parser_enter_nesting(parser);
    struct dm_node *node = parse_keyword_statement(parser);
    if (!node)
        node = parse_other_statement(parser);
    parser->depth--;
    /* A comma also separates statements, and nothing need follow a closing brace. */
    if (!parser_is_at_statement_end(parser) && !token_is_symbol(parser->token - 1, '}') &&
        !token_is_identifier(parser->token, "while") && !parser_accept_symbol(parser, ','))
        parser_fail_expected(parser, "the end of the statement");
    return node;
}

void push_statement(struct parser *parser, [[maybe_unused]] void *context)
{
    const struct token *next = parser->token + 1;
    if (token_is_identifier(parser->token, "set") &&
        (next->kind != TOKEN_SYMBOL || token_is_symbol(next, '{') || token_is_symbol(next, '/')))
        push_settings(parser);
    else
        g_ptr_array_add(parser->stack, parse_statement(parser));
}

const struct dm_node *parser_parse_statements(const struct parser_input *input, uint32_t indent, GError **error)
{
    struct parser parser;
    parser_init(&parser, input);
    parser.indent = indent;
    const struct token *first = parser.token;
    parse_items(&parser, 0, push_statement, nullptr);
    if (token_is_symbol(parser.token, '}'))
        parser_fail(&parser, "this } has no matching {");
    return parser_finish(&parser, parser_pop_node(&parser, DM_NODE_BLOCK, first, 0), error);
}
