#include "engine/dm/parser/declarations.h"

#include "engine/base/limits.h"
#include "engine/dm/packing.h"
#include "engine/dm/parser/packed_tokens.h"
#include "engine/dm/parser/parser.h"
#include "engine/dm/parser/token_reader.h"

/* What the path parsed so far declares. */
enum path_mode : uint8_t { MODE_TYPE, MODE_VAR, MODE_PROC, MODE_VERB };

/* A path prefix that applies to the lines indented under it or enclosed in its braces. */
struct block {
    /* Offsets into declaration_parser.path, which has the owner's path and then, in MODE_VAR, the
     * path of the var's type. */
    size_t path_start, owner_end, path_end;
    struct type_node *type; /* null until the path is resolved */
    struct source_location location;
    int segment_count;
    uint32_t indent;    /* of the line that opened it */
    uint16_t var_flags; /* enum dm_node_flag */
    enum path_mode mode;
    bool is_braced;
};

struct declaration_parser {
    struct dm_program *program;
    struct token_reader reader;
    GString *path;     /* the segments of the open blocks and of the current statement */
    struct token name; /* the statement's last segment, not yet appended to `path`; or a TOKEN_END */
    GString *scratch;
    GByteArray *pack_buffer;
    uint32_t indent;
    int depth;
    struct block blocks[LIMIT_NESTING + 1];
};

static void add_warning(const struct declaration_parser *parser, struct source_location location, const char *message)
{
    warnings_add_problem(parser->program->warnings, LOAD_BAD_SYNTAX, nullptr, location, "%s", message);
}

/* Reports `error`, whose message starts with its location. */
static void report_error(const struct declaration_parser *parser, const struct parser_input *input, const GError *error)
{
    g_autoptr(GString) prefix = g_string_new(nullptr);
    for (guint i = 0; i < input->tokens->len; i++) {
        const struct source_location location = g_array_index(input->tokens, struct token, i).location;
        source_location_append_prefix(g_string_truncate(prefix, 0), location);
        if (g_str_has_prefix(error->message, prefix->str)) {
            add_warning(parser, location, error->message + prefix->len);
            return;
        }
    }
    add_warning(parser, input->location, error->message);
}

/* Replaces the collected tokens with those of `extent`. */
static bool collect_tokens(struct declaration_parser *parser, enum token_extent extent)
{
    g_array_set_size(parser->reader.tokens, 0);
    return reader_collect(&parser->reader, extent, parser->indent);
}

static struct parser_input make_input(const struct declaration_parser *parser)
{
    return (struct parser_input){.tokens = parser->reader.tokens,
                                 .arena = parser->program->arena,
                                 .pool = parser->program->pool,
                                 .location = parser->name.location};
}

static const char *intern_name(const struct declaration_parser *parser)
{
    return intern_string_len(parser->program->pool, parser->name.text, parser->name.length);
}

static void add_segment(struct declaration_parser *parser, struct block *block)
{
    const struct token *name = &parser->name;
    if (name->kind == TOKEN_END)
        return;
    /* `global/var/x` is equivalent to `var/global/x`. */
    const bool may_be_flag =
        block->mode == MODE_VAR || (block->segment_count == 0 && token_is_identifier(name, "global"));
    const uint16_t flag = may_be_flag ? parser_get_var_flag(name) : 0;
    if (flag || block->mode >= MODE_PROC) {
        block->var_flags |= flag;
    } else if (token_is_identifier(name, "var")) {
        block->mode = MODE_VAR;
    } else if (block->mode == MODE_TYPE && (token_is_identifier(name, "proc") || token_is_identifier(name, "verb"))) {
        block->mode = name->text[0] == 'p' ? MODE_PROC : MODE_VERB;
    } else {
        append_short_bytes(g_string_append_c(parser->path, '/'), name->text, name->length);
        block->path_end = parser->path->len;
        block->segment_count++;
        if (block->mode == MODE_TYPE) {
            block->owner_end = block->path_end;
            block->type = nullptr;
        }
    }
    parser->name.kind = TOKEN_END;
}

