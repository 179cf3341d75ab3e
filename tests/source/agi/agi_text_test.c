/* Tests keys, the word parser, windows, prompts and menus. */
#include "engine/source/agi/interpreter/agi_input.h"
#include "tests/source/agi/agi_fixture.h"

#include <string.h>

static bool said_matches_line(const char *line, const char *operands)
{
    g_autofree char *code = g_strdup_printf("if said %s { set 40 }", operands);
    g_autofree char *keys = g_strdup_printf("2:\"%s\"", line);
    g_autoptr(timeline_type) timeline = test_agi_open_game(&(struct agi_game_spec){.cycle_code = code, .keys = keys});
    return test_agi_seek(timeline, 3)->flags[40];
}

TEST(said_matches_word_groups)
{
    CHECK(said_matches_line("Look, the TREE!", "2 2 0 4 0"));
    CHECK(said_matches_line("pick  up a tr-ee", "2 3 0 1 0"));
    CHECK(said_matches_line("look tree tree", "2 2 0 15 39"));
    CHECK(!said_matches_line("look tree", "1 2 0"));
    CHECK(!said_matches_line("look", "2 2 0 4 0"));
    CHECK(!said_matches_line("pick tree", "2 3 0 4 0"));
}

TEST(message_format_codes_are_expanded)
{
    g_autoptr(timeline_type) timeline =
        test_agi_open_game(&(struct agi_game_spec){.entry_code = "assignn 30 7; set.string 1 2",
                                                   .cycle_code = "if isset 2 { display 5 1 1; display 6 0 3 }|%v30^3 "
                                                                 "%m2 %g1 %s1 %w2 %o31 v9=%v9|two|x%m3",
                                                   .keys = "2:\"look xyzzy\""});
    test_agi_seek(timeline, 2);
    CHECK_REGEX(test_agi_get_screen_text(timeline), "^(.*\n){5} 007 two zero two xyzzy lamp v9=2 +\nx{40}\n");
}

TEST(format_code_with_invalid_index_expands_to_nothing)
{
    g_autoptr(timeline_type) timeline = test_agi_open_game(
        &(struct agi_game_spec){.entry_code = "assignn 31 200", .cycle_code = "display 5 0 1|a%s99b%w3c%o31d%m77e"});
    test_agi_seek(timeline, 2);
    CHECK_REGEX(test_agi_get_screen_text(timeline), "^(.*\n){5}abcde +\n");
}

TEST(window_blocks_only_with_windows_wait_input)
{
    g_autoptr(timeline_type) timeline = test_agi_open_game(
        &(struct agi_game_spec){.cycle_code = "increment 30; call 2; increment 31",
                                .logic_2_code = "print 1|The quick brown fox jumps over the lazy dog",
                                .keys = "3:" AGI_WINDOWS_WAIT ",5:x,7:enter"});
    CHECK_INT(test_agi_seek(timeline, 2)->variables[31], 2);
    const struct agi_state *state = test_agi_seek(timeline, 6);
    CHECK_INT(state->wait, AGI_WAIT_WINDOW);
    CHECK_INT(state->variables[30], 3);
    CHECK_INT(state->variables[31], 2);
    CHECK_REGEX(test_agi_get_screen_text(timeline), "The quick brown fox jumps over\\S+ +\n +\\S+the lazy dog ");
    state = test_agi_seek(timeline, 7);
    CHECK_INT(state->variables[30], 3);
    CHECK_INT(state->variables[31], 3);
    CHECK(!strstr(test_agi_get_screen_text(timeline), "fox"));
}

TEST(window_supports_timeout_and_non_blocking_mode)
{
    g_autoptr(timeline_type) timeline =
        test_agi_open_game(&(struct agi_game_spec){.entry_code = "assignn 21 1; print 1; set 15; print.at 1 2 3 10",
                                                   .cycle_code = "increment 30|Hi",
                                                   .keys = "1:" AGI_WINDOWS_WAIT});
    CHECK_INT(test_agi_seek(timeline, 10)->variables[30], 0);
    CHECK_INT(test_agi_seek(timeline, 12)->variables[30], 2);
    CHECK_REGEX(test_agi_get_screen_text(timeline), "^(.*\n){3}  │Hi│");
}

TEST(prompts_block_until_line_is_entered)
{
    g_autoptr(timeline_type) timeline = test_agi_open_game(
        &(struct agi_game_spec){.entry_code = "get.num 1 30; get.string 1 1 3 0 4; parse 1; if said 1 2 0 { set 40 }",
                                .cycle_code = "|Well? ",
                                .keys = "2:4,3:x,3:3,4:backspace,5:\"2\",8:\"looking\""});
    CHECK_INT(test_agi_seek(timeline, 3)->wait, AGI_WAIT_NUMBER);
    CHECK_REGEX(test_agi_get_screen_text(timeline), "Well\\? 43 ");
    CHECK_INT(test_agi_seek(timeline, 7)->variables[30], 42);
    CHECK(test_agi_seek(timeline, 8)->flags[40]);
}

TEST(busy_loop_yields_until_key_or_clock_changes)
{
    g_autoptr(timeline_type) timeline = test_agi_open_game(&(struct agi_game_spec){
        .entry_code = "loop if not have.key { again } assignv 30 19; loop if lessn 11 2 { again } set 40",
        .keys = "5:y"});
    CHECK_INT(test_agi_seek(timeline, 4)->wait, AGI_WAIT_LOOP);
    CHECK_INT(test_agi_seek(timeline, 5)->variables[30], 'y');
    CHECK(!test_agi_seek(timeline, 39)->flags[40]);
    CHECK(test_agi_seek(timeline, 40)->flags[40]);
}

TEST(keys_and_menus_trigger_controllers)
{
    g_autoptr(timeline_type) timeline = test_agi_open_game(&(struct agi_game_spec){
        .entry_code = "set 14; set.key 27 0 1; set.key 0 32 3; set.menu 1; set.menu.item 2 2; set.menu 3; "
                      "set.menu.item 4 4; set.menu.item 5 3; submit.menu; disable.item 4",
        .cycle_code = "if controller 1 { menu.input } if controller 3 { increment 30 "
                      "}|File|Save|Act|Dig|Jump",
        .keys = "2:alt-d,3:esc,5:right,6:enter,7:down,8:enter"});
    CHECK_INT(test_agi_seek(timeline, 7)->variables[30], 1);
    CHECK_REGEX(test_agi_get_screen_text(timeline), "^ File Act +\n.*\n +│Dig │ +\n +│Jump│");
    CHECK_INT(test_agi_seek(timeline, 9)->variables[30], 2);
}

TEST(inventory_and_status_line_render_as_text)
{
    g_autoptr(timeline_type) timeline = test_agi_open_game(&(struct agi_game_spec){
        .entry_code = "get 0; get 1; set 13; assignn 3 4; status.line.on; set.string 0 1; status",
        .cycle_code = "|>",
        .keys = "1:" AGI_WINDOWS_WAIT ",2:right,3:enter,4:h"});
    test_agi_seek(timeline, 1);
    CHECK_REGEX(test_agi_get_screen_text(timeline), " lamp +key \n");
    CHECK_INT(test_agi_seek(timeline, 4)->variables[V_SELECTED_ITEM], 1);
    CHECK_REGEX(test_agi_get_screen_text(timeline), "^ Score:4 of 0 +Sound:on +\n( +\n){21}>h ");
}
