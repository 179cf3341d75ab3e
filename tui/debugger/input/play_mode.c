#include "tui/debugger/input/play_mode.h"

#include "tui/sources/source_ui.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

struct play_mode {
    bool is_active, was_maximized;
    bool is_question_shown; /* the game's pending question has been shown */
    enum pane_id previous_focus;
    struct held_key held_key;
};

struct play_mode *play_mode_create(void)
{
    return g_new0(struct play_mode, 1);
}

/* Returns null unless the source is a game. */
static const struct play_ops *get_play_ops(const struct action_context *context)
{
    return source_ui_get(context->model)->play;
}

bool require_running_game(const struct action_context *context)
{
    const struct play_ops *ops = get_play_ops(context);
    return ops ? !ops->check_running || ops->check_running(context->model, context->error)
               : error_set(context->error, "this source is not an AGI game or a running DM project");
}

static bool has_game_quit(const struct action_context *context)
{
    const struct play_ops *ops = get_play_ops(context);
    return !ops || (ops->has_quit && ops->has_quit(context->model));
}

/* Returns whether the game receives the keys and the clicks. */
static bool has_input_focus(const struct action_context *context)
{
    return context->play_mode->is_active && !prompt_is_open(context->prompt) && !context->workspace->popup;
}

/* An input that halts the game is reverted; otherwise no later frame would be reachable. */
static void restore_inputs(const struct action_context *context, const struct input_log *previous, int frame)
{
    const struct input_span entries = input_log_get_entries(previous);
    timeline_truncate_inputs(context->model->timeline, frame, nullptr);
    for (size_t i = 0; i < entries.count; i++)
        timeline_add_input(context->model->timeline, entries.items[i].frame, entries.items[i].text, nullptr);
}

static struct input_log *copy_inputs_from(const struct source *source, int frame)
{
    const struct input_span entries = input_log_get_entries(source->input_log);
    struct input_log *copy = input_log_create();
    for (size_t i = 0; i < entries.count; i++)
        if (entries.items[i].frame >= frame)
            input_log_add(copy, entries.items[i].frame, entries.items[i].text);
    return copy;
}

bool play_mode_submit_input(const struct action_context *context, const char *entry)
{
    if (context->play_mode->is_active)
        return view_model_queue_input(context->model, entry, context->error);
    const int first_frame = view_model_get_frame(context->model) + 1;
    struct input_log *previous = copy_inputs_from(timeline_get_source(context->model->timeline), first_frame);
    const bool is_queued = view_model_queue_input(context->model, entry, context->error);
    const int next = view_model_get_frame(context->model) + 1;
    const bool succeeded = is_queued && playback_seek(context->playback, next);
    if (succeeded)
        status_line_show(context->status, COLOR_ROLE_DEFAULT, "frame %d took %s", next, entry);
    else if (is_queued)
        restore_inputs(context, previous, first_frame);
    input_log_destroy(previous);
    return succeeded;
}

enum reaction action_send_input(const struct action_context *context)
{
    g_autofree char *entry = g_strstrip(g_strdup(context->argument));
    play_mode_submit_input(context, entry);
    return REACTION_NONE;
}

/* Returns the current directory, unless it is the game's directory or is not writable. */
static char *choose_recording_directory(const struct source *source)
{
    if (g_access(".", W_OK) == 0 && !vfs_is_same_file(".", source->path))
        return g_strdup("");
    char *directory = g_build_filename(g_get_user_state_dir(), "spritescope", nullptr);
    g_mkdir_with_parents(directory, 0700);
    return directory;
}

static bool ensure_recording(const struct action_context *context, GError **error)
{
    if (recording_control_get_path(context->recording))
        return true;
    g_autofree char *directory = choose_recording_directory(timeline_get_source(context->model->timeline));
    for (int number = 1;; number++) {
        g_autofree char *name = g_strdup_printf("play-%d.session", number);
        g_autofree char *path = g_build_filename(directory, name, nullptr);
        if (vfs_get_file_kind(nullptr, path) == FILE_MISSING)
            return recording_control_start(context->recording, reloader_get_options(context->reloader), path, false,
                                           error);
    }
}

/* Discards the input after the current frame, after recording the frames that were already visited
 * with that input. */
static bool discard_later_inputs(const struct action_context *context, GError **error)
{
    struct timeline *timeline = context->model->timeline;
    const struct input_span inputs = input_log_get_entries(timeline_get_source(timeline)->input_log);
    const int frame = view_model_get_frame(context->model);
    const int last = inputs.count ? inputs.items[inputs.count - 1].frame : 0;
    if (last <= frame)
        return true;
    const bool is_recorded =
        !recording_control_get_path(context->recording) ||
        recording_control_write_up_to(context->recording, CLAMP(timeline_get_max_visited_frame(timeline), frame, last),
                                      error);
    view_model_restore_frame(context->model, frame);
    return is_recorded && timeline_truncate_inputs(timeline, frame + 1, error);
}

bool play_mode_start_future(const struct action_context *context, const char *entry,
                            bool (*check_step)(const struct action_context *context))
{
    const int frame = view_model_get_frame(context->model);
    struct input_log *previous = copy_inputs_from(timeline_get_source(context->model->timeline), frame + 1);
    const bool succeeded = discard_later_inputs(context, context->error) &&
                           view_model_queue_input(context->model, entry, context->error) &&
                           playback_seek(context->playback, view_model_get_frame(context->model) + 1) &&
                           check_step(context);
    if (!succeeded) {
        playback_seek(context->playback, frame);
        restore_inputs(context, previous, frame + 1);
    }
    input_log_destroy(previous);
    return succeeded;
}

