#include "engine/source/agi/resources/compression.h"

enum {
    RESET_CODE = 256,
    END_CODE,
    FIRST_FREE_CODE,
    MIN_CODE_WIDTH = 9,
    MAX_CODE_WIDTH = 11,
    TABLE_SIZE = 1 << MAX_CODE_WIDTH
};

struct bit_reader {
    const uint8_t *bytes;
    size_t bit_count, bit_offset;
};

/* Every string in the table has already been output, so an entry is a span of the output. */
struct output_span {
    size_t start, length;
};

static unsigned read_code(struct bit_reader *reader, unsigned next_code)
{
    unsigned width = MIN_CODE_WIDTH, code = 0;
    while (width < MAX_CODE_WIDTH && next_code >= 1U << width)
        width++;
    if (reader->bit_offset + width > reader->bit_count)
        return END_CODE;
    for (unsigned i = 0; i < width; i++, reader->bit_offset++)
        code |= (reader->bytes[reader->bit_offset / 8] >> reader->bit_offset % 8 & 1U) << i;
    return code;
}

bool agi_decompress_lzw(const uint8_t *compressed, size_t compressed_size, uint8_t *out, size_t size)
{
    struct bit_reader reader = {compressed, compressed_size * 8, 0};
    struct output_span table[TABLE_SIZE] = {{0}}, previous = {};
    unsigned next_code = FIRST_FREE_CODE;
    for (size_t length = 0; length < size;) {
        const unsigned code = read_code(&reader, next_code);
        if (code == RESET_CODE) {
            next_code = FIRST_FREE_CODE;
            previous.length = 0;
            continue;
        }
        if (previous.length && next_code < TABLE_SIZE)
            table[next_code++] = (struct output_span){previous.start, previous.length + 1};
        if (code == END_CODE || code >= next_code)
            return false;
        previous = (struct output_span){length, code < RESET_CODE ? 1 : table[code].length};
        for (size_t i = 0; i < previous.length && length < size; i++)
            out[length++] = code < RESET_CODE ? (uint8_t)code : out[table[code].start + i];
    }
    return true;
}

size_t agi_decompress_picture(const uint8_t *compressed, size_t compressed_size, uint8_t *out, size_t size)
{
    enum { SET_VISUAL_COLOR = 0xF0, SET_PRIORITY_COLOR = 0xF2, PICTURE_END = 0xFF };
    size_t length = 0, nibble = 0;
    for (unsigned last_byte = 0; length < size && last_byte != PICTURE_END;) {
        const size_t end = nibble + (last_byte == SET_VISUAL_COLOR || last_byte == SET_PRIORITY_COLOR ? 1 : 2);
        if (end > compressed_size * 2)
            break;
        for (last_byte = 0; nibble < end; nibble++)
            last_byte = last_byte << 4 | (compressed[nibble / 2] >> (nibble % 2 ? 0 : 4) & 0xFU);
        out[length++] = (uint8_t)last_byte;
    }
    return length;
}
