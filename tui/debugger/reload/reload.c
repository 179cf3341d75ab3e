#include "tui/debugger/reload/reload.h"

#include "engine/base/parallel.h"
#include "engine/base/task.h"
#include "tui/debugger/reload/background_load.h"
#include "tui/debugger/reload/file_watcher.h"
#include "tui/term/canvas.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* A save often consists of several writes or several files. */
    DEBOUNCE_US = 60000,
    FILES_PER_SLICE = 100,
    MAX_COMPARED_BYTES = 8 << 20, /* a larger file is compared by its size alone */
    /* Bounds of the interval between progress polls. */
    MIN_POLL_INTERVAL_MS = 2,
    MAX_POLL_INTERVAL_MS = 30,
};

struct reloader {
    struct view_model *model;
    struct status_line *status;
    struct reload_listener listener;
    struct source_options options;
    bool is_live;                    /* a game is or was writing the feed */
    struct parallel_task *disposal;  /* frees the timeline that the last reload replaced; or null */
    struct timeline *owned_timeline; /* replaces the initial timeline; or null */

    struct file_watcher *watcher;               /* may be null */
    size_t watched_count;                       /* of the source's files */
    size_t checked_icon_count;                  /* of the source's icons */
    GHashTable *compared_paths;                 /* the paths passed to differs_from_disk */
    char *working_directory;                    /* at startup */
    char *recording_path, *recording_signature; /* null unless the source is a recording */
    gint64 reload_time_us;                      /* monotonic; 0 unless a file has changed */
    struct background_load *load;               /* may be null */
    bool is_outdated;                           /* the load in progress is out of date */
    int poll_count;                             /* of the current load */
};

struct reloader *reloader_create(struct view_model *model, struct status_line *status,
                                 const struct source_options *options, bool is_live, struct reload_listener listener)
{
    struct reloader *reloader = g_new(struct reloader, 1);
    *reloader = (struct reloader){
        .model = model, .status = status, .listener = listener, .options = *options, .is_live = is_live};
    reloader->working_directory = g_get_current_dir();
    reloader->compared_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    return reloader;
}

void reloader_destroy(struct reloader *reloader)
{
    g_clear_pointer(&reloader->load, background_load_destroy);
    g_clear_pointer(&reloader->watcher, file_watcher_destroy);
    g_free(reloader->working_directory);
    g_hash_table_unref(reloader->compared_paths);
    g_free(reloader->recording_path);
    g_free(reloader->recording_signature);
    g_clear_pointer(&reloader->disposal, parallel_finish_task);
    timeline_destroy(reloader->owned_timeline);
    g_free(reloader);
}

const struct source_options *reloader_get_options(const struct reloader *reloader)
{
    return &reloader->options;
}

void reloader_set_options(struct reloader *reloader, const struct source_options *options)
{
    reloader->options = *options;
    reloader->is_outdated = true;
}

/* Returns the previous timeline if the reloader owned it, and otherwise null. */
static struct timeline *replace_timeline(struct reloader *reloader, struct timeline *timeline,
                                         const struct source_options *options, size_t dropped_count)
{
    struct timeline *previous = reloader->owned_timeline;
    reloader->listener.before_replace(reloader->listener.context);
    if (dropped_count > 0)
        g_array_set_size(reloader->model->fix_spans, 0);
    view_model_set_timeline(reloader->model, timeline);
    reloader->owned_timeline = timeline;
    reloader->watched_count = reloader->checked_icon_count = 0;
    reloader->options = *options;
    reloader->options.context.shared_project_source = nullptr;
    return previous;
}

bool reloader_open_in_project(struct reloader *reloader, const char *path, struct source_options options,
                              GError **error)
{
    const struct source *current_source = timeline_get_source(reloader->model->timeline);
    /* The string may be owned by a project that a reload will close. */
    options.map.project = g_intern_string(options.map.project);
    options.context.shared_project_source = current_source;
    options.context.on_progress = task_report_step;
    struct timeline *timeline = timeline_open_unedited(path, &options, error);
    if (!timeline || !task_check_canceled(error)) {
        timeline_destroy(timeline);
        return false;
    }
    task_set_label(nullptr);
    g_autoptr(GArray) edits = saved_edits_create(reloader->model->timeline);
    timeline_destroy(replace_timeline(reloader, timeline, &options, saved_edits_apply(edits, timeline)));
    reloader->is_outdated = true;
    return true;
}

