#include "tui/term/canvas.h"

#include "tui/term/unicode_width.h"

static const struct canvas_cell blank_cell = {.glyph = ' '};

static void clear_image(void *data)
{
    surface_destroy(data);
}

void canvas_reset(struct canvas *canvas, int width, int height)
{
    const size_t count = (size_t)width * (size_t)height;
    g_clear_pointer(&canvas->images, g_array_unref);
    *canvas = (struct canvas){.width = width,
                              .height = height,
                              .cells = g_renew(struct canvas_cell, canvas->cells, count),
                              .cell_resolution = HALF_BLOCK_RESOLUTION,
                              .images = g_array_new(FALSE, FALSE, sizeof(struct surface))};
    g_array_set_clear_func(canvas->images, clear_image);
    for (size_t i = 0; i < count; i++)
        canvas->cells[i] = blank_cell;
}

void canvas_destroy(struct canvas *canvas)
{
    g_free(canvas->cells);
    g_clear_pointer(&canvas->images, g_array_unref);
    *canvas = (struct canvas){};
}

struct rect canvas_cells_to_pixels(const struct canvas *canvas, struct rect cells)
{
    const struct point cell = canvas->cell_resolution;
    return (struct rect){cells.x0 * cell.x, cells.y0 * cell.y, cells.x1 * cell.x, cells.y1 * cell.y};
}

struct rect canvas_pixels_to_cells(const struct canvas *canvas, struct rect pixels)
{
    const struct point cell = canvas->cell_resolution;
    const struct rect cells = {pixels.x0 / cell.x, pixels.y0 / cell.y, (pixels.x1 + cell.x - 1) / cell.x,
                               (pixels.y1 + cell.y - 1) / cell.y};
    return rect_intersect(cells, (struct rect){0, 0, canvas->width, canvas->height});
}

struct canvas_view canvas_get_view(struct canvas *canvas)
{
    return (struct canvas_view){canvas, {0, 0, canvas->width, canvas->height}};
}

struct canvas_view canvas_view_clip(struct canvas_view region, struct rect box)
{
    region.box = rect_intersect(region.box, rect_translate(box, region.box.x0, region.box.y0));
    return region;
}

/* Returns null if (`x`, `y`) is outside `view`. */
static struct canvas_cell *get_view_cell(struct canvas_view region, int x, int y)
{
    x += region.box.x0;
    y += region.box.y0;
    return rect_contains_point(region.box, x, y) ? canvas_get_cell(region.canvas, x, y) : nullptr;
}

/* Overwriting half of a wide character blanks its other half. */
static void set_cell(struct canvas_view region, int x, int y, struct canvas_cell value)
{
    struct canvas_cell *cell = get_view_cell(region, x, y);
    if (!cell)
        return;
    if (cell->kind == CELL_WIDE_CONTINUATION)
        cell[-1] = blank_cell;
    if (region.box.x0 + x + 1 < region.canvas->width && cell[1].kind == CELL_WIDE_CONTINUATION)
        cell[1] = blank_cell;
    *cell = value;
}

static void draw_glyph(struct canvas_view region, int x, int y, unsigned style, gunichar glyph)
{
    const struct canvas_cell cell = {.style = (uint16_t)style, .glyph = glyph};
    if (glyph_get_width(glyph) == 1) {
        set_cell(region, x, y, cell);
    } else if (get_view_cell(region, x, y) && get_view_cell(region, x + 1, y)) {
        set_cell(region, x, y, cell);
        set_cell(region, x + 1, y, (struct canvas_cell){.kind = CELL_WIDE_CONTINUATION, .style = cell.style});
    }
}

/* `end` may be null. */
static int draw_text_range(struct canvas_view region, int x, int y, unsigned style, const char *text, const char *end)
{
    struct canvas_cell *last = nullptr;
    while (*text && text != end) {
        const gunichar glyph = glyph_decode_next(&text);
        const int width = glyph_get_width(glyph);
        if (width > 0) {
            draw_glyph(region, x, y, style, glyph);
            last = get_view_cell(region, x, y);
            x += width;
        } else if (last && last->kind == CELL_TEXT && !last->combining_mark && g_unichar_ismark(glyph)) {
            last->combining_mark = glyph;
        }
    }
    return x;
}

