/* `check --types`, on a small codebase that the ss13 preset starts. */
#include "tests/commands/program.h"
#include "tests/support/test_png.h"

static const char CODE[] = "/world\n\tmaxx = 5\n\tmaxy = 5\n\tview = 2\n"
                           "/datum/var/abstract_type\n"
                           "/proc/make_art(size)\n"
                           "\tvar/icon/block = icon('block.png')\n"
                           "\tblock.DrawBox(null, 1, size + 1, 32, 33)\n"
                           "\treturn block\n"
                           "/proc/make_icon()\n"
                           "\tvar/icon/result = new\n"
                           "\tresult.Insert(make_art(20), \"body\")\n"
                           "\tresult.Insert(make_art(32), \"large\")\n"
                           "\tresult.Insert(make_art(8), \"small\")\n"
                           "\tfor(var/direction in list(SOUTH, NORTH, EAST, WEST))\n"
                           "\t\tresult.Insert(make_art(direction == NORTH ? 32 : 8), \"cape\", direction)\n"
                           "\treturn fcopy_rsc(result)\n"
                           "var/art = make_icon()\n"
                           "/atom/movable/New()\n\ticon = art\n"
                           "/mob/living/carbon/human/icon_state = \"body\"\n"
                           "/mob/proc/equip_to_appropriate_slot(obj/item/item)\n"
                           "\titem.loc = src\n"
                           "\toverlays += image(art, icon_state = item.worn_state, layer = item.worn_layer)\n"
                           "/obj/item\n\tabstract_type = /obj/item\n\ticon_state = \"small\"\n"
                           "\tvar/slot_flags = 1\n\tvar/worn_state = \"undrawn\"\n\tvar/worn_layer = FLOAT_LAYER\n"
                           "/obj/item/coat/worn_state = \"large\"\n"
                           "/obj/item/cape\n\tworn_state = \"cape\"\n\tworn_layer = OBJ_LAYER\n"
                           "/obj/item/badge\n\tworn_state = \"small\"\n\tworn_layer = OBJ_LAYER\n"
                           "/obj/item/hat/worn_state = \"hat\"\n"
                           "/obj/item/tool\n\tslot_flags = 0\n"
                           "/obj/item/tool/broken/New()\n\t..()\n\ticon_state = \"broken\"\n"
                           "/obj/spawner/New()\n\tloc = null\n";

static struct process_result check_types(const char *type)
{
    harness_write_file("block.yaml", "screen: {width: 32, height: 32}\n", -1);
    REQUIRE(program_run("render block.yaml -o block.png").status == 0);
    harness_write_file("mob/living/carbon/human.dm", CODE, -1);
    harness_write_file("game.dme", "#include \"mob/living/carbon/human.dm\"\n", -1);
    g_autofree char *arguments = g_strconcat("check game.dme --types ", type, nullptr);
    return program_run(arguments);
}

TEST(check_types_reports_missing_and_hidden_art_of_each_subtype)
{
    const struct process_result result = check_types("/obj/item");
    CHECK_INT(result.status, 1);
    CHECK_REGEX(result.out, "covered: worn/obj/item/badge:overlay1 ");
    CHECK_REGEX(result.out, "missing-state: worn/obj/item/hat:overlay1 ");
    CHECK_REGEX(result.out, "missing-state: /obj/item/tool/broken ");
    CHECK_REGEX(result.out, "\n3 findings\\.");
    CHECK_STRING_EQUAL(result.err, "");
}

TEST(check_types_accepts_clothing_that_covers_its_wearer)
{
    CHECK_STRING_EQUAL(check_types("/obj/item/coat").out, "No findings.\n");
}

TEST(check_types_accepts_art_that_is_visible_in_one_direction)
{
    CHECK_STRING_EQUAL(check_types("/obj/item/cape").out, "No findings.\n");
}

TEST(check_types_fails_if_no_instance_is_displayed)
{
    const struct process_result result = check_types("/obj/spawner");
    CHECK_INT(result.status, 2);
    CHECK_REGEX(result.err, "no instance of /obj/spawner");
}

