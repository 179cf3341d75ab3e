#include "engine/source/resolved/line_batch.h"

#include <lzma.h>

enum {
    MIN_COMPRESSED_BYTES = 16 << 10, /* a smaller batch stays readable */
    MAX_BATCH_BYTES = 16 << 20,
    XZ_PRESET = 1,
};

struct line_batch {
    struct line_sink output;
    GString *text;
    json_t *lines; /* the same lines, while `text` is under MIN_COMPRESSED_BYTES */
};

struct line_batch *line_batch_create(struct line_sink output)
{
    struct line_batch *batch = g_new(struct line_batch, 1);
    *batch = (struct line_batch){output, g_string_new(nullptr), json_array()};
    return batch;
}

void line_batch_destroy(struct line_batch *batch)
{
    g_string_free(batch->text, TRUE);
    json_decref(batch->lines);
    g_free(batch);
}

void line_batch_add(struct line_batch *batch, json_t *line)
{
    recorded_line_append(batch->text, line, JSON_COMPACT);
    if (batch->text->len < MIN_COMPRESSED_BYTES)
        json_array_append(batch->lines, line);
    json_decref(line);
    if (batch->text->len > MAX_BATCH_BYTES)
        line_batch_flush(batch);
}

static json_t *compress_text(const GString *text)
{
    const size_t capacity = lzma_stream_buffer_bound(text->len);
    g_autofree uint8_t *compressed = g_malloc(capacity);
    size_t size = 0;
    /* With a buffer of that capacity, only a lack of memory can fail it. */
    if (lzma_easy_buffer_encode(XZ_PRESET, LZMA_CHECK_CRC32, nullptr, (const uint8_t *)text->str, text->len, compressed,
                                &size, capacity) != LZMA_OK)
        g_error("out of memory while compressing a recording");
    g_autofree char *base64 = g_base64_encode(compressed, size);
    return json_pack("{ss}", "xz", base64);
}

void line_batch_flush(struct line_batch *batch)
{
    const struct line_sink *output = &batch->output;
    if (batch->text->len >= MIN_COMPRESSED_BYTES)
        output->add_line(output->context, compress_text(batch->text));
    else
        for (size_t i = 0; i < json_array_size(batch->lines); i++)
            output->add_line(output->context, json_incref(json_array_get(batch->lines, i)));
    json_array_clear(batch->lines);
    g_string_truncate(batch->text, 0);
}
