#include "engine/base/path.h"
#include "engine/base/spelling_match.h"
#include "engine/dm/const_eval.h"
#include "engine/dm/parser/declarations.h"
#include "engine/dm/parser/packed_tokens.h"
#include "engine/dm/parser/parser.h"
#include "engine/dm/preprocessor/macro_expansion.h"

static const char STANDARD_DEFINITIONS[] = {
#embed "stddef.dm"
    , '\0'};

/* The context of the preprocessor's callbacks. */
struct loader {
    const struct dm_program *program;
    const struct dm_load_options *options;
};

static const char *get_file_name(void *context, const char *absolute_path)
{
    const struct loader *loader = context;
    if (loader->options->get_file_name)
        return loader->options->get_file_name(loader->options->context, absolute_path);
    g_autofree char *name = path_make_relative(absolute_path, loader->program->directory);
    return intern_string(loader->program->pool, name);
}

static void report_progress(void *context, const char *file_name, double fraction)
{
    const struct loader *loader = context;
    if (loader->options->report_progress)
        loader->options->report_progress(loader->options->context, file_name, fraction);
}

bool is_map_path(const char *path)
{
    return path_has_extension(path, ".dmm") || path_has_extension(path, ".dmp");
}

static bool add_resource(void *context, const char *absolute_path)
{
    const struct dm_program *program = ((const struct loader *)context)->program;
    GPtrArray *paths = is_map_path(absolute_path)         ? program->maps
                       : is_interface_path(absolute_path) ? program->skins
                                                          : nullptr;
    if (paths)
        g_ptr_array_add(paths, g_strdup(absolute_path));
    return paths != nullptr;
}

static void add_resource_directory(void *context, const char *directory)
{
    const struct loader *loader = context;
    g_ptr_array_add(loader->program->file_dirs, g_canonicalize_filename(directory, nullptr));
}

/* Returns the value of the global constant `name` in stddef.dm, or 0. */
static double get_built_in_number(const struct dm_program *program, const char *name)
{
    const struct dm_type *root = &program->root->type;
    for (const struct dm_var_source *source = dm_type_get_var_sources(root); source; source = source->previous) {
        if (strcmp(source->name, name) == 0 && strcmp(source->location.file, DM_STDDEF_NAME) == 0)
            return g_ascii_strtod(source->text, nullptr);
    }
    return 0;
}

/* In an #if, a name that is neither a macro nor a built-in constant is 0. */
static bool resolve_in_condition(void *context, const char *name, [[maybe_unused]] struct arena *arena,
                                 struct document_value *value)
{
    const struct loader *loader = context;
    *value = (struct document_value){.kind = VALUE_NUMBER, .number = get_built_in_number(loader->program, name)};
    return true;
}

static bool evaluate_condition(void *context, const char *text, bool *is_true, GError **error)
{
    g_autoptr(arena_type) arena = arena_create();
    struct const_evaluator evaluator = {.arena = arena, .resolve_name = resolve_in_condition, .context = context};
    struct document_value value;
    if (!const_eval(&evaluator, text, &value))
        return const_report_error(&evaluator, text, error);
    *is_true = const_is_true(&value);
    return true;
}

static struct preprocessor_host make_host(struct loader *loader)
{
    const struct dm_program *program = loader->program;
    return (struct preprocessor_host){
        .directory = program->directory,
        .defines = loader->options->defines,
        .ignored_macros = loader->options->ignored_macros,
        .vfs = program->vfs,
        .warnings = loader->options->warnings,
        .macros = program->macros,
        .returns_error_tokens = !program->skips_bodies,
        .context = loader,
        .get_file_name = get_file_name,
        .report_progress = report_progress,
        .add_resource = add_resource,
        .add_resource_directory = add_resource_directory,
        .evaluate_condition = evaluate_condition,
    };
}

static size_t count_problems(const struct warnings *warnings)
{
    size_t count = 0;
    while (warnings_get_problem(warnings, count))
        count++;
    return count;
}

/* A missing map is a missing resource, and not a compile error. */
static void copy_errors(const struct dm_program *program, size_t first_index)
{
    const struct load_problem *problem;
    for (size_t i = first_index; (problem = warnings_get_problem(program->warnings, i)); i++) {
        if (problem->kind == LOAD_MISSING_INCLUDE && is_map_path(problem->subject))
            continue;
        g_autoptr(GError) error = nullptr;
        error_set_at(&error, problem->at, "%s", problem->message);
        g_ptr_array_add(program->errors, g_strdup(error->message));
    }
}

