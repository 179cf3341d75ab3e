#include "engine/raster/downsample.h"
#include "tests/raster/random_inputs.h"
#include "tests/support/harness.h"

static uint32_t compute_scalar_mean(const struct surface *block)
{
    const uint64_t area = (uint64_t)rect_get_area(block->box);
    uint32_t mean = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        uint64_t sum = 0;
        for (int y = block->box.y0; y < block->box.y1; y++) {
            for (int x = block->box.x0; x < block->box.x1; x++)
                sum += *surface_get_pixel(block, x, y) >> shift & 255;
        }
        mean |= (uint32_t)((sum + area / 2) / MAX(area, 1)) << shift;
    }
    return mean;
}

static bool matches_scalar_average(struct random_inputs *inputs, const struct surface *source, struct rect box,
                                   int factor_x, int factor_y)
{
    const struct surface before = generate_surface(inputs, box, ALPHA_MODE_ANY);
    const struct surface expected = copy_test_surface(inputs, &before);
    for (int y = box.y0; y < box.y1; y++) {
        for (int x = box.x0; x < box.x1; x++) {
            const struct surface block =
                surface_subview(source, rect_from_size(x * factor_x, y * factor_y, factor_x, factor_y));
            if (!rect_is_empty(block.box))
                *surface_get_pixel(&expected, x, y) = compute_scalar_mean(&block);
        }
    }
    for (const struct kernels *const *kernel_set = get_supported_kernels(); *kernel_set; kernel_set++) {
        struct surface actual = copy_test_surface(inputs, &before);
        downsample_by_averaging_with_kernels(*kernel_set, &actual, source, factor_x, factor_y);
        if (!CHECK_INT(get_max_channel_difference(&actual, &expected), 0))
            return false;
    }
    return true;
}

TEST(box_downsample_matches_rounded_mean_of_clipped_block)
{
    struct random_inputs inputs = random_inputs_create(20);
    for (int iteration = 0; iteration < 600; iteration++) {
        const struct rect box = rect_translate(generate_rect(&inputs, 20, 70), -20, -20);
        const struct surface source = generate_surface(&inputs, box, ALPHA_MODE_ANY);
        const int max_factor = iteration % 2 ? 4 : 20;
        const int factor_x = generate_int(&inputs, 1, max_factor), factor_y = generate_int(&inputs, 1, max_factor);
        if (!matches_scalar_average(&inputs, &source, rect_translate(generate_rect(&inputs, 4, 30), -6, -6), factor_x,
                                    factor_y))
            break;
    }
    random_inputs_destroy(&inputs);
}

TEST(box_downsample_does_not_overflow_on_large_blocks)
{
    struct random_inputs inputs = random_inputs_create(21);
    struct surface source = allocate_test_surface(&inputs, rect_from_size(0, 0, 520, 520));
    surface_fill(&source, 0xfffffe01);
    matches_scalar_average(&inputs, &source, rect_from_size(0, 0, 3, 3), 256, 256);
    matches_scalar_average(&inputs, &source, rect_from_size(0, 0, 1, 1), 9000, 9000);
    random_inputs_destroy(&inputs);
}

TEST(point_downsample_selects_pixel_nearest_block_center)
{
    uint32_t source_pixels[2][7] = {{1, 2, 3, 4, 5, 6, 7}, {11, 12, 13, 14, 15, 16, 17}}, target_pixels[5] = {};
    const struct surface source = {rect_from_size(-1, 0, 7, 2), 7, source_pixels[0]};
    downsample_by_sampling(&(struct surface){rect_from_size(-2, 0, 5, 1), 5, target_pixels}, &source, 3, 2);
    const uint32_t expected[] = {0, 11, 13, 16, 0};
    for (size_t x = 0; x < G_N_ELEMENTS(expected); x++)
        CHECK_INT(target_pixels[x], expected[x]);
}

TEST(downsample_of_empty_source_writes_nothing)
{
    uint32_t pixel = 7;
    struct surface target = {rect_from_size(0, 0, 1, 1), 1, &pixel};
    const struct surface empty = {.box = {1, 1, 1, 1}};
    downsample_by_averaging(&target, &empty, 4, 4);
    downsample_by_sampling(&target, &empty, 4, 4);
    CHECK_INT(pixel, 7);
}
