#include "engine/world/filter.h"
#include "tests/source/round/round_fixture.h"
#include "tests/support/test_png.h"

#include <lzma.h>

#define ONE_OBJ(appearance) TEST_ROUND_FLOORS "03 ( 01 01 03" appearance "d:0x1000000 00 ) "
#define THREE_FRAMES                                     \
    ONE_OBJ(ROUND_APPEARANCE(3, 0x100, 0, "box", "red")) \
    "00 ( f:10 ) 03 ( 01 01 02 d:0x1000004 00 ) 00 ( f:20.5 ) 03 ( 01 01 01 d:0xffff 00 ) "

TEST(binary_reader_parses_every_appearance_field)
{
    struct timeline *timeline =
        test_timeline_open(test_round_write_binary(ONE_OBJ(" d:0x1000003 d:0xc25fff8c w:34 s'\xff\x16pen s'desc s'1,1 "
                                                           "i'art.dmi s'red s'hi w:1 w:-2 w:64 w:16 "
                                                           "02 d:2 d:0xffff 01 d:1 07 w:3 w:-4 w:5 w:6 f:4 f:3.5 w:-7 "
                                                           "f:2 f:0 f:1 f:0 f:3 f:0 10 20 30 80 41 ")),
                           nullptr);
    const struct appearance *appearance = test_timeline_get_atom(timeline, "pen").appearance;
    CHECK_STRING_EQUAL(appearance->maptext, "hi");
    CHECK_INT(appearance->maptext_x, 1);
    CHECK_INT(appearance->maptext_y, -2);
    CHECK_INT(appearance->maptext_width, 64);
    CHECK_FLOAT(appearance->pixel_x, 3);
    CHECK_FLOAT(appearance->pixel_y, -4);
    CHECK_FLOAT(appearance->pixel_w, 5);
    CHECK_FLOAT(appearance->pixel_z, 6);
    CHECK_FLOAT(appearance->glide_size, 4);
    CHECK_FLOAT(appearance->layer, 3.5F);
    CHECK_INT(appearance->plane, -7);
    CHECK_FLOAT(appearance->transform->a, 2);
    CHECK_FLOAT(appearance->transform->c, 1);
    CHECK_FLOAT(appearance->transform->e, 3);
    CHECK(appearance->opacity);
    CHECK(appearance->override);
    CHECK_INT(appearance->invisibility, 7);
    CHECK_INT(appearance->overlays->count, 1);
    CHECK_INT(appearance->underlays->count, 1);
    CHECK_INT(appearance->dir, DIR_SOUTH | DIR_EAST);
    CHECK_INT(appearance->color->rgb, 0xff102030);
    CHECK_INT(appearance->alpha, 0x80);
    CHECK_INT(appearance->blend_mode, BLEND_ADD);
    CHECK_INT(appearance->appearance_flags, KEEP_TOGETHER | RESET_COLOR);
    CHECK_INT(appearance->vis_flags, VIS_UNDERLAY | VIS_INHERIT_ICON);
    CHECK_INT(appearance->overlays->items[0]->dir, 0);
    timeline_destroy(timeline);
}

TEST(short_color_matrix_preserves_alpha)
{
    struct timeline *timeline = test_timeline_open(
        test_round_write_binary(ONE_OBJ(ROUND_APPEARANCE(3, 0x200100, 0, "box", "red") "0a ff 00 00 00 33 00 ")),
        nullptr);
    const struct color_matrix *matrix = test_timeline_get_atom(timeline, "box").appearance->color->matrix;
    CHECK_FLOAT(matrix->m[0][2], 1);
    CHECK_FLOAT(matrix->m[1][1], 0);
    CHECK_FLOAT(matrix->m[3][3], 1);
    CHECK_FLOAT(matrix->m[4][1], 0.2F);
    CHECK_FLOAT(matrix->m[4][3], 1);
    timeline_destroy(timeline);
}

TEST(filter_fields_are_parsed_in_serialized_order)
{
    struct timeline *timeline =
        test_timeline_open(test_round_write_binary(ONE_OBJ(ROUND_APPEARANCE(
                               3, 0x20000100, 0, "box",
                               "red") "05 "
                                      "d:0x1000001 0d 00 f:1 f:2 'src 02 01 02 00 00 00 00 f:2 f:0 f:0 f:0 f:2 f:0 04 "
                                      "d:0x1000002 0c 00 f:0 f:0 f:9 01 02 03 04 f:5 f:6 f:0.25 f:0.5 01 "
                                      "d:0x1000003 63 00 d:0xffff d:1 ")),
                           nullptr);
    const struct filter_list *filters = test_timeline_get_atom(timeline, "box").appearance->filters;
    REQUIRE(filters->count == 3);
    const struct filter *layer = filters->items[0], *rays = filters->items[1];
    CHECK_INT(layer->type, FILTER_LAYER);
    CHECK_FLOAT(layer->y, 2);
    CHECK(layer->icon);
    CHECK(!layer->matrix);
    CHECK_INT(layer->flags, FILTER_UNDERLAY);
    CHECK_INT(layer->blend_mode, BLEND_MULTIPLY);
    CHECK_STRING_EQUAL(layer->render_source, "src");
    CHECK_FLOAT(rays->size, 9);
    CHECK_FLOAT(rays->density, 6);
    CHECK_FLOAT(rays->factor, 0.5F);
    CHECK_INT(rays->color, 0x04010203);
    CHECK(filters->items[2] == layer);
    timeline_destroy(timeline);
}

