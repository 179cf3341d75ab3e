/* Times are wall-clock milliseconds, and memory is in MiB. */
#pragma once

#include <glib.h>

double measure_get_time_ms(void);
/* Returns the peak resident memory of this process. */
double measure_get_peak_memory_mib(void);

struct program_measurement {
    double time_ms, memory_mib;
};

/* Runs the null-terminated `argv` five times; every run must succeed. Returns the minimum time and
 * the peak memory, which is at least the caller's resident memory. */
struct program_measurement measure_program(const char *const *argv);
/* Like measure_program, with `run_count` runs. */
struct program_measurement measure_program_runs(const char *const *argv, int run_count);

GArray *samples_create(void);
void samples_add(GArray *samples, double value);
/* Returns the smallest sample that `percent` percent of `samples` do not exceed. `samples` must not
 * be empty. */
double samples_get_percentile(GArray *samples, unsigned percent);
