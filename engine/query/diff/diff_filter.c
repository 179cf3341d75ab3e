#include "engine/query/diff/diff_filter.h"

#include <string.h>

/* A sprite and the sprite that hides it, which may be null. */
struct occlusion {
    const struct snapshot *snapshot;
    const struct sprite_snapshot *sprite, *cause_sprite;
    enum cause_kind cause;
};

static bool is_less_visible(const struct difference *difference)
{
    return difference->kind == DIFFERENCE_APPEARED ||
           (difference->kind == DIFFERENCE_VERDICT &&
            difference->after->verdict.kind < difference->before->verdict.kind);
}

/* Uses the frame in which the sprite of `difference` is less visible. */
static struct occlusion get_occlusion(const struct diff *diff, const struct difference *difference)
{
    const struct sprite_snapshot *after = difference->after, *other = difference->swapped_with;
    if (difference->kind == DIFFERENCE_ORDER)
        return after->draw_index < other->draw_index ? (struct occlusion){diff->after, after, other, CAUSE_COVERED}
                                                     : (struct occlusion){diff->after, other, after, CAUSE_COVERED};
    const bool uses_after = is_less_visible(difference);
    const struct sprite_snapshot *sprite = uses_after ? after : difference->before;
    return (struct occlusion){uses_after ? diff->after : diff->before, sprite, sprite->cause_sprite, sprite->cause};
}

static struct rule_subject make_rule_subject(const struct snapshot *snapshot, const struct sprite_snapshot *sprite)
{
    return sprite ? (struct rule_subject){.world = &snapshot->world, .id = sprite->id, .atom = sprite->atom_id}
                  : (struct rule_subject){};
}

static guint remove_marked(struct diff *diff, const bool *is_removed)
{
    struct difference *differences = (void *)diff->differences->data;
    const guint count = diff->differences->len;
    guint kept_count = 0;
    for (guint i = 0; i < count; i++)
        if (!is_removed[i])
            differences[kept_count++] = differences[i];
    g_array_set_size(diff->differences, kept_count);
    return count - kept_count;
}

guint diff_remove_ignored(struct diff *diff, const struct check_rules *rules, const char *file)
{
    g_autofree bool *is_removed = g_new0(bool, diff->differences->len);
    for (guint i = 0; i < diff->differences->len; i++) {
        const struct difference *difference = &g_array_index(diff->differences, struct difference, i);
        if (difference->kind != DIFFERENCE_VERDICT && difference->kind != DIFFERENCE_ORDER)
            continue;
        const struct occlusion occlusion = get_occlusion(diff, difference);
        is_removed[i] = check_rules_is_ignored(
            rules, &(struct finding_key){file, occlusion.cause, make_rule_subject(occlusion.snapshot, occlusion.sprite),
                                         make_rule_subject(occlusion.snapshot, occlusion.cause_sprite), nullptr});
    }
    return remove_marked(diff, is_removed);
}

static bool repeats_atom_change(const struct difference *difference)
{
    if (difference->kind == DIFFERENCE_APPEARED)
        return !difference->before && !difference->after->parent && difference->after->verdict.kind == VERDICT_VISIBLE;
    return difference->kind == DIFFERENCE_DISAPPEARED && !difference->after && !difference->before->parent;
}

/* Adds the pair of `occlusion` to `pairs`. Returns false if it was already there. */
static bool register_pair(GHashTable *pairs, struct occlusion occlusion)
{
    if (!occlusion.cause_sprite)
        return true;
    const char *first = occlusion.sprite->id, *second = occlusion.cause_sprite->id;
    return g_hash_table_add(pairs, strcmp(first, second) < 0 ? g_strconcat(first, "\n", second, nullptr)
                                                             : g_strconcat(second, "\n", first, nullptr));
}

void diff_remove_redundant(struct diff *diff)
{
    const struct difference *differences = (const void *)diff->differences->data;
    g_autofree bool *is_removed = g_new0(bool, diff->differences->len);
    g_autoptr(GHashTable) pairs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (guint i = 0; i < diff->differences->len; i++)
        if (is_less_visible(&differences[i]))
            register_pair(pairs, get_occlusion(diff, &differences[i]));
    for (guint i = 0; i < diff->differences->len; i++)
        is_removed[i] =
            repeats_atom_change(&differences[i]) ||
            (!is_less_visible(&differences[i]) && !register_pair(pairs, get_occlusion(diff, &differences[i])));
    remove_marked(diff, is_removed);
}
