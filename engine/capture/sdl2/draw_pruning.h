/* Removes the draws that no longer affect an image, which accumulate if a game does not clear it. */
#pragma once

#include "engine/capture/sdl2/draw.h"

/* Returns the pixels of `draw`, clipped to `whole`, which is its target. The result may be empty. */
SDL_Rect draw_get_clipped_bounds(const struct draw *draw, SDL_Rect whole);
/* Returns the pixels of `whole` that `draw` overwrites entirely. The result may be empty. */
SDL_Rect draw_get_overwritten_area(const struct draw *draw, SDL_Rect whole);
/* Returns whether `draw` shows art without any modification. */
bool draw_is_plain_copy(const struct draw *draw);

/* Removes the draws that lie inside `area`. Returns whether any remaining draw intersects it. */
bool draw_list_erase_area(GArray *draws, SDL_Rect area, SDL_Rect whole);
/* Removes the draws from before `current_frame` that are overwritten. Those of `current_frame` are retained, because
 * the user may ask why they are hidden. */
void draw_list_prune(GArray *draws, SDL_Rect whole, unsigned current_frame);
