#include "engine/timeline/timeline.h"

#include "engine/base/limits.h"
#include "engine/base/task.h"
#include "engine/sim/sim.h"
#include "engine/timeline/checkpoints.h"
#include "engine/timeline/recording/recorded_options.h"
#include "engine/timeline/recording/recording.h"
#include "engine/world/hud_border.h"

#include <poll.h>

enum {
    CHECKPOINT_BUDGET_BYTES = 160 << 20,
    /* A backward seek of at most this many frames is likely to be followed by another. */
    BACK_STEP_FRAMES = 16,
    /* Checking for idle frames costs about one step, so it is done at this interval. */
    STEPS_BETWEEN_IDLE_SKIPS = 32,
    STEPS_BETWEEN_REPORTS = 1024,
    /* How long a feed must be idle before its last frame is considered complete. */
    FEED_IDLE_TIMEOUT_MS = 50,
};

struct timeline {
    struct source *source;
    struct recording *recording; /* owns `source`; may be null */
    int max_frame_count;
    bool has_one_line_per_frame; /* so the last frame of the stream is already complete */
    struct checkpoints *checkpoints;
    struct world edited;
    /* The table that `edited` uses whenever it has one; may be null. */
    GHashTable *edited_atoms;
    int max_visited_frame;
    unsigned generation;
    GArray *edit_frames; /* int */
    size_t recorded_edit_count;
    void (*on_progress)(void *context, const char *file, double fraction);
    void *progress_context;
};

struct timeline *timeline_create(struct source *source)
{
    struct timeline *timeline = g_new0(struct timeline, 1);
    timeline->source = source;
    timeline->max_frame_count = SOURCE_UNBOUNDED_FRAME_COUNT;
    timeline->edit_frames = g_array_new(FALSE, TRUE, sizeof(int));
    timeline->checkpoints = checkpoints_create(source, CHECKPOINT_BUDGET_BYTES);
    timeline->edited = edits_apply(source->edits, &source->world);
    timeline->edited_atoms = timeline->edited.edited_atoms;
    hud_border_update(&timeline->edited);
    return timeline;
}

struct timeline *timeline_open_unedited(const char *path, const struct source_options *options, GError **error)
{
    struct recording_header header = {};
    struct source *source = source_open_or_detect_recording(path, options, &header, error);
    if (!header.reader) {
        struct timeline *timeline = source ? timeline_create(source) : nullptr;
        if (timeline)
            timeline->has_one_line_per_frame = options->feed.is_capture;
        return timeline;
    }
    struct recording *recording = recording_open(path, &header, options, error);
    jsonl_reader_close(header.reader);
    if (!recording)
        return nullptr;
    struct timeline *timeline = timeline_create(recording->source);
    timeline->recording = recording;
    timeline->max_frame_count = (int)recording->frames->len;
    return timeline;
}

struct timeline *timeline_open(const char *path, const struct source_options *options, GError **error)
{
    struct timeline *timeline = timeline_open_unedited(path, options, error);
    if (timeline && timeline->recording && !timeline_replace_edits(timeline, timeline->recording->edits, error))
        g_clear_pointer(&timeline, timeline_destroy);
    return timeline;
}

struct timeline *timeline_open_for_replay(const struct recording *recording, const char *path,
                                          const struct source_options *options, GError **error)
{
    if (!recording_check_options(options, error))
        return nullptr;
    struct source_options merged_options = *options;
    merged_options.feed.as_session = false;
    merged_options.branch = 0;
    recorded_options_apply(recording->arena, &recording->options, nullptr, &merged_options);
    struct timeline *timeline = timeline_open_unedited(path, &merged_options, error);
    if (timeline && !recording_copy_inputs(recording, timeline->source, error))
        g_clear_pointer(&timeline, timeline_destroy);
    return timeline;
}

void timeline_destroy(struct timeline *timeline)
{
    if (!timeline)
        return;
    g_clear_pointer(&timeline->edited_atoms, g_hash_table_unref);
    checkpoints_destroy(timeline->checkpoints);
    g_array_unref(timeline->edit_frames);
    if (timeline->recording)
        recording_destroy(timeline->recording);
    else
        source_close(timeline->source);
    g_free(timeline);
}

