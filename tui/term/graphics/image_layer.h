/* Sends the canvas's images in tiles, over the text layer's filler cells. Cells under a popup are
 * omitted, and unchanged tiles are not resent. */
#pragma once

#include "tui/term/canvas.h"
#include "tui/term/terminal_capabilities.h"

struct image_layer;

struct image_layer *image_layer_create(void);
void image_layer_destroy(struct image_layer *layer);

/* Copies the images of `canvas`, and appends to `out` the sequences that delete removed images.
 * Returns true if the screen must be cleared of old sixels before the text layer shows the
 * canvas. */
bool image_layer_update(struct image_layer *layer, const struct canvas *canvas, struct graphics_config graphics,
                        GString *out);
/* Appends pending tiles to `out`, to be sent after the text. Encodes at least one, and starts no
 * more after the monotonic time `deadline_us`. Returns true if none remains pending. */
bool image_layer_send(struct image_layer *layer, gint64 deadline_us, GString *out);
/* Appends the sequences that free the terminal's copies of the images. Call it before clearing or
 * leaving the screen. */
void image_layer_invalidate(struct image_layer *layer, GString *out);
