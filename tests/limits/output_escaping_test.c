/* Inserts sequences that a terminal, a shell, JSON or GitHub would interpret into every text field
 * of the input files, and checks that every command and pane outputs them as literal text. */
#include "engine/base/text.h"
#include "tests/commands/program.h"
#include "tests/screen/debugger_driver.h"
#include "tests/support/test_png.h"

#include <jansson.h>
#include <string.h>

/* Each @ in the files below is replaced by one of these payloads. */
#define RAW_PAYLOAD "\033]0;t\a\302\233\342\200\217%s%n$(touch run)`touch run`evil"
#define JSON_PAYLOAD "\\u001b]0;t\\u0007\\u009b\\u202e%s%n$(touch run)`touch run`\\r\\n::error::\\\"evil"
#define PATH_PAYLOAD RAW_PAYLOAD "\n::error::,"

static char *substitute_placeholder(const char *pattern, const char *text)
{
    GString *out = g_string_new(pattern);
    g_string_replace(out, "@", text, 0);
    return g_string_free(out, FALSE);
}

static void write_template(const char *name, const char *pattern, const char *text)
{
    g_autofree char *path = g_build_filename(PATH_PAYLOAD, name, nullptr);
    g_autofree char *contents = substitute_placeholder(pattern, text);
    harness_write_file(path, contents, -1);
}

#define SCENE                                                                                    \
    "{\"frames\": 3, \"icons\": {\"@\": {\"states\": {\"@\": {\"size\": [8, 8], \"fill\": "      \
    "\"red\"}}}}, \"atoms\": [{\"id\": \"pen\", \"name\": \"@\", \"x\": 0, \"y\": 9, \"icon\": " \
    "\"@\", \"icon_state\": \"@\", \"origin\": \"@:3\", \"overlays\": [{\"id\": \"@o\", "        \
    "\"icon_state\": \"@x\"}]}, {\"id\": \"@\", \"x\": 0, \"y\": 9, \"icon\": \"@\", "           \
    "\"icon_state\": \"@\", \"layer\": 5, \"origin\": \"@:4\", \"windows\": [\"game\"], "        \
    "\"appearance_flags\": \"KEEP_TOGETHER\", \"maptext\": \"@\", \"render_target\": \"@\", "    \
    "\"filters\": [{\"type\": \"alpha\", \"render_source\": \"@s\"}]}, {\"id\": \"@m\", \"x\": " \
    "0, \"y\": 9, \"icon\": \"@.dmi\"}]"

/* The first VALID_SOURCE_COUNT sources are valid; the others are rejected. */
static const char *const SOURCES[] = {"s.json",   "s.yaml",   "s.session",   "m.dmm",   "r.demo",   "pen.dmi",
                                      "bad.yaml", "bad.json", "bad.session", "bad.dmm", "bad.demo", "bad.dme"};
enum { VALID_SOURCE_COUNT = 6 };

static void write_sources(void)
{
    static const uint32_t colors[] = {0xffff0000, 0xff00ff00};
    test_png_write_dmi(PATH_PAYLOAD "/pen.dmi", 32, colors, 2, "state = \"" RAW_PAYLOAD "\"\nstate = \"pen\"\n");
    write_template("s.json", SCENE "}", JSON_PAYLOAD);
    write_template("s.yaml", SCENE ", \"events\": [{frame: 1, delete: \"@\"}]}", JSON_PAYLOAD);
    write_template("s.session", SCENE "}\n{\"frame\": 1, \"delete\": \"@\"}\n", JSON_PAYLOAD);
    write_template("p.dme",
                   "#include \"@.dm\"\n#warn @\n/obj\n\ticon = 'pen.dmi'\n\ticon_state = \"pen\"\n"
                   "\tdir = \"@\"\n/obj/pen/layer = 1\n/obj/top/name = \"@\"\n",
                   RAW_PAYLOAD);
    write_template("m.dmm",
                   "\"a\" = (/obj/pen{name = \"@\"},/obj/top,/obj{icon_state = \"@x\"},"
                   "/obj{icon = '@.dmi'},/turf)\n(1,1,1) = {\"a\"}\n",
                   RAW_PAYLOAD);
    write_template("r.demo",
                   "demo version 1\ncommit @\ninit 1 1 1\n{\"@.dmi\";\"@\";\"@\"}\n"
                   "[0x2000001]={\"pen.dmi\";\"pen\";\"pen\"},[0x3000001]={\"pen.dmi\";\"@\";\"@\";;9}\n"
                   "\ntime 1\nlogin \033[2J\ntime 2\n" RAW_PAYLOAD " 1\n",
                   JSON_PAYLOAD);
    write_template("bad.yaml", "\"@\": 1", JSON_PAYLOAD);
    write_template("bad.json", "{\"atoms\": [{\"layer\": \"@\"}]}", JSON_PAYLOAD);
    write_template("bad.session",
                   "{\"spritescope\": 1, \"recording\": 1, \"source\": \"@\"}\n"
                   "{\"frame\": 0, \"digest\": \"\", \"parts\": \"\"}",
                   JSON_PAYLOAD);
    write_template("bad.dmm", "\"a\" = (/turf)\n(1,1,1) = {\"@\"}\n", RAW_PAYLOAD);
    write_template("bad.demo", "demo version @\n", RAW_PAYLOAD);
    write_template("bad.dme", "#error @\n", RAW_PAYLOAD);
}

