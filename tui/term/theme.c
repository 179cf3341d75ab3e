#include "tui/term/theme.h"

#include "engine/base/error.h"

#include <string.h>

enum { RGB_COLOR = 1 << 24 };
enum { BLACK, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN, WHITE, BASIC_COUNT };

/* The basic palette suits a dark background, but its cyan and yellow have low contrast on white. */
static const struct {
    const char *name;
    int on_dark, on_light, on_light_256;
} role_defaults[COLOR_ROLE_COUNT] = {
    [COLOR_ROLE_DEFAULT] = {"plain", TERMINAL_DEFAULT_COLOR, TERMINAL_DEFAULT_COLOR, TERMINAL_DEFAULT_COLOR},
    [COLOR_ROLE_DIM] = {"dim", TERMINAL_DEFAULT_COLOR, TERMINAL_DEFAULT_COLOR, 242},
    [COLOR_ROLE_ACCENT] = {"accent", CYAN, BLUE, 25},
    [COLOR_ROLE_GOOD] = {"good", GREEN, GREEN, 28},
    [COLOR_ROLE_WARNING] = {"warning", YELLOW, MAGENTA, 130},
    [COLOR_ROLE_BAD] = {"bad", RED, RED, 160},
};

static bool parse_color(const char *text, int *color)
{
    static const char *const names[] = {"default", "black",   "red",  "green", "yellow",
                                        "blue",    "magenta", "cyan", "white"};
    for (int i = 0; i < (int)G_N_ELEMENTS(names); i++) {
        *color = i + TERMINAL_DEFAULT_COLOR;
        if (g_ascii_strcasecmp(text, names[i]) == 0)
            return true;
    }
    const bool is_rgb = *text == '#' && strlen(text) == strlen("#RRGGBB");
    guint64 number = 0;
    const bool is_parsed = is_rgb ? g_ascii_string_to_unsigned(text + 1, 16, 0, RGB_COLOR, &number, nullptr)
                                  : g_ascii_string_to_unsigned(text, 10, 0, 255, &number, nullptr);
    *color = (int)number | (is_rgb ? RGB_COLOR : 0);
    return is_parsed;
}

bool theme_set_color(struct theme *theme, const char *role_name, const char *color, GError **error)
{
    int i = COLOR_ROLE_DIM;
    while (i < COLOR_ROLE_COUNT && g_ascii_strcasecmp(role_name, role_defaults[i].name) != 0)
        i++;
    if (i == COLOR_ROLE_COUNT)
        return error_set(error, "unknown color \"%s\"; expected dim, accent, good, warning or bad", role_name);
    theme->is_configured[i] = parse_color(color, &theme->colors[i]);
    return theme->is_configured[i] ||
           error_set(error, "a color must be default, black, red, green, yellow, blue, magenta, cyan, "
                            "white, a number up to 255, or #RRGGBB");
}

int theme_get_color(const struct theme *theme, int color_role, int color_count, bool is_light)
{
    const int configured = theme->colors[color_role];
    if (theme->is_configured[color_role] && configured >= RGB_COLOR)
        return palette_find_nearest((uint32_t)configured, color_count >= 256 ? COLOR_DEPTH_256 : COLOR_DEPTH_8);
    if (theme->is_configured[color_role] && configured < color_count)
        return configured;
    if (!is_light)
        return role_defaults[color_role].on_dark;
    return color_count >= 256 ? role_defaults[color_role].on_light_256 : role_defaults[color_role].on_light;
}
