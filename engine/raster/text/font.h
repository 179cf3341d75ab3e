/* The built-in bitmap font. Capitals are 5 pixels high in an 8-pixel line, and mostly 3 or 4 pixels
 * wide. */
#pragma once

#include <glib.h>

enum { FONT_HEIGHT = 8 };

/* `rows` is the bitmap as text, from the top: '#' is a set pixel, and rows are separated by one
 * space. */
struct glyph {
    const char *rows;
    int width, top, height;
};

/* Returns the glyph of `character`. An accented letter maps to its base letter, and an unsupported
 * character to a box. */
struct glyph font_get_glyph(gunichar character);

static inline bool glyph_has_pixel(const struct glyph *glyph, int x, int y)
{
    return x >= 0 && x < glyph->width && y >= glyph->top && y < glyph->top + glyph->height &&
           glyph->rows[(y - glyph->top) * (glyph->width + 1) + x] == '#';
}
