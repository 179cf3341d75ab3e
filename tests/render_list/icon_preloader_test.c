#include "engine/image/png/png_writer.h"
#include "tests/support/harness.h"
#include "tests/support/test_frame.h"

enum { ICON_COUNT = 40 };

static uint32_t get_icon_color(int index)
{
    return COLOR_BLACK | (uint32_t)(index + 1) * 0x050301;
}

static void write_pixel_png(int index)
{
    g_autofree char *name = g_strdup_printf("%d.png", index);
    struct png_writer *writer = png_writer_create(harness_get_temp_path(name), 1, 1, nullptr);
    REQUIRE(writer);
    CHECK(png_writer_add_rows(writer, &(uint32_t){get_icon_color(index)}, 1, 1, nullptr));
    CHECK(png_writer_finish(writer, nullptr));
    png_writer_destroy(writer);
}

TEST(parallel_decode_yields_correct_pixels_per_icon)
{
    g_autoptr(GString) scene = g_string_new("atoms:\n");
    for (int i = 0; i < ICON_COUNT; i++) {
        write_pixel_png(i);
        g_string_append_printf(scene,
                               "- {x: %d, y: 1, icon: %d.png, overlays: [{icon: %d.png, icon_state: a, "
                               "pixel_y: 1}]}\n",
                               i, i, ICON_COUNT - 1 - i);
    }
    g_autoptr(timeline_type) timeline = test_scene_open(scene->str);
    for (int i = 0; i < ICON_COUNT; i++) {
        CHECK_INT(test_frame_get_pixel(timeline, i, 1), get_icon_color(i));
        CHECK_INT(test_frame_get_pixel(timeline, i, 0), get_icon_color(ICON_COUNT - 1 - i));
    }
}

TEST(preloader_skips_icons_not_drawn)
{
    harness_write_file("bad.png", "bad", -1);
    harness_write_file("unused.png", "bad", -1);
    g_autoptr(timeline_type) timeline =
        test_scene_open("atoms:\n"
                        "- {id: bad, x: 0, y: 0, icon: bad.png}\n"
                        "- {id: reader, x: 0, y: 0, icon: unused.png, render_source: a}\n"
                        "- {x: 0, y: 0, icon: unused.png, appearance_flags: PLANE_MASTER}\n");
    composed_frame_unref(test_frame_compose(timeline));
    CHECK_STRING_EQUAL(icon_peek_error(test_timeline_get_appearance(timeline, "bad")->icon), "is not a PNG file");
    CHECK(!icon_peek_error(test_timeline_get_appearance(timeline, "reader")->icon));
}
