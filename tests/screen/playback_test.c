/* Tests the playback cases that key scripts cannot express: long sources, recordings and feeds. */
#include "engine/timeline/recording/verify.h"
#include "tests/screen/debugger_driver.h"
#include "tests/support/harness.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define FEED_HEADER                                                                               \
    "{\"spritescope\": 1, \"screen\": {\"width\": 32, \"height\": 32}, \"icons\": {\"dot\": "     \
    "{\"size\": [4, 4], \"fill\": \"#f00\"}}, \"atoms\": [{\"id\": \"hero\", \"icon\": \"dot\", " \
    "\"x\": 1, \"y\": 9}]}\n"

/* Opens `path` with the options that the program uses for the debugger. */
static void open_recordable_source(struct debugger_driver *driver, const char *path, bool is_live)
{
    const struct source_options options = {.context.vfs = vfs_create(), .feed.is_live = is_live};
    *driver = (struct debugger_driver){.timeline = timeline_open(path, &options, nullptr)};
    vfs_unref(options.context.vfs);
    REQUIRE(driver->timeline);
    driver->debugger = debugger_create(driver->timeline, &(struct debugger_options){.source = &options}, nullptr);
    driver->parts = debugger_get_context(driver->debugger);
    debugger_resize(driver->debugger, (struct point){200, 40});
    debugger_driver_draw(driver);
}

static void run_command(struct debugger_driver *driver, const char *name, const char *argument)
{
    g_autofree char *line = g_strdup_printf("type :%s %s", name, argument);
    debugger_driver_send(driver, line);
    debugger_driver_send(driver, "keys Enter");
    debugger_driver_send(driver, "tick");
}

/* Sends `key` without running the background work that `debugger_driver_send` runs. */
static void press_key_without_idle(struct debugger_driver *driver, const char *key)
{
    struct terminal_event event = {.kind = EVENT_TEXT};
    g_strlcpy(event.key, key, sizeof event.key);
    driver->reaction = debugger_handle_event(driver->debugger, &event);
}

static void check_recording(const char *path, int branch, int frame_count, size_t edit_count)
{
    g_autoptr(GError) error = nullptr;
    struct timeline *timeline = timeline_open(path, &(struct source_options){.branch = branch}, &error);
    CHECK_STRING_EQUAL(error ? error->message : "", "");
    struct verification_result result = {};
    REQUIRE(timeline);
    CHECK_INT(edits_get_count(timeline_get_source(timeline)->edits), edit_count);
    CHECK(verify_recording(timeline, nullptr, nullptr, &result, nullptr));
    CHECK(!result.mismatch_messages);
    CHECK_INT(result.matched_count, frame_count);
    g_strfreev(result.mismatch_messages);
    timeline_destroy(timeline);
}

TEST(long_search_shows_progress_and_any_key_cancels)
{
    const char *scene = "frames: 1\natoms: [{id: a}, {id: b, x: 0, velocity: [1, 0], windows: [game], "
                        "on_attention: wrap}]\n";
    struct debugger_driver driver;
    debugger_driver_open(&driver, harness_write_file("long.yaml", scene, -1), "a", (struct point){100, 30});
    timeline_get_source(driver.timeline)->frame_count = SOURCE_UNBOUNDED_FRAME_COUNT - 1;
    /* A seek cannot skip the frames of an edited atom that moves. */
    REQUIRE(timeline_add_edit(driver.timeline, "b.velocity=[2, 0]", nullptr));
    press_key_without_idle(&driver, "]");
    CHECK(debugger_driver_run_timeline_slice(&driver));
    CHECK_REGEX(driver.parts->status->message, "searching up to frame 2147483645: 0%; any key");
    CHECK_INT(view_model_get_frame(driver.parts->model), 0);
    press_key_without_idle(&driver, "q");
    CHECK_STRING_EQUAL(driver.parts->status->message, "interrupted; this is still frame 0");
    CHECK_INT(driver.reaction, 0);
    press_key_without_idle(&driver, "$");
    CHECK_REGEX(driver.parts->status->message, "seeking to frame 2147483645");
    press_key_without_idle(&driver, ".");
    CHECK_INT(view_model_get_frame(driver.parts->model), 0);
    CHECK(!playback_run_seek_slice(driver.parts->playback, &(struct time_slice){}));
    debugger_driver_close(&driver);
}

