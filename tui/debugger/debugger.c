#include "tui/debugger/debugger.h"

#include "engine/base/task.h"
#include "engine/world/name_lookup.h"
#include "tui/debugger/actions/handlers.h"
#include "tui/debugger/footer.h"
#include "tui/debugger/input/mouse.h"
#include "tui/debugger/input/play_mode.h"
#include "tui/sources/source_ui.h"
#include "tui/view_model/frame_prefetch.h"
#include "tui/view_model/initial_view.h"

#include <string.h>

enum {
    /* The fix search waits this long after input, which is longer than the key repeat interval. */
    FIX_SEARCH_DELAY_US = 150000,
    /* The interval between redraws during idle work. */
    SLICE_US = 60000,
};

static const char RELOAD_FAILURE_TITLE[] = "Not reloaded";

struct debugger {
    struct action_context parts;
    struct status_line status;
    struct keymap *default_keymap; /* null if there is a console */
    struct mouse_drag drag;
    bool has_received_input;
    bool has_canceled; /* the next event is the one that canceled a task */

    bool has_new_input;        /* since the fix search last ran */
    unsigned revision;         /* the view model's revision at that time */
    gint64 fix_search_time_us; /* monotonic; the fix search waits until then */
};

static const char *get_key_name(const void *keymap, const char *action)
{
    return keymap_get_hint(keymap, action);
}

static void detach_timeline(void *data)
{
    const struct action_context *parts = data;
    recording_control_abort(parts->recording);
    playback_invalidate_frames(parts->playback);
}

static void update_reload_popup(void *data, const GError *error)
{
    struct workspace *workspace = ((const struct action_context *)data)->workspace;
    if (error) {
        struct text_document *document = text_document_create(CHARSET_UTF8);
        styled_text_append(&text_document_add_line(document, 0)->styled, TEXT_ROLE_HIDDEN, error->message);
        styled_text_append(&text_document_add_line(document, 0)->styled, TEXT_ROLE_DIM,
                           "The view shows the files as they were before the change.");
        workspace_open_text_popup(workspace, RELOAD_FAILURE_TITLE, document);
    } else if (workspace->popup && strcmp(workspace->popup->title, RELOAD_FAILURE_TITLE) == 0) {
        workspace_close_popup(workspace);
    }
}

static void create_parts(struct action_context *parts, struct timeline *timeline, const struct source_options *options)
{
    const struct source *source = timeline_get_source(timeline);
    /* A long file that has not been read completely also streams, but no game is writing it. */
    const bool is_live = source_is_streaming(source) &&
                         (options->feed.follow || vfs_get_file_kind(nullptr, source->path) != FILE_REGULAR);
    parts->model = view_model_create(timeline);

    *parts->status = (struct status_line){.get_key_name = get_key_name, .keymap = parts->keymap};
    parts->workspace = workspace_create(parts->model, parts->status, parts);
    parts->prompt = prompt_create(parts->model, parts->status);
    parts->playback = playback_create(parts->model, parts->status, is_live);
    parts->recording = recording_control_create(parts->model, parts->status, is_live);
    parts->reloader = reloader_create(parts->model, parts->status, options, is_live,
                                      (struct reload_listener){detach_timeline, update_reload_popup, parts});
    parts->play_mode = play_mode_create();
}

struct debugger *debugger_create(struct timeline *timeline, const struct debugger_options *options, GError **error)
{
    struct appearance_path path;
    if (options->initial_selection &&
        !world_find_sprite_or_child(timeline_get_world(timeline), options->initial_selection, &path, error))
        return nullptr;
    struct debugger *debugger = g_new0(struct debugger, 1);
    debugger->default_keymap = options->console ? nullptr : keymap_create();
    debugger->parts = (struct action_context){.status = &debugger->status,
                                              .keymap = options->console ? console_get_keymap(options->console)
                                                                         : debugger->default_keymap};
    create_parts(&debugger->parts, timeline, options->source ? options->source : &(struct source_options){});
    g_autoptr(GError) rules_error = nullptr;
    if (!view_model_load_rules(debugger->parts.model, options->preset, &rules_error))
        warnings_add(timeline_get_source(timeline)->warnings, "ignore rules", NO_LOCATION, "%s", rules_error->message);
    const struct source_ui *ui = source_ui_get(debugger->parts.model);
    if (ui->set_up_panes)
        ui->set_up_panes(debugger->parts.workspace);
    if (options->initial_selection) {
        g_autoptr(GString) id = g_string_new(nullptr);
        world_format_name(timeline_get_world(timeline), &path, id);
        view_model_select_id(debugger->parts.model, id->str);
    }
    return debugger;
}

