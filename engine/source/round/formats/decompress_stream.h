/* The bytes of a round, decompressed by a background thread while the caller reads them. */
#pragma once

#include "engine/base/error.h"

/* Applies to both the compressed and the decompressed size of a file. */
enum { LIMIT_ROUND_BYTES = 1 << 30 };

struct decompress_stream;

/* Borrows `compressed`, which may be gzip, xz or uncompressed data. */
struct decompress_stream *decompress_stream_open(GBytes *compressed);
void decompress_stream_close(struct decompress_stream *stream);

/* Returns the next bytes, and stores their count in `available`: at least `min_count`, unless the
 * data ends first. They are valid until the next call to this function. */
const uint8_t *decompress_stream_peek(struct decompress_stream *stream, size_t min_count, size_t *available);
/* Consumes `count` bytes, which must be available. */
void decompress_stream_skip(struct decompress_stream *stream, size_t count);
/* Returns the number of decompressed bytes consumed. */
size_t decompress_stream_get_offset(const struct decompress_stream *stream);

/* The next two functions are meaningful only after a peek has returned fewer bytes than
 * requested. */
/* Returns true if the compressed data ends prematurely. */
bool decompress_stream_is_truncated(const struct decompress_stream *stream);
/* Returns the decompression error message, or null. */
const char *decompress_stream_get_error(const struct decompress_stream *stream);
