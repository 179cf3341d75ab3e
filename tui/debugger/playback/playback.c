#include "tui/debugger/playback/playback_private.h"
#include "tui/view_model/selection_diff.h"

#include <math.h>
#include <poll.h>

enum {
    US_PER_DECISECOND = 100000,
    MIN_FRAME_INTERVAL_US = 16000,
    /* Playback does not catch up on longer gaps, such as a suspension. */
    MAX_CATCH_UP_US = 500000,
    BREAKPOINT_SLICE_US = 10000,
    MIN_ENDLESS_BAR_FRAMES = 100,
    READ_SLICE_US = 6000,
    MAX_NEW_FRAMES = 256, /* of a feed, computed between two input polls */
};

static const struct source *get_source(const struct playback *playback)
{
    return timeline_get_source(playback->model->timeline);
}

void seek_task_destroy(struct seek_task *task)
{
    if (!task)
        return;
    g_clear_pointer(&task->search, frame_search_destroy);
    watch_condition_destroy(task->condition);
    breakpoint_scan_destroy(task->scan);
    g_free(task);
}

struct playback *playback_create(struct view_model *model, struct status_line *status, bool is_live)
{
    struct playback *playback = g_new(struct playback, 1);
    *playback = (struct playback){.model = model,
                                  .status = status,
                                  .mode = is_live ? PLAYBACK_FOLLOWING : PLAYBACK_PAUSED,
                                  .is_live = is_live,
                                  .speed = 1,
                                  .bookmarks = g_array_new(FALSE, FALSE, sizeof(int)),
                                  .breakpoints = g_ptr_array_new_with_free_func(g_free),
                                  .markers = timeline_markers_create()};
    return playback;
}

void playback_destroy(struct playback *playback)
{
    seek_task_destroy(playback->seek_task);
    timeline_markers_destroy(playback->markers);
    g_ptr_array_unref(playback->breakpoints);
    g_array_unref(playback->bookmarks);
    g_free(playback);
}

void playback_invalidate_frames(struct playback *playback)
{
    g_clear_pointer(&playback->seek_task, seek_task_destroy);
    timeline_markers_destroy(playback->markers);
    playback->markers = timeline_markers_create();
}

enum playback_mode playback_get_mode(const struct playback *playback)
{
    return playback->mode;
}

bool playback_is_playing(const struct playback *playback)
{
    return playback->mode == PLAYBACK_FORWARD || playback->mode == PLAYBACK_REVERSE;
}

static int get_direction(const struct playback *playback)
{
    return playback->mode == PLAYBACK_REVERSE ? -1 : 1;
}

void playback_set_mode(struct playback *playback, enum playback_mode mode)
{
    playback->mode = mode;
    playback->last_tick_us = 0;
    if (mode != PLAYBACK_PAUSED)
        g_clear_pointer(&playback->seek_task, seek_task_destroy);
}

void playback_pause(struct playback *playback)
{
    playback->mode = PLAYBACK_PAUSED;
}

double playback_get_speed(const struct playback *playback)
{
    return playback->speed;
}

void playback_set_speed(struct playback *playback, double speed)
{
    playback->speed = speed;
}

GArray *playback_get_bookmarks(struct playback *playback)
{
    return playback->bookmarks;
}

GPtrArray *playback_get_breakpoints(struct playback *playback)
{
    return playback->breakpoints;
}

void playback_mark_frame_shown(struct playback *playback, int frame)
{
    playback->max_shown_frame = MAX(playback->max_shown_frame, frame);
}

int playback_get_end_frame(const struct playback *playback)
{
    return timeline_get_frame_count(playback->model->timeline) == SOURCE_UNBOUNDED_FRAME_COUNT
               ? playback->max_shown_frame
               : view_model_get_last_frame(playback->model);
}

int playback_get_bar_end(const struct playback *playback)
{
    if (timeline_get_frame_count(playback->model->timeline) != SOURCE_UNBOUNDED_FRAME_COUNT)
        return view_model_get_last_frame(playback->model);
    int64_t end = MIN_ENDLESS_BAR_FRAMES;
    while (end < MAX(playback->max_shown_frame, view_model_get_frame(playback->model)))
        end *= 2;
    return (int)MIN(end, view_model_get_last_frame(playback->model));
}

