/* Records the pixels that have been traced from each render pass toward the screen. The icons of one subject mostly
 * overlap, and tracing pixels again would find nothing new. */
#pragma once

#include "engine/paint/render_graph.h"

/* Initialize with {.arena = ...}. */
struct traced_pixels {
    struct arena *arena;
    GHashTable *by_pass;
};

/* Records `mask`, whose bits it borrows. Returns false if all its pixels were already recorded for `pass_id` with the
 * same `variant`, which identifies any other state that the trace depends on. It may return true for recorded pixels.
 */
bool traced_pixels_add(struct traced_pixels *traced, render_pass_id pass_id, uint64_t variant, const struct mask *mask);
/* Frees the memory of `traced` that is not in its arena. */
void traced_pixels_clear(struct traced_pixels *traced);
