/* Computes the masks of the draw calls for which a cel's own masks are insufficient, by observing
 * the painter. */
#pragma once

#include "engine/explain/coverage/coverage.h"

/* In the cel's own coordinates. */
struct cel_masks {
    const struct mask *drawn, *occludes, *opaque, *zero_alpha;
};

/* Returns the masks of `draw` if its cel's masks determine them regardless of the destination. For
 * any other draw call, all the masks are empty. */
struct cel_masks cel_masks_from_draw(const struct draw_call *draw);

/* Fills `masks`, which has one element per draw call, for the draw calls that intersect
 * `input_regions` and that cel_masks_from_draw does not handle. Returns the painted area if this
 * required painting all of it, and otherwise a surface without pixels. */
struct surface draw_masks_compute(const struct render_graph *graph, const struct rect *input_regions,
                                  struct arena *arena, struct draw_masks **masks);
