#include "tui/debugger/input/mouse.h"

#include "tui/debugger/actions/handlers.h"
#include "tui/panes/timeline_bar.h"

static void send_mouse_to_pane(const struct action_context *context, struct pane *pane, struct rect box,
                               struct terminal_event event)
{
    g_autoptr(GError) error = nullptr;
    event.position = (struct point){event.position.x - box.x0 - 1, event.position.y - box.y0 - 1};
    if (!pane->ops->handle_mouse(pane, &event, &error))
        status_line_show(context->status, COLOR_ROLE_DIM, "%s", error->message);
}

static void send_mouse_to_popup(const struct action_context *context, const struct terminal_event *event)
{
    if (event->kind == EVENT_PRESS &&
        !rect_contains_point(context->workspace->popup_box, event->position.x, event->position.y))
        workspace_close_popup(context->workspace);
    else
        send_mouse_to_pane(context, context->workspace->popup, context->workspace->popup_box, *event);
}

static int get_drag_coordinate(const struct action_context *context, const struct mouse_drag *drag,
                               struct point position)
{
    return context->workspace->layout.borders[drag->border].is_vertical ? position.x : position.y;
}

static void begin_border_drag(const struct action_context *context, struct mouse_drag *drag, struct point position)
{
    for (enum pane_id i = 0; i < PANE_COUNT; i++) {
        const struct pane_border *border = &context->workspace->layout.borders[i];
        if (!rect_contains_point(border->box, position.x, position.y))
            continue;
        drag->kind = DRAG_BORDER;
        drag->border = i;
        drag->border_origin = get_drag_coordinate(context, drag, position) + border->offset;
    }
}

static void drag_picture(const struct action_context *context, struct mouse_drag *drag, struct point to)
{
    const struct point cell_size = context->model->camera.cell_size, from = drag->pointer;
    const struct point delta = {cell_size.x * (from.x - to.x), cell_size.y * (from.y - to.y)};
    g_autoptr(GError) error = nullptr;
    struct action_context pan_context = *context;
    pan_context.error = &error;
    if (delta.x || delta.y)
        pan_picture(&pan_context, delta);
    if (error)
        status_line_show(context->status, COLOR_ROLE_BAD, "%s", error->message);
}

/* A drag is delivered to the element on which the button was pressed. */
static void continue_drag(const struct action_context *context, struct mouse_drag *drag,
                          const struct terminal_event *event)
{
    const enum pane_id focus = context->workspace->layout_request.focus;
    if (drag->kind == DRAG_PANE && focus == PANE_SCREEN && event->kind == EVENT_DRAG)
        drag->kind = DRAG_PICTURE;
    if (drag->kind == DRAG_PICTURE)
        drag_picture(context, drag, event->position);
    else if (drag->kind == DRAG_BAR)
        playback_start_seek(context->playback,
                            timeline_bar_get_frame_at(playback_get_bar_end(context->playback),
                                                      context->workspace->timeline_bar_box, event->position.x));
    else if (drag->kind == DRAG_BORDER)
        context->workspace->layout_request.border_offset[drag->border] =
            drag->border_origin - get_drag_coordinate(context, drag, event->position);
    else if (drag->kind == DRAG_PANE)
        send_mouse_to_pane(context, context->workspace->panes[focus], context->workspace->layout.panes[focus], *event);
    drag->pointer = event->position;
    if (event->kind == EVENT_RELEASE)
        drag->kind = DRAG_NONE;
}

static void handle_press(const struct action_context *context, struct mouse_drag *drag,
                         const struct terminal_event *event)
{
    const struct point position = event->position;
    drag->kind =
        rect_contains_point(context->workspace->timeline_bar_box, position.x, position.y) ? DRAG_BAR : DRAG_NONE;
    for (enum pane_id i = 0; i < PANE_COUNT; i++) {
        const struct rect box = context->workspace->layout.panes[i];
        if (rect_contains_point(box, position.x, position.y))
            workspace_focus_pane(context->workspace, i);
        if (rect_contains_point(rect_inflate(box, -1), position.x, position.y))
            drag->kind = DRAG_PANE;
    }
    for (enum pane_id i = 0; i < PANE_COUNT; i++)
        if (rect_contains_point(context->workspace->tabs[i], position.x, position.y))
            workspace_focus_pane(context->workspace, i);
    begin_border_drag(context, drag, position);
    continue_drag(context, drag, event);
}

static void handle_wheel(const struct action_context *context, const struct terminal_event *event)
{
    const struct point position = event->position;
    for (int i = 0; i < PANE_COUNT; i++)
        if (rect_contains_point(context->workspace->layout.panes[i], position.x, position.y))
            send_mouse_to_pane(context, context->workspace->panes[i], context->workspace->layout.panes[i], *event);
    if (rect_contains_point(context->workspace->timeline_bar_box, position.x, position.y))
        action_run_line(context, event->kind == EVENT_WHEEL_UP ? "back" : "step");
}

void mouse_handle_event(const struct action_context *context, struct mouse_drag *drag,
                        const struct terminal_event *event)
{
    if (context->workspace->popup)
        send_mouse_to_popup(context, event);
    else if (event->kind == EVENT_PRESS)
        handle_press(context, drag, event);
    else if (event->kind == EVENT_DRAG || event->kind == EVENT_RELEASE)
        continue_drag(context, drag, event);
    else
        handle_wheel(context, event);
}
