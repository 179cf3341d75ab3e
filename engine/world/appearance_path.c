#include "engine/world/appearance_path.h"

#include "engine/world/animation/animation.h"

const char *child_list_get_name(enum child_list list)
{
    static const char *const names[] = {"underlay", "overlay", "image", "vis"};
    return names[list];
}

const char *sprite_component_get_name(enum sprite_component component)
{
    static const char *const names[] = {nullptr, "icon", "maptext", "particles"};
    return names[component];
}

static const struct appearance_list *get_child_list(const struct appearance *appearance,
                                                    struct appearance_path_step step)
{
    return step.list == CHILD_UNDERLAYS ? appearance->underlays : appearance->overlays;
}

/* An appearance with its debug info. */
struct appearance_node {
    const struct appearance *appearance;
    const struct debug_info *debug_info;
};

static bool descend_to_child(struct appearance_node *node, struct appearance_path_step step)
{
    const struct appearance_list *list = get_child_list(node->appearance, step);
    if (!list || step.index >= list->count)
        return false;
    *node = (struct appearance_node){list->items[step.index],
                                     debug_info_get_child(node->debug_info, step.list, step.index)};
    return true;
}

bool appearance_path_resolve(const struct appearance_path *path, const struct atom *atom,
                             const struct appearance **appearance, const struct debug_info **debug_info)
{
    struct appearance_node node = {atom->appearance, atom->debug_info};
    for (uint32_t i = 0; i < path->depth; i++)
        if (!descend_to_child(&node, path->steps[i]))
            return false;
    if (appearance)
        *appearance = node.appearance;
    if (debug_info)
        *debug_info = node.debug_info;
    return true;
}

/* Returns a copy of `owner` with `leaf` at the end of the first `depth` of `steps`. */
static struct appearance_node replace_descendant(struct intern_pool *pool, struct appearance_node owner,
                                                 const struct appearance_path_step *steps, uint32_t depth,
                                                 struct appearance_node leaf)
{
    if (depth == 0)
        return leaf;
    const struct appearance_path_step step = *steps;
    struct appearance_node child = owner;
    descend_to_child(&child, step);
    child = replace_descendant(pool, child, steps + 1, depth - 1, leaf);
    const struct appearance_list *list = get_child_list(owner.appearance, step);
    g_autofree const struct appearance **appearances = g_new(const struct appearance *, list->count);
    g_autofree const struct debug_info **debug_infos = g_new(const struct debug_info *, list->count);
    for (uint32_t i = 0; i < list->count; i++) {
        appearances[i] = i == step.index ? child.appearance : list->items[i];
        debug_infos[i] = i == step.index ? child.debug_info : debug_info_get_child(owner.debug_info, step.list, i);
    }
    struct appearance appearance = *owner.appearance;
    *(step.list == CHILD_UNDERLAYS ? &appearance.underlays : &appearance.overlays) =
        appearance_list_intern(pool, appearances, list->count);
    return (struct appearance_node){
        appearance_intern(pool, &appearance),
        debug_info_set_children(pool, owner.debug_info, step.list, debug_infos, list->count)};
}

void appearance_path_replace(struct intern_pool *pool, const struct appearance_path *path, struct atom *atom,
                             const struct appearance *appearance, const struct debug_info *debug_info)
{
    const struct appearance_node root =
        replace_descendant(pool, (struct appearance_node){atom->appearance, atom->debug_info}, path->steps, path->depth,
                           (struct appearance_node){appearance, debug_info});
    atom->appearance = root.appearance;
    atom->debug_info = root.debug_info;
}

void appearance_path_update(struct intern_pool *pool, const struct appearance_path *path, struct atom *atom,
                            const struct appearance *appearance, const struct var_set *changed_vars,
                            const struct origin *origin)
{
    const struct debug_info *debug_info = nullptr;
    appearance_path_resolve(path, atom, nullptr, &debug_info);
    struct appearance updated = *appearance;
    updated.animation = animation_release_vars(pool, appearance->animation, changed_vars, true);
    appearance_path_replace(pool, path, atom, appearance_intern(pool, &updated),
                            debug_info_set_origin(pool, debug_info, changed_vars, origin));
}

bool appearance_path_assign_var(const struct var_context *context, const struct settings *settings,
                                const struct appearance_path *path, struct atom *atom, enum var var,
                                const struct document_value *value, const struct origin *origin, GError **error)
{
    const struct appearance *previous = nullptr;
    if (!appearance_path_resolve(path, atom, &previous, nullptr))
        return error_set_at(error, value->location, "that underlay or overlay does not exist");
    struct appearance appearance = *previous;
    struct settings settings_copy = *settings;
    const struct var_target target = {&appearance, path->depth ? nullptr : atom, &settings_copy};
    struct var_set changed_vars = {};
    if (!var_assign(context, &target, var, value, &changed_vars, error))
        return false;
    appearance_path_update(context->pool, path, atom, &appearance, &changed_vars, origin);
    return true;
}
