/* The sections of the benchmark. Each runs in its own process and prints its rows. */
#pragma once

#include "engine/explain/composed_frame.h"
#include "engine/timeline/timeline.h"

struct bench {
    const char *program;
    const char *temp_directory;
    double unit_ms; /* the reference unit U; 0 if the round is missing */
    /* Paths of third-party data; each is null if missing. */
    char *round, *round_icons, *project, *station, *shuttle, *game, *large_project;
};

void bench_run_sprites(const struct bench *bench);
void bench_run_filters(const struct bench *bench);
void bench_run_project(const struct bench *bench);
void bench_run_queries(const struct bench *bench);
void bench_run_round(const struct bench *bench);
void bench_run_timeline(const struct bench *bench);
void bench_run_agi(const struct bench *bench);
void bench_run_dm(const struct bench *bench);
void bench_run_debugger(const struct bench *bench);
/* Reports the latency of the step key in the debugger that the null-terminated `argv` starts. */
void bench_measure_steps(const struct bench *bench, const char *name, const char *const *argv);

/* Prints the message and exits the section's process, which fails the benchmark. */
[[noreturn]] void bench_fail(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* These three functions call `bench_fail` on an error. */
struct timeline *bench_open_timeline(const char *path, const struct source_options *options);
struct composed_frame *bench_compose_frame(const struct timeline *timeline);
/* Writes `text` to the file `name` in the temporary directory, and returns its path. Free with
 * g_free. */
char *bench_write_file(const struct bench *bench, const char *name, const char *text);

/* Seeks to `frame` and returns the elapsed milliseconds. */
double bench_time_seek(struct timeline *timeline, int frame);
/* Computes everything that the debugger needs for a frame: the render list, every verdict and the
 * image. */
void bench_render_frame(const struct timeline *timeline, struct surface *screen);
