#include "tui/commands/help.h"

#include "tui/commands/source_kinds.h"

enum { TERM_WIDTH = 23 };

char *help_format_usage(const struct command *command)
{
    static const char *const SOURCES[] = {[SOURCES_ONE] = "SOURCE",
                                          [SOURCES_ONE_OR_TWO] = "SOURCE [SOURCE2]",
                                          [SOURCES_MANY] = "SOURCE...",
                                          [SOURCES_PROJECT] = "PROJECT"};
    const char *sources = command->source_placeholder ? command->source_placeholder : SOURCES[command->sources];
    return g_strjoin(" ", command->name, sources, command->argument, nullptr);
}

static void print_option(struct command_output *output, const struct option_spec *spec)
{
    g_autoptr(GString) term = g_string_new(nullptr);
    if (spec->short_name)
        g_string_append_printf(term, "-%c, ", spec->short_name);
    g_string_append_printf(term, "--%s", spec->name);
    if (spec->placeholder)
        g_string_append_printf(term, " %s", spec->placeholder);
    output_printf(output, "  %-*s %s", TERM_WIDTH, term->str, spec->summary);
    if (spec->choices)
        output_printf(output, ": %s", spec->choices);
    output_printf(output, "\n");
}

static void print_option_sets(struct command_output *output, unsigned sets)
{
    for (enum option_id i = 0; i < OPTION_COUNT; i++)
        if (option_get_spec(i)->set & sets)
            print_option(output, option_get_spec(i));
}

static void print_program_help(struct command_output *output)
{
    output_printf(output, "Usage: spritescope [SOURCE] [OPTION...]          the debugger\n"
                          "       spritescope COMMAND SOURCE [OPTION...]    one answer, as text or JSON\n\n"
                          "Find out why a sprite is hidden, or drawn in the wrong order. SOURCE is:\n"
                          "  tour                    the built-in scene; the debugger's default\n"
                          "  .yaml .json             a scene\n"
                          "  .dmm .dme .dmi          a BYOND map, project or icon\n"
                          "  .dm                     DM code, which is run\n"
                          "  a directory             an AGI game\n"
                          "  .demo                   a recorded SS13 round\n"
                          "  .session .jsonl .ndjson a session or recording\n"
                          "  -                       the same, from standard input\n\n"
                          "Commands, each with its own --help:\n");
    for (const struct command *const *command = COMMANDS; *command; command++) {
        g_autofree char *usage = help_format_usage(*command);
        output_printf(output, "  %-*s %s\n", TERM_WIDTH, usage, (*command)->summary);
    }
    output_printf(output, "\nOptions:\n");
    print_option_sets(output, OPTIONS_DEBUGGER | OPTIONS_BATCH | OPTIONS_COMMON);
    for (const struct source_kind *kind = SOURCE_KINDS; kind->name; kind++) {
        output_printf(output, "\nFor %s:\n", kind->name);
        print_option_sets(output, kind->set);
    }
    output_printf(output, "\nTry: spritescope why tour cat\n");
}

void help_print(struct command_output *output, const struct command *command)
{
    if (!command) {
        print_program_help(output);
        return;
    }
    g_autofree char *usage = help_format_usage(command);
    if (command->source_placeholder)
        output_printf(output, "Usage: spritescope %s [OPTION...] %s\n", command->name, command->source_placeholder);
    else
        output_printf(output, "Usage: spritescope %s [OPTION...]\n", usage);
    output_printf(output, "\n%s: %s\n\n%s", command->name, command->summary, command->details);
    output_printf(output, "\nOptions:\n");
    print_option_sets(output, command->options | OPTIONS_BATCH | OPTIONS_COMMON);
    output_printf(output, "\nspritescope --help lists the kinds of source, and the options for each.\n");
}
