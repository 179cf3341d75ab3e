/* Streaming decompression. The first byte identifies the data as uncompressed, gzip or xz. Error
 * messages are sentence fragments without a source location. */
#pragma once

#include "engine/base/error.h"

struct decompressor;

struct decompressor *decompressor_create(void);
void decompressor_destroy(struct decompressor *decompressor);

/* `input` and `output` advance past the bytes consumed and produced. */
struct decompress_buffers {
    const uint8_t *input;
    size_t input_remaining;
    uint8_t *output;
    size_t output_remaining;
};

/* Decompresses until the output buffer is full or the input is exhausted. Accepts concatenated
 * streams. After an error, the output produced before the corrupt data remains valid. */
bool decompressor_run(struct decompressor *decompressor, struct decompress_buffers *buffers, GError **error);
/* Returns whether the input may end here, that is, no stream is partially decoded. */
bool decompressor_is_complete(const struct decompressor *decompressor);
