#include "engine/render_list/render_targets.h"

#include "engine/base/graph.h"
#include "engine/render_list/render_list_private.h"
#include "engine/render_list/sprite_lookup.h"

static sprite_id find_target(const struct render_list *list, const char *name)
{
    gpointer found;
    return list->render_targets && g_hash_table_lookup_extended(list->render_targets, name, nullptr, &found)
               ? GPOINTER_TO_UINT(found)
               : NO_SPRITE;
}

sprite_id render_list_resolve_target(const struct render_list *list, sprite_id reader, const char *name,
                                     enum cause_kind *error_cause)
{
    const sprite_id target = find_target(list, name);
    const enum cause_kind cause = target == NO_SPRITE ? CAUSE_MISSING_SOURCE
                                  : list->dependency_components[target] == list->dependency_components[reader]
                                      ? CAUSE_CYCLE
                                      : CAUSE_NONE;
    if (error_cause)
        *error_cause = cause;
    return cause == CAUSE_NONE ? target : NO_SPRITE;
}

static void add_dependency_edge(GArray *edges, sprite_id from, sprite_id to)
{
    const struct edge edge = {from, to};
    if (to != NO_SPRITE)
        g_array_append_val(edges, edge);
}

/* A sprite depends on its render source, its filters' render sources and the members of its
 * group. */
static void add_dependencies(const struct render_list *list, sprite_id id, GArray *edges)
{
    const struct sprite *sprite = &list->sprites[id];
    const struct filter_list *filters = sprite->appearance->filters;
    if (sprite->appearance->render_source && sprite->removal_cause == CAUSE_NONE)
        add_dependency_edge(edges, id, find_target(list, sprite->appearance->render_source));
    for (uint32_t i = 0; filters && !sprite->is_culled && i < filters->count; i++)
        if (filters->items[i]->render_source)
            add_dependency_edge(edges, id, find_target(list, filters->items[i]->render_source));
    const group_id owned_group = render_list_get_owned_group(list, id);
    for (uint32_t i = 0; owned_group != NO_GROUP && i < list->groups[owned_group].members.count; i++) {
        const sprite_id member = list->groups[owned_group].members.items[i];
        if (!sprite_is_offscreen_only(&list->sprites[member]))
            add_dependency_edge(edges, id, member);
    }
}

/* Building and painting the render graph recurse through the dependencies, so their depth is
 * limited here. */
static bool check_depth(const struct render_list *list, const struct graph *graph, struct arena *arena, GError **error)
{
    g_autoptr(GArray) membership_edges = g_array_new(FALSE, FALSE, sizeof(struct edge));
    for (sprite_id id = 0; id < list->sprite_count; id++)
        add_dependency_edge(membership_edges, list->dependency_components[id], id);
    const struct graph members = graph_create(arena, list->sprite_count, membership_edges);
    uint32_t *depths = arena_alloc(arena, list->sprite_count * sizeof *depths);
    for (uint32_t i = 0; i < list->sprite_count; i++) {
        const sprite_id id = members.targets[i];
        uint32_t *depth = &depths[list->dependency_components[id]];
        for (uint32_t edge = graph->starts[id]; edge < graph->starts[id + 1]; edge++)
            if (list->dependency_components[graph->targets[edge]] != list->dependency_components[id])
                *depth = MAX(*depth, depths[list->dependency_components[graph->targets[edge]]]);
        /* Each render source link passes through a target and possibly its group. */
        if (++*depth > 2 * LIMIT_NESTING + 1)
            return render_list_set_limit_error(list, id, "has render sources nested too deeply", LIMIT_NESTING, error);
    }
    return true;
}

static bool compute_dependency_components(struct render_list *list, GError **error)
{
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(struct edge));
    for (sprite_id id = 0; id < list->sprite_count; id++)
        add_dependencies(list, id, edges);
    g_autoptr(arena_type) scratch = arena_create();
    const struct graph graph = graph_create(scratch, list->sprite_count, edges);
    list->dependency_components = graph_find_components(list->arena, &graph);
    return check_depth(list, &graph, scratch, error);
}

