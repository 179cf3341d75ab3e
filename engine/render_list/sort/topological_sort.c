#include "engine/render_list/sort/topological_sort.h"

#include "engine/base/graph.h"
#include "engine/base/spatial_grid.h"
#include "engine/render_list/sort/ground_bounds.h"
#include "engine/render_list/sort/sort_key.h"
#include "engine/render_list/sprite_lookup.h"

struct topological_sorter {
    struct render_list *list;
    int64_t pair_count;
    GArray *cycles;
};

/* The members of one sub-plane of one plane. A node is an index into their key order. */
struct sort_partition {
    struct arena *arena;
    sprite_id *sprites;
    uint32_t count;
    struct graph graph; /* an edge points to a sprite that must be drawn later */
    const uint32_t *components;
};

static bool find_edges(struct topological_sorter *sorter, const struct sort_partition *partition, GArray *edges,
                       GError **error)
{
    const struct render_list *list = sorter->list;
    struct rect *boxes = arena_alloc(partition->arena, partition->count * sizeof *boxes);
    struct ground_bounds *ground_bounds = arena_alloc(partition->arena, partition->count * sizeof *ground_bounds);
    for (uint32_t i = 0; i < partition->count; i++) {
        boxes[i] = sprite_get_drawn_bounds(list, partition->sprites[i]);
        ground_bounds[i] = ground_bounds_compute(list, partition->sprites[i]);
    }
    const struct spatial_grid *grid = spatial_grid_create(partition->arena, boxes, partition->count);
    for (uint32_t a = 0; a < partition->count; a++) {
        struct spatial_grid_iterator iterator = spatial_grid_query(grid, boxes[a], a + 1);
        for (uint32_t b; spatial_grid_next(&iterator, &b); sorter->pair_count++) {
            int order;
            if (ground_bounds_compare(list->world->settings.map.format, &ground_bounds[a], &ground_bounds[b], &order) ==
                DEPTH_RULE_NONE)
                continue;
            const struct edge edge = order > 0 ? (struct edge){b, a} : (struct edge){a, b};
            g_array_append_val(edges, edge);
        }
        if (sorter->pair_count > LIMIT_SIDE_PAIRS)
            return render_list_set_limit_error(list, partition->sprites[a],
                                               "makes the map's count of overlapping pairs too large", LIMIT_SIDE_PAIRS,
                                               error);
    }
    return true;
}

/* A binary min-heap of nodes. */
struct min_heap {
    uint32_t *nodes;
    uint32_t count;
};

static void heap_push(struct min_heap *heap, uint32_t node)
{
    uint32_t index = heap->count++;
    for (; index > 0 && heap->nodes[(index - 1) / 2] > node; index = (index - 1) / 2)
        heap->nodes[index] = heap->nodes[(index - 1) / 2];
    heap->nodes[index] = node;
}

static uint32_t heap_pop(struct min_heap *heap)
{
    const uint32_t lowest = heap->nodes[0], last = heap->nodes[--heap->count];
    uint32_t index = 0;
    for (uint32_t child = 1; child < heap->count; index = child, child = 2 * child + 1) {
        child += child + 1 < heap->count && heap->nodes[child + 1] < heap->nodes[child];
        if (heap->nodes[child] >= last)
            break;
        heap->nodes[index] = heap->nodes[child];
    }
    heap->nodes[index] = last;
    return lowest;
}

/* A node is in `unblocked` when it has no remaining predecessor, and in `cycle_blocked` when all
 * its remaining predecessors are in its own cycle. */
struct sort_state {
    struct node_state {
        uint32_t in_degree, external_in_degree;
        bool is_emitted;
    } *nodes;
    struct min_heap unblocked, cycle_blocked;
};

static void enqueue_node(struct sort_state *state, uint32_t node, bool external_count_changed)
{
    const struct node_state *node_state = &state->nodes[node];
    if (node_state->in_degree == 0)
        heap_push(&state->unblocked, node);
    else if (node_state->external_in_degree == 0 && external_count_changed)
        heap_push(&state->cycle_blocked, node);
}

static struct sort_state init_sort_state(const struct sort_partition *partition)
{
    struct sort_state state = {arena_alloc(partition->arena, partition->count * sizeof *state.nodes),
                               {arena_alloc(partition->arena, partition->count * sizeof(uint32_t)), 0},
                               {arena_alloc(partition->arena, partition->count * sizeof(uint32_t)), 0}};
    const struct graph *graph = &partition->graph;
    for (uint32_t node = 0; node < partition->count; node++)
        for (uint32_t edge = graph->starts[node]; edge < graph->starts[node + 1]; edge++) {
            const uint32_t successor = graph->targets[edge];
            state.nodes[successor].in_degree++;
            state.nodes[successor].external_in_degree +=
                partition->components[successor] != partition->components[node];
        }
    for (uint32_t node = 0; node < partition->count; node++)
        enqueue_node(&state, node, true);
    return state;
}

