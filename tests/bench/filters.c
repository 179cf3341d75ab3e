/* Measures the kernels that have no reference implementation to compare with. */
#include "engine/raster/downsample.h"
#include "engine/raster/filters/filter_apply.h"
#include "tests/bench/bench.h"
#include "tests/bench/measure.h"
#include "tests/bench/report.h"

#include <math.h>

enum { RUN_COUNT = 3, TILE_SIZE = 32 };

static struct filter make_filter(enum filter_type type, float size)
{
    static const struct color_matrix sepia = {
        {{0.39F, 0.35F, 0.27F, 0}, {0.77F, 0.69F, 0.53F, 0}, {0.19F, 0.17F, 0.13F, 0}, {0, 0, 0, 1}}};
    struct filter filter = filter_make_default(type);
    filter.size = size;
    filter.x = filter.y = 2;
    filter.matrix = &sepia;
    return filter;
}

/* Applies `filter` to all of `screen`, which is also the mask and the displacement map. */
static void measure_filter(const struct surface *screen, struct filter filter, const char *name_suffix)
{
    const struct filter_geometry frame = {screen->box, screen->box, TILE_SIZE, true};
    struct surface output = surface_create(screen->box);
    double min_ms = INFINITY;
    for (int run = 0; run < RUN_COUNT; run++) {
        surface_fill(&output, 0);
        const double start = measure_get_time_ms();
        filter_apply(&filter, &frame, screen, screen, &output);
        min_ms = fmin(min_ms, measure_get_time_ms() - start);
    }
    g_autofree char *row_name = g_strdup_printf("`%s`%s", filter_type_get_name(filter.type), name_suffix);
    report_value(row_name, min_ms, "ms");
    surface_destroy(&output);
}

static void measure_downsampling(void)
{
    enum { LEVEL_SIZE = 255 * TILE_SIZE, BAND_ROWS = 256, FACTOR = 16 };
    struct surface band = surface_create(rect_from_size(0, 0, LEVEL_SIZE, BAND_ROWS));
    struct surface downsampled = surface_create(rect_from_size(0, 0, LEVEL_SIZE / FACTOR, BAND_ROWS / FACTOR));
    surface_fill(&band, 0xff808080);
    double min_ms = INFINITY;
    for (int run = 0; run < RUN_COUNT; run++) {
        const double start = measure_get_time_ms();
        for (int y = 0; y < LEVEL_SIZE; y += BAND_ROWS)
            downsample_by_averaging(&downsampled, &band, FACTOR, FACTOR);
        min_ms = fmin(min_ms, measure_get_time_ms() - start);
    }
    report_value("Downsample a level of 8160×8160 by 16", min_ms, "ms");
    surface_destroy(&band);
    surface_destroy(&downsampled);
}

void bench_run_filters([[maybe_unused]] const struct bench *bench)
{
    g_autoptr(GRand) rng = g_rand_new_with_seed(1);
    struct surface screen = surface_create(rect_from_size(0, 0, 672, 480));
    for (int y = 0; y < screen.box.y1; y++)
        for (int x = 0; x < screen.box.x1; x++)
            *surface_get_pixel(&screen, x, y) = 0xff000000 | g_rand_int(rng);
    for (enum filter_type type = 0; type < FILTER_TYPE_COUNT; type++)
        if (type != FILTER_LAYER)
            measure_filter(&screen, make_filter(type, 4), "");
    measure_filter(&screen, make_filter(FILTER_BLUR, FILTER_MAX_RADIUS), " at its maximum size");
    measure_filter(&screen, make_filter(FILTER_RAYS, (float)screen.box.x1), " across the full screen");
    struct filter hsl_filter = make_filter(FILTER_COLOR, 0);
    hsl_filter.space = COLORSPACE_HSL;
    measure_filter(&screen, hsl_filter, " in HSL");
    measure_downsampling();
    surface_destroy(&screen);
}
