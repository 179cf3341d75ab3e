/* A terminal emulator for images only: decodes kitty images and sixels according to their
 * specifications, and ignores text. */
#pragma once

#include "engine/raster/surface.h"

#include <glib.h>

/* Returns the screen of `size` pixels after processing `bytes`; pixels without an image are 0.
 * Unterminated sequences are ignored. */
struct surface emulator_render_images(const char *bytes, struct point size, struct point cell_size);
