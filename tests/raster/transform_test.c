#include "engine/base/limits.h"
#include "tests/raster/random_inputs.h"
#include "tests/raster/reference_blit.h"
#include "tests/support/harness.h"

#include <math.h>

static const struct rect test_area = {-24, -24, 24, 24};

static struct surface draw_to_new_surface(struct random_inputs *inputs, const struct blit *blit, struct rect box)
{
    struct surface surface = allocate_test_surface(inputs, box);
    struct blit overlaid = *blit;
    overlaid.blend = BLEND_OVERLAY;
    blit_draw(&overlaid, &surface);
    return surface;
}

static int64_t count_alpha(const struct surface *surface, uint32_t min_alpha)
{
    int64_t count = 0;
    for (int y = surface->box.y0; y < surface->box.y1; y++) {
        for (int x = surface->box.x0; x < surface->box.x1; x++)
            count += color_get_alpha(*surface_get_pixel(surface, x, y)) >= min_alpha;
    }
    return count;
}

/* Stops at the first blit for which `property` is false. */
static void check_random_blits(uint32_t seed, bool (*property)(struct random_inputs *, struct blit))
{
    struct random_inputs inputs = random_inputs_create(seed);
    for (int iteration = 0; iteration < 400; iteration++) {
        if (!property(&inputs, generate_transformed_blit(&inputs)))
            break;
    }
    random_inputs_destroy(&inputs);
}

/* The weight on each axis is rounded to 1/256, and so is each of the two interpolations. */
static bool matches_exact_bilinear(struct random_inputs *inputs, struct blit blit)
{
    blit.transform.is_nearest = false;
    blit.blend = BLEND_OVERLAY;
    const struct surface actual = draw_to_new_surface(inputs, &blit, test_area);
    struct surface expected = allocate_test_surface(inputs, test_area);
    reference_blit_draw(&blit, &expected);
    return CHECK(get_max_channel_difference(&actual, &expected) <= 2);
}

TEST(bilinear_sampling_is_within_rounding_of_reference)
{
    check_random_blits(10, matches_exact_bilinear);
}

static bool is_clip_independent(struct random_inputs *inputs, struct blit blit)
{
    const struct surface before = generate_surface(inputs, test_area, ALPHA_MODE_ANY);
    struct surface expected = copy_test_surface(inputs, &before);
    blit_draw(&blit, &expected);
    for (const struct kernels *const *kernel_set = get_supported_kernels(); *kernel_set; kernel_set++) {
        const struct surface actual = copy_test_surface(inputs, &before);
        const int x = generate_int(inputs, -12, 12), y = generate_int(inputs, -12, 12);
        const int strip_end = x + generate_int(inputs, 1, 9);
        const struct rect parts[] = {{-99, -99, 99, y}, {-99, y, x, 99}, {x, y, strip_end, 99}, {strip_end, y, 99, 99}};
        for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
            struct surface subview = surface_subview(&actual, parts[i]);
            blit_draw_with_kernels(*kernel_set, &blit, &subview);
        }
        if (!CHECK_INT(get_max_channel_difference(&actual, &expected), 0))
            return false;
    }
    return true;
}

TEST(blit_is_independent_of_clip_rect_and_kernel_set)
{
    check_random_blits(11, is_clip_independent);
}

static bool matches_two_pass_draw(struct random_inputs *inputs, struct blit blit)
{
    struct surface expected = generate_surface(inputs, test_area, ALPHA_MODE_ANY);
    struct surface actual = copy_test_surface(inputs, &expected);
    const struct surface intermediate = draw_to_new_surface(inputs, &blit, test_area);
    blit_draw(&blit, &expected);
    blit_draw(&(struct blit){.surface = &intermediate, .tint.multiply = COLOR_WHITE, .blend = blit.blend}, &actual);
    return CHECK_INT(get_max_channel_difference(&actual, &expected), 0);
}

TEST(blit_via_intermediate_surface_matches_direct_blit)
{
    check_random_blits(12, matches_two_pass_draw);
}

static bool reads_only_preimage(struct random_inputs *inputs, struct blit blit)
{
    const struct surface source = generate_surface(inputs, test_area, ALPHA_MODE_ANY);
    const struct rect box = generate_rect(inputs, 20, 10);
    const struct surface cropped = surface_subview(&source, blit_transform_get_source_box(&blit.transform, box));
    blit.cel = nullptr;
    blit.surface = &source;
    const struct surface expected = draw_to_new_surface(inputs, &blit, box);
    blit.surface = &cropped;
    const struct surface actual = draw_to_new_surface(inputs, &blit, box);
    return CHECK_INT(get_max_channel_difference(&actual, &expected), 0);
}

TEST(blit_reads_only_preimage)
{
    check_random_blits(13, reads_only_preimage);
}

static bool writes_only_image_rect(struct random_inputs *inputs, struct blit blit)
{
    struct surface source = allocate_test_surface(inputs, test_area);
    const struct rect box = generate_rect(inputs, 10, 6);
    struct surface opaque_part = surface_subview(&source, box);
    surface_fill(&opaque_part, COLOR_WHITE);
    blit = (struct blit){.surface = &source, .transform = blit.transform, .tint.multiply = COLOR_WHITE};
    const struct rect image = blit_transform_get_target_box(&blit.transform, box);
    const struct surface all = draw_to_new_surface(inputs, &blit, rect_inflate(image, 4));
    const struct surface inside = surface_subview(&all, image);
    return CHECK_INT(count_alpha(&inside, 1), count_alpha(&all, 1));
}

