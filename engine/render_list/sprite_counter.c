#include "engine/render_list/sprite_counter.h"

static struct subtree_size measure_subtree(struct sprite_counter *counter, const struct appearance *appearance,
                                           uint32_t depth);

static void add_subtree_size(struct subtree_size *total, uint32_t sprite_count, uint32_t depth)
{
    total->sprite_count = (uint32_t)MIN((uint64_t)total->sprite_count + sprite_count, LIMIT_SPRITES + 1);
    total->depth = MAX(total->depth, depth);
}

static void add_appearance_sizes(struct sprite_counter *counter, struct subtree_size *total,
                                 const struct appearance_list *appearances, uint32_t depth)
{
    if (appearances && !appearances->references_atoms) {
        add_subtree_size(total, appearances->total_count, appearances->depth);
        return;
    }
    for (uint32_t i = 0; appearances && i < appearances->count; i++) {
        const struct subtree_size child = measure_subtree(counter, appearances->items[i], depth + 1);
        add_subtree_size(total, child.sprite_count, child.depth + 1);
    }
}

static void add_atom_sizes(struct sprite_counter *counter, struct subtree_size *total, const struct atom_list *atoms,
                           uint32_t depth)
{
    for (uint32_t i = 0; atoms && i < atoms->count; i++) {
        struct atom atom;
        if (!world_get_atom(counter->world, atoms->items[i], &atom))
            continue;
        const struct subtree_size child = measure_subtree(counter, atom.appearance, depth + 1);
        add_subtree_size(total, child.sprite_count, child.depth + 1);
    }
}

static struct subtree_size measure_children(struct sprite_counter *counter, const struct appearance *appearance,
                                            uint32_t depth)
{
    struct subtree_size total = {.sprite_count = 1};
    add_appearance_sizes(counter, &total, appearance->underlays, depth);
    add_appearance_sizes(counter, &total, appearance->overlays, depth);
    add_atom_sizes(counter, &total, appearance->images, depth);
    add_atom_sizes(counter, &total, appearance->vis_contents, depth);
    return total;
}

static struct subtree_size measure_subtree(struct sprite_counter *counter, const struct appearance *appearance,
                                           uint32_t depth)
{
    if (depth > LIMIT_NESTING)
        return (struct subtree_size){.sprite_count = 1};
    if (!appearance_references_atoms(appearance))
        return measure_children(counter, appearance, depth);
    if (!counter->size_cache)
        counter->size_cache = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
    struct subtree_size *size = g_hash_table_lookup(counter->size_cache, appearance);
    if (!size) {
        /* The size is zero while the children are measured, which terminates a cycle of visual contents. */
        size = g_new0(struct subtree_size, 1);
        g_hash_table_insert(counter->size_cache, GSIZE_TO_POINTER((gsize)appearance), size);
        *size = measure_children(counter, appearance, depth);
    }
    return *size;
}

struct subtree_size sprite_counter_measure(struct sprite_counter *counter, const struct appearance *appearance)
{
    const bool is_leaf =
        !appearance->underlays && !appearance->overlays && !appearance->images && !appearance->vis_contents;
    return is_leaf ? (struct subtree_size){.sprite_count = 1} : measure_subtree(counter, appearance, 0);
}

void sprite_counter_clear(struct sprite_counter *counter)
{
    g_clear_pointer(&counter->size_cache, g_hash_table_unref);
}

bool set_frame_limit_error(const struct world *world, const struct appearance_path *path, const char *message,
                           int limit, GError **error)
{
    g_autoptr(GString) name = g_string_new(nullptr);
    world_format_name(world, path, name);
    return error_set_code(error, ERROR_LIMIT_EXCEEDED, world_get_origin(world, path, VAR_NONE).location,
                          "%s %s (the limit is %d)", name->str, message, limit);
}
