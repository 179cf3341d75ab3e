/* A compressed log of a feed's changes. Nearly every change differs from an earlier one only in the
 * atom's position, so each is stored as its difference from a prediction. No field is stored for an
 * atom whose appearance and velocity are unchanged. */
#pragma once

#include "engine/sim/sim_event.h"

struct feed_log_entry {
    struct sim_event change;
    uint32_t line;
    bool is_redeclared; /* it comes from a full frame */
};

struct change_log;

struct change_log *change_log_create(void);
void change_log_destroy(struct change_log *log);

/* Appends `entry`. Entries must be appended in ascending frame order. */
void change_log_append(struct change_log *log, const struct feed_log_entry *entry);

/* Positions `log` at the first change of `frame`. Sequential frames are fastest. */
void change_log_seek(struct change_log *log, int frame);
/* Returns the frame of the next entry, which may be the current frame or a later one, or INT_MAX if
 * there is none. */
int change_log_peek_frame(struct change_log *log);
/* Returns the next entry of the current frame, or null after the last. It is valid until the next
 * call. */
const struct feed_log_entry *change_log_read_next(struct change_log *log);
