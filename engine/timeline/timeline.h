/* An open source at a selected frame, with the user's edits applied. */
#pragma once

#include "engine/base/autoptr.h"
#include "engine/source/source.h"

struct recorded_edits;
struct recording;
struct timeline;

/* Takes ownership of `source`. */
struct timeline *timeline_create(struct source *source);
/* Opens the source or the recording at `path`, and applies the edits of a recording. */
struct timeline *timeline_open(const char *path, const struct source_options *options, GError **error);
/* Like timeline_open, but ignores the edits of a recording. */
struct timeline *timeline_open_unedited(const char *path, const struct source_options *options, GError **error);
/* Opens another source at `path`, such as a rebuilt game, with the options and the input of
 * `recording`. */
struct timeline *timeline_open_for_replay(const struct recording *recording, const char *path,
                                          const struct source_options *options, GError **error);
void timeline_destroy(struct timeline *timeline);
DEFINE_AUTOPTR(timeline, timeline_destroy)

struct source *timeline_get_source(const struct timeline *timeline);
/* Returns the recording that contains the source, or null. */
struct recording *timeline_get_recording(const struct timeline *timeline);
/* Returns the source's frame count, limited to the length of its recording until the input
 * changes. */
int timeline_get_frame_count(const struct timeline *timeline);
/* Returns the frame count, excluding the last frame of a stream while it may still change. */
int timeline_get_complete_frame_count(const struct timeline *timeline);
/* Returns the last frame at or before `time_ds`, in deciseconds from frame 0. */
int timeline_get_frame_at_time(const struct timeline *timeline, double time_ds);
/* Returns the current world with the edits applied. It, and every composed frame and explanation of
 * it, is valid until the next seek or edit. They become valid again when a seek returns to their
 * frame. */
const struct world *timeline_get_world(const struct timeline *timeline);

/* Returns a counter that increases whenever an edit, an input or new stream data may have changed
 * the current frame. Results derived from the world are valid while it and the frame number are
 * unchanged. */
unsigned timeline_get_generation(const struct timeline *timeline);

/* Seeks to `frame` in either direction. Fails if the source has no such frame. */
bool timeline_seek(struct timeline *timeline, int frame, GError **error);
/* Calls source_ops.limit_view, if the source has it. */
void timeline_limit_view(struct timeline *timeline, bool is_limited);
/* Like timeline_seek, but may stop early: it runs at most `max_new_steps` steps past
 * timeline_get_max_visited_frame. A run of idle frames counts as a few steps. */
bool timeline_seek_toward(struct timeline *timeline, int frame, int max_new_steps, GError **error);
/* Reports each long run of steps to the `on_progress` callback of `options`. Null `options`
 * disables this. */
void timeline_set_progress_callback(struct timeline *timeline, const struct source_options *options);

/* While the source is streaming: reads a few milliseconds' worth of the available input and, with
 * `should_block`, waits if there is none. Invalidates the world, as a seek does. After an error the
 * source keeps its frames and stops streaming. */
bool timeline_read_more(struct timeline *timeline, bool should_block, GError **error);
/* Reads until the source has `frame` and its world is not empty, or until the stream ends. */
bool timeline_wait_for_frame(struct timeline *timeline, int frame, GError **error);

/* Returns the highest frame visited since the inputs before it last changed. */
int timeline_get_max_visited_frame(const struct timeline *timeline);

/* Adds `text` to the source's input log at `frame`, which is at least 1; later entries are
 * retained. Recomputes the current frame if it depends on the entry. */
bool timeline_add_input(struct timeline *timeline, int frame, const char *text, GError **error);
/* Removes the input entries of `frame` and of all later frames. Recomputes the current frame if it
 * depends on them. */
bool timeline_truncate_inputs(struct timeline *timeline, int frame, GError **error);

/* Adds an edit as edits_add does. If it affects the step, the frame is recomputed from frame 0. */
bool timeline_add_edit(struct timeline *timeline, const char *text, GError **error);
/* Like timeline_add_edit for each of the null-terminated `texts`, stopping at the first failure.
 * The frame is recomputed only once. `added_count` receives the number of edits added. */
bool timeline_add_edits(struct timeline *timeline, const char *const *texts, size_t *added_count, GError **error);
/* Removes all but the first `count` edits. */
bool timeline_undo_edits(struct timeline *timeline, size_t count, GError **error);

/* Returns the frame at which the edit at `index` was added. */
int timeline_get_edit_frame(const struct timeline *timeline, size_t index);
/* Replaces all edits with a recording's `edits`. An edit that cannot be applied produces a
 * warning. */
bool timeline_replace_edits(struct timeline *timeline, const struct recorded_edits *edits, GError **error);
/* Returns how many of the leading edits came from timeline_replace_edits. */
size_t timeline_get_recorded_edit_count(const struct timeline *timeline);
