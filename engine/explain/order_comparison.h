/* Determines which of any two sprites is drawn later, and by which rule. */
#pragma once

#include "engine/explain/explanation.h"

struct order_comparison {
    /* Of the first sprite; the ids below refer to its composed frame. */
    struct explanation *explanation;
    sprite_id other;
    sprite_id earlier, later; /* the subject and `other`, in draw order */
    /* The cause as if `later` covered `earlier`. Its rule is SORT_RULE_NONE when they have no
     * order: one is drawn inside the other, or only to a render target that nothing shows. */
    struct cause order;
    /* The group or render source reader of `later`, if its key decided. */
    sprite_id later_via;
    int64_t overlap_pixel_count; /* the pixels at which both have something to draw */
};

/* Compares the sprites at `first` and `second`. Fails if they are the same sprite, or if the render
 * list cannot contain both. */
struct order_comparison *order_comparison_create(const struct world *world, const struct appearance_path *first,
                                                 const struct appearance_path *second, GError **error);
void order_comparison_destroy(struct order_comparison *comparison);
