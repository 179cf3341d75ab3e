#include "engine/raster/priority_screen.h"

enum { PICTURE_ROWS = 168, BAND_COUNT = 10, LAST_BAND = PRIORITY_BACKGROUND + BAND_COUNT };

int priority_from_row(int y, int base)
{
    if (y < base)
        return PRIORITY_BACKGROUND;
    if (y >= PICTURE_ROWS)
        return LAST_BAND;
    return PRIORITY_BACKGROUND + 1 + (y - base) * BAND_COUNT / (PICTURE_ROWS - base);
}

int priority_get_fixed_sort_key(int priority, int base, bool is_base_set)
{
    enum { BAND_ROWS = 12 };
    if (!is_base_set)
        return (priority - 1) * BAND_ROWS;
    if (priority <= PRIORITY_BACKGROUND)
        return -1;
    if (priority > LAST_BAND || base >= PICTURE_ROWS)
        return PICTURE_ROWS - 1;
    const int lower_bands = priority - PRIORITY_BACKGROUND - 1;
    return base + (lower_bands * (PICTURE_ROWS - base) + BAND_COUNT - 1) / BAND_COUNT - 1;
}

int priority_find_effective_row(const struct priority_screen *screen, int x, int y)
{
    while (y < screen->box.y1 && *priority_screen_get_cell(screen, x, y) <= PRIORITY_LAST_CONTROL)
        y++;
    return y;
}

bool priority_test_pixel(const struct priority_screen *screen, int x, int y, int priority)
{
    const int row = priority_find_effective_row(screen, x, y);
    return row == screen->box.y1 || priority_is_sufficient(priority, *priority_screen_get_cell(screen, x, row));
}

bool priority_plot_pixel(struct priority_screen *screen, int x, int y, int priority)
{
    uint8_t *value = priority_screen_get_cell(screen, x, y);
    if (*value <= PRIORITY_LAST_CONTROL)
        return priority_test_pixel(screen, x, y, priority);
    if (!priority_is_sufficient(priority, *value))
        return false;
    *value = (uint8_t)priority;
    return true;
}
