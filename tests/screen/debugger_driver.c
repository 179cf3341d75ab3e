#include "tests/screen/debugger_driver.h"

#include "engine/base/task.h"
#include "tests/support/harness.h"
#include "tests/term/canvas_text.h"

#include <stdio.h>
#include <string.h>

bool debugger_driver_run_timeline_slice(struct debugger_driver *driver)
{
    return debugger_run_idle_slice(driver->debugger, (struct idle_request){.groups = IDLE_TIMELINE});
}

void debugger_driver_draw(struct debugger_driver *driver)
{
    do
        debugger_draw(driver->debugger, &driver->canvas);
    while (debugger_driver_run_timeline_slice(driver) || driver->parts->workspace->is_incomplete);
    g_free(driver->screen);
    driver->screen = canvas_to_text(&driver->canvas);
}

void debugger_driver_open(struct debugger_driver *driver, const char *path, const char *selection, struct point size)
{
    const struct source_options options = {.context.vfs = vfs_create()};
    struct timeline *timeline = timeline_open_unedited(path, &options, nullptr);
    vfs_unref(options.context.vfs);
    REQUIRE(timeline);
    *driver = (struct debugger_driver){.timeline = timeline};
    driver->debugger = debugger_create(
        driver->timeline, &(struct debugger_options){.initial_selection = selection, .source = &options}, nullptr);
    REQUIRE(driver->debugger);
    driver->parts = debugger_get_context(driver->debugger);
    debugger_resize(driver->debugger, size);
    debugger_driver_draw(driver);
}

void debugger_driver_close(struct debugger_driver *driver)
{
    g_clear_pointer(&driver->debugger, debugger_destroy);
    g_clear_pointer(&driver->timeline, timeline_destroy);
    g_clear_pointer(&driver->screen, g_free);
    canvas_destroy(&driver->canvas);
}

static void press_key(struct debugger_driver *driver, const char *key)
{
    key = strcmp(key, "Space") == 0 ? " " : key;
    struct terminal_event event = {.kind = g_utf8_strlen(key, -1) == 1 ? EVENT_TEXT : EVENT_KEY};
    g_strlcpy(event.key, key, sizeof event.key);
    driver->reaction = debugger_handle_event(driver->debugger, &event);
}

static void type_text(struct debugger_driver *driver, const char *text)
{
    for (; *text; text = g_utf8_find_next_char(text, nullptr)) {
        g_autofree char *key = g_utf8_substring(text, 0, 1);
        press_key(driver, key);
    }
}

static struct point parse_point(char *const *tokens)
{
    REQUIRE(tokens[0]);
    REQUIRE(tokens[1]);
    return (struct point){(int)g_ascii_strtoll(tokens[0], nullptr, 10), (int)g_ascii_strtoll(tokens[1], nullptr, 10)};
}

static void send_mouse_event(struct debugger_driver *driver, enum terminal_event_kind kind, char *const *tokens)
{
    debugger_handle_event(driver->debugger, &(struct terminal_event){.kind = kind, .position = parse_point(tokens)});
}

static void run_idle_tasks(struct debugger_driver *driver)
{
    while (true) {
        const struct idle_request request = {.groups = IDLE_ACTIONS, .now_us = driver->now_us};
        const int delay_ms =
            debugger_run_idle_slice(driver->debugger, request) ? 0 : debugger_get_timeout_ms(driver->debugger, request);
        if (delay_ms < 0)
            return;
        driver->now_us += delay_ms * G_TIME_SPAN_MILLISECOND;
        debugger_driver_draw(driver);
    }
}

