#include "engine/dm/preprocessor/directives.h"

#include "engine/base/path.h"
#include "engine/base/verbose_warnings.h"

#include <string.h>

static const char COMMAND_LINE[] = "-D";

/* An #if whose #endif has not been reached. */
struct conditional_frame {
    struct source_location location;
    int file_depth;
    bool is_resolved; /* no later branch can be taken */
    bool is_taken;    /* the current branch */
};

struct directive_processor {
    const struct preprocessor_host *host;
    struct include_stack *includes;
    struct macro_expander *expander;
    GArray *conditionals;
    bool is_skipping;
    GError **error;
    /* The directive being handled. */
    struct token keyword;
    GArray *line; /* the tokens after `keyword` */
    struct source_location location;
};

static const struct token *get_line_tokens(const struct directive_processor *directives)
{
    return (const struct token *)directives->line->data;
}

static bool is_line_end(const struct token *token)
{
    return token->kind == TOKEN_END || token->kind == TOKEN_LINE || token->kind == TOKEN_DIRECTIVE;
}

/* Appends one line of tokens to `directives->line`, and leaves the terminating token in `token`. Returns the
 * first lexical error message, or null. */
static const char *read_line(const struct directive_processor *directives, struct lexer *lexer, struct token *token)
{
    const char *error_message = nullptr;
    for (lexer_next_token(lexer, token); !is_line_end(token); lexer_next_token(lexer, token)) {
        if (token->kind != TOKEN_ERROR)
            lexer_append_token(directives->line, token, directives->expander->arena);
        else if (!error_message)
            error_message = token->text;
    }
    return error_message;
}

/* Defines the macro on the current line. Returns an error message, or null on success. */
static const char *define_macro(struct directive_processor *directives)
{
    GHashTable *overrides = directives->host->macro_overrides;
    const struct token *name = get_line_tokens(directives);
    g_autofree char *key = overrides && directives->line->len > 0 ? g_strndup(name->text, name->length) : nullptr;
    const char *body = key ? g_hash_table_lookup(overrides, key) : nullptr;
    g_autofree char *line = body && *body ? g_strconcat(key, " ", body, nullptr) : nullptr;
    if (line) {
        struct lexer lexer = lexer_init(line, COMMAND_LINE);
        struct token token;
        lexer_next_token(&lexer, &token); /* the start of the line */
        lexer_next_token(&lexer, &token); /* the name, whose original token has the location */
        g_array_set_size(directives->line, 1);
        const char *error_message = read_line(directives, &lexer, &token);
        if (error_message)
            return error_message;
    }
    return macro_table_define(directives->expander->macros, get_line_tokens(directives), directives->line->len);
}

/* `text` is NAME or NAME=VALUE. */
static bool predefine_macro(struct directive_processor *directives, const char *text, GError **error)
{
    const size_t name_length = strcspn(text, "=");
    g_autofree char *line =
        g_strdup_printf("%.*s %s", (int)name_length, text, text[name_length] ? text + name_length + 1 : "1");
    struct lexer lexer = lexer_init(line, COMMAND_LINE);
    struct token token;
    lexer_next_token(&lexer, &token);
    g_array_set_size(directives->line, 0);
    const char *error_message = read_line(directives, &lexer, &token);
    const struct token *name = get_line_tokens(directives);
    if (!error_message && directives->line->len > 0 && name->length != strcspn(text, "=("))
        error_message = "expected NAME or NAME=VALUE";
    if (!error_message)
        error_message = define_macro(directives);
    return !error_message || error_set(error, "-D %s: %s", text, error_message);
}

struct directive_processor *directives_create(struct include_stack *includes, struct macro_expander *expander,
                                              GError **error)
{
    static const char *const built_in[] = {"DM_VERSION=516", "DM_BUILD=1666", "__FILE__=", "__LINE__="};
    struct directive_processor *directives = g_new0(struct directive_processor, 1);
    directives->host = includes->host;
    directives->includes = includes;
    directives->expander = expander;
    directives->error = error;
    directives->conditionals = g_array_new(FALSE, FALSE, sizeof(struct conditional_frame));
    directives->line = g_array_new(FALSE, FALSE, sizeof(struct token));
    const bool is_new_table = macro_table_get_version(expander->macros) == 0;
    for (size_t i = 0; is_new_table && i < G_N_ELEMENTS(built_in); i++)
        predefine_macro(directives, built_in[i], nullptr);
    for (char *const *text = includes->host->defines; text && *text; text++) {
        if (!predefine_macro(directives, *text, error)) {
            directives_destroy(directives);
            return nullptr;
        }
    }
    return directives;
}

void directives_destroy(struct directive_processor *directives)
{
    g_array_unref(directives->line);
    g_array_unref(directives->conditionals);
    g_free(directives);
}

