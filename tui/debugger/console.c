#include "tui/debugger/console.h"

#include "engine/base/task.h"
#include "tui/debugger/actions/actions.h"
#include "tui/debugger/input/prompt_history.h"
#include "tui/debugger/user_config.h"
#include "tui/term/unicode_width.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_BY_SIGNAL = 128, /* plus the signal number, as a shell reports it */
    /* A key does not cancel work that ends within this time, so that typing ahead is safe. The time is shorter for a
     * key that has already waited for other work. */
    TYPE_AHEAD_US = 80000,
    QUEUED_TYPE_AHEAD_US = 20000,
    POLL_INTERVAL_US = 10000,
    /* The delay exceeds the interval between two redraws during a seek, which shows its own progress. */
    DISPLAY_DELAY_US = 120000,
    DISPLAY_INTERVAL_US = 100000,
};

struct console {
    const char *color, *graphics;
    struct keymap *keymap;
    struct task task;
    GThread *thread;    /* null unless the terminal is open */
    GError *open_error; /* from an attempt to open it during start-up */
    gint64 creation_us;
    GCond work_begun;
    /* Guards the remaining fields. Outside of work the second thread accesses only `is_working` and `should_stop`. */
    GMutex mutex;
    struct terminal *terminal; /* may be null */
    struct canvas canvas;      /* as last shown */
    GQueue events;             /* struct terminal_event; older than any that the terminal has */
    struct work_context context;
    gint64 start_us, poll_us, display_us; /* monotonic: when the work began, and the next poll and display */
    bool is_working, should_stop;
    bool has_polled; /* during the last work */
};

struct console *console_create(const char *color, const char *graphics)
{
    struct console *console = g_new0(struct console, 1);
    console->color = color;
    console->graphics = graphics;
    console->keymap = keymap_create();
    console->creation_us = g_get_monotonic_time();
    g_mutex_init(&console->mutex);
    g_cond_init(&console->work_begun);
    return console;
}

struct keymap *console_get_keymap(const struct console *console)
{
    return console->keymap;
}

/* A failure to save `history` prints a message, but does not affect the exit status. */
static int close_terminal(struct console *console, const GArray *history)
{
    const int signal_number = terminal_get_exit_signal(console->terminal);
    g_clear_pointer(&console->terminal, terminal_close);
    g_autofree char *path = prompt_history_get_path();
    g_autoptr(GError) error = nullptr;
    if (history && !prompt_history_save(history, path, &error))
        fprintf(stderr, "spritescope: the prompt history is not saved: %s\n", error->message);
    return signal_number ? EXIT_BY_SIGNAL + signal_number : EXIT_SUCCESS;
}

static bool is_key(const struct terminal_event *event)
{
    return event->kind == EVENT_KEY || event->kind == EVENT_TEXT;
}

/* An earlier key may open a prompt, in which a later one is only text, or a popup for the close key to close. */
static bool has_exit_key(const struct console *console)
{
    const struct work_context *context = &console->context;
    for (const GList *link = console->events.head; link; link = link->next) {
        const struct terminal_event *event = link->data;
        const struct action *action = is_key(event) ? keymap_get_action(console->keymap, event->key) : nullptr;
        if (!action)
            continue;
        const bool is_close =
            strcmp(action->name, "close") == 0 || (context->is_startup && strcmp(action->name, "cancel") == 0);
        if (strcmp(action->name, "quit") == 0 ||
            (is_close && context->accepts_close && (context->is_startup || !link->prev)))
            return true;
        if (action->argument)
            break;
    }
    return false;
}

static bool has_canceling_event(const struct console *console)
{
    for (const GList *link = console->events.head; link; link = link->next) {
        const struct terminal_event *event = link->data;
        if (event->kind != EVENT_RELEASE && event->kind != EVENT_DRAG)
            return true;
    }
    return false;
}

static bool has_cancel_key(const struct console *console)
{
    for (const GList *link = console->events.head; link; link = link->next) {
        const struct terminal_event *event = link->data;
        const struct action *action = is_key(event) ? keymap_get_action(console->keymap, event->key) : nullptr;
        if (action && strcmp(action->name, "cancel") == 0)
            return true;
    }
    return false;
}

