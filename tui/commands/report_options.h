/* The options and output that `check` and `diff` share. */
#pragma once

#include "engine/query/check/ignore_rules.h"
#include "tui/commands/command.h"

enum report_format { FORMAT_TEXT, FORMAT_JSON, FORMAT_GITHUB };

/* Stores in `format` what --format and --json select. Fails if they conflict. */
bool read_report_format(const struct command_context *context, enum report_format *format, GError **error);
/* Returns the rules of --preset, and of --rules or else the file nearest to `source_path`. If
 * `source_path` is null, reads only the rules that the command line names. */
struct check_rules *read_ignore_rule_options(const struct command_options *options, const char *source_path,
                                             GError **error);
/* Appends `entries`, which are strings of complete printable lines, to the job summary that $GITHUB_STEP_SUMMARY
 * names, since GitHub shows only 10 annotations of each severity. Entries past its size limit are only counted. */
bool step_summary_append(const char *command_name, const GPtrArray *entries, GError **error);
/* Returns whether `options` name a map of a project, or a tile or an atom of one. */
bool options_select_one_map(const struct command_options *options);
