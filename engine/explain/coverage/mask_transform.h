/* Computes the pixels that a draw call writes, and maps masks through the render graph. */
#pragma once

#include "engine/paint/render_graph.h"

/* Returns the bounding box of the set bits of `mask`. */
struct rect mask_compute_bounds(const struct mask *mask);

struct mask mask_from_surface(struct arena *arena, const struct surface *surface, uint32_t min_alpha);
/* Returns the pixels in `box` where the transformed source of `blit` is not transparent. The tint
 * is ignored. */
struct mask mask_from_blit(struct arena *arena, const struct blit *blit, struct rect box);

/* Maps `mask` from the source of `draw` to its target, without clipping. A transform samples the
 * mask as the painter would. The result may share the bits of `mask`. */
struct mask mask_map_to_target(struct arena *arena, const struct draw_call *draw, const struct mask *mask);

/* Like mask_map_to_target, but if the transform is degenerate or shrinks `mask` to nothing, returns
 * the mask at its untransformed position and sets `is_degenerate`. */
struct mask mask_map_with_fallback(struct arena *arena, const struct draw_call *draw, const struct mask *mask,
                                   bool *is_degenerate);