static bool show_frame(struct playback *playback, int frame)
{
    g_autoptr(GError) error = nullptr;
    if (frame == view_model_get_frame(playback->model) || view_model_seek(playback->model, frame, &error))
        return true;
    playback_pause(playback);
    status_line_show(playback->status, COLOR_ROLE_BAD, "%s", error->message);
    return false;
}

bool playback_seek(struct playback *playback, int frame)
{
    playback_pause(playback);
    return show_frame(playback, frame);
}

void playback_stop_at_frame(struct playback *playback, int frame, const struct watch_condition *condition)
{
    struct view_model *model = playback->model;
    playback_pause(playback);
    if (condition->sprite.id)
        view_model_select_tracked(model, &condition->sprite);
    selection_diff_seek(model, frame);
}

void playback_stop_at_breakpoint(struct playback *playback, const struct breakpoint_scan *scan)
{
    guint index;
    const struct watch_condition *condition = breakpoint_scan_get_result(scan, &index);
    playback_stop_at_frame(playback, breakpoint_scan_get_frame(scan), condition);
    status_line_show(playback->status, COLOR_ROLE_WARNING, "frame %d: breakpoint %u, %s",
                     breakpoint_scan_get_frame(scan), index + 1, condition->text);
}

static void advance_with_breakpoints(struct playback *playback, int frame)
{
    const gint64 deadline_us = g_get_monotonic_time() + BREAKPOINT_SLICE_US;
    g_autoptr(GError) error = nullptr;
    struct breakpoint_scan *scan = breakpoint_scan_create(playback->model->timeline, playback->breakpoints,
                                                          view_model_get_frame(playback->model), frame, &error);
    enum search_status status = scan ? breakpoint_scan_step(scan, &error) : SEARCH_FAILED;
    while (status == SEARCH_RUNNING && g_get_monotonic_time() < deadline_us)
        status = breakpoint_scan_step(scan, &error);
    if (status == SEARCH_FOUND)
        playback_stop_at_breakpoint(playback, scan);
    else if (status != SEARCH_FAILED)
        view_model_seek(playback->model, breakpoint_scan_get_frame(scan), &error);
    if (error) {
        playback_pause(playback);
        status_line_show(playback->status, COLOR_ROLE_BAD, "%s", error->message);
    }
    breakpoint_scan_destroy(scan);
}

/* Breakpoints are evaluated in every frame, so this may stop short of `frame`. */
static void advance_to_frame(struct playback *playback, int frame)
{
    if (playback->breakpoints->len > 0 && frame != view_model_get_frame(playback->model))
        advance_with_breakpoints(playback, frame);
    else
        show_frame(playback, frame);
}

/* Returns true if `source` knows the time of every frame. Other sources know only the current
 * frame's duration. */
static bool has_frame_timestamps(const struct source *source)
{
    return source->ops->seek && source->ops->get_frame_at_time;
}

static void play_by_timestamps(struct playback *playback)
{
    const struct timeline *timeline = playback->model->timeline;
    const double time_ds =
        timeline_get_world(timeline)->time_ds + get_direction(playback) * playback->accumulated_time_ds;
    const int from = view_model_get_frame(playback->model);
    const int clock_frame = timeline_get_frame_at_time(playback->model->timeline, MAX(time_ds, 0));
    const int target_frame = get_direction(playback) > 0 ? MAX(clock_frame, from)
                             : time_ds < 0               ? 0
                                                         : MIN(clock_frame, from);
    advance_to_frame(playback, target_frame);
    const bool reached_target = view_model_get_frame(playback->model) == target_frame;
    playback->accumulated_time_ds =
        reached_target ? get_direction(playback) * (time_ds - timeline_get_world(timeline)->time_ds) : 0;
}

static void play_by_frames(struct playback *playback)
{
    const double frame_time_ds = get_source(playback)->frame_duration_ds;
    const double count = floor(playback->accumulated_time_ds / frame_time_ds + 1e-6);
    const double target_frame = view_model_get_frame(playback->model) + get_direction(playback) * count;
    playback->accumulated_time_ds -= count * frame_time_ds;
    advance_to_frame(playback, (int)CLAMP(target_frame, 0, view_model_get_last_frame(playback->model)));
}

