/* Tests `record`, `replay` and `--at` on an AGI game. */
#include "tests/commands/program.h"
#include "tests/source/agi/agi_fixture.h"

#include <glib/gstdio.h>

static void check_recording(bool is_version_3)
{
    struct agi_game_spec spec = {.entry_code = AGI_TEST_OBJECTS, .picture = 2, .is_version_3 = is_version_3};
    const char *directory = test_agi_write_game(&spec);
    CHECK_INT(program_run("record game --keys 5:right --frames 30 -o walk.session").status, 0);
    REQUIRE(g_rename(directory, harness_get_temp_path("moved")) == 0);
    CHECK_REGEX(program_run("replay walk.session --verify").out, "^30 frames .* digest matches");
    CHECK_REGEX(program_run("windows walk.session --frame 29").out, "o0 +75 +100");
    CHECK_INT(program_run("replay walk.session moved").status, 0);
    spec.cycle_code = "if posn 0 60 0 159 167 { set.priority 0 13 }";
    test_agi_write_game(&spec);
    const struct process_result rebuilt = program_run("replay walk.session game");
    CHECK_INT(rebuilt.status, 1);
    CHECK_REGEX(rebuilt.out, "^frame 15 differs(?s).*o0");
}

TEST(version_2_recording_replays_standalone_and_detects_rebuilt_game)
{
    check_recording(false);
}

TEST(version_3_recording_replays_standalone_and_detects_rebuilt_game)
{
    check_recording(true);
}

TEST(verify_detects_changed_text)
{
    test_agi_write_game(&(struct agi_game_spec){.entry_code = AGI_TEST_OBJECTS, .cycle_code = "display 5 0 1|hello"});
    REQUIRE(program_run("record game --frames 5 -o text.session").status == 0);
    test_agi_write_game(&(struct agi_game_spec){.entry_code = AGI_TEST_OBJECTS, .cycle_code = "display 5 0 1|jello"});
    CHECK_REGEX(program_run("replay text.session game").out, "its text differs");
}

TEST(recording_omits_game_source_directory)
{
    test_agi_write_game(&(struct agi_game_spec){.entry_code = AGI_TEST_OBJECTS});
    harness_write_file("game/src/logic0.txt", "private words", -1);
    CHECK_REGEX(program_run("record game --frames 2 -o r.session && grep -c -e private -e src/logic r.session").out,
                "^0\n$");
}

TEST(at_option_accounts_for_cycle_delay)
{
    /* Cycle 1 lasts 0.05 s, cycles 2 to 10 last 0.1 s each, and later cycles 0.2 s each. */
    test_agi_write_game(&(struct agi_game_spec){.entry_code = AGI_TEST_OBJECTS "assignn 10 2"});
    CHECK_REGEX(program_run("windows game --keys 2:right --at 0.5").out, "o0 +54 ");
    CHECK_REGEX(program_run("windows game --keys 2:right,10:v10=4 --at 1.95").out, "o0 +64 ");
}

static int find_initial_frame(const struct agi_game_spec *spec)
{
    g_autoptr(timeline_type) timeline = test_agi_open_game(spec);
    const int frame = timeline_get_source(timeline)->ops->find_initial_frame(timeline_get_source(timeline),
                                                                             timeline_get_frame_count(timeline));
    CHECK_INT(test_agi_get_interpreter(timeline)->state.host.frame, 0);
    return frame;
}

TEST(initial_frame_is_first_with_ego_drawn)
{
    struct agi_game_spec spec = {.entry_code = AGI_TEST_OBJECTS "erase 0"};
    CHECK_INT(find_initial_frame(&spec), 1);
    spec.cycle_code = "increment 30; if equaln 30 7 { draw 0 }";
    CHECK_INT(find_initial_frame(&spec), 7);
    spec.cycle_code = "increment 30; if equaln 30 7 { call 9 }";
    CHECK_INT(find_initial_frame(&spec), 1);
}
