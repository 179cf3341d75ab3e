/* Reads and waits for keyboard and mouse input through libtickit. */
#pragma once

#include "tui/term/terminal_capabilities.h"
#include "tui/term/terminal_event.h"

#include <glib.h>

struct terminal_input;

/* Puts standard input in raw mode and enables mouse reporting. */
struct terminal_input *terminal_input_open(bool is_utf8, GError **error);
void terminal_input_close(struct terminal_input *input);

/* Sends `queries`. The responses are parsed as they arrive, and never become events. */
void terminal_input_send_queries(struct terminal_input *input, const char *queries);
const struct terminal_capabilities *terminal_input_get_capabilities(const struct terminal_input *input);

/* Makes every later wait also return when `fd` is readable. */
void terminal_input_watch_fd(struct terminal_input *input, int fd);
/* Waits for input for at most `timeout_ms`, or indefinitely if it is negative. Also returns when
 * one of the `fd_count` descriptors in `fds` is readable. */
void terminal_input_wait(struct terminal_input *input, int timeout_ms, const int *fds, size_t fd_count);
/* Returns true if an event is queued, without blocking or consuming it. */
bool terminal_input_has_event(struct terminal_input *input);
/* Pops the next event into `event` without blocking. Returns false if there is none. */
bool terminal_input_pop_event(struct terminal_input *input, struct terminal_event *event);
/* Returns true if the terminal has disconnected. */
bool terminal_input_has_ended(const struct terminal_input *input);

void terminal_input_pause(struct terminal_input *input);
void terminal_input_resume(struct terminal_input *input);
