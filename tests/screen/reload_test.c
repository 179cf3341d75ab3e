#include "tests/screen/debugger_driver.h"
#include "tests/support/harness.h"
#include "tui/debugger/editor.h"

#include <string.h>

#define SCENE(pen_layer)                                           \
    "frames: 20\n"                                                 \
    "icons: {box: {size: [8, 8], fill: \"#ff0000\"}}\n"            \
    "atoms:\n"                                                     \
    "  - {id: pen, icon: box, x: 9, y: 9, layer: " pen_layer "}\n" \
    "  - {id: table, icon: box, x: 9, y: 9, layer: 3}\n"

static const char *open_scene(struct debugger_driver *driver, const char *name)
{
    const char *path = harness_write_file(name, SCENE("2"), -1);
    debugger_driver_open(driver, path, "pen", (struct point){120, 36});
    debugger_driver_send(driver, "wait-idle");
    return path;
}

/* Replaces the file by renaming, as editors do. */
static void save_file(struct debugger_driver *driver, const char *path, const char *text)
{
    REQUIRE(g_file_set_contents(path, text, -1, nullptr));
    debugger_driver_send(driver, "wait-idle");
}

static void run_command(struct debugger_driver *driver, const char *name, const char *argument)
{
    action_run(driver->parts, action_get_by_name(name), argument);
    debugger_driver_draw(driver);
}

TEST(reload_preserves_frame_camera_and_edits)
{
    struct debugger_driver driver;
    const char *path = open_scene(&driver, "saved.yaml");
    run_command(&driver, "set", "table.color=#00ff00");
    debugger_driver_send(&driver, "keys > z");
    const struct view_model *model = driver.parts->model;
    const double step = model->camera.step;
    save_file(&driver, path, SCENE("4"));
    CHECK_REGEX(driver.screen, "reloaded saved.yaml; the edits still apply");
    CHECK_REGEX(driver.screen, "pen is visible");
    CHECK_REGEX(driver.screen, "1 edit");
    CHECK_INT(timeline_get_world(model->timeline)->frame, 10);
    CHECK(model->camera.step == step);
    CHECK(!model->camera.is_fitted);
    save_file(&driver, path, "atoms: []\n");
    CHECK_REGEX(driver.screen, "1 of the edits no longer apply");
    debugger_driver_close(&driver);
}

TEST(keys_are_handled_during_reload)
{
    struct debugger_driver driver;
    open_scene(&driver, "busy.yaml");
    debugger_driver_send(&driver, "keys r > .");
    CHECK_REGEX(driver.screen, "frame 11/19.*\n reloading");
    CHECK(driver.parts->model->timeline == driver.timeline);
    debugger_driver_send(&driver, "wait-idle");
    CHECK_REGEX(driver.screen, "frame 11/19.*\n reloaded busy.yaml");
    CHECK(driver.parts->model->timeline != driver.timeline);
    debugger_driver_send(&driver, "keys r");
    debugger_driver_close(&driver);
}

TEST(file_saved_during_reload_is_reloaded_again)
{
    struct debugger_driver driver;
    const char *path = open_scene(&driver, "twice.yaml");
    debugger_driver_send(&driver, "keys r");
    save_file(&driver, path, SCENE("4"));
    CHECK_REGEX(driver.screen, "pen is visible");
    debugger_driver_close(&driver);
}

TEST(failed_reload_shows_error_and_keeps_previous_scene)
{
    struct debugger_driver driver;
    const char *path = open_scene(&driver, "broken.yaml");
    save_file(&driver, path, SCENE("[4"));
    CHECK_REGEX(driver.screen, "broken.yaml:4:");
    debugger_driver_send(&driver, "keys q");
    CHECK_REGEX(driver.screen, "Screen  not reloaded");
    CHECK_REGEX(driver.screen, "pen is hidden");
    save_file(&driver, path, SCENE("4"));
    CHECK(!strstr(driver.screen, "not reloaded"));
    CHECK_REGEX(driver.screen, "pen is visible");
    debugger_driver_close(&driver);
}

