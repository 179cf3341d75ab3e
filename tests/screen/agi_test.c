/* Tests AGI games in the debugger. The scripts in game/ open the game that this file generates. */
#include "engine/source/agi/resources/agi_picture.h"
#include "engine/timeline/recording/verify.h"
#include "tests/screen/debugger_driver.h"
#include "tests/source/agi/agi_fixture.h"
#include "tui/sources/agi/agi_guides.h"

#include <glib/gstdio.h>

static const struct agi_game_spec GAME_SPEC = {
    .entry_code = AGI_TEST_OBJECTS "status.line.on; set.cursor.char 2; get 0; set 14; "
                                   "set.menu 3; set.menu.item 4 9; set.menu 5; set.menu.item 6 9; "
                                   "submit.menu; set.key 27 0 1; set.key 9 0 2; set.key 0 59 3",
    .cycle_code = "if said 2 2 0 4 0 { print 1 } if said 1 3 0 { new.room 2 } "
                  "if controller 1 { menu.input } if controller 2 { status } "
                  "if controller 3 { text.screen; display 0 0 7; display 24 0 8; "
                  "loop if not have.key { again } graphics } if isset 99 { quit 1 }"
                  "|A fine old tree.|_|Game|Save|Help|About|First row|Last row",
    .picture = 3,
};

/* Changes to the temporary directory, because play mode records to the working directory. Returns
 * the previous directory. */
static char *enter_temp_directory(const struct agi_game_spec *spec)
{
    char *previous_directory = g_get_current_dir();
    test_agi_write_game(spec);
    REQUIRE(g_chdir(harness_get_temp_path("")) == 0);
    return previous_directory;
}

static void run_game_script(const char *name)
{
    g_autofree char *path = g_build_filename(harness_get_source_path("tests/screen/game"), name, nullptr);
    g_autofree char *script = nullptr;
    REQUIRE(g_file_get_contents(path, &script, nullptr, nullptr));
    g_autofree char *previous_directory = enter_temp_directory(&GAME_SPEC);
    debugger_driver_run_script(harness_write_file(name, script, -1));
    REQUIRE(g_chdir(previous_directory) == 0);
}

TEST(play_mode_forwards_keys_and_shows_game_text)
{
    run_game_script("play.keys");
}

TEST(play_mode_handles_key_repeat_and_stops_at_breakpoints)
{
    run_game_script("key-repeat.keys");
}

TEST(input_assignments_appear_in_agi_panes)
{
    run_game_script("assignments.keys");
}

static void run_script_on_game(const struct agi_game_spec *spec, const char *script)
{
    g_autofree char *previous_directory = enter_temp_directory(spec);
    debugger_driver_run_script(harness_write_file("script.keys", script, -1));
    REQUIRE(g_chdir(previous_directory) == 0);
}

TEST(text_is_placed_on_its_part_of_an_enlarged_picture)
{
    /* The picture is 160 cells wide and starts at cell 20, so each text column is four cells. */
    run_script_on_game(&(struct agi_game_spec){.cycle_code = "display 5 2 1; display 5 34 2|left|edge"},
                       "open game 200 50\nkeys . 1 O\nexpect (?m)^.{34}left.{124}edge\n");
}

TEST(click_in_play_mode_reaches_the_game)
{
    run_script_on_game(&(struct agi_game_spec){.cycle_code = "push.script; if equaln 27 1 { display 5 2 1 }|at %v28"},
                       "open game 80 24\nkeys . P\nclick 40 10\ntick\nexpect at (7[5-9]|8[0-5])\n");
}

TEST(editor_key_opens_disassembly_at_the_origin)
{
    run_script_on_game(&GAME_SPEC,
                       "open game 120 40\nkeys . j e\nexpect Disassembly\nexpect > +\\d+  draw\\(o\\d\\)\n");
}

TEST(guides_and_text_can_be_toggled)
{
    run_game_script("guides.keys");
}

