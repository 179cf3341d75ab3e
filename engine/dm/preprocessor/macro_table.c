#include "engine/dm/preprocessor/macro_table.h"

#include "engine/base/arena.h"
#include "engine/base/limits.h"

enum { FINGERPRINT_BITS = 16 };

struct macro_table {
    struct arena *arena;
    GHashTable *by_name; /* a set of struct macro, keyed by its first field, `name` */
    uint32_t version;
    /* Indexed by compute_fingerprint. Few identifiers are macros, and this filter rejects most
     * others without hashing them. */
    bool may_be_defined[1 << FINGERPRINT_BITS];
};

/* The parser state of one #define. */
struct definition_parser {
    const struct token *next, *end;
    const struct token *parameters[LIMIT_NESTING];
    struct macro macro;
};

static guint hash_identifier(const void *key)
{
    const struct token *identifier = key;
    guint hash = 0;
    for (uint32_t i = 0; i < identifier->length; i++)
        hash = hash * 33 + (uint8_t)identifier->text[i];
    return hash;
}

static uint32_t compute_fingerprint(const struct token *identifier)
{
    const uint8_t *text = (const uint8_t *)identifier->text;
    const uint32_t sampled_bytes = identifier->length << 24 | (uint32_t)text[0] << 16 |
                                   (uint32_t)text[identifier->length / 2] << 8 | text[identifier->length - 1];
    return sampled_bytes * UINT32_C(0x9e3779b1) >> (32 - FINGERPRINT_BITS);
}

static gboolean identifiers_equal(const void *first, const void *second)
{
    const struct token *a = first;
    const struct token *b = second;
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

struct macro_table *macro_table_create(void)
{
    struct macro_table *macros = g_new0(struct macro_table, 1);
    macros->arena = arena_create();
    macros->by_name = g_hash_table_new(hash_identifier, identifiers_equal);
    return macros;
}

void macro_table_destroy(struct macro_table *macros)
{
    g_hash_table_unref(macros->by_name);
    arena_destroy(macros->arena);
    g_free(macros);
}

uint32_t macro_table_get_version(const struct macro_table *macros)
{
    return macros->version;
}

static bool accept_symbol(struct definition_parser *parser, uint32_t symbol)
{
    const bool is_next = parser->next < parser->end && token_is_symbol(parser->next, symbol);
    parser->next += is_next;
    return is_next;
}

static size_t accept_repeated_symbol(struct definition_parser *parser, uint32_t symbol)
{
    size_t count = 0;
    while (accept_symbol(parser, symbol))
        count++;
    return count;
}

/* Starts after the opening parenthesis. A bare `...` accepts arguments that the body cannot refer
 * to. */
static const char *parse_parameters(struct definition_parser *parser)
{
    static const struct token unnamed = {.text = "", .kind = TOKEN_IDENTIFIER};
    struct macro *macro = &parser->macro;
    macro->has_parameters = true;
    while (!accept_symbol(parser, ')')) {
        if (macro->parameter_count == G_N_ELEMENTS(parser->parameters))
            return "it has more than 256 parameters";
        const bool is_named = parser->next < parser->end && parser->next->kind == TOKEN_IDENTIFIER;
        parser->parameters[macro->parameter_count++] = is_named ? parser->next++ : &unnamed;
        macro->is_variadic = accept_symbol(parser, SYMBOL('.', '.', '.'));
        if (!accept_symbol(parser, ',') && !is_named && !macro->is_variadic)
            return "its parameters must be names, closed by )";
    }
    return nullptr;
}

static int find_parameter(const struct definition_parser *parser, const struct token *token)
{
    for (uint32_t i = 0; token->kind == TOKEN_IDENTIFIER && i < parser->macro.parameter_count; i++) {
        if (identifiers_equal(parser->parameters[i], token))
            return (int)i;
    }
    return NO_PARAMETER;
}

static struct token copy_token(struct macro_table *macros, const struct token *token)
{
    return (struct token){.text = arena_strndup(macros->arena, token->text, token->length),
                          .length = token->length,
                          .symbol = token->symbol,
                          .kind = token->kind,
                          .has_leading_space = token->has_leading_space,
                          .location = token->location};
}

static bool token_is_directive_keyword(const struct token *token)
{
    return token_is_identifier(token, "define") || token_is_identifier(token, "undef");
}

static void parse_body(struct macro_table *macros, struct definition_parser *parser)
{
    struct macro_body_token *body = arena_alloc(macros->arena, (size_t)(parser->end - parser->next) * sizeof *body);
    uint32_t count = 0;
    while (parser->next < parser->end) {
        bool has_leading_space = parser->next->has_leading_space;
        const size_t hash_sign_count = accept_repeated_symbol(parser, '#');
        if (parser->next == parser->end)
            break;
        struct macro_body_token body_token = {.token = copy_token(macros, parser->next),
                                              .parameter = find_parameter(parser, parser->next),
                                              .repeat_count = 1,
                                              .is_stringified = hash_sign_count == 1,
                                              .is_pasted = hash_sign_count == 2};
        if (hash_sign_count == 3 && count > 0 && body[count - 1].token.kind == TOKEN_NUMBER) {
            const struct token *number = &body[--count].token;
            const guint64 repeat_count = g_ascii_strtoull(number->text, nullptr, 10);
            body_token.repeat_count = (uint32_t)MIN(repeat_count, UINT32_MAX);
            has_leading_space = number->has_leading_space;
        }
        if (hash_sign_count == 1 && body_token.parameter == NO_PARAMETER && token_is_directive_keyword(parser->next))
            body_token.token.kind = TOKEN_DIRECTIVE;
        body_token.token.has_leading_space = has_leading_space;
        body[count++] = body_token;
        parser->next++;
    }
    parser->macro.body = body;
    parser->macro.body_length = count;
}

const char *macro_table_define(struct macro_table *macros, const struct token *line, size_t count)
{
    if (count == 0 || line->kind != TOKEN_IDENTIFIER)
        return "it has no name";
    struct definition_parser parser;
    parser.next = line + 1;
    parser.end = line + count;
    parser.macro = (struct macro){.name = copy_token(macros, line)};
    const char *error_message =
        count > 1 && !line[1].has_leading_space && accept_symbol(&parser, '(') ? parse_parameters(&parser) : nullptr;
    if (error_message)
        return error_message;
    parse_body(macros, &parser);
    parser.macro.previous = macro_table_find(macros, line);
    parser.macro.version = ++macros->version;
    macros->may_be_defined[compute_fingerprint(line)] = true;
    g_hash_table_add(macros->by_name, arena_memdup(macros->arena, &parser.macro, sizeof parser.macro));
    return nullptr;
}

struct macro *macro_table_find(const struct macro_table *macros, const struct token *token)
{
    return token->kind == TOKEN_IDENTIFIER && token->length > 0 && macros->may_be_defined[compute_fingerprint(token)]
               ? g_hash_table_lookup(macros->by_name, token)
               : nullptr;
}

void macro_table_list_names(const struct macro_table *macros, GArray *names)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, macros->by_name);
    for (void *key; g_hash_table_iter_next(&iterator, &key, nullptr);) {
        const struct macro *macro = key;
        if (!macro->is_undefined && !macro->has_parameters && strcmp(macro->name.location.file, DM_STDDEF_NAME) != 0)
            g_array_append_val(names, macro->name.text);
    }
}
