/* The terminal on standard input and output, which displays canvases and produces events. Its state
 * is restored however the program exits or stops. */
#pragma once

#include "tui/term/terminal_capabilities.h"
#include "tui/term/terminal_event.h"
#include "tui/term/theme.h"

struct terminal;

struct terminal_options {
    const char *color; /* the value of --color, or null */
    enum graphics_protocol protocol;
    struct theme theme;
};

/* Standard input and output must both be terminals. Only one instance can be open at a time. */
struct terminal *terminal_open(const struct terminal_options *options, GError **error);
void terminal_close(struct terminal *terminal);

/* Returns the size in columns and rows. */
struct point terminal_get_size(const struct terminal *terminal);
/* Returns the number of display pixels per cell, which may change after any terminal_wait. */
struct point terminal_get_cell_resolution(const struct terminal *terminal);
/* Returns true if images have at most 16 colors, which may change after any terminal_wait. */
bool terminal_has_few_colors(const struct terminal *terminal);
/* Returns true if images have more colors than cells do, which may change after any terminal_wait. */
bool terminal_has_palette_cells(const struct terminal *terminal);
/* Sends the changed parts of `canvas`, which must have the terminal's size and cell resolution. An
 * event interrupts the sending of images, and the next call sends the remainder. */
void terminal_show_canvas(struct terminal *terminal, const struct canvas *canvas);

/* Blocks until input or a signal arrives, for at most `timeout_ms`, or indefinitely if it is
 * negative. Also returns when one of the `fd_count` descriptors in `fds` is readable. Show a canvas
 * afterwards, because the size may have changed and the screen may be blank. */
void terminal_wait(struct terminal *terminal, int timeout_ms, const int *fds, size_t fd_count);
/* Returns true if an event is queued, without blocking or consuming it. */
bool terminal_has_event(struct terminal *terminal);
/* Pops the next event into `event` without blocking. Returns false if there is none. */
bool terminal_pop_event(struct terminal *terminal, struct terminal_event *event);
/* Returns the signal that requested termination, or 0. */
int terminal_get_exit_signal(const struct terminal *terminal);

/* Forces the next terminal_show_canvas to send the entire canvas. */
void terminal_refresh(struct terminal *terminal);
/* These release the terminal to another program, and reacquire it. */
void terminal_pause(struct terminal *terminal);
void terminal_resume(struct terminal *terminal);
/* Returns control to the shell until the job is continued. */
void terminal_suspend(struct terminal *terminal);