static void check_escaped(const char *output, const char *description)
{
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *printable = text_escape_unprintable(*line);
        g_autofree char *message = g_strdup_printf("%s gives only text, in: %s", description, printable);
        harness_check_condition(strcmp(*line, printable) == 0 && !g_str_has_prefix(*line, "::error::"), message,
                                __FILE__, __LINE__);
    }
}

/* Returns the exit status. */
static int check_command(const char *command, const char *source, const char *format_option)
{
    g_autofree char *path = g_strdup_printf("'%s/%s'", PATH_PAYLOAD, source);
    g_autofree char *expanded_command = substitute_placeholder(command, path);
    g_autofree char *arguments = g_strconcat(expanded_command, " ", format_option, nullptr);
    g_autofree char *description = g_strjoin(" ", command, source, format_option, nullptr);
    const struct process_result result = program_run(arguments);
    harness_check_condition(result.status >= 0 && result.status <= 2, description, __FILE__, __LINE__);
    check_escaped(result.out, description);
    check_escaped(result.err, description);
    if (strcmp(format_option, "--json") == 0 && result.status < 2) {
        json_t *json = json_loads(result.out, 0, nullptr);
        harness_check_condition(json != nullptr, description, __FILE__, __LINE__);
        json_decref(json);
    }
    return result.status;
}

TEST(every_command_escapes_untrusted_text)
{
    static const char *const commands[] = {"why @ pen",
                                           "why @ evil",
                                           "why @ pen --against pen",
                                           "list @ --all",
                                           "trace @",
                                           "groups @",
                                           "windows @",
                                           "pixel @ 1,5",
                                           "show @ pen",
                                           "render @ -o @.png",
                                           "find @ 'pen changes'",
                                           "diff @ --to 1",
                                           "check @ --ties",
                                           "export @ pen -o @.yaml --force",
                                           "record @ -o @.session --force",
                                           "replay @.session --verify",
                                           "types @"};
    write_sources();
    for (size_t i = 0; i < VALID_SOURCE_COUNT; i++) {
        g_autofree char *why = g_strdup_printf("why '%s/%s' pen 2>&1", PATH_PAYLOAD, SOURCES[i]);
        CHECK_REGEX(program_run(why).out, " is (hidden|visible)");
        for (size_t k = 0; k < G_N_ELEMENTS(commands); k++) {
            check_command(commands[k], SOURCES[i], "");
            check_command(commands[k], SOURCES[i], "--json");
        }
    }
    for (size_t i = VALID_SOURCE_COUNT; i < G_N_ELEMENTS(SOURCES); i++) {
        CHECK_INT(check_command("list @", SOURCES[i], ""), 2);
        check_command("check @", SOURCES[i], "--json");
    }
    CHECK(!g_file_test(harness_get_temp_path("run"), G_FILE_TEST_EXISTS));
}

TEST(github_annotations_escape_untrusted_text)
{
    write_sources();
    const struct process_result result = program_run("check '" PATH_PAYLOAD "'/*.* --format github");
    CHECK_REGEX(result.out, "evil");
    CHECK_REGEX(result.out, "^(::(error|warning) (\\w+=[^:,\n]*,?)+::.*\n)+[^:\n]*\n?$");
    check_escaped(result.out, "check --format github");
    check_escaped(result.err, "check --format github");
}

TEST(every_pane_escapes_untrusted_text)
{
    write_sources();
    for (size_t i = 0; i < VALID_SOURCE_COUNT; i++) {
        g_autofree char *name = g_build_filename(PATH_PAYLOAD, SOURCES[i], nullptr);
        struct debugger_driver driver;
        bool was_shown = false;
        debugger_driver_open(&driver, harness_get_temp_path(name), "pen", (struct point){250, 70});
        /* Presses every printable key, except those that quit or start an editor. */
        for (int key = '!'; key <= '~'; key++) {
            const char line[] = {'k', 'e', 'y', 's', ' ', (char)key, '\0'};
            if (strchr("qQe", key))
                continue;
            debugger_driver_send(&driver, line);
            check_escaped(driver.screen, SOURCES[i]);
            was_shown |= strstr(driver.screen, "\\x1b") != nullptr;
            debugger_driver_send(&driver, "keys Escape");
        }
        CHECK(was_shown);
        debugger_driver_close(&driver);
    }
}
