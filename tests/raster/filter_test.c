#include "tests/raster/random_inputs.h"
#include "tests/raster/scalar_filters.h"
#include "tests/support/harness.h"

#include <math.h>

#define RED UINT32_C(0xffff0000)
#define GREEN UINT32_C(0xff00ff00)
#define BLUE UINT32_C(0xff0000ff)

/* A filter with its inputs and its complete output. */
struct filter_fixture {
    struct random_inputs inputs;
    struct filter filter;
    struct filter_geometry geometry;
    struct surface input, map, output;
    bool has_map;
};
typedef struct filter_fixture filter_fixture;

static void clear_fixture(struct filter_fixture *fixture)
{
    random_inputs_destroy(&fixture->inputs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(filter_fixture, clear_fixture)

/* Creates a fixture whose input is a red square with its top left at 0, 0. */
static struct filter_fixture create_fixture(enum filter_type type, int size)
{
    const struct rect box = {0, 0, size, size};
    struct filter_fixture fixture = {random_inputs_create(1), filter_make_default(type),
                                     .geometry = {box, box, 32, false}};
    fixture.input = allocate_test_surface(&fixture.inputs, box);
    surface_fill(&fixture.input, RED);
    return fixture;
}

static void set_map(struct filter_fixture *fixture, struct rect box, uint32_t color)
{
    fixture->map = allocate_test_surface(&fixture->inputs, box);
    surface_fill(&fixture->map, color);
    fixture->has_map = true;
}

static struct surface apply_filter(struct filter_fixture *fixture, const struct kernels *kernels,
                                   const struct surface *input, struct rect area)
{
    struct surface output = allocate_test_surface(&fixture->inputs, area);
    filter_apply_with_kernels(kernels, &fixture->filter, &fixture->geometry, input,
                              fixture->has_map ? &fixture->map : nullptr, &output);
    return output;
}

static void compute_output(struct filter_fixture *fixture)
{
    fixture->output = apply_filter(fixture, kernels_select_best(), &fixture->input,
                                   rect_inflate(filter_get_output_box(&fixture->filter, &fixture->geometry), 3));
}

static uint32_t get_pixel(const struct surface *surface, int x, int y)
{
    return rect_contains_point(surface->box, x, y) ? *surface_get_pixel(surface, x, y) : 0;
}

static uint32_t compute_pixel(struct filter_fixture *fixture, int x, int y)
{
    compute_output(fixture);
    return get_pixel(&fixture->output, x, y);
}

static float generate_length(struct random_inputs *inputs, int max)
{
    return (float)generate_int(inputs, -4 * max, 4 * max) / 4;
}

static struct filter_fixture generate_fixture(uint32_t seed)
{
    static const struct color_matrix matrix = {
        {{0.5F, 0, 0.3F}, {0, 1}, {0.2F, 0, 1}, {0, 0, 0, 0.5F}, {0.1F, 0, 0, 0.2F}}};
    struct filter_fixture fixture = {random_inputs_create(seed),
                                     .filter = filter_make_default(seed % FILTER_TYPE_COUNT)};
    struct random_inputs *inputs = &fixture.inputs;
    struct filter *filter = &fixture.filter;
    filter->x = generate_length(inputs, 5);
    filter->y = generate_length(inputs, 5);
    filter->size = generate_length(inputs, 6) / (filter->type == FILTER_RADIAL_BLUR ? 50.0F : 1);
    filter->offset = generate_length(inputs, 6);
    filter->radius = generate_length(inputs, 20);
    filter->flags = generate_int(inputs, 0, 3);
    filter->space = generate_int(inputs, COLORSPACE_RGB, COLORSPACE_HCY);
    filter->matrix = &matrix;
    fixture.geometry =
        (struct filter_geometry){generate_rect(inputs, 10, 30), generate_rect(inputs, 10, 30), 32, seed % 3 == 0};
    fixture.input =
        generate_surface(inputs, rect_intersect(fixture.geometry.box, generate_rect(inputs, 10, 60)), ALPHA_MODE_ANY);
    fixture.map = generate_surface(inputs, generate_rect(inputs, 10, 30), ALPHA_MODE_ANY);
    fixture.has_map = seed % 5;
    return fixture;
}

TEST(filter_subrect_depends_only_on_preimage_in_all_kernels)
{
    for (uint32_t seed = 0; seed < 30 * FILTER_TYPE_COUNT; seed++) {
        g_auto(filter_fixture) fixture = generate_fixture(seed);
        compute_output(&fixture);
        for (const struct kernels *const *kernels = get_supported_kernels(); *kernels; kernels++) {
            const struct rect area = generate_rect(&fixture.inputs, 20, 25);
            const struct surface preimage =
                surface_subview(&fixture.input, filter_get_input_box(&fixture.filter, &fixture.geometry, area));
            const struct surface partial_output = apply_filter(&fixture, *kernels, &preimage, area);
            CHECK_INT(get_max_channel_difference(&partial_output, &fixture.output), 0);
        }
    }
}

/* Recomputes the output of `fixture`, and returns whether any pixel changed. */
static bool update_output(struct filter_fixture *fixture)
{
    const struct surface previous = fixture->output;
    compute_output(fixture);
    return get_max_channel_difference(&previous, &fixture->output) > 0;
}

/* Changes one argument of the filter at a time, and records in `observed` which changes affect the
 * output. */
static void observe_filter_traits(struct filter_fixture *fixture, struct filter_traits *observed)
{
    fixture->has_map = true;
    compute_output(fixture);
    fixture->has_map = false;
    observed->reads_map |= update_output(fixture);

    const struct color_matrix *matrix = g_steal_pointer(&fixture->filter.matrix);
    observed->applies_matrix |= update_output(fixture);
    fixture->filter.matrix = matrix;

    fixture->has_map = true;
    compute_output(fixture);
    const struct surface before = fixture->output;
    uint32_t *changed_pixel = surface_get_pixel(&fixture->input, 8, 8);
    *changed_pixel = color_get_alpha(*changed_pixel) > 127 ? 0 : COLOR_WHITE;
    compute_output(fixture);
    if (rect_contains_point(before.box, 8, 8))
        *surface_get_pixel(&before, 8, 8) = get_pixel(&fixture->output, 8, 8);
    observed->is_pointwise &= get_max_channel_difference(&before, &fixture->output) == 0;

    fixture->has_map = false;
    surface_fill(&fixture->input, 0);
    surface_fill(&fixture->output, 0);
    observed->fills_box |= update_output(fixture);
}

TEST(filter_traits_match_kernels)
{
    for (uint32_t type = 0; type < FILTER_TYPE_COUNT; type++) {
        struct filter_traits observed = {.is_pointwise = true};
        for (uint32_t i = 0; i < 20; i++) {
            g_auto(filter_fixture) fixture = generate_fixture(i * FILTER_TYPE_COUNT + type);
            fixture.geometry.box = (struct rect){0, 0, 16, 16};
            fixture.input = generate_surface(&fixture.inputs, fixture.geometry.box, ALPHA_MODE_ANY);
            observe_filter_traits(&fixture, &observed);
        }
        CHECK_INT(observed.is_pointwise, filter_traits[type].is_pointwise);
        CHECK_INT(observed.reads_map, filter_traits[type].reads_map);
        /* The matrix of rays colors the rays, not the input. */
        CHECK_INT(observed.applies_matrix, filter_traits[type].applies_matrix || type == FILTER_RAYS);
        CHECK_INT(observed.fills_box, filter_traits[type].fills_box);
    }
}

/* Filters read only their preimage, so this also checks that the preimage is complete: a larger
 * input box around the same image gives the same pixels. */
TEST(filter_bounds_do_not_clip_output)
{
    for (uint32_t seed = 0; seed < 20 * FILTER_TYPE_COUNT; seed++) {
        g_auto(filter_fixture) fixture = generate_fixture(seed);
        fixture.filter.flags &= 1;
        fixture.filter.matrix = nullptr;
        const struct rect wide = rect_inflate(filter_get_output_box(&fixture.filter, &fixture.geometry), 4);
        const struct surface tight = apply_filter(&fixture, kernels_select_best(), &fixture.input, wide);
        fixture.geometry.box = wide;
        const struct surface padded = apply_filter(&fixture, kernels_select_best(), &fixture.input, wide);
        CHECK_INT(get_max_channel_difference(&tight, &padded), 0);
    }
}

TEST(banded_filter_output_matches_full_output)
{
    for (uint32_t type = 0; type < FILTER_TYPE_COUNT; type++) {
        g_auto(filter_fixture) fixture = generate_fixture(type);
        fixture.filter.size = type == FILTER_RAYS ? 300 : fixture.filter.size / 4;
        fixture.geometry.box = (struct rect){0, 0, 100, 400};
        fixture.input = generate_surface(&fixture.inputs, fixture.geometry.box, ALPHA_MODE_ANY);
        compute_output(&fixture);
        for (int y = 0; y < 400; y += 37) {
            const struct surface partial_output =
                apply_filter(&fixture, kernels_select_best(), &fixture.input, rect_from_size(0, y, 100, 37));
            CHECK_INT(get_max_channel_difference(&partial_output, &fixture.output), 0);
        }
    }
}

TEST(warp_kernels_match_scalar_reference)
{
    static const enum filter_type types[] = {FILTER_DISPLACE, FILTER_WAVE, FILTER_RIPPLE, FILTER_ANGULAR_BLUR,
                                             FILTER_RADIAL_BLUR};
    for (uint32_t seed = 0; seed < 20 * G_N_ELEMENTS(types); seed++) {
        g_auto(filter_fixture) fixture = generate_fixture(seed * FILTER_TYPE_COUNT + types[seed % G_N_ELEMENTS(types)]);
        fixture.has_map = true;
        fixture.filter.flags &= fixture.filter.type == FILTER_DISPLACE ? 0 : 3;
        fixture.filter.size *= seed % 3 ? 1 : 10;
        if (seed % 4 == 0) {
            fixture.geometry.box = (struct rect){-150, -4, 150, 9};
            fixture.input = generate_surface(&fixture.inputs, fixture.geometry.box, ALPHA_MODE_ANY);
        }
        const struct rect box = rect_intersect(filter_get_output_box(&fixture.filter, &fixture.geometry),
                                               rect_inflate(fixture.geometry.box, 4));
        const struct filter_job job = {
            .filter = &fixture.filter, .geometry = &fixture.geometry, .input = fixture.input, .map = &fixture.map};
        const struct surface expected = allocate_test_surface(&fixture.inputs, box);
        for (int y = box.y0; y < box.y1; y++)
            for (int x = box.x0; x < box.x1; x++)
                *surface_get_pixel(&expected, x, y) = scalar_warp_pixel(&job, x, y);
        for (const struct kernels *const *kernels = get_supported_kernels(); *kernels; kernels++) {
            const struct surface actual = apply_filter(&fixture, *kernels, &fixture.input, box);
            CHECK_INT(get_max_channel_difference(&actual, &expected), 0);
        }
    }
}

TEST(alpha_filter_uses_only_mask_alpha)
{
    for (uint32_t seed = 0; seed < 60; seed++) {
        g_auto(filter_fixture) fixture = generate_fixture(seed * FILTER_TYPE_COUNT + FILTER_ALPHA);
        fixture.has_map = true;
        const struct rect box = rect_union(fixture.geometry.box, fixture.map.box);
        const struct surface actual = apply_filter(&fixture, kernels_select_best(), &fixture.input, box);
        const struct surface expected = allocate_test_surface(&fixture.inputs, box);
        const bool swaps = fixture.filter.flags & MASK_SWAP;
        for (int y = box.y0; y < box.y1; y++)
            for (int x = box.x0; x < box.x1; x++) {
                const uint32_t alpha = color_get_alpha(get_pixel(swaps ? &fixture.input : &fixture.map, x, y));
                *surface_get_pixel(&expected, x, y) =
                    color_multiply(get_pixel(swaps ? &fixture.map : &fixture.input, x, y),
                                   (fixture.filter.flags & MASK_INVERSE ? 255 - alpha : alpha) * 0x01010101U);
            }
        CHECK_INT(get_max_channel_difference(&actual, &expected), 0);
    }
}

TEST(filter_without_map_is_identity)
{
    g_auto(filter_fixture) mask = create_fixture(FILTER_ALPHA, 4);
    CHECK_INT(compute_pixel(&mask, 0, 0), RED);
    g_auto(filter_fixture) displace = create_fixture(FILTER_DISPLACE, 4);
    CHECK_INT(compute_pixel(&displace, 0, 0), RED);
}

/* Returns the alpha of a half-plane under an exact Gaussian blur, at `distance` outside its
 * edge. */
static double compute_gaussian_tail(double distance, double deviation)
{
    return 255 * erfc(distance / deviation / G_SQRT2) / 2;
}

TEST(blur_approximates_gaussian)
{
    static const float sizes[] = {1, 2.5F, 4, 20};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_auto(filter_fixture) fixture = create_fixture(FILTER_BLUR, 160);
        fixture.filter.size = sizes[i];
        CHECK_INT(compute_pixel(&fixture, 80, 80), RED);
        for (int x = -70; x < 70; x++) {
            const uint32_t pixel = get_pixel(&fixture.output, x, 80);
            CHECK(fabs(color_get_alpha(pixel) - compute_gaussian_tail(-0.5 - x, sizes[i])) < 5);
            CHECK_INT(pixel, color_get_alpha(pixel) * 0x01010000U);
            CHECK(labs((long)color_get_alpha(get_pixel(&fixture.output, 80, x)) - color_get_alpha(pixel)) <= 1);
        }
    }
}

TEST(motion_blur_spreads_only_along_its_direction)
{
    static const struct point directions[] = {{3, 0}, {0, 3}, {3, 3}, {-2, 4}, {4, -2}};
    for (size_t i = 0; i < G_N_ELEMENTS(directions); i++) {
        g_auto(filter_fixture) fixture = create_fixture(FILTER_MOTION_BLUR, 1);
        fixture.filter.x = (float)directions[i].x;
        fixture.filter.y = (float)directions[i].y;
        CHECK(compute_pixel(&fixture, directions[i].x, -directions[i].y) != 0);
        CHECK_INT(compute_pixel(&fixture, -directions[i].x, directions[i].y),
                  compute_pixel(&fixture, directions[i].x, -directions[i].y));
        CHECK_INT(compute_pixel(&fixture, directions[i].y, directions[i].x), 0);
    }
}

TEST(drop_shadow_is_offset_down_and_right)
{
    g_auto(filter_fixture) fixture = create_fixture(FILTER_DROP_SHADOW, 8);
    fixture.filter.size = 0;
    CHECK_INT(compute_pixel(&fixture, 7, 7), RED);
    CHECK_INT(compute_pixel(&fixture, 8, 8), 0x80000000);
    CHECK_INT(compute_pixel(&fixture, 8, 0), 0);
    fixture.filter.offset = 2;
    CHECK_INT(compute_pixel(&fixture, 10, 4), 0x80000000);
    CHECK_INT(compute_pixel(&fixture, 11, 4), 0);
}

TEST(inset_shadow_stays_within_input)
{
    g_auto(filter_fixture) fixture = create_fixture(FILTER_DROP_SHADOW, 16);
    fixture.filter.size = -1;
    CHECK_INT(compute_pixel(&fixture, 8, 8), RED);
    CHECK_INT(color_get_alpha(compute_pixel(&fixture, 0, 8)), 255);
    CHECK(compute_pixel(&fixture, 0, 8) < compute_pixel(&fixture, 15, 8));
    CHECK_INT(compute_pixel(&fixture, 16, 8), 0);
}

TEST(outline_flags_select_join_style)
{
    g_auto(filter_fixture) fixture = create_fixture(FILTER_OUTLINE, 4);
    CHECK_INT(compute_pixel(&fixture, -1, 0), COLOR_BLACK);
    CHECK_INT(compute_pixel(&fixture, -2, 0), 0);
    CHECK_INT(compute_pixel(&fixture, -1, -1), 0x95000000);
    fixture.filter.flags = OUTLINE_SHARP;
    CHECK_INT(compute_pixel(&fixture, -1, -1), 0);
    fixture.filter.flags = OUTLINE_SQUARE;
    CHECK_INT(compute_pixel(&fixture, -1, -1), COLOR_BLACK);
}

TEST(wide_outline_is_square_or_approximately_circular)
{
    for (int size = 2; size < 40; size += 3) {
        g_auto(filter_fixture) circular = create_fixture(FILTER_OUTLINE, 1), square = create_fixture(FILTER_OUTLINE, 1);
        circular.filter.size = square.filter.size = (float)size;
        square.filter.flags = OUTLINE_SQUARE;
        compute_output(&circular);
        compute_output(&square);
        int mismatch_count = 0;
        for (int y = -size - 2; y <= size + 2; y++)
            for (int x = -size - 2; x <= size + 2; x++) {
                const uint32_t alpha = color_get_alpha(get_pixel(&circular.output, x, y));
                mismatch_count += hypot(x, y) < size - 1 && alpha != 255;
                mismatch_count += hypot(x, y) > 1.1 * size + 1.5 && alpha != 0;
                mismatch_count +=
                    color_get_alpha(get_pixel(&square.output, x, y)) != (MAX(abs(x), abs(y)) <= size ? 255 : 0);
            }
        CHECK_INT(mismatch_count, 0);
    }
}

TEST(bloom_applies_only_above_threshold)
{
    g_auto(filter_fixture) fixture = create_fixture(FILTER_BLOOM, 8);
    fixture.filter.size = 0;
    fixture.filter.offset = 1;
    fixture.filter.alpha = 0x40;
    CHECK_INT(compute_pixel(&fixture, -1, 4), 0x40400000);
    fixture.filter.color = RED;
    CHECK_INT(compute_pixel(&fixture, -1, 4), 0);
    CHECK_INT(compute_pixel(&fixture, 0, 4), RED);
}

static uint32_t apply_color_filter(uint32_t color, enum color_space space, struct color_matrix matrix)
{
    g_auto(filter_fixture) fixture = create_fixture(FILTER_COLOR, 1);
    surface_fill(&fixture.input, color);
    fixture.filter.matrix = &matrix;
    fixture.filter.space = (int32_t)space;
    return compute_pixel(&fixture, 0, 0);
}

TEST(color_space_conversions_round_trip)
{
    const struct color_matrix identity = color_matrix_from_color(COLOR_WHITE);
    for (uint32_t rgb = 0; rgb <= 0xffffff; rgb += 0xffffff / 255 / 3 + 77)
        for (enum color_space space = COLORSPACE_RGB; space <= COLORSPACE_HCY; space++)
            CHECK_INT(apply_color_filter(COLOR_BLACK | rgb, space, identity), COLOR_BLACK | rgb);
}

TEST(color_filter_applies_matrix_in_selected_space)
{
    struct color_matrix hue_rotation = color_matrix_from_color(COLOR_WHITE), gray = hue_rotation;
    hue_rotation.m[4][0] = 4.0F / 3;
    gray.m[1][1] = 0;
    CHECK_INT(apply_color_filter(RED, COLORSPACE_HSV, hue_rotation), GREEN);
    CHECK_INT(apply_color_filter(GREEN, COLORSPACE_HSL, hue_rotation), BLUE);
    CHECK_INT(apply_color_filter(GREEN, COLORSPACE_RGB, hue_rotation), RED | GREEN);
    CHECK_INT(apply_color_filter(RED, COLORSPACE_HSV, gray), COLOR_WHITE);
    CHECK_INT(apply_color_filter(RED, COLORSPACE_HSL, gray), 0xff808080);
    CHECK_INT(apply_color_filter(RED, COLORSPACE_HCY, gray), 0xff4c4c4c);
}

TEST(hue_kernels_match_scalar_reference)
{
    for (uint32_t seed = 0; seed < 60; seed++) {
        g_auto(filter_fixture) fixture = generate_fixture(seed * FILTER_TYPE_COUNT + FILTER_COLOR);
        struct color_matrix matrix = color_matrix_from_color(COLOR_WHITE);
        for (int i = 0; i < 20; i++)
            matrix.m[i / 4][i % 4] += seed % 4 ? generate_length(&fixture.inputs, 4) / 10 : 0;
        fixture.filter.matrix = &matrix;
        fixture.filter.space = generate_int(&fixture.inputs, COLORSPACE_HSV, COLORSPACE_HCY);
        const struct rect box = fixture.geometry.box;
        const struct surface expected = allocate_test_surface(&fixture.inputs, box);
        for (int y = box.y0; y < box.y1; y++)
            for (int x = box.x0; x < box.x1; x++)
                *surface_get_pixel(&expected, x, y) =
                    scalar_recolor_pixel(get_pixel(&fixture.input, x, y), &matrix, fixture.filter.space);
        for (const struct kernels *const *kernels = get_supported_kernels(); *kernels; kernels++) {
            const struct surface actual = apply_filter(&fixture, *kernels, &fixture.input, box);
            CHECK_INT(get_max_channel_difference(&actual, &expected), 0);
        }
    }
}

TEST(color_filter_constant_row_fills_input_box)
{
    g_auto(filter_fixture) fixture = create_fixture(FILTER_COLOR, 4);
    fixture.filter.matrix = &(struct color_matrix){.m[4] = {0, 0, 1, 1}};
    fixture.input = (struct surface){};
    CHECK_INT(compute_pixel(&fixture, 3, 3), BLUE);
    CHECK_INT(compute_pixel(&fixture, 4, 3), 0);
}

TEST(displace_maps_red_to_x_and_green_to_y)
{
    g_auto(filter_fixture) fixture = create_fixture(FILTER_DISPLACE, 1);
    fixture.filter.size = 3;
    set_map(&fixture, rect_inflate(fixture.geometry.box, 5), 0xffff8000);
    CHECK_INT(compute_pixel(&fixture, -3, 0), RED);
    CHECK_INT(compute_pixel(&fixture, 0, 0), 0);
    surface_fill(&fixture.map, 0xff80ff00);
    CHECK_INT(compute_pixel(&fixture, 0, -3), RED);
    fixture.filter.flags = FILTER_OVERLAY;
    CHECK_INT(compute_pixel(&fixture, 0, 0), RED);
    fixture.filter.flags = 0;
    surface_fill(&fixture.map, 0);
    CHECK_INT(compute_pixel(&fixture, 0, 0), RED);
}

TEST(wave_displaces_sinusoidally)
{
    g_auto(filter_fixture) fixture = create_fixture(FILTER_WAVE, 9);
    fixture.filter.y = 4;
    fixture.filter.size = 2;
    fixture.filter.flags = WAVE_SIDEWAYS;
    CHECK_INT(compute_pixel(&fixture, -1, 4), 0);
    CHECK_INT(compute_pixel(&fixture, 10, 3), RED);
    CHECK_INT(compute_pixel(&fixture, 1, 3), 0);
    CHECK_INT(compute_pixel(&fixture, -2, 5), RED);
    fixture.filter.offset = 0.5F;
    CHECK_INT(compute_pixel(&fixture, -2, 3), RED);
    fixture.filter.flags |= WAVE_BOUNDED;
    CHECK_INT(compute_pixel(&fixture, -2, 3), 0);
    CHECK_INT(compute_pixel(&fixture, 8, 3), RED);
}

TEST(ripple_displaces_radially)
{
    g_auto(filter_fixture) fixture = create_fixture(FILTER_RIPPLE, 9);
    fixture.filter.radius = 5;
    fixture.filter.repeat = 4;
    fixture.filter.falloff = 0;
    CHECK_INT(compute_pixel(&fixture, 8, 4), 0);
    CHECK_INT(compute_pixel(&fixture, 7, 4), RED);
    fixture.filter.falloff = 6.4F; /* halves the amplitude at a quarter period */
    CHECK(labs((long)color_get_alpha(compute_pixel(&fixture, 8, 4)) - 128) <= 1);
}

/* Creates a fixture whose input is one pixel, 20 pixels to the right of the filter's center. */
static struct filter_fixture create_path_blur_fixture(enum filter_type type, float size)
{
    struct filter_fixture fixture = create_fixture(type, 1);
    fixture.filter.x = -20;
    fixture.filter.size = size;
    return fixture;
}

TEST(angular_and_radial_blur_follow_their_paths)
{
    g_auto(filter_fixture) angular = create_path_blur_fixture(FILTER_ANGULAR_BLUR, 8);
    CHECK(compute_pixel(&angular, 0, 3) != 0);
    CHECK_INT(compute_pixel(&angular, 3, 0), 0);
    g_auto(filter_fixture) radial = create_path_blur_fixture(FILTER_RADIAL_BLUR, 0.15F);
    CHECK(compute_pixel(&radial, 3, 0) != 0);
    CHECK_INT(compute_pixel(&radial, 0, 3), 0);
    radial.filter.offset = 30;
    CHECK_INT(compute_pixel(&radial, 0, 0), RED);
}

TEST(rays_draw_under_icon_and_over_plane)
{
    g_auto(filter_fixture) fixture = create_fixture(FILTER_RAYS, 8);
    fixture.filter.threshold = 0;
    CHECK(rect_equal(filter_get_output_box(&fixture.filter, &fixture.geometry), (struct rect){-12, -12, 20, 20}));
    CHECK_INT(compute_pixel(&fixture, 5, 5), RED);
    CHECK(compute_pixel(&fixture, 9, 9) != 0);
    fixture.geometry.is_plane = true;
    CHECK(compute_pixel(&fixture, 5, 5) > RED);
    fixture.filter.flags = 0;
    const uint32_t rays_only = compute_pixel(&fixture, 5, 5);
    CHECK_INT(rays_only, color_get_alpha(rays_only) * 0x01010101U);
    fixture.filter.offset = 1000;
    CHECK_INT(compute_pixel(&fixture, 5, 5), rays_only);
    fixture.filter.offset = 1;
    CHECK(compute_pixel(&fixture, 5, 5) != rays_only);
}

TEST(filters_accept_non_finite_and_denormal_parameters)
{
    static const float numbers[] = {NAN, INFINITY, -INFINITY, 1e-40F, 0};
    struct intern_pool *pool = intern_pool_create();
    for (uint32_t seed = 0; seed < G_N_ELEMENTS(numbers) * FILTER_TYPE_COUNT; seed++) {
        g_auto(filter_fixture) fixture = generate_fixture(seed);
        struct filter *f = &fixture.filter;
        f->x = f->y = f->size = f->offset = f->density = f->threshold = f->factor = f->repeat = f->radius = f->falloff =
            numbers[seed / FILTER_TYPE_COUNT];
        fixture.filter = *filter_intern(pool, f);
        apply_filter(&fixture, kernels_select_best(), &fixture.input, fixture.geometry.box);
        if (f->type != FILTER_RAYS)
            CHECK(rect_contains_rect(rect_inflate(fixture.geometry.box, 6 * FILTER_MAX_RADIUS),
                                     filter_get_output_box(f, &fixture.geometry)));
    }
    intern_pool_destroy(pool);
}
