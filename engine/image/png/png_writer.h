/* Writes a PNG file one band of rows at a time, so that a full map level never has to be in
 * memory. */
#pragma once

#include "engine/base/autoptr.h"
#include "engine/base/error.h"

struct png_writer;

/* Starts writing a PNG file. Nothing is written to `path` until png_writer_finish succeeds. */
struct png_writer *png_writer_create(const char *path, int width, int height, GError **error);
/* Like png_writer_create, for a looping animated PNG of `frame_count` frames. */
struct png_writer *png_writer_create_animated(const char *path, int width, int height, int frame_count, GError **error);
/* Begins a frame of an animated PNG, after all the rows of the previous frame. */
bool png_writer_begin_frame(struct png_writer *writer, int delay_ms, GError **error);
/* Appends `row_count` rows of premultiplied `pixels`, which are `stride` pixels apart. */
bool png_writer_add_rows(struct png_writer *writer, const uint32_t *pixels, size_t stride, int row_count,
                         GError **error);
bool png_writer_finish(struct png_writer *writer, GError **error);
void png_writer_destroy(struct png_writer *writer);
DEFINE_AUTOPTR(png_writer, png_writer_destroy)
