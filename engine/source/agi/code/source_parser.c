#include "engine/source/agi/code/source_parser.h"

#include "engine/source/agi/code/disassembler.h"

#include <string.h>

/* Limits the work for includes that are cyclic or repeated. */
enum { MAX_FILE_COUNT = 64, MAX_ALIAS_DEPTH = 8 };

struct source_token {
    const char *text; /* interned; a string has its opening quote only */
    struct source_location location;
};

struct source_parser {
    const struct agi_files *files;
    struct intern_pool *pool;
    struct agi_logic_source source;
    GArray *tokens;
    int file_count;
};

static bool is_word_character(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character == '.' || character == '#' || character == '$' ||
           (uint8_t)character >= 0x80;
}

/* Returns the end of the whitespace and comments at `cursor`. AGI Studio's line comments start with
 * // or [. */
static const char *skip_blanks(const char *cursor, uint32_t *line)
{
    for (bool in_comment = false; *cursor; cursor++) {
        const bool is_line_end = *cursor == '\n' || (*cursor == '\r' && cursor[1] != '\n');
        *line += is_line_end;
        if (g_str_has_prefix(cursor, in_comment ? "*/" : "/*")) {
            in_comment = !in_comment;
            cursor++;
        } else if (!in_comment && (*cursor == '[' || g_str_has_prefix(cursor, "//"))) {
            cursor += strcspn(cursor, "\r\n") - 1;
        } else if (!in_comment && (uint8_t)*cursor > ' ') {
            break;
        }
    }
    return cursor;
}

static const char *find_token_end(const char *cursor)
{
    const char *end = cursor + 1;
    if (*cursor == '"') {
        while (*end && !strchr("\"\r\n", *end))
            end += 1 + (end[0] == '\\' && end[1]);
    } else if (is_word_character(*cursor)) {
        while (is_word_character(*end))
            end++;
    }
    return end;
}

static void tokenize_file(struct source_parser *parser, const char *relative_path);

static void include_file(struct source_parser *parser, const char *including_path, const char *name)
{
    g_autofree char *parent = g_path_get_dirname(including_path);
    g_autofree char *base_name = g_strdelimit(g_strdup(name), "\\", '/');
    g_autofree char *directory = g_strdup(strcmp(parent, ".") == 0 ? "" : parent);
    g_auto(GStrv) components = g_strsplit(base_name, "/", -1);
    for (size_t i = 0; directory && components[i]; i++) {
        g_autofree char *previous = directory;
        directory = agi_files_find(parser->files, previous, components[i]);
    }
    if (directory)
        tokenize_file(parser, directory);
}

/* If the tokens from `first` are a directive and its arguments, executes it and removes them. */
static void handle_directive(struct source_parser *parser, guint first)
{
    const struct source_token *tokens = &g_array_index(parser->tokens, struct source_token, first);
    const guint count = parser->tokens->len - first;
    if (count == 0 || tokens[0].text[0] != '#')
        return;
    const struct source_token directive = tokens[0];
    const char *argument = count > 1 ? tokens[1].text : "";
    if (count > 2 && g_ascii_strcasecmp(directive.text, "#define") == 0) {
        g_hash_table_insert(parser->source.values, (void *)(uintptr_t)argument, (void *)(uintptr_t)tokens[2].text);
        g_hash_table_insert(parser->source.names, (void *)(uintptr_t)tokens[2].text, (void *)(uintptr_t)argument);
    }
    g_array_set_size(parser->tokens, first);
    if (argument[0] == '"' && g_ascii_strcasecmp(directive.text, "#include") == 0)
        include_file(parser, directive.location.file, argument + 1);
}

static void tokenize_file(struct source_parser *parser, const char *relative_path)
{
    g_autofree char *text =
        ++parser->file_count <= MAX_FILE_COUNT ? agi_files_read_source(parser->files, relative_path) : nullptr;
    struct source_location location = {.file = intern_string(parser->pool, relative_path), .line = 1};
    guint line_start = parser->tokens->len;
    for (const char *cursor = text; cursor;) {
        const uint32_t previous_line = location.line;
        cursor = skip_blanks(cursor, &location.line);
        if (!*cursor || location.line != previous_line) {
            handle_directive(parser, line_start);
            line_start = parser->tokens->len;
        }
        if (!*cursor)
            return;
        const char *end = find_token_end(cursor);
        const struct source_token token = {intern_string_len(parser->pool, cursor, (size_t)(end - cursor)), location};
        g_array_append_val(parser->tokens, token);
        cursor = end + (*cursor == '"' && *end == '"');
    }
}

static const struct source_token *get_token(const struct source_parser *parser, guint index)
{
    static const struct source_token end = {.text = ""};
    return index < parser->tokens->len ? &g_array_index(parser->tokens, struct source_token, index) : &end;
}

static char get_first_character(const struct source_parser *parser, guint index)
{
    return get_token(parser, index)->text[0];
}

