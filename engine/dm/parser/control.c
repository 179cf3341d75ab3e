/* Parses the forms of `for` and `switch`. */
#include "engine/dm/parser/parser_private.h"

struct dm_node *parse_loop_body(struct parser *parser)
{
    const char *break_label = g_steal_pointer(&parser->break_label);
    struct dm_node *body = parse_controlled_block(parser);
    parser->break_label = break_label;
    return body;
}

/* Counts the semicolons from `token` to the parenthesis that closes the header. */
static int count_semicolons(const struct token *token)
{
    int count = 0;
    for (int depth = 0; depth >= 0 && token->kind != TOKEN_END; token++) {
        depth += token_get_nesting_delta(token);
        count += depth == 0 && token_is_symbol(token, ';');
    }
    return count;
}

static bool is_at_clause_end(const struct parser *parser)
{
    const uint32_t symbol = parser->token->symbol;
    return symbol == ',' || symbol == ';' || symbol == ')';
}

static bool is_at_var(const struct parser *parser)
{
    return token_is_identifier(parser->token + token_is_symbol(parser->token, '/'), "var");
}

static struct dm_node *parse_loop_target(struct parser *parser)
{
    return is_at_var(parser) ? parse_single_var(parser) : parse_assignment(parser);
}

/* Wraps a DM_NODE_VAR, so that it is a statement. */
static struct dm_node *make_statement(struct parser *parser, const struct token *first, struct dm_node *node)
{
    return node && node->kind == DM_NODE_VAR ? CREATE_NODE(parser, DM_NODE_DECLARATIONS, first, node) : node;
}

static struct dm_node *parse_clause_statement(struct parser *parser)
{
    const struct token *first = parser->token;
    if (is_at_clause_end(parser))
        return nullptr;
    return is_at_var(parser) ? make_statement(parser, first, parse_single_var(parser)) : parse_expression(parser);
}

static bool accept_clause_separator(struct parser *parser)
{
    return parser_accept_symbol(parser, ',') || parser_accept_symbol(parser, ';');
}

/* Pushes `statement` and those that commas chain to it, as `#pragma syntax C for` allows. */
static void push_chain(struct parser *parser, struct dm_node *statement, bool has_chains)
{
    for (;; statement = parse_clause_statement(parser)) {
        if (statement)
            g_ptr_array_add(parser->stack, statement);
        const bool is_declaration = statement && statement->kind == DM_NODE_DECLARATIONS;
        if (!(has_chains && parser_accept_symbol(parser, ',')) &&
            !(is_declaration && parser_accept_symbol(parser, SYMBOL('&', '&'))))
            return;
    }
}

/* Starts after the first statement of the header. Several initializers precede the loop in a block. */
static struct dm_node *parse_counted_loop(struct parser *parser, const struct token *first, struct dm_node *initializer,
                                          bool has_chains)
{
    const guint base = parser->stack->len;
    push_chain(parser, initializer, has_chains);
    const bool has_several_initializers = parser->stack->len > base + 1;
    if (!has_several_initializers)
        g_ptr_array_set_size(parser->stack, (gint)base);
    const bool has_condition = accept_clause_separator(parser) && !is_at_clause_end(parser);
    const struct dm_node *condition = has_condition ? parse_expression(parser) : nullptr;
    const guint increment_base = parser->stack->len;
    struct dm_node *increment = accept_clause_separator(parser) ? parse_clause_statement(parser) : nullptr;
    if (has_chains && token_is_symbol(parser->token, ',')) {
        push_chain(parser, increment, true);
        increment = parser_pop_node(parser, DM_NODE_BLOCK, first, increment_base);
    }
    accept_clause_separator(parser);
    parser_expect_symbol(parser, ')');
    struct dm_node *loop = CREATE_NODE(parser, DM_NODE_FOR, first, has_several_initializers ? nullptr : initializer,
                                       condition, increment, parse_loop_body(parser));
    if (!has_several_initializers)
        return loop;
    g_ptr_array_add(parser->stack, loop);
    return parser_pop_node(parser, DM_NODE_BLOCK, first, base);
}

