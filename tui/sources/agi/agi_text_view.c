#include "tui/sources/agi/agi_text_view.h"

#include "engine/source/agi/interpreter/agi_message.h"
#include "engine/source/agi/interpreter/agi_text.h"

enum { PICTURE_ROWS = 21, PICTURE_ZONE = 1, ZONE_COUNT = 3 };

struct text_page {
    struct agi_cell cells[AGI_ROWS][AGI_COLUMNS];
    bool has_text[AGI_ROWS];
    struct canvas_view region;
    struct rect picture_cells;
};

/* The half-open range [first, end). */
struct text_range {
    int first, end;
};

struct rect agi_text_view_get_picture_box(const struct agi_state *state, struct point size)
{
    enum { MIN_HEIGHT = 8, ROWS_PER_TEXT_LINE = 10 };
    const int above = MIN(state->ui.picture_row, 1);
    const int below = CLAMP(size.y / ROWS_PER_TEXT_LINE, 1, AGI_ROWS - PICTURE_ROWS - 1);
    return size.y < MIN_HEIGHT ? (struct rect){0, 0, size.x, size.y} : (struct rect){0, above, size.x, size.y - below};
}

static int count_true(const bool *values, int first, int end)
{
    int count = 0;
    for (int i = first; i < end; i++)
        count += values[i];
    return count;
}

/* Returns the output position of row or column `index` of `range`. The entries that are not needed
 * share the unused part of `available_size`. */
static int compute_compacted_index(const bool *is_needed, struct text_range range, int index, int available_size)
{
    const int needed_count = count_true(is_needed, range.first, range.end);
    const int needed_before = count_true(is_needed, range.first, index);
    const int blank_count = MAX(range.end - range.first - needed_count, 1);
    return needed_before + (index - range.first - needed_before) * MAX(available_size - needed_count, 0) / blank_count;
}

static unsigned get_cell_style(struct agi_cell cell)
{
    /* Indexed by EGA color, ignoring intensity. */
    static const unsigned COLOR_ROLES[] = {COLOR_ROLE_DEFAULT, COLOR_ROLE_ACCENT, COLOR_ROLE_GOOD,
                                           COLOR_ROLE_ACCENT,  COLOR_ROLE_BAD,    COLOR_ROLE_BAD,
                                           COLOR_ROLE_WARNING, COLOR_ROLE_DEFAULT};
    if (cell.foreground == AGI_GRAY)
        return cell.background == AGI_BLACK ? COLOR_ROLE_DIM : COLOR_ROLE_DIM | STYLE_REVERSE;
    return cell.background == AGI_BLACK ? COLOR_ROLES[cell.foreground % G_N_ELEMENTS(COLOR_ROLES)] : STYLE_REVERSE;
}

static void draw_cell(const struct text_page *page, struct agi_cell cell, int x, int y)
{
    char glyph[8] = {};
    g_unichar_to_utf8(agi_cell_to_unichar(cell), glyph);
    if (cell.character)
        canvas_view_draw_text(page->region, x, y, get_cell_style(cell), glyph);
}

static bool has_characters(const struct text_page *page, struct rect box)
{
    for (int row = box.y0; row < box.y1; row++)
        for (int column = box.x0; column < box.x1; column++)
            if (page->cells[row][column].character > ' ')
                return true;
    return false;
}

/* Returns the smallest box around `block` that no other character of `zone` touches or is a word
 * gap away from. */
static struct rect grow_block(const struct text_page *page, struct rect block, struct rect zone)
{
    enum { MAX_WORD_GAP = 2 };
    for (struct rect previous = {}; rect_get_area(previous) != rect_get_area(block);) {
        const struct rect outer = rect_intersect(
            (struct rect){block.x0 - 1 - MAX_WORD_GAP, block.y0 - 1, block.x1 + 1 + MAX_WORD_GAP, block.y1 + 1}, zone);
        previous = block;
        block.x0 -= has_characters(page, (struct rect){outer.x0, outer.y0, previous.x0, outer.y1});
        block.x1 += has_characters(page, (struct rect){previous.x1, outer.y0, outer.x1, outer.y1});
        block.y0 -= has_characters(page, (struct rect){outer.x0, outer.y0, outer.x1, previous.y0});
        block.y1 += has_characters(page, (struct rect){outer.x0, previous.y1, outer.x1, outer.y1});
    }
    return block;
}

/* Draws `block` centered on its scaled position in the picture, whose first row is `top_row`, and
 * removes it from `page`. */
