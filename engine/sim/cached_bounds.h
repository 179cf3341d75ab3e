/* Caches the cel that determines the size of an atom's box, so that a step need not look it up. */
#pragma once

#include "engine/world/appearance.h"

/* A zeroed struct is an empty cache. */
struct cached_bounds {
    const struct appearance *appearance;
    const struct cel *cel; /* null when there is none */
    bool is_moving;
    bool is_variable; /* the frames of its animation differ in size */
};

void cached_bounds_update(struct cached_bounds *bounds, const struct appearance *appearance, bool is_moving,
                          double time_ds);

/* Returns whether the size may change after `time_ds` while the appearance stays the same. */
bool cached_bounds_may_change(const struct cached_bounds *bounds, double time_ds);

static inline const struct cel *cached_bounds_get_cel(struct cached_bounds *bounds, const struct appearance *appearance,
                                                      bool is_moving, double time_ds)
{
    if (bounds->appearance != appearance || bounds->is_moving != is_moving || bounds->is_variable)
        cached_bounds_update(bounds, appearance, is_moving, time_ds);
    return bounds->cel;
}
