/* The ground box of a sprite on a side or isometric map, and the rules that order two such
 * boxes. */
#pragma once

#include "engine/render_list/sort/sort_rules.h"

/* In world pixels, y down. */
struct ground_bounds {
    double left, right, far, near;
    float layer;
};

/* Returns whether position affects the order of `sprite` among the members of its container. */
bool is_sorted_by_position(const struct render_list *list, sprite_id sprite);
struct ground_bounds ground_bounds_compute(const struct render_list *list, sprite_id sprite);

/* Returns the first depth rule that applies to the pair. Sets `order` to a negative value if `a` is
 * drawn first, a positive value if `b` is, and 0 for DEPTH_RULE_SAME_BOUNDS and DEPTH_RULE_NONE. */
enum depth_rule ground_bounds_compare(enum map_format format, const struct ground_bounds *a,
                                      const struct ground_bounds *b, int *order);

/* Returns the bounding box of what `sprite`, with any group that it owns, draws in its container.
 * The box may be empty. */
struct rect sprite_get_drawn_bounds(const struct render_list *list, sprite_id sprite);
