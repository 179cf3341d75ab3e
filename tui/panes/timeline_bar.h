/* The line that shows the current source and frame, and markers for events over time. */
#pragma once

#include "tui/term/canvas.h"
#include "tui/view_model/timeline_markers.h"
#include "tui/view_model/view_model.h"

struct timeline_bar {
    const struct view_model *model;
    const struct timeline_markers *markers;
    const GArray *bookmarks; /* int frame numbers */
    int last_frame;          /* the frame at the right end of the bar */
    int direction;           /* of playback: 1 or -1, or 0 while paused */
    double speed;
    bool is_following;
};

/* Returns the box of the bar on the canvas, which is empty if there is no bar. For a single-frame
 * source, the empty box is at the end of the text. */
struct rect timeline_bar_draw(const struct timeline_bar *state, struct canvas_view region);
/* Returns the frame at canvas `column`, which may be beyond either end of `bar`. */
int timeline_bar_get_frame_at(int last_frame, struct rect bar, int column);
