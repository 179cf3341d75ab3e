#include "engine/render_list/inherited_style.h"

#include <math.h>

/* A tint's `multiply` stores the product of the alphas even when its matrix already includes it. */
static struct tint get_appearance_tint(struct arena *arena, const struct appearance *appearance)
{
    const uint32_t alpha = (uint32_t)appearance->alpha << 24;
    if (!appearance->color || !appearance->color->matrix)
        return (struct tint){nullptr,
                             ((appearance->color ? appearance->color->rgb : COLOR_WHITE) & ~ALPHA_BITS) | alpha};
    const struct tint tint = {appearance->color->matrix, ~ALPHA_BITS | alpha};
    if (tint.multiply == COLOR_WHITE)
        return tint;
    const struct color_matrix alpha_matrix = color_matrix_from_color(tint.multiply);
    const struct color_matrix product = color_matrix_multiply(tint.matrix, &alpha_matrix);
    return (struct tint){arena_memdup(arena, &product, sizeof product), tint.multiply};
}

struct color_matrix *color_matrix_copy_preserving_alpha(struct arena *arena, const struct color_matrix *matrix)
{
    struct color_matrix *copy = arena_memdup(arena, matrix, sizeof *copy);
    for (size_t row = 0; row < G_N_ELEMENTS(copy->m); row++)
        copy->m[row][MATRIX_ALPHA] = row == MATRIX_ALPHA ? 1 : 0;
    return copy;
}

static struct tint reset_tint(struct arena *arena, struct tint tint, int32_t flags)
{
    if (flags & RESET_COLOR)
        tint = (struct tint){nullptr, tint.multiply | ~ALPHA_BITS};
    if (!(flags & RESET_ALPHA))
        return tint;
    tint.multiply |= ALPHA_BITS;
    if (tint.matrix)
        tint.matrix = color_matrix_copy_preserving_alpha(arena, tint.matrix);
    return tint;
}

struct tint tint_combine(struct arena *arena, struct tint first, struct tint second)
{
    if (!second.matrix && second.multiply == COLOR_WHITE)
        return first;
    struct tint tint = {nullptr, color_multiply(first.multiply, second.multiply)};
    if (first.matrix || second.matrix) {
        const struct color_matrix a = first.matrix ? *first.matrix : color_matrix_from_color(first.multiply);
        const struct color_matrix b = second.matrix ? *second.matrix : color_matrix_from_color(second.multiply);
        const struct color_matrix product = color_matrix_multiply(&a, &b);
        tint.matrix = arena_memdup(arena, &product, sizeof product);
    }
    return tint;
}

bool tint_is_fully_transparent(const struct tint *tint)
{
    if (!tint->matrix)
        return color_get_alpha(tint->multiply) == 0;
    for (size_t row = 0; row < G_N_ELEMENTS(tint->matrix->m); row++)
        if (tint->matrix->m[row][MATRIX_ALPHA] > 0)
            return false;
    return true;
}

struct float_pair render_list_get_size_factors(const struct render_list *list, sprite_id id)
{
    const struct sprite *sprite = &list->sprites[id];
    const struct float_pair *size = sprite->appearance->size;
    if (!size)
        return (struct float_pair){1, 1};
    return (struct float_pair){size->x / (float)MAX(rect_get_width(sprite->box), 1),
                               size->y / (float)MAX(rect_get_height(sprite->box), 1)};
}

/* Makes a right angle exact. */
static double snap_to_integer(double number)
{
    return fabs(number - round(number)) < 1e-9 ? round(number) : number;
}

