/* Encodes icons as DMI files in memory. */
#include "engine/source/byond/runtime/icon/icon_private.h"

#include "engine/base/text.h"
#include "engine/image/icon_metadata.h"

#include <math.h>
#include <png.h>
#include <zlib.h>

enum { PNG_SIGNATURE_SIZE = 8, CHUNK_OVERHEAD = 12 };

GBytes *encode_png(const uint32_t *pixels, struct point size)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)size.x,
                       .height = (png_uint_32)size.y,
                       .format = G_BYTE_ORDER == G_LITTLE_ENDIAN ? PNG_FORMAT_BGRA : PNG_FORMAT_ARGB,
                       .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(image);
    g_autofree char *buffer = g_malloc(length);
    if (!png_image_write_to_memory(&image, buffer, &length, 0, pixels, 0, nullptr))
        return nullptr;
    return g_string_free_to_bytes(g_string_new_len(buffer, (gssize)length));
}

static void append_big_endian(GString *out, uint32_t number)
{
    g_string_append_len(out, (const char *)&(uint32_t){GUINT32_TO_BE(number)}, sizeof number);
}

static void append_description_chunk(GString *out, const char *description)
{
    static const char header[] = "zTXtDescription\0"; /* the type, the keyword and compression method 0 */
    uLongf length = compressBound(strlen(description));
    g_autofree Bytef *chunk = g_malloc(sizeof header + length);
    memcpy(chunk, header, sizeof header);
    compress(chunk + sizeof header, &length, (const Bytef *)description, strlen(description));
    length += sizeof header;
    append_big_endian(out, (uint32_t)length - 4);
    g_string_append_len(out, (const char *)chunk, (gssize)length);
    append_big_endian(out, (uint32_t)crc32(0, chunk, (uInt)length));
}

GBytes *replace_png_description(GBytes *png, const char *description)
{
    size_t size = 0;
    const char *data = g_bytes_get_data(png, &size);
    if (size < PNG_SIGNATURE_SIZE || png_sig_cmp((png_const_bytep)data, 0, PNG_SIGNATURE_SIZE) != 0)
        return nullptr;
    g_autoptr(GString) out = g_string_new_len(data, PNG_SIGNATURE_SIZE);
    for (size_t offset = PNG_SIGNATURE_SIZE; size - offset >= CHUNK_OVERHEAD;) {
        const size_t length = (size_t)png_get_uint_32((png_const_bytep)data + offset) + CHUNK_OVERHEAD;
        const char *type = data + offset + 4;
        if (length > size - offset)
            return nullptr;
        if (memcmp(type, "zTXt", 4) != 0 && memcmp(type, "tEXt", 4) != 0 && memcmp(type, "iTXt", 4) != 0)
            g_string_append_len(out, data + offset, (gssize)length);
        if (description && memcmp(type, "IHDR", 4) == 0)
            append_description_chunk(out, description);
        offset += length;
    }
    return g_string_free_to_bytes(g_steal_pointer(&out));
}

GString *create_dmi_description(struct point size)
{
    GString *description = g_string_new(nullptr);
    g_string_printf(description, "# BEGIN DMI\nversion = 4.0\n\twidth = %d\n\theight = %d\n# END DMI\n", size.x,
                    size.y);
    return description;
}

void append_dmi_state(GString *description, const struct icon_state *state)
{
    static const char end_marker[] = "# END DMI\n";
    g_string_truncate(description, description->len - strlen(end_marker));
    g_string_append(description, "state = \"");
    for (const char *character = state->name; *character; character++) {
        if (*character == '"' || *character == '\\')
            g_string_append_c(description, '\\');
        g_string_append_c(description, *character == '\n' ? ' ' : *character);
    }
    g_string_append_printf(description, "\"\n\tdirs = %d\n\tframes = %d\n", state->dir_count, state->frame_count);
    for (int i = 0; state->frame_count > 1 && i < state->frame_count; i++) {
        char number[TEXT_NUMBER_SIZE];
        g_string_append_printf(description, "%s%s%c",
                               i ? "" : "\tdelay = ", text_from_float(state->delays_ds[i], number),
                               i + 1 < state->frame_count ? ',' : '\n');
    }
    if (state->loop_count)
        g_string_append_printf(description, "\tloop = %d\n", state->loop_count);
    g_string_append(description, state->rewind ? "\trewind = 1\n" : "");
    g_string_append(description, state->movement ? "\tmovement = 1\n" : "");
    g_string_append(description, end_marker);
}

/* Lays the cels out in a grid that is about square, as BYOND does. */
static GBytes *encode_cels(struct dm_vm *vm, const GArray *cels, struct point cell_size)
{
    const int64_t column_count = MAX((int64_t)ceil(sqrt(cels->len)), 1);
    const int64_t row_count = MAX((cels->len + column_count - 1) / column_count, 1);
    const int64_t width = column_count * cell_size.x, height = row_count * cell_size.y;
    const int64_t byte_count = width * height * (int64_t)sizeof(uint32_t);
    if (!dm_account_memory(vm, 2 * byte_count))
        return nullptr;
    g_autofree uint32_t *image = g_malloc0((size_t)byte_count);
    for (guint i = 0; i < cels->len; i++) {
        const uint32_t *pixels = cel_graph_evaluate(vm, g_array_index(cels, dm_value, i));
        uint32_t *corner = image + i / column_count * cell_size.y * width + i % column_count * cell_size.x;
        for (int y = 0; pixels && y < cell_size.y; y++)
            memcpy(corner + y * width, pixels + (size_t)y * cell_size.x, (size_t)cell_size.x * sizeof *pixels);
    }
    dm_account_work(vm, (uint64_t)byte_count);
    dm_account_memory(vm, -2 * byte_count);
    return encode_png(image, (struct point){(int)width, (int)height});
}

GBytes *encode_dmi(struct dm_vm *vm, const struct icon_sheet *sheet)
{
    const struct point size = sheet->size.x ? sheet->size : (struct point){ICON_DEFAULT_SIZE, ICON_DEFAULT_SIZE};
    g_autoptr(GString) description = create_dmi_description(size);
    g_autoptr(GArray) cels = g_array_new(FALSE, FALSE, sizeof(dm_value));
    for (uint32_t i = 0; i < icon_sheet_get_state_count(sheet); i++) {
        const struct state_view view = get_state_view(icon_sheet_peek_state(vm, sheet, i));
        g_autofree float *delays_ds = nullptr;
        const struct icon_state state = describe_state(&view, &delays_ds);
        append_dmi_state(description, &state);
        g_array_append_vals(cels, view.cels, (guint)(view.dir_count * view.frame_count));
    }
    g_autoptr(GBytes) png = encode_cels(vm, cels, size);
    return png ? replace_png_description(png, description->str) : nullptr;
}