static void warn_ignored(const struct directive_processor *directives, const char *reason)
{
    warnings_add_problem(directives->host->warnings, LOAD_BAD_SYNTAX, nullptr, directives->location,
                         "this #%.*s is ignored: %s", (int)directives->keyword.length, directives->keyword.text,
                         reason);
}

/* Returns the path in `line` from token `first_index` onward, without enclosing "" or <>. Free with
 * g_free. */
static char *extract_path(const GArray *line, guint first_index)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    for (guint i = first_index; i < line->len; i++)
        token_append_text(text, &g_array_index(line, struct token, i));
    if (text->str[0] != '"' && text->str[0] != '<')
        return g_strdup(text->str);
    return g_strndup(text->str + 1, strcspn(text->str + 1, "\">"));
}

static bool handle_include(struct directive_processor *directives)
{
    const GArray *line = directives->line;
    g_autoptr(GArray) expanded = nullptr;
    if (line->len > 0 && get_line_tokens(directives)->kind == TOKEN_IDENTIFIER) {
        expanded = g_array_new(FALSE, FALSE, sizeof(struct token));
        if (!macro_expand_tokens(directives->expander, get_line_tokens(directives), line->len, expanded,
                                 directives->error))
            return false;
    }
    g_autofree char *source_text = extract_path(expanded ? expanded : line, 0);
    return include_stack_push(directives->includes, source_text, directives->location, directives->error);
}

/* A missing directory is not an error, since the editor leaves deleted directories in the list. */
static void add_file_directory(const struct directive_processor *directives)
{
    const struct preprocessor_host *host = directives->host;
    g_autofree char *source_text = extract_path(directives->line, 1);
    g_autofree char *directory = path_resolve_directory(directives->includes->resolver, host->directory, source_text);
    if (directory)
        host->add_resource_directory(host->context, directory);
}

static struct macro *find_named_macro(const struct directive_processor *directives)
{
    return directives->line->len > 0
               ? macro_table_find_defined(directives->expander->macros, get_line_tokens(directives))
               : nullptr;
}

static bool is_ignored_macro(const struct directive_processor *directives)
{
    for (char *const *name = directives->host->ignored_macros; name && *name && directives->line->len > 0; name++) {
        if (token_is_identifier(get_line_tokens(directives), *name))
            return true;
    }
    return false;
}

static bool handle_define(struct directive_processor *directives)
{
    if (is_ignored_macro(directives))
        return true;
    const struct macro *existing = find_named_macro(directives);
    if (existing && existing->name.location.file == COMMAND_LINE)
        warnings_add(directives->host->warnings, "ignored options", directives->location,
                     "%s is defined here, which replaces its value from -D", existing->name.text);
    const char *error_message = define_macro(directives);
    if (error_message)
        warn_ignored(directives, error_message);
    else if (token_is_identifier(get_line_tokens(directives), "FILE_DIR"))
        add_file_directory(directives);
    return true;
}

static bool handle_undef(struct directive_processor *directives)
{
    struct macro *macro = find_named_macro(directives);
    if (macro)
        macro->is_undefined = true;
    return true;
}

/* The other pragmas select warnings, or syntax that the parser recognizes without them. */
static bool handle_pragma(struct directive_processor *directives)
{
    if (directives->line->len > 0 && token_is_identifier(get_line_tokens(directives), "multiple"))
        include_stack_allow_repeat(directives->includes);
    return true;
}

/* Returns the innermost conditional, or null if the current file has none open. */
static struct conditional_frame *get_open_conditional(const struct directive_processor *directives)
{
    const GArray *conditionals = directives->conditionals;
    struct conditional_frame *last =
        conditionals->len ? &g_array_index(conditionals, struct conditional_frame, conditionals->len - 1) : nullptr;
    return last && last->file_depth == directives->includes->depth ? last : nullptr;
}

static bool is_defined(const struct directive_processor *directives, const struct token *name)
{
    /* Libraries test __MAIN__ to detect that they are not being included in a game. */
    if (token_is_identifier(name, "__MAIN__"))
        return directives->includes->depth == 1;
    return macro_table_find_defined(directives->expander->macros, name) != nullptr;
}

static bool file_exists(const struct directive_processor *directives, const struct token *name)
{
    g_autofree char *source_text = g_strndup(name->text + 1, name->length - 2);
    g_autofree char *path = include_stack_resolve_path(directives->includes, source_text);
    if (!path)
        path = path_resolve_directory(directives->includes->resolver,
                                      include_stack_get_top(directives->includes)->directory, source_text);
    return path != nullptr;
}

/* If `tokens` starts with `defined X`, `defined(X)` or `fexists("f")`, stores its value in `result`
 * and returns its token count. Otherwise returns 0. */
