#include "engine/raster/text/maptext.h"

#include "engine/raster/text/font.h"
#include "engine/raster/text/markup.h"
#include "engine/world/particles.h"

struct text_line {
    const struct styled_char *first, *end;
    int width;
};

struct text_canvas {
    uint32_t *pixels; /* straight alpha */
    struct rect box;
};

static int get_advance(const struct styled_char *styled_char)
{
    return font_get_glyph(styled_char->character).width + styled_char->style.is_bold + 1;
}

/* Consumes the characters that fit in `max_width`, breaking at a space if there is one. Consumes at
 * least one character. */
static struct text_line wrap_next_line(const struct styled_char **next, const struct styled_char *end, int max_width)
{
    struct text_line line = {*next, *next, -1}, last_word_break = {};
    for (; line.end < end && line.end->character != '\n'; line.end++) {
        if (line.end->character == ' ' && line.end > line.first && line.end[-1].character != ' ')
            last_word_break = line;
        const int width = line.width + get_advance(line.end);
        if (width > max_width && line.end > line.first)
            break;
        line.width = width;
    }
    if (last_word_break.first && line.end < end && line.end->character != '\n')
        line = last_word_break;
    *next = line.end;
    while (*next < end && (*next)->character == ' ')
        ++*next;
    *next += *next < end && (*next)->character == '\n';
    return line;
}

static void fill_rect(const struct text_canvas *canvas, struct rect box, uint32_t color)
{
    box = rect_intersect(box, canvas->box);
    for (int y = box.y0; y < box.y1; y++)
        for (int x = box.x0; x < box.x1; x++)
            canvas->pixels[y * canvas->box.x1 + x] = color;
}

/* Bold strokes are one pixel wider, except where that would close a gap. */
static bool has_styled_pixel(const struct glyph *glyph, const struct text_style *style, int x, int y)
{
    return glyph_has_pixel(glyph, x, y) || (style->is_underlined && y == FONT_HEIGHT - 1) ||
           (style->is_bold && glyph_has_pixel(glyph, x - 1, y) && !glyph_has_pixel(glyph, x + 1, y));
}

static void draw_char(const struct text_canvas *canvas, const struct styled_char *styled_char, struct point position,
                      bool is_outline)
{
    const struct text_style *style = &styled_char->style;
    const struct glyph glyph = font_get_glyph(styled_char->character);
    const uint32_t color = is_outline ? style->outline_color : style->color;
    for (int y = 0; color && y < FONT_HEIGHT; y++)
        for (int x = 0; x <= glyph.width + style->is_bold; x++)
            if (has_styled_pixel(&glyph, style, x, y))
                fill_rect(canvas, rect_inflate(rect_from_size(position.x + x, position.y + y, 1, 1), is_outline),
                          color);
}

static void draw_line(const struct text_canvas *canvas, const struct text_line *line, int top, bool is_outline)
{
    if (line->first == line->end || top <= -FONT_HEIGHT || top >= canvas->box.y1)
        return;
    int x = (canvas->box.x1 - line->width) * (int)line->first->style.horizontal_alignment / 2;
    for (const struct styled_char *styled_char = line->first; styled_char < line->end; styled_char++) {
        draw_char(canvas, styled_char, (struct point){x, top}, is_outline);
        x += get_advance(styled_char);
    }
}

/* Text that is too tall for the box is truncated at the end. */
static void draw_text(const struct text_canvas *canvas, const struct styled_char *first, const struct styled_char *end)
{
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(struct text_line));
    int remaining_height = canvas->box.y1;
    for (const struct styled_char *next = first; next < end && remaining_height > 0; remaining_height -= FONT_HEIGHT) {
        const struct text_line line = wrap_next_line(&next, end, canvas->box.x1);
        g_array_append_val(lines, line);
    }
    const int top = MAX(remaining_height, 0) * (int)first->style.vertical_alignment / 2;
    for (int is_outline = true; is_outline >= false; is_outline--)
        for (guint i = 0; i < lines->len; i++)
            draw_line(canvas, &g_array_index(lines, struct text_line, i), top + (int)i * FONT_HEIGHT, is_outline);
}

struct point maptext_get_size(const struct appearance *appearance, struct point tile_size)
{
    return (struct point){
        MIN(appearance->maptext_width > 0 ? appearance->maptext_width : tile_size.x, MAX_CANVAS_SIZE),
        MIN(appearance->maptext_height > 0 ? appearance->maptext_height : tile_size.y, MAX_CANVAS_SIZE)};
}

const struct cel *maptext_render_cel(struct arena *arena, const struct appearance *appearance, struct point tile_size)
{
    const struct point size = maptext_get_size(appearance, tile_size);
    const int width = size.x, height = size.y;
    const struct text_canvas canvas = {arena_alloc(arena, (size_t)width * (size_t)height * sizeof(uint32_t)),
                                       {0, 0, width, height}};
    g_autoptr(GArray) chars = markup_parse(appearance->maptext ? appearance->maptext : "");
    if (chars->len) {
        const struct styled_char *first = &g_array_index(chars, struct styled_char, 0);
        draw_text(&canvas, first, first + chars->len);
    }
    return cel_create_borrowed(arena, canvas.pixels, width, height);
}

struct mask maptext_compute_overflow(struct arena *arena, const struct appearance *appearance, struct point tile_size)
{
    const struct point size = maptext_get_size(appearance, tile_size);
    g_autoptr(GArray) chars = markup_parse(appearance->maptext ? appearance->maptext : "");
    if (chars->len == 0)
        return (struct mask){};
    const struct styled_char *next = &g_array_index(chars, struct styled_char, 0), *end = next + chars->len;
    int height = 0;
    for (; next < end && height < MAX_CANVAS_SIZE; height += FONT_HEIGHT)
        wrap_next_line(&next, end, size.x);
    if (height <= size.y)
        return (struct mask){};
    struct appearance enlarged = *appearance;
    enlarged.maptext_height = height;
    g_autoptr(arena_type) scratch = arena_create();
    return mask_crop(arena, &maptext_render_cel(scratch, &enlarged, tile_size)->alpha_mask,
                     (struct rect){0, size.y, size.x, height});
}