/* If the name is `operator` and symbols and a parameter list follow, adds those symbols to the name. */
static void parse_operator_name(struct declaration_parser *parser)
{
    enum { MAX_TOKEN_COUNT = 3 }; /* in []= */
    struct token_reader *reader = &parser->reader;
    struct token tokens[MAX_TOKEN_COUNT];
    size_t count = 0;
    g_string_assign(parser->scratch, "operator");
    for (; count < MAX_TOKEN_COUNT && !token_is_symbol(&reader->token, '(') && !reader_is_at_statement_end(reader) &&
           (reader->token.kind == TOKEN_SYMBOL || reader->token.kind == TOKEN_STRING);
         reader_advance(reader)) {
        tokens[count++] = reader->token;
        g_string_append_len(parser->scratch, reader->token.text, reader->token.length);
    }
    if (token_is_symbol(&reader->token, '(') && count > 0 && !token_is_symbol(tokens, '=')) {
        parser->name.text = intern_string(parser->program->pool, parser->scratch->str);
        parser->name.length = (uint32_t)parser->scratch->len;
        return;
    }
    while (count > 0)
        reader_unread(reader, &tokens[--count]);
}

/* A slash, a period or a space separates two segments. */
static void parse_path(struct declaration_parser *parser, struct block *block)
{
    const struct token *token = &parser->reader.token;
    parser->name.kind = TOKEN_END;
    for (bool follows_separator = true;;) {
        const bool is_name = token->kind == TOKEN_IDENTIFIER || (token->kind == TOKEN_NUMBER && follows_separator);
        if (is_name && !follows_separator && block->mode == MODE_VAR && token_is_identifier(token, "as"))
            return;
        follows_separator = token_is_symbol(token, '/') || token_is_symbol(token, '.');
        if (!is_name && !follows_separator)
            return;
        if (is_name) {
            add_segment(parser, block);
            parser->name = *token;
        }
        reader_advance(&parser->reader);
        if (is_name && token_is_identifier(&parser->name, "operator") && block->mode != MODE_VAR)
            parse_operator_name(parser);
    }
}

static void resolve_owner(struct declaration_parser *parser, struct block *block)
{
    if (block->type)
        return;
    char *end = parser->path->str + block->owner_end;
    const char saved = *end;
    *end = '\0';
    block->type = program_declare_type(parser->program, parser->path->str + block->path_start, block->location);
    *end = saved;
}

static void add_var_source(const struct declaration_parser *parser, const struct block *block,
                           struct dm_var_source *source, const char *text)
{
    source->is_declaration = block->mode == MODE_VAR;
    source->is_const = block->var_flags & DM_FLAG_CONST;
    program_add_var_source(parser->program, block->type, source, text);
}

/* Stores the value in the collected tokens as text, which is smaller than a tree and faster to build. */
static void store_value_text(struct declaration_parser *parser, const struct block *block, const char *name)
{
    const struct token *tokens = (const struct token *)parser->reader.tokens->data;
    const guint count = parser->reader.tokens->len;
    if (count == 0 || !token_is_symbol(tokens, '='))
        return;
    GString *text = g_string_truncate(parser->scratch, 0);
    for (guint i = 1; i < count; i++)
        token_append_text(text, &tokens[i]);
    const struct token *first = &tokens[count > 1];
    struct dm_var_source source = {.name = name, .location = first->location};
    source.macro_name = first->macro_name && first->expansion_length == count - 1 ? first->macro_name : nullptr;
    add_var_source(parser, block, &source, text->str);
}

/* Skips the statement if its value is unlikely to be needed and can be read from its file later. */
static bool defer_value(struct declaration_parser *parser, const struct block *block, const char *name)
{
    const struct dm_program *program = parser->program;
    struct token_reader *reader = &parser->reader;
    if (!program->skips_bodies || !token_is_symbol(&reader->token, '=') || block->var_flags & DM_FLAG_CONST ||
        token_stream_is_expanding(reader->stream) || g_hash_table_contains(program->stored_names, name))
        return false;
    struct dm_var_source source = {.name = name, .location = reader->token.location};
    source.macro_version = macro_table_get_version(program->macros);
    source.is_deferred = true;
    add_var_source(parser, block, &source, "");
    reader_skip(reader, EXTENT_STATEMENT, parser->indent);
    return true;
}

