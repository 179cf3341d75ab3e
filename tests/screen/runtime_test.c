/* Tests a running DM project in the debugger, on a copy of fixtures/village. */
#include "engine/base/task.h"
#include "engine/timeline/recording/verify.h"
#include "tests/screen/debugger_driver.h"
#include "tests/support/harness.h"

#include <string.h>

static char *read_file(const char *path, size_t *size)
{
    char *text = nullptr;
    REQUIRE(g_file_get_contents(path, &text, size, nullptr));
    return text;
}

static const char *copy_game_file(const char *name)
{
    g_autofree char *path = g_build_filename(harness_get_source_path("fixtures/village"), name, nullptr);
    size_t size;
    g_autofree char *bytes = read_file(path, &size);
    return harness_write_file(name, bytes, (gssize)size);
}

/* Returns the path of the project. */
static const char *copy_game(void)
{
    static const char *const names[] = {"art.dmi", "hero.dm", "world.dm", "village.dmm"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        copy_game_file(names[i]);
    return copy_game_file("village.dme");
}

static void edit_hero_code(const char *old_text, const char *new_text)
{
    const char *path = copy_game_file("hero.dm");
    g_autofree char *text = read_file(path, nullptr);
    g_autoptr(GString) edited = g_string_new(text);
    REQUIRE(g_string_replace(edited, old_text, new_text, 1));
    REQUIRE(g_file_set_contents(path, edited->str, -1, nullptr));
}

static void open_game(struct debugger_driver *driver, struct run_options run)
{
    run.is_requested = true;
    const struct source_options options = {.context = {.vfs = vfs_create(), .should_interrupt = task_should_interrupt},
                                           .run = run};
    *driver = (struct debugger_driver){.timeline = timeline_open(copy_game(), &options, nullptr)};
    vfs_unref(options.context.vfs);
    REQUIRE(driver->timeline);
    driver->debugger = debugger_create(driver->timeline, &(struct debugger_options){.source = &options}, nullptr);
    driver->parts = debugger_get_context(driver->debugger);
    debugger_resize(driver->debugger, (struct point){200, 50});
    debugger_driver_draw(driver);
}

/* Sends each line of `lines`. */
static void send_lines(struct debugger_driver *driver, const char *lines)
{
    g_auto(GStrv) list = g_strsplit(lines, "\n", -1);
    for (char **line = list; *line; line++)
        debugger_driver_send(driver, *line);
}

static void run_action(struct debugger_driver *driver, const char *name, const char *argument)
{
    action_run(driver->parts, action_get_by_name(name), argument);
    debugger_driver_draw(driver);
}

/* Returns the path of the recording. */
static const char *start_recording(struct debugger_driver *driver, const char *name)
{
    const char *path = harness_write_file(name, "", 0);
    REQUIRE(recording_control_start(driver->parts->recording, reloader_get_options(driver->parts->reloader), path, true,
                                    nullptr));
    return path;
}

static void stop_recording(struct debugger_driver *driver)
{
    debugger_driver_send(driver, "tick");
    REQUIRE(recording_control_stop(driver->parts->recording, nullptr));
}

static void check_inputs(const struct timeline *timeline, const char *expected)
{
    const struct input_span entries = input_log_get_entries(timeline_get_source(timeline)->input_log);
    g_autoptr(GString) text = g_string_new(nullptr);
    for (size_t i = 0; i < entries.count; i++)
        g_string_append_printf(text, "%s%d:%s", i ? " " : "", entries.items[i].frame, entries.items[i].text);
    CHECK_STRING_EQUAL(text->str, expected);
}

/* Returns the number of frames that match `project`, or the recording itself if that is null. */
static int count_verified_frames(const char *path, int branch, const char *project)
{
    g_autoptr(timeline_type) recorded = timeline_open(path, &(struct source_options){.branch = branch}, nullptr);
    REQUIRE(recorded);
    g_autoptr(timeline_type) replayed = project ? timeline_open_for_replay(timeline_get_recording(recorded), project,
                                                                           &(struct source_options){}, nullptr)
                                                : nullptr;
    REQUIRE(!project == !replayed);
    struct verification_result result = {};
    CHECK(verify_recording(recorded, replayed, nullptr, &result, nullptr));
    g_strfreev(result.mismatch_messages);
    return result.matched_count;
}

TEST(stack_popup_opens_any_frame_in_editor)
{
    struct debugger_driver driver;
    open_game(&driver, (struct run_options){});
    debugger_driver_send(&driver, "keys h");
    CHECK_STRING_EQUAL(driver.parts->model->selection, "hero:overlay2");
    debugger_driver_send(&driver, "keys C");
    CHECK_REGEX(driver.screen, "hero.dm:26 in /mob/hero/proc/add_worn_overlay.*\n.*hero.dm:20 in "
                               "/mob/hero/proc/update_overlays.*\n.*hero.dm:13 in /mob/hero/Login");
    g_setenv("VISUAL", "vi", TRUE);
    debugger_driver_send(&driver, "keys End e");
    g_unsetenv("VISUAL");
    REQUIRE(driver.reaction == REACTION_RUN_EDITOR);
    g_autofree char *command = g_strjoinv(" ", driver.parts->workspace->editor_arguments);
    CHECK_REGEX(command, "\\+13 .*/hero.dm$");
    debugger_driver_close(&driver);
}

TEST(eval_replaces_later_input_and_steps_both_ways)
{
    struct debugger_driver driver;
    open_game(&driver, (struct run_options){});
    run_action(&driver, "input", "right");
    run_action(&driver, "input", "right");
    debugger_driver_send(&driver, "keys ,");
    run_action(&driver, "eval", "world.log << \"x is [usr.x]\"");
    CHECK_REGEX(driver.screen, "frame 2: x is 5");
    check_inputs(driver.timeline, "1:right 2:eval=world.log << \"x is [usr.x]\"");
    debugger_driver_send(&driver, "keys l");
    CHECK_REGEX(driver.screen, "The hero has arrived.*\n.*x is 5");
    debugger_driver_send(&driver, "keys , l");
    CHECK(!strstr(driver.screen, "x is 5"));
    debugger_driver_close(&driver);
}

TEST(eval_that_does_not_compile_keeps_frame_and_input)
{
    struct debugger_driver driver;
    open_game(&driver, (struct run_options){});
    run_action(&driver, "input", "right");
    debugger_driver_send(&driver, "keys ,");
    run_action(&driver, "eval", "missing_var = 1");
    CHECK_REGEX(driver.screen, "eval:1:.*missing_var");
    CHECK_INT(view_model_get_frame(driver.parts->model), 0);
    check_inputs(driver.timeline, "1:right");
    debugger_driver_close(&driver);
}

TEST(log_lists_runtime_error_with_its_stack)
{
    struct debugger_driver driver;
    open_game(&driver, (struct run_options){});
    run_action(&driver, "eval", "CRASH(\"no hat\")");
    CHECK_REGEX(driver.screen, "frame 1: runtime error: no hat");
    debugger_driver_send(&driver, "keys l");
    CHECK_REGEX(driver.screen, "Runtime errors \\(1\\).*\n.*eval:1: no hat");
    debugger_driver_send(&driver, "keys C");
    CHECK_REGEX(driver.screen, "Call stack.*\n.*eval:1");
    debugger_driver_close(&driver);
}

TEST(project_runs_again_after_interrupted_tick)
{
    struct debugger_driver driver;
    open_game(&driver, (struct run_options){});
    struct task task = {.is_cancel_requested = true, .is_cancel_explicit = true};
    task_set_current(&task);
    task.start_us = 0;
    run_action(&driver, "eval", "while(TRUE) usr.dir = NORTH");
    task_set_current(nullptr);
    CHECK_REGEX(driver.screen, "the run was interrupted");
    check_inputs(driver.timeline, "");
    debugger_driver_send(&driver, "keys .");
    CHECK_INT(view_model_get_frame(driver.parts->model), 1);
    debugger_driver_close(&driver);
}

TEST(canceled_run_keeps_previous_frames)
{
    struct debugger_driver driver;
    open_game(&driver, (struct run_options){
                           .evals = (char *[]){(char[]){"for(var/i in 1 to 200000) usr.dir = SOUTH"}, nullptr}});
    debugger_driver_send(&driver, "keys . . . ,");
    struct task task = {.is_cancel_requested = true};
    task_set_current(&task);
    run_action(&driver, "eval", "usr.dir = NORTH");
    task_set_current(nullptr);
    CHECK_REGEX(driver.screen, "the run was interrupted");
    CHECK_INT(view_model_get_frame(driver.parts->model), 2);
    check_inputs(driver.timeline, "");
    debugger_driver_send(&driver, "keys .");
    CHECK_INT(view_model_get_frame(driver.parts->model), 3);
    debugger_driver_close(&driver);
}

TEST(play_mode_sends_each_key_once_per_tick)
{
    struct debugger_driver driver;
    open_game(&driver, (struct run_options){});
    start_recording(&driver, "keys.session");
    send_lines(&driver, "keys P Right Right\ntick\nkeys Right W Space C-s S-Up\ntick\nkeys C-p");
    check_inputs(driver.timeline, "1:prompts=wait 1:right 2:right 2:shift-w 2:space 2:ctrl-s 2:shift-up");
    debugger_driver_close(&driver);
}

TEST(play_mode_click_reaches_atom_under_pointer)
{
    struct debugger_driver driver;
    open_game(&driver, (struct run_options){});
    run_action(&driver, "eval", "new /obj/lamp(usr.loc); usr.mouse_opacity = 0");
    start_recording(&driver, "click.session");
    debugger_driver_send(&driver, "keys P");
    const struct rect pane = driver.parts->workspace->layout.panes[PANE_SCREEN];
    g_autofree char *lines =
        g_strdup_printf("click %d %d\ntick\nkeys C-p l", (pane.x0 + pane.x1) / 2, (pane.y0 + pane.y1) / 2);
    send_lines(&driver, lines);
    CHECK_REGEX(driver.screen, "You switch the lamp");
    debugger_driver_close(&driver);
}

TEST(play_mode_asks_for_choice_and_text)
{
    struct debugger_driver driver;
    open_game(&driver, (struct run_options){});
    start_recording(&driver, "questions.session");
    send_lines(&driver, "keys P C-e\ntype dye\nkeys Enter\ntick");
    CHECK_REGEX(driver.screen, "Which color\\?.*\n.*▸brown.*\n.*blond");
    debugger_driver_send(&driver, "keys Escape");
    CHECK_REGEX(driver.screen, "P resumes");
    send_lines(&driver, "keys P\nkeys Down Enter\ntick\ntick\nkeys C-e\ntype rename\nkeys Enter\ntick");
    CHECK_REGEX(driver.screen, "What is your name\\?");
    send_lines(&driver, "type Ada\nkeys Enter\ntick\ntick\nkeys C-p l");
    CHECK_REGEX(driver.screen, "Your hair is blond.*\n.*You are Ada");
    debugger_driver_close(&driver);
}

TEST(breakpoint_on_verdict_ends_play_mode)
{
    struct debugger_driver driver;
    open_game(&driver, (struct run_options){});
    start_recording(&driver, "breakpoint.session");
    run_action(&driver, "break", "hero is partial");
    send_lines(&driver, "keys P Up\ntick\nkeys Left");
    for (int i = 0; i < 10; i++)
        debugger_driver_send(&driver, "tick");
    CHECK_REGEX(driver.screen, "breakpoint 1, hero is partial");
    debugger_driver_close(&driver);
}

TEST(saved_file_runs_again_with_same_input)
{
    struct debugger_driver driver;
    open_game(&driver, (struct run_options){});
    debugger_driver_send(&driver, "keys h");
    run_action(&driver, "verb", "dye");
    debugger_driver_send(&driver, "wait-idle");
    edit_hero_code("HAT_LAYER 3", "HAT_LAYER 1");
    debugger_driver_send(&driver, "wait-idle");
    CHECK_REGEX(driver.screen, ":cap \\(overlay2\\) is visible");
    debugger_driver_send(&driver, "keys l");
    CHECK_REGEX(driver.screen, "Your hair is brown");
    debugger_driver_close(&driver);
}

TEST(saved_compile_error_is_announced)
{
    struct debugger_driver driver;
    open_game(&driver, (struct run_options){});
    debugger_driver_send(&driver, "wait-idle");
    edit_hero_code("overlays.Cut()", "missing_proc()");
    debugger_driver_send(&driver, "wait-idle");
    CHECK_REGEX(driver.screen, "reloaded village.dme with new warnings; w lists them");
    debugger_driver_close(&driver);
}

TEST(recording_has_input_but_no_code_or_absolute_path)
{
    struct debugger_driver driver;
    const char *script = harness_write_file("setup.script", "usr.pixel_x = 3\n", -1);
    g_autofree char *directory = g_path_get_dirname(script);
    g_autofree char *script_path = g_strdup(script);
    g_autofree char *code = g_strdup_printf("var/path = /obj/tree; new path(usr.loc); fexists(\"%s\")", script);
    open_game(&driver,
              (struct run_options){.scripts = (char *[]){script_path, nullptr}, .evals = (char *[]){code, nullptr}});
    const char *path = start_recording(&driver, "private.session");
    run_action(&driver, "eval", code);
    stop_recording(&driver);
    debugger_driver_close(&driver);
    g_autofree char *text = read_file(path, nullptr);
    CHECK(!strstr(text, directory));
    CHECK(!strstr(text, "overlays.Cut"));
    REQUIRE(remove(script) == 0);
    CHECK_INT(count_verified_frames(path, 0, copy_game()), 2);
    const char *project = copy_game();
    edit_hero_code("HAT_LAYER 3", "HAT_LAYER 1");
    CHECK_INT(count_verified_frames(path, 0, project), 0);
    CHECK_INT(count_verified_frames(path, 0, nullptr), 2);
}

TEST(every_future_of_recording_verifies)
{
    struct debugger_driver driver;
    open_game(&driver, (struct run_options){});
    const char *path = start_recording(&driver, "futures.session");
    run_action(&driver, "input", "right");
    run_action(&driver, "eval", "new /obj/tree(usr.loc)");
    send_lines(&driver, "keys . .\ntick\nkeys , , ,");
    run_action(&driver, "eval", "new /obj/lamp(get_step(usr, SOUTH))");
    debugger_driver_send(&driver, "keys .");
    stop_recording(&driver);
    debugger_driver_close(&driver);
    CHECK_INT(count_verified_frames(path, 1, nullptr), 5);
    CHECK_INT(count_verified_frames(path, 2, nullptr), 4);
    CHECK_INT(count_verified_frames(path, 1, copy_game()), 5);
    CHECK_INT(count_verified_frames(path, 2, copy_game()), 4);
}
