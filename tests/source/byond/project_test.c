#include "tests/source/byond/map_fixture.h"

#include "engine/source/byond/map_list.h"

static const char ONE_TILE[] = "\"a\" = (/obj/a)\n(1,1,1) = {\"\na\n\"}\n";

/* Returns the file name of the map that `name` selects in `dme`, or the error message. */
static const char *get_opened_map_name(const char *dme, const char *name)
{
    g_autoptr(GError) error = nullptr;
    struct source *source = source_open(dme, &(struct source_options){.map.name = name}, &error);
    const char *result = g_intern_string(source ? source->map_file_name : error->message);
    source_close(source);
    return result;
}

TEST(project_opens_first_or_named_map)
{
    const char *dme = harness_write_file("game.dme", "/obj/a", -1);
    CHECK_REGEX(get_opened_map_name(dme, nullptr), "game.dme: the project includes no map");
    harness_write_file("maps/Town.dmm", ONE_TILE, -1);
    harness_write_file("maps/Town2.dmm", ONE_TILE, -1);
    harness_write_file("old/cave.dmp", ONE_TILE, -1);
    harness_write_file(".git/hidden.dmm", ONE_TILE, -1);
    CHECK_STRING_EQUAL(get_opened_map_name(dme, nullptr), "maps/Town.dmm");
    harness_write_file("game.dme", "#include \"Old\\Cave.dmp\"\n#include \"skin.dmf\"\n/obj/a", -1);
    CHECK_STRING_EQUAL(get_opened_map_name(dme, nullptr), "old/cave.dmp");
    CHECK_STRING_EQUAL(get_opened_map_name(dme, "town"), "maps/Town.dmm");
    CHECK_STRING_EQUAL(get_opened_map_name(dme, "maps\\town2.dmm"), "maps/Town2.dmm");
    CHECK_STRING_EQUAL(get_opened_map_name(dme, "av"), "old/cave.dmp");
    CHECK_REGEX(get_opened_map_name(dme, "tow"), "matches 2 maps: maps/Town.dmm, maps/Town2.dmm$");
    CHECK_REGEX(get_opened_map_name(dme, "cavs"), "did you mean cave\\?$");
    CHECK_REGEX(get_opened_map_name(dme, "hidden"), "it has old/cave.dmp, maps/Town.dmm, maps/Town2.dmm$");
}

static void count_progress_calls(void *context, const char *file, double fraction)
{
    CHECK(fraction >= 0);
    CHECK(fraction <= 1);
    *(int *)context += file != nullptr;
}

TEST(maps_share_one_parsed_project)
{
    static char flag[] = "X";
    int files_read = 0;
    harness_write_file("game.dme", "#include \"a.dm\"\n", -1);
    harness_write_file("a.dm", "/obj/a/layer = 5", -1);
    const char *path = harness_write_file("m.dmm", ONE_TILE, -1);
    struct source_options options = {.context.on_progress = count_progress_calls,
                                     .context.progress_context = &files_read};
    struct source *first = map_open(path, &options, nullptr);
    options.context.shared_project_source = first;
    g_autoptr(timeline_type) timeline = test_timeline_open(path, &options);
    CHECK_INT(files_read, 1);
    options.map.defines = (char *[]){flag, nullptr};
    source_close(map_open(path, &options, nullptr));
    CHECK_INT(files_read, 2);
    source_close(first);
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "a", VAR_LAYER), "5");
}

TEST(scope_operator_reads_var_of_other_type)
{
    g_autoptr(timeline_type) timeline =
        test_map_open_tile("/datum/oil{var/color = \"red\"; var/icon_base = \"x\"}\n"
                           "/datum/oil/thick/icon_base = \"y\"\n"
                           "/obj/a{color = /datum/oil/thick::color; icon_state = /datum/oil/thick::icon_base}\n"
                           "/obj/a/layer = parent_type::layer + /mob::layer\n",
                           "/obj/a");
    CHECK_STRING_EQUAL(test_timeline_get_warnings(timeline), "");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "a", VAR_COLOR), "red");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "a", VAR_ICON_STATE), "y");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "a", VAR_LAYER), "7");
}

TEST(atom_has_category_and_bounds)
{
    g_autoptr(timeline_type) timeline = test_map_open_tile("/world/view = \"15x9\"\n/obj/a/bounds = \"9,3 to "
                                                           "24,10\"\n/mob{bounds = \"8,6\"; bound_x = 2}",
                                                           "/obj/a{bound_height = 5},/mob,/turf");
    const struct source *source = timeline_get_source(timeline);
    const struct atom a = test_timeline_get_atom(timeline, "a");
    CHECK_STRING_EQUAL(test_timeline_get_warnings(timeline), "");
    CHECK_INT(a.bound_offset[0], 8);
    CHECK_INT(a.bound_offset[1], 2);
    CHECK_INT(a.bounds[0], 16);
    CHECK_INT(a.bounds[1], 5);
    CHECK_INT(test_timeline_get_atom(timeline, "mob").bound_offset[0], 2);
    CHECK_INT(test_timeline_get_atom(timeline, "mob").bounds[1], 6);
    CHECK_INT(a.kind, ATOM_OBJ);
    CHECK_INT(test_timeline_get_atom(timeline, "mob").kind, ATOM_MOB);
    CHECK_INT(test_timeline_get_atom(timeline, "turf").kind, ATOM_TURF);
    CHECK_INT(source->world.settings.viewer.view[1], 9);
}

TEST(query_includes_opaque_atom_at_its_tile_despite_offset)
{
    g_autoptr(timeline_type) timeline =
        test_map_open_tile("/obj/a{opacity = 1; pixel_x = 99}\n/obj/b/pixel_x = 99", "/obj/a,/obj/b");
    CHECK_STRING_EQUAL(test_map_query_all_roots(timeline), "/turf@1,1,1 /obj/a@1,1,1");
}

static void check_bottom_left(const struct timeline *timeline, const char *sprite, int x, int y)
{
    CHECK_INT(fixed_floor_to_int(test_timeline_get_atom(timeline, sprite).x), x);
    CHECK_INT(fixed_floor_to_int(test_timeline_get_atom(timeline, sprite).y) + 1, y);
}

TEST(isometric_map_projects_north_to_upper_right)
{
    g_autoptr(timeline_type) timeline =
        test_map_open("/world/map_format = ISOMETRIC_MAP",
                      "\"a\" = (/turf)\n\"b\" = (/obj{step_x = 16},/turf)\n(1,1,1) = {\"\naaa\nbaa\n\"}\n", nullptr);
    const struct source *source = timeline_get_source(timeline);
    CHECK_STRING_EQUAL(test_timeline_get_warnings(timeline), "");
    CHECK(rect_equal(settings_get_screen_box(&source->world.settings), rect_from_size(0, 0, 80, 56)));
    check_bottom_left(timeline, "turf@1,1", 0, 40);
    check_bottom_left(timeline, "turf@1,2", 16, 32);
    check_bottom_left(timeline, "turf@3,1", 32, 56);
    check_bottom_left(timeline, "obj", 8, 44);
    CHECK_STRING_EQUAL(test_map_query_roots(timeline, rect_from_size(60, 55, 1, 1)), "/turf@3,1,1");
}