static void parse_text(struct dm_program *program, struct token_stream *stream, const char *name, const char *text)
{
    token_stream_start_text(stream, intern_string(program->pool, name), text);
    dm_parse_declarations(program, stream);
}

static void parse_file(struct dm_program *program, struct token_stream *stream, const char *path)
{
    if (!path)
        return;
    token_stream_start_file(stream, path);
    dm_parse_declarations(program, stream);
}

/* Returns a table from name to value, or null if `text` is null. */
static GHashTable *parse_macro_overrides(const char *text)
{
    if (!text)
        return nullptr;
    GHashTable *overrides = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        const size_t length = strcspn(*line, "=");
        g_hash_table_insert(overrides, g_strstrip(g_strndup(*line, length)),
                            g_strstrip(g_strdup(*line + length + ((*line)[length] == '='))));
    }
    return overrides;
}

static bool check_overridden_macro(const struct dm_program *program, const char *name, GError **error)
{
    const struct macro *macro = macro_table_find(
        program->macros, &(struct token){.text = name, .length = (uint32_t)strlen(name), .kind = TOKEN_IDENTIFIER});
    if (macro)
        return true;
    g_autoptr(GArray) names = g_array_new(FALSE, FALSE, sizeof(const char *));
    struct spelling_match spelling = {.word = name};
    macro_table_list_names(program->macros, names);
    for (guint i = 0; i < names->len; i++)
        spelling_match_add_candidate(&spelling, g_array_index(names, const char *, i));
    if (spelling.best)
        return error_set(error, "--set %s: the project defines no such macro; did you mean %s?", name, spelling.best);
    return error_set(error, "--set %s: the project defines no such macro; a var is set with SPRITE.VAR=VALUE", name);
}

static bool check_overridden_macros(const struct dm_program *program, GHashTable *overrides, GError **error)
{
    g_autoptr(GList) names = overrides ? g_hash_table_get_keys(overrides) : nullptr;
    for (const GList *name = names; name; name = name->next)
        if (!check_overridden_macro(program, name->data, error))
            return false;
    return true;
}

struct dm_program *dm_program_load(const struct dm_load_options *options, GError **error)
{
    g_autofree char *absolute_path = g_canonicalize_filename(options->path ? options->path : "none", nullptr);
    g_autofree char *directory = g_path_get_dirname(absolute_path);
    g_autoptr(dm_program_type) program = program_create(directory, options);
    const size_t problem_count = count_problems(options->warnings);
    g_autoptr(GHashTable) macro_overrides = parse_macro_overrides(options->macro_overrides);
    struct preprocessor_host host = make_host(&(struct loader){program, options});
    host.macro_overrides = macro_overrides;
    struct token_stream *stream = token_stream_open(&host);
    parse_text(program, stream, DM_STDDEF_NAME, STANDARD_DEFINITIONS);
    for (size_t i = 0; i < options->prelude_count; i++)
        parse_text(program, stream, options->preludes[i].name, options->preludes[i].text);
    program->is_in_prelude = false;
    parse_file(program, stream, options->path);
    parse_file(program, stream, options->last_include);
    program->is_in_prelude = true;
    if (options->epilogue)
        parse_text(program, stream, options->epilogue->name, options->epilogue->text);
    program->is_in_prelude = false;
    if (!token_stream_close(stream, error) || !check_overridden_macros(program, macro_overrides, error))
        return nullptr;
    program_link(program);
    copy_errors(program, problem_count);
    program->warnings = nullptr;
    return g_steal_pointer(&program);
}

static GArray *create_token_array(void)
{
    return g_array_sized_new(FALSE, FALSE, sizeof(struct token), 16);
}

const struct dm_node *dm_program_parse_body(const struct dm_program *program, const struct dm_proc *proc,
                                            struct arena *arena, GError **error)
{
    if (proc->body->node)
        return proc->body->node;
    g_autoptr(GArray) tokens = create_token_array();
    tokens_unpack(proc->body->tokens, tokens);
    return parser_parse_statements(
        &(struct parser_input){.tokens = tokens, .arena = arena, .pool = program->pool, .location = proc->location},
        proc->body->indent, error);
}

