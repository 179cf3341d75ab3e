/* Changes on disk other than a plain save, which the debugger must still notice. */
#include "tests/screen/debugger_driver.h"
#include "tests/support/harness.h"
#include "tests/support/test_png.h"
#include "tui/debugger/reload/file_watcher.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#define SCENE(pen_layer)                                           \
    "icons: {box: {size: [8, 8], fill: \"#ff0000\"}}\n"            \
    "atoms:\n"                                                     \
    "  - {id: pen, icon: box, x: 9, y: 9, layer: " pen_layer "}\n" \
    "  - {id: table, icon: box, x: 9, y: 9, layer: 3}\n"
#define FEED(id) "{\"spritescope\": 1}\n{\"frame\": 0, \"atoms\": [{\"id\": \"" id "\"}]}\n"

static void open_source(struct debugger_driver *player, const char *path)
{
    debugger_driver_open(player, path, "pen", (struct point){120, 36});
    debugger_driver_send(player, "wait-idle");
}

static void rename_scratch_path(const char *from, const char *to)
{
    REQUIRE(g_rename(harness_get_temp_path(from), harness_get_temp_path(to)) == 0);
}

static void check_screen_when_idle(struct debugger_driver *player, const char *pattern)
{
    debugger_driver_send(player, "wait-idle");
    CHECK_REGEX(player->screen, pattern);
}

TEST(deleted_directory_is_reported_and_reloaded_when_recreated)
{
    struct debugger_driver player;
    const char *path = harness_write_file("game/room.yaml", SCENE("2"), -1);
    open_source(&player, path);
    REQUIRE(g_remove(path) == 0);
    REQUIRE(g_remove(harness_get_temp_path("game")) == 0);
    check_screen_when_idle(&player, "Not reloaded");
    harness_write_file("game/room.yaml", SCENE("4"), -1);
    check_screen_when_idle(&player, "pen is visible");
    harness_write_file("game/room.yaml", SCENE("2"), -1);
    check_screen_when_idle(&player, "pen is hidden");
    debugger_driver_close(&player);
}

TEST(swapped_ancestor_of_working_directory_is_reloaded)
{
    struct debugger_driver player;
    g_autofree char *original_directory = g_get_current_dir();
    harness_write_file("game/maps/room.yaml", SCENE("2"), -1);
    harness_write_file("new/maps/room.yaml", SCENE("4"), -1);
    REQUIRE(chdir(harness_get_temp_path("game/maps")) == 0);
    open_source(&player, "room.yaml");
    rename_scratch_path("game", "old");
    rename_scratch_path("new", "game");
    check_screen_when_idle(&player, "pen is visible");
    debugger_driver_close(&player);
    REQUIRE(chdir(original_directory) == 0);
}

TEST(retargeted_directory_link_is_reloaded)
{
    struct debugger_driver player;
    harness_write_file("v1/room.yaml", SCENE("2"), -1);
    harness_write_file("v2/room.yaml", SCENE("4"), -1);
    REQUIRE(symlink("v1", harness_get_temp_path("current")) == 0);
    REQUIRE(symlink("v2", harness_get_temp_path("next")) == 0);
    open_source(&player, harness_get_temp_path("current/room.yaml"));
    rename_scratch_path("next", "current");
    check_screen_when_idle(&player, "pen is visible");
    debugger_driver_close(&player);
}

TEST(art_directory_is_reloaded_when_it_appears_and_disappears)
{
    struct debugger_driver player;
    open_source(&player, harness_write_file("s.yaml", "atoms: [{id: pen, icon: art/a.png, x: 0, y: 0}]", -1));
    test_png_write("art/a.png", (uint32_t[]){0xffff0000}, 1, 1, nullptr);
    check_screen_when_idle(&player, "pen is visible");
    rename_scratch_path("art", "old");
    check_screen_when_idle(&player, "missing-icon");
    debugger_driver_close(&player);
}

TEST(file_that_is_saved_before_it_is_watched_is_reloaded)
{
    struct debugger_driver player;
    debugger_driver_open(&player, harness_write_file("s.yaml", SCENE("2"), -1), "pen", (struct point){120, 36});
    harness_write_file("s.yaml", SCENE("4"), -1);
    check_screen_when_idle(&player, "pen is visible");
    debugger_driver_close(&player);
}

TEST(recording_that_changes_on_disk_is_marked_as_not_reloaded)
{
    struct debugger_driver player;
    g_autofree char *recording = nullptr;
    REQUIRE(g_file_get_contents(harness_get_source_path("tests/compatibility/v1/effects.recording.session"), &recording,
                                nullptr, nullptr));
    debugger_driver_open(&player, harness_write_file("r.session", recording, -1), nullptr, (struct point){120, 36});
    debugger_driver_send(&player, "wait-idle");
    harness_write_file("unrelated.png", "", 0);
    debugger_driver_send(&player, "wait-idle");
    CHECK(!strstr(player.screen, "not reloaded"));
    harness_write_file("r.session", FEED("a"), -1);
    check_screen_when_idle(&player, "not reloaded");
    debugger_driver_close(&player);
}

TEST(files_are_polled_after_inotify_fails)
{
    g_autofree char *long_name = g_strnfill(300, 'x');
    g_autofree char *unwatchable_path = g_strconcat("/", long_name, "/file", nullptr);
    struct file_watcher *watch = file_watcher_create(nullptr);
    REQUIRE(watch);
    file_watcher_add_path(watch, harness_write_file("file", "old", -1));
    const int inotify_descriptor = file_watcher_get_fd(watch);
    file_watcher_add_path(watch, unwatchable_path);
    CHECK(file_watcher_get_fd(watch) != inotify_descriptor);
    CHECK(!file_watcher_poll_changes(watch));
    harness_write_file("file", "newer", -1);
    REQUIRE(poll(&(struct pollfd){file_watcher_get_fd(watch), POLLIN, 0}, 1, -1) == 1);
    CHECK(file_watcher_poll_changes(watch));
    file_watcher_destroy(watch);
}

static struct timeline *follow_feed(const char *path)
{
    struct timeline *timeline = timeline_open(path, &(struct source_options){.feed.follow = true}, nullptr);
    REQUIRE(timeline);
    REQUIRE(timeline_wait_for_frame(timeline, 0, nullptr));
    return timeline;
}

static void check_feed_fails(struct timeline *timeline, const char *message_pattern)
{
    g_autoptr(GError) error = nullptr;
    while (timeline_read_more(timeline, true, &error))
        continue;
    REQUIRE(error);
    CHECK_REGEX(error->message, message_pattern);
    timeline_destroy(timeline);
}

TEST(followed_file_that_is_replaced_ends_feed_with_error)
{
    struct timeline *timeline = follow_feed(harness_write_file("f.jsonl", FEED("a"), -1));
    harness_write_file("new.jsonl", FEED("b"), -1);
    rename_scratch_path("new.jsonl", "f.jsonl");
    check_feed_fails(timeline, "the file was replaced");
}

TEST(followed_file_that_is_rewritten_at_same_size_ends_feed_with_error)
{
    const char *path = harness_write_file("f.jsonl", FEED("a"), -1);
    struct timeline *timeline = follow_feed(path);
    const int descriptor = open(path, O_WRONLY);
    CHECK_INT(write(descriptor, FEED("b"), strlen(FEED("b"))), strlen(FEED("b")));
    close(descriptor);
    check_feed_fails(timeline, "truncated or rewritten");
}
