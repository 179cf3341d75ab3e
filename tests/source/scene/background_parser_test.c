#include "tests/support/harness.h"
#include "tests/support/test_png.h"
#include "tests/support/test_timeline.h"

static int get_priority(const struct background_image *background, int x, int y)
{
    return background->priority[y * background->width + x];
}

static uint32_t get_color(const struct background_image *background, int x, int y)
{
    return background->visual->pixels[y * background->visual->width + x];
}

TEST(shapes_are_painted_in_order_over_images)
{
    const uint32_t pixels[] = {color_from_ega_index(12), color_from_ega_index(1), 0, color_from_ega_index(15)};
    test_png_write("art/Room.png", pixels, 2, 2, nullptr);
    g_autoptr(timeline_type) timeline = test_scene_open("picture:\n"
                                                        "  visual: art/Room.png\n"
                                                        "  priority: art\\room.PNG\n"
                                                        "  shapes:\n"
                                                        "  - {rect: [1, -5, 5, 1], priority: 9}\n"
                                                        "  - {rect: [4, 0, 6, 3], priority: 0}\n"
                                                        "  - {rect: [1, 1, 4, 2], color: '#00000080'}\n");
    const struct background_image *background = timeline_get_world(timeline)->background;
    CHECK_INT(background->width, 6);
    CHECK_INT(background->height, 3);
    CHECK_INT(get_priority(background, 0, 0), 12);
    CHECK_INT(get_priority(background, 1, 0), 9);
    CHECK_INT(get_priority(background, 4, 0), 0);
    CHECK_INT(get_priority(background, 0, 1), 4);
    CHECK_INT(get_priority(background, 1, 1), 15);
    CHECK_INT(get_color(background, 1, 0), color_from_ega_index(1));
    CHECK_INT(get_color(background, 1, 1), 0xff7f7f7f);
    CHECK_INT(get_color(background, 3, 1), 0x80000000);
    CHECK_INT(background->get_priority_origin(background, 1, 1).location.line, 3);
    CHECK_INT(background->get_priority_origin(background, 1, 0).location.line, 5);
    CHECK_INT(background->get_priority_origin(background, 4, 0).location.line, 6);
    CHECK_INT(background->get_priority_origin(background, 3, 2).kind, ORIGIN_DEFAULT);
}

TEST(non_ega_priority_color_is_rejected)
{
    const uint32_t pixels[] = {color_from_ega_index(4), 0xffa80000};
    test_png_write("room.png", pixels, 2, 1, nullptr);
    g_autofree char *message = test_scene_get_open_error("picture:\n  priority: room.png");
    CHECK_REGEX(message, ":2:3: pixel 1,0 .*#a80000ff.*EGA");
}

TEST(missing_or_corrupt_image_warns)
{
    harness_write_file("corrupt.png", "not a picture", -1);
    g_autoptr(timeline_type) timeline = test_scene_open("picture: {visual: missing.png, priority: corrupt.png, "
                                                        "shapes: {rect: [0, 0, 2, 2], color: red}}");
    CHECK_INT(warnings_get_count(timeline_get_source(timeline)->warnings), 2);
    CHECK_INT(get_color(timeline_get_world(timeline)->background, 1, 1), 0xffff0000);
    CHECK(!timeline_get_world(timeline)->background->priority);
}

TEST(invalid_shapes_are_rejected)
{
    static const char *const cases[][2] = {
        {"{color: red}", "needs rect"},
        {"{rect: [9, 9, 4, 4]}", "maximum is below"},
        {"{rect: [0, 0, 4, 4], priority: 16}", "0 to 15"},
        {"{rect: [0, 0, 4, 4], color: reed}", "reed"},
        {"{rect: [0, 0, 99999, 99999], priority: 1}", "99999 by 99999"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *yaml = g_strdup_printf("picture: {shapes: [%s]}", cases[i][0]);
        g_autofree char *message = test_scene_get_open_error(yaml);
        CHECK_REGEX(message, cases[i][1]);
    }
}
