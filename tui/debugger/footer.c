#include "tui/debugger/footer.h"

#include "tui/debugger/input/play_mode.h"
#include "tui/sources/source_ui.h"
#include "tui/term/unicode_width.h"

#include <string.h>

enum { SHARED_TIMELINE_WIDTH = 29 };

/* In order of priority, because only those that fit are shown. */
static const struct key_hint DEFAULT_HINTS[] = {
    {"play", "play", true},
    {"hidden", "next hidden", false},
    {"step", "step", true},
    {"back", "back", true},
    {"search", "search", false},
    {"zoom", "zoom", false},
    {"filter", "filter", false},
    {"fit", "fit", false},
    {"view", "view", false},
    {"next-pane", "pane", false},
    {"maximise", "max", false},
    {"command", "command", false},
    {},
};

/* Draws the key of action `name` and `label` if they fit. Returns the column after them. */
static int draw_hint(const struct action_context *context, struct canvas_view region, int x, unsigned style,
                     const char *name, const char *label)
{
    const char *key = status_line_get_key_name(context->status, name);
    if (x + glyphs_get_width(key) + glyphs_get_width(label) + 2 > rect_get_width(region.box))
        return x;
    x = canvas_view_draw_text(region, x + 1, 0, COLOR_ROLE_ACCENT | STYLE_BOLD, key);
    return canvas_view_draw_text(region, x + 1, 0, style, label) + 1;
}

/* `hints` may be null. Returns the column after the last hint. */
static int draw_hint_list(const struct action_context *context, struct canvas_view region, int x,
                          const struct key_hint *hints)
{
    for (const struct key_hint *hint = hints; hint && hint->action; hint++) {
        const bool is_pause =
            playback_get_mode(context->playback) != PLAYBACK_PAUSED && strcmp(hint->action, "play") == 0;
        if (!hint->needs_frames || view_model_get_last_frame(context->model) > 0)
            x = draw_hint(context, region, x, COLOR_ROLE_DIM, hint->action, is_pause ? "stop" : hint->label);
    }
    return x;
}

static void draw_hints(const struct action_context *context, struct canvas_view region)
{
    const size_t count = warnings_get_count(timeline_get_source(context->model->timeline)->warnings);
    g_autofree char *warnings = g_strdup_printf("%zu warning%s", count, count == 1 ? "" : "s");
    int x = count > 0 ? draw_hint(context, region, 0, COLOR_ROLE_WARNING, "warnings", warnings) : 0;
    x = draw_hint_list(context, region, x, source_ui_get(context->model)->hints);
    draw_hint_list(context, region, x, DEFAULT_HINTS);
}

/* Returns the unused part of `line`. */
static struct canvas_view draw_help_and_quit_hints(const struct action_context *context, struct canvas_view line)
{
    const bool can_close = context->workspace->popup || context->workspace->layout_request.is_maximized;
    const char *help = status_line_get_key_name(context->status, "help");
    const char *close = status_line_get_key_name(context->status, "close");
    const int width = glyphs_get_width(help) + glyphs_get_width(close) + (int)strlen("  help   quit ");
    const int start = MAX(rect_get_width(line.box) - width, 0);
    draw_hint(context, line, draw_hint(context, line, start, COLOR_ROLE_DIM, "help", "help"), COLOR_ROLE_DIM, "close",
              can_close ? "back" : "quit");
    return canvas_view_clip(line, (struct rect){0, 0, start, 1});
}

/* Returns the unused part of `line`. */
static struct canvas_view draw_reload(const struct action_context *context, struct canvas_view line)
{
    const int percent = reloader_get_percent(context->reloader);
    if (percent < 0)
        return line;
    g_autofree char *text = percent > 0 ? g_strdup_printf("reloading %2d%%", percent) : g_strdup("reloading…   ");
    const int end = canvas_view_draw_text(line, 1, 0, COLOR_ROLE_ACCENT, text) + 1;
    return canvas_view_clip(line, (struct rect){end, 0, rect_get_width(line.box), 1});
}

/* Draws the recording indicator, any alert and the timeline bar. Returns the box of the bar. */
static struct rect draw_timeline(const struct action_context *context, struct canvas_view region)
{
    const char *alert = context->status->alert;
    int x = 0;
    if (recording_control_get_path(context->recording))
        x = canvas_view_draw_text(region, 1, 0, COLOR_ROLE_BAD | STYLE_BOLD | STYLE_REVERSE, "REC");
    if (alert)
        x = canvas_view_draw_text(region, x + 1, 0, COLOR_ROLE_BAD | STYLE_BOLD, alert);
    return playback_draw_bar(context->playback,
                             canvas_view_clip(region, (struct rect){x, 0, rect_get_width(region.box), 1}));
}

void footer_draw(const struct action_context *context, struct canvas_view root_view)
{
    const struct pane_layout *layout = &context->workspace->layout;
    const bool is_shared = rect_equal(layout->timeline_bar, layout->status_line);
    struct canvas_view line = canvas_view_clip(root_view, layout->status_line);
    context->workspace->timeline_bar_box =
        is_shared ? (struct rect){} : draw_timeline(context, canvas_view_clip(root_view, layout->timeline_bar));
    if (play_mode_draw_status(context, line))
        return;
    if (prompt_is_open(context->prompt)) {
        prompt_draw(context->prompt, root_view, layout->status_line);
        return;
    }
    line = draw_reload(context, draw_help_and_quit_hints(context, line));
    const int width = rect_get_width(line.box);
    if (context->status->message) {
        canvas_view_draw_ellipsized(line, 1, 0, width - 1, context->status->style, context->status->message);
        return;
    }
    int split = is_shared ? MIN(MAX(SHARED_TIMELINE_WIDTH, width * 2 / 5), width) : 0;
    if (is_shared)
        context->workspace->timeline_bar_box =
            draw_timeline(context, canvas_view_clip(line, (struct rect){0, 0, split, 1}));
    if (is_shared && rect_is_empty(context->workspace->timeline_bar_box) && context->workspace->timeline_bar_box.x1 > 0)
        split = context->workspace->timeline_bar_box.x1 - line.box.x0;
    draw_hints(context, canvas_view_clip(line, (struct rect){split, 0, width - 1, 1}));
}
