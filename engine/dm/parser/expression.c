/* Parses expressions, by precedence climbing. */
#include "engine/dm/parser/parser_private.h"

struct infix_operator {
    enum dm_operator operator;
    int precedence; /* 0 if the token is not such an operator */
};

static struct dm_node *parse_conditional(struct parser *parser);

/* In DM, < has higher precedence than <<. */
static struct infix_operator get_infix_operator(uint32_t symbol)
{
    static const struct {
        uint32_t symbol;
        struct infix_operator infix;
    } operators[] = {
        {SYMBOL('|', '|'), {DM_OP_OR, 1}},
        {SYMBOL('&', '&'), {DM_OP_AND, 2}},
        {'|', {DM_OP_BIT_OR, 3}},
        {'^', {DM_OP_BIT_XOR, 4}},
        {'&', {DM_OP_BIT_AND, 5}},
        {SYMBOL('=', '='), {DM_OP_EQUAL, 6}},
        {SYMBOL('!', '='), {DM_OP_NOT_EQUAL, 6}},
        {SYMBOL('<', '>'), {DM_OP_NOT_EQUAL, 6}},
        {SYMBOL('~', '='), {DM_OP_EQUIVALENT, 6}},
        {SYMBOL('~', '!'), {DM_OP_NOT_EQUIVALENT, 6}},
        {SYMBOL('<', '<'), {DM_OP_SHIFT_LEFT, 7}},
        {SYMBOL('>', '>'), {DM_OP_SHIFT_RIGHT, 7}},
        {'<', {DM_OP_LESS, 8}},
        {'>', {DM_OP_GREATER, 8}},
        {SYMBOL('<', '='), {DM_OP_LESS_EQUAL, 8}},
        {SYMBOL('>', '='), {DM_OP_GREATER_EQUAL, 8}},
        {SYMBOL('<', '=', '>'), {DM_OP_COMPARE, 8}},
        {'+', {DM_OP_ADD, 9}},
        {'-', {DM_OP_SUBTRACT, 9}},
        {'*', {DM_OP_MULTIPLY, 10}},
        {'/', {DM_OP_DIVIDE, 10}},
        {'%', {DM_OP_MODULO, 10}},
        {SYMBOL('%', '%'), {DM_OP_FLOAT_MODULO, 10}},
        {SYMBOL('*', '*'), {DM_OP_POWER, 11}},
    };
    const bool is_terminator = symbol == 0 || symbol == ')' || symbol == ',' || symbol == '=';
    for (size_t i = 0; !is_terminator && i < G_N_ELEMENTS(operators); i++) {
        if (operators[i].symbol == symbol)
            return operators[i].infix;
    }
    return (struct infix_operator){};
}

/* Returns whether `token` is an assignment operator, and stores the operation that it combines. */
static bool get_assignment_operator(const struct token *token, enum dm_operator *operator)
{
    *operator = token->symbol == SYMBOL(':', '=') ? DM_OP_ASSIGN_INTO : DM_OP_NONE;
    if (token->kind != TOKEN_SYMBOL || token->text[token->length - 1] != '=')
        return false;
    if (token->length > 1 && !*operator)
        *operator = get_infix_operator(token->symbol & ~(0xffU << 8 * (token->length - 1))).operator;
    return token->length == 1 || *operator;
}

/* Records in `node`, whose tokens start at `first` and have all been consumed, the macro that they are
 * the expansion of. */
static struct dm_node *tag_macro(const struct parser *parser, const struct token *first, struct dm_node *node)
{
    if (first->macro_name && first->expansion_length == (size_t)(parser->token - first))
        node->macro_name = parser_store_text(parser, first->macro_name, strlen(first->macro_name));
    return node;
}

static struct dm_node *set_operator(struct dm_node *node, enum dm_operator operator)
{
    node->operator = operator;
    return node;
}

static bool is_adjacent_name(const struct token *token)
{
    return token->kind == TOKEN_IDENTIFIER && !token->has_leading_space;
}

static bool is_name(const struct dm_node *node, const char *name)
{
    return node->kind == DM_NODE_NAME && strcmp(node->text, name) == 0;
}

