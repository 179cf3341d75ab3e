#include "engine/capture/protocol.h"
#include "tui/commands/game_process.h"
#include "tui/commands/record.h"
#include "tui/debugger/debugger.h"

#include <glib/gstdio.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_CHANNEL_DIFFERENCE = 3, DEFAULT_COMPARED_FRAMES = 60 };
static const double MIN_MATCHING_PERCENT = 99.5;

static bool are_pixels_similar(uint32_t a, uint32_t b)
{
    for (int shift = 0; shift < 24; shift += 8)
        if (abs((int)(a >> shift & 0xff) - (int)(b >> shift & 0xff)) > MAX_CHANNEL_DIFFERENCE)
            return false;
    return true;
}

/* The comparison of a capture with the game's own pixels. */
struct comparison {
    struct timeline *timeline;
    const char *directory; /* of the screenshots */
    double worst_percent;
    int worst_frame, frame_count;
};

/* Returns the number of pixels of `surface` that differ from `expected`, and extends `bounds` to contain them. */
static int64_t count_differing_pixels(const struct surface *surface, const uint32_t *expected, struct rect *bounds)
{
    int64_t count = 0;
    for (int y = surface->box.y0; y < surface->box.y1; y++)
        for (int x = surface->box.x0; x < surface->box.x1; x++)
            if (!are_pixels_similar(*surface_get_pixel(surface, x, y), *expected++)) {
                *bounds = rect_union(*bounds, rect_from_size(x, y, 1, 1));
                count++;
            }
    return count;
}

/* Compares the current frame of a struct comparison. */
static bool compare_frame(void *context, GError **error)
{
    struct comparison *comparison = context;
    const struct world *world = timeline_get_world(comparison->timeline);
    const struct rect screen = settings_get_screen_box(&world->settings);
    const int64_t pixel_count = rect_get_area(screen);
    g_autofree char *path = g_strdup_printf(CAPTURE_SCREENSHOT_FORMAT, comparison->directory, world->frame);
    g_autofree uint32_t *expected = nullptr;
    size_t size = 0;
    if (!g_file_get_contents(path, (char **)&expected, &size, nullptr) ||
        size != (size_t)pixel_count * sizeof *expected)
        return set_usage_error(error, "the game's pixels of frame %d could not be read", world->frame);
    g_unlink(path);
    g_autoptr(composed_frame_type) composed = composed_frame_create(world, screen, error);
    if (!composed)
        return false;
    struct surface surface = surface_create(screen);
    composed_frame_paint(composed, SCREEN_VISUAL, &surface);
    struct rect bounds = {};
    const int64_t differing_count = count_differing_pixels(&surface, expected, &bounds);
    surface_destroy(&surface);
    const double percent = 100.0 * (double)(pixel_count - differing_count) / (double)pixel_count;
    comparison->worst_frame = percent < comparison->worst_percent ? world->frame : comparison->worst_frame;
    comparison->worst_percent = MIN(percent, comparison->worst_percent);
    comparison->frame_count++;
    if (differing_count == 0)
        return true;
    g_autofree char *text = g_strdup_printf("this frame differs from the game's own in %" PRId64
                                            " pixel%s (%.2f%%), in columns %d to %d and rows %d to %d, so "
                                            "the answer may be wrong there.",
                                            differing_count, differing_count == 1 ? "" : "s", 100 - percent, bounds.x0,
                                            bounds.x1 - 1, bounds.y0, bounds.y1 - 1);
    const struct source *source = timeline_get_source(comparison->timeline);
    source->ops->stream->add_difference(source, world->frame, text);
    return true;
}

static json_t *encode_comparison(void *context)
{
    const struct comparison *comparison = context;
    return json_pack("{si si sf}", "frames", comparison->frame_count, "frame", comparison->worst_frame, "percent",
                     comparison->worst_percent);
}

static bool compare_frames(struct comparison *comparison, int frame_count, GError **error)
{
    struct timeline *timeline = comparison->timeline;
    for (int frame = 0; frame < frame_count; frame++) {
        while (frame >= timeline_get_frame_count(timeline) && source_is_streaming(timeline_get_source(timeline)))
            if (!timeline_read_more(timeline, true, error))
                return false;
        if (frame >= timeline_get_frame_count(timeline))
            break;
        if (!timeline_seek(timeline, frame, error) || !compare_frame(comparison, error))
            return false;
        vfs_release_chunks(timeline_get_source(timeline)->vfs);
    }
    return true;
}

