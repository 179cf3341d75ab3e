#include "engine/query/fix/candidate_edit.h"
#include "engine/query/fix/fix.h"
#include "tests/support/harness.h"
#include "tests/support/test_frame.h"

#define DOT_VARS "x: 0, y: 31, icon: dot"
#define RED_VARS "x: 0, y: 31, icon: red"

/* Formats the fixes as "a.layer=4 b.alpha=255 partial hides c; ...". The result is valid until the
 * next call. */
static const char *format_fixes(const struct timeline *timeline, const char *id)
{
    static char result[1024];
    g_autoptr(explanation_type) explanation = test_frame_explain(timeline, id);
    g_autoptr(GString) text = g_string_new(nullptr);
    struct fix_list *fixes = fix_list_find(timeline, explanation);
    for (const struct fix *fix = fixes->items; fix < fixes->items + fixes->count; fix++) {
        for (size_t i = 0; i < fix->edit_count; i++)
            g_string_append_printf(text, "%s ", fix->edits[i].text);
        g_string_append(text, verdict_get_name(fix->verdict.kind));
        for (size_t i = 0; i < fix->hidden_count; i++)
            g_string_append_printf(text, " hides %s", fix->hidden_ids[i]);
        g_string_append(text, "; ");
    }
    fix_list_destroy(fixes);
    g_strlcpy(result, text->str, sizeof result);
    return result;
}

static const char *format_scene_fixes(const char *scene_body)
{
    g_autofree char *yaml = g_strconcat(TEST_SCENE_HEADER, scene_body, nullptr);
    g_autoptr(timeline_type) timeline = test_scene_open(yaml);
    return format_fixes(timeline, "a");
}

TEST(fix_raises_layer_just_above_all_occluders)
{
    CHECK_REGEX(format_scene_fixes("atoms: [{id: a, " DOT_VARS "}, {" RED_VARS ", layer: 3.5},"
                                   " {" RED_VARS ", layer: 3.2}]"),
                "^a.layer=3.6 visible; ");
    CHECK_STRING_EQUAL(format_scene_fixes("atoms: [{id: a, " DOT_VARS "}]"), "");
}

TEST(fix_lists_newly_hidden_sprites)
{
    CHECK_REGEX(format_scene_fixes("atoms: [{id: a, " RED_VARS "}, {id: b, " DOT_VARS ", layer: 4}]"),
                "^a.layer=4.1 visible hides b; ");
}

TEST(incremental_fix_search_matches_uninterrupted_search)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(TEST_SCENE_HEADER "atoms: [{id: a, " DOT_VARS ", alpha: 0, invisibility: 50},"
                                          " {" RED_VARS ", layer: 4}, {" RED_VARS ", plane: 2}]");
    g_autoptr(explanation_type) explanation = test_frame_explain(timeline, "a");
    struct fix_list *uninterrupted = fix_list_find(timeline, explanation);
    struct fix_job *job = fix_job_create(timeline, explanation);
    int run_count = 0;
    for (; !fix_job_get_result(job); run_count++)
        fix_job_run(job, 0);
    const struct fix_list *incremental = fix_job_get_result(job);
    CHECK(run_count > MAX_FIXES + 1);
    REQUIRE(uninterrupted->count > 0);
    REQUIRE(incremental->count == uninterrupted->count);
    for (size_t i = 0; i < uninterrupted->count; i++) {
        REQUIRE(incremental->items[i].edit_count == uninterrupted->items[i].edit_count);
        for (size_t j = 0; j < uninterrupted->items[i].edit_count; j++)
            CHECK_STRING_EQUAL(incremental->items[i].edits[j].text, uninterrupted->items[i].edits[j].text);
    }
    fix_job_destroy(job);
    fix_list_destroy(uninterrupted);
}

TEST(adjacent_layer_is_short_decimal_and_distinct_float)
{
    CHECK_FLOAT(find_adjacent_layer(3, 1), 3.1F);
    CHECK_FLOAT(find_adjacent_layer(2.9F, 1), 2.91F);
    CHECK_FLOAT(find_adjacent_layer(2.455F, -1), 2.454F);
    CHECK_FLOAT(find_adjacent_layer(10003.5F, 1), 10003.6F);
    CHECK(find_adjacent_layer(1e9F, 1) > 1e9F);
}

