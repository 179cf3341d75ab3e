#include "engine/query/diff/snapshot.h"

#include "engine/base/task.h"
#include "engine/explain/composed_frame.h"
#include "engine/explain/subject.h"
#include "engine/paint/render_graph.h"
#include "engine/query/sprite_instances.h"
#include "engine/render_list/sprite_lookup.h"

enum dirty_state {
    DIRTY_NONE,
    DIRTY_ADJACENT, /* unchanged, but may affect a changed root */
    DIRTY_CHANGED,  /* intersects a change */
};

enum { CELL_BITS = 4 };

/* Appends to `changes` the struct rects outside which the two frames are equal, and sets `area` to
 * their bounding box. Returns false if the entire screen must be compared. */
static bool find_changed_area(const struct world *first, const struct world *second, GArray *changes, struct rect *area)
{
    *area = (struct rect){};
    if (first->ops != second->ops || !first->ops->find_changed_regions ||
        !first->ops->find_changed_regions(first, second, changes))
        return false;
    for (guint i = 0; i < changes->len; i++)
        *area = rect_union(*area, g_array_index(changes, struct rect, i));
    return rect_contains_rect(settings_get_screen_box(&first->settings), *area);
}

static struct rect get_covered_cells(struct rect box)
{
    if (rect_is_empty(box))
        return (struct rect){};
    return (struct rect){box.x0 >> CELL_BITS, box.y0 >> CELL_BITS, ((box.x1 - 1) >> CELL_BITS) + 1,
                         ((box.y1 - 1) >> CELL_BITS) + 1};
}

static void mark_cells(struct mask *cells, struct rect box)
{
    const struct rect cell_range = rect_intersect(get_covered_cells(box), cells->box);
    for (int y = cell_range.y0; y < cell_range.y1; y++)
        for (int x = cell_range.x0; x < cell_range.x1; x++)
            mask_set_bit(cells, x, y);
}

static bool intersects_marked_cell(const struct mask *cells, struct rect box)
{
    const struct rect cell_range = rect_intersect(get_covered_cells(box), cells->box);
    for (int y = cell_range.y0; y < cell_range.y1; y++)
        for (int x = cell_range.x0; x < cell_range.x1; x++)
            if (mask_test_bit(cells, x, y))
                return true;
    return false;
}

/* Returns the bounding box of what each root draws, or would draw if it were not removed. */
static struct rect *compute_root_boxes(const struct composed_frame *composed)
{
    const struct render_list *list = composed->list;
    struct rect *boxes = g_new(struct rect, list->root_count);
    for (uint32_t i = 0; i < list->root_count; i++)
        boxes[i] = list->sprites[list->roots[i].sprite].box;
    for (draw_call_id id = 0; id < composed->graph->draw_count; id++) {
        struct rect *box = &boxes[list->sprites[composed->graph->draws[id].sprite].root];
        *box = rect_union(*box, composed->graph->boxes[id]);
    }
    return boxes;
}

/* Returns an enum dirty_state for each root of `composed`, which covers the area from
 * find_changed_area. Free with g_free. */
static uint8_t *classify_roots(const struct composed_frame *composed, const GArray *changes)
{
    const uint32_t count = composed->list->root_count;
    uint8_t *dirty_states = g_new0(uint8_t, count);
    g_autofree struct rect *boxes = compute_root_boxes(composed);
    g_autoptr(arena_type) arena = arena_create();
    struct mask changed_cells = mask_create(arena, get_covered_cells(composed->area));
    struct mask changed_root_cells = mask_create(arena, get_covered_cells(composed->required_area));
    for (guint i = 0; i < changes->len; i++)
        mark_cells(&changed_cells, g_array_index(changes, struct rect, i));
    for (uint32_t i = 0; i < count; i++)
        if (intersects_marked_cell(&changed_cells, rect_intersect(boxes[i], composed->area))) {
            dirty_states[i] = DIRTY_CHANGED;
            mark_cells(&changed_root_cells, boxes[i]);
        }
    for (uint32_t i = 0; i < count; i++)
        if (dirty_states[i] == DIRTY_NONE && intersects_marked_cell(&changed_root_cells, boxes[i]))
            dirty_states[i] = DIRTY_ADJACENT;
    return dirty_states;
}

struct snapshot_builder {
    struct snapshot *snapshot;
    struct composed_frame *composed;
    struct sprite_instances instances;
    const uint8_t *dirty_states; /* for each root; null if all are DIRTY_CHANGED */
    uint32_t *item_indices;      /* for each sprite, the number of stored sprites before it */
    GArray *causes;
    GString *name;
};

static enum dirty_state get_dirty_state(const struct snapshot_builder *builder, sprite_id sprite)
{
    const uint32_t root = builder->composed->list->sprites[sprite].root;
    return builder->dirty_states ? builder->dirty_states[root] : DIRTY_CHANGED;
}

