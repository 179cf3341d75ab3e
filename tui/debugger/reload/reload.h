/* Replaces the current source with another one, or with its current version on disk. */
#pragma once

#include "tui/debugger/status_line.h"
#include "tui/view_model/view_model.h"

struct reloader;

struct reload_listener {
    /* Called while the old timeline is still the view model's. */
    void (*before_replace)(void *context);
    /* Called when a reload ends; `error` is null on success. */
    void (*after_reload)(void *context, const GError *error);
    void *context;
};

/* Copies `options`, which opened the source. The source is never reloaded if `is_live`. */
struct reloader *reloader_create(struct view_model *model, struct status_line *status,
                                 const struct source_options *options, bool is_live, struct reload_listener listener);
/* Also destroys any timeline that it opened, so destroy the view model first. */
void reloader_destroy(struct reloader *reloader);

/* Returns the options with which the source is reopened. */
const struct source_options *reloader_get_options(const struct reloader *reloader);
/* Copies `options`, and makes a reload in progress restart. */
void reloader_set_options(struct reloader *reloader, const struct source_options *options);

/* Opens another level or map of the same project. Drops the edits whose sprites do not exist there. Clears the
 * label of the current task once the source can no longer remain the old one. */
bool reloader_open_in_project(struct reloader *reloader, const char *path, struct source_options options,
                              GError **error);
/* Starts a reload. The old source stays in use until reloader_run_slice finds the new one ready,
 * and permanently if the reload fails. Preserves the frame, the selection, the camera, the inputs
 * and the edits. */
void reloader_begin(struct reloader *reloader);
/* Abandons the reload. Returns false if none is in progress. */
bool reloader_cancel(struct reloader *reloader);
/* Returns the progress of the reload, or -1 if none is in progress. */
int reloader_get_percent(const struct reloader *reloader);

/* Watches files, reloads after they are saved, and reports the result. Returns false if there was
 * nothing to do at the monotonic time `now_us`. */
bool reloader_run_slice(struct reloader *reloader, gint64 now_us);
/* Returns the milliseconds until the next slice, or -1 to wait until reloader_get_fd is readable.
 */
int reloader_get_delay_ms(const struct reloader *reloader, gint64 now_us);
/* Returns -1 while no file is watched. */
int reloader_get_fd(const struct reloader *reloader);