/* A recording embeds its files, a feed cannot be reread, and the tour is built in. */
static bool is_on_disk(const struct reloader *reloader)
{
    const struct source *source = timeline_get_source(reloader->model->timeline);
    const enum file_kind kind = vfs_get_file_kind(nullptr, source->path);
    /* A deleted source is still reloaded, so that the failure is shown. */
    const bool is_stream = kind == FILE_SPECIAL || strcmp(source->path, "-") == 0;
    return !source->is_built_in && !timeline_get_recording(reloader->model->timeline) && !source_is_streaming(source) &&
           !reloader->is_live && !is_stream;
}

static bool differs_from_disk(const struct captured_file *file)
{
    struct stat status;
    if (stat(file->path, &status) != 0)
        return true;
    if (!S_ISREG(status.st_mode))
        return false;
    if (g_bytes_get_size(file->bytes) > MAX_COMPARED_BYTES)
        return (size_t)status.st_size != g_bytes_get_size(file->bytes);
    g_autoptr(GBytes) bytes = vfs_load_file(nullptr, file->path, MAX_COMPARED_BYTES);
    return !bytes || !g_bytes_equal(bytes, file->bytes);
}

static bool ensure_watch(struct reloader *reloader)
{
    g_autoptr(GError) error = nullptr;
    if (!reloader->watcher)
        reloader->watcher = file_watcher_create(&error);
    if (error)
        status_line_show(reloader->status, COLOR_ROLE_WARNING, "%s; %s reloads", error->message,
                         status_line_get_key_name(reloader->status, "reload"));
    return reloader->watcher != nullptr;
}

static void watch_files(struct reloader *reloader, const struct vfs *vfs, size_t first, size_t end)
{
    const struct source *source = timeline_get_source(reloader->model->timeline);
    if (first >= end || !ensure_watch(reloader))
        return;
    for (size_t i = first; i < end; i++) {
        const struct captured_file *file = vfs_get_file(vfs, i);
        file_watcher_add_path(reloader->watcher, file->path);
        /* It may have been saved after it was read and before it was watched. A feed is stored in
         * chunks, which cannot be compared. One comparison per path suffices, and ends even if the
         * file keeps growing. */
        if (file->bytes && !source->ops->stream && g_hash_table_add(reloader->compared_paths, g_strdup(file->path)) &&
            differs_from_disk(file))
            reloader->reload_time_us = 1; /* in the past */
    }
}

/* A missing icon may appear in a directory that has no other file of the source. */
static void watch_missing_icons(struct reloader *reloader)
{
    const struct source *source = timeline_get_source(reloader->model->timeline);
    while (reloader->watcher && reloader->checked_icon_count < icon_cache_get_count(source->icons)) {
        const struct icon *icon = icon_cache_get_icon(source->icons, reloader->checked_icon_count++);
        if (icon_get_path(icon) || !icon_peek_error(icon) || !is_on_disk(reloader))
            continue;
        g_autofree char *directory = g_canonicalize_filename(source->directory ? source->directory : ".", nullptr);
        g_autofree char *name = g_strdelimit(g_strdup(icon_get_name(icon)), "\\", '/');
        g_autofree char *path = g_canonicalize_filename(name, directory);
        file_watcher_add_path(reloader->watcher, path);
    }
}

/* Returns the length of the common prefix of `a` and `b`. */
static size_t count_common_inputs(struct input_span a, struct input_span b)
{
    size_t count = 0;
    while (count < MIN(a.count, b.count) && a.items[count].frame == b.items[count].frame &&
           strcmp(a.items[count].text, b.items[count].text) == 0)
        count++;
    return count;
}

