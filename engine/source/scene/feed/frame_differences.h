/* The frames of a recorded feed that differ from the game's own pixels. They are stored in a JSON Lines file that is
 * named after the feed, with `.differences` appended. Each line is {"frame": N, "text": SENTENCE}. */
#pragma once

#include "engine/source/source.h"

/* Adds a line to the captured files of `source`, if it has a vfs. */
void frame_differences_append(const struct source *source, int frame, const char *text);
/* Returns the file from the recording that contains `source`, or null if there is none. */
GBytes *frame_differences_load(const struct source *source);
/* Returns the interned text for the current frame of `source`, or null. `differences` may be null. */
const char *frame_differences_find(const struct source *source, GBytes *differences);
