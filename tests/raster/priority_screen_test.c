#include "engine/raster/priority_screen.h"
#include "tests/support/harness.h"

TEST(priority_bands_are_12_rows_from_row_48)
{
    CHECK_INT(priority_from_row(-5, PRIORITY_BASE), 4);
    CHECK_INT(priority_from_row(47, PRIORITY_BASE), 4);
    for (int y = 48; y < 168; y++)
        CHECK_INT(priority_from_row(y, PRIORITY_BASE), y / 12 + 1);
    CHECK_INT(priority_from_row(5000, PRIORITY_BASE), 14);
}

TEST(priority_bands_divide_rows_below_custom_base)
{
    CHECK_INT(priority_from_row(67, 68), 4);
    CHECK_INT(priority_from_row(77, 68), 5);
    CHECK_INT(priority_from_row(78, 68), 6);
    CHECK_INT(priority_from_row(167, 0), 14);
    CHECK_INT(priority_from_row(167, 168), 4);
    CHECK_INT(priority_from_row(168, 168), 14);
}

TEST(priority_test_passes_at_or_above_stored_value_and_updates_it)
{
    uint8_t value = 8;
    struct priority_screen screen = {rect_from_size(3, 5, 1, 1), &value};
    CHECK(!priority_plot_pixel(&screen, 3, 5, 7));
    CHECK_INT(value, 8);
    CHECK(priority_plot_pixel(&screen, 3, 5, 8));
    CHECK(priority_plot_pixel(&screen, 3, 5, 11));
    CHECK_INT(value, 11);
}

TEST(control_line_uses_priority_below_and_is_preserved)
{
    uint8_t column[] = {0, 2, 9, 3, 1};
    struct priority_screen screen = {rect_from_size(0, 10, 1, 5), column};
    CHECK_INT(priority_find_effective_row(&screen, 0, 10), 12);
    CHECK(!priority_plot_pixel(&screen, 0, 10, 8));
    CHECK(priority_plot_pixel(&screen, 0, 10, 12));
    CHECK_INT(column[0], 0);
    CHECK_INT(column[2], 9);
    CHECK_INT(priority_find_effective_row(&screen, 0, 13), 13);

    CHECK_INT(priority_find_effective_row(&screen, 0, 14), 15);
    CHECK(priority_plot_pixel(&screen, 0, 14, 3));
    CHECK_INT(column[4], 1);
}
