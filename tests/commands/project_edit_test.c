#include "tests/commands/program.h"
#include "tests/support/test_png.h"

#define VISIBLE "\"verdict\": \"visible\""
#define HIDDEN "\"verdict\": \"hidden\""

/* Writes game.dme, and a.dmm with `atoms` on its only tile. */
static void write_project(const char *atoms)
{
    test_png_write_dmi("art.dmi", 32, (uint32_t[]){0xff0000ff}, 1, "state = \"\"\n");
    harness_write_file("game.dme",
                       "#define SIGN_LAYER 3.4\n#define POSTER_LAYER (SIGN_LAYER + 0.05)\n/obj/icon = 'art.dmi'\n"
                       "/obj/button\n/obj/sign/layer = SIGN_LAYER\n/obj/sign/poster/layer = POSTER_LAYER\n"
                       "/obj/signal/layer = 5\n/obj/effect/landmark/start/layer = 4\n"
                       "/obj/machinery/atmospherics/pipe/layer = 4\n"
                       "/obj/machinery/atmospherics/pipe/supply/hidden/layer4\n"
                       "/obj/machinery/atmospherics/pipe/supply/visible\n",
                       -1);
    g_autofree char *text = g_strdup_printf("\"a\" = (%s,/turf,/area)\n(1,1,1) = {\"\na\n\"}\n", atoms);
    harness_write_file("a.dmm", text, -1);
}

TEST(macro_edit_changes_values_derived_from_it)
{
    write_project("/obj/button,/obj/sign/poster");
    CHECK_REGEX(program_run("why a.dmm button --json").out, HIDDEN);
    CHECK_REGEX(program_run("why a.dmm button --json --set SIGN_LAYER=2.9").out, VISIBLE);
    CHECK_REGEX(program_run("list a.dmm --set 'SIGN_LAYER = (TURF_LAYER + 0.5)' --set button.layer=1").out,
                "poster@1,1,1 +0 +2.55 ");
    CHECK_REGEX(program_run("list a.dmm --run --set SIGN_LAYER=2.5").out, "poster@1,1,1 +0 +2.55 ");
}

TEST(unknown_macro_is_an_error)
{
    write_project("/obj/button");
    const struct process_result result = program_run("list a.dmm --set SIGN_LAYR=2");
    CHECK_INT(result.status, 2);
    CHECK_REGEX(result.err, "no such macro; did you mean SIGN_LAYER\\?");
    CHECK_REGEX(program_run("list tour --set SIGN_LAYER=2").err, "this source has no macros");
}

TEST(hide_omits_type_and_subtypes)
{
    write_project("/obj/button,/obj/sign,/obj/sign/poster");
    CHECK_REGEX(program_run("why a.dmm button --json --hide /obj/sign").out, VISIBLE);
    CHECK_REGEX(program_run("why a.dmm button --json --hide /obj/sign/poster").out, HIDDEN);
    CHECK_REGEX(program_run("why a.dmm poster --hide /obj/sign/").out, "since --hide or --preset hides /obj/sign\\.");
    CHECK_REGEX(program_run("why a.dmm button --json --run --hide /obj/sign").out, VISIBLE);
    write_project("/obj/button,/obj/signal");
    CHECK_REGEX(program_run("why a.dmm button --json --hide /obj/sign").out, HIDDEN);
}

TEST(hide_rejects_unknown_type)
{
    write_project("/obj/button");
    CHECK_REGEX(program_run("list a.dmm --hide /obj/buton").err, "no type /obj/buton; did you mean /obj/button\\?");
    CHECK_REGEX(program_run("list a.dmm --hide button").err, "'button' is not a type");
    CHECK_REGEX(program_run("list tour --hide /obj").err, "only the atoms of a BYOND project have types");
}

TEST(preset_hides_helpers_and_pipes_under_floor)
{
    write_project("/obj/button,/obj/effect/landmark/start,/obj/machinery/atmospherics/pipe/supply/hidden/layer4");
    CHECK_REGEX(program_run("why a.dmm button --json --preset ss13").out, VISIBLE);
    write_project("/obj/button,/obj/machinery/atmospherics/pipe/supply/visible");
    CHECK_REGEX(program_run("why a.dmm button --json --preset ss13").out, HIDDEN);
}

TEST(diff_omits_hidden_types)
{
    write_project("/obj/button,/obj/sign");
    harness_write_file("b.dmm", "\"a\" = (/obj/button,/turf,/area)\n(1,1,1) = {\"\na\n\"}\n", -1);
    CHECK_INT(program_run("diff a.dmm b.dmm --hide /obj/sign").status, 0);
}

TEST(recording_replays_hidden_types)
{
    write_project("/obj/button,/obj/sign");
    REQUIRE(program_run("record a.dmm -o r.session --hide /obj/sign").status == 0);
    CHECK_REGEX(program_run("why r.session button --json").out, VISIBLE);
    CHECK_INT(program_run("replay r.session --verify").status, 0);
}

static void write_typed_scene(void)
{
    write_project("/obj/button");
    harness_write_file("s.yaml",
                       "atoms:\n- {id: button, tile: [1, 1], layer: SIGN_LAYER-0.1, type: /obj/button}\n"
                       "- {id: poster, tile: [1, 1], type: /obj/sign/poster}\n",
                       -1);
}

TEST(scene_uses_types_and_constants_of_nearest_project)
{
    write_typed_scene();
    const struct process_result result = program_run("why s.yaml button --json");
    CHECK_REGEX(result.out, HIDDEN ".*\"by\": \"poster\".*\"origin\": \"game.dme:6\"");
    CHECK_STRING_EQUAL(result.err, "");
    CHECK_REGEX(program_run("list s.yaml --project game.dme").out, "button +0 +3.3");
}

TEST(type_edits_apply_to_scene)
{
    write_typed_scene();
    CHECK_REGEX(program_run("why s.yaml button --json --hide /obj/sign").out, VISIBLE);
    CHECK_REGEX(program_run("why s.yaml button --json --set POSTER_LAYER=1").out, VISIBLE);
    CHECK_REGEX(program_run("why s.yaml button --json --set /obj/sign/poster.layer=1").out, VISIBLE);
}

TEST(scene_type_errors_have_locations)
{
    harness_write_file("s.yaml", "atoms:\n- {type: /obj/buton}\n", -1);
    CHECK_REGEX(program_run("list s.yaml").err, "^s.yaml:2:10: .*--project");
    write_project("/obj/button");
    CHECK_REGEX(program_run("list s.yaml").err, "^s.yaml:2:10: .*did you mean /obj/button");
}

TEST(recording_of_typed_scene_omits_project_code)
{
    write_typed_scene();
    CHECK_REGEX(
        program_run("record s.yaml -o r.session --frames 2 && rm game.dme art.dmi && grep -c define r.session").out,
        "^0\n");
    CHECK_REGEX(program_run("why r.session button --json").out, HIDDEN);
    CHECK_INT(program_run("replay r.session --verify").status, 0);
}
