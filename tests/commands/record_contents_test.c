/* What a recording contains and leaves out, and what its digests detect. */
#include "tests/commands/program.h"
#include "tests/support/test_png.h"

#include <string.h>

static const char PROJECT[] = "#define TABLE_LAYER 3.5\n"
                              "#define FAINT 100\n"
                              "#define PASSWORD \"hunter2\"\n"
                              "/turf/floor\n\ticon = 'art.dmi'\n\ticon_state = \"green\"\n"
                              "/obj/table\n\ticon = 'art.dmi'\n\ticon_state = \"blue\"\n"
                              "\tlayer = TABLE_LAYER\n\tdesc = PASSWORD\n"
                              "/obj/pen\n\ticon = 'art.dmi'\n\ticon_state = \"red\"\n"
                              "/obj/wall\n\topacity = 1\n";
static const char MAP[] = "\"a\" = (/turf/floor,/area)\n"
                          "\"b\" = (/obj/pen,/obj/table,/turf/floor,/area)\n"
                          "\"c\" = (/obj/table,/obj/table,/obj/absent,/turf/floor,/area)\n"
                          "\"d\" = (/obj/pen{icon_state = \"rde\"; alpha = TYPO},/turf/floor,/area)\n"
                          "\"e\" = (/obj/wall,/turf/floor,/area)\n"
                          "(1,1,1) = {\"\nabaaa\ncdaea\n\"}\n";
static const char ROUND[] = "demo version 1\ninit 3 2 1\n{\"art.dmi\";\"green\";\"floor\"},6\n"
                            "1,[0x3000001]={1;\"red\";\"Ann\";;4},2,"
                            "[0x2000002]={1;\"blue\";\"box\";;3}\n\n"
                            "time 10\nlogin ann\nsetmob ann [0x3000001]\nchat world \"hunter2\"\n"
                            "time 20\nupdate [0x3000001] 3,1,1 =\n"
                            "time 30\ndel [0x2000002]\nnew [0x2000003] 1,1,1 {1;\"red\";\"later\"}\n";

static void write_sources(void)
{
    static const uint32_t colors[] = {0xffff0000, 0xff00ff00, 0xff0000ff, 0xffffffff};
    test_png_write_dmi("art.dmi", 32, colors, G_N_ELEMENTS(colors),
                       "state = \"red\"\nstate = \"green\"\nstate = \"blue\"\nstate = \"white\"\n");
    harness_write_file("icons/none", "", 0);
    harness_write_file("shop.dme", PROJECT, -1);
    harness_write_file("shop.dmm", MAP, -1);
    harness_write_file("walk.demo", ROUND, -1);
}

/* Compares the output of `command` on `source` with that on r.session. */
static void check_same_output(const char *source, const char *command, const char *options)
{
    g_autofree char *on_source = g_strjoin(" ", command, source, options, nullptr);
    g_autofree char *on_recording = g_strjoin(" ", command, "r.session", options, nullptr);
    g_autofree char *expected = g_strdup(program_run(on_source).out);
    CHECK(strlen(expected) > 0);
    CHECK_STRING_EQUAL(program_run(on_recording).out, expected);
}

static void check_recording_lacks(const char *text)
{
    g_autofree char *contents = nullptr;
    REQUIRE(g_file_get_contents(harness_get_temp_path("r.session"), &contents, nullptr, nullptr));
    CHECK(!strstr(contents, "\"xz\""));
    CHECK(!strstr(contents, text));
}

TEST(recording_of_map_has_no_code_and_only_states_that_it_draws)
{
    write_sources();
    CHECK_REGEX(program_run("record \"$PWD/shop.dmm\" -o r.session").err,
                "recorded 1 frame to r.session; it contains .* 3 icon states, but no source code");
    check_recording_lacks("hunter2");
    check_recording_lacks("#define");
    check_recording_lacks(harness_get_temp_path(""));
    CHECK_REGEX(program_run("why r.session pen@2,2 --set pen@2,2.icon_state=white").out,
                "the recording does not contain its pixels");
}

