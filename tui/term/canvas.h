/* A grid of cells, each containing a character, two pixels or part of an image. All drawing targets
 * a canvas, which a terminal or a test then displays. */
#pragma once

#include "engine/raster/surface.h"

#include <glib.h>

/* A style is one color role plus attribute flags. The terminal maps roles to colors. */
enum {
    COLOR_ROLE_DEFAULT,
    COLOR_ROLE_DIM,
    COLOR_ROLE_ACCENT,
    COLOR_ROLE_GOOD,
    COLOR_ROLE_WARNING,
    COLOR_ROLE_BAD,
    COLOR_ROLE_COUNT,
    COLOR_ROLE_MASK = 15,
    STYLE_BOLD = 16,
    STYLE_REVERSE = 32,
};

enum cell_kind {
    CELL_TEXT,
    CELL_WIDE_CONTINUATION, /* the right half of a wide character */
    CELL_PIXELS,
    CELL_IMAGE, /* covered by one of the canvas's images */
};

/* Has no padding. Fields that a kind does not use are zero. */
struct canvas_cell {
    uint16_t kind, style;
    gunichar glyph, combining_mark; /* `combining_mark` is 0 if there is none */
    uint32_t top, bottom;           /* opaque colors; 0 is the terminal's background */
};

#define HALF_BLOCK_RESOLUTION ((struct point){1, 2})

struct canvas {
    int width, height;
    struct canvas_cell *cells;
    /* Display pixels per cell; exceeds HALF_BLOCK_RESOLUTION with a graphics protocol. */
    struct point cell_resolution;
    GArray *images; /* struct surface, in display pixels from the canvas's top left */
    bool has_caret;
    struct point caret;
};

/* A rectangle of a canvas. Coordinates are relative to its top left, and drawing is clipped to
 * it. */
struct canvas_view {
    struct canvas *canvas;
    struct rect box;
};

/* Resizes `canvas` to `width` by `height`, clears it and selects half-block resolution.
 * Zero-initialize a canvas before the first call. */
void canvas_reset(struct canvas *canvas, int width, int height);
void canvas_destroy(struct canvas *canvas);

static inline struct canvas_cell *canvas_get_cell(const struct canvas *canvas, int x, int y)
{
    return &canvas->cells[(size_t)y * (size_t)canvas->width + (size_t)x];
}

/* These convert between cells and display pixels. The returned cells are those of the canvas that
 * intersect `pixels`. */
struct rect canvas_cells_to_pixels(const struct canvas *canvas, struct rect cells);
struct rect canvas_pixels_to_cells(const struct canvas *canvas, struct rect pixels);

struct canvas_view canvas_get_view(struct canvas *canvas);

/* Returns a subview. `box` is relative to `view` and is clipped to it. */
struct canvas_view canvas_view_clip(struct canvas_view region, struct rect box);

/* The text functions return the column after the drawn text. `text` may contain arbitrary bytes. */
int canvas_view_draw_text(struct canvas_view region, int x, int y, unsigned style, const char *text);
/* Draws `text`, replacing its end with an ellipsis if it is wider than `width`. */
int canvas_view_draw_ellipsized(struct canvas_view region, int x, int y, int width, unsigned style, const char *text);
/* Draws `text`, replacing its start with an ellipsis if it is wider than `width`. Suits long ids,
 * which differ at the end. */
int canvas_view_draw_ellipsized_start(struct canvas_view region, int x, int y, int width, unsigned style,
                                      const char *text);

/* Fills `box` with `glyph`, which must be one single-width character. */
void canvas_view_fill(struct canvas_view region, struct rect box, unsigned style, const char *glyph);
/* Sets the style of the text cells in `box`. */
void canvas_view_set_style(struct canvas_view region, struct rect box, unsigned style);
void canvas_view_set_pixels(struct canvas_view region, int x, int y, uint32_t top, uint32_t bottom);
/* Takes ownership of the opaque `image`, which must lie within `view` when `top_left` is aligned
 * with the view's top left. */
void canvas_view_draw_image(struct canvas_view region, struct surface *image, struct point top_left);
void canvas_view_set_caret(struct canvas_view region, int x, int y);
