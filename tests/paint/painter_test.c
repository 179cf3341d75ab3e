#include "tests/support/harness.h"
#include "tests/support/random_scene.h"
#include "tests/support/test_frame.h"

TEST(painted_subrect_matches_full_screen)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint32 seed = 1; seed < 200; seed++) {
        int count;
        g_autofree char *yaml = random_scene_generate(seed, RANDOM_ALL_FEATURES, &count);
        g_autoptr(timeline_type) timeline = test_scene_open(yaml);
        g_autoptr(composed_frame_type) view = test_frame_compose(timeline);
        const enum screen_kind screen = seed % 4 ? SCREEN_VISUAL : SCREEN_PRIORITY;
        struct surface full_screen = surface_create(view->area);
        composed_frame_paint(view, screen, &full_screen);
        for (int height = 1; height < 8; height++) {
            const int x = g_rand_int_range(random, 0, 30), y = g_rand_int_range(random, 0, 33);
            struct surface subview = surface_create(rect_from_size(x, y, 10, height));
            composed_frame_paint(view, screen, &subview);
            const guint32 failed_seed = test_surfaces_equal(&full_screen, &subview) ? 0 : seed;
            CHECK_INT(failed_seed, 0);
            surface_destroy(&subview);
        }
        surface_destroy(&full_screen);
    }
}

TEST(transform_pivots_on_center_with_y_up)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(TEST_SCENE_HEADER "atoms:\n"
                                          "- {id: a, x: 10, y: 11, transform: [0, 1, 0, -1, 0, 0],\n"
                                          "   icon: {palette: {r: red, b: blue}, pixels: [rb, ..]}}\n"
                                          "- {x: 30, y: 37, icon: dot, transform: [1, 0, 2, 0, 1, 10]}\n");
    CHECK_INT(test_frame_get_pixel(timeline, 11, 10), 0xffff0000);
    CHECK_INT(test_frame_get_pixel(timeline, 11, 11), 0xff0000ff);
    CHECK_INT(test_frame_get_pixel(timeline, 10, 10), 0xff000000);
    CHECK_INT(test_frame_get_pixel(timeline, 32, 20), 0xff00ff00);
    CHECK_INT(test_frame_get_pixel(timeline, 32, 28), 0xff000000);
}

TEST(transform_applies_to_overlay_offsets_only_in_groups)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(TEST_SCENE_HEADER "atoms:\n"
                                          "- {id: a, x: 0, y: 31, icon: red, transform: [-1, 0, 0, 0, 1, 0],\n"
                                          "   overlays: [{icon: dot}]}\n");
    CHECK_INT(test_frame_get_pixel(timeline, 2, 30), 0xff00ff00);
    test_timeline_apply_edit(timeline, "a.appearance_flags=KEEP_TOGETHER");
    CHECK_INT(test_frame_get_pixel(timeline, 2, 30), 0xffff0000);
    CHECK_INT(test_frame_get_pixel(timeline, 30, 30), 0xff00ff00);
}

TEST(sprite_outside_group_inherits_owner_color)
{
    g_autoptr(timeline_type) timeline = test_scene_open(
        TEST_SCENE_HEADER "atoms:\n"
                          "- {x: 0, y: 7, color: '#808080', appearance_flags: KEEP_TOGETHER, overlays: [\n"
                          "   {icon: dot, appearance_flags: RESET_COLOR},\n"
                          "   {icon: dot, pixel_x: 10, appearance_flags: KEEP_APART},\n"
                          "   {icon: dot, pixel_x: 20, appearance_flags: KEEP_APART|RESET_COLOR},\n"
                          "   {color: '#808080', overlays: [{icon: dot, pixel_x: 30, plane: 1}]}]}\n");
    CHECK_INT(test_frame_get_pixel(timeline, 0, 0), 0xff008000);
    CHECK_INT(test_frame_get_pixel(timeline, 10, 0), 0xff008000);
    CHECK_INT(test_frame_get_pixel(timeline, 20, 0), 0xff00ff00);
    CHECK_INT(test_frame_get_pixel(timeline, 30, 0), 0xff004000);
}

TEST(render_source_is_anchored_at_bottom_left)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(TEST_SCENE_HEADER "atoms:\n"
                                          "- {x: 0, y: 7, icon: dot, render_target: '*t', color: '#808080'}\n"
                                          "- {x: 40, y: 47, render_source: '*t'}\n");
    CHECK_INT(test_frame_get_pixel(timeline, 0, 0), 0xff000000);
    CHECK_INT(test_frame_get_pixel(timeline, 40, 40), 0xff008000);
    CHECK_INT(test_frame_get_pixel(timeline, 48, 47), 0xff000000);
}

TEST(transform_over_pixel_limit_reports_atom_location)
{
    g_autoptr(timeline_type) timeline = test_scene_open(
        TEST_SCENE_HEADER "atoms:\n- {id: sun, x: 0, y: 7, icon: red, transform: [9999, 0, 0, 0, 9999, 0]}\n");
    g_autoptr(GError) error = nullptr;
    REQUIRE(!composed_frame_create(timeline_get_world(timeline), rect_from_size(0, 0, 64, 64), &error));
    CHECK_REGEX(error->message, "scene.yaml:7:\\d+: sun .*too many pixels");
}
