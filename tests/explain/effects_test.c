/* Tests how the render graph draws filters, maptext and particles, and how explanations report
 * them. */
#include "engine/explain/pixel_history.h"
#include "tests/support/harness.h"
#include "tests/support/test_frame.h"

static struct timeline *open_atoms(const char *atoms)
{
    g_autofree char *yaml = g_strconcat(TEST_SCENE_HEADER "atoms:\n", atoms, nullptr);
    return test_scene_open(yaml);
}

static bool has_note(const struct timeline *timeline, const char *id, enum note_kind kind)
{
    g_autoptr(explanation_type) explanation = test_frame_explain(timeline, id);
    for (guint i = 0; i < explanation->notes->len; i++)
        if (g_array_index(explanation->notes, struct note, i).kind == kind)
            return true;
    return false;
}

TEST(alpha_mask_is_centered_and_skips_ungrouped_overlays)
{
    g_autoptr(timeline_type) timeline =
        open_atoms("- {id: a, x: 0, y: 31, icon: red, filters: {type: alpha, icon: dot, x: 2, y: 3},\n"
                   "   overlays: [{id: b, icon: dot}]}\n");
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "a:icon"),
                       "partial 64/1024; masked by a 960; covered by b rule list-order 64");
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "b"), "visible 64/64");
    CHECK_INT(test_frame_get_pixel(timeline, 14, 9), 0xffff0000);
    CHECK_INT(test_frame_get_pixel(timeline, 13, 9), 0xff000000);
    CHECK_INT(test_frame_get_pixel(timeline, 14, 8), 0xff000000);
    test_timeline_apply_edit(timeline, "a.appearance_flags=KEEP_TOGETHER");
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "b"), "hidden 0/64; masked by a 64");
}

TEST(plane_render_target_masks_other_plane)
{
    g_autoptr(timeline_type) timeline =
        open_atoms("- {id: crate, x: 0, y: 31, icon: red}\n"
                   "- {id: screen, x: 0, y: 31, icon: dot, plane: 1}\n"
                   "- {x: 0, y: 63, icon: {size: [64, 64], fill: black}, plane: 2}\n"
                   "- {id: glow, screen_loc: '1,1', plane: 1, appearance_flags: PLANE_MASTER, "
                   "render_target: '*glow'}\n"
                   "- {id: dark, screen_loc: '1,1', plane: 2, appearance_flags: PLANE_MASTER, "
                   "blend_mode: BLEND_MULTIPLY,\n"
                   "   filters: {type: alpha, render_source: '*glow', flags: MASK_INVERSE}}\n");
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "crate"), "partial 64/1024; darkened by dark 960");
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "screen"), "visible 64/64");
    test_timeline_apply_edit(timeline, "glow.render_target=*other");
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "crate"), "hidden 0/1024; darkened by dark 1024");
    CHECK(has_note(timeline, "dark", NOTE_FILTER_SOURCE_UNAVAILABLE));
}

TEST(cyclic_mask_source_is_ignored)
{
    g_autoptr(timeline_type) timeline =
        open_atoms("- {id: a, x: 0, y: 31, icon: red, render_target: a,\n"
                   "   filters: {type: alpha, render_source: a, flags: MASK_INVERSE}}\n");
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "a"), "visible 1024/1024");
}

TEST(filters_apply_before_owner_color)
{
    g_autoptr(timeline_type) timeline = open_atoms("- {id: a, x: 0, y: 31, icon: red, color: '#000080',\n"
                                                   "   filters: {type: color, color: [0, 0, 1, 0, 1, 0, 1, 0, 0]}}\n");
    CHECK_INT(test_frame_get_pixel(timeline, 0, 0), 0xff000080);
    CHECK(has_note(timeline, "a", NOTE_TINTED));
}

TEST(layer_filter_covers_group_members_but_not_owner)
{
    g_autoptr(timeline_type) timeline =
        open_atoms("- {id: a, x: 0, y: 31, icon: red, appearance_flags: KEEP_TOGETHER,\n"
                   "   filters: {type: layer, icon: blue}, overlays: [{id: b, icon: dot}]}\n");
    CHECK_INT(test_frame_get_pixel(timeline, 0, 31), 0xff0000ff);
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "a"), "visible 1024/1024");
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "b"), "hidden 0/64; covered by a rule list-order 64");
    test_timeline_apply_edit(timeline, "a.filters={type: layer, icon: blue, flags: FILTER_UNDERLAY}");
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "b"), "visible 64/64");
}

TEST(warp_filter_does_not_affect_verdict)
{
    g_autoptr(timeline_type) timeline =
        open_atoms("- {id: a, x: 16, y: 47, icon: red, filters: {type: wave, x: 9, size: 6}}\n");
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "a"), "visible 1024/1024");
    CHECK(has_note(timeline, "a", NOTE_APPROXIMATE));
    test_timeline_apply_edit(timeline, "a.alpha=0");
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "a"), "hidden 0/1024; alpha by a 1024");
}

TEST(maptext_and_particles_follow_icon_order_and_alpha)
{
    g_autoptr(timeline_type) timeline =
        open_atoms("- {id: a, x: 0, y: 31, icon: red, maptext: Hi, particles: {count: 9},\n"
                   "   underlays: [{id: u, icon: dot}], overlays: [{id: o, icon: blue}]}\n");
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "u a a:maptext a:particles o");
    CHECK_REGEX(test_frame_format_explanation(timeline, "a:maptext"),
                "^hidden 0/[1-9]\\d*; covered by o rule list-order");
    test_timeline_apply_edit(timeline, "o.alpha=0");
    test_timeline_apply_edit(timeline, "a.particles=null");
    CHECK_REGEX(test_frame_format_explanation(timeline, "a:maptext"), "^visible");
    CHECK_REGEX(test_frame_format_explanation(timeline, "a:icon"), "^partial .*covered by a:maptext");
    test_timeline_apply_edit(timeline, "a.alpha=0");
    CHECK_REGEX(test_frame_format_explanation(timeline, "a:maptext"), "^hidden .*alpha by a");
}

TEST(pixel_history_reports_masked_cause)
{
    g_autoptr(timeline_type) timeline = open_atoms("- {x: 0, y: 31, icon: red, filters: {type: alpha, icon: dot}}\n");
    g_autoptr(composed_frame_type) view = test_frame_compose(timeline);
    struct pixel_history history = pixel_history_create(view, 0, 0);
    REQUIRE(history.writes->len == 1);
    CHECK_INT(g_array_index(history.writes, struct pixel_write, 0).cause, CAUSE_MASKED);
    pixel_history_destroy(&history);
}

TEST(pixels_darkened_by_own_translucent_filter_output_are_visible)
{
    g_autoptr(timeline_type) timeline =
        open_atoms("- {id: a, x: 0, y: 31, icon: {size: 32, fill: '#101010'}, overlays: [{blend_mode: BLEND_SUBTRACT,\n"
                   "   filters: {type: layer, icon: {size: 8, fill: '#ffffff80'}}}]}\n");
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "a"), "visible 1024/1024");
}
