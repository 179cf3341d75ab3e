/* The user's input to a running source: keys, typed lines and one-time changes, as text that the
 * source parses. An entry is consumed by the step that produces its frame, so frame n depends only
 * on the source and the entries up to n. A recording stores the entries. */
#pragma once

#include <stddef.h>

struct input_entry {
    int frame;
    char *text;
};

/* Valid until the input log is modified. */
struct input_span {
    const struct input_entry *items;
    size_t count;
};

struct input_log;

struct input_log *input_log_create(void);
void input_log_destroy(struct input_log *input_log);

/* Appends a copy of `text` to the entries of `frame`. Once a source belongs to a timeline, use
 * timeline_add_input instead. */
void input_log_add(struct input_log *input_log, int frame, const char *text);
/* Removes the entries of `frame` and of all later frames. */
void input_log_truncate(struct input_log *input_log, int frame);

struct input_span input_log_get_frame_entries(const struct input_log *input_log, int frame);
/* Returns all entries, in frame order. */
struct input_span input_log_get_entries(const struct input_log *input_log);
