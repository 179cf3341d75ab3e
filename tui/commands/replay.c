#include "engine/base/text.h"
#include "engine/timeline/recording/recording.h"
#include "engine/timeline/recording/verify.h"
#include "tui/commands/command.h"
#include "tui/report/json_encode.h"

static void print_frame_count(const struct command_context *context, int count, bool is_verified)
{
    if (command_is_json(context))
        output_write_json(context->output, json_pack("{si sb sn}", "frames", count, "verified", is_verified, "frame"));
    else
        output_printf(context->output, "%d %s %s\n", count, count == 1 ? "frame" : "frames",
                      is_verified ? "replayed, and every digest matches" : "replayed");
}

static void print_difference(const struct command_context *context, const struct verification_result *result)
{
    const struct source *source = timeline_get_source(context->timeline);
    if (command_is_json(context)) {
        json_t *messages = json_array();
        for (char **message = result->mismatch_messages; *message; message++)
            json_array_append_new(messages, encode_string(*message));
        output_write_json(context->output,
                          json_pack("{si sb si si so}", "frames",
                                    (int)timeline_get_recording(context->timeline)->frames->len, "verified", false,
                                    "frame", result->matched_count, "line", (int)result->line, "how", messages));
        return;
    }
    g_autofree char *path = text_escape_unprintable(source->path);
    output_printf(context->output, "frame %d differs from the recording (%s:%u)\n", result->matched_count, path,
                  result->line);
    for (char **message = result->mismatch_messages; *message; message++) {
        g_autofree char *printable = text_escape_unprintable(*message);
        output_printf(context->output, "  %s\n", printable);
    }
}

static void report_progress(void *progress, double fraction)
{
    progress_line_report(progress, "verifying", fraction);
}

static bool run_verification(const struct command_context *context, struct timeline *other_timeline, GError **error)
{
    struct verification_result result;
    const struct progress_callback callback = {report_progress, context->progress};
    const bool is_replayed = verify_recording(context->timeline, other_timeline, &callback, &result, error);
    progress_line_clear(context->progress);
    if (!is_replayed)
        return false;
    if (result.mismatch_messages) {
        print_difference(context, &result);
        command_raise_exit_status(context, EXIT_NEGATIVE);
    } else {
        print_frame_count(context, result.matched_count, true);
    }
    for (char **message = result.rule_messages; message && *message; message++)
        warnings_add(timeline_get_source(context->timeline)->warnings, "corrected rules",
                     (struct source_location){.file = timeline_get_source(context->timeline)->path}, "%s", *message);
    g_strfreev(result.rule_messages);
    g_strfreev(result.mismatch_messages);
    return true;
}

static bool verify_other_source(const struct command_context *context, const char *path, GError **error)
{
    struct timeline *other_timeline =
        timeline_open_for_replay(timeline_get_recording(context->timeline), path, &context->options->source, error);
    if (!other_timeline)
        return false;
    const bool succeeded = run_verification(context, other_timeline, error);
    print_warnings(other_timeline, context->options);
    timeline_destroy(other_timeline);
    return succeeded;
}

static bool run_replay(const struct command_context *context, GError **error)
{
    const struct source *source = timeline_get_source(context->timeline);
    const char *other = context->sources[1];
    if (!other && !options_has(context->options, OPTION_VERIFY)) {
        if (!timeline_seek(context->timeline, timeline_get_frame_count(context->timeline) - 1, error))
            return false;
        print_frame_count(context, timeline_get_frame_count(context->timeline), false);
        return true;
    }
    if (!timeline_get_recording(context->timeline))
        return error_set_at(error, (struct source_location){.file = source->path},
                            "it has no digests to verify; `spritescope record` adds them");
    return other ? verify_other_source(context, other, error) : run_verification(context, nullptr, error);
}

const struct command REPLAY_COMMAND = {
    .name = "replay",
    .summary = "replay a session; --verify checks each frame",
    .details = "--verify names the first frame that differs from its digest, says how, and\n"
               "exits with 1. A second source, such as a rebuilt game, is given the recorded\n"
               "input, and verified instead of the one embedded in the recording.\n\n"
               "    spritescope replay tour\n"
               "    spritescope replay bug.session --verify\n"
               "    spritescope replay bug.session mygame/\n",
    .options = OPTIONS_REPLAY,
    .sources = SOURCES_ONE_OR_TWO,
    .open_mode = OPEN_MODE_SESSION,
    .run = run_replay,
};
