/* Finds the screen pixels that change when sprites are removed. Coverage cannot determine this for
 * a mask, a filter that spreads pixels or a blend with the destination, so the frame is painted
 * with and without the sprites, in the region that they can affect. */
#pragma once

#include "engine/explain/subject.h"

struct influence {
    struct mask pixels; /* a superset of the screen pixels that depend on the sprites */
    bool uses_map;      /* the sprites reach the mask or displacement map of a filter */
};

/* Traces the icons of the sprites in `ranges` to the screen, without painting. */
struct influence influence_compute(struct arena *arena, struct composed_frame *composed,
                                   const struct sprite_range *ranges, size_t range_count);

/* Sets the elements of `muted`, which has one per sprite, for the sprites in `ranges`. With
 * `includes_instances`, also sets those of their other instances. */
void influence_mute_ranges(struct composed_frame *composed, const struct sprite_range *ranges, size_t range_count,
                           bool includes_instances, bool *muted);

struct frame_difference {
    struct mask pixels;
    int64_t brightness; /* the sum of the first image's color channels minus the second's */
    bool is_latent;     /* from frame_difference_compute_latent */
};

/* Compares the screen inside `region`, painted without the sprites in `first_muted` (which may be
 * null) and without those in `second_muted`. */
struct frame_difference frame_difference_compute(struct arena *arena, const struct composed_frame *composed,
                                                 const bool *first_muted, const bool *second_muted,
                                                 const struct mask *region);

/* Finds the pixels of `region` that the sprites in `muted` would light or darken if the screen were
 * dark there, by comparing the maps of the inverse alpha filters of displayed plane masters. Where
 * such a master draws, only the pixels in `influence` count. `brightness` is that of the maps' alpha. */
struct frame_difference frame_difference_compute_latent(const struct subject *subject, const bool *muted,
                                                        const struct mask *region, const struct mask *influence);
