/* Handles signals while the debugger controls the terminal. Deferred signals arrive through a pipe;
 * the others restore the terminal and then terminate the program. */
#pragma once

#include <glib.h>

/* Saves the terminal modes and signal handlers. Call it before anything changes the terminal. */
bool signals_prepare(GError **error);
/* Replaces the handlers that libraries have installed. Returns the read end of the signal pipe. */
int signals_install_handlers(void);
void signals_restore_handlers(void);

/* Returns the next pending SIGWINCH, SIGTSTP, SIGCONT, SIGINT, SIGTERM or SIGHUP, or 0. A second
 * SIGINT, SIGTERM or SIGHUP terminates the program immediately, on the assumption that it has
 * hung. */
int signals_pop_pending(void);

/* Stops the process group, as Ctrl-Z does, and returns when it is continued. */
void signals_stop_process_group(void);
