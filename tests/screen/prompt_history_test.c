#include "tests/screen/debugger_driver.h"
#include "tests/support/harness.h"
#include "tui/debugger/input/prompt.h"
#include "tui/debugger/input/prompt_history.h"

#include <sys/stat.h>
#include <unistd.h>

static void check_file(const char *path, const char *expected)
{
    g_autofree char *text = nullptr;
    REQUIRE(g_file_get_contents(path, &text, nullptr, nullptr));
    CHECK_STRING_EQUAL(text, expected);
}

TEST(prompt_recalls_own_history_from_previous_run)
{
    const char *path = harness_write_file("history", "command frame 7\r\nsearch pen\n\nx \xff\nodd", -1);
    struct debugger_driver driver;
    debugger_driver_open(&driver, harness_get_source_path("tests/screen/room.yaml"), nullptr, (struct point){80, 24});
    GArray *lines = prompt_get_history(driver.parts->prompt);
    prompt_history_load(lines, path);
    debugger_driver_send(&driver, "keys : Up Enter");
    CHECK_REGEX(driver.screen, "frame  7/39");
    CHECK(prompt_history_save(lines, path, nullptr));
    check_file(path, "search pen\ncommand frame 7\n");
    debugger_driver_close(&driver);
}

TEST(concurrent_runs_merge_history_into_owner_only_file)
{
    const char *path = harness_get_temp_path("state/spritescope/history");
    g_autoptr(GArray) first = prompt_history_create();
    g_autoptr(GArray) second = prompt_history_create();
    struct stat file;
    CHECK(prompt_history_save(first, path, nullptr));
    CHECK(stat(path, &file) != 0);
    prompt_history_add(first, "search", "café au lait");
    prompt_history_add(second, "find", "pen is hidden");
    CHECK(prompt_history_save(first, path, nullptr));
    CHECK(prompt_history_save(second, path, nullptr));
    check_file(path, "search café au lait\nfind pen is hidden\n");
    CHECK_INT(stat(path, &file), 0);
    CHECK_INT((file.st_mode & 0077), 0);
}

TEST(history_evicts_oldest_entries)
{
    g_autoptr(GArray) lines = prompt_history_create();
    for (int i = 0; i < 600; i++) {
        g_autofree char *text = g_strdup_printf("%d", i);
        prompt_history_add(lines, "frame", text);
    }
    CHECK_INT(lines->len, 500);
    CHECK_STRING_EQUAL(g_array_index(lines, struct prompt_history_entry, 0).text, "100");
}

TEST(history_symlink_is_followed_only_to_history_file)
{
    const char *path = harness_get_temp_path("history");
    const char *target = harness_write_file("target", "buy milk\n", -1);
    g_autoptr(GArray) lines = prompt_history_create();
    prompt_history_add(lines, "search", "pen");
    REQUIRE(symlink(target, path) == 0);
    CHECK(!prompt_history_save(lines, path, nullptr));
    check_file(target, "buy milk\n");
    harness_write_file("target", "search cat\n", -1);
    CHECK(prompt_history_save(lines, path, nullptr));
    check_file(target, "search cat\nsearch pen\n");
}