struct source *timeline_get_source(const struct timeline *timeline)
{
    return timeline->source;
}

struct recording *timeline_get_recording(const struct timeline *timeline)
{
    return timeline->recording;
}

int timeline_get_frame_count(const struct timeline *timeline)
{
    return MIN(timeline->source->frame_count, timeline->max_frame_count);
}

int timeline_get_complete_frame_count(const struct timeline *timeline)
{
    return timeline_get_frame_count(timeline) -
           (source_is_streaming(timeline->source) && !timeline->has_one_line_per_frame);
}

int timeline_get_frame_at_time(const struct timeline *timeline, double time_ds)
{
    const struct source *source = timeline->source;
    const double frame = source->ops->get_frame_at_time ? source->ops->get_frame_at_time(source, time_ds)
                                                        : time_ds / source->frame_duration_ds + 1e-6;
    return (int)CLAMP(frame, 0, timeline_get_frame_count(timeline) - 1);
}

const struct world *timeline_get_world(const struct timeline *timeline)
{
    return &timeline->edited;
}

unsigned timeline_get_generation(const struct timeline *timeline)
{
    return timeline->generation;
}

static gboolean move_entry(void *key, void *value, void *table)
{
    g_hash_table_insert(table, key, value);
    return TRUE;
}

/* Composed frames have copies of the world, so its table must keep the same address. */
static void reuse_edited_table(struct timeline *timeline)
{
    if (timeline->edited_atoms) {
        g_hash_table_remove_all(timeline->edited_atoms);
        g_hash_table_foreach_steal(timeline->edited.edited_atoms, move_entry, timeline->edited_atoms);
        edits_release(&timeline->edited);
        timeline->edited.edited_atoms = timeline->edited_atoms;
    }
    timeline->edited_atoms = timeline->edited.edited_atoms;
}

static void update_edited_world(struct timeline *timeline)
{
    timeline->max_visited_frame = MAX(timeline->max_visited_frame, timeline->source->world.frame);
    timeline->edited = edits_apply(timeline->source->edits, &timeline->source->world);
    if (timeline->edited.edited_atoms)
        reuse_edited_table(timeline);
    hud_border_update(&timeline->edited);
}

/* Moves to the last frame, at or before `frame`, that can be reached without stepping. That may be the current
 * frame if `is_current_valid`. */
static bool restore_nearest_frame(struct timeline *timeline, int frame, bool is_current_valid, GError **error)
{
    struct source *source = timeline->source;
    const struct checkpoint nearest = checkpoints_find_nearest(timeline->checkpoints, frame);
    if (is_current_valid && source->world.frame <= frame && source->world.frame >= nearest.frame)
        return true;
    if (!nearest.state)
        return source->ops->rewind(source, error);
    source->ops->restore(source, nearest.state);
    return true;
}

void timeline_set_progress_callback(struct timeline *timeline, const struct source_options *options)
{
    timeline->on_progress = options ? options->context.on_progress : nullptr;
    timeline->progress_context = options ? options->context.progress_context : nullptr;
}

static void report_progress(const struct timeline *timeline, const char *file, double fraction)
{
    if (timeline->on_progress)
        timeline->on_progress(timeline->progress_context, file, fraction);
}

struct seek_request {
    int target_frame;
    int max_new_steps; /* steps past the highest visited frame */
    bool is_stepping_back;
    bool is_cancelable;
};

static bool step_toward(struct timeline *timeline, struct seek_request request, bool may_skip_idle, GError **error)
{
    struct source *source = timeline->source;
    /* The frames just before a backward step are simulated, so that their checkpoints serve the next ones. */
    if (may_skip_idle && source->ops->skip_idle_frames)
        source->ops->skip_idle_frames(source, request.target_frame - (request.is_stepping_back ? BACK_STEP_FRAMES : 0));
    else if (!source->ops->step(source, error))
        return false;
    checkpoints_save_periodic(timeline->checkpoints);
    if (request.is_stepping_back)
        checkpoints_save_recent(timeline->checkpoints, request.target_frame);
    return true;
}

/* A source that skips frames may have a billion of them, although some motion cannot be skipped. The first steps of a
 * seek from `first_frame` predict how many it needs. */
