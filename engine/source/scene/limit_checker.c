#include "engine/source/scene/limit_checker.h"

#include "engine/source/field_values.h"

/* The totals of an appearance and all its descendants. */
struct subtree_totals {
    int64_t sprite_count;
    unsigned height;
};

struct cached_totals {
    struct subtree_totals totals;
    unsigned generation; /* the check that computed it */
    bool is_visiting;    /* the traversal is inside this atom */
};

struct scene_limit_checker {
    const struct scene_world *world;
    GHashTable *value_cache; /* maps the items of a map to its struct subtree_totals */
    GArray *slot_cache;      /* indexed by slot */
    GArray *dirty_slots;     /* atom_id */
    unsigned generation;
};

struct scene_limit_checker *limit_checker_create(const struct scene_world *world)
{
    struct scene_limit_checker *checker = g_new0(struct scene_limit_checker, 1);
    checker->world = world;
    checker->value_cache = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
    checker->slot_cache = g_array_new(FALSE, TRUE, sizeof(struct cached_totals));
    checker->dirty_slots = g_array_new(FALSE, FALSE, sizeof(atom_id));
    return checker;
}

void limit_checker_destroy(struct scene_limit_checker *checker)
{
    g_hash_table_unref(checker->value_cache);
    g_array_unref(checker->slot_cache);
    g_array_unref(checker->dirty_slots);
    g_free(checker);
}

static bool check_depth(unsigned depth, struct source_location location, GError **error)
{
    return depth <= LIMIT_NESTING || error_set_code(error, ERROR_LIMIT_EXCEEDED, location,
                                                    "appearances are nested more than %d deep", LIMIT_NESTING);
}

/* `subtree` is at `depth` below a root. */
static bool add_totals(struct subtree_totals *sum, struct subtree_totals subtree, unsigned depth,
                       struct source_location location, GError **error)
{
    sum->sprite_count += subtree.sprite_count;
    sum->height = MAX(sum->height, subtree.height);
    if (sum->sprite_count > LIMIT_SPRITES)
        return error_set_code(error, ERROR_LIMIT_EXCEEDED, location,
                              "more than %d sprites in one frame, counting each use of a shared appearance",
                              LIMIT_SPRITES);
    return check_depth(depth + subtree.height, location, error);
}

static struct subtree_totals include_parent(struct subtree_totals children)
{
    return (struct subtree_totals){children.sprite_count + 1, children.height + 1};
}

static bool add_value_list(struct scene_limit_checker *checker, const struct document_value *list, unsigned depth,
                           struct subtree_totals *sum, GError **error);

static bool measure_value(struct scene_limit_checker *checker, const struct document_value *map, unsigned depth,
                          struct subtree_totals *totals, GError **error)
{
    const struct subtree_totals *cached = g_hash_table_lookup(checker->value_cache, map->items);
    if (cached) {
        *totals = *cached;
        return true;
    }
    struct subtree_totals children = {};
    for (enum var var = VAR_UNDERLAYS; var <= VAR_VIS_CONTENTS; var++)
        if (!add_value_list(checker, document_value_lookup(map, var_get_name(var)), depth + 1, &children, error))
            return false;
    *totals = include_parent(children);
    if (children.sprite_count > 0)
        g_hash_table_insert(checker->value_cache, (void *)(uintptr_t)map->items, g_memdup2(totals, sizeof *totals));
    return true;
}

static bool add_value_list(struct scene_limit_checker *checker, const struct document_value *list, unsigned depth,
                           struct subtree_totals *sum, GError **error)
{
    const struct value_span entries = value_to_span(list);
    for (uint32_t i = 0; i < entries.count; i++) {
        const struct document_value *entry = &entries.items[i];
        struct subtree_totals totals = {1, 1};
        if (!check_depth(depth + 1, entry->location, error) ||
            (entry->kind == VALUE_MAP && !measure_value(checker, entry, depth, &totals, error)) ||
            !add_totals(sum, totals, depth, entry->location, error))
            return false;
    }
    return true;
}

bool limit_checker_check_values(struct scene_limit_checker *checker, const struct document_value *list, unsigned depth,
                                int64_t *sprite_count, GError **error)
{
    struct subtree_totals sum = {.sprite_count = *sprite_count};
    const bool is_within_limits = add_value_list(checker, list, depth, &sum, error);
    *sprite_count = sum.sprite_count;
    return is_within_limits;
}

