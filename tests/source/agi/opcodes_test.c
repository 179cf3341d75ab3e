/* Tests the effect on the screen of each opcode that the other test files do not cover. */
#include "engine/source/agi/interpreter/agi_screen.h"
#include "engine/source/agi/world_adapter.h"
#include "tests/source/agi/agi_fixture.h"

/* Draws o1 at 52,104 without cycling, and initializes variables for opcodes with variable
 * operands. */
#define STATIC_OBJECT_SETUP                                                               \
    AGI_TEST_OBJECTS "draw 1; stop.cycling 1; assignn 31 1; assignn 32 2; assignn 33 3; " \
                     "assignn 34 -2; assignn 35 12; assignn 36 70; assignn 37 120; "
#define MESSAGES "|One|Two|_"

static struct timeline *run_logic(const char *code, const char *each_cycle, const char *keys, int cycles)
{
    g_autofree char *start = g_strconcat(STATIC_OBJECT_SETUP, code, nullptr);
    g_autofree char *cycle_code = g_strconcat(each_cycle ? each_cycle : "", MESSAGES, nullptr);
    struct timeline *timeline =
        test_agi_open_game(&(struct agi_game_spec){.entry_code = start, .cycle_code = cycle_code, .keys = keys});
    test_agi_seek(timeline, cycles);
    CHECK(test_agi_painter_matches_interpreter(timeline));
    return timeline;
}

/* `expected` is o1's position, loop, cel and priority. */
static void check_object_1(const char *code, int cycles, const char *expected)
{
    g_autoptr(timeline_type) timeline = run_logic(code, nullptr, nullptr, cycles);
    const struct agi_sprite *sprite = agi_world_get_sprite(&test_agi_get_interpreter(timeline)->state, 1);
    REQUIRE(sprite);
    g_autofree char *actual =
        g_strdup_printf("%d,%d %d.%d p%d", sprite->x, sprite->y, sprite->loop, sprite->cel, sprite->priority);
    harness_check_string(actual, expected, code, __FILE__, __LINE__);
}

TEST(position_opcodes_set_object_position)
{
    check_object_1("", 9, "52,104 0.0 p9");
    check_object_1("position.v 1 36 37", 1, "70,120 0.0 p11");
    check_object_1("reposition.to.v 1 36 37", 1, "70,120 0.0 p11");
    check_object_1("reposition 1 32 33", 1, "54,107 0.0 p9");
    check_object_1("reposition 1 34 34", 1, "50,102 0.0 p9");
    check_object_1("set.horizon 110; ignore.horizon 1; reposition.to 1 52 104", 1, "52,104 0.0 p9");
    check_object_1("set.horizon 110; ignore.horizon 1; observe.horizon 1", 1, "52,111 0.0 p10");
    check_object_1("object.on.water 1; object.on.anything 1", 1, "52,104 0.0 p9");
}

TEST(loop_and_cel_opcodes_select_object_cel)
{
    check_object_1("set.loop 1 2", 1, "52,104 2.0 p9");
    check_object_1("set.loop.v 1 33", 1, "52,104 3.0 p9");
    check_object_1("set.loop 1 9; set.cel 1 9", 1, "52,104 3.2 p9");
    check_object_1("set.cel.v 1 32; set.view.v 1 31", 1, "52,104 0.2 p9");
    check_object_1("start.cycling 1", 1, "52,104 0.1 p9");
    check_object_1("reverse.cycle 1; normal.cycle 1", 1, "52,104 0.1 p9");
    check_object_1("start.cycling 1; cycle.time 1 32", 4, "52,104 0.2 p9");
}

TEST(priority_opcodes_set_object_priority)
{
    check_object_1("set.priority.v 1 35", 1, "52,104 0.0 p12");
    check_object_1("set.priority 1 12; release.priority 1", 1, "52,104 0.0 p9");
    check_object_1("set.pri.base 100", 1, "52,104 0.0 p5");
}

