/* Shows the progress of a slow task on one line of standard error, if that is a terminal. */
#pragma once

#include "engine/source/source.h"

struct progress_line {
    bool is_enabled;
    gint64 next_update_us; /* monotonic; nothing is written before this time; 0 between tasks */
    bool is_visible;
};

/* Initializes `progress`, and registers it as the load progress callback of `options`. */
void progress_line_attach(struct progress_line *progress, struct source_options *options);
/* Reports that `fraction`, from 0 to 1, of `task` is complete. Updates are rate-limited, and a fast
 * task shows nothing. */
void progress_line_report(struct progress_line *progress, const char *task, double fraction);
/* Erases the line. */
void progress_line_clear(struct progress_line *progress);
