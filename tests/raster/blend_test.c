#include "tests/raster/pixman_reference.h"
#include "tests/raster/random_inputs.h"
#include "tests/raster/reference_blit.h"
#include "tests/support/harness.h"

#include <math.h>

static uint32_t draw_pixel(uint32_t unpremultiplied, struct tint tint, enum blend_mode blend, uint32_t destination)
{
    struct arena *arena = arena_create();
    const struct blit blit = {.cel = cel_create(arena, &unpremultiplied, 1, 1, 1), .tint = tint, .blend = blend};
    blit_draw(&blit, &(struct surface){{0, 0, 1, 1}, 1, &destination});
    arena_destroy(arena);
    return destination;
}

static uint32_t blend_pixel(uint32_t unpremultiplied, enum blend_mode blend, uint32_t destination)
{
    return draw_pixel(unpremultiplied, (struct tint){.multiply = COLOR_WHITE}, blend, destination);
}

static uint32_t tint_pixel(uint32_t unpremultiplied, const struct color_matrix *matrix)
{
    return draw_pixel(unpremultiplied, (struct tint){.matrix = matrix}, BLEND_OVERLAY, 0);
}

/* Returns the traits that the kernel shows for `blend` on random pixels. */
static struct blend_traits observe_blend_traits(enum blend_mode blend)
{
    struct blend_traits observed = {.preserves_alpha = true, .replaces_color = true, .darkens = true};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 200; i++) {
        const uint32_t source = g_rand_int(random), opaque_source = source | ~(uint32_t)RGB_BITS;
        const uint32_t destination = i ? color_premultiply(g_rand_int(random)) : 0;
        const uint32_t opaque_destination = destination | ~(uint32_t)RGB_BITS;
        observed.preserves_alpha &=
            color_get_alpha(blend_pixel(opaque_source, blend, destination)) == color_get_alpha(destination);
        observed.replaces_color &= blend_pixel(opaque_source, blend, opaque_destination) == opaque_source;
        const uint32_t result = blend_pixel(source, blend, opaque_destination);
        for (int shift = 0; shift < 24; shift += 8)
            observed.darkens &= (result >> shift & 0xff) <= (destination >> shift & 0xff);
    }
    return observed;
}

TEST(blend_traits_match_kernels)
{
    for (enum blend_mode blend = 0; blend < G_N_ELEMENTS(blend_traits); blend++) {
        const struct blend_traits observed = observe_blend_traits(blend);
        CHECK_INT(observed.preserves_alpha, blend_traits[blend].preserves_alpha);
        CHECK_INT(observed.replaces_color, blend_traits[blend].replaces_color);
        CHECK_INT(observed.darkens, blend_traits[blend].darkens);
    }
}

TEST(blend_identity_color_keeps_destination_and_its_complement_darkens_to_black)
{
    const uint32_t black = 0xff000000, destination = 0xff4080c0;
    for (enum blend_mode blend = 0; blend < G_N_ELEMENTS(blend_traits); blend++) {
        const uint32_t identity = black | blend_traits[blend].identity_rgb;
        CHECK_INT(blend_pixel(identity, blend, destination) == destination, !blend_traits[blend].replaces_color);
        CHECK_INT(blend_pixel(identity ^ RGB_BITS, blend, destination) == black, blend_traits[blend].darkens);
    }
}

TEST(blend_modes_match_known_values)
{
    const uint32_t fifth_of_red = 0x33ff0000, destination = 0xcc643200;
    CHECK_INT(blend_pixel(fifth_of_red, BLEND_DEFAULT, destination), 0xd6832800);
    CHECK_INT(blend_pixel(fifth_of_red, BLEND_OVERLAY, destination), 0xd6832800);
    CHECK_INT(blend_pixel(fifth_of_red, BLEND_ADD, destination), 0xd6973200);
    CHECK_INT(blend_pixel(fifth_of_red, BLEND_SUBTRACT, destination), 0xcc313200);
    CHECK_INT(blend_pixel(fifth_of_red, BLEND_MULTIPLY, destination), 0xcc642800);
    CHECK_INT(blend_pixel(fifth_of_red, BLEND_INSET_OVERLAY, destination), 0xcc792800);
}

TEST(additive_blend_channels_may_exceed_alpha)
{
    CHECK_INT(blend_pixel(0x80ffffff, BLEND_ADD, 0x80808080), 0xc0ffffff);
}

TEST(alpha_preserving_blends_leave_transparent_destination_unchanged)
{
    CHECK_INT(blend_pixel(0xff804020, BLEND_SUBTRACT, 0), 0);
    CHECK_INT(blend_pixel(0xff804020, BLEND_MULTIPLY, 0), 0);
    CHECK_INT(blend_pixel(0xff804020, BLEND_INSET_OVERLAY, 0), 0);
}

TEST(color_matrix_reads_rgb_of_transparent_pixel)
{
    const struct color_matrix red_to_opaque_blue = {{{0, 0, 1, 0}, [4] = {0, 0, 0, 1}}};
    CHECK_INT(tint_pixel(0x00c00000, &red_to_opaque_blue), 0xff0000c0);
}

TEST(color_matrix_clamps_extreme_values)
{
    const struct color_matrix out_of_range = {{{1e30F, -1e30F, NAN, INFINITY}}};
    CHECK_INT(tint_pixel(0xff808080, &out_of_range), 0xffff0000);
}

/* Draws with every kernel set into a subview of a larger surface, so that an out-of-bounds write is
 * detected. */
