#include "engine/query/diff/diff_order.h"

#include "engine/base/spatial_grid.h"

enum { TESTS_PER_SPRITE = 64, SHARED_TEST_BUDGET = 4 << 20 };

static gint compare_draw_indices(gconstpointer first, gconstpointer second)
{
    const struct snapshot_pair *a = first, *b = second;
    return (a->after->draw_index > b->after->draw_index) - (a->after->draw_index < b->after->draw_index);
}

/* Returns the pairs in the later frame's draw order. */
static GArray *pair_drawn_sprites(const struct snapshot *before, const struct snapshot *after)
{
    GArray *pairs = g_array_new(false, false, sizeof(struct snapshot_pair));
    for (uint32_t i = 0; i < after->count; i++) {
        const struct sprite_snapshot *sprite = &after->items[i];
        const struct snapshot_pair pair = {sprite->drawn_mask.bits ? snapshot_find_sprite(before, sprite->id) : nullptr,
                                           sprite};
        if (pair.before && pair.before->drawn_mask.bits)
            g_array_append_val(pairs, pair);
    }
    g_array_sort(pairs, compare_draw_indices);
    return pairs;
}

/* Marks a longest subsequence that is also in the earlier frame's order. */
static bool *find_unmoved(const struct snapshot_pair *pairs, uint32_t count)
{
    g_autofree uint32_t *tails = g_new(uint32_t, count);
    g_autofree uint32_t *previous = g_new(uint32_t, count);
    uint32_t length = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t low = 0;
        for (uint32_t high = length; low < high;) {
            const uint32_t middle = (low + high) / 2;
            if (pairs[tails[middle]].before->draw_index < pairs[i].before->draw_index)
                low = middle + 1;
            else
                high = middle;
        }
        previous[i] = low > 0 ? tails[low - 1] : count;
        tails[low] = i;
        length = MAX(length, low + 1);
    }
    bool *is_unmoved = g_new0(bool, count);
    for (uint32_t i = length > 0 ? tails[length - 1] : count; i < count; i = previous[i])
        is_unmoved[i] = true;
    return is_unmoved;
}

/* A sprite drawn after `moved` is nearer than any drawn before it. */
static bool is_nearer(const struct snapshot_pair *moved, const struct snapshot_pair *candidate,
                      const struct snapshot_pair *other)
{
    return candidate > moved ? other < moved || candidate < other : other < candidate;
}

/* Returns the sprite that `moved` swapped order with and that is nearest in the later frame's
 * order. Testing every pair would take quadratic time when thousands of overlapping sprites move,
 * so each gets TESTS_PER_SPRITE tests, and then uses `shared_budget` until it finds one. */
static const struct snapshot_pair *find_swapped_sprite(const struct spatial_grid *grid,
                                                       const struct snapshot_pair *pairs,
                                                       const struct snapshot_pair *moved, int64_t *shared_budget)
{
    const struct snapshot_pair *swapped_with = nullptr;
    struct spatial_grid_iterator iterator = spatial_grid_query(grid, moved->after->drawn_mask.box, 0);
    for (uint32_t index, test_count = 0; spatial_grid_next(&iterator, &index); test_count++) {
        const struct snapshot_pair *other = &pairs[index];
        if ((other->before->draw_index < moved->before->draw_index) != (other < moved) &&
            (!swapped_with || is_nearer(moved, other, swapped_with)) &&
            mask_get_overlap(&moved->after->drawn_mask, &other->after->drawn_mask) != MASK_OVERLAP_NONE)
            swapped_with = other;
        if (test_count >= TESTS_PER_SPRITE && (swapped_with || --*shared_budget < 0))
            break;
    }
    return swapped_with;
}

GArray *diff_find_order_inversions(const struct snapshot *before, const struct snapshot *after,
                                   const struct sprite_snapshot *moved_sprite)
{
    GArray *inversions = g_array_new(false, false, sizeof(struct order_inversion));
    g_autoptr(GArray) paired = pair_drawn_sprites(before, after);
    const struct snapshot_pair *pairs = (const void *)paired->data;
    g_autofree bool *is_unmoved = find_unmoved(pairs, paired->len);
    g_autofree struct rect *boxes = g_new(struct rect, paired->len);
    for (uint32_t i = 0; i < paired->len; i++)
        boxes[i] = pairs[i].after->drawn_mask.box;
    int64_t shared_budget = SHARED_TEST_BUDGET;
    g_autoptr(arena_type) arena = arena_create();
    const struct spatial_grid *grid = spatial_grid_create(arena, boxes, paired->len);
    for (uint32_t i = 0; i < paired->len; i++) {
        const bool has_moved = moved_sprite ? pairs[i].after == moved_sprite : !is_unmoved[i];
        const struct snapshot_pair *swapped_with =
            has_moved ? find_swapped_sprite(grid, pairs, &pairs[i], &shared_budget) : nullptr;
        if (swapped_with)
            g_array_append_vals(inversions, &(struct order_inversion){pairs[i], *swapped_with}, 1);
    }
    return inversions;
}