static void poll_input(struct console *console)
{
    const struct work_context *context = &console->context;
    terminal_wait(console->terminal, 0, nullptr, 0);
    for (struct terminal_event event; terminal_pop_event(console->terminal, &event);)
        g_queue_push_tail(&console->events, g_memdup2(&event, sizeof event));
    const bool has_exit_signal = terminal_get_exit_signal(console->terminal) != 0;
    const bool can_abandon =
        context->accepts_quit && (!context->is_action || console->task.label || console->task.step);
    if (can_abandon && (has_exit_signal || has_exit_key(console)))
        _Exit(close_terminal(console, context->history));
    console->task.is_cancel_explicit = has_exit_signal || has_cancel_key(console);
    if (!context->is_startup && (has_exit_signal || has_canceling_event(console)))
        console->task.is_cancel_requested = true;
}

/* Work without a description gets only a timer in the corner, so that it does not hide a prompt. */
static void draw_progress(const struct console *console, struct canvas_view line, double elapsed_s)
{
    const char *label = console->task.label, *step = console->task.step;
    const bool has_label = label && *label, is_startup = console->context.is_startup;
    const int width = rect_get_width(line.box) - 1, percent = console->task.percent;
    g_autoptr(GString) text = g_string_new(nullptr);
    if (!has_label && !step && !is_startup) {
        g_string_printf(text, " working %4.1f s ", elapsed_s);
        canvas_view_draw_text(line, width - (int)text->len, 0, STYLE_REVERSE, text->str);
        return;
    }
    g_autofree char *hint = g_strdup_printf(" %s %s", keymap_get_hint(console->keymap, is_startup ? "close" : "cancel"),
                                            is_startup ? "quits" : "cancels");
    g_string_assign(text, has_label ? label : is_startup ? "loading…" : "running the project again…");
    if (percent > 0)
        g_string_append_printf(text, " %d%%", percent);
    g_string_append_printf(text, " · %.1f s%s%s", elapsed_s, step ? " · " : "", step ? step : "");
    canvas_view_fill(line, rect_from_size(0, 0, width + 1, 1), COLOR_ROLE_DEFAULT, " ");
    canvas_view_draw_ellipsized(line, 1, 0, width - 1 - glyphs_get_width(hint), COLOR_ROLE_ACCENT, text->str);
    canvas_view_draw_text(line, width - glyphs_get_width(hint), 0, COLOR_ROLE_DIM, hint);
    line.canvas->has_caret = false;
}

static bool fits_terminal(const struct canvas *canvas, const struct terminal *terminal)
{
    const struct point size = terminal_get_size(terminal), resolution = terminal_get_cell_resolution(terminal);
    return canvas->width == size.x && canvas->height == size.y && canvas->cell_resolution.x == resolution.x &&
           canvas->cell_resolution.y == resolution.y;
}

static void show_progress(struct console *console, gint64 now_us)
{
    struct canvas *canvas = &console->canvas;
    const struct point size = terminal_get_size(console->terminal);
    if (!fits_terminal(canvas, console->terminal))
        canvas_reset(canvas, size.x, size.y);
    canvas->cell_resolution = terminal_get_cell_resolution(console->terminal);
    draw_progress(console, canvas_view_clip(canvas_get_view(canvas), rect_from_size(0, size.y - 1, size.x, 1)),
                  (double)(now_us - console->start_us) / G_USEC_PER_SEC);
    terminal_show_canvas(console->terminal, canvas);
    console->display_us = now_us + DISPLAY_INTERVAL_US;
}

static void *supervise_work(void *data)
{
    struct console *console = data;
    g_mutex_lock(&console->mutex);
    while (!console->should_stop) {
        const gint64 now_us = g_get_monotonic_time();
        if (!console->is_working) {
            g_cond_wait(&console->work_begun, &console->mutex);
        } else if (now_us < console->poll_us) {
            g_cond_wait_until(&console->work_begun, &console->mutex, console->poll_us);
        } else {
            poll_input(console);
            if (now_us >= console->display_us)
                show_progress(console, now_us);
            console->has_polled = true;
            console->poll_us = g_get_monotonic_time() + POLL_INTERVAL_US;
        }
    }
    g_mutex_unlock(&console->mutex);
    return nullptr;
}

