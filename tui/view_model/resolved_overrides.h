/* Paints a frame with draw overrides applied. */
#pragma once

#include "tui/view_model/draw_overrides.h"

/* Draw overrides resolved for one frame and one selection, which may be null. Borrows nothing. */
struct resolved_overrides;

struct resolved_overrides *resolved_overrides_create(const struct draw_overrides *overrides, const struct world *world,
                                                     const struct explanation *selection);
void resolved_overrides_destroy(struct resolved_overrides *resolved);
/* Returns an array that tells, for each sprite, whether its icon is excluded; or null if no
 * override can exclude any. Free with g_free. */
bool *resolved_overrides_get_excluded(const struct resolved_overrides *resolved, const struct render_list *list);
/* Like composed_frame_paint, but applies the overrides. `composed` may cover any area of the
 * frame. */
void resolved_overrides_paint(const struct resolved_overrides *resolved, const struct composed_frame *composed,
                              enum screen_kind screen, struct surface *target);
