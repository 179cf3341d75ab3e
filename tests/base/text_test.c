#include "engine/base/limits.h"
#include "engine/base/path.h"
#include "engine/base/text.h"
#include "tests/support/harness.h"

#include <math.h>
#include <unistd.h>

static void check_file(const char *name, const char *bytes, gssize size, const char *expected)
{
    size_t length = 1;
    g_autofree char *text = vfs_read_text(nullptr, harness_write_file(name, bytes, size), &length, nullptr);
    CHECK_STRING_EQUAL(text, expected);
    CHECK_INT(length, strlen(expected));
}

TEST(text_read_strips_byte_order_mark)
{
    check_file("empty", "", 0, "");
    check_file("utf-8", "\xef\xbb\xbfhi\r\n", -1, "hi\r\n");
    check_file("utf-16le", "\xff\xfeh\0\xe9\0", 6, "hé");
    check_file("utf-16be", "\xfe\xff\0h\0\xe9", 6, "hé");
    check_file("latin-1", "h\xe9", -1, "h\xe9");
}

static void check_read_error(const char *path, const char *pattern)
{
    g_autoptr(GError) error = nullptr;
    size_t length;
    g_autofree char *text = vfs_read_text(nullptr, path, &length, &error);
    REQUIRE(!text);
    CHECK_REGEX(error->message, pattern);
}

TEST(text_read_error_reports_path_and_cause)
{
    check_read_error(harness_get_temp_path("absent"), "absent: .*No such file");
    check_read_error(harness_get_temp_path("."), "Is a directory");
    check_read_error(harness_write_file("cut", "\xff\xfeh\0i", 5), "cut: .*not UTF-16 at byte 4");
    const char *huge = harness_write_file("huge", "", 0);
    REQUIRE(truncate(huge, LIMIT_TEXT_BYTES + 1) == 0);
    check_read_error(huge, "huge: .*256 MiB");
}

TEST(text_read_consumes_pipe_until_eof)
{
    int pipe_fds[2];
    g_autofree char *sent = g_strnfill(10000, 'p');
    REQUIRE(pipe(pipe_fds) == 0);
    REQUIRE(write(pipe_fds[1], sent, 10000) == 10000);
    REQUIRE(close(pipe_fds[1]) == 0);
    g_autofree char *path = g_strdup_printf("/dev/fd/%d", pipe_fds[0]);
    size_t length;
    g_autofree char *text = vfs_read_text(nullptr, path, &length, nullptr);
    CHECK_STRING_EQUAL(text, sent);
    close(pipe_fds[0]);
}

TEST(printable_text_escapes_only_control_characters)
{
    g_autofree char *text = text_escape_unprintable("é猫\\ \x1b\t\x7f\xc2\x9b\xe2\x80\x8f\xff\xe2\x80");
    CHECK_STRING_EQUAL(text, "é猫\\ \\x1b\\t\\x7f\\u009b\\u200f\\xff\\xe2\\x80");
    g_autofree char *again = text_escape_unprintable(text);
    CHECK_STRING_EQUAL(again, text);
}

TEST(float_format_is_shortest_round_trip)
{
    char text[TEXT_NUMBER_SIZE];
    CHECK_STRING_EQUAL(text_from_float(3.6F, text), "3.6");
    CHECK_STRING_EQUAL(text_from_float(-0.0F, text), "0");
    CHECK_STRING_EQUAL(text_from_float(-32767, text), "-32767");
    CHECK_STRING_EQUAL(text_from_float(1e8F, text), "100000000");
    CHECK_STRING_EQUAL(text_from_float(nextafterf(3, 4), text), "3.0000002");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 2000; i++) {
        const float number = ldexpf((float)g_rand_double_range(random, -1, 1), g_rand_int_range(random, -140, 128));
        REQUIRE((float)g_ascii_strtod(text_from_float(number, text), nullptr) == number);
    }
}

static void check_path(struct path_resolver *resolver, const char *input_path, const char *expected)
{
    g_autofree char *found = path_resolve_file(resolver, harness_get_temp_path("game"), input_path);
    CHECK_STRING_EQUAL(found, expected);
}

TEST(path_resolver_accepts_windows_paths)
{
    const char *mobs = harness_write_file("game/Icons/Mobs.dmi", "", 0);
    const char *lower = harness_write_file("game/Icons/mobs.dmi", "", 0);
    const char *turfs = harness_write_file("game/icons/turfs.dmi", "", 0);
    const char *accent = harness_write_file("game/CAFE\u0301.png", "", 0);
    struct path_resolver *resolver = path_resolver_create(nullptr);
    check_path(resolver, "ICONS\\MOBS.DMI", mobs);
    check_path(resolver, "ICONS\\mobs.dmi", lower);
    check_path(resolver, "Icons//Turfs.dmi", turfs);
    check_path(resolver, "caf\u00e9.png", accent);
    check_path(resolver, mobs, mobs);
    check_path(resolver, "..\\GAME\\icons\\turfs.dmi", harness_get_temp_path("game/../game/icons/turfs.dmi"));
    check_path(resolver, "icons", nullptr);
    check_path(resolver, "", nullptr);
    check_path(resolver, "icons/turfs.dmi/more", nullptr);
    g_autofree char *directory = path_resolve_directory(resolver, harness_get_temp_path(""), "GAME");
    CHECK_STRING_EQUAL(directory, harness_get_temp_path("game"));
    path_resolver_destroy(resolver);
}

TEST(path_extension_matches_last_suffix_case_insensitively)
{
    CHECK(path_has_extension("maps/a.b.DMM", ".dmm"));
    CHECK(!path_has_extension("a.dmm/b", ".dmm"));
    CHECK(!path_has_extension("dmm", ".dmm"));
}