uint16_t parse_as_clause(struct parser *parser)
{
    static const char *const names[] = {"mob",  "obj",  "text", "num",   "file",    "turf",     "key",
                                        "null", "area", "icon", "sound", "message", "anything", "color"};
    if (!parser_accept_keyword(parser, "as"))
        return 0;
    const bool has_parentheses = parser_accept_symbol(parser, '(');
    unsigned flags = 0;
    do {
        if (has_parentheses && token_is_symbol(parser->token, ')'))
            break;
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
            flags |= (unsigned)token_is_identifier(parser->token, names[i]) << i;
        if (token_is_identifier(parser->token, "password") || token_is_identifier(parser->token, "command_text"))
            flags |= DM_AS_TEXT;
        if (token_is_identifier(parser->token, "movable") || token_is_identifier(parser->token, "atom"))
            flags |= DM_AS_MOB | DM_AS_OBJ | (parser->token->text[0] == 'a' ? DM_AS_TURF | DM_AS_AREA : 0);
        parser_accept_symbol(parser, '/');
        do
            parser_expect_name(parser);
        while (parser_accept_symbol(parser, '/'));
    } while (parser_accept_symbol(parser, '|'));
    if (has_parentheses)
        parser_expect_symbol(parser, ')');
    return (uint16_t)(has_parentheses && !flags ? DM_AS_ANYTHING : flags);
}

/* Parses an expression inside brackets, where the colons of enclosing conditionals cannot be. */
static struct dm_node *parse_bracketed(struct parser *parser, struct dm_node *(*parse)(struct parser *))
{
    const int open_conditional_count = parser->open_conditional_count;
    parser->open_conditional_count = 0;
    struct dm_node *node = parse(parser);
    parser->open_conditional_count = open_conditional_count;
    return node;
}

static struct dm_node *parse_assignment_suffix(struct parser *parser, const struct token *first, struct dm_node *target)
{
    enum dm_operator operator;
    if (!get_assignment_operator(parser->token, &operator))
        return target;
    parser->token++;
    return set_operator(CREATE_NODE(parser, DM_NODE_ASSIGN, first, target, parse_assignment(parser)), operator);
}

static struct dm_node *parse_in_suffix(struct parser *parser, const struct token *first, struct dm_node *left)
{
    while (parser_accept_keyword(parser, "in")) {
        const struct token *right_first = parser->token;
        const struct dm_node *right = parse_range_suffix(parser, right_first, parse_assignment(parser));
        left =
            tag_macro(parser, first, set_operator(CREATE_NODE(parser, DM_NODE_BINARY, first, left, right), DM_OP_IN));
    }
    return left;
}

/* In an argument, `key = a in b` assigns the result of `in`. */
static struct dm_node *parse_argument(struct parser *parser)
{
    const struct token *first = parser->token;
    parser_enter_nesting(parser);
    struct dm_node *node = parse_conditional(parser);
    if (parser_accept_symbol(parser, '='))
        node = CREATE_NODE(parser, DM_NODE_ASSIGN, first, node, parse_expression(parser));
    else
        node = parse_in_suffix(parser, first, parse_assignment_suffix(parser, first, node));
    parser->depth--;
    parse_as_clause(parser);
    return node;
}

/* Pushes each argument in the parentheses that are next. A trailing comma adds no argument. */
static void parse_arguments(struct parser *parser, bool allows_weights)
{
    parser->token++;
    while (!token_is_symbol(parser->token, ')') && !parser->error) {
        const struct token *first = parser->token;
        struct dm_node *argument = token_is_symbol(first, ',') ? nullptr : parse_bracketed(parser, parse_argument);
        /* A semicolon or a line break follows a weight. */
        if (allows_weights && !token_is_symbol(parser->token, ',') && !token_is_symbol(parser->token, ')')) {
            parser_accept_symbol(parser, ';');
            argument = CREATE_NODE(parser, DM_NODE_WEIGHTED, first, argument, parse_bracketed(parser, parse_argument));
        }
        g_ptr_array_add(parser->stack, argument);
        if (!parser_accept_symbol(parser, ',') && !parser_accept_symbol(parser, ';'))
            break;
    }
    parser_expect_symbol(parser, ')');
}