/* o1 does not move in the first cycle, because set.view repositioned it onto the screen. */
TEST(motion_opcodes_move_object)
{
    check_object_1("fix.loop 1; release.loop 1; set.dir 1 31", 3, "52,102 3.0 p9");
    check_object_1("set.dir 1 33; step.size 1 32", 3, "56,104 0.0 p9");
    check_object_1("set.dir 1 33; stop.motion 1", 3, "52,104 0.0 p9");
    check_object_1("move.obj.v 1 36 37 32 40", 30, "70,120 0.0 p11");
    check_object_1("move.obj 1 70 104 1 40; normal.motion 1", 30, "81,104 0.0 p9");
    check_object_1("move.obj 1 70 104 1 40; start.motion 1", 30, "81,104 0.0 p9");
    check_object_1("set.dir 1 33; block 60 0 90 167; unblock", 30, "81,104 0.0 p9");
    check_object_1("set.dir 1 33; block 60 0 90 167; ignore.blocks 1", 30, "81,104 0.0 p9");
    check_object_1("set.dir 1 33; block 60 0 90 167; ignore.blocks 1; observe.blocks 1", 30, "60,104 0.0 p9");
}

TEST(load_and_discard_opcodes_redraw_stopped_object)
{
    static const char *const REDRAW_COMMANDS[] = {
        "force.update 1",    "load.view 1",  "load.view.v 31", "discard.view 1",  "load.pic 31",      "discard.pic 31",
        "discard.view.v 31", "load.sound 1", "load.logics 2",  "discard.sound 1", "load.logics.v 32", "call 2"};
    check_object_1("stop.update 1; position 1 70 120", 2, "52,104 0.0 p9");
    check_object_1("stop.update 1; position 1 70 120; start.update 1", 2, "70,120 0.0 p11");
    for (size_t i = 0; i < G_N_ELEMENTS(REDRAW_COMMANDS); i++) {
        g_autofree char *code = g_strconcat("stop.update 1; position 1 70 120; ", REDRAW_COMMANDS[i], nullptr);
        check_object_1(code, 2, "70,120 0.0 p9");
    }
}

static int get_ego_x_after_key(const char *code)
{
    g_autoptr(timeline_type) timeline = run_logic(code, nullptr, "2:left", 6);
    return test_agi_get_interpreter(timeline)->state.objects[AGI_EGO].x;
}

TEST(arrow_keys_move_ego_only_under_player_control)
{
    CHECK_INT(get_ego_x_after_key("program.control"), 50);
    CHECK_INT(get_ego_x_after_key("program.control; player.control"), 45);
    CHECK_INT(get_ego_x_after_key("stop.motion 0"), 50);
    CHECK_INT(get_ego_x_after_key("stop.motion 0; start.motion 0"), 45);
}

TEST(getter_opcodes_store_result_in_variable)
{
    static const struct {
        const char *code;
        int expected_v40;
    } CASES[] = {
        {"get.posn 1 40 41", 52},
        {"get.posn 1 41 40", 104},
        {"last.cel 1 40", 2},
        {"number.of.loops 1 40", 4},
        {"set.cel 1 1; current.cel 1 40", 1},
        {"set.loop 1 3; current.loop 1 40", 3},
        {"set.view.v 2 31; current.view 2 40", 1},
        {"get.priority 1 40", 9},
        {"set.dir 1 33; get.dir 1 40", 3},
        {"distance 0 1 40", 6},
        {"erase 1; distance 0 1 40", 255},
        {"put 1 36; get.room.v 31 40", 70},
        {"put.v 31 37; get.room.v 31 40", 120},
        {"get.v 31; get.room.v 31 40", 255},
        {"addv 40 36; subn 40 4; mul.n 40 3", 198},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(timeline_type) timeline = run_logic(CASES[i].code, nullptr, nullptr, 1);
        harness_check_int(test_agi_get_interpreter(timeline)->state.variables[40], CASES[i].expected_v40, CASES[i].code,
                          __FILE__, __LINE__);
    }
}

static int get_priority_after(const char *code, int x, int y)
{
    g_autoptr(timeline_type) timeline = run_logic(code, nullptr, nullptr, 1);
    return agi_screen_get_background(test_agi_get_interpreter(timeline))->planes.priority[y * AGI_WIDTH + x];
}

TEST(picture_opcodes_overlay_or_replace_background)
{
    CHECK_INT(get_priority_after("draw.pic 33; overlay.pic 32", 45, 80), 12);
    CHECK_INT(get_priority_after("draw.pic 33; overlay.pic 32", 100, 80), 0);
    CHECK_INT(get_priority_after("draw.pic 33; draw.pic 32", 100, 80), 4);
    CHECK_INT(get_priority_after("add.to.pic.v 31 32 32 36 37 35 35", 72, 115), 12);
    /* The new room draws no picture, so the background is unchanged. */
    CHECK_INT(get_priority_after("new.room.v 32", 53, 103), 9);
}

