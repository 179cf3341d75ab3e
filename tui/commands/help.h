/* Generates --help from the tables of commands and options. */
#pragma once

#include "tui/commands/command.h"

/* Returns the synopsis of `command`, such as "why SOURCE SPRITE". Free with g_free. */
char *help_format_usage(const struct command *command);
/* Prints the help of `command`, or of the program if `command` is null. */
void help_print(struct command_output *output, const struct command *command);
