#include "tests/term/canvas_text.h"

#include "tui/term/unicode_width.h"

static void append_cell(GString *out, const struct canvas_cell *cell)
{
    if (cell->kind >= CELL_PIXELS)
        g_string_append_c(out, glyph_from_brightness(cell->top, cell->bottom));
    if (cell->glyph)
        g_string_append_unichar(out, cell->glyph);
    if (cell->combining_mark)
        g_string_append_unichar(out, cell->combining_mark);
}

char *canvas_to_text(const struct canvas *canvas)
{
    GString *out = g_string_new(nullptr);
    for (int y = 0; y < canvas->height; y++) {
        for (int x = 0; x < canvas->width; x++)
            append_cell(out, canvas_get_cell(canvas, x, y));
        while (out->len > 0 && out->str[out->len - 1] == ' ')
            g_string_truncate(out, out->len - 1);
        g_string_append_c(out, '\n');
    }
    return g_string_free(out, FALSE);
}