TEST(redefined_id_affects_only_later_uses)
{
    struct timeline *timeline = test_timeline_open(
        test_round_write_binary(ONE_OBJ(ROUND_APPEARANCE(
            3, 0x100, 0, "box", "red")) "08 ( 02 05 01 00 'blue ) "
                                        "0b ( 02 01 03 07 'art.dmi ) 7f ( ff ff ) "
                                        "03 ( 02 02 11 d:0x1000003 d:0 w:0 02 07 04 01 00 11 d:3 00 ) "),
        &(struct source_options){.view.level = 1});
    CHECK_STRING_EQUAL(test_timeline_get_atom(timeline, "0x2000001").appearance->icon_state, "red");
    CHECK_STRING_EQUAL(test_timeline_get_atom(timeline, "0x2000003").appearance->icon_state, "blue");
    CHECK_INT(test_round_get_tile_color(timeline, 1, 1), BLUE);
    timeline_destroy(timeline);
}

TEST(relative_location_is_offset_from_each_atom)
{
    struct timeline *timeline =
        test_timeline_open(test_round_write_binary(TEST_ROUND_FLOORS "03 ( 04 02 03" ROUND_APPEARANCE(
                               3, 0x100, 0, "box", "red") "d:0x81fffffe 11 d:3 00 ) "),
                           &(struct source_options){.view.level = 1});
    CHECK_STRING_EQUAL(test_round_find_id(timeline, "box@3,1"), "0x02000004");
    CHECK_STRING_EQUAL(test_round_find_id(timeline, "box@4,1,1"), "0x02000005");
    timeline_destroy(timeline);
}

TEST(embedded_icon_overrides_icon_path)
{
    const uint32_t pixel = 0xff123456;
    g_autoptr(GBytes) png = test_png_encode(&pixel, 1, 1, nullptr);
    g_autoptr(GString) script = g_string_new(TEST_ROUND_FLOORS "0a ( d:1");
    for (size_t i = 0; i < g_bytes_get_size(png); i++)
        g_string_append_printf(script, " %02x", ((const uint8_t *)g_bytes_get_data(png, nullptr))[i]);
    struct timeline *timeline =
        test_timeline_open(test_round_write_binary(g_string_append(script, " )")->str), nullptr);
    CHECK_INT(test_frame_get_pixel(timeline, 0, 95), pixel);
    timeline_destroy(timeline);
}

TEST(frames_seek_in_both_directions_and_by_time)
{
    struct timeline *timeline =
        test_timeline_open(test_round_write_binary(THREE_FRAMES), &(struct source_options){.view.level = 1});
    CHECK_INT(timeline_get_source(timeline)->frame_count, 3);
    CHECK_INT(timeline_get_frame_at_time(timeline, 20.4), 1);
    CHECK_INT(timeline_get_frame_at_time(timeline, 20.5), 2);
    const int frames[] = {0, 2, 1, 0, 1, 2, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(frames); i++) {
        test_timeline_seek(timeline, frames[i]);
        CHECK_INT(test_round_get_tile_color(timeline, 1, 1), frames[i] == 0 ? RED : GREEN);
        CHECK_INT(test_round_get_tile_color(timeline, 5, 1), frames[i] == 1 ? RED : GREEN);
        CHECK_INT(test_timeline_get_atom(timeline, "0x2000001").status_frame, frames[i] == 2 ? 2 : 0);
    }
    CHECK_STRING_EQUAL(test_timeline_get_warnings(timeline), "");
    timeline_destroy(timeline);
}

TEST(truncated_round_opens_with_complete_frames)
{
    g_autoptr(GByteArray) header = round_script_assemble(TEST_ROUND_HEADER);
    g_autoptr(GByteArray) bytes = round_script_assemble(THREE_FRAMES);
    int undetected_count = 0, frames = 1;
    for (guint length = header->len; length < bytes->len; length++) {
        struct timeline *timeline = test_timeline_open(harness_write_file("r.demo", bytes->data, length), nullptr);
        undetected_count += !g_strrstr(test_timeline_get_warnings(timeline), "truncated");
        CHECK(timeline_get_source(timeline)->frame_count >= frames);
        frames = timeline_get_source(timeline)->frame_count;
        timeline_destroy(timeline);
    }
    CHECK_INT(frames, 3);
    CHECK_INT(undetected_count, 6); /* truncation at a chunk boundary is undetectable */
}

