/* Measures opening a recorded round, seeking in it, and playing the first player's view. */
#include "tests/bench/bench.h"
#include "tests/bench/measure.h"
#include "tests/bench/report.h"

#include <math.h>

static struct timeline *measure_open(const struct bench *bench)
{
    enum { RUN_COUNT = 3 };
    struct timeline *timeline = nullptr;
    double min_ms = INFINITY, memory = 0;
    for (int run = 0; run < RUN_COUNT; run++) {
        g_clear_pointer(&timeline, timeline_destroy);
        const double start = measure_get_time_ms();
        timeline = bench_open_timeline(bench->round, &(struct source_options){.round.icons = bench->round_icons});
        bench_time_seek(timeline, timeline_get_source(timeline)->initial_frame);
        min_ms = fmin(min_ms, measure_get_time_ms() - start);
        memory = run == 0 ? measure_get_peak_memory_mib() : memory;
    }
    report_relative_time("Open", min_ms, bench->unit_ms, "demo viewer: 14 U", 3.5);
    report_with_upper_bound("Peak memory", memory, "MiB", "demo viewer: 575 MiB", 250);
    return timeline;
}

/* Seeks between the first and last frames, then to random frames. */
static void measure_seeks(struct timeline *timeline)
{
    const int count = timeline_get_source(timeline)->frame_count;
    g_autoptr(GRand) rng = g_rand_new_with_seed(1);
    g_autoptr(GArray) times = samples_create();
    for (int i = 0; i < 100; i++)
        samples_add(times, bench_time_seek(timeline, i < 4 ? (count - 1) * (i % 2) : g_rand_int_range(rng, 0, count)));
    report_percentile("Seek", times, 100, 30);
}

static double measure_frame(struct timeline *timeline, int frame)
{
    const double start = measure_get_time_ms();
    bench_time_seek(timeline, frame);
    struct surface screen = surface_create(settings_get_screen_box(&timeline_get_world(timeline)->settings));
    bench_render_frame(timeline, &screen);
    surface_destroy(&screen);
    return measure_get_time_ms() - start;
}

/* Icons are decoded as they become visible, as in interactive playback. */
static void measure_playback(struct timeline *timeline)
{
    enum { STRIDE = 10 };
    const struct source *source = timeline_get_source(timeline);
    g_autoptr(GArray) times = samples_create();
    const double playback_start = measure_get_time_ms();
    for (int frame = source->initial_frame; frame < source->frame_count; frame += STRIDE)
        samples_add(times, measure_frame(timeline, frame));
    report_with_lower_bound("Play every tenth frame, with picture and verdicts",
                            times->len * 1e3 / (measure_get_time_ms() - playback_start), "frames/s", 60);
    report_percentile("Frame time", times, 95, 0);
    report_percentile("Frame time", times, 100, 0);
    report_value("Memory after playback", measure_get_peak_memory_mib(), "MiB");
}

void bench_run_round(const struct bench *bench)
{
    if (!bench->round || !bench->round_icons) {
        report_skipped_row("`round`", "SPRITESCOPE_DATA");
        return;
    }
    struct timeline *timeline = measure_open(bench);
    report_with_upper_bound("The viewer's first frame", measure_frame(timeline, timeline_get_world(timeline)->frame),
                            "ms", nullptr, 50);
    measure_seeks(timeline);
    measure_playback(timeline);
    timeline_destroy(timeline);
}
