/* Computes the markers of the timeline bar: the selection's verdict over time, and atom events.
 * Works one frame at a time, from coarse to fine, and restarts when the frames' contents change. */
#pragma once

#include "engine/explain/explanation.h"
#include "engine/query/search/sprite_tracker.h"
#include "engine/timeline/timeline.h"

enum timeline_marker {
    MARKER_VISIBLE = 1,
    MARKER_PARTIAL = 2,
    MARKER_HIDDEN = 4,
    MARKER_VERDICT_MASK = MARKER_VISIBLE | MARKER_PARTIAL | MARKER_HIDDEN,
    MARKER_EVENT = 8,
    MARKER_WINDOW_EXIT = 16, /* an atom started to leave the game window */
    MARKER_KILL = 32,
};

struct timeline_markers;

struct timeline_markers *timeline_markers_create(void);
void timeline_markers_destroy(struct timeline_markers *markers);

/* Sets the range to sample to the frames before `end`. Call it before the other functions whenever
 * an argument, or the timeline's edits or inputs, may have changed. The id of `selection` may be null. */
void timeline_markers_set_target(struct timeline_markers *markers, struct timeline *timeline,
                                 const struct sprite_tracker *selection, int end);
bool timeline_markers_is_done(const struct timeline_markers *markers);
/* Performs one unit of work. The timeline's current frame is unspecified afterwards. */
void timeline_markers_step(struct timeline_markers *markers);
/* Records the already computed `verdict` of `frame`. */
void timeline_markers_record_verdict(struct timeline_markers *markers, int frame, enum verdict_kind verdict);

/* Returns the union of the markers of the frames [first, end). If none of them has a verdict, uses
 * that of the nearest earlier frame that has one. */
unsigned timeline_markers_get_flags(const struct timeline_markers *markers, int first, int end);

/* Seeks toward `frame`, but simulates only a few frames that have not been computed before. */
bool seek_toward_frame(struct timeline *timeline, int frame, GError **error);
