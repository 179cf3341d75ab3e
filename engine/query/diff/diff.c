#include "engine/query/diff/diff.h"

#include "engine/query/diff/diff_order.h"

#include <string.h>

enum { MAX_REASONS = 8, MAX_CANDIDATES = 256 };

struct reason_collector {
    const struct diff *diff;
    const struct difference *difference;
    struct diff_reason reasons[MAX_REASONS];
    uint32_t count;
    GHashTable *visited; /* ids */
    bool (*is_relevant)(enum var var);
};

static bool is_any_var(enum var var)
{
    return var != VAR_TILE;
}

/* Changes to the child lists are reported through the sprites in them. */
static bool can_change_verdict(enum var var)
{
    return var != VAR_NAME && var != VAR_TILE && var != VAR_VELOCITY && var != VAR_GRAVITY && var != VAR_ON_ATTENTION &&
           var != VAR_SCREEN_BACKGROUND && var != VAR_SCREEN_PIXEL_ASPECT && var != VAR_WINDOWS_GAME &&
           var != VAR_NUMBER && (var < VAR_UNDERLAYS || var > VAR_VIS_CONTENTS);
}

static bool is_sort_key(enum var var)
{
    return var == VAR_LAYER || var == VAR_PLANE || var == VAR_PRIORITY || var == VAR_STOPPED ||
           var == VAR_APPEARANCE_FLAGS || var == VAR_VIS_FLAGS || var == VAR_SCREEN_LOC || var == VAR_MAP_FORMAT ||
           var == VAR_MAP_DEPTH_ORDER || var == VAR_MAP_RULES;
}

/* These vars decide an order only when those of is_sort_key do not. */
static bool can_break_tie(enum var var)
{
    return var == VAR_X || var == VAR_Y || var == VAR_PIXEL_X || var == VAR_PIXEL_Y || var == VAR_BOUNDS ||
           var == VAR_NUMBER || var == VAR_VELOCITY || var == VAR_ICON;
}

static bool has_var(const struct sprite_snapshot *sprite, enum var var)
{
    const enum var_scope scope = var_get_scope(var);
    return sprite ? scope == SCOPE_APPEARANCE || (scope == SCOPE_ATOM && sprite->atom)
                  : var_scope_get_name(scope) != nullptr;
}

static void compare_var(struct reason_collector *collector, const struct sprite_snapshot *old,
                        const struct sprite_snapshot *new, enum reason_relation relation, enum var var)
{
    const struct diff *diff = collector->diff;
    const char *before = snapshot_format_value(diff->before, old, var, diff->arena);
    const char *after = snapshot_format_value(diff->after, new, var, diff->arena);
    if (strcmp(before, after) != 0)
        collector->reasons[collector->count++] =
            (struct diff_reason){.kind = REASON_VAR,
                                 .relation = relation,
                                 .id = new ? new->id : var_scope_get_name(var_get_scope(var)),
                                 .var = var,
                                 .before = before,
                                 .after = after,
                                 .before_origin = snapshot_get_origin(diff->before, old, var),
                                 .after_origin = snapshot_get_origin(diff->after, new, var)};
}

/* `old` and `new` are both null for the settings. */
static void compare_vars(struct reason_collector *collector, const struct sprite_snapshot *old,
                         const struct sprite_snapshot *new, enum reason_relation relation)
{
    for (enum var var = 0; var < VAR_COUNT && collector->count < MAX_REASONS; var++)
        if (collector->is_relevant(var) && has_var(old, var) && has_var(new, var) &&
            !snapshot_is_var_equal(collector->diff->before, old, collector->diff->after, new, var))
            compare_var(collector, old, new, relation, var);
}

static void add_candidate(struct reason_collector *collector, const char *id, enum reason_relation relation)
{
    const struct diff *diff = collector->diff;
    if (collector->count == MAX_REASONS || !g_hash_table_add(collector->visited, (void *)(uintptr_t)id))
        return;
    const struct sprite_snapshot *old = snapshot_find_sprite(diff->before, id);
    const struct sprite_snapshot *new = snapshot_find_sprite(diff->after, id);
    const bool was_present = old && old->is_present, is_present = new && new->is_present;
    if (old && new && (was_present == is_present || relation == RELATED_SELF)) {
        compare_vars(collector, old, new, relation);
    } else if (was_present != is_present && relation != RELATED_SELF) {
        struct diff_reason *reason = &collector->reasons[collector->count++];
        *reason =
            (struct diff_reason){is_present ? REASON_APPEARED : REASON_DISAPPEARED, relation, id, .var = VAR_NONE};
        if (is_present)
            reason->after_origin = snapshot_get_origin(diff->after, new, VAR_NONE);
        else
            reason->before_origin = snapshot_get_origin(diff->before, old, VAR_NONE);
    }
}

