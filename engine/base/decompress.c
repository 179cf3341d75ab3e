#include "engine/base/decompress.h"

#include <lzma.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

enum compression_format { COMPRESSION_UNKNOWN, COMPRESSION_NONE, COMPRESSION_GZIP, COMPRESSION_XZ };

enum {
    GZIP_FIRST_BYTE = 0x1f, /* no text starts with either magic byte */
    XZ_FIRST_BYTE = 0xfd,
    GZIP_WINDOW_BITS = MAX_WBITS + 16,
    XZ_MEMORY_LIMIT = 1 << 30,
};

struct decompressor {
    enum compression_format format;
    bool in_stream;
    z_stream gzip;
    lzma_stream xz;
};

struct decompressor *decompressor_create(void)
{
    return g_new0(struct decompressor, 1);
}

void decompressor_destroy(struct decompressor *decompressor)
{
    if (!decompressor)
        return;
    inflateEnd(&decompressor->gzip);
    lzma_end(&decompressor->xz);
    g_free(decompressor);
}

static void advance_buffers(struct decompress_buffers *buffers, size_t consumed, size_t produced)
{
    buffers->input += consumed;
    buffers->input_remaining -= consumed;
    buffers->output += produced;
    buffers->output_remaining -= produced;
}

static bool decompress_gzip(struct decompressor *decompressor, struct decompress_buffers *buffers, GError **error)
{
    z_stream *stream = &decompressor->gzip;
    if (!decompressor->in_stream &&
        (stream->state ? inflateReset(stream) : inflateInit2(stream, GZIP_WINDOW_BITS)) != Z_OK)
        return error_set(error, "out of memory during decompression");
    stream->next_in = buffers->input;
    stream->avail_in = (uInt)MIN(buffers->input_remaining, UINT_MAX);
    stream->next_out = buffers->output;
    stream->avail_out = (uInt)MIN(buffers->output_remaining, UINT_MAX);
    const int status = inflate(stream, Z_NO_FLUSH);
    advance_buffers(buffers, (size_t)(stream->next_in - buffers->input), (size_t)(stream->next_out - buffers->output));
    decompressor->in_stream = status != Z_STREAM_END;
    return status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR ||
           error_set(error, "the gzip data is corrupt");
}

static bool decompress_xz(struct decompressor *decompressor, struct decompress_buffers *buffers, GError **error)
{
    lzma_stream *stream = &decompressor->xz;
    if (!decompressor->in_stream && lzma_stream_decoder(stream, XZ_MEMORY_LIMIT, 0) != LZMA_OK)
        return error_set(error, "out of memory during decompression");
    stream->next_in = buffers->input;
    stream->avail_in = buffers->input_remaining;
    stream->next_out = buffers->output;
    stream->avail_out = buffers->output_remaining;
    const lzma_ret status = lzma_code(stream, LZMA_RUN);
    advance_buffers(buffers, buffers->input_remaining - stream->avail_in,
                    buffers->output_remaining - stream->avail_out);
    decompressor->in_stream = status != LZMA_STREAM_END;
    if (status == LZMA_MEMLIMIT_ERROR)
        return error_set_code(error, ERROR_LIMIT_EXCEEDED, NO_LOCATION,
                              "the xz data needs more than 1 GiB of memory to decompress");
    return status == LZMA_OK || status == LZMA_STREAM_END || status == LZMA_BUF_ERROR ||
           error_set(error, "the xz data is corrupt");
}

static void copy_uncompressed(struct decompress_buffers *buffers)
{
    const size_t count = MIN(buffers->input_remaining, buffers->output_remaining);
    if (count)
        memcpy(buffers->output, buffers->input, count);
    advance_buffers(buffers, count, count);
}

bool decompressor_run(struct decompressor *decompressor, struct decompress_buffers *buffers, GError **error)
{
    if (decompressor->format == COMPRESSION_UNKNOWN && buffers->input_remaining)
        decompressor->format = *buffers->input == GZIP_FIRST_BYTE ? COMPRESSION_GZIP
                               : *buffers->input == XZ_FIRST_BYTE ? COMPRESSION_XZ
                                                                  : COMPRESSION_NONE;
    if (decompressor->format <= COMPRESSION_NONE) {
        copy_uncompressed(buffers);
        return true;
    }
    do {
        /* Both formats may be padded with zeros between streams. */
        while (!decompressor->in_stream && buffers->input_remaining && *buffers->input == 0)
            advance_buffers(buffers, 1, 0);
        if (!decompressor->in_stream && !buffers->input_remaining)
            return true;
        if (!(decompressor->format == COMPRESSION_GZIP ? decompress_gzip : decompress_xz)(decompressor, buffers, error))
            return false;
    } while (buffers->input_remaining && buffers->output_remaining);
    return true;
}

bool decompressor_is_complete(const struct decompressor *decompressor)
{
    return !decompressor->in_stream;
}
