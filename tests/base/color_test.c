#include "engine/base/color.h"
#include "tests/support/harness.h"

TEST(color_parse_accepts_hex_and_names)
{
    static const struct {
        const char *text;
        uint32_t color;
        bool has_alpha;
    } cases[] = {
        {"#f80", 0xffff8800, false},     {"#F804", 0x44ff8800, true}, {"#12aBcD", 0xff12abcd, false},
        {"#12abcdff", 0xff12abcd, true}, {"Navy", 0xff000080, false}, {"green", 0xff00c000, false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        uint32_t color;
        bool has_alpha;
        REQUIRE(color_parse(cases[i].text, &color, &has_alpha));
        CHECK_INT(color, cases[i].color);
        CHECK_INT(has_alpha, cases[i].has_alpha);
    }
}

TEST(color_parse_rejects_invalid_text)
{
    static const char *const texts[] = {"", "#", "#12", "#12345", "#ggg", "f80", "#123456789", "re"};
    uint32_t color;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        CHECK(!color_parse(texts[i], &color, nullptr));
}

TEST(color_format_writes_alpha_last)
{
    char text[COLOR_TEXT_SIZE];
    color_format(0x8000abcd, text);
    CHECK_STRING_EQUAL(text, "#00abcd80");
    color_format(color_from_ega_index(16 + 6), text);
    CHECK_STRING_EQUAL(text, "#aa5500ff");
}

TEST(color_premultiply_round_trips)
{
    CHECK_INT(color_premultiply(0x80ff4000), 0x80802000);
    CHECK_INT(color_multiply(0xff804020, 0x80ff8000), 0x80802000);
    for (uint32_t alpha = 0; alpha < 256; alpha++) {
        for (uint32_t level = 0; level <= alpha; level++) {
            const uint32_t color = alpha << 24 | level << 16 | (alpha - level);
            REQUIRE(color_premultiply(color_unpremultiply(color)) == color);
        }
    }
}

TEST(color_matrix_multiply_applies_arguments_in_order)
{
    const struct color_matrix red_to_blue = {{{0, 0, 1, 0}, {0}, {0}, {0, 0, 0, 1}, {0.5F, 0.25F, 0, 0}}};
    const struct color_matrix cyan = color_matrix_from_color(0xff00ffff);
    const struct color_matrix tinted_after = color_matrix_multiply(&red_to_blue, &cyan);
    const struct color_matrix tinted_before = color_matrix_multiply(&cyan, &red_to_blue);
    CHECK_FLOAT(tinted_after.m[0][2], 1);
    CHECK_FLOAT(tinted_after.m[4][0], 0);
    CHECK_FLOAT(tinted_after.m[4][1], 0.25F);
    CHECK_FLOAT(tinted_before.m[0][2], 0);
    CHECK_FLOAT(tinted_before.m[4][0], 0.5F);
}