TEST(timeline_markers_preserve_frame_and_then_go_idle)
{
    struct debugger_driver driver;
    debugger_driver_open(&driver, harness_get_source_path("tests/screen/room.yaml"), "pen", (struct point){120, 36});
    debugger_driver_send(&driver, "keys >");
    press_key_without_idle(&driver, "j");
    debugger_draw(driver.debugger, &driver.canvas);
    const unsigned changes = driver.parts->model->revision;
    CHECK(debugger_driver_run_timeline_slice(&driver));
    debugger_driver_draw(&driver);
    CHECK_INT(driver.parts->model->revision, changes);
    CHECK_INT(view_model_get_frame(driver.parts->model), 10);
    CHECK(!debugger_driver_run_timeline_slice(&driver));
    CHECK_INT(playback_get_delay_ms(driver.parts->playback, 0), -1);
    debugger_driver_close(&driver);
}

TEST(timeline_markers_update_after_edit)
{
    struct debugger_driver driver;
    open_recordable_source(&driver, harness_get_source_path("tests/screen/room.yaml"), false);
    CHECK_REGEX(driver.screen, "●·+▴━");
    CHECK(timeline_add_edit(driver.timeline, "table.layer=9", nullptr));
    debugger_driver_draw(&driver);
    CHECK_REGEX(driver.screen, "●·+▴·");
    debugger_driver_close(&driver);
}

TEST(recording_stores_frames_and_edits_and_overwrites_only_with_force)
{
    const char *path = harness_get_temp_path("a bug.session");
    g_autofree char *force_arguments = g_strdup_printf("--force %s", path);
    struct debugger_driver driver;
    open_recordable_source(&driver, harness_get_source_path("tests/screen/room.yaml"), false);
    run_command(&driver, "record", harness_get_temp_path("notes.txt"));
    CHECK_REGEX(driver.screen, "must end in .session");
    debugger_driver_send(&driver, "keys . .");
    run_command(&driver, "record", path);
    CHECK_REGEX(driver.screen, " REC ");
    check_recording(path, 0, 3, 0);
    CHECK(timeline_add_edit(driver.timeline, "pen.layer=9", nullptr));
    debugger_driver_send(&driver, "keys $");
    debugger_driver_send(&driver, "keys ^ R");
    CHECK_REGEX(driver.screen, "recorded 40 frames");
    CHECK(!strstr(driver.screen, " REC "));
    run_command(&driver, "record", path);
    CHECK_REGEX(driver.screen, "the file exists; :record --force");
    check_recording(path, 0, 40, 1);
    run_command(&driver, "record", force_arguments);
    debugger_driver_close(&driver);
    check_recording(path, 0, 1, 1);
}

TEST(input_in_earlier_frame_creates_branch_and_keeps_original)
{
    const char *game = harness_get_data_path("agi/probe");
    const char *path = harness_get_temp_path("game.session");
    if (!game)
        return;
    struct debugger_driver driver;
    open_recordable_source(&driver, game, false);
    run_command(&driver, "record", path);
    run_command(&driver, "frame", "150");
    CHECK_REGEX(driver.screen, "frame 150 ");
    run_command(&driver, "frame", "20");
    CHECK(timeline_add_input(driver.timeline, 10, "left", nullptr));
    debugger_driver_send(&driver, "tick");
    CHECK_REGEX(driver.screen, "this is future 2");
    debugger_driver_close(&driver);
    check_recording(path, 1, 151, 0);
    check_recording(path, 2, 21, 0);
}

TEST(write_error_stops_recording_and_stays_in_status_line)
{
    const char *path = harness_get_temp_path("full.session");
    struct debugger_driver driver;
    struct rlimit limit;
    struct stat file;
    open_recordable_source(&driver, harness_get_source_path("tests/screen/room.yaml"), false);
    run_command(&driver, "record", path);
    REQUIRE(stat(path, &file) == 0);
    REQUIRE(getrlimit(RLIMIT_FSIZE, &limit) == 0);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)file.st_size + 10, limit.rlim_max});
    debugger_driver_send(&driver, "keys >");
    setrlimit(RLIMIT_FSIZE, &limit);
    CHECK_REGEX(driver.screen, "recording stopped: .*full.session");
    debugger_driver_send(&driver, "keys .");
    CHECK_REGEX(driver.screen, "REC STOPPED .* frame 11/39");
    debugger_driver_close(&driver);
    check_recording(path, 0, 1, 0);
}

