/* Measures long runs of the sources that use stepping and checkpoints: scenes and AGI games. */
#include "tests/bench/bench.h"
#include "tests/bench/measure.h"
#include "tests/bench/report.h"

enum { STEP_COUNT = 2000 };

/* Steps one frame at a time from `first_frame`; the initial seek is not timed. Returns the mean
 * milliseconds per step. */
static double measure_steps(struct timeline *timeline, int first_frame, int direction, GArray *times)
{
    bench_time_seek(timeline, first_frame);
    const double start = measure_get_time_ms();
    for (int i = 1; i <= STEP_COUNT; i++)
        samples_add(times, bench_time_seek(timeline, first_frame + i * direction));
    return (measure_get_time_ms() - start) / STEP_COUNT;
}

static struct timeline *open_moving_atoms_scene(const struct bench *bench, int frames)
{
    enum { ATOM_COUNT = 1000 };
    g_autoptr(GRand) rng = g_rand_new_with_seed(1);
    g_autoptr(GString) scene = g_string_new(nullptr);
    g_string_printf(scene, "frames: %d\nicons: {ball: {size: [8, 8], fill: red}}\natoms:\n", frames);
    for (int i = 0; i < ATOM_COUNT; i++) {
        const int x = g_rand_int_range(rng, 0, 300), y = g_rand_int_range(rng, 10, 250);
        g_string_append_printf(scene,
                               "- {x: %d, y: %d, icon: ball, velocity: [%g, %g], windows: [game], "
                               "on_attention: bounce}\n",
                               x, y, i % 13 / 4.0 + 0.25, i % 17 / 4.0 - 2);
    }
    g_autofree char *path = bench_write_file(bench, "moving.yaml", scene->str);
    return bench_open_timeline(path, &(struct source_options){});
}

void bench_run_timeline(const struct bench *bench)
{
    enum { FRAME_COUNT = 100000, SEEK_COUNT = 200 };
    struct timeline *timeline = open_moving_atoms_scene(bench, FRAME_COUNT);
    report_value("Run to the end", bench_time_seek(timeline, FRAME_COUNT - 1), "ms");
    g_autoptr(GRand) rng = g_rand_new_with_seed(1);
    g_autoptr(GArray) seeks = samples_create();
    for (int i = 0; i < SEEK_COUNT; i++)
        samples_add(seeks, bench_time_seek(timeline, g_rand_int_range(rng, 0, FRAME_COUNT)));
    report_percentile("Seek", seeks, 100, 16);

    g_autoptr(GArray) steps = samples_create();
    report_value("Step forward, on average", measure_steps(timeline, FRAME_COUNT / 4, 1, steps) * 1e3, "µs");
    g_array_set_size(steps, 0);
    report_value("Step back, on average", measure_steps(timeline, FRAME_COUNT / 2, -1, steps) * 1e3, "µs");
    report_percentile("Step back", steps, 100, 16);
    report_with_upper_bound("Memory", measure_get_peak_memory_mib(), "MiB", nullptr, 256);
    timeline_destroy(timeline);
}

void bench_run_agi(const struct bench *bench)
{
    enum { CYCLE_COUNT = 200000 };
    if (!bench->game) {
        report_skipped_row("`buddhies`", "SPRITESCOPE_CHECKOUTS");
        return;
    }
    struct timeline *timeline = bench_open_timeline(bench->game, &(struct source_options){.keys = "20:enter,40:left"});
    report_with_lower_bound("Run 200,000 cycles without display",
                            CYCLE_COUNT * 1e3 / bench_time_seek(timeline, CYCLE_COUNT), "cycles/s", 50000);
    g_autoptr(GArray) steps = samples_create();
    measure_steps(timeline, CYCLE_COUNT, -1, steps);
    report_percentile("Step back", steps, 100, 16);
    timeline_destroy(timeline);
}
