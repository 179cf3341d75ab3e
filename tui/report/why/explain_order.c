/* Writes a sentence for each sort rule, which names both sort keys and their origins. */
#include "engine/render_list/sort/ground_bounds.h"
#include "engine/render_list/sprite_lookup.h"
#include "tui/report/text/value_format.h"
#include "tui/report/why/explanation_writer.h"

/* The two sprites whose sort keys determined the order, and their display names. */
struct ordered_pair {
    sprite_id earlier, later;
    const char *earlier_name, *later_name;
};

static const struct sprite *get_sprite(const struct explanation_writer *writer, sprite_id sprite)
{
    return &writer->list->sprites[sprite];
}

static const struct root_sprite *get_root(const struct explanation_writer *writer, sprite_id sprite)
{
    return &writer->list->roots[get_sprite(writer, sprite)->root];
}

/* Formats the origin of `var`, which may be on a sprite from which `sprite` inherits it. */
static const char *format_var_source(struct explanation_writer *writer, sprite_id sprite, enum var var)
{
    const sprite_id defining_sprite = render_list_find_defining_sprite(writer->list, sprite, var);
    const char *origin = format_var_origin(writer, defining_sprite, var);
    return defining_sprite == sprite
               ? origin
               : format_fragment(writer, "from %s, %s", format_sprite_name(writer, defining_sprite), origin);
}

static const char *format_priority(struct explanation_writer *writer, sprite_id sprite)
{
    const struct root_sprite *root = get_root(writer, sprite);
    const char *derivation = root->atom.priority == PRIORITY_AUTO
                                 ? format_fragment(writer, "auto at y %d, ", fixed_floor_to_int(root->atom.y))
                                 : "";
    return format_fragment(writer, "priority %s (%s%s)", format_number(writer, (float)root->priority), derivation,
                           format_var_source(writer, sprite, VAR_PRIORITY));
}

const char *format_sort_key(struct explanation_writer *writer, sprite_id sprite, enum var var)
{
    if (var == VAR_PRIORITY)
        return format_priority(writer, sprite);
    const struct sprite *self = get_sprite(writer, sprite);
    return format_fragment(writer, "%s %s (%s)", var_get_name(var),
                           format_number(writer, var == VAR_PLANE ? (float)self->plane : self->layer),
                           format_var_source(writer, sprite, var));
}

static const char *format_same_plane(struct explanation_writer *writer, const struct ordered_pair *pair)
{
    return format_fragment(writer, "same plane (%d)", get_sprite(writer, pair->later)->plane);
}

static const char *format_same_layer(struct explanation_writer *writer, const struct ordered_pair *pair)
{
    if (writer->list->world->traits.has_draw_passes)
        return get_root(writer, pair->later)->atom.is_stopped ? "both have stopped updating" : "both are updating";
    return format_fragment(writer, "%s and layer (%s)", format_same_plane(writer, pair),
                           format_number(writer, get_sprite(writer, pair->later)->layer));
}

static const char *format_comparison(struct explanation_writer *writer, const struct ordered_pair *pair, enum var var)
{
    return format_fragment(writer, "%s's %s is above %s's %s", pair->later_name,
                           format_sort_key(writer, pair->later, var), pair->earlier_name,
                           format_sort_key(writer, pair->earlier, var));
}

static void write_plane(struct explanation_writer *writer, const struct ordered_pair *pair)
{
    write_sentence(writer, "%s. Planes sort before layers, so no layer can help.",
                   format_comparison(writer, pair, VAR_PLANE));
}

