/* Prints errors, warnings about the source, and hints to standard error. */
#pragma once

#include "engine/timeline/timeline.h"
#include "tui/commands/command_options.h"

enum {
    /* The command succeeded, with a result that scripts treat as failure. */
    EXIT_NEGATIVE = 1,
    EXIT_BAD_INPUT = 2,
};

/* Call it after the command has run, because icons are loaded on demand. */
void print_warnings(const struct timeline *timeline, const struct command_options *options);
/* Like print_warnings, but for a command with short output: on a terminal, prints only a count if
 * there are more than a few. */
void print_warnings_briefly(const struct timeline *timeline, const struct command_options *options);
void print_warning_summary(const struct warnings *warnings, const struct command_options *options);
/* On a terminal, suggests a later frame if the command defaulted to frame 0 and play starts
 * later. */
void print_frame_hint(const struct timeline *timeline, const struct command_options *options);
void print_error(const GError *error);
/* Makes a failed allocation print a message and exit with EXIT_BAD_INPUT, instead of aborting in
 * GLib. */
void install_out_of_memory_handler(void);
/* Prints how the current frame of a capture differs from the game's own pixels, if it does. */
void print_frame_difference(const struct timeline *timeline);
