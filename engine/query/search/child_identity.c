#include "engine/query/search/child_identity.h"

#include <string.h>

enum { STATE_PREFIX_LENGTH = 3 };
static constexpr uint32_t NO_CHILD = UINT32_MAX;

struct child_signature {
    guint icon_hash, state_hash;
    char state_prefix[STATE_PREFIX_LENGTH + 1];
    int32_t plane; /* distinguishes an overlay from its emissive blocker */
    float layer;
};

/* One list of children in the frame in which the identity was created. */
struct sibling_list {
    struct appearance_path_step step; /* to the tracked child, or to its ancestor */
    uint32_t count;
    struct child_signature signatures[];
};

struct child_identity {
    char *owner_id, *description;
    GPtrArray *lists; /* struct sibling_list, from the owner down */
    enum sprite_component component;
};

static struct child_signature compute_signature(const struct appearance *child)
{
    const char *icon_name = child->icon ? icon_get_name(child->icon) : nullptr;
    const char *state = child->icon_state ? child->icon_state : child->name ? child->name : "";
    struct child_signature signature = {.icon_hash = icon_name ? g_str_hash(icon_name) : 0,
                                        .state_hash = g_str_hash(state),
                                        .plane = child->plane,
                                        .layer = child->layer};
    g_strlcpy(signature.state_prefix, state, sizeof signature.state_prefix);
    return signature;
}

static const struct appearance_list *get_children(const struct appearance *owner, enum child_list list)
{
    return list == CHILD_UNDERLAYS ? owner->underlays : owner->overlays;
}

static struct sibling_list *create_sibling_list(const struct appearance_list *children,
                                                struct appearance_path_step step)
{
    struct sibling_list *list = g_malloc(sizeof *list + children->count * sizeof(struct child_signature));
    *list = (struct sibling_list){.step = step, .count = children->count};
    for (uint32_t i = 0; i < list->count; i++)
        list->signatures[i] = compute_signature(children->items[i]);
    return list;
}

static char *format_atom_id(const struct world *world, atom_id atom)
{
    GString *id = g_string_new(nullptr);
    world_format_name(world, &(struct appearance_path){.atom = atom}, id);
    return g_string_free(id, FALSE);
}

struct child_identity *child_identity_create(const struct world *world, const struct appearance_path *path)
{
    struct atom atom;
    if (path->depth == 0 || !world_get_atom(world, path->atom, &atom))
        return nullptr;
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func(g_free);
    const struct appearance *appearance = atom.appearance;
    const struct debug_info *debug_info = atom.debug_info;
    for (uint32_t i = 0; i < path->depth; i++) {
        const struct appearance_path_step step = path->steps[i];
        const struct appearance_list *children = get_children(appearance, step.list);
        debug_info = debug_info_get_child(debug_info, step.list, step.index);
        if (debug_info_get_id(debug_info) || !children || step.index >= children->count)
            return nullptr;
        g_ptr_array_add(lists, create_sibling_list(children, step));
        appearance = children->items[step.index];
    }
    const char *kind = child_list_get_name(path->steps[path->depth - 1].list);
    struct child_identity *identity = g_rc_box_new0(struct child_identity);
    *identity = (struct child_identity){.owner_id = format_atom_id(world, path->atom),
                                        .description = appearance->icon_state
                                                           ? g_strdup_printf("%s \"%s\"", kind, appearance->icon_state)
                                                           : g_strconcat("such ", kind, nullptr),
                                        .lists = g_steal_pointer(&lists),
                                        .component = path->component};
    return identity;
}

static void clear_identity(void *data)
{
    struct child_identity *identity = data;
    g_free(identity->owner_id);
    g_free(identity->description);
    g_ptr_array_unref(identity->lists);
}

void child_identity_unref(struct child_identity *identity)
{
    g_rc_box_release_full(identity, clear_identity);
}

static bool has_same_art(const struct child_signature *a, const struct child_signature *b)
{
    return a->icon_hash == b->icon_hash && a->state_hash == b->state_hash && a->plane == b->plane;
}