static const char *format_sub_plane(struct explanation_writer *writer, sprite_id sprite)
{
    const struct sub_plane sub_plane = render_list_get_sub_plane(writer->list, sprite);
    const char *location_text =
        sub_plane.hud
            ? format_fragment(writer, "on the HUD by %s",
                              format_var_with_origin(writer, get_root(writer, sprite)->sprite, VAR_SCREEN_LOC))
            : "on the map";
    return format_fragment(writer, "%s%s%s%s, at %s", location_text, sub_plane.background ? " in BACKGROUND_LAYER" : "",
                           sub_plane.topdown ? " in TOPDOWN_LAYER" : "", sub_plane.effects ? " in EFFECTS_LAYER" : "",
                           format_sort_key(writer, sprite, VAR_LAYER));
}

static void write_sub_plane(struct explanation_writer *writer, const struct ordered_pair *pair)
{
    const struct sub_plane earlier = render_list_get_sub_plane(writer->list, pair->earlier);
    const struct sub_plane later = render_list_get_sub_plane(writer->list, pair->later);
    const char *rule = earlier.background && !later.background ? "BACKGROUND_LAYER goes under the rest"
                       : later.hud && !earlier.hud             ? "The HUD goes over the map"
                       : later.topdown && !earlier.topdown     ? "TOPDOWN_LAYER goes over the map"
                                                               : "EFFECTS_LAYER goes over the rest";
    write_sentence(writer, "%s; %s is %s, and %s is %s. %s, whatever the layers.", format_same_plane(writer, pair),
                   pair->later_name, format_sub_plane(writer, pair->later), pair->earlier_name,
                   format_sub_plane(writer, pair->earlier), rule);
}

static void write_layer(struct explanation_writer *writer, const struct ordered_pair *pair)
{
    write_sentence(writer, "%s; %s.", format_same_plane(writer, pair), format_comparison(writer, pair, VAR_LAYER));
}

static void write_priority(struct explanation_writer *writer, const struct ordered_pair *pair)
{
    if (get_root(writer, pair->earlier)->priority == PRIORITY_NONE)
        write_sentence(writer, "%s; %s has %s and %s has none, and sprites with a priority are drawn later.",
                       format_same_layer(writer, pair), pair->later_name, format_priority(writer, pair->later),
                       pair->earlier_name);
    else
        write_sentence(writer, "%s; %s.", format_same_layer(writer, pair),
                       format_comparison(writer, pair, VAR_PRIORITY));
}

static void write_pass(struct explanation_writer *writer, const struct ordered_pair *pair)
{
    write_sentence(writer, "%s has stopped updating and %s has not, and the interpreter draws stopped objects first.",
                   pair->earlier_name, pair->later_name);
}

static const char *format_baseline(struct explanation_writer *writer, sprite_id sprite)
{
    const struct root_sprite *root = get_root(writer, sprite);
    return format_fragment(writer, "%s (%s)", format_number(writer, (float)root->baseline),
                           root->atom.priority == PRIORITY_AUTO
                               ? format_fragment(writer, "its y, %s", format_var_source(writer, sprite, VAR_Y))
                               : format_fragment(writer, "for fixed priority %d, %s", root->priority,
                                                 format_var_source(writer, sprite, VAR_PRIORITY)));
}

static void write_baseline(struct explanation_writer *writer, const struct ordered_pair *pair)
{
    write_sentence(writer, "%s; %s's baseline %s is nearer than %s's %s, and Sierra's order draws the nearer later.",
                   format_same_layer(writer, pair), pair->later_name, format_baseline(writer, pair->later),
                   pair->earlier_name, format_baseline(writer, pair->earlier));
}

static const char *format_object_number(struct explanation_writer *writer, sprite_id sprite)
{
    return format_fragment(writer, "number %s (%s)",
                           format_var_value(writer, get_root(writer, sprite)->sprite, VAR_NUMBER),
                           format_var_source(writer, sprite, VAR_NUMBER));
}

