/* Bounds-checked reads from a byte range, for both formats. After the first error no bytes remain
 * and every read returns 0, so a caller needs to check only at the end and in loops. */
#pragma once

#include <stdint.h>
#include <string.h>

struct byte_reader {
    const uint8_t *next, *end;
    const char *error_message; /* a static string */
    const uint8_t *error_position;
};

static inline size_t byte_reader_get_remaining(const struct byte_reader *reader)
{
    return (size_t)(reader->end - reader->next);
}

/* Records `error_message` unless it is null or `reader` has already failed. */
static inline void byte_reader_set_error(struct byte_reader *reader, const char *error_message)
{
    if (error_message && !reader->error_message)
        *reader = (struct byte_reader){reader->end, reader->end, error_message, reader->next};
}

static inline bool byte_reader_require(struct byte_reader *reader, size_t count)
{
    if (byte_reader_get_remaining(reader) >= count)
        return true;
    byte_reader_set_error(reader, "a chunk ends in the middle of a record");
    return false;
}

static inline void byte_reader_skip(struct byte_reader *reader, size_t count)
{
    if (byte_reader_require(reader, count))
        reader->next += count;
}

static inline uint8_t byte_reader_read_u8(struct byte_reader *reader)
{
    return byte_reader_require(reader, 1) ? *reader->next++ : 0;
}

static inline uint16_t byte_reader_read_u16(struct byte_reader *reader)
{
    const uint16_t low = byte_reader_read_u8(reader);
    return (uint16_t)(low | byte_reader_read_u8(reader) << 8);
}

static inline int16_t byte_reader_read_i16(struct byte_reader *reader)
{
    return (int16_t)byte_reader_read_u16(reader);
}

static inline uint32_t byte_reader_read_u32(struct byte_reader *reader)
{
    if (!byte_reader_require(reader, 4))
        return 0;
    const uint8_t *bytes = reader->next;
    reader->next += 4;
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline float byte_reader_read_f32(struct byte_reader *reader)
{
    const uint32_t bits = byte_reader_read_u32(reader);
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* Reads a variable-length quantity: seven bits per byte, most significant first. */
static inline uint32_t byte_reader_read_vlq(struct byte_reader *reader)
{
    for (uint32_t number = 0, byte_count = 0; number >> 25 == 0 && byte_count < 5; byte_count++) {
        const uint8_t byte = byte_reader_read_u8(reader);
        number = number << 7 | (byte & 0x7f);
        if (byte < 0x80)
            return number;
    }
    byte_reader_set_error(reader, "a count is too large");
    return 0;
}

/* Reads a count of items of at least `item_size` bytes each, and fails if too few bytes remain for
 * them. */
static inline uint32_t byte_reader_read_count(struct byte_reader *reader, size_t item_size)
{
    const uint32_t count = byte_reader_read_vlq(reader);
    return byte_reader_require(reader, count * item_size) ? count : 0;
}

/* Reads a null-terminated string. */
static inline const char *byte_reader_read_string(struct byte_reader *reader)
{
    const char *text = (const char *)reader->next;
    byte_reader_skip(reader, strnlen(text, byte_reader_get_remaining(reader)) + 1);
    return reader->error_message ? "" : text;
}
