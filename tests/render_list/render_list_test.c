#include "engine/render_list/float_trace.h"
#include "engine/render_list/sprite_lookup.h"
#include "tests/support/harness.h"
#include "tests/support/test_frame.h"

static sprite_id require_sprite(const struct timeline *timeline, const struct composed_frame *composed, const char *id)
{
    const struct appearance_path path = test_timeline_find_sprite(timeline, id);
    const sprite_id sprite = render_list_find_sprite(composed->list, &path, 0);
    REQUIRE(sprite != NO_SPRITE);
    return sprite;
}

TEST(floating_underlay_resolves_to_next_fixed_layer)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(TEST_SCENE_HEADER "atoms:\n"
                                          "- {id: hero, x: 0, y: 31, icon: red, layer: 4, underlays: [\n"
                                          "   {id: near, icon: dot, overlays: [{id: pin, icon: dot, layer: 2}]},\n"
                                          "   {id: far, icon: dot, layer: -2}, {id: fixed, icon: dot, layer: 4}]}\n");
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "far pin fixed near hero");
    g_autoptr(composed_frame_type) view = test_frame_compose(timeline);
    struct float_trace_step step;
    REQUIRE(render_list_trace_float(view->list, require_sprite(timeline, view, "far"), VAR_LAYER, &step));
    CHECK_FLOAT(step.value, 2);
    CHECK(step.is_disputed);
    CHECK_INT(step.provider, require_sprite(timeline, view, "pin"));
    CHECK_INT(step.skipped_count, 1);
    CHECK_INT(step.skipped[0], require_sprite(timeline, view, "near"));
}

TEST(float_layer_resolution_skips_culled_sprites)
{
    g_autoptr(timeline_type) timeline = test_scene_open(
        TEST_SCENE_HEADER "atoms:\n"
                          "- {id: hero, x: 0, y: 31, icon: red, overlays: [\n"
                          "   {overlays: [{icon: dot, layer: 1, shown: false}]}, {id: hat, icon: dot}]}\n");
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "hero hat");
}

TEST(vis_flags_inherit_owner_vars)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(TEST_SCENE_HEADER "atoms:\n"
                                          "- {id: box, x: 0, y: 31, icon: red, layer: 7, plane: FLOAT_PLANE+2,\n"
                                          "   vis_contents: [{id: egg, icon: dot, plane: 0}]}\n");
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "egg box");
    test_timeline_apply_edit(timeline, "egg.vis_flags=VIS_INHERIT_PLANE|VIS_INHERIT_LAYER|VIS_INHERIT_ICON");
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "box egg");
    g_autoptr(composed_frame_type) view = test_frame_compose(timeline);
    const struct sprite *egg = &view->list->sprites[require_sprite(timeline, view, "egg")];
    CHECK_FLOAT(egg->layer, 7);
    CHECK_INT(egg->plane, 2);
    CHECK_INT(egg->cel->width, 32);
}

TEST(micro_layers_order_static_then_large_then_moving)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(TEST_SCENE_HEADER "atoms:\n"
                                          "- {id: mover, x: 0, y: 31, icon: dot, velocity: [1, 0]}\n"
                                          "- {id: big, x: 0, y: 31, icon: {size: [33, 8], fill: red}}\n"
                                          "- {id: still, x: 0, y: 31, icon: dot}\n");
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "still big mover");
}

TEST(sub_planes_sort_before_layers)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(TEST_SCENE_HEADER "atoms:\n"
                                          "- {id: hud, screen_loc: '1,1', icon: dot, layer: 0}\n"
                                          "- {id: top, x: 0, y: 9, icon: dot, layer: TOPDOWN_LAYER}\n"
                                          "- {id: fx, x: 0, y: 9, icon: dot, layer: EFFECTS_LAYER}\n"
                                          "- {id: plain, x: 0, y: 9, icon: dot, layer: 4999}\n"
                                          "- {id: back, screen_loc: '1,1', icon: dot, layer: BACKGROUND_LAYER+9}\n");
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "back plain fx top hud");
}

TEST(screen_loc_range_generates_sprites_with_same_id)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(TEST_SCENE_HEADER "atoms:\n- {id: bar, screen_loc: '1,1 to 2,2', icon: dot}\n");
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "bar bar bar bar");
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "bar"), "visible 256/256");
}

TEST(last_plane_master_takes_precedence)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(TEST_SCENE_HEADER "atoms:\n"
                                          "- {screen_loc: '1,1', appearance_flags: PLANE_MASTER, alpha: 0}\n"
                                          "- {x: 0, y: 31, icon: red}\n"
                                          "- {screen_loc: '1,1', appearance_flags: PLANE_MASTER, color: '#808080'}\n");
    CHECK_INT(test_frame_get_pixel(timeline, 0, 0), 0xff800000);
}

TEST(render_source_cycle_culls_only_its_members)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(TEST_SCENE_HEADER "atoms:\n"
                                          "- {id: a, x: 0, y: 7, render_target: a, render_source: b,\n"
                                          "   appearance_flags: KEEP_TOGETHER, overlays: [{id: spot, icon: dot}]}\n"
                                          "- {id: b, x: 10, y: 7, render_target: b, render_source: a}\n"
                                          "- {id: c, x: 20, y: 7, render_source: a}\n"
                                          "- {id: d, x: 30, y: 7, render_source: nothing}\n");
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "spot c");
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "b"), "hidden 0/0; cycle");
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "d"), "hidden 0/0; missing-source");
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "spot"), "visible 128/128");
}

TEST(shared_vis_contents_over_limit_are_rejected_before_expansion)
{
    g_autoptr(GString) yaml = g_string_new("atoms:\n- {id: a0, x: 0, y: 0, vis_contents: [a1]}\n");
    for (int i = 1; i < 40; i++)
        g_string_append_printf(yaml, "- {id: a%d, vis_contents: [a%d, a%d]}\n", i, i + 1, i + 1);
    g_string_append(yaml, "- {id: a40}\n");
    g_autofree char *message = test_scene_get_open_error(yaml->str);
    if (!message) {
        g_autoptr(timeline_type) timeline = test_scene_open(yaml->str);
        g_autoptr(GError) error = nullptr;
        REQUIRE(!composed_frame_create(timeline_get_world(timeline), rect_from_size(0, 0, 1, 1), &error));
        message = g_strdup(error->message);
    }
    CHECK_REGEX(message, "scene.yaml:\\d+:\\d+: .*sprites");
}

TEST(equal_particle_sets_have_different_samples)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(TEST_SCENE_HEADER "atoms:\n"
                                          "- {id: a, tile: [1, 1], particles: &sparks {position: [circle, 0, 40]}}\n"
                                          "- {id: b, tile: [1, 1], particles: *sparks}\n");
    g_autoptr(composed_frame_type) composed = test_frame_compose(timeline);
    const struct cel *first = composed->list->sprites[1].cel, *second = composed->list->sprites[3].cel;
    CHECK(memcmp(first->pixels, second->pixels, (size_t)first->width * (size_t)first->height * sizeof *first->pixels) !=
          0);
}