static struct dm_node *parse_modified_type(struct parser *parser, const struct token *first, struct dm_node *path)
{
    const guint base = parser->stack->len;
    g_ptr_array_add(parser->stack, path);
    while (!token_is_symbol(parser->token, '}') && parser->token->kind != TOKEN_END) {
        const struct token *name = parser->token;
        if (name->kind == TOKEN_LINE || token_is_symbol(name, ';') || token_is_symbol(name, ',')) {
            parser->token++;
            continue;
        }
        const struct dm_node *target = parser_create_leaf(parser, DM_NODE_NAME, name, parser_expect_name(parser));
        parser_expect_symbol(parser, '=');
        const struct dm_node *value = parse_bracketed(parser, parse_expression);
        g_ptr_array_add(parser->stack, CREATE_NODE(parser, DM_NODE_ASSIGN, name, target, value));
    }
    parser_expect_symbol(parser, '}');
    return parser_pop_node(parser, DM_NODE_MODIFIED_TYPE, first, base);
}

static bool is_path_separator(const struct token *token)
{
    return token_is_symbol(token, '/') || token_is_symbol(token, '.');
}

/* Starts at a /, . or :. Repeated and trailing separators, which macros produce, are dropped. */
static struct dm_node *parse_path(struct parser *parser)
{
    const struct token *first = parser->token;
    GString *text = g_string_truncate(parser->scratch, 0);
    size_t length = 0;
    do {
        const struct token *separator = parser->token++;
        if (text->len == 0 || text->str[text->len - 1] != '/')
            g_string_append_c(text, separator->text[0]);
        const struct token *name = parser->token;
        if ((name->kind == TOKEN_IDENTIFIER || name->kind == TOKEN_NUMBER) && !name->has_leading_space)
            length = g_string_append_len(text, parser->token++->text, name->length)->len;
    } while (is_path_separator(parser->token) && !parser->token->has_leading_space);
    if (length == 0)
        return parser_fail(parser, "a value is missing");
    struct dm_node *path =
        parser_create_leaf(parser, DM_NODE_PATH, first, parser_store_text(parser, text->str, length));
    return parser_accept_symbol(parser, '{') ? parse_modified_type(parser, first, path) : path;
}

static struct dm_node *parse_parenthesized(struct parser *parser)
{
    const struct token *opening = parser->token++;
    if (parser_accept_symbol(parser, ')'))
        return parser->input->is_constant ? parser_fail(parser, "a value is missing")
                                          : parser_create_leaf(parser, DM_NODE_NULL, opening, nullptr);
    struct dm_node *node = parse_range_suffix(parser, opening, parse_bracketed(parser, parse_expression));
    parse_as_clause(parser);
    parser_expect_symbol(parser, ')');
    node->flags |= DM_FLAG_PARENTHESIZED;
    return node;
}

static struct dm_node *parse_symbol_primary(struct parser *parser)
{
    const struct token *first = parser->token;
    struct dm_node *node = nullptr;
    switch (first->symbol) {
    case '(':
        return parse_parenthesized(parser);
    case '/':
        return parse_path(parser);
    case '.':
        if (is_adjacent_name(first + 1) && !token_is_identifier(first + 1, "in"))
            return parse_path(parser);
        return parser_create_leaf(parser, DM_NODE_RESULT, parser->token++, nullptr);
    case ':':
        return is_adjacent_name(first + 1) ? parse_path(parser) : parser_fail_expected(parser, "a value");
    case SYMBOL('.', '.'):
        node = parser_create_leaf(parser, DM_NODE_PARENT, parser->token++, nullptr);
        return token_is_symbol(parser->token, '(') ? node : CREATE_NODE(parser, DM_NODE_CALL, first, node);
    case SYMBOL(':', ':'):
        node = CREATE_NODE(parser, DM_NODE_SCOPE, parser->token++, nullptr);
        node->text = parser_expect_name(parser);
        return node;
    default:
        return parser_fail_expected(parser, "a value");
    }
}

