#include "tests/commands/program.h"

#define FEEDER "\"${0%/*}/fixtures/feeder\""

static void write_moving_scene(void)
{
    harness_write_file("src/in/walk.yaml",
                       "frames: 2000000000\n"
                       "atoms:\n"
                       "  - {id: a, x: 0, y: 40, icon: ../ART/room.png, velocity: [1, 0]}\n"
                       "  - {id: b, x: 0, y: 0, icon: notes.txt}\n",
                       -1);
    harness_write_file("src/in/notes.txt", "private words", -1);
    harness_write_file("src/art/marker", "", 0);
    program_write_room_scene();
    REQUIRE(program_run("render room.yaml -o src/art/room.png").status == 0);
}

TEST(recording_replays_after_source_files_are_deleted)
{
    write_moving_scene();
    g_autofree char *expected = g_strdup(program_run("show src/in/walk.yaml a --frame 7 --set a.alpha=9").out);
    CHECK_INT(program_run("record src/in/walk.yaml -o r.session --frames 10 --set a.alpha=9 && rm -r src").status, 0);
    CHECK_STRING_EQUAL(program_run("show r.session a --at 0.7s").out, expected);
    CHECK_REGEX(program_run("why r.session a").out, "^a is visible");
    CHECK_REGEX(program_run("record - -o again.session < r.session && \"$0\" replay again.session --verify").out,
                "^10 frames .* matches");
    CHECK_REGEX(program_run("--version && grep -c -e private -e \"$PWD\" r.session").out, "\n0\n$");
}

TEST(verify_reports_first_mismatched_frame_and_reason)
{
    write_moving_scene();
    program_run("record src/in/walk.yaml -o r.session --frames 10");
    struct process_result result = program_run("replay r.session --verify --set b.layer=9");
    CHECK_INT(result.status, 1);
    CHECK_REGEX(result.out, "^frame 0 differs .*\n  the appearance or art of b differs\n$");
    result = program_run("--version && echo 'events: [{frame: 6, set: {a: {y: 3}}}]' >> "
                         "src/in/walk.yaml && \"$0\" replay r.session src/in/walk.yaml");
    CHECK_INT(result.status, 1);
    CHECK_REGEX(result.out, "\nframe 6 differs .*\n  a.y was 40, and is 3\n$");
}

TEST(record_overwrites_only_with_force_and_never_source)
{
    write_moving_scene();
    CHECK_INT(program_run("record tour -o r.session --frames 2").status, 0);
    CHECK_REGEX(program_run("record tour -o r.session").err, "already exists; --force");
    CHECK_INT(program_run("record tour -o r.session --frames 3 --force").status, 0);
    CHECK_REGEX(program_run("record r.session -o r.session --force").err, "part of the source");
    CHECK_REGEX(program_run("record - -o r.session --force < r.session").err, "part of the source");
    CHECK_REGEX(program_run("record src/in/walk.yaml -o src/art/room.png --force").err, "part of the source");
    CHECK_REGEX(program_run("replay r.session").out, "^3 frames");
}

TEST(record_write_error_is_reported_and_keeps_complete_frames)
{
    write_moving_scene();
    const struct process_result result =
        program_run("--version && ulimit -f 20 && \"$0\" record src/in/walk.yaml -o r.session");
    CHECK_INT(result.status, 2);
    CHECK_REGEX(result.err, "r.session: cannot be written: ");
    CHECK_REGEX(program_run("replay r.session --verify").out, "^\\d\\d+ frames .* matches");
}

TEST(recording_opens_after_sigkill)
{
    write_moving_scene();
    program_run("record src/in/walk.yaml -o r.session & "
                "while kill -0 $! && ! grep -qs '\"frame\": 101,' r.session; do :; done; kill -9 $!; wait");
    CHECK_REGEX(program_run("replay r.session --verify").out, "^\\d\\d\\d+ frames .* matches");
}

TEST(live_feed_is_read_and_recorded)
{
    CHECK_REGEX(program_run("--version; " FEEDER " 30 0 | \"$0\" why - ball --frame 18").out,
                "ball is hidden: wall covers(?s).*feeder.c:\\d+");
    CHECK_REGEX(program_run("--version; " FEEDER " -1 0 | \"$0\" why - ball --frame 5 --follow").out,
                "ball is visible");
    CHECK_REGEX(program_run("--version; " FEEDER " -1 0 | \"$0\" record - -o r.session --frames "
                            "3000 && \"$0\" replay r.session --verify")
                    .out,
                "\n3000 frames .* matches");
}

TEST(render_writes_frame_range_and_at_accepts_times)
{
    CHECK_REGEX(program_run("render tour -o s.png --frame 9 --to 10 && \"$0\" render tour -o "
                            "t%02d.png --to 1 && ls *.png")
                    .out,
                "^s-0009.png\ns-0010.png\nt00.png\nt01.png\n$");
    CHECK_REGEX(program_run("render tour -o s.png --to 99999").err, "there is no frame 99999");
    CHECK_REGEX(program_run("windows tour --json --at 0:12.35").out, "\"frame\": ?123\\b");
    CHECK_REGEX(program_run("windows tour --at soon").err, "--at takes a time");
}

TEST(agi_recording_replays_standalone_and_against_game_directory)
{
    const char *game = harness_get_data_path("agi/probe");
    if (!game)
        return;
    g_autofree char *command =
        g_strdup_printf("record '%s' -o r.session --frames 40 --keys 5:left && \"$0\" replay r.session --verify && "
                        "\"$0\" replay r.session '%s' && grep -c input r.session",
                        game, game);
    CHECK_REGEX(program_run(command).out, "^(40 frames .* matches\n){2}[1-9]");
}
