/* Renders maptext in the built-in font. */
#pragma once

#include "engine/world/appearance.h"

/* Returns the size of the text box. A dimension of 0 defaults to that of `tile_size`. */
struct point maptext_get_size(const struct appearance *appearance, struct point tile_size);

/* Returns the text, wrapped and clipped, in a cel of the size from maptext_get_size. The cel's
 * bottom-left corner aligns with the icon's, offset by maptext_x and maptext_y. Never returns
 * null. */
const struct cel *maptext_render_cel(struct arena *arena, const struct appearance *appearance, struct point tile_size);

/* Returns the pixels of the text that are below its box, in the coordinates of the cel from
 * maptext_render_cel. The mask's box ends at the height that the text requires, and is empty if the
 * text fits. */
struct mask maptext_compute_overflow(struct arena *arena, const struct appearance *appearance, struct point tile_size);
