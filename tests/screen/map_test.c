#include "tests/screen/debugger_driver.h"
#include "tests/support/harness.h"
#include "tests/support/test_png.h"

#include <stdio.h>
#include <string.h>

enum { MAP_SIZE = 48 };

static char get_tile_key(int x, int y, int level)
{
    if (level == 2)
        return 'b';
    if ((x == 40 && y == 7) || (x == 3 && y == 44))
        return 'p';
    return x > 34 && y < 12 ? 'r' : "ab"[(x / 3 + y / 5) % 2];
}

/* Writes a checkerboard floor with rugs in one corner. One pen is under a rug there, and another is
 * far from it. */
static const char *write_map(void)
{
    static const char types[] = "/turf/open\n\ticon = 'grey.png'\n"
                                "/turf/open/dark\n\tcolor = \"#404080\"\n"
                                "/obj/pen\n\ticon = 'grey.png'\n"
                                "/obj/rug\n\ticon = 'grey.png'\n\tlayer = 4\n\tcolor = \"#f00\"\n";
    uint32_t pixels[32 * 32];
    for (size_t i = 0; i < G_N_ELEMENTS(pixels); i++)
        pixels[i] = 0xffc0c0c0;
    test_png_write("grey.png", pixels, 32, 32, nullptr);
    harness_write_file("game.dme", types, -1);
    g_autoptr(GString) map = g_string_new("\"a\" = (/turf/open,/area)\n"
                                          "\"b\" = (/turf/open/dark,/area)\n"
                                          "\"p\" = (/obj/pen,/obj/rug,/turf/open,/area)\n"
                                          "\"r\" = (/obj/rug,/turf/open,/area)\n");
    for (int level = 1; level <= 2; level++) {
        g_string_append_printf(map, "\n(1,1,%d) = {\"\n", level);
        for (int y = MAP_SIZE; y >= 1; y--) {
            for (int x = 1; x <= MAP_SIZE; x++)
                g_string_append_c(map, get_tile_key(x, y, level));
            g_string_append_c(map, '\n');
        }
        g_string_append(map, "\"}\n");
    }
    return harness_write_file("deck.dmm", map->str, -1);
}

TEST(search_goes_to_area_by_name)
{
    const char *path = write_map();
    harness_write_file(
        "game.dme", "/turf/open/dark\n/obj/pen\n/obj/rug/name = \"main deck rug\"\n/area/name = \"Main Deck\"\n", -1);
    struct debugger_driver driver;
    debugger_driver_open(&driver, path, nullptr, (struct point){120, 36});
    debugger_driver_send(&driver, "keys / d e c k Enter");
    CHECK_STRING_EQUAL(driver.parts->model->selection, "/area@48,25,1");
    CHECK_INT(driver.parts->model->cursor.x / 32 + 1, 48);
    debugger_driver_close(&driver);
}

TEST(map_opens_at_densest_region_and_search_covers_level)
{
    struct debugger_driver driver;
    debugger_driver_open(&driver, write_map(), nullptr, (struct point){120, 36});
    CHECK_STRING_EQUAL(driver.parts->model->selection, "/obj/pen@40,7,1");
    CHECK_REGEX(driver.screen, "sprites in 36,4–44,10");
    debugger_driver_send(&driver, "keys / p e n Enter");
    CHECK_REGEX(driver.screen, "match 1 of 2");
    debugger_driver_send(&driver, "keys n");
    CHECK_REGEX(driver.screen, "▸.* pen @3,44 ");
    debugger_driver_send(&driver, "keys Enter");
    CHECK_STRING_EQUAL(driver.parts->model->selection, "/obj/rug@3,44,1");
    debugger_driver_close(&driver);
}

TEST(zoomed_out_map_lists_only_sprites_near_cursor)
{
    struct debugger_driver driver;
    debugger_driver_open(&driver, write_map(), "pen@3,44", (struct point){120, 36});
    debugger_driver_send(&driver, "keys f");
    CHECK_REGEX(driver.screen, "sprites in 1,37–16,48");
    debugger_driver_send(&driver, "click 52 22");
    CHECK_REGEX(driver.parts->model->selection, "^/obj/rug@4.,.,1");
    CHECK_REGEX(driver.screen, "sprites in 33,1–48,1[23]");
    debugger_driver_close(&driver);
}

