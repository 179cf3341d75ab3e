#include "tui/term/escape_sequences.h"
#include "tui/term/graphics/image_protocols.h"
#include "tui/term/terminal_palette.h"

#include <limits.h>
#include <string.h>

enum { BAND_HEIGHT = 6, BIN_COUNT = 1 << 15, BLANK_SIXEL = '?', MIN_REPEAT_LENGTH = 4 };

/* The colors that are equal in the top five bits of each channel. */
struct color_bin {
    uint32_t color;
    int distance; /* to the nearest register so far */
};

struct color_registers {
    uint32_t colors[SIXEL_MAX_COLORS];
    int count;
    uint8_t register_by_bin[BIN_COUNT];
};

static unsigned get_bin_index(uint32_t color)
{
    return (color >> 9 & 0x7c00) | (color >> 6 & 0x3e0) | (color >> 3 & 0x1f);
}

static GArray *find_bins(const struct surface *pixels)
{
    GArray *bins = g_array_new(FALSE, FALSE, sizeof(struct color_bin));
    g_autofree bool *is_found = g_new0(bool, BIN_COUNT);
    const int width = rect_get_width(pixels->box);
    for (int y = pixels->box.y0; y < pixels->box.y1; y++) {
        const uint32_t *row = surface_get_pixel(pixels, pixels->box.x0, y);
        if (y > pixels->box.y0 && memcmp(row, row - pixels->stride, width * sizeof *row) == 0)
            continue;
        for (int x = 0; x < width; x++) {
            if (is_found[get_bin_index(row[x])])
                continue;
            const struct color_bin bin = {row[x], INT_MAX};
            is_found[get_bin_index(row[x])] = true;
            g_array_append_val(bins, bin);
        }
    }
    return bins;
}

/* Assigns each register the color farthest from all earlier registers, so that a rare color, such
 * as an overlay's, is preserved. */
static void choose_registers(struct color_registers *registers, const struct surface *pixels, int max_count)
{
    g_autoptr(GArray) found = find_bins(pixels);
    struct color_bin *bins = (struct color_bin *)found->data;
    const guint count = found->len;
    for (struct color_bin farthest = bins[0]; registers->count < max_count && farthest.distance > 0;) {
        const uint8_t index = (uint8_t)registers->count++;
        const uint32_t color = registers->colors[index] = farthest.color;
        farthest.distance = 0;
        for (guint i = 0; i < count; i++) {
            const int distance = palette_get_distance(bins[i].color, color);
            if (distance < bins[i].distance) {
                bins[i].distance = distance;
                registers->register_by_bin[get_bin_index(bins[i].color)] = index;
            }
            if (bins[i].distance > farthest.distance)
                farthest = bins[i];
        }
    }
}

static void define_registers(GString *out, const struct color_registers *registers)
{
    for (int i = 0; i < registers->count; i++) {
        g_string_append_c(out, '#');
        sequence_append_number(out, (unsigned)i);
        g_string_append(out, ";2");
        for (int shift = 16; shift >= 0; shift -= 8) {
            g_string_append_c(out, ';');
            sequence_append_number(out, ((registers->colors[i] >> shift & 255) * 100 + 127) / 255);
        }
    }
}

/* The output of one register in a band. The last run is not written yet, because it may grow. */
struct band_line {
    char *next;
    int run_start, run_end; /* the columns at which the last run starts and ends */
    uint8_t bits;
};

/* Six rows of pixels. */
struct sixel_band {
    int width;
    uint8_t *rows; /* register indices */
    int first_row, end_row;
    /* `width` bytes per line; an encoded run is never longer than its column count. */
    char *text;
    struct band_line lines[SIXEL_MAX_COLORS];
};

static char *write_run(char *next, uint8_t bits, int length)
{
    const char sixel = (char)(BLANK_SIXEL + bits);
    if (length >= MIN_REPEAT_LENGTH) {
        *next++ = '!';
        next = sequence_write_number(next, (unsigned)length);
        length = 1;
    }
    for (; length > 0; length--)
        *next++ = sixel;
    return next;
}

static void add_run(struct band_line *line, uint8_t bits, int first, int end)
{
    if (line->run_end != first || line->bits != bits) {
        line->next = write_run(line->next, line->bits, line->run_end - line->run_start);
        line->next = write_run(line->next, 0, first - line->run_end);
        line->run_start = first;
        line->bits = bits;
    }
    line->run_end = end;
}

