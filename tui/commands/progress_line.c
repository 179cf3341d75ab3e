#include "tui/commands/progress_line.h"

#include "engine/base/text.h"

#include <stdio.h>
#include <unistd.h>

enum { DISPLAY_DELAY_US = 300000, UPDATE_INTERVAL_US = 80000, NAME_WIDTH = 24 };

static bool should_update(struct progress_line *progress)
{
    if (!progress->is_enabled)
        return false;
    const gint64 now_us = g_get_monotonic_time();
    if (progress->next_update_us == 0)
        progress->next_update_us = now_us + DISPLAY_DELAY_US;
    if (now_us < progress->next_update_us)
        return false;
    progress->next_update_us = now_us + UPDATE_INTERVAL_US;
    return true;
}

static void print_progress(struct progress_line *progress, const char *task, double fraction, const char *name)
{
    fprintf(stderr, "\r%s %2d%%  %.*s\033[K", task, (int)(fraction * 100), NAME_WIDTH, name);
    progress->is_visible = true;
}

void progress_line_report(struct progress_line *progress, const char *task, double fraction)
{
    if (should_update(progress))
        print_progress(progress, task, fraction, "");
}

void progress_line_clear(struct progress_line *progress)
{
    if (progress->is_visible)
        fputs("\r\033[K", stderr);
    *progress = (struct progress_line){.is_enabled = progress->is_enabled};
}

static void report_load_progress(void *progress, const char *file, double fraction)
{
    if (!file) {
        progress_line_clear(progress);
    } else if (should_update(progress)) {
        g_autofree char *base = g_path_get_basename(file);
        g_autofree char *printable = text_escape_unprintable(base);
        g_autofree char *name = g_str_to_ascii(printable, "C");
        print_progress(progress, "loading", fraction, name);
    }
}

void progress_line_attach(struct progress_line *progress, struct source_options *options)
{
    *progress = (struct progress_line){.is_enabled = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0};
    if (!progress->is_enabled)
        return;
    options->context.on_progress = report_load_progress;
    options->context.progress_context = progress;
}
