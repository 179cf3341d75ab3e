/* Pixels are 0xAARRGGBB in a uint32_t, with straight alpha unless documented as premultiplied. */
#pragma once

#include <stdint.h>

constexpr uint32_t COLOR_WHITE = 0xffffffff;
constexpr uint32_t COLOR_BLACK = 0xff000000;
constexpr uint32_t ALPHA_BITS = 0xff000000;
constexpr uint32_t RGB_BITS = 0x00ffffff;

/* Rows are the inputs r, g, b, a and a constant; columns are the outputs r, g, b, a. A value of 1
 * is full intensity. */
struct color_matrix {
    float m[5][4];
};

static inline uint32_t color_get_alpha(uint32_t color)
{
    return color >> 24;
}

/* Returns `a` * `b` / 255, with the same rounding as pixman. */
static inline uint32_t color_scale_channel(uint32_t a, uint32_t b)
{
    const uint32_t product = a * b + 128;
    return (product + (product >> 8)) >> 8;
}

/* Multiplies `a` and `b` per channel. */
uint32_t color_multiply(uint32_t a, uint32_t b);
uint32_t color_premultiply(uint32_t straight);
uint32_t color_unpremultiply(uint32_t premultiplied);

/* Parses "#rgb", "#rgba", "#rrggbb", "#rrggbbaa" or a BYOND color name, case-insensitively.
 * `has_alpha` may be null. */
bool color_parse(const char *text, uint32_t *color, bool *has_alpha);

/* The buffer size for color_format, which writes "#rrggbbaa". */
enum { COLOR_TEXT_SIZE = 10 };
void color_format(uint32_t color, char text[static COLOR_TEXT_SIZE]);

/* Returns one of the 16 EGA colors, opaque. `index` is reduced modulo 16. */
uint32_t color_from_ega_index(unsigned index);

/* Returns the matrix that multiplies by `color`. */
struct color_matrix color_matrix_from_color(uint32_t color);
/* Returns the matrix that applies `first` and then `second`. */
struct color_matrix color_matrix_multiply(const struct color_matrix *first, const struct color_matrix *second);
