#include "tests/screen/debugger_driver.h"
#include "tests/support/harness.h"
#include "tui/debugger/actions/actions.h"

#include <string.h>

TEST(key_scripts_produce_expected_screens)
{
    const char *directory = harness_get_source_path("tests/screen");
    g_autoptr(GDir) directory_stream = g_dir_open(directory, 0, nullptr);
    REQUIRE(directory_stream);
    int count = 0;
    for (const char *name = g_dir_read_name(directory_stream); name; name = g_dir_read_name(directory_stream)) {
        g_autofree char *path = g_build_filename(directory, name, nullptr);
        if (g_str_has_suffix(name, ".keys")) {
            debugger_driver_run_script(path);
            count++;
        }
    }
    CHECK(count > 0);
}

static char *generate_random_input(GRand *rng, const GPtrArray *actions, struct point size)
{
    static const char *const gestures[] = {"click", "drag", "wheel-up", "wheel-down"};
    const int kind = g_rand_int_range(rng, 0, 12);
    if (kind == 4)
        return g_strdup("tick");
    if (kind > 4) {
        const struct action *action = actions->pdata[g_rand_int_range(rng, 0, (int)actions->len)];
        if (!*action->keys)
            return g_strdup("tick");
        return g_strdup_printf("keys %.*s%s", (int)strcspn(action->keys, " "), action->keys,
                               action->argument ? " 1 Enter" : "");
    }
    GString *line = g_string_new(gestures[kind]);
    for (int i = 0; i < 4; i++)
        g_string_append_printf(line, " %d", g_rand_int_range(rng, 0, i % 2 ? size.y : size.x));
    return g_string_free(line, FALSE);
}

TEST(quit_hint_stays_visible_for_random_input_and_size)
{
    static const struct point sizes[] = {{1, 1},   {2, 2},   {3, 4},   {16, 3},   {200, 2},  {5, 60},  {59, 15},
                                         {60, 16}, {60, 50}, {80, 24}, {109, 31}, {110, 32}, {250, 70}};
    static const char *const scenes[] = {"tests/screen/room.yaml", "tests/screen/wall.yaml"};
    g_autoptr(GRand) rng = g_rand_new_with_seed(7);
    g_autoptr(GPtrArray) actions = action_list_by_prefix("");
    for (size_t i = 0; i < G_N_ELEMENTS(sizes) * G_N_ELEMENTS(scenes); i++) {
        struct debugger_driver driver;
        struct point size = sizes[i / 2];
        debugger_driver_open(&driver, harness_get_source_path(scenes[i % 2]), nullptr, size);
        for (int iteration = 0; iteration < 150; iteration++) {
            if (iteration % 50 == 49)
                size = sizes[g_rand_int_range(rng, 0, G_N_ELEMENTS(sizes))];
            debugger_resize(driver.debugger, size);
            g_autofree char *line = generate_random_input(rng, actions, size);
            debugger_driver_send(&driver, line);
            if (prompt_is_open(driver.parts->prompt))
                debugger_driver_send(&driver, "keys Escape");
            CHECK(size.x < 16 || strstr(driver.screen, "? help  q "));
        }
        debugger_driver_close(&driver);
    }
}

TEST(unsupported_action_does_not_prompt)
{
    struct debugger_driver driver;
    debugger_driver_open(&driver, harness_write_file("still.yaml", "frames: 1\n", -1), nullptr, (struct point){80, 24});
    for (const char *key = "gd;bLMi"; *key; key++) {
        debugger_driver_send(&driver, (char[]){'t', 'y', 'p', 'e', ' ', *key, '\0'});
        CHECK(!prompt_is_open(driver.parts->prompt));
        CHECK_REGEX(driver.screen, "this source (has|is not)");
    }
    debugger_driver_close(&driver);
}

TEST(every_action_runs_on_empty_scene)
{
    g_autoptr(GPtrArray) actions = action_list_by_prefix("");
    struct debugger_driver driver;
    debugger_driver_open(&driver, harness_write_file("empty.yaml", "frames: 1\n", -1), nullptr,
                         (struct point){120, 36});
    for (guint i = 0; i < actions->len * PANE_COUNT; i++) {
        workspace_focus_pane(driver.parts->workspace, i / actions->len);
        action_run(driver.parts, actions->pdata[i % actions->len], "1");
        debugger_driver_send(&driver, "keys Escape Escape");
    }
    CHECK_REGEX(driver.screen, "0 sprites");
    CHECK_REGEX(driver.screen, "Select a row");
    debugger_driver_close(&driver);
}
