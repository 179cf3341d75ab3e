#include "tests/screen/emulator.h"
#include "tests/support/harness.h"
#include "tui/term/graphics/image_layer.h"
#include "tui/term/graphics/image_protocols.h"

#include <string.h>

/* Generates runs of random length, in colors that sixel percentages represent exactly. */
static struct surface generate_random_image(GRand *rng, struct rect box)
{
    struct surface image = surface_create(box);
    const int change_interval = g_rand_int_range(rng, 1, 40);
    uint32_t color = 0xff000000;
    for (int64_t i = 0; i < rect_get_area(box); i++) {
        for (int shift = 0; shift < 24 && g_rand_int_range(rng, 0, change_interval) == 0; shift += 8)
            color = (color & ~(255U << shift)) | (uint32_t)g_rand_int_range(rng, 0, 6) * 51 << shift;
        image.pixels[i] = color;
    }
    return image;
}

static bool decodes_to_image(const GString *bytes, const struct surface *image, struct point cell_size)
{
    const struct point size = {image->box.x1 + 1, image->box.y1 + 1};
    struct surface actual = emulator_render_images(bytes->str, size, cell_size);
    struct surface expected = surface_create(actual.box);
    surface_copy(&expected, image);
    const bool is_equal =
        memcmp(actual.pixels, expected.pixels, (size_t)rect_get_area(actual.box) * sizeof(uint32_t)) == 0;
    surface_destroy(&actual);
    surface_destroy(&expected);
    return is_equal;
}

TEST(sixel_and_kitty_round_trip_any_size_and_offset)
{
    g_autoptr(GRand) rng = g_rand_new_with_seed(3);
    for (int i = 0; i < 200; i++) {
        const struct point offset = {i % 9, i % 17};
        const int width = g_rand_int_range(rng, 1, 2 + 2 * i);
        const int height = g_rand_int_range(rng, 1, 20);
        struct surface image = generate_random_image(rng, rect_from_size(offset.x, offset.y, width, height));
        g_autoptr(GString) bytes = g_string_new(nullptr);
        sixel_append_image(bytes, &image, offset, SIXEL_MAX_COLORS);
        CHECK(decodes_to_image(bytes, &image, (struct point){9, 17}));
        kitty_append_image(g_string_truncate(bytes, 0), &image, offset, 1);
        CHECK(decodes_to_image(bytes, &image, (struct point){9, 17}));
        surface_destroy(&image);
    }
}

static void set_random_image(struct image_layer *layer, struct canvas *canvas, GRand *rng,
                             struct graphics_config graphics, GString *bytes)
{
    canvas_reset(canvas, 150, 24);
    canvas->cell_resolution = graphics.cell_resolution;
    struct surface image = generate_random_image(rng, rect_from_size(3, 5, 1190, 370));
    canvas_view_draw_image(canvas_get_view(canvas), &image, (struct point){0, 0});
    CHECK(!image_layer_update(layer, canvas, graphics, bytes));
}

TEST(interrupted_image_transfer_completes_with_latest_image)
{
    g_autoptr(GRand) rng = g_rand_new_with_seed(5);
    for (enum graphics_protocol protocol = PROTOCOL_KITTY; protocol <= PROTOCOL_SIXEL; protocol++) {
        const struct graphics_config graphics = {protocol, {8, 16}, SIXEL_MAX_COLORS, false};
        struct image_layer *layer = image_layer_create();
        struct canvas canvas = {};
        g_autoptr(GString) bytes = g_string_new(nullptr);
        set_random_image(layer, &canvas, rng, graphics, bytes);
        CHECK(!image_layer_send(layer, 0, bytes));
        set_random_image(layer, &canvas, rng, graphics, bytes);
        CHECK(!image_layer_send(layer, 0, bytes));
        CHECK(image_layer_send(layer, G_MAXINT64, bytes));
        CHECK(decodes_to_image(bytes, &g_array_index(canvas.images, struct surface, 0), graphics.cell_resolution));
        image_layer_update(layer, &canvas, graphics, g_string_truncate(bytes, 0));
        CHECK(image_layer_send(layer, 0, bytes));
        CHECK_INT(bytes->len, 0);
        canvas_destroy(&canvas);
        image_layer_destroy(layer);
    }
}

TEST(multiplexer_gets_only_supported_protocol)
{
    const struct point cell_size = {8, 16};
    struct terminal_capabilities tmux = {.is_multiplexer = true};
    CHECK_INT(graphics_choose_config(&tmux, PROTOCOL_KITTY, cell_size).protocol, PROTOCOL_BLOCKS);
    CHECK_INT(graphics_choose_config(&tmux, PROTOCOL_SIXEL, cell_size).protocol, PROTOCOL_BLOCKS);
    tmux.has_sixel = true;
    CHECK_INT(graphics_choose_config(&tmux, PROTOCOL_KITTY, cell_size).protocol, PROTOCOL_BLOCKS);
    CHECK_INT(graphics_choose_config(&tmux, PROTOCOL_SIXEL, cell_size).protocol, PROTOCOL_SIXEL);
    CHECK_INT(graphics_choose_config(&(struct terminal_capabilities){}, PROTOCOL_KITTY, cell_size).protocol,
              PROTOCOL_KITTY);
}

TEST(multiplexer_gets_full_image_after_one_pixel_changes)
{
    g_autoptr(GRand) rng = g_rand_new_with_seed(5);
    const struct graphics_config graphics =
        graphics_choose_config(&(struct terminal_capabilities){.is_multiplexer = true, .has_sixel = true},
                               PROTOCOL_AUTO, (struct point){8, 16});
    struct image_layer *layer = image_layer_create();
    struct canvas canvas = {};
    g_autoptr(GString) bytes = g_string_new(nullptr);
    set_random_image(layer, &canvas, rng, graphics, bytes);
    image_layer_send(layer, G_MAXINT64, bytes);
    const struct surface *image = &g_array_index(canvas.images, struct surface, 0);
    image->pixels[0] ^= 0xff;
    image_layer_update(layer, &canvas, graphics, g_string_truncate(bytes, 0));
    image_layer_send(layer, G_MAXINT64, bytes);
    CHECK(decodes_to_image(bytes, image, graphics.cell_resolution));
    canvas_destroy(&canvas);
    image_layer_destroy(layer);
}
