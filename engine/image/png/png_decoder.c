#include "engine/image/png/png_decoder.h"

#include "engine/base/limits.h"
#include "engine/image/png/scanline_cache.h"

#include <isa-l/crc.h>
#include <png.h>
#include <string.h>
#include <zlib.h>

enum {
    SIGNATURE_SIZE = 8,
    CHUNK_OVERHEAD = 12,  /* length, type and checksum */
    ANCILLARY_BIT = 0x20, /* in the first byte of a chunk's type */
    MAX_DEFLATE_RATIO = 1032,
    /* Libpng inflates and stores this many, up to 8 MB each, and skips any others. */
    TEXT_CHUNK_CACHE = 32,
};

static const char description_key[] = "Description";

struct png_decoder {
    /* These four fields are released when the last row has been decoded. */
    GBytes *bytes;
    png_structp png;
    png_infop info;
    uint8_t *buffer; /* one row, or all rows of an interlaced image */
    size_t offset;
    char *error_message; /* from libpng */

    struct point size;
    bool is_indexed; /* a pixel is a one-byte palette index; otherwise it is R, G, B and A */
    uint32_t palette[PNG_MAX_PALETTE_LENGTH];
    struct scanline_cache *rows; /* the rows decoded so far; null before the first */
    int row_count;
};

struct chunk {
    const uint8_t *type; /* followed by the data and then the checksum */
    size_t size;
};

static void handle_error(png_structp png, png_const_charp message)
{
    struct png_decoder *decoder = png_get_error_ptr(png);
    decoder->error_message = g_strdup(message);
    png_longjmp(png, 1);
}

static void ignore_warning([[maybe_unused]] png_structp png, [[maybe_unused]] png_const_charp message)
{
}

/* libpng allocates a text chunk's declared length before it reads any of the data. */
static bool is_chunk_oversized(const struct png_decoder *decoder, const uint8_t *chunk_header)
{
    return memcmp(chunk_header + 4, "IDAT", 4) != 0 &&
           png_get_uint_32(chunk_header) > g_bytes_get_size(decoder->bytes) - decoder->offset;
}

static void read_input(png_structp png, png_bytep out, size_t size)
{
    struct png_decoder *decoder = png_get_io_ptr(png);
    const void *bytes = g_bytes_get_region(decoder->bytes, 1, decoder->offset, size);
    if (!bytes || ((png_get_io_state(png) & PNG_IO_CHUNK_HDR) && is_chunk_oversized(decoder, bytes)))
        png_error(png, "the file is truncated");
    memcpy(out, bytes, size);
    decoder->offset += size;
}

/* Calls `step`, and converts a png_error that it raises to `error`. */
static bool run_protected(struct png_decoder *decoder, void (*step)(struct png_decoder *decoder, int row_count),
                          int row_count, GError **error)
{
    if (setjmp(png_jmpbuf(decoder->png)))
        return error_set(error, "is corrupt: %s", decoder->error_message);
    step(decoder, row_count);
    return true;
}

/* Returns false at the end of the file or at a truncated chunk. */
static bool read_next_chunk(GBytes *bytes, size_t *offset, struct chunk *chunk)
{
    const uint8_t *header = g_bytes_get_region(bytes, 1, *offset, CHUNK_OVERHEAD);
    if (!header)
        return false;
    *chunk = (struct chunk){header + 4, png_get_uint_32(header)};
    *offset += CHUNK_OVERHEAD + chunk->size;
    return *offset <= g_bytes_get_size(bytes);
}

static bool has_chunk_type(const struct chunk *chunk, const char *type)
{
    return memcmp(chunk->type, type, 4) == 0;
}

static bool is_description_chunk(const struct chunk *chunk)
{
    return (has_chunk_type(chunk, "zTXt") || has_chunk_type(chunk, "tEXt") || has_chunk_type(chunk, "iTXt")) &&
           chunk->size >= sizeof description_key &&
           memcmp(chunk->type + 4, description_key, sizeof description_key) == 0;
}

static bool find_description_chunk(GBytes *bytes, struct chunk *chunk)
{
    for (size_t offset = SIGNATURE_SIZE; read_next_chunk(bytes, &offset, chunk);)
        if (is_description_chunk(chunk))
            return true;
    return false;
}

