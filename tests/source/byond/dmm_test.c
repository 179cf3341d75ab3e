#include "tests/source/byond/map_fixture.h"

static const char code[] = "/turf/a\n/turf/b\n/obj/pen\n/area/room\n";
static const char classic[] = "\"aa\" = (/turf/a,/area/room)\n"
                              "\"ab\" = (/obj/pen{name = \"x;}\\\"[\"; l = list(\"a\" = 1); "
                              "pixel_x = -1e+001},/turf/b,/area/room)\n\n"
                              "(1,1,1) = {\"\naaab\naaaa\n\"}\n";
static const char tgm[] = "//MAP CONVERTED BY dmm2tgm.py\n\"aa\" = (\n/turf/a,\n/area/room)\n"
                          "\"ab\" = (\n/obj/pen{\n\tl = newlist(/obj{a = 1; b = 2});\n"
                          "\tpixel_x = -10\n\t},\n/turf/b,\n/area/room)\n\n"
                          "(1,1,1) = {\"\naa\naa\n\"}\n(2,1,1) = {\"\nab\naa\n\"}\n";

static void check_2x2_map(const char *map)
{
    g_autoptr(timeline_type) timeline = test_map_open(code, map, nullptr);
    CHECK_STRING_EQUAL(test_map_query_all_roots(timeline),
                       "/turf/a@1,2,1 /turf/b@2,2,1 /obj/pen@2,2,1 /turf/a@1,1,1 /turf/a@2,1,1");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "/obj/pen", VAR_PIXEL_X), "-10");
}

TEST(dmm_parses_classic_and_tgm_with_any_line_ending)
{
    static const char *const line_ends[] = {"\n", "\r\n", "\r", " \t\n\n  "};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(line_ends); i++) {
        g_autoptr(GString) map = g_string_new(i % 2 ? tgm : classic);
        g_string_replace(map, "\n", line_ends[i / 2], 0);
        check_2x2_map(map->str);
        check_2x2_map(g_string_prepend(map, "\xef\xbb\xbf")->str);
    }
}

TEST(dmm_orders_turfs_first_and_areas_last)
{
    g_autoptr(timeline_type) timeline =
        test_map_open(code, "\"a\" = (/area/room,/obj/pen,/turf/a,/obj,/turf/b)\n(1,1,1) = {\"a\"}",
                      &(struct source_options){.map.areas = true});
    CHECK_STRING_EQUAL(test_map_query_all_roots(timeline), "/turf/b@1,1,1 /obj/pen@1,1,1 /obj@1,1,1 /area/room@1,1,1");
}

TEST(tiles_outside_blocks_use_default_turf)
{
    g_autoptr(timeline_type) timeline = test_map_open(code, "\"a\" = (/turf/a)\n(2,2,1) = {\"a\"}", nullptr);
    CHECK_STRING_EQUAL(test_map_query_all_roots(timeline), "/turf@1,2,1 /turf/a@2,2,1 /turf@1,1,1 /turf@2,1,1");
    timeline_destroy(timeline);
    timeline = test_map_open(code, "\"a\" = ()\n(1,1,1,2,1,1) = {\"\"}", nullptr);
    CHECK_STRING_EQUAL(test_map_query_all_roots(timeline), "/turf@1,1,1 /turf@2,1,1");
}

TEST(dmm_skips_invalid_var_marker)
{
    g_autoptr(timeline_type) timeline = test_map_open_tile(code, "/obj/pen{!INVALID_VAR! = 1; dir = 8}");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "pen", VAR_DIR), "8");
}

TEST(unmatched_closing_brace_warns)
{
    g_autoptr(timeline_type) timeline =
        test_map_open(code, "\"a\" = (/obj/pen{dir = 8}},/turf/b},/area/room)\n(1,1,1) = {\"a\"}", nullptr);
    CHECK_STRING_EQUAL(test_map_query_all_roots(timeline), "/turf/b@1,1,1 /obj/pen@1,1,1");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "pen", VAR_DIR), "8");
    CHECK_REGEX(test_timeline_get_warnings(timeline),
                "m.dmm:1:25: warning: this } has no matching {.*\n.*m.dmm:1:34: ");
    CHECK_REGEX(test_map_get_open_error("\"a\" = (/obj{a = 1}; b = 2},/turf)", nullptr), "^m.dmm:1:19: expected");
}

