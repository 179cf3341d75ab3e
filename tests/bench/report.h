/* Prints the rows of one Markdown table as they are measured. A `reference` parameter may be
 * null. */
#pragma once

#include <glib.h>

void report_print_header(void);
void report_print_section(const char *heading);
/* Prints a skipped row. `variable` is the environment variable that locates the missing data. */
void report_skipped_row(const char *row_name, const char *variable);

/* Prints a measurement that has no target. */
void report_value(const char *row_name, double value, const char *unit);
void report_with_upper_bound(const char *row_name, double value, const char *unit, const char *reference,
                             double target);
void report_with_lower_bound(const char *row_name, double value, const char *unit, double target);
/* `target` is a multiple of `unit_ms`, and is not evaluated if `unit_ms` is 0. */
void report_relative_time(const char *row_name, double time_ms, double unit_ms, const char *reference, double target);
/* `target` is the minimum of `reference_ms` / `time_ms`, or 0 for no target. */
void report_speedup(const char *row_name, double time_ms, const char *reference, double reference_ms, double target);
/* `target` is the maximum milliseconds for the percentile `percent` of `times`, or 0 for no
 * target. */
void report_percentile(const char *row_name, GArray *times, unsigned percent, double target);
