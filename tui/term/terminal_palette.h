/* Detects a terminal's color depth, and finds the nearest palette color. */
#pragma once

#include <stdint.h>

/* The values of --color. */
#define COLOR_VALUES "auto, always, never, truecolor, 256 or 16"

enum color_depth { COLOR_DEPTH_NONE, COLOR_DEPTH_8, COLOR_DEPTH_16, COLOR_DEPTH_256, COLOR_DEPTH_TRUE };

/* Each string may be null. */
struct color_environment {
    const char *option; /* --color */
    const char *no_color, *colorterm;
    int terminfo_colors;
    bool terminfo_rgb;
};

/* Chooses `depth` from the option, then NO_COLOR, then COLORTERM, then terminfo. Returns false if
 * the option is not one of COLOR_VALUES. */
bool palette_choose_depth(const struct color_environment *environment, enum color_depth *depth);

/* Returns the squared, perceptually weighted distance between `a` and `b`. */
static inline int palette_get_distance(uint32_t a, uint32_t b)
{
    const int red = (int)(a >> 16 & 255) - (int)(b >> 16 & 255);
    const int green = (int)(a >> 8 & 255) - (int)(b >> 8 & 255);
    const int blue = (int)(a & 255) - (int)(b & 255);
    return 3 * red * red + 4 * green * green + 2 * blue * blue;
}

/* Returns the index of the palette color nearest to `color`. With 256 or more colors, excludes the
 * first 16, because themes redefine them. */
int palette_find_nearest(uint32_t color, enum color_depth depth);

/* Returns the opaque color that a terminal with 256 colors displays for `color`. */
uint32_t palette_round_to_256(uint32_t color);