void debugger_destroy(struct debugger *debugger)
{
    const struct action_context *parts = &debugger->parts;
    workspace_destroy(parts->workspace);
    prompt_destroy(parts->prompt);
    recording_control_destroy(parts->recording);
    playback_destroy(parts->playback);
    view_model_destroy(parts->model);
    reloader_destroy(parts->reloader);
    status_line_clear(parts->status);
    g_clear_pointer(&debugger->default_keymap, keymap_destroy);
    g_free(parts->play_mode);

    g_free(debugger);
}

const struct action_context *debugger_get_context(const struct debugger *debugger)
{
    return &debugger->parts;
}

void debugger_resize(struct debugger *debugger, struct point size)
{
    struct workspace *workspace = debugger->parts.workspace;
    const bool is_first = workspace->layout_request.size.x == 0;
    workspace->layout_request.size = size;
    workspace_update_layout(workspace);
    if (is_first)
        initial_view_choose(workspace->model);
    if (is_first && source_ui_get(workspace->model)->starts_fitted)
        camera_fit_screen(&workspace->model->camera);
}

void debugger_set_cell_resolution(struct debugger *debugger, struct point resolution)
{
    struct camera *camera = &debugger->parts.model->camera;
    if (camera->cell_size.x == resolution.x && camera->cell_size.y == resolution.y)
        return;
    camera_set_cell_size(camera, resolution);
    workspace_update_layout(debugger->parts.workspace);
    if (!debugger->has_received_input)
        initial_view_choose(debugger->parts.model);
}

void debugger_draw(struct debugger *debugger, struct canvas *canvas)
{
    play_mode_update(&debugger->parts);
    debugger->parts.workspace->is_playing = playback_get_mode(debugger->parts.playback) != PLAYBACK_PAUSED;
    workspace_draw(debugger->parts.workspace, canvas);
    footer_draw(&debugger->parts, canvas_get_view(canvas));
}

static enum reaction handle_key(struct debugger *debugger, const struct terminal_event *event)
{
    const struct action_context *parts = &debugger->parts;
    const enum prompt_result result =
        prompt_is_open(parts->prompt) ? prompt_handle_key(parts->prompt, event) : PROMPT_KEY_UNUSED;
    if (result == PROMPT_KEY_USED)
        return REACTION_NONE;
    if (result == PROMPT_SUBMITTED) {
        g_autofree char *argument = g_strdup(prompt_get_text(parts->prompt));
        return action_run(parts, action_get_by_name(prompt_get_name(parts->prompt)), argument);
    }
    const struct action *action = keymap_get_action(parts->keymap, event->key);
    if (!action && g_str_has_prefix(event->key, "M-") && g_utf8_strlen(event->key, -1) == 3) {
        /* Escape followed immediately by another key also arrives in this form. */
        struct terminal_event unmodified_key = {.kind = EVENT_TEXT};
        g_strlcpy(unmodified_key.key, event->key + 2, sizeof unmodified_key.key);
        const enum reaction reaction =
            debugger_handle_event(debugger, &(struct terminal_event){.kind = EVENT_KEY, .key = "Escape"});
        return reaction | debugger_handle_event(debugger, &unmodified_key);
    }
    if (action && (!prompt_is_open(parts->prompt) || action->run == action_return_reaction))
        return action_run(parts, action, nullptr);
    if (!prompt_is_open(parts->prompt))
        status_line_show(parts->status, COLOR_ROLE_DIM, "%s is not bound; %s lists the keys", event->key,
                         status_line_get_key_name(parts->status, "help"));
    return REACTION_NONE;
}

