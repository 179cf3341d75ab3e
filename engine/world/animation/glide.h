/* Gliding: an atom's position changes immediately, and its sprite moves there gradually from the
 * previous position. */
#pragma once

#include "engine/world/settings.h"

/* Returns whether the sprite of `atom` is still moving at `time_ds`. It moves `glide_size` pixels
 * per `map.tick_lag`, and does not glide without a glide_size. */
bool glide_is_running(const struct atom *atom, const struct settings *settings, double time_ds);
/* Returns the offset from the position of `atom` to its sprite, in world pixels. */
struct point glide_get_offset(const struct atom *atom, const struct settings *settings, double time_ds);
/* Returns the glide of an atom that moves to (`x`, `y`) from the currently drawn position of
 * `previous`. */
struct glide glide_begin(const struct atom *previous, fixed x, fixed y, const struct settings *settings,
                         double time_ds);