static struct dm_node *parse_primary(struct parser *parser)
{
    const struct token *first = parser->token;
    switch (first->kind) {
    case TOKEN_IDENTIFIER:
        if (parser_accept_keyword(parser, "null"))
            return parser_create_leaf(parser, DM_NODE_NULL, first, nullptr);
        return parser_create_leaf(parser, DM_NODE_NAME, first, parser_expect_name(parser));
    case TOKEN_NUMBER:
        return parse_number(parser);
    case TOKEN_STRING:
    case TOKEN_STRING_START:
        return parse_bracketed(parser, parse_string);
    case TOKEN_RESOURCE:
        return parse_resource(parser);
    default:
        return parse_symbol_primary(parser);
    }
}

/* Returns whether `token` is a colon that has the spacing of a member access. */
static bool is_member_colon(const struct token *token)
{
    return token_is_symbol(token, ':') && !token->has_leading_space && is_adjacent_name(token + 1);
}

/* Parses one member access or index of `object`. Returns null if none is next. */
static struct dm_node *parse_access(struct parser *parser, const struct token *first, const struct dm_node *object)
{
    const struct token *token = parser->token;
    const bool is_safe_index = token_is_symbol(token, '?') && token_is_symbol(token + 1, '[');
    if (is_safe_index || token_is_symbol(token, '[')) {
        parser->token += 1 + is_safe_index;
        struct dm_node *node =
            CREATE_NODE(parser, DM_NODE_INDEX, first, object, parse_bracketed(parser, parse_expression));
        parser_expect_symbol(parser, ']');
        node->flags = is_safe_index ? DM_FLAG_SAFE : 0;
        return node;
    }
    const bool is_safe = token->symbol == SYMBOL('?', '.') || token->symbol == SYMBOL('?', ':');
    const bool is_scope = token->symbol == SYMBOL(':', ':');
    if (!is_safe && !is_scope && !is_member_colon(token) &&
        !(token_is_symbol(token, '.') && token[1].kind == TOKEN_IDENTIFIER))
        return nullptr;
    parser->token++;
    struct dm_node *node = CREATE_NODE(parser, is_scope ? DM_NODE_SCOPE : DM_NODE_MEMBER, first, object);
    node->text = parser_expect_name(parser);
    const bool is_untyped = !is_scope && token->text[is_safe] == ':';
    node->flags = (uint16_t)((is_safe ? DM_FLAG_SAFE : 0) | (is_untyped ? DM_FLAG_UNTYPED : 0));
    return node;
}

/* Returns whether the parentheses at `token` are followed by others, as in `new (type)(arguments)`. */
static bool is_parenthesized_type(const struct token *token)
{
    int depth = 0;
    do
        depth += token_is_symbol(token, '(') - token_is_symbol(token, ')');
    while (token++->kind != TOKEN_END && depth > 0);
    return token_is_symbol(token, '(');
}

static bool is_type_operand(const struct token *token)
{
    if (token->kind == TOKEN_IDENTIFIER)
        return !token_is_identifier(token, "in") && !token_is_identifier(token, "else") &&
               !token_is_identifier(token, "as");
    if (token_is_symbol(token, '('))
        return is_parenthesized_type(token);
    return token->kind == TOKEN_STRING || token->kind == TOKEN_STRING_START || is_path_separator(token) ||
           token->symbol == SYMBOL(':', ':') || (token_is_symbol(token, ':') && is_adjacent_name(token + 1));
}

static struct dm_node *parse_new(struct parser *parser)
{
    const struct token *first = parser->token++;
    const struct token *type_first = parser->token;
    struct dm_node *type = is_type_operand(type_first) ? parse_primary(parser) : nullptr;
    for (struct dm_node *access; type && (access = parse_access(parser, type_first, type));)
        type = access;
    const guint base = parser->stack->len;
    g_ptr_array_add(parser->stack, type ? tag_macro(parser, type_first, type) : nullptr);
    const bool has_argument_list = token_is_symbol(parser->token, '(');
    if (has_argument_list)
        parse_arguments(parser, false);
    struct dm_node *node = parser_pop_node(parser, DM_NODE_NEW, first, base);
    node->flags |= has_argument_list ? DM_FLAG_HAS_ARGUMENT_LIST : 0;
    return node;
}

