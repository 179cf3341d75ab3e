#include "engine/base/color.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

/* BYOND's values, some of which differ from CSS's, such as green and gold. */
static const struct {
    const char *name, *hex;
} named_colors[] = {
    {"black", "#000000"},     {"silver", "#c0c0c0"},  {"gray", "#808080"},   {"grey", "#808080"},
    {"white", "#ffffff"},     {"maroon", "#800000"},  {"red", "#ff0000"},    {"purple", "#800080"},
    {"fuchsia", "#ff00ff"},   {"magenta", "#ff00ff"}, {"green", "#00c000"},  {"lime", "#00ff00"},
    {"olive", "#808000"},     {"gold", "#808000"},    {"yellow", "#ffff00"}, {"navy", "#000080"},
    {"blue", "#0000ff"},      {"teal", "#008080"},    {"aqua", "#00ffff"},   {"cyan", "#00ffff"},
    {"transparent", "#0000"},
};

uint32_t color_multiply(uint32_t a, uint32_t b)
{
    uint32_t product = 0;
    for (int shift = 0; shift < 32; shift += 8)
        product |= color_scale_channel(a >> shift & 255, b >> shift & 255) << shift;
    return product;
}

uint32_t color_premultiply(uint32_t straight)
{
    return color_multiply(straight, COLOR_BLACK | color_get_alpha(straight) * 0x010101);
}

uint32_t color_unpremultiply(uint32_t premultiplied)
{
    const uint32_t alpha = color_get_alpha(premultiplied);
    if (alpha == 0 || alpha == 255)
        return alpha ? premultiplied : 0;
    uint32_t straight = alpha << 24;
    for (int shift = 0; shift < 24; shift += 8) {
        const uint32_t channel = ((premultiplied >> shift & 255) * 255 + alpha / 2) / alpha;
        straight |= MIN(channel, 255) << shift;
    }
    return straight;
}

bool color_parse(const char *text, uint32_t *color, bool *has_alpha)
{
    for (size_t i = 0; text[0] != '#' && i < G_N_ELEMENTS(named_colors); i++)
        if (g_ascii_strcasecmp(text, named_colors[i].name) == 0)
            text = named_colors[i].hex;
    const size_t digit_count = text[0] == '#' ? strlen(text + 1) : 0;
    if (digit_count != 3 && digit_count != 4 && digit_count != 6 && digit_count != 8)
        return false;
    uint32_t bits = 0;
    for (size_t i = 1; i <= digit_count; i++) {
        const int digit = g_ascii_xdigit_value(text[i]);
        if (digit < 0)
            return false;
        bits = digit_count <= 4 ? bits << 8 | (uint32_t)digit * 17 : bits << 4 | (uint32_t)digit;
    }
    if (has_alpha)
        *has_alpha = digit_count % 4 == 0;
    *color = digit_count % 4 == 0 ? bits >> 8 | bits << 24 : COLOR_BLACK | bits;
    return true;
}

void color_format(uint32_t color, char text[static COLOR_TEXT_SIZE])
{
    g_snprintf(text, COLOR_TEXT_SIZE, "#%08" PRIx32, color << 8 | color >> 24);
}

uint32_t color_from_ega_index(unsigned index)
{
    static const uint32_t palette[16] = {
        0x000000, 0x0000aa, 0x00aa00, 0x00aaaa, 0xaa0000, 0xaa00aa, 0xaa5500, 0xaaaaaa,
        0x555555, 0x5555ff, 0x55ff55, 0x55ffff, 0xff5555, 0xff55ff, 0xffff55, 0xffffff,
    };
    return COLOR_BLACK | palette[index % 16];
}

struct color_matrix color_matrix_from_color(uint32_t color)
{
    static const int shifts[4] = {16, 8, 0, 24};
    struct color_matrix matrix = {};
    for (int i = 0; i < 4; i++)
        matrix.m[i][i] = (float)(color >> shifts[i] & 255) / 255;
    return matrix;
}

struct color_matrix color_matrix_multiply(const struct color_matrix *first, const struct color_matrix *second)
{
    struct color_matrix product = {};
    memcpy(product.m[4], second->m[4], sizeof product.m[4]);
    for (int row = 0; row < 5; row++)
        for (int column = 0; column < 4; column++)
            for (int k = 0; k < 4; k++)
                product.m[row][column] += first->m[row][k] * second->m[k][column];
    return product;
}
