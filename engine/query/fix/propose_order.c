/* Generates candidate edits that draw the subject later, or its occluders earlier. */
#include "engine/query/fix/candidate_edit.h"

#include "engine/base/text.h"
#include "engine/render_list/sort/sort_key.h"
#include "engine/render_list/sprite_lookup.h"

#include <math.h>
#include <string.h>

float find_adjacent_layer(float layer, int direction)
{
    for (int scale = 10; scale <= 10000; scale *= 10) {
        const double steps = round((double)layer * scale);
        const float adjacent = (float)((steps + direction) / scale);
        if ((float)(steps / scale) == layer && adjacent != layer && adjacent != floorf(adjacent))
            return adjacent;
    }
    const double tenths = direction > 0 ? ceil(layer * 10.0) : floor(layer * 10.0);
    const float rounded = (float)(tenths / 10);
    return rounded != layer ? rounded : nextafterf(layer, (float)direction * HUGE_VALF);
}

/* Returns the value of the project's or BYOND's constant `name`, or NAN if it is not a number. */
static float evaluate_constant(const struct world *world, const char *name)
{
    g_autoptr(arena_type) arena = arena_create();
    struct document_value value;
    return expression_evaluate(arena, name, strlen(name), (struct source_location){}, world->vars.constants, &value,
                               nullptr) &&
                   value.kind == VALUE_NUMBER
               ? (float)value.number
               : NAN;
}