/* When no node is unblocked, a cycle is broken at its lowest key. */
static void emit_sorted_nodes(const struct sort_partition *partition, sprite_id *sorted)
{
    struct sort_state state = init_sort_state(partition);
    const struct graph *graph = &partition->graph;
    for (uint32_t emitted_count = 0; emitted_count < partition->count;) {
        const uint32_t node = heap_pop(state.unblocked.count ? &state.unblocked : &state.cycle_blocked);
        if (state.nodes[node].is_emitted)
            continue;
        state.nodes[node].is_emitted = true;
        sorted[emitted_count++] = partition->sprites[node];
        for (uint32_t edge = graph->starts[node]; edge < graph->starts[node + 1]; edge++) {
            const uint32_t successor = graph->targets[edge];
            const bool is_external = partition->components[successor] != partition->components[node];
            state.nodes[successor].in_degree--;
            state.nodes[successor].external_in_degree -= is_external;
            enqueue_node(&state, successor, is_external);
        }
    }
}

static struct sprite_array copy_members(struct render_list *list, const struct sort_partition *partition,
                                        const GArray *nodes)
{
    const struct sprite_array members = {arena_alloc(list->arena, nodes->len * sizeof(sprite_id)), nodes->len};
    for (guint i = 0; i < nodes->len; i++)
        members.items[i] = partition->sprites[g_array_index(nodes, uint32_t, i)];
    return members;
}

static void record_cycles(struct topological_sorter *sorter, const struct sort_partition *partition)
{
    struct render_list *list = sorter->list;
    uint32_t *sizes = arena_alloc(partition->arena, partition->count * sizeof *sizes);
    uint32_t *cycle_numbers = arena_alloc(partition->arena, partition->count * sizeof *cycle_numbers); /* one-based */
    uint32_t *predecessors = arena_alloc(partition->arena, partition->count * sizeof *predecessors);
    for (uint32_t node = 0; node < partition->count; node++)
        sizes[partition->components[node]]++;
    for (uint32_t node = 0; node < partition->count; node++) {
        const uint32_t component = partition->components[node];
        if (sizes[component] < 2)
            continue;
        if (!cycle_numbers[component]) {
            g_autoptr(GArray) cycle_nodes = g_array_new(FALSE, FALSE, sizeof(uint32_t));
            graph_find_shortest_cycle(&partition->graph, partition->components, node, predecessors, cycle_nodes);
            const struct sort_cycle cycle = {.members.items =
                                                 arena_alloc(list->arena, sizes[component] * sizeof(sprite_id)),
                                             .shortest_cycle = copy_members(list, partition, cycle_nodes)};
            g_array_append_val(sorter->cycles, cycle);
            cycle_numbers[component] = sorter->cycles->len;
        }
        struct sort_cycle *cycle = &g_array_index(sorter->cycles, struct sort_cycle, cycle_numbers[component] - 1);
        cycle->members.items[cycle->members.count++] = partition->sprites[node];
        list->sprites[partition->sprites[node]].cycle_number = cycle_numbers[component];
    }
}

static bool sort_partition(struct topological_sorter *sorter, sprite_id *sprites, uint32_t count, GError **error)
{
    g_autoptr(arena_type) arena = arena_create();
    struct sort_partition partition = {
        .arena = arena, .sprites = arena_memdup(arena, sprites, count * sizeof *sprites), .count = count};
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(struct edge));
    if (!find_edges(sorter, &partition, edges, error))
        return false;
    partition.graph = graph_create(arena, count, edges);
    partition.components = graph_find_components(arena, &partition.graph);
    record_cycles(sorter, &partition);
    emit_sorted_nodes(&partition, sprites);
    return true;
}

static bool has_same_sub_plane(const struct render_list *list, sprite_id first, sprite_id second)
{
    const struct sort_key a = sort_key_compute(list, first), b = sort_key_compute(list, second);
    const enum sort_rule rule = sort_key_find_deciding_rule(&a, &b);
    return rule != SORT_RULE_PLANE && rule != SORT_RULE_SUB_PLANE;
}

static bool sort_members(struct topological_sorter *sorter, const struct sprite_array *members, GError **error)
{
    for (uint32_t start = 0, end = 0; start < members->count; start = end) {
        sprite_id *first = &members->items[start];
        while (end < members->count && has_same_sub_plane(sorter->list, *first, members->items[end]))
            end++;
        if (end - start > 1 && is_sorted_by_position(sorter->list, *first) &&
            !sort_partition(sorter, first, end - start, error))
            return false;
    }
    return true;
}

bool render_list_sort_topologically(struct render_list *list, GError **error)
{
    g_autoptr(GArray) cycles = g_array_new(FALSE, FALSE, sizeof(struct sort_cycle));
    struct topological_sorter sorter = {.list = list, .cycles = cycles};
    bool is_sorted = sort_members(&sorter, &list->top_level, error);
    for (group_id group = 0; is_sorted && group < list->group_count; group++)
        if (list->groups[group].kind == GROUP_PLANE_MASTER)
            is_sorted = sort_members(&sorter, &list->groups[group].members, error);
    list->cycle_count = cycles->len;
    list->cycles = g_array_steal(cycles, nullptr);
    return is_sorted;
}
