#include "tui/term/pixel_layer.h"

#include "tui/term/escape_sequences.h"
#include "tui/term/text_layer.h"

#include <string.h>

struct pixel_layer {
    GString *bytes;                     /* borrowed during an update */
    enum color_depth text_depth, depth; /* the terminal's, and that of the current update */
    bool is_utf8;
    struct canvas shadow; /* the terminal's current contents */
    struct point cursor;
    uint32_t foreground, background; /* the current colors; 0 is the terminal's default */
};

enum { SGR_FOREGROUND = 30, SGR_BACKGROUND = 40, SGR_EXTENDED = 8, SGR_DEFAULT = 9, SGR_BRIGHT = 60 };

struct pixel_layer *pixel_layer_create(enum color_depth depth, bool is_utf8)
{
    struct pixel_layer *layer = g_new0(struct pixel_layer, 1);
    layer->text_depth = depth;
    layer->is_utf8 = is_utf8;
    return layer;
}

void pixel_layer_destroy(struct pixel_layer *layer)
{
    canvas_destroy(&layer->shadow);
    g_free(layer);
}

static void append_parameter(GString *out, unsigned number)
{
    sequence_append_number(out, number);
    g_string_append_c(out, ';');
}

static void append_color(struct pixel_layer *layer, unsigned sgr_base, uint32_t color)
{
    GString *out = layer->bytes;
    if (!color) {
        append_parameter(out, sgr_base + SGR_DEFAULT);
    } else if (layer->depth == COLOR_DEPTH_TRUE) {
        append_parameter(out, sgr_base + SGR_EXTENDED);
        append_parameter(out, 2);
        for (int shift = 16; shift >= 0; shift -= 8)
            append_parameter(out, color >> shift & 255);
    } else if (layer->depth == COLOR_DEPTH_256) {
        append_parameter(out, sgr_base + SGR_EXTENDED);
        append_parameter(out, 5);
        append_parameter(out, (unsigned)palette_find_nearest(color, layer->depth));
    } else {
        const unsigned index = (unsigned)palette_find_nearest(color, layer->depth);
        append_parameter(out, sgr_base + index % 8 + index / 8 * SGR_BRIGHT);
    }
}

static void print_glyph(struct pixel_layer *layer, const char *glyph, uint32_t foreground, uint32_t background)
{
    GString *out = layer->bytes;
    if (foreground != layer->foreground || background != layer->background) {
        g_string_append_c(out, '\033');
        g_string_append_c(out, '[');
        if (foreground != layer->foreground)
            append_color(layer, SGR_FOREGROUND, foreground);
        if (background != layer->background)
            append_color(layer, SGR_BACKGROUND, background);
        out->str[out->len - 1] = 'm';
        layer->foreground = foreground;
        layer->background = background;
    }
    for (; *glyph; glyph++)
        g_string_append_c(out, *glyph);
}

static uint32_t average_colors(uint32_t a, uint32_t b)
{
    return a && b ? (a & b) + (((a ^ b) & 0xfefefefe) >> 1) : a | b;
}

static void paint_cell(struct pixel_layer *layer, const struct canvas_cell *cell, int x, int y)
{
    if (layer->cursor.y < 0)
        g_string_append(layer->bytes, SEQUENCE_SAVE);
    if (layer->cursor.x != x || layer->cursor.y != y)
        sequence_append_move(layer->bytes, x, y);
    layer->cursor = (struct point){x + 1, y};
    if (cell->top == cell->bottom || !layer->is_utf8)
        print_glyph(layer, " ", layer->foreground, average_colors(cell->top, cell->bottom));
    else if (cell->top)
        print_glyph(layer, "▀", cell->top, cell->bottom);
    else
        print_glyph(layer, "▄", cell->bottom, 0);
}

/* Returns the number of leading cells that are pixel cells in both `current` and `previous`. */
static int count_retained_pixel_cells(const struct canvas_cell *current, const struct canvas_cell *previous, int count)
{
    int run = 0;
    while (run < count && current[run].kind == CELL_PIXELS && previous[run].kind == CELL_PIXELS)
        run++;
    return run;
}

static void paint_row(struct pixel_layer *layer, const struct canvas *canvas, int y)
{
    const struct canvas_cell *current = canvas_get_cell(canvas, 0, y);
    struct canvas_cell *previous = canvas_get_cell(&layer->shadow, 0, y);
    const size_t size = sizeof *current * (size_t)canvas->width;
    if (memcmp(current, previous, size) == 0)
        return;
    for (int x = 0; x < canvas->width;) {
        const int run = count_retained_pixel_cells(current + x, previous + x, canvas->width - x);
        for (const int end = x + MAX(run, 1); x < end; x++)
            if (current[x].kind == CELL_PIXELS &&
                (run < MIN_SAFE_RUN_LENGTH || memcmp(&current[x], &previous[x], sizeof *current) != 0))
                paint_cell(layer, &current[x], x, y);
    }
    memcpy(previous, current, size);
}

void pixel_layer_update(struct pixel_layer *layer, const struct canvas *canvas, GString *out)
{
    if (layer->shadow.width != canvas->width || layer->shadow.height != canvas->height)
        canvas_reset(&layer->shadow, canvas->width, canvas->height);
    /* Beside an image, pixel cells are its legend. Terminals that show images have 256 colors, whatever $TERM is. */
    const bool has_images = canvas->cell_resolution.x > HALF_BLOCK_RESOLUTION.x;
    layer->depth = has_images && layer->text_depth != COLOR_DEPTH_NONE ? MAX(layer->text_depth, COLOR_DEPTH_256)
                                                                       : layer->text_depth;
    layer->bytes = out;
    layer->cursor = (struct point){-1, -1};
    layer->foreground = layer->background = 0;
    for (int y = 0; y < canvas->height && layer->depth != COLOR_DEPTH_NONE; y++)
        paint_row(layer, canvas, y);
    if (layer->cursor.y >= 0)
        g_string_append(out, SEQUENCE_RESTORE);
}

void pixel_layer_invalidate(struct pixel_layer *layer)
{
    canvas_destroy(&layer->shadow);
}
