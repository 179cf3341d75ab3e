/* The rules that differ between versions of Sierra's interpreter. */
#include "tests/source/agi/agi_fixture.h"

/* Returns the state after `cycles` cycles, with an AGIDATA.OVL that declares `version` in the
 * game's directory. */
static struct agi_state run_with_version(const char *version, struct agi_game_spec spec, int cycles)
{
    g_autofree char *overlay = g_strconcat("Adventure Game Interpreter\nVersion ", version, nullptr);
    harness_write_file("game/AGIDATA.OVL", overlay, -1);
    spec.is_version_3 = version[0] == '3';
    g_autoptr(timeline_type) timeline = test_agi_open_game(&spec);
    return *test_agi_seek(timeline, cycles);
}

TEST(quit_has_no_operand_or_confirmation_in_2_089)
{
    /* If quit has an operand, it reads the opcode of `return`, 0, which requests confirmation. */
    const struct agi_game_spec spec = {.entry_code = "quit; return", .keys = "1:windows=wait"};
    CHECK_INT(run_with_version("2.089", spec, 1).wait, AGI_WAIT_ENDED);
    CHECK_INT(run_with_version("2.272", spec, 1).wait, AGI_WAIT_QUIT);
}

TEST(hide_mouse_has_operand_in_3_002_086)
{
    /* Without an operand, `1 1` increments v1 and `30` loads view 1. */
    const struct agi_game_spec spec = {.entry_code = "hide.mouse 1 1 30 1 0"};
    CHECK_INT(run_with_version("3.002.086", spec, 1).variables[30], 1);
    CHECK_INT(run_with_version("3.002.149", spec, 1).variables[30], 0);
}

TEST(column_0_counts_as_edge_in_3_002_086)
{
    const struct agi_game_spec spec = {.entry_code = AGI_TEST_OBJECTS "reposition.to 0 3 100", .keys = "2:left"};
    const struct agi_state older_state = run_with_version("3.002.086", spec, 4);
    const struct agi_state newer_state = run_with_version("3.002.149", spec, 4);
    CHECK_INT(older_state.objects[AGI_EGO].x, 0);
    CHECK_INT(newer_state.objects[AGI_EGO].x, 0);
    CHECK_INT(older_state.variables[V_EGO_EDGE], 4);
    CHECK_INT(newer_state.variables[V_EGO_EDGE], 0);
}

/* Returns ego's loop after the input `keys`, in a view with five loops. */
static int get_loop_in_five_loop_view(const char *version, const char *keys)
{
    static const uint8_t VIEW[] = {1, 1, 5, 0, 0, 15, 0, 15, 0, 15, 0, 15, 0, 15, 0, 1, 3, 0, 1, 1, 0, 0x11, 0};
    const struct agi_game_spec spec = {
        .entry_code = AGI_TEST_OBJECTS, .keys = keys, .view_1 = {.data = VIEW, .size = sizeof VIEW}};
    return run_with_version(version, spec, 5).objects[AGI_EGO].loop;
}

TEST(loop_selection_above_four_loops_depends_on_version_and_flag_20)
{
    CHECK_INT(get_loop_in_five_loop_view("2.917", "2:f20=1,2:left"), 0);
    CHECK_INT(get_loop_in_five_loop_view("3.002.086", "2:left"), 1);
    CHECK_INT(get_loop_in_five_loop_view("3.002.098", "2:left"), 0);
    CHECK_INT(get_loop_in_five_loop_view("3.002.098", "2:f20=1,2:left"), 1);
    CHECK_INT(get_loop_in_five_loop_view("3.002.149", "2:f20=1,2:left"), 1);
}
