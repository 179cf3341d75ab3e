/* Replays a recording, and verifies each frame against its digest. */
#pragma once

#include "engine/timeline/timeline.h"

struct verification_result {
    int matched_count;        /* matching frames from 0; the next is the first mismatch, if there is one */
    uint32_t line;            /* the line of the mismatching frame in the recording */
    char **mismatch_messages; /* null-terminated; null if every frame matches. Free with g_strfreev. */
    /* The rules that were corrected since the recording was made and that apply to its frames;
     * null-terminated, or null if there are none. Free with g_strfreev. */
    char **rule_messages;
};

/* Called before each frame with the fraction completed, from 0 to 1. */
struct progress_callback {
    void (*report_progress)(void *context, double fraction);
    void *context;
};

/* Verifies `recorded`, a recording from timeline_open. Any edits added since are applied on top of
 * the recorded ones. If `replacement` is not null, it is replayed instead. The current frame and
 * the edits of both timelines are unspecified afterwards. `progress` may be null. */
bool verify_recording(struct timeline *recorded, struct timeline *replacement, const struct progress_callback *progress,
                      struct verification_result *result, GError **error);
