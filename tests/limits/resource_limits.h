/* Runs the real program under memory and CPU time limits, on input that exceeds one of its
 * limits. */
#pragma once

#include "tests/commands/program.h"

#define DOT_ICON "icons: {d: {size: [8, 8], fill: red}}\n"
#define ONE_TILE_MAP "\"a\" = (/turf,/area)\n(1,1,1) = {\"\na\n\"}\n"

/* Returns whether the program was built with AddressSanitizer, in which case its memory is not
 * limited. */
bool is_sanitized(void);
struct process_result run_with_memory_limit(int megabytes, const char *arguments);

/* Checks that the program exits with status 2 and that its standard error matches `pattern`. */
void check_command_fails(int megabytes, const char *arguments, const char *pattern);
/* Like check_command_fails, but writes `text` to the file `name` and runs `list` on it. */
void check_file_rejected(const char *name, const char *text, const char *pattern);

/* Returns `prefix`, `count` copies of `pattern_text`, and `suffix`. In each copy, $ is replaced by
 * its index and ^ by its index plus one. The result is valid until the next call. */
const char *repeat_text(const char *prefix, const char *pattern_text, int count, const char *suffix);