/* Removes the value from `target`, which is `var/x = value` or `x = value`, and returns it; or null. */
static const struct dm_node *take_initial_value(struct dm_node *target, const struct dm_node **bare_target)
{
    *bare_target = target->kind == DM_NODE_ASSIGN ? target->children[0] : target;
    if (target->kind == DM_NODE_VAR)
        return g_steal_pointer(&target->children[1]);
    return target->kind == DM_NODE_ASSIGN ? target->children[1] : nullptr;
}

/* Parses the second target of `for(key, value in list)` if it is next. Like the first, it may be declared. */
static struct dm_node *parse_value_target(struct parser *parser, const struct dm_node *key_target)
{
    if (!token_is_symbol(parser->token, ',') || key_target->kind == DM_NODE_ASSIGN ||
        (key_target->kind == DM_NODE_VAR && key_target->children[1]))
        return nullptr;
    int depth = 0;
    const struct token *token = parser->token + 1;
    for (; depth > 0 ? token->kind != TOKEN_END : !token_is_identifier(token, "in"); token++) {
        depth += token_get_nesting_delta(token);
        if (depth < 0 || token->kind == TOKEN_END || (depth == 0 && (token->symbol == ',' || token->symbol == ';')))
            return nullptr;
    }
    parser->token++;
    return key_target->kind == DM_NODE_VAR ? parse_single_var(parser) : parse_loop_target(parser);
}

/* Parses `in source` or `to end`. Returns null if neither is next. */
static struct dm_node *parse_loop_source(struct parser *parser, struct dm_node *target,
                                         const struct dm_node **bare_target)
{
    const struct token *first = parser->token;
    *bare_target = target;
    if (parser_accept_keyword(parser, "in"))
        return parse_range_suffix(parser, first, parse_expression(parser));
    if (!token_is_identifier(first, "to"))
        return nullptr;
    const struct dm_node *from = take_initial_value(target, bare_target);
    if (!from)
        return parser_fail(parser, "the loop has no initial value before `to`");
    struct dm_node *range = parse_range_suffix(parser, first, target);
    range->children[0] = from;
    return range;
}

struct dm_node *parse_for(struct parser *parser)
{
    const struct token *first = parser->token++;
    parser_expect_symbol(parser, '(');
    const bool has_chains = count_semicolons(parser->token) == 2;
    if (is_at_clause_end(parser))
        return parse_counted_loop(parser, first, nullptr, has_chains);
    struct dm_node *target = parse_loop_target(parser);
    const struct dm_node *value_target = has_chains ? nullptr : parse_value_target(parser, target);
    uint16_t as_flags = parse_as_clause(parser) | target->as_flags;
    const struct dm_node *bare_target = nullptr;
    const struct dm_node *source = parse_loop_source(parser, target, &bare_target);
    as_flags |= parse_as_clause(parser);
    if (source && token_is_symbol(parser->token + 1, ')'))
        accept_clause_separator(parser);
    /* With further clauses, BYOND ignores the source. */
    if (!token_is_symbol(parser->token, ')') || (!source && target->kind == DM_NODE_ASSIGN))
        return parse_counted_loop(parser, first, make_statement(parser, first, target), has_chains);
    parser->token++;
    if (bare_target == target)
        take_initial_value(target, &bare_target);
    struct dm_node *loop =
        CREATE_NODE(parser, DM_NODE_FOR_IN, first, bare_target, value_target, source, parse_loop_body(parser));
    loop->as_flags = as_flags;
    return loop;
}

/* Pushes the comma-separated values and ranges of a case. */
static void push_case_values(struct parser *parser)
{
    do {
        const struct token *first = parser->token;
        if (!token_is_symbol(first, ')') && !token_is_symbol(first, ','))
            g_ptr_array_add(parser->stack, parse_range_suffix(parser, first, parse_expression(parser)));
    } while (parser_accept_symbol(parser, ','));
}