static void parse_var(struct declaration_parser *parser, const struct block *block)
{
    struct dm_program *program = parser->program;
    const bool is_declaration = block->mode == MODE_VAR;
    const bool is_parent =
        !is_declaration && block->type != program->root && token_is_identifier(&parser->name, "parent_type");
    const char *name = intern_name(parser);
    if (!is_parent && defer_value(parser, block, name))
        return;
    if (!collect_tokens(parser, EXTENT_VALUE)) {
        const GArray *tokens = parser->reader.tokens;
        add_warning(parser, g_array_index(tokens, struct token, tokens->len > 1).location,
                    "a bracket in this value is never closed");
        return;
    }
    /* An #if or a parent_type can refer to a global constant. */
    if (program->skips_bodies || (block->var_flags & DM_FLAG_CONST && block->type == program->root))
        store_value_text(parser, block, name);
    if (program->skips_bodies && !is_parent)
        return;
    const size_t type_length = block->path_end - block->owner_end;
    const uint8_t global_flags = DM_FLAG_STATIC | (block->var_flags & DM_FLAG_STATIC ? DM_FLAG_HAS_STATIC_KEYWORD : 0);
    const struct var_head head = {
        .name = name,
        .type_path =
            type_length ? intern_string_len(program->pool, parser->path->str + block->owner_end, type_length) : nullptr,
        .location = parser->name.location,
        .flags = is_declaration ? block->var_flags | (block->type == program->root ? global_flags : 0) : 0};
    const struct parser_input input = make_input(parser);
    g_autoptr(GError) error = nullptr;
    const struct dm_node *node = parser_parse_var(&input, &head, &error);
    if (!node)
        report_error(parser, &input, error);
    else if (!is_parent)
        program_add_var(program, block->type, nullptr, node, is_declaration);
    else if (node->children[1])
        g_array_append_vals(program->parent_assignments, &(struct parent_assignment){block->type, node->children[1]},
                            1);
}

/* Skips the statement and returns false if `block` with `added_count` more segments nests too deeply. */
static bool check_depth(struct declaration_parser *parser, const struct block *block, int added_count)
{
    if (block->segment_count + added_count <= LIMIT_NESTING && parser->depth < LIMIT_NESTING)
        return true;
    add_warning(parser, block->location, "types nest more than 256 deep here; this is skipped");
    reader_skip(&parser->reader, EXTENT_BODY, parser->indent);
    return false;
}

/* One statement may have several vars: `var/const/A = 1, B = 2`. A plain name has the type and the
 * modifiers of the var before it. */
static void parse_vars(struct declaration_parser *parser, struct block *block)
{
    struct token_reader *reader = &parser->reader;
    for (parse_var(parser, block); token_is_symbol(&reader->token, ',');) {
        reader_advance(reader);
        const struct token first = reader->token;
        if (first.kind != TOKEN_IDENTIFIER && !token_is_symbol(&first, '/'))
            continue;
        reader_advance(reader);
        if (token_is_symbol(&reader->token, '/') || token_is_symbol(&first, '/')) {
            block->path_end = MAX(block->owner_end, parser->blocks[parser->depth].path_end);
            g_string_truncate(parser->path, block->path_end);
            block->segment_count =
                block->mode == MODE_VAR ? parser->blocks[parser->depth].segment_count : block->segment_count;
            block->var_flags = parser->blocks[parser->depth].var_flags;
        }
        reader_unread(reader, &first);
        parse_path(parser, block);
        if (!check_depth(parser, block, 0))
            return;
        resolve_owner(parser, block);
        if (parser->name.kind)
            parse_var(parser, block);
    }
    reader_skip(reader, EXTENT_STATEMENT, parser->indent);
}

/* Skips a return type such as `as /list` or `as num|null`, which has no effect at run time. */
static void skip_return_type(struct token_reader *reader)
{
    const struct token *token = &reader->token;
    if (!token_is_identifier(token, "as"))
        return;
    bool follows_name = false;
    for (reader_advance(reader);
         token->kind == TOKEN_IDENTIFIER ? !follows_name : token->symbol == '/' || token->symbol == '|';) {
        follows_name = token->kind == TOKEN_IDENTIFIER;
        reader_advance(reader);
    }
    if (token_is_symbol(token, '('))
        reader_skip(reader, EXTENT_BRACKETS, 0);
}

