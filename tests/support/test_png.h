/* Writes and reads PNG files using only libpng, as an independent check of the engine's codec.
 * Pixels are unpremultiplied 0xAARRGGBB, in rows without padding. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Encodes a PNG file. `description` is the .dmi metadata, starting at "# BEGIN DMI", or null for
 * none. */
GBytes *test_png_encode(const uint32_t *pixels, int width, int height, const char *description);
/* Like test_png_encode, but writes the result with harness_write_file and returns its path. */
const char *test_png_write(const char *name, const uint32_t *pixels, int width, int height, const char *description);
/* Writes a .dmi with one row of square cells, each filled with one of `colors`. `states` is the
 * metadata after the cell size: newline-separated lines such as `state = "open"` and `dirs = 4`. */
const char *test_png_write_dmi(const char *name, int cell_size, const uint32_t *colors, int cell_count,
                               const char *states);

/* Returns the pixels of the file at `path`, or null if it is not a valid PNG. Free with g_free. */
uint32_t *test_png_read(const char *path, int *width, int *height);

/* Appends a PNG chunk, with its length and checksum. */
void test_png_append_chunk(GByteArray *file, const char *type, const void *data, size_t size);