static void send_commands(struct debugger_driver *driver, const char *lines)
{
    g_auto(GStrv) commands = g_strsplit(lines, ";", 0);
    for (char **line = commands; *line; line++)
        debugger_driver_send(driver, *line);
}

/* Verifies the digest of every frame of `branch`, and returns ego's x in its last frame. */
static int verify_and_get_ego_x(const char *name, int branch)
{
    g_autoptr(timeline_type) timeline =
        timeline_open(harness_get_temp_path(name), &(struct source_options){.branch = branch}, nullptr);
    struct verification_result result = {};
    REQUIRE(timeline);
    REQUIRE(verify_recording(timeline, nullptr, nullptr, &result, nullptr));
    CHECK(!result.mismatch_messages);
    g_strfreev(result.mismatch_messages);
    return test_agi_seek(timeline, timeline_get_frame_count(timeline) - 1)->objects[AGI_EGO].x;
}

TEST(playing_from_earlier_frame_keeps_every_branch)
{
    g_autofree char *previous_directory = enter_temp_directory(&GAME_SPEC);
    struct debugger_driver driver;
    harness_write_file("play-1.session", "someone else's", -1);
    debugger_driver_open(&driver, "game", nullptr, (struct point){80, 24});
    send_commands(&driver, "keys P;tick;tick;keys Right;tick;tick;keys C-p , , , , , P Left;tick;tick");
    CHECK_REGEX(driver.screen, "this is future 2");
    debugger_driver_close(&driver);
    REQUIRE(g_rename("game", "gone") == 0);
    CHECK_INT(verify_and_get_ego_x("play-2.session", 1), 54);
    CHECK_INT(verify_and_get_ego_x("play-2.session", 2), 47);

    /* Playing on from a recording writes to a new file. */
    debugger_driver_open(&driver, "play-2.session", nullptr, (struct point){80, 24});
    send_commands(&driver, "keys $ P;tick;tick");
    debugger_driver_close(&driver);
    CHECK_INT(verify_and_get_ego_x("play-2.session", 0), 47);
    CHECK_INT(verify_and_get_ego_x("play-3.session", 0), 44);
    g_autofree char *existing_contents = nullptr;
    CHECK(g_file_get_contents("play-1.session", &existing_contents, nullptr, nullptr));
    CHECK_STRING_EQUAL(existing_contents, "someone else's");
    REQUIRE(g_chdir(previous_directory) == 0);
}

TEST(reload_replays_input_on_rebuilt_game)
{
    g_autofree char *previous_directory = enter_temp_directory(&GAME_SPEC);
    struct agi_game_spec rebuilt = GAME_SPEC;
    struct debugger_driver driver;
    debugger_driver_open(&driver, "game", nullptr, (struct point){120, 36});
    send_commands(&driver, "keys . P Right;tick;tick;keys C-p");
    CHECK_REGEX(driver.screen, "o0 +53 +100");
    rebuilt.entry_code = AGI_TEST_OBJECTS "position 0 30 120";
    test_agi_write_game(&rebuilt);
    send_commands(&driver, "keys r;wait-idle;keys P;tick");
    CHECK_REGEX(driver.screen, "o0 +34 +120(?s).*recording to play-2.session");
    debugger_driver_close(&driver);
    CHECK_INT(verify_and_get_ego_x("play-1.session", 0), 53);
    CHECK_INT(verify_and_get_ego_x("play-2.session", 0), 34);
    REQUIRE(g_chdir(previous_directory) == 0);
}

TEST(input_during_reload_is_applied_to_reloaded_game)
{
    g_autofree char *previous_directory = enter_temp_directory(&GAME_SPEC);
    struct debugger_driver driver;
    debugger_driver_open(&driver, "game", nullptr, (struct point){120, 36});
    send_commands(&driver, "keys . r P Right;tick;tick;keys C-p;wait-idle");
    CHECK(driver.parts->model->timeline != driver.timeline);
    CHECK_REGEX(driver.screen, "o0 +53 +100");
    debugger_driver_close(&driver);
    REQUIRE(g_chdir(previous_directory) == 0);
}