const struct affine *render_list_get_own_transform(const struct render_list *list, sprite_id id, struct affine *storage)
{
    const struct sprite *sprite = &list->sprites[id];
    const struct appearance *appearance = sprite->appearance;
    if (!appearance_has_geometry(appearance))
        return appearance->transform;
    const double width = MAX(rect_get_width(sprite->box), 1), height = MAX(rect_get_height(sprite->box), 1);
    const struct float_pair scale = appearance->scale ? *appearance->scale : (struct float_pair){1, 1};
    const double scaled_width = (appearance->size ? appearance->size->x : width) * scale.x;
    const double scaled_height = (appearance->size ? appearance->size->y : height) * scale.y;
    const double x_factor = (appearance->flip & FLIP_X ? -scaled_width : scaled_width) / width;
    const double y_factor = (appearance->flip & FLIP_Y ? -scaled_height : scaled_height) / height;
    const double angle = appearance->rotation * G_PI / 180;
    const double sine = snap_to_integer(sin(angle)), cosine = snap_to_integer(cos(angle));
    *storage = (struct affine){x_factor * cosine, y_factor * sine, 0, -x_factor * sine, y_factor * cosine, 0};
    if (appearance->transform)
        *storage = affine_multiply(storage, appearance->transform);
    /* Only a root on the map is positioned by the screen's anchor. */
    const bool is_anchored_at_top = list->world->settings.screen.anchor == ANCHOR_TOP_LEFT &&
                                    sprite->parent == NO_SPRITE && !render_list_get_root(list, id)->is_on_hud;
    storage->c += (scaled_width - width) / 2;
    storage->f += (is_anchored_at_top ? height - scaled_height : scaled_height - height) / 2;
    return affine_is_identity(storage) ? nullptr : storage;
}

struct rect render_list_get_clip(const struct render_list *list, sprite_id id)
{
    const struct rect clip = *list->sprites[id].appearance->clip;
    const group_id container = render_list_get_container(list, id);
    if (container == NO_GROUP || list->groups[container].kind != GROUP_KEEP_TOGETHER)
        return clip;
    const struct rect owner_box = list->sprites[list->groups[container].owner].box;
    return rect_translate(clip, owner_box.x0, owner_box.y0);
}

sprite_id render_list_find_clipping_sprite(const struct render_list *list, sprite_id id, sprite_id owner)
{
    for (; id != NO_SPRITE && id != owner; id = list->sprites[id].parent)
        if (list->sprites[id].appearance->clip)
            return id;
    return NO_SPRITE;
}

static struct inherited_style combine_styles(const struct render_list *list, sprite_id id,
                                             const struct inherited_style *inherited)
{
    struct arena *arena = list->arena;
    const struct appearance *appearance = list->sprites[id].appearance;
    struct affine storage;
    const struct affine *transform = render_list_get_own_transform(list, id, &storage);
    const bool has_geometry = transform == &storage;
    if (has_geometry)
        transform = arena_memdup(arena, &storage, sizeof storage);
    const int32_t flags = appearance->appearance_flags;
    struct inherited_style style = {
        .tint = tint_combine(arena, get_appearance_tint(arena, appearance), reset_tint(arena, inherited->tint, flags)),
        .transform = transform,
        .blend = appearance->blend_mode == BLEND_DEFAULT ? inherited->blend : (enum blend_mode)appearance->blend_mode,
        .uses_nearest_sampling = has_geometry || (flags & PIXEL_SCALE)};
    if (!inherited->transform || (flags & RESET_TRANSFORM))
        return style;
    style.uses_nearest_sampling |= inherited->uses_nearest_sampling;
    style.transform = inherited->transform;
    if (transform) {
        const struct affine product = affine_multiply(transform, inherited->transform);
        style.transform = arena_memdup(arena, &product, sizeof product);
    }
    return style;
}

/* The vars of a group's owner apply to the composited group instead of to the members. */
static sprite_id get_style_parent(const struct render_list *list, sprite_id sprite, group_id container)
{
    const sprite_id parent = list->sprites[sprite].parent;
    return container != NO_GROUP && list->groups[container].owner == parent ? NO_SPRITE : parent;
}

/* A sprite that exits a group inherits as if the groups that it exited did not exist. */
static struct inherited_style resolve_style_in_container(const struct render_list *list, sprite_id sprite,
                                                         group_id container)
{
    const sprite_id parent = get_style_parent(list, sprite, container);
    struct inherited_style inherited = STYLE_DEFAULT;
    if (parent != NO_SPRITE && render_list_get_container(list, parent) != container) {
        inherited = resolve_style_in_container(list, parent, container);
    } else if (parent != NO_SPRITE) {
        inherited = *render_list_get_outer_style(list, parent);
    }
    return combine_styles(list, sprite, &inherited);
}

struct inherited_style style_resolve(const struct render_list *list, sprite_id sprite)
{
    const struct sprite *entry = &list->sprites[sprite];
    const struct appearance *appearance = entry->appearance;
    /* Fast path: most sprites are roots with the default style. */
    if (entry->parent == NO_SPRITE && !appearance->color && appearance->alpha == 255 && !appearance->transform &&
        !appearance_has_geometry(appearance) && appearance->blend_mode == BLEND_DEFAULT)
        return STYLE_DEFAULT;
    return resolve_style_in_container(list, sprite, render_list_get_container(list, sprite));
}

