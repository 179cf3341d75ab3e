#include "engine/base/graph.h"

static constexpr uint32_t UNASSIGNED = UINT32_MAX;

struct graph graph_create(struct arena *arena, uint32_t node_count, const GArray *edges)
{
    const struct graph graph = {node_count, arena_alloc(arena, (node_count + 1) * sizeof(uint32_t)),
                                arena_alloc(arena, edges->len * sizeof(uint32_t))};
    for (guint i = 0; i < edges->len; i++)
        graph.starts[g_array_index(edges, struct edge, i).from]++;
    for (uint32_t node = 1; node <= node_count; node++)
        graph.starts[node] += graph.starts[node - 1];
    for (guint i = edges->len; i-- > 0;) {
        const struct edge *edge = &g_array_index(edges, struct edge, i);
        graph.targets[--graph.starts[edge->from]] = edge->to;
    }
    return graph;
}

/* Tarjan's algorithm with explicit stacks, because a path can be as long as the graph. */
struct tarjan_search {
    const struct graph *graph;
    uint32_t *components;
    struct node_state {
        uint32_t visit_index, low_link; /* 1-based */
        uint32_t next_edge, parent, stack_next;
    } *states;
    uint32_t visit_count, stack_top, component_count;
};

static void visit_node(struct tarjan_search *search, uint32_t node, uint32_t parent)
{
    search->visit_count++;
    search->states[node] = (struct node_state){search->visit_count, search->visit_count, search->graph->starts[node],
                                               parent, search->stack_top};
    search->components[node] = UNASSIGNED;
    search->stack_top = node;
}

static void close_component(struct tarjan_search *search, uint32_t root)
{
    for (bool is_done = false; !is_done; search->stack_top = search->states[search->stack_top].stack_next) {
        search->components[search->stack_top] = search->component_count;
        is_done = search->stack_top == root;
    }
    search->component_count++;
}

static void search_from_node(struct tarjan_search *search, uint32_t node)
{
    for (visit_node(search, node, UNASSIGNED); node != UNASSIGNED;) {
        struct node_state *state = &search->states[node];
        if (state->next_edge == search->graph->starts[node + 1]) {
            if (state->low_link == state->visit_index)
                close_component(search, node);
            node = state->parent;
            continue;
        }
        /* An edge is examined again after its target returns, to propagate the target's
         * `low_link`. */
        const uint32_t next = search->graph->targets[state->next_edge];
        if (!search->states[next].visit_index) {
            visit_node(search, next, node);
            node = next;
            continue;
        }
        if (search->components[next] == UNASSIGNED)
            state->low_link = MIN(state->low_link, search->states[next].low_link);
        state->next_edge++;
    }
}

uint32_t *graph_find_components(struct arena *arena, const struct graph *graph)
{
    g_autofree struct node_state *states = g_new0(struct node_state, graph->node_count);
    struct tarjan_search search = {
        .graph = graph, .components = arena_alloc(arena, graph->node_count * sizeof(uint32_t)), .states = states};
    for (uint32_t node = 0; node < graph->node_count; node++)
        if (!states[node].visit_index)
            search_from_node(&search, node);
    return search.components;
}

void graph_find_shortest_cycle(const struct graph *graph, const uint32_t *components, uint32_t start,
                               uint32_t *predecessors, GArray *nodes)
{
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_val(queue, start);
    for (guint head = 0; head < queue->len && !predecessors[start]; head++) {
        const uint32_t node = g_array_index(queue, uint32_t, head);
        for (uint32_t edge = graph->starts[node]; edge < graph->starts[node + 1]; edge++) {
            const uint32_t next = graph->targets[edge];
            if (components[next] != components[start] || predecessors[next])
                continue;
            predecessors[next] = node + 1;
            g_array_append_val(queue, next);
        }
    }
    if (!predecessors[start])
        return;
    guint length = 1;
    for (uint32_t node = predecessors[start] - 1; node != start; node = predecessors[node] - 1)
        length++;
    g_array_set_size(nodes, nodes->len + length);
    uint32_t node = start;
    for (guint i = 1; i <= length; i++) {
        node = predecessors[node] - 1;
        g_array_index(nodes, uint32_t, nodes->len - i) = node;
    }
}