TEST(help_describes_agi_panes)
{
    struct debugger_driver driver;
    debugger_driver_open(&driver, test_agi_write_game(&GAME_SPEC), nullptr, (struct point){80, 24});
    debugger_driver_send(&driver, "keys 4 ?");
    CHECK_REGEX(driver.screen, "Variables and flags: those that this cycle changed");
    debugger_driver_send(&driver, "keys 5 ?");
    CHECK_REGEX(driver.screen, "Hits: what each object ran into");
    debugger_driver_close(&driver);
}

TEST(play_mode_requires_running_agi_game)
{
    g_autofree char *previous_directory = enter_temp_directory(&GAME_SPEC);
    struct debugger_driver driver;
    debugger_driver_open(&driver, "game", nullptr, (struct point){80, 24});
    send_commands(&driver, "keys . i;type f99=1;keys Enter P");
    CHECK_REGEX(driver.screen, "the game has quit; rewind");
    debugger_driver_close(&driver);
    debugger_driver_open(&driver, harness_write_file("scene.yaml", "frames: 2\n", -1), nullptr, (struct point){80, 24});
    debugger_driver_send(&driver, "keys P");
    CHECK_REGEX(driver.screen, "not an AGI game");
    debugger_driver_close(&driver);
    REQUIRE(g_chdir(previous_directory) == 0);
}

/* Paints the guides with each AGI pixel as 2 by 1 display pixels. */
static struct surface paint_guides(int picture, enum guide_level guides)
{
    struct debugger_driver driver;
    const char *directory = test_agi_write_game(
        &(struct agi_game_spec){.entry_code = AGI_TEST_OBJECTS "block 120 50 140 60", .picture = picture});
    debugger_driver_open(&driver, directory, nullptr, (struct point){80, 24});
    struct view_model *model = driver.parts->model;
    struct surface image = surface_create((struct rect){0, 0, 2 * AGI_WIDTH, AGI_HEIGHT});
    playback_seek(driver.parts->playback, 1);
    model->guides = guides;
    camera_set_viewport_size(&model->camera, (struct point){image.box.x1, image.box.y1});
    camera_fit_screen(&model->camera);
    agi_guides_paint(model, &image);
    debugger_driver_close(&driver);
    return image;
}

/* Water and the occlusion map use a checkerboard pattern, so either half of an AGI pixel may be
 * painted. */
static bool is_marked(const struct surface *image, int x, int y)
{
    return *surface_get_pixel(image, 2 * x, y) || *surface_get_pixel(image, 2 * x + 1, y);
}

TEST(guides_are_drawn_at_game_coordinates)
{
    struct surface image = paint_guides(3, GUIDES_LINES);
    CHECK_INT(*surface_get_pixel(&image, 200, 70), 0xffff2020);
    CHECK_INT(*surface_get_pixel(&image, 40, 70), 0xff4060ff);
    CHECK_INT(*surface_get_pixel(&image, 100, 150), 0xff00ff00);
    CHECK_INT(*surface_get_pixel(&image, 0, 36), 0xffffff00);
    CHECK(is_marked(&image, 50, 160));
    CHECK(!is_marked(&image, 50, 161));
    CHECK_INT(*surface_get_pixel(&image, 240, 54), 0xffff9000);
    CHECK(*surface_get_pixel(&image, 0, 48));
    CHECK(!*surface_get_pixel(&image, 0, 49));
    surface_destroy(&image);
    /* Ego is 6 by 10, and the box of priority 12 is x 40-70, y 70-110. */
    image = paint_guides(2, GUIDES_OCCLUSION);
    CHECK(is_marked(&image, 43, 79));
    CHECK(is_marked(&image, 68, 110));
    CHECK(!is_marked(&image, 42, 79));
    CHECK(!is_marked(&image, 43, 78));
    CHECK(!is_marked(&image, 69, 110));
    CHECK(!is_marked(&image, 68, 111));
    surface_destroy(&image);
}
