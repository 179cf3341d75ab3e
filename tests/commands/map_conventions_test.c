#include "tests/commands/program.h"
#include "tests/support/test_png.h"

/* The unnamed state is absent. "red", "soap1" and "soap2" are red, and "blue" is blue. */
static void write_project(const char *code)
{
    test_png_write_dmi("art.dmi", 32, (uint32_t[]){0xffff0000, 0xff0000ff, 0xffff0000, 0xffff0000}, 4,
                       "state = \"red\"\nstate = \"blue\"\nstate = \"soap1\"\nstate = \"soap2\"\n");
    g_autofree char *text = g_strconcat("/obj\n\ticon = 'art.dmi'\n\ticon_state = \"red\"\n", code, nullptr);
    harness_write_file("game.dme", text, -1);
}

static void write_tile(const char *atoms)
{
    g_autofree char *text = g_strdup_printf("\"a\" = (%s,/turf,/area)\n(1,1,1) = {\"\na\n\"}\n", atoms);
    harness_write_file("map.dmm", text, -1);
}

/* Returns the exit status of `check` with the preset, on a map of one tile. */
static int check_tile(const char *atoms)
{
    write_tile(atoms);
    return program_run("check map.dmm --preset ss13").status;
}

static const char STATION_TYPES[] =
    "/obj/item/pen\n/obj/machinery/light_switch\n/obj/effect/turf_decal\n/obj/structure/table/layer = 3.1\n"
    "/obj/structure/sign/layer = 3.2\n/obj/structure/flora/tree/layer = 5\n/obj/structure/rack/layer = 2.8\n";

TEST(preset_ignores_conventions)
{
    write_project(STATION_TYPES);
    CHECK_INT(check_tile("/obj/item/pen,/obj/structure/flora/tree"), 0);
    CHECK_INT(check_tile("/obj/effect/turf_decal,/obj/effect/turf_decal"), 0);
    CHECK_INT(check_tile("/obj/structure/rack,/obj/item/pen"), 0);
}

TEST(preset_keeps_mapping_mistakes)
{
    write_project(STATION_TYPES);
    CHECK_INT(check_tile("/obj/item/pen,/obj/structure/table"), 1);
    CHECK_INT(check_tile("/obj/machinery/light_switch,/obj/structure/sign"), 1);
    CHECK_INT(check_tile("/obj/machinery/light_switch,/obj/item/pen{layer = 4}"), 1);
    CHECK_INT(check_tile("/obj/structure/table,/obj/structure/table"), 1);
}

TEST(placeholder_state_is_reported_only_without_startup_change)
{
    write_project("/obj/empty/icon_state = \"\"\n/obj/soap/icon_state = \"soap\"\n"
                  "/obj/empty/random/New()\n\ticon_state = pick(\"red\", \"blue\")\n"
                  "/obj/soap/random/New()\n\ticon_state += \"[rand(1, 2)]\"\n"
                  "/obj/soap/random/typo/icon_state = \"saop\"\n");
    CHECK_INT(check_tile("/obj/empty/random"), 0);
    CHECK_INT(check_tile("/obj/soap/random"), 0);
    CHECK_INT(check_tile("/obj/empty"), 1);
    CHECK_INT(check_tile("/obj/soap"), 1);
    CHECK_INT(check_tile("/obj/soap/random/typo"), 1);
}

TEST(level_checked_in_bands_reports_each_tile_once)
{
    enum { SIDE = 24 };
    write_project("/world/icon_size = 512\n/obj/pen/pixel_y = -16\n/obj/table\n\tlayer = 4\n\tpixel_y = -16\n");
    g_autoptr(GString) map = g_string_new("\"a\" = (/obj/pen,/obj/table,/obj/table,/turf,/area)\n(1,1,1) = {\"\n");
    g_autofree char *row = g_strnfill(SIDE, 'a');
    for (int i = 0; i < SIDE; i++)
        g_string_append_printf(map, "%s\n", row);
    harness_write_file("map.dmm", g_string_append(map, "\"}\n")->str, -1);
    const char *out = program_run("check map.dmm").out;
    CHECK_REGEX(out, "covered: /obj/pen@1,24,1 [^\n]*\n[^\n]*\n  Its map key has this finding on 552 tiles.\n");
    CHECK_REGEX(
        out, "off-screen: /obj/pen@1,1,1 [^\n]*\n[^\n]*\n  Its map key has this finding on 24 tiles.\n3 findings.\n$");
    CHECK_REGEX(out, "duplicate: [^\n]*twice[^\n]*\n  Its map key has this finding on 576 tiles.\n");
}

