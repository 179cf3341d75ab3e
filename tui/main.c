/* Parses the command line, then runs a batch command or the debugger. */
#include "engine/base/malloc_tuning.h"
#include "engine/base/spelling_match.h"
#include "engine/source/output_guard.h"
#include "fixtures/tour.h"
#include "tui/commands/help.h"
#include "tui/commands/shell_completion.h"
#include "tui/commands/type_comparison.h"
#include "tui/debugger/debugger.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Returns the commands that accept the option `spec`, such as "find, diff or render". Free with
 * g_free. */
static char *format_supporting_commands(const struct option_spec *spec)
{
    if (spec->set == OPTIONS_DEBUGGER)
        return g_strdup("the debugger");
    if (spec->set == OPTIONS_BATCH)
        return g_strconcat("a command such as ", COMMANDS[0]->name, nullptr);
    g_autoptr(GString) others = g_string_new(nullptr);
    const char *last = nullptr;
    for (const struct command *const *command = COMMANDS; *command; command++) {
        if (!(command_get_option_sets(*command) & spec->set))
            continue;
        if (last)
            g_string_append_printf(others, "%s%s", others->len ? ", " : "", last);
        last = (*command)->name;
    }
    return g_strconcat(others->str, others->len ? " or " : "", last ? last : "the debugger", nullptr);
}

static bool check_options(const struct command_options *options, const struct command *command, GError **error)
{
    for (enum option_id option = 0; option < OPTION_COUNT; option++) {
        const struct option_spec *spec = option_get_spec(option);
        if (!options_has(options, option) || spec->set & command_get_option_sets(command))
            continue;
        g_autofree char *supporting_commands = format_supporting_commands(spec);
        return set_usage_error(error, "--%s is not for %s, but for %s", spec->name,
                               command ? command->name : "the debugger", supporting_commands);
    }
    return true;
}

static bool check_arguments(const struct command *command, char **arguments, GError **error)
{
    const guint argument_count = g_strv_length(arguments);
    const guint required_count = command->argument ? 2 : 1;
    g_autofree char *usage = help_format_usage(command);
    const guint max_count = command->sources == SOURCES_ONE_OR_TWO ? 2 : required_count;
    if (command->sources != SOURCES_MANY && argument_count > max_count)
        return set_usage_error(error, "unexpected \"%s\"; usage: spritescope %s", arguments[max_count], usage);
    return argument_count >= required_count || set_usage_error(error, "%s is missing; usage: spritescope %s",
                                                               argument_count > 0                    ? command->argument
                                                               : command == &CAPTURE_COMMAND         ? "PROGRAM"
                                                               : command->sources == SOURCES_PROJECT ? "PROJECT"
                                                                                                     : "SOURCE",
                                                               usage);
}

/* Keeping a source's files costs memory, so it is done only if an existing file is at risk. */
static void track_files_for_output_guard(struct command_options *options)
{
    const char *path = options_get_value(options, OPTION_OUTPUT);
    if (path && !options->source.context.vfs &&
        (options_has(options, OPTION_TO) || vfs_get_file_kind(nullptr, path) == FILE_REGULAR))
        options->source.context.vfs = output_guard_create_vfs();
}

static int run_command(const struct command *command, struct command_options *options, struct command_output *output,
                       GError **error)
{
    char **arguments = options->positional_arguments + 1;
    if (!check_arguments(command, arguments, error) || !check_options(options, command, error))
        return EXIT_BAD_INPUT;
    install_out_of_memory_handler();
    options->uses_preset_as_rules = command->options & OPTIONS_REPORT;
    int status = EXIT_SUCCESS;
    struct command_context context = {.options = options,
                                      .argument = arguments[1],
                                      .sources = arguments,
                                      .output = output,
                                      .progress = &options->progress,
                                      .exit_status = &status};
    if (!command->opens_sources && (command->sources == SOURCES_ONE || command->sources == SOURCES_ONE_OR_TWO)) {
        prepare_source_options(options, arguments[0], command->open_mode);
        track_files_for_output_guard(options);
        context.timeline = is_type_comparison(arguments[0], arguments[1], options)
                               ? open_type_comparison(arguments[0], arguments[1], options, error)
                               : open_timeline(arguments[0], options, error);
        if (!context.timeline)
            return EXIT_BAD_INPUT;
    }
    const bool succeeded = command->run(&context, error) && output_close(output, error);
    progress_line_clear(context.progress);
    if (context.timeline) {
        /* A command with an argument queries one item, so the source's warnings are only
         * summarized. */
        (command->argument ? print_warnings_briefly : print_warnings)(context.timeline, options);
        if (succeeded && command->open_mode <= OPEN_MODE_FRAME && timeline_get_world(context.timeline)->frame == 0)
            print_frame_hint(context.timeline, options);
        if (succeeded && command->open_mode <= OPEN_MODE_FRAME && command != &WHY_COMMAND)
            print_frame_difference(context.timeline);
        timeline_destroy(context.timeline);
    }
    return succeeded ? status : EXIT_BAD_INPUT;
}

