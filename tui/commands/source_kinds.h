/* The kinds of source to which some options are restricted. */
#pragma once

#include "engine/timeline/timeline.h"
#include "tui/commands/command_options.h"

struct source_kind {
    const char *name; /* the text after "for" in messages */
    unsigned set;
};

/* Terminated by an entry with a null name. */
extern const struct source_kind SOURCE_KINDS[];

/* Adds a warning for each specified option that does not apply to the source of `timeline`. */
void warn_about_ignored_options(struct warnings *warnings, const struct timeline *timeline,
                                const struct command_options *options);
