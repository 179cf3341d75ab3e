#include "tui/term/text_layer.h"

#include "engine/base/error.h"
#include "tui/term/unicode_width.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <wchar.h>

struct text_layer {
    SCREEN *screen;
    enum color_depth depth;
    bool is_utf8, has_color_pairs;
    attr_t attributes[COLOR_ROLE_COUNT];
};

static bool choose_depth(const char *color, enum color_depth *depth)
{
    const struct color_environment environment = {
        .option = color,
        .no_color = g_getenv("NO_COLOR"),
        .colorterm = g_getenv("COLORTERM"),
        .terminfo_colors = tigetnum("colors"),
        .terminfo_rgb = tigetflag("RGB") > 0 || tigetflag("Tc") > 0,
    };
    return palette_choose_depth(&environment, depth);
}

struct text_layer *text_layer_open(const char *color, bool is_utf8, GError **error)
{
    SCREEN *screen = newterm(nullptr, stdout, stdin);
    struct text_layer *layer = g_new0(struct text_layer, 1);
    *layer = (struct text_layer){.screen = screen, .is_utf8 = is_utf8};
    if (!screen || !tigetstr("cup")) {
        const char *name = g_getenv("TERM");
        error_set(error, "the debugger cannot draw on this terminal (TERM=%s)", name ? name : "");
    } else if (!choose_depth(color, &layer->depth)) {
        error_set(error, "--color takes " COLOR_VALUES);
    } else {
        layer->has_color_pairs =
            layer->depth != COLOR_DEPTH_NONE && has_colors() && start_color() != ERR && use_default_colors() != ERR;
        noecho();
        nonl();
        typeahead(-1);
        /* Inserting and deleting characters would shift the pixels, which ncurses does not
         * track. */
        idcok(stdscr, FALSE);
        return layer;
    }
    text_layer_close(layer);
    return nullptr;
}

void text_layer_close(struct text_layer *layer)
{
    if (layer->screen) {
        endwin();
        delscreen(layer->screen);
    }
    g_free(layer);
}

void text_layer_set_theme(struct text_layer *layer, const struct theme *theme, bool is_light)
{
    const int count = MIN(COLORS, layer->depth < COLOR_DEPTH_256 ? 16 : 256);
    layer->attributes[COLOR_ROLE_DIM] = A_DIM;
    layer->attributes[COLOR_ROLE_BAD] = layer->has_color_pairs ? A_NORMAL : A_BOLD;
    for (int color_role = COLOR_ROLE_DIM; color_role < COLOR_ROLE_COUNT && layer->has_color_pairs; color_role++) {
        const int color = theme_get_color(theme, color_role, count, is_light);
        init_pair((short)color_role, (short)color, TERMINAL_DEFAULT_COLOR);
        if (color != TERMINAL_DEFAULT_COLOR)
            layer->attributes[color_role] = A_NORMAL;
    }
}

enum color_depth text_layer_get_color_depth(const struct text_layer *layer)
{
    return layer->depth;
}

static attr_t get_attributes(const struct text_layer *layer, unsigned style)
{
    return layer->attributes[style & COLOR_ROLE_MASK] | (style & STYLE_BOLD ? A_BOLD : 0) |
           (style & STYLE_REVERSE ? A_REVERSE : 0);
}

static cchar_t make_character(wchar_t glyph, wchar_t combining_mark, attr_t attributes, short pair)
{
    const wchar_t text[] = {glyph, combining_mark, 0};
    cchar_t character;
    setcchar(&character, text, attributes, pair, nullptr);
    return character;
}

/* Returns the number of characters written to `out`. An unsupported wide character becomes two
 * replacement characters. */
static int convert_text(const struct text_layer *layer, const struct canvas_cell *cell, cchar_t *out)
{
    const attr_t attributes = get_attributes(layer, cell->style);
    const short pair = (short)(layer->has_color_pairs ? cell->style & COLOR_ROLE_MASK : 0);
    const int width = glyph_get_width(cell->glyph);
    if (layer->is_utf8 && wcwidth((wchar_t)cell->glyph) == width) {
        const wchar_t combining_mark =
            cell->combining_mark && wcwidth((wchar_t)cell->combining_mark) == 0 ? cell->combining_mark : 0;
        *out = make_character((wchar_t)cell->glyph, combining_mark, attributes, pair);
        return 1;
    }
    for (int i = 0; i < width; i++)
        out[i] = make_character((wchar_t)glyph_to_ascii(cell->glyph), 0, attributes, pair);
    return width;
}

/* An image may not cover an entire cell, and not every terminal supports invisible text. The filler
 * is therefore two kinds of space, in a pattern that differs on each row. */
static bool uses_no_break_space(int x, int y)
{
    return ((uint32_t)((x + 1) * (y + 1)) * UINT32_C(2654435761)) >> 31;
}

static void show_row(const struct text_layer *layer, const struct canvas *canvas, int y, cchar_t *row)
{
    /* The filler differs on each row; otherwise ncurses would scroll the pixels with the adjacent
     * text. */
    const cchar_t filler = make_character('!' + y % ('~' - '!'), 0, A_INVIS, 0);
    const cchar_t spaces[] = {make_character(' ', 0, 0, 0), make_character(0xa0, 0, 0, 0)};
    int count = 0;
    for (int x = 0; x < canvas->width; x++) {
        const struct canvas_cell *cell = canvas_get_cell(canvas, x, y);
        if (cell->kind == CELL_TEXT)
            count += convert_text(layer, cell, row + count);
        else if (cell->kind == CELL_IMAGE && layer->is_utf8)
            row[count++] = spaces[uses_no_break_space(x, y)];
        else if (cell->kind == CELL_IMAGE || (cell->kind == CELL_PIXELS && layer->depth != COLOR_DEPTH_NONE))
            row[count++] = filler;
        else if (cell->kind == CELL_PIXELS)
            row[count++] = make_character((wchar_t)glyph_from_brightness(cell->top, cell->bottom), 0, 0, 0);
    }
    mvadd_wchnstr(y, 0, row, count);
}

void text_layer_show(struct text_layer *layer, const struct canvas *canvas)
{
    g_autofree cchar_t *row = g_new(cchar_t, canvas->width);
    for (int y = 0; y < canvas->height; y++)
        show_row(layer, canvas, y, row);
    if (canvas->has_caret)
        move(canvas->caret.y, canvas->caret.x);
    else
        move(canvas->height - 1, 0);
    curs_set(canvas->has_caret);
    refresh();
}

void text_layer_invalidate_row(int y)
{
    wredrawln(stdscr, y, 1);
}

void text_layer_restart(int width, int height)
{
    resize_term(height, width);
    clearok(curscr, TRUE);
}

void text_layer_pause(void)
{
    endwin();
}

void text_layer_resume(void)
{
    refresh();
}
