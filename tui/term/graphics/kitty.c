#include "tui/term/graphics/image_protocols.h"

#include <isa-l/igzip_lib.h>
#include <zlib.h>

/* A chunk is at most 4096 characters of base64. */
enum { CHUNK_BYTES = 3072 };

static uint8_t *pack_rgb(const struct surface *pixels)
{
    uint8_t *packed = g_malloc((size_t)rect_get_area(pixels->box) * 3);
    uint8_t *next = packed;
    const int width = rect_get_width(pixels->box);
    for (int y = pixels->box.y0; y < pixels->box.y1; y++) {
        const uint32_t *row = surface_get_pixel(pixels, pixels->box.x0, y);
        for (int x = 0; x < width; x++) {
            const uint32_t color = row[x];
            *next++ = (uint8_t)(color >> 16);
            *next++ = (uint8_t)(color >> 8);
            *next++ = (uint8_t)color;
        }
    }
    return packed;
}

/* Returns a zlib stream of `*size` bytes, or null on failure. */
static uint8_t *deflate_pixels(const struct surface *pixels, size_t *size)
{
    g_autofree struct isal_zstream *stream = g_new(struct isal_zstream, 1);
    g_autofree uint8_t *tables = g_malloc(ISAL_DEF_LVL1_DEFAULT);
    g_autofree uint8_t *packed = pack_rgb(pixels);
    isal_deflate_stateless_init(stream);
    stream->gzip_flag = IGZIP_ZLIB;
    stream->level = 1;
    stream->level_buf = tables;
    stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream->end_of_stream = true;
    stream->next_in = packed;
    stream->avail_in = (uint32_t)rect_get_area(pixels->box) * 3;
    stream->avail_out = (uint32_t)compressBound(stream->avail_in);
    g_autofree uint8_t *deflated = stream->next_out = g_malloc(stream->avail_out);
    if (isal_deflate_stateless(stream) != COMP_OK)
        return nullptr;
    *size = stream->total_out;
    return g_steal_pointer(&deflated);
}

void kitty_append_image(GString *out, const struct surface *pixels, struct point offset, unsigned id)
{
    size_t size = 0;
    g_autofree uint8_t *deflated = deflate_pixels(pixels, &size);
    if (!deflated)
        return;
    /* q=2 suppresses the response, and C=1 prevents cursor movement. */
    g_string_append_printf(out, "\033_Ga=T,f=24,o=z,i=%u,p=1,s=%d,v=%d,X=%d,Y=%d,C=1,q=2,", id,
                           rect_get_width(pixels->box), rect_get_height(pixels->box), offset.x, offset.y);
    for (size_t start = 0; start < size; start += CHUNK_BYTES) {
        g_autofree char *chunk = g_base64_encode(deflated + start, MIN(size - start, CHUNK_BYTES));
        g_string_append_printf(out, "%sm=%d;%s\033\\", start ? "\033_G" : "", start + CHUNK_BYTES < size, chunk);
    }
}

void kitty_append_removal(GString *out, unsigned id)
{
    g_string_append_printf(out, "\033_Ga=d,d=I,i=%u,q=2\033\\", id);
}
