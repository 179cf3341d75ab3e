#include "tests/commands/program.h"
#include "tests/support/test_png.h"

#define ONE_COLUMN "(1,1,1) = {\"\na\nw\nb\n\"}\n"
#define WALL_KEY "\"w\" = (/turf/wall,/area)\n"

static void write_project(const char *extra_code)
{
    test_png_write_dmi("art.dmi", 32, (uint32_t[]){0xff0000ff}, 1, "state = \"\"\n");
    g_autofree char *code = g_strconcat("/obj/icon = 'art.dmi'\n/obj/appearance_flags = TILE_BOUND\n"
                                        "/turf/wall/opacity = 1\n/obj/button\n/obj/sign/layer = 3.4\n"
                                        "/obj/structure/cable\n",
                                        extra_code, nullptr);
    harness_write_file("game.dme", code, -1);
}

/* Writes a row of three tiles that share one map key. */
static void write_row(const char *path, const char *atoms)
{
    g_autofree char *text = g_strdup_printf("\"a\" = (%s,/turf,/area)\n(1,1,1) = {\"\naaa\n\"}\n", atoms);
    harness_write_file(path, text, -1);
}

static void write_wall_mounts(const char *path, const char *sign_vars)
{
    g_autofree char *text = g_strdup_printf("\"a\" = (/obj/button{pixel_y = -32},/turf,/area)\n" WALL_KEY
                                            "\"b\" = (/obj/sign{%s},/turf,/area)\n" ONE_COLUMN,
                                            sign_vars);
    harness_write_file(path, text, -1);
}

TEST(diff_groups_changed_vars_by_type_and_line)
{
    write_project("");
    write_row("a.dmm", "/obj/button");
    write_row("b.dmm", "/obj/button{dir = 4}");
    const struct process_result result = program_run("diff a.dmm b.dmm");
    CHECK_INT(result.status, 1);
    CHECK_REGEX(result.out, "^/obj/button: 3 changed\n  b.dmm:1: changed @1,1,1 @2,1,1 @3,1,1: dir from \\w+ to "
                            "(4|EAST)\n3 changes.\n$");
    CHECK_REGEX(program_run("diff a.dmm b.dmm --json").out, "\"atoms\": \\[{\"type\": \"/obj/button\", \"change\": "
                                                            "\"changed\", \"file\": \"b.dmm\", \"line\": 1,");
    CHECK_REGEX(program_run("diff a.dmm b.dmm --format github").out,
                "^::warning file=b.dmm,line=1,title=atom::/obj/button changed [^\n]*\n3 changes.\n$");
    CHECK_REGEX(program_run_with_prefix("GITHUB_STEP_SUMMARY=summary.md",
                                        "diff a.dmm b.dmm --format github >/dev/null; cat summary.md")
                    .out,
                "^\n### spritescope diff\n");
}

TEST(diff_reports_step_offsets)
{
    write_project("");
    write_row("a.dmm", "/obj/button");
    write_row("b.dmm", "/obj/button{step_y = 3}");
    CHECK_REGEX(program_run("diff a.dmm b.dmm").out, "@3,1,1: step_y from default to 3\n");
}

TEST(diff_lists_map_vars_of_added_and_removed_atoms)
{
    write_project("");
    write_row("a.dmm", "/obj/button{alpha = 9}");
    write_row("b.dmm", "/obj/sign{alpha = 7}");
    CHECK_REGEX(program_run("diff a.dmm b.dmm").out, "^/obj/button: 3 removed\n  a.dmm:1: [^\n]*: alpha = 9\n"
                                                     "/obj/sign: 3 added\n  b.dmm:1: [^\n]*: alpha = 7\n6 changes.\n$");
}

TEST(diff_reports_each_pair_once_and_applies_preset)
{
    write_project("");
    write_row("a.dmm", "/obj/structure/cable{layer = 4},/obj/sign");
    write_row("b.dmm", "/obj/structure/cable,/obj/sign");
    write_row("c.dmm", "/obj/structure/cable");
    CHECK_REGEX(program_run("diff a.dmm b.dmm").out,
                "^.*\n.*\n/obj/structure/cable@1,1,1 was visible, and is now hidden.*\n  .*\n"
                "  The same for 2 more: @2,1,1 @3,1,1.\n6 changes.\n$");
    CHECK_REGEX(program_run("diff b.dmm c.dmm").out, "cable@1,1,1 was hidden");
    CHECK_REGEX(program_run("diff b.dmm c.dmm --preset ss13").out,
                "^[^\n]*\n[^\n]*\n3 changes; 3 ignored by rules.\n$");
}

