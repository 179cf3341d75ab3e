#include "engine/base/color.h"
#include "engine/base/rect.h"
#include "engine/image/png/png_writer.h"
#include "tests/support/harness.h"
#include "tests/support/test_png.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const uint32_t test_color = 0xff123456;

static bool write_in_bands(const char *path, const uint32_t *pixels, size_t stride, int width, int height,
                           int band_height, GError **error)
{
    struct png_writer *writer = png_writer_create(path, width, height, error);
    bool is_ok = writer != nullptr;
    for (int y = 0; is_ok && y < height; y += band_height)
        is_ok = png_writer_add_rows(writer, pixels + y * stride, stride, MIN(band_height, height - y), error);
    is_ok = is_ok && png_writer_finish(writer, error);
    png_writer_destroy(writer);
    return is_ok;
}

static bool write_pixel_png(const char *path, GError **error)
{
    return write_in_bands(path, &test_color, 1, 1, 1, 1, error);
}

static bool contains_test_pixel(const char *path)
{
    int width = 0;
    int height = 0;
    g_autofree uint32_t *pixels = test_png_read(path, &width, &height);
    return pixels && width == 1 && height == 1 && pixels[0] == test_color;
}

static GBytes *read_file(const char *path)
{
    char *bytes = nullptr;
    gsize size = 0;
    REQUIRE(g_file_get_contents(path, &bytes, &size, nullptr));
    return g_bytes_new_take(bytes, size);
}

static void check_only_file(const char *path, const char *expected)
{
    g_autoptr(GBytes) bytes = read_file(path);
    CHECK_STRING_EQUAL(g_bytes_get_data(bytes, nullptr), expected);
    g_autofree char *directory = g_path_get_dirname(path);
    g_autoptr(GDir) listing = g_dir_open(directory, 0, nullptr);
    CHECK(g_dir_read_name(listing));
    CHECK(!g_dir_read_name(listing));
}

TEST(png_writer_output_is_independent_of_band_height)
{
    enum { WIDTH = 1021, HEIGHT = 4500 }; /* more strips than the writer buffers */
    g_autofree uint32_t *rows = g_new(uint32_t, WIDTH + HEIGHT);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < WIDTH + HEIGHT; i++)
        rows[i] = i / 50 % 3 == 0 ? 0 : color_premultiply(g_rand_int(random) | (i / 50 % 3 == 1 ? COLOR_BLACK : 0));
    const char *unbanded = harness_get_temp_path("whole.png");
    const char *banded = harness_get_temp_path("banded.png");
    REQUIRE(write_in_bands(unbanded, rows, 1, WIDTH, HEIGHT, HEIGHT, nullptr));
    REQUIRE(write_in_bands(banded, rows, 1, WIDTH, HEIGHT, 37, nullptr));
    g_autoptr(GBytes) first = read_file(unbanded);
    g_autoptr(GBytes) second = read_file(banded);
    CHECK(g_bytes_equal(first, second));

    int width = 0;
    int height = 0;
    g_autofree uint32_t *pixels = test_png_read(unbanded, &width, &height);
    REQUIRE(pixels);
    REQUIRE(width == WIDTH);
    REQUIRE(height == HEIGHT);
    for (int i = 0; i < WIDTH + HEIGHT; i++)
        rows[i] = color_unpremultiply(rows[i]);
    int mismatched_row_count = 0;
    for (int y = 0; y < HEIGHT; y++)
        mismatched_row_count += memcmp(pixels + y * WIDTH, rows + y, WIDTH * sizeof *rows) != 0;
    CHECK_INT(mismatched_row_count, 0);
}

TEST(incomplete_png_preserves_existing_file)
{
    const char *path = harness_write_file("out.png", "old", -1);
    struct png_writer *writer = png_writer_create(path, 1, 2, nullptr);
    REQUIRE(writer);
    CHECK(png_writer_add_rows(writer, &test_color, 0, 1, nullptr));
    CHECK(!png_writer_add_rows(writer, &test_color, 0, 2, nullptr));
    CHECK(!png_writer_finish(writer, nullptr));
    png_writer_destroy(writer);
    check_only_file(path, "old");
}

TEST(write_failure_reports_error_and_preserves_existing_file)
{
    const char *path = harness_write_file("out.png", "old", -1);
    struct rlimit saved_limit;
    REQUIRE(getrlimit(RLIMIT_FSIZE, &saved_limit) == 0);
    void (*const handler)(int) = signal(SIGXFSZ, SIG_IGN);
    g_autoptr(GError) error = nullptr;
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){60, saved_limit.rlim_max});
    write_pixel_png(path, &error);
    setrlimit(RLIMIT_FSIZE, &saved_limit);
    signal(SIGXFSZ, handler);
    REQUIRE(error);
    CHECK_REGEX(error->message, "out.png: cannot be written: ");
    check_only_file(path, "old");
}