static bool add_atom(struct scene_limit_checker *checker, atom_id slot, unsigned depth, struct source_location location,
                     struct subtree_totals *sum, GError **error);
static bool add_children(struct scene_limit_checker *checker, const struct appearance *appearance, unsigned depth,
                         struct source_location location, struct subtree_totals *sum, GError **error);

static bool add_layers(struct scene_limit_checker *checker, const struct appearance_list *list, unsigned depth,
                       struct source_location location, struct subtree_totals *sum, GError **error)
{
    if (!list->references_atoms)
        return add_totals(sum, (struct subtree_totals){list->total_count, list->depth}, depth, location, error);
    for (uint32_t i = 0; i < list->count; i++) {
        struct subtree_totals children = {};
        if (!add_children(checker, list->items[i], depth + 1, location, &children, error) ||
            !add_totals(sum, include_parent(children), depth, location, error))
            return false;
    }
    return true;
}

/* The children are at `depth` below a root. */
static bool add_children(struct scene_limit_checker *checker, const struct appearance *appearance, unsigned depth,
                         struct source_location location, struct subtree_totals *sum, GError **error)
{
    if (!check_depth(depth, location, error))
        return false;
    for (enum child_list list = CHILD_UNDERLAYS; list <= CHILD_OVERLAYS; list++) {
        const struct appearance_list *layers = appearance_get_layer_list(appearance, list);
        if (layers && !add_layers(checker, layers, depth, location, sum, error))
            return false;
    }
    for (enum child_list list = CHILD_IMAGES; list <= CHILD_VIS_CONTENTS; list++) {
        const struct atom_list *atoms = appearance_get_atom_list(appearance, list);
        for (uint32_t i = 0; atoms && i < atoms->count; i++)
            if (!add_atom(checker, atoms->items[i], depth, location, sum, error))
                return false;
    }
    return true;
}

static bool report_cycle(const struct scene_limit_checker *checker, atom_id slot, GError **error)
{
    g_autoptr(GString) name = g_string_new(nullptr);
    scene_world_append_name(checker->world, slot, name);
    return error_set_at(error, scene_symbols_get_slot(checker->world->symbols, slot)->location,
                        "\"%s\" is among its own visual contents: vis_contents has a cycle", name->str);
}

static bool add_atom(struct scene_limit_checker *checker, atom_id slot, unsigned depth, struct source_location location,
                     struct subtree_totals *sum, GError **error)
{
    struct cached_totals *cached = &g_array_index(checker->slot_cache, struct cached_totals, slot);
    if (cached->generation != checker->generation) {
        const struct atom *atom = &g_array_index(checker->world->atoms, struct atom, slot);
        struct subtree_totals children = {};
        *cached = (struct cached_totals){.generation = checker->generation, .is_visiting = true};
        if (!add_children(checker, atom->appearance, depth + 1,
                          scene_symbols_get_slot(checker->world->symbols, slot)->location, &children, error))
            return false;
        cached->totals = include_parent(children);
        cached->is_visiting = false;
    }
    return cached->is_visiting ? report_cycle(checker, slot, error)
                               : add_totals(sum, cached->totals, depth, location, error);
}

static bool check_atoms(struct scene_limit_checker *checker, const GArray *slots, bool is_cumulative, GError **error)
{
    struct subtree_totals sum = {};
    checker->generation++;
    g_array_set_size(checker->slot_cache, checker->world->atoms->len);
    for (guint i = 0; i < slots->len; i++) {
        const atom_id slot = g_array_index(slots, atom_id, i);
        if (!is_cumulative)
            sum = (struct subtree_totals){};
        if (!add_atom(checker, slot, 0, scene_symbols_get_slot(checker->world->symbols, slot)->location, &sum, error))
            return false;
    }
    return true;
}

void limit_checker_clear_value_cache(struct scene_limit_checker *checker)
{
    g_hash_table_remove_all(checker->value_cache);
}

void limit_checker_mark_dirty(struct scene_limit_checker *checker, atom_id slot)
{
    g_array_append_val(checker->dirty_slots, slot);
}

bool limit_checker_check_dirty(struct scene_limit_checker *checker, GError **error)
{
    const bool is_within_limits = check_atoms(checker, checker->dirty_slots, false, error);
    g_array_set_size(checker->dirty_slots, 0);
    return is_within_limits;
}

bool limit_checker_check_roots(struct scene_limit_checker *checker, GError **error)
{
    g_array_set_size(checker->dirty_slots, 0);
    return check_atoms(checker, checker->world->symbols->roots, true, error);
}