enum reaction debugger_handle_event(struct debugger *debugger, const struct terminal_event *event)
{
    const struct action_context *parts = &debugger->parts;
    const bool is_canceling = debugger->has_canceled;
    debugger->has_canceled = false;
    debugger->has_new_input = true;
    if (playback_handle_event(parts->playback, event) ||
        (is_canceling && keymap_get_action(parts->keymap, event->key) == action_get_by_name("cancel")))
        return REACTION_NONE;
    /* A message set at the start of a drag must remain until the drag ends. */
    if (event->kind != EVENT_DRAG && event->kind != EVENT_RELEASE && !is_canceling)
        status_line_clear(parts->status);
    debugger->has_received_input = true;
    enum reaction reaction = REACTION_NONE;
    if (event->kind == EVENT_TEXT || event->kind == EVENT_KEY) {
        debugger->drag.kind = DRAG_NONE;
        if (!play_mode_handle_key(parts, event))
            reaction = handle_key(debugger, event);
    } else if (!play_mode_handle_mouse(parts, event)) {
        mouse_handle_event(parts, &debugger->drag, event);
    }
    const char *canceled_label = task_pop_canceled_label();
    /* An interrupted project reports its own error. */
    debugger->has_canceled = canceled_label || (task_should_yield() && parts->status->message);
    if (canceled_label)
        status_line_show(parts->status, COLOR_ROLE_WARNING, "%s canceled", canceled_label);
    play_mode_update(parts);
    workspace_update_layout(parts->workspace);
    return reaction;
}

void debugger_tick(struct debugger *debugger, gint64 now_us)
{
    if (playback_read_feed(debugger->parts.playback))
        recording_control_limit_capture(debugger->parts.recording);
    playback_tick(debugger->parts.playback, now_us);
    recording_control_sync(debugger->parts.recording);
}

/* The arguments of every idle task's run_slice. */
struct idle_slice {
    gint64 now_us; /* the caller's clock */
    struct time_slice limit;
};

static bool run_reload_slice(struct debugger *debugger, const struct idle_slice *slice)
{
    return reloader_run_slice(debugger->parts.reloader, slice->now_us);
}

static int get_reload_timeout(const struct debugger *debugger, gint64 now_us)
{
    return reloader_get_delay_ms(debugger->parts.reloader, now_us);
}

static int get_reload_fd(const struct debugger *debugger)
{
    return reloader_get_fd(debugger->parts.reloader);
}

static int get_fix_search_timeout(const struct debugger *debugger, gint64 now_us)
{
    const struct action_context *parts = &debugger->parts;
    const struct view_model *model = parts->model;
    if (playback_is_playing(parts->playback) || prompt_is_open(parts->prompt) ||
        get_reload_timeout(debugger, now_us) >= 0 || !model->explanation ||
        model->explanation->verdict.kind == VERDICT_VISIBLE || (model->fix_job && fix_job_get_result(model->fix_job)))
        return -1;
    return (int)(MAX(debugger->fix_search_time_us - now_us + 999, 0) / 1000);
}

static bool run_fix_search_slice(struct debugger *debugger, const struct idle_slice *slice)
{
    struct view_model *model = debugger->parts.model;
    view_model_refresh(model);
    if (debugger->has_new_input || debugger->revision != model->revision)
        debugger->fix_search_time_us = slice->now_us + FIX_SEARCH_DELAY_US;
    debugger->has_new_input = false;
    debugger->revision = model->revision;
    if (get_fix_search_timeout(debugger, slice->now_us) != 0)
        return false;
    task_set_label("");
    view_model_search_fixes(model);
    task_set_label(nullptr);
    task_pop_canceled_label();
    return true;
}

static bool run_paint_slice(struct debugger *debugger, const struct idle_slice *slice)
{
    return workspace_continue_painting(debugger->parts.workspace, &slice->limit);
}

static bool run_prefetch_slice(struct debugger *debugger, const struct idle_slice *slice)
{
    return playback_get_mode(debugger->parts.playback) == PLAYBACK_PAUSED &&
           frame_prefetch_run(debugger->parts.model, slice->limit.has_input, slice->limit.context);
}

