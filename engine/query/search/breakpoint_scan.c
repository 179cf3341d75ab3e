#include "engine/query/search/breakpoint_scan.h"

/* A condition, with its samples of the last odd and the last even frame. */
struct breakpoint_state {
    struct watch_condition *condition;
    int frames[2];
    struct watch_value samples[2];
};

struct breakpoint_scan {
    struct timeline *timeline;
    int frame, end_frame;
    guint breakpoint_count, triggered_index;
    struct breakpoint_state breakpoints[];
};

struct breakpoint_scan *breakpoint_scan_create(struct timeline *timeline, const GPtrArray *expressions, int start_frame,
                                               int end_frame, GError **error)
{
    struct breakpoint_scan *scan = g_malloc0(sizeof *scan + expressions->len * sizeof(struct breakpoint_state));
    *scan = (struct breakpoint_scan){
        .timeline = timeline, .frame = start_frame, .end_frame = end_frame, .breakpoint_count = expressions->len};
    for (guint i = 0; i < expressions->len; i++) {
        struct breakpoint_state *breakpoint = &scan->breakpoints[i];
        breakpoint->frames[0] = breakpoint->frames[1] = -1;
        breakpoint->condition = watch_condition_parse(timeline_get_world(timeline), expressions->pdata[i], error);
        if (!breakpoint->condition) {
            breakpoint_scan_destroy(scan);
            return nullptr;
        }
    }
    return scan;
}

void breakpoint_scan_destroy(struct breakpoint_scan *scan)
{
    for (guint i = 0; scan && i < scan->breakpoint_count; i++)
        watch_condition_destroy(scan->breakpoints[i].condition);
    g_free(scan);
}

static bool sample_frame(struct timeline *timeline, struct breakpoint_state *breakpoint, int frame, GError **error)
{
    if (breakpoint->frames[frame % 2] == frame)
        return true;
    breakpoint->frames[frame % 2] = frame;
    return timeline_seek(timeline, frame, error) &&
           watch_condition_sample(breakpoint->condition, timeline_get_world(timeline), &breakpoint->samples[frame % 2],
                                  error);
}

static enum search_status evaluate_breakpoint(struct breakpoint_scan *scan, struct breakpoint_state *breakpoint,
                                              int previous_frame, GError **error)
{
    const bool is_change = breakpoint->condition->op == COMPARISON_CHANGES;
    const int frame = scan->frame, reference_frame = is_change ? frame - 1 : previous_frame;
    if (reference_frame < 0)
        return SEARCH_RUNNING;
    if (!sample_frame(scan->timeline, breakpoint, reference_frame, error) ||
        !sample_frame(scan->timeline, breakpoint, frame, error))
        return SEARCH_FAILED;
    const struct watch_value *reference = &breakpoint->samples[reference_frame % 2],
                             *current = &breakpoint->samples[frame % 2];
    const bool is_triggered = watch_condition_is_true(breakpoint->condition, reference, current) &&
                              (is_change || !watch_condition_is_true(breakpoint->condition, nullptr, reference));
    return is_triggered ? SEARCH_FOUND : SEARCH_RUNNING;
}

enum search_status breakpoint_scan_step(struct breakpoint_scan *scan, GError **error)
{
    const int previous_frame = scan->frame;
    if (previous_frame == scan->end_frame)
        return SEARCH_EXHAUSTED;
    scan->frame += scan->end_frame > previous_frame ? 1 : -1;
    enum search_status status = SEARCH_RUNNING;
    for (guint i = 0; status == SEARCH_RUNNING && i < scan->breakpoint_count; i++) {
        status = evaluate_breakpoint(scan, &scan->breakpoints[i], previous_frame, error);
        scan->triggered_index = i;
    }
    return status;
}

int breakpoint_scan_get_frame(const struct breakpoint_scan *scan)
{
    return scan->frame;
}

const struct watch_condition *breakpoint_scan_get_result(const struct breakpoint_scan *scan, guint *index)
{
    *index = scan->triggered_index;
    return scan->breakpoints[scan->triggered_index].condition;
}
