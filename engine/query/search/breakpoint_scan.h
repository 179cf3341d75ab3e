/* Scans a range of frames until a breakpoint triggers. */
#pragma once

#include "engine/query/search/frame_search.h"

struct breakpoint_scan;

/* Scans from `start_frame` (exclusive) to `end_frame` (inclusive), in either direction. A `changes`
 * condition triggers in every frame where it is true; any other triggers on a false-to-true edge.
 * Borrows `timeline`. Returns null and sets `error` if one of `expressions` does not parse. */
struct breakpoint_scan *breakpoint_scan_create(struct timeline *timeline, const GPtrArray *expressions, int start_frame,
                                               int end_frame, GError **error);
void breakpoint_scan_destroy(struct breakpoint_scan *scan);

/* Evaluates the next frame. The timeline's current frame is unspecified afterwards. */
enum search_status breakpoint_scan_step(struct breakpoint_scan *scan, GError **error);
/* Returns the last frame evaluated. */
int breakpoint_scan_get_frame(const struct breakpoint_scan *scan);
/* After SEARCH_FOUND, returns the first condition that triggered, and sets `index` to its index in
 * `expressions`. */
const struct watch_condition *breakpoint_scan_get_result(const struct breakpoint_scan *scan, guint *index);