/* Adds the outermost ancestor first, since a sprite that appeared or disappeared accounts for all
 * its descendants. */
static bool add_with_ancestors(struct reason_collector *collector, const struct sprite_snapshot *sprite,
                               enum reason_relation relation)
{
    if (!sprite)
        return true;
    if (!add_with_ancestors(collector, sprite->parent, relation))
        return false;
    add_candidate(collector, sprite->id, relation);
    const struct sprite_snapshot *old = snapshot_find_sprite(collector->diff->before, sprite->id);
    const struct sprite_snapshot *new = snapshot_find_sprite(collector->diff->after, sprite->id);
    return old && new && old->is_present == new->is_present;
}

static void add_self_and_owners(struct reason_collector *collector)
{
    const struct difference *difference = collector->difference;
    add_candidate(collector, difference->id, RELATED_SELF);
    add_with_ancestors(collector, difference->after ? difference->after->parent : nullptr, RELATED_OWNER);
    add_with_ancestors(collector, difference->before ? difference->before->parent : nullptr, RELATED_OWNER);
}

static void add_cause_sprites(struct reason_collector *collector, const struct sprite_snapshot *sprite)
{
    for (const struct sprite_snapshot **cause_sprite = sprite->involved_sprites; cause_sprite && *cause_sprite;
         cause_sprite++)
        add_with_ancestors(collector, *cause_sprite, RELATED_CAUSE);
}

/* A descendant of the sprite, or of the sprite that hides it, can also be the reason. */
static void add_descendants(struct reason_collector *collector, const struct sprite_snapshot *owner,
                            enum reason_relation relation)
{
    for (const struct sprite_snapshot *descendant = owner ? owner + 1 : nullptr;
         descendant && descendant < owner->subtree_end && descendant - owner <= MAX_CANDIDATES; descendant++)
        add_with_ancestors(collector, descendant, relation);
}

static void explain_verdict(struct reason_collector *collector)
{
    const struct sprite_snapshot *versions[] = {collector->difference->after, collector->difference->before};
    collector->is_relevant = can_change_verdict;
    add_self_and_owners(collector);
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++)
        add_cause_sprites(collector, versions[i]);
    compare_vars(collector, nullptr, nullptr, RELATED_SETTING);
    for (size_t i = 0; i < G_N_ELEMENTS(versions) && collector->count == 0; i++) {
        add_descendants(collector, versions[i], RELATED_DESCENDANT);
        add_descendants(collector, versions[i]->cause_sprite, RELATED_CAUSE);
    }
}

static void explain_order(struct reason_collector *collector, bool (*is_relevant)(enum var var))
{
    collector->is_relevant = is_relevant;
    g_hash_table_remove_all(collector->visited);
    add_self_and_owners(collector);
    add_with_ancestors(collector, collector->difference->swapped_with, RELATED_CAUSE);
    compare_vars(collector, nullptr, nullptr, RELATED_SETTING);
}

static const struct sprite_snapshot *find_root(const struct sprite_snapshot *sprite)
{
    while (sprite->parent)
        sprite = sprite->parent;
    return sprite;
}

/* Under the generic rules, only the list order separates two atoms of one layer, unless a side map
 * or a priority makes their positions count. Returns whether it added that reason. */
static bool add_list_order_reason(struct reason_collector *collector)
{
    const struct diff *diff = collector->diff;
    const struct settings *settings = &diff->after->world.settings;
    const struct sprite_snapshot *root = find_root(collector->difference->after);
    const struct sprite_snapshot *other_sprite = find_root(collector->difference->swapped_with);
    if (settings_has_byond_rules(settings) || settings->map.format != MAP_TOPDOWN || root == other_sprite ||
        root->atom->priority != PRIORITY_NONE)
        return false;
    collector->reasons[collector->count++] = (struct diff_reason){
        .kind = REASON_REORDERED,
        .relation = root == collector->difference->after ? RELATED_SELF : RELATED_OWNER,
        .id = root->id,
        .var = VAR_NONE,
        .before_origin = snapshot_get_origin(diff->before, find_root(collector->difference->before), VAR_NONE),
        .after_origin = snapshot_get_origin(diff->after, root, VAR_NONE)};
    return true;
}