void debugger_driver_send(struct debugger_driver *driver, const char *line)
{
    g_auto(GStrv) tokens = g_strsplit(line, " ", 0);
    REQUIRE(driver->debugger);
    if (strcmp(tokens[0], "keys") == 0) {
        for (char **key = tokens + 1; *key; key++)
            press_key(driver, *key);
    } else if (g_str_has_prefix(line, "type ")) {
        type_text(driver, line + strlen("type "));
    } else if (strcmp(tokens[0], "size") == 0) {
        debugger_resize(driver->debugger, parse_point(tokens + 1));
    } else if (strcmp(tokens[0], "tick") == 0) {
        driver->now_us += G_USEC_PER_SEC / 10;
        debugger_tick(driver->debugger, driver->now_us);
    } else if (strcmp(tokens[0], "wait-idle") == 0) {
        run_idle_tasks(driver);
    } else if (strcmp(tokens[0], "click") == 0) {
        send_mouse_event(driver, EVENT_PRESS, tokens + 1);
        send_mouse_event(driver, EVENT_RELEASE, tokens + 1);
    } else if (strcmp(tokens[0], "drag") == 0) {
        send_mouse_event(driver, EVENT_PRESS, tokens + 1);
        send_mouse_event(driver, EVENT_DRAG, tokens + 3);
        send_mouse_event(driver, EVENT_RELEASE, tokens + 3);
    } else {
        REQUIRE(strcmp(tokens[0], "wheel-up") == 0 || strcmp(tokens[0], "wheel-down") == 0);
        send_mouse_event(driver, strcmp(tokens[0], "wheel-up") == 0 ? EVENT_WHEEL_UP : EVENT_WHEEL_DOWN, tokens + 1);
    }
    debugger_driver_draw(driver);
}

void debugger_driver_send_canceled(struct debugger_driver *driver, const char *line)
{
    struct task task = {.is_cancel_requested = true};
    task_set_current(&task);
    debugger_driver_send(driver, line);
    task_set_current(nullptr);
}

/* The state of a running script. */
struct script_runner {
    const char *path;
    char **lines;
    int line_index;
    GString *updated;
    struct debugger_driver driver;
};

static void check_condition(const struct script_runner *runner, bool condition)
{
    if (!harness_check_condition(condition, runner->lines[runner->line_index], runner->path, runner->line_index + 1))
        printf("%s", runner->driver.screen);
}

static void check_screen(struct script_runner *runner)
{
    g_autoptr(GString) expected = g_string_new(nullptr);
    int last = runner->line_index;
    while (runner->lines[last + 1] && runner->lines[last + 1][0] == '|')
        g_string_append_printf(expected, "%s\n", runner->lines[++last] + 1);
    for (const char *line = runner->driver.screen; *line; line = strchr(line, '\n') + 1)
        g_string_append_printf(runner->updated, "|%.*s\n", (int)strcspn(line, "\n"), line);
    if (!g_getenv("UPDATE_SCREENS"))
        check_condition(runner, g_strcmp0(runner->driver.screen, expected->str) == 0);
    runner->line_index = last;
}

static void open_source(struct script_runner *runner, const char *arguments)
{
    g_auto(GStrv) tokens = g_strsplit(arguments, " ", 0);
    g_autofree char *directory = g_path_get_dirname(runner->path);
    g_autofree char *path = g_build_filename(directory, tokens[0], nullptr);
    debugger_driver_close(&runner->driver);
    debugger_driver_open(&runner->driver, path, nullptr, parse_point(tokens + 1));
}

static void run_line(struct script_runner *runner, const char *line)
{
    const struct debugger_driver *driver = &runner->driver;
    const char *argument = strchr(line, ' ') ? strchr(line, ' ') + 1 : "";
    if (g_str_has_prefix(line, "open ")) {
        open_source(runner, argument);
        return;
    }
    REQUIRE(driver->debugger);
    if (strcmp(line, "screen") == 0)
        check_screen(runner);
    else if (g_str_has_prefix(line, "expect "))
        check_condition(runner, g_regex_match_simple(argument, driver->screen, G_REGEX_MULTILINE, 0));
    else if (g_str_has_prefix(line, "expect-no "))
        check_condition(runner, !strstr(driver->screen, argument));
    else if (g_str_has_prefix(line, "selected "))
        check_condition(runner, g_strcmp0(driver->parts->model->selection, argument) == 0);
    else
        debugger_driver_send(&runner->driver, line);
}

void debugger_driver_run_script(const char *path)
{
    g_autofree char *text = nullptr;
    REQUIRE(g_file_get_contents(path, &text, nullptr, nullptr));
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", 0);
    g_autoptr(GString) updated = g_string_new(nullptr);
    struct script_runner runner = {.path = path, .lines = lines, .updated = updated};
    for (; lines[runner.line_index]; runner.line_index++) {
        const char *line = lines[runner.line_index];
        g_string_append_printf(updated, "%s\n", line);
        if (*line && *line != '#')
            run_line(&runner, line);
    }
    debugger_driver_close(&runner.driver);
    if (g_getenv("UPDATE_SCREENS"))
        CHECK(g_file_set_contents(path, updated->str, -1, nullptr));
}
