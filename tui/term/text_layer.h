/* Draws the canvas's text through ncurses, with filler cells in the positions of pixels. */
#pragma once

#include "tui/term/theme.h"

/* ncurses skips a short run of unchanged cells by reprinting them, which erases their pixels. */
enum { MIN_SAFE_RUN_LENGTH = 16 };

struct text_layer;

/* Starts ncurses on standard input and output. `color` is the value of --color, or null. */
struct text_layer *text_layer_open(const char *color, bool is_utf8, GError **error);
void text_layer_close(struct text_layer *layer);

void text_layer_set_theme(struct text_layer *layer, const struct theme *theme, bool is_light);
enum color_depth text_layer_get_color_depth(const struct text_layer *layer);

/* Without color, draws pixels as ASCII shading; otherwise the pixel layer draws them. */
void text_layer_show(struct text_layer *layer, const struct canvas *canvas);
/* Forces the next text_layer_show to send all of row `y`. */
void text_layer_invalidate_row(int y);
/* Makes the next text_layer_show start from a cleared screen of `width` by `height` cells. */
void text_layer_restart(int width, int height);

/* These release the terminal to the shell, and reacquire it. */
void text_layer_pause(void);
void text_layer_resume(void);
