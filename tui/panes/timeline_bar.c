#include "tui/panes/timeline_bar.h"

#include <string.h>

enum { MIN_BAR_WIDTH = 6, MIN_WIDTH_FOR_NAME = 70 };

static int draw_source(const struct source *source, struct canvas_view region, int width)
{
    g_autofree char *name = g_path_get_basename(source->path);
    int x = canvas_view_draw_ellipsized(region, 1, 0, width, STYLE_BOLD, name);
    if (source->level_count > 1) {
        g_autofree char *level = g_strdup_printf("  level %d/%d", source->level, source->level_count);
        x = canvas_view_draw_text(region, x, 0, COLOR_ROLE_DEFAULT, level);
    }
    return x + 1;
}

static int frame_to_column(int frame, int last_frame, int width)
{
    return (int)(((int64_t)frame * (width - 1) + last_frame / 2) / last_frame);
}

/* Returns the first frame whose column is at least `column`. */
static int get_first_frame(int column, int last_frame, int width)
{
    const int64_t min_scaled_frame = (int64_t)column * last_frame - last_frame / 2;
    return (int)CLAMP((min_scaled_frame + width - 2) / (width - 1), 0, (int64_t)last_frame + 1);
}

/* A column between two frames repeats the verdict of the earlier frame. */
static unsigned get_column_markers(const struct timeline_bar *state, int column, int width)
{
    const int first = get_first_frame(column, state->last_frame, width);
    const int end = get_first_frame(column + 1, state->last_frame, width);
    return first < end ? timeline_markers_get_flags(state->markers, first, end)
                       : timeline_markers_get_flags(state->markers, first - 1, first) & MARKER_VERDICT_MASK;
}

/* A marker kind that covers most of the bar is uninformative and hides the verdicts. */
static void drop_if_common(unsigned *markers, int width, unsigned kind)
{
    int marked_count = 0;
    for (int x = 0; x < width; x++)
        marked_count += (markers[x] & kind) != 0;
    for (int x = 0; 2 * marked_count > width && x < width; x++)
        markers[x] &= ~kind;
}

static void draw_column(struct canvas_view bar, int x, unsigned markers)
{
    /* The first matching entry supplies the glyph, and the first with a color role supplies the
     * color. */
    static const struct {
        unsigned marker, color_role;
        const char *glyph;
    } marker_styles[] = {
        {MARKER_KILL, COLOR_ROLE_DEFAULT, "×"},    {MARKER_WINDOW_EXIT, COLOR_ROLE_DEFAULT, "!"},
        {MARKER_EVENT, COLOR_ROLE_DEFAULT, "▴"},   {MARKER_HIDDEN, COLOR_ROLE_BAD, "·"},
        {MARKER_PARTIAL, COLOR_ROLE_WARNING, "~"}, {MARKER_VISIBLE, COLOR_ROLE_GOOD, "━"},
    };
    const char *glyph = "─";
    unsigned color_role = COLOR_ROLE_DIM;
    for (size_t i = G_N_ELEMENTS(marker_styles); i-- > 0;)
        if (markers & marker_styles[i].marker) {
            glyph = marker_styles[i].glyph;
            color_role = marker_styles[i].color_role == COLOR_ROLE_DEFAULT ? color_role : marker_styles[i].color_role;
        }
    canvas_view_draw_text(bar, x, 0, color_role, glyph);
}

