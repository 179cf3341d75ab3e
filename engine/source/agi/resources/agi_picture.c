#include "engine/source/agi/resources/agi_picture.h"

#include "engine/base/color.h"
#include "engine/raster/priority_screen.h"

#include <stdlib.h>
#include <string.h>

enum picture_opcode {
    VISUAL_ON = 0xF0,
    VISUAL_OFF,
    PRIORITY_ON,
    PRIORITY_OFF,
    Y_CORNER,
    X_CORNER,
    LINE,
    SHORT_LINE,
    FILL,
    SET_PEN,
    PLOT_PEN,
    END = 0xFF,
};

enum { PLANE_DISABLED = -1, PEN_SIZE = 7, PEN_SQUARE = 16, PEN_SPLATTER = 32 };

struct picture_decoder {
    const uint8_t *cursor, *end;
    struct agi_planes *planes;
    uint16_t *command_offsets;
    uint16_t command_offset;
    int visual, priority;
    unsigned pen;
    int64_t plot_count;
};

void agi_planes_clear(struct agi_planes *planes)
{
    memset(planes->visual, AGI_WHITE, AGI_PIXELS);
    memset(planes->priority, PRIORITY_BACKGROUND, AGI_PIXELS);
}

/* Returns one channel of the VGA palette's ring of 24 hues, as an index into its five levels. */
static int get_hue_level(int hue)
{
    enum { HUE_COUNT = 24, MAX_LEVEL = 4, FADE_END = 16 };
    hue = (hue + HUE_COUNT) % HUE_COUNT;
    return CLAMP(MIN(hue, FADE_END - hue), 0, MAX_LEVEL);
}

/* VGA channels have six bits. */
static uint32_t make_vga_color(unsigned red, unsigned green, unsigned blue)
{
    return 0xFF000000U | (red << 2 | red >> 4) << 16 | (green << 2 | green >> 4) << 8 | (blue << 2 | blue >> 4);
}

uint32_t agi_get_palette_color(uint8_t index)
{
    enum { FIRST_GRAY = 16, FIRST_HUE = 32, HUE_COUNT = 24, CHANNEL_PHASE = 8 };
    static const uint8_t GRAYS[] = {0, 5, 8, 11, 14, 17, 20, 24, 28, 32, 36, 40, 45, 50, 56, 63};
    /* Three intensities with three saturations each. The last eight colors are black. */
    static const uint8_t LEVELS[][5] = {
        {0, 16, 31, 47, 63},  {31, 39, 47, 55, 63}, {45, 49, 54, 58, 63}, {0, 7, 14, 21, 28},   {14, 17, 21, 24, 28},
        {20, 22, 24, 26, 28}, {0, 4, 8, 12, 16},    {8, 10, 12, 14, 16},  {11, 12, 13, 15, 16}, {}};
    if (index < FIRST_GRAY)
        return color_from_ega_index(index);
    if (index < FIRST_HUE)
        return make_vga_color(GRAYS[index - FIRST_GRAY], GRAYS[index - FIRST_GRAY], GRAYS[index - FIRST_GRAY]);
    const uint8_t *levels = LEVELS[(index - FIRST_HUE) / HUE_COUNT];
    const int hue = (index - FIRST_HUE) % HUE_COUNT;
    return make_vga_color(levels[get_hue_level(hue)], levels[get_hue_level(hue - CHANNEL_PHASE)],
                          levels[get_hue_level(hue + CHANNEL_PHASE)]);
}

const struct cel *agi_planes_to_cel(const struct agi_planes *planes, struct arena *arena)
{
    uint32_t *pixels = arena_alloc(arena, AGI_PIXELS * sizeof *pixels);
    uint32_t palette[UINT8_MAX + 1];
    for (size_t color = 0; color <= UINT8_MAX; color++)
        palette[color] = agi_get_palette_color((uint8_t)color);
    for (size_t i = 0; i < AGI_PIXELS; i++)
        pixels[i] = palette[planes->visual[i]];
    return cel_create_borrowed(arena, pixels, AGI_WIDTH, AGI_HEIGHT);
}

bool agi_picture_is_bitmap(const struct agi_bytes *picture)
{
    return picture->size == AGI_PIXELS &&
           !(picture->data[0] >= VISUAL_ON && picture->data[0] <= PLOT_PEN && picture->data[AGI_PIXELS - 1] == END);
}

/* A pen may extend to column 160, which wraps to the start of the next row. */
static void plot_pixel(struct picture_decoder *decoder, int index)
{
    decoder->plot_count++;
    if (index >= AGI_PIXELS)
        return;
    if (decoder->visual != PLANE_DISABLED)
        decoder->planes->visual[index] = (uint8_t)decoder->visual;
    if (decoder->priority != PLANE_DISABLED) {
        decoder->planes->priority[index] = (uint8_t)decoder->priority;
        decoder->command_offsets[index] = decoder->command_offset;
    }
}