TEST(xz_is_detected_by_content_and_reports_truncation_or_corruption)
{
    g_autoptr(GByteArray) bytes = round_script_assemble(THREE_FRAMES);
    uint8_t compressed[1024];
    size_t length = 0;
    REQUIRE(lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, nullptr, bytes->data, bytes->len, compressed, &length,
                                    sizeof compressed) == LZMA_OK);
    struct timeline *timeline = test_timeline_open(test_round_write_file("whole.bin", compressed, length), nullptr);
    CHECK_INT(timeline_get_source(timeline)->frame_count, 3);
    CHECK_STRING_EQUAL(test_timeline_get_warnings(timeline), "");
    timeline_destroy(timeline);
    timeline = test_timeline_open(test_round_write_file("cut.xz", compressed, length - 50), nullptr);
    CHECK(timeline_get_source(timeline)->frame_count < 3);
    CHECK_REGEX(test_timeline_get_warnings(timeline), "truncated; it is shown up to byte \\d+");
    timeline_destroy(timeline);
    compressed[length - 26] ^= 0xff;
    CHECK_REGEX(test_timeline_get_open_error(test_round_write_file("bad.demo", compressed, length), nullptr),
                "byte \\d+: the xz data is corrupt");
}

TEST(corrupt_round_error_reports_byte_offset)
{
    static const char *const cases[][2] = {
        {"", "byte 0: the file is not a round"},
        {"cb w:1 'abc d:0", "byte 1: only version 0"},
        {"cb w:0 61", "byte 3: the header is unterminated"},
        {"cb w:0 'abc d:0", "byte 11: .* before the map size is set"},
        {"cb w:0 'abc d:0 01 ( w:1000 w:1000 w:17 )", "byte 19: the map is too large"},
        {TEST_ROUND_HEADER "01 ( w:6 w:3 w:2 )", "changes its width"},
        {TEST_ROUND_HEADER "03 ( 00 01 80 00 )", "byte 24: .* flag"},
        {TEST_ROUND_HEADER "03 ( 00 01 01 d:9 00 )", "byte 28: an appearance is used before"},
        {TEST_ROUND_HEADER "03 ( 00 01 01 d:0x2000000 00 )", "invalid id"},
        {TEST_ROUND_HEADER "03 ( 00 7f 00 )", "byte 23: a chunk ends in the middle"},
        {TEST_ROUND_HEADER "03 ( 88 80 80 00 01 00 00 )", "index is too large"},
        {TEST_ROUND_HEADER "08 ( 00 02 09 )", "a string is used before"},
        {TEST_ROUND_HEADER "03 ff ff ff ff ff ff", "byte 20: a chunk is too long"},
        {TEST_ROUND_HEADER "00 ( f:5 ) 00 ( f:4 )", "the timestamp decreases"},
        {TEST_ROUND_HEADER "00 ( f:nan )", "not a number"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK_REGEX(test_timeline_get_open_error(test_round_write_binary(cases[i][0]), nullptr), cases[i][1]);
}

TEST(overlay_nesting_through_reused_ids_is_limited)
{
    g_autoptr(GString) script = g_string_new(TEST_ROUND_FLOORS);
    for (int i = 0; i <= LIMIT_NESTING; i++)
        g_string_append(script, "03 ( 00 01 01 d:0x1000001 d:0x1000 w:0 00 00 02 d:1 d:1 00 00 ) ");
    CHECK_REGEX(test_timeline_get_open_error(test_round_write_binary(script->str), nullptr), "nested too deeply");
}

TEST(mutated_round_is_rejected_or_renders)
{
    g_autoptr(GByteArray) bytes = round_script_assemble(THREE_FRAMES);
    g_autoptr(GRand) rng = g_rand_new_with_seed(5);
    test_round_write_binary("");
    int rejected_count = 0;
    for (guint i = 0; i < bytes->len; i++) {
        const uint8_t original_byte = bytes->data[i];
        bytes->data[i] ^= (uint8_t)g_rand_int_range(rng, 1, 256);
        const char *path = harness_write_file("r.demo", bytes->data, bytes->len);
        bytes->data[i] = original_byte;
        const char *error_message = test_timeline_get_open_error(path, nullptr);
        rejected_count += *error_message != '\0';
        if (*error_message) {
            CHECK_REGEX(error_message, "r\\.demo: byte \\d+: ");
            continue;
        }
        struct timeline *timeline = test_timeline_open(path, &(struct source_options){.view.level = 1});
        composed_frame_unref(test_frame_compose(timeline));
        test_timeline_seek(timeline, timeline_get_source(timeline)->frame_count - 1);
        timeline_destroy(timeline);
    }
    CHECK(rejected_count > 0);
    CHECK(rejected_count < (int)bytes->len);
}