sprite_id style_find_ancestor(const struct render_list *list, sprite_id sprite, group_id container,
                              enum appearance_flag reset_flag)
{
    if (list->sprites[sprite].appearance->appearance_flags & (int32_t)reset_flag)
        return NO_SPRITE;
    return get_style_parent(list, sprite, container);
}

struct affine style_get_screen_transform(const struct affine *transform, struct rect pivot)
{
    const struct affine *t = transform;
    const double x = (pivot.x0 + pivot.x1) / 2.0, y = (pivot.y0 + pivot.y1) / 2.0;
    const struct affine to_center = {1, 0, -x, 0, 1, -y};
    const struct affine y_down_transform = {t->a, -t->b, t->c + x, -t->d, t->e, y - t->f};
    return affine_multiply(&to_center, &y_down_transform);
}

struct rect style_transform_bounds(const struct affine *transform, struct rect box, struct rect pivot)
{
    if (!transform || rect_is_empty(box))
        return box;
    const struct affine screen_transform = style_get_screen_transform(transform, pivot);
    return affine_transform_bounds(&screen_transform, box);
}

static void inherit_dir(struct cel_selector *selector, const struct cel_selector *owner)
{
    selector->dir = owner->dir;
    selector->cardinal_dir = owner->cardinal_dir;
}

static struct cel_selector inherit_as_overlay(const struct appearance *appearance, const struct cel_selector *owner)
{
    struct cel_selector selector = cel_selector_from_appearance(appearance, owner->is_moving);
    if (!appearance->dir)
        inherit_dir(&selector, owner);
    if (!appearance->icon && appearance->icon_state)
        selector.icon = owner->icon;
    /* An icon without a state, such as clothing, inherits its owner's state if it has a state of
     * that name. */
    if (appearance->icon && !appearance->icon_state && owner->state &&
        icon_find_state(appearance->icon, owner->state, selector.is_moving)) {
        selector.state = owner->state;
        selector.state_start_ds = owner->state_start_ds;
    }
    return selector;
}

static struct cel_selector inherit_as_visual_content(const struct appearance *appearance,
                                                     const struct cel_selector *owner)
{
    const int movement_inheriting_flags = VIS_INHERIT_ICON | VIS_INHERIT_ICON_STATE | VIS_INHERIT_DIR | VIS_INHERIT_ID;
    struct cel_selector selector = cel_selector_from_appearance(
        appearance, owner->is_moving && (appearance->vis_flags & movement_inheriting_flags));
    if (appearance->vis_flags & VIS_INHERIT_ICON) {
        selector.icon = owner->icon;
        selector.rect = owner->rect;
    }
    if (appearance->vis_flags & VIS_INHERIT_ICON_STATE) {
        selector.state = owner->state;
        selector.state_start_ds = owner->state_start_ds;
    }
    if (appearance->vis_flags & VIS_INHERIT_DIR)
        inherit_dir(&selector, owner);
    return selector;
}

struct cel_selector cel_selector_inherit(const struct appearance *appearance, enum sprite_role role,
                                         const struct cel_selector *owner)
{
    struct cel_selector selector =
        role == ROLE_VIS ? inherit_as_visual_content(appearance, owner) : inherit_as_overlay(appearance, owner);
    selector.tile_size = owner->tile_size;
    return selector;
}

struct cel_selector cel_selector_from_root(const struct settings *settings, const struct appearance *appearance,
                                           bool is_moving)
{
    /* Modifying the result would copy it, which stalls on the stores that built it. */
    if (!settings->map.has_tiled_icons)
        return cel_selector_from_appearance(appearance, is_moving);
    struct cel_selector selector = cel_selector_from_appearance(appearance, is_moving);
    selector.tile_size = settings_get_icon_tile_size(settings);
    return selector;
}

struct cel_selector render_list_get_cel_selector(const struct render_list *list, sprite_id id)
{
    const struct sprite *sprite = &list->sprites[id];
    if (sprite->parent == NO_SPRITE)
        return cel_selector_from_root(&list->world->settings, sprite->appearance,
                                      render_list_get_root(list, id)->atom.flags & ATOM_MOVING);
    const struct cel_selector owner = render_list_get_cel_selector(list, sprite->parent);
    return cel_selector_inherit(sprite->appearance, sprite->role, &owner);
}
