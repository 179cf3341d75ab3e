/* Seeks and searches that may take a long time. */
#include "tui/debugger/playback/playback_private.h"

enum {
    FIRST_SLICE_US = 8000,
    /* A key that arrives within this time is type-ahead, intended for after the task. */
    TYPE_AHEAD_US = 150000,
};

static void stop_at_search_hit(struct playback *playback, const struct seek_task *task)
{
    const struct watch_condition *condition = task->condition;
    const struct frame_search_hit *hit = frame_search_get_result(task->search);
    g_autoptr(GString) values = g_string_new(nullptr);
    if (condition->op == COMPARISON_CHANGES) {
        g_string_append(values, ", from ");
        watch_condition_format_value(values, condition, &hit->previous);
        g_string_append(values, " to ");
        watch_condition_format_value(values, condition, &hit->current);
    }
    playback_stop_at_frame(playback, hit->frame, condition);
    status_line_show(playback->status, COLOR_ROLE_DEFAULT, "frame %d: %s%s", hit->frame, condition->text, values->str);
}

static void report_no_match(struct playback *playback, const struct seek_task *task)
{
    if (task->start_frame == task->end_frame)
        status_line_show(playback->status, COLOR_ROLE_DEFAULT, "this is the %s frame",
                         task->end_frame ? "last" : "first");
    else if (task->search)
        status_line_show(playback->status, COLOR_ROLE_DEFAULT, "not found from here to frame %d: %s", task->end_frame,
                         task->condition->text);
    else
        status_line_show(playback->status, COLOR_ROLE_DEFAULT, "no breakpoint triggers from here to frame %d",
                         task->end_frame);
}

static enum search_status advance_task(struct seek_task *task, struct timeline *timeline, GError **error)
{
    if (task->search)
        return frame_search_step(task->search, error);
    if (task->scan)
        return breakpoint_scan_step(task->scan, error);
    if (!seek_toward_frame(timeline, task->end_frame, error))
        return SEARCH_FAILED;
    return timeline_get_world(timeline)->frame == task->end_frame ? SEARCH_FOUND : SEARCH_RUNNING;
}

/* Unless the task completes, the current frame is unspecified until seek_task_yield. */
static void seek_task_step(struct playback *playback)
{
    struct seek_task *task = playback->seek_task;
    g_autoptr(GError) error = nullptr;
    const enum search_status status = advance_task(task, playback->model->timeline, &error);
    if (status == SEARCH_RUNNING)
        return;
    status_line_clear(playback->status);
    if (status != SEARCH_FOUND)
        view_model_restore_frame(playback->model, task->start_frame);
    if (status == SEARCH_FAILED)
        status_line_show(playback->status, COLOR_ROLE_BAD, "%s", error->message);
    else if (status == SEARCH_EXHAUSTED)
        report_no_match(playback, task);
    else if (task->search)
        stop_at_search_hit(playback, task);
    else if (task->scan)
        playback_stop_at_breakpoint(playback, task->scan);
    else if (task->end_frame != task->start_frame)
        view_model_seek(playback->model, task->end_frame, nullptr);
    g_clear_pointer(&playback->seek_task, seek_task_destroy);
}

static double get_progress(const struct seek_task *task, const struct timeline *timeline)
{
    if (task->search)
        return frame_search_get_progress(task->search);
    const int frame = task->scan ? breakpoint_scan_get_frame(task->scan) : timeline_get_max_visited_frame(timeline);
    return task->end_frame == task->start_frame
               ? 1
               : (double)(frame - task->start_frame) / (task->end_frame - task->start_frame);
}

/* If a task is still running, restores the visible frame and reports the progress. */
static void seek_task_yield(struct playback *playback)
{
    const struct seek_task *task = playback->seek_task;
    if (!task)
        return;
    const double progress = get_progress(task, playback->model->timeline);
    view_model_restore_frame(playback->model, task->start_frame);
    status_line_show(playback->status, COLOR_ROLE_ACCENT, "%s frame %d: %d%%; any key cancels",
                     task->search || task->scan ? "searching up to" : "seeking to", task->end_frame,
                     (int)(100 * CLAMP(progress, 0, 1)));
}

bool playback_run_seek_slice(struct playback *playback, const struct time_slice *slice)
{
    if (!playback->seek_task)
        return false;
    while (playback->seek_task && !time_slice_has_ended(slice))
        seek_task_step(playback);
    seek_task_yield(playback);
    return true;
}

static void run_until(struct playback *playback, gint64 deadline_us)
{
    playback_run_seek_slice(playback, &(struct time_slice){.deadline_us = deadline_us});
}

static void seek_task_start(struct playback *playback, struct seek_task task)
{
    playback_pause(playback);
    task.start_frame = view_model_get_frame(playback->model);
    task.start_us = g_get_monotonic_time();
    seek_task_destroy(playback->seek_task);
    playback->seek_task = g_memdup2(&task, sizeof task);
    run_until(playback, task.start_us + FIRST_SLICE_US);
}

void playback_start_seek(struct playback *playback, int frame)
{
    seek_task_start(playback, (struct seek_task){.end_frame = frame});
}

static int get_search_end(const struct playback *playback, int direction)
{
    return direction < 0
               ? 0
               : frame_search_get_default_end(playback->model->timeline, view_model_get_frame(playback->model));
}

void playback_start_search(struct playback *playback, struct watch_condition *condition, int direction)
{
    const int end_frame = get_search_end(playback, direction);
    struct frame_search *search =
        frame_search_create(playback->model->timeline, condition, view_model_get_frame(playback->model), end_frame);
    seek_task_start(playback, (struct seek_task){.end_frame = end_frame, .condition = condition, .search = search});
}

bool playback_start_breakpoint_scan(struct playback *playback, int direction, GError **error)
{
    const int end_frame = get_search_end(playback, direction);
    struct breakpoint_scan *scan = breakpoint_scan_create(playback->model->timeline, playback->breakpoints,
                                                          view_model_get_frame(playback->model), end_frame, error);
    if (scan)
        seek_task_start(playback, (struct seek_task){.end_frame = end_frame, .scan = scan});
    return scan != nullptr;
}

bool playback_handle_event(struct playback *playback, const struct terminal_event *event)
{
    playback->last_event_us = g_get_monotonic_time();
    if (!playback->seek_task || event->kind == EVENT_RELEASE)
        return false;
    const bool is_key = event->kind == EVENT_TEXT || event->kind == EVENT_KEY;
    if (is_key)
        run_until(playback, playback->seek_task->start_us + TYPE_AHEAD_US);
    if (!playback->seek_task)
        return false;
    g_clear_pointer(&playback->seek_task, seek_task_destroy);
    status_line_show(playback->status, COLOR_ROLE_DEFAULT, "interrupted; this is still frame %d",
                     view_model_get_frame(playback->model));
    return is_key;
}