/* Returns the name of the constant from which `sprite` has its layer or plane `value`, or null. */
static const char *get_constant_name(const struct render_list *list, sprite_id sprite, enum var var, float value)
{
    static const char *const DEFAULT_LAYERS[] = {[ATOM_OBJ] = "OBJ_LAYER",
                                                 [ATOM_MOB] = "MOB_LAYER",
                                                 [ATOM_TURF] = "TURF_LAYER",
                                                 [ATOM_AREA] = "AREA_LAYER",
                                                 [ATOM_IMAGE] = nullptr};
    if (!list->world->vars.constants)
        return nullptr;
    const struct origin origin = render_list_get_origin(list, render_list_find_defining_sprite(list, sprite, var), var);
    const char *name = origin.kind == ORIGIN_DEFAULT && var == VAR_LAYER
                           ? DEFAULT_LAYERS[render_list_get_root(list, sprite)->atom.kind]
                           : origin.constant;
    const bool is_identifier = name && !name[strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_")];
    return is_identifier && evaluate_constant(list->world, name) == value ? name : nullptr;
}

/* Returns the name of a constant of the project for `plane`, or null. */
static const char *find_plane_constant(const struct world *world, int plane)
{
    const struct symbol_resolver *resolver = world->vars.constants;
    g_autoptr(GArray) constants = g_array_new(FALSE, FALSE, sizeof(struct named_number));
    if (resolver && resolver->list_numbers)
        resolver->list_numbers(resolver->context, "_PLANE", constants);
    for (guint i = 0; i < constants->len; i++)
        if (g_array_index(constants, struct named_number, i).number == plane)
            return g_array_index(constants, struct named_number, i).name;
    return nullptr;
}

enum { MAX_CONFLICTS = 4 };

/* A sprite that represents the subject, and the last of the sprites that are drawn over it. */
struct order_conflict {
    sprite_id lower, upper;
    enum sort_rule rule;
};

static const struct sprite *get_sprite(const struct candidate_generator *generator, sprite_id id)
{
    return &generator->list->sprites[id];
}

/* Proposes a layer for `sprite` in terms of `name`, the constant for `layer`. Any other constant near that layer was
 * defined for a different kind of object, except ABOVE_`name` and BELOW_`name`. */
static bool propose_named_layer(struct candidate_generator *generator, int cost, sprite_id sprite, const char *name,
                                float layer, int direction)
{
    const float step = 0.01F, max_distance = 0.5F;
    g_autofree char *neighbor = g_strconcat(direction > 0 ? "ABOVE_" : "BELOW_", name, nullptr);
    const float distance = (evaluate_constant(generator->list->world, neighbor) - layer) * (float)direction;
    if (distance > 0 && distance <= max_distance)
        propose_edit(generator, cost, sprite, VAR_LAYER, "%s", neighbor);
    if (layer < step || layer + step == layer)
        return false;
    propose_edit(generator, cost, sprite, VAR_LAYER, "%s %c 0.01", name, direction > 0 ? '+' : '-');
    return true;
}

/* Proposes a layer for `sprite` just above that of `other` (`direction` 1) or just below it (-1). */
static void propose_adjacent_layer(struct candidate_generator *generator, int cost, sprite_id sprite, sprite_id other,
                                   int direction)
{
    const float layer = get_sprite(generator, other)->layer;
    const char *name = get_constant_name(generator->list, other, VAR_LAYER, layer);
    if (name && propose_named_layer(generator, cost, sprite, name, layer, direction))
        return;
    float adjacent = find_adjacent_layer(layer, direction);
    if (adjacent < 0 && list_can_float(generator->list, sprite)) {
        if (direction < 0)
            return;
        adjacent = 0; /* the lowest layer that does not float */
    }
    char text[TEXT_NUMBER_SIZE];
    propose_edit(generator, cost, sprite, VAR_LAYER, "%s", text_from_float(adjacent, text));
}

/* Proposes the plane of `other` plus `offset` for `sprite`. */
static void propose_plane(struct candidate_generator *generator, int cost, sprite_id sprite, sprite_id other,
                          int offset)
{
    const int plane = get_sprite(generator, other)->plane + offset;
    const char *name = get_constant_name(generator->list, other, VAR_PLANE, (float)plane);
    if (!name)
        name = find_plane_constant(generator->list->world, plane);
    if (name)
        propose_edit(generator, cost, sprite, VAR_PLANE, "%s", name);
    else if (plane >= MIN_PLANE || !list_can_float(generator->list, sprite))
        propose_edit(generator, cost, sprite, VAR_PLANE, "%d", plane);
}

/* If the owner's plane or layer would make the child visible, the child's own value is probably a
 * mistake. */
static void propose_inheritance(struct candidate_generator *generator, sprite_id id, const struct sprite *upper)
{
    const struct sprite *sprite = get_sprite(generator, id);
    const struct sprite *owner = get_sprite(generator, sprite->parent);
    const bool is_visual_content = sprite->role == ROLE_VIS;
    if (owner->plane > sprite->plane && owner->plane >= upper->plane) {
        if (is_visual_content) {
            propose_flags(generator, COST_RESTORE_INHERITANCE, id, VAR_VIS_FLAGS, VIS_INHERIT_PLANE, 0);
            propose_flags(generator, COST_RESTORE_INHERITANCE, id, VAR_VIS_FLAGS, VIS_INHERIT_PLANE | VIS_INHERIT_LAYER,
                          0);
        }
        propose_edit(generator, COST_RESTORE_INHERITANCE + 1, id, VAR_PLANE, "FLOAT_PLANE");
    } else if (sprite->plane == upper->plane && sprite->layer < owner->layer) {
        if (is_visual_content)
            propose_flags(generator, COST_RESTORE_INHERITANCE, id, VAR_VIS_FLAGS, VIS_INHERIT_LAYER, 0);
        propose_edit(generator, COST_RESTORE_INHERITANCE + 1, id, VAR_LAYER, "FLOAT_LAYER");
    }
    if (!is_visual_content)
        return;
    propose_flags(generator, COST_LOW, id, VAR_VIS_FLAGS, 0, VIS_UNDERLAY);
    propose_flags(generator, COST_MEDIUM, id, VAR_VIS_FLAGS, 0,
                  sprite->plane < upper->plane ? VIS_INHERIT_PLANE : VIS_INHERIT_LAYER);
}

static bool is_priority_rule(enum sort_rule rule)
{
    return rule >= SORT_RULE_PRIORITY && rule <= SORT_RULE_NUMBER;
}

/* Sierra's interpreter has neither layers nor planes. */
static bool uses_sierra_order(const struct candidate_generator *generator, const struct order_conflict *conflict)
{
    return is_priority_rule(conflict->rule) && generator->list->world->settings.map.depth_order == DEPTH_SIERRA;
}

/* Scenes that sort by priority rarely use layers. */
static int get_layer_edit_cost(const struct order_conflict *conflict)
{
    return is_priority_rule(conflict->rule) ? COST_HIGH : COST_LOW;
}

static void propose_raise(struct candidate_generator *generator, const struct order_conflict *conflict, sprite_id id)
{
    const struct sprite *upper = get_sprite(generator, conflict->upper);
    if (get_sprite(generator, id)->parent != NO_SPRITE)
        propose_inheritance(generator, id, upper);
    if (get_sprite(generator, conflict->lower)->plane < upper->plane) {
        /* Moving to a plane that darkens would make the sprite part of the lighting. */
        if (conflict->rule != SORT_RULE_NONE || upper->removal_cause != CAUSE_PLANE_MASTER)
            propose_plane(generator, COST_LOW, id, conflict->upper, 0);
        propose_plane(generator, COST_LOW + 1, id, conflict->upper, 1);
        return;
    }
    propose_adjacent_layer(generator, get_layer_edit_cost(conflict), id, conflict->upper, 1);
    propose_plane(generator, get_layer_edit_cost(conflict) + COST_MEDIUM, id, conflict->upper, 1);
}

static void propose_lowering(struct candidate_generator *generator, const struct order_conflict *conflict)
{
    const struct sprite *lower = get_sprite(generator, conflict->lower);
    const struct sprite *upper = get_sprite(generator, conflict->upper);
    if (upper->plane == lower->plane) {
        propose_adjacent_layer(generator, get_layer_edit_cost(conflict), conflict->upper, conflict->lower, -1);
    } else {
        if (upper->parent != NO_SPRITE && get_sprite(generator, upper->parent)->plane < upper->plane)
            propose_edit(generator, COST_LOW, conflict->upper, VAR_PLANE, "FLOAT_PLANE");
        propose_plane(generator, COST_LOW, conflict->upper, conflict->lower, 0);
    }
    propose_plane(generator, COST_HIGH + 2, conflict->upper, conflict->lower, -1);
}

static void propose_float(struct candidate_generator *generator, const struct order_conflict *conflict)
{
    const float lower = get_sprite(generator, conflict->lower)->declared_layer;
    const float upper = get_sprite(generator, conflict->upper)->declared_layer;
    if (lower >= 0 || upper >= 0)
        return;
    propose_edit(generator, COST_RESTORE_INHERITANCE + 1, conflict->lower, VAR_LAYER, "FLOAT_LAYER");
    if (lower == floorf(lower))
        propose_edit(generator, COST_RESTORE_INHERITANCE, conflict->upper, VAR_LAYER, "FLOAT_LAYER%.0f", lower);
}

static void propose_priorities_from(struct candidate_generator *generator, const struct root_sprite *root,
                                    int min_priority)
{
    for (int priority = MAX(min_priority, 0); priority <= PRIORITY_MAX; priority++)
        propose_edit(generator, COST_LOW, root->sprite, VAR_PRIORITY, "%d", priority);
}

static void propose_depth(struct candidate_generator *generator, const struct order_conflict *conflict)
{
    const struct root_sprite *lower = render_list_get_root(generator->list, conflict->lower);
    const struct root_sprite *upper = render_list_get_root(generator->list, conflict->upper);
    if (conflict->rule == SORT_RULE_NUMBER && upper->atom.number < INT32_MAX)
        propose_edit(generator, uses_sierra_order(generator, conflict) ? COST_MEDIUM : COST_LOW - 1, lower->sprite,
                     VAR_NUMBER, "%d", upper->atom.number + 1);
    if (conflict->rule == SORT_RULE_PASS)
        propose_edit(generator, COST_RESTORE_INHERITANCE, lower->sprite, VAR_STOPPED, "false");
    propose_priorities_from(generator, lower, upper->priority);
    if (lower->priority > 0)
        propose_edit(generator, COST_LOW, upper->sprite, VAR_PRIORITY, "%d", lower->priority - 1);
}

/* On a side map pixel_y moves an atom's ground box, whereas pixel_z only raises its icon. */
static void propose_pixel_z(struct candidate_generator *generator, sprite_id root)
{
    struct appearance appearance = *get_sprite(generator, root)->appearance;
    const struct var_target target = {.appearance = &appearance};
    appearance.pixel_z += appearance.pixel_y;
    appearance.pixel_y = 0;
    const guint first = generator->candidates->len;
    propose_value(generator, COST_RESTORE_INHERITANCE, root, VAR_PIXEL_Y, &target);
    propose_value(generator, COST_RESTORE_INHERITANCE, root, VAR_PIXEL_Z, &target);
    if (generator->candidates->len == first + 2) {
        struct candidate_edit *y = generator->candidates->pdata[first];
        struct candidate_edit *z = generator->candidates->pdata[first + 1];
        y->paired_edit = z;
        z->paired_edit = y;
        z->cost = 0; /* the two edits correct one mistake */
    } else {
        g_ptr_array_set_size(generator->candidates, (gint)first);
    }
}

static void propose_for_position(struct candidate_generator *generator, const struct order_conflict *conflict)
{
    propose_pixel_z(generator, render_list_get_root(generator->list, conflict->lower)->sprite);
    propose_pixel_z(generator, render_list_get_root(generator->list, conflict->upper)->sprite);
    if (list_has_byond_rules(generator->list))
        propose_edit(generator, COST_MEDIUM, conflict->lower, VAR_LAYER, "TOPDOWN_LAYER+%.0f",
                     ceilf(render_list_get_sub_plane(generator->list, conflict->upper).layer));
}

static void propose_for_conflict(struct candidate_generator *generator, const struct order_conflict *conflict)
{
    const struct render_list *list = generator->list;
    const sprite_id subject = generator->explanation->subject;
    const bool planes_differ = list->sprites[conflict->lower].plane != list->sprites[conflict->upper].plane;
    if (conflict->rule == SORT_RULE_FLOAT || conflict->rule == SORT_RULE_LIST_ORDER)
        propose_float(generator, conflict);
    else if (conflict->rule == SORT_RULE_POSITION || conflict->rule == SORT_RULE_CYCLE)
        propose_for_position(generator, conflict);
    else if (is_priority_rule(conflict->rule))
        propose_depth(generator, conflict);
    if (uses_sierra_order(generator, conflict))
        return;
    propose_raise(generator, conflict, subject);
    propose_raise(generator, conflict, conflict->lower);
    propose_raise(generator, conflict,
                  render_list_find_defining_sprite(list, conflict->lower, planes_differ ? VAR_PLANE : VAR_LAYER));
    propose_lowering(generator, conflict);
}

static bool has_higher_sort_key(const struct render_list *list, sprite_id first, sprite_id second)
{
    const struct sort_key a = sort_key_compute(list, first), b = sort_key_compute(list, second);
    return sort_key_compare(&a, &b) > 0;
}

static struct order_conflict conflict_from_cause(const struct cause *cause)
{
    if (cause->kind == CAUSE_DARKENED)
        return (struct order_conflict){cause->affected_sprite, cause->cause_sprite, SORT_RULE_NONE};
    return (struct order_conflict){cause->comparison.earlier, cause->comparison.later, cause->comparison.rule};
}

/* No var can draw a lower level of a map over a higher one. */
static bool spans_levels(const struct render_list *list, const struct order_conflict *conflict)
{
    struct atom_identity lower, upper;
    return list->world->traits.has_fixed_positions &&
           world_identify_atom(list->world, list->sprites[conflict->lower].atom, &lower) &&
           world_identify_atom(list->world, list->sprites[conflict->upper].atom, &upper) && lower.z != upper.z;
}

static size_t collect_conflicts(const struct candidate_generator *generator, struct order_conflict *conflicts)
{
    const GArray *causes = generator->explanation->causes;
    size_t count = 0;
    for (guint i = 0; i < causes->len; i++) {
        const struct cause *cause = &g_array_index(causes, struct cause, i);
        if (cause->kind != CAUSE_COVERED && cause->kind != CAUSE_DARKENED)
            continue;
        const struct order_conflict conflict = conflict_from_cause(cause);
        if (spans_levels(generator->list, &conflict))
            continue;
        size_t index = 0;
        while (index < count && conflicts[index].lower != conflict.lower)
            index++;
        if (index == count && count < MAX_CONFLICTS)
            conflicts[count++] = conflict;
        else if (index < count && has_higher_sort_key(generator->list, conflict.upper, conflicts[index].upper))
            conflicts[index] = conflict;
    }
    return count;
}

static void propose_for_priority(struct candidate_generator *generator)
{
    const GArray *causes = generator->explanation->causes;
    const struct cause *highest = nullptr;
    for (guint i = 0; i < causes->len; i++) {
        const struct cause *cause = &g_array_index(causes, struct cause, i);
        if (cause->kind == CAUSE_PRIORITY && (!highest || cause->screen_priority > highest->screen_priority))
            highest = cause;
    }
    if (!highest)
        return;
    const struct root_sprite *root = render_list_get_root(generator->list, highest->affected_sprite);
    propose_priorities_from(generator, root, highest->screen_priority);
    if (!highest->is_from_background && root->priority > 0)
        propose_edit(generator, COST_LOW, render_list_get_root(generator->list, highest->cause_sprite)->sprite,
                     VAR_PRIORITY, "%d", root->priority - 1);
}

/* The next plane up may be dimmed or hidden by its master, or contain other occluders. */
static void propose_top_plane(struct candidate_generator *generator)
{
    enum { MAX_OWNERS = 3 };
    sprite_id top = 0;
    for (sprite_id id = 1; id < generator->list->sprite_count; id++)
        top = get_sprite(generator, id)->plane > get_sprite(generator, top)->plane ? id : top;
    sprite_id id = generator->explanation->subject;
    for (int i = 0; i <= MAX_OWNERS && id != NO_SPRITE; i++, id = get_sprite(generator, id)->parent)
        propose_plane(generator, COST_HIGH + COST_MEDIUM, id, top, 1);
}

void propose_order(struct candidate_generator *generator)
{
    struct order_conflict conflicts[MAX_CONFLICTS];
    const size_t count = collect_conflicts(generator, conflicts);
    propose_for_priority(generator);
    for (size_t i = 0; i < count; i++)
        propose_for_conflict(generator, &conflicts[i]);
    if (count == 0 || uses_sierra_order(generator, &conflicts[0]))
        return;
    const sprite_id subject = generator->explanation->subject;
    propose_group_exit(generator, COST_RESTORE_INHERITANCE + 1, 0);
    propose_top_plane(generator);
    /* In a group, descendants with their own layers and planes move up with their owner. */
    if (get_sprite(generator, subject)->subtree_end > subject + 1)
        propose_flags(generator, COST_HIGH, subject, VAR_APPEARANCE_FLAGS, KEEP_TOGETHER, 0);
}