static void write_number(struct explanation_writer *writer, const struct ordered_pair *pair)
{
    const struct root_sprite *root = get_root(writer, pair->later);
    const bool is_sierra = writer->list->world->settings.map.depth_order == DEPTH_SIERRA;
    write_sentence(writer, "same %s and %s (%d); %s's %s is above %s's %s.",
                   writer->list->world->traits.has_draw_passes ? "pass" : "plane, layer",
                   is_sierra ? "baseline" : "priority", is_sierra ? root->baseline : root->priority, pair->later_name,
                   format_object_number(writer, pair->later), pair->earlier_name,
                   format_object_number(writer, pair->earlier));
}

static void write_micro_layer(struct explanation_writer *writer, const struct ordered_pair *pair)
{
    static const char *const STATES[] = {"is still and fits a tile", "is larger than a tile", "is moving"};
    write_sentence(writer,
                   "%s; %s %s, and %s %s. On one layer, moving atoms go over large ones, and those over "
                   "the rest.",
                   format_same_layer(writer, pair), pair->later_name,
                   STATES[get_root(writer, pair->later)->micro_layer], pair->earlier_name,
                   STATES[get_root(writer, pair->earlier)->micro_layer]);
}

static const char *format_declared_layer(struct explanation_writer *writer, sprite_id sprite)
{
    return format_fragment(writer, "layer %s (%s)", format_number(writer, get_sprite(writer, sprite)->declared_layer),
                           format_var_origin(writer, sprite, VAR_LAYER));
}

static void write_float(struct explanation_writer *writer, const struct ordered_pair *pair)
{
    write_sentence(writer, "both float on %s, and floaters sort by value: %s's %s is above %s's %s.",
                   format_sprite_name(writer, get_sprite(writer, pair->later)->parent), pair->later_name,
                   format_declared_layer(writer, pair->later), pair->earlier_name,
                   format_declared_layer(writer, pair->earlier));
}

/* Returns the name of the parent's list that contains `sprite`. */
static const char *get_child_list_name(const struct sprite *sprite)
{
    static const char *const LIST_NAMES[] = {[ROLE_UNDERLAY] = "underlays",
                                             [ROLE_OVERLAY] = "overlays",
                                             [ROLE_IMAGE] = "images",
                                             [ROLE_VIS] = "visual contents",
                                             [ROLE_MAPTEXT] = "maptext and particles",
                                             [ROLE_PARTICLES] = "particles"};
    return sprite->role == ROLE_VIS && sprite->appearance->vis_flags & VIS_UNDERLAY ? "VIS_UNDERLAY contents"
                                                                                    : LIST_NAMES[sprite->role];
}

static const char *format_sibling_order(struct explanation_writer *writer, const struct ordered_pair *pair)
{
    const struct sprite *earlier = get_sprite(writer, pair->earlier);
    const struct sprite *later = get_sprite(writer, pair->later);
    const char *owner = format_sprite_name(writer, later->parent);
    const char *earlier_origin = format_var_origin(writer, pair->earlier, VAR_NONE);
    const char *later_origin = format_var_origin(writer, pair->later, VAR_NONE);
    if (get_child_list_name(earlier) != get_child_list_name(later))
        return format_fragment(writer, "%s (%s) is among %s's %s, which are drawn after its %s, such as %s (%s)",
                               pair->later_name, later_origin, owner, get_child_list_name(later),
                               get_child_list_name(earlier), pair->earlier_name, earlier_origin);
    if ((earlier->declared_layer < 0) != (later->declared_layer < 0))
        return format_fragment(writer,
                               "%s has %s and %s has %s, and among %s's %s those that float are drawn "
                               "nearest to its icon",
                               pair->later_name, format_declared_layer(writer, pair->later), pair->earlier_name,
                               format_declared_layer(writer, pair->earlier), owner, get_child_list_name(later));
    return format_fragment(writer, "%s (%s) comes after %s (%s) among %s's %s", pair->later_name, later_origin,
                           pair->earlier_name, earlier_origin, owner, get_child_list_name(later));
}

