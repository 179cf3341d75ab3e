#include "engine/base/color.h"
#include "tests/image/test_icon.h"

static const struct cel *create_cel(struct icon *icon, const uint32_t *pixels, int width, int height)
{
    return cel_create(icon_get_arena(icon), pixels, (size_t)width, width, height);
}

TEST(cel_computes_alpha_bounds_and_masks)
{
    enum { WIDTH = 70, STRIDE = 72 };
    uint32_t pixels[4][STRIDE] = {
        [0] = {[0] = 0x00c0c0c0, [WIDTH] = COLOR_WHITE}, [1] = {[66] = 0x80ff0000}, [2] = {[3] = 0xff123456}};
    g_autoptr(icon_type) icon = icon_create("test");
    const struct cel *cel = cel_create(icon_get_arena(icon), (uint32_t *)pixels, STRIDE, WIDTH, 4);
    CHECK(rect_equal(cel->alpha_bounds, (struct rect){3, 1, 67, 3}));
    CHECK_INT(cel->alpha_pixel_count, 2);
    CHECK(mask_test_bit(&cel->alpha_mask, 66, 1));
    CHECK(!mask_test_bit(&cel->opaque_mask, 66, 1));
    CHECK(mask_test_bit(&cel->opaque_mask, 3, 2));
    CHECK(!cel->has_binary_alpha);
    CHECK(!cel->is_opaque);
    CHECK_INT(cel->pixels[0], 0x00c0c0c0);
    CHECK_INT(cel->premultiplied[0], 0);
    CHECK_INT(cel->premultiplied[WIDTH + 66], 0x80800000);
}

TEST(cel_detects_opaque_binary_and_empty_alpha)
{
    g_autoptr(icon_type) icon = icon_create("test");
    const struct cel *solid = create_cel(icon, (uint32_t[]){COLOR_WHITE, COLOR_BLACK}, 2, 1);
    CHECK(solid->is_opaque);
    CHECK(solid->has_binary_alpha);
    CHECK(solid->premultiplied == solid->pixels);
    const struct cel *partly_transparent = create_cel(icon, (uint32_t[]){COLOR_WHITE, 0}, 2, 1);
    CHECK(!partly_transparent->is_opaque);
    CHECK(partly_transparent->has_binary_alpha);
    const struct cel *empty = create_cel(icon, (uint32_t[]){0x00ffffff}, 1, 1);
    CHECK(rect_is_empty(empty->alpha_bounds));
    CHECK_INT(empty->alpha_pixel_count, 0);
}

TEST(icon_crop_clips_and_caches_cels)
{
    g_autoptr(icon_type) icon = icon_create("test");
    const struct cel *full_cel = create_cel(icon, (uint32_t[]){1, 2, 3, 4, 5, 6}, 3, 2);
    const struct cel *cropped = icon_crop_cel(icon, full_cel, rect_from_size(1, 1, 9, 9));
    REQUIRE(cropped);
    REQUIRE(cropped->width == 2);
    REQUIRE(cropped->height == 1);
    CHECK_INT(cropped->pixels[0], 5);
    CHECK_INT(cropped->pixels[1], 6);
    CHECK(icon_crop_cel(icon, full_cel, rect_from_size(1, 1, 2, 1)) == cropped);
    CHECK(icon_crop_cel(icon, full_cel, rect_from_size(0, 1, 2, 1)) != cropped);
    CHECK(icon_crop_cel(icon, full_cel, rect_from_size(-1, -1, 9, 9)) == full_cel);
    CHECK(!icon_crop_cel(icon, full_cel, rect_from_size(3, 0, 1, 1)));
}

TEST(icon_add_state_copies_input_and_allows_mixed_sizes)
{
    g_autoptr(icon_type) icon = icon_create("test");
    const uint32_t pixels[3] = {};
    const struct cel *cels[] = {create_cel(icon, pixels, 3, 1), create_cel(icon, pixels, 1, 2)};
    char name[] = "walk";
    float delays[] = {2, 3};
    icon_add_state(icon, &(struct icon_state){.name = name, .dir_count = 1, .frame_count = 2, .delays_ds = delays},
                   cels);
    name[0] = 't';
    delays[1] = 9;
    CHECK(require_cel(icon, "walk", DIR_WEST, 1) == cels[1]);
    CHECK_FLOAT(icon_get_state(icon, 0)->delays_ds[1], 3);
    CHECK_INT(icon_get_cell_size(icon).x, 3);
    CHECK_INT(icon_get_cell_size(icon).y, 2);
}
