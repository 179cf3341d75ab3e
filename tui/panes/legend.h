/* Assigns colors to a categorical picture, and draws the legend that identifies them. */
#pragma once

#include "tui/term/canvas.h"
#include "tui/view_model/viewport_cache.h"

struct legend;

/* Creates a legend of the priorities or depths that occur in `image`. With `uses_palette`, the legend and the
 * picture have only colors of the 256-color palette, so that they match. */
struct legend *legend_create(enum picture_kind kind, const struct viewport_image *image, bool uses_palette);
void legend_destroy(struct legend *legend);

/* Replaces `count` values of `pixels` with their opaque display colors. */
void legend_apply_colors(const struct legend *legend, uint32_t *pixels, int count);
/* Draws the entries from back to front, on as many lines of `region` as they need. */
void legend_draw(const struct legend *legend, struct canvas_view region);
