#include "tui/commands/record.h"

#include "engine/base/text.h"
#include "engine/timeline/recording/recorder.h"
#include "tui/report/json_encode.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

enum { DEFAULT_TRAILING_FRAMES = 600 }; /* frames recorded after the last input of an endless source */

enum { SIGNAL_CHECK_INTERVAL_MS = 100 };

/* The signal that asked the recording to end, or 0. */
static volatile sig_atomic_t stop_signal;

static void handle_stop_signal(int number)
{
    stop_signal = number;
}

/* Ctrl-C is the usual way to end a live recording, so it must complete the file. A second signal
 * ends the program at once. */
static void catch_stop_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_handler = handle_stop_signal, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction previous;
        if (sigaction(numbers[i], nullptr, &previous) == 0 && previous.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, nullptr);
    }
}

static int get_requested_frame_count(const struct command_context *context)
{
    const struct source *source = timeline_get_source(context->timeline);
    const struct input_span inputs = input_log_get_entries(source->input_log);
    if (context->options->frame_count || timeline_get_frame_count(context->timeline) != SOURCE_UNBOUNDED_FRAME_COUNT)
        return context->options->frame_count ? context->options->frame_count : INT_MAX;
    const int last_input_frame = inputs.count ? inputs.items[inputs.count - 1].frame : 0;
    return MIN(last_input_frame, INT_MAX - DEFAULT_TRAILING_FRAMES) + DEFAULT_TRAILING_FRAMES;
}

/* Frames received from a feed are written before the next wait, and before a feed error is
 * reported. */
static bool record_frames(const struct command_context *context, struct recorder *recorder,
                          const struct frame_observer *observer, GError **error)
{
    struct timeline *timeline = context->timeline;
    const int requested_count = get_requested_frame_count(context);
    const struct source *source = timeline_get_source(timeline);
    g_autoptr(GError) feed_error = nullptr;
    for (;;) {
        const int available_count = MIN(timeline_get_complete_frame_count(context->timeline), requested_count);
        for (int frame = recorder_get_frame_count(recorder); frame < available_count && !stop_signal; frame++) {
            if (!source_is_streaming(source))
                progress_line_report(context->progress, "recording", (double)frame / available_count);
            if (!timeline_seek(timeline, frame, error) ||
                (observer && !observer->observe_frame(observer->context, error)) || !recorder_sync(recorder, error))
                return false;
        }
        if (available_count == requested_count || !source_is_streaming(source) || stop_signal)
            break;
        if (!recorder_sync(recorder, error))
            return false;
        vfs_release_chunks(source->vfs);
        poll(&(struct pollfd){source_get_poll_fd(source), POLLIN, 0}, 1, SIGNAL_CHECK_INTERVAL_MS);
        timeline_read_more(timeline, false, &feed_error);
    }
    if (!feed_error)
        return true;
    g_propagate_error(error, g_steal_pointer(&feed_error));
    return false;
}

static void report_result(const struct command_context *context, const struct frame_observer *observer,
                          const char *path, int count, const char *contents)
{
    const struct source *source = timeline_get_source(context->timeline);
    if (count < context->options->frame_count && !stop_signal)
        warnings_add(source->warnings, "short recordings", (struct source_location){.file = source->path},
                     "it ends at frame %d, so that is all that was recorded", count - 1);
    if (strcmp(path, "-") != 0 && command_is_json(context)) {
        json_t *result =
            json_pack("{so si so}", "file", encode_string(path), "frames", count, "contains", encode_string(contents));
        if (observer)
            json_object_update_new(result, observer->encode_result(observer->context));
        output_write_json(context->output, result);
        return;
    }
    g_autofree char *summary =
        g_strdup_printf("recorded %d frame%s to %s; it contains %s", count, count == 1 ? "" : "s",
                        strcmp(path, "-") == 0 ? "standard output" : path, contents);
    g_autofree char *printable = text_escape_unprintable(summary);
    fprintf(stderr, "spritescope: %s\n", printable);
}

bool record_timeline(const struct command_context *context, const struct frame_observer *observer, GError **error)
{
    const struct command_options *options = context->options;
    const char *path = options_get_value(options, OPTION_OUTPUT);
    if (!path)
        return set_usage_error(error, "record needs a file to write: -o F.session");
    /* These signals would terminate the program silently; ignoring them makes the write fail with a
     * reported error. A closed standard output needs no message. */
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, strcmp(path, "-") == 0 ? SIG_DFL : SIG_IGN);
    struct recorder *recorder =
        recorder_create(path, options_has(options, OPTION_FORCE), context->timeline, &options->source, error);
    if (!recorder)
        return false;
    catch_stop_signals();
    const bool is_recorded = record_frames(context, recorder, observer, error);
    progress_line_clear(context->progress);
    const int count = recorder_get_frame_count(recorder);
    g_autofree char *contents = recorder_describe_contents(recorder);
    if (!recorder_close(recorder, is_recorded ? error : nullptr) || !is_recorded)
        return false;
    if (count == 0)
        return error_set_at(error, (struct source_location){.file = path}, "no frame was recorded");
    report_result(context, observer, path, count, contents);
    if (stop_signal) {
        fflush(stdout);
        raise(stop_signal);
    }
    return true;
}

static bool run_record(const struct command_context *context, GError **error)
{
    return record_timeline(context, nullptr, error);
}

const struct command RECORD_COMMAND = {
    .name = "record",
    .summary = "write a session that replays anywhere, with -o",
    .details = "It contains --keys, --set, a digest of each frame from 0, and the source with\nits "
               "art. Of a map or a round it contains only what was drawn, no source code."
               "\n"
               "Every complete frame opens, even if the recording is truncated.\n\n"
               "    spritescope record tour -o tour.session --frames 100\n",
    .options = OPTIONS_OUTPUT | OPTIONS_FORCE | OPTIONS_RECORD,
    .open_mode = OPEN_MODE_RECORD,
    .run = run_record,
};