TEST(fix_prefers_restoring_inheritance)
{
    CHECK_REGEX(format_scene_fixes("atoms: [{" RED_VARS ", plane: 5, overlays: [{id: a, icon: dot, plane: 0}]}]"),
                "^a.plane=FLOAT_PLANE visible");
    CHECK_REGEX(format_scene_fixes("atoms: [{" RED_VARS ", layer: 5, vis_contents: [{id: a, icon: dot}]}]"),
                "^a.vis_flags=VIS_INHERIT_LAYER visible");
}

TEST(fix_disables_inheritance_that_hides_child)
{
    CHECK_REGEX(format_scene_fixes("atoms: [{" RED_VARS ", alpha: 0, overlays: [{id: a, icon: dot}]}]"),
                "^a.appearance_flags=RESET_ALPHA visible");
    CHECK_REGEX(format_scene_fixes("atoms: [{" RED_VARS ", appearance_flags: KEEP_TOGETHER,"
                                   " overlays: [{id: a, icon: dot, layer: 9}]}, {" RED_VARS ", layer: 4}]"),
                "^a.appearance_flags=KEEP_APART visible");
}

TEST(fix_combines_edits_for_multiple_causes)
{
    CHECK_REGEX(format_scene_fixes("atoms: [{id: a, " DOT_VARS ", invisibility: 5, alpha: 0},"
                                   " {" RED_VARS ", layer: 4}]"),
                "^a.alpha=255 a.invisibility=0 a.layer=4.1 visible");
}

