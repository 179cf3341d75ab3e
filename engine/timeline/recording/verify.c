#include "engine/timeline/recording/verify.h"

#include "engine/timeline/recording/corrected_rules.h"
#include "engine/timeline/recording/digest.h"
#include "engine/timeline/recording/mismatch.h"
#include "engine/timeline/recording/recording.h"

#include <string.h>

struct replay_state {
    const struct recording *recording;
    struct timeline *timeline;
    const struct recorded_edits *edits; /* the recorded edits currently applied */
    GPtrArray *extra_edits;             /* the user's own edits */
    struct frame_hasher *hasher;
    const struct progress_callback *progress;
    struct rule_scanner *scanner;
    GPtrArray *rule_messages;
};

static const struct recorded_frame *get_recorded_frame(const struct replay_state *replay, int frame)
{
    return &g_array_index(replay->recording->frames, struct recorded_frame, frame);
}

static bool replay_to_frame(struct replay_state *replay, int frame, GError **error)
{
    const struct recorded_edits *edits = get_recorded_frame(replay, frame)->edits;
    if (edits != replay->edits) {
        replay->edits = edits;
        if (!timeline_replace_edits(replay->timeline, edits, error))
            return false;
        for (guint i = 0; i < replay->extra_edits->len; i++)
            if (!timeline_add_edit(replay->timeline, replay->extra_edits->pdata[i], error))
                return false;
    }
    return timeline_seek(replay->timeline, frame, error);
}

/* The recording's own source provides the original frame, if it still produces the recorded
 * digest. */
static bool describe_mismatch(const struct replay_state *replay, const struct frame_digest *digest,
                              struct timeline *recorded, GPtrArray *messages, GError **error)
{
    const struct world *world = timeline_get_world(replay->timeline);
    const struct recorded_frame *expected = get_recorded_frame(replay, world->frame);
    if (recorded != replay->timeline) {
        g_autoptr(GPtrArray) no_edits = g_ptr_array_new();
        struct replay_state original = {.recording = replay->recording, .timeline = recorded, .extra_edits = no_edits};
        if (!replay_to_frame(&original, world->frame, error))
            return false;
        struct frame_hasher *hasher = frame_hasher_create(replay->recording->version);
        const struct frame_digest original_digest = frame_hasher_compute_digest(hasher, timeline_get_world(recorded));
        if (strcmp(original_digest.text, expected->digest) == 0)
            mismatch_describe_worlds(timeline_get_world(recorded), &original_digest, world, digest, messages);
        frame_hasher_destroy(hasher);
    }
    if (messages->len == 0)
        mismatch_describe_components(expected->component_digests, world, digest, messages);
    return true;
}

static bool replay_and_compare(struct replay_state *replay, struct timeline *recorded, int *frame, GPtrArray *messages,
                               GError **error)
{
    for (; *frame < (int)replay->recording->frames->len; ++*frame) {
        if (*frame >= timeline_get_frame_count(replay->timeline)) {
            g_ptr_array_add(messages, g_strdup("the source ends before this frame"));
            return true;
        }
        if (replay->progress)
            replay->progress->report_progress(replay->progress->context,
                                              (double)*frame / replay->recording->frames->len);
        if (!replay_to_frame(replay, *frame, error))
            return false;
        const struct frame_digest digest =
            frame_hasher_compute_digest(replay->hasher, timeline_get_world(replay->timeline));
        if (replay->recording->version == 1)
            rule_scanner_scan_frame(replay->scanner, timeline_get_world(replay->timeline), &digest,
                                    replay->rule_messages);
        const struct recorded_frame *expected = get_recorded_frame(replay, *frame);
        if (strcmp(digest.text, expected->digest) != 0 ||
            strcmp(digest.components_text, expected->component_digests) != 0)
            return describe_mismatch(replay, &digest, recorded, messages, error);
    }
    return true;
}

bool verify_recording(struct timeline *recorded, struct timeline *replacement, const struct progress_callback *progress,
                      struct verification_result *result, GError **error)
{
    const struct source *source = timeline_get_source(recorded);
    const struct recording *recording = timeline_get_recording(recorded);
    g_autoptr(GPtrArray) extra_edits = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) messages = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    g_autoptr(GPtrArray) rule_messages = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    for (size_t i = timeline_get_recorded_edit_count(recorded); i < edits_get_count(source->edits); i++)
        g_ptr_array_add(extra_edits, g_strdup(edits_get_text(source->edits, i)));
    struct replay_state replay = {recording,
                                  replacement ? replacement : recorded,
                                  nullptr,
                                  extra_edits,
                                  frame_hasher_create(recording->version),
                                  progress,
                                  rule_scanner_create(),
                                  rule_messages};
    *result = (struct verification_result){};
    timeline_limit_view(replay.timeline, recording->version > 1);
    const bool is_replayed = replay_and_compare(&replay, recorded, &result->matched_count, messages, error);
    timeline_limit_view(replay.timeline, false);
    frame_hasher_destroy(replay.hasher);
    rule_scanner_destroy(replay.scanner);
    if (is_replayed && rule_messages->len)
        result->rule_messages = g_strdupv((char **)rule_messages->pdata);
    if (is_replayed && messages->len) {
        result->line = get_recorded_frame(&replay, result->matched_count)->line;
        result->mismatch_messages = g_strdupv((char **)messages->pdata);
    }
    return is_replayed;
}