TEST(open_space_shows_level_below)
{
    write_project("/obj/pen/layer = 9\n/obj/catwalk\n\ticon_state = \"blue\"\n\tlayer = 2.1\n/turf/open/openspace\n");
    harness_write_file("map.dmm",
                       "\"a\" = (/obj/pen,/turf,/area)\n\"o\" = (/turf/open/openspace,/area)\n"
                       "\"c\" = (/obj/catwalk,/turf/open/openspace,/area)\n\"f\" = (/turf,/area)\n"
                       "(1,1,1) = {\"\naaa\n\"}\n(1,1,2) = {\"\nocf\n\"}\n",
                       -1);
    CHECK_REGEX(program_run("why map.dmm pen@1,1,1 --level 2").out, "is visible(.|\n)*open space from level 2");
    CHECK_REGEX(program_run("why map.dmm pen@2,1,1 --level 2").out, "is hidden: /obj/catwalk@2,1,2 covers all");
    CHECK_REGEX(program_run("why map.dmm pen@2,1,1 --level 2 --json").out, "\"fixes\": \\[\\]");
    CHECK_REGEX(program_run("why map.dmm pen@3,1,1 --level 2 --json").out, "\"cause\": \"absent\"");
    CHECK_INT(program_run("check map.dmm").status, 0);
}

TEST(type_keeps_its_overlays_and_underlays)
{
    write_project("/obj/lid\n\ticon_state = \"blue\"\n\tlayer = 5\n\tpixel_x = 4\n"
                  "/obj/box\n\toverlays = list(\"soap1\", /obj/lid)\n\tunderlays = newlist(/obj/lid)\n");
    write_tile("/obj/box");
    CHECK_REGEX(program_run("show map.dmm box:overlay1").out, "\nicon_state +soap1 +game.dme:9, by /obj/box\n");
    CHECK_REGEX(program_run("show map.dmm box:overlay2").out, "\nlayer +5 +game.dme:6, by /obj/lid\n");
    CHECK_REGEX(program_run("show map.dmm box:underlay1").out, "\nicon_state +blue ");
}

TEST(invalid_overlays_are_load_problems)
{
    write_project("/obj/loop/overlays = list(/obj/loop)\n/obj/number/overlays = list(3)\n");
    write_tile("/obj/loop,/obj/number");
    const char *out = program_run("check map.dmm").out;
    CHECK_REGEX(out, "game.dme:4:[^\n]*/obj/loop contains itself");
    CHECK_REGEX(out, "game.dme:5:[^\n]*expected a list of icon states");
}

TEST(type_keeps_its_screen_loc_and_stays_on_map)
{
    write_project("/obj/button/screen_loc = \"5,5\"\n");
    write_tile("/obj/button");
    CHECK_REGEX(program_run("show map.dmm button").out, "\nscreen_loc +\"?5,5\"? +game.dme:4, by /obj/button\n");
    CHECK_REGEX(program_run("pixel map.dmm 3,3").out, "/obj/button@1,1,1");
}

TEST(fix_names_constant_of_other_sprite)
{
    write_project("#define SIGN_LAYER 3.4\n#define PIN_LAYER 3.41\n/obj/pen\n/obj/sign/layer = SIGN_LAYER\n");
    write_tile("/obj/pen,/obj/sign");
    CHECK_REGEX(program_run("why map.dmm pen").out, "\nFix 1: /obj/pen@1,1,1.layer=SIGN_LAYER \\+ 0.01 shows all");
}

TEST(short_name_of_directional_type_keeps_its_parent)
{
    write_project("/obj/button/directional/north\n/obj/sign/directional/north/layer = 4\n");
    write_tile("/obj/button/directional/north,/obj/sign/directional/north");
    CHECK_REGEX(program_run("why map.dmm /obj/button").out,
                "; sign/directional/north's layer 4 .* above button/directional/north's layer 3");
}