/* Returns null for a sprite that is not stored. */
static const struct sprite_snapshot *get_sprite_snapshot(const struct snapshot_builder *builder, sprite_id sprite)
{
    if (sprite == NO_SPRITE || get_dirty_state(builder, sprite) == DIRTY_NONE)
        return nullptr;
    return &builder->snapshot->items[builder->item_indices[builder->instances.primary_instance[sprite]]];
}

static void store_causes(struct snapshot_builder *builder, sprite_id id, struct sprite_snapshot *entry)
{
    const GArray *causes = builder->causes;
    sprite_instances_get_causes(&builder->instances, id, MAX_LISTED_OCCLUDERS, builder->causes);
    if (causes->len == 0)
        return;
    const struct cause *main_cause = &g_array_index(causes, struct cause, 0);
    entry->cause = main_cause->kind;
    entry->rule = main_cause->comparison.rule;
    entry->cause_sprite = get_sprite_snapshot(builder, main_cause->cause_sprite);
    entry->is_hidden_by_background = main_cause->is_from_background;
    entry->is_present = main_cause->kind > CAUSE_ERASED;
    const struct sprite_snapshot **cause_sprite = entry->involved_sprites =
        arena_alloc(builder->snapshot->arena, (2 * causes->len + 1) * sizeof(void *));
    for (guint i = 0; i < causes->len; i++) {
        const struct cause *cause = &g_array_index(causes, struct cause, i);
        if (cause->cause_sprite != NO_SPRITE)
            *cause_sprite++ = get_sprite_snapshot(builder, cause->cause_sprite);
        if (cause->defining_sprite != NO_SPRITE && cause->defining_sprite != cause->cause_sprite)
            *cause_sprite++ = get_sprite_snapshot(builder, cause->defining_sprite);
    }
}

static const struct origin *copy_origins(struct arena *arena, const struct world *world,
                                         const struct appearance_path *path)
{
    struct origin *origins = arena_alloc(arena, (VAR_NONE + 1) * sizeof *origins);
    for (enum var var = 0; var <= VAR_NONE; var++)
        if (var == VAR_NONE || !var_scope_get_name(var_get_scope(var)))
            origins[var] = world_get_origin(world, path, var);
    return origins;
}

static void store_vars(const struct snapshot_builder *builder, sprite_id id, struct sprite_snapshot *entry)
{
    const struct world *world = &builder->composed->world;
    const struct sprite *sprite = &builder->composed->list->sprites[id];
    struct arena *arena = builder->snapshot->arena;
    struct appearance_path path;
    struct atom atom;
    const struct appearance *declared = nullptr;
    render_list_get_path(builder->composed->list, id, &path);
    if (world_get_atom(world, path.atom, &atom) && appearance_path_resolve(&path, &atom, &declared, nullptr) &&
        path.depth == 0)
        entry->atom = arena_memdup(arena, &atom, sizeof atom);
    entry->atom_id = path.atom;
    entry->debug_info = sprite->debug_info;
    entry->appearance = sprite->appearance;
    if (sprite->appearance != declared) {
        const struct appearance interned = animation_intern_values(world->vars.pool, sprite->appearance);
        entry->appearance = arena_memdup(arena, &interned, sizeof interned);
    }
    /* Debug info and maps can be queried later; an animation or a running game cannot. */
    if (sprite->appearance != declared || (entry->atom && world->ops->get_origin && !world->traits.has_immutable_atoms))
        entry->origins = copy_origins(arena, world, &path);
}

static struct mask copy_drawn_mask(const struct snapshot_builder *builder, sprite_id id)
{
    const struct render_graph *graph = builder->composed->graph;
    const draw_call_id draw = graph->icon_draws[id];
    if (draw == NO_DRAW)
        return (struct mask){};
    const struct mask drawn = coverage_get_draw_masks(composed_frame_get_coverage(builder->composed), draw).drawn;
    const struct cel *cel = graph->draws[draw].blit.cel;
    /* A static map's cels are valid for the lifetime of the map. */
    return cel && drawn.bits == cel->alpha_mask.bits && builder->composed->world.traits.has_immutable_atoms
               ? drawn
               : mask_crop(builder->snapshot->arena, &drawn, drawn.box);
}

static void store_sprite(struct snapshot_builder *builder, sprite_id id)
{
    struct snapshot *snapshot = builder->snapshot;
    const struct sprite *sprite = &builder->composed->list->sprites[id];
    struct sprite_snapshot *entry = &snapshot->items[builder->item_indices[id]];
    render_list_format_id(builder->composed->list, id, g_string_truncate(builder->name, 0));
    char *name = arena_strndup(snapshot->arena, builder->name->str, builder->name->len);
    *entry = (struct sprite_snapshot){.id = name,
                                      .parent = get_sprite_snapshot(builder, sprite->parent),
                                      .subtree_end = &snapshot->items[builder->item_indices[sprite->subtree_end]],
                                      .is_present = true,
                                      .is_unchanged = get_dirty_state(builder, id) == DIRTY_ADJACENT,
                                      .draw_index = sprite->draw_index};
    if (!entry->is_unchanged && !task_is_canceled()) {
        task_set_progress((double)id / builder->composed->list->sprite_count);
        entry->verdict = sprite_instances_get_verdict(&builder->instances, id);
        entry->drawn_mask = copy_drawn_mask(builder, id);
        if (entry->verdict.kind != VERDICT_VISIBLE)
            store_causes(builder, id, entry);
    }
    store_vars(builder, id, entry);
    if (entry->is_present || !snapshot_find_sprite(snapshot, name))
        g_hash_table_insert(snapshot->by_id, name, entry);
}

