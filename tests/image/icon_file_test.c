#include "tests/image/test_icon.h"
#include "tests/support/test_png.h"

#include <string.h>
#include <sys/stat.h>

/* The palette has five colors, so codes are three bits wide. "door" is run-length encoded; the
 * unnamed state is not. */
static GByteArray *build_v4_file(void)
{
    static const char header[] = "\4DMI\1"
                                 "\5\0\xc0\xc0\xc0\1\1\1\2\2\2\3\3\3\x10\x20\x30"
                                 "\2\0"
                                 "\1\0\1\0\1\0\0\5\0door\0"
                                 "\0\0\0\0\5\0\xff\xff\xff\xff\4"
                                 "\x08\x47\0" /* 0, 1, 4, 3, 4 */
                                 "\1\0\1\0\1\0\0\0\0"
                                 "\0\0\0\0\0\0";
    const uint8_t codes[384] = {[0] = 2, [383] = 3 << 5};
    GByteArray *file = g_byte_array_append(g_byte_array_new(), (const guint8 *)header, sizeof header - 1);
    return g_byte_array_append(file, codes, sizeof codes);
}

TEST(dmi_v4_decodes_compressed_and_uncompressed_states)
{
    g_autoptr(GByteArray) file = build_v4_file();
    g_autoptr(icon_type) icon = create_icon_from_data(file->data, file->len);
    const uint32_t *door = require_cel(icon, "door", 2, 0)->pixels;
    CHECK_INT(door[254], 0x00c0c0c0);
    CHECK_INT(door[255], 0xff010101);
    CHECK_INT(door[510], 0xff102030);
    CHECK_INT(door[1019], 0xff030303);
    CHECK_INT(door[1023], 0xff102030);
    const struct cel *uncompressed = require_cel(icon, "", 2, 0);
    CHECK_INT(uncompressed->pixels[0], 0xff020202);
    CHECK_INT(uncompressed->pixels[1023], 0xff030303);
    CHECK_INT(uncompressed->alpha_pixel_count, 2);
}

TEST(dmi_v4_rejects_truncated_and_corrupt_files)
{
    g_autoptr(GByteArray) file = build_v4_file();
    for (guint size = 4; size < file->len; size++) {
        g_autoptr(icon_type) truncated = create_icon_from_data(file->data, size);
        CHECK_STRING_EQUAL(icon_get_error(truncated), "is truncated");
    }
    enum { DIRS = 24, LAST_RUN = 48, FIRST_CODE = 49 };
    const uint8_t changes[][2] = {{DIRS, 3}, {LAST_RUN, 3}, {LAST_RUN, 5}, {FIRST_CODE, 7}};
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autoptr(GByteArray) changed = build_v4_file();
        changed->data[changes[i][0]] = changes[i][1];
        g_autoptr(icon_type) icon = create_icon_from_data(changed->data, changed->len);
        CHECK(!decode_all_cels(icon));
        CHECK_REGEX(icon_get_error(icon), "^is corrupt");
    }
}

static void check_load_error(const char *path, const char *pattern)
{
    g_autoptr(icon_type) icon = icon_create_from_file("test", nullptr, path);
    CHECK(!icon_peek_error(icon));
    CHECK_REGEX(icon_get_error(icon), pattern);
    CHECK(!icon_find_state(icon, "", false));
}

TEST(icon_load_error_identifies_file_type)
{
    check_load_error(harness_write_file("old.dmi", "\3DMI\1", -1), "old icon format.*version 3");
    check_load_error(harness_write_file("photo.dmi", "\xff\xd8\xff\xe0", -1), "corrupt or unsupported image header");
    check_load_error(harness_write_file("lfs.dmi", "version https://git-lfs.github.com/spec/v1", -1), "LFS");
    check_load_error(harness_write_file("empty.dmi", "", -1), "^is empty");
    check_load_error(harness_write_file("directory/text.dmi", "hello", -1), "^is not a PNG file");
    check_load_error(harness_get_temp_path("directory"), "^is a directory");
    check_load_error(harness_get_temp_path("absent.dmi"), "^was not found");
    REQUIRE(mkfifo(harness_get_temp_path("pipe.dmi"), 0600) == 0);
    check_load_error(harness_get_temp_path("pipe.dmi"), "^is not a regular file");
}

TEST(open_icon_is_unaffected_by_file_overwrite)
{
    const char *path = test_png_write_dmi("a.dmi", 2, (uint32_t[]){1}, 1, "state = \"a\"");
    g_autoptr(icon_type) icon = icon_create_from_file("a.dmi", nullptr, path);
    CHECK_INT(icon_get_state_count(icon), 1);
    test_png_write_dmi("a.dmi", 2, (uint32_t[]){2}, 1, "state = \"b\"");
    CHECK_INT(require_cel(icon, "a", 2, 0)->pixels[3], 1);
}

/* Compares the last cell, whose decoding depends on all the others, with libpng's simplified
 * reader. */
static void check_real_icon(const char *path)
{
    g_autoptr(icon_type) icon = icon_create_from_file("test", nullptr, path);
    REQUIRE(decode_all_cels(icon));
    REQUIRE(icon_get_state_count(icon) > 0);
    int width = 0;
    int height = 0;
    g_autofree uint32_t *pixels = test_png_read(path, &width, &height);
    REQUIRE(pixels);
    const struct icon_state *last = icon_get_state(icon, icon_get_state_count(icon) - 1);
    const struct cel *cel = icon_get_cel(icon, last, DIR_SOUTH, 0);
    const size_t columns = (size_t)(width / cel->width);
    const uint32_t *top_left =
        pixels + last->first_cell / columns * cel->height * width + last->first_cell % columns * cel->width;
    for (int y = 0; y < cel->height; y++)
        CHECK_INT(memcmp(cel->pixels + y * cel->width, top_left + y * width, 4 * (size_t)cel->width), 0);
}

TEST(third_party_icons_match_libpng)
{
    const char *directory = harness_get_data_path("odd-icons");
    if (!directory)
        return;
    g_autoptr(GDir) listing = g_dir_open(directory, 0, nullptr);
    int count = 0;
    for (const char *name = nullptr; (name = g_dir_read_name(listing));) {
        if (!g_str_has_suffix(name, ".dmi"))
            continue;
        g_autofree char *path = g_build_filename(directory, name, nullptr);
        check_real_icon(path);
        count++;
    }
    CHECK(count > 0);
}