/* Fills in `difference->reasons`, allocated from the arena of `diff`. */
static void find_reasons(const struct diff *diff, struct difference *difference)
{
    g_autoptr(GHashTable) visited = g_hash_table_new(g_str_hash, g_str_equal);
    struct reason_collector collector = {
        .diff = diff, .difference = difference, .visited = visited, .is_relevant = is_any_var};
    if (difference->kind == DIFFERENCE_VERDICT) {
        explain_verdict(&collector);
    } else if (difference->kind == DIFFERENCE_ORDER) {
        explain_order(&collector, is_sort_key);
        if (collector.count == 0 && !add_list_order_reason(&collector))
            explain_order(&collector, can_break_tie);
    } else if (difference->kind == DIFFERENCE_NONE) {
        add_candidate(&collector, difference->id, RELATED_SELF);
    } else if (difference->after && difference->after->cause == CAUSE_KILLED) {
        collector.is_relevant = can_change_verdict;
        add_candidate(&collector, difference->id, RELATED_SELF);
        compare_vars(&collector, nullptr, nullptr, RELATED_SETTING);
    }
    difference->reason_count = collector.count;
    difference->reasons = arena_memdup(diff->arena, collector.reasons, collector.count * sizeof *collector.reasons);
}

static struct diff *create_empty_diff(const struct snapshot *before, const struct snapshot *after)
{
    struct diff *diff = g_new(struct diff, 1);
    *diff = (struct diff){before, after, g_array_new(false, false, sizeof(struct difference)), arena_create()};
    return diff;
}

void diff_destroy(struct diff *diff)
{
    if (!diff)
        return;
    g_array_unref(diff->differences);
    arena_destroy(diff->arena);
    g_free(diff);
}

static enum difference_kind classify_pair(struct snapshot_pair pair)
{
    if ((pair.before && pair.before->is_unchanged) || (pair.after && pair.after->is_unchanged))
        return DIFFERENCE_NONE;
    const bool was_present = pair.before && pair.before->is_present;
    const bool is_present = pair.after && pair.after->is_present;
    if (was_present != is_present)
        return is_present ? DIFFERENCE_APPEARED : DIFFERENCE_DISAPPEARED;
    return is_present && pair.before->verdict.kind != pair.after->verdict.kind ? DIFFERENCE_VERDICT : DIFFERENCE_NONE;
}

static struct snapshot_pair find_pair(const struct diff *diff, const char *id)
{
    return (struct snapshot_pair){snapshot_find_sprite(diff->before, id), snapshot_find_sprite(diff->after, id)};
}

static struct difference make_difference(const struct diff *diff, enum difference_kind kind, struct snapshot_pair pair,
                                         const struct sprite_snapshot *swapped_with)
{
    const bool is_removed = kind == DIFFERENCE_DISAPPEARED || !pair.after;
    const struct sprite_snapshot *sprite = is_removed ? pair.before : pair.after;
    struct difference difference = {.kind = kind,
                                    .id = sprite->id,
                                    .before = pair.before,
                                    .after = pair.after,
                                    .origin =
                                        snapshot_get_origin(is_removed ? diff->before : diff->after, sprite, VAR_NONE),
                                    .swapped_with = swapped_with};
    find_reasons(diff, &difference);
    return difference;
}

static void add_difference(struct diff *diff, struct difference difference)
{
    g_array_append_val(diff->differences, difference);
}

static bool matches_owner_change(const struct diff *diff, enum difference_kind kind, struct snapshot_pair pair)
{
    const struct sprite_snapshot *self = kind == DIFFERENCE_DISAPPEARED ? pair.before : pair.after;
    const struct sprite_snapshot *owner = self ? self->parent : nullptr;
    if (!owner)
        return false;
    const struct snapshot_pair owner_pair = find_pair(diff, owner->id);
    return classify_pair(owner_pair) == kind &&
           (kind != DIFFERENCE_VERDICT || owner_pair.after->verdict.kind == pair.after->verdict.kind);
}

/* A large world lists only atoms near the screen, so hidden ones appear and disappear as the view
 * moves. */