struct snapshot *snapshot_create_empty(const struct world *world)
{
    struct snapshot *snapshot = g_new(struct snapshot, 1);
    *snapshot =
        (struct snapshot){.world = *world, .by_id = g_hash_table_new(g_str_hash, g_str_equal), .arena = arena_create()};
    return snapshot;
}

static struct snapshot *build_snapshot(struct composed_frame *composed, const uint8_t *dirty_states)
{
    const uint32_t count = composed->list->sprite_count;
    struct snapshot *snapshot = snapshot_create_empty(&composed->world);
    g_autofree uint32_t *item_indices = g_new0(uint32_t, count + 1);
    g_autoptr(GArray) causes = g_array_new(false, false, sizeof(struct cause));
    g_autoptr(GString) name = g_string_new(nullptr);
    struct snapshot_builder builder = {
        snapshot, composed, sprite_instances_create(composed), dirty_states, item_indices, causes, name};
    for (sprite_id id = 0; id < count; id++)
        item_indices[id + 1] = item_indices[id] + (builder.instances.primary_instance[id] == id &&
                                                   get_dirty_state(&builder, id) != DIRTY_NONE);
    snapshot->count = item_indices[count];
    snapshot->items = g_new(struct sprite_snapshot, snapshot->count);
    for (sprite_id id = 0; id < count; id++)
        if (item_indices[id + 1] > item_indices[id])
            store_sprite(&builder, id);
    sprite_instances_destroy(&builder.instances);
    return snapshot;
}

struct snapshot *snapshot_create(struct composed_frame *composed)
{
    return build_snapshot(composed, nullptr);
}

struct snapshot *snapshot_create_for_screen(const struct world *world, GError **error)
{
    g_autoptr(composed_frame_type) composed =
        composed_frame_create(world, settings_get_screen_box(&world->settings), error);
    return composed ? snapshot_create(composed) : nullptr;
}

struct snapshot *snapshot_create_for_diff(const struct world *world, const struct world *other, GError **error)
{
    g_autoptr(GArray) changes = g_array_new(false, false, sizeof(struct rect));
    struct rect area;
    if (!find_changed_area(world, other, changes, &area))
        return snapshot_create_for_screen(world, error);
    if (changes->len == 0)
        return snapshot_create_empty(world);
    g_autoptr(composed_frame_type) composed = composed_frame_create(world, area, error);
    if (!composed)
        return nullptr;
    g_autofree uint8_t *dirty_states = classify_roots(composed, changes);
    return build_snapshot(composed, dirty_states);
}

void snapshot_destroy(struct snapshot *snapshot)
{
    if (!snapshot)
        return;
    g_hash_table_unref(snapshot->by_id);
    arena_destroy(snapshot->arena);
    g_free(snapshot->items);
    g_free(snapshot);
}

const struct sprite_snapshot *snapshot_find_sprite(const struct snapshot *snapshot, const char *id)
{
    return g_hash_table_lookup(snapshot->by_id, id);
}

/* var_target is not const because var_assign also uses it. The result is only read. */
static struct var_target make_var_target(const struct snapshot *snapshot, const struct sprite_snapshot *entry)
{
    return (struct var_target){(void *)(uintptr_t)(entry ? entry->appearance : nullptr),
                               (void *)(uintptr_t)(entry ? entry->atom : nullptr),
                               (void *)(uintptr_t)&snapshot->world.settings};
}

bool snapshot_is_var_equal(const struct snapshot *snapshot, const struct sprite_snapshot *entry,
                           const struct snapshot *other, const struct sprite_snapshot *other_entry, enum var var)
{
    const struct var_target a = make_var_target(snapshot, entry), b = make_var_target(other, other_entry);
    return var_equal(&a, &b, var);
}

const char *snapshot_format_value(const struct snapshot *snapshot, const struct sprite_snapshot *entry, enum var var,
                                  struct arena *arena)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    const struct var_target target = make_var_target(snapshot, entry);
    var_format(text, &target, var);
    return arena_strndup(arena, text->str, text->len);
}

struct origin snapshot_get_origin(const struct snapshot *snapshot, const struct sprite_snapshot *entry, enum var var)
{
    const struct world *world = &snapshot->world;
    if (!entry)
        return world_get_setting_origin(world, var);
    if (entry->origins)
        return entry->origins[var];
    const struct origin *recorded = debug_info_get_origin(entry->debug_info, var);
    struct origin origin = {};
    if (!recorded && entry->atom && world->ops->get_origin &&
        world->ops->get_origin(world->context, entry->atom_id, var, &origin))
        return origin;
    return recorded ? *recorded : (struct origin){};
}
