/* Reopens a source on a separate thread, while the old source stays in use. */
#pragma once

#include "engine/timeline/timeline.h"

struct background_load;

/* Returns a copy of the edits of `timeline`. Free with g_array_unref. */
GArray *saved_edits_create(const struct timeline *timeline);
/* Adds `edits` to `timeline`, and returns the number that could not be applied. */
size_t saved_edits_apply(const GArray *edits, struct timeline *timeline);

/* Opens the path of `old_timeline` with `options`, copies its inputs and edits, and seeks to its frame or the nearest
 * available one. Also decodes the icons in `area` of the screen. Does not access `old_timeline` after returning. */
struct background_load *background_load_start(const struct timeline *old_timeline, const struct source_options *options,
                                              struct rect area);
/* Makes the load end soon, with no usable result. */
void background_load_cancel(struct background_load *load);
bool background_load_is_canceled(const struct background_load *load);
/* Cancels the load, waits for the thread and frees `load`. */
void background_load_destroy(struct background_load *load);

bool background_load_is_done(const struct background_load *load);
/* Returns the progress from 0 to 99; always 0 for a source that does not report it. */
int background_load_get_percent(const struct background_load *load);

/* Transfers the timeline to the caller, or returns null and sets `error`. The load must be done. */
struct timeline *background_load_steal_timeline(struct background_load *load, GError **error);
/* Returns the number of edits that could not be applied. The load must be done. */
size_t background_load_get_dropped_count(const struct background_load *load);
/* Returns whether `timeline` still has the edits that were copied. */
bool background_load_has_same_edits(const struct background_load *load, const struct timeline *timeline);
/* Returns every file that the load read, even if it failed. The load must be done. */
struct vfs *background_load_get_vfs(const struct background_load *load);