static void move_block_to_picture(struct text_page *page, struct rect block, int top_row)
{
    const struct rect picture = page->picture_cells;
    const int x =
        picture.x0 + ((block.x0 + block.x1) * rect_get_width(picture) / AGI_COLUMNS - rect_get_width(block)) / 2;
    const int y =
        picture.y0 +
        ((block.y0 + block.y1 - 2 * top_row) * rect_get_height(picture) / PICTURE_ROWS - rect_get_height(block)) / 2;
    for (int row = block.y0; row < block.y1; row++)
        for (int column = block.x0; column < block.x1; column++) {
            draw_cell(page, page->cells[row][column], x + column - block.x0, y + row - block.y0);
            page->cells[row][column].character = 0;
        }
}

static void draw_on_picture(struct text_page page, struct text_range rows)
{
    const struct rect zone = {0, rows.first, AGI_COLUMNS, rows.end};
    for (int row = rows.first; row < rows.end; row++)
        for (int column = 0; column < AGI_COLUMNS; column++)
            if (page.cells[row][column].character > ' ')
                move_block_to_picture(&page, grow_block(&page, rect_from_size(column, row, 1, 1), zone), rows.first);
}

/* Adjacent rows stay aligned, and words stay separated by a space. */
static void draw_block(const struct text_page *page, struct text_range rows, int top)
{
    const int width = MIN(rect_get_width(page->region.box), AGI_COLUMNS);
    const int left = (rect_get_width(page->region.box) - width) / 2;
    bool is_needed[AGI_COLUMNS + 1] = {};
    for (int row = rows.first; row < rows.end; row++)
        for (int column = 0; column < AGI_COLUMNS; column++)
            if (page->cells[row][column].character > ' ')
                is_needed[column] = is_needed[column + 1] = true;
    for (int column = 0; column < AGI_COLUMNS; column++) {
        const int x = left + compute_compacted_index(is_needed, (struct text_range){0, AGI_COLUMNS}, column, width);
        for (int row = rows.first; row < rows.end; row++) {
            draw_cell(page, page->cells[row][column], x, top + row - rows.first);
        }
    }
}

static void draw_zone(const struct text_page *page, struct text_range rows, struct text_range lines)
{
    for (int row = rows.first; row < rows.end; row++) {
        const int first = row;
        while (row < rows.end && page->has_text[row])
            row++;
        if (row > first)
            draw_block(page, (struct text_range){first, row},
                       lines.first + compute_compacted_index(page->has_text, rows, first, lines.end - lines.first));
    }
}

/* Draws the zones above, on and below the picture. Returns false, drawing nothing, if the text of a
 * zone does not fit. */
static bool draw_around_picture(const struct text_page *page, const struct agi_state *state)
{
    const struct point size = {rect_get_width(page->region.box), rect_get_height(page->region.box)};
    const struct rect picture = agi_text_view_get_picture_box(state, size);
    const int top = MIN(state->ui.picture_row, AGI_ROWS);
    const int rows[ZONE_COUNT + 1] = {0, top, MIN(top + PICTURE_ROWS, AGI_ROWS), AGI_ROWS};
    const int lines[ZONE_COUNT + 1] = {0, picture.y0, picture.y1, size.y};
    for (int i = 0; i < ZONE_COUNT; i++)
        if (count_true(page->has_text, rows[i], rows[i + 1]) > lines[i + 1] - lines[i])
            return false;
    const bool is_enlarged =
        rect_get_width(page->picture_cells) >= AGI_COLUMNS && rect_get_height(page->picture_cells) >= PICTURE_ROWS;
    for (int i = 0; i < ZONE_COUNT; i++)
        if (i == PICTURE_ZONE && is_enlarged)
            draw_on_picture(*page, (struct text_range){rows[i], rows[i + 1]});
        else
            draw_zone(page, (struct text_range){rows[i], rows[i + 1]}, (struct text_range){lines[i], lines[i + 1]});
    return true;
}

void agi_text_view_draw(const struct agi_interpreter *interpreter, struct canvas_view region, struct rect picture_cells)
{
    const struct agi_state *state = &interpreter->state;
    const struct rect full_box = {0, 0, rect_get_width(region.box), rect_get_height(region.box)};
    const bool is_all_text = state->is_text_mode || state->wait == AGI_WAIT_INVENTORY;
    struct text_page page = {.region = region, .picture_cells = picture_cells};
    agi_text_compose(interpreter, page.cells);
    for (int row = 0; row < AGI_ROWS; row++)
        for (int column = 0; column < AGI_COLUMNS; column++)
            page.has_text[row] |= page.cells[row][column].character > ' ';
    if (is_all_text)
        canvas_view_fill(region, full_box, get_cell_style(page.cells[AGI_ROWS - 1][0]), " ");
    if (is_all_text || !draw_around_picture(&page, state))
        draw_zone(&page, (struct text_range){0, AGI_ROWS},
                  (struct text_range){0, is_all_text ? MIN(full_box.y1, AGI_ROWS) : full_box.y1});
}
