/* Encodes images at the terminal's native resolution, with the kitty graphics protocol or as
 * sixels. */
#pragma once

#include "engine/raster/surface.h"

#include <glib.h>

/* Both encoders draw `pixels`, which must be opaque and non-empty, at `offset` within the cursor's
 * cell. */

/* Appends a kitty image that replaces any image with the same `id`, which must not be 0. */
void kitty_append_image(GString *out, const struct surface *pixels, struct point offset, unsigned id);
void kitty_append_removal(GString *out, unsigned id);

enum { SIXEL_MAX_COLORS = 256 };
/* Appends a sixel image, which moves the cursor to the image's last line or the line after it. */
void sixel_append_image(GString *out, const struct surface *pixels, struct point offset, int max_colors);
