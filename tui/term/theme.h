/* Maps color roles to terminal colors. */
#pragma once

#include "tui/term/canvas.h"
#include "tui/term/terminal_palette.h"

enum { TERMINAL_DEFAULT_COLOR = -1 };

/* The user's configured colors. A zero-initialized theme configures none. */
struct theme {
    bool is_configured[COLOR_ROLE_COUNT];
    int colors[COLOR_ROLE_COUNT];
};

/* `role_name` is a name such as "accent". `color` is a color name, a palette index or #RRGGBB. */
bool theme_set_color(struct theme *theme, const char *role_name, const char *color, GError **error);
/* Returns a palette index below `color_count`, which must be at least 8, or
 * TERMINAL_DEFAULT_COLOR. */
int theme_get_color(const struct theme *theme, int color_role, int color_count, bool is_light);
