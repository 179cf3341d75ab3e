/* Actions that seek, play, bookmark and record. */
#include "engine/base/text.h"
#include "tui/debugger/actions/handlers.h"

#include <string.h>

enum {
    SCRUB_STEPS = 20,
    MAX_SPEED = 64,
    MAX_SLOWDOWN = 8,
    /* Finding a time in a game simulates it from the start, which cannot be interrupted. */
    MAX_GAME_HOURS = 3,
};

bool require_frames(const struct action_context *context)
{
    return view_model_get_last_frame(context->model) > 0 ||
           source_is_streaming(timeline_get_source(context->model->timeline)) ||
           error_set(context->error, "this source has only one frame");
}

static void seek_relative(const struct action_context *context, int distance)
{
    const int from = view_model_get_frame(context->model);
    const int last = view_model_get_last_frame(context->model);
    const int to = from + CLAMP(distance, -from, last - from);
    playback_start_seek(context->playback, to);
    if (to == from)
        status_line_show(context->status, COLOR_ROLE_DEFAULT, "this is the %s frame", to ? "last" : "first");
}

enum reaction action_step_frames(const struct action_context *context)
{
    seek_relative(context, context->parameter);
    return REACTION_NONE;
}

enum reaction action_scrub_timeline(const struct action_context *context)
{
    seek_relative(context, context->parameter * (playback_get_bar_end(context->playback) / SCRUB_STEPS + 1));
    return REACTION_NONE;
}

enum reaction action_seek_to_end(const struct action_context *context)
{
    seek_relative(context, context->parameter < 0
                               ? -INT_MAX
                               : playback_get_end_frame(context->playback) - view_model_get_frame(context->model));
    if (context->parameter > 0 && source_is_streaming(timeline_get_source(context->model->timeline))) {
        status_line_clear(context->status);
        playback_set_mode(context->playback, PLAYBACK_FOLLOWING);
    }
    return REACTION_NONE;
}

/* The play key pauses playback in either direction; the reverse key reverses forward playback. */
enum reaction action_toggle_playback(const struct action_context *context)
{
    const struct source *source = timeline_get_source(context->model->timeline);
    const bool is_forward = context->parameter > 0;
    const enum playback_mode mode = playback_get_mode(context->playback);
    const int frame = view_model_get_frame(context->model);
    if (is_forward ? mode != PLAYBACK_PAUSED : mode == PLAYBACK_REVERSE) {
        playback_pause(context->playback);
    } else if (!is_forward && frame == 0) {
        status_line_show(context->status, COLOR_ROLE_DEFAULT, "this is the first frame");
    } else {
        if (is_forward && frame == view_model_get_last_frame(context->model) && !source_is_streaming(source))
            playback_seek(context->playback, 0);
        playback_set_mode(context->playback, is_forward ? PLAYBACK_FORWARD : PLAYBACK_REVERSE);
    }
    return REACTION_NONE;
}

enum reaction action_change_speed(const struct action_context *context)
{
    const double speed = playback_get_speed(context->playback) * (context->parameter > 0 ? 2 : 0.5);
    if (speed > MAX_SPEED || speed < 1.0 / MAX_SLOWDOWN)
        error_set(context->error, "this is the %s speed", context->parameter > 0 ? "highest" : "lowest");
    else
        playback_set_speed(context->playback, speed);
    return REACTION_NONE;
}

static void seek_to_time(const struct action_context *context, double time_ds)
{
    if (timeline_get_frame_count(context->model->timeline) == SOURCE_UNBOUNDED_FRAME_COUNT &&
        time_ds > MAX_GAME_HOURS * 36000.0)
        error_set(context->error, "past %d hours of a game, specify a frame", MAX_GAME_HOURS);
    else
        playback_start_seek(context->playback, timeline_get_frame_at_time(context->model->timeline, time_ds));
}

enum reaction action_seek_to_frame(const struct action_context *context)
{
    const int last = view_model_get_last_frame(context->model);
    const char *text = context->argument;
    const bool is_number = text[strspn(text, G_CSET_DIGITS)] == '\0';
    gint64 frame = 0;
    double time_ds = 0;
    if (g_ascii_string_to_signed(text, 10, 0, last, &frame, nullptr))
        playback_start_seek(context->playback, (int)frame);
    else if (!is_number && text_parse_duration(text, &time_ds))
        seek_to_time(context, time_ds);
    else
        error_set(context->error, "a frame must be a number from 0 to %d; a time is like 90s or 1:30", last);
    return REACTION_NONE;
}

/* Returns the index of the first bookmark at or after `frame`. */
static guint find_bookmark_index(const GArray *bookmarks, int frame)
{
    guint index = 0;
    while (index < bookmarks->len && g_array_index(bookmarks, int, index) < frame)
        index++;
    return index;
}

enum reaction action_toggle_bookmark(const struct action_context *context)
{
    GArray *bookmarks = playback_get_bookmarks(context->playback);
    const int frame = view_model_get_frame(context->model);
    const guint index = find_bookmark_index(bookmarks, frame);
    const bool is_bookmarked = find_bookmark_index(bookmarks, frame + 1) > index;
    if (is_bookmarked) {
        g_array_remove_index(bookmarks, index);
        status_line_show(context->status, COLOR_ROLE_DEFAULT, "frame %d is no longer bookmarked", frame);
    } else {
        g_array_insert_val(bookmarks, index, frame);
        status_line_show(context->status, COLOR_ROLE_DEFAULT, "frame %d is bookmarked; %s goes to the next bookmark",
                         frame, status_line_get_key_name(context->status, "next-bookmark"));
    }
    return REACTION_NONE;
}

enum reaction action_seek_to_bookmark(const struct action_context *context)
{
    const GArray *bookmarks = playback_get_bookmarks(context->playback);
    /* A reloaded source may have fewer frames. */
    const guint count = find_bookmark_index(bookmarks, view_model_get_last_frame(context->model) + 1);
    if (count == 0) {
        error_set(context->error, "there are no bookmarks; %s sets one",
                  status_line_get_key_name(context->status, "bookmark"));
        return REACTION_NONE;
    }
    const guint index = find_bookmark_index(bookmarks, view_model_get_frame(context->model) + 1) % count;
    playback_start_seek(context->playback, g_array_index(bookmarks, int, index));
    if (!context->status->message)
        status_line_show(context->status, COLOR_ROLE_DEFAULT, "frame %d: bookmark %u of %u",
                         view_model_get_frame(context->model), index + 1, count);
    return REACTION_NONE;
}

/* --force may be first or last. The remaining text is the file name, including any spaces. */
enum reaction action_start_recording(const struct action_context *context)
{
    static const char option[] = "--force";
    g_autofree char *argument = g_strdup(context->argument);
    char *name = argument;
    if (g_str_has_prefix(argument, "--force "))
        name += strlen(option);
    else if (g_str_has_suffix(argument, " --force"))
        argument[strlen(argument) - strlen(option)] = '\0';
    const bool overwrites = strlen(name) < strlen(context->argument);
    g_strstrip(name);
    g_autofree char *path = expand_home_path(name);
    recording_control_start(context->recording, reloader_get_options(context->reloader), path, overwrites,
                            context->error);
    return REACTION_NONE;
}

enum reaction action_toggle_recording(const struct action_context *context)
{
    if (recording_control_get_path(context->recording))
        recording_control_stop(context->recording, context->error);
    else
        action_run(context, action_get_by_name("record"), nullptr);
    return REACTION_NONE;
}