static void draw_bar(const struct timeline_bar *state, struct canvas_view bar)
{
    const int width = rect_get_width(bar.box), last_frame = state->last_frame;
    const struct timeline *timeline = state->model->timeline;
    const struct input_span inputs = input_log_get_entries(timeline_get_source(timeline)->input_log);
    g_autofree unsigned *markers = g_new(unsigned, (size_t)width);
    for (int x = 0; x < width; x++)
        markers[x] = get_column_markers(state, x, width);
    for (size_t i = 0; i < inputs.count && inputs.items[i].frame <= last_frame; i++)
        markers[frame_to_column(inputs.items[i].frame, last_frame, width)] |= MARKER_EVENT;
    for (unsigned kind = MARKER_EVENT; kind <= MARKER_KILL; kind *= 2)
        drop_if_common(markers, width, kind);
    for (int x = 0; x < width; x++)
        draw_column(bar, x, markers[x]);
    for (guint i = 0; i < state->bookmarks->len; i++)
        canvas_view_draw_text(bar, frame_to_column(g_array_index(state->bookmarks, int, i), last_frame, width), 0,
                              COLOR_ROLE_ACCENT, "▾");
    canvas_view_draw_text(bar, frame_to_column(timeline_get_world(timeline)->frame, last_frame, width), 0,
                          COLOR_ROLE_ACCENT | STYLE_BOLD, "●");
}

static int draw_playback_state(const struct timeline_bar *state, struct canvas_view region, int x)
{
    static const char *const symbols[] = {"◂", "‖", "▶"};
    if (state->is_following)
        return canvas_view_draw_text(region, x, 0, COLOR_ROLE_GOOD | STYLE_BOLD, "LIVE");
    x = canvas_view_draw_text(region, x, 0, state->direction ? COLOR_ROLE_GOOD : COLOR_ROLE_DIM,
                              symbols[state->direction + 1]);
    g_autofree char *speed = state->speed < 1 ? g_strdup_printf(" 1/%d×", (int)(1 / state->speed))
                                              : g_strdup_printf(" %d×", (int)state->speed);
    return state->speed == 1 ? x : canvas_view_draw_text(region, x, 0, COLOR_ROLE_ACCENT, speed);
}

static int draw_frame_counter(const struct timeline_bar *state, struct canvas_view region, int x)
{
    const struct source *source = timeline_get_source(state->model->timeline);
    const struct world *world = timeline_get_world(state->model->timeline);
    g_autofree char *end = g_strdup_printf("%d", state->last_frame);
    g_autoptr(GString) text = g_string_new(nullptr);
    g_string_printf(text, " frame %*d", (int)strlen(end), world->frame);
    if (timeline_get_frame_count(state->model->timeline) != SOURCE_UNBOUNDED_FRAME_COUNT)
        g_string_append_printf(text, "/%s%s", end, source_is_streaming(source) ? "+" : "");
    const gint64 time_ds = (gint64)world->time_ds;
    if (source->ops->get_frame_at_time && rect_get_width(region.box) >= MIN_WIDTH_FOR_NAME)
        g_string_append_printf(text, " %2d:%02d.%d", (int)(time_ds / 600), (int)(time_ds / 10 % 60),
                               (int)(time_ds % 10));
    return canvas_view_draw_text(region, x, 0, COLOR_ROLE_DEFAULT, text->str) + 1;
}

struct rect timeline_bar_draw(const struct timeline_bar *state, struct canvas_view region)
{
    const struct source *source = timeline_get_source(state->model->timeline);
    const int width = rect_get_width(region.box);
    if (state->last_frame <= 0 && !source_is_streaming(source)) {
        const int end = draw_source(source, region, width - 1);
        return rect_from_size(region.box.x0 + MIN(end, width), region.box.y0, 0, 1);
    }
    int x = width >= MIN_WIDTH_FOR_NAME ? draw_source(source, region, width / 4) : 0;
    x = draw_frame_counter(state, region, draw_playback_state(state, region, x + 1));
    if (width - 1 - x < MIN_BAR_WIDTH || state->last_frame <= 0)
        return (struct rect){};
    const struct canvas_view bar = canvas_view_clip(region, (struct rect){x, 0, width - 1, 1});
    draw_bar(state, bar);
    return bar.box;
}

int timeline_bar_get_frame_at(int last_frame, struct rect bar, int column)
{
    const int span = MAX(rect_get_width(bar) - 1, 1);
    return (int)((CLAMP(column - bar.x0, 0, span) * (int64_t)last_frame + span / 2) / span);
}
