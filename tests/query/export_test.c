#include "engine/query/export/export.h"
#include "tests/support/harness.h"
#include "tests/support/test_frame.h"

#include <string.h>

/* Returns the exported scene, after checking that it gives the same explanation as the original. */
static char *export_and_verify(const char *scene_body, int frame, const char *id)
{
    g_autofree char *yaml = g_strconcat(TEST_SCENE_HEADER, scene_body, nullptr);
    g_autoptr(timeline_type) timeline = test_scene_open(yaml);
    test_timeline_seek(timeline, frame);
    g_autoptr(explanation_type) explanation = test_frame_explain(timeline, id);
    char *text = export_to_yaml(explanation, "export.yaml", nullptr);
    REQUIRE(text != nullptr);
    g_autoptr(timeline_type) exported = test_scene_open(text);
    g_autofree char *before = g_strdup(test_frame_format_explanation(timeline, id));
    CHECK_STRING_EQUAL(test_frame_format_explanation(exported, id), before);
    return text;
}

TEST(export_omits_atoms_distant_from_subject)
{
    g_autofree char *text = export_and_verify("atoms:\n"
                                              "  - {id: pen, x: 0, y: 7, icon: dot}\n"
                                              "  - {id: table, x: 0, y: 31, icon: red, layer: 3.5}\n"
                                              "  - {id: far, x: 32, y: 63, icon: blue}\n",
                                              0, "pen");
    CHECK_REGEX(text, "layer: 3.5  # scene.yaml:8\n");
    CHECK(!strstr(text, "far"));
    CHECK(!strstr(text, "blue"));
}

TEST(export_writes_screen_loc_range_once)
{
    g_autofree char *text = export_and_verify("atoms: [{id: bar, icon: dot, screen_loc: '1,1 to 2,2'},\n"
                                              "  {id: lid, icon: red, screen_loc: '1,1 to 2,1', layer: 4}]",
                                              0, "bar");
    CHECK(strstr(text, "id: bar") == g_strrstr(text, "id: bar"));
}

TEST(export_escapes_special_characters)
{
    g_autofree char *text =
        export_and_verify("atoms: [{id: \"a: #\\\"\\\\\\e\\n\\u2028é\", name: 'null', x: 0, y: 7, icon_state: '- ~',"
                          " icon: {states: {'- ~': {fill: red}}}}]",
                          0, "a: #\"\\\x1b\n\xe2\x80\xa8é");
    CHECK(!strchr(text, '\x1b'));
    CHECK_REGEX(text, "name: \"null\"");
}

TEST(export_preserves_killed_and_unspawned_status)
{
    static const char scene[] = "atoms: [{id: a, x: 50, y: 9, icon: dot, velocity: [8, 0], windows: [kill]}]\n"
                                "events: [{frame: 9, spawn: {id: b, x: 0, y: 9, icon: dot}}]";
    g_autofree char *killed = export_and_verify(scene, 5, "a");
    g_autofree char *not_spawned = export_and_verify(scene, 5, "b");
    CHECK_REGEX(killed, "frozen: \\{gone: killed, since: 2\\}");
    CHECK_REGEX(not_spawned, "frozen: \\{gone: unborn, since: 9\\}");
    g_autofree char *error_message = test_scene_get_open_error("atoms: [{frozen: {gone: fishing}}]");
    CHECK_REGEX(error_message, "scene.yaml:1:\\d+: gone must be");
}

TEST(export_splits_icon_when_state_has_two_cels)
{
    g_autofree char *text =
        export_and_verify("  arrow: {palette: {w: white}, dirs: {south: [ww, .w], east: [w., ww]}}\n"
                          "atoms: [{id: a, x: 0, y: 7, icon: arrow}, {x: 0, y: 7, icon: arrow, dir: EAST}]",
                          0, "a");
    CHECK_REGEX(text, "icon: arrow\\+2");
}

TEST(export_preserves_missing_state_suggestion)
{
    g_autofree char *text = export_and_verify("atoms: [{id: a, x: 0, y: 7, icon_state: lt, icon: {states:"
                                              " {other: {fill: red}, lit: {fill: red}}}}]",
                                              0, "a");
    CHECK(strstr(text, "lit:"));
    CHECK(!strstr(text, "other:"));
}

TEST(export_overwrites_file_only_when_forced)
{
    g_autoptr(timeline_type) timeline = test_scene_open(TEST_SCENE_HEADER "atoms: [{id: a, icon: dot}]");
    g_autoptr(explanation_type) explanation = test_frame_explain(timeline, "a");
    const char *path = harness_write_file("old.yaml", "old", -1);
    g_autofree char *preserved = nullptr;
    g_autofree char *replaced = nullptr;
    CHECK(!export_save_file(explanation, path, false, nullptr));
    REQUIRE(g_file_get_contents(path, &preserved, nullptr, nullptr));
    CHECK_STRING_EQUAL(preserved, "old");
    CHECK(export_save_file(explanation, path, true, nullptr));
    REQUIRE(g_file_get_contents(path, &replaced, nullptr, nullptr));
    CHECK_REGEX(replaced, "^# a is hidden");
}

TEST(export_includes_filters_maptext_and_sight)
{
    g_autofree char *masked = export_and_verify("atoms: [{id: a, x: 0, y: 31, icon: red, maptext: 'hi: "
                                                "#1', filters: [{type: alpha, icon: dot}]}]",
                                                0, "a");
    g_autofree char *out_of_sight =
        export_and_verify("map: {icon_size: 8}\nviewer: {eye: me}\natoms: [{id: me, tile: [1, 1]},"
                          " {id: wall, tile: [2, 1], opacity: 1}, {id: a, tile: [3, 1], icon: dot}]",
                          0, "a");
    CHECK_REGEX(masked, "\n  dot: \\{size");
    CHECK_REGEX(out_of_sight, "eye: me");
}

TEST(export_preserves_viewer_settings_and_animated_filters)
{
    g_autofree char *text = export_and_verify(
        "viewer: {dir: SOUTH, style_sheet: '.a {color: red}'}\n"
        "atoms: [{id: pen, tile: [1, 1], icon: red, maptext: a, mouse_opacity: 2, filters: {type: blur, size: 0}}]\n"
        "events: [{frame: 0, animate: [{id: viewer, time: 4, to: {pixel_x: 8}},\n"
        "  {id: pen, time: 4, to: {filters: {type: blur, size: 4}}}]}]\n",
        2, "pen");
    CHECK_REGEX(text, "dir: SOUTH");
    CHECK_REGEX(text, "pixel_x: 4");
    CHECK_REGEX(text, "mouse_opacity: 2");
    CHECK_REGEX(text, "size\"?: 2");
    CHECK_REGEX(text, "style_sheet: ");
}

TEST(export_omits_style_sheet_without_maptext)
{
    g_autofree char *text = export_and_verify(
        "viewer: {style_sheet: '.a {color: red}'}\natoms: [{id: pen, tile: [1, 1], icon: red}]\n", 0, "pen");
    CHECK(!strstr(text, "style_sheet"));
}

TEST(export_preserves_blackness_and_turf_contents)
{
    g_free(export_and_verify("viewer: {eye: [1, 1], sight: SEE_PIXELS|BLIND}\n"
                             "atoms: [{id: pen, tile: [1, 1], icon: dot}]\n",
                             0, "pen"));
    g_free(
        export_and_verify("atoms: [{id: floor, kind: turf, tile: [1, 1], layer: 2, icon: red},\n"
                          "  {id: pen, tile: [1, 1], icon: dot}, {id: monitor, tile: [2, 2], vis_contents: [floor]}]\n",
                          0, "monitor"));
}
