/* libpng deflates on one thread, so this module writes the chunks itself. The rows are split into
 * strips, each deflated independently and flushed to a byte boundary, so that their concatenation
 * is one zlib stream. The split depends only on the image width, so the output is independent of
 * the thread count. */
#include "engine/image/png/png_writer.h"

#include "engine/base/atomic_file.h"
#include "engine/base/color.h"
#include "engine/base/parallel.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <png.h>
#include <string.h>
#include <zlib.h>

enum {
    STRIP_BYTES = 1 << 20,
    STRIP_COUNT = 8,     /* the maximum number of strips not yet written */
    MAX_WIDTH = 1 << 26, /* keeps a strip within ISA-L's 32-bit sizes */
    PREFIX_BYTES = 16,
    OVERHEAD_BYTES = 1024, /* for block headers in an incompressible strip */
};

struct deflated_block {
    uint8_t *bytes;
    size_t size;
    uLong checksum; /* of the uncompressed rows */
};

struct strip {
    uint8_t *rows; /* each is a filter byte, then R, G, B and A for each pixel */
    size_t size;
    bool is_last;
    /* Equals the previous strip, as in a map's empty space, so it is not deflated again. */
    bool is_duplicate;
    struct deflated_block deflated;
    struct parallel_task *task; /* null unless the strip is being deflated */
};

struct png_writer {
    struct atomic_file *file;
    int width, height, remaining_rows;
    int frame_count, started_frame_count; /* `frame_count` is 0 for a still image */
    uint32_t sequence_number;             /* of the next fcTL or fdAT chunk */
    size_t row_size, strip_size;
    struct strip strips[STRIP_COUNT];    /* a ring buffer */
    size_t started_count, written_count; /* in strips */
    struct deflated_block last_block;    /* the block written most recently */
    uLong checksum;
};

static bool deflate_bytes(struct isal_zstream *stream, size_t size, bool is_last)
{
    stream->avail_in = (uint32_t)size;
    stream->flush = is_last ? NO_FLUSH : SYNC_FLUSH;
    stream->end_of_stream = is_last;
    return isal_deflate(stream) == COMP_OK && stream->avail_in == 0 && stream->avail_out > 0;
}

static void deflate_strip(void *data)
{
    struct strip *strip = data;
    g_autofree struct isal_zstream *stream = g_new(struct isal_zstream, 1);
    g_autofree uint8_t *level_buffer = g_malloc(ISAL_DEF_LVL1_DEFAULT);
    isal_deflate_init(stream);
    stream->level = 1; /* on a station map, level 2 saves only 1% */
    stream->level_buf = level_buffer;
    stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream->next_in = strip->rows;
    stream->avail_out = (uint32_t)(strip->size + strip->size / 8 + OVERHEAD_BYTES);
    stream->next_out = strip->deflated.bytes = g_malloc(stream->avail_out);
    /* Deflates a short prefix first. At the start of a longer input, ISA-L 2.30 mistakenly hashes
     * the stream's address, which would make the output nondeterministic. */
    const size_t prefix_size = MIN(PREFIX_BYTES, strip->size - 1);
    if (!deflate_bytes(stream, prefix_size, false) || !deflate_bytes(stream, strip->size - prefix_size, strip->is_last))
        g_clear_pointer(&strip->deflated.bytes, g_free);
    strip->deflated.size = stream->total_out;
    strip->deflated.checksum = isal_adler32(1, strip->rows, strip->size);
}

/* The chunk's data is the sequence number, if `is_numbered`, and then `data`. */
static bool write_chunk(struct png_writer *writer, const char *type, bool is_numbered, const uint8_t *data, size_t size,
                        GError **error)
{
    uint8_t chunk_header[12];
    uint8_t chunk_crc[4];
    const size_t header_size = is_numbered ? 12 : 8;
    png_save_uint_32(chunk_header, (png_uint_32)(size + header_size - 8));
    memcpy(chunk_header + 4, type, 4);
    png_save_uint_32(chunk_header + 8, writer->sequence_number);
    writer->sequence_number += is_numbered;
    png_save_uint_32(chunk_crc, crc32_gzip_refl(crc32_gzip_refl(0, chunk_header + 4, header_size - 4), data, size));
    return atomic_file_write(writer->file, chunk_header, header_size, error) &&
           atomic_file_write(writer->file, data, size, error) &&
           atomic_file_write(writer->file, chunk_crc, sizeof chunk_crc, error);
}

