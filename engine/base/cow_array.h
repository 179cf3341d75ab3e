/* Copy-on-write snapshots of an array of records. A snapshot copies only the modified pages, and
 * shares the others. */
#pragma once

#include <glib.h>
#include <stdint.h>

struct cow_array;
struct cow_snapshot;

/* Borrows `current` and `initial`, which have the same length and element type, and may grow. A
 * record of `current` equals the one in `initial` until it is marked dirty. */
struct cow_array *cow_array_create(GArray *current, const GArray *initial);
/* Frees `array`. All of its snapshots must have been released. */
void cow_array_destroy(struct cow_array *array);

/* Marks the record at `index` as modified since the last save or restore, or about to be modified
 * before the next. */
void cow_array_mark_dirty(struct cow_array *array, uint32_t index);

/* Returns a snapshot of `array`. Null is the snapshot in which no record has been modified. */
struct cow_snapshot *cow_array_save_snapshot(struct cow_array *array);
void cow_array_release_snapshot(struct cow_array *array, struct cow_snapshot *snapshot);

/* Restores `snapshot`. Calls `visit`, which may be null, for each record that may have changed,
 * including every dirty record. */
void cow_array_restore_snapshot(struct cow_array *array, struct cow_snapshot *snapshot,
                                void (*visit)(void *context, uint32_t index), void *context);

/* Returns the memory used by all snapshots, in excess of one copy of the array. */
size_t cow_array_get_snapshot_bytes(const struct cow_array *array);
