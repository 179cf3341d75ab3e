#include "engine/raster/text/font.h"
#include "engine/raster/text/maptext.h"
#include "tests/support/harness.h"

#include <string.h>

static const struct cel *render_maptext(struct arena *arena, const char *text, int width, int height)
{
    const struct appearance appearance = {.maptext = text, .maptext_width = width, .maptext_height = height};
    return maptext_render_cel(arena, &appearance, (struct point){32, 24});
}

static struct rect get_alpha_bounds(const char *text, int width, int height)
{
    struct arena *arena = arena_create();
    const struct rect alpha_bounds = render_maptext(arena, text, width, height)->alpha_bounds;
    arena_destroy(arena);
    return alpha_bounds;
}

static bool renders_equal(const char *a, const char *b)
{
    struct arena *arena = arena_create();
    const bool is_equal = memcmp(render_maptext(arena, a, 0, 0)->pixels, render_maptext(arena, b, 0, 0)->pixels,
                                 sizeof(uint32_t) * 32 * 24) == 0;
    arena_destroy(arena);
    return is_equal;
}

TEST(printable_characters_have_distinct_glyphs)
{
    for (gunichar a = ' '; a <= '~'; a++) {
        const struct glyph glyph = font_get_glyph(a);
        CHECK(glyph.top + glyph.height <= FONT_HEIGHT);
        CHECK_INT(strlen(glyph.rows) + 1, glyph.height * (glyph.width + 1));
        for (gunichar b = a + 1; b <= '~' + 1; b++)
            CHECK(strcmp(glyph.rows, font_get_glyph(b).rows) != 0 || glyph.top != font_get_glyph(b).top);
    }
}

TEST(text_starts_at_bottom_left_of_one_tile)
{
    CHECK(rect_equal(get_alpha_bounds("T", 0, 0), (struct rect){0, 17, 3, 22}));
    CHECK(rect_is_empty(get_alpha_bounds("<b></b> ", 0, 0)));
}

TEST(text_is_aligned_by_tags_or_by_css)
{
    CHECK(rect_equal(get_alpha_bounds("<center>T</center>", 33, 8), (struct rect){15, 1, 18, 6}));
    CHECK(rect_equal(get_alpha_bounds("<div align=right valign='top'>T", 0, 0), (struct rect){29, 1, 32, 6}));
    CHECK(rect_equal(get_alpha_bounds("<SPAN style=\"text-align: center;vertical-align:middle\">T", 33, 0),
                     (struct rect){15, 9, 18, 14}));
}

TEST(text_is_wrapped_and_clipped)
{
    CHECK(renders_equal("TTTTT TTTTT", "TTTTT<br>TTTTT"));
    CHECK(renders_equal("TTTTTTTT T", "TTTTTTTT\r\nT"));
    CHECK(renders_equal("TTTTTTTTTT", "TTTTTTTT<br/>TT"));
    CHECK(renders_equal("a<p>b</p>c", "a\nb\nc"));
    CHECK(renders_equal("a\nb\nc\nd\ne", "a\nb\nc"));
    CHECK(rect_equal(get_alpha_bounds("TT", 2, 4), (struct rect){0, 1, 2, 4}));
}

TEST(maptext_normalizes_entities_accents_and_invalid_markup)
{
    CHECK(renders_equal("&lt;&amp;&#65;&#x42;", "<&AB"));
    CHECK(renders_equal("\xc3\xa9t\x65\xcc\x81\xe2\x80\x99", "ete'"));
    CHECK(renders_equal("\xe6\x97\xa5", "\xff"));
    CHECK(renders_equal("<blink a='1'>x</i></blink>\x1b", "x"));
    CHECK(!renders_equal("a<b", "a"));
    CHECK(!renders_equal("<b>a</b>", "a"));
}

TEST(maptext_color_is_scoped_to_element)
{
    struct arena *arena = arena_create();
    const uint32_t *row =
        render_maptext(arena, "<font color=red>|<i style='color:#00ff0080'>|</i>|</font>|", 8, 8)->pixels;
    CHECK_INT(row[0], 0xffff0000);
    CHECK_INT(row[2], 0x8000ff00);
    CHECK_INT(row[4], 0xffff0000);
    CHECK_INT(row[6], COLOR_WHITE);
    row = render_maptext(arena, "<span style='-dm-text-outline: 1px black'>|", 8, 8)->pixels;
    CHECK_INT(row[0], COLOR_WHITE);
    CHECK_INT(row[1], COLOR_BLACK);
    arena_destroy(arena);
}

TEST(deeply_nested_tags_preserve_text)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    for (int i = 0; i < 1000; i++)
        g_string_append(text, "<span>");
    CHECK(renders_equal(g_string_append(text, "x")->str, "x"));
}