TEST(level_above_atom_limit_is_rejected)
{
    g_autoptr(GString) map = g_string_new("\"a\" = (/obj");
    for (int i = 0; i < 10000; i++)
        g_string_append(map, ",/obj");
    g_autofree char *row = g_strnfill(1000, 'a');
    g_string_append_printf(map, ")\n(1,1,1) = {\"%s\"}", row);
    CHECK_REGEX(test_map_get_open_error(map->str, nullptr), "^m.dmm:1:\\d+: level 1 exceeds the limit");
}

TEST(dmm_syntax_error_reports_line_and_column)
{
    static const char *const cases[][2] = {
        {"", "^m.dmm:1:1: expected a block .* but the file ends"},
        {"\"a\" = (/turf)\n", "^m.dmm:2:1: expected a block"},
        {"\"a\" = (/obj/a{name = door\"},/turf)\n", "^m.dmm:1:26: this string has no closing"},
        {"\"a\" = (/obj{name = a\"},/obj{name = \"b\"})", "^m.dmm:1:21: expected `;` or `}`"},
        {"\"a\" = (/obj{\ndir = 1\nlayer = 2\n})", "^m.dmm:3:1: expected `;` or `}`"},
        {"\"a\" = (/obj{dir = 1,/turf)", "^m.dmm:1:26: expected `;` or `}`"},
        {"\"a\" = (/obj{name = \"é\"; 3})", "^m.dmm:1:25: expected the name of a var"},
        {"\"a\" = (\n/obj\n/turf)", "^m.dmm:3:1: expected `,` or `\\)`"},
        {"\"a\" = (obj)", "^m.dmm:1:8: expected a type"},
        {"\"a\" = (/obj/)", "^m.dmm:1:13: expected a name"},
        {"\"a\" = (\n<<<<<<< HEAD\n", "^m.dmm:2:1: .*merge conflict"},
        {"# BEGIN", "^m.dmm:1:1: expected a key .* not `#`"},
        {"\"a\" = ()\n\"a\" = ()", "^m.dmm:2:1: the key \"a\" is defined twice"},
        {"\"a\" = ()\n\"bb\" = ()", "^m.dmm:2:1: the key \"bb\" has a length of 2"},
        {"\"a\" = ()\n(1,1,1) = {\"\naa\nab\n\"}", "^m.dmm:4:2: the key \"b\" is not defined"},
        {"\"a\" = ()\n(1,1,1) = {\"\naa\na\n\"}", "^m.dmm:4:1: this row is 1 wide"},
        {"\"aa\" = ()\n(1,1,1) = {\"\naaa\n\"}", "^m.dmm:3:1: this row has 3 characters"},
        {"\"a\" = ()\n(1,1,1) = {\"\naa\n", "^m.dmm:2:11: this \\{\" has no closing"},
        {"\"a\" = ()\n(1,1,1) = {\"\n\"}", "^m.dmm:2:1: this block has no rows"},
        {"\"a\" = ()\n(0,1,1) = {\"a\"}", "^m.dmm:2:2: expected a coordinate"},
        {"(1,1,1) = {\"a\"}", "^m.dmm:1:1: the map defines no keys"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK_REGEX(test_map_get_open_error(cases[i][0], nullptr), cases[i][1]);
}

TEST(map_above_size_limit_is_rejected)
{
    static const char *const coordinates[] = {"1001,1,1", "1,1001,1", "1,1,101", "1000,1000,21", "1,99999999999,1"};
    for (size_t i = 0; i < G_N_ELEMENTS(coordinates); i++) {
        g_autofree char *map = g_strdup_printf("\"a\" = ()\n(%s) = {\"a\"}", coordinates[i]);
        CHECK_REGEX(test_map_get_open_error(map, nullptr), "^m.dmm:2:\\d+: .*limit");
    }
    CHECK_STRING_EQUAL(test_map_get_open_error("\"a\" = ()\n(1000,1,100) = {\"a\"}", nullptr), "");
}

TEST(truncated_map_is_rejected_unless_at_block_boundary)
{
    for (size_t length = 0; length < sizeof tgm - 1; length++) {
        g_autofree char *prefix = g_strndup(tgm, length);
        if (test_map_get_open_error(prefix, nullptr)[0] == '\0')
            CHECK_REGEX(prefix, "\"}\n?$");
    }
}