TEST(text_opcodes_display_and_clear_text)
{
    static const char *const CASES[][2] = {
        {"display.v 31 32 32", "^ +\n  Two "},
        {"display 1 0 1; display 2 0 2; clear.lines 1 1 0", "^( +\n){2}Two "},
        {"display 0 0 1; clear.text.rect 0 1 0 1 0", "^O e "},
        {"display 0 0 1; text.screen; display 1 0 2", "^ +\nTwo "},
        {"text.screen; display 1 0 2; graphics", "^[ \n]+$"},
        {"display 5 0 1; show.pic", "^[ \n]+$"},
        {"display 12 12 1", "^[ \n]+$"}, /* a sprite is drawn over the text */
        {"set.cursor.char 3", "^( +\n){22}_ "},
        {"set.cursor.char 3; prevent.input", "^[ \n]+$"},
        {"set.cursor.char 3; configure.screen 1 2 3; status.line.on", "^( +\n){2}_ +\n Score"},
        {"status.line.on; status.line.off", "^[ \n]+$"},
        {"set 15; print.v 32", "│Two│"},
        {"set 15; print.at.v 32 1 1 9", "^(.*\n){2}│Two│"},
        {"set 15; print 1; close.window", "^[ \n]+$"},
        {"show.obj 1", "│A block.│"},
        {"show.obj.v 31", "│A block.│"},
        {"obj.status.v 31", "x 52, y 104"},
        {"pause", "Paused"},
        {"version", "spritescope"},
        {"show.mem", "Memory"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(timeline_type) timeline = run_logic(CASES[i][0], nullptr, "1:windows=wait", 1);
        harness_check_regex(test_agi_get_screen_text(timeline), CASES[i][1], CASES[i][0], __FILE__, __LINE__);
    }
}

TEST(text_attribute_background_applies_only_in_text_mode)
{
    static const struct {
        const char *code;
        int foreground, background;
    } CASES[] = {{"set.text.attribute 2 0; display 0 0 1", 2, AGI_BLACK},
                 {"set.text.attribute 2 1; display 0 0 1", AGI_BLACK, AGI_WHITE},
                 {"set.text.attribute 2 1; text.screen; display 0 0 1", 2, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(timeline_type) timeline = run_logic(CASES[i].code, nullptr, nullptr, 1);
        const struct agi_cell cell = test_agi_get_interpreter(timeline)->state.cells[0][0];
        CHECK_INT(cell.foreground, CASES[i].foreground);
        CHECK_INT(cell.background, CASES[i].background);
    }
}

TEST(echo_line_and_cancel_line_update_input_line)
{
    g_autoptr(timeline_type) timeline = run_logic("",
                                                  "if isset 2 { word.to.string 0 1 } if isset 40 { echo.line } "
                                                  "if isset 41 { cancel.line }",
                                                  "2:\"look tree\",3:f40=1,4:f41=1", 3);
    CHECK_REGEX(test_agi_get_screen_text(timeline), "\ntreelook tree ");
    test_agi_seek(timeline, 4);
    CHECK_REGEX(test_agi_get_screen_text(timeline), "\ntree ");
}

static bool menu_triggers_controller(const char *code)
{
    g_autofree char *start =
        g_strconcat("set 14; set.menu 1; set.menu.item 2 7; submit.menu; ", code, "; menu.input", nullptr);
    g_autoptr(timeline_type) timeline = run_logic(start, "if controller 7 { set 40 }", "3:enter", 4);
    return test_agi_get_interpreter(timeline)->state.flags[40];
}

TEST(menu_opcodes_enable_and_disable_items)
{
    CHECK(!menu_triggers_controller("disable.item 7"));
    CHECK(menu_triggers_controller("disable.item 7; enable.item 7"));
    CHECK(!menu_triggers_controller("allow.menu 0"));
    CHECK(menu_triggers_controller("allow.menu 0; allow.menu 1"));
}

TEST(show_pri_screen_waits_for_any_key)
{
    g_autoptr(timeline_type) timeline = run_logic("show.pri.screen", nullptr, "1:windows=wait,3:x", 2);
    CHECK_INT(test_agi_get_interpreter(timeline)->state.wait, AGI_WAIT_PRIORITY_SCREEN);
    CHECK_INT(test_agi_seek(timeline, 3)->wait, AGI_WAIT_NONE);
}
