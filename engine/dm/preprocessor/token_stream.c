#include "engine/dm/preprocessor/token_stream.h"

#include "engine/dm/preprocessor/directives.h"

struct token_stream {
    struct include_stack *includes;
    struct directive_processor *directives;
    struct macro_expander expander;
    /* An expansion, possibly followed by a lookahead token that did not start a call. */
    GArray *queue;
    guint queue_index; /* the next element of `queue` to return */
    GArray *call;      /* a macro's name and its arguments */
    GError *error;
};

struct token_stream *token_stream_open(const struct preprocessor_host *host)
{
    struct token_stream *stream = g_new0(struct token_stream, 1);
    stream->includes = include_stack_create(host);
    stream->expander =
        (struct macro_expander){.macros = host->macros, .warnings = host->warnings, .arena = arena_create()};
    stream->queue = g_array_new(FALSE, FALSE, sizeof(struct token));
    stream->call = g_array_new(FALSE, FALSE, sizeof(struct token));
    stream->directives = directives_create(stream->includes, &stream->expander, &stream->error);
    return stream;
}

void token_stream_start_file(struct token_stream *stream, const char *path)
{
    if (!stream->error)
        include_stack_push_root(stream->includes, path, &stream->error);
}

void token_stream_start_text(struct token_stream *stream, const char *name, const char *text)
{
    if (!stream->error)
        include_stack_push_text(stream->includes, name, text);
}

bool token_stream_close(struct token_stream *stream, GError **error)
{
    const bool succeeded = !stream->error;
    if (!succeeded)
        g_propagate_error(error, stream->error);
    g_clear_pointer(&stream->directives, directives_destroy);
    include_stack_destroy(stream->includes);
    arena_destroy(stream->expander.arena);
    g_array_unref(stream->call);
    g_array_unref(stream->queue);
    g_free(stream);
    return succeeded;
}

/* Reads macro arguments, starting at the opening parenthesis in `token`. Returns false, with
 * TOKEN_END in `token`, if it is unclosed. */
static bool read_arguments(struct token_stream *stream, struct token *token)
{
    bool follows_line_break = false;
    for (size_t depth = 0; token->kind != TOKEN_END; directives_next_token(stream->directives, token)) {
        token->has_leading_space |= follows_line_break;
        follows_line_break = token->kind == TOKEN_LINE;
        if (!follows_line_break)
            lexer_append_token(stream->call, token, stream->expander.arena);
        depth += token_is_symbol(token, '(');
        if (token_is_symbol(token, ')') && --depth == 0)
            return true;
    }
    return false;
}

static bool needs_expansion(const struct token_stream *stream, const struct token *token)
{
    return token->kind == TOKEN_COMPOUND || macro_table_find_defined(stream->expander.macros, token);
}

/* Returns true if the queue ends with the name of a function-like macro and the file continues with
 * its arguments. Both are then in `call`. */
static bool read_call(struct token_stream *stream)
{
    GArray *queue = stream->queue;
    if (queue->len == 0)
        return false;
    const struct token name = g_array_index(queue, struct token, queue->len - 1);
    const struct macro *macro = macro_find_callee(&stream->expander, &name);
    if (!macro)
        return false;
    struct token token = {};
    directives_next_token(stream->directives, &token);
    if (token_is_symbol(&token, '(')) {
        g_array_set_size(queue, queue->len - 1);
        g_array_set_size(stream->call, 0);
        g_array_append_val(stream->call, name);
        if (read_arguments(stream, &token))
            return true;
        warnings_add_problem(stream->expander.warnings, LOAD_BAD_SYNTAX, nullptr, name.location,
                             "the ( after %s is never closed", macro->name.text);
    } else if (needs_expansion(stream, &token)) {
        lexer_append_token(g_array_set_size(stream->call, 0), &token, stream->expander.arena);
        return true;
    }
    g_array_append_val(queue, token);
    return false;
}

/* Executes and removes the directive in the queue, if there is one. */
static void run_queued_directive(struct token_stream *stream)
{
    struct token *tokens = (struct token *)stream->queue->data;
    for (guint i = 0; i < stream->queue->len; i++) {
        if (tokens[i].kind != TOKEN_DIRECTIVE)
            continue;
        tokens[i].kind = TOKEN_IDENTIFIER;
        directives_run_expanded(stream->directives, tokens + i, stream->queue->len - i);
        g_array_set_size(stream->queue, i);
    }
}

G_NO_INLINE static void expand_macro(struct token_stream *stream, const struct token *name)
{
    g_array_set_size(stream->queue, 0);
    g_array_set_size(stream->call, 0);
    lexer_append_token(stream->call, name, stream->expander.arena);
    stream->queue_index = 0;
    while (macro_expand_tokens(&stream->expander, (const struct token *)stream->call->data, stream->call->len,
                               stream->queue, &stream->error) &&
           read_call(stream))
        continue;
    if (stream->error)
        g_array_set_size(stream->queue, 0);
    run_queued_directive(stream);
}

static bool dequeue_token(struct token_stream *stream, struct token *token)
{
    if (stream->queue_index == stream->queue->len)
        return false;
    *token = g_array_index(stream->queue, struct token, stream->queue_index++);
    return true;
}

void token_stream_next_token(struct token_stream *stream, struct token *token)
{
    while (!dequeue_token(stream, token)) {
        directives_next_token(stream->directives, token);
        if (!needs_expansion(stream, token))
            return;
        expand_macro(stream, token);
    }
}

void token_stream_skip_fast(struct token_stream *stream, struct token *token, uint32_t min_indent)
{
    if (!dequeue_token(stream, token))
        directives_skip_fast(stream->directives, token, min_indent);
}

bool token_stream_is_expanding(const struct token_stream *stream)
{
    return stream->queue_index < stream->queue->len;
}

void token_stream_release_text(struct token_stream *stream)
{
    if (!token_stream_is_expanding(stream))
        include_stack_free_popped(stream->includes);
}

bool token_stream_is_at_end(const struct token_stream *stream)
{
    return stream->error || (stream->includes->depth == 0 && stream->queue_index == stream->queue->len);
}