TEST(command_output_matches_for_map_and_its_recording)
{
    write_sources();
    REQUIRE(program_run("record shop.dmm -o r.session").status == 0);
    check_same_output("shop.dmm", "list", "--all");
    check_same_output("shop.dmm", "check", "");
    check_same_output("shop.dmm", "why", "pen@2,2");
    check_same_output("shop.dmm", "why", "pen@2,1 --json");
    check_same_output("shop.dmm", "why", "floor@5,1 --eye 3,1");
    check_same_output("shop.dmm", "show", "table@1,1,1~2");
    check_same_output("shop.dmm", "why", "pen@2,2 --set 'pen@2,2.layer=TABLE_LAYER+1'");
    CHECK_INT(program_run("render shop.dmm -o a.png && \"$0\" render r.session -o b.png && "
                          "cmp a.png b.png")
                  .status,
              0);
    CHECK_INT(program_run("replay r.session shop.dmm").status, 0);
}

TEST(recording_of_map_preserves_art_and_constants_of_its_edits)
{
    write_sources();
    REQUIRE(program_run("record shop.dmm -o r.session --set table@2,2.alpha=FAINT "
                        "--set table@2,2.icon_state=white")
                .status == 0);
    CHECK_REGEX(program_run("show r.session table@2,2").out, "alpha +100 ");
    CHECK_INT(program_run("replay r.session --verify").status, 0);
}

TEST(option_that_selects_unrecorded_atoms_is_rejected)
{
    write_sources();
    REQUIRE(program_run("record shop.dmm -o r.session").status == 0);
    CHECK_INT(program_run("list r.session --level 1").status, 0);
    CHECK_REGEX(program_run("list r.session --areas").err, "--areas cannot be changed");
}

TEST(command_output_matches_for_round_and_its_recording)
{
    write_sources();
    REQUIRE(program_run("record walk.demo -o r.session").status == 0);
    check_recording_lacks("hunter2");
    check_same_output("walk.demo", "list", "--all --frame 2");
    check_same_output("walk.demo", "why", "Ann --at 2s");
    check_same_output("walk.demo", "why", "0x02000002 --frame 3");
    check_same_output("walk.demo", "why", "0x02000003 --frame 1");
    check_same_output("walk.demo", "diff", "--frame 1 --to 3");
    CHECK_INT(program_run("replay r.session --verify").status, 0);
    CHECK_INT(program_run("replay r.session walk.demo").status, 0);
}

TEST(recording_of_round_omits_its_later_frames)
{
    write_sources();
    REQUIRE(program_run("record walk.demo -o r.session --frames 2").status == 0);
    check_recording_lacks("later");
}

TEST(absolute_paths_in_feed_and_in_edits_are_replaced)
{
    write_sources();
    g_autofree char *directory = g_path_get_dirname(harness_get_temp_path("art.dmi"));
    g_autofree char *feed =
        g_strdup_printf("{}\n{\"frame\": 0, \"atoms\": [{\"id\": \"a\", \"x\": 0, \"y\": 40, \"icon\": "
                        "\"%s/art.dmi\", \"icon_state\": \"red\", \"origin\": \"%s/game/src/main.c:7\"}, "
                        "{\"id\": \"b\", \"x\": 40, \"y\": 40, \"icon\": \"%s/missing.png\"}, "
                        "{\"id\": \"c\", \"x\": 80, \"y\": 40}]}\n",
                        directory, directory, directory);
    harness_write_file("game/f.jsonl", feed, -1);
    REQUIRE(program_run("record \"$PWD/game/f.jsonl\" -o r.session --set \"c.icon=$PWD/art.dmi\" "
                        "--set c.icon_state=blue --icons \"$PWD\" && rm art.dmi")
                .status == 0);
    check_recording_lacks(directory + 1);
    CHECK_INT(program_run("replay r.session --verify").status, 0);
    CHECK_REGEX(program_run("why r.session c").out, "^c is visible");
    CHECK_REGEX(program_run("show r.session a").out, " src/main.c:7");
}

