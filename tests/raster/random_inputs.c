#include "tests/raster/random_inputs.h"

#include <math.h>
#include <stdlib.h>

struct random_inputs random_inputs_create(uint32_t seed)
{
    return (struct random_inputs){g_rand_new_with_seed(seed), arena_create()};
}

void random_inputs_destroy(struct random_inputs *inputs)
{
    g_rand_free(inputs->random);
    arena_destroy(inputs->arena);
}

int generate_int(struct random_inputs *inputs, int min, int max)
{
    return g_rand_int_range(inputs->random, min, max + 1);
}

static double generate_double(struct random_inputs *inputs, double min, double max)
{
    return g_rand_double_range(inputs->random, min, max);
}

struct rect generate_rect(struct random_inputs *inputs, int max_offset, int max_size)
{
    const int x = generate_int(inputs, -max_offset, max_offset);
    const int y = generate_int(inputs, -max_offset, max_offset);
    const int width = generate_int(inputs, 1, max_size);
    return rect_from_size(x, y, width, generate_int(inputs, 1, max_size));
}

static uint32_t generate_color(struct random_inputs *inputs, enum alpha_mode alpha_mode)
{
    const uint32_t color = g_rand_int(inputs->random);
    if (alpha_mode == ALPHA_MODE_ANY && generate_int(inputs, 0, 1))
        return color;
    if (alpha_mode == ALPHA_MODE_OPAQUE || color >> 31)
        return color | COLOR_BLACK;
    return color & ~COLOR_BLACK;
}

const struct cel *generate_cel(struct random_inputs *inputs, int width, int height, enum alpha_mode alpha_mode)
{
    const int border = alpha_mode == ALPHA_MODE_OPAQUE ? 0 : generate_int(inputs, 0, 2);
    const struct rect alpha_bounds = rect_inflate(rect_from_size(0, 0, width, height), -border);
    g_autofree uint32_t *pixels = g_new(uint32_t, width *height);
    for (int i = 0; i < width * height; i++) {
        const uint32_t color = generate_color(inputs, alpha_mode);
        pixels[i] = rect_contains_point(alpha_bounds, i % width, i / width) ? color : color & ~COLOR_BLACK;
    }
    return cel_create(inputs->arena, pixels, (size_t)width, width, height);
}

struct surface allocate_test_surface(struct random_inputs *inputs, struct rect box)
{
    return (struct surface){box, (size_t)rect_get_width(box),
                            arena_alloc(inputs->arena, (size_t)rect_get_area(box) * 4)};
}

struct surface generate_surface(struct random_inputs *inputs, struct rect box, enum alpha_mode alpha_mode)
{
    const struct surface surface = allocate_test_surface(inputs, box);
    for (int64_t i = 0; i < rect_get_area(box); i++)
        surface.pixels[i] = color_premultiply(generate_color(inputs, alpha_mode));
    return surface;
}

struct surface copy_test_surface(struct random_inputs *inputs, const struct surface *surface)
{
    struct surface copy = *surface;
    copy.pixels = arena_memdup(inputs->arena, surface->pixels, (size_t)rect_get_area(copy.box) * 4);
    return copy;
}

/* Multiples of 1/64 and their sums are exact in a float, so the reference can match exactly. */
static const struct color_matrix *generate_matrix(struct random_inputs *inputs)
{
    struct color_matrix *matrix = arena_alloc(inputs->arena, sizeof *matrix);
    const bool preserves_alpha = generate_int(inputs, 0, 1);
    for (int row = 0; row < 5; row++) {
        for (int column = 0; column < 4; column++)
            matrix->m[row][column] = (float)generate_int(inputs, -30, 60) / 64;
        if (preserves_alpha)
            matrix->m[row][3] = row == 3 ? 1 : 0;
    }
    return matrix;
}

