#include "tests/commands/program.h"
#include "tests/support/test_png.h"

#include <png.h>
#include <string.h>

/* Renders to out.png, checks that its size is `width` by `height`, and returns its pixels. Free
 * with g_free. */
static uint32_t *render_to_pixels(const char *arguments, int width, int height)
{
    g_autofree char *command = g_strconcat("render -o out.png ", arguments, nullptr);
    CHECK_INT(program_run(command).status, 0);
    int actual_width = 0, actual_height = 0;
    uint32_t *pixels = test_png_read(harness_get_temp_path("out.png"), &actual_width, &actual_height);
    REQUIRE(pixels);
    REQUIRE(actual_width == width);
    REQUIRE(actual_height == height);
    return pixels;
}

TEST(render_writes_screen_pixels)
{
    program_write_room_scene();
    g_autofree uint32_t *pixels = render_to_pixels("room.yaml --set pen.layer=4", 64, 32);
    CHECK_INT(pixels[31 * 64], 0xff00ff00);
    CHECK_INT(pixels[31 * 64 + 8], 0xff0000ff);
    CHECK_INT(pixels[32], 0xff000000);
}

TEST(scale_option_replicates_pixels)
{
    program_write_room_scene();
    g_autofree uint32_t *unscaled = render_to_pixels("room.yaml", 64, 32);
    g_autofree uint32_t *scaled = render_to_pixels("room.yaml --scale 3", 192, 96);
    int mismatch_count = 0;
    for (int i = 0; i < 192 * 96; i++)
        mismatch_count += scaled[i] != unscaled[i / 192 / 3 * 64 + i % 192 / 3];
    CHECK_INT(mismatch_count, 0);
}

TEST(priority_screen_uses_ega_colors)
{
    program_write_room_scene();
    g_autofree uint32_t *pixels = render_to_pixels("room.yaml --screen priority --set table.priority=9", 64, 32);
    CHECK_INT(pixels[0], 0xff5555ff);
    CHECK_INT(pixels[32], 0xffaa0000);
}

TEST(render_is_continuous_across_bands)
{
    harness_write_file("tall.yaml",
                       "screen: {width: 4096, height: 600, background: '#00000000'}\n"
                       "atoms: [{x: 5, y: 300, icon: {size: [1, 300], fill: '#ff0000'}}]\n",
                       -1);
    g_autofree uint32_t *pixels = render_to_pixels("tall.yaml", 4096, 600);
    int mismatch_count = 0;
    for (int y = 0; y < 600; y++)
        mismatch_count += pixels[y * 4096 + 5] != (y >= 1 && y <= 300 ? 0xffff0000 : 0);
    CHECK_INT(mismatch_count, 0);
}

TEST(render_does_not_overwrite_input_files)
{
    test_png_write("art.png", (uint32_t[]){0xffff0000}, 1, 1, nullptr);
    harness_write_file("art.yaml", "atoms: [{x: 0, y: 0, icon: art.png}]\n", -1);
    CHECK_REGEX(program_run("render art.yaml -o ./art.png").err, "is not overwritten");
    CHECK_REGEX(program_run("render art.yaml -o art.yaml").err, "is not overwritten");
    CHECK_REGEX(program_run("why art.yaml atom1").out, "its one pixel shows");
}

TEST(render_rejects_unwritable_or_oversized_output)
{
    const struct process_result result = program_run("render tour -o nowhere/out.png");
    CHECK_INT(result.status, 2);
    CHECK_REGEX(result.err, "nowhere/out.png");
    harness_write_file("wide.yaml", "screen: {width: 4000, height: 4000}\n", -1);
    CHECK_REGEX(program_run("render wide.yaml -o out.png --scale 64").err, "exceeds the limit");
}

/* Returns the still PNG that has the header of the animated `file` and the data of its frame at `index`. */
static GByteArray *extract_animation_frame(const uint8_t *file, size_t size, int index, int *delay_ms)
{
    GByteArray *still = g_byte_array_append(g_byte_array_new(), file, 8);
    uint32_t expected_sequence_number = 0;
    int frame = -1;
    for (size_t offset = 8, length; offset < size; offset += length + 12) {
        const uint8_t *data = file + offset + 8;
        g_autofree char *type = g_strndup((const char *)data - 4, 4);
        length = png_get_uint_32(file + offset);
        const bool is_numbered = type[0] == 'f';
        if (is_numbered)
            CHECK_INT(png_get_uint_32(data), expected_sequence_number++);
        if (strcmp(type, "fcTL") == 0 && ++frame == index)
            *delay_ms = 1000 * png_get_uint_16(data + 20) / png_get_uint_16(data + 22);
        if (strcmp(type, "IHDR") == 0 || strcmp(type, "IEND") == 0)
            test_png_append_chunk(still, type, data, length);
        else if (frame == index && g_str_has_suffix(type, "AT"))
            test_png_append_chunk(still, "IDAT", data + 4 * is_numbered, length - 4 * is_numbered);
    }
    return still;
}

TEST(animation_frames_equal_still_frames)
{
    harness_write_file("a.yaml",
                       "screen: {width: 8, height: 2}\natoms: [{x: 0, y: 0, velocity: [1, 0], icon: {size: [1, 1], "
                       "fill: '#ff0000'}}]\n",
                       -1);
    CHECK_REGEX(program_run("render a.yaml -o all.png --animate --frame 2 --to 4 --scale 2 --json").out,
                "^{\"frame\": 2, .*\"frames\": 3}");
    g_autofree char *file = nullptr;
    size_t size = 0;
    REQUIRE(g_file_get_contents(harness_get_temp_path("all.png"), &file, &size, nullptr));
    for (int i = 0; i < 3; i++) {
        int delay_ms = 0, width = 0, height = 0;
        g_autoptr(GByteArray) still = extract_animation_frame((const uint8_t *)file, size, i, &delay_ms);
        g_autofree uint32_t *actual =
            test_png_read(harness_write_file("frame.png", (const char *)still->data, still->len), &width, &height);
        g_autofree char *arguments = g_strdup_printf("a.yaml --scale 2 --frame %d", 2 + i);
        g_autofree uint32_t *expected = render_to_pixels(arguments, 16, 4);
        REQUIRE(actual);
        CHECK_INT(memcmp(actual, expected, sizeof *actual * 16 * 4), 0);
        CHECK_INT(delay_ms, 100);
    }
}

TEST(animation_needs_last_frame)
{
    CHECK_REGEX(program_run("render tour -o a.apng").err, "needs its last frame: --to N");
}

TEST(export_crops_scene_to_subject)
{
    harness_write_file("a.yaml",
                       "screen: {width: 640, height: 480}\natoms:\n"
                       "- {id: sky, x: 0, y: 479, layer: 1, icon: {size: [640, 480], fill: '#0000ff'}}\n"
                       "- {id: pen, x: 300, y: 203, icon: {size: [4, 4], fill: '#ff0000'}}\n"
                       "- {id: lid, x: 302, y: 203, layer: 4, icon: {size: [4, 4], fill: '#00ff00'}}\n",
                       -1);
    REQUIRE(program_run("export a.yaml pen -o pen.yaml").status == 0);
    g_autofree uint32_t *pixels = render_to_pixels("pen.yaml", 68, 68);
    CHECK_INT(pixels[32 * 68 + 32], 0xffff0000);
    CHECK_INT(pixels[32 * 68 + 34], 0xff00ff00);
    CHECK_INT(pixels[0], 0xff000000);
}