static void find_row_registers(uint8_t *indices, const struct color_registers *registers, const uint32_t *row,
                               int width)
{
    for (int x = 0; x < width; x++)
        indices[x] = registers->register_by_bin[get_bin_index(row[x])];
}

/* Returns the registers of column `x`, one byte per row. */
static uint64_t get_column(const struct sixel_band *band, int x)
{
    const uint8_t *top = band->rows + x;
    const size_t step = (size_t)band->width;
    return top[0] | (uint64_t)top[step] << 8 | (uint64_t)top[2 * step] << 16 | (uint64_t)top[3 * step] << 24 |
           (uint64_t)top[4 * step] << 32 | (uint64_t)top[5 * step] << 40;
}

/* Returns a mask with a bit for each byte of `column` that equals `index`. */
static unsigned match_rows(uint64_t column, uint8_t index)
{
    const uint64_t ones = UINT64_C(0x0101010101010101), lows = ones * 0x7f;
    const uint64_t difference = column ^ ones * index;
    const uint64_t equal_bytes = ~(((difference & lows) + lows) | difference) >> 7 & ones;
    return (unsigned)(equal_bytes * UINT64_C(0x0102040810204080) >> 56);
}

/* Adjacent identical columns are added as one run. */
static void add_columns(struct sixel_band *band, int first)
{
    const unsigned all_rows = (1U << band->end_row) - (1U << band->first_row);
    for (int x = first, end = x; x < band->width; x = end) {
        const uint64_t column = get_column(band, x);
        do
            end++;
        while (end < band->width && get_column(band, end) == column);
        for (unsigned remaining_rows = all_rows; remaining_rows;) {
            const uint8_t index = (uint8_t)(column >> 8 * __builtin_ctz(remaining_rows));
            const unsigned bits = match_rows(column, index) & remaining_rows;
            add_run(&band->lines[index], (uint8_t)bits, x, end);
            remaining_rows ^= bits;
        }
    }
}

static void append_band(GString *out, struct sixel_band *band, int register_count, int first_column)
{
    g_assert(register_count > 0); /* an image has at least one pixel */
    const size_t width = (size_t)band->width;
    for (int i = 0; i < register_count; i++)
        band->lines[i] = (struct band_line){.next = band->text + (size_t)i * width};
    add_columns(band, first_column);
    for (int i = 0; i < register_count; i++) {
        const struct band_line *line = &band->lines[i];
        const char *text = band->text + (size_t)i * width;
        if (line->run_end == 0)
            continue;
        g_string_append_c(out, '#');
        sequence_append_number(out, (unsigned)i);
        g_string_append_len(out, text, write_run(line->next, line->bits, line->run_end - line->run_start) - text);
        g_string_append_c(out, '$');
    }
}

void sixel_append_image(GString *out, const struct surface *pixels, struct point offset, int max_colors)
{
    const struct rect box = pixels->box;
    const int height = offset.y + rect_get_height(box);
    g_autofree struct color_registers *registers = g_new0(struct color_registers, 1);
    choose_registers(registers, pixels, CLAMP(max_colors, 1, SIXEL_MAX_COLORS));
    struct sixel_band band = {.width = offset.x + rect_get_width(box)};
    band.rows = g_malloc0_n(BAND_HEIGHT, (size_t)band.width);
    band.text = g_malloc_n((size_t)registers->count, (size_t)band.width);
    /* The parameter 1 leaves unset pixels unchanged; "1;1 selects square pixels. */
    g_string_append_printf(out, "\033P0;1q\"1;1;%d;%d", band.width, height);
    define_registers(out, registers);
    for (int top = 0; top < height; top += BAND_HEIGHT) {
        band.first_row = CLAMP(offset.y - top, 0, BAND_HEIGHT);
        band.end_row = MIN(height - top, BAND_HEIGHT);
        for (int i = band.first_row; i < band.end_row; i++)
            find_row_registers(band.rows + (size_t)i * (size_t)band.width + offset.x, registers,
                               surface_get_pixel(pixels, box.x0, box.y0 + top + i - offset.y), rect_get_width(box));
        append_band(out, &band, registers->count, offset.x);
        g_string_append(out, top + BAND_HEIGHT >= height ? "\033\\" : "-");
    }
    g_free(band.text);
    g_free(band.rows);
}