/* Of several children with the tracked art, prefers those on its layer, and among them the one with its rank. */
static uint32_t find_same_child(const struct sibling_list *original, const struct sibling_list *current)
{
    const struct child_signature *tracked = &original->signatures[original->step.index];
    uint32_t rank = 0, same_layer_index = NO_CHILD, other_layer_index = NO_CHILD;
    for (uint32_t i = 0; i < original->step.index; i++)
        rank += has_same_art(&original->signatures[i], tracked) && original->signatures[i].layer == tracked->layer;
    for (uint32_t i = 0, match_count = 0; i < current->count && match_count <= rank; i++) {
        if (!has_same_art(&current->signatures[i], tracked))
            continue;
        const bool is_same_layer = current->signatures[i].layer == tracked->layer;
        *(is_same_layer ? &same_layer_index : &other_layer_index) = i;
        match_count += is_same_layer;
    }
    return same_layer_index != NO_CHILD ? same_layer_index : other_layer_index;
}

static bool contains_art(const struct sibling_list *list, const struct child_signature *signature)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (has_same_art(&list->signatures[i], signature))
            return true;
    return false;
}

/* Finds a new child that replaces the tracked one at its index, or that has its icon, its layer and a similar state,
 * as "gun_3" is to "gun_4". */
static uint32_t find_changed_child(const struct sibling_list *original, const struct sibling_list *current)
{
    const struct child_signature *tracked = &original->signatures[original->step.index];
    uint32_t found_index = NO_CHILD;
    for (uint32_t i = 0; i < current->count && (found_index == NO_CHILD || i <= original->step.index); i++) {
        const struct child_signature *candidate = &current->signatures[i];
        const bool has_same_icon = candidate->icon_hash == tracked->icon_hash,
                   has_same_layer = candidate->layer == tracked->layer;
        const bool is_replacement = i == original->step.index && current->count == original->count &&
                                    (has_same_icon || candidate->state_hash == tracked->state_hash);
        const bool is_similar =
            has_same_icon && has_same_layer && strcmp(candidate->state_prefix, tracked->state_prefix) == 0;
        if ((is_replacement || (is_similar && found_index == NO_CHILD)) && !contains_art(original, candidate))
            found_index = i;
    }
    return found_index;
}

static bool find_owner(const struct child_identity *identity, const struct world *world, struct appearance_path *path,
                       struct atom *atom, GError **error)
{
    g_autofree char *hinted_id = world_get_atom(world, path->atom, atom) ? format_atom_id(world, path->atom) : nullptr;
    if (g_strcmp0(hinted_id, identity->owner_id) == 0)
        return true;
    if (!world_find_sprite(world, identity->owner_id, path, error))
        return false;
    g_autofree char *id = format_atom_id(world, path->atom);
    return (strcmp(id, identity->owner_id) == 0 && world_get_atom(world, path->atom, atom)) ||
           error_set(error, "there is no %s in this frame", identity->owner_id);
}

bool child_identity_find(const struct child_identity *identity, const struct world *world, struct appearance_path *path,
                         GError **error)
{
    struct appearance_path found = {.atom = path->atom};
    struct atom atom;
    if (!find_owner(identity, world, &found, &atom, error))
        return false;
    const struct appearance *appearance = atom.appearance;
    for (found.depth = 0; found.depth < identity->lists->len; found.depth++) {
        const struct sibling_list *original = identity->lists->pdata[found.depth];
        const struct appearance_list *children = get_children(appearance, original->step.list);
        g_autofree struct sibling_list *current = children ? create_sibling_list(children, original->step) : nullptr;
        uint32_t index = current ? find_same_child(original, current) : NO_CHILD;
        if (current && index == NO_CHILD)
            index = find_changed_child(original, current);
        if (index == NO_CHILD)
            return error_set(error, "%s has no %s in this frame", identity->owner_id, identity->description);
        found.steps[found.depth] = (struct appearance_path_step){original->step.list, index};
        appearance = children->items[index];
    }
    found.component = identity->component;
    *path = found;
    return true;
}
