/* The id of an appearance and the origins of its vars. Debug info forms a tree parallel to the tree
 * of underlays and overlays, and is likewise immutable and interned. Null debug info has no id and
 * no origins. */
#pragma once

#include "engine/world/origin.h"
#include "engine/world/vars/vars.h"

enum child_list { CHILD_UNDERLAYS, CHILD_OVERLAYS, CHILD_IMAGES, CHILD_VIS_CONTENTS };

struct debug_info;

struct var_origin {
    struct origin origin;
    int64_t var; /* enum var, widened so that the struct has no padding */
};

/* Creates debug info without children. `id` is interned, or null. The origin of VAR_NONE is the
 * declaration. If a var has several `origins`, the last one is used. */
const struct debug_info *debug_info_create(struct intern_pool *pool, const char *id, const struct var_origin *origins,
                                           size_t origin_count);
/* Returns a copy of `debug_info` in which each of `vars` has `origin`. */
const struct debug_info *debug_info_set_origin(struct intern_pool *pool, const struct debug_info *debug_info,
                                               const struct var_set *vars, const struct origin *origin);
/* Returns a copy of `debug_info` whose underlays or overlays are `children`. */
const struct debug_info *debug_info_set_children(struct intern_pool *pool, const struct debug_info *debug_info,
                                                 enum child_list list, const struct debug_info *const *children,
                                                 size_t count);

const char *debug_info_get_id(const struct debug_info *debug_info);
/* Returns the origin of `var`, or null if it is not recorded. */
const struct origin *debug_info_get_origin(const struct debug_info *debug_info, enum var var);
/* `list` is CHILD_UNDERLAYS or CHILD_OVERLAYS. */
size_t debug_info_get_child_count(const struct debug_info *debug_info, enum child_list list);
/* Returns the debug info of the underlay or overlay at the 0-based `index`, or null if it is out of
 * range. */
const struct debug_info *debug_info_get_child(const struct debug_info *debug_info, enum child_list list, size_t index);