TEST(hidden_key_continues_across_level)
{
    struct debugger_driver driver;
    const char *path = write_map();
    const char *rules_path = harness_write_file(CHECK_RULES_FILE, "ignore: [{cause: hidden, type: /turf}]\n", -1);
    debugger_driver_open(&driver, path, nullptr, (struct point){120, 36});
    CHECK_STRING_EQUAL(driver.parts->model->selection, "/obj/pen@40,7,1");
    debugger_driver_send(&driver, "keys h");
    CHECK_STRING_EQUAL(driver.parts->model->selection, "/obj/pen@3,44,1");
    debugger_driver_send(&driver, "keys h h");
    CHECK_STRING_EQUAL(driver.parts->model->selection, "/obj/pen@40,7,1");
    debugger_driver_close(&driver);
    CHECK_INT(remove(rules_path), 0);
}

/* Opens one tile, on which a rug covers the selected pen. */
static void open_covered_pen(struct debugger_driver *driver)
{
    write_map();
    harness_write_file("game.dme",
                       "#define RUG_LAYER 4\n/obj/icon = 'grey.png'\n/obj/pen\n/obj/rug/layer = RUG_LAYER\n"
                       "/obj/rug/red\n/obj/docking_port/invisibility = 101\n",
                       -1);
    const char *path = harness_write_file(
        "deck.dmm", "\"a\" = (/obj/pen,/obj/docking_port,/obj/rug/red,/turf,/area)\n(1,1,1) = {\"\na\n\"}\n", -1);
    debugger_driver_open(driver, path, "pen", (struct point){80, 24});
}

static void run_command(struct debugger_driver *driver, const char *command)
{
    g_autofree char *line = g_strconcat("type :", command, nullptr);
    debugger_driver_send(driver, line);
    debugger_driver_send(driver, "keys Enter");
}

TEST(hide_type_key_hides_selected_type_until_undone)
{
    struct debugger_driver driver;
    open_covered_pen(&driver);
    debugger_driver_send(&driver, "keys Enter Y Backspace");
    CHECK_REGEX(driver.screen, "pen@1,1 is visible");
    debugger_driver_send(&driver, "keys u");
    CHECK_REGEX(driver.screen, "pen@1,1 is hidden");
    CHECK_REGEX(driver.screen, "undid --hide /obj/rug/red");
    debugger_driver_close(&driver);
}

TEST(hide_command_takes_parent_type_or_pattern)
{
    struct debugger_driver driver;
    open_covered_pen(&driver);
    run_command(&driver, "hide /obj/rugg");
    CHECK_REGEX(driver.screen, "did you mean /obj/rug");
    run_command(&driver, "hide /obj/rug");
    CHECK_REGEX(driver.screen, "pen@1,1 is visible");
    debugger_driver_send(&driver, "keys u");
    run_command(&driver, "hide /obj/*red");
    CHECK_REGEX(driver.screen, "pen@1,1 is visible");
    run_command(&driver, "edits");
    CHECK_REGEX(driver.screen, "--hide '/obj/\\*red'");
    debugger_driver_close(&driver);
}

TEST(macro_override_is_listed_once_and_restored)
{
    struct debugger_driver driver;
    open_covered_pen(&driver);
    run_command(&driver, "set RUG_LAYER=5");
    run_command(&driver, "set RUG_LAYER=2.5");
    CHECK_REGEX(driver.screen, "pen@1,1 is visible");
    run_command(&driver, "edits");
    CHECK_REGEX(driver.screen, "Edits .*\n.*--set RUG_LAYER=2.5 .*\n.*q: close");
    debugger_driver_send(&driver, "keys q");
    run_command(&driver, "set RUG_LAYER=");
    CHECK_REGEX(driver.screen, "pen@1,1 is hidden");
    CHECK_REGEX(driver.screen, "restored RUG_LAYER");
    run_command(&driver, "set RUG_LAYER=");
    CHECK_REGEX(driver.screen, "RUG_LAYER has no override");
    debugger_driver_close(&driver);
}

TEST(reset_key_removes_macro_overrides)
{
    struct debugger_driver driver;
    open_covered_pen(&driver);
    run_command(&driver, "set RUG_LAYER=2.5");
    debugger_driver_send(&driver, "keys U");
    CHECK_REGEX(driver.screen, "pen@1,1 is hidden");
    debugger_driver_close(&driver);
}

