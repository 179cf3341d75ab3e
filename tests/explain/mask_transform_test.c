/* Compares masks that are transformed in tiles with a single blit of the entire source. */
#include "engine/explain/coverage/mask_transform.h"
#include "tests/support/harness.h"

#include <math.h>

enum { ITERATION_COUNT = 24, CEL_SIZE = 16, BLOCK_SIZE = 4 };

/* Returns a cel of blocks with alpha 0, 1 or 255. */
static const struct cel *generate_block_cel(struct arena *arena, GRand *random)
{
    static const uint32_t colors[] = {0, 0, 0x01ffffff, COLOR_WHITE, COLOR_WHITE};
    uint32_t pixels[CEL_SIZE][CEL_SIZE];
    for (int y = 0; y < CEL_SIZE; y++)
        for (int x = 0; x < CEL_SIZE; x++)
            pixels[y][x] = x % BLOCK_SIZE || y % BLOCK_SIZE ? pixels[y - y % BLOCK_SIZE][x - x % BLOCK_SIZE]
                                                            : colors[g_rand_int_range(random, 0, G_N_ELEMENTS(colors))];
    return cel_create(arena, pixels[0], CEL_SIZE, CEL_SIZE, CEL_SIZE);
}

static struct affine generate_upscale(GRand *random, int iteration)
{
    const double scale = g_rand_double_range(random, 20, 50);
    const double angle = g_rand_double_range(random, 0, 2 * G_PI);
    const double c = scale * cos(angle), s = scale * sin(angle);
    const struct affine kinds[] = {{c, s, 0.3, -s, c, 7},
                                   {scale * scale, 0, 0, 0, 1, 0},
                                   {1, 0, 0.5, 0, -scale * scale, 0},
                                   {1, scale * scale, 0, 0, 1, 0}};
    return kinds[iteration % (int)G_N_ELEMENTS(kinds)];
}

static void check_matches_blit(struct arena *arena, const struct blit *blit, const struct mask *actual)
{
    struct surface surface = surface_create(actual->box);
    blit_draw(blit, &surface);
    const struct mask expected = mask_from_surface(arena, &surface, 1);
    CHECK(!mask_is_empty(&expected));
    CHECK_INT(mask_count_bits(actual), mask_count_bits(&expected));
    CHECK_INT(mask_count_intersection(actual, &expected), mask_count_bits(&expected));
    surface_destroy(&surface);
}

static const struct cel *cel_from_mask(struct arena *arena, const struct mask *mask)
{
    uint32_t pixels[CEL_SIZE][CEL_SIZE];
    for (int y = 0; y < CEL_SIZE; y++)
        for (int x = 0; x < CEL_SIZE; x++)
            pixels[y][x] = mask_test_bit(mask, x, y) ? COLOR_WHITE : 0;
    return cel_create(arena, pixels[0], CEL_SIZE, CEL_SIZE, CEL_SIZE);
}

TEST(upscaled_mask_matches_painted_pixels)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
        struct arena *arena = arena_create();
        const struct cel *cel = generate_block_cel(arena, random);
        const struct affine transform = generate_upscale(random, iteration);
        struct draw_call draw = {.blit = {.cel = cel,
                                          .transform = {.affine = &transform, .is_nearest = g_rand_boolean(random)},
                                          .tint.multiply = COLOR_WHITE}};
        const struct mask mapped_alpha = mask_map_to_target(arena, &draw, &cel->alpha_mask);
        const struct mask mapped_opaque = mask_map_to_target(arena, &draw, &cel->opaque_mask);
        check_matches_blit(arena, &draw.blit, &mapped_alpha);
        draw.blit.cel = cel_from_mask(arena, &cel->opaque_mask);
        check_matches_blit(arena, &draw.blit, &mapped_opaque);
        arena_destroy(arena);
    }
}

TEST(flipped_or_turned_mask_matches_painted_pixels)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int variant = 0; variant < 16; variant++) {
        g_autoptr(arena_type) arena = arena_create();
        const struct cel *cel = generate_block_cel(arena, random);
        const double x = variant & 1 ? -1 : 1, y = variant & 2 ? -1 : 1;
        const struct affine transform =
            variant & 4 ? (struct affine){0, x, -7, y, 0, 3} : (struct affine){x, 0, 5, 0, y, -9};
        const struct draw_call draw = {.blit = {.cel = cel,
                                                .transform = {.affine = &transform, .is_nearest = variant & 8},
                                                .tint.multiply = COLOR_WHITE}};
        const struct mask mapped = mask_map_to_target(arena, &draw, &cel->alpha_mask);
        check_matches_blit(arena, &draw.blit, &mapped);
    }
}
