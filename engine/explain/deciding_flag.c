#include "engine/explain/deciding_flag.h"

static const struct deciding_flag FLAGS[VAR_COUNT] = {
    [VAR_PLANE] = {"VIS_INHERIT_PLANE", VAR_VIS_FLAGS, VIS_INHERIT_PLANE},
    [VAR_LAYER] = {"VIS_INHERIT_LAYER", VAR_VIS_FLAGS, VIS_INHERIT_LAYER},
    [VAR_ICON] = {"VIS_INHERIT_ICON", VAR_VIS_FLAGS, VIS_INHERIT_ICON},
    [VAR_ICON_STATE] = {"VIS_INHERIT_ICON_STATE", VAR_VIS_FLAGS, VIS_INHERIT_ICON_STATE},
    [VAR_DIR] = {"VIS_INHERIT_DIR", VAR_VIS_FLAGS, VIS_INHERIT_DIR},
    [VAR_COLOR] = {"RESET_COLOR", VAR_APPEARANCE_FLAGS, RESET_COLOR},
    [VAR_ALPHA] = {"RESET_ALPHA", VAR_APPEARANCE_FLAGS, RESET_ALPHA},
    [VAR_TRANSFORM] = {"RESET_TRANSFORM", VAR_APPEARANCE_FLAGS, RESET_TRANSFORM},
};

static bool replaces_own_value(const struct render_list *list, sprite_id id, enum var var)
{
    const struct sprite *sprite = &list->sprites[id];
    const struct appearance *own = sprite->appearance;
    if (var == VAR_PLANE)
        return own->plane != FLOAT_PLANE && own->plane != sprite->plane;
    if (var == VAR_LAYER)
        return own->layer >= 0 && own->layer != sprite->layer && debug_info_get_origin(sprite->debug_info, VAR_LAYER);
    const struct cel_selector selector = render_list_get_cel_selector(list, id);
    if (var == VAR_ICON)
        return own->icon && own->icon != selector.icon;
    if (var == VAR_ICON_STATE)
        return own->icon_state && own->icon_state != selector.state;
    return own->dir && own->dir != DIR_SOUTH && own->dir != selector.dir;
}

static bool has_value_to_inherit(const struct render_list *list, sprite_id id, enum var var)
{
    const sprite_id owner = list->sprites[id].parent;
    const group_id container = render_list_get_container(list, id);
    /* The style of a group applies after its members are drawn, whatever their flags. */
    if (container != NO_GROUP && list->groups[container].owner == owner)
        return false;
    const struct inherited_style *style = render_list_get_outer_style(list, owner);
    if (var == VAR_TRANSFORM)
        return style->transform != nullptr;
    if (var == VAR_ALPHA)
        return color_get_alpha(style->tint.multiply) < 255;
    return style->tint.matrix || (style->tint.multiply & RGB_BITS) != RGB_BITS;
}

const struct deciding_flag *deciding_flag_find(const struct render_list *list, sprite_id id, enum var var)
{
    const struct sprite *sprite = &list->sprites[id];
    const struct deciding_flag *flag = &FLAGS[var];
    if (!flag->name || sprite->parent == NO_SPRITE || sprite->is_culled)
        return nullptr;
    const bool decides =
        flag->flags_var == VAR_VIS_FLAGS
            ? sprite->role == ROLE_VIS && sprite->appearance->vis_flags & flag->bit && replaces_own_value(list, id, var)
            : sprite->appearance->appearance_flags & flag->bit && has_value_to_inherit(list, id, var);
    return decides ? flag : nullptr;
}