TEST(creating_missing_icon_triggers_reload)
{
    struct debugger_driver driver;
    g_autofree char *png = nullptr;
    gsize size = 0;
    REQUIRE(g_file_get_contents(harness_get_source_path("docs/tour.png"), &png, &size, nullptr));
    const char *path = harness_write_file("waiting.yaml", "atoms: [{id: a, icon: late.png, tile: [1, 1]}]\n", -1);
    debugger_driver_open(&driver, path, "a", (struct point){120, 36});
    debugger_driver_send(&driver, "wait-idle");
    CHECK_REGEX(driver.screen, "missing-icon");
    harness_write_file("late.png", png, (gssize)size);
    debugger_driver_send(&driver, "wait-idle");
    CHECK_REGEX(driver.screen, "reloaded waiting.yaml");
    CHECK(!strstr(driver.screen, "missing-icon"));
    debugger_driver_close(&driver);
}

TEST(only_source_files_are_watched)
{
    struct debugger_driver driver;
    harness_write_file("watched.dme", "#include \"watched.dm\"\n", -1);
    const char *code = harness_write_file("watched.dm", "/obj/pen\n\tlayer = 7\n", -1);
    const char *map =
        harness_write_file("watched.dmm", "\"a\" = (/obj/pen,/turf,/area)\n\n(1,1,1) = {\"\na\n\"}\n", -1);
    debugger_driver_open(&driver, map, "pen", (struct point){120, 36});
    debugger_driver_send(&driver, "wait-idle");
    save_file(&driver, harness_write_file("notes.txt", "", -1), "not a part of it");
    CHECK(!strstr(driver.screen, "reloaded"));
    save_file(&driver, code, "/obj/pen\n\tlayer = 7.25\n");
    debugger_driver_send(&driver, "keys I");
    CHECK_REGEX(driver.screen, "layer +7.25");
    debugger_driver_close(&driver);
}

static void check_editor(struct debugger_driver *driver, const char *visual, const char *expected)
{
    g_setenv("VISUAL", visual, TRUE);
    debugger_driver_send(driver, "keys e");
    REQUIRE(driver->reaction & REACTION_RUN_EDITOR);
    g_autofree char *command_line = g_strjoinv("|", driver->parts->workspace->editor_arguments);
    CHECK_REGEX(command_line, expected);
    g_unsetenv("VISUAL");
}

TEST(editor_receives_line_and_unescaped_path)
{
    struct debugger_driver driver;
    open_scene(&driver, "a b;$c.yaml");
    check_editor(&driver, "vim -R", "^vim\\|-R\\|\\+4\\|/[^|]*/a b;\\$c.yaml$");
    debugger_driver_send(&driver, "keys 6 j");
    check_editor(&driver, "code -w", "^code\\|-w\\|--goto\\|/[^|]*yaml:5$");
    debugger_driver_close(&driver);
}

TEST(built_in_source_ignores_file_with_same_name)
{
    struct debugger_driver driver;
    const char *path = open_scene(&driver, "tour.yaml");
    struct source *source = timeline_get_source(driver.timeline);
    source->is_built_in = true;
    CHECK(!source_uses_file(source, path));
    debugger_driver_send(&driver, "keys r");
    CHECK_REGEX(driver.screen, "no files to reload");
    debugger_driver_send(&driver, "keys e");
    CHECK_REGEX(driver.screen, "no file to edit");
    debugger_driver_close(&driver);
}

TEST(editor_failure_is_reported)
{
    g_auto(GStrv) valid_command = g_strsplit("true", " ", 0);
    g_auto(GStrv) missing_command = g_strsplit("./no-such-editor", " ", 0);
    g_autoptr(GError) error = nullptr;
    CHECK(editor_run(valid_command, nullptr));
    REQUIRE(!editor_run(missing_command, &error));
    CHECK_REGEX(error->message, "cannot run ./no-such-editor");
}

TEST(export_preserves_verdict_and_does_not_overwrite)
{
    struct debugger_driver driver;
    const char *path = open_scene(&driver, "whole.yaml");
    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *export_path = g_build_filename(directory, "part.yaml", nullptr);
    run_command(&driver, "export", path);
    CHECK_REGEX(driver.parts->status->message, "already exists");
    run_command(&driver, "export", export_path);
    debugger_driver_close(&driver);
    debugger_driver_open(&driver, export_path, "pen", (struct point){120, 36});
    CHECK_REGEX(driver.screen, "pen is hidden");
    debugger_driver_close(&driver);
}
