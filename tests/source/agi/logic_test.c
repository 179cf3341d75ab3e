/* Tests the command and condition opcodes that do not modify objects. */
#include "engine/source/agi/ops/opcodes.h"
#include "tests/source/agi/agi_fixture.h"

#include <string.h>

/* Runs `code` and returns v30 after the first cycle. */
static int run_and_get_v30(const char *code)
{
    g_autoptr(timeline_type) timeline =
        test_agi_open_game(&(struct agi_game_spec){.cycle_code = code, .logic_2_code = "addn 30 1"});
    return test_agi_seek(timeline, 1)->variables[30];
}

static bool is_condition_true(const char *setup, const char *condition)
{
    g_autofree char *code = g_strdup_printf("%s if %s { assignn 30 1 }|a, B!|Ab|c", setup, condition);
    return run_and_get_v30(code) == 1;
}

TEST(every_opcode_has_expected_operand_count)
{
    static const char OPERAND_COUNTS[] = "0112222222221111111111111101101111011333322221122222222212111111111113"
                                         "1112122112255311221140111222120113330012130025212003770000013001100000"
                                         "0011100330344152120110100222201000110104200";
    g_autoptr(timeline_type) timeline = test_agi_open_game(&(struct agi_game_spec){});
    for (int opcode = 0; opcode < AGI_OPCODE_COUNT; opcode++) {
        const struct agi_opcode *descriptor = test_agi_get_interpreter(timeline)->opcodes[opcode];
        REQUIRE(descriptor);
        CHECK_INT(strlen(descriptor->operand_types), OPERAND_COUNTS[opcode] - '0');
    }
}

TEST(arithmetic_wraps_and_increment_saturates)
{
    CHECK_INT(run_and_get_v30("assignn 30 255; increment 30"), 255);
    CHECK_INT(run_and_get_v30("decrement 30"), 0);
    CHECK_INT(run_and_get_v30("assignn 30 250; addn 30 10"), 4);
    CHECK_INT(run_and_get_v30("assignn 31 3; subv 30 31"), 253);
    CHECK_INT(run_and_get_v30("assignn 30 100; assignn 31 3; mul.v 30 31"), 44);
    CHECK_INT(run_and_get_v30("assignn 30 100; div.n 30 7"), 14);
    CHECK_INT(run_and_get_v30("assignn 30 100; div.v 30 31"), 100);
}

TEST(indirect_opcodes_dereference_variables)
{
    CHECK_INT(run_and_get_v30("assignn 31 30; lindirectn 31 7"), 7);
    CHECK_INT(run_and_get_v30("assignn 31 30; assignn 32 8; lindirectv 31 32"), 8);
    CHECK_INT(run_and_get_v30("assignn 31 32; assignn 32 9; rindirect 30 31"), 9);
}

TEST(random_opcode_is_deterministic)
{
    /* 20 * 0x7C4D + 1 is 0xB605, and 0xB6 ^ 0x05 is 179. */
    CHECK_INT(run_and_get_v30("random 0 255 30"), 179);
    CHECK_INT(run_and_get_v30("random 10 19 30"), 19);
}

