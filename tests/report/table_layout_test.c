#include "tests/support/harness.h"
#include "tui/report/tables/table_layout.h"

static void check_ellipsized(const char *text, int width, enum ellipsize_mode mode, const char *expected)
{
    struct styled_text original = styled_text_create(CHARSET_UTF8), ellipsized = styled_text_create(CHARSET_UTF8);
    styled_text_append(&original, TEXT_ROLE_NAME, text);
    const int used_width = styled_text_append_ellipsized(&ellipsized, &original, width, mode);
    CHECK_STRING_EQUAL(ellipsized.text->str, expected);
    CHECK_INT(used_width, styled_text_get_width(&ellipsized));
    styled_text_destroy(&original);
    styled_text_destroy(&ellipsized);
}

TEST(ellipsize_measures_terminal_cells)
{
    check_ellipsized("/obj/item/pen", 13, ELLIPSIZE_START, "/obj/item/pen");
    check_ellipsized("/obj/item/pen", 6, ELLIPSIZE_START, "…m/pen");
    check_ellipsized("/obj/item/pen", 6, ELLIPSIZE_END, "/obj/…");
    check_ellipsized("猫猫猫", 4, ELLIPSIZE_START, "…猫");
    check_ellipsized("猫猫猫", 4, ELLIPSIZE_END, "猫…");
    check_ellipsized("xe\u0301ab", 3, ELLIPSIZE_START, "…ab");
    check_ellipsized("pen", 0, ELLIPSIZE_START, "");
}

TEST(ascii_styled_text_contains_only_ascii)
{
    struct styled_text styled = styled_text_create(CHARSET_ASCII);
    styled_text_append_symbol(&styled, TEXT_ROLE_HIDDEN, TEXT_SYMBOL_HIDDEN);
    styled_text_append(&styled, TEXT_ROLE_NAME, " café\033");
    CHECK_STRING_EQUAL(styled.text->str, "x cafe\\x1b");
    CHECK_INT(styled.runs->len, 2);
    styled_text_destroy(&styled);
}

static void check_wrapped(const char *text, int width, const char *expected)
{
    struct styled_text original = styled_text_create(CHARSET_UTF8), lines = styled_text_create(CHARSET_UTF8);
    styled_text_append(&original, TEXT_ROLE_DEFAULT, text);
    for (size_t start = 0; styled_text_append_wrapped(&lines, &original, &start, width);)
        styled_text_append(&lines, TEXT_ROLE_DIM, "|");
    CHECK_STRING_EQUAL(lines.text->str, expected);
    styled_text_destroy(&original);
    styled_text_destroy(&lines);
}

TEST(text_wrap_prefers_spaces)
{
    check_wrapped("pen is hidden", 6, "pen is|hidden|");
    check_wrapped("a /obj/item/pen b", 6, "a|/obj/|item/|pen b|");
    check_wrapped("猫猫", 1, "猫|猫|");
}

static const struct table_column COLUMNS[] = {
    {"#", ALIGN_RIGHT, ELLIPSIZE_NONE, 1},
    {"sprite", ALIGN_LEFT, ELLIPSIZE_START, 0},
    {"unused", ALIGN_LEFT, ELLIPSIZE_NONE, 0},
    {"layer", ALIGN_RIGHT, ELLIPSIZE_NONE, 0},
};
static const struct table_kind KIND = {.columns = COLUMNS, .column_count = 4, .indented_column = 1};

static char *format_row_with_heading(int width, int heading_cell)
{
    struct table_layout layout = table_layout_create(&(struct table){.kind = &KIND});
    struct table_row row = table_row_create(CHARSET_UTF8);
    struct styled_text line = styled_text_create(CHARSET_UTF8);
    row.indent = 1;
    row.end_ellipsized_cell = heading_cell;
    styled_text_append(&row.cells[0], TEXT_ROLE_DEFAULT, "12");
    styled_text_append(&row.cells[1], TEXT_ROLE_DEFAULT, "/obj/item/pen@12,34,1");
    styled_text_append(&row.cells[3], TEXT_ROLE_DEFAULT, "3");
    table_layout_measure_row(&layout, &row);
    table_layout_fit_width(&layout, width);
    table_layout_format_row(&layout, &row, &line);
    char *text = g_strdup(line.text->str);
    styled_text_destroy(&line);
    table_row_destroy(&row);
    return text;
}

static char *format_row(int width)
{
    return format_row_with_heading(width, -1);
}

TEST(heading_cell_is_ellipsized_on_right)
{
    g_autofree char *text = format_row_with_heading(33, 1);
    CHECK_STRING_EQUAL(text, "12    /obj/item/pen@12,34…      3");
}

TEST(columns_are_ellipsized_before_being_dropped)
{
    g_autofree char *wide = format_row(80);
    g_autofree char *shrunk = format_row(33);
    g_autofree char *narrow = format_row(24);
    CHECK_STRING_EQUAL(wide, "12    /obj/item/pen@12,34,1      3");
    CHECK_STRING_EQUAL(shrunk, "12    …bj/item/pen@12,34,1      3");
    CHECK_STRING_EQUAL(narrow, "  …em/pen@12,34,1      3");
}

TEST(row_never_exceeds_requested_width)
{
    for (int width = 0; width < 40; width++) {
        g_autofree char *line = format_row(width);
        CHECK(g_utf8_strlen(line, -1) <= width);
    }
}