/* Returns the extent of the body that is next. Its opening brace may be on the next line. */
static enum token_extent find_body_extent(struct token_reader *reader, uint32_t indent)
{
    const struct token line = reader->token;
    if (line.kind == TOKEN_LINE && line.length <= indent) {
        reader_advance(reader);
        if (!token_is_symbol(&reader->token, '{'))
            reader_unread(reader, &line);
    }
    return token_is_symbol(&reader->token, '{') ? EXTENT_BRACKETS : EXTENT_BODY;
}

static bool may_declare_static(const GArray *tokens)
{
    for (guint i = 0; i + 1 < tokens->len; i++) {
        const struct token *token = &g_array_index(tokens, struct token, i);
        if (token->length == strlen("static") && parser_get_var_flag(token) == DM_FLAG_STATIC &&
            !token_is_symbol(token + 1, '.'))
            return true;
    }
    return false;
}

/* Stores the collected tokens as the body of `proc`. They are parsed now only if they may declare a static var. */
static void store_body(struct declaration_parser *parser, struct type_node *type, struct dm_proc *proc)
{
    struct dm_program *program = parser->program;
    const GArray *tokens = parser->reader.tokens;
    struct dm_proc_body *body = arena_alloc(program->arena, sizeof *body);
    body->tokens = tokens_pack((const struct token *)tokens->data, tokens->len, parser->pack_buffer, program->arena);
    body->indent = parser->indent;
    proc->body = body;
    if (!may_declare_static(tokens))
        return;
    g_autoptr(GPtrArray) static_vars = g_ptr_array_new();
    struct parser_input input = make_input(parser);
    input.static_vars = static_vars;
    body->node = parser_parse_statements(&input, body->indent, nullptr);
    for (guint i = 0; body->node && i < static_vars->len; i++)
        program_add_var(program, type, proc, static_vars->pdata[i], true);
}

static const struct dm_node *parse_parameters(struct declaration_parser *parser)
{
    collect_tokens(parser, EXTENT_BRACKETS);
    const struct parser_input input = make_input(parser);
    g_autoptr(GError) error = nullptr;
    const struct dm_node *parameters = parser_parse_parameters(&input, &error);
    if (!parameters)
        report_error(parser, &input, error);
    return parameters;
}

static void parse_proc(struct declaration_parser *parser, const struct block *block)
{
    struct dm_program *program = parser->program;
    struct token_reader *reader = &parser->reader;
    const char *keyword = block->mode == MODE_VERB ? "verb" : block->mode == MODE_PROC ? "proc" : nullptr;
    const struct dm_node *parameters = nullptr;
    if (program->skips_bodies)
        reader_skip(reader, EXTENT_BRACKETS, parser->indent);
    else
        parameters = parse_parameters(parser);
    skip_return_type(reader);
    const enum token_extent extent = find_body_extent(reader, parser->indent);
    if (program->skips_bodies)
        program_add_skipped_proc(program, block->type, intern_name(parser), parser->name.location);
    if (!parameters) {
        reader_skip(reader, extent, parser->indent);
        return;
    }
    struct dm_proc *proc = program_add_proc(program, block->type, intern_name(parser), keyword, parser->name.location);
    proc->parameters = parameters;
    collect_tokens(parser, extent);
    store_body(parser, block->type, proc);
}

/* Returns whether a block follows the end of the current statement. An opening brace is then the current token. */
static bool precedes_block(struct declaration_parser *parser)
{
    struct token_reader *reader = &parser->reader;
    if (reader->token.kind != TOKEN_LINE)
        return token_is_symbol(&reader->token, '{');
    struct token line;
    for (line = reader->token; reader->token.kind == TOKEN_LINE; reader_advance(reader))
        line = reader->token;
    if (token_is_symbol(&reader->token, '{'))
        return true;
    reader_unread(reader, &line);
    return line.length > parser->indent;
}

static void parse_header(struct declaration_parser *parser, struct block *block)
{
    const bool has_block = precedes_block(parser);
    if (!has_block && block->mode == MODE_VAR && parser->name.kind && !parser_get_var_flag(&parser->name)) {
        resolve_owner(parser, block);
        parse_var(parser, block);
        return;
    }
    add_segment(parser, block);
    resolve_owner(parser, block);
    block->is_braced = token_is_symbol(&parser->reader.token, '{');
    if (has_block)
        parser->blocks[++parser->depth] = *block;
    if (block->is_braced)
        reader_advance(&parser->reader);
}

