/* Renders particles, as one sample of what BYOND draws randomly. */
#pragma once

#include "engine/world/particles.h"

/* Renders `particles` in a cel the size of the set's box, whose center aligns with the icon's.
 * `time_ds` is in deciseconds, and at time 0 the set is already in a steady state. The same `seed`
 * and time produce the same pixels, and the cost does not depend on the time. Never returns
 * null. */
const struct cel *particles_render_cel(struct arena *arena, const struct particles *particles, uint32_t seed,
                                       double time_ds);
