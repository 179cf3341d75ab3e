#include "tests/commands/program.h"
#include "tests/support/test_png.h"

/* Writes a map of two tiles: two pens under a table, and an invisible object. */
static void write_station(void)
{
    test_png_write_dmi("things.dmi", 32, (uint32_t[]){0xff0000ff}, 1, "state = \"\"\n");
    harness_write_file("game.dme",
                       "/obj\n\ticon = 'things.dmi'\n"
                       "/obj/item/pen\n"
                       "/obj/structure/table\n\tlayer = 3.5\n"
                       "/obj/ghost\n\tinvisibility = 60\n",
                       -1);
    harness_write_file("map.dmm",
                       "\"a\" = (/obj/item/pen,/obj/item/pen,/obj/structure/table,/turf,/area)\n"
                       "\"b\" = (/obj/ghost,/turf,/area)\n\n"
                       "(1,1,1) = {\"\nab\n\"}\n",
                       -1);
}

TEST(why_abbreviates_long_id_after_first_mention)
{
    write_station();
    const char *out = program_run("why map.dmm /obj/item/pen@1,1,1").out;
    CHECK_REGEX(out, "\n/obj/structure/table@1,1,1 covers all 1024 of its pixels.\n"
                     "  Same plane \\(0\\); structure/table's layer 3.5 \\(game.dme:5, by "
                     "/obj/structure/table\\) is above item/pen's layer 3 ");
    CHECK_REGEX(out, "item/pen~2's layer 3 .* equals item/pen's");
}

TEST(why_on_area_suggests_areas_option)
{
    write_station();
    CHECK_REGEX(program_run("why map.dmm /area@1,1,1").out, "an area, which only --areas draws");
    CHECK_REGEX(program_run("why map.dmm /area@1,1,1 --areas").out, "it has no icon");
}

TEST(map_options_are_passed_to_source)
{
    write_station();
    CHECK_REGEX(program_run("why map.dmm ghost").out, "is hidden: it is invisible");
    CHECK_REGEX(program_run("why map.dmm ghost --editor").out, "is visible");
    CHECK_REGEX(program_run("render map.dmm -o a.png --json").out, "\"width\": 64, \"height\": 32");
    CHECK_REGEX(program_run("render map.dmm -o a.png --json --around 1,1,0").out, "\"width\": 32,");
    CHECK_REGEX(program_run("list map.dmm --around 2,1,0").out, "^Nothing is drawn");
    CHECK_REGEX(program_run("list map.dmm --level 2").err, "no level 2");
    CHECK_REGEX(program_run("list map.dmm --project other.dme").err, "other.dme");
}

TEST(why_does_not_suggest_moving_atom_into_cropped_screen)
{
    write_station();
    harness_write_file("long.dmm", "\"a\" = (/obj/item/pen,/turf)\n(9,1,1) = {\"a\"}\n", -1);
    const char *out = program_run("why long.dmm pen --around 1,1,0").out;
    CHECK_REGEX(out, "off the screen.\n.*\n.*--around X,Y chooses it.\nNote");
}

TEST(map_option_on_scene_warns)
{
    write_station();
    CHECK_REGEX(program_run("list tour --around 1,1").err, "warning: --around is only for maps");
    CHECK_STRING_EQUAL(program_run("list map.dmm --around 1,1").err, "");
}

TEST(show_reports_type_that_set_var)
{
    write_station();
    CHECK_REGEX(program_run("show map.dmm table --json").out,
                "\"icon\": \\{\"value\": \"things.dmi\", \"origin\": \"game.dme:2\", "
                "\"type\": \"/obj\"\\}");
}
