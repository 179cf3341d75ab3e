#include "engine/source/round/formats/decompress_stream.h"

#include "engine/base/decompress.h"

/* The decompressor may run BLOCK_COUNT blocks ahead of the reader. */
enum { BLOCK_BYTES = 1 << 17, BLOCK_COUNT = 64 };

/* A block that is not full is the last. */
struct stream_block {
    size_t length;
    uint8_t bytes[BLOCK_BYTES];
};

struct decompress_stream {
    GBytes *compressed;
    GThread *thread;
    struct stream_block *blocks;
    GAsyncQueue *free_blocks, *filled_blocks;
    gint is_closing;
    /* Owned by the background thread until it has queued the last block. */
    char *error_message;
    bool is_truncated;

    GByteArray *buffer;
    size_t start, offset;
    bool has_ended;
};

static void fill_block(struct decompress_stream *stream, struct decompressor *decompressor,
                       struct decompress_buffers *buffers, struct stream_block *block)
{
    g_autoptr(GError) error = nullptr;
    buffers->output = block->bytes;
    buffers->output_remaining = BLOCK_BYTES;
    if (!stream->error_message && !decompressor_run(decompressor, buffers, &error))
        stream->error_message = g_strdup_printf(
            "byte %zu: %s", g_bytes_get_size(stream->compressed) - buffers->input_remaining, error->message);
    block->length = BLOCK_BYTES - buffers->output_remaining;
    stream->is_truncated = !decompressor_is_complete(decompressor);
}

static gpointer decompress_blocks(gpointer data)
{
    struct decompress_stream *stream = data;
    struct decompressor *decompressor = decompressor_create();
    struct decompress_buffers buffers = {};
    buffers.input = g_bytes_get_data(stream->compressed, &buffers.input_remaining);
    for (size_t output_size = 0; buffers.output_remaining == 0; output_size += BLOCK_BYTES) {
        struct stream_block *block = g_async_queue_pop(stream->free_blocks);
        if (g_atomic_int_get(&stream->is_closing))
            break;
        if (output_size > LIMIT_ROUND_BYTES && !stream->error_message)
            stream->error_message = g_strdup("the decompressed size exceeds the limit of 1 GiB");
        fill_block(stream, decompressor, &buffers, block);
        g_async_queue_push(stream->filled_blocks, block);
    }
    decompressor_destroy(decompressor);
    return nullptr;
}

struct decompress_stream *decompress_stream_open(GBytes *compressed)
{
    struct decompress_stream *stream = g_new(struct decompress_stream, 1);
    *stream = (struct decompress_stream){.compressed = compressed,
                                         .blocks = g_new(struct stream_block, BLOCK_COUNT),
                                         .free_blocks = g_async_queue_new(),
                                         .filled_blocks = g_async_queue_new(),
                                         .buffer = g_byte_array_sized_new(BLOCK_BYTES)};
    for (int i = 0; i < BLOCK_COUNT; i++)
        g_async_queue_push(stream->free_blocks, &stream->blocks[i]);
    stream->thread = g_thread_new("decompress", decompress_blocks, stream);
    return stream;
}

void decompress_stream_close(struct decompress_stream *stream)
{
    g_atomic_int_set(&stream->is_closing, 1);
    g_async_queue_push(stream->free_blocks, stream->blocks); /* only to wake the thread */
    g_thread_join(stream->thread);
    g_async_queue_unref(stream->free_blocks);
    g_async_queue_unref(stream->filled_blocks);
    g_byte_array_unref(stream->buffer);
    g_free(stream->blocks);
    g_free(stream->error_message);
    g_free(stream);
}

static void consume_block(struct decompress_stream *stream)
{
    struct stream_block *block = g_async_queue_pop(stream->filled_blocks);
    if (stream->start > 0)
        g_byte_array_remove_range(stream->buffer, 0, (guint)stream->start);
    stream->start = 0;
    g_byte_array_append(stream->buffer, block->bytes, (guint)block->length);
    stream->has_ended = block->length < BLOCK_BYTES;
    /* Pushed to the front, so that a reader that does not fall behind touches little memory. */
    g_async_queue_push_front(stream->free_blocks, block);
}

const uint8_t *decompress_stream_peek(struct decompress_stream *stream, size_t min_count, size_t *available)
{
    while (stream->buffer->len - stream->start < min_count && !stream->has_ended)
        consume_block(stream);
    *available = stream->buffer->len - stream->start;
    return stream->buffer->data + stream->start;
}

void decompress_stream_skip(struct decompress_stream *stream, size_t count)
{
    stream->start += count;
    stream->offset += count;
}

size_t decompress_stream_get_offset(const struct decompress_stream *stream)
{
    return stream->offset;
}

bool decompress_stream_is_truncated(const struct decompress_stream *stream)
{
    return stream->has_ended && stream->is_truncated;
}

const char *decompress_stream_get_error(const struct decompress_stream *stream)
{
    return stream->has_ended ? stream->error_message : nullptr;
}
