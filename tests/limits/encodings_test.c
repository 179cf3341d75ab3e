/* Checks that text files give the same output regardless of their encoding details and of the
 * locale. */
#include "engine/base/vfs.h"
#include "tests/commands/program.h"
#include "tests/support/test_png.h"

#include <stdio.h>
#include <string.h>

static const struct format {
    const char *file, *arguments;
    const char *expected; /* a pattern in the output that proves that the file was read */
} FORMATS[] = {
    {"scene.yaml", "list scene.yaml --all --frame 2", "hat"},
    {"scene.json", "list scene.json --all --frame 2", "hat"},
    {"feed.session", "list feed.session --all --frame 2", "Zoë"},
    {"level.dmm", "show level.dmm pen@2,2", "Zoë"},
    {"types.dm", "list level.dmm", "3\\.5"},
    {"game.dme", "list game.dme", "3\\.5"},
    {"round.demo", "list round.demo --frame 2", "0x03000001"},
    {"rules.yaml", "check level.dmm --rules rules.yaml", "ignored"},
    {"baseline.json", "check level.dmm --baseline baseline.json", "baseline"},
    {"masters.yaml", "groups round.demo --masters masters.yaml", "PLANE_MASTER of 0"},
};

static void copy_sample(const char *name, const char *target_name)
{
    g_autofree char *path = g_build_filename("tests/fuzz/samples", name, nullptr);
    g_autofree char *text = vfs_read_text(nullptr, harness_get_source_path(path), nullptr, nullptr);
    REQUIRE(text);
    harness_write_file(target_name, text, -1);
}

static void write_icon_file(const char *name)
{
    static const uint32_t colors[] = {0xffff0000, 0xff00ff00, 0xff0000ff, 0xffffffff};
    test_png_write_dmi(name, 32, colors, G_N_ELEMENTS(colors),
                       "state = \"red\"\nstate = \"green\"\nstate = \"blue\"\nstate = \"white\"\n");
}

static void write_files(void)
{
    enum { SAMPLE_COUNT = 7 };
    for (size_t i = 0; i < SAMPLE_COUNT; i++)
        copy_sample(FORMATS[i].file, FORMATS[i].file);
    write_icon_file("art.dmi");
    harness_write_file("rules.yaml", "ties: false\nignore:\n  - type: /obj/cup\n", -1);
    harness_write_file("masters.yaml", "masters:\n  - name: all\n    plane: 0\n", -1);
    REQUIRE(program_run("check level.dmm --write-baseline baseline.json").status == 0);
}

/* Returns the exit status and standard output. Free with g_free. */
static char *capture_output(const char *command_prefix, const char *arguments)
{
    const struct process_result result = program_run_with_prefix(command_prefix, arguments);
    return g_strdup_printf("%d\n%s", result.status, result.out);
}

static void check_encoding(const struct format *format, const char *line_end, const char *prefix,
                           bool has_final_newline)
{
    g_autofree char *original = vfs_read_text(nullptr, harness_get_temp_path(format->file), nullptr, nullptr);
    g_autofree char *expected = capture_output("", format->arguments);
    g_autoptr(GString) text = g_string_new(original);
    CHECK_REGEX(expected, format->expected);
    g_string_replace(g_string_truncate(text, text->len - !has_final_newline), "\n", line_end, 0);
    harness_write_file(format->file, g_string_prepend(text, prefix)->str, -1);
    g_autofree char *actual = capture_output("", format->arguments);
    CHECK_STRING_EQUAL(actual, expected);
    harness_write_file(format->file, original, -1);
}

TEST(output_is_independent_of_bom_line_endings_and_trailing_whitespace)
{
    write_files();
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++) {
        check_encoding(&FORMATS[i], "\r\n", "\xef\xbb\xbf", false);
        check_encoding(&FORMATS[i], "  \n", "", true);
    }
}

TEST(output_is_independent_of_path_case_spaces_and_unicode)
{
#define DIRECTORY "mes cartes/地図 é/"
    static const char *const names[][2] = {{"scene.yaml", DIRECTORY "A B.YAML"},
                                           {"scene.json", DIRECTORY "A B.Json"},
                                           {"feed.session", DIRECTORY "A B.SESSION"},
                                           {"round.demo", DIRECTORY "A B.DEMO"},
                                           {"level.dmm", DIRECTORY "LEVEL.DMM"}};
    write_files();
    write_icon_file(DIRECTORY "ART.DMI");
    copy_sample("game.dme", DIRECTORY "Mon Jeu.DME");
    copy_sample("types.dm", DIRECTORY "TYPES.DM");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        copy_sample(names[i][0], names[i][1]);
        g_autofree char *ascii_arguments = g_strdup_printf("list %s --json", names[i][0]);
        g_autofree char *unicode_arguments = g_strdup_printf("list '%s' --json", names[i][1]);
        g_autofree char *expected = capture_output("", ascii_arguments),
                        *actual = capture_output("", unicode_arguments);
        CHECK_REGEX(expected, "\"verdict\"");
        CHECK_STRING_EQUAL(actual, expected);
    }
}

/* Turkish has a decimal comma, and its lowercase I is not i. */
TEST(output_is_independent_of_locale)
{
    static const char locale[] = "LOCPATH=\"$PWD\" LC_ALL=tr";
    write_files();
    if (program_run_with_prefix("localedef -i tr_TR -f ISO-8859-9 ./tr &&", "--version").status != 0) {
        printf("skipped output_is_independent_of_locale: localedef cannot create tr_TR\n");
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++) {
        g_autofree char *expected = capture_output("LC_ALL=C", FORMATS[i].arguments);
        g_autofree char *actual = capture_output(locale, FORMATS[i].arguments);
        CHECK_STRING_EQUAL(actual, expected);
    }
    CHECK_REGEX(program_run_with_prefix(locale, "show feed.session Zoë --set Zoë.INVISIBILITY=1 "
                                                "--set Zoë.layer=2.5")
                    .out,
                "(?s)(?=.*invisibility +1 ).*layer +2\\.5 ");
}

TEST(unsupported_whitespace_and_line_endings_report_error)
{
    harness_write_file("s.yaml", "spritescope:\u00a01\nframes: 8\n", -1);
    CHECK_REGEX(program_run("list s.yaml").err, "^s.yaml:1:13: .*no-break space");
    harness_write_file("s.yaml", "frames: 8\nscreen:\n  width: 8\n  height:\u00a08\natoms: []\n", -1);
    CHECK_REGEX(program_run("list s.yaml").err, "^s.yaml:4:10: .*no-break space");
    harness_write_file("s.session", "{}\r{\"frame\": 1}\r", -1);
    CHECK_REGEX(program_run("list s.session").err, "^s.session:1:1: its lines end in CR alone");
}