static void push_case(struct parser *parser, [[maybe_unused]] void *context)
{
    const struct token *first = parser->token;
    const guint base = parser->stack->len;
    g_ptr_array_add(parser->stack, nullptr);
    const bool has_values = parser_accept_keyword(parser, "if");
    if (has_values) {
        parser_expect_symbol(parser, '(');
        push_case_values(parser);
        if (parser->stack->len == base + 1)
            g_ptr_array_add(parser->stack, parser_create_leaf(parser, DM_NODE_NULL, first, nullptr));
        parser_expect_symbol(parser, ')');
    } else if (!parser_accept_keyword(parser, "else")) {
        parser_fail_expected(parser, "an `if` or `else` of the switch");
    }
    parser->is_in_inline_if = has_values;
    struct dm_node *body = parse_controlled_block(parser);
    parser->is_in_inline_if = false;
    parser->stack->pdata[base] = body;
    g_ptr_array_add(parser->stack, parser_pop_node(parser, DM_NODE_CASE, first, base));
}

/* Returns a label that no code can name. */
static const char *generate_label(struct parser *parser)
{
    g_string_printf(parser->scratch, "case %u", parser->label_count++);
    return parser_store_text(parser, parser->scratch->str, parser->scratch->len);
}

static struct dm_node *create_label(struct parser *parser, const struct token *first, const char *name)
{
    struct dm_node *node = CREATE_NODE(parser, DM_NODE_LABEL, first, nullptr);
    node->text = name;
    return node;
}

static bool is_c_case(const struct token *token)
{
    return token_is_identifier(token, "case") ||
           (token_is_identifier(token, "default") && token_is_symbol(token + 1, ':'));
}

/* Pushes a statement, or the label of a case. `context` is a GPtrArray that receives the case. */
static void push_c_item(struct parser *parser, void *context)
{
    const struct token *first = parser->token;
    if (!is_c_case(first)) {
        push_statement(parser, nullptr);
        return;
    }
    const char *label = generate_label(parser);
    const guint base = parser->stack->len;
    g_ptr_array_add(parser->stack,
                    CREATE_NODE(parser, DM_NODE_BLOCK, first, parser_create_leaf(parser, DM_NODE_GOTO, first, label)));
    if (parser->token++->text[0] == 'c')
        push_case_values(parser);
    parser_expect_symbol(parser, ':');
    g_ptr_array_add(context, parser_pop_node(parser, DM_NODE_CASE, first, base));
    g_ptr_array_add(parser->stack, create_label(parser, first, label));
}

/* The switch of `#pragma syntax C switch` falls through, so it becomes a block that starts with a
 * DM_NODE_SWITCH of jumps. */
static struct dm_node *parse_c_switch(struct parser *parser, const struct token *first, struct dm_node *value)
{
    const char *break_label = parser->break_label;
    const guint base = parser->stack->len;
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    g_ptr_array_add(children, value);
    parser->break_label = generate_label(parser);
    g_ptr_array_add(parser->stack, nullptr);
    g_ptr_array_add(parser->stack, parser_create_leaf(parser, DM_NODE_GOTO, first, parser->break_label));
    parse_block_items(parser, push_c_item, children);
    g_ptr_array_add(parser->stack, create_label(parser, first, parser->break_label));
    parser->break_label = break_label;
    parser->stack->pdata[base] = parser_create_node(parser, DM_NODE_SWITCH, first, children->len,
                                                    (const struct dm_node *const *)children->pdata);
    return parser_pop_node(parser, DM_NODE_BLOCK, first, base);
}

struct dm_node *parse_switch(struct parser *parser)
{
    const struct token *first = parser->token++;
    struct dm_node *value = parse_condition(parser);
    const struct token *item = parser->token;
    while (item->kind == TOKEN_LINE || token_is_symbol(item, '{'))
        item++;
    if (is_c_case(item))
        return parse_c_switch(parser, first, value);
    const guint base = parser->stack->len;
    g_ptr_array_add(parser->stack, value);
    if (token_is_identifier(parser->token, "if"))
        push_case(parser, nullptr);
    parse_block_items(parser, push_case, nullptr);
    return parser_pop_node(parser, DM_NODE_SWITCH, first, base);
}
