/* Parses the command line, driven by one table of options. */
#pragma once

#include "engine/explain/composed_frame.h"
#include "engine/source/source.h"
#include "tui/commands/progress_line.h"

/* A command accepts the options of a subset of these sets, and of all sets in source_options.h. */
enum {
    OPTIONS_DIFF = 1 << 15,
    OPTIONS_BATCH = 1 << 16, /* every command */
    OPTIONS_DEBUGGER = 1 << 17,
    OPTIONS_WHY = 1 << 18,
    OPTIONS_LIST = 1 << 19,
    OPTIONS_OUTPUT = 1 << 20,
    OPTIONS_FORCE = 1 << 21,
    OPTIONS_RENDER = 1 << 22,
    OPTIONS_FIND = 1 << 23,
    OPTIONS_RANGE = 1 << 24,
    OPTIONS_RECORD = 1 << 25,
    OPTIONS_REPLAY = 1 << 26,
    OPTIONS_CHECK = 1 << 27,
    OPTIONS_RUN_COMMAND = 1 << 28,
    OPTIONS_CAPTURE = 1 << 30,
    OPTIONS_REPORT = 1 << 29, /* check and diff */
};

/* In --help order. */
enum option_id {
    OPTION_AGAINST,
    OPTION_PATCH,
    OPTION_FIX,
    OPTION_ALL,
    OPTION_OUTPUT,
    OPTION_FORCE,
    OPTION_SCREEN,
    OPTION_SCALE,
    OPTION_ANIMATE,
    OPTION_BACK,
    OPTION_TO,
    OPTION_FRAMES,
    OPTION_COMPILE_ONLY,
    OPTION_SAVE_FILES,
    OPTION_VERIFY,
    OPTION_COMPARE,
    OPTION_REVISION,
    OPTION_RULES,
    OPTION_TIES,
    OPTION_TYPES,
    OPTION_BASELINE,
    OPTION_WRITE_BASELINE,
    OPTION_FAIL_ON,
    OPTION_FORMAT,
    OPTION_SELECT,
    OPTION_GRAPHICS,
    OPTION_JSON,
    OPTION_WARNINGS,
    OPTION_FRAME,
    OPTION_AT,
    OPTION_SET,
    OPTION_HIDE,
    OPTION_PRESET,
    OPTION_FIRST_SOURCE, /* the first row of SOURCE_OPTION_SPECS */
    OPTION_COLOR = OPTION_FIRST_SOURCE + SOURCE_OPTION_COUNT,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT,
};

const struct option_spec *option_get_spec(enum option_id option);

/* Returns the accepted values of `spec` as an array, which may be empty. Free with g_strfreev. */
char **option_split_choices(const struct option_spec *spec);

struct command_options {
    char **positional_arguments; /* null-terminated */
    gboolean flags[OPTION_COUNT];
    char **values[OPTION_COUNT]; /* every value of each option, null-terminated; or null */

    int frame, to_frame, frame_count, scale;
    int fix_number; /* 0 if it is not specified */
    double time_ds; /* the value of --at, in deciseconds */
    enum screen_kind screen;
    /* Starts at the source's initial frame, unless a frame is specified. */
    bool uses_initial_frame;
    bool is_debugger;
    bool uses_preset_as_rules; /* --preset selects ignore rules, and hides nothing */
    GString *macro_overrides;  /* the values of --set that name no sprite, as lines; or null */
    struct source_options source;
    struct progress_line progress;
};

/* Parses `arguments` into `options`. Call options_release afterwards, even on failure. */
bool options_parse(struct command_options *options, char **arguments, GError **error);
void options_release(struct command_options *options);

bool options_has(const struct command_options *options, enum option_id option);
/* Returns the last value specified for `option`, or null. */
const char *options_get_value(const struct command_options *options, enum option_id option);

/* Parses between `min_count` and `max_count` comma-separated integers into `numbers`. Returns their
 * count, or 0 on failure. */
int parse_numbers(const char *text, int min_count, int max_count, int *numbers);

/* Sets `error` to a command-line error, whose G_OPTION_ERROR domain distinguishes it from engine
 * errors. Returns false. */
bool set_usage_error(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
