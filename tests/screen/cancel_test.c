/* Tests that slow work which a key cancels leaves the debugger as it was. */
#include "tests/screen/debugger_driver.h"
#include "tests/support/harness.h"

#include <string.h>

/* At frame 100 the pen has reached the table. */
static void open_scene(struct debugger_driver *driver)
{
    const char *path = harness_write_file("moving.yaml",
                                          "frames: 101\n"
                                          "icons: {box: {size: 8, fill: red}}\n"
                                          "atoms:\n"
                                          "  - {id: pen, icon: box, x: 0, y: 9, velocity: [1, 0], layer: 2}\n"
                                          "  - {id: table, icon: box, x: 100, y: 9}\n",
                                          -1);
    debugger_driver_open(driver, path, "pen", (struct point){120, 36});
    debugger_driver_send(driver, "keys $");
    CHECK_REGEX(driver->screen, "pen is hidden");
}

TEST(canceled_check_shows_no_findings_and_next_key_acts)
{
    struct debugger_driver driver;
    open_scene(&driver);
    debugger_driver_send_canceled(&driver, "keys c");
    CHECK(!driver.parts->workspace->popup);
    debugger_driver_send(&driver, "keys j");
    CHECK_REGEX(driver.screen, "checking… canceled");
    CHECK_STRING_EQUAL(driver.parts->model->selection, "table");
    debugger_driver_send(&driver, "keys c");
    CHECK_REGEX(driver.screen, "1 finding");
    debugger_driver_close(&driver);
}

TEST(canceled_diff_keeps_frame)
{
    struct debugger_driver driver;
    open_scene(&driver);
    debugger_driver_send(&driver, "keys d 0");
    debugger_driver_send_canceled(&driver, "keys Enter");
    CHECK_REGEX(driver.screen, "frame 100/100.*\n comparing… canceled");
    CHECK_REGEX(driver.screen, "pen is hidden");
    debugger_driver_close(&driver);
}

TEST(canceled_edit_is_not_applied)
{
    struct debugger_driver driver;
    open_scene(&driver);
    debugger_driver_send(&driver, "type :set velocity=[0,0]");
    debugger_driver_send_canceled(&driver, "keys Enter");
    CHECK_REGEX(driver.screen, "frame 100/100.*\n applying the edit… canceled");
    CHECK_REGEX(driver.screen, "pen is hidden");
    CHECK(!strstr(driver.screen, "1 edit"));
    debugger_driver_send(&driver, "keys ^ $");
    CHECK_REGEX(driver.screen, "pen is hidden");
    debugger_driver_close(&driver);
}

TEST(canceled_undo_keeps_edit)
{
    struct debugger_driver driver;
    open_scene(&driver);
    debugger_driver_send(&driver, "type :set velocity=[0,0]");
    debugger_driver_send(&driver, "keys Enter");
    debugger_driver_send_canceled(&driver, "keys u");
    CHECK_REGEX(driver.screen, "undoing the edit… canceled");
    debugger_driver_send(&driver, "keys ^ $");
    CHECK_REGEX(driver.screen, "1 edit(?s).*pen is visible");
    debugger_driver_send(&driver, "keys u");
    CHECK_REGEX(driver.screen, "pen is hidden");
    debugger_driver_close(&driver);
}

TEST(canceled_fix_search_starts_again)
{
    struct debugger_driver driver;
    open_scene(&driver);
    debugger_driver_send_canceled(&driver, "keys a");
    CHECK_REGEX(driver.screen, "looking for fixes… canceled");
    debugger_driver_send(&driver, "wait-idle");
    CHECK_REGEX(driver.screen, "Fix 1: pen.layer=");
    debugger_driver_close(&driver);
}

TEST(escape_cancels_reload)
{
    struct debugger_driver driver;
    open_scene(&driver);
    debugger_driver_send(&driver, "keys r Escape");
    debugger_driver_send(&driver, "wait-idle");
    CHECK_REGEX(driver.screen, "reloading… canceled");
    CHECK(driver.parts->model->timeline == driver.timeline);
    debugger_driver_close(&driver);
}

TEST(edit_during_reload_survives_it)
{
    struct debugger_driver driver;
    open_scene(&driver);
    debugger_driver_send(&driver, "type r:set layer=4");
    debugger_driver_send(&driver, "keys Enter");
    debugger_driver_send(&driver, "wait-idle");
    CHECK_REGEX(driver.screen, "pen is visible(?s).*reloaded moving.yaml; the edits still apply");
    debugger_driver_close(&driver);
}
