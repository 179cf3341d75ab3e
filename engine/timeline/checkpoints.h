/* Snapshots of a source, from which any frame can be reached by a short replay. They fit a fixed
 * memory budget however long the source runs. */
#pragma once

#include "engine/source/source.h"

struct checkpoints;

/* Borrows `source`, which must outlive the checkpoints. */
struct checkpoints *checkpoints_create(const struct source *source, size_t budget_bytes);
void checkpoints_destroy(struct checkpoints *checkpoints);
/* Removes the checkpoints of `frame` and of all later frames. */
void checkpoints_truncate(struct checkpoints *checkpoints, int frame);

/* Saves the source's current frame if the interval has elapsed. Whenever the budget is exceeded,
 * every second checkpoint is removed. */
void checkpoints_save_periodic(struct checkpoints *checkpoints);

/* Saves the source's current frame if it is one of the last few up to `target_frame`, replacing
 * those saved for another target. Stepping backward from there then requires no replay. */
void checkpoints_save_recent(struct checkpoints *checkpoints, int target_frame);

struct checkpoint {
    int frame;
    GBytes *state; /* borrowed until the next call that saves */
};

/* Returns a checkpoint at `frame`, or else the last periodic one before it. The result's frame is
 * -1 if there is none. */
struct checkpoint checkpoints_find_nearest(const struct checkpoints *checkpoints, int frame);