/* `as` and `in` after input() and locate() are parts of the call, whatever operator precedes it. */
static struct dm_node *parse_call(struct parser *parser, const struct token *first, struct dm_node *callee)
{
    const guint base = parser->stack->len;
    g_ptr_array_add(parser->stack, callee);
    parse_arguments(parser, is_name(callee, "pick"));
    struct dm_node *node = parser_pop_node(parser, DM_NODE_CALL, first, base);
    const bool is_input = is_name(callee, "input");
    if (!is_input && !is_name(callee, "locate"))
        return node;
    uint16_t as_flags = parse_as_clause(parser);
    const struct dm_node *container = nullptr;
    if (parser_accept_keyword(parser, "in")) {
        const struct token *container_first = parser->token;
        parser_enter_nesting(parser);
        container = parse_range_suffix(parser, container_first, parse_conditional(parser));
        parser->depth--;
        as_flags |= is_input ? parse_as_clause(parser) : 0;
    }
    if (as_flags && is_input) {
        node = CREATE_NODE(parser, DM_NODE_AS, first, node);
        node->as_flags = as_flags;
    }
    return container ? set_operator(CREATE_NODE(parser, DM_NODE_BINARY, first, node, container), DM_OP_IN) : node;
}

static enum dm_operator get_increment_operator(const struct token *token)
{
    return token->symbol == SYMBOL('+', '+')   ? DM_OP_INCREMENT
           : token->symbol == SYMBOL('-', '-') ? DM_OP_DECREMENT
                                               : DM_OP_NONE;
}

static struct dm_node *parse_postfix(struct parser *parser)
{
    const struct token *first = parser->token;
    struct dm_node *node = token_is_identifier(first, "new") ? parse_new(parser) : parse_primary(parser);
    while (tag_macro(parser, first, node), parser->token->kind == TOKEN_SYMBOL) {
        const enum dm_operator increment = get_increment_operator(parser->token);
        struct dm_node *outer = nullptr;
        if (increment && (parser->input->is_constant || parser->token[1].kind == TOKEN_NUMBER)) {
            /* `a--1` is a subtraction, and its two signs cancel. */
            parser->token->symbol = '+';
            break;
        }
        if (token_is_symbol(parser->token, '(')) {
            outer = parse_call(parser, first, node);
        } else if (increment) {
            parser->token++;
            outer = set_operator(CREATE_NODE(parser, DM_NODE_UNARY, first, node), increment);
            outer->flags = DM_FLAG_POSTFIX;
        } else {
            outer = parse_access(parser, first, node);
        }
        if (!outer) {
            /* BYOND ignores a period at the end of a line. */
            parser->token += token_is_symbol(parser->token, '.') && parser->token[1].kind <= TOKEN_LINE &&
                             !parser->input->is_constant;
            break;
        }
        node = outer;
    }
    return node;
}

static enum dm_operator get_prefix_operator(const struct token *token)
{
    switch (token->symbol) {
    case '!':
        return DM_OP_NOT;
    case '-':
        return DM_OP_NEGATE;
    case '+':
        return DM_OP_ADD;
    case '~':
        return DM_OP_BIT_NOT;
    case '&':
        return DM_OP_ADDRESS;
    case '*':
        return DM_OP_DEREFERENCE;
    default:
        return get_increment_operator(token);
    }
}

/* Where an operand is expected, splits the next token if it is two operators: `~!a`, `**a` or `--1`. */
static enum dm_operator accept_prefix_operator(struct parser *parser)
{
    struct token *token = parser->token;
    const bool precedes_constant = parser->input->is_constant || token[1].kind == TOKEN_NUMBER;
    if (token->symbol == SYMBOL('~', '!') || token->symbol == SYMBOL('*', '*') ||
        (get_increment_operator(token) && precedes_constant)) {
        const struct token half = {.symbol = token->symbol & 0xff};
        token->symbol >>= 8;
        return get_prefix_operator(&half);
    }
    const enum dm_operator operator = get_prefix_operator(token);
    parser->token += operator != DM_OP_NONE;
    return operator;
}

static struct dm_node *parse_unary(struct parser *parser)
{
    const struct token *first = parser->token;
    const enum dm_operator operator = first->kind == TOKEN_SYMBOL ? accept_prefix_operator(parser) : DM_OP_NONE;
    if (!operator)
        return parse_postfix(parser);
    parser_enter_nesting(parser);
    struct dm_node *node = parse_unary(parser);
    parser->depth--;
    if (operator != DM_OP_ADD)
        node = set_operator(CREATE_NODE(parser, DM_NODE_UNARY, first, node), operator);
    return tag_macro(parser, first, node);
}