TEST(failed_overwrite_preserves_old_recording_and_new_frames)
{
    harness_write_file("long.yaml", "frames: 100000\n", -1);
    REQUIRE(program_run("record long.yaml -o r.session --frames 3").status == 0);
    const struct process_result run = program_run_with_prefix("ulimit -f 20;", "record long.yaml -o r.session --force");
    CHECK_INT(run.status, 2);
    CHECK_REGEX(run.err, "the existing file is unchanged, and the complete frames are in ");
    CHECK_REGEX(program_run("replay r.session --verify").out, "^3 frames");
    CHECK_REGEX(program_run("replay r.partial-*.session --verify").out, "^\\d\\d+ frames");
}

TEST(failure_before_first_frame_leaves_no_new_file)
{
    REQUIRE(program_run("record tour -o r.session --frames 3").status == 0);
    CHECK_INT(program_run_with_prefix("ulimit -f 1;", "record tour -o r.session --force").status, 2);
    CHECK_INT(program_run_with_prefix("ulimit -f 1;", "record tour -o new.session").status, 2);
    CHECK_REGEX(program_run("replay r.session && ls *.session").out, "^3 frames replayed\nr.session\n$");
}

TEST(termination_signal_completes_overwrite)
{
    harness_write_file("long.yaml", "frames: 2000000000\n", -1);
    REQUIRE(program_run("record long.yaml -o r.session --frames 3").status == 0);
    const struct process_result run =
        program_run("record long.yaml -o r.session --force & "
                    "while kill -0 $! && ! grep -qs '\"frame\": 101,' r.partial-*; do :; done; kill $!; wait");
    CHECK_REGEX(run.err, "recorded \\d+ frames to r.session; it contains a copy of long.yaml");
    CHECK_REGEX(program_run("replay r.session").out, "^\\d\\d\\d+ frames");
}

TEST(force_replaces_only_recording_and_follows_symbolic_link)
{
    harness_write_file("notes.txt", "words", -1);
    CHECK_INT(program_run("record tour -o notes.txt --frames 1 --force").status, 2);
    CHECK_REGEX(program_run("record tour -o r.session --frames 1 && ln -s r.session l.session && "
                            "\"$0\" record tour -o l.session --frames 2 --force && "
                            "\"$0\" replay r.session")
                    .out,
                "^2 frames");
}

TEST(verify_detects_each_change_of_picture)
{
#define LAMP(delay)                                                                            \
    "icons: {lamp: {states: {'': {size: 2, fill: red}, 'on': {frames: [{size: 2, fill: red}, " \
    "{size: 2, fill: blue}], delay: " delay "}}}}\n"
#define OVERLAY "atoms: [{id: a, x: 0, y: 5, icon: lamp, overlays: [{icon_state: 'on'}]}]"
#define GLIDE(start) \
    LAMP("[1, 1]")   \
    "atoms: [{id: a, tile: " start ", icon: lamp, glide_size: 1}]\nevents: [{frame: 1, set: {a: {tile: [2, 2]}}}]"
#define PARTICLES "atoms: [{id: a, x: 9, y: 9, particles: {count: 9, spawning: 1}}]"
    static const struct {
        const char *recorded, *changed, *options;
    } cases[] = {
        {LAMP("[9, 1]") "atoms: [{id: a, x: 0, y: 5, icon: lamp, icon_state: 'on'}]",
         LAMP("[1, 9]") "atoms: [{id: a, x: 0, y: 5, icon: lamp, icon_state: 'on'}]", ""},
        {LAMP("[9, 1]") OVERLAY, LAMP("[1, 9]") OVERLAY, ""},
        {GLIDE("[1, 2]"), GLIDE("[1, 2]"), "--set a.kind=mob"},
        {PARTICLES, PARTICLES, "--seed 7"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        harness_write_file("a.yaml", cases[i].recorded, -1);
        harness_write_file("b.yaml", cases[i].changed, -1);
        REQUIRE(program_run("record a.yaml -o r.session --frames 5 --force").status == 0);
        CHECK_INT(program_run("replay r.session a.yaml").status, 0);
        g_autofree char *arguments = g_strconcat("replay r.session b.yaml ", cases[i].options, nullptr);
        CHECK_INT(program_run(arguments).status, 1);
    }
}
