/* Runs the executable $SPRITESCOPE in the current test's temporary directory. */
#pragma once

#include "tests/support/harness.h"

/* `out` and `err` are valid until the next run. */
struct process_result {
    int status; /* -1 if terminated by a signal */
    const char *out, *err;
};

/* Runs the program through the shell, so `arguments` may contain redirections and pipes. */
struct process_result program_run(const char *arguments);
/* Like `program_run`, but inserts `prefix` before the program name, for example "ulimit -t 5;
 * LC_ALL=C". */
struct process_result program_run_with_prefix(const char *prefix, const char *arguments);

/* Writes room.yaml, in which `table` covers `pen` and `hero` has the overlay `hat`. */
void program_write_room_scene(void);
