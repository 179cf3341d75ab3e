/* Dispatches mouse events to the panes, their borders and the timeline bar. */
#pragma once

#include "tui/debugger/actions/actions.h"

/* Initialize to zero. */
struct mouse_drag {
    enum { DRAG_NONE, DRAG_PANE, DRAG_PICTURE, DRAG_BAR, DRAG_BORDER } kind;
    struct point pointer; /* the last position with the button pressed */
    enum pane_id border;  /* valid during DRAG_BORDER */
    int border_origin;    /* the pointer coordinate at which the border offset is 0 */
};

void mouse_handle_event(const struct action_context *context, struct mouse_drag *drag,
                        const struct terminal_event *event);
