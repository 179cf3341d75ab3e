/* Records the debugger's session. A recording contains every frame from 0 to the latest one shown,
 * and all frames of a live feed. */
#pragma once

#include "tui/debugger/status_line.h"
#include "tui/debugger/time_slice.h"
#include "tui/view_model/view_model.h"

struct recording_control;

struct recording_control *recording_control_create(struct view_model *model, struct status_line *status, bool is_live);
/* Closes any file without writing the missing frames. */
void recording_control_destroy(struct recording_control *recording);

/* `options` are those that opened the source. */
bool recording_control_start(struct recording_control *recording, const struct source_options *options,
                             const char *path, bool overwrites, GError **error);
/* Returns null unless a recording is active. */
const char *recording_control_get_path(const struct recording_control *recording);
/* Writes the missing frames, closes the file and reports the result. Returns true if no recording
 * was active. */
bool recording_control_stop(struct recording_control *recording, GError **error);
/* Like recording_control_stop, but also shows an alert. Call it before replacing the source. */
void recording_control_abort(struct recording_control *recording);
/* Call it after reading a feed. Releases the captured text once it is too long to retain. */
void recording_control_limit_capture(struct recording_control *recording);
/* Writes the active recording up to `frame`, and leaves the timeline at that frame. */
bool recording_control_write_up_to(struct recording_control *recording, int frame, GError **error);

/* If a write fails, the next two functions end the recording and show a message. */
/* Writes new edits and input, and the visible frame if it is at most a few frames ahead. */
void recording_control_sync(struct recording_control *recording);
/* Writes missing frames until `slice` ends. Returns false if none was missing. */
bool recording_control_run_slice(struct recording_control *recording, const struct time_slice *slice);
