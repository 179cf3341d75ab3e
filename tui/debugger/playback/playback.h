/* Moves through time: timed playback, following a feed, seeks and searches, bookmarks, breakpoints
 * and the markers of the timeline bar. */
#pragma once

#include "tui/debugger/status_line.h"
#include "tui/debugger/time_slice.h"
#include "tui/term/canvas.h"
#include "tui/term/terminal_event.h"
#include "tui/view_model/view_model.h"

struct playback;
struct watch_condition;

enum playback_mode { PLAYBACK_PAUSED, PLAYBACK_FORWARD, PLAYBACK_REVERSE, PLAYBACK_FOLLOWING };

/* `is_live` means that a game is writing the source's feed, which is then followed. */
struct playback *playback_create(struct view_model *model, struct status_line *status, bool is_live);
void playback_destroy(struct playback *playback);
/* Ends any seek and discards the markers. Call it before the frames are replaced. */
void playback_invalidate_frames(struct playback *playback);

enum playback_mode playback_get_mode(const struct playback *playback);
/* Returns true in PLAYBACK_FORWARD and PLAYBACK_REVERSE. */
bool playback_is_playing(const struct playback *playback);
/* Any mode but PLAYBACK_PAUSED ends a seek in progress. */
void playback_set_mode(struct playback *playback, enum playback_mode mode);
void playback_pause(struct playback *playback);
double playback_get_speed(const struct playback *playback);
void playback_set_speed(struct playback *playback, double speed);

/* Returns the last frame or, for an endless source, the highest frame shown so far. */
int playback_get_end_frame(const struct playback *playback);
/* Raises the highest frame shown so far to `frame`. */
void playback_mark_frame_shown(struct playback *playback, int frame);
/* Like playback_get_end_frame, but rounds up for an endless source. */
int playback_get_bar_end(const struct playback *playback);
/* Both return arrays that the caller may modify: ascending int frames, and conditions as text. */
GArray *playback_get_bookmarks(struct playback *playback);
GPtrArray *playback_get_breakpoints(struct playback *playback);

/* Pauses and seeks to `frame`, reporting any failure on the status line. Use playback_start_seek
 * for a frame that may take long to reach. */
bool playback_seek(struct playback *playback, int frame);
/* Reads a slice of a feed's pending data. Returns false if there was none. */
bool playback_read_feed(struct playback *playback);
/* Advances to the frame scheduled for the monotonic time `now_us`, or to a feed's newest frame. */
void playback_tick(struct playback *playback, gint64 now_us);
/* Returns the milliseconds until the next frame, or -1 if none is scheduled. */
int playback_get_delay_ms(const struct playback *playback, gint64 now_us);

/* Each of these three pauses playback and starts a seek task; a short one completes at once. Until
 * it completes, the visible frame is unchanged and the status line shows the progress. `direction`
 * is 1 or -1, and the task takes ownership of `condition`. */
void playback_start_seek(struct playback *playback, int frame);
void playback_start_search(struct playback *playback, struct watch_condition *condition, int direction);
bool playback_start_breakpoint_scan(struct playback *playback, int direction, GError **error);
/* Call it before handling each event. Returns true if `event` was consumed by interrupting a seek
 * task. */
bool playback_handle_event(struct playback *playback, const struct terminal_event *event);

/* Both continue their work until `slice` ends, and return false if none was pending. */
bool playback_run_seek_slice(struct playback *playback, const struct time_slice *slice);
bool playback_run_marker_slice(struct playback *playback, const struct time_slice *slice);
/* Returns the milliseconds until markers can be computed, or -1. */
int playback_get_marker_delay_ms(const struct playback *playback);

/* Draws the timeline bar, and returns its box as timeline_bar_draw does. */
struct rect playback_draw_bar(struct playback *playback, struct canvas_view region);
