#include "engine/explain/pixel_history.h"
#include "tests/support/harness.h"
#include "tests/support/test_frame.h"

static void check_explanation(const char *atoms, const char *id, const char *expected)
{
    g_autofree char *yaml = g_strconcat(TEST_SCENE_HEADER "atoms:\n", atoms, nullptr);
    g_autoptr(timeline_type) timeline = test_scene_open(yaml);
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, id), expected);
}

TEST(explanation_lists_redundant_causes)
{
    check_explanation("- {id: ghost, x: -4, y: 31, alpha: 0, overlays: [{id: halo, icon: dot, alpha: 0}]}\n"
                      "- {id: door, x: 0, y: 31, icon: blue, plane: 1}\n",
                      "halo",
                      "hidden 0/64; alpha by ghost 64; alpha by halo 64; off-screen 32; "
                      "covered by door rule plane 32");
}

TEST(degenerate_transform_counts_untransformed_pixels)
{
    check_explanation("- {id: a, x: 0, y: 31, transform: [0, 0, 0, 0, 1, 0], overlays: [{id: b, icon: dot}]}\n", "b",
                      "hidden 0/64; transform by a 64");
    check_explanation("- {id: a, x: 0, y: 31, icon: dot, transform: [0.001, 0, 0, 0, 0.001, 0]}\n", "a",
                      "hidden 0/64; transform by a 64");
    check_explanation("- {id: a, x: 0, y: 31, appearance_flags: KEEP_TOGETHER, transform: [0, 0, 0, 0, 0, 0],\n"
                      "   overlays: [{id: b, icon: dot}]}\n",
                      "b", "hidden 0/64; transform by a 64");
}

TEST(pixels_are_counted_after_group_transform)
{
    check_explanation("- {id: a, x: 20, y: 27, icon: dot, transform: [2, 0, 0, 0, 2, 0],\n"
                      "   appearance_flags: KEEP_TOGETHER|PIXEL_SCALE, overlays: [{id: b, icon: dot, "
                      "pixel_x: 4}]}\n",
                      "a:icon", "partial 128/256; covered by b rule list-order 128");
}

TEST(multiply_on_transparent_destination_reports_blend_cause)
{
    check_explanation("- {x: 0, y: 31, icon: dot, appearance_flags: KEEP_TOGETHER,\n"
                      "   overlays: [{id: shade, icon: red, blend_mode: BLEND_MULTIPLY}]}\n",
                      "shade", "partial 64/1024; blend by shade 960");
}

TEST(occlusion_by_other_group_is_attributed_to_its_owner)
{
    const char *atoms = "- {id: pen, x: 0, y: 31, icon: dot}\n"
                        "- {id: cart, x: 0, y: 31, layer: 4, appearance_flags: KEEP_TOGETHER,\n"
                        "   overlays: [{id: load, icon: dot}, {id: lid, icon: red}]}\n";
    check_explanation(atoms, "pen", "hidden 0/64; covered by cart rule layer 64");
    check_explanation(atoms, "load", "hidden 0/64; covered by lid rule list-order 64");
}

TEST(priority_failure_is_attributed_to_earlier_sprite_or_background)
{
    check_explanation("- {id: post, x: 0, y: 31, icon: dot, priority: 12, layer: 2}\n"
                      "- {id: ego, x: 0, y: 31, icon: red, priority: 5}\n",
                      "ego", "partial 960/1024; priority by post 64");
    check_explanation("- {id: low, x: 0, y: 31, icon: dot, priority: 3}\n", "low",
                      "hidden 0/64; priority by picture 64");
}

TEST(explanation_aggregates_all_instances_of_shared_atom)
{
    const char *atoms = "- {id: pen, x: 0, y: 31, icon: red, layer: 2}\n"
                        "- {x: 0, y: 31, vis_contents: [spark]}\n"
                        "- {x: 60, y: 31, vis_contents: [spark]}\n"
                        "- {x: 10, y: 31, vis_contents: [spark]}\n"
                        "- {id: spark, icon: dot}\n";
    check_explanation(atoms, "spark", "partial 160/192; off-screen 32");
    check_explanation(atoms, "pen", "partial 896/1024; covered by spark rule layer 128");
}

TEST(distant_overlays_are_counted_sparsely)
{
    check_explanation("- {id: a, x: 0, y: 31, icon: dot, overlays: [{icon: dot, pixel_x: 30000, pixel_y: "
                      "30000}]}\n",
                      "a", "partial 64/128; off-screen 64");
}

TEST(explanation_reports_first_applicable_cull_cause)
{
    check_explanation("- {id: a, invisibility: 5, overlays: [{id: b, icon: dot}]}\n", "b", "hidden 0/0; absent");
    check_explanation("- {id: a, x: 0, y: 9, invisibility: 5, images: [{id: b, icon: dot, shown: false}]}\n", "b",
                      "hidden 0/0; invisible by a");
}

TEST(pixel_history_reports_screen_color_after_group_member)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(TEST_SCENE_HEADER "atoms:\n"
                                          "- {x: 0, y: 31, icon: red, alpha: 128, appearance_flags: KEEP_TOGETHER,\n"
                                          "   overlays: [{icon: blue}, {icon: red, alpha: 0}]}\n");
    g_autoptr(composed_frame_type) view = test_frame_compose(timeline);
    struct pixel_history history = pixel_history_create(view, 4, 4);
    REQUIRE(history.writes->len == 3);
    const struct pixel_write *writes = &g_array_index(history.writes, struct pixel_write, 0);
    CHECK_INT(writes[0].color_after, 0xff800000);
    CHECK_INT(writes[1].color_after, 0xff000080);
    CHECK(!writes[2].is_drawn);
    CHECK_INT(writes[2].cause, CAUSE_ALPHA);
    pixel_history_destroy(&history);
}

TEST(moved_composed_frame_recomputes_verdicts)
{
    g_autoptr(timeline_type) timeline = test_scene_open(TEST_SCENE_HEADER "atoms:\n"
                                                                          "- {x: 32, y: 63, icon: red}\n"
                                                                          "- {x: 40, y: 60, icon: dot}\n");
    g_autoptr(composed_frame_type) view =
        composed_frame_create(timeline_get_world(timeline), rect_from_size(0, 0, 8, 8), nullptr);
    composed_frame_get_coverage(view);
    REQUIRE(composed_frame_set_area(view, rect_from_size(32, 32, 100, 100)));
    CHECK(rect_equal(view->area, rect_from_size(32, 32, 32, 32)));
    CHECK_INT(composed_frame_get_verdict(view, 0).visible, 32 * 32 - 8 * 8);
}

TEST(banded_coverage_counts_every_pixel)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open("screen: {width: 1024, height: 1024}\n"
                        "atoms:\n"
                        "- {id: floor, x: 0, y: 1023, icon: {size: [1024, 1024], fill: red}}\n"
                        "- {id: dark, x: 0, y: 1023, icon: {size: [1000, 1024], fill: black},\n"
                        "   blend_mode: BLEND_MULTIPLY}\n");
    g_autoptr(composed_frame_type) view = test_frame_compose(timeline);
    CHECK_INT(composed_frame_get_verdict(view, 0).visible, 24 * 1024);
}