static struct tint generate_tint(struct random_inputs *inputs)
{
    switch (generate_int(inputs, 0, 3)) {
    case 0:
        return (struct tint){.matrix = generate_matrix(inputs)};
    case 1:
        return (struct tint){.multiply = g_rand_int(inputs->random)};
    default:
        return (struct tint){.multiply = COLOR_WHITE};
    }
}

struct blit make_default_blit(const struct cel *cel)
{
    return (struct blit){.cel = cel, .tint.multiply = COLOR_WHITE};
}

struct blit generate_blit(struct random_inputs *inputs)
{
    struct blit blit = {.tint = generate_tint(inputs)};
    const enum alpha_mode alpha_mode = generate_int(inputs, 0, ALPHA_MODE_COUNT - 1);
    const struct rect box = generate_rect(inputs, 6, 28);
    if (generate_int(inputs, 0, 2)) {
        blit.cel = generate_cel(inputs, rect_get_width(box), rect_get_height(box), alpha_mode);
    } else {
        /* The pixels outside the subview must never be drawn. */
        const struct surface padded = generate_surface(inputs, rect_inflate(box, 1), alpha_mode);
        const struct surface subview = surface_subview(&padded, box);
        blit.surface = arena_memdup(inputs->arena, &subview, sizeof subview);
    }
    blit.blend = generate_int(inputs, BLEND_DEFAULT, BLEND_INSET_OVERLAY);
    blit.transform.dx = generate_int(inputs, -12, 12);
    blit.transform.dy = generate_int(inputs, -12, 12);
    return blit;
}

/* Simple fractions put sample points exactly on pixel edges and centers. */
static struct affine generate_transform(struct random_inputs *inputs)
{
    static const double scales[] = {1, 1, 1, -1, 2, 0.5, 1.5, -3, 1.0 / 3, 8};
    const double scale_x = scales[generate_int(inputs, 0, G_N_ELEMENTS(scales) - 1)];
    const double scale_y = scales[generate_int(inputs, 0, G_N_ELEMENTS(scales) - 1)];
    const double x = generate_int(inputs, -24, 24) / 2.0, y = generate_int(inputs, -24, 24) / 2.0;
    if (generate_int(inputs, 0, 2) == 0)
        return (struct affine){scale_x, 0, x, 0, scale_y, y};
    const double angle =
        generate_int(inputs, 0, 3) ? generate_double(inputs, 0, 2 * G_PI) : generate_int(inputs, 0, 3) * G_PI_2;
    const struct affine sheared = {scale_x, generate_int(inputs, 0, 1) * 0.75, 0, 0, scale_y, 0};
    return affine_multiply(&sheared, &(struct affine){cos(angle), -sin(angle), x, sin(angle), cos(angle), y});
}

struct blit generate_transformed_blit(struct random_inputs *inputs)
{
    struct blit blit = generate_blit(inputs);
    const struct affine transform = generate_transform(inputs);
    blit.transform.affine = arena_memdup(inputs->arena, &transform, sizeof transform);
    blit.transform.is_nearest = generate_int(inputs, 0, 1);
    return blit;
}

const struct kernels *const *get_supported_kernels(void)
{
    static const struct kernels *kernel_sets[4] = {&kernels_portable, &kernels_baseline};
    kernel_sets[2] = kernels_select_best() == &kernels_baseline ? nullptr : kernels_select_best();
    return kernel_sets;
}

int get_max_channel_difference(const struct surface *a, const struct surface *b)
{
    const struct rect box = rect_intersect(a->box, b->box);
    int max_difference = 0;
    for (int y = box.y0; y < box.y1; y++) {
        const uint8_t *in_a = (const uint8_t *)surface_get_pixel(a, box.x0, y);
        const uint8_t *in_b = (const uint8_t *)surface_get_pixel(b, box.x0, y);
        for (int i = 0; i < 4 * rect_get_width(box); i++)
            max_difference = MAX(max_difference, abs(in_a[i] - in_b[i]));
    }
    return max_difference;
}
