#include "engine/source/agi/resources/agi_view.h"

#include "engine/source/agi/resources/agi_picture.h"

#include <string.h>

enum {
    HEADER_SIZE = 5,
    CEL_HEADER_SIZE = 3,
    MIRRORED = 0x80,
    AGI256_SIGNATURE = 0xF00F,
    /* Loops may share cels, so without these limits a small view could decode to gigabytes. */
    MAX_PIXELS = 1 << 22,
    MAX_CELS = 8192,
};

struct view_decoder {
    const uint8_t *data;
    size_t size;
    struct arena *arena;
    int pixel_count, cel_count;
    bool has_256_colors; /* AGI256-2: one byte per pixel instead of runs, and no mirroring */
};

static void decode_rows(const struct view_decoder *decoder, size_t offset, const struct agi_cel *cel, bool is_flipped,
                        uint8_t *pixels)
{
    for (int y = 0, x = 0; y < cel->height && offset < decoder->size; offset++) {
        const uint8_t run = decoder->data[offset];
        const int length = decoder->has_256_colors ? run != 0 : run & 0xF;
        for (int i = 0; i < length && x < cel->width; i++, x++)
            pixels[y * cel->width + (is_flipped ? cel->width - 1 - x : x)] = decoder->has_256_colors ? run : run >> 4;
        if (run == 0) {
            y++;
            x = 0;
        }
    }
}

/* decode_cel, decode_loop and decode_view return an error message, or null on success. */

static const char *decode_cel(struct view_decoder *decoder, size_t offset, int loop, struct agi_cel *cel)
{
    if (offset + CEL_HEADER_SIZE > decoder->size)
        return "a cel offset is out of bounds";
    const uint8_t *header = decoder->data + offset;
    const int area = header[0] * header[1];
    if (area == 0 || header[0] > AGI_WIDTH || header[1] > AGI_HEIGHT)
        return "a cel is empty, or larger than the screen";
    decoder->pixel_count += area;
    if (decoder->pixel_count > MAX_PIXELS || ++decoder->cel_count > MAX_CELS)
        return "it has more than 8192 cels or 4 million pixels";
    uint8_t *pixels = arena_alloc(decoder->arena, (size_t)area);
    *cel = (struct agi_cel){header[0], header[1], decoder->has_256_colors ? header[2] : header[2] & 0xF, pixels};
    memset(pixels, cel->transparent, (size_t)area);
    const bool is_flipped = !decoder->has_256_colors && (header[2] & MIRRORED) && (header[2] >> 4 & 7) != loop;
    decode_rows(decoder, offset + CEL_HEADER_SIZE, cel, is_flipped, pixels);
    return nullptr;
}

static const char *decode_loop(struct view_decoder *decoder, size_t offset, int number, struct agi_loop *loop)
{
    if (offset >= decoder->size || offset + 1 + 2 * (size_t)decoder->data[offset] > decoder->size)
        return "a loop offset is out of bounds";
    const size_t count = decoder->data[offset];
    if (count == 0)
        return "a loop has no cels";
    struct agi_cel *cels = arena_alloc(decoder->arena, count * sizeof *cels);
    const char *error_message = nullptr;
    *loop = (struct agi_loop){(int)count, cels};
    for (size_t i = 0; !error_message && i < count; i++)
        error_message =
            decode_cel(decoder, offset + agi_read_u16(decoder->data + offset + 1 + 2 * i), number, &cels[i]);
    return error_message;
}

static const char *decode_view(struct view_decoder *decoder, struct agi_view *view)
{
    const size_t count = decoder->size >= HEADER_SIZE ? decoder->data[2] : 0;
    if (count == 0 || HEADER_SIZE + 2 * count > decoder->size)
        return "it has no loops, or the loop table is truncated";
    struct agi_loop *loops = arena_alloc(decoder->arena, count * sizeof *loops);
    const size_t description_offset = agi_read_u16(decoder->data + 3);
    const char *error_message = nullptr;
    *view = (struct agi_view){(int)count, loops, "", 0};
    if (description_offset && description_offset < decoder->size)
        view->description = arena_strndup(decoder->arena, (const char *)decoder->data + description_offset,
                                          decoder->size - description_offset);
    for (size_t i = 0; !error_message && i < count; i++)
        error_message = decode_loop(decoder, agi_read_u16(decoder->data + HEADER_SIZE + 2 * i), (int)i, &loops[i]);
    view->pixel_count = decoder->pixel_count;
    return error_message;
}

