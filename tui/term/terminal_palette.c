#include "tui/term/terminal_palette.h"

#include <glib.h>

static bool equals_ignoring_case(const char *text, const char *expected)
{
    return text && g_ascii_strcasecmp(text, expected) == 0;
}

static enum color_depth detect_depth(const struct color_environment *environment)
{
    if (equals_ignoring_case(environment->colorterm, "truecolor") ||
        equals_ignoring_case(environment->colorterm, "24bit") || environment->terminfo_rgb)
        return COLOR_DEPTH_TRUE;
    if (environment->terminfo_colors >= 256)
        return COLOR_DEPTH_256;
    if (environment->terminfo_colors >= 16)
        return COLOR_DEPTH_16;
    return environment->terminfo_colors >= 8 ? COLOR_DEPTH_8 : COLOR_DEPTH_NONE;
}

bool palette_choose_depth(const struct color_environment *environment, enum color_depth *depth)
{
    const char *option = environment->option;
    if (!option || equals_ignoring_case(option, "auto"))
        *depth = environment->no_color && *environment->no_color ? COLOR_DEPTH_NONE : detect_depth(environment);
    else if (equals_ignoring_case(option, "always"))
        *depth = MAX(detect_depth(environment), COLOR_DEPTH_8);
    else if (equals_ignoring_case(option, "never"))
        *depth = COLOR_DEPTH_NONE;
    else if (equals_ignoring_case(option, "truecolor") || equals_ignoring_case(option, "24bit"))
        *depth = COLOR_DEPTH_TRUE;
    else if (equals_ignoring_case(option, "256"))
        *depth = COLOR_DEPTH_256;
    else if (equals_ignoring_case(option, "16"))
        *depth = COLOR_DEPTH_16;
    else
        return false;
    return true;
}

static int get_channel(uint32_t color, int index)
{
    return (int)(color >> (16 - 8 * index) & 255);
}

static int find_nearest_basic(uint32_t color, int count)
{
    static const uint32_t vga[] = {0x000000, 0xaa0000, 0x00aa00, 0xaa5500, 0x0000aa, 0xaa00aa, 0x00aaaa, 0xaaaaaa,
                                   0x555555, 0xff5555, 0x55ff55, 0xffff55, 0x5555ff, 0xff55ff, 0x55ffff, 0xffffff};
    int best = 0;
    for (int i = 1; i < count; i++)
        if (palette_get_distance(color, vga[i]) < palette_get_distance(color, vga[best]))
            best = i;
    return best;
}

/* Colors 16-231 are a cube with levels 0, 95, 135, ... 255; 232-255 are grays 8, 18, ... 238. */
static int find_nearest_extended(uint32_t color, uint32_t *nearest_color)
{
    int cube_index = 0;
    int sum = 0;
    uint32_t cube = 0;
    for (int i = 0; i < 3; i++) {
        const int value = get_channel(color, i);
        const int level = value < 48 ? 0 : MAX(1, (value - 35) / 40);
        cube_index = cube_index * 6 + level;
        cube = cube << 8 | (uint32_t)(level ? 55 + 40 * level : 0);
        sum += value;
    }
    const int gray_index = CLAMP((sum / 3 - 3) / 10, 0, 23);
    const uint32_t gray = (uint32_t)(8 + 10 * gray_index) * 0x010101;
    const bool is_gray = palette_get_distance(color, gray) < palette_get_distance(color, cube);
    *nearest_color = is_gray ? gray : cube;
    return is_gray ? 232 + gray_index : 16 + cube_index;
}

int palette_find_nearest(uint32_t color, enum color_depth depth)
{
    if (depth >= COLOR_DEPTH_256)
        return find_nearest_extended(color, &color);
    return find_nearest_basic(color, depth == COLOR_DEPTH_16 ? 16 : 8);
}

uint32_t palette_round_to_256(uint32_t color)
{
    find_nearest_extended(color, &color);
    return color | 0xff000000;
}