static bool check_step_count(const struct timeline *timeline, int first_frame, int target_frame, int step_count,
                             GError **error)
{
    enum { STEPS_BETWEEN_CHECKS = 1 << 16 };
    const struct source *source = timeline->source;
    if (!source->ops->skip_idle_frames || step_count % STEPS_BETWEEN_CHECKS != STEPS_BETWEEN_CHECKS - 1)
        return true;
    return (int64_t)step_count * (target_frame - first_frame) / (source->world.frame - first_frame) <=
               LIMIT_SEEK_STEPS ||
           error_set_code(error, ERROR_LIMIT_EXCEEDED, (struct source_location){.file = source->path},
                          "seeking to frame %d would simulate too many frames individually (the limit is %d)",
                          target_frame, LIMIT_SEEK_STEPS);
}

static bool run_to_target(struct timeline *timeline, struct seek_request request, GError **error)
{
    const struct world *world = &timeline->source->world;
    const int first_frame = world->frame;
    bool succeeded = true;
    const bool may_stop_early = request.max_new_steps < INT_MAX;
    int step_count = 0;
    for (; succeeded && world->frame < request.target_frame && request.max_new_steps > 0; step_count++) {
        succeeded = check_step_count(timeline, first_frame, request.target_frame, step_count, error) &&
                    step_toward(timeline, request, step_count % STEPS_BETWEEN_IDLE_SKIPS == 1, error);
        request.max_new_steps -= world->frame > timeline->max_visited_frame;
        if (request.is_cancelable) {
            task_set_progress((double)world->frame / request.target_frame);
            succeeded = succeeded && task_check_canceled(error);
        } else if (may_stop_early && task_should_yield()) {
            request.max_new_steps = 0;
        }
        if (step_count % STEPS_BETWEEN_REPORTS == STEPS_BETWEEN_REPORTS - 1)
            report_progress(timeline, timeline->source->path, (double)world->frame / request.target_frame);
    }
    if (step_count >= STEPS_BETWEEN_REPORTS)
        report_progress(timeline, nullptr, 1);
    return succeeded;
}

static bool check_frame(const struct timeline *timeline, int frame, GError **error)
{
    const struct source_location location = {.file = timeline->source->path};
    const int frame_count = timeline_get_frame_count(timeline);
    if (frame >= 0 && frame < frame_count)
        return true;
    if (frame_count == 1)
        return error_set_at(error, location, "there is no frame %d; its only frame is 0", frame);
    return error_set_at(error, location, "there is no frame %d; its frames are 0 to %d", frame, frame_count - 1);
}

bool timeline_seek_toward(struct timeline *timeline, int frame, int max_new_steps, GError **error)
{
    if (!check_frame(timeline, frame, error))
        return false;
    const int backward_distance = timeline->source->world.frame - frame;
    if (backward_distance == 0)
        return true;
    const struct source_ops *ops = timeline->source->ops;
    const struct seek_request request = {frame, max_new_steps,
                                         backward_distance > 0 && backward_distance <= BACK_STEP_FRAMES, false};
    const bool succeeded =
        ops->seek ? ops->seek(timeline->source, frame, error)
                  : restore_nearest_frame(timeline, frame, true, error) && run_to_target(timeline, request, error);
    update_edited_world(timeline);
    return succeeded;
}

bool timeline_seek(struct timeline *timeline, int frame, GError **error)
{
    return timeline_seek_toward(timeline, frame, INT_MAX, error);
}

void timeline_limit_view(struct timeline *timeline, bool is_limited)
{
    if (!timeline->source->ops->limit_view)
        return;
    timeline->source->ops->limit_view(timeline->source, is_limited);
    update_edited_world(timeline);
}

int timeline_get_max_visited_frame(const struct timeline *timeline)
{
    return timeline->max_visited_frame;
}

/* Invalidates the frames from `first_frame` on, and recomputes the current one if it is among
 * them. */
static bool replay_from_frame(struct timeline *timeline, int first_frame, bool is_cancelable, GError **error)
{
    const int frame = timeline->source->world.frame;
    checkpoints_truncate(timeline->checkpoints, first_frame);
    return frame < first_frame ||
           (restore_nearest_frame(timeline, frame, false, error) &&
            run_to_target(timeline, (struct seek_request){frame, INT_MAX, false, is_cancelable}, error));
}