/* The user may have stepped or played while the new source was loading. */
static bool sync_inputs_and_frame(struct timeline *timeline, const struct source *old_source, GError **error)
{
    const struct input_span expected = input_log_get_entries(old_source->input_log);
    const struct input_span actual = input_log_get_entries(timeline_get_source(timeline)->input_log);
    const size_t common_count = count_common_inputs(expected, actual);
    const int first = MIN(common_count < expected.count ? expected.items[common_count].frame : INT_MAX,
                          common_count < actual.count ? actual.items[common_count].frame : INT_MAX);
    if (first < INT_MAX && !timeline_truncate_inputs(timeline, first, error))
        return false;
    for (size_t i = 0; i < expected.count; i++)
        if (expected.items[i].frame >= first &&
            !timeline_add_input(timeline, expected.items[i].frame, expected.items[i].text, error))
            return false;
    return timeline_seek(timeline, MIN(old_source->world.frame, timeline_get_frame_count(timeline) - 1), error);
}

static void report_success(struct reloader *reloader, size_t dropped_count, size_t old_warning_count)
{
    const struct source *source = timeline_get_source(reloader->model->timeline);
    const size_t edit_count = edits_get_count(source->edits);
    g_autofree char *name = g_path_get_basename(source->path);
    reloader->listener.after_reload(reloader->listener.context, nullptr);
    if (dropped_count > 0)
        status_line_show(reloader->status, COLOR_ROLE_WARNING, "reloaded %s; %zu of the edits no longer apply", name,
                         dropped_count);
    else if (warnings_get_count(source->warnings) > old_warning_count)
        status_line_show(reloader->status, COLOR_ROLE_WARNING, "reloaded %s with new warnings; %s lists them", name,
                         status_line_get_key_name(reloader->status, "warnings"));
    else
        status_line_show(reloader->status, COLOR_ROLE_GOOD, "reloaded %s%s", name,
                         edit_count > 0 ? "; the edits still apply" : "");
}

/* A process stays in its working directory when that is renamed or deleted, so a relative path
 * would lead to the old files. */
static bool restore_working_directory(struct reloader *reloader)
{
    const char *directory = reloader->working_directory;
    if (chdir(directory) == 0 || errno == EACCES ||
        g_path_is_absolute(timeline_get_source(reloader->model->timeline)->path))
        return true;
    g_autoptr(GError) error = nullptr;
    error_set_at(&error, (struct source_location){.file = directory}, "the working directory no longer exists");
    reloader->model->is_stale = true;
    reloader->listener.after_reload(reloader->listener.context, error);
    return false;
}

void reloader_begin(struct reloader *reloader)
{
    const struct composed_frame *composed = reloader->model->composed;
    reloader->reload_time_us = 0;
    reloader->is_outdated = reloader->load != nullptr;
    if (reloader->load)
        background_load_cancel(reloader->load);
    if (!is_on_disk(reloader)) {
        status_line_show(reloader->status, COLOR_ROLE_DEFAULT, "this source has no files to reload");
    } else if (!reloader->load && restore_working_directory(reloader)) {
        reloader->poll_count = 0;
        reloader->load = background_load_start(reloader->model->timeline, &reloader->options,
                                               composed ? composed->area : (struct rect){});
    }
}

bool reloader_cancel(struct reloader *reloader)
{
    if (reloader_get_percent(reloader) < 0)
        return false;
    background_load_cancel(reloader->load);
    reloader->is_outdated = false;
    reloader->model->is_stale = true;
    status_line_show(reloader->status, COLOR_ROLE_WARNING, "reloading… canceled");
    return true;
}

static void dispose_timeline(void *timeline)
{
    timeline_destroy(timeline);
}

static void finish_reload(struct reloader *reloader, struct background_load *load)
{
    struct source_options options = reloader->options;
    options.context.vfs = background_load_get_vfs(load);
    g_autoptr(GError) error = nullptr;
    struct timeline *timeline = background_load_steal_timeline(load, &error);
    if (timeline && !sync_inputs_and_frame(timeline, timeline_get_source(reloader->model->timeline), &error))
        g_clear_pointer(&timeline, timeline_destroy);
    reloader->model->is_stale = !timeline;
    if (timeline) {
        const size_t warning_count = warnings_get_count(timeline_get_source(reloader->model->timeline)->warnings);
        const size_t dropped_count = background_load_get_dropped_count(load);
        g_clear_pointer(&reloader->disposal, parallel_finish_task);
        reloader->disposal =
            parallel_start_task(dispose_timeline, replace_timeline(reloader, timeline, &options, dropped_count));
        report_success(reloader, dropped_count, warning_count);
    } else {
        /* The error may be in a file that only the new version references. */
        watch_files(reloader, options.context.vfs, 0, vfs_get_file_count(options.context.vfs));
        reloader->listener.after_reload(reloader->listener.context, error);
    }
}

