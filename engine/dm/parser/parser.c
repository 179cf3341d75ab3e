#include "engine/base/limits.h"
#include "engine/dm/parser/parser_private.h"

/* Removes the line breaks that are inside parentheses or brackets, and those of empty lines. */
static void remove_insignificant_lines(GArray *array)
{
    struct token *tokens = (struct token *)array->data;
    guint count = 0;
    int depth = 0;
    for (guint i = 0; i < array->len; i++) {
        const uint32_t symbol = tokens[i].symbol;
        depth += (symbol == '(' || symbol == '[') - (symbol == ')' || symbol == ']');
        const bool is_last = i + 1 == array->len;
        if (tokens[i].kind != TOKEN_LINE || (depth <= 0 && !is_last && tokens[i + 1].kind != TOKEN_LINE))
            tokens[count++] = tokens[i];
        else if (!is_last)
            tokens[i + 1].has_leading_space = true;
    }
    g_array_set_size(array, count);
}

void parser_init(struct parser *parser, const struct parser_input *input)
{
    GArray *tokens = input->tokens;
    remove_insignificant_lines(tokens);
    const guint count = tokens->len;
    const struct token end = {
        .text = "", .location = count ? g_array_index(tokens, struct token, count - 1).location : input->location};
    g_array_append_vals(tokens, (struct token[]){end, end, end}, 3);
    *parser = (struct parser){.input = input,
                              .token = (struct token *)tokens->data,
                              .end = &g_array_index(tokens, struct token, count),
                              .stack = g_ptr_array_new(),
                              .scratch = g_string_new(nullptr)};
}

const struct dm_node *parser_finish(struct parser *parser, const struct dm_node *node, GError **error)
{
    if (parser->token->kind == TOKEN_ERROR)
        parser_fail(parser, parser->token->text);
    else if (parser->token != parser->end)
        parser_fail(parser, "unexpected text after the end of the value");
    g_ptr_array_unref(parser->stack);
    g_string_free(parser->scratch, TRUE);
    if (!parser->error)
        return node;
    g_propagate_error(error, parser->error);
    return nullptr;
}

static struct source_location get_error_location(const struct parser *parser)
{
    /* A line token has the location of the next line. */
    const bool is_line_end = parser->token->kind == TOKEN_LINE && (char *)parser->token > parser->input->tokens->data;
    const struct source_location location = parser->token[-is_line_end].location;
    return parser->input->is_constant ? NO_LOCATION : location;
}

struct dm_node *parser_fail(struct parser *parser, const char *message)
{
    if (!parser->error)
        error_set_at(&parser->error, get_error_location(parser), "%s", message);
    parser->token = parser->end;
    return parser_create_leaf(parser, DM_NODE_NULL, parser->token, "");
}

struct dm_node *parser_fail_expected(struct parser *parser, const char *expected)
{
    enum { MAX_QUOTED_LENGTH = 40 };
    const struct token *token = parser->token;
    if (token->kind == TOKEN_ERROR || parser->error)
        return parser_fail(parser, token->text);
    g_autofree char *quoted = g_utf8_make_valid(token->text, MIN(token->length, MAX_QUOTED_LENGTH));
    g_autofree char *message = token->kind <= TOKEN_LINE ? g_strdup_printf("%s is missing", expected)
                                                         : g_strdup_printf("expected %s, not `%s`", expected, quoted);
    return parser_fail(parser, message);
}

void parser_enter_nesting(struct parser *parser)
{
    if (parser->depth++ > LIMIT_NESTING)
        parser_fail(parser, "the code is nested too deeply; the limit is 256 levels");
}

void parser_expect_symbol(struct parser *parser, char symbol)
{
    if (!parser_accept_symbol(parser, (uint32_t)symbol))
        parser_fail_expected(parser, (char[]){'a', ' ', symbol, '\0'});
}

const char *parser_store_text(const struct parser *parser, const char *text, size_t length)
{
    const struct parser_input *input = parser->input;
    return input->pool ? intern_string_len(input->pool, text, length) : arena_strndup(input->arena, text, length);
}

const char *parser_expect_name(struct parser *parser)
{
    if (parser->token->kind != TOKEN_IDENTIFIER)
        return parser_fail_expected(parser, "a name")->text;
    const struct token *name = parser->token++;
    return parser_store_text(parser, name->text, name->length);
}

struct dm_node *parser_create_leaf(struct parser *parser, enum dm_node_kind kind, const struct token *first,
                                   const char *text)
{
    const struct dm_node node = {.kind = kind, .height = 1, .text = text, .location = first->location};
    return arena_memdup(parser->input->arena, &node, sizeof node);
}

struct dm_node *parser_create_node(struct parser *parser, enum dm_node_kind kind, const struct token *first,
                                   size_t child_count, const struct dm_node *const *children)
{
    struct dm_node *node = arena_alloc(parser->input->arena, sizeof *node + child_count * sizeof(struct dm_node *));
    uint16_t child_height = 0;
    for (size_t i = 0; i < child_count; i++) {
        node->children[i] = children[i];
        if (children[i])
            child_height = MAX(child_height, children[i]->height);
    }
    node->kind = kind;
    node->child_count = (uint32_t)child_count;
    node->location = first->location;
    node->height = (uint16_t)MIN(child_height + 1, DM_MAX_TREE_HEIGHT);
    if (child_height == DM_MAX_TREE_HEIGHT && !parser->input->is_constant)
        parser_fail(parser, "this chain of operators or `else if` branches exceeds the limit of 2000");
    return node;
}

struct dm_node *parser_pop_node(struct parser *parser, enum dm_node_kind kind, const struct token *first, guint base)
{
    GPtrArray *stack = parser->stack;
    const size_t count = stack->len - base;
    struct dm_node *node = parser_create_node(parser, kind, first, count,
                                              count ? (const struct dm_node *const *)stack->pdata + base : nullptr);
    g_ptr_array_set_size(stack, (gint)base);
    return node;
}