static bool run_preload_slice(struct debugger *debugger, const struct idle_slice *slice)
{
    while (view_model_preload_icons(debugger->parts.model))
        if (playback_is_playing(debugger->parts.playback) || time_slice_has_ended(&slice->limit))
            return true;
    return false;
}

static bool run_seek_slice(struct debugger *debugger, const struct idle_slice *slice)
{
    return playback_run_seek_slice(debugger->parts.playback, &slice->limit);
}

static bool run_recording_slice(struct debugger *debugger, const struct idle_slice *slice)
{
    return recording_control_run_slice(debugger->parts.recording, &slice->limit);
}

static bool run_marker_slice(struct debugger *debugger, const struct idle_slice *slice)
{
    return playback_run_marker_slice(debugger->parts.playback, &slice->limit);
}

static int get_marker_timeout(const struct debugger *debugger, [[maybe_unused]] gint64 now_us)
{
    return playback_get_marker_delay_ms(debugger->parts.playback);
}

static int get_playback_timeout(const struct debugger *debugger, gint64 now_us)
{
    return playback_get_delay_ms(debugger->parts.playback, now_us);
}

static int get_feed_fd(const struct debugger *debugger)
{
    return source_get_poll_fd(timeline_get_source(debugger->parts.model->timeline));
}

/* In order of priority. Any callback may be null; -1 means no timeout or no descriptor. */
static const struct idle_task {
    enum idle_group group;
    bool (*run_slice)(struct debugger *debugger, const struct idle_slice *slice);
    int (*get_timeout)(const struct debugger *debugger, gint64 now_us);
    int (*get_fd)(const struct debugger *debugger);
} IDLE_TASKS[] = {
    {IDLE_ACTIONS, run_reload_slice, get_reload_timeout, get_reload_fd},
    {IDLE_ACTIONS, run_fix_search_slice, get_fix_search_timeout, nullptr},
    {IDLE_PICTURE, run_paint_slice, nullptr, nullptr},
    {IDLE_PICTURE, run_prefetch_slice, nullptr, nullptr},
    {IDLE_PICTURE, run_preload_slice, nullptr, nullptr},
    {IDLE_TIMELINE, run_seek_slice, nullptr, nullptr},
    {IDLE_TIMELINE, run_recording_slice, nullptr, nullptr},
    {IDLE_TIMELINE, run_marker_slice, get_marker_timeout, nullptr},
    /* debugger_tick does this task's work before each draw. */
    {IDLE_TIMELINE, nullptr, get_playback_timeout, get_feed_fd},
};
static_assert(G_N_ELEMENTS(IDLE_TASKS) <= DEBUGGER_MAX_FDS);

bool debugger_run_idle_slice(struct debugger *debugger, struct idle_request request)
{
    for (size_t i = 0; i < G_N_ELEMENTS(IDLE_TASKS); i++) {
        const struct idle_task *task = &IDLE_TASKS[i];
        const struct idle_slice slice = {request.now_us,
                                         {g_get_monotonic_time() + SLICE_US, request.has_input, request.context}};
        if ((task->group & request.groups) && task->run_slice && task->run_slice(debugger, &slice))
            return true;
    }
    return false;
}

int debugger_get_timeout_ms(const struct debugger *debugger, struct idle_request request)
{
    int earliest_ms = -1;
    for (size_t i = 0; i < G_N_ELEMENTS(IDLE_TASKS); i++) {
        const struct idle_task *task = &IDLE_TASKS[i];
        const int timeout_ms =
            (task->group & request.groups) && task->get_timeout ? task->get_timeout(debugger, request.now_us) : -1;
        if (timeout_ms >= 0 && (earliest_ms < 0 || timeout_ms < earliest_ms))
            earliest_ms = timeout_ms;
    }
    return earliest_ms;
}

size_t debugger_get_fds(const struct debugger *debugger, int fds[static DEBUGGER_MAX_FDS])
{
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(IDLE_TASKS); i++) {
        const int fd = IDLE_TASKS[i].get_fd ? IDLE_TASKS[i].get_fd(debugger) : -1;
        if (fd >= 0)
            fds[count++] = fd;
    }
    return count;
}
