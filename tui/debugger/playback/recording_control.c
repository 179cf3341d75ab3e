#include "tui/debugger/playback/recording_control.h"

#include "engine/timeline/recording/recorder.h"
#include "tui/term/canvas.h"

#include <signal.h>

/* A larger backlog of frames is written between key presses. */
enum { MAX_IMMEDIATE_FRAMES = 32 };

struct recording_control {
    struct view_model *model;
    struct status_line *status;
    struct recorder *recorder; /* may be null */
    char *path;
    int branch;
    bool is_live; /* a game is or was writing the feed */
    size_t measured_file_count, captured_bytes;
    bool is_feed_truncated; /* too much of the feed has been read to retain it */
};

static bool close_file(struct recording_control *recording, GError **error)
{
    g_clear_pointer(&recording->path, g_free);
    return !recording->recorder || recorder_close(g_steal_pointer(&recording->recorder), error);
}

struct recording_control *recording_control_create(struct view_model *model, struct status_line *status, bool is_live)
{
    const struct recording_control recording = {.model = model, .status = status, .is_live = is_live};
    return g_memdup2(&recording, sizeof recording);
}

void recording_control_destroy(struct recording_control *recording)
{
    close_file(recording, nullptr);
    g_free(recording);
}

const char *recording_control_get_path(const struct recording_control *recording)
{
    return recording->path;
}

void recording_control_limit_capture(struct recording_control *recording)
{
    struct vfs *vfs = timeline_get_source(recording->model->timeline)->vfs;
    for (; vfs && recording->measured_file_count < vfs_get_file_count(vfs); recording->measured_file_count++) {
        GBytes *bytes = vfs_get_file(vfs, recording->measured_file_count)->bytes;
        recording->captured_bytes += bytes ? g_bytes_get_size(bytes) : 0;
    }
    if (recording->captured_bytes <= SESSION_MAX_CAPTURED_BYTES)
        return;
    recording->is_feed_truncated = true;
    if (!recording->recorder)
        vfs_release_chunks(vfs);
}

static bool can_start_recording(const struct recording_control *recording, const char *path, bool overwrites,
                                GError **error)
{
    if (recording->recorder)
        return error_set(error, "already recording to %s; %s stops", recording->path,
                         status_line_get_key_name(recording->status, "recording"));
    if (recording->is_feed_truncated)
        return error_set(error, "the start of this feed is no longer buffered; use spritescope record");
    if (!is_session_path(path) || g_str_equal(path, "-"))
        return error_set(error, "a recording's file name must end in .session, such as bug.session");
    return overwrites || vfs_get_file_kind(nullptr, path) != FILE_REGULAR ||
           error_set(error, "the file exists; :record --force %s replaces it", path);
}

bool recording_control_start(struct recording_control *recording, const struct source_options *options,
                             const char *path, bool overwrites, GError **error)
{
    if (!can_start_recording(recording, path, overwrites, error))
        return false;
    if (vfs_get_file_kind(nullptr, path) == FILE_SPECIAL)
        return error_set(error, "%s is not a file; spritescope record can write to it", path);
    /* SIGXFSZ would terminate the program silently; ignoring it makes the write fail with a
     * reported error. */
    signal(SIGXFSZ, SIG_IGN);
    recording->recorder = recorder_create(path, overwrites, recording->model->timeline, options, error);
    if (!recording->recorder)
        return false;
    recording->path = g_strdup(path);
    recording->branch = 1;
    recording->status->alert = nullptr;
    status_line_show(recording->status, COLOR_ROLE_DEFAULT, "recording to %s; %s stops", path,
                     status_line_get_key_name(recording->status, "recording"));
    return true;
}

/* The next key clears the status message, so it is also added to the warnings. */
static void stop_with_error(struct recording_control *recording, const char *reason)
{
    status_line_show(recording->status, COLOR_ROLE_BAD, "recording stopped: %s", reason);
    warnings_add(timeline_get_source(recording->model->timeline)->warnings, "stopped recordings",
                 (struct source_location){}, "%s", recording->status->message);
    recording->status->alert = "REC STOPPED";
    close_file(recording, nullptr);
}

bool recording_control_write_up_to(struct recording_control *recording, int frame, GError **error)
{
    struct vfs *vfs = timeline_get_source(recording->model->timeline)->vfs;
    if (!timeline_seek(recording->model->timeline, frame, error) || !recorder_sync(recording->recorder, error))
        return false;
    if (recording->is_feed_truncated)
        vfs_release_chunks(vfs);
    if (recorder_get_branch(recording->recorder) != recording->branch) {
        recording->branch = recorder_get_branch(recording->recorder);
        status_line_show(recording->status, COLOR_ROLE_WARNING, "this is future %d; --future %d opens the one before",
                         recording->branch, recording->branch - 1);
    }
    return true;
}

static int get_last_required_frame(const struct recording_control *recording, int visible_frame)
{
    const int last_complete_frame = timeline_get_complete_frame_count(recording->model->timeline) - 1;
    return recording->is_live ? last_complete_frame : MIN(visible_frame, last_complete_frame);
}

void recording_control_sync(struct recording_control *recording)
{
    if (!recording->recorder)
        return;
    const int visible_frame = view_model_get_frame(recording->model);
    const int count = recorder_get_frame_count(recording->recorder);
    g_autoptr(GError) error = nullptr;
    if (!recording_control_write_up_to(recording, visible_frame - count <= MAX_IMMEDIATE_FRAMES ? visible_frame : count,
                                       &error))
        stop_with_error(recording, error->message);
    view_model_restore_frame(recording->model, visible_frame);
}

static bool write_next_frame(struct recording_control *recording, int visible_frame)
{
    if (!recording->recorder)
        return false;
    const int next = recorder_get_frame_count(recording->recorder);
    if (next > get_last_required_frame(recording, visible_frame))
        return false;
    g_autoptr(GError) error = nullptr;
    if (!recording_control_write_up_to(recording, next, &error))
        stop_with_error(recording, error->message);
    return true;
}

bool recording_control_run_slice(struct recording_control *recording, const struct time_slice *slice)
{
    const int frame = view_model_get_frame(recording->model);
    if (!write_next_frame(recording, frame))
        return false;
    while (!time_slice_has_ended(slice) && write_next_frame(recording, frame))
        continue;
    view_model_restore_frame(recording->model, frame);
    return true;
}

bool recording_control_stop(struct recording_control *recording, GError **error)
{
    if (!recording->recorder)
        return true;
    const int visible_frame = view_model_get_frame(recording->model);
    const bool is_written = recording_control_write_up_to(
        recording, MAX(get_last_required_frame(recording, visible_frame), visible_frame), error);
    const int count = recorder_get_frame_count(recording->recorder);
    view_model_restore_frame(recording->model, visible_frame);
    g_autofree char *contents = recorder_describe_contents(recording->recorder);
    status_line_show(recording->status, COLOR_ROLE_GOOD, "recorded %d frame%s to %s; it contains %s", count,
                     count == 1 ? "" : "s", recording->path, contents);
    return close_file(recording, is_written ? error : nullptr) && is_written;
}

void recording_control_abort(struct recording_control *recording)
{
    g_autoptr(GError) error = nullptr;
    if (!recording->recorder)
        return;
    const bool is_complete = recording_control_stop(recording, &error);
    stop_with_error(recording, is_complete ? "the source was reopened; the frames so far are saved" : error->message);
}
