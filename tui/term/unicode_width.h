/* Terminal character widths and ASCII fallbacks, independent of the locale. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Decodes one character and advances `*text`. Returns U+FFFD for invalid input and for control
 * characters. */
gunichar glyph_decode_next(const char **text);
/* Returns 0, 1 or 2 columns. */
int glyph_get_width(gunichar glyph);
int glyphs_get_width(const char *text);
/* Returns the end of the longest prefix of `text` that fits in `width` columns. */
const char *glyphs_find_fitting_end(const char *text, int width);

/* Returns the most similar ASCII character, or '?'. */
char glyph_to_ascii(gunichar glyph);
/* Overlay colors, which map to dedicated characters on a terminal without color. */
constexpr uint32_t OUTLINE_COLOR = 0xff41f0fe;
constexpr uint32_t HATCH_COLOR = 0xfffe3171;

/* Returns an ASCII character whose density represents the brightness of pixels `top` and `bottom`.
 * A pixel value of 0 is empty. */
char glyph_from_brightness(uint32_t top, uint32_t bottom);
