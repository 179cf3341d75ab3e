/* Writes the art of draws as PNG files. For the writer thread only. */
#pragma once

#include "engine/capture/sdl2/draw.h"

/* Returns whether the file of `draw` contains its source already scaled to its destination. SDL interpolates straight
 * alpha and repeats the edge pixels, which a feed's transform does not. */
bool art_writer_resamples(const struct draw *draw);
/* Writes the art or the mesh of `draw` to `directory`, unless a file has those pixels. Returns the file's name, which
 * is owned by the art. */
const char *art_writer_write_file(const char *directory, const struct draw *draw);
