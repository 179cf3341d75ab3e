#include "tui/term/unicode_width.h"

#include "engine/base/text.h"

#include <math.h>
#include <string.h>

enum { REPLACEMENT_CHARACTER = 0xfffd };

static bool is_bidirectional_control(gunichar glyph)
{
    return (glyph >= 0x202a && glyph <= 0x202e) || (glyph >= 0x2066 && glyph <= 0x2069);
}

gunichar glyph_decode_next(const char **text)
{
    if (**text >= ' ' && **text <= '~')
        return (gunichar) * (*text)++;
    const gunichar glyph = g_utf8_get_char_validated(*text, -1);
    if (!g_unichar_validate(glyph)) {
        (*text)++;
        return REPLACEMENT_CHARACTER;
    }
    *text = text_skip_character(*text);
    return g_unichar_iscntrl(glyph) || is_bidirectional_control(glyph) ? REPLACEMENT_CHARACTER : glyph;
}

int glyph_get_width(gunichar glyph)
{
    if (glyph < 0x80)
        return 1;
    if (g_unichar_iszerowidth(glyph))
        return 0;
    return g_unichar_iswide(glyph) ? 2 : 1;
}

int glyphs_get_width(const char *text)
{
    int width = 0;
    while (*text)
        width += glyph_get_width(glyph_decode_next(&text));
    return width;
}

const char *glyphs_find_fitting_end(const char *text, int width)
{
    while (*text) {
        const char *next = text;
        width -= glyph_get_width(glyph_decode_next(&next));
        if (width < 0)
            break;
        text = next;
    }
    return text;
}

char glyph_to_ascii(gunichar glyph)
{
    static const struct {
        char ascii;
        const char *glyphs;
    } substitutes[] = {
        {'-', "─╌–—−"}, {'=', "━"},  {'|', "│‖"},   {'#', "┃█"},  {'+', "┌┐└┘╭╮╰╯├┤"}, {'*', "●"},
        {'o', "◐○"},    {'x', "✗×"}, {'>', "→↳▸▶"}, {'<', "←◂"},  {'v', "▾↓"},         {'^', "↑▴"},
        {'.', "·"},     {'~', "…"},  {'"', "“”"},   {'\'', "‘’"}, {'!', "⚠"},
    };
    if (glyph < 0x80)
        return (char)glyph;
    for (size_t i = 0; i < G_N_ELEMENTS(substitutes); i++)
        if (g_utf8_strchr(substitutes[i].glyphs, -1, glyph))
            return substitutes[i].ascii;
    gunichar decomposition[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
    g_unichar_fully_decompose(glyph, FALSE, decomposition, G_N_ELEMENTS(decomposition));
    return (char)(decomposition[0] < 0x80 ? decomposition[0] : '?');
}

static double get_brightness(uint32_t color)
{
    return (0.3 * (color >> 16 & 255) + 0.59 * (color >> 8 & 255) + 0.11 * (color & 255)) / 255;
}

char glyph_from_brightness(uint32_t top, uint32_t bottom)
{
    static const char ramp[] = " .:-=+*#%@";
    if (top == OUTLINE_COLOR || bottom == OUTLINE_COLOR)
        return 'o';
    if (top == HATCH_COLOR || bottom == HATCH_COLOR)
        return '/';
    const double mean = (get_brightness(top ? top : bottom) + get_brightness(bottom ? bottom : top)) / 2;
    /* Game art is mostly dark, so dark values get more of the ramp. */
    return ramp[lround(pow(mean, 0.75) * (double)(strlen(ramp) - 1))];
}