static bool report_unknown_command(const char *name, bool may_be_source, GError **error)
{
    const char *expected_kind = may_be_source ? "command or file" : "command";
    struct spelling_match match = {.word = name};
    for (const struct command *const *command = COMMANDS; *command; command++)
        spelling_match_add_candidate(&match, (*command)->name);
    if (may_be_source) {
        spelling_match_add_candidate(&match, "help");
        spelling_match_add_candidate(&match, "tour");
    }
    if (match.best)
        return set_usage_error(error, "unknown %s \"%s\"; did you mean %s?", expected_kind, name, match.best);
    return set_usage_error(error, "unknown %s \"%s\"; --help lists the commands", expected_kind, name);
}

/* A first argument that is not a command is the debugger's SOURCE, unless it resembles a command
 * name. */
static bool check_source(char **arguments, GError **error)
{
    if (!arguments[0])
        return true;
    if (!is_tour_path(arguments[0]) && !strpbrk(arguments[0], "./") && strcmp(arguments[0], "-") != 0 &&
        !g_file_test(arguments[0], G_FILE_TEST_EXISTS))
        return report_unknown_command(arguments[0], true, error);
    if (arguments[1] && command_find(arguments[1]))
        return set_usage_error(error, "the command comes first: spritescope %s %s%s", arguments[1], arguments[0],
                               arguments[2] ? " ..." : "");
    return !arguments[1] || set_usage_error(error, "unexpected \"%s\"; the debugger opens one SOURCE", arguments[1]);
}

/* Standard input carries the session data, so keyboard input must come from /dev/tty. */
static void reopen_stdin_from_tty(void)
{
    const int terminal = open("/dev/tty", O_RDWR | O_CLOEXEC);
    if (terminal < 0)
        return;
    dup2(terminal, STDIN_FILENO);
    close(terminal);
}

static bool check_terminal(const char *path, GError **error)
{
    if (g_strcmp0(path, "-") == 0)
        reopen_stdin_from_tty();
    return (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)) ||
           set_usage_error(error,
                           "the debugger needs a terminal; without one, use `spritescope list %s` or "
                           "`spritescope why %s SPRITE` (--help lists the commands)",
                           path ? path : "tour", path ? path : "tour");
}

static int run_debugger(struct command_options *options, GError **error)
{
    const char *path = options->positional_arguments[0];
    if (!check_source(options->positional_arguments, error) || !check_options(options, nullptr, error))
        return EXIT_BAD_INPUT;
    prepare_source_options(options, path, OPEN_MODE_DEBUG);
    struct console *console =
        console_create(options_get_value(options, OPTION_COLOR), options_get_value(options, OPTION_GRAPHICS));
    options->source.context.should_interrupt = console_should_interrupt;
    if (g_strcmp0(path, "-") != 0 && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)) {
        options->source.context.on_progress = console_report_startup;
        options->source.context.progress_context = options->source.context.interrupt_context = console;
    }
    g_autoptr(timeline_type) timeline = open_timeline(path, options, error);
    if (!timeline || !check_terminal(path, error)) {
        console_destroy(console);
        return EXIT_BAD_INPUT;
    }
    struct debugger_options debugger_options = {.initial_selection = options_get_value(options, OPTION_SELECT),
                                                .console = console,
                                                .exits_process = true,
                                                .preset = options_get_value(options, OPTION_PRESET),
                                                .source = &options->source};
    if (!debugger_options.initial_selection && is_tour_path(path))
        debugger_options.initial_selection = TOUR_SUBJECT;
    return debugger_run(timeline, &debugger_options);
}

static int dispatch_command(struct command_options *options, GError **error)
{
    const bool is_help_command = g_strcmp0(options->positional_arguments[0], "help") == 0;
    const bool is_help_requested = is_help_command || options_has(options, OPTION_HELP);
    const bool is_version_requested = options_has(options, OPTION_VERSION);
    const char *name = options->positional_arguments[is_help_command];
    const struct command *command = name ? command_find(name) : nullptr;
    if (!command && !is_help_requested && !is_version_requested)
        return run_debugger(options, error);

    if (is_help_command && name && !command) {
        report_unknown_command(name, false, error);
        return EXIT_BAD_INPUT;
    }

    struct command_output output = output_open(options_get_value(options, OPTION_COLOR));
    if (is_help_requested)
        help_print(&output, command);
    else if (is_version_requested)
        output_printf(&output, "%s\n", PACKAGE_STRING);
    else
        return run_command(command, options, &output, error);
    return output_close(&output, error) ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}

int main(int argc, char **argv)
{
    if (argc > 2 && strcmp(argv[1], "--complete") == 0) {
        complete_command_line(argv + 2);
        return EXIT_SUCCESS;
    }
    /* A write past the file size limit then fails with EFBIG, and is reported. */
    signal(SIGXFSZ, SIG_IGN);
    malloc_tuning_retain_freed_memory();
    g_autoptr(GError) error = nullptr;
    struct command_options options;
    const int status = options_parse(&options, argv, &error) ? dispatch_command(&options, &error) : EXIT_BAD_INPUT;
    if (error)
        print_error(error);
    options_release(&options);
    return status;
}
