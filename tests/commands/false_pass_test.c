/* Answers that must not be negative, or silent, when they rest on input that is incomplete. */
#include "tests/commands/program.h"
#include "tests/support/test_png.h"

#define HEADER "{\"spritescope\":1,\"icons\":{\"a\":{\"fill\":\"red\"}}}\n"
#define FRAME(number, vars) "{\"frame\":" #number ",\"atoms\":[{\"id\":\"a\",\"icon\":\"a\",\"y\":40," vars "}]}\n"

static const uint32_t RED[] = {0xffff0000};

/* Level 1 has a pen with `pen_vars` on a desk, and a lone pen with `far_vars` three tiles away. */
static void write_map(const char *path, const char *pen_vars, const char *far_vars)
{
    g_autofree char *text =
        g_strdup_printf("\"a\" = (/obj/pen{%s},/obj/desk,/turf,/area)\n\"b\" = (/obj/pen{%s},/turf,/area)\n"
                        "\"e\" = (/turf,/area)\n(1,1,1) = {\"\naeeb\n\"}\n(1,1,2) = {\"\neeee\n\"}\n",
                        pen_vars, far_vars);
    harness_write_file(path, text, -1);
}

static void write_project(const char *path, const char *desk_var)
{
    g_autofree char *code =
        g_strconcat("/obj/icon = 'dot.png'\n/obj/pen/layer = 4\n/obj/desk/", desk_var, "\n", nullptr);
    harness_write_file(path, code, -1);
    test_png_write("dot.png", RED, 1, 1, nullptr);
    write_map("a.dmm", "pixel_x = 2", "pixel_x = 2");
}

TEST(recording_of_one_level_does_not_pass_for_all_levels)
{
    write_project("game.dme", "layer = 3");
    REQUIRE(program_run("record a.dmm -o r.session").status == 0);
    CHECK_REGEX(program_run("check r.session").out, "truncated: .* only level 1 of 2");
    CHECK_INT(program_run("check r.session --level 1").status, 0);
    CHECK_INT(program_run("diff r.session a.dmm").status, 2);
    CHECK_INT(program_run("diff r.session a.dmm --level 1").status, 0);
}

TEST(recording_reports_load_problems_of_its_map)
{
    write_project("game.dme", "layer = TYPO\n#include \"absent.dm\"");
    REQUIRE(program_run("record a.dmm -o r.session").status == 0);
    const char *out = program_run("check r.session --level 1").out;
    CHECK_REGEX(out, "game.dme:3:19: bad-value: ");
    CHECK_REGEX(out, "game.dme:4:1: missing-include: ");
}

static void write_two_keys(const char *path, const char *west_atoms, const char *east_atoms)
{
    g_autofree char *text =
        g_strdup_printf("\"a\" = (%s,/turf,/area)\n\"b\" = (%s,/turf,/area)\n\"c\" = (/turf,/area)\n"
                        "(1,1,1) = {\"\naccccb\n\"}\n",
                        west_atoms, east_atoms);
    harness_write_file(path, text, -1);
}

TEST(diff_fails_on_missing_icon_only_near_a_change)
{
    harness_write_file("game.dme", "/obj/pen/icon = 'absent.dmi'\n", -1);
    write_two_keys("a.dmm", "/obj/pen,/turf{alpha = 1}", "/turf{alpha = 1}");
    write_two_keys("near.dmm", "/obj/pen,/turf{alpha = 2}", "/turf{alpha = 1}");
    write_two_keys("far.dmm", "/obj/pen,/turf{alpha = 1}", "/turf{alpha = 2}");
    /* Against a recording, diff has only the sprites to compare, and not the text of two maps. */
    REQUIRE(program_run("record a.dmm -o a.session").status == 0);
    CHECK_REGEX(program_run("diff a.session near.dmm").err, "absent.dmi.* undetected");
    CHECK_INT(program_run("diff a.session far.dmm").status, 0);
}

TEST(diff_fails_on_bad_value_that_only_one_project_has)
{
    write_project("old/game.dme", "layer = 3");
    write_project("new/game.dme", "layer = TYPO");
    test_png_write("old/dot.png", RED, 1, 1, nullptr);
    test_png_write("new/dot.png", RED, 1, 1, nullptr);
    write_map("old/a.dmm", "pixel_x = 2", "pixel_x = 2");
    write_map("new/a.dmm", "pixel_x = 2", "pixel_x = 2");
    CHECK_REGEX(program_run("diff old/a.dmm new/a.dmm").err, "TYPO.* undetected");
    CHECK_INT(program_run("diff new/a.dmm new/a.dmm").status, 0);
}

