#include "engine/base/path.h"
#include "engine/image/png/png_writer.h"
#include "tui/commands/command.h"
#include "tui/report/json_encode.h"

#include <math.h>
#include <string.h>

/* Small enough to stay in the CPU cache, and large enough that a sprite is seldom painted twice. */
enum { BAND_PIXELS = 1 << 20 };

/* Writes each pixel of `band` as a square of `scale` by `scale` pixels. */
static bool write_scaled_band(struct png_writer *writer, const struct surface *band, int scale, GError **error)
{
    const int width = rect_get_width(band->box) * scale;
    g_autofree uint32_t *line = g_new(uint32_t, width);
    for (int y = band->box.y0; y < band->box.y1; y++) {
        const uint32_t *pixels = surface_get_pixel(band, band->box.x0, y);
        for (int x = 0; x < width; x++)
            line[x] = pixels[x / scale];
        if (!png_writer_add_rows(writer, line, 0, scale, error))
            return false;
    }
    return true;
}

/* Paints `box` of the current frame, which is transparent outside the screen. Reports progress in rows for a single
 * image. A range of frames reports it in frames instead. */
static bool paint_bands(const struct command_context *context, struct rect box, struct png_writer *writer,
                        GError **error)
{
    const struct command_options *options = context->options;
    const struct world world = world_skip_removed_atoms(timeline_get_world(context->timeline));
    const struct rect screen = settings_get_screen_box(&world.settings);
    g_autoptr(composed_frame_type) composed = composed_frame_create(&world, screen, error);
    if (!composed)
        return false;
    const int rows = CLAMP(BAND_PIXELS / MAX(rect_get_width(box), 1), 1, rect_get_height(box));
    struct surface band = surface_create(rect_from_size(0, 0, rect_get_width(box), rows));
    bool is_written = true;
    for (int y = box.y0; y < box.y1 && is_written; y += rows) {
        band.box = (struct rect){box.x0, y, box.x1, MIN(y + rows, box.y1)};
        if (!options_has(options, OPTION_TO))
            progress_line_report(context->progress, "rendering", (double)(y - box.y0) / rect_get_height(box));
        if (!rect_contains_rect(screen, band.box))
            surface_fill(&band, 0);
        struct surface target = surface_subview(&band, screen);
        if (!rect_is_empty(target.box))
            composed_frame_paint(composed, options->screen, &target);
        is_written = options->scale > 1
                         ? write_scaled_band(writer, &band, options->scale, error)
                         : png_writer_add_rows(writer, band.pixels, band.stride, rect_get_height(band.box), error);
    }
    surface_destroy(&band);
    return is_written;
}

/* Each frame lasts until the time of the next, and the last as long as the one before it. */
static bool write_animation(const struct command_context *context, struct rect box, struct png_writer *writer,
                            const GArray *times_ds, GError **error)
{
    enum { MS_PER_DECISECOND = 100 };
    const int first = context->options->to_frame + 1 - (int)times_ds->len;
    double duration_ds = timeline_get_source(context->timeline)->frame_duration_ds;
    for (guint i = 0; i < times_ds->len; i++) {
        if (i + 1 < times_ds->len)
            duration_ds = g_array_index(times_ds, double, i + 1) - g_array_index(times_ds, double, i);
        progress_line_report(context->progress, "rendering", (double)i / times_ds->len);
        if (!timeline_seek(context->timeline, first + (int)i, error) ||
            !png_writer_begin_frame(writer, (int)lround(CLAMP(duration_ds * MS_PER_DECISECOND, 0, INT_MAX)), error) ||
            !paint_bands(context, box, writer, error))
            return false;
    }
    return true;
}

/* Writes `box` of the screen, and appends a description of the file to `written_files`. `times_ds` has the time of each
 * frame of an animation, or is null for the current frame alone. */
static bool write_png(const struct command_context *context, const char *path, struct rect box, const GArray *times_ds,
                      json_t *written_files, GError **error)
{
    const int scale = context->options->scale;
    if (!command_check_output_path(context, path, OUTPUT_FORMAT_PNG, error))
        return false;
    if (rect_get_area(box) > LIMIT_PIXELS / (scale * scale))
        return set_usage_error(error, "%d by %d pixels at --scale %d exceeds the limit of %d pixels",
                               rect_get_width(box), rect_get_height(box), scale, LIMIT_PIXELS);
    const struct point size = {rect_get_width(box) * scale, rect_get_height(box) * scale};
    const int frame_count = times_ds ? (int)times_ds->len : 0;
    g_autoptr(png_writer_type) writer = png_writer_create_animated(path, size.x, size.y, frame_count, error);
    if (!writer ||
        !(times_ds ? write_animation(context, box, writer, times_ds, error)
                   : paint_bands(context, box, writer, error)) ||
        !png_writer_finish(writer, error))
        return false;
    json_array_append_new(written_files,
                          json_pack("{si so si si so*}", "frame",
                                    timeline_get_world(context->timeline)->frame - MAX(frame_count - 1, 0), "file",
                                    encode_string(path), "width", size.x, "height", size.y, "frames",
                                    times_ds ? json_integer(frame_count) : nullptr));
    return true;
}