bool timeline_read_more(struct timeline *timeline, bool should_block, GError **error)
{
    int first_frame = INT_MAX;
    /* New data changes only the last frame. */
    timeline->generation += timeline->source->world.frame == timeline->source->frame_count - 1;
    const bool is_read = timeline->source->ops->stream->read_more(timeline->source, should_block, &first_frame, error);
    const bool is_applied =
        first_frame == INT_MAX || replay_from_frame(timeline, first_frame, false, is_read ? error : nullptr);
    update_edited_world(timeline);
    return is_read && is_applied;
}

static bool is_world_empty(const struct world *world)
{
    g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(atom_id));
    world_query_roots(world, settings_get_screen_box(&world->settings), roots);
    return roots->len == 0;
}

static bool has_pending_input(const struct source *source)
{
    return poll(&(struct pollfd){source_get_poll_fd(source), POLLIN, 0}, 1, FEED_IDLE_TIMEOUT_MS) > 0;
}

bool timeline_wait_for_frame(struct timeline *timeline, int frame, GError **error)
{
    const struct source *source = timeline->source;
    while (source_is_streaming(source)) {
        const int last_frame = source->frame_count - 1;
        const bool should_block = last_frame < frame || is_world_empty(&source->world);
        if (!should_block && (last_frame > frame || !has_pending_input(source)))
            break;
        if (!timeline_read_more(timeline, should_block, error))
            return false;
    }
    return true;
}

static bool apply_input_change(struct timeline *timeline, int first_frame, GError **error)
{
    /* A new branch is not limited to the length of the recording. */
    timeline->max_frame_count = SOURCE_UNBOUNDED_FRAME_COUNT;
    timeline->generation++;
    const bool is_applied = replay_from_frame(timeline, first_frame, false, error);
    timeline->max_visited_frame = MIN(timeline->max_visited_frame, first_frame - 1);
    update_edited_world(timeline);
    return is_applied;
}

bool timeline_add_input(struct timeline *timeline, int frame, const char *text, GError **error)
{
    struct source *source = timeline->source;
    if (!source->ops->check_input)
        return error_set_at(error, (struct source_location){.file = source->path}, "the source accepts no input");
    if (frame < 1)
        return error_set(error, "input starts at frame 1");
    if (!source->ops->check_input(source, text, error))
        return false;
    input_log_add(source->input_log, frame, text);
    return apply_input_change(timeline, frame, error);
}

bool timeline_truncate_inputs(struct timeline *timeline, int frame, GError **error)
{
    const size_t count = input_log_get_entries(timeline->source->input_log).count;
    input_log_truncate(timeline->source->input_log, frame);
    return input_log_get_entries(timeline->source->input_log).count == count ||
           apply_input_change(timeline, MAX(frame, 1), error);
}

/* If the task is canceled, restores the frame and the checkpoints from before the change to the edits, which it undoes:
 * it keeps the first `previous_count` edits and then adds `removed_edits`, which may be null. */
static bool replay_with_edits(struct timeline *timeline, size_t previous_count, GPtrArray *removed_edits,
                              GError **error)
{
    struct source *source = timeline->source;
    g_autoptr(GBytes) snapshot = source->ops->save(source);
    struct checkpoints *unused_checkpoints = timeline->checkpoints;
    timeline->checkpoints = checkpoints_create(source, CHECKPOINT_BUDGET_BYTES);
    const bool succeeded = replay_from_frame(timeline, 0, true, error);
    if (!succeeded && task_is_canceled()) {
        struct checkpoints *previous = unused_checkpoints;
        unused_checkpoints = timeline->checkpoints;
        timeline->checkpoints = previous;
        edits_truncate(source->edits, previous_count);
        if (removed_edits)
            edits_reattach(source->edits, removed_edits);
        /* Only a rewind makes the source read its edits again. */
        source->ops->rewind(source, nullptr);
        source->ops->restore(source, snapshot);
    }
    checkpoints_destroy(unused_checkpoints);
    return succeeded;
}

/* The arguments after `affects_step` are those of replay_with_edits. */
static bool apply_edit_change(struct timeline *timeline, bool affects_step, size_t previous_count,
                              GPtrArray *removed_edits, GError **error)
{
    timeline->generation++;
    const bool is_applied = !affects_step || !timeline->source->ops->step ||
                            replay_with_edits(timeline, previous_count, removed_edits, error);
    update_edited_world(timeline);
    return is_applied;
}