TEST(find_fails_if_unread_input_may_conceal_a_match)
{
    harness_write_file("cut.jsonl", HEADER FRAME(0, "\"x\":1") FRAME(1, "\"x\":2") "{\"fra", -1);
    CHECK_INT(program_run("find cut.jsonl 'a.x > 5'").status, 2);
    CHECK_INT(program_run("find cut.jsonl 'a.x > 1'").status, 0);
    harness_write_file("s.yaml", "frames: 3\natoms: [{id: a, x: 0, y: 9, icon: absent.png}]\n", -1);
    CHECK_REGEX(program_run("find s.yaml 'a changes'").err, "absent.png.* undetected");
    CHECK_INT(program_run("find s.yaml 'a.x changes'").status, 1);
}

TEST(baseline_rewrite_keeps_entries_of_other_frames)
{
    harness_write_file("f.jsonl", HEADER FRAME(0, "\"x\":0") FRAME(1, "\"x\":0,\"alpha\":0"), -1);
    REQUIRE(program_run("check f.jsonl --frame 1").status == 1);
    program_run("check f.jsonl --frame 1 --write-baseline b.json");
    program_run("check f.jsonl --write-baseline b.json");
    CHECK_INT(program_run("check f.jsonl --frame 1 --baseline b.json").status, 0);
    CHECK_STRING_EQUAL(program_run("check f.jsonl --baseline b.json").out, "No findings; 0 in the baseline.\n");
}

TEST(baseline_rewrite_with_editor_keeps_entries_without_it)
{
    write_project("game.dme", "invisibility = 101");
    write_map("a.dmm", "layer = 2.5", "pixel_x = 2");
    program_run("check a.dmm --write-baseline b.json");
    program_run("check a.dmm --editor --write-baseline b.json");
    program_run("check a.dmm --write-baseline b.json");
    CHECK_INT(program_run("check a.dmm --editor").status, 1);
    CHECK_INT(program_run("check a.dmm --editor --baseline b.json").status, 0);
}

TEST(skipped_recorded_edit_is_a_finding)
{
    harness_write_file("f.jsonl", HEADER FRAME(0, "\"x\":0"), -1);
    REQUIRE(program_run("record f.jsonl --set a.x=1 -o - | sed s/a.x=1/absent.x=1/ >r.session").status == 0);
    const struct process_result result = program_run("check r.session");
    CHECK_INT(result.status, 1);
    CHECK_REGEX(result.out, "bad-value: the recorded edit absent.x=1 is skipped");
}

TEST(clamped_position_warns_and_camera_at_the_limit_is_a_finding)
{
    harness_write_file("far.jsonl", HEADER FRAME(0, "\"x\":1") FRAME(1, "\"x\":2") FRAME(2, "\"x\":600000"), -1);
    CHECK_REGEX(program_run("list far.jsonl --frame 2").err, "far.jsonl:4:\\d+: .* is clamped");
    harness_write_file("camera.jsonl", "{\"screen\":{\"camera\":[600000,0]}}\n", -1);
    CHECK_REGEX(program_run("check camera.jsonl").out, "camera.jsonl:1:\\d+: bad-value: .*clamped");
}

TEST(render_keeps_art_that_a_round_references)
{
    test_png_write("icons/later.png", RED, 1, 1, nullptr);
    harness_write_file("r.demo",
                       "demo version 1\ninit 1 1 1\n{\"a.dmi\";\"\";\"floor\"},1\n1\n\n"
                       "time 30\nnew [0x2000003] 1,1,1 {\"icons/later.png\";\"\";\"sign\"}\n",
                       -1);
    CHECK_REGEX(program_run("render r.demo -o icons/later.png").err, "not overwritten");
}

TEST(recording_of_a_round_limits_frames_before_its_player_joins)
{
    harness_write_file("r.demo",
                       "demo version 1\ninit 40 40 1\n{\"a.dmi\";\"\";\"floor\"},1600\n"
                       "1,[0x3000001]={1;\"red\";\"Ann\";;4},1599\n\n"
                       "time 10\nlogin ann\nsetmob ann [0x3000001]\n",
                       -1);
    REQUIRE(program_run("record r.demo -o r.session").status == 0);
    CHECK_REGEX(program_run("render r.demo -o a.png --json").out, "\"width\": 1280,");
    CHECK_REGEX(program_run("render r.session -o a.png --json").out, "\"width\": 608,");
    CHECK_INT(program_run("replay r.session r.demo").status, 0);
}
