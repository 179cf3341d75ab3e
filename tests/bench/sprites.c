/* Paints many overlapping sprites with the real painter and with pixman, each on one thread. */
#include "engine/image/png/png_writer.h"
#include "engine/paint/render_graph.h"
#include "tests/bench/bench.h"
#include "tests/bench/measure.h"
#include "tests/bench/report.h"
#include "tests/raster/pixman_reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SPRITE_COUNT = 20000, ICON_SIZE = 32, ICON_COUNT = 100, WIDTH = 672, HEIGHT = 480, RUN_COUNT = 9 };
#define BACKGROUND 0xff808080

static const struct paint_case {
    const char *name;
    const char *vars; /* applied to every sprite */
    double target_speedup;
    bool is_rotated;
    /* The per-channel tolerance, and the fraction of pixels that may exceed it because pixman
     * rounds positions differently. Both are 0 if the pixels must be identical. */
    int tolerance;
    double max_outlier_fraction;
} paint_cases[] = {
    {"Paint: over", "", .target_speedup = 2},
    {"Paint: constant alpha", "alpha: 160", .target_speedup = 2},
    {"Paint: add", "blend_mode: BLEND_ADD", .target_speedup = 2},
    {"Paint: multiply", "blend_mode: BLEND_MULTIPLY", .target_speedup = 10},
    {"Paint: nearest rotation", "appearance_flags: PIXEL_SCALE", 4, true, 0, 0.001},
    {"Paint: bilinear rotation", "", 0, true, 8, 0.001},
};

/* A sprite as a simple renderer would store it. */
struct reference_sprite {
    int plane;
    float layer;
    uint32_t order;
    pixman_image_t *image;
    struct rect box;
};

struct reference_renderer {
    struct reference_sprite sprites[SPRITE_COUNT], sorted[SPRITE_COUNT];
    pixman_transform_t transforms[SPRITE_COUNT]; /* indexed by `order` */
    bool is_rotated;
    pixman_op_t op;
    pixman_image_t *mask, *target;
    struct surface screen;
    GHashTable *images; /* keyed by cel */
};

/* Of ten icons, four are opaque tiles, three are discs with hard edges and three have soft ones. */
static void write_icon(const struct bench *bench, GRand *rng, int number)
{
    uint32_t pixels[ICON_SIZE][ICON_SIZE];
    const int kind = number % 10;
    const double radius = g_rand_double_range(rng, 10, 16), center = (ICON_SIZE - 1) / 2.0;
    for (int y = 0; y < ICON_SIZE; y++)
        for (int x = 0; x < ICON_SIZE; x++) {
            const double depth = radius - hypot(x - center, y - center);
            const double alpha = kind < 4 ? 255 : kind < 7 ? (depth > 0) * 255 : depth * 64;
            pixels[y][x] = color_premultiply((uint32_t)CLAMP(alpha, 0, 255) << 24 | g_rand_int(rng) >> 8);
        }
    GError *error = nullptr;
    g_autofree char *path = g_strdup_printf("%s/%d.png", bench->temp_directory, number);
    struct png_writer *writer = png_writer_create(path, ICON_SIZE, ICON_SIZE, &error);
    if (!writer || !png_writer_add_rows(writer, pixels[0], ICON_SIZE, ICON_SIZE, &error) ||
        !png_writer_finish(writer, &error))
        bench_fail("%s", error->message);
    png_writer_destroy(writer);
}

static void append_sprite(GString *scene, const struct paint_case *paint_case, GRand *rng)
{
    const int x = g_rand_int_range(rng, 0, WIDTH) - ICON_SIZE / 2;
    const int y = g_rand_int_range(rng, 0, HEIGHT) + ICON_SIZE / 2;
    const int icon = g_rand_int_range(rng, 0, ICON_COUNT), plane = g_rand_int_range(rng, 0, 3);
    const double layer = g_rand_int_range(rng, 20, 60) / 10.0;
    const double angle = g_rand_double_range(rng, 0, 2 * G_PI), c = cos(angle), s = sin(angle);
    g_string_append_printf(scene, "- {x: %d, y: %d, icon: %d.png, plane: %d, layer: %g, ", x, y, icon, plane, layer);
    if (paint_case->is_rotated)
        g_string_append_printf(scene, "transform: [%f, %f, 0, %f, %f, 0], ", c, s, -s, c);
    g_string_append_printf(scene, "%s}\n", paint_case->vars);
}