TEST(condition_opcodes_evaluate_true_and_false)
{
    static const char *const CASES[][3] = {
        {"assignn 31 5", "equaln 31 5", "equaln 31 6"},
        {"assignn 31 5; assignn 32 5", "equalv 31 32", "equalv 31 33"},
        {"assignn 31 5", "lessn 31 6", "lessn 31 5"},
        {"assignn 31 5", "lessv 32 31", "lessv 31 32"},
        {"assignn 31 5", "greatern 31 4", "greatern 31 5"},
        {"assignn 31 5", "greaterv 31 32", "greaterv 31 31"},
        {"toggle 40; set 41; reset 41", "isset 40", "isset 41"},
        {"assignn 31 40; set.v 31", "issetv 31", "issetv 32"},
        {"get 1; get 0; drop 0", "has 1", "has 0"},
        {"assignn 31 7", "obj.in.room 0 31", "obj.in.room 1 31"},
        {AGI_TEST_OBJECTS, "posn 0 50 100 50 100", "posn 0 51 0 159 167"},
        {AGI_TEST_OBJECTS, "center.posn 0 53 100 53 100", "center.posn 0 0 0 52 167"},
        {AGI_TEST_OBJECTS, "right.posn 0 55 100 55 100", "right.posn 0 0 0 54 167"},
        {AGI_TEST_OBJECTS, "obj.in.box 0 50 100 55 100", "obj.in.box 0 50 100 54 100"},
        {"set.string 1 1; set.string 2 2; set.string 3 3", "compare.strings 1 2", "compare.strings 1 3"},
        {"set 40", "not isset 41 isset 40", "isset 40 not isset 40"},
        {"set 40", "or isset 41 isset 40 isset 41 or isset 40", "or isset 41 not isset 40 or isset 40"},
        {"set 40", "isset 40 or isset 40 or", "isset 41 or isset 40 or"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        harness_check_condition(is_condition_true(CASES[i][0], CASES[i][1]), CASES[i][1], __FILE__, __LINE__);
        harness_check_condition(!is_condition_true(CASES[i][0], CASES[i][2]), CASES[i][2], __FILE__, __LINE__);
    }
}

TEST(call_returns_and_scan_start_persists)
{
    CHECK_INT(run_and_get_v30("call 2; assignn 31 2; call.v 31; addn 30 10"), 12);
    g_autoptr(timeline_type) timeline =
        test_agi_open_game(&(struct agi_game_spec){.entry_code = "load.logics 2",
                                                   .cycle_code = "call 2",
                                                   .logic_2_code = "increment 30; set.scan.start; increment 31"});
    CHECK_INT(test_agi_seek(timeline, 3)->variables[30], 1);
    CHECK_INT(test_agi_seek(timeline, 3)->variables[31], 3);
}

TEST(new_room_runs_in_same_cycle_and_repositions_ego)
{
    g_autoptr(timeline_type) timeline =
        test_agi_open_game(&(struct agi_game_spec){.entry_code = AGI_TEST_OBJECTS,
                                                   .cycle_code = "if equaln 2 4 { new.room 2 }",
                                                   .logic_2_code = "if isset 5 { assignv 30 1 }",
                                                   .keys = "2:left"});
    const struct agi_state *state = test_agi_seek(timeline, 53);
    CHECK_INT(state->variables[V_ROOM], 2);
    CHECK_INT(state->variables[30], 1);
    CHECK_INT(state->objects[0].x, 154);
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "ego"), "hidden 0/0; erased");
    CHECK(test_agi_painter_matches_interpreter(timeline));
    CHECK_INT(test_agi_seek(timeline, 52)->variables[V_ROOM], 1);
}

TEST(clock_advances_by_cycle_delay)
{
    g_autoptr(timeline_type) timeline = test_agi_open_game(&(struct agi_game_spec){.entry_code = "assignn 10 2"});
    const struct agi_state *state = test_agi_seek(timeline, 611);
    CHECK_INT(state->variables[V_MINUTES], 1);
    CHECK_INT(state->variables[V_SECONDS], 1);
    CHECK_INT(timeline_get_frame_at_time(timeline, 100), 100);
    CHECK_INT(state->host.frame, 611);
    CHECK(test_agi_painter_matches_interpreter(timeline));
}

TEST(save_restore_restart_and_quit_update_state)
{
    g_autoptr(timeline_type) timeline = test_agi_open_game(&(struct agi_game_spec){
        .cycle_code = "increment 30; if equaln 19 115 { assignn 19 0; save.game } "
                      "if equaln 19 114 { restore.game } if equaln 19 110 { restart.game } "
                      "if isset 12 { set 40 } if isset 6 { set 41 } if equaln 19 113 { quit 1 }",
        .keys = "3:s,10:r,20:n,25:q"});
    CHECK_INT(test_agi_seek(timeline, 10)->variables[30], 4);
    CHECK(test_agi_seek(timeline, 10)->flags[40]);
    CHECK_INT(test_agi_seek(timeline, 20)->variables[30], 1);
    CHECK(test_agi_seek(timeline, 20)->flags[41]);
    CHECK_INT(test_agi_seek(timeline, 100)->variables[30], 6);
    CHECK_INT(test_agi_seek(timeline, 100)->wait, AGI_WAIT_ENDED);
    CHECK_INT(test_agi_seek(timeline, 9)->variables[30], 9);
}

TEST(input_entries_assign_variables_flags_and_positions)
{
    g_autoptr(timeline_type) timeline =
        test_agi_open_game(&(struct agi_game_spec){.entry_code = AGI_TEST_OBJECTS,
                                                   .cycle_code = "increment 30",
                                                   .keys = "3:v30=50, 3:F40=1, 4:ego.x=70,4:o0.y=120,6:room=2"});
    const struct world *world = test_timeline_seek(timeline, 5);
    double value = 0;
    REQUIRE(world->ops->get_number(world->context, "v30", &value));
    CHECK_FLOAT(value, 53);
    REQUIRE(world->ops->get_number(world->context, "f40", &value));
    CHECK_FLOAT(value, 1);
    CHECK(!world->ops->get_number(world->context, "v256", &value));
    CHECK_INT(test_timeline_get_atom(timeline, "ego").x, fixed_from_int(70));
    CHECK_INT(test_timeline_get_atom(timeline, "ego").y, fixed_from_int(120));
    CHECK_INT(test_agi_seek(timeline, 6)->variables[V_ROOM], 2);
}