static bool matches_reference(struct random_inputs *inputs, const struct blit *blit, struct rect box)
{
    const struct surface before = generate_surface(inputs, rect_inflate(box, 1), ALPHA_MODE_ANY);
    const struct surface expected = copy_test_surface(inputs, &before);
    struct surface subview = surface_subview(&expected, box);
    reference_blit_draw(blit, &subview);
    for (const struct kernels *const *kernel_set = get_supported_kernels(); *kernel_set; kernel_set++) {
        const struct surface actual = copy_test_surface(inputs, &before);
        subview = surface_subview(&actual, box);
        blit_draw_with_kernels(*kernel_set, blit, &subview);
        if (!CHECK_INT(get_max_channel_difference(&actual, &expected), 0))
            return false;
    }
    return true;
}

TEST(every_tint_and_blend_matches_reference)
{
    struct random_inputs inputs = random_inputs_create(1);
    for (int iteration = 0; iteration < 1500; iteration++) {
        const struct blit blit = generate_blit(&inputs);
        if (!matches_reference(&inputs, &blit, generate_rect(&inputs, 8, 30)))
            break;
    }
    random_inputs_destroy(&inputs);
}

TEST(nearest_sampling_matches_reference)
{
    struct random_inputs inputs = random_inputs_create(2);
    for (int iteration = 0; iteration < 1500; iteration++) {
        struct blit blit = generate_transformed_blit(&inputs);
        blit.transform.is_nearest = true;
        if (!matches_reference(&inputs, &blit, rect_translate(generate_rect(&inputs, 8, 36), -10, -10)))
            break;
    }
    random_inputs_destroy(&inputs);
}

TEST(all_channel_and_alpha_pairs_match_reference)
{
    struct random_inputs inputs = random_inputs_create(3);
    const struct surface source = allocate_test_surface(&inputs, rect_from_size(0, 0, 256, 256));
    for (uint32_t i = 0; i < 256 * 256; i++)
        source.pixels[i] = (i >> 8) << 24 | (i & 255) * 0x010101;
    const struct color_matrix opaque = {{{1}, {0, 1}, {0, 0, 1}, {0}, {0, 0, 0, 1}}};
    matches_reference(&inputs, &(struct blit){.surface = &source, .tint.matrix = &opaque}, source.box);
    for (enum blend_mode blend = BLEND_OVERLAY; blend <= BLEND_INSET_OVERLAY; blend++) {
        const struct blit blit = {.surface = &source, .tint.multiply = COLOR_WHITE, .blend = blend};
        matches_reference(&inputs, &blit, source.box);
    }
    random_inputs_destroy(&inputs);
}

static void draw_with_pixman(const struct blit *blit, const struct surface *target)
{
    pixman_image_t *source = reference_pixman_wrap_cel(blit->cel);
    pixman_image_t *mask = reference_pixman_create_mask(color_get_alpha(blit->tint.multiply));
    pixman_image_t *image = reference_pixman_wrap_surface(target);
    pixman_image_composite32(reference_pixman_get_operator(blit->blend), source, mask, image, 0, 0, 0, 0,
                             blit->transform.dx, blit->transform.dy, blit->cel->width, blit->cel->height);
    pixman_image_unref(source);
    pixman_image_unref(image);
    if (mask)
        pixman_image_unref(mask);
}

TEST(equivalent_blend_modes_match_pixman)
{
    static const enum blend_mode blends[] = {BLEND_OVERLAY, BLEND_ADD, BLEND_MULTIPLY};
    struct random_inputs inputs = random_inputs_create(4);
    for (int iteration = 0; iteration < 540; iteration++) {
        const struct rect box = generate_rect(&inputs, 10, 32);
        struct blit blit = make_default_blit(
            generate_cel(&inputs, rect_get_width(box), rect_get_height(box), iteration / 3 % ALPHA_MODE_COUNT));
        blit.blend = blends[iteration % 3];
        blit.transform = (struct blit_transform){.dx = box.x0, .dy = box.y0};
        if (iteration % 2)
            blit.tint.multiply = (uint32_t)generate_int(&inputs, 0, 255) << 24 | 0xffffff;
        struct surface actual = generate_surface(&inputs, rect_from_size(0, 0, 30, 20),
                                                 blit.blend == BLEND_OVERLAY ? ALPHA_MODE_ANY : ALPHA_MODE_OPAQUE);
        const struct surface expected = copy_test_surface(&inputs, &actual);
        blit_draw(&blit, &actual);
        draw_with_pixman(&blit, &expected);
        if (!CHECK_INT(get_max_channel_difference(&actual, &expected), 0))
            break;
    }
    random_inputs_destroy(&inputs);
}

TEST(color_matrix_on_runs_of_equal_surface_pixels_matches_reference)
{
    enum { RUN_LENGTH = 27 };
    static const uint32_t run_colors[] = {0, 0x80402010, 0xff00ff00, 0};
    const struct color_matrix opaque_swap = {{{0, 1, 0, 0}, {1, 0, 0, 0}, [4] = {0, 0, 1, 1}}};
    struct random_inputs inputs = random_inputs_create(1);
    const struct rect box = rect_from_size(0, 0, RUN_LENGTH * G_N_ELEMENTS(run_colors), 2);
    const struct surface source = allocate_test_surface(&inputs, box);
    for (int y = box.y0; y < box.y1; y++)
        for (int x = box.x0; x < box.x1; x++)
            *surface_get_pixel(&source, x, y) = run_colors[x / RUN_LENGTH];
    CHECK(matches_reference(&inputs, &(struct blit){.surface = &source, .tint = {&opaque_swap, COLOR_WHITE}}, box));
    random_inputs_destroy(&inputs);
}
