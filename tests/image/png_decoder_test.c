/* These tests build their files byte by byte, following the PNG specification. */
#include "tests/image/test_icon.h"
#include "tests/support/test_png.h"

#include <png.h>
#include <zlib.h>

#define BYTES(literal) {literal, sizeof(literal) - 1}
#define TWO_ROWS "# BEGIN DMI\nwidth = 1\nheight = 1\nstate = \"top\"\nstate = \"bottom\"\n"

struct bytes {
    const char *data;
    size_t size;
};

enum { GRAY = 0, RGB = 2, PALETTE = 3, GRAY_ALPHA = 4, RGBA = 6 };

static GByteArray *begin_png(uint32_t width, uint32_t height, uint8_t depth, uint8_t type, bool interlaced)
{
    uint8_t header[13] = {[8] = depth, [9] = type, [12] = interlaced};
    png_save_uint_32(header, width);
    png_save_uint_32(header + 4, height);
    GByteArray *file = g_byte_array_append(g_byte_array_new(), (const guint8 *)"\x89PNG\r\n\x1a\n", 8);
    test_png_append_chunk(file, "IHDR", header, sizeof header);
    return file;
}

static void append_chunk(GByteArray *file, const char *type, struct bytes bytes)
{
    test_png_append_chunk(file, type, bytes.data, bytes.size);
}

static void append_rows(GByteArray *file, struct bytes rows)
{
    uint8_t deflated[256];
    uLongf size = sizeof deflated;
    REQUIRE(compress(deflated, &size, (const Bytef *)rows.data, rows.size) == Z_OK);
    test_png_append_chunk(file, "IDAT", deflated, size);
}

static struct icon *finish_png(GByteArray *file)
{
    test_png_append_chunk(file, "IEND", "", 0);
    return create_icon_from_data(file->data, file->len);
}

/* Each entry is an image of two pixels. */
static const struct format {
    uint8_t depth, type;
    struct bytes row, transparency;
    uint32_t expected[2];
} formats[] = {
    {1, GRAY, BYTES("\0\x40"), {0}, {0xff000000, 0xffffffff}},
    {2, GRAY, BYTES("\0\x60"), BYTES("\0\2"), {0xff555555, 0x00aaaaaa}},
    {4, GRAY, BYTES("\0\x3c"), {0}, {0xff333333, 0xffcccccc}},
    {8, GRAY, BYTES("\0\x12\x34"), BYTES("\0\x12"), {0x00121212, 0xff343434}},
    {16, GRAY, BYTES("\0\x12\x12\xff\xff"), {0}, {0xff121212, 0xffffffff}},
    {8, GRAY_ALPHA, BYTES("\0\x12\x80\x34\0"), {0}, {0x80121212, 0x00343434}},
    {8, RGB, BYTES("\0\1\2\3\4\5\6"), {0}, {0xff010203, 0xff040506}},
    {8, RGB, BYTES("\0\1\2\3\4\5\6"), BYTES("\0\4\0\5\0\6"), {0xff010203, 0x00040506}},
    {8, RGBA, BYTES("\0\1\2\3\4\5\6\7\0"), {0}, {0x04010203, 0x00050607}},
    {16, RGBA, BYTES("\0\1\1\2\2\3\3\4\4\5\5\6\6\7\7\0\0"), {0}, {0x04010203, 0x00050607}},
    {1, PALETTE, BYTES("\0\x40"), BYTES("\0"), {0x00102030, 0xff405060}},
    {2, PALETTE, BYTES("\0\x40"), {0}, {0xff405060, 0xff102030}},
    {4, PALETTE, BYTES("\0\x01"), BYTES("\x80\x40"), {0x80102030, 0x40405060}},
    {8, PALETTE, BYTES("\0\1\7"), {0}, {0xff405060, 0}},
};

TEST(png_decoder_reads_all_formats_without_color_management)
{
    for (const struct format *format = formats; format < formats + G_N_ELEMENTS(formats); format++) {
        g_autoptr(GByteArray) file = begin_png(2, 1, format->depth, format->type, false);
        append_chunk(file, "gAMA", (struct bytes)BYTES("\0\1\x86\xa0"));
        append_chunk(file, "iCCP", (struct bytes)BYTES("not a profile"));
        if (format->type == PALETTE)
            append_chunk(file, "PLTE", (struct bytes)BYTES("\x10\x20\x30\x40\x50\x60"));
        if (format->transparency.data)
            append_chunk(file, "tRNS", format->transparency);
        append_rows(file, format->row);
        g_autoptr(icon_type) icon = finish_png(file);
        CHECK_INT(require_cel(icon, "", 2, 0)->pixels[0], format->expected[0]);
        CHECK_INT(require_cel(icon, "", 2, 0)->pixels[1], format->expected[1]);
    }
}

TEST(png_decoder_reads_interlaced_image)
{
    g_autoptr(GByteArray) file = begin_png(2, 2, 8, GRAY, true);
    append_rows(file, (struct bytes)BYTES("\0\1\0\2\0\3\4"));
    g_autoptr(icon_type) icon = finish_png(file);
    for (uint32_t i = 0; i < 4; i++)
        CHECK_INT(require_cel(icon, "", 2, 0)->pixels[i], 0xff000000 + 0x010101 * (i + 1));
}

