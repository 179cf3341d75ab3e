#include "tui/commands/shell_completion.h"

#include "tui/commands/command.h"

#include <stdio.h>
#include <string.h>

/* The parser state after the complete words. */
struct completion_state {
    const struct command *command; /* null for the debugger */
    /* The option that expects the next word as its value, or null. */
    const struct option_spec *pending_option;
    int positional_count; /* the number of words that are neither options nor option values */
    bool is_help;
};

static void print_candidate(const char *prefix, const char *word, const char *summary)
{
    if (g_str_has_prefix(word, prefix))
        printf("%s\t%s\n", word, summary);
}

static const struct option_spec *find_value_option(const char *word)
{
    for (enum option_id i = 0; i < OPTION_COUNT; i++) {
        const struct option_spec *spec = option_get_spec(i);
        const char letter[] = {'-', spec->short_name, '\0'};
        if (spec->placeholder && ((spec->short_name && strcmp(word, letter) == 0) ||
                                  (g_str_has_prefix(word, "--") && strcmp(word + 2, spec->name) == 0)))
            return spec;
    }
    return nullptr;
}

static void parse_word(struct completion_state *state, const char *word)
{
    if (state->pending_option) {
        state->pending_option = nullptr;
    } else if (word[0] == '-' && word[1]) {
        state->pending_option = find_value_option(word);
    } else if (state->positional_count++ == 0) {
        state->command = command_find(word);
        state->is_help = strcmp(word, "help") == 0;
    }
}

static void complete_option_value(const char *prefix, const struct option_spec *spec)
{
    g_auto(GStrv) choices = option_split_choices(spec);
    for (char **choice = choices; *choice; choice++)
        print_candidate(prefix, *choice, spec->summary);
    if (strcmp(spec->placeholder, "FILE") == 0)
        puts(":files");
    else if (strcmp(spec->placeholder, "DIR") == 0)
        puts(":folders");
}

static void complete_option_name(const char *prefix, const struct command *command)
{
    for (enum option_id i = 0; i < OPTION_COUNT; i++) {
        g_autofree char *word = g_strconcat("--", option_get_spec(i)->name, nullptr);
        if (option_get_spec(i)->set & command_get_option_sets(command))
            print_candidate(prefix, word, option_get_spec(i)->summary);
    }
}

static bool expects_source(const struct completion_state *state)
{
    if (!state->command)
        return state->positional_count == 0;
    return state->positional_count == 1 || state->command->sources == SOURCES_MANY ||
           (state->positional_count == 2 && state->command->sources == SOURCES_ONE_OR_TWO);
}

static void complete_positional(const char *prefix, const struct completion_state *state)
{
    if (state->positional_count == (state->is_help ? 1 : 0))
        for (const struct command *const *command = COMMANDS; *command; command++)
            print_candidate(prefix, (*command)->name, (*command)->summary);
    if (expects_source(state)) {
        print_candidate(prefix, "tour", "the built-in scene");
        puts(":files");
    }
}

void complete_command_line(char *const *words)
{
    struct completion_state state = {};
    for (; words[1]; words++)
        parse_word(&state, *words);
    if (state.pending_option)
        complete_option_value(*words, state.pending_option);
    else if (**words == '-')
        complete_option_name(*words, state.command);
    else
        complete_positional(*words, &state);
}