static int read_setting(struct picture_decoder *decoder)
{
    return decoder->cursor < decoder->end ? *decoder->cursor++ : 0;
}

static bool read_argument(struct picture_decoder *decoder, int max_value, int *value)
{
    if (decoder->cursor == decoder->end || *decoder->cursor >= VISUAL_ON)
        return false;
    *value = MIN(*decoder->cursor, max_value);
    decoder->cursor++;
    return true;
}

static bool read_point(struct picture_decoder *decoder, struct point *point)
{
    return read_argument(decoder, AGI_WIDTH - 1, &point->x) && read_argument(decoder, AGI_HEIGHT - 1, &point->y);
}

static void draw_line(struct picture_decoder *decoder, struct point from, struct point to)
{
    const int dx = abs(to.x - from.x), dy = abs(to.y - from.y), steps = MAX(MAX(dx, dy), 1);
    const int x_sign = to.x < from.x ? -1 : 1, y_sign = to.y < from.y ? -1 : 1;
    for (int i = 0; i <= steps; i++)
        plot_pixel(decoder, (from.y + y_sign * ((i * dy + steps / 2) / steps)) * AGI_WIDTH + from.x +
                                x_sign * ((i * dx + steps / 2) / steps));
}

/* A negative result wraps around, and is then clamped to `max_value` like any other. */
static int apply_relative_step(int from, int nibble, int max_value)
{
    const int to = from + (nibble & 8 ? -(nibble & 7) : nibble & 7);
    return to < 0 ? max_value : MIN(to, max_value);
}

static bool read_next_point(struct picture_decoder *decoder, enum picture_opcode opcode, int segment,
                            struct point *point)
{
    int steps;
    if (opcode == LINE)
        return read_point(decoder, point);
    if (opcode != SHORT_LINE)
        return (segment % 2 == 0) == (opcode == X_CORNER) ? read_argument(decoder, AGI_WIDTH - 1, &point->x)
                                                          : read_argument(decoder, AGI_HEIGHT - 1, &point->y);
    if (!read_argument(decoder, UINT8_MAX, &steps))
        return false;
    *point = (struct point){apply_relative_step(point->x, steps >> 4, AGI_WIDTH - 1),
                            apply_relative_step(point->y, steps, AGI_HEIGHT - 1)};
    return true;
}

static void draw_path(struct picture_decoder *decoder, enum picture_opcode opcode)
{
    struct point from;
    if (!read_point(decoder, &from))
        return;
    struct point to = from;
    draw_line(decoder, from, from);
    for (int segment = 0; read_next_point(decoder, opcode, segment, &to); segment++, from = to)
        draw_line(decoder, from, to);
}

static void flood_fill(struct picture_decoder *decoder, struct point seed)
{
    const bool uses_visual_plane = decoder->visual != PLANE_DISABLED;
    const uint8_t *plane = uses_visual_plane ? decoder->planes->visual : decoder->planes->priority;
    const int blank = uses_visual_plane ? AGI_WHITE : PRIORITY_BACKGROUND;
    const int fill_value = uses_visual_plane ? decoder->visual : decoder->priority;
    uint16_t stack[AGI_PIXELS];
    size_t count = 0;
    stack[count++] = (uint16_t)(seed.y * AGI_WIDTH + seed.x);
    if (fill_value == PLANE_DISABLED || fill_value == blank || plane[stack[0]] != blank)
        return;
    plot_pixel(decoder, stack[0]);
    while (count > 0) {
        const int index = stack[--count], x = index % AGI_WIDTH;
        const int neighbors[] = {index - AGI_WIDTH, index + AGI_WIDTH, x > 0 ? index - 1 : index,
                                 x < AGI_WIDTH - 1 ? index + 1 : index};
        for (size_t i = 0; i < G_N_ELEMENTS(neighbors); i++)
            if (neighbors[i] >= 0 && neighbors[i] < AGI_PIXELS && plane[neighbors[i]] == blank) {
                plot_pixel(decoder, neighbors[i]);
                stack[count++] = (uint16_t)neighbors[i];
            }
    }
}

static bool generate_splatter_bit(unsigned *texture)
{
    enum { TAPS = 0xB8 };
    *texture = *texture >> 1 ^ (*texture & 1 ? TAPS : 0);
    return *texture % 4 == 2;
}

