#include "engine/dm/parser/packed_tokens.h"

#include "engine/dm/packing.h"

/* A token is a byte with its kind and these flags, the fields that the flags announce, its column,
 * its length and its text. A TOKEN_END terminates the sequence. */
enum { KIND_MASK = 15, HAS_SPACE = 16, HAS_LINE = 32, HAS_FILE = 64, HAS_MACRO = 128 };
static_assert((unsigned)TOKEN_ERROR <= KIND_MASK);

enum { MAX_OVERHEAD = 2 + 2 * sizeof(void *) + 4 * (size_t)PACKED_INTEGER_MAX_SIZE };

/* The text of a line is not stored, and that of an error includes its terminator. */
static uint32_t get_stored_length(const struct token *token)
{
    return token->kind == TOKEN_LINE ? 0 : token->length + (token->kind == TOKEN_ERROR);
}

static uint8_t *write_token(uint8_t *out, const struct token *token, struct source_location previous)
{
    const bool has_line = token->location.line != previous.line;
    const bool has_file = token->location.file != previous.file;
    *out++ = (uint8_t)(token->kind | token->has_leading_space * HAS_SPACE | has_line * HAS_LINE | has_file * HAS_FILE |
                       (token->macro_name ? HAS_MACRO : 0));
    if (has_line)
        out = pack_integer(out, token->location.line);
    if (has_file)
        out = pack_pointer(out, token->location.file);
    if (token->macro_name)
        out = pack_integer(pack_pointer(out, token->macro_name), token->expansion_length);
    out = pack_integer(pack_integer(out, token->location.column), token->length);
    return pack_bytes(out, token->text, get_stored_length(token));
}

const uint8_t *tokens_pack(const struct token *tokens, size_t count, GByteArray *buffer, struct arena *arena)
{
    size_t max_size = 1;
    for (size_t i = 0; i < count; i++)
        max_size += MAX_OVERHEAD + tokens[i].length;
    uint8_t *out = g_byte_array_set_size(buffer, (guint)max_size)->data;
    for (size_t i = 0; i < count; i++)
        out = write_token(out, &tokens[i], i ? tokens[i - 1].location : NO_LOCATION);
    *out++ = TOKEN_END;
    return arena_memdup(arena, buffer->data, (size_t)(out - buffer->data));
}

void tokens_unpack(const uint8_t *packed, GArray *out)
{
    struct token token = {};
    for (uint8_t header; (header = *packed++) != TOKEN_END;) {
        token.kind = header & KIND_MASK;
        token.has_leading_space = header & HAS_SPACE;
        if (header & HAS_LINE)
            token.location.line = unpack_integer(&packed);
        if (header & HAS_FILE)
            token.location.file = unpack_pointer(&packed);
        token.macro_name = header & HAS_MACRO ? unpack_pointer(&packed) : nullptr;
        token.expansion_length = header & HAS_MACRO ? unpack_integer(&packed) : 0;
        token.location.column = unpack_integer(&packed);
        token.length = unpack_integer(&packed);
        token.text = (const char *)packed;
        token.symbol = token.kind == TOKEN_SYMBOL ? symbol_from_text(token.text, token.length) : 0;
        packed += get_stored_length(&token);
        g_array_append_val(out, token);
    }
}
