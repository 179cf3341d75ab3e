/* Evaluates the timeline's frame with additional edits, applied as `--set` applies them. */
#pragma once

#include "engine/query/fix/candidate_edit.h"
#include "engine/timeline/timeline.h"

struct fix_evaluation {
    struct world world;
    struct explanation *explanation;
    struct source *source;
    GBytes *snapshot; /* the source's original state, if it has been replayed */
};

/* Returns whether evaluating `candidates` replays the source from its first frame. */
bool fix_evaluation_requires_replay(const struct timeline *timeline, const struct explanation *original,
                                    const struct candidate_edit *const *candidates, size_t count);

/* Computes a brief explanation of the subject of `original` with `candidates` applied. Returns
 * false if an edit is rejected or a limit is exceeded. In either case, the timeline's composed
 * frames must not be used until fix_evaluation_end. */
bool fix_evaluation_begin(struct fix_evaluation *evaluation, const struct timeline *timeline,
                          const struct explanation *original, const struct candidate_edit *const *candidates,
                          size_t count);
void fix_evaluation_end(struct fix_evaluation *evaluation);