static void parse_statement(struct declaration_parser *parser)
{
    const struct token *token = &parser->reader.token;
    struct block block = parser->blocks[parser->depth];
    /* A leading slash starts from the root, regardless of indentation. */
    if (token_is_symbol(token, '/'))
        block = (struct block){.path_start = block.path_end, .owner_end = block.path_end, .path_end = block.path_end};
    block.location = token->location;
    block.indent = parser->indent;
    g_string_truncate(parser->path, block.path_end);
    parse_path(parser, &block);
    const bool is_header = reader_is_at_statement_end(&parser->reader) || token_is_symbol(token, '{');
    if (!check_depth(parser, &block, is_header))
        return;
    if (is_header) {
        parse_header(parser, &block);
        return;
    }
    resolve_owner(parser, &block);
    if (parser->name.kind && token_is_symbol(token, '(') && block.mode != MODE_VAR) {
        parse_proc(parser, &block);
    } else if (parser->name.kind && (block.mode == MODE_VAR ||
                                     (block.mode == MODE_TYPE && (token->symbol == '=' || token->symbol == '[')))) {
        parse_vars(parser, &block);
    } else {
        add_warning(parser, token->location,
                    token->kind == TOKEN_ERROR ? token->text
                                               : "this is not a type, a var or a procedure; it is skipped");
        reader_skip(&parser->reader, block.mode == MODE_VAR ? EXTENT_STATEMENT : EXTENT_BODY, parser->indent);
    }
}

static void begin_line(struct declaration_parser *parser)
{
    struct token_reader *reader = &parser->reader;
    /* A line is empty if its macros expand to nothing. */
    for (; reader->token.kind == TOKEN_LINE; reader_advance(reader))
        parser->indent = reader->token.length;
    while (!parser->blocks[parser->depth].is_braced && parser->blocks[parser->depth].indent >= parser->indent)
        parser->depth--;
}

static void close_brace(struct declaration_parser *parser)
{
    int depth = parser->depth;
    while (!parser->blocks[depth].is_braced)
        depth--;
    if (depth == 0) {
        add_warning(parser, parser->reader.token.location, "this } has no matching {");
    } else {
        parser->indent = parser->blocks[depth].indent;
        parser->depth = depth - 1;
    }
    reader_advance(&parser->reader);
}

/* Closes the blocks that have an unclosed brace. As in BYOND, an indented block continues in the next file. */
static void end_file(struct declaration_parser *parser)
{
    for (int depth = parser->depth; depth > 0; depth--) {
        if (!parser->blocks[depth].is_braced)
            continue;
        add_warning(parser, parser->blocks[depth].location, "the { of this block is never closed");
        parser->depth = depth - 1;
    }
    parser->reader.is_recovering = false;
    token_stream_release_text(parser->reader.stream);
}

static void parse_file(struct declaration_parser *parser)
{
    const struct token *token = &parser->reader.token;
    for (reader_advance(&parser->reader); token->kind != TOKEN_END;) {
        if (token->kind == TOKEN_LINE)
            begin_line(parser);
        else if (token_is_symbol(token, ';'))
            reader_advance(&parser->reader);
        else if (token_is_symbol(token, '}'))
            close_brace(parser);
        else
            parse_statement(parser);
    }
    end_file(parser);
}

void dm_parse_declarations(struct dm_program *program, struct token_stream *stream)
{
    g_autoptr(GString) path = g_string_new(nullptr);
    g_autoptr(GString) scratch = g_string_new(nullptr);
    g_autoptr(GArray) unread = g_array_new(FALSE, FALSE, sizeof(struct token));
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(struct token));
    g_autoptr(GByteArray) pack_buffer = g_byte_array_new();
    struct declaration_parser parser = {
        .program = program,
        .reader = {.stream = stream, .warnings = program->warnings, .unread = unread, .tokens = tokens},
        .path = path,
        .scratch = scratch,
        .pack_buffer = pack_buffer,
        .blocks = {{.is_braced = true}}};
    while (!token_stream_is_at_end(stream))
        parse_file(&parser);
}
