#include "engine/query/search/frame_search.h"

/* Sources only step forward, so a backward search runs forward through successively earlier
 * windows, each twice as long as the previous one, and uses the last hit in a window. */
enum { INITIAL_WINDOW_FRAMES = 8 };

enum { UNBOUNDED_SEARCH_FRAMES = 36000 };

struct frame_search {
    struct timeline *timeline;
    struct watch_condition *condition;
    int start_frame, end_frame;
    int next_resolve_frame;        /* the next frame in which to try to resolve the sprite's name */
    int window_first, window_last; /* the current window, inclusive */
    int next_frame;
    int evaluated_count;
    bool has_previous, has_hit;
    struct watch_value previous;
    struct frame_search_hit hit;
};

static bool is_backward(const struct frame_search *search)
{
    return search->end_frame < search->start_frame;
}

static void begin_window(struct frame_search *search, int first_frame, int last_frame)
{
    search->window_first = first_frame;
    search->window_last = last_frame;
    search->next_frame = first_frame - (search->condition->op == COMPARISON_CHANGES && first_frame > 0);
    search->has_previous = false;
}

static void begin_window_before(struct frame_search *search, int frame, int64_t length)
{
    begin_window(search, (int)MAX(frame - length, search->end_frame), frame - 1);
}

int frame_search_get_default_end(const struct timeline *timeline, int start_frame)
{
    const int last_frame = timeline_get_frame_count(timeline) - 1;
    return timeline_get_frame_count(timeline) == SOURCE_UNBOUNDED_FRAME_COUNT
               ? start_frame + MIN(UNBOUNDED_SEARCH_FRAMES, last_frame - start_frame)
               : last_frame;
}

struct frame_search *frame_search_create(struct timeline *timeline, struct watch_condition *condition, int start_frame,
                                         int end_frame)
{
    struct frame_search *search = g_new(struct frame_search, 1);
    *search = (struct frame_search){
        .timeline = timeline, .condition = condition, .start_frame = start_frame, .end_frame = end_frame};
    if (is_backward(search))
        begin_window_before(search, start_frame, INITIAL_WINDOW_FRAMES);
    else
        begin_window(search, start_frame + 1, end_frame);
    if (condition->sprite.name)
        sprite_tracker_resolve(&condition->sprite, timeline_get_world(timeline), nullptr);
    return search;
}

void frame_search_destroy(struct frame_search *search)
{
    g_free(search);
}

/* Tries to resolve the condition's sprite name in one more frame, and fails if no frame has it.
 * Without this check a misspelled name would satisfy "is hidden". */
static enum search_status resolve_sprite(struct frame_search *search, GError **error)
{
    const bool is_last_frame = search->next_resolve_frame == MAX(search->start_frame, search->end_frame);
    if (!timeline_seek(search->timeline, search->next_resolve_frame++, error))
        return SEARCH_FAILED;
    const bool is_resolved = sprite_tracker_resolve(&search->condition->sprite, timeline_get_world(search->timeline),
                                                    is_last_frame ? error : nullptr);
    return is_resolved || !is_last_frame ? SEARCH_RUNNING : SEARCH_FAILED;
}

static bool evaluate_next_frame(struct frame_search *search, GError **error)
{
    const int frame = search->next_frame++;
    struct watch_value current;
    if (!timeline_seek(search->timeline, frame, error) ||
        !watch_condition_sample(search->condition, timeline_get_world(search->timeline), &current, error))
        return false;
    search->evaluated_count += frame >= search->window_first;
    if (frame >= search->window_first &&
        watch_condition_is_true(search->condition, search->has_previous ? &search->previous : nullptr, &current)) {
        search->has_hit = true;
        search->hit = (struct frame_search_hit){frame, search->previous, current};
    }
    search->previous = current;
    search->has_previous = true;
    return true;
}

enum search_status frame_search_step(struct frame_search *search, GError **error)
{
    if (search->condition->sprite.name && !search->condition->sprite.id)
        return resolve_sprite(search, error);
    const bool is_window_done = search->next_frame > search->window_last;
    if (search->has_hit && (is_window_done || !is_backward(search)))
        return timeline_seek(search->timeline, search->hit.frame, error) ? SEARCH_FOUND : SEARCH_FAILED;
    if (is_window_done && (!is_backward(search) || search->window_first == search->end_frame))
        return SEARCH_EXHAUSTED;
    if (is_window_done)
        begin_window_before(search, search->window_first,
                            2 * (int64_t)(search->window_last - search->window_first + 1));
    return evaluate_next_frame(search, error) ? SEARCH_RUNNING : SEARCH_FAILED;
}

double frame_search_get_progress(const struct frame_search *search)
{
    return search->end_frame == search->start_frame
               ? 1
               : (double)search->evaluated_count / ABS(search->end_frame - search->start_frame);
}

const struct frame_search_hit *frame_search_get_result(const struct frame_search *search)
{
    return &search->hit;
}
