/* The two resource compression formats of AGI version 3. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Decompresses `size` bytes into `out`. Returns false if the codes are corrupt or end before `out`
 * is full. */
bool agi_decompress_lzw(const uint8_t *compressed, size_t compressed_size, uint8_t *out, size_t size);

/* Expands a picture whose colors are stored as nibbles. Returns the number of bytes written to
 * `out`, at most `size`. */
size_t agi_decompress_picture(const uint8_t *compressed, size_t compressed_size, uint8_t *out, size_t size);