/* The first frame of an animation is also the still image. */
static bool write_image_data(struct png_writer *writer, const uint8_t *data, size_t size, GError **error)
{
    const bool is_later_frame = writer->started_frame_count > 1;
    return write_chunk(writer, is_later_frame ? "fdAT" : "IDAT", is_later_frame, data, size, error);
}

static bool begin_image(struct png_writer *writer, GError **error)
{
    static const uint8_t zlib_header[] = {0x78, 0x01};
    writer->remaining_rows = writer->height;
    writer->started_count = writer->written_count = 0;
    writer->checksum = 1;
    return write_image_data(writer, zlib_header, sizeof zlib_header, error);
}

static bool write_header(struct png_writer *writer, GError **error)
{
    static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
    uint8_t header[13] = {[8] = 8, [9] = PNG_COLOR_TYPE_RGB_ALPHA};
    uint8_t animation_control[8] = {}; /* a play count of 0 loops forever */
    png_save_uint_32(header, (png_uint_32)writer->width);
    png_save_uint_32(header + 4, (png_uint_32)writer->height);
    png_save_uint_32(animation_control, (png_uint_32)writer->frame_count);
    return atomic_file_write(writer->file, signature, sizeof signature, error) &&
           write_chunk(writer, "IHDR", false, header, sizeof header, error) &&
           (writer->frame_count > 0
                ? write_chunk(writer, "acTL", false, animation_control, sizeof animation_control, error)
                : begin_image(writer, error));
}

static bool write_oldest_strip(struct png_writer *writer, GError **error)
{
    struct strip *strip = &writer->strips[writer->written_count++ % STRIP_COUNT];
    struct deflated_block *last = &writer->last_block;
    if (!strip->is_duplicate) {
        parallel_finish_task(g_steal_pointer(&strip->task));
        g_free(last->bytes);
        *last = strip->deflated;
        strip->deflated.bytes = nullptr;
    }
    writer->checksum = adler32_combine(writer->checksum, last->checksum, (z_off_t)strip->size);
    strip->size = 0;
    if (!last->bytes)
        return error_set(error, "the image cannot be compressed");
    return write_image_data(writer, last->bytes, last->size, error);
}

struct png_writer *png_writer_create_animated(const char *path, int width, int height, int frame_count, GError **error)
{
    if (width < 1 || width > MAX_WIDTH || height < 1) {
        error_set_at(error, (struct source_location){.file = path}, "an image of %dx%d pixels cannot be written", width,
                     height);
        return nullptr;
    }
    const size_t row_size = 1 + 4 * (size_t)width;
    struct png_writer *writer = g_new(struct png_writer, 1);
    *writer = (struct png_writer){.file = atomic_file_create(path, error),
                                  .width = width,
                                  .height = height,
                                  .frame_count = frame_count,
                                  .row_size = row_size,
                                  .strip_size = MAX(STRIP_BYTES / row_size, 1) * row_size};
    if (!writer->file || !write_header(writer, error))
        g_clear_pointer(&writer, png_writer_destroy);
    return writer;
}

struct png_writer *png_writer_create(const char *path, int width, int height, GError **error)
{
    return png_writer_create_animated(path, width, height, 0, error);
}

enum { VECTOR_PIXELS = 4 };

/* Returns false and writes nothing unless all four `pixels` are opaque. */
static inline bool encode_opaque_vector(const uint32_t *pixels, uint8_t *out)
{
    typedef uint32_t pixel_vector __attribute__((vector_size(4 * VECTOR_PIXELS)));
    if (G_BYTE_ORDER != G_LITTLE_ENDIAN || color_get_alpha(pixels[0] & pixels[1] & pixels[2] & pixels[3]) != 255)
        return false;
    pixel_vector argb;
    memcpy(&argb, pixels, sizeof argb);
    const pixel_vector red_blue = argb & 0x00ff00ff;
    const pixel_vector abgr = (argb & 0xff00ff00) | red_blue >> 16 | red_blue << 16;
    memcpy(out, &abgr, sizeof abgr);
    return true;
}