const struct agi_view *agi_view_read(struct agi_resources *resources, uint8_t number, GError **error)
{
    const struct agi_bytes *bytes = agi_get_resource(resources, AGI_VIEW, number, error);
    if (!bytes)
        return nullptr;
    struct view_decoder decoder = {.data = bytes->data,
                                   .size = bytes->size,
                                   .arena = resources->arena,
                                   .has_256_colors =
                                       bytes->size >= HEADER_SIZE && agi_read_u16(bytes->data) == AGI256_SIGNATURE};
    struct agi_view *view = arena_alloc(decoder.arena, sizeof *view);
    const char *error_message = decode_view(&decoder, view);
    if (error_message)
        error_set(error, "view %d is corrupt: %s", number, error_message);
    return error_message ? nullptr : view;
}

static const struct cel *convert_cel(struct arena *arena, const struct agi_cel *cel)
{
    const size_t area = (size_t)cel->width * (size_t)cel->height;
    uint32_t *pixels = arena_alloc(arena, area * sizeof *pixels);
    for (size_t i = 0; i < area; i++)
        pixels[i] = cel->pixels[i] == cel->transparent ? 0 : agi_get_palette_color(cel->pixels[i]);
    return cel_create_borrowed(arena, pixels, cel->width, cel->height);
}

static const struct cel **add_loop(struct icon *icon, const struct agi_loop *loop, int number)
{
    struct arena *arena = icon_get_arena(icon);
    const struct cel **cels = arena_alloc(arena, (size_t)loop->cel_count * sizeof(void *));
    char name[sizeof "loop255.cel255"];
    for (int i = 0; i < loop->cel_count; i++) {
        cels[i] = convert_cel(arena, &loop->cels[i]);
        g_snprintf(name, sizeof name, AGI_CEL_STATE, number, i);
        icon_add_state(icon, &(struct icon_state){.name = name, .dir_count = 1, .frame_count = 1}, &cels[i]);
    }
    g_snprintf(name, sizeof name, "loop%d", number);
    icon_add_state(icon, &(struct icon_state){.name = name, .dir_count = 1, .frame_count = loop->cel_count}, cels);
    return cels;
}

struct icon *agi_view_to_icon(const struct agi_view *view, const char *name)
{
    enum { DIR_COUNT = 4 };
    static const int DIR_LOOPS[DIR_COUNT] = {2, 3, 0, 1}; /* the loops for south, north, east and west */
    struct icon *icon = icon_create(name);
    const struct cel **loops[AGI_ID_COUNT] = {}, *directional_cels[AGI_ID_COUNT * DIR_COUNT];
    int frame_count = 1;
    for (int i = 0; i < view->loop_count; i++) {
        loops[i] = add_loop(icon, &view->loops[i], i);
        frame_count = i < DIR_COUNT ? MAX(frame_count, view->loops[i].cel_count) : frame_count;
    }
    if (view->loop_count <= 0)
        return icon;
    for (int i = 0; i < frame_count * DIR_COUNT; i++) {
        const int dir_loop = DIR_LOOPS[i % DIR_COUNT];
        const int loop = view->loop_count >= DIR_COUNT || (dir_loop == 1 && view->loop_count > 1) ? dir_loop : 0;
        directional_cels[i] = loops[loop][i / DIR_COUNT % view->loops[loop].cel_count];
    }
    icon_add_state(icon, &(struct icon_state){.name = "", .dir_count = DIR_COUNT, .frame_count = frame_count},
                   directional_cels);
    return icon;
}
