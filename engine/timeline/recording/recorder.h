/* Writes a recording of a timeline incrementally: its edits and input, a digest of each frame, and
 * either the files of its source or its resolved frames. The file is append-only. */
#pragma once

#include "engine/timeline/timeline.h"

struct recorder;

/* Borrows `timeline`, whose source must have been opened with `options`, including a `vfs` (a
 * recording always has one). Fails if `path` is a file of the source, or if it exists and
 * `may_overwrite` is false. */
struct recorder *recorder_create(const char *path, bool may_overwrite, struct timeline *timeline,
                                 const struct source_options *options, GError **error);

/* Writes what has changed, and the unrecorded frames up to the current one, except a feed's last
 * frame while it may still change. Call after each seek, edit, input and timeline_read_more. The
 * timeline may seek away and back, which invalidates its world. Input that differs in a recorded
 * frame starts a new branch there; the old branch stays in the file. */
bool recorder_sync(struct recorder *recorder, GError **error);

/* Returns the number of frames in the current branch. */
int recorder_get_frame_count(const struct recorder *recorder);
/* Returns the one-based index of the current branch. */
int recorder_get_branch(const struct recorder *recorder);

/* Returns a description of the contents of the file, to follow "it contains". Free with g_free. */
char *recorder_describe_contents(const struct recorder *recorder);

/* Frees `recorder` even on failure. Returns false if any write has failed. */
bool recorder_close(struct recorder *recorder, GError **error);
