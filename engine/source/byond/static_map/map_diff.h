/* Finds where two versions of a map look different. They may belong to different projects. */
#pragma once

#include "engine/source/byond/static_map/prefab_appearance.h"

/* The indices of the two versions. */
enum { BEFORE, AFTER, VERSION_COUNT };

struct map_comparison {
    struct static_map *maps[VERSION_COUNT];
    /* For each prefab of the earlier map, the last prefab of the later map that compared equal to it. */
    const struct prefab **equal_prefabs;
    GString *values[VERSION_COUNT]; /* the result of map_comparison_format_var */
};

struct map_comparison map_comparison_create(const struct world *before, const struct world *after);
void map_comparison_clear(struct map_comparison *comparison);

/* Formats the appearance var `var` of both appearances into `comparison->values`. Returns whether they are equal. */
bool map_comparison_format_var(const struct map_comparison *comparison, const struct appearance *before,
                               const struct appearance *after, enum var var);
/* Returns whether the icons of `before` and `after` have the same pixels in the cels that they display. */
bool map_comparison_has_equal_cels(const struct map_comparison *comparison, const struct appearance *before,
                                   const struct appearance *after);
/* Returns whether the two prefabs have the same appearance, pixels, offset and bounds, or neither is drawn. */
bool map_comparison_has_equal_prefabs(const struct map_comparison *comparison, const struct prefab *before,
                                      const struct prefab *after);

/* Implements world_ops.find_changed_regions. Appends to `boxes` a struct rect, in screen pixels, that bounds everything
 * drawn from each tile whose atoms differ; elsewhere the two frames are identical,
 * except for reorderings that propagate through more than three tiles of a side map. Returns false if the tiles do not
 * determine this: the worlds differ in size, level or settings, or a change may have a nonlocal effect. */
bool map_find_changed_regions(const struct world *first, const struct world *second, GArray *boxes);