/* Returns whether the CRC of `chunk` would be valid if its type and data began with `prefix`. */
static bool is_crc_valid_with_prefix(const struct chunk *chunk, const char *prefix, size_t length)
{
    const size_t checksummed_size = 4 + chunk->size;
    return length <= checksummed_size &&
           crc32_gzip_refl(crc32_gzip_refl(0, (const uint8_t *)prefix, length), chunk->type + length,
                           checksummed_size - length) == png_get_uint_32(chunk->type + checksummed_size);
}

static bool is_crc_valid(const struct chunk *chunk)
{
    return is_crc_valid_with_prefix(chunk, "", 0);
}

/* Returns the text of a description chunk, or null if it is compressed and fails zlib's own
 * checksum. Free with g_free. */
static char *decode_description(const struct chunk *chunk)
{
    const uint8_t *data = chunk->type + 4 + sizeof description_key;
    const uint8_t *end = chunk->type + 4 + chunk->size;
    const bool is_international = has_chunk_type(chunk, "iTXt");
    const bool is_compressed = is_international ? data < end && *data : has_chunk_type(chunk, "zTXt");
    /* The compression flag and method, and iTXt's language tag and translated keyword. */
    data += MIN(end - data, is_international ? 2 : is_compressed);
    for (int field_count = is_international ? 2 : 0; field_count > 0 && data < end;)
        field_count -= *data++ == '\0';
    if (!is_compressed)
        return g_strndup((const char *)data, (gsize)(end - data));
    uLongf length = PNG_USER_CHUNK_MALLOC_MAX;
    g_autofree char *text = g_malloc(length);
    const bool is_intact = uncompress((Bytef *)text, &length, data, (uLong)(end - data)) == Z_OK;
    return is_intact ? g_strndup(text, length) : nullptr;
}

/* Either marker suffices, so that one damaged byte does not turn a description into a comment. */
static bool is_dmi_text(const char *text)
{
    return strstr(text, "# BEGIN DMI") || strstr(text, "state = \"");
}

bool png_has_dmi_metadata(GBytes *bytes)
{
    struct chunk chunk;
    if (!find_description_chunk(bytes, &chunk))
        return false;
    g_autofree char *text = decode_description(&chunk);
    return !text || is_dmi_text(text);
}

/* For a description with a bad CRC: whether another checksum verifies it, or it is a comment. */
static bool is_description_usable(const struct chunk *chunk)
{
    g_autofree char *text = decode_description(chunk);
    return text && (has_chunk_type(chunk, "zTXt") || !is_dmi_text(text));
}