static void enter_play_mode(const struct action_context *context)
{
    struct view_model *model = context->model;
    *context->play_mode = (struct play_mode){.is_active = true,
                                             .was_maximized = context->workspace->layout_request.is_maximized,
                                             .previous_focus = context->workspace->layout_request.focus};
    context->workspace->layout_request.is_maximized |= context->workspace->layout.has_tabs;
    workspace_focus_pane(context->workspace, PANE_SCREEN);
    playback_set_speed(context->playback, 1);
    model->hides_text = model->shows_cursor = false;
    camera_fit_screen(&model->camera);
    status_line_clear(context->status);
    playback_set_mode(context->playback, PLAYBACK_FORWARD);
}

enum reaction action_play_game(const struct action_context *context)
{
    const struct play_ops *ops = get_play_ops(context);
    if (has_game_quit(context))
        error_set(context->error, "the game has quit; rewind to resume");
    else if (ensure_recording(context, context->error) && discard_later_inputs(context, context->error) &&
             ops->prepare(context->model, context->error))
        enter_play_mode(context);
    return REACTION_NONE;
}

/* Closing a question without an answer pauses the game. */
static void update_question(const struct action_context *context)
{
    const struct play_ops *ops = get_play_ops(context);
    if (!ops || !ops->has_question || !has_input_focus(context))
        return;
    const bool has_question = ops->has_question(context->model);
    if (has_question && context->play_mode->is_question_shown)
        playback_pause(context->playback);
    else if (has_question)
        ops->ask_question(context);
    context->play_mode->is_question_shown = has_question;
}

void play_mode_update(const struct action_context *context)
{
    const char *path = recording_control_get_path(context->recording);
    if (!context->play_mode->is_active)
        return;
    update_question(context);
    const bool has_quit = has_game_quit(context);
    if (playback_is_playing(context->playback) && path && !has_quit)
        return;
    playback_pause(context->playback);
    context->play_mode->is_active = false;
    context->workspace->layout_request.is_maximized = context->play_mode->was_maximized;
    workspace_focus_pane(context->workspace, context->play_mode->previous_focus);
    if (context->status->message || !path)
        return;
    if (has_quit)
        status_line_show(context->status, COLOR_ROLE_DEFAULT, "the game has quit; recorded in %s", path);
    else
        status_line_show(context->status, COLOR_ROLE_DEFAULT, "%s resumes; recorded in %s",
                         status_line_get_key_name(context->status, "play-game"), path);
}

bool play_mode_handle_key(const struct action_context *context, const struct terminal_event *event)
{
    play_mode_update(context);
    if (!has_input_focus(context) || strcmp(event->key, "C-z") == 0 || strcmp(event->key, "C-l") == 0)
        return false;
    g_autoptr(GError) error = nullptr;
    if (strcmp(event->key, "C-p") == 0 || strcmp(event->key, "C-c") == 0)
        playback_pause(context->playback);
    else if (get_play_ops(context)->command_action && strcmp(event->key, "C-e") == 0)
        action_run(context, action_get_by_name(get_play_ops(context)->command_action), nullptr);
    else if (!get_play_ops(context)->send_key(context->model, event, &context->play_mode->held_key, &error))
        status_line_show(context->status, COLOR_ROLE_DIM, "%s", error->message);
    return true;
}

bool play_mode_handle_mouse(const struct action_context *context, const struct terminal_event *event)
{
    const struct pane *pane = context->workspace->panes[PANE_SCREEN];
    const struct rect content = rect_inflate(context->workspace->layout.panes[PANE_SCREEN], -1);
    const struct point cell = {event->position.x - content.x0, event->position.y - content.y0};
    struct point pixel;
    g_autoptr(GError) error = nullptr;
    if (!has_input_focus(context) || !rect_contains_point(content, event->position.x, event->position.y))
        return false;
    if (event->kind != EVENT_PRESS || !pane->ops->find_pixel(pane, cell, &pixel))
        return true;
    g_autofree char *entry = g_strdup_printf("click=%d,%d", pixel.x, pixel.y);
    if (!view_model_queue_input(context->model, entry, &error))
        status_line_show(context->status, COLOR_ROLE_DIM, "%s", error->message);
    return true;
}

bool play_mode_draw_status(const struct action_context *context, struct canvas_view line)
{
    if (!has_input_focus(context))
        return false;
    const char *message = context->status->message;
    g_autofree char *default_message =
        g_strdup_printf("keys go to the game · recording to %s", recording_control_get_path(context->recording));
    int x = canvas_view_draw_text(line, 0, 0, COLOR_ROLE_ACCENT | STYLE_REVERSE | STYLE_BOLD, " Ctrl-P ");
    x = canvas_view_draw_text(line, x + 1, 0, STYLE_BOLD, "stop and debug") + 2;
    if (get_play_ops(context)->command_action) {
        x = canvas_view_draw_text(line, x, 0, COLOR_ROLE_ACCENT | STYLE_REVERSE | STYLE_BOLD, " Ctrl-E ");
        x = canvas_view_draw_text(line, x + 1, 0, STYLE_BOLD, get_play_ops(context)->command_action) + 2;
    }
    canvas_view_draw_ellipsized(line, x, 0, rect_get_width(line.box) - x - 1,
                                message ? context->status->style : COLOR_ROLE_DIM, message ? message : default_message);
    return true;
}