static double get_elapsed_ds(const struct playback *playback, gint64 now_us)
{
    return (double)(now_us - playback->last_tick_us) * playback->speed / US_PER_DECISECOND;
}

/* Playback that reaches the end of a live feed continues by following it. */
static void stop_at_end(struct playback *playback)
{
    const bool is_forward = get_direction(playback) > 0;
    if (view_model_get_frame(playback->model) != (is_forward ? view_model_get_last_frame(playback->model) : 0))
        return;
    playback->mode = is_forward && source_is_streaming(get_source(playback)) ? PLAYBACK_FOLLOWING : PLAYBACK_PAUSED;
}

static void report_feed_end(struct playback *playback, const GError *error)
{
    const struct source *source = get_source(playback);
    if (error) {
        playback->status->alert = "BAD FEED";
        warnings_add(source->warnings, "bad feeds", (struct source_location){}, "%s", error->message);
        status_line_show(playback->status, COLOR_ROLE_BAD, "%s", error->message);
    } else if (playback->is_live) {
        status_line_show(playback->status, COLOR_ROLE_WARNING, "the feed has ended, at frame %d",
                         source->frame_count - 1);
    }
}

static bool has_pending_data(const struct playback *playback)
{
    return poll(&(struct pollfd){source_get_poll_fd(get_source(playback)), POLLIN, 0}, 1, 0) > 0;
}

bool playback_read_feed(struct playback *playback)
{
    if (!has_pending_data(playback))
        return false;
    const gint64 deadline_us = g_get_monotonic_time() + READ_SLICE_US;
    g_autoptr(GError) error = nullptr;
    while (timeline_read_more(playback->model->timeline, false, &error) && g_get_monotonic_time() < deadline_us &&
           has_pending_data(playback))
        continue;
    if (!source_is_streaming(get_source(playback)))
        report_feed_end(playback, error);
    return true;
}

static void follow_feed(struct playback *playback)
{
    const int last = view_model_get_last_frame(playback->model);
    const int visited = timeline_get_max_visited_frame(playback->model->timeline);
    advance_to_frame(playback, visited + MIN(last - visited, MAX_NEW_FRAMES));
    if (!source_is_streaming(get_source(playback)) && view_model_get_frame(playback->model) == last)
        playback_pause(playback);
}

void playback_tick(struct playback *playback, gint64 now_us)
{
    const struct source *source = get_source(playback);
    if (playback->mode == PLAYBACK_FOLLOWING)
        follow_feed(playback);
    if (!playback_is_playing(playback) || playback_get_delay_ms(playback, now_us) > 0)
        return;
    const double max_elapsed_ds = source->frame_duration_ds + playback->speed * MAX_CATCH_UP_US / US_PER_DECISECOND;
    playback->accumulated_time_ds =
        playback->last_tick_us == 0
            ? source->frame_duration_ds
            : playback->accumulated_time_ds + MIN(get_elapsed_ds(playback, now_us), max_elapsed_ds);
    playback->last_tick_us = now_us;
    if (has_frame_timestamps(source))
        play_by_timestamps(playback);
    else
        play_by_frames(playback);
    if (playback_is_playing(playback))
        stop_at_end(playback);
}

int playback_get_delay_ms(const struct playback *playback, gint64 now_us)
{
    const struct source *source = get_source(playback);
    if (playback->mode == PLAYBACK_FOLLOWING &&
        view_model_get_frame(playback->model) < view_model_get_last_frame(playback->model))
        return 0;
    if (!playback_is_playing(playback) || playback->last_tick_us == 0)
        return playback_is_playing(playback) ? 0 : -1;
    const double remaining_ds =
        source->frame_duration_ds - (has_frame_timestamps(source) ? 0 : playback->accumulated_time_ds);
    const double interval_us = MAX(remaining_ds / playback->speed * US_PER_DECISECOND, MIN_FRAME_INTERVAL_US);
    return (int)CLAMP(ceil((interval_us - (double)(now_us - playback->last_tick_us)) / 1000 - 1e-6), 0, INT_MAX);
}