TEST(png_writer_rejects_invalid_paths_and_sizes)
{
    CHECK(!write_pixel_png(harness_get_temp_path("absent/out.png"), nullptr));
    CHECK(!write_pixel_png(harness_get_temp_path("."), nullptr));
    CHECK(!png_writer_create(harness_get_temp_path("out.png"), 0, 1, nullptr));
    CHECK(!png_writer_create(harness_get_temp_path("out.png"), INT32_MAX, 1, nullptr));
}

TEST(png_writer_preserves_symlink_and_file_mode)
{
    const char *target = harness_get_temp_path("target.png");
    const char *link = harness_get_temp_path("link.png");
    REQUIRE(symlink("target.png", link) == 0);
    CHECK(write_pixel_png(link, nullptr));
    CHECK(contains_test_pixel(target));
    REQUIRE(chmod(target, 0600) == 0);
    CHECK(write_pixel_png(link, nullptr));
    CHECK(g_file_test(link, G_FILE_TEST_IS_SYMLINK));
    struct stat status;
    REQUIRE(stat(target, &status) == 0);
    CHECK_INT(status.st_mode & 0777, 0600);
}

TEST(png_writer_writes_directly_to_fifo_and_descriptor)
{
    const char *const paths[] = {harness_get_temp_path("pipe"), harness_write_file("open", "", -1)};
    REQUIRE(mkfifo(paths[0], 0600) == 0);
    for (int i = 0; i < 2; i++) {
        const int reader = open(paths[i], O_RDWR | O_NONBLOCK);
        g_autofree char *descriptor_path = g_strdup_printf("/dev/fd/%d", reader);
        CHECK(write_pixel_png(i == 0 ? paths[i] : descriptor_path, nullptr));
        char bytes[256];
        const ssize_t size = read(reader, bytes, sizeof bytes);
        close(reader);
        CHECK(size > 0);
        CHECK(contains_test_pixel(harness_write_file("copy.png", bytes, size)));
    }
}

TEST(repeated_strips_round_trip)
{
    enum { WIDTH = 1023, STRIP_ROWS = 256, HEIGHT = 22 * STRIP_ROWS, MODIFIED_ROW = 3 * STRIP_ROWS - 1 };
    g_autofree uint32_t *input_pixels = g_new(uint32_t, WIDTH *HEIGHT);
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++)
        input_pixels[i] = COLOR_BLACK | i % WIDTH << 8 | i / WIDTH % 32;
    input_pixels[(MODIFIED_ROW + 1) * WIDTH - 1] = test_color;
    const char *path = harness_get_temp_path("repeats.png");
    REQUIRE(write_in_bands(path, input_pixels, WIDTH, WIDTH, HEIGHT, 100, nullptr));
    int width = 0;
    int height = 0;
    g_autofree uint32_t *pixels = test_png_read(path, &width, &height);
    REQUIRE(pixels);
    REQUIRE(width == WIDTH);
    REQUIRE(height == HEIGHT);
    CHECK_INT(memcmp(pixels, input_pixels, sizeof *pixels * WIDTH * HEIGHT), 0);
}

TEST(random_and_blank_images_round_trip)
{
    static const struct point sizes[] = {{1, 3}, {4, 1}, {5, 1}, {700, 2}, {20000, 1}, {600, 1000}};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(sizes); i++) {
        const struct point size = sizes[i / 2];
        const size_t count = (size_t)size.x * (size_t)size.y;
        g_autofree uint32_t *input_pixels = g_new0(uint32_t, count);
        for (size_t at = 0; at < count && i % 2; at++)
            input_pixels[at] = color_premultiply(g_rand_int(random));
        const char *path = harness_get_temp_path("extreme.png");
        REQUIRE(write_in_bands(path, input_pixels, (size_t)size.x, size.x, size.y, size.y, nullptr));
        struct point read = {};
        g_autofree uint32_t *pixels = test_png_read(path, &read.x, &read.y);
        REQUIRE(pixels);
        REQUIRE(read.x == size.x);
        REQUIRE(read.y == size.y);
        int mismatch_count = 0;
        for (size_t at = 0; at < count; at++)
            mismatch_count += pixels[at] != color_unpremultiply(input_pixels[at]);
        CHECK_INT(mismatch_count, 0);
    }
}
