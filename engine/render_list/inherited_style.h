/* Inheritance of color, alpha, transform, blend mode and cel selector through the sprite tree. */
#pragma once

#include "engine/render_list/render_list.h"

#define STYLE_DEFAULT ((struct inherited_style){.tint = {.multiply = COLOR_WHITE}, .blend = BLEND_OVERLAY})

/* Returns the style with which `sprite`, or the group that it owns, is drawn in its container. The
 * styles of its ancestors must already be resolved. */
struct inherited_style style_resolve(const struct render_list *list, sprite_id sprite);

/* Converts a BYOND `transform`, which has y up and acts about the center of `pivot`, to screen
 * pixels. */
struct affine style_get_screen_transform(const struct affine *transform, struct rect pivot);
/* Returns the bounds of `box` after a BYOND `transform`, which may be null, about the center of `pivot`. */
struct rect style_transform_bounds(const struct affine *transform, struct rect box, struct rect pivot);

/* Returns the next ancestor of `sprite` whose own vars affect what is drawn in `container`, or
 * NO_SPRITE. `reset_flag` is the RESET flag that stops this inheritance. */
sprite_id style_find_ancestor(const struct render_list *list, sprite_id sprite, group_id container,
                              enum appearance_flag reset_flag);

/* Returns the cel selector of `appearance` as a child with `role`, including the fields that it
 * inherits from `owner`. */
struct cel_selector cel_selector_inherit(const struct appearance *appearance, enum sprite_role role,
                                         const struct cel_selector *owner);

enum { MATRIX_ALPHA = 3 }; /* the row and column of alpha in a color matrix */

/* Returns a copy of `matrix`, allocated in `arena`, that leaves each pixel's alpha unchanged. */
struct color_matrix *color_matrix_copy_preserving_alpha(struct arena *arena, const struct color_matrix *matrix);

/* Returns the tint that applies `first` and then `second`. Any new matrix is allocated in
 * `arena`. */
struct tint tint_combine(struct arena *arena, struct tint first, struct tint second);
/* Returns whether `tint` makes every color transparent. */
bool tint_is_fully_transparent(const struct tint *tint);
/* Returns the selector of a root, which inherits nothing. */
struct cel_selector cel_selector_from_root(const struct settings *settings, const struct appearance *appearance,
                                           bool is_moving);

/* Returns whether the `color` var of `sprite` changes any color. */
static inline bool sprite_has_own_tint(const struct sprite *sprite)
{
    const struct color *color = sprite->appearance->color;
    return color && (color->matrix || color->rgb != COLOR_WHITE);
}

/* Returns the factors by which the `size` of sprite `id` scales its icon. */
struct float_pair render_list_get_size_factors(const struct render_list *list, sprite_id id);
/* Returns the `transform` of sprite `id` combined with its `size`, `scale`, `flip` and `rotation`, without those of its
 * ancestors. Null is the identity. The result may be stored in `storage`. */
const struct affine *render_list_get_own_transform(const struct render_list *list, sprite_id id,
                                                   struct affine *storage);

/* Returns the `clip` of sprite `id`, which must have one, in the coordinates of its container. A `clip` is in screen
 * pixels, or for a member of a KEEP_TOGETHER group relative to the top-left corner of the owner's icon. It also applies
 * to the sprite's descendants. */
struct rect render_list_get_clip(const struct render_list *list, sprite_id id);
/* Returns the nearest of `id` and its ancestors below `owner` that has a `clip`, or NO_SPRITE. `id` and `owner` may be
 * NO_SPRITE. */
sprite_id render_list_find_clipping_sprite(const struct render_list *list, sprite_id id, sprite_id owner);
