/* Edits one line of text with shell-style keys. */
#pragma once

#include "tui/term/terminal_event.h"

#include <glib.h>

/* Applies `event` to `line`. `*tail_length` is the number of bytes after the caret. Returns false
 * if the key is not an editing key. */
bool line_edit_handle_key(GString *line, size_t *tail_length, const struct terminal_event *event);
