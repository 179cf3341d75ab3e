#include "engine/render_list/art_walk.h"

#include "engine/render_list/inherited_style.h"
#include "engine/world/animation/glide.h"
#include "engine/world/cel_lookup.h"
#include "engine/world/particles.h"

#include <string.h>

enum { MAX_MEMO_ENTRIES = 1 << 18 };

/* An appearance with what it inherits. It has no padding. */
struct memo_key {
    const struct appearance *appearance;
    const struct icon *icon;
    const char *state;
    const struct rect *rect;
    int32_t dir, cardinal_dir, is_moving, role, has_tiled_icons;
    float since;
};

struct memo_entry {
    struct memo_key key;
    uint64_t hash;
    uint64_t generation; /* in which `hash` is valid, unless is_constant */
    bool is_constant;
};

struct art_walker {
    art_visitor *visit;
    void *context;
    const struct world *world;
    GHashTable *memo; /* a set of struct memo_entry */
    uint64_t generation;
};

/* The result for one appearance and its descendants. */
struct subtree {
    uint64_t hash;
    bool is_constant; /* the hash is the same in every frame */
    int depth;
};

static guint hash_memo_key(gconstpointer data)
{
    const struct memo_key *key = data;
    const uint64_t hash = hash_combine((uintptr_t)key->appearance, (uintptr_t)key->icon);
    return (guint)hash_combine(hash, (uintptr_t)key->state + (uintptr_t)key->dir);
}

static gboolean memo_key_equal(gconstpointer first, gconstpointer second)
{
    return memcmp(first, second, sizeof(struct memo_key)) == 0;
}

struct art_walker *art_walker_create(art_visitor *visit, void *context)
{
    struct art_walker *walker = g_new(struct art_walker, 1);
    *walker = (struct art_walker){.visit = visit,
                                  .context = context,
                                  .memo = g_hash_table_new_full(hash_memo_key, memo_key_equal, g_free, nullptr)};
    return walker;
}

void art_walker_destroy(struct art_walker *walker)
{
    g_hash_table_unref(walker->memo);
    g_free(walker);
}

void art_walker_set_world(struct art_walker *walker, const struct world *world)
{
    walker->world = world;
    walker->generation++;
    if (g_hash_table_size(walker->memo) > MAX_MEMO_ENTRIES)
        g_hash_table_remove_all(walker->memo);
}

static void add_use(const struct art_walker *walker, struct art_use use, struct subtree *subtree)
{
    subtree->hash = hash_combine(subtree->hash, walker->visit(walker->context, &use));
    subtree->is_constant &= !use.state || use.state->frame_count == 1;
}

static void add_cel(const struct art_walker *walker, const struct cel_selector *selector, struct subtree *subtree)
{
    const struct icon_state *tiled = tiled_icon_find_tile(selector).state;
    const struct icon_state *named =
        tiled ? tiled : icon_find_state(selector->icon, selector->state, selector->is_moving);
    add_use(walker,
            (struct art_use){.icon = selector->icon,
                             .state_name = selector->state,
                             .state = named ? named : icon_find_state(selector->icon, "", selector->is_moving),
                             .cel = cel_resolve(selector, walker->world->time_ds).cel},
            subtree);
}

static void add_effects(const struct art_walker *walker, const struct appearance *appearance, struct subtree *subtree)
{
    for (size_t i = 0; appearance->filters && i < appearance->filters->count; i++) {
        struct icon *icon = appearance->filters->items[i]->icon;
        if (!icon)
            continue;
        const struct icon_state *state = filter_find_icon_state(appearance->filters->items[i]);
        const struct cel_selector selector = {.icon = icon, .state = state ? state->name : nullptr};
        add_cel(walker, &selector, subtree);
    }
    const struct particles *particles = appearance->particles;
    if (!particles)
        return;
    struct art_use use = {particles->icon, particles->icon_state, .is_particles = true};
    use.state = use.icon ? icon_find_state(use.icon, use.state_name, false) : nullptr;
    add_use(walker, use, subtree);
    subtree->is_constant = false;
}

static void add_appearance(struct art_walker *walker, const struct appearance *declared, enum sprite_role role,
                           const struct cel_selector *owner, struct subtree *parent);

static void add_children(struct art_walker *walker, const struct appearance *appearance,
                         const struct cel_selector *selector, struct subtree *subtree)
{
    const struct appearance_list *const layers[] = {appearance->underlays, appearance->overlays};
    const struct atom_list *const atoms[] = {appearance->images, appearance->vis_contents};
    for (size_t list = 0; list < 2; list++) {
        for (uint32_t i = 0; layers[list] && i < layers[list]->count; i++)
            add_appearance(walker, layers[list]->items[i], ROLE_OVERLAY, selector, subtree);
        for (uint32_t i = 0; atoms[list] && i < atoms[list]->count; i++) {
            struct atom child;
            if (world_get_atom(walker->world, atoms[list]->items[i], &child) && child.status < ATOM_STATUS_NOT_SPAWNED)
                add_appearance(walker, child.appearance, list ? ROLE_VIS : ROLE_IMAGE, selector, subtree);
        }
    }
}

static void compute_entry(struct art_walker *walker, struct memo_entry *entry, const struct cel_selector *owner,
                          int depth)
{
    const struct appearance *declared = entry->key.appearance;
    struct animated_appearance storage;
    const struct appearance *appearance = animation_evaluate(declared, walker->world->time_ds, &storage);
    const enum sprite_role role = (enum sprite_role)entry->key.role;
    const struct cel_selector selector =
        role == ROLE_ROOT ? cel_selector_from_root(&walker->world->settings, appearance, owner->is_moving)
                          : cel_selector_inherit(appearance, role, owner);
    struct subtree subtree = {.is_constant = !declared->animation && !appearance->images && !appearance->vis_contents,
                              .depth = depth};
    /* A cycle of visual contents finds this entry valid, and so ends. */
    entry->generation = walker->generation;
    entry->hash = 0;
    if (selector.icon)
        add_cel(walker, &selector, &subtree);
    add_effects(walker, appearance, &subtree);
    add_children(walker, appearance, &selector, &subtree);
    entry->hash = subtree.hash;
    entry->is_constant = subtree.is_constant;
}

static void add_appearance(struct art_walker *walker, const struct appearance *declared, enum sprite_role role,
                           const struct cel_selector *owner, struct subtree *parent)
{
    if (parent->depth > LIMIT_NESTING) {
        parent->is_constant = false;
        return;
    }
    const struct memo_entry query = {{declared, owner->icon, owner->state, owner->rect, owner->dir, owner->cardinal_dir,
                                      owner->is_moving, role, walker->world->settings.map.has_tiled_icons,
                                      owner->state_start_ds},
                                     .hash = 0};
    struct memo_entry *entry = g_hash_table_lookup(walker->memo, &query);
    if (!entry)
        g_hash_table_add(walker->memo, entry = g_memdup2(&query, sizeof query));
    if (!entry->is_constant && entry->generation != walker->generation)
        compute_entry(walker, entry, owner, parent->depth + 1);
    parent->hash = hash_combine(parent->hash, entry->hash);
    parent->is_constant &= entry->is_constant;
}

uint64_t art_walker_visit_atom(struct art_walker *walker, const struct atom *atom)
{
    const struct world *world = walker->world;
    const struct cel_selector owner = {.is_moving = atom->flags & ATOM_MOVING ||
                                                    glide_is_running(atom, &world->settings, world->time_ds)};
    struct subtree root = {};
    add_appearance(walker, atom->appearance, ROLE_ROOT, &owner, &root);
    return root.hash;
}
