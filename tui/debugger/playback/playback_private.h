/* The state that playback.c, seek_task.c and marker_task.c share. */
#pragma once

#include "engine/query/search/breakpoint_scan.h"
#include "tui/debugger/playback/playback.h"
#include "tui/view_model/timeline_markers.h"

/* A search has either `search` and `condition`, or `scan`. A seek has none of them. */
struct seek_task {
    int start_frame, end_frame;
    gint64 start_us;
    struct watch_condition *condition;
    struct frame_search *search;
    struct breakpoint_scan *scan;
};

struct playback {
    struct view_model *model;
    struct status_line *status;
    enum playback_mode mode;
    bool is_live; /* a game is or was writing the feed */
    double speed;
    gint64 last_tick_us;        /* monotonic; 0 until the first tick of playback */
    double accumulated_time_ds; /* source time elapsed since the visible frame */
    int max_shown_frame;

    GArray *bookmarks;
    GPtrArray *breakpoints;
    struct seek_task *seek_task; /* null unless a seek or search is in progress */
    struct timeline_markers *markers;
    gint64 marker_cost_us; /* moving average of the duration of a marker step */
    gint64 last_event_us;  /* monotonic */
};

/* Frees `task`, which may be null. */
void seek_task_destroy(struct seek_task *task);
/* Pauses at `frame`, and selects the sprite of `condition`. */
void playback_stop_at_frame(struct playback *playback, int frame, const struct watch_condition *condition);
/* Pauses at the frame that `scan` found, and reports the breakpoint. */
void playback_stop_at_breakpoint(struct playback *playback, const struct breakpoint_scan *scan);
