/* All numbers are little-endian.
 *     file   4 "DMI" u8, u16 colors, RGB for each, u16 states, the states, hotspots
 *     state  u16 dirs, u16 frames, u16 delay, u8 flags, u16 name length, name, its cells
 *     cell   u32 id, u16 runs, a length byte for each, then a color code for each
 * A cell with no runs has a code for each pixel. The meaning of the delay and the flags is
 * uncertain, so they are not used. */
#include "engine/image/dmi/dmi_v4_decoder.h"

#include "engine/base/color.h"

enum { HEADER_SIZE = 5, CELL_PIXELS = ICON_DEFAULT_SIZE * ICON_DEFAULT_SIZE };

struct packed_cell {
    const uint8_t *run_lengths; /* null when every run is one pixel */
    const uint8_t *codes;
    size_t run_count;
};

struct dmi_v4_decoder {
    GBytes *bytes;
    const uint8_t *colors;
    unsigned color_count, code_bits;
    GArray *cells; /* of struct packed_cell */
};

/* After a read past the end, `is_exhausted` stays set and every integer reads as 0. */
struct byte_cursor {
    const uint8_t *next;
    size_t remaining;
    bool is_exhausted;
};

static const uint8_t *read_bytes(struct byte_cursor *cursor, size_t size)
{
    cursor->is_exhausted |= size > cursor->remaining;
    if (cursor->is_exhausted)
        return nullptr;
    cursor->next += size;
    cursor->remaining -= size;
    return cursor->next - size;
}

static unsigned read_u16(struct byte_cursor *cursor)
{
    const uint8_t *bytes = read_bytes(cursor, 2);
    return bytes ? bytes[0] | (unsigned)bytes[1] << 8 : 0;
}

static void read_cell(struct dmi_v4_decoder *decoder, struct byte_cursor *cursor)
{
    read_bytes(cursor, 4);
    const size_t run_count = read_u16(cursor);
    struct packed_cell cell = {.run_count = run_count ? run_count : CELL_PIXELS};
    cell.run_lengths = run_count ? read_bytes(cursor, run_count) : nullptr;
    cell.codes = read_bytes(cursor, (cell.run_count + 7) / 8 * decoder->code_bits);
    g_array_append_val(decoder->cells, cell);
}

static bool read_state(struct dmi_v4_decoder *decoder, struct byte_cursor *cursor, struct icon_metadata *metadata,
                       GError **error)
{
    struct icon_state state = {};
    state.dir_count = (int)read_u16(cursor);
    state.frame_count = (int)read_u16(cursor);
    read_bytes(cursor, 3);
    const size_t name_length = read_u16(cursor);
    const char *name = (const char *)read_bytes(cursor, name_length);
    if (!name)
        return error_set(error, "is truncated");
    if (!icon_metadata_is_valid_dir_count(state.dir_count) || state.frame_count == 0)
        return error_set(error, "is corrupt: a state has %d directions and %d frames", state.dir_count,
                         state.frame_count);
    state.name = arena_strndup(metadata->arena, name, name_length);
    if (!icon_metadata_add_state(metadata, &state, error))
        return false;
    while (decoder->cells->len < metadata->cell_count && !cursor->is_exhausted)
        read_cell(decoder, cursor);
    return true;
}

static bool read_file(struct dmi_v4_decoder *decoder, struct icon_metadata *metadata, GError **error)
{
    struct byte_cursor cursor = {};
    cursor.next = g_bytes_get_data(decoder->bytes, &cursor.remaining);
    read_bytes(&cursor, HEADER_SIZE);
    decoder->color_count = read_u16(&cursor);
    decoder->code_bits = decoder->color_count > 1 ? g_bit_storage(decoder->color_count - 1) : 0;
    decoder->colors = read_bytes(&cursor, 3 * (size_t)decoder->color_count);
    for (unsigned remaining_states = read_u16(&cursor); remaining_states > 0; remaining_states--)
        if (!read_state(decoder, &cursor, metadata, error))
            return false;
    return !cursor.is_exhausted || error_set(error, "is truncated");
}

struct dmi_v4_decoder *dmi_v4_decoder_open(GBytes *bytes, struct icon_metadata *metadata, GError **error)
{
    struct dmi_v4_decoder *decoder = g_new0(struct dmi_v4_decoder, 1);
    decoder->bytes = g_bytes_ref(bytes);
    decoder->cells = g_array_new(false, false, sizeof(struct packed_cell));
    metadata->cell_size = (struct point){ICON_DEFAULT_SIZE, ICON_DEFAULT_SIZE};
    if (!read_file(decoder, metadata, error))
        g_clear_pointer(&decoder, dmi_v4_decoder_destroy);
    return decoder;
}

void dmi_v4_decoder_destroy(struct dmi_v4_decoder *decoder)
{
    if (!decoder)
        return;
    g_bytes_unref(decoder->bytes);
    g_array_unref(decoder->cells);
    g_free(decoder);
}

/* Codes are packed least significant bit first. */
static unsigned get_code(const uint8_t *codes, size_t index, unsigned bits)
{
    unsigned code = 0;
    for (unsigned i = 0; i < bits; i++) {
        const size_t bit = index * bits + i;
        code |= (codes[bit / 8] >> bit % 8 & 1U) << i;
    }
    return code;
}

/* Palette entry 0 is transparent. */
static uint32_t get_palette_color(const struct dmi_v4_decoder *decoder, unsigned code)
{
    const uint8_t *rgb = decoder->colors + 3 * (size_t)code;
    return (code ? COLOR_BLACK : 0) | (uint32_t)rgb[0] << 16 | (uint32_t)rgb[1] << 8 | rgb[2];
}

static bool decode_runs(const struct dmi_v4_decoder *decoder, const struct packed_cell *cell,
                        uint32_t pixels[static CELL_PIXELS])
{
    size_t pixel_count = 0;
    for (size_t run = 0; run < cell->run_count; run++) {
        const unsigned code = get_code(cell->codes, run, decoder->code_bits);
        const size_t end = pixel_count + (cell->run_lengths ? cell->run_lengths[run] : 1);
        if (code >= decoder->color_count || end > CELL_PIXELS)
            return false;
        while (pixel_count < end)
            pixels[pixel_count++] = get_palette_color(decoder, code);
    }
    return pixel_count == CELL_PIXELS;
}

const struct cel *dmi_v4_decoder_decode_cel(const struct dmi_v4_decoder *decoder, size_t cell_index,
                                            struct arena *arena, GError **error)
{
    uint32_t pixels[CELL_PIXELS];
    if (decode_runs(decoder, &g_array_index(decoder->cells, struct packed_cell, cell_index), pixels))
        return cel_create(arena, pixels, ICON_DEFAULT_SIZE, ICON_DEFAULT_SIZE, ICON_DEFAULT_SIZE);
    error_set(error, "is corrupt: cell %zu cannot be decoded", cell_index + 1);
    return nullptr;
}
