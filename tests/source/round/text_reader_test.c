#include "tests/source/round/round_fixture.h"

#define START "demo version 1\ninit 2 1 1\ns,2\n\n\n"

static const char ROUND[] = "demo version 1\n"
                            "commit 0123abc\n"
                            "init 3 2 1\n"
                            "{\"art.dmi\";\"green\";\"floor\"},3,~{;\"blue\"},s,2\n"
                            "1,[0x3000001]={1;\"red\";\"Zo\\u00eb, "
                            "\\\"Z\\\"\";;4;;4;;;;;;;;;;[~{;2;;;-1;;0;#ff8000;128;1e+001},=]}"
                            "([0x2000001]={1;3;\"bag\"}([7]={1;3;\"pen\"})),2,[0x2000002]={1;3;\"box\";;3}\n"
                            "[0x2000003]={null;null;\"ghost\"}\n"
                            "time 10\n"
                            "login zoe\n"
                            "setmob zoe [0x3000001]\n"
                            "chat world \"hello\"\n"
                            "time 20\n"
                            "update [0x2000002] 3,1,1 ~{;;;;;;;0,255,0,0,255,0,0,0;;;;;2,0,0,0,1,0},[0x2000001] = =\n"
                            "time 30\n"
                            "new [0x2000004] 1,1,2 t4\n"
                            "turf (1,1,1)=~{;2}\n"
                            "del [0x2000002],[0x2000003]\n"
                            "logout zoe\n";

TEST(text_reader_parses_initial_snapshot)
{
    struct timeline *timeline = test_timeline_open(test_round_write_text(ROUND), nullptr);
    CHECK_INT(test_round_get_tile_color(timeline, 3, 1), GREEN);
    CHECK_INT(test_round_get_tile_color(timeline, 1, 2), RED);
    CHECK_STRING_EQUAL(test_timeline_get_atom(timeline, "floor@1,2").appearance->icon_state, "blue");
    CHECK_STRING_EQUAL(test_timeline_get_atom(timeline, "space@2,2").appearance->icon_state, "17");
    CHECK_STRING_EQUAL(test_timeline_get_atom(timeline, "space@3,2").appearance->icon_state, "24");
    CHECK_STRING_EQUAL(test_round_find_id(timeline, "Zoë, \"Z\"@2,1"), "0x03000001");
    CHECK_STRING_EQUAL(test_round_find_id(timeline, "pen@2,1"), "0x02000007");
    CHECK_INT(test_timeline_get_atom(timeline, "pen").status, ATOM_STATUS_CONTAINED);
    CHECK_INT(test_timeline_get_atom(timeline, "ghost").status, ATOM_STATUS_NO_LOCATION);
    timeline_destroy(timeline);
}

TEST(overlay_fields_default_to_owner_appearance)
{
    struct timeline *timeline = test_timeline_open(test_round_write_text(ROUND), nullptr);
    const struct appearance_list *overlays = test_timeline_get_atom(timeline, "[0x3000001]").appearance->overlays;
    REQUIRE(overlays->count == 2);
    const struct appearance *hat = overlays->items[0], *duplicate = overlays->items[1];
    CHECK_STRING_EQUAL(hat->icon_state, "blue");
    CHECK_FLOAT(hat->layer, -1);
    CHECK_INT(hat->dir, 0);
    CHECK_INT(hat->alpha, 128);
    CHECK_FLOAT(hat->pixel_x, 10);
    CHECK_INT(hat->color->rgb, 0xffff8000);
    CHECK_FLOAT(duplicate->layer, 4);
    CHECK_INT(duplicate->dir, DIR_EAST);
    CHECK(!duplicate->overlays);
    timeline_destroy(timeline);
}