TEST(check_types_rejects_a_path_that_is_not_a_movable_type)
{
    CHECK_REGEX(check_types("/obj/itme").err, "/obj/itme is not a type of the project");
    CHECK_REGEX(check_types("/turf").err, "/turf is not a movable type");
}

TEST(check_types_needs_no_preset)
{
    harness_write_file("plain.dm", "/world\n\tmaxx = 3\n\tmaxy = 3\n/obj/ghost/icon = 'lost.dmi'\n", -1);
    CHECK_REGEX(program_run("check plain.dm --types /obj").out, "missing-icon: /obj/ghost ");
}

TEST(check_types_reports_an_unset_state_only_for_a_type_without_subtypes)
{
    harness_write_file("art.dm",
                       "/world\n\tmaxx = 3\n\tmaxy = 3\n/obj/base/New()\n\tvar/icon/art = icon('block.png')\n"
                       "\tvar/icon/named = new\n\tnamed.Insert(art, \"named\")\n\ticon = named\n/obj/base/leaf\n",
                       -1);
    check_types("/obj/item/coat");
    const struct process_result result = program_run("check art.dm --types /obj/base");
    CHECK_REGEX(result.out, "missing-state: /obj/base/leaf ");
    CHECK_REGEX(result.out, "\n1 finding\\.");
}

TEST(check_run_locates_missing_art_off_the_screen_at_the_var_that_names_it)
{
    harness_write_file("far.dm",
                       "/world\n\tmaxx = 30\n\tmaxy = 3\n\tview = 1\n/obj/lamp/var/art = 'lost.dmi'\n"
                       "/obj/lamp/New()\n\toverlays += image(art)\n/mob/Login()\n\tloc = locate(2, 2, 1)\n"
                       "\tfor(var/x in 20 to 29)\n\t\tnew /obj/lamp(locate(x, 2, 1))\n",
                       -1);
    const struct process_result result = program_run("check far.dm");
    CHECK_REGEX(result.out, "far.dm:5:\\d+: missing-icon: /obj/lamp#1:overlay1 ");
    CHECK_REGEX(result.out, "\n1 finding\\.");
}

TEST(check_types_ignores_an_overlay_that_draws_a_render_source)
{
    check_types("/obj/item/coat");
    harness_write_file(
        "blink.dm",
        "/world\n\tmaxx = 3\n\tmaxy = 3\n/obj/lid\n\ticon = 'block.png'\n\trender_target = \"*lid\"\n"
        "/obj/face/icon = 'block.png'\n/obj/face/New()\n\tvar/image/copy = new\n\tcopy.render_source = \"*lid\"\n"
        "\tunderlays += copy\n\tvar/obj/lid/lid = new\n\tlid.plane = 1\n\tvis_contents += lid\n",
        -1);
    CHECK_STRING_EQUAL(program_run("check blink.dm --types /obj/face").out, "No findings.\n");
}

TEST(check_types_reports_a_missing_state_that_falls_back_to_the_unnamed_state)
{
    static const uint32_t colors[] = {0xffffffff, 0xffffffff};
    test_png_write_dmi("hats.dmi", 32, colors, 2,
                       "state = \"\"\n\tdirs = 1\n\tframes = 1\nstate = \"cap\"\n\tdirs = 1\n\tframes = 1\n");
    harness_write_file("hats.dm",
                       "/world\n\tmaxx = 3\n\tmaxy = 3\n/obj/hat/icon = 'hats.dmi'\n"
                       "/obj/hat/cap/icon_state = \"cap\"\n/obj/hat/typo/icon_state = \"capp\"\n",
                       -1);
    const struct process_result result = program_run("check hats.dm --types /obj/hat");
    CHECK_REGEX(result.out, "hats.dm:6:\\d+: missing-state: /obj/hat/typo draws the unnamed state");
    CHECK_REGEX(result.out, "\n1 finding\\.");
}