static bool render_frame(const struct command_context *context, const char *path, json_t *written_files, GError **error)
{
    return write_png(context, path, settings_get_screen_box(&timeline_get_world(context->timeline)->settings), nullptr,
                     written_files, error);
}

/* A first pass finds the time of each frame, and a size that fits all their screens. */
static bool render_animation(const struct command_context *context, const char *path, json_t *written_files,
                             GError **error)
{
    g_autoptr(GArray) times_ds = g_array_new(false, false, sizeof(double));
    struct rect box = {};
    for (int frame = timeline_get_world(context->timeline)->frame; frame <= context->options->to_frame; frame++) {
        if (!timeline_seek(context->timeline, frame, error))
            return false;
        const struct world *world = timeline_get_world(context->timeline);
        g_array_append_vals(times_ds, &world->time_ds, 1);
        box = rect_union(box, settings_get_screen_box(&world->settings));
    }
    return write_png(context, path, box, times_ds, written_files, error);
}

static bool is_animated(const struct command_options *options)
{
    return options_has(options, OPTION_ANIMATE) ||
           path_has_extension(options_get_value(options, OPTION_OUTPUT), ".apng");
}

/* Substitutes `frame` for %d or %04d in `pattern`, or else inserts it before the extension. Free
 * with g_free. */
static char *format_numbered_path(const char *pattern, int frame, int last)
{
    for (const char *percent = pattern; (percent = strchr(percent, '%')); percent++) {
        const size_t digits = strspn(percent + 1, G_CSET_DIGITS);
        if (digits <= 2 && percent[1 + digits] == 'd')
            return g_strdup_printf("%.*s%0*d%s", (int)(percent - pattern), pattern,
                                   (int)g_ascii_strtoll(percent + 1, nullptr, 10), frame, percent + digits + 2);
    }
    const char *dot = strrchr(pattern, '.');
    const char *extension = dot && !strchr(dot, '/') ? dot : "";
    const int width = MAX(g_snprintf(nullptr, 0, "%d", last), 4);
    return g_strdup_printf("%.*s-%0*d%s", (int)(strlen(pattern) - strlen(extension)), pattern, width, frame, extension);
}

static bool render_range(const struct command_context *context, const char *pattern, json_t *written_files,
                         GError **error)
{
    const int first = timeline_get_world(context->timeline)->frame, last = context->options->to_frame;
    if (last < first)
        return set_usage_error(error, "--to %d comes before the first frame, %d", last, first);
    if (strcmp(pattern, "-") == 0)
        return command_check_output_path(context, pattern, OUTPUT_FORMAT_PNG, error);
    /* Fail before writing any file if the last frame is unreachable. */
    if (!timeline_wait_for_frame(context->timeline, last, error) ||
        (last >= timeline_get_frame_count(context->timeline) && !timeline_seek(context->timeline, last, error)))
        return false;
    if (is_animated(context->options))
        return render_animation(context, pattern, written_files, error);
    for (int frame = last; frame >= first; frame--) {
        g_autofree char *path = format_numbered_path(pattern, frame, last);
        if (!command_check_output_path(context, path, OUTPUT_FORMAT_PNG, error))
            return false;
    }
    for (int frame = first; frame <= last; frame++) {
        g_autofree char *path = format_numbered_path(pattern, frame, last);
        progress_line_report(context->progress, "rendering", (frame - first) / (last - first + 1.0));
        if (!timeline_seek(context->timeline, frame, error) || !render_frame(context, path, written_files, error))
            return false;
    }
    return true;
}

static bool run_render(const struct command_context *context, GError **error)
{
    const char *path = options_get_value(context->options, OPTION_OUTPUT);
    const bool is_range = options_has(context->options, OPTION_TO);
    if (!path)
        return set_usage_error(error, "render needs a file to write: -o F.png");
    if (is_range && path_has_extension(path, ".gif"))
        return set_usage_error(error, "an animation is written as a PNG file: -o F.png --animate");
    if (is_animated(context->options) && !is_range)
        return set_usage_error(error, "an animation needs its last frame: --to N");
    json_t *written_files = json_array();
    const bool succeeded = (is_range ? render_range : render_frame)(context, path, written_files, error);
    progress_line_clear(context->progress);
    if (succeeded && command_is_json(context))
        output_write_json(context->output, is_range && !is_animated(context->options)
                                               ? json_pack("{sO}", "files", written_files)
                                               : json_incref(json_array_get(written_files, 0)));
    json_decref(written_files);
    return succeeded;
}

const struct command RENDER_COMMAND = {
    .name = "render",
    .summary = "write the screen to a PNG file, with -o",
    .details = "One PNG pixel is one screen pixel. The priority screen is in the 16\n"
               "EGA colors. A map's screen is its whole level, unless --around is given.\n"
               "With --to, each frame from --frame on gets a numbered file: shot-0007.png,\n"
               "or as a %d or %03d in the name says. With --animate or the extension .apng,\n"
               "those frames are one animated PNG.\n\n"
               "    spritescope render tour -o tour.png --scale 4\n"
               "    spritescope render tour -o shot.png --frame 10 --to 20\n"
               "    spritescope render tour -o bug.png --to 40 --animate\n",
    .options = OPTIONS_OUTPUT | OPTIONS_RENDER | OPTIONS_RANGE,
    .run = run_render,
};