static struct timeline *open_overlapping_scene(const struct bench *bench, const struct paint_case *paint_case)
{
    g_autoptr(GRand) rng = g_rand_new_with_seed(1);
    g_autoptr(GString) scene = g_string_new(nullptr);
    g_string_printf(scene, "screen: {width: %d, height: %d, background: '#%06x'}\natoms:\n", WIDTH, HEIGHT,
                    BACKGROUND & 0xffffff);
    for (int i = 0; i < SPRITE_COUNT; i++)
        append_sprite(scene, paint_case, rng);
    g_autofree char *path = bench_write_file(bench, "overlap.yaml", scene->str);
    return bench_open_timeline(path, &(struct source_options){});
}

static void release_image(gpointer image)
{
    pixman_image_unref(image);
}

static pixman_image_t *get_pixman_image(struct reference_renderer *reference, const struct blit *blit)
{
    pixman_image_t *image = g_hash_table_lookup(reference->images, blit->cel);
    if (image)
        return image;
    image = reference_pixman_wrap_cel(blit->cel);
    const bool is_smooth = reference->is_rotated && !blit->transform.is_nearest;
    pixman_image_set_filter(image, is_smooth ? PIXMAN_FILTER_BILINEAR : PIXMAN_FILTER_NEAREST, nullptr, 0);
    g_hash_table_insert(reference->images, (gpointer)(uintptr_t)blit->cel, image);
    return image;
}

/* Makes `transform` relative to the top left of `box`, because pixman's 16 fractional bits
 * accumulate error across the screen. */
static pixman_transform_t make_box_relative_transform(struct affine transform, struct rect box)
{
    transform.c -= box.x0;
    transform.f -= box.y0;
    return reference_pixman_convert_transform(&transform);
}

/* The reference renderer receives each sprite's position and pixels, but not the draw order. */
static struct reference_renderer *reference_renderer_create(const struct composed_frame *composed)
{
    const struct render_graph *graph = composed->graph;
    if (graph->draw_count != SPRITE_COUNT)
        bench_fail("%u sprites were drawn", graph->draw_count);
    struct reference_renderer *reference = g_new(struct reference_renderer, 1);
    reference->is_rotated = graph->draws[0].blit.transform.affine != nullptr;
    reference->op = reference_pixman_get_operator(graph->draws[0].blit.blend);
    reference->mask = reference_pixman_create_mask(color_get_alpha(graph->draws[0].blit.tint.multiply));
    reference->screen = surface_create(composed->area);
    reference->target = reference_pixman_wrap_surface(&reference->screen);
    reference->images = g_hash_table_new_full(nullptr, nullptr, nullptr, release_image);
    for (sprite_id id = 0; id < SPRITE_COUNT; id++) {
        const struct sprite *sprite = &composed->list->sprites[id];
        const struct blit *blit = &graph->draws[graph->icon_draws[id]].blit;
        reference->sprites[id] =
            (struct reference_sprite){sprite->appearance->plane, sprite->appearance->layer, id,
                                      get_pixman_image(reference, blit), graph->boxes[graph->icon_draws[id]]};
        if (blit->transform.affine)
            reference->transforms[id] =
                make_box_relative_transform(*blit->transform.affine, reference->sprites[id].box);
    }
    return reference;
}

static void reference_renderer_destroy(struct reference_renderer *reference)
{
    g_clear_pointer(&reference->mask, release_image);
    release_image(reference->target);
    g_hash_table_unref(reference->images);
    surface_destroy(&reference->screen);
    g_free(reference);
}

static int compare_sprites(const void *first, const void *second)
{
    const struct reference_sprite *a = first, *b = second;
    if (a->plane != b->plane)
        return a->plane - b->plane;
    return a->layer != b->layer ? (a->layer > b->layer) - (a->layer < b->layer) : (int)a->order - (int)b->order;
}

static void reference_renderer_sort(struct reference_renderer *reference)
{
    memcpy(reference->sorted, reference->sprites, sizeof reference->sprites);
    qsort(reference->sorted, SPRITE_COUNT, sizeof *reference->sorted, compare_sprites);
}