static void write_list_order(struct explanation_writer *writer, const struct ordered_pair *pair)
{
    const bool is_child_later = render_list_is_descendant(writer->list, pair->earlier, pair->later);
    if (!is_child_later && !render_list_is_descendant(writer->list, pair->later, pair->earlier)) {
        write_sentence(writer, "same plane and layer; %s.", format_sibling_order(writer, pair));
        return;
    }
    const sprite_id child = is_child_later ? pair->later : pair->earlier;
    write_sentence(writer, "same plane and layer; %s (%s) is among %s's %s, which are drawn %s its icon.",
                   is_child_later ? pair->later_name : pair->earlier_name, format_var_origin(writer, child, VAR_NONE),
                   is_child_later ? pair->earlier_name : pair->later_name,
                   get_child_list_name(get_sprite(writer, child)), is_child_later ? "after" : "before");
}

static void write_draw_order(struct explanation_writer *writer, const struct ordered_pair *pair)
{
    write_sentence(writer, "%s; %s (%s) is listed after %s (%s), and equal layers are drawn in list order.",
                   format_same_layer(writer, pair), pair->later_name,
                   format_var_origin(writer, get_root(writer, pair->later)->sprite, VAR_NONE), pair->earlier_name,
                   format_var_origin(writer, get_root(writer, pair->earlier)->sprite, VAR_NONE));
}

static void write_tie(struct explanation_writer *writer, const struct ordered_pair *pair)
{
    write_sentence(writer, "%s, and a tie: %s's %s equals %s's %s.", format_same_plane(writer, pair), pair->later_name,
                   format_sort_key(writer, pair->later, VAR_LAYER), pair->earlier_name,
                   format_sort_key(writer, pair->earlier, VAR_LAYER));
    write_sentence(writer, "%s (%s) is on top only because it comes after %s (%s).", pair->later_name,
                   format_var_origin(writer, get_root(writer, pair->later)->sprite, VAR_NONE), pair->earlier_name,
                   format_var_origin(writer, get_root(writer, pair->earlier)->sprite, VAR_NONE));
}

static void (*const RULE_WRITERS[])(struct explanation_writer *writer, const struct ordered_pair *pair) = {
    [SORT_RULE_PLANE] = write_plane,   [SORT_RULE_SUB_PLANE] = write_sub_plane,
    [SORT_RULE_LAYER] = write_layer,   [SORT_RULE_PRIORITY] = write_priority,
    [SORT_RULE_PASS] = write_pass,     [SORT_RULE_BASELINE] = write_baseline,
    [SORT_RULE_NUMBER] = write_number, [SORT_RULE_MICRO_LAYER] = write_micro_layer,
    [SORT_RULE_FLOAT] = write_float,   [SORT_RULE_LIST_ORDER] = write_list_order,
    [SORT_RULE_TIE] = write_tie,       [SORT_RULE_DRAW_ORDER] = write_draw_order,
};

static const char *const DEPTH_RULE_REASONS[] = {
    [DEPTH_RULE_NONE] = "by way of the sprites that they overlap",
    [DEPTH_RULE_DISJOINT] = "since it stands wholly farther back",
    [DEPTH_RULE_LAYER] = "since they share ground and its layer is lower",
    [DEPTH_RULE_NEAR_EDGE] = "since on one layer its near edge is farther back",
    [DEPTH_RULE_CENTER] = "since on one layer and row it stands more to the left",
    [DEPTH_RULE_SAME_BOUNDS] = "since they stand on one box and it comes first",
};

/* Formats text such as "rune stands on rows 64 to 95 (y 63, room.yaml:4; pixel_y -32,
 * room.yaml:4)". */