/* Icons are loaded on demand, so the list of files can grow at any time. */
static bool watch_more_files(struct reloader *reloader)
{
    const struct vfs *vfs = timeline_get_source(reloader->model->timeline)->vfs;
    const size_t first = reloader->watched_count;
    watch_missing_icons(reloader);
    if (first >= vfs_get_file_count(vfs) || !is_on_disk(reloader))
        return false;
    reloader->watched_count = MIN(first + FILES_PER_SLICE, vfs_get_file_count(vfs));
    watch_files(reloader, vfs, first, reloader->watched_count);
    return true;
}

static void watch_recording(struct reloader *reloader)
{
    const struct source *source = timeline_get_source(reloader->model->timeline);
    if (!timeline_get_recording(reloader->model->timeline) || reloader->recording_path)
        return;
    reloader->recording_path = g_canonicalize_filename(source->path, nullptr);
    reloader->recording_signature = file_watcher_read_signature(reloader->recording_path);
    if (vfs_get_file_kind(nullptr, reloader->recording_path) == FILE_REGULAR && ensure_watch(reloader))
        file_watcher_add_path(reloader->watcher, reloader->recording_path);
}

/* The edits and input of one recording do not carry over to another, so it is not reloaded. */
static void report_changed_recording(struct reloader *reloader)
{
    g_autofree char *signature = file_watcher_read_signature(reloader->recording_path);
    reloader->reload_time_us = 0;
    if (strcmp(signature, reloader->recording_signature) == 0)
        return;
    reloader->model->is_stale = true;
    status_line_show(reloader->status, COLOR_ROLE_WARNING, "the recording's file has changed; open it again to see it");
}

static bool poll_background_load(struct reloader *reloader)
{
    if (!background_load_is_done(reloader->load)) {
        reloader->poll_count = MIN(reloader->poll_count + 1, MAX_POLL_INTERVAL_MS / MIN_POLL_INTERVAL_MS);
        return false;
    }
    const bool is_canceled = background_load_is_canceled(reloader->load);
    reloader->is_outdated |= !is_canceled && !background_load_has_same_edits(reloader->load, reloader->model->timeline);
    if (!reloader->is_outdated && !is_canceled)
        finish_reload(reloader, reloader->load);
    g_clear_pointer(&reloader->load, background_load_destroy);
    if (reloader->is_outdated)
        reloader_begin(reloader);
    return true;
}

bool reloader_run_slice(struct reloader *reloader, gint64 now_us)
{
    if (reloader->watcher && file_watcher_poll_changes(reloader->watcher))
        reloader->reload_time_us = now_us + DEBOUNCE_US;
    if (reloader->reload_time_us > now_us)
        return false;
    if (reloader->reload_time_us) {
        if (reloader->recording_path)
            report_changed_recording(reloader);
        else
            reloader_begin(reloader);
        return true;
    }
    if (reloader->load)
        return poll_background_load(reloader);
    watch_recording(reloader);
    return watch_more_files(reloader);
}

int reloader_get_delay_ms(const struct reloader *reloader, gint64 now_us)
{
    if (reloader->reload_time_us)
        return (int)(MAX(reloader->reload_time_us - now_us + 999, 0) / 1000);
    return reloader->load ? reloader->poll_count * MIN_POLL_INTERVAL_MS : -1;
}

int reloader_get_percent(const struct reloader *reloader)
{
    const bool is_active = reloader->load && (reloader->is_outdated || !background_load_is_canceled(reloader->load));
    return is_active ? background_load_get_percent(reloader->load) : -1;
}

int reloader_get_fd(const struct reloader *reloader)
{
    return reloader->watcher ? file_watcher_get_fd(reloader->watcher) : -1;
}
