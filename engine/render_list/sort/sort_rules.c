#include "engine/render_list/sort/sort_rules.h"

#include "engine/render_list/render_targets.h"
#include "engine/render_list/sort/ground_bounds.h"
#include "engine/render_list/sort/sort_key.h"

static const struct {
    const char *name;
    enum var var;
} rules[] = {
    [SORT_RULE_NONE] = {nullptr, VAR_NONE},
    [SORT_RULE_PLANE] = {"plane", VAR_PLANE},
    [SORT_RULE_SUB_PLANE] = {"sub-plane", VAR_LAYER},
    [SORT_RULE_POSITION] = {"position", VAR_Y},
    [SORT_RULE_LAYER] = {"layer", VAR_LAYER},
    [SORT_RULE_PRIORITY] = {"priority", VAR_PRIORITY},
    [SORT_RULE_PASS] = {"pass", VAR_NONE},
    [SORT_RULE_BASELINE] = {"baseline", VAR_Y},
    [SORT_RULE_NUMBER] = {"number", VAR_NUMBER},
    [SORT_RULE_MICRO_LAYER] = {"micro-layer", VAR_NONE},
    [SORT_RULE_FLOAT] = {"float", VAR_LAYER},
    [SORT_RULE_LIST_ORDER] = {"list-order", VAR_NONE},
    [SORT_RULE_DRAW_ORDER] = {"draw-order", VAR_NONE},
    [SORT_RULE_TIE] = {"tie", VAR_LAYER},
    [SORT_RULE_CYCLE] = {"cycle", VAR_LAYER},
};

const char *sort_rule_get_name(enum sort_rule rule)
{
    return rules[rule].name;
}

enum var sort_rule_get_var(enum sort_rule rule)
{
    return rules[rule].var;
}

/* Returns the child of the two sprites' lowest common ancestor whose subtree contains `sprite`, or
 * `sprite` if it is that ancestor. */
static sprite_id find_branch(const struct render_list *list, sprite_id sprite, sprite_id other)
{
    if (render_list_is_descendant(list, sprite, other))
        return sprite;
    while (!render_list_is_descendant(list, list->sprites[sprite].parent, other))
        sprite = list->sprites[sprite].parent;
    return sprite;
}

static void compare_within_root(const struct render_list *list, struct sort_comparison *comparison)
{
    const sprite_id earlier = find_branch(list, comparison->earlier, comparison->later);
    comparison->later = find_branch(list, comparison->later, comparison->earlier);
    comparison->earlier = earlier;
    const struct sprite *a = &list->sprites[earlier], *b = &list->sprites[comparison->later];
    const bool are_siblings = a->parent == b->parent && a->sibling_list_edge == b->sibling_list_edge;
    const bool floats_differ = a->declared_layer < 0 && b->declared_layer < 0 && a->declared_layer != b->declared_layer;
    comparison->rule = are_siblings && floats_differ ? SORT_RULE_FLOAT : SORT_RULE_LIST_ORDER;
    comparison->is_unverified = comparison->rule == SORT_RULE_LIST_ORDER && are_siblings && a->role == ROLE_UNDERLAY;
}

static bool is_hud_versus_effects(const struct render_list *list, const struct sort_comparison *comparison)
{
    const struct sub_plane a = render_list_get_sub_plane(list, comparison->earlier);
    const struct sub_plane b = render_list_get_sub_plane(list, comparison->later);
    const struct sub_plane *map = a.hud ? &b : &a;
    return a.hud != b.hud && a.background == b.background && (map->effects || map->topdown);
}

/* Updates `comparison` if position decided the order, taking precedence over the layer and the remaining key fields. */
static void compare_by_position(const struct render_list *list, bool matches_key_order,
                                struct sort_comparison *comparison)
{
    const struct sprite *earlier = &list->sprites[comparison->earlier], *later = &list->sprites[comparison->later];
    if (comparison->rule == SORT_RULE_PLANE || comparison->rule == SORT_RULE_SUB_PLANE ||
        sprite_is_attachment(earlier) || sprite_is_attachment(later) ||
        !is_sorted_by_position(list, comparison->earlier) || !is_sorted_by_position(list, comparison->later))
        return;
    const enum map_format format = list->world->settings.map.format;
    if (earlier->cycle_number && earlier->cycle_number == later->cycle_number) {
        comparison->rule = SORT_RULE_CYCLE;
        comparison->is_unverified = true;
        return;
    }
    const struct ground_bounds a = ground_bounds_compute(list, comparison->earlier),
                               b = ground_bounds_compute(list, comparison->later);
    int order;
    const enum depth_rule depth_rule = ground_bounds_compare(format, &a, &b, &order);
    const bool is_by_position = order < 0 && depth_rule != DEPTH_RULE_LAYER;
    if (!is_by_position && matches_key_order)
        return;
    comparison->rule = SORT_RULE_POSITION;
    comparison->depth_rule = is_by_position ? depth_rule : DEPTH_RULE_NONE;
    comparison->is_unverified = format == MAP_ISOMETRIC ||
                                render_list_get_root(list, comparison->earlier)->atom.appearance->pixel_y != 0 ||
                                render_list_get_root(list, comparison->later)->atom.appearance->pixel_y != 0;
}