TEST(update_lines_are_applied_per_frame)
{
    struct timeline *timeline = test_timeline_open(test_round_write_text(ROUND), nullptr);
    CHECK_INT(timeline_get_source(timeline)->initial_frame, 1);
    CHECK_INT(timeline_get_source(timeline)->level_count, 2);
    test_timeline_seek(timeline, 2);
    CHECK_INT(timeline_get_world(timeline)->settings.viewer.eye.tile[0], 2);
    const struct appearance *box = test_timeline_get_atom(timeline, "box@3,1").appearance;
    CHECK_FLOAT(box->transform->a, 2);
    CHECK_FLOAT(box->color->matrix->m[0][1], 1);
    CHECK_INT(test_timeline_get_atom(timeline, "bag").status, ATOM_STATUS_CONTAINED);
    CHECK_INT(test_timeline_get_atom(timeline, "0x2000004").status, ATOM_STATUS_NOT_SPAWNED);
    test_timeline_seek(timeline, 3);
    CHECK(!settings_has_eye(&timeline_get_world(timeline)->settings));
    CHECK_INT(test_round_get_tile_color(timeline, 1, 1), BLUE);
    CHECK_INT(test_timeline_get_atom(timeline, "0x2000002").status, ATOM_STATUS_DELETED);
    CHECK_FLOAT(test_timeline_get_atom(timeline, "0x2000004").appearance->transform->b, -1);
    timeline_destroy(timeline);
}

TEST(bom_crlf_and_missing_final_newline_are_accepted)
{
    g_autoptr(GString) text = g_string_prepend(g_string_new(ROUND), "\xef\xbb\xbf");
    g_string_replace(g_string_truncate(text, text->len - 1), "\n", "\r\n", 0);
    struct timeline *timeline = test_timeline_open(test_round_write_file("round.txt", text->str, text->len), nullptr);
    CHECK_STRING_EQUAL(test_timeline_get_warnings(timeline), "");
    test_timeline_seek(timeline, 3);
    CHECK(!settings_has_eye(&timeline_get_world(timeline)->settings));
    timeline_destroy(timeline);
}

TEST(truncated_last_line_is_dropped)
{
    struct timeline *timeline =
        test_timeline_open(test_round_write_text(START "time 15\nnew [0x2000001] 1,1,1 {\"a"), nullptr);
    CHECK_REGEX(test_timeline_get_warnings(timeline), "truncated; .* byte 40, in frame 1");
    CHECK_REGEX(test_round_find_id(timeline, "0x2000001"), "no sprite");
    timeline_destroy(timeline);
}

TEST(syntax_error_reports_line_and_column)
{
    static const char *const cases[][2] = {
        {"demo version 2\n", ":1:1: only version 1"},
        {"demo version 1\rinit 1 1 1\r", ":1:15: its lines end in CR"},
        {"demo version 1\ninit 2000 1 1\n", ":2:14: the map is too large"},
        {"demo version 1\ninit 2 1 1\ns,3\n", ":3:4: there are more turfs"},
        {"demo version 1\ninit 2 1 1\ns\n", ":3:2: there are fewer turfs"},
        {"demo version 1\ninit 2 1 1\ns,2\n2,[0x2000001]=s\n", ":4:3: this index is past"},
        {START "new [0x2000001] 3,1,1 s\n", ":6:22: this tile is not on the map"},
        {START "new [0x2000001] null {4}\n", ":6:24: no earlier icon"},
        {START "new [0x2000001] null {\"a}\n", ":6:23: expected a JSON string"},
        {START "new [0x2000001] null {;;;;x}\n", ":6:27: expected a number"},
        {START "del [0x]\n", ":6:8: expected a ref"},
        {START "time 5 x\n", ":6:7: expected a comma or the end"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK_REGEX(test_timeline_get_open_error(test_round_write_text(cases[i][0]), nullptr), cases[i][1]);
}

TEST(nesting_depth_is_limited)
{
    static const char *const prefixes[] = {"{;;;;;;;;;;;;;;;;[", "s([1]="};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        g_autoptr(GString) text = g_string_new("demo version 1\ninit 1 1 1\ns\n[1]=");
        for (int depth = 0; depth < 2 * LIMIT_NESTING; depth++)
            g_string_append(text, prefixes[i]);
        CHECK_REGEX(test_timeline_get_open_error(test_round_write_text(g_string_append_c(text, '\n')->str), nullptr),
                    ":4:\\d+: .* nested too deeply");
    }
}
