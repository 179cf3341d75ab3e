#include "engine/render_list/sort/ground_bounds.h"
#include "tests/support/harness.h"
#include "tests/support/test_frame.h"

#define SIDE_SCENE TEST_SCENE_HEADER "map: {format: side}\natoms:\n"

TEST(depth_rules_apply_in_precedence_order)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(SIDE_SCENE "- {id: a, x: 0, y: 40, icon: red, layer: 9, pixel_z: -20}\n"
                                   "- {id: b, x: 0, y: 72, icon: blue, pixel_z: 12}\n");
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "a"), "hidden 0/1024; covered by b rule position 1024");
    test_timeline_apply_edit(timeline, "b.y=71.5");
    CHECK_REGEX(test_frame_format_explanation(timeline, "b"), "covered by a rule layer");
    test_timeline_apply_edit(timeline, "a.layer=3");
    CHECK_REGEX(test_frame_format_explanation(timeline, "a"), "covered by b rule position");
    test_timeline_apply_edit(timeline, "b.y=40");
    test_timeline_apply_edit(timeline, "b.pixel_z=-20");
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "a"), "hidden 0/1024; covered by b rule tie 1024");
    test_timeline_apply_edit(timeline, "a.x=1");
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "b"), "partial 32/1024; covered by a rule position 992");
}

TEST(disjoint_sprites_retain_sort_key_order)
{
    g_autoptr(timeline_type) timeline = test_scene_open(SIDE_SCENE "- {id: far, x: 0, y: 7, icon: dot, layer: 9}\n"
                                                                   "- {id: near, x: 0, y: 60, icon: dot}\n");
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "near far");
}

TEST(position_rule_skips_topdown_layer_and_other_planes)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(SIDE_SCENE "- {id: far, x: 0, y: 31, icon: red, layer: TOPDOWN_LAYER+2}\n"
                                   "- {id: near, x: 0, y: 63, pixel_z: 20, icon: red, layer: TOPDOWN_LAYER+1}\n"
                                   "- {id: floor, x: 0, y: 95, pixel_z: 50, icon: red, plane: -1}\n");
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "floor near far");
}

TEST(sort_cycle_is_broken_at_lowest_key_and_reported)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(SIDE_SCENE "- {id: far, x: 0, y: 31, icon: red, layer: 4}\n"
                                   "- {id: middle, x: 4, y: 47, icon: blue, layer: 3}\n"
                                   "- {id: near, x: 8, y: 63, icon: {size: [32, 64], fill: '#0f0'}, layer: 2.5}\n"
                                   "- {id: after, x: 0, y: 99, pixel_z: 70, icon: dot, layer: 1}\n"
                                   "- {screen_loc: '1,1', appearance_flags: PLANE_MASTER}\n");
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "near middle far after");
    CHECK_REGEX(test_frame_format_explanation(timeline, "near"), "covered by middle rule cycle");
    g_autoptr(composed_frame_type) view = test_frame_compose(timeline);
    REQUIRE(view->list->cycle_count == 1);
    CHECK_INT(view->list->cycles[0].members.count, 3);
    CHECK_INT(view->list->cycles[0].shortest_cycle.count, 3);
}

TEST(isometric_nearer_tile_sorts_in_front_regardless_of_layer)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(TEST_SCENE_HEADER "map: {format: isometric}\natoms:\n"
                                          "- {id: back, x: 0, y: 31, icon: red, layer: 9}\n"
                                          "- {id: front, x: 16, y: 39, icon: blue}\n");
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "back front");
    test_timeline_apply_edit(timeline, "front.y=38");
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "front back");
}

static char *generate_side_scene(GRand *random)
{
    GString *yaml = g_string_new(SIDE_SCENE);
    for (int i = 0; i < 20; i++) {
        const int x = g_rand_int_range(random, 0, 12) * 8, y = g_rand_int_range(random, 0, 8) * 16;
        const int pixel_z = g_rand_int_range(random, 0, 3) * 16;
        g_string_append_printf(yaml, "- {x: %d, y: %d, pixel_z: %d, icon: red, layer: %d}\n", x, y, pixel_z,
                               g_rand_int_range(random, 2, 5));
    }
    return g_string_free(yaml, FALSE);
}

TEST(sort_satisfies_all_constraints_outside_cycles)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    int constraint_count = 0, violation_count = 0, cycle_count = 0;
    for (int scene = 0; scene < 200; scene++) {
        g_autofree char *yaml = generate_side_scene(random);
        g_autoptr(timeline_type) timeline = test_scene_open(yaml);
        g_autoptr(composed_frame_type) view = test_frame_compose(timeline);
        const struct render_list *list = view->list;
        cycle_count += (int)list->cycle_count;
        for (uint32_t i = 0; i < list->sprite_count * list->sprite_count; i++) {
            const sprite_id a = i / list->sprite_count, b = i % list->sprite_count;
            const struct sprite *first = &list->sprites[a], *second = &list->sprites[b];
            const struct ground_bounds first_bounds = ground_bounds_compute(list, a),
                                       second_bounds = ground_bounds_compute(list, b);
            int order;
            ground_bounds_compare(MAP_SIDE, &first_bounds, &second_bounds, &order);
            if (order >= 0 || !rect_overlaps(first->box, second->box) ||
                (first->cycle_number && first->cycle_number == second->cycle_number))
                continue;
            constraint_count++;
            violation_count += first->draw_index > second->draw_index;
        }
    }
    CHECK(constraint_count > 1000);
    CHECK(cycle_count > 0);
    CHECK_INT(violation_count, 0);
}

TEST(overlapping_pair_limit_is_enforced)
{
    g_autoptr(GString) yaml = g_string_new(SIDE_SCENE "- &one {x: 0, y: 31, icon: dot}\n");
    for (int i = 0; i < 4500; i++)
        g_string_append(yaml, "- *one\n");
    g_autoptr(timeline_type) timeline = test_scene_open(yaml->str);
    g_autoptr(GError) error = nullptr;
    REQUIRE(!composed_frame_create(timeline_get_world(timeline), rect_from_size(0, 0, 64, 64), &error));
    CHECK_REGEX(error->message, "scene.yaml:\\d+:\\d+: .*overlapping pairs");
}
