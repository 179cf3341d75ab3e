/* The order of side and isometric maps: a topological sort over overlapping pairs. */
#pragma once

#include "engine/render_list/render_list.h"

/* Reorders the top level and each plane master's members, which must be in key order, and records
 * the cycles. Fails if LIMIT_SIDE_PAIRS is exceeded. */
bool render_list_sort_topologically(struct render_list *list, GError **error);
