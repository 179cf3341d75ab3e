#include "tests/support/harness.h"
#include "tests/term/canvas_text.h"
#include "tui/term/canvas.h"
#include "tui/term/terminal_palette.h"
#include "tui/term/unicode_width.h"

static void check_canvas(struct canvas *canvas, const char *expected)
{
    g_autofree char *text = canvas_to_text(canvas);
    CHECK_STRING_EQUAL(text, expected);
    canvas_destroy(canvas);
}

TEST(wide_character_is_never_split)
{
    struct canvas canvas = {};
    canvas_reset(&canvas, 7, 2);
    const struct canvas_view full_view = canvas_get_view(&canvas);
    canvas_view_draw_text(full_view, 0, 0, COLOR_ROLE_DEFAULT, "一二三四");
    canvas_view_draw_text(full_view, 1, 0, COLOR_ROLE_DEFAULT, "ab");
    canvas_view_draw_text(canvas_view_clip(full_view, rect_from_size(1, 1, 4, 1)), -1, 0, COLOR_ROLE_DEFAULT,
                          "一二三四");
    check_canvas(&canvas, " ab 三\n  二\n");
}

TEST(long_text_is_ellipsized_at_either_end)
{
    struct canvas canvas = {};
    canvas_reset(&canvas, 9, 3);
    CHECK_INT(canvas_view_draw_ellipsized(canvas_get_view(&canvas), 0, 0, 4, COLOR_ROLE_DEFAULT, "一二三"), 3);
    CHECK_INT(canvas_view_draw_ellipsized_start(canvas_get_view(&canvas), 0, 1, 4, COLOR_ROLE_DEFAULT, "abcdef"), 4);
    CHECK_INT(canvas_view_draw_ellipsized(canvas_get_view(&canvas), 0, 2, 4, COLOR_ROLE_DEFAULT, "cafe\u0301"), 4);
    check_canvas(&canvas, "一…\n…def\ncafe\u0301\n");
}

TEST(control_characters_are_replaced)
{
    struct canvas canvas = {};
    canvas_reset(&canvas, 9, 1);
    canvas_view_draw_text(canvas_get_view(&canvas), 0, 0, COLOR_ROLE_DEFAULT, "\033[m\n\xc2\x9b\xff\177\xe4");
    check_canvas(&canvas, "\ufffd[m\ufffd\ufffd\ufffd\ufffd\ufffd\n");
}

TEST(non_ascii_glyphs_have_ascii_fallbacks)
{
    CHECK_INT(glyph_to_ascii(g_utf8_get_char("┌")), '+');
    CHECK_INT(glyph_to_ascii(g_utf8_get_char("é")), 'e');
    CHECK_INT(glyph_to_ascii(g_utf8_get_char("一")), '?');
}

TEST(color_depth_prefers_option_then_environment_then_terminfo)
{
    static const struct {
        struct color_environment environment;
        enum color_depth depth;
    } cases[] = {
        {{nullptr, nullptr, nullptr, 256, false}, COLOR_DEPTH_256},
        {{nullptr, nullptr, nullptr, 8, false}, COLOR_DEPTH_8},
        {{nullptr, nullptr, nullptr, -1, false}, COLOR_DEPTH_NONE},
        {{nullptr, nullptr, nullptr, 256, true}, COLOR_DEPTH_TRUE},
        {{"auto", "", "truecolor", 8, false}, COLOR_DEPTH_TRUE},
        {{nullptr, "1", "truecolor", 256, false}, COLOR_DEPTH_NONE},
        {{"always", "1", nullptr, 256, false}, COLOR_DEPTH_256},
        {{"16", "1", "24bit", 256, true}, COLOR_DEPTH_16},
        {{"never", nullptr, "24bit", 256, true}, COLOR_DEPTH_NONE},
    };
    enum color_depth depth = COLOR_DEPTH_NONE;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        CHECK(palette_choose_depth(&cases[i].environment, &depth));
        CHECK_INT(depth, cases[i].depth);
    }
    CHECK(!palette_choose_depth(&(struct color_environment){.option = "lots"}, &depth));
}

TEST(palette_colors_map_to_own_index)
{
    static const uint32_t levels[] = {0, 95, 135, 175, 215, 255};
    for (int i = 0; i < 216; i++) {
        const uint32_t color = levels[i / 36] << 16 | levels[i / 6 % 6] << 8 | levels[i % 6];
        CHECK_INT(palette_find_nearest(color, COLOR_DEPTH_256), 16 + i);
    }
    for (uint32_t i = 0; i < 24; i++)
        CHECK_INT(palette_find_nearest((8 + 10 * i) * 0x010101, COLOR_DEPTH_256), 232 + i);
    CHECK_INT(palette_find_nearest(0xffff5050, COLOR_DEPTH_16), 9);
    CHECK_INT(palette_find_nearest(0xffff0000, COLOR_DEPTH_8), 1);
}
