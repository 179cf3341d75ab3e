#include "engine/base/mask.h"
#include "engine/base/spatial_grid.h"
#include "tests/support/harness.h"

enum { ITERATION_COUNT = 300, MAX_WIDTH = 150 };

static struct rect generate_box(GRand *random)
{
    const int x = g_rand_int_range(random, -MAX_WIDTH / 2, MAX_WIDTH / 2);
    const int y = g_rand_int_range(random, -8, 8);
    const int width = g_rand_int_range(random, 0, MAX_WIDTH);
    return rect_from_size(x, y, width, g_rand_int_range(random, 0, 80));
}

static struct mask generate_mask(struct arena *arena, GRand *random)
{
    struct mask mask = mask_create(arena, generate_box(random));
    const double density = g_rand_int_range(random, 0, 3) / 2.0;
    for (int y = mask.box.y0; y < mask.box.y1; y++)
        for (int x = mask.box.x0; x < mask.box.x1; x++)
            if (g_rand_double(random) < density)
                mask_set_bit(&mask, x, y);
    return mask;
}

static void check_set_operations(struct arena *arena, const struct mask *a, const struct mask *b)
{
    struct mask union_mask = mask_crop(arena, a, a->box), difference = mask_crop(arena, a, a->box);
    mask_union(&union_mask, b);
    mask_subtract(&difference, b);
    const struct mask intersection = mask_intersect(arena, a, b);
    int64_t in_a = 0, in_both = 0, in_either = 0, mismatch_count = 0;
    for (int y = a->box.y0; y < a->box.y1; y++)
        for (int x = a->box.x0; x < a->box.x1; x++) {
            const bool first = mask_test_bit(a, x, y), second = mask_test_bit(b, x, y);
            in_a += first;
            in_both += first && second;
            in_either += first || second;
            mismatch_count += mask_test_bit(&union_mask, x, y) != (first || second) ||
                              mask_test_bit(&difference, x, y) != (first && !second) ||
                              mask_test_bit(&intersection, x, y) != (first && second);
        }
    CHECK_INT(mismatch_count, 0);
    CHECK_INT(mask_count_bits(&union_mask), in_either);
    CHECK_INT(mask_count_intersection(a, b), in_both);
    CHECK_INT(mask_get_overlap(a, b), in_both == 0      ? MASK_OVERLAP_NONE
                                      : in_both == in_a ? MASK_OVERLAP_FULL
                                                        : MASK_OVERLAP_PARTIAL);
}

TEST(mask_set_operations_match_per_pixel_reference)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct arena *arena = arena_create();
    for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
        const struct mask a = generate_mask(arena, random), b = generate_mask(arena, random);
        check_set_operations(arena, &a, &b);
    }
    arena_destroy(arena);
}

TEST(mask_rect_fill_and_overlap_match_per_pixel_reference)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct arena *arena = arena_create();
    for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
        struct mask mask = generate_mask(arena, random);
        const struct rect box = rect_inflate(iteration % 2 ? mask.box : generate_box(random), -(iteration % 3));
        struct mask full = mask_create(arena, box);
        for (int y = box.y0; y < box.y1; y++)
            for (int x = box.x0; x < box.x1; x++)
                mask_set_bit(&full, x, y);
        CHECK_INT(mask_get_box_overlap(&mask, box), mask_get_overlap(&full, &mask));
        struct mask union_mask = mask_crop(arena, &mask, mask.box);
        mask_union(&union_mask, &full);
        mask_fill_rect(&mask, box);
        CHECK_INT(mask_count_bits(&mask), mask_count_bits(&union_mask));
        CHECK_INT(mask_count_intersection(&mask, &union_mask), mask_count_bits(&union_mask));
    }
    arena_destroy(arena);
}

TEST(mask_alpha_threshold_is_inclusive)
{
    enum { WIDTH = 256 };
    uint32_t pixels[WIDTH];
    for (uint32_t x = 0; x < WIDTH; x++)
        pixels[x] = x << 24 | 0xffffff;
    struct arena *arena = arena_create();
    for (uint32_t threshold = 1; threshold < WIDTH; threshold += 127) {
        struct mask mask = mask_create(arena, rect_from_size(-3, 0, WIDTH + 9, 1));
        mask_add_alpha(&mask, pixels, WIDTH, rect_from_size(0, 0, WIDTH, 1), threshold);
        CHECK(mask_test_bit(&mask, (int)threshold, 0));
        CHECK(!mask_test_bit(&mask, (int)threshold - 1, 0));
        CHECK_INT(mask_count_bits(&mask), WIDTH - threshold);
    }
    arena_destroy(arena);
}

TEST(spatial_grid_returns_each_overlapping_box_once)
{
    enum { BOX_COUNT = 200, MIN_INDEX = 20 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    struct rect boxes[BOX_COUNT];
    for (int i = 0; i < BOX_COUNT; i++)
        boxes[i] = rect_translate(generate_box(random), i % 7 * 40, i % 11 * 40);
    struct arena *arena = arena_create();
    const struct spatial_grid *grid = spatial_grid_create(arena, boxes, BOX_COUNT);
    for (int query = 0; query < BOX_COUNT; query++) {
        int visit_counts[BOX_COUNT] = {}, mismatch_count = 0;
        struct spatial_grid_iterator iterator = spatial_grid_query(grid, boxes[query], MIN_INDEX);
        for (uint32_t index; spatial_grid_next(&iterator, &index);)
            visit_counts[index]++;
        for (int i = 0; i < BOX_COUNT; i++)
            mismatch_count += visit_counts[i] != (i >= MIN_INDEX && rect_overlaps(boxes[i], boxes[query]));
        CHECK_INT(mismatch_count, 0);
    }
    arena_destroy(arena);
}