TEST(transformed_bounds_contain_all_drawn_pixels)
{
    check_random_blits(14, writes_only_image_rect);
}

TEST(flips_and_right_angle_rotations_sample_exactly)
{
    struct random_inputs inputs = random_inputs_create(15);
    struct blit blit = make_default_blit(generate_cel(&inputs, 13, 9, ALPHA_MODE_ANY));
    for (int orientation = 0; orientation < 8; orientation++) {
        /* Uses floats, as a scene does: their sines are further from 0 than those of doubles. */
        const float angle = (float)(orientation * G_PI_2), flip = orientation < 4 ? 1 : -1;
        const struct affine rotation = {flip * cosf(angle), -sinf(angle), 3, flip * sinf(angle), cosf(angle), -2};
        blit.transform = (struct blit_transform){.affine = &rotation, .is_nearest = true};
        struct surface expected = allocate_test_surface(&inputs, test_area);
        reference_blit_draw(&blit, &expected);
        blit.transform.is_nearest = false;
        const struct surface actual = draw_to_new_surface(&inputs, &blit, test_area);
        CHECK_INT(get_max_channel_difference(&actual, &expected), 0);
        CHECK_INT(count_alpha(&actual, 1), blit.cel->alpha_pixel_count);
        CHECK_INT(rect_get_area(blit_transform_get_target_box(&blit.transform, rect_from_size(0, 0, 13, 9))), 13 * 9);
    }
    random_inputs_destroy(&inputs);
}

TEST(rotated_opaque_source_has_opaque_interior)
{
    struct random_inputs inputs = random_inputs_create(16);
    struct blit blit = make_default_blit(generate_cel(&inputs, 32, 32, ALPHA_MODE_OPAQUE));
    for (int degrees = 0; degrees < 360; degrees += 7) {
        const double c = 1.3 * cos(degrees * G_PI / 180), s = 1.3 * sin(degrees * G_PI / 180);
        const struct affine rotation = {c, -s, 16 * (s - c), s, c, -16 * (s + c)};
        blit.transform.affine = &rotation;
        const struct surface actual = draw_to_new_surface(&inputs, &blit, (struct rect){-14, -14, 14, 14});
        CHECK_INT(count_alpha(&actual, 255), 28 * 28);
    }
    random_inputs_destroy(&inputs);
}

/* Counts the pixels near `x`, 0 that an opaque 8x8 cel covers, and checks that the count is the
 * same in both sampling modes. */
static int64_t count_covered_pixels(struct affine transform, int x)
{
    struct random_inputs inputs = random_inputs_create(17);
    struct blit blit = make_default_blit(generate_cel(&inputs, 8, 8, ALPHA_MODE_OPAQUE));
    blit.transform.affine = &transform;
    const struct surface bilinear = draw_to_new_surface(&inputs, &blit, rect_translate(test_area, x, 0));
    blit.transform.is_nearest = true;
    const struct surface nearest = draw_to_new_surface(&inputs, &blit, rect_translate(test_area, x, 0));
    const int64_t covered = count_alpha(&nearest, 1);
    CHECK_INT(count_alpha(&bilinear, 1), covered);
    random_inputs_destroy(&inputs);
    return covered;
}

TEST(extreme_transforms_cover_expected_pixel_count)
{
    const int large_offset = LIMIT_COORDINATE - 100;
    CHECK_INT(count_covered_pixels((struct affine){1e6, 0, -4e6, 0, 1e6, -4e6}, 0), rect_get_area(test_area));
    CHECK_INT(count_covered_pixels((struct affine){1e30, 0, -4e30, 0, 1e30, -4e30}, 0), rect_get_area(test_area));
    CHECK_INT(count_covered_pixels((struct affine){1e-6, 0, 0, 0, 1e-6, 0}, 0), 0);
    CHECK_INT(count_covered_pixels((struct affine){1e-30, 0, 0, 0, 1e-30, 0}, 0), 0);
    CHECK_INT(count_covered_pixels((struct affine){0x1p-32, 1, 0.25, 0, 1, 0}, 0), 0);
    CHECK_INT(count_covered_pixels((struct affine){-1, 0, large_offset, 0, 1, 0}, large_offset), 64);
    CHECK_INT(count_covered_pixels((struct affine){1, 0, 0x1p32, 0, 1, 0}, 0), 0);
    CHECK_INT(count_covered_pixels((struct affine){1, 0, -1e300, 0, 1, 1e300}, 0), 0);
    CHECK_INT(count_covered_pixels((struct affine){1, 1, 0, 1, 1, 0}, 0), 0);
    CHECK_INT(count_covered_pixels((struct affine){NAN, 0, 0, 0, 1, 0}, 0), 0);
    CHECK_INT(count_covered_pixels((struct affine){1, 0, INFINITY, 0, INFINITY, 0}, 0), 0);
}

TEST(subpixel_transform_has_nonempty_bounds)
{
    const struct blit_transform tiny_scale = {.affine = &(struct affine){0.001, 0, 5, 0, 0.001, 7}};
    CHECK(rect_equal(blit_transform_get_target_box(&tiny_scale, rect_from_size(0, 0, 32, 32)),
                     rect_from_size(5, 7, 1, 1)));
    CHECK(rect_is_empty(blit_transform_get_target_box(&tiny_scale, (struct rect){})));
    CHECK(rect_is_empty(blit_transform_get_source_box(&tiny_scale, (struct rect){})));
}
