/* Describes how a frame differs from the recorded one. Both functions append strings to `messages`,
 * which takes ownership of them. */
#pragma once

#include "engine/timeline/recording/digest.h"

/* Describes the difference using only the `recorded` digest components. Appends at least one
 * message. */
void mismatch_describe_components(const char *recorded, const struct world *world, const struct frame_digest *digest,
                                  GPtrArray *messages);

/* Describes the difference using the recorded frame, `old_world`: the first few atoms, with their
 * old and new values. */
void mismatch_describe_worlds(const struct world *old_world, const struct frame_digest *old_digest,
                              const struct world *world, const struct frame_digest *digest, GPtrArray *messages);