static size_t evaluate_operator(const struct directive_processor *directives, const struct token *tokens, size_t count,
                                bool *result)
{
    const bool has_parentheses = count >= 4 && token_is_symbol(&tokens[1], '(') && token_is_symbol(&tokens[3], ')');
    const struct token *operand = &tokens[1 + has_parentheses];
    if (count >= 2 && token_is_identifier(tokens, "defined") && operand->kind == TOKEN_IDENTIFIER)
        *result = is_defined(directives, operand);
    else if (has_parentheses && token_is_identifier(tokens, "fexists") &&
             (operand->kind == TOKEN_STRING || operand->kind == TOKEN_RESOURCE))
        *result = file_exists(directives, operand);
    else
        return 0;
    return has_parentheses ? 4 : 2;
}

static void replace_operators(const struct directive_processor *directives, GArray *array)
{
    struct token *tokens = (struct token *)array->data;
    guint output_count = 0;
    for (size_t i = 0; i < array->len;) {
        bool result = false;
        const size_t consumed_count = evaluate_operator(directives, tokens + i, array->len - i, &result);
        const struct token digit = {
            .text = result ? "1" : "0", .length = 1, .kind = TOKEN_NUMBER, .has_leading_space = true};
        tokens[output_count++] = consumed_count ? digit : tokens[i];
        i += MAX(consumed_count, 1);
    }
    g_array_set_size(array, output_count);
}

/* Evaluates the line as a constant expression that supports defined() and fexists(). An invalid
 * expression is a warning, and is false; only a macro that exceeds a limit is an error. */
static bool evaluate_condition(const struct directive_processor *directives, bool *is_true)
{
    g_autoptr(GArray) expanded = g_array_new(FALSE, FALSE, sizeof(struct token));
    replace_operators(directives, directives->line);
    if (!macro_expand_tokens(directives->expander, get_line_tokens(directives), directives->line->len, expanded,
                             directives->error))
        return false;
    replace_operators(directives, expanded);
    g_autoptr(GString) text = g_string_new(nullptr);
    g_autoptr(GError) error = nullptr;
    for (guint i = 0; i < expanded->len; i++)
        token_append_text(text, &g_array_index(expanded, struct token, i));
    if (!directives->host->evaluate_condition(directives->host->context, text->str, is_true, &error)) {
        *is_true = false;
        warnings_add_problem(directives->host->warnings, LOAD_BAD_SYNTAX, nullptr, directives->location,
                             "this condition is treated as false: %s", error->message);
    }
    return true;
}

static bool evaluate_branch(struct directive_processor *directives, bool *is_true)
{
    const struct token *keyword = &directives->keyword;
    const bool is_ifdef = token_is_identifier(keyword, "ifdef");
    if (is_ifdef || token_is_identifier(keyword, "ifndef"))
        *is_true = is_ifdef == (directives->line->len > 0 && is_defined(directives, get_line_tokens(directives)));
    else if (token_is_identifier(keyword, "else"))
        *is_true = true;
    else
        return evaluate_condition(directives, is_true);
    return true;
}

static bool handle_branch(struct directive_processor *directives)
{
    struct conditional_frame *conditional = get_open_conditional(directives);
    if (!conditional) {
        warn_ignored(directives, "no #if is open");
        return true;
    }
    conditional->is_taken = false;
    if (!conditional->is_resolved && !evaluate_branch(directives, &conditional->is_taken))
        return false;
    conditional->is_resolved |= conditional->is_taken;
    directives->is_skipping = !conditional->is_taken;
    return true;
}

static bool handle_if(struct directive_processor *directives)
{
    const struct conditional_frame conditional = {.location = directives->location,
                                                  .file_depth = directives->includes->depth,
                                                  .is_resolved = directives->is_skipping};
    g_array_append_val(directives->conditionals, conditional);
    return handle_branch(directives);
}

static bool handle_endif(struct directive_processor *directives)
{
    if (get_open_conditional(directives))
        g_array_set_size(directives->conditionals, directives->conditionals->len - 1);
    else
        warn_ignored(directives, "no #if is open");
    const struct conditional_frame *outer = get_open_conditional(directives);
    directives->is_skipping = outer && !outer->is_taken;
    return true;
}

/* An #error does not abort loading, since projects use it to reject compilers that are too new. */
static void report_message(const struct directive_processor *directives, struct lexer *lexer)
{
    const struct token *keyword = &directives->keyword;
    g_autofree char *message = lexer_read_raw_line(lexer);
    if (!directives->is_skipping)
        warnings_add(directives->host->warnings,
                     token_is_identifier(keyword, "error") ? "messages from the code" : VERBOSE_WARNING_KIND,
                     directives->location, "#%.*s %s", (int)keyword->length, keyword->text, message);
}

