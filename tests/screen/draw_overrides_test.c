#include "tests/screen/debugger_driver.h"
#include "tests/support/harness.h"

static const char SCENE[] = "screen: {width: 8, height: 8, background: \"#000000\"}\n"
                            "map: {icon_size: 8}\n"
                            "icons:\n"
                            "  red: {size: [8, 8], fill: \"#ff0000\"}\n"
                            "  green: {size: [8, 8], fill: \"#00ff00\"}\n"
                            "  blue: {size: [8, 8], fill: \"#0000ff\"}\n"
                            "atoms:\n"
                            "  - {id: low, icon: red, tile: [1, 1], layer: 1}\n"
                            "  - {id: film, icon: green, tile: [1, 1], render_target: \"*film\"}\n"
                            "  - {id: relay, tile: [1, 1], layer: 4, render_source: \"*film\"}\n"
                            "  - {id: master, plane: 2, screen_loc: \"1,1\", appearance_flags: [PLANE_MASTER]}\n"
                            "  - {id: high, icon: blue, tile: [1, 1], plane: 2}\n";

static const uint32_t BLACK = 0xff000000, RED = 0xffff0000, GREEN = 0xff00ff00, BLUE = 0xff0000ff;

static uint32_t get_color_after(struct debugger_driver *driver, const char *id, const char *line)
{
    view_model_select_id(driver->parts->model, id);
    debugger_driver_send(driver, line);
    const struct surface *image = &view_model_get_image(driver->parts->model, PICTURE_VISUAL)->surface;
    return *surface_get_pixel(image, image->box.x0, image->box.y0);
}

static void open_scene(struct debugger_driver *driver)
{
    debugger_driver_open(driver, harness_write_file("lens.yaml", SCENE, -1), nullptr, (struct point){120, 36});
}

TEST(mute_reveals_sprites_under_sprite_or_group)
{
    struct debugger_driver driver;
    open_scene(&driver);
    CHECK_INT(get_color_after(&driver, "master", "keys x"), GREEN);
    CHECK_INT(get_color_after(&driver, "relay", "keys x"), RED);
    CHECK_INT(get_color_after(&driver, "low", "keys x"), BLACK);
    CHECK_INT(get_color_after(&driver, "low", "keys U"), BLUE);
    debugger_driver_close(&driver);
}

TEST(solo_applies_through_render_targets)
{
    struct debugger_driver driver;
    open_scene(&driver);
    CHECK_INT(get_color_after(&driver, "low", "keys s"), RED);
    CHECK_INT(get_color_after(&driver, "film", "keys U s"), GREEN);
    CHECK_INT(get_color_after(&driver, "relay", "keys U s"), GREEN);
    CHECK_INT(get_color_after(&driver, "relay", "keys s"), BLUE);
    debugger_driver_send(&driver, "type :solo-plane 0");
    CHECK_INT(get_color_after(&driver, "relay", "keys Enter"), GREEN);
    debugger_driver_close(&driver);
}

static struct sprite_depth get_depth_after(struct debugger_driver *driver, const char *id, const char *line)
{
    get_color_after(driver, id, line);
    const struct viewport_image *image = view_model_get_image(driver->parts->model, PICTURE_DEPTH);
    const uint32_t value = image->surface.pixels[0];
    REQUIRE(value > 0);
    return g_array_index(image->depths, struct sprite_depth, value - 1);
}

TEST(depth_view_applies_draw_overrides)
{
    struct debugger_driver driver;
    open_scene(&driver);
    CHECK_INT(get_depth_after(&driver, "high", "keys v").plane, 2);
    CHECK_INT(get_depth_after(&driver, "high", "keys x").plane, 0);
    CHECK_FLOAT(get_depth_after(&driver, "low", "keys U s").layer, 1);
    CHECK_FLOAT(get_depth_after(&driver, "low", "keys U X").layer, 1);
    debugger_driver_close(&driver);
}

TEST(draw_up_to_and_surface_view_follow_selection)
{
    struct debugger_driver driver;
    open_scene(&driver);
    CHECK_INT(get_color_after(&driver, "low", "keys X"), RED);
    CHECK_INT(get_color_after(&driver, "relay", "keys 2"), GREEN);
    CHECK_INT(get_color_after(&driver, "high", "keys 2"), BLUE);
    CHECK_INT(get_color_after(&driver, "film", "keys U V"), GREEN);
    CHECK_INT(get_color_after(&driver, "master", "keys 2"), BLUE);
    CHECK_INT(get_color_after(&driver, "relay", "keys 2"), GREEN);
    debugger_driver_close(&driver);
}
