#include "engine/dm/preprocessor/macro_expansion.h"

#include "engine/base/limits.h"

/* The cost of a token in addition to its text length. */
enum { TOKEN_COST = 16 };

struct token_span {
    const struct token *tokens;
    size_t count;
};

/* One invocation of a macro. */
struct macro_invocation {
    struct macro *macro;
    struct token name;
    const struct token_span *arguments; /* one for each parameter */
};

static bool expand_span(struct macro_expander *expander, struct token_span span, GArray *out);

static struct token *get_token(const GArray *tokens, size_t index)
{
    return &g_array_index(tokens, struct token, index);
}

static bool report_limit_error(const struct macro_expander *expander, const char *message, int limit, const char *unit)
{
    const struct token *name = expander->outermost_name;
    return error_set_code(expander->error, ERROR_LIMIT_EXCEEDED, name->location, "the macro %.*s %s %d %s",
                          (int)name->length, name->text, message, limit, unit);
}

static bool add_cost(struct macro_expander *expander, size_t cost)
{
    expander->cost += cost;
    if (expander->depth == 0)
        return true;
    if (expander->cost - expander->cost_before > LIMIT_EXPANSION_BYTES)
        return report_limit_error(expander, "expands past the limit of", LIMIT_EXPANSION_BYTES >> 20, "MiB");
    return expander->cost <= LIMIT_TEXT_BYTES ||
           report_limit_error(expander, "makes the project's expansions exceed the limit of", LIMIT_TEXT_BYTES >> 20,
                              "MiB");
}

static bool emit_token(struct macro_expander *expander, const struct token *token, GArray *out)
{
    g_array_append_vals(out, token, 1);
    return add_cost(expander, TOKEN_COST + (size_t)token->length);
}

static struct macro *find_macro(const struct macro_expander *expander, const struct token *token)
{
    if (token->is_expansion_disabled)
        return nullptr;
    struct macro *macro = expander->ignores_undef ? macro_table_find(expander->macros, token)
                                                  : macro_table_find_defined(expander->macros, token);
    while (macro && expander->version && macro->version > expander->version)
        macro = macro->previous;
    return macro;
}

struct macro *macro_find_callee(const struct macro_expander *expander, const struct token *token)
{
    struct macro *macro = find_macro(expander, token);
    return macro && macro->has_parameters && !macro->is_expanding ? macro : nullptr;
}

static bool emit_stringified(struct macro_expander *expander, struct token_span span, struct source_location location,
                             GArray *out)
{
    g_autoptr(GString) unquoted = g_string_new(nullptr);
    g_autoptr(GString) quoted = g_string_new("\"");
    /* The reference has TOTEXT(SAYTWICE(hi)) produce "hihi", so a call is expanded first. */
    g_autoptr(GArray) expanded = nullptr;
    if (span.count > 1 && macro_find_callee(expander, span.tokens)) {
        expanded = g_array_new(FALSE, FALSE, sizeof(struct token));
        if (!expand_span(expander, span, expanded))
            return false;
        span = (struct token_span){(const struct token *)expanded->data, expanded->len};
    }
    for (size_t i = 0; i < span.count; i++)
        token_append_text(unquoted, &span.tokens[i]);
    for (const char *byte = unquoted->str; *byte; byte++) {
        if (strchr("\"\\[", *byte))
            g_string_append_c(quoted, '\\');
        g_string_append_c(quoted, *byte);
    }
    g_string_append_c(quoted, '"');
    const struct token string = {.text = arena_strndup(expander->arena, quoted->str, quoted->len),
                                 .length = (uint32_t)quoted->len,
                                 .kind = TOKEN_STRING,
                                 .location = location};
    return emit_token(expander, &string, out);
}

static bool is_identifier_or_number(const struct token *token)
{
    return token->kind == TOKEN_IDENTIFIER || token->kind == TOKEN_NUMBER;
}

/* Returns whether `##` can extend `token`. In `return ##value`, the keyword remains a separate token. */
static bool is_extensible(const struct token *token, bool is_followed_by_space)
{
    static const char *const keywords[] = {"return", "new", "in",  "as",  "to",    "step",
                                           "else",   "var", "del", "set", "throw", "goto"};
    for (size_t i = 0; is_followed_by_space && i < G_N_ELEMENTS(keywords); i++) {
        if (token_is_identifier(token, keywords[i]))
            return false;
    }
    return is_identifier_or_number(token);
}

/* Concatenates the token at `index` and the previous token into one. Tokens other than identifiers
 * and numbers only lose the whitespace between them, which is sufficient for `/obj/##name`. */
