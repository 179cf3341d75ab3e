#include "tui/commands/diagnostics.h"

#include "engine/base/text.h"
#include "engine/base/verbose_warnings.h"
#include "tui/commands/source_kinds.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAX_WARNINGS_PER_KIND = 3, MAX_BRIEF_WARNINGS = 2 };

static void print_line(const char *prefix, const char *line)
{
    g_autofree char *printable = text_escape_unprintable(line);
    fprintf(stderr, "%s%s\n", prefix, printable);
}

void print_warning_summary(const struct warnings *warnings, const struct command_options *options)
{
    const size_t max_per_kind = options_has(options, OPTION_WARNINGS) ? SIZE_MAX : MAX_WARNINGS_PER_KIND;
    g_auto(GStrv) lines = warnings_format_summary(warnings, max_per_kind);
    for (char **line = lines; *line; line++)
        print_line("", *line);
}

void print_warnings(const struct timeline *timeline, const struct command_options *options)
{
    const struct source *source = timeline_get_source(timeline);
    icon_cache_report_errors(source->icons);
    print_warning_summary(source->warnings, options);
}

void print_warnings_briefly(const struct timeline *timeline, const struct command_options *options)
{
    const struct source *source = timeline_get_source(timeline);
    struct warnings *ignored = warnings_create();
    icon_cache_report_errors(source->icons);
    warn_about_ignored_options(ignored, timeline, options);
    const size_t other_count = warnings_get_count(source->warnings) - warnings_get_count(ignored);
    const bool is_brief = other_count - warnings_get_verbose_count(source->warnings) > MAX_BRIEF_WARNINGS &&
                          isatty(STDERR_FILENO) && !options_has(options, OPTION_WARNINGS);
    print_warning_summary(is_brief ? ignored : source->warnings, options);
    if (is_brief)
        fprintf(stderr, "spritescope: %zu warnings about the source; --warnings prints them\n", other_count);
    warnings_destroy(ignored);
}

void print_frame_hint(const struct timeline *timeline, const struct command_options *options)
{
    const bool is_frame_specified =
        options_has(options, OPTION_FRAME) || options_has(options, OPTION_AT) || options->source.agi.picture.is_set;
    const int initial_frame = timeline_get_source(timeline)->initial_frame;
    if (!is_frame_specified && initial_frame > 0 && isatty(STDERR_FILENO))
        fprintf(stderr, "spritescope: that was frame 0, before play begins; try --frame %d or later\n", initial_frame);
}

void print_frame_difference(const struct timeline *timeline)
{
    const struct world *world = timeline_get_world(timeline);
    g_autoptr(GArray) notes = g_array_new(FALSE, FALSE, sizeof(struct source_note));
    if (world->traits.has_draw_calls && world->ops->get_notes)
        world->ops->get_notes(world->context, NO_ATOM, notes);
    g_autofree char *prefix = g_strdup_printf("spritescope: frame %d: ", world->frame);
    for (guint i = 0; i < notes->len; i++)
        print_line(prefix, g_array_index(notes, struct source_note, i).text);
}

void print_error(const GError *error)
{
    print_line(error->domain == G_OPTION_ERROR ? "spritescope: " : "", error->message);
}

static void handle_fatal_error(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
    const char *failure = strstr(message, "failed to allocate");
    if (!failure) {
        g_log_default_handler(domain, level, message, data);
        return;
    }
    fprintf(stderr, "spritescope: out of memory: %s\n", failure);
    _exit(EXIT_BAD_INPUT);
}

void install_out_of_memory_handler(void)
{
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, handle_fatal_error, nullptr);
}