/* Returns the number in an operand such as 5, v30 or a name that is defined as one. */
static int resolve_operand(const struct source_parser *parser, const char *text)
{
    for (int i = 0; i < MAX_ALIAS_DEPTH && g_hash_table_contains(parser->source.values, text); i++)
        text = g_hash_table_lookup(parser->source.values, text);
    guint64 number;
    return g_ascii_string_to_unsigned(text + (*text && strchr("vfomisc", *text)), 10, 0, UINT8_MAX, &number, nullptr)
               ? (int)number
               : AGI_UNKNOWN_OPERAND;
}

/* Returns the operands among the tokens from `start` to `end`: the words that are not called, and
 * the strings, of which adjacent ones are concatenated. */
static GArray *collect_operands(const struct source_parser *parser, guint start, guint end)
{
    GArray *operands = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = start; i < end; i++) {
        const char first = get_first_character(parser, i), next = get_first_character(parser, i + 1);
        if (first == '"' ? next == '"' : !is_word_character(first) || next == '(')
            continue;
        const bool is_negative =
            i > 1 && get_first_character(parser, i - 1) == '-' && strchr("(,=", get_first_character(parser, i - 2));
        const int operand = is_negative ? AGI_UNKNOWN_OPERAND : resolve_operand(parser, get_token(parser, i)->text);
        g_array_append_val(operands, operand);
    }
    return operands;
}

static void add_statement(const struct source_parser *parser, enum agi_statement_kind kind, guint start,
                          GArray *operands)
{
    const struct source_token *token = get_token(parser, start);
    const struct agi_statement statement = {kind, token->text, token->location, operands};
    g_array_append_val(parser->source.statements, statement);
}

/* `a = b + c` compiles to `a = b` and `a += c`, or to only the latter if b is a. */
static void add_assignment(const struct source_parser *parser, guint start, GArray *operands)
{
    if (operands->len == 3) {
        const int *values = &g_array_index(operands, int, 0);
        if (get_token(parser, start)->text != get_token(parser, start + 2)->text &&
            (values[0] != values[1] || values[0] == AGI_UNKNOWN_OPERAND))
            add_statement(parser, AGI_STATEMENT_ASSIGNMENT, start,
                          g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(int)), values, 2));
        g_array_remove_index(operands, 1);
    }
    add_statement(parser, AGI_STATEMENT_ASSIGNMENT, start, operands);
}

/* Returns the index after the parenthesis that closes the one at `index`. */
static guint skip_parentheses(const struct source_parser *parser, guint index)
{
    int depth = 0;
    do {
        const char character = get_first_character(parser, index++);
        depth += (character == '(') - (character == ')');
    } while (depth > 0 && index < parser->tokens->len);
    return index;
}

/* Parses the statement at token `start`, and returns the index of the next one. */
static guint parse_statement(const struct source_parser *parser, guint start)
{
    const char *text = get_token(parser, start)->text;
    const char next = get_first_character(parser, start + 1);
    if (strchr("{};:", *text) || next == ':' || g_ascii_strcasecmp(text, "else") == 0)
        return start + 1;
    guint end = next == '(' ? skip_parentheses(parser, start + 1) : start;
    while (next != '(' && !strchr(";}", get_first_character(parser, end)))
        end++;
    if (g_ascii_strcasecmp(text, "goto") == 0)
        return end;
    if (next == '(' || g_ascii_strcasecmp(text, "return") == 0)
        add_statement(parser, g_ascii_strcasecmp(text, "if") == 0 ? AGI_STATEMENT_IF : AGI_STATEMENT_COMMAND, start,
                      collect_operands(parser, start + 1, end));
    else
        add_assignment(parser, start, collect_operands(parser, start, end));
    return end;
}

static void clear_statement(void *statement)
{
    g_array_unref(((struct agi_statement *)statement)->operands);
}

struct agi_logic_source agi_parse_logic_source(const struct agi_files *files, struct intern_pool *pool,
                                               const char *relative_path, const char *globals_path)
{
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(struct source_token));
    struct source_parser parser = {.files = files,
                                   .pool = pool,
                                   .source = {g_array_new(FALSE, FALSE, sizeof(struct agi_statement)),
                                              g_hash_table_new(g_str_hash, g_str_equal),
                                              g_hash_table_new(g_str_hash, g_str_equal)},
                                   .tokens = tokens};
    g_array_set_clear_func(parser.source.statements, clear_statement);
    if (globals_path)
        tokenize_file(&parser, globals_path);
    tokenize_file(&parser, relative_path);
    for (guint index = 0; index < tokens->len;)
        index = parse_statement(&parser, index);
    return parser.source;
}

void agi_logic_source_clear(struct agi_logic_source *source)
{
    g_clear_pointer(&source->statements, g_array_unref);
    g_clear_pointer(&source->values, g_hash_table_unref);
    g_clear_pointer(&source->names, g_hash_table_unref);
}