static void send_text(int write_fd, const char *text)
{
    REQUIRE(write(write_fd, text, strlen(text)) == (ssize_t)strlen(text));
}

/* Opens a feed on a FIFO and returns the descriptor to write to. */
static int open_feed(struct debugger_driver *driver)
{
    const char *path = harness_get_temp_path("feed.session");
    REQUIRE(mkfifo(path, 0600) == 0);
    const int write_fd = open(path, O_RDWR | O_CLOEXEC);
    send_text(write_fd, FEED_HEADER);
    open_recordable_source(driver, path, true);
    return write_fd;
}

static void read_next_input(struct debugger_driver *driver)
{
    REQUIRE(poll(&(struct pollfd){source_get_poll_fd(timeline_get_source(driver->timeline)), POLLIN, 0}, 1, 60000) ==
            1);
    debugger_driver_send(driver, "tick");
}

static void send_frames(struct debugger_driver *driver, int write_fd, int last)
{
    for (int frame = view_model_get_last_frame(driver->parts->model) + 1; frame <= last; frame++) {
        g_autofree char *line = g_strdup_printf("{\"frame\": %d, \"set\": {\"hero\": {\"x\": %d}}}\n", frame, frame);
        send_text(write_fd, line);
    }
    while (view_model_get_last_frame(driver->parts->model) < last)
        read_next_input(driver);
}

static void wait_for_feed_end(struct debugger_driver *driver)
{
    while (source_get_poll_fd(timeline_get_source(driver->timeline)) >= 0)
        read_next_input(driver);
}

TEST(feed_is_followed_until_step_back_or_breakpoint)
{
    const char *path = harness_get_temp_path("live.session");
    struct debugger_driver driver;
    const int write_fd = open_feed(&driver);
    send_frames(&driver, write_fd, 3);
    CHECK_REGEX(driver.screen, "LIVE frame 3/3\\+");
    run_command(&driver, "record", path);
    debugger_driver_send(&driver, "keys ,");
    send_frames(&driver, write_fd, 5);
    CHECK_REGEX(driver.screen, "‖ frame 2/5\\+");
    debugger_driver_send(&driver, "keys $");
    run_command(&driver, "break", "hero.x > 7");
    CHECK_REGEX(driver.screen, "LIVE frame 5/5\\+");
    send_frames(&driver, write_fd, 9);
    while (playback_get_mode(driver.parts->playback) == PLAYBACK_FOLLOWING)
        debugger_driver_send(&driver, "tick");
    CHECK_REGEX(driver.screen, "‖ frame 8/9\\+");
    close(write_fd);
    wait_for_feed_end(&driver);
    CHECK_REGEX(driver.screen, "the feed has ended");
    const int count = view_model_get_last_frame(driver.parts->model) + 1;
    debugger_driver_close(&driver);
    check_recording(path, 0, count, 0);
}

TEST(invalid_feed_line_shows_error_and_keeps_frames)
{
    struct debugger_driver driver;
    const int write_fd = open_feed(&driver);
    send_frames(&driver, write_fd, 2);
    send_text(write_fd, "{\"frame\": oops}\n");
    wait_for_feed_end(&driver);
    CHECK_REGEX(driver.screen, "feed.session:4:");
    debugger_driver_send(&driver, "keys ,");
    CHECK_REGEX(driver.screen, "BAD FEED .* frame 1/2 ");
    debugger_driver_send(&driver, "keys w");
    CHECK_REGEX(driver.screen, "feed.session:4:");
    close(write_fd);
    debugger_driver_close(&driver);
}

TEST(view_model_discards_results_when_timeline_changes)
{
    struct debugger_driver driver;
    debugger_driver_open(&driver, harness_get_source_path("tests/screen/room.yaml"), "pen", (struct point){120, 36});
    struct view_model *model = driver.parts->model;
    REQUIRE(timeline_seek(driver.timeline, 3, nullptr));
    CHECK_INT(view_model_get_composed_frame(model)->world.frame, 3);
    REQUIRE(timeline_add_edit(driver.timeline, "pen.plane=7", nullptr));
    const struct explanation *explanation = view_model_get_explanation(model);
    CHECK_INT(explanation->composed->list->sprites[explanation->subject].plane, 7);
    debugger_driver_close(&driver);
}
