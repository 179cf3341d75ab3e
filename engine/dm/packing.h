/* The fields of the packed forms of tokens and members. A writer returns the end of what it wrote. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

enum { PACKED_INTEGER_MAX_SIZE = 5 };

/* Integers are in LEB128. */
static inline uint8_t *pack_integer(uint8_t *out, uint32_t value)
{
    for (; value >= 0x80; value >>= 7)
        *out++ = (uint8_t)(value | 0x80);
    *out = (uint8_t)value;
    return out + 1;
}

static inline uint32_t unpack_integer(const uint8_t **cursor)
{
    uint32_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        const uint8_t byte = *(*cursor)++;
        value |= (uint32_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
}

static inline uint8_t *pack_bytes(uint8_t *out, const void *bytes, size_t size)
{
    return (uint8_t *)memcpy(out, bytes, size) + size;
}

static inline uint8_t *pack_pointer(uint8_t *out, const char *pointer)
{
    return pack_bytes(out, (const void *)&pointer, sizeof pointer);
}

static inline const char *unpack_pointer(const uint8_t **cursor)
{
    const char *pointer;
    memcpy((void *)&pointer, *cursor, sizeof pointer);
    *cursor += sizeof pointer;
    return pointer;
}

/* Like g_string_append_len, whose call costs more than the copy of a short text. */
static inline void append_short_bytes(GString *out, const void *bytes, size_t size)
{
    if (G_UNLIKELY(out->len + size >= out->allocated_len)) {
        g_string_append_len(out, bytes, (gssize)size);
        return;
    }
    *pack_bytes((uint8_t *)out->str + out->len, bytes, size) = '\0';
    out->len += size;
}
