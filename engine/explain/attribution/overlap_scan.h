/* Intersects many sprites of a subject with the draw calls above or below them, in one scan of each
 * render pass. Testing each sprite against each draw call would take quadratic time when many
 * overlap. */
#pragma once

#include "engine/explain/subject.h"

/* Pixels of the subject in the coordinates of one draw call's target. */
struct placed_mask {
    draw_call_id draw;
    struct mask mask;
    sprite_id sprite; /* the subject's sprite that the pixels come from */
    /* The last group or render source reader on the path that is not part of the subject. */
    sprite_id via;
};

enum scan_direction { SCAN_LATER, SCAN_EARLIER };

struct overlap_scan;

/* Creates a scan of the draw calls that lie in `direction` from the placed masks. Allocates from
 * the arena of `subject`. */
struct overlap_scan *overlap_scan_create(const struct subject *subject, enum scan_direction direction);
void overlap_scan_destroy(struct overlap_scan *scan);
void overlap_scan_add(struct overlap_scan *scan, const struct placed_mask *placed);

/* `subject_pixels` is the union of the placed masks that precede `draw` in the scan direction. */
typedef void overlap_scan_visitor(void *context, draw_call_id draw, const struct sparse_mask *subject_pixels);
/* Visits the draw calls that may intersect the placed masks, nearest first. Call at most once per
 * scan. */
void overlap_scan_run(struct overlap_scan *scan, overlap_scan_visitor *visit, void *context);

/* During a visit, returns the earliest-added placed mask that precedes the draw call and intersects
 * `mask`. `mask` must intersect the visitor's `subject_pixels`. */
const struct placed_mask *overlap_scan_find_first(struct overlap_scan *scan, const struct mask *mask);
