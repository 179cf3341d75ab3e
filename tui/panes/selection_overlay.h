/* Draws the debugger's overlays on a picture. `image` contains the opaque display pixels of
 * `mapping`. */
#pragma once

#include "engine/explain/explanation.h"
#include "tui/view_model/camera.h"

enum {
    OVERLAY_HATCHED = 1, /* hatches the hidden pixels */
    OVERLAY_SOLID = 2,   /* fully opaque even on a small sprite */
};

/* Outlines the subject of `explanation`. The outline is dashed if the entire sprite is culled. */
void overlay_draw_selection(struct surface *image, const struct viewport_mapping *mapping,
                            const struct explanation *explanation, unsigned flags);
/* Draws a crosshair that leaves `pixel` itself uncovered. */
void overlay_draw_crosshair(struct surface *image, const struct viewport_mapping *mapping, struct point pixel);
/* Draws brackets at the four corners of `area`. */
void overlay_draw_corners(struct surface *image, const struct viewport_mapping *mapping, struct rect area);