/* Sprites repeat exactly, and deflate finds such repeats best in unfiltered rows. */
static void encode_row(const uint32_t *pixels, int width, uint8_t *out)
{
    *out++ = PNG_FILTER_VALUE_NONE;
    for (size_t x = 0; x < (size_t)width;) {
        if (x + VECTOR_PIXELS <= (size_t)width && encode_opaque_vector(pixels + x, out + 4 * x)) {
            x += VECTOR_PIXELS;
            continue;
        }
        const uint32_t alpha = color_get_alpha(pixels[x]);
        const uint32_t argb = alpha == 255 || alpha == 0 ? pixels[x] : color_unpremultiply(pixels[x]);
        const uint32_t rgba = GUINT32_TO_BE(argb << 8 | alpha);
        memcpy(out + 4 * x++, &rgba, sizeof rgba);
    }
}

static void start_strip(struct png_writer *writer, struct strip *strip)
{
    const struct strip *previous = &writer->strips[(writer->started_count + STRIP_COUNT - 1) % STRIP_COUNT];
    strip->is_duplicate =
        writer->started_count++ > 0 && !strip->is_last && memcmp(strip->rows, previous->rows, strip->size) == 0;
    if (!strip->is_duplicate)
        strip->task = parallel_start_task(deflate_strip, strip);
}

static bool add_row(struct png_writer *writer, const uint32_t *pixels, GError **error)
{
    if (writer->started_count - writer->written_count == STRIP_COUNT && !write_oldest_strip(writer, error))
        return false;
    struct strip *strip = &writer->strips[writer->started_count % STRIP_COUNT];
    if (!strip->rows)
        strip->rows = g_malloc(writer->strip_size);
    encode_row(pixels, writer->width, strip->rows + strip->size);
    strip->size += writer->row_size;
    strip->is_last = --writer->remaining_rows == 0;
    if (strip->is_last || strip->size == writer->strip_size)
        start_strip(writer, strip);
    return true;
}

bool png_writer_add_rows(struct png_writer *writer, const uint32_t *pixels, size_t stride, int row_count,
                         GError **error)
{
    if (row_count > writer->remaining_rows)
        return error_set(error, "the image received more rows than its height");
    for (int y = 0; y < row_count; y++)
        if (!add_row(writer, pixels + (size_t)y * stride, error))
            return false;
    return true;
}

static bool end_image(struct png_writer *writer, GError **error)
{
    if (writer->remaining_rows > 0)
        return error_set(error, "the image received fewer rows than its height");
    while (writer->written_count < writer->started_count)
        if (!write_oldest_strip(writer, error))
            return false;
    uint8_t checksum[4];
    png_save_uint_32(checksum, (png_uint_32)writer->checksum);
    return write_image_data(writer, checksum, sizeof checksum, error);
}

bool png_writer_begin_frame(struct png_writer *writer, int delay_ms, GError **error)
{
    if (writer->started_frame_count > 0 && !end_image(writer, error))
        return false;
    /* The zeros are an offset of 0,0, and the operations that replace the entire previous frame. */
    uint8_t frame_control[22] = {};
    png_save_uint_32(frame_control, (png_uint_32)writer->width);
    png_save_uint_32(frame_control + 4, (png_uint_32)writer->height);
    png_save_uint_16(frame_control + 16, (unsigned)CLAMP(delay_ms, 1, UINT16_MAX));
    png_save_uint_16(frame_control + 18, 1000);
    writer->started_frame_count++;
    return write_chunk(writer, "fcTL", true, frame_control, sizeof frame_control, error) && begin_image(writer, error);
}

bool png_writer_finish(struct png_writer *writer, GError **error)
{
    if (writer->started_frame_count != writer->frame_count)
        return error_set(error, "the animation received %d of its %d frames", writer->started_frame_count,
                         writer->frame_count);
    return end_image(writer, error) && write_chunk(writer, "IEND", false, (const uint8_t *)"", 0, error) &&
           atomic_file_commit(writer->file, error);
}

void png_writer_destroy(struct png_writer *writer)
{
    if (!writer)
        return;
    for (size_t i = 0; i < STRIP_COUNT; i++) {
        g_clear_pointer(&writer->strips[i].task, parallel_finish_task);
        g_free(writer->strips[i].rows);
        g_free(writer->strips[i].deflated.bytes);
    }
    g_free(writer->last_block.bytes);
    atomic_file_destroy(writer->file);
    g_free(writer);
}