TEST(fix_handles_each_cull_cause)
{
    static const char *const cases[][2] = {
        {"atoms: [{id: a, " DOT_VARS ", invisibility: 5}]",
         "^a.invisibility=0 visible; viewer.see_invisible=5 visible"},
        {"atoms: [{" RED_VARS ", images: [{id: a, icon: dot, shown: false}]}]", "^a.shown=true vis"},
        {"atoms: [{" RED_VARS ", vis_contents: [{id: a, icon: dot, vis_flags: VIS_HIDE}]}]",
         "^a.vis_flags=\\w+ visible"},
        {"atoms: [{" RED_VARS ", overlays: [{id: a, icon: dot}], images: [{id: b, override: 1}]}]",
         "^b.override=false visible"},
        {"atoms: [{id: a, x: 0, y: 9, icon_state: lt, icon: {states: {lit: {fill: red, size: "
         "4}}}}]",
         "^a.icon_state=lit visible"},
        {"atoms: [{id: a, x: 0, y: 9, icon: dott}]", "^a.icon=dot visible"},
        {"atoms: [{id: a, x: 0, y: 9, icon: no-such-file.dmi}]", "^$"},
        {"atoms: [{id: a, " DOT_VARS ", render_target: '*t'}]", "^a.render_target=t visible"},
        {"atoms: [{" DOT_VARS ", render_target: '*glow'}, {id: a, x: 9, y: 9, render_source: glow}]",
         "^a.render_source=\\*glow visible"},
        {"atoms: [{id: a, " DOT_VARS ", transform: [0, 0, 0, 0, 0, 0]}]", "^a.transform=null vis"},
        {"atoms: [{id: a, icon: dot}]", "^a.tile=\\[1, 1\\] visible"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK_REGEX(format_scene_fixes(cases[i][0]), cases[i][1]);
}

TEST(fix_proposes_minimum_sufficient_priority)
{
    CHECK_REGEX(format_scene_fixes("picture: {shapes: [{rect: [0, 0, 4, 64], priority: 7},"
                                   " {rect: [4, 0, 9, 64], priority: 11}]}\n"
                                   "atoms: [{id: a, " DOT_VARS ", priority: 5}]"),
                "^a.priority=11 visible");
}

TEST(position_fix_ranks_last)
{
    CHECK_REGEX(format_scene_fixes("atoms: [{id: a, x: -4, y: 31, icon: dot}, {" RED_VARS ", layer: 4}]"),
                "^a.layer=4.1 partial; .*a.layer=4.1 a.x=0 visible; $");
}

TEST(window_fix_replays_and_restores_timeline)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(TEST_SCENE_HEADER "windows: {kill: [0, 0, 16, 64]}\n"
                                          "atoms: [{id: a, " DOT_VARS ", velocity: [2, 0], windows: [kill]}]");
    test_timeline_apply_edit(timeline, "a.alpha=0");
    test_timeline_seek(timeline, 20);
    const fixed x = test_timeline_get_atom(timeline, "a").x;
    CHECK_REGEX(format_fixes(timeline, "a"),
                "^a.alpha=255 a.windows=\\S+ visible; a.alpha=255 windows.kill=\\[0, 0, 64, 64\\]");
    CHECK_INT(edits_get_count(timeline_get_source(timeline)->edits), 1);
    test_timeline_seek(timeline, 21);
    CHECK_INT(test_timeline_get_atom(timeline, "a").status, ATOM_STATUS_KILLED);
    CHECK_INT(test_timeline_get_atom(timeline, "a").x, x);
}

TEST(fix_inverts_or_removes_mask_filter)
{
    CHECK_REGEX(format_scene_fixes("atoms: [{id: a, " RED_VARS ", filters: [{type: alpha, icon: blue,"
                                   " flags: MASK_INVERSE}]}]"),
                "^a.filters=\\[\\{type: \"?alpha\"?, icon: \"?blue\"?\\}\\] visible");
    CHECK_REGEX(format_scene_fixes("atoms: [{id: a, " RED_VARS ", filters: [{type: alpha, icon: dot}]}]"),
                "^a.filters=(null|\\[\\]) visible");
}

TEST(fix_restores_line_of_sight)
{
    static const char *const cases[][2] = {
        {"viewer: {eye: [1, 1], view: 2}\natoms: [{id: a, tile: [6, 1], icon: dot}]", "^viewer.view=5 visible"},
        {"viewer: {eye: [1, 1], sight: BLIND}\natoms: [{id: a, tile: [3, 1], icon: dot}]",
         "^viewer.sight=\\w+ visible"},
        {"viewer: {eye: [1, 1]}\natoms: [{id: a, tile: [3, 1], icon: dot},"
         " {id: b, tile: [2, 1], opacity: 1}]",
         "^b.opacity=0 visible; viewer.sight=SEE_OBJS visible"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *scene = g_strconcat("map: {icon_size: 8}\n", cases[i][0], nullptr);
        CHECK_REGEX(format_scene_fixes(scene), cases[i][1]);
    }
}

TEST(side_map_fix_converts_pixel_y_to_pixel_z)
{
    CHECK_REGEX(format_scene_fixes("map: {format: side}\n"
                                   "atoms: [{id: a, x: 0, y: 63, icon: dot, pixel_y: 40, layer: 4},"
                                   " {x: 0, y: 63, icon: {size: [32, 64], fill: red}}]"),
                "a.pixel_y=0 a.pixel_z=40 visible");
}

TEST(fix_search_finds_three_edits_in_large_frame)
{
    g_autoptr(GString) scene =
        g_string_new("atoms:\n  - {id: a, " DOT_VARS ", invisibility: 5, alpha: 0}\n  - {" RED_VARS ", plane: 4}\n");
    for (int i = 0; i < 10000; i++)
        g_string_append(scene, "  - {x: 50, y: 9, icon: dot}\n");
    CHECK_REGEX(format_scene_fixes(scene->str), "^a.alpha=255 a.invisibility=0 a.plane=5 visible");
}

TEST(sierra_order_fix_edits_only_priority_or_number)
{
    CHECK_STRING_EQUAL(format_scene_fixes("map: {depth_order: sierra}\n"
                                          "atoms: [{id: a, " DOT_VARS ", priority: 9}, {id: b, " RED_VARS
                                          ", priority: 9}]"),
                       "a.priority=10 visible; a.number=2 visible; b.priority=8 visible; ");
}
