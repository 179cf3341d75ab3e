/* Measures a complete DM project. The figures for dmm-tools were measured together with U on the
 * same type of machine. */
#include "engine/query/check/check.h"
#include "engine/query/fix/fix.h"
#include "engine/render_list/sprite_lookup.h"
#include "tests/bench/bench.h"
#include "tests/bench/measure.h"
#include "tests/bench/report.h"

#include <glib/gstdio.h>
#include <math.h>

static bool has_project(const struct bench *bench)
{
    const bool is_available = bench->project && bench->station && bench->shuttle;
    if (!is_available)
        report_skipped_row("`kepler`", "SPRITESCOPE_CHECKOUTS");
    return is_available;
}

static struct program_measurement measure_render(const struct bench *bench, const char *map, const char *image_path)
{
    return measure_program(
        (const char *[]){bench->program, "render", map, "--project", bench->project, "-o", image_path, nullptr});
}

void bench_run_project(const struct bench *bench)
{
    if (!has_project(bench))
        return;
    g_autofree char *image_path = g_build_filename(bench->temp_directory, "map.png", nullptr);
    g_autofree char *tile = bench_write_file(bench, "tile.dmm", "\"a\" = (/turf,/area)\n\n(1,1,1) = {\"\na\n\"}\n");
    report_with_upper_bound("Load 20 MB of code", measure_render(bench, tile, image_path).time_ms, "ms", nullptr, 200);

    const struct program_measurement shuttle = measure_render(bench, bench->shuttle, image_path);
    report_relative_time("Load it and render a shuttle", shuttle.time_ms, bench->unit_ms, "dmm-tools: 6.6 U", 1.3);
    report_with_upper_bound("Peak memory", shuttle.memory_mib, "MiB", "dmm-tools: 122 MiB", 122);

    const struct program_measurement station = measure_render(bench, bench->station, image_path);
    report_relative_time("Load it and write all of BoxStation as PNG", station.time_ms, bench->unit_ms,
                         "dmm-tools: 18 U", 4.5);
    report_with_upper_bound("Peak memory", station.memory_mib, "MiB", "dmm-tools: 537 MiB", 200);
    GStatBuf file;
    if (g_stat(image_path, &file) != 0)
        bench_fail("%s was not written", image_path);
    report_with_upper_bound("File size", (double)file.st_size / 1e6, "MB", "dmm-tools: 13 MB", 13);
}

static double measure_why(const struct timeline *timeline, const struct appearance_path *path)
{
    GError *error = nullptr;
    const double start = measure_get_time_ms();
    struct explanation *explanation = explanation_create(timeline_get_world(timeline), path, &error);
    if (!explanation)
        bench_fail("%s", error->message);
    fix_list_destroy(fix_list_find(timeline, explanation));
    explanation_destroy(explanation);
    return measure_get_time_ms() - start;
}

/* Measures `why` for each sprite that is not fully visible in the 15 by 15 tiles at the center of
 * the station. */
static void measure_viewport(const struct bench *bench, const struct source *shared_project_source)
{
    const struct source_options options = {.map.project = bench->project,
                                           .context.shared_project_source = shared_project_source,
                                           .view.around.is_set = true,
                                           .view.around.tile = {128, 128},
                                           .view.around.radius = 7};
    struct timeline *timeline = bench_open_timeline(bench->station, &options);
    struct composed_frame *composed = bench_compose_frame(timeline);
    g_autoptr(GArray) times = samples_create();
    for (sprite_id id = 0; id < composed->list->sprite_count; id++) {
        struct appearance_path path;
        render_list_get_path(composed->list, id, &path);
        if (composed_frame_get_verdict(composed, id).kind != VERDICT_VISIBLE)
            samples_add(times, measure_why(timeline, &path));
    }
    report_percentile("`why` with fixes, in a viewport", times, 100, 16);
    composed_frame_unref(composed);
    timeline_destroy(timeline);
}

/* The first run loads the icons. */
static void measure_check(const struct timeline *timeline)
{
    enum { RUN_COUNT = 4 };
    double min_ms = INFINITY;
    for (int run = 0; run < RUN_COUNT; run++) {
        const double start = measure_get_time_ms();
        struct composed_frame *composed = bench_compose_frame(timeline);
        g_array_unref(check_frame_for_findings(composed, &(struct check_options){}).findings);
        composed_frame_unref(composed);
        min_ms = fmin(min_ms, measure_get_time_ms() - start);
    }
    report_with_upper_bound("`check` of the whole loaded level", min_ms, "ms", nullptr, 200);
}

void bench_run_queries(const struct bench *bench)
{
    if (!has_project(bench))
        return;
    struct timeline *timeline =
        bench_open_timeline(bench->station, &(struct source_options){.map.project = bench->project});
    measure_check(timeline);
    measure_viewport(bench, timeline_get_source(timeline));
    timeline_destroy(timeline);
}