int canvas_view_draw_text(struct canvas_view region, int x, int y, unsigned style, const char *text)
{
    return draw_text_range(region, x, y, style, text, nullptr);
}

int canvas_view_draw_ellipsized(struct canvas_view region, int x, int y, int width, unsigned style, const char *text)
{
    if (width <= 0)
        return x;
    if (*glyphs_find_fitting_end(text, width) == '\0')
        return canvas_view_draw_text(region, x, y, style, text);
    x = draw_text_range(region, x, y, style, text, glyphs_find_fitting_end(text, width - 1));
    return canvas_view_draw_text(region, x, y, style, "…");
}

int canvas_view_draw_ellipsized_start(struct canvas_view region, int x, int y, int width, unsigned style,
                                      const char *text)
{
    if (width <= 0)
        return x;
    int excess = glyphs_get_width(text) - width;
    if (excess > 0) {
        x = canvas_view_draw_text(region, x, y, style, "…");
        while (excess >= 0)
            excess -= glyph_get_width(glyph_decode_next(&text));
    }
    return canvas_view_draw_text(region, x, y, style, text);
}

void canvas_view_fill(struct canvas_view region, struct rect box, unsigned style, const char *glyph)
{
    const struct canvas_cell cell = {.style = (uint16_t)style, .glyph = glyph_decode_next(&glyph)};
    for (int y = box.y0; y < box.y1; y++)
        for (int x = box.x0; x < box.x1; x++)
            set_cell(region, x, y, cell);
}

void canvas_view_set_style(struct canvas_view region, struct rect box, unsigned style)
{
    for (int y = box.y0; y < box.y1; y++) {
        for (int x = box.x0; x < box.x1; x++) {
            struct canvas_cell *cell = get_view_cell(region, x, y);
            if (cell && cell->kind < CELL_PIXELS)
                cell->style = (uint16_t)style;
        }
    }
}

void canvas_view_set_pixels(struct canvas_view region, int x, int y, uint32_t top, uint32_t bottom)
{
    const struct canvas_cell cell = {.kind = CELL_PIXELS, .top = top, .bottom = bottom};
    set_cell(region, x, y, top || bottom ? cell : blank_cell);
}

static uint32_t get_pixel(const struct surface *image, int x, int y)
{
    return rect_contains_point(image->box, x, y) ? *surface_get_pixel(image, x, y) : 0;
}

void canvas_view_draw_image(struct canvas_view region, struct surface *image, struct point top_left)
{
    struct canvas *canvas = region.canvas;
    const struct rect view_pixels = canvas_cells_to_pixels(canvas, region.box);
    const bool is_image = canvas->cell_resolution.x > HALF_BLOCK_RESOLUTION.x;
    image->box = rect_translate(image->box, view_pixels.x0 - top_left.x, view_pixels.y0 - top_left.y);
    const struct rect cells = rect_intersect(canvas_pixels_to_cells(canvas, image->box), region.box);
    region.box = cells;
    for (int y = cells.y0; y < cells.y1; y++) {
        for (int x = cells.x0; x < cells.x1; x++) {
            if (is_image)
                set_cell(region, x - cells.x0, y - cells.y0, (struct canvas_cell){.kind = CELL_IMAGE});
            else
                canvas_view_set_pixels(region, x - cells.x0, y - cells.y0, get_pixel(image, x, 2 * y),
                                       get_pixel(image, x, 2 * y + 1));
        }
    }
    if (is_image && !rect_is_empty(cells))
        g_array_append_val(canvas->images, *image);
    else
        surface_destroy(image);
    *image = (struct surface){};
}

void canvas_view_set_caret(struct canvas_view region, int x, int y)
{
    region.canvas->has_caret = get_view_cell(region, x, y) != nullptr;
    region.canvas->caret = (struct point){region.box.x0 + x, region.box.y0 + y};
}