static bool handle_directive(struct directive_processor *directives, const char *error_message)
{
    static const struct {
        const char *word;
        bool (*handler)(struct directive_processor *directives);
        bool is_conditional;
    } handlers[] = {
        {"define", handle_define, false}, {"include", handle_include, false}, {"undef", handle_undef, false},
        {"if", handle_if, true},          {"ifdef", handle_if, true},         {"ifndef", handle_if, true},
        {"elif", handle_branch, true},    {"else", handle_branch, true},      {"endif", handle_endif, true},
        {"pragma", handle_pragma, false},
    };
    size_t i = 0;
    while (i < G_N_ELEMENTS(handlers) && !token_is_identifier(&directives->keyword, handlers[i].word))
        i++;
    if (i < G_N_ELEMENTS(handlers) && handlers[i].is_conditional)
        return handlers[i].handler(directives);
    if (directives->is_skipping)
        return true;
    if (i == G_N_ELEMENTS(handlers) || error_message) {
        warn_ignored(directives, error_message ? error_message : "unknown directive");
        return true;
    }
    return handlers[i].handler(directives);
}

static bool read_directive(struct directive_processor *directives, struct include_frame *file)
{
    struct token *keyword = &directives->keyword;
    lexer_next_token(&file->lexer, keyword);
    file->lookahead = *keyword;
    file->has_lookahead = true;
    if (is_line_end(keyword))
        return true;
    if (token_is_identifier(keyword, "error") || token_is_identifier(keyword, "warn") ||
        token_is_identifier(keyword, "warning")) {
        report_message(directives, &file->lexer);
        file->has_lookahead = false;
        return true;
    }
    file->lexer.is_interpolation_disabled = token_is_identifier(keyword, "include");
    g_array_set_size(directives->line, 0);
    const char *error_message = read_line(directives, &file->lexer, &file->lookahead);
    file->lexer.is_interpolation_disabled = false;
    return handle_directive(directives, error_message);
}

void directives_run_expanded(struct directive_processor *directives, const struct token *tokens, size_t count)
{
    if (directives->includes->depth == 0)
        return;
    struct include_frame *file = include_stack_get_top(directives->includes);
    directives->keyword = tokens[0];
    directives->location = tokens[0].location;
    g_array_append_vals(g_array_set_size(directives->line, 0), tokens + 1, (guint)count - 1);
    const char *error_message = file->has_lookahead ? nullptr : read_line(directives, &file->lexer, &file->lookahead);
    file->has_lookahead = true;
    handle_directive(directives, error_message);
}

static void end_file(struct directive_processor *directives)
{
    for (const struct conditional_frame *conditional; (conditional = get_open_conditional(directives));) {
        warnings_add_problem(directives->host->warnings, LOAD_BAD_SYNTAX, nullptr, conditional->location,
                             "this #if has no #endif");
        handle_endif(directives);
    }
    include_stack_pop(directives->includes);
}

/* Handles a token that is not passed through to the caller. Returns true if it ends a file and the
 * caller must receive TOKEN_END. */
G_NO_INLINE static bool handle_special_token(struct directive_processor *directives, struct include_frame *file,
                                             const struct token *token)
{
    if (token->kind == TOKEN_DIRECTIVE) {
        directives->location = token->location;
        read_directive(directives, file);
        return false;
    }
    if (token->kind == TOKEN_END) {
        end_file(directives);
        return !file->is_inline;
    }
    if (token->kind == TOKEN_ERROR && !directives->is_skipping)
        warnings_add_problem(directives->host->warnings, LOAD_BAD_SYNTAX, nullptr, token->location, "%s", token->text);
    return false;
}

static inline void read_token(struct directive_processor *directives, struct token *token, bool is_fast_skip,
                              uint32_t min_indent)
{
    while (directives->includes->depth > 0 && !*directives->error) {
        struct include_frame *file = include_stack_get_top(directives->includes);
        if (file->has_lookahead)
            *token = file->lookahead;
        else if (is_fast_skip || directives->is_skipping)
            lexer_skip_fast(&file->lexer, token, directives->is_skipping ? 0 : min_indent);
        else
            lexer_next_token(&file->lexer, token);
        file->has_lookahead = false;
        const bool is_ordinary = token->kind != TOKEN_DIRECTIVE && token->kind != TOKEN_END &&
                                 token->kind != TOKEN_ERROR && !directives->is_skipping;
        if (G_LIKELY(is_ordinary))
            return;
        if (token->kind == TOKEN_ERROR && directives->host->returns_error_tokens && !directives->is_skipping &&
            *file->lexer.cursor)
            return;
        if (handle_special_token(directives, file, token))
            break;
    }
    *token = (struct token){.text = "", .kind = TOKEN_END, .location = token->location};
}

void directives_next_token(struct directive_processor *directives, struct token *token)
{
    read_token(directives, token, false, SKIP_NO_LINES);
}

void directives_skip_fast(struct directive_processor *directives, struct token *token, uint32_t min_indent)
{
    read_token(directives, token, true, min_indent);
}
