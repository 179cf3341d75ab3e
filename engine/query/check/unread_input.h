/* Finds the load problems that make a negative answer, such as "no change", unreliable. */
#pragma once

#include "engine/timeline/timeline.h"

/* Returns a load problem that may affect the current frame of `timeline`, or null. A missing icon
 * counts only if the answer `depends_on_pixels`. */
const struct load_problem *unread_input_find(const struct timeline *timeline, bool depends_on_pixels);

/* Returns an ignored value or a missing icon of an atom that is on or next to a tile where the
 * current levels of two maps differ, or null. */
const struct load_problem *unread_input_find_near_change(const struct source *first, const struct source *second);