static const char *format_ground_bounds(struct explanation_writer *writer, sprite_id sprite, enum depth_rule rule)
{
    const struct root_sprite *root = get_root(writer, sprite);
    const struct ground_bounds bounds = ground_bounds_compute(writer->list, sprite);
    const bool is_horizontal = rule == DEPTH_RULE_CENTER;
    const struct appearance *appearance = writer->list->sprites[root->sprite].appearance;
    const char *offset =
        (is_horizontal ? appearance->pixel_x : appearance->pixel_y) == 0
            ? ""
            : format_fragment(writer, " and %s",
                              format_var_with_origin(writer, root->sprite, is_horizontal ? VAR_PIXEL_X : VAR_PIXEL_Y));
    return format_fragment(writer, "%s stands on %s %s to %s, by %s%s", format_sprite_name(writer, root->sprite),
                           is_horizontal ? "columns" : "rows",
                           format_number(writer, (float)(is_horizontal ? bounds.left : bounds.far)),
                           format_number(writer, (float)(is_horizontal ? bounds.right : bounds.near) - 1),
                           format_var_with_origin(writer, root->sprite, is_horizontal ? VAR_X : VAR_Y), offset);
}

static void write_position_order(struct explanation_writer *writer, const struct sort_comparison *comparison)
{
    write_sentence(writer, "with map %s, %s is drawn before %s %s%s.",
                   format_var_with_origin(writer, NO_SPRITE, VAR_MAP_FORMAT),
                   format_sprite_name(writer, comparison->earlier), format_sprite_name(writer, comparison->later),
                   DEPTH_RULE_REASONS[comparison->depth_rule],
                   comparison->depth_rule == DEPTH_RULE_DISJOINT ? ", whatever the layers" : "");
    write_sentence(writer, "%s; %s.", format_ground_bounds(writer, comparison->earlier, comparison->depth_rule),
                   format_ground_bounds(writer, comparison->later, comparison->depth_rule));
    if (comparison->depth_rule != DEPTH_RULE_CENTER &&
        (get_root(writer, comparison->later)->atom.appearance->pixel_y < 0 ||
         get_root(writer, comparison->earlier)->atom.appearance->pixel_y > 0))
        write_sentence(writer, "here pixel_y moves where an atom stands; pixel_z moves only its picture.");
}

void write_cycle_edges(struct explanation_writer *writer, const struct sort_cycle *cycle)
{
    enum { MAX_LISTED_EDGES = 8 };
    const struct render_list *list = writer->list;
    const struct sprite_array *shortest_cycle = &cycle->shortest_cycle;
    writer->indent++;
    for (uint32_t i = 0; i < MIN(shortest_cycle->count, MAX_LISTED_EDGES); i++) {
        const sprite_id first = shortest_cycle->items[i],
                        second = shortest_cycle->items[(i + 1) % shortest_cycle->count];
        const struct ground_bounds a = ground_bounds_compute(list, first), b = ground_bounds_compute(list, second);
        int order;
        const enum depth_rule rule = ground_bounds_compare(list->world->settings.map.format, &a, &b, &order);
        writer->sprite = first;
        write_sentence(writer, "%s, at %s, must go before %s, %s.", format_sprite_name(writer, first),
                       format_sort_key(writer, first, VAR_LAYER), format_sprite_name(writer, second),
                       DEPTH_RULE_REASONS[rule]);
    }
    if (shortest_cycle->count > MAX_LISTED_EDGES)
        write_sentence(writer, "%u more links lead back to %s.", shortest_cycle->count - MAX_LISTED_EDGES,
                       format_sprite_name(writer, shortest_cycle->items[0]));
    writer->indent--;
}

static void write_side_cycle(struct explanation_writer *writer, const struct sort_comparison *comparison)
{
    const struct render_list *list = writer->list;
    const struct sort_cycle *cycle = &list->cycles[list->sprites[comparison->later].cycle_number - 1];
    if (cycle == writer->reported_cycle) {
        write_sentence(writer, "%s is in that cycle too.", format_sprite_name(writer, comparison->later));
        return;
    }
    writer->reported_cycle = cycle;
    write_sentence(writer,
                   "%s and %s are among %u sprites in a cycle that no order satisfies, so BYOND may flicker "
                   "between orders:",
                   format_sprite_name(writer, comparison->earlier), format_sprite_name(writer, comparison->later),
                   cycle->members.count);
    write_cycle_edges(writer, cycle);
}