/* Returns whether `chunk` was a description before its type or keyword was damaged. */
static bool is_mislabeled_description(const struct chunk *chunk)
{
    static const char prefixes[][4 + sizeof description_key] = {"tEXtDescription", "zTXtDescription",
                                                                "iTXtDescription"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (is_crc_valid_with_prefix(chunk, prefixes[i], sizeof prefixes[i]))
            return true;
    return false;
}

/* A bad CRC is an error only in the ancillary chunks that change the picture: the transparency
 * and the DMI description. */
static void verify_ancillary_chunks(const struct png_decoder *decoder)
{
    struct chunk chunk;
    int damaged_description_count = 0;
    for (size_t offset = SIGNATURE_SIZE;
         read_next_chunk(decoder->bytes, &offset, &chunk) && !has_chunk_type(&chunk, "IEND");) {
        if (!(chunk.type[0] & ANCILLARY_BIT) || is_crc_valid(&chunk))
            continue;
        if (has_chunk_type(&chunk, "tRNS") || is_crc_valid_with_prefix(&chunk, "tRNS", 4))
            png_error(decoder->png, "checksum mismatch in the transparency chunk");
        if (is_description_chunk(&chunk) ? damaged_description_count++ > 0 || !is_description_usable(&chunk)
                                         : is_mislabeled_description(&chunk))
            png_error(decoder->png, "checksum mismatch in the DMI metadata");
    }
}

/* libpng verifies a checksum only after the rows that it covers, and decoding may stop earlier. */
static void verify_pixel_chunks(const struct png_decoder *decoder)
{
    struct chunk chunk;
    for (size_t offset = SIGNATURE_SIZE; read_next_chunk(decoder->bytes, &offset, &chunk);) {
        if (has_chunk_type(&chunk, "IEND"))
            return;
        if (has_chunk_type(&chunk, "IDAT") && !is_crc_valid(&chunk))
            png_error(decoder->png, "checksum mismatch in the pixel data");
    }
    png_error(decoder->png, "the file is truncated");
}

static uint32_t pack_pixel(uint32_t red, uint32_t green, uint32_t blue, uint32_t alpha)
{
    return alpha << 24 | red << 16 | green << 8 | blue;
}

static void read_palette(struct png_decoder *decoder)
{
    png_colorp colors = nullptr;
    png_bytep alphas = nullptr;
    int color_count = 0;
    int alpha_count = 0;
    png_get_PLTE(decoder->png, decoder->info, &colors, &color_count);
    png_get_tRNS(decoder->png, decoder->info, &alphas, &alpha_count, nullptr);
    for (int i = 0; i < color_count; i++)
        decoder->palette[i] =
            pack_pixel(colors[i].red, colors[i].green, colors[i].blue, i < alpha_count ? alphas[i] : 255);
}

static void read_header(struct png_decoder *decoder, [[maybe_unused]] int row_count)
{
    static const png_byte text_chunks[] = "tEXt\0zTXt\0iTXt";
    png_set_read_fn(decoder->png, decoder, read_input);
    png_set_user_limits(decoder->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_chunk_cache_max(decoder->png, TEXT_CHUNK_CACHE);
    png_set_keep_unknown_chunks(decoder->png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_set_keep_unknown_chunks(decoder->png, PNG_HANDLE_CHUNK_AS_DEFAULT, text_chunks, 3);
    verify_ancillary_chunks(decoder);
    png_set_crc_action(decoder->png, PNG_CRC_DEFAULT, PNG_CRC_QUIET_USE);
    png_set_option(decoder->png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
    png_read_info(decoder->png, decoder->info);
    decoder->size = (struct point){(int32_t)png_get_image_width(decoder->png, decoder->info),
                                   (int32_t)png_get_image_height(decoder->png, decoder->info)};
}

static void choose_pixel_format(struct png_decoder *decoder)
{
    decoder->is_indexed = png_get_color_type(decoder->png, decoder->info) == PNG_COLOR_TYPE_PALETTE;
    if (decoder->is_indexed) {
        read_palette(decoder);
        png_set_packing(decoder->png);
        png_set_check_for_invalid_index(decoder->png, 0);
        return;
    }
    png_set_expand(decoder->png);
    png_set_scale_16(decoder->png);
    png_set_gray_to_rgb(decoder->png);
    png_set_add_alpha(decoder->png, 255, PNG_FILLER_AFTER);
}

static size_t get_row_size(const struct png_decoder *decoder)
{
    return (size_t)decoder->size.x * (decoder->is_indexed ? 1 : 4);
}

static void read_interlaced(struct png_decoder *decoder)
{
    const size_t size = get_row_size(decoder);
    for (int passes = png_set_interlace_handling(decoder->png); passes > 0; passes--)
        for (int y = 0; y < decoder->size.y; y++)
            png_read_row(decoder->png, decoder->buffer + y * size, nullptr);
    for (; decoder->row_count < decoder->size.y; decoder->row_count++)
        scanline_cache_add_row(decoder->rows, decoder->buffer + decoder->row_count * size);
}

static void start_rows(struct png_decoder *decoder)
{
    verify_pixel_chunks(decoder);
    const size_t inflated_size = png_get_rowbytes(decoder->png, decoder->info) * (size_t)decoder->size.y;
    if (inflated_size / MAX_DEFLATE_RATIO > g_bytes_get_size(decoder->bytes))
        png_error(decoder->png, "the pixel data is too short for the image size");
    choose_pixel_format(decoder);
    const bool is_interlaced = png_get_interlace_type(decoder->png, decoder->info) != PNG_INTERLACE_NONE;
    decoder->buffer = g_malloc_n(is_interlaced ? (size_t)decoder->size.y : 1, get_row_size(decoder));
    decoder->rows = scanline_cache_create(get_row_size(decoder));
    if (is_interlaced)
        read_interlaced(decoder);
}

static void read_rows(struct png_decoder *decoder, int row_count)
{
    if (!decoder->rows)
        start_rows(decoder);
    for (; decoder->row_count < row_count; decoder->row_count++) {
        png_read_row(decoder->png, decoder->buffer, nullptr);
        scanline_cache_add_row(decoder->rows, decoder->buffer);
    }
}

/* Some image tools move text chunks to the end of the file. */
static void read_trailing_description(struct png_decoder *decoder, int row_count)
{
    read_rows(decoder, row_count);
    png_read_end(decoder->png, decoder->info);
    if (!png_decoder_get_description(decoder))
        png_error(decoder->png, "the DMI metadata cannot be read");
}

static bool start_decoder(struct png_decoder *decoder, GError **error)
{
    if (!run_protected(decoder, read_header, 0, error))
        return false;
    if ((int64_t)decoder->size.x * decoder->size.y > LIMIT_PIXELS)
        return error_set_code(error, ERROR_LIMIT_EXCEEDED, NO_LOCATION,
                              "is %dx%d, which is more than the limit of %d pixels", decoder->size.x, decoder->size.y,
                              LIMIT_PIXELS);
    struct chunk chunk;
    return png_decoder_get_description(decoder) || !find_description_chunk(decoder->bytes, &chunk) ||
           run_protected(decoder, read_trailing_description, decoder->size.y, error);
}

struct png_decoder *png_decoder_open(GBytes *bytes, GError **error)
{
    struct png_decoder *decoder = g_new0(struct png_decoder, 1);
    decoder->bytes = g_bytes_ref(bytes);
    decoder->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, decoder, handle_error, ignore_warning);
    decoder->info = png_create_info_struct(decoder->png);
    if (!start_decoder(decoder, error))
        g_clear_pointer(&decoder, png_decoder_destroy);
    return decoder;
}

static void release_libpng_state(struct png_decoder *decoder)
{
    png_destroy_read_struct(&decoder->png, &decoder->info, nullptr);
    g_clear_pointer(&decoder->bytes, g_bytes_unref);
    g_clear_pointer(&decoder->buffer, g_free);
}

void png_decoder_destroy(struct png_decoder *decoder)
{
    if (!decoder)
        return;
    release_libpng_state(decoder);
    scanline_cache_destroy(decoder->rows);
    g_free(decoder->error_message);
    g_free(decoder);
}

struct point png_decoder_get_size(const struct png_decoder *decoder)
{
    return decoder->size;
}

const char *png_decoder_get_description(const struct png_decoder *decoder)
{
    png_textp texts = nullptr;
    const int count = png_get_text(decoder->png, decoder->info, &texts, nullptr);
    for (int i = 0; i < count; i++)
        if (g_str_equal(texts[i].key, description_key))
            return texts[i].text;
    return nullptr;
}

static void copy_span(const struct png_decoder *decoder, int y, size_t x, size_t count, uint32_t *out)
{
    uint8_t *bytes = (uint8_t *)out;
    if (decoder->is_indexed) {
        scanline_cache_read(decoder->rows, y, x, count, bytes);
        for (size_t i = count; i-- > 0;) /* backward, since the pixels expand in place */
            out[i] = decoder->palette[bytes[i]];
        return;
    }
    scanline_cache_read(decoder->rows, y, 4 * x, 4 * count, bytes);
    for (size_t i = 0; i < count; i++, bytes += 4)
        out[i] = pack_pixel(bytes[0], bytes[1], bytes[2], bytes[3]);
}

const struct cel *png_decoder_decode_cel(struct png_decoder *decoder, struct rect area, struct arena *arena,
                                         GError **error)
{
    if (decoder->row_count < area.y1 && !run_protected(decoder, read_rows, area.y1, error))
        return nullptr;
    if (decoder->row_count == decoder->size.y)
        release_libpng_state(decoder);
    uint32_t *pixels = arena_alloc(arena, (size_t)rect_get_area(area) * sizeof *pixels);
    for (int y = area.y0; y < area.y1; y++)
        copy_span(decoder, y, (size_t)area.x0, (size_t)rect_get_width(area),
                  pixels + (size_t)(y - area.y0) * (size_t)rect_get_width(area));
    return cel_create_borrowed(arena, pixels, rect_get_width(area), rect_get_height(area));
}