const struct dm_node *dm_program_parse_statements(const struct dm_program *program, const char *text, const char *file,
                                                  struct arena *arena, GError **error)
{
    g_autoptr(warnings_type) warnings = warnings_create();
    const struct preprocessor_host host =
        make_host(&(struct loader){program, &(struct dm_load_options){.warnings = warnings}});
    const struct source_location location = {intern_string(program->pool, file), 1, 1};
    struct token_stream *stream = token_stream_open(&host);
    g_autoptr(GArray) tokens = create_token_array();
    token_stream_start_text(stream, location.file, text);
    while (!token_stream_is_at_end(stream)) {
        struct token token = {};
        token_stream_next_token(stream, &token);
        if (token.kind != TOKEN_END)
            g_array_append_val(tokens, token);
    }
    g_autoptr(GError) syntax_error = nullptr;
    const struct dm_node *node = parser_parse_statements(
        &(struct parser_input){.tokens = tokens, .arena = arena, .pool = program->pool, .location = location}, 0,
        &syntax_error);
    if (!token_stream_close(stream, error))
        return nullptr;
    const struct load_problem *problem = warnings_get_problem(warnings, 0);
    if (problem)
        error_set_at(error, problem->at, "%s", problem->message);
    else if (syntax_error)
        g_propagate_error(error, g_steal_pointer(&syntax_error));
    return problem ? nullptr : node;
}

const struct dm_node *dm_program_parse_expression(const struct dm_program *program, const char *text,
                                                  struct source_location location, bool expands_macros,
                                                  struct arena *arena, GError **error)
{
    g_autoptr(GArray) tokens = create_token_array();
    g_autoptr(GArray) expanded = expands_macros ? create_token_array() : nullptr;
    g_autoptr(warnings_type) warnings = expands_macros ? warnings_create() : nullptr;
    struct macro_expander expander = {.macros = program->macros, .warnings = warnings, .arena = arena};
    lexer_tokenize(tokens, text, location, arena);
    if (expands_macros &&
        !macro_expand_tokens(&expander, (const struct token *)tokens->data, tokens->len, expanded, error))
        return nullptr;
    return parser_parse_expression(
        &(struct parser_input){
            .tokens = expands_macros ? expanded : tokens, .arena = arena, .pool = program->pool, .location = location},
        error);
}

/* Returns the position of `location` in `text`, or the end of `text`. */
static const char *find_position(const char *text, struct source_location location)
{
    for (uint32_t line = 1; *text && line < location.line; text++)
        line += *text == '\n';
    for (uint32_t column = 1; *text && column < location.column; text++)
        column += ((uint8_t)text[1] & 0xc0) != 0x80;
    return text;
}

char *dm_program_read_from(const struct dm_program *program, struct source_location location)
{
    g_autofree char *path = g_canonicalize_filename(location.file, program->directory);
    g_autofree char *text = lexer_read_file(program->vfs, path, nullptr);
    return g_strdup(text ? find_position(text, location) : "");
}

const char *dm_program_read_value(const struct dm_program *program, const struct dm_var_source *source,
                                  struct arena *arena)
{
    if (!source->is_deferred)
        return source->text;
    g_autofree char *text = dm_program_read_from(program, source->location);
    if (text[0] != '=')
        return "";
    g_autoptr(GArray) tokens = create_token_array();
    g_autoptr(GArray) expanded = create_token_array();
    struct lexer lexer = lexer_init(text + 1, source->location.file);
    lexer.has_started = true;
    for (int depth = 0;;) {
        struct token token;
        lexer_next_token(&lexer, &token);
        depth += token_get_nesting_delta(&token);
        if (token.kind == TOKEN_END || depth < 0 ||
            (depth == 0 && (token.kind <= TOKEN_DIRECTIVE || token.symbol == ';' || token.symbol == ',')))
            break;
        lexer_append_token(tokens, &token, arena);
    }
    g_autoptr(warnings_type) ignored_warnings = warnings_create();
    g_autoptr(GString) value = g_string_new(nullptr);
    struct macro_expander expander = {.macros = program->macros,
                                      .warnings = ignored_warnings,
                                      .arena = arena,
                                      .ignores_undef = true,
                                      .version = source->macro_version};
    if (!macro_expand_tokens(&expander, (const struct token *)tokens->data, tokens->len, expanded, nullptr))
        return "";
    for (guint i = 0; i < expanded->len; i++)
        token_append_text(value, &g_array_index(expanded, struct token, i));
    return arena_strndup(arena, value->str, value->len);
}
