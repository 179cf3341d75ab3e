/* Tests command output for an AGI game, and for a scene that imports its resources. */
#include "tests/commands/program.h"
#include "tests/source/agi/agi_fixture.h"

static const char *run_command(const char *start, int picture, const char *arguments)
{
    g_autofree char *code = g_strconcat(AGI_TEST_OBJECTS, start, nullptr);
    test_agi_write_game(&(struct agi_game_spec){
        .entry_code = code, .cycle_code = "|Hello there, all of you in this wide room", .picture = picture});
    const struct process_result result = program_run(arguments);
    CHECK_INT(result.status, 0);
    CHECK(!g_regex_match_simple("BYOND|\\b(plane|layer)", result.out, 0, 0));
    return result.out;
}

static const char *run_why_ego(const char *start, int picture)
{
    return run_command(start, picture, "why game ego --frame 1");
}

TEST(why_reports_origin_of_priority)
{
    CHECK_REGEX(run_why_ego("", 2), "priority 12 at 50,91 \\(picture 2, byte 12, F8 fill\\)");
    CHECK_REGEX(run_why_ego("add.to.pic 1 0 0 50 100 13 4", 1), "logic 1, byte \\d+, add.to.pic of view 1");
    CHECK_REGEX(run_why_ego("add.to.pic 1 0 0 50 101 13 4; add.to.pic 1 0 0 50 96 4 2", 1),
                "priority 13 at 50,97 (?s).*crosses a control line");
    CHECK_REGEX(run_why_ego("draw 1; set.priority 1 14; stop.update 1", 1),
                "o1 is drawn earlier, but left its priority 14 \\(logic 1, byte \\d+, set.priority\\)");
}

TEST(why_reports_sort_rule)
{
    CHECK_REGEX(run_why_ego("draw 1", 1), "Both are updating; o1's baseline 104 .* o0's 100");
    CHECK_REGEX(run_why_ego("position 1 52 100; draw 1", 1), "Same pass and baseline \\(100\\); o1's number 1");
    CHECK_REGEX(run_why_ego("draw 1; stop.update 0", 1), "o0 has stopped updating and o1 has not");
}

TEST(why_suggests_start_update_for_stopped_object)
{
    static const char start[] = "position 1 52 96; ignore.objs 1; draw 1; stop.update 0";
    CHECK_REGEX(run_why_ego(start, 1), "Fix 1: o0.stopped=false \\(start.update\\) shows all of it");
    CHECK_REGEX(run_command(start, 1, "why game ego --frame 1 --set o0.stopped=false"), "^o0 is visible");
    CHECK_REGEX(run_command(start, 1, "show game ego --frame 1"), "stopped +true .*stop.update");
}

TEST(why_reports_object_state_notes)
{
    static const char *const CASES[][2] = {
        {"unanimate.all", "not animated: no animate.obj has followed logic 1, byte \\d+, unanimate.all"},
        {"erase 0", "animated, but no draw has followed logic 1, byte \\d+, erase"},
        {"set.priority 0 3", "fixed priority 3 .* is under 4"},
        {"set.priority 0 23", "above 22 is never shown"},
        {"draw.pic 255", "show.pic has not run since logic 1, byte \\d+, draw.pic"},
        {"get.num 1 30", "waiting for a typed line"},
        {"quit 1", "has quit"},
        {"text.screen", "a screen of text"},
        {"set 15; print.at 1 11 5 20", "a message window or other text lies over it"},
        {"reposition.to 0 50 20", "the horizon \\(row 36\\) kept it from 50,20, .* 50,37"},
        {"reposition.to 0 158 100", "the right edge kept it from 158,100"},
        {"stop.update 0; position 0 80 120", "force.update would show it as it now is: at 80,120"},
        {"position 0 50 130; stop.update 0", "row 130 is in band 11, but it still has priority 9"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        CHECK_REGEX(run_why_ego(CASES[i][0], 1), CASES[i][1]);
    CHECK_REGEX(run_command("stop.update 0; move.obj 0 90 100 1 40", 1, "why game o0-old --frame 20 --json"),
                "\"note\": \"stale\", \"text\": \"this is the image that it left");
}

TEST(table_commands_use_agi_terms)
{
    CHECK_REGEX(run_command("draw 1; set.priority 1 5; stop.update 1", 1, "list game --frame 1"),
                "1 +o1 +stopped +48 +5 .*\n2 +o0 +updating +100 +9 ");
    CHECK_REGEX(run_command("draw 1; set.priority 1 5", 1, "trace game --frame 1"),
                "o0 +9 +band of y 100 +logic 1.*\no1 +5 +fixed +logic 1, byte \\d+, set.priority");
    CHECK_REGEX(run_command("", 2, "pixel game 50,100 --frame 1"), "o0 +updating +100 .*priority");
    CHECK_REGEX(run_command("", 3, "windows game --frame 80 --keys 2:right"), "o0 +94 +100 +wall +objects");
}

TEST(scene_imports_agi_picture_and_view)
{
    test_agi_write_game(&(struct agi_game_spec){});
    g_autoptr(timeline_type) timeline =
        test_scene_open("screen: {width: 160, height: 168}\n"
                        "picture: {agi: {game: game, number: 2}}\n"
                        "icons: {man: {agi: {game: Game, number: 1}}}\n"
                        "atoms:\n"
                        "- {id: behind, icon: man, x: 68, y: 100, priority: auto}\n"
                        "- {id: west, icon: man, dir: WEST, x: 0, y: 9}\n"
                        "- {id: still, icon: man, icon_state: loop2.cel1, x: 10, y: 9}\n");
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "behind"),
                       "partial 30/60; priority by picture 20; priority by picture 10");
    CHECK_INT(test_frame_get_pixel(timeline, 5, 0), color_from_ega_index(14));
    CHECK_INT(test_frame_get_pixel(timeline, 11, 0), color_from_ega_index(4));
    g_autofree char *error_message = test_scene_get_open_error("picture: {agi: {game: game, number: 9}}");
    CHECK_REGEX(error_message, "scene.yaml:1:\\d+: picture 9 is not in the game");
}
