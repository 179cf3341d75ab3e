/* Paints the canvas's pixels as colored half blocks, over the text layer's filler cells. */
#pragma once

#include "tui/term/canvas.h"
#include "tui/term/terminal_palette.h"

struct pixel_layer;

/* If `is_utf8` is false, each cell is one colored space. */
struct pixel_layer *pixel_layer_create(enum color_depth depth, bool is_utf8);
void pixel_layer_destroy(struct pixel_layer *layer);

/* Appends to `out` the sequences that update the terminal's pixels, to be sent after the text layer
 * has shown `canvas`. They preserve the cursor and the text attributes. */
void pixel_layer_update(struct pixel_layer *layer, const struct canvas *canvas, GString *out);
/* Discards the cached screen contents. Call it after the screen is cleared. */
void pixel_layer_invalidate(struct pixel_layer *layer);