static struct dm_node *parse_binary(struct parser *parser, int min_precedence)
{
    const struct token *first = parser->token;
    struct dm_node *left = parse_unary(parser);
    for (struct infix_operator infix;
         (infix = get_infix_operator(parser->token->symbol)).precedence >= min_precedence;) {
        parser->token++;
        const struct dm_node *right = parse_binary(parser, infix.precedence + 1);
        left = tag_macro(parser, first,
                         set_operator(CREATE_NODE(parser, DM_NODE_BINARY, first, left, right), infix.operator));
    }
    return left;
}

/* Returns the next colon from `token` on that is outside brackets and before the end of the expression
 * or the next conditional; or null. */
static struct token *find_colon(struct token *token)
{
    for (int depth = 0; token->kind > TOKEN_LINE; token++) {
        depth +=
            token_get_nesting_delta(token) + (token->kind == TOKEN_STRING_START) - (token->kind == TOKEN_STRING_END);
        if (depth > 0)
            continue;
        if (token_is_symbol(token, ':'))
            return token;
        if (depth < 0 || token->kind == TOKEN_STRING_MIDDLE || token_is_symbol(token, ',') ||
            token_is_symbol(token, ';') || (token_is_symbol(token, '?') && !token_is_symbol(token + 1, '[')))
            break;
    }
    return nullptr;
}

/* In `a ? b:c:d`, each colon could be a member access. If too few colons have spaces to complete the open
 * conditionals, gives a space to the first that follows no name, or else to the last ones. */
static void mark_conditional_colon(const struct parser *parser)
{
    int missing_count = parser->open_conditional_count;
    int candidate_count = 0;
    bool follows_spaced_colon = false;
    for (struct token *colon = find_colon(parser->token); colon && missing_count > 0; colon = find_colon(colon + 1)) {
        missing_count -= !is_member_colon(colon);
        follows_spaced_colon |= !is_member_colon(colon);
        candidate_count += !follows_spaced_colon;
    }
    for (struct token *colon = parser->token - 1; missing_count > 0 && candidate_count > 0; candidate_count--) {
        colon = find_colon(colon + 1);
        if (candidate_count <= missing_count || colon[-1].kind != TOKEN_IDENTIFIER) {
            colon->has_leading_space = true;
            missing_count--;
        }
    }
}

static struct dm_node *parse_conditional(struct parser *parser)
{
    const struct token *first = parser->token;
    struct dm_node *condition = parse_binary(parser, 1);
    if (!parser_accept_symbol(parser, '?'))
        return condition;
    parser->open_conditional_count++;
    mark_conditional_colon(parser);
    const struct dm_node *if_true = parse_expression(parser);
    parser->open_conditional_count--;
    if (!parser_accept_symbol(parser, ':'))
        parser_fail_expected(parser, "the : of a ?:");
    const struct dm_node *if_false = parse_assignment(parser);
    return tag_macro(parser, first, CREATE_NODE(parser, DM_NODE_TERNARY, first, condition, if_true, if_false));
}

struct dm_node *parse_assignment(struct parser *parser)
{
    parser_enter_nesting(parser);
    const struct token *first = parser->token;
    struct dm_node *node = parse_assignment_suffix(parser, first, parse_conditional(parser));
    parser->depth--;
    return node;
}

struct dm_node *parse_range_suffix(struct parser *parser, const struct token *first, struct dm_node *from)
{
    if (!parser_accept_keyword(parser, "to"))
        return from;
    const struct dm_node *to = parse_assignment(parser);
    const struct dm_node *step = parser_accept_keyword(parser, "step") ? parse_assignment(parser) : nullptr;
    return CREATE_NODE(parser, DM_NODE_RANGE, first, from, to, step);
}

struct dm_node *parse_expression(struct parser *parser)
{
    const struct token *first = parser->token;
    return parse_in_suffix(parser, first, parse_assignment(parser));
}

const struct dm_node *parser_parse_expression(const struct parser_input *input, GError **error)
{
    struct parser parser;
    parser_init(&parser, input);
    return parser_finish(&parser, parse_expression(&parser), error);
}