static void reference_renderer_paint(struct reference_renderer *reference)
{
    surface_fill(&reference->screen, BACKGROUND);
    for (const struct reference_sprite *sprite = reference->sorted; sprite < reference->sorted + SPRITE_COUNT;
         sprite++) {
        const struct rect box = sprite->box;
        if (reference->is_rotated)
            pixman_image_set_transform(sprite->image, &reference->transforms[sprite->order]);
        pixman_image_composite32(reference->op, sprite->image, reference->mask, reference->target, 0, 0, 0, 0, box.x0,
                                 box.y0, rect_get_width(box), rect_get_height(box));
    }
}

static bool is_within_tolerance(uint32_t a, uint32_t b, int tolerance)
{
    for (int shift = 0; shift < 32; shift += 8)
        if (abs((int)(a >> shift & 255) - (int)(b >> shift & 255)) > tolerance)
            return false;
    return true;
}

static void check_pixels(const struct paint_case *paint_case, const struct surface *actual,
                         const struct reference_renderer *reference)
{
    int outlier_count = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            outlier_count += !is_within_tolerance(*surface_get_pixel(actual, x, y),
                                                  *surface_get_pixel(&reference->screen, x, y), paint_case->tolerance);
    if (outlier_count > paint_case->max_outlier_fraction * WIDTH * HEIGHT)
        bench_fail("%s: %d pixels differ from pixman", paint_case->name, outlier_count);
}

/* Coverage has not been computed for the frame, so the painter skips no draw call. */
static void compare_paint_time(const struct paint_case *paint_case, const struct composed_frame *composed,
                               struct reference_renderer *reference)
{
    enum { TIME_BUDGET_MS = 1500 };
    struct surface screen = surface_create(composed->area);
    double painter_ms = INFINITY, reference_ms = INFINITY;
    const double deadline = measure_get_time_ms() + TIME_BUDGET_MS;
    reference_renderer_sort(reference);
    for (int run = 0; run < RUN_COUNT && measure_get_time_ms() < deadline; run++) {
        const double start = measure_get_time_ms();
        composed_frame_paint(composed, SCREEN_VISUAL, &screen);
        const double split_time = measure_get_time_ms();
        reference_renderer_paint(reference);
        reference_ms = fmin(reference_ms, measure_get_time_ms() - split_time);
        painter_ms = fmin(painter_ms, split_time - start);
    }
    check_pixels(paint_case, &screen, reference);
    report_speedup(paint_case->name, painter_ms, "pixman", reference_ms, paint_case->target_speedup);
    surface_destroy(&screen);
}

static void compare_frame_time(const struct paint_case *paint_case, const struct timeline *timeline,
                               struct reference_renderer *reference)
{
    struct surface screen = surface_create(reference->screen.box);
    double painter_ms = INFINITY, reference_ms = INFINITY;
    for (int run = 0; run < 3 * RUN_COUNT; run++) {
        const double start = measure_get_time_ms();
        bench_render_frame(timeline, &screen);
        const double split_time = measure_get_time_ms();
        reference_renderer_sort(reference);
        reference_renderer_paint(reference);
        reference_ms = fmin(reference_ms, measure_get_time_ms() - split_time);
        painter_ms = fmin(painter_ms, split_time - start);
    }
    check_pixels(paint_case, &screen, reference);
    report_speedup("Full frame: list, sort, paint and every verdict", painter_ms, "qsort, pixman", reference_ms, 3);
    surface_destroy(&screen);
}

void bench_run_sprites(const struct bench *bench)
{
    g_autoptr(GRand) rng = g_rand_new_with_seed(1);
    for (int i = 0; i < ICON_COUNT; i++)
        write_icon(bench, rng, i);
    for (const struct paint_case *paint_case = paint_cases; paint_case < paint_cases + G_N_ELEMENTS(paint_cases);
         paint_case++) {
        struct timeline *timeline = open_overlapping_scene(bench, paint_case);
        struct composed_frame *composed = bench_compose_frame(timeline);
        struct reference_renderer *reference = reference_renderer_create(composed);
        if (paint_case == paint_cases)
            compare_frame_time(paint_case, timeline, reference);
        compare_paint_time(paint_case, composed, reference);
        reference_renderer_destroy(reference);
        composed_frame_unref(composed);
        timeline_destroy(timeline);
    }
}