static void draw_brush(struct picture_decoder *decoder, struct point center, unsigned texture)
{
    static const char *const ROUND_WIDTHS[] = {"1",         "222",         "13331",         "2244422",
                                               "135555531", "24446664442", "3555777775553", "246668888866642"};
    const int size = (int)(decoder->pen & PEN_SIZE);
    const int left = CLAMP(2 * center.x - size, 0, 2 * (AGI_WIDTH - size)) / 2;
    const int top = CLAMP(center.y - size, 0, AGI_HEIGHT - 1 - 2 * size);
    for (int row = 0; row <= 2 * size; row++) {
        const int width = decoder->pen & PEN_SQUARE ? size + 1 : ROUND_WIDTHS[size][row] - '0';
        const int start = (top + row) * AGI_WIDTH + left + (size + 1 - width) / 2;
        for (int i = 0; i < width; i++)
            if (!(decoder->pen & PEN_SPLATTER) || generate_splatter_bit(&texture))
                plot_pixel(decoder, start + i);
    }
}

static void execute_command(struct picture_decoder *decoder, enum picture_opcode opcode)
{
    struct point point;
    int seed = 0;
    if (opcode == VISUAL_ON || opcode == VISUAL_OFF)
        decoder->visual = opcode == VISUAL_ON ? read_setting(decoder) & 0xF : PLANE_DISABLED;
    else if (opcode == PRIORITY_ON || opcode == PRIORITY_OFF)
        decoder->priority = opcode == PRIORITY_ON ? read_setting(decoder) & 0xF : PLANE_DISABLED;
    else if (opcode == SET_PEN)
        decoder->pen = (unsigned)read_setting(decoder);
    else if (opcode >= Y_CORNER && opcode <= SHORT_LINE)
        draw_path(decoder, opcode);
    while (opcode == FILL && read_point(decoder, &point))
        flood_fill(decoder, point);
    while (opcode == PLOT_PEN && (!(decoder->pen & PEN_SPLATTER) || read_argument(decoder, UINT8_MAX, &seed)) &&
           read_point(decoder, &point))
        draw_brush(decoder, point, (unsigned)seed | 1);
}

int64_t agi_picture_draw(const struct agi_bytes *picture, struct agi_planes *planes,
                         uint16_t command_offsets[static AGI_PIXELS])
{
    struct picture_decoder decoder = {.cursor = picture->data,
                                      .end = picture->data + picture->size,
                                      .planes = planes,
                                      .visual = PLANE_DISABLED,
                                      .priority = PLANE_DISABLED};
    decoder.command_offsets = command_offsets;
    if (agi_picture_is_bitmap(picture)) {
        memcpy(planes->visual, picture->data, AGI_PIXELS);
        return AGI_PIXELS;
    }
    while (decoder.cursor < decoder.end && *decoder.cursor != END) {
        const enum picture_opcode opcode = *decoder.cursor++;
        decoder.command_offset = (uint16_t)(decoder.cursor - picture->data);
        execute_command(&decoder, opcode);
    }
    return decoder.plot_count;
}

static const char *get_command_name(unsigned opcode)
{
    static const char *const NAMES[] = {"visual color", "visual off", "priority", "priority off",
                                        "y corner",     "x corner",   "line",     "short line",
                                        "fill",         "set pen",    "pen"};
    return opcode == END ? "end" : opcode >= VISUAL_ON && opcode <= PLOT_PEN ? NAMES[opcode - VISUAL_ON] : "ignored";
}

size_t agi_picture_format_command(const struct agi_bytes *picture, size_t offset, GString *out)
{
    const uint8_t opcode = picture->data[offset++];
    /* A setting has one argument, whatever its value. */
    const size_t min_end = offset + (opcode == VISUAL_ON || opcode == PRIORITY_ON || opcode == SET_PEN);
    g_string_append_printf(out, "%02X %s", opcode, get_command_name(opcode));
    if (opcode == END)
        return picture->size;
    for (; offset < picture->size && (offset < min_end || picture->data[offset] < VISUAL_ON); offset++)
        g_string_append_printf(out, " %d", picture->data[offset]);
    return offset;
}

struct origin agi_picture_get_origin(struct intern_pool *pool, const struct agi_bytes *picture, int number,
                                     unsigned command_offset)
{
    const unsigned opcode = command_offset ? picture->data[command_offset - 1] : 0;
    g_autofree char *text = command_offset ? g_strdup_printf("picture %d, byte %u, %02X %s", number, command_offset - 1,
                                                             opcode, get_command_name(opcode))
                                           : g_strdup_printf("picture %d, where nothing is drawn", number);
    return (struct origin){.kind = ORIGIN_CUSTOM, .detail = intern_string(pool, text)};
}
