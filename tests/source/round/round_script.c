#include "tests/source/round/round_script.h"

#include <stdint.h>
#include <string.h>

static void append_integer(GByteArray *bytes, uint32_t number, int size)
{
    for (int i = 0; i < size; i++)
        g_byte_array_append(bytes, &(uint8_t){(uint8_t)(number >> 8 * i)}, 1);
}

static void append_varint(GByteArray *bytes, uint32_t count)
{
    for (int shift = 28; shift >= 0; shift -= 7)
        if (count >> shift || shift == 0)
            append_integer(bytes, (count >> shift & 0x7f) | (shift ? 0x80 : 0), 1);
}

static void append_float(GByteArray *bytes, const char *text)
{
    const float number = (float)g_ascii_strtod(text, nullptr);
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    append_integer(bytes, bits, 4);
}

static void assemble_token(GByteArray *bytes, const char *token)
{
    const char *quote = strchr(token, '\'');
    if (quote && quote > token)
        append_integer(bytes, 0x0103, 2);
    if (quote)
        g_byte_array_append(bytes, (const uint8_t *)quote + 1, (guint)strlen(quote));
    else if (g_str_has_prefix(token, "f:"))
        append_float(bytes, token + 2);
    else if (g_str_has_prefix(token, "v:"))
        append_varint(bytes, (uint32_t)g_ascii_strtoll(token + 2, nullptr, 0));
    else if (token[1] == ':')
        append_integer(bytes, (uint32_t)g_ascii_strtoll(token + 2, nullptr, 0), token[0] == 'w' ? 2 : 4);
    else
        append_integer(bytes, (uint32_t)g_ascii_strtoll(token, nullptr, 16), 1);
}

/* Returns a pointer to the token that ends the group. */
static char **assemble_tokens(GByteArray *bytes, char **token)
{
    for (; *token && **token != ')'; token++) {
        if (**token != '(') {
            if (**token)
                assemble_token(bytes, *token);
            continue;
        }
        g_autoptr(GByteArray) inner = g_byte_array_new();
        token = assemble_tokens(inner, token + 1);
        if (!*token)
            g_error("a ( is not closed");
        append_varint(bytes, inner->len);
        g_byte_array_append(bytes, inner->data, inner->len);
    }
    return token;
}

GByteArray *round_script_assemble(const char *script)
{
    /* Under AddressSanitizer, g_strsplit scans the entire remaining string for each token. */
    g_auto(GStrv) tokens = g_strsplit_set(script, " ", -1);
    GByteArray *bytes = g_byte_array_new();
    assemble_tokens(bytes, tokens);
    return bytes;
}