/* The next edit is validated against the world with this edit applied. */
static bool add_edit(struct timeline *timeline, const char *text, GError **error)
{
    struct edits *edits = timeline->source->edits;
    if (!edits_add(edits, &timeline->edited, text, error))
        return false;
    g_array_set_size(timeline->edit_frames, (guint)edits_get_count(edits) - 1);
    g_array_append_val(timeline->edit_frames, timeline->edited.frame);
    edits_apply_last(edits, &timeline->edited);
    if (timeline->edited.edited_atoms && timeline->edited.edited_atoms != timeline->edited_atoms)
        reuse_edited_table(timeline);
    return true;
}

bool timeline_add_edits(struct timeline *timeline, const char *const *texts, size_t *added_count, GError **error)
{
    const struct edits *edits = timeline->source->edits;
    const size_t count = edits_get_count(edits);
    for (*added_count = 0; texts[*added_count] && add_edit(timeline, texts[*added_count], error);)
        ++*added_count;
    const bool is_complete = !texts[*added_count];
    return (*added_count == 0 || apply_edit_change(timeline, edits_affect_step(edits, count), count, nullptr,
                                                   is_complete ? error : nullptr)) &&
           is_complete;
}

bool timeline_add_edit(struct timeline *timeline, const char *text, GError **error)
{
    size_t added_count;
    return timeline_add_edits(timeline, (const char *const[]){text, nullptr}, &added_count, error);
}

bool timeline_undo_edits(struct timeline *timeline, size_t count, GError **error)
{
    struct edits *edits = timeline->source->edits;
    const bool affects_step = edits_affect_step(edits, count);
    g_autoptr(GPtrArray) removed_edits = edits_detach(edits, count);
    const bool succeeded = apply_edit_change(timeline, affects_step, count, removed_edits, error);
    timeline->recorded_edit_count = MIN(timeline->recorded_edit_count, edits_get_count(edits));
    return succeeded;
}

int timeline_get_edit_frame(const struct timeline *timeline, size_t index)
{
    return g_array_index(timeline->edit_frames, int, index);
}

static bool add_edit_at_recorded_frame(struct timeline *timeline, const struct recorded_edit *edit, GError **error)
{
    const struct source *source = timeline->source;
    g_autoptr(GError) edit_error = nullptr;
    if (!timeline_seek(timeline, MIN(edit->frame, timeline_get_frame_count(timeline) - 1), error))
        return false;
    if (!add_edit(timeline, edit->text, &edit_error))
        warnings_add_problem(source->warnings, LOAD_BAD_VALUE, edit->text,
                             (struct source_location){.file = source->path}, "the recorded edit %s is skipped: %s",
                             edit->text, edit_error->message);
    return true;
}

/* In most sources an id resolves in any frame, which avoids the seek. */
static bool add_recorded_edits(struct timeline *timeline, const struct recorded_edits *recorded, GError **error)
{
    const struct edits *edits = timeline->source->edits;
    size_t applied_count = 0;
    for (size_t i = 0; i < recorded->count; i++) {
        if (add_edit(timeline, recorded->items[i].text, nullptr))
            continue;
        if (!apply_edit_change(timeline, edits_affect_step(edits, applied_count), applied_count, nullptr, error))
            return false;
        applied_count = edits_get_count(edits);
        if (!add_edit_at_recorded_frame(timeline, &recorded->items[i], error))
            return false;
    }
    return apply_edit_change(timeline, edits_affect_step(edits, applied_count), applied_count, nullptr, error);
}

bool timeline_replace_edits(struct timeline *timeline, const struct recorded_edits *edits, GError **error)
{
    const int frame = timeline->edited.frame;
    if (!timeline_undo_edits(timeline, 0, error) || !add_recorded_edits(timeline, edits, error))
        return false;
    timeline->recorded_edit_count = edits_get_count(timeline->source->edits);
    return timeline_seek(timeline, frame, error);
}

size_t timeline_get_recorded_edit_count(const struct timeline *timeline)
{
    return timeline->recorded_edit_count;
}
