#include "tui/debugger/reload/background_load.h"

#include "engine/base/task.h"
#include "engine/explain/composed_frame.h"
#include "tui/view_model/timeline_markers.h"

#include <stdatomic.h>
#include <string.h>

struct background_load {
    GThread *thread;
    struct task task;
    atomic_bool is_done;
    GArray *edits; /* struct saved_edit; constant */

    /* Owned by the thread until `is_done` is set. */
    char *path;
    struct source_options options;
    struct input_log *inputs;
    int frame;
    struct rect area;
    struct timeline *timeline;
    GError *error;
    size_t dropped_count;
};

struct saved_edit {
    char *text;
    int frame; /* in which it was first applied, and which may be the only one that has its sprite */
};

static void clear_saved_edit(void *edit)
{
    g_free(((struct saved_edit *)edit)->text);
}

GArray *saved_edits_create(const struct timeline *timeline)
{
    const struct edits *edits = timeline_get_source(timeline)->edits;
    GArray *saved = g_array_new(FALSE, FALSE, sizeof(struct saved_edit));
    g_array_set_clear_func(saved, clear_saved_edit);
    for (size_t i = 0; i < edits_get_count(edits); i++) {
        const struct saved_edit edit = {g_strdup(edits_get_text(edits, i)), timeline_get_edit_frame(timeline, i)};
        g_array_append_val(saved, edit);
    }
    return saved;
}

size_t saved_edits_apply(const GArray *edits, struct timeline *timeline)
{
    const int frame = timeline_get_world(timeline)->frame;
    size_t dropped_count = 0;
    for (guint i = 0; i < edits->len && !task_is_canceled(); i++) {
        const struct saved_edit *edit = &g_array_index(edits, struct saved_edit, i);
        if (timeline_add_edit(timeline, edit->text, nullptr))
            continue;
        dropped_count +=
            !timeline_seek(timeline, edit->frame, nullptr) || !timeline_add_edit(timeline, edit->text, nullptr);
        timeline_seek(timeline, frame, nullptr);
    }
    return dropped_count;
}

static void copy_inputs(struct input_log *to, const struct input_log *from)
{
    const struct input_span entries = input_log_get_entries(from);
    input_log_truncate(to, 0);
    for (size_t i = 0; i < entries.count; i++)
        input_log_add(to, entries.items[i].frame, entries.items[i].text);
}

static bool seek_to_frame(struct background_load *load)
{
    const int frame = MIN(load->frame, timeline_get_frame_count(load->timeline) - 1);
    do {
        if (!seek_toward_frame(load->timeline, frame, &load->error))
            return false;
        task_set_progress((timeline_get_world(load->timeline)->frame + 1.0) / (frame + 1.0));
    } while (timeline_get_world(load->timeline)->frame != frame && !task_is_canceled());
    return true;
}

static void decode_icons(const struct background_load *load)
{
    const struct world *world = timeline_get_world(load->timeline);
    const struct rect area = rect_intersect(load->area, settings_get_screen_box(&world->settings));
    struct composed_frame *composed = rect_is_empty(area) ? nullptr : composed_frame_create(world, area, nullptr);
    g_clear_pointer(&composed, composed_frame_unref);
}

static void *run_load_thread(void *data)
{
    struct background_load *load = data;
    task_set_current(&load->task);
    task_set_label("reloading…");
    load->timeline = timeline_open_unedited(load->path, &load->options, &load->error);
    if (load->timeline) {
        copy_inputs(timeline_get_source(load->timeline)->input_log, load->inputs);
        if (seek_to_frame(load)) {
            load->dropped_count = saved_edits_apply(load->edits, load->timeline);
            decode_icons(load);
        }
    }
    if (load->error || task_is_canceled())
        g_clear_pointer(&load->timeline, timeline_destroy);
    load->is_done = true;
    return nullptr;
}

struct background_load *background_load_start(const struct timeline *old_timeline, const struct source_options *options,
                                              struct rect area)
{
    const struct source *old_source = timeline_get_source(old_timeline);
    struct background_load *load = g_new0(struct background_load, 1);
    load->edits = saved_edits_create(old_timeline);
    load->path = g_strdup(old_source->path);
    load->options = *options;
    load->options.context.vfs = vfs_create();
    load->options.context.on_progress = task_report_step;
    load->inputs = input_log_create();
    copy_inputs(load->inputs, old_source->input_log);
    load->frame = old_source->world.frame;
    load->area = area;
    load->thread = g_thread_new("reload", run_load_thread, load);
    return load;
}

void background_load_cancel(struct background_load *load)
{
    load->task.is_cancel_requested = true;
}

bool background_load_is_canceled(const struct background_load *load)
{
    return load->task.is_cancel_requested;
}

void background_load_destroy(struct background_load *load)
{
    background_load_cancel(load);
    g_thread_join(load->thread);
    g_clear_pointer(&load->timeline, timeline_destroy);
    g_clear_error(&load->error);
    vfs_unref(load->options.context.vfs);
    input_log_destroy(load->inputs);
    g_array_unref(load->edits);
    g_free(load->path);
    g_free(load);
}

bool background_load_is_done(const struct background_load *load)
{
    return load->is_done;
}

int background_load_get_percent(const struct background_load *load)
{
    return load->task.percent;
}

struct timeline *background_load_steal_timeline(struct background_load *load, GError **error)
{
    if (load->error)
        g_propagate_error(error, g_steal_pointer(&load->error));
    return g_steal_pointer(&load->timeline);
}

struct vfs *background_load_get_vfs(const struct background_load *load)
{
    return load->options.context.vfs;
}

size_t background_load_get_dropped_count(const struct background_load *load)
{
    return load->dropped_count;
}

bool background_load_has_same_edits(const struct background_load *load, const struct timeline *timeline)
{
    const struct edits *edits = timeline_get_source(timeline)->edits;
    bool is_same = edits_get_count(edits) == load->edits->len;
    for (guint i = 0; i < load->edits->len && is_same; i++)
        is_same = strcmp(edits_get_text(edits, i), g_array_index(load->edits, struct saved_edit, i).text) == 0;
    return is_same;
}