void write_sort_proxy(struct explanation_writer *writer, sprite_id sprite, sprite_id proxy)
{
    const char *sprite_name = format_sprite_name(writer, sprite);
    const char *proxy_name = format_sprite_name(writer, proxy);
    const bool is_relayed = !render_list_is_descendant(writer->list, proxy, sprite);
    if (writer->list->world->traits.has_draw_calls && !is_relayed) {
        write_sentence(writer, "%s (%s) is drawn into %s, which is then drawn as one image.", sprite_name,
                       format_var_origin(writer, sprite, VAR_NONE), proxy_name);
        return;
    }
    const sprite_id parent = get_sprite(writer, sprite)->parent;
    if (is_relayed && parent != NO_SPRITE && get_sprite(writer, parent)->plane != get_sprite(writer, sprite)->plane)
        write_sentence(writer, "%s is on %s, while %s is on plane %d.", sprite_name,
                       format_sort_key(writer, sprite, VAR_PLANE), format_sprite_name(writer, parent),
                       get_sprite(writer, parent)->plane);
    if (is_relayed)
        write_sentence(
            writer, "%s reaches the screen through %s, by %s, so it is %s's position that counts.", sprite_name,
            proxy_name,
            get_sprite(writer, proxy)->render_source == NO_SPRITE
                ? format_fragment(writer, "a layer filter (%s)", format_var_origin(writer, proxy, VAR_FILTERS))
                : format_var_with_origin(writer, proxy, VAR_RENDER_SOURCE),
            proxy_name);
    else
        write_sentence(writer,
                       "%s is in %s's KEEP_TOGETHER group (%s), which sorts as one sprite at %s's layer; "
                       "its own layer %s counts only inside the group.",
                       sprite_name, proxy_name, format_var_origin(writer, proxy, VAR_APPEARANCE_FLAGS), proxy_name,
                       format_number(writer, get_sprite(writer, sprite)->layer));
}

void write_order(struct explanation_writer *writer, const struct cause *cause)
{
    const struct sort_comparison *comparison = &cause->comparison;
    struct ordered_pair pair = {.earlier = comparison->earlier, .later = comparison->later};
    if (cause->via != NO_SPRITE && cause->via != cause->affected_sprite &&
        (cause->via != writer->reported_proxy || cause->affected_sprite != writer->reported_part)) {
        write_sort_proxy(writer, cause->affected_sprite, cause->via);
        writer->reported_proxy = cause->via;
        writer->reported_part = cause->affected_sprite;
    }
    pair.earlier_name = format_sprite_name(writer, pair.earlier);
    pair.later_name = format_sprite_name(writer, pair.later);
    if (writer->list->world->traits.has_draw_calls)
        write_sentence(writer, "%s (%s) is drawn before %s (%s)%s.", pair.earlier_name,
                       format_var_origin(writer, pair.earlier, VAR_NONE), pair.later_name,
                       format_var_origin(writer, pair.later, VAR_NONE),
                       cause->pixel_count > 0 ? "; draw it afterwards" : "");
    else if (comparison->rule == SORT_RULE_POSITION)
        write_position_order(writer, comparison);
    else if (comparison->rule == SORT_RULE_CYCLE)
        write_side_cycle(writer, comparison);
    else if (cause->var == VAR_FILTERS)
        write_sentence(writer, "the image of its layer filter (%s) is drawn over the finished group.",
                       format_origin(writer, &cause->origin));
    else
        RULE_WRITERS[comparison->rule](writer, &pair);
    if (writer->list->world->traits.has_draw_passes &&
        get_root(writer, pair.earlier)->priority > get_root(writer, pair.later)->priority)
        write_sentence(writer,
                       "%s has the higher priority, but on a control line a sprite does not write its "
                       "priority.",
                       pair.earlier_name);
}
