/* Directed graphs over the nodes 0 to `node_count` - 1, and cycle detection. */
#pragma once

#include "engine/base/arena.h"

#include <glib.h>
#include <stdint.h>

struct edge {
    uint32_t from, to;
};

/* The successors of node n are targets[starts[n]] up to, but excluding, targets[starts[n + 1]]. */
struct graph {
    uint32_t node_count;
    uint32_t *starts, *targets;
};

/* Builds a graph in `arena`. `edges` is an array of struct edge. */
struct graph graph_create(struct arena *arena, uint32_t node_count, const GArray *edges);

/* Returns the strongly connected component index of each node. No edge leads to a component with a
 * higher index. */
uint32_t *graph_find_components(struct arena *arena, const struct graph *graph);

/* Appends to `nodes` a shortest cycle through `start`, beginning with `start`, or nothing if there
 * is no cycle. `predecessors` is scratch space with one element per node, and must be zero for the
 * nodes in the component of `start`. */
void graph_find_shortest_cycle(const struct graph *graph, const uint32_t *components, uint32_t start,
                               uint32_t *predecessors, GArray *nodes);