static bool run_comparison(const struct command_context *context, const char *directory, GError **error)
{
    struct comparison comparison = {context->timeline, directory, .worst_percent = 100};
    const bool is_recording = options_has(context->options, OPTION_OUTPUT);
    if (is_recording
            ? !record_timeline(context, &(struct frame_observer){compare_frame, encode_comparison, &comparison}, error)
            : !compare_frames(&comparison, context->options->frame_count, error))
        return false;
    g_autofree char *summary = g_strdup_printf(
        "Compared %d frame%s. In the worst, frame %d, %.2f%% of the pixels are within %d levels of the game's.\n",
        comparison.frame_count, comparison.frame_count == 1 ? "" : "s", comparison.worst_frame,
        floor(comparison.worst_percent * 100) / 100, MAX_CHANNEL_DIFFERENCE);
    if (is_recording && g_str_equal(options_get_value(context->options, OPTION_OUTPUT), "-"))
        fputs(summary, stderr);
    else if (!command_is_json(context))
        output_printf(context->output, "%s", summary);
    else if (!is_recording)
        output_write_json(context->output, encode_comparison(&comparison));
    if (comparison.worst_percent < MIN_MATCHING_PERCENT)
        command_raise_exit_status(context, EXIT_NEGATIVE);
    return true;
}

static bool run_capture(const struct command_context *context, GError **error)
{
    struct command_options options = *context->options;
    const bool is_recording = options_has(&options, OPTION_OUTPUT),
               is_comparing = options_has(&options, OPTION_COMPARE);
    const bool is_debugging = !is_recording && !is_comparing;
    if (is_debugging && options.frame_count)
        return set_usage_error(error, "--frames needs -o F.session or --compare");
    if (is_debugging && !(isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)))
        return set_usage_error(error, "the debugger needs a terminal; without one, record with -o F.session");
    if (!is_recording && is_comparing && !options.frame_count)
        options.frame_count = DEFAULT_COMPARED_FRAMES;
    g_autoptr(game_process_type) game = game_process_start(
        &(struct game_options){context->sources, options.frame_count, is_comparing, is_debugging}, error);
    if (!game)
        return false;
    prepare_source_options(&options, game->feed_path, is_debugging ? OPEN_MODE_DEBUG : OPEN_MODE_RECORD);
    options.source.feed.is_capture = true;
    struct command_context feed_context = *context;
    feed_context.options = &options;
    feed_context.timeline = open_timeline(game->feed_path, &options, error);
    bool succeeded = feed_context.timeline != nullptr;
    if (succeeded && is_debugging) {
        struct debugger_options debugger_options = {.initial_selection = options_get_value(&options, OPTION_SELECT),
                                                    .color = options_get_value(&options, OPTION_COLOR),
                                                    .graphics = options_get_value(&options, OPTION_GRAPHICS),
                                                    .source = &options.source};
        command_raise_exit_status(context, debugger_run(feed_context.timeline, &debugger_options));
    } else if (succeeded) {
        succeeded = is_comparing ? run_comparison(&feed_context, game->directory, error)
                                 : record_timeline(&feed_context, nullptr, error);
        print_warnings(feed_context.timeline, &options);
    }
    g_clear_pointer(&feed_context.timeline, timeline_destroy);
    vfs_unref(options.source.context.vfs);
    return succeeded;
}

const struct command CAPTURE_COMMAND = {
    .name = "capture",
    .summary = "debug or record an unmodified SDL2 game",
    .details = "It runs PROGRAM, and opens the debugger on its frames. With -o it records\n"
               "them instead. The game ends when spritescope does. Options go before --.\n\n"
               "    spritescope capture -o run.session --frames 300 -- ./game --level 2\n",
    .options = OPTIONS_OUTPUT | OPTIONS_FORCE | OPTIONS_RECORD | OPTIONS_CAPTURE | OPTIONS_DEBUGGER,
    .sources = SOURCES_MANY,
    .source_placeholder = "-- PROGRAM",
    .run = run_capture,
};
