#include "tests/bench/report.h"

#include "tests/bench/measure.h"

#include <stdio.h>

struct report_cell {
    char text[96];
};

G_GNUC_PRINTF(1, 2) static struct report_cell format_cell(const char *format, ...)
{
    struct report_cell cell;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(cell.text, sizeof cell.text, format, arguments);
    va_end(arguments);
    return cell;
}

static struct report_cell format_quantity(double value, const char *unit)
{
    return format_cell("%.*f %s", value < 1 ? 2 : value < 100, value, unit);
}

static void print_cell(const char *text, long width)
{
    printf("| %s%*s ", text, (int)MAX(width - g_utf8_strlen(text, -1), 0), "");
}

/* Flushes stdout, because the sections run in forked processes. */
static void print_row(const char *row_name, const char *measured, const char *reference, const char *target,
                      const char *result)
{
    print_cell(row_name, 56);
    print_cell(measured, 26);
    print_cell(reference ? reference : "", 26);
    print_cell(target, 14);
    print_cell(result, 6);
    puts("|");
    fflush(stdout);
}

static const char *format_pass_fail(bool is_met)
{
    return is_met ? "yes" : "**no**";
}

void report_print_header(void)
{
    print_row("Operation", "Measured", "Reference", "Target", "Met");
    print_row("---", "---", "---", "---", "---");
}

void report_print_section(const char *heading)
{
    print_row(format_cell("**%s**", heading).text, "", nullptr, "", "");
}

void report_skipped_row(const char *row_name, const char *variable)
{
    print_row(row_name, format_cell("skipped: not in `%s`", variable).text, nullptr, "", "");
}

void report_value(const char *row_name, double value, const char *unit)
{
    print_row(row_name, format_quantity(value, unit).text, nullptr, "", "");
}

void report_with_upper_bound(const char *row_name, double value, const char *unit, const char *reference, double target)
{
    print_row(row_name, format_quantity(value, unit).text, reference, format_cell("≤ %g %s", target, unit).text,
              format_pass_fail(value <= target));
}

void report_with_lower_bound(const char *row_name, double value, const char *unit, double target)
{
    print_row(row_name, format_quantity(value, unit).text, nullptr, format_cell("≥ %g %s", target, unit).text,
              format_pass_fail(value >= target));
}

void report_relative_time(const char *row_name, double time_ms, double unit_ms, const char *reference, double target)
{
    const struct report_cell absolute_time = format_quantity(time_ms, "ms"), limit = format_cell("≤ %g U", target);
    if (unit_ms > 0)
        print_row(row_name, format_cell("%s, %.2f U", absolute_time.text, time_ms / unit_ms).text, reference,
                  limit.text, format_pass_fail(time_ms / unit_ms <= target));
    else
        print_row(row_name, absolute_time.text, reference, limit.text, "");
}

void report_speedup(const char *row_name, double time_ms, const char *reference, double reference_ms, double target)
{
    const double ratio = reference_ms / time_ms;
    print_row(row_name, format_cell("%s, %.2f×", format_quantity(time_ms, "ms").text, ratio).text,
              format_cell("%s: %s", reference, format_quantity(reference_ms, "ms").text).text,
              target > 0 ? format_cell("≥ %g×", target).text : "", target > 0 ? format_pass_fail(ratio >= target) : "");
}

void report_percentile(const char *row_name, GArray *times, unsigned percent, double target)
{
    const double percentile_ms = samples_get_percentile(times, percent);
    const struct report_cell statistic_name = percent == 100 ? format_cell("slowest") : format_cell("p%u", percent);
    print_row(format_cell("%s: %s of %u", row_name, statistic_name.text, times->len).text,
              format_cell("%s (median %s)", format_quantity(percentile_ms, "ms").text,
                          format_quantity(samples_get_percentile(times, 50), "ms").text)
                  .text,
              nullptr, target > 0 ? format_cell("≤ %g ms", target).text : "",
              target > 0 ? format_pass_fail(percentile_ms <= target) : "");
}
