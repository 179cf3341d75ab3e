#include "tests/commands/program.h"
#include "tests/source/agi/game_writer.h"
#include "tui/commands/help.h"

#include <string.h>

static void check_usage_error(const char *arguments, const char *pattern)
{
    const struct process_result result = program_run(arguments);
    CHECK_REGEX(result.err, pattern);
    CHECK_INT(result.status, 2);
    CHECK_STRING_EQUAL(result.out, "");
}

TEST(misspelled_argument_returns_suggestion)
{
    check_usage_error("lsit tour", "^spritescope: .*\"lsit\"; did you mean list\\?\n$");
    check_usage_error("list tour --frmae=3", "unknown option --frmae=3; did you mean --frame\\?");
    check_usage_error("list tour --fr 3", "unknown option --fr; did you mean --frame\\?");
    check_usage_error("help lsit", "did you mean list\\?");
    check_usage_error("help tour", "unknown command \"tour\"; --help lists");
    check_usage_error("list tuor", "^tuor: .*; did you mean tour\\?");
    harness_write_file("maps/station.dmm", "\"a\" = (/obj/chair/comfy)\n(1,1,1) = {\"\na\n\"}\n", -1);
    check_usage_error("list maps/staton.dmm", "; did you mean maps/station.dmm\\?");
    check_usage_error("why maps/station.dmm chiar", "did you mean 'chair'\\?");
    check_usage_error("replay maps/station.dmm", "replay takes a session");
    harness_write_file("maps/game.dme", "", 0);
    check_usage_error("list maps", "for the BYOND project, name .*maps/game.dme");
    check_usage_error("list tour -z", "unknown option -z");
    check_usage_error("tour list", "the command comes first: spritescope list tour");
}

TEST(missing_or_extra_arguments_print_usage)
{
    check_usage_error("why", "SOURCE is missing; usage: spritescope why SOURCE SPRITE");
    check_usage_error("why tour", "SPRITE is missing");
    check_usage_error("list tour cat", "unexpected \"cat\"; usage: spritescope list SOURCE");
    check_usage_error("types a.dme b.dme", "unexpected \"b.dme\"; usage: spritescope types PROJECT");
    check_usage_error("render tour", "-o F.png");
    check_usage_error("list tour --frame", "missing argument for --frame");
}

TEST(invalid_option_value_reports_expected_format)
{
    check_usage_error("list tour --frame 1.5", "--frame takes an integer from 0, not \"1.5\"");
    check_usage_error("list tour --frame=-1", "--frame takes");
    check_usage_error("list tour --frame 99999999999", "--frame takes");
    check_usage_error("list tour --level 0", "--level takes an integer from 1");
    check_usage_error("list tour --around 3", "--around takes a tile");
    check_usage_error("list tour --around 3,4,5,6", "--around takes a tile");
    check_usage_error("list tour --color sometimes", "--color takes auto, always");
    check_usage_error("render tour -o a.png --scale 0", "from 1 to 64");
    check_usage_error("render tour -o a.png --screen depth", "visual or priority");
    check_usage_error("render tour -o -", "name a file with -o");
    check_usage_error("render tour -o - --to 2", "name a file with -o");
    check_usage_error("pixel tour 3", "a pixel is X,Y");
}

TEST(output_extension_of_other_format_is_rejected)
{
    program_write_room_scene();
    check_usage_error("render tour -o room.yaml", "room.yaml has the extension of another .* use .png\n");
    check_usage_error("render tour -o a.JPG --to 1", "the extension of another format");
    check_usage_error("export tour cat -o cat.json", "use .yaml\n");
    CHECK_INT(program_run("list room.yaml").status, 0);
    CHECK_INT(program_run("export tour cat -o cat.YML").status, 0);
    CHECK_INT(program_run("render tour -o tmp.X7aq").status, 0);
}

TEST(option_of_other_command_is_rejected)
{
    check_usage_error("why tour cat --all", "--all is not for why, but for list");
    check_usage_error("tour --json", "--json is not for the debugger, but for a command such as why");
    check_usage_error("list tour --to 3", "but for render, find or diff\n");
    check_usage_error("list tour --select cat", "but for the debugger");
}

