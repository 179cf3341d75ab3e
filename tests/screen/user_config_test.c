#include "tests/screen/debugger_driver.h"
#include "tests/support/harness.h"
#include "tui/debugger/actions/actions.h"
#include "tui/debugger/user_config.h"

TEST(config_file_rebinds_keys_and_sets_colors)
{
    static const char text[] = "\xef\xbb\xbf# Caf\xe9\r\n[Keys]\r\n\tHelp = F2 \r\nhidden = j  C-n\r\n"
                               "fit =\r\nstep =\u00a0e\u0301\r\n[colors]\r\naccent = Blue\r\nbad = #ff0000\r\n"
                               "[picture]\r\ngraphics=sixel";
    struct debugger_driver driver;
    struct terminal_options options = {};
    debugger_driver_open(&driver, harness_get_source_path("tests/screen/room.yaml"), nullptr, (struct point){100, 40});
    struct keymap *keymap = driver.parts->keymap;
    CHECK(config_read_file(harness_write_file("config.ini", text, -1), keymap, &options, nullptr));
    CHECK_INT(options.protocol, PROTOCOL_SIXEL);
    CHECK_INT(theme_get_color(&options.theme, COLOR_ROLE_ACCENT, 256, true), 4);
    CHECK_INT(theme_get_color(&options.theme, COLOR_ROLE_BAD, 256, false), 196);
    CHECK_INT(theme_get_color(&options.theme, COLOR_ROLE_BAD, 8, false), 1);
    CHECK_INT(theme_get_color(&options.theme, COLOR_ROLE_WARNING, 256, true), 130);
    CHECK(keymap_get_action(keymap, "j") == action_get_by_name("hidden"));
    CHECK(keymap_get_action(keymap, "\u00e9") == action_get_by_name("step"));
    CHECK(!keymap_get_action(keymap, "h"));
    CHECK(!keymap_get_action(keymap, "f"));
    debugger_driver_send(&driver, "keys F2");
    CHECK_REGEX(driver.screen, "j C-n +next hidden");
    CHECK_REGEX(driver.screen, "│ Down +select the next");
    CHECK_REGEX(driver.screen, "F2 help  q back");
    debugger_driver_close(&driver);
}

TEST(hints_show_rebound_keys)
{
    static const char text[] = "[keys]\nopen = F5\nundo = C-u\nclose = x\nwhy = y\nreset =\n";
    struct debugger_driver driver;
    debugger_driver_open(&driver, harness_get_source_path("tests/screen/room.yaml"), nullptr, (struct point){120, 40});
    CHECK(config_read_file(harness_write_file("config.ini", text, -1), driver.parts->keymap,
                           &(struct terminal_options){}, nullptr));
    debugger_driver_send(&driver, "type :set alpha=200");
    debugger_driver_send(&driver, "keys Enter");
    CHECK_REGEX(driver.screen, ":reset: reset the picture(?s).* y Why .*F5: go to the cause");
    CHECK_REGEX(driver.screen, "C-u undoes pen.alpha=200");
    debugger_driver_send(&driver, "keys I");
    CHECK_REGEX(driver.screen, "F5: set it · .*x: close");
    debugger_driver_close(&driver);
}

TEST(config_error_reports_location)
{
    static const char *const cases[][2] = {
        {"step = x", "config.ini:1:1: a setting must follow"},
        {"[kyes]", "config.ini:1:1: unknown section"},
        {"[keys]\n\n  serach = x", "config.ini:3:3: .*did you mean \"search\""},
        {"[keys]\nstep x", "config.ini:2:1: expected .section."},
        {"[keys]\nstep = Ctrl+x", "config.ini:2:1: unknown key \"Ctrl.x\""},
        {"[keys]\nstep = x\nback = x", "config.ini:3:1: x is already bound to step"},
        {"[keys]\nstep = x\nstep = y", "config.ini:3:1: step already has a key binding"},
        {"[colors]\ngood = 256", "config.ini:2:1: a color must be"},
        {"[colors]\ngood = red # why", "config.ini:2:1: .*a comment must be on its own line"},
        {"[keys]\nstep = \xe9", "config.ini:2:1: this line is not UTF-8"},
        {"[colors]\nfine = red", "config.ini:2:1: unknown color \"fine\""},
        {"[picture]\ngraphics = vt340", "config.ini:2:1: graphics takes"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = nullptr;
        struct keymap *keymap = keymap_create();
        struct terminal_options options = {};
        REQUIRE(!config_read_file(harness_write_file("config.ini", cases[i][0], -1), keymap, &options, &error));
        CHECK_REGEX(error->message, cases[i][1]);
        keymap_destroy(keymap);
    }
}

TEST(every_default_key_is_valid_in_config_file)
{
    g_autoptr(GPtrArray) actions = action_list_by_prefix("");
    struct keymap *keymap = keymap_create();
    for (guint i = 0; i < actions->len; i++) {
        const struct action *action = actions->pdata[i];
        CHECK(keymap_bind_keys(keymap, action, action->keys, nullptr));
    }
    keymap_destroy(keymap);
}
