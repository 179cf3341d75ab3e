/* The message for the user, and the key names that messages use. It calls no other part of the debugger. */
#pragma once

#include <glib.h>

struct status_line {
    char *message; /* may be null; free it with status_line_clear */
    unsigned style;
    const char *alert; /* a short static label beside the timeline bar, which a key does not clear; or null */
    const char *(*get_key_name)(const void *keymap, const char *action);
    const void *keymap;
};

/* Replaces the message, which remains until the next key. */
void status_line_show(struct status_line *status, unsigned style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void status_line_clear(struct status_line *status);

/* Returns the key or command that runs `action`. Messages must use it to name keys. */
const char *status_line_get_key_name(const struct status_line *status, const char *action);
