#include "engine/render_list/sprite_lookup.h"

#include "engine/render_list/float_trace.h"
#include "engine/render_list/sprite_counter.h"

#include <string.h>

static bool is_atom(const struct sprite *sprite)
{
    return sprite->role != ROLE_UNDERLAY && sprite->role != ROLE_OVERLAY;
}

static enum sprite_component get_component(const struct sprite *sprite)
{
    if (!sprite_is_attachment(sprite))
        return COMPONENT_ALL;
    return sprite->role == ROLE_MAPTEXT ? COMPONENT_MAPTEXT : COMPONENT_PARTICLES;
}

void render_list_get_path(const struct render_list *list, sprite_id id, struct appearance_path *path)
{
    path->atom = list->sprites[id].atom;
    path->component = get_component(&list->sprites[id]);
    if (path->component != COMPONENT_ALL)
        id = list->sprites[id].parent;
    /* The steps are found innermost first, so they are stored from the end and then moved to the start. */
    uint32_t start = LIMIT_NESTING;
    for (; !is_atom(&list->sprites[id]); id = list->sprites[id].parent)
        path->steps[--start] = (struct appearance_path_step){.list = list->sprites[id].role == ROLE_OVERLAY,
                                                             .index = list->sprites[id].sibling_index};
    path->depth = LIMIT_NESTING - start;
    memmove(path->steps, path->steps + start, path->depth * sizeof *path->steps);
}

void render_list_format_id(const struct render_list *list, sprite_id sprite, GString *out)
{
    struct appearance_path path;
    render_list_get_path(list, sprite, &path);
    world_format_name(list->world, &path, out);
}

static bool matches_path(const struct render_list *list, sprite_id id, const struct appearance_path *path)
{
    const enum sprite_component component = get_component(&list->sprites[id]);
    if (component != (path->component == COMPONENT_ICON ? COMPONENT_ALL : path->component))
        return false;
    if (component != COMPONENT_ALL)
        id = list->sprites[id].parent;
    for (uint32_t depth = path->depth; depth-- > 0; id = list->sprites[id].parent)
        if (list->sprites[id].role != path->steps[depth].list ||
            list->sprites[id].sibling_index != path->steps[depth].index)
            return false;
    return is_atom(&list->sprites[id]);
}

sprite_id render_list_find_sprite(const struct render_list *list, const struct appearance_path *path, sprite_id start)
{
    for (sprite_id id = start; id < list->sprite_count; id++)
        if (list->sprites[id].atom == path->atom && matches_path(list, id, path))
            return id;
    return NO_SPRITE;
}

static bool may_have_multiple_instances(const struct render_list *list)
{
    for (sprite_id id = 0; id < list->sprite_count; id++)
        if (list->sprites[id].role == ROLE_IMAGE || list->sprites[id].role == ROLE_VIS ||
            render_list_get_root(list, id)->is_on_hud)
            return true;
    return false;
}

/* Returns a key that is equal for sprites with the same appearance path. `first_instances` must be
 * filled in for the sprite's owner. */
static guint64 compute_path_key(const sprite_id *first_instances, const struct sprite *sprite)
{
    if (sprite->role >= ROLE_IMAGE && sprite->role <= ROLE_ROOT)
        return sprite->atom;
    return ((guint64)first_instances[sprite->parent] + 1) << 32 | sprite->sibling_index << 3 | sprite->role;
}

static guint hash_key(gconstpointer key)
{
    return (guint)(*(const guint64 *)key * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

sprite_id *render_list_map_first_instances(const struct render_list *list)
{
    sprite_id *first_instances = g_new(sprite_id, list->sprite_count);
    for (sprite_id id = 0; id < list->sprite_count; id++)
        first_instances[id] = id;
    if (!may_have_multiple_instances(list))
        return first_instances;
    g_autofree guint64 *keys = g_new(guint64, list->sprite_count);
    g_autoptr(GHashTable) seen = g_hash_table_new(hash_key, g_int64_equal);
    for (sprite_id id = 0; id < list->sprite_count; id++) {
        keys[id] = compute_path_key(first_instances, &list->sprites[id]);
        const guint64 *existing_key = g_hash_table_lookup(seen, &keys[id]);
        if (existing_key)
            first_instances[id] = (sprite_id)(existing_key - keys);
        else
            g_hash_table_add(seen, &keys[id]);
    }
    return first_instances;
}

struct origin render_list_get_origin(const struct render_list *list, sprite_id sprite, enum var var)
{
    /* Resolving a path costs its depth. It is needed only if a flick or the source may supply the origin. */
    if (!is_atom(&list->sprites[sprite]) && var != VAR_ICON && var != VAR_ICON_STATE) {
        const struct origin *recorded = debug_info_get_origin(list->sprites[sprite].debug_info, var);
        if (recorded ? recorded->frame != ORIGIN_DEFERRED : !list->world->ops->get_origin)
            return recorded ? *recorded : (struct origin){};
    }
    struct appearance_path path;
    render_list_get_path(list, sprite, &path);
    return world_get_origin(list->world, &path, var);
}

sprite_id render_list_find_defining_sprite(const struct render_list *list, sprite_id id, enum var var)
{
    struct float_trace_step step;
    if (sprite_is_attachment(&list->sprites[id]))
        id = list->sprites[id].parent;
    if (var == VAR_LAYER)
        while (list->sprites[id].layer_provider != id)
            id = list->sprites[id].layer_provider;
    else if (var == VAR_PLANE)
        while (render_list_trace_float(list, id, VAR_PLANE, &step) && step.provider != NO_SPRITE &&
               list->sprites[step.provider].plane == list->sprites[id].plane)
            id = step.provider;
    else if (var == VAR_BLEND_MODE)
        while (list->sprites[id].appearance->blend_mode == BLEND_DEFAULT && list->sprites[id].parent != NO_SPRITE)
            id = list->sprites[id].parent;
    else if (var != VAR_NONE && var_get_scope(var) == SCOPE_ATOM)
        id = render_list_get_root(list, id)->sprite;
    return id;
}

bool render_list_set_limit_error(const struct render_list *list, sprite_id sprite, const char *message, int limit,
                                 GError **error)
{
    struct appearance_path path;
    render_list_get_path(list, sprite, &path);
    return set_frame_limit_error(list->world, &path, message, limit, error);
}
