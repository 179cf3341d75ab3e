/* Schedules the computation of the timeline markers, and draws the bar that shows them. */
#include "tui/debugger/playback/playback_private.h"
#include "tui/panes/timeline_bar.h"

enum {
    /* During playback, marker computation stops this long before the next frame. */
    FRAME_MARGIN_MS = 25,
    /* A marker step cannot be interrupted. If steps are slow, they run only while input is idle. */
    SLOW_MARKER_US = 4000,
    IDLE_DELAY_US = 600000,
};

/* Does not simulate a game ahead, or sample a feed's last frame while it may be incomplete. */
static void update_marker_target(struct playback *playback)
{
    struct timeline *timeline = playback->model->timeline;
    const int end = timeline_get_frame_count(timeline) == SOURCE_UNBOUNDED_FRAME_COUNT
                        ? MIN(timeline_get_max_visited_frame(timeline), playback_get_bar_end(playback)) + 1
                        : timeline_get_complete_frame_count(timeline);
    timeline_markers_set_target(playback->markers, timeline, &playback->model->tracker, end);
}

/* Returns 0 if input is already idle. */
static gint64 get_time_until_idle_us(const struct playback *playback, gint64 now_us)
{
    const bool is_slow = playback->marker_cost_us > SLOW_MARKER_US;
    return is_slow ? MAX(playback->last_event_us + IDLE_DELAY_US - now_us, 0) : 0;
}

static void step_markers(struct playback *playback)
{
    const gint64 start_us = g_get_monotonic_time();
    timeline_markers_step(playback->markers);
    playback->marker_cost_us = (3 * playback->marker_cost_us + g_get_monotonic_time() - start_us) / 4;
}

int playback_get_marker_delay_ms(const struct playback *playback)
{
    const gint64 now_us = g_get_monotonic_time();
    if (playback_get_delay_ms(playback, now_us) >= 0 || timeline_markers_is_done(playback->markers))
        return -1;
    return (int)((get_time_until_idle_us(playback, now_us) + 999) / 1000);
}

bool playback_run_marker_slice(struct playback *playback, const struct time_slice *slice)
{
    const gint64 now_us = g_get_monotonic_time();
    const gint64 delay_ms = playback_get_delay_ms(playback, now_us);
    const int frame = view_model_get_frame(playback->model);
    struct time_slice budget = *slice;
    if (delay_ms >= 0)
        budget.deadline_us =
            MIN(budget.deadline_us, now_us + 1000 * (delay_ms - FRAME_MARGIN_MS) - playback->marker_cost_us);
    update_marker_target(playback);
    if (budget.deadline_us <= now_us || timeline_markers_is_done(playback->markers) ||
        (slice->has_input && get_time_until_idle_us(playback, now_us) > 0))
        return false;
    while (!timeline_markers_is_done(playback->markers) && !time_slice_has_ended(&budget))
        step_markers(playback);
    view_model_restore_frame(playback->model, frame);
    return true;
}

struct rect playback_draw_bar(struct playback *playback, struct canvas_view region)
{
    const struct explanation *explanation = view_model_get_explanation(playback->model);
    playback_mark_frame_shown(playback, view_model_get_frame(playback->model));
    update_marker_target(playback);
    if (explanation)
        timeline_markers_record_verdict(playback->markers, view_model_get_frame(playback->model),
                                        explanation->verdict.kind);
    const struct timeline_bar bar = {.model = playback->model,
                                     .markers = playback->markers,
                                     .bookmarks = playback->bookmarks,
                                     .last_frame = playback_get_bar_end(playback),
                                     .direction =
                                         (playback->mode == PLAYBACK_FORWARD) - (playback->mode == PLAYBACK_REVERSE),
                                     .speed = playback->speed,
                                     .is_following = playback->mode == PLAYBACK_FOLLOWING};
    return timeline_bar_draw(&bar, region);
}