void console_begin_work(struct console *console, struct work_context context)
{
    console->task.is_cancel_requested = false;
    task_set_current(&console->task);
    g_mutex_lock(&console->mutex);
    console->context = context;
    console->start_us = context.is_startup ? console->creation_us : g_get_monotonic_time();
    console->poll_us = console->start_us + (console->events.length ? QUEUED_TYPE_AHEAD_US : TYPE_AHEAD_US);
    console->display_us = console->start_us + DISPLAY_DELAY_US;
    console->is_working = true;
    console->has_polled = false;
    g_mutex_unlock(&console->mutex);
    g_cond_signal(&console->work_begun);
}

bool console_end_work(struct console *console)
{
    task_set_current(nullptr);
    g_mutex_lock(&console->mutex);
    console->is_working = false;
    g_mutex_unlock(&console->mutex);
    return console->has_polled;
}

struct terminal *console_open(struct console *console, GError **error)
{
    console_end_work(console);
    if (console->terminal)
        return console->terminal;
    struct terminal_options options = {.color = console->color};
    g_autofree char *path = config_get_path();
    if (console->open_error)
        g_propagate_error(error, g_error_copy(console->open_error));
    if (console->open_error || !config_read_file(path, console->keymap, &options, error))
        return nullptr;
    if (console->graphics && !protocol_from_name(console->graphics, &options.protocol)) {
        error_set(error, "--graphics takes " GRAPHICS_VALUES);
        return nullptr;
    }
    console->terminal = terminal_open(&options, error);
    if (console->terminal)
        console->thread = g_thread_new("console", supervise_work, console);
    return console->terminal;
}

static void open_if_startup_is_slow(struct console *console)
{
    enum { OPEN_DELAY_US = 300000 };
    if (console->thread || console->open_error || g_get_monotonic_time() - console->creation_us < OPEN_DELAY_US)
        return;
    GError *error = nullptr;
    if (console_open(console, &error))
        console_begin_work(console,
                           (struct work_context){.is_startup = true, .accepts_quit = true, .accepts_close = true});
    console->open_error = error;
}

void console_report_startup(void *console, const char *file, double fraction)
{
    open_if_startup_is_slow(console);
    task_report_step(nullptr, file, fraction);
}

bool console_should_interrupt(void *console)
{
    if (console)
        open_if_startup_is_slow(console);
    return task_should_interrupt(nullptr);
}

int console_close(struct console *console, const GArray *history)
{
    task_set_current(nullptr);
    g_mutex_lock(&console->mutex);
    console->should_stop = true;
    g_mutex_unlock(&console->mutex);
    g_cond_signal(&console->work_begun);
    g_thread_join(g_steal_pointer(&console->thread));
    return close_terminal(console, history);
}

void console_destroy(struct console *console)
{
    if (console->thread)
        console_close(console, nullptr);
    g_queue_clear_full(&console->events, g_free);
    canvas_destroy(&console->canvas);
    keymap_destroy(console->keymap);
    g_clear_error(&console->open_error);
    g_cond_clear(&console->work_begun);
    g_mutex_clear(&console->mutex);
    g_free(console);
}

bool console_show_canvas(struct console *console, struct canvas *canvas)
{
    if (!fits_terminal(canvas, console->terminal))
        return false;
    const struct canvas previous = console->canvas;
    console->canvas = *canvas;
    *canvas = previous;
    terminal_show_canvas(console->terminal, &console->canvas);
    return true;
}

bool console_has_event(void *data)
{
    struct console *console = data;
    g_mutex_lock(&console->mutex);
    const bool has_event = console->events.length > 0 || terminal_has_event(console->terminal);
    g_mutex_unlock(&console->mutex);
    return has_event;
}

bool console_pop_event(struct console *console, struct terminal_event *event)
{
    g_autofree struct terminal_event *queued = g_queue_pop_head(&console->events);
    if (queued)
        *event = *queued;
    return queued || terminal_pop_event(console->terminal, event);
}
