/* The batch commands. Each is a struct command, defined in its own file. */
#pragma once

#include "engine/explain/explanation.h"
#include "engine/source/output_guard.h"
#include "engine/timeline/timeline.h"
#include "tui/commands/command_output.h"
#include "tui/commands/diagnostics.h"
#include "tui/commands/open_source.h"

/* The inputs of a command, including the source at the requested frame with the edits applied. */
struct command_context {
    const struct command_options *options;
    const char *argument; /* the argument after SOURCE, if the command accepts one */
    /* Null for SOURCES_MANY and SOURCES_PROJECT, which open their own sources. */
    struct timeline *timeline;
    /* Every SOURCE, for a command that accepts several; null-terminated. */
    char *const *sources;
    struct command_output *output;
    struct progress_line *progress;
    int *exit_status; /* used unless the command fails */
};

enum source_count {
    SOURCES_ONE,
    SOURCES_ONE_OR_TWO, /* the first is opened for the command */
    SOURCES_MANY,
    SOURCES_PROJECT, /* one, which is not opened */
};

struct command {
    const char *name;
    const char *argument;           /* the argument's placeholder, or null */
    const char *source_placeholder; /* replaces SOURCE in the usage; may be null */
    const char *summary;
    const char *details;       /* for --help: complete lines, with an example */
    unsigned options;          /* OPTIONS_ bits, in addition to the common and batch sets */
    enum source_count sources; /* a command with several sources accepts no argument */
    enum open_mode open_mode;
    bool opens_sources; /* no source is opened for it, even if `sources` says so */
    bool (*run)(const struct command_context *context, GError **error);
};

extern const struct command WHY_COMMAND, LIST_COMMAND, TRACE_COMMAND, GROUPS_COMMAND, WINDOWS_COMMAND, PIXEL_COMMAND,
    SHOW_COMMAND, RENDER_COMMAND, RECORD_COMMAND, REPLAY_COMMAND, FIND_COMMAND, DIFF_COMMAND, CHECK_COMMAND,
    EXPORT_COMMAND, TYPES_COMMAND, RUN_COMMAND, CAPTURE_COMMAND, DISASSEMBLE_COMMAND;

/* In --help order; null-terminated. */
extern const struct command *const COMMANDS[];

/* Returns the command called `name`, or null. */
const struct command *command_find(const char *name);
/* Returns the OPTIONS_ bits that `command` accepts. A null `command` means the debugger. */
unsigned command_get_option_sets(const struct command *command);

/* Raises the exit status to at least `status`. */
void command_raise_exit_status(const struct command_context *context, int status);

/* Rejects "-", what output_guard_check_path rejects, and a `path` with the extension of another
 * format. `format` is that of a PNG file or an export. */
bool command_check_output_path(const struct command_context *context, const char *path, enum output_format format,
                               GError **error);

bool command_is_json(const struct command_context *context);
/* Returns the explanation of the sprite that the command's argument names. */
struct explanation *command_explain_argument(const struct command_context *context, GError **error);