static bool paste_tokens(struct macro_expander *expander, GArray *out, size_t index)
{
    struct token *left = get_token(out, index - 1);
    struct token *right = get_token(out, index);
    const bool is_joined = is_extensible(left, right->has_leading_space) && is_identifier_or_number(right);
    right->has_leading_space &= !is_joined && is_identifier_or_number(left) && is_identifier_or_number(right);
    if (!is_joined)
        return true;
    const uint32_t length = left->length + right->length;
    char *text = arena_alloc(expander->arena, length + 1);
    memcpy(text, left->text, left->length);
    memcpy(text + left->length, right->text, right->length);
    *left = (struct token){.text = text,
                           .length = length,
                           .kind = left->kind,
                           .has_leading_space = left->has_leading_space,
                           .location = left->location};
    g_array_remove_index(out, (guint)index);
    return add_cost(expander, length);
}

static bool emit_body_token(struct macro_expander *expander, const struct macro_invocation *invocation, uint32_t index,
                            GArray *out)
{
    const struct macro_body_token *body_token = &invocation->macro->body[index];
    struct token copy = body_token->token;
    copy.location = invocation->name.location;
    if (body_token->parameter == NO_PARAMETER || !invocation->arguments)
        return emit_token(expander, &copy, out);
    const struct token_span span = invocation->arguments[body_token->parameter];
    if (body_token->is_stringified)
        return emit_stringified(expander, span, copy.location, out);
    const bool extends_previous =
        body_token->is_pasted && out->len > 0 && is_extensible(get_token(out, out->len - 1), copy.has_leading_space);
    if (!extends_previous && !(index + 1 < invocation->macro->body_length && body_token[1].is_pasted))
        return add_cost(expander, TOKEN_COST) && expand_span(expander, span, out);
    for (size_t i = 0; i < span.count; i++) {
        if (!emit_token(expander, &span.tokens[i], out))
            return false;
    }
    return add_cost(expander, TOKEN_COST);
}

/* __FILE__ and __LINE__ are defined with empty bodies, and expand to the location of their
 * invocation. */
static bool emit_file_or_line(struct macro_expander *expander, const struct token *name, GArray *out)
{
    const bool is_line = token_is_identifier(name, "__LINE__");
    if (!name->location.file || (!is_line && !token_is_identifier(name, "__FILE__")))
        return true;
    g_autofree char *text =
        is_line ? g_strdup_printf("%u", name->location.line) : g_strdup_printf("@\"%s\"", name->location.file);
    const struct token token = {.text = arena_strndup(expander->arena, text, strlen(text)),
                                .length = (uint32_t)strlen(text),
                                .kind = is_line ? TOKEN_NUMBER : TOKEN_STRING,
                                .location = name->location};
    return emit_token(expander, &token, out);
}

/* Appends the macro body to `out`, with the arguments substituted for the parameters. */
static bool substitute_arguments(struct macro_expander *expander, const struct macro_invocation *invocation,
                                 GArray *out)
{
    const struct macro *macro = invocation->macro;
    if (macro->body_length == 0)
        return emit_file_or_line(expander, &invocation->name, out);
    bool has_left_operand = false; /* the previous body token produced output to paste to */
    for (uint32_t i = 0; i < macro->body_length; i++) {
        const struct macro_body_token *body_token = &macro->body[i];
        const size_t start = out->len;
        for (uint32_t copy = 0; copy < body_token->repeat_count; copy++) {
            if (!emit_body_token(expander, invocation, i, out))
                return false;
        }
        const bool is_empty = out->len == start;
        const bool should_paste = body_token->is_pasted && has_left_operand;
        has_left_operand = !is_empty || should_paste;
        if (!is_empty)
            get_token(out, start)->has_leading_space = body_token->token.has_leading_space;
        if (should_paste && !is_empty && !paste_tokens(expander, out, start))
            return false;
        /* `f(a, ##rest)` drops its comma if `rest` is empty. */
        const bool is_rest = macro->is_variadic && body_token->parameter == (int)macro->parameter_count - 1;
        if (should_paste && is_empty && is_rest && start > 0 && token_is_symbol(get_token(out, start - 1), ','))
            g_array_set_size(out, (guint)start - 1);
    }
    return true;
}

static bool rescan_body(struct macro_expander *expander, const struct macro_invocation *invocation, const GArray *body,
                        GArray *out)
{
    const size_t start = out->len;
    invocation->macro->is_expanding = true;
    const bool succeeded = expand_span(expander, (struct token_span){(const struct token *)body->data, body->len}, out);
    invocation->macro->is_expanding = false;
    if (out->len == start)
        return succeeded;
    struct token *first = get_token(out, start);
    first->has_leading_space = invocation->name.has_leading_space;
    if (!invocation->macro->has_parameters) {
        first->macro_name = invocation->macro->name.text;
        first->expansion_length = (uint32_t)(out->len - start);
    }
    return succeeded;
}