TEST(mount_across_wall_does_not_occlude)
{
    write_project("");
    write_wall_mounts("a.dmm", "pixel_y = 32");
    CHECK_STRING_EQUAL(program_run("check a.dmm").out, "No findings.\n");
    CHECK_REGEX(program_run("why a.dmm button --json").out, "\"verdict\": \"visible\"");
    CHECK_REGEX(program_run("list a.dmm").out, "/obj/button@1,3,1[^\n]* all\n");
}

TEST(mount_across_wall_occludes_without_tile_bound_or_opacity)
{
    write_project("");
    write_wall_mounts("a.dmm", "pixel_y = 32; appearance_flags = 0");
    CHECK_REGEX(program_run("check a.dmm").out, "covered: /obj/button@1,3,1 is hidden");
    write_wall_mounts("b.dmm", "pixel_y = 32");
    CHECK_REGEX(program_run("check b.dmm --set wall.opacity=0").out, "covered: /obj/button@1,3,1 is hidden");
}

TEST(check_reports_map_key_once_with_tile_count)
{
    write_project("");
    write_row("a.dmm", "/obj/button,/obj/sign");
    CHECK_REGEX(program_run("check a.dmm").out, "on 3 tiles.\n1 finding.\n$");
    write_row("b.dmm", "/obj/sign,/obj/sign,/obj/sign");
    CHECK_REGEX(program_run("check b.dmm").out, "on its tile 3 times.*\n.* on 3 tiles.\n1 finding.\n$");
}

TEST(warn_directive_is_printed_only_on_request)
{
    write_project("#warn old compiler\n");
    write_row("a.dmm", "/obj/button");
    CHECK_STRING_EQUAL(program_run("list a.dmm").err, "");
    CHECK_REGEX(program_run("list a.dmm --warnings").err, "#warn old compiler");
}

TEST(trace_omits_float_rounding_error)
{
    harness_write_file("a.yaml", "atoms:\n- {id: a, x: 0, y: 9, layer: 2.3999999, overlays: [{id: b}]}\n", -1);
    CHECK_REGEX(program_run("trace a.yaml").out, " 2\\.4\\b");
}

TEST(why_compares_types_without_map)
{
    write_project("");
    CHECK_REGEX(program_run("why game.dme /obj/button --against /obj/sign --json").out,
                "\"later\": \"/obj/sign@1,1,1\", \"rule\": \"layer\"");
    write_row("a.dmm", "/obj/button");
    CHECK_REGEX(program_run("why game.dme /obj/button --against /obj/sign --set /obj/sign.layer=2 --json").out,
                "\"later\": \"/obj/button@1,1,1\"");
    const struct process_result result = program_run("why game.dme /obj/button --against /obj/sing");
    CHECK_INT(result.status, 2);
    CHECK_REGEX(result.err, "^game.dme: .*no type /obj/sing");
}

TEST(type_edit_skips_values_of_subtypes_and_map)
{
    write_project("/obj/sign/small\n/obj/sign/high/layer = 5\n/obj/signal\n");
    write_row("a.dmm", "/obj/sign,/obj/sign/small,/obj/sign/high,/obj/sign{layer = 6},/obj/signal");
    const char *out = program_run("list a.dmm --all --set /obj/sign.layer=2.5").out;
    CHECK_REGEX(out, "/obj/sign@1,1,1 +0 +2.5 ");
    CHECK_REGEX(out, "/obj/sign/small@3,1,1 +0 +2.5 ");
    CHECK_REGEX(out, "/obj/sign/high@3,1,1 +0 +5 ");
    CHECK_REGEX(out, "/obj/sign@3,1,1~2 +0 +6 ");
    CHECK_REGEX(out, "/obj/signal@3,1,1 +0 +3 ");
}

TEST(recording_replays_type_edit)
{
    write_project("/obj/sign/high/layer = 5\n");
    write_row("a.dmm", "/obj/sign,/obj/sign/high");
    REQUIRE(program_run("record a.dmm -o r.session --set /obj/sign.layer=2.5").status == 0);
    const char *out = program_run("list r.session --all").out;
    CHECK_REGEX(out, "/obj/sign@3,1,1 +0 +2.5 ");
    CHECK_REGEX(out, "/obj/sign/high@3,1,1 +0 +5 ");
    CHECK_INT(program_run("replay r.session --verify").status, 0);
}

TEST(why_compares_layers_of_two_turf_types)
{
    write_project("/turf/wall/layer = 2.5\n/turf/floor\n");
    CHECK_REGEX(program_run("why game.dme /turf/wall --against /turf/floor --json").out,
                "\"later\": \"/turf/wall@1,1,1\", \"rule\": \"layer\"");
}
