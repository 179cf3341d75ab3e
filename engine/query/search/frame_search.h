/* Searches for a frame in which a condition is true, one frame per call, so that the caller can
 * show progress and cancel. Each step seeks the timeline, and the caller may seek it elsewhere
 * between steps. */
#pragma once

#include "engine/query/search/watch_condition.h"
#include "engine/timeline/timeline.h"

enum search_status { SEARCH_RUNNING, SEARCH_FOUND, SEARCH_EXHAUSTED, SEARCH_FAILED };

struct frame_search;

/* Returns the default end of a forward search from `start_frame`: the source's last frame or, if
 * the source is unbounded, one hour of frames later. */
int frame_search_get_default_end(const struct timeline *timeline, int start_frame);

/* Searches for the frame nearest to `start_frame` (exclusive) in which `condition` is true, up to
 * `end_frame` (inclusive), which must be a frame of the source. Searches backward if `end_frame` is
 * lower. In either direction the cost is proportional to the distance. Borrows `timeline` and
 * `condition`. */
struct frame_search *frame_search_create(struct timeline *timeline, struct watch_condition *condition, int start_frame,
                                         int end_frame);
void frame_search_destroy(struct frame_search *search);

/* Evaluates one frame. Fails if no frame up to the later of `start_frame` and `end_frame` contains
 * the sprite. On SEARCH_FOUND the timeline is at the frame that was found. */
enum search_status frame_search_step(struct frame_search *search, GError **error);
/* Returns the fraction of the range that has been searched, from 0 to 1. */
double frame_search_get_progress(const struct frame_search *search);

struct frame_search_hit {
    int frame;
    struct watch_value previous, current; /* `previous` is set only for COMPARISON_CHANGES */
};

/* Returns the hit. Valid only after SEARCH_FOUND. */
const struct frame_search_hit *frame_search_get_result(const struct frame_search *search);
