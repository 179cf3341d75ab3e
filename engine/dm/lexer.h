/* The DM lexer, for both code and maps. Comments and line continuations are dropped. */
#pragma once

#include "engine/base/arena.h"
#include "engine/base/error.h"
#include "engine/base/vfs.h"

#include <string.h>

enum token_kind : uint8_t {
    TOKEN_END,       /* of a file */
    TOKEN_LINE,      /* starts each line that has tokens; its length is the indentation */
    TOKEN_DIRECTIVE, /* the # at the start of a line, instead of that line's TOKEN_LINE */
    TOKEN_IDENTIFIER,
    TOKEN_NUMBER,
    TOKEN_STRING,   /* in any form, with its delimiters */
    TOKEN_RESOURCE, /* with its quotes */
    TOKEN_SYMBOL,   /* an operator or a punctuator */
    /* The pieces of a string around its embedded expressions: "text[ and ]text[ and ]text". */
    TOKEN_STRING_START,
    TOKEN_STRING_MIDDLE,
    TOKEN_STRING_END,
    /* A string with embedded expressions, or an identifier with a backslash; see lexer_append_token. */
    TOKEN_COMPOUND,
    TOKEN_ERROR, /* an unterminated construct; the text is a static error message */
};

struct token {
    const char *text; /* not null-terminated */
    uint32_t length;
    uint32_t symbol; /* SYMBOL() of the characters of a TOKEN_SYMBOL; otherwise 0 */
    struct source_location location;
    /* The parameterless macro whose expansion starts at this token, or null, and the token count of
     * that expansion. */
    const char *macro_name;
    uint32_t expansion_length;
    enum token_kind kind;
    bool has_leading_space;     /* preceded by whitespace or a comment */
    bool is_expansion_disabled; /* a macro's name inside its own expansion */
};

/* Packs the one to three characters of a symbol into an integer. */
#define SYMBOL(...) SYMBOL_PADDED(__VA_ARGS__, 0, 0, 0)
#define SYMBOL_PADDED(first, second, third, ...) ((uint32_t)(first) | (uint32_t)(second) << 8 | (uint32_t)(third) << 16)

static inline uint32_t symbol_from_text(const char *text, uint32_t length)
{
    const uint8_t *bytes = (const uint8_t *)text;
    return SYMBOL(bytes[0], length > 1 ? bytes[1] : 0, length > 2 ? bytes[2] : 0);
}

struct lexer {
    const char *cursor;
    const char *column_origin; /* where the line would start if each character were one byte */
    const char *file;
    uint32_t line;
    uint32_t column_offset; /* the columns of the current line that precede the text */
    bool has_started;
    bool is_in_directive;
    bool has_interpolation;         /* in the string being scanned */
    bool is_interpolation_disabled; /* a [ in a string is literal, as in a map */
};

/* Reads the file at `path` and normalizes it for the lexer: a lone CR becomes LF, and the only NUL
 * is the terminator. Free with g_free. */
char *lexer_read_file(struct vfs *vfs, const char *path, GError **error);

/* Returns a lexer at the start of `text`. Borrows `text` and `file`. */
struct lexer lexer_init(const char *text, const char *file);
/* Reads the next `token`. At the end of the text, every call yields TOKEN_END. */
void lexer_next_token(struct lexer *lexer, struct token *token);
/* Appends `token` to `out`, an array of struct token. A TOKEN_COMPOUND is replaced by the ordinary
 * tokens that it consists of, whose text may be allocated in `arena`. */
void lexer_append_token(GArray *out, const struct token *token, struct arena *arena);
/* Appends every token of `text`, which begins at `location`, to `out`. There is no TOKEN_END, and
 * no TOKEN_LINE for the first line. */
void lexer_tokenize(GArray *out, const char *text, struct source_location location, struct arena *arena);
/* Skips quickly to the next bracket, semicolon, line, directive, error or end token. May also skip
 * complete lines indented by at least `min_indent`, if their brackets are balanced and they contain
 * no directive or error. */
void lexer_skip_fast(struct lexer *lexer, struct token *token, uint32_t min_indent);
constexpr uint32_t SKIP_NO_LINES = UINT32_MAX;
/* Consumes the remainder of the line, and returns it verbatim with whitespace trimmed. Free with
 * g_free. */
char *lexer_read_raw_line(struct lexer *lexer);

static inline bool token_is_symbol(const struct token *token, uint32_t symbol)
{
    return token->symbol == symbol;
}

static inline bool token_is_identifier(const struct token *token, const char *identifier)
{
    return token->kind == TOKEN_IDENTIFIER && token->length == strlen(identifier) &&
           memcmp(token->text, identifier, token->length) == 0;
}

/* Returns 1 for an opening bracket of any kind, -1 for a closing one, and otherwise 0. */
static inline int symbol_get_nesting_delta(char symbol)
{
    return (symbol == '(' || symbol == '[' || symbol == '{') - (symbol == ')' || symbol == ']' || symbol == '}');
}

static inline int token_get_nesting_delta(const struct token *token)
{
    return token->kind == TOKEN_SYMBOL ? symbol_get_nesting_delta(token->text[0]) : 0;
}

/* Appends the text of `token` to the expression in `out`. A line break becomes a space, and a space
 * separates two symbols that would otherwise be read as one. */
void token_append_text(GString *out, const struct token *token);
