/* AGI's priority screen, and the priority test. */
#pragma once

#include "engine/base/rect.h"

#include <stddef.h>

enum {
    PRIORITY_LAST_CONTROL = 2, /* 0-2 are control lines */
    PRIORITY_BACKGROUND = 4,
    PRIORITY_BASE = 48, /* the first row of band 5, unless a game changes it */
};

struct priority_screen {
    struct rect box;
    uint8_t *values; /* rows have no padding */
};

static inline uint8_t *priority_screen_get_cell(const struct priority_screen *screen, int x, int y)
{
    return screen->values + (size_t)(y - screen->box.y0) * (size_t)rect_get_width(screen->box) +
           (size_t)(x - screen->box.x0);
}

/* Returns whether a pixel of `priority` is drawn over one of `screen_priority`. */
static inline bool priority_is_sufficient(int priority, int screen_priority)
{
    return priority >= screen_priority;
}

/* Returns the automatic priority, from 4 to 14, of a baseline on row `y`. */
int priority_from_row(int y, int base);

/* Returns the row by which Sierra's interpreter sorts the fixed `priority`: the top row of its band
 * or, if `is_base_set`, the last row of a lower band. */
int priority_get_fixed_sort_key(int priority, int base, bool is_base_set);

/* Returns the row whose priority applies at (`x`, `y`): `y` itself, or the first row below a
 * control line. Returns box.y1 if the column has only control lines from `y` down. */
int priority_find_effective_row(const struct priority_screen *screen, int x, int y);

/* Returns whether a pixel of `priority` would be drawn at (`x`, `y`). */
bool priority_test_pixel(const struct priority_screen *screen, int x, int y, int priority);

/* Like priority_test_pixel, but also writes `priority` if the test passes, except on a control
 * line. */
bool priority_plot_pixel(struct priority_screen *screen, int x, int y, int priority);
