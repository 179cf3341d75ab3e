#include "engine/render_list/sort/ground_bounds.h"

#include "engine/render_list/inherited_style.h"
#include "engine/render_list/render_targets.h"
#include "engine/world/viewpoint.h"

bool is_sorted_by_position(const struct render_list *list, sprite_id sprite)
{
    if (list->world->settings.map.format == MAP_TOPDOWN)
        return false;
    /* All members of a KEEP_TOGETHER group have the same ground box. */
    const group_id container = render_list_get_container(list, sprite);
    const struct sub_plane sub = render_list_get_sub_plane(list, sprite);
    return !sub.hud && !sub.topdown && (container == NO_GROUP || list->groups[container].kind == GROUP_PLANE_MASTER) &&
           list->sprites[sprite].removal_cause != CAUSE_PLANE_MASTER;
}

/* Returns the screen offset by which pixel_x and pixel_y move the ground of `sprite`. Only on a side
 * map do those of children count. */
static struct pixel_offset get_ground_offset(const struct render_list *list, sprite_id sprite)
{
    const struct settings *settings = &list->world->settings;
    if (settings->map.format != MAP_SIDE || !list_has_byond_rules(list))
        sprite = render_list_get_root(list, sprite)->sprite;
    struct pixel_offset sum = {};
    for (; sprite != NO_SPRITE; sprite = list->sprites[sprite].parent) {
        sum.x += list->sprites[sprite].appearance->pixel_x;
        sum.y += list->sprites[sprite].appearance->pixel_y;
    }
    return viewpoint_transform_offset(settings, sum.x, sum.y);
}

struct ground_bounds ground_bounds_compute(const struct render_list *list, sprite_id sprite)
{
    const struct settings *settings = &list->world->settings;
    const struct root_sprite *root = render_list_get_root(list, sprite);
    const struct atom *atom = &root->atom;
    const struct sprite *root_sprite = &list->sprites[root->sprite];
    double width = atom->bounds[0] ? atom->bounds[0] : settings->map.icon_size[0];
    const double depth = atom->bounds[1] ? atom->bounds[1] : settings->map.icon_size[1];
    if (settings->map.format == MAP_ISOMETRIC && !atom->bounds[0] && root_sprite->cel)
        width = MAX(width, root_sprite->cel->width);
    /* The anchor may be the icon's top; the fractional part of y is the same for either anchor. */
    const struct rect box = settings_get_atom_box(settings, atom, root_sprite->cel);
    const struct point corner = viewpoint_rotate_corner(settings, (struct point){box.x0, box.y1});
    const double left_offset = corner.x - box.x0, bottom_offset = corner.y - fixed_floor_to_int(atom->y);
    const struct pixel_offset offset = get_ground_offset(list, sprite);
    const double left = fixed_to_double(atom->x) + left_offset + atom->bound_offset[0] + offset.x;
    const double near = fixed_to_double(atom->y) + bottom_offset - atom->bound_offset[1] - offset.y;
    return (struct ground_bounds){left, left + width, near - depth, near,
                                  render_list_get_sub_plane(list, sprite).layer};
}

static int get_sign(double difference)
{
    return (difference > 0) - (difference < 0);
}

/* Returns -1 if range a lies entirely before range b, 1 if it lies entirely after, and 0 if they
 * overlap. */
static int compare_ranges(double a_start, double a_end, double b_start, double b_end)
{
    return (b_end <= a_start) - (a_end <= b_start);
}

/* Compares along the diamond axis that `slope` selects. The ground is a 2:1 diamond as wide as the
 * box, with its near vertex on the box's near edge. */
static int compare_diagonal(const struct ground_bounds *a, const struct ground_bounds *b, double slope)
{
    const double a_end = a->near + slope * (a->left + a->right) / 2;
    const double b_end = b->near + slope * (b->left + b->right) / 2;
    return compare_ranges(a_end - (a->right - a->left) / 2, a_end, b_end - (b->right - b->left) / 2, b_end);
}

static int compare_ground_depth(enum map_format format, const struct ground_bounds *a, const struct ground_bounds *b)
{
    if (format == MAP_SIDE)
        return compare_ranges(a->far, a->near, b->far, b->near);
    const int down_right = compare_diagonal(a, b, 0.5), down_left = compare_diagonal(a, b, -0.5);
    if (down_right * down_left >= 0)
        return get_sign(down_right + down_left);
    /* The boxes are side by side, so their near edges determine the order. */
    return get_sign(a->near - b->near);
}

enum depth_rule ground_bounds_compare(enum map_format format, const struct ground_bounds *a,
                                      const struct ground_bounds *b, int *order)
{
    const struct {
        enum depth_rule depth_rule;
        int order;
    } rules[] = {
        {DEPTH_RULE_DISJOINT, compare_ground_depth(format, a, b)},
        {DEPTH_RULE_LAYER, get_sign(a->layer - b->layer)},
        {DEPTH_RULE_NEAR_EDGE, get_sign(a->near - b->near)},
        {DEPTH_RULE_CENTER, get_sign(a->left + a->right - (b->left + b->right))},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        *order = rules[i].order;
        if (*order != 0)
            return rules[i].depth_rule;
    }
    return a->left == b->left && a->far == b->far ? DEPTH_RULE_SAME_BOUNDS : DEPTH_RULE_NONE;
}

static struct rect get_icon_bounds(const struct render_list *list, sprite_id id)
{
    const struct sprite *sprite = &list->sprites[id];
    struct rect box = sprite->removal_cause == CAUSE_NONE ? sprite->box : (struct rect){};
    for (sprite_id attachment = render_list_get_next_attachment(list, id, id); attachment != NO_SPRITE;
         attachment = render_list_get_next_attachment(list, id, attachment))
        if (list->sprites[attachment].removal_cause == CAUSE_NONE)
            box = rect_union(box, list->sprites[attachment].box);
    return style_transform_bounds(sprite->style.transform, box, sprite->box);
}

struct rect sprite_get_drawn_bounds(const struct render_list *list, sprite_id sprite)
{
    if (sprite_is_offscreen_only(&list->sprites[sprite]))
        return (struct rect){};
    const group_id owned_group = render_list_get_owned_group(list, sprite);
    if (owned_group == NO_GROUP)
        return get_icon_bounds(list, sprite);
    const struct sprite_group *group = &list->groups[owned_group];
    struct rect box = {};
    for (uint32_t i = 0; i < group->members.count; i++) {
        const sprite_id member = group->members.items[i];
        box = rect_union(box, member == sprite ? get_icon_bounds(list, member) : sprite_get_drawn_bounds(list, member));
    }
    return style_transform_bounds(group->style.transform, box, list->sprites[sprite].box);
}