static bool is_query_boundary_artifact(const struct diff *diff, struct snapshot_pair pair)
{
    const struct sprite_snapshot *unpaired = !pair.before ? pair.after : pair.after ? nullptr : pair.before;
    return unpaired && diff->after->world.traits.has_unstable_query_boundary &&
           unpaired->verdict.kind == VERDICT_HIDDEN;
}

static void add_if_different(struct diff *diff, struct snapshot_pair pair)
{
    const enum difference_kind kind = classify_pair(pair);
    if (kind != DIFFERENCE_NONE && !is_query_boundary_artifact(diff, pair) && !matches_owner_change(diff, kind, pair))
        add_difference(diff, make_difference(diff, kind, pair, nullptr));
}

/* Of two sprites that swapped order, the one whose own var changed is reported as having moved. */
static struct difference make_order_difference(const struct diff *diff, const struct order_inversion *inversion)
{
    const struct difference difference =
        make_difference(diff, DIFFERENCE_ORDER, inversion->moved, inversion->swapped_with.after);
    return difference.reason_count > 0 && difference.reasons[0].relation == RELATED_CAUSE
               ? make_difference(diff, DIFFERENCE_ORDER, inversion->swapped_with, inversion->moved.after)
               : difference;
}

static gint compare_tree_order(gconstpointer first, gconstpointer second)
{
    const struct difference *a = first, *b = second;
    return (a->after > b->after) - (a->after < b->after);
}

/* `reported` maps each sprite whose order change is already a difference to the sprite that it
 * swapped with. */
static bool is_reported(GHashTable *reported, const struct difference *order_change)
{
    const bool has_own_reason = order_change->reason_count > 0 && order_change->reasons[0].relation == RELATED_SELF;
    const struct sprite_snapshot *ancestor = order_change->after;
    do {
        if (g_hash_table_contains(reported, ancestor->id))
            return true;
        ancestor = ancestor->parent;
    } while (ancestor && !has_own_reason);
    return g_hash_table_lookup(reported, order_change->swapped_with->id) == order_change->after->id;
}

static void add_order_differences(struct diff *diff)
{
    g_autoptr(GArray) inversions = diff_find_order_inversions(diff->before, diff->after, nullptr);
    g_autoptr(GArray) order_changes = g_array_new(false, false, sizeof(struct difference));
    g_autoptr(GHashTable) reported = g_hash_table_new(nullptr, nullptr);
    g_array_set_size(order_changes, inversions->len);
    for (guint i = 0; i < inversions->len; i++)
        g_array_index(order_changes, struct difference, i) =
            make_order_difference(diff, &g_array_index(inversions, struct order_inversion, i));
    g_array_sort(order_changes, compare_tree_order);
    for (guint i = 0; i < order_changes->len; i++) {
        const struct difference *order_change = &g_array_index(order_changes, struct difference, i);
        if (is_reported(reported, order_change))
            continue;
        g_hash_table_insert(reported, GSIZE_TO_POINTER((gsize)order_change->id),
                            GSIZE_TO_POINTER((gsize)order_change->swapped_with->id));
        add_difference(diff, *order_change);
    }
}

struct diff *diff_create(const struct snapshot *before, const struct snapshot *after)
{
    struct diff *diff = create_empty_diff(before, after);
    for (uint32_t i = 0; i < after->count; i++)
        if (snapshot_find_sprite(after, after->items[i].id) == &after->items[i])
            add_if_different(diff, find_pair(diff, after->items[i].id));
    for (uint32_t i = 0; i < before->count; i++)
        if (!snapshot_find_sprite(after, before->items[i].id))
            add_if_different(diff, (struct snapshot_pair){&before->items[i], nullptr});
    add_order_differences(diff);
    return diff;
}

struct diff *diff_create_for_sprite(const struct snapshot *before, const struct snapshot *after, const char *id)
{
    struct diff *diff = create_empty_diff(before, after);
    const struct snapshot_pair pair = find_pair(diff, id);
    const enum difference_kind kind = classify_pair(pair);
    g_autoptr(GArray) inversions = pair.after ? diff_find_order_inversions(before, after, pair.after) : nullptr;
    const bool has_moved = inversions && inversions->len > 0;
    if (kind != DIFFERENCE_NONE || (!has_moved && (pair.before || pair.after)))
        add_difference(diff, make_difference(diff, kind, pair, nullptr));
    if (has_moved)
        add_difference(diff, make_difference(diff, DIFFERENCE_ORDER, pair,
                                             g_array_index(inversions, struct order_inversion, 0).swapped_with.after));
    return diff;
}