TEST(hidden_key_skips_invisible_docking_port_with_preset)
{
    struct debugger_driver driver;
    open_covered_pen(&driver);
    debugger_driver_send(&driver, "keys h");
    CHECK_STRING_EQUAL(driver.parts->model->selection, "/obj/docking_port@1,1,1");
    run_command(&driver, "preset ss13");
    debugger_driver_send(&driver, "keys Escape h h");
    CHECK_STRING_EQUAL(driver.parts->model->selection, "/obj/pen@1,1,1");
    debugger_driver_close(&driver);
}

TEST(canceled_level_action_keeps_level)
{
    struct debugger_driver driver;
    debugger_driver_open(&driver, write_map(), nullptr, (struct point){120, 36});
    debugger_driver_send(&driver, "keys L 2");
    debugger_driver_send_canceled(&driver, "keys Enter");
    CHECK_REGEX(driver.screen, "level 1/2\n opening the level… canceled");
    debugger_driver_close(&driver);
}

TEST(level_action_opens_other_level)
{
    struct debugger_driver driver;
    debugger_driver_open(&driver, write_map(), nullptr, (struct point){120, 36});
    debugger_driver_send(&driver, "keys L 2 Enter");
    CHECK_REGEX(driver.screen, "level 2/2");
    CHECK_REGEX(driver.screen, "dark @[0-9,]+ ");
    debugger_driver_send(&driver, "keys L 1 Enter 2");
    CHECK_REGEX(driver.screen, "▸.* pen @40,7 ");
    debugger_driver_close(&driver);
}

/* Each floor tile has one color, so repeated halving introduces no rounding differences. */
TEST(mip_tiles_match_direct_painting)
{
    struct debugger_driver driver;
    debugger_driver_open(&driver, write_map(), nullptr, (struct point){120, 36});
    struct view_model *model = driver.parts->model;
    struct composed_frame *full_frame =
        composed_frame_create(timeline_get_world(driver.timeline), model->camera.screen, nullptr);
    REQUIRE(full_frame);
    camera_set_viewport_size(&model->camera, (struct point){40, 34});
    for (int step = 4; step <= 32; step *= 2) {
        camera_set_center(&model->camera, (struct point){900, 1000}, step);
        const struct viewport_mapping mapping = camera_get_mapping(&model->camera);
        struct composed_frame *single_pixel_frame =
            composed_frame_create(&full_frame->world, rect_from_size(0, 0, 1, 1), nullptr);
        struct viewport_cache *tiled =
            viewport_cache_create(resolved_overrides_create(&model->overrides, &full_frame->world, nullptr));
        struct viewport_cache *direct =
            viewport_cache_create(resolved_overrides_create(&model->overrides, &full_frame->world, nullptr));
        const struct viewport_image *expected = viewport_cache_get_image(direct, full_frame, PICTURE_VISUAL, &mapping);
        const struct viewport_image *actual = nullptr;
        do
            actual = viewport_cache_get_image(tiled, single_pixel_frame, PICTURE_VISUAL, &mapping);
        while (!actual->is_complete);
        CHECK_INT(rect_get_area(actual->surface.box), 40 * 34);
        CHECK_INT(memcmp(actual->surface.pixels, expected->surface.pixels, sizeof(uint32_t) * 40 * 34), 0);
        viewport_cache_destroy(tiled);
        viewport_cache_destroy(direct);
        composed_frame_unref(single_pixel_frame);
    }
    composed_frame_unref(full_frame);
    debugger_driver_close(&driver);
}

TEST(map_popup_lists_and_opens_other_map)
{
    struct debugger_driver driver;
    harness_write_file("hut.dmm", "\"a\" = (/obj/rug,/turf/open,/area)\n(1,1,1) = {\"\na\n\"}\n", -1);
    debugger_driver_open(&driver, write_map(), nullptr, (struct point){120, 36});
    debugger_driver_send(&driver, "keys m j");
    CHECK_REGEX(driver.screen, "1\\* deck.dmm.*\n.*▸ +2  hut.dmm");
    debugger_driver_send(&driver, "keys Enter");
    debugger_driver_send(&driver, "wait-idle");
    CHECK_STRING_EQUAL(driver.parts->model->selection, "/turf/open@1,1,1");
    debugger_driver_send(&driver, "keys M d e c Enter L 2 Enter");
    debugger_driver_send(&driver, "wait-idle");
    CHECK_INT(timeline_get_source(driver.parts->model->timeline)->level, 2);
    debugger_driver_close(&driver);
}
