/* The terminal, which stays responsive during slow work. Between console_begin_work and console_end_work, a second
 * thread takes it over as soon as the work is slow: it shows the progress of the current task, queues the input,
 * cancels the task for a key, and exits for a quit key. Only one thread may call these functions. */
#pragma once

#include "tui/debugger/input/keymap.h"
#include "tui/term/terminal.h"

struct console;

/* What a key means during some work. */
struct work_context {
    bool is_startup;       /* keys are queued for the debugger instead of canceling the task */
    bool is_action;        /* the work may be saving a file, unless its task has a label or a step */
    bool accepts_quit;     /* the quit key may exit the process */
    bool accepts_close;    /* the close key may as well, because there is nothing to close */
    const GArray *history; /* the prompt history to save before exiting; may be null */
};

/* Borrows `color` and `graphics`, which are as in struct debugger_options. Does not open the terminal. */
struct console *console_create(const char *color, const char *graphics);
/* Closes the terminal if it is open. */
void console_destroy(struct console *console);

/* Returns the key bindings, which include the user's once the terminal is open. */
struct keymap *console_get_keymap(const struct console *console);
/* Reads the configuration file and opens the terminal, unless it is already open. Ends any start-up work. The result
 * may be used only outside of work. */
struct terminal *console_open(struct console *console, GError **error);
/* Closes the terminal and saves `history`, which may be null. Returns the exit status. */
int console_close(struct console *console, const GArray *history);

/* These implement on_progress and should_interrupt of struct open_context; `console` is the context, and may be null
 * for the second. If opening the first source is slow, they open the terminal and begin start-up work. */
void console_report_startup(void *console, const char *file, double fraction);
bool console_should_interrupt(void *console);

/* Makes the console's task the calling thread's current one until console_end_work, which returns true if the screen
 * must be redrawn. */
void console_begin_work(struct console *console, struct work_context context);
bool console_end_work(struct console *console);

/* Shows `canvas`, and replaces it with a canvas of unspecified contents. Does nothing and returns false if the
 * terminal has changed size since `canvas` was drawn. */
bool console_show_canvas(struct console *console, struct canvas *canvas);
/* Returns true if the console `data` has a queued event. It may be called during work. */
bool console_has_event(void *data);
bool console_pop_event(struct console *console, struct terminal_event *event);