static bool expand_invocation(struct macro_expander *expander, const struct macro_invocation *invocation, GArray *out)
{
    if (expander->depth == 0) {
        expander->outermost_name = &invocation->name;
        expander->cost_before = expander->cost;
    }
    if (expander->depth == LIMIT_NESTING)
        return report_limit_error(expander, "nests macros more than", LIMIT_NESTING, "deep");
    g_autoptr(GArray) body = g_array_sized_new(FALSE, FALSE, sizeof(struct token), 2 * invocation->macro->body_length);
    expander->depth++;
    const bool succeeded = add_cost(expander, TOKEN_COST + (size_t)invocation->macro->body_length) &&
                           substitute_arguments(expander, invocation, body) &&
                           rescan_body(expander, invocation, body, out);
    expander->depth--;
    return succeeded;
}

/* Returns the index of the parenthesis that closes the one at the start of `span`, or 0. */
static size_t find_closing_parenthesis(struct token_span span)
{
    size_t depth = 0;
    for (size_t i = 0; i < span.count; i++) {
        depth += token_is_symbol(&span.tokens[i], '(');
        if (token_is_symbol(&span.tokens[i], ')') && --depth == 0)
            return i;
    }
    return 0;
}

/* Splits `span` into `arguments`; omitted arguments are empty. Returns false if there are too
 * many. */
static bool split_arguments(const struct macro *macro, struct token_span span, struct token_span *arguments)
{
    if (macro->parameter_count == 0)
        return span.count == 0;
    struct token_span *argument = arguments;
    const struct token_span *last = &arguments[macro->parameter_count - 1];
    int depth = 0;
    argument->tokens = span.tokens;
    for (const struct token *token = span.tokens; token < span.tokens + span.count; token++) {
        depth += token_is_symbol(token, '(') - token_is_symbol(token, ')');
        if (depth > 0 || !token_is_symbol(token, ',') || (argument == last && macro->is_variadic))
            argument->count++;
        else if (argument == last)
            return token + 1 == span.tokens + span.count;
        else
            (++argument)->tokens = token + 1;
    }
    return true;
}

/* The macro's name is the last token of `out`, and `argument_tokens` is the content of its
 * parentheses. */
static bool expand_call(struct macro_expander *expander, struct macro *macro, struct token_span argument_tokens,
                        GArray *out)
{
    g_autofree struct token_span *arguments = g_new0(struct token_span, macro->parameter_count + 1);
    const struct macro_invocation invocation = {macro, *get_token(out, out->len - 1), arguments};
    g_array_set_size(out, out->len - 1);
    if (!split_arguments(macro, argument_tokens, arguments))
        warnings_add_problem(expander->warnings, LOAD_BAD_SYNTAX, nullptr, invocation.name.location,
                             "%s has more arguments than its %u parameters; the rest are ignored", macro->name.text,
                             macro->parameter_count);
    return expand_invocation(expander, &invocation, out);
}

static bool expand_token(struct macro_expander *expander, const struct token *token, GArray *out)
{
    struct macro *macro = find_macro(expander, token);
    if (macro && !macro->has_parameters && !macro->is_expanding)
        return expand_invocation(expander, &(struct macro_invocation){.macro = macro, .name = *token}, out);
    struct token copy = *token;
    copy.is_expansion_disabled |= macro && macro->is_expanding;
    return emit_token(expander, &copy, out);
}

/* A call is detected at its parenthesis, since its name may be the result of another macro. */
static bool expand_span(struct macro_expander *expander, struct token_span span, GArray *out)
{
    const size_t start = out->len;
    /* Once false, searching again at each parenthesis would be quadratic. */
    bool is_balanced = true;
    for (size_t i = 0; i < span.count; i++) {
        const struct token *token = &span.tokens[i];
        struct macro *callee = token_is_symbol(token, '(') && is_balanced && out->len > start
                                   ? macro_find_callee(expander, get_token(out, out->len - 1))
                                   : nullptr;
        const size_t closing_index = callee ? find_closing_parenthesis((struct token_span){token, span.count - i}) : 0;
        is_balanced &= !callee || closing_index;
        expander->cost += closing_index;
        if (closing_index ? !expand_call(expander, callee, (struct token_span){token + 1, closing_index - 1}, out)
                          : !expand_token(expander, token, out))
            return false;
        i += closing_index;
    }
    return true;
}

bool macro_expand_tokens(struct macro_expander *expander, const struct token *tokens, size_t count, GArray *out,
                         GError **error)
{
    expander->error = error;
    return expand_span(expander, (struct token_span){tokens, count}, out);
}