TEST(option_of_other_source_kind_warns)
{
    const struct process_result result = program_run("list tour --map a --level 2 --room 3 --icons .");
    CHECK_INT(result.status, 0);
    CHECK_REGEX(result.err, "--map is only for maps, and was ignored");
    CHECK_REGEX(result.err, "--level is only for maps and rounds");
    CHECK_REGEX(program_run("list tour --room 3").err, "--room is only for AGI games");
}

TEST(debugger_without_terminal_suggests_commands)
{
    program_write_room_scene();
    check_usage_error("", "needs a terminal.*spritescope list tour");
    check_usage_error("room.yaml", "spritescope why room.yaml SPRITE");
}

TEST(invalid_input_error_reports_location)
{
    harness_write_file("bad.yaml", "atoms:\n  - {layr: 3}\n", -1);
    check_usage_error("list bad.yaml", "^bad.yaml:2:6: .*layr");
    check_usage_error("list gone.yaml", "^gone.yaml: ");
    check_usage_error("why tour cta", "did you mean 'cat'");
    check_usage_error("why tour dog", "^no sprite is named 'dog'\n");
    check_usage_error("why tour cat --set cat.weight=3", "no var 'weight'; `show` lists");
    check_usage_error("why tour cat --set cat.layr=3", "^--set cat.layr=3: .*layer");
}

TEST(version_option_prints_version)
{
    CHECK_STRING_EQUAL(program_run("--version").out, PACKAGE_STRING "\n");
}

static void check_line_widths(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        CHECK(strlen(*line) < 80);
}

TEST(every_command_has_help_with_runnable_example)
{
    harness_write_file("test.dm", "/proc/RunTest()\n\treturn\n", -1);
    game_writer_write_files(&(struct agi_game_spec){}, harness_get_temp_path("mygame"));
    g_autofree char *overview = g_strdup(program_run("--help").out);
    check_line_widths(overview);
    CHECK_STRING_EQUAL(program_run("help").out, overview);
    for (const struct command *const *command = COMMANDS; *command; command++) {
        g_autofree char *arguments = g_strconcat((*command)->name, " --help", nullptr);
        const char *help = program_run(arguments).out;
        const char *example = strstr(help, "\n    spritescope ");
        check_line_widths(help);
        CHECK(strstr(overview, (*command)->summary) != nullptr);
        REQUIRE(example != nullptr);
        /* Its example needs a game; tests/capture/ runs one. */
        if (*command == &CAPTURE_COMMAND)
            continue;
        example += strlen("\n    spritescope ");
        g_autofree char *example_arguments = g_strndup(example, strcspn(example, "\n"));
        const int status = program_run(example_arguments).status;
        CHECK(status == 0 || status == EXIT_NEGATIVE);
    }
}

TEST(manual_lists_every_command_and_option)
{
    g_autofree char *manual = nullptr;
    REQUIRE(g_file_get_contents(harness_get_source_path("docs/commands.md"), &manual, nullptr, nullptr));
    for (const struct command *const *command = COMMANDS; *command; command++) {
        g_autofree char *usage = help_format_usage(*command);
        g_autofree char *quoted = g_strconcat("`", usage, nullptr);
        CHECK_STRING_EQUAL(strstr(manual, quoted) ? usage : "", usage);
    }
    for (enum option_id i = 0; i < OPTION_COUNT; i++) {
        g_autofree char *pattern = g_strdup_printf("`--%s[ `]", option_get_spec(i)->name);
        CHECK_STRING_EQUAL(g_regex_match_simple(pattern, manual, 0, 0) ? pattern : "", pattern);
    }
}

TEST(file_named_tour_overrides_built_in_tour)
{
    CHECK_INT(program_run("why tour cat").status, 0);
    harness_write_file("tour", "atoms: []\n", -1);
    CHECK_INT(program_run("why tour cat").status, 2);
}