TEST(metadata_is_read_from_any_text_chunk_type_and_position)
{
    const char *const types[] = {"tEXt", "iTXt"};
    const struct bytes texts[] = {BYTES("Description\0" TWO_ROWS), BYTES("Description\0\0\0\0\0" TWO_ROWS)};
    for (int i = 0; i < 4; i++) {
        g_autoptr(GByteArray) file = begin_png(1, 2, 8, GRAY, false);
        append_chunk(file, "tEXt", (struct bytes)BYTES("Software\0a painter"));
        if (i < 2)
            append_chunk(file, types[i % 2], texts[i % 2]);
        append_rows(file, (struct bytes)BYTES("\0\1\2\1"));
        if (i >= 2)
            append_chunk(file, types[i % 2], texts[i % 2]);
        g_autoptr(icon_type) icon = finish_png(file);
        CHECK_INT(require_cel(icon, "top", 2, 0)->pixels[0], 0xff010101);
        CHECK_INT(require_cel(icon, "bottom", 2, 0)->pixels[0], 0xff020202);
    }
}

TEST(png_decoder_decodes_rows_lazily)
{
    g_autoptr(GByteArray) file = begin_png(1, 2, 8, GRAY, false);
    append_chunk(file, "tEXt", (struct bytes)BYTES("Description\0" TWO_ROWS));
    /* The second row has an invalid filter type. */
    append_rows(file, (struct bytes)BYTES("\0\1\x7f\2"));
    g_autoptr(icon_type) icon = finish_png(file);
    CHECK_INT(require_cel(icon, "top", 2, 0)->pixels[0], 0xff010101);
    CHECK(!icon_get_error(icon));
    CHECK(!decode_all_cels(icon));
    CHECK(!decode_all_cels(icon));
    CHECK_REGEX(icon_get_error(icon), "^is corrupt: .*filter");
}

TEST(png_decoder_validates_size_before_allocating)
{
    const uint32_t sizes[] = {INT32_MAX, 32769, 32768};
    const char *const error_patterns[] = {"limit", "32769x32769.*limit", "pixel data is too short"};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autoptr(GByteArray) file = begin_png(sizes[i], sizes[i], 8, RGBA, true);
        append_rows(file, (struct bytes)BYTES("\0"));
        g_autoptr(icon_type) icon = finish_png(file);
        CHECK(!decode_all_cels(icon));
        CHECK_REGEX(icon_get_error(icon), error_patterns[i]);
    }
}

TEST(truncated_or_corrupt_png_never_yields_wrong_pixels)
{
    const uint32_t pixels[] = {0xff112233, 0x80445566};
    g_autoptr(GByteArray) file = g_bytes_unref_to_array(test_png_encode(pixels, 1, 2, TWO_ROWS));
    for (guint i = 0; i < file->len; i++) {
        g_autoptr(icon_type) truncated = create_icon_from_data(file->data, i);
        CHECK(!decode_all_cels(truncated));

        file->data[i] ^= 0x10;
        g_autoptr(icon_type) changed = create_icon_from_data(file->data, file->len);
        file->data[i] ^= 0x10;
        if (decode_all_cels(changed))
            CHECK_INT(require_cel(changed, "bottom", 2, 0)->pixels[0], pixels[1]);
    }
}

static void corrupt_last_crc(GByteArray *file)
{
    file->data[file->len - 1] ^= 1;
}

TEST(bad_crc_in_comment_chunk_is_ignored)
{
    const char *const types[] = {"tEXt", "zTXt", "tIME", "tEXt"};
    const struct bytes contents[] = {BYTES("Comment\0a cat"), BYTES("Comment\0\0not zlib"), BYTES("1234567"),
                                     BYTES("Description\0a cat")};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        g_autoptr(GByteArray) file = begin_png(1, 1, 8, GRAY, false);
        append_chunk(file, types[i], contents[i]);
        corrupt_last_crc(file);
        append_rows(file, (struct bytes)BYTES("\0\1"));
        g_autoptr(icon_type) icon = finish_png(file);
        CHECK_INT(require_cel(icon, "", 2, 0)->pixels[0], 0xff010101);
    }
}

TEST(compressed_metadata_with_bad_crc_is_read_if_adler_checksum_is_valid)
{
    for (uint8_t adler_error = 0; adler_error < 2; adler_error++) {
        enum { HEADER_SIZE = sizeof "Description" + 1 };
        uint8_t chunk[256] = "Description";
        uLongf size = sizeof chunk - HEADER_SIZE;
        REQUIRE(compress(chunk + HEADER_SIZE, &size, (const Bytef *)TWO_ROWS, sizeof TWO_ROWS - 1) == Z_OK);
        chunk[HEADER_SIZE + size - 1] ^= adler_error;
        g_autoptr(GByteArray) file = begin_png(1, 2, 8, GRAY, false);
        test_png_append_chunk(file, "zTXt", chunk, HEADER_SIZE + size);
        corrupt_last_crc(file);
        append_rows(file, (struct bytes)BYTES("\0\1\0\2"));
        g_autoptr(icon_type) icon = finish_png(file);
        if (adler_error)
            CHECK_REGEX(icon_get_error(icon), "checksum mismatch in the DMI metadata");
        else
            CHECK_INT(require_cel(icon, "bottom", 2, 0)->pixels[0], 0xff020202);
    }
}

TEST(bad_crc_in_transparency_or_uncompressed_description_is_error)
{
    const char *const types[] = {"tRNS", "tEXt"};
    const struct bytes contents[] = {BYTES("\0\1"), BYTES("Description\0" TWO_ROWS)};
    const char *const expected[] = {"checksum mismatch in the transparency", "checksum mismatch in the DMI metadata"};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        g_autoptr(GByteArray) file = begin_png(1, 2, 8, GRAY, false);
        append_chunk(file, types[i], contents[i]);
        corrupt_last_crc(file);
        append_rows(file, (struct bytes)BYTES("\0\1\0\2"));
        g_autoptr(icon_type) icon = finish_png(file);
        CHECK_REGEX(icon_get_error(icon), expected[i]);
    }
}
