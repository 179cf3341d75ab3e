#include "engine/explain/order_comparison.h"

#include "engine/explain/attribution/attribution.h"
#include "engine/render_list/sprite_lookup.h"

static void compute_order(struct order_comparison *comparison)
{
    const struct render_list *list = comparison->explanation->composed->list;
    const sprite_id sprites[] = {comparison->explanation->subject, comparison->other};
    sprite_id via[2];
    struct cause *order = &comparison->order;
    *order = cause_from_kind(CAUSE_COVERED);
    comparison->later_via = NO_SPRITE;
    order->comparison = render_list_compare_sprites(list, sprites[0], sprites[1], via);
    const size_t later = !order->comparison.first_is_later;
    order->cause_sprite = comparison->later = sprites[later];
    order->affected_sprite = comparison->earlier = sprites[!later];
    if (order->comparison.rule == SORT_RULE_NONE)
        return;
    order->via = via[!later];
    comparison->later_via = via[later];
    if (order->comparison.rule == SORT_RULE_PLANE) {
        order->comparison.earlier = order->via == NO_SPRITE ? order->affected_sprite : order->via;
        order->comparison.later = comparison->later_via == NO_SPRITE ? order->cause_sprite : comparison->later_via;
    }
    cause_set_sort_rule_origin(order, list);
}

static int64_t count_overlap(struct composed_frame *composed, sprite_id a, sprite_id b)
{
    const struct sprite_range ranges[] = {{a, composed->list->sprites[a].subtree_end},
                                          {b, composed->list->sprites[b].subtree_end}};
    struct subject subjects[2];
    subject_init(&subjects[0], composed, &ranges[0], 1);
    subject_init(&subjects[1], composed, &ranges[1], 1);
    const int64_t count = sparse_mask_count_filtered(&subjects[0].total, &subjects[1].total, &(struct sparse_mask){});
    subject_clear(&subjects[0]);
    subject_clear(&subjects[1]);
    return count;
}

struct order_comparison *order_comparison_create(const struct world *world, const struct appearance_path *first,
                                                 const struct appearance_path *second, GError **error)
{
    /* A map's render list covers only a small area, which must include the box of `second`. */
    g_autoptr(explanation_type) other = explanation_create(world, second, error);
    if (!other)
        return nullptr;
    struct order_comparison *comparison = g_new0(struct order_comparison, 1);
    comparison->explanation = explanation_create_near(world, first, other->box, error);
    if (comparison->explanation) {
        struct composed_frame *composed = comparison->explanation->composed;
        comparison->other = render_list_find_sprite(composed->list, second, 0);
        if (comparison->other != NO_SPRITE && comparison->other != comparison->explanation->subject) {
            compute_order(comparison);
            comparison->overlap_pixel_count = count_overlap(composed, comparison->earlier, comparison->later);
            return comparison;
        }
        g_autoptr(GString) name = g_string_new(nullptr);
        world_format_name(world, second, name);
        error_set(error, "%s %s", name->str,
                  comparison->other == NO_SPRITE ? "is not drawn here, so it has no order"
                                                 : "cannot be compared with itself");
    }
    order_comparison_destroy(comparison);
    return nullptr;
}

void order_comparison_destroy(struct order_comparison *comparison)
{
    if (!comparison)
        return;
    explanation_destroy(comparison->explanation);
    g_free(comparison);
}
