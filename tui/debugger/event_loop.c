/* Runs the debugger on a terminal. */
#include "engine/base/text.h"
#include "tui/debugger/debugger.h"
#include "tui/debugger/editor.h"
#include "tui/debugger/input/prompt_history.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    EXIT_ERROR = 2,
    /* The maximum interval between redraws under continuous input. */
    MAX_EVENT_BATCH_US = 50000,
    /* During playback the next frame would replace an incomplete picture, so painting may delay the redraw by this
     * long. */
    PLAYBACK_PAINT_SLICE_US = 500000,
};

struct event_loop {
    struct debugger *debugger;
    const struct action_context *parts;
    struct console *console;
    struct terminal *terminal;
    struct canvas canvas;
    bool exits_process;
    bool has_input; /* since the last redraw */
    bool is_stale;  /* the terminal changed during the last redraw */
};

/* An action that is slow has closed any prompt and any popup. */
static void begin_work(const struct event_loop *loop, bool is_action)
{
    const struct action_context *parts = loop->parts;
    const bool accepts_quit = loop->exits_process && !recording_control_get_path(parts->recording) &&
                              (is_action || !prompt_is_open(parts->prompt));
    console_begin_work(loop->console,
                       (struct work_context){.is_action = is_action,
                                             .accepts_quit = accepts_quit,
                                             .accepts_close = (is_action || !parts->workspace->popup) &&
                                                              !parts->workspace->layout_request.is_maximized,
                                             .history = prompt_get_history(parts->prompt)});
}

static void run_editor(const struct action_context *context, struct terminal *terminal)
{
    g_autoptr(GError) error = nullptr;
    terminal_pause(terminal);
    if (!editor_run(context->workspace->editor_arguments, &error))
        status_line_show(context->status, COLOR_ROLE_BAD, "%s", error->message);
    terminal_resume(terminal);
}

/* Handles the queued events before the next redraw. */
static enum reaction handle_events(struct event_loop *loop)
{
    const gint64 deadline_us = g_get_monotonic_time() + MAX_EVENT_BATCH_US;
    enum reaction reaction = REACTION_NONE;
    struct terminal_event event;
    loop->has_input = false;
    while (!reaction && g_get_monotonic_time() < deadline_us && console_pop_event(loop->console, &event)) {
        begin_work(loop, true);
        reaction = debugger_handle_event(loop->debugger, &event);
        console_end_work(loop->console);
        loop->has_input = true;
    }
    if (reaction & REACTION_SUSPEND)
        terminal_suspend(loop->terminal);
    if (reaction & REACTION_RUN_EDITOR)
        run_editor(loop->parts, loop->terminal);
    if (reaction & REACTION_REDRAW)
        terminal_refresh(loop->terminal);
    return reaction;
}

static void redraw_screen(struct event_loop *loop)
{
    const struct action_context *parts = loop->parts;
    const struct point size = terminal_get_size(loop->terminal),
                       resolution = terminal_get_cell_resolution(loop->terminal);
    parts->model->has_few_colors = terminal_has_few_colors(loop->terminal);
    parts->model->has_palette_cells = terminal_has_palette_cells(loop->terminal);
    begin_work(loop, false);
    debugger_tick(loop->debugger, g_get_monotonic_time());
    debugger_resize(loop->debugger, size);
    debugger_set_cell_resolution(loop->debugger, resolution);
    debugger_draw(loop->debugger, &loop->canvas);
    const struct time_slice slice = {g_get_monotonic_time() + PLAYBACK_PAINT_SLICE_US, console_has_event,
                                     loop->console};
    if (playback_is_playing(parts->playback) && !loop->has_input &&
        workspace_continue_painting(parts->workspace, &slice))
        debugger_draw(loop->debugger, &loop->canvas);
    console_end_work(loop->console);
    loop->is_stale = !console_show_canvas(loop->console, &loop->canvas);
}

static void run_idle_slice_or_wait(struct event_loop *loop)
{
    const struct idle_request request = {IDLE_ALL, g_get_monotonic_time(), console_has_event, loop->console};
    bool is_busy = loop->is_stale || console_has_event(loop->console);
    if (!is_busy) {
        begin_work(loop, false);
        is_busy = debugger_run_idle_slice(loop->debugger, request);
        is_busy |= console_end_work(loop->console);
    }
    int fds[DEBUGGER_MAX_FDS];
    const size_t fd_count = debugger_get_fds(loop->debugger, fds);
    terminal_wait(
        loop->terminal,
        is_busy || terminal_get_exit_signal(loop->terminal) ? 0 : debugger_get_timeout_ms(loop->debugger, request), fds,
        fd_count);
}

/* Prints the recording's path on exit, because play mode generates the file name. */
static bool end_recording(const struct action_context *context, GError **error)
{
    const bool was_recording = recording_control_get_path(context->recording) != nullptr;
    if (!recording_control_stop(context->recording, error))
        return false;
    g_autofree char *message = was_recording ? text_escape_unprintable(context->status->message) : nullptr;
    if (message)
        fprintf(stderr, "spritescope: %s\n", message);
    return true;
}

static int run_event_loop(struct event_loop *loop, GError **error)
{
    g_autofree char *history_path = prompt_history_get_path();
    prompt_history_load(prompt_get_history(loop->parts->prompt), history_path);
    for (enum reaction reaction = REACTION_NONE;
         !(reaction & REACTION_QUIT) && !terminal_get_exit_signal(loop->terminal);) {
        redraw_screen(loop);
        run_idle_slice_or_wait(loop);
        reaction = handle_events(loop);
    }
    canvas_destroy(&loop->canvas);
    const int status = console_close(loop->console, prompt_get_history(loop->parts->prompt));
    return end_recording(loop->parts, error) ? status : EXIT_ERROR;
}

int debugger_run(struct timeline *timeline, const struct debugger_options *options)
{
    g_autoptr(GError) error = nullptr;
    struct console *console = options->console ? options->console : console_create(options->color, options->graphics);
    struct debugger_options console_options = *options;
    console_options.console = console;
    struct debugger *debugger = debugger_create(timeline, &console_options, &error);
    struct terminal *terminal = debugger ? console_open(console, &error) : nullptr;
    int status = EXIT_ERROR;
    if (terminal) {
        struct event_loop loop = {.debugger = debugger,
                                  .parts = debugger_get_context(debugger),
                                  .console = console,
                                  .terminal = terminal,
                                  .exits_process = options->exits_process,
                                  .has_input = true};
        status = run_event_loop(&loop, &error);
    }
    console_destroy(console);
    if (error)
        fprintf(stderr, "spritescope: %s\n", error->message);
    /* Freeing a large source, or waiting for a reload, can take seconds. */
    if (options->exits_process)
        _Exit(status);
    g_clear_pointer(&debugger, debugger_destroy);
    return status;
}