struct sort_comparison render_list_compare_members(const struct render_list *list, sprite_id first, sprite_id second)
{
    const struct sort_key a = sort_key_compute(list, first), b = sort_key_compute(list, second);
    const bool first_is_later = list->sprites[first].draw_index > list->sprites[second].draw_index;
    struct sort_comparison comparison = {.rule = sort_key_find_deciding_rule(&a, &b),
                                         .earlier = first_is_later ? second : first,
                                         .later = first_is_later ? first : second,
                                         .first_is_later = first_is_later};
    const int key_order = sort_key_compare(&a, &b);
    const bool first_has_higher_key =
        key_order ? key_order > 0 : list->sprites[first].generation_index > list->sprites[second].generation_index;
    compare_by_position(list, first_has_higher_key == first_is_later, &comparison);
    if (comparison.rule != SORT_RULE_NONE)
        comparison.is_unverified |=
            comparison.rule == SORT_RULE_MICRO_LAYER ||
            (comparison.rule == SORT_RULE_SUB_PLANE && is_hud_versus_effects(list, &comparison));
    else if (list->sprites[first].root == list->sprites[second].root)
        compare_within_root(list, &comparison);
    else
        comparison.rule = list_has_byond_rules(list) ? SORT_RULE_TIE : SORT_RULE_DRAW_ORDER;
    comparison.is_unverified &= list_has_byond_rules(list);
    return comparison;
}

/* One of the groups in which a sprite is sorted, from its own group outward. */
struct sort_ancestor {
    group_id group;
    sprite_id member; /* the member that represents the sprite in that group */
    sprite_id via;    /* the last group or render source reader on the path, or NO_SPRITE */
};

static sprite_id find_first_reader(const struct render_list *list, sprite_id target)
{
    for (uint32_t i = 0; i < list->draw_order.count; i++)
        if (list->sprites[list->draw_order.items[i]].render_source == target)
            return list->draw_order.items[i];
    return NO_SPRITE;
}

/* An icon is sorted in its own group first, and that group in its container afterwards. */
static GArray *collect_sort_ancestors(const struct render_list *list, sprite_id id)
{
    GArray *ancestors = g_array_new(FALSE, FALSE, sizeof(struct sort_ancestor));
    struct sort_ancestor current = {list->sprites[id].group, id, NO_SPRITE};
    while (current.member != NO_SPRITE) {
        const bool is_inner = current.group != NO_GROUP && list->groups[current.group].owner == current.member;
        if (!is_inner && sprite_is_offscreen_only(&list->sprites[current.member])) {
            current.member = current.via = find_first_reader(list, current.member);
            current.group = current.member == NO_SPRITE ? NO_GROUP : list->sprites[current.member].group;
            continue;
        }
        g_array_append_val(ancestors, current);
        if (current.group == NO_GROUP)
            break;
        const struct sprite_group *group = &list->groups[current.group];
        const bool provides_sort_key = group->kind == GROUP_KEEP_TOGETHER && group->owner != id;
        current = (struct sort_ancestor){group->parent, group->owner, provides_sort_key ? group->owner : current.via};
    }
    return ancestors;
}

static bool find_common_group(const struct render_list *list, const sprite_id sprites[static 2],
                              struct sort_ancestor ancestors[static 2])
{
    g_autoptr(GArray) first = collect_sort_ancestors(list, sprites[0]);
    g_autoptr(GArray) second = collect_sort_ancestors(list, sprites[1]);
    for (guint i = 0; i < first->len; i++)
        for (guint j = 0; j < second->len; j++) {
            ancestors[0] = g_array_index(first, struct sort_ancestor, i);
            ancestors[1] = g_array_index(second, struct sort_ancestor, j);
            if (ancestors[0].group == ancestors[1].group)
                return ancestors[0].member != ancestors[1].member &&
                       (ancestors[0].group == NO_GROUP ||
                        list->groups[ancestors[0].group].kind == GROUP_KEEP_TOGETHER ||
                        (list->groups[ancestors[0].group].owner != ancestors[0].member &&
                         list->groups[ancestors[0].group].owner != ancestors[1].member));
        }
    return false;
}

struct sort_comparison render_list_compare_sprites(const struct render_list *list, sprite_id first, sprite_id second,
                                                   sprite_id via[static 2])
{
    struct sort_ancestor ancestors[2] = {};
    if (!find_common_group(list, (const sprite_id[]){first, second}, ancestors))
        return (struct sort_comparison){SORT_RULE_NONE, .earlier = NO_SPRITE, .later = NO_SPRITE};
    via[0] = ancestors[0].via;
    via[1] = ancestors[1].via;
    return render_list_compare_members(list, ancestors[0].member, ancestors[1].member);
}