bool render_list_link_targets(struct render_list *list, GError **error)
{
    if (list->is_flat)
        return true;

    for (sprite_id id = 0; id < list->sprite_count; id++) {
        const struct sprite *sprite = &list->sprites[id];

        if (!sprite->appearance->render_target || sprite->is_culled)
            continue;
        if (!list->render_targets)
            list->render_targets = g_hash_table_new(nullptr, nullptr);
        g_hash_table_insert(list->render_targets, GSIZE_TO_POINTER((gsize)sprite->appearance->render_target),
                            GUINT_TO_POINTER(id));
    }
    if (list->render_targets && !compute_dependency_components(list, error))
        return false;
    for (sprite_id id = 0; id < list->sprite_count; id++) {
        struct sprite *sprite = &list->sprites[id];
        if (!sprite->appearance->render_source || sprite->removal_cause != CAUSE_NONE)
            continue;
        sprite->render_source =
            render_list_resolve_target(list, id, sprite->appearance->render_source, &sprite->removal_cause);
        sprite->removed_by = id;
    }
    return true;
}

static void add_target_edge(const struct render_list *list, GArray *edges, sprite_id reader, const char *name,
                            const struct filter *filter)
{
    struct render_target_edge edge = {
        .name = name, .target = find_target(list, name), .reader = reader, .filter = filter};
    render_list_resolve_target(list, reader, name, &edge.error_cause);
    g_array_append_val(edges, edge);
}

static void add_sprite_target_edges(const struct render_list *list, GArray *edges, sprite_id id)
{
    const struct sprite *sprite = &list->sprites[id];
    const struct appearance *appearance = sprite->appearance;
    if (appearance->render_target)
        g_array_append_vals(
            edges, &(struct render_target_edge){.name = appearance->render_target, .target = id, .reader = NO_SPRITE},
            1);
    if (appearance->render_source && sprite->removal_cause != CAUSE_PLANE_MASTER &&
        sprite->removal_cause != CAUSE_OVERRIDDEN)
        add_target_edge(list, edges, id, appearance->render_source, nullptr);
    for (size_t i = 0; appearance->filters && i < appearance->filters->count; i++)
        if (appearance->filters->items[i]->render_source)
            add_target_edge(list, edges, id, appearance->filters->items[i]->render_source,
                            appearance->filters->items[i]);
}

/* The edge that represents a target itself sorts after the edges of its readers. */
static gint compare_target_edges(gconstpointer first, gconstpointer second, gpointer context)
{
    const struct render_target_edge *a = first, *b = second;
    const struct sprite *sprites = context;
    const uint32_t a_draw_index = a->target == NO_SPRITE ? UINT32_MAX : sprites[a->target].draw_index;
    const uint32_t b_draw_index = b->target == NO_SPRITE ? UINT32_MAX : sprites[b->target].draw_index;
    if (a_draw_index != b_draw_index)
        return a_draw_index < b_draw_index ? -1 : 1;
    return a->name != b->name ? g_strcmp0(a->name, b->name) : (a->reader == NO_SPRITE) - (b->reader == NO_SPRITE);
}

GArray *render_list_collect_target_edges(const struct render_list *list)
{
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(struct render_target_edge));
    for (uint32_t i = 0; !list->is_flat && i < list->draw_order.count; i++)
        if (!list->sprites[list->draw_order.items[i]].is_culled)
            add_sprite_target_edges(list, edges, list->draw_order.items[i]);
    g_array_sort_with_data(edges, compare_target_edges, list->sprites);
    guint output_count = 0;
    for (guint i = 0; i < edges->len; i++) {
        struct render_target_edge edge = g_array_index(edges, struct render_target_edge, i);
        const struct render_target_edge *last =
            output_count ? &g_array_index(edges, struct render_target_edge, output_count - 1) : nullptr;
        edge.is_first = !last || last->target != edge.target || last->name != edge.name;
        if (edge.is_first || edge.reader != NO_SPRITE)
            g_array_index(edges, struct render_target_edge, output_count++) = edge;
    }
    return g_array_set_size(edges, output_count);
}
