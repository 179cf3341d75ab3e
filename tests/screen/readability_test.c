/* Tests the names, the layout and the selection of the debugger on maps and on sprites with many overlays. */
#include "tests/screen/debugger_driver.h"
#include "tests/support/harness.h"
#include "tests/support/test_png.h"
#include "tui/term/terminal_palette.h"

#include <stdio.h>
#include <string.h>

#define PEN_ID "/obj/item/office/stationery/pen/fountain@3,2,1"

static constexpr struct point SMALL_SIZE = {80, 24};
static constexpr struct point LARGE_SIZE = {200, 50};

/* A pen and a cable are each under a table. */
static void open_map(struct debugger_driver *driver, const char *selection, struct point size)
{
    uint32_t pixels[32 * 32];
    for (size_t i = 0; i < G_N_ELEMENTS(pixels); i++)
        pixels[i] = 0xffc0c0c0;
    test_png_write("office.png", pixels, 32, 32, nullptr);
    harness_write_file("office.dme",
                       "/obj\n\ticon = 'office.png'\n"
                       "/obj/item/office/stationery/pen/fountain\n\tname = \"fountain pen\"\n\tlayer = 2.5\n"
                       "/obj/structure/cable\n\tlayer = 2.7\n"
                       "/obj/structure/table/wood\n\tname = \"wooden table\"\n\ticon_state = \"wood\"\n\tlayer = 2.8\n",
                       -1);
    const char *path =
        harness_write_file("office.dmm",
                           "\"a\" = (/turf,/area)\n"
                           "\"c\" = (/obj/structure/cable,/obj/structure/table/wood,/turf,/area)\n"
                           "\"p\" = (/obj/item/office/stationery/pen/fountain,/obj/structure/table/wood,/turf,/area)\n"
                           "\n(1,1,1) = {\"\naaaaa\nacpaa\naaaaa\n\"}\n",
                           -1);
    debugger_driver_open(driver, path, selection, size);
    debugger_driver_send(driver, "wait-idle");
}

TEST(rows_and_sentences_lead_with_name_and_state)
{
    struct debugger_driver driver;
    open_map(&driver, "fountain", LARGE_SIZE);
    CHECK_REGEX(driver.screen, " wooden table \"wood\" @3,2 ");
    CHECK_REGEX(driver.screen, " fountain pen @3,2 .* under wooden table");
    CHECK_REGEX(driver.screen, "Why  " PEN_ID);
    CHECK_REGEX(driver.screen, "fountain pen@3,2 is hidden: wooden table@3,2 covers");
    debugger_driver_send(&driver, "size 80 24");
    CHECK_REGEX(driver.screen, "│ wooden table \"wood\" +2.8");
    debugger_driver_close(&driver);
}

TEST(verdict_and_first_fix_fit_small_terminal)
{
    struct debugger_driver driver;
    const char *path = harness_write_file("many-causes.yaml",
                                          "icons: {wide: {size: [32, 8], fill: red}, box: {size: 8, fill: blue}}\n"
                                          "atoms:\n"
                                          "  - {id: pen, icon: wide, x: 0, y: 9, layer: 2}\n"
                                          "  - {id: a, icon: box, x: 0, y: 9}\n  - {id: b, icon: box, x: 8, y: 9}\n"
                                          "  - {id: c, icon: box, x: 16, y: 9}\n  - {id: d, icon: box, x: 24, y: 9}\n",
                                          -1);
    debugger_driver_open(&driver, path, "pen", SMALL_SIZE);
    debugger_driver_send(&driver, "wait-idle");
    CHECK_REGEX(driver.screen, "pen is hidden, for 4 reasons");
    CHECK_REGEX(driver.screen, "Fix 1: pen.layer=");
    debugger_driver_send(&driver, "keys 6 O");
    CHECK_REGEX(driver.screen, "above pen's layer 2 .*\n. +\\(many-causes.yaml:3\\)");
    CHECK_REGEX(driver.screen, "above pen's layer 2\\. .*\n. Fix 1: ");
    debugger_driver_close(&driver);
}

TEST(empty_pane_shrinks_to_title_line)
{
    struct debugger_driver driver;
    open_map(&driver, nullptr, LARGE_SIZE);
    CHECK_REGEX(driver.screen, "─ 3 Float trace  No layer or plane floats here.*\n.*─ 4 Groups .*\n.*─ 5 Windows ");
    debugger_driver_close(&driver);
}

TEST(popup_leaves_selection_uncovered)
{
    const struct point sizes[] = {SMALL_SIZE, {120, 36}, LARGE_SIZE};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        struct debugger_driver driver;
        open_map(&driver, "fountain", sizes[i]);
        debugger_driver_send(&driver, "keys I");
        const struct workspace *workspace = driver.parts->workspace;
        const struct point center = box_get_center(workspace->layout.panes[PANE_SCREEN]);
        CHECK_REGEX(driver.screen, "name +fountain pen");
        CHECK(!rect_contains_point(workspace->popup_box, center.x, center.y));
        debugger_driver_close(&driver);
    }
}

TEST(hidden_key_and_first_selection_apply_preset_rules)
{
    struct debugger_driver driver;
    open_map(&driver, nullptr, LARGE_SIZE);
    CHECK_STRING_EQUAL(driver.parts->model->selection, "/obj/structure/cable@2,2,1");
    debugger_driver_send(&driver, "type :preset ss13");
    debugger_driver_send(&driver, "keys Enter Escape h");
    CHECK_STRING_EQUAL(driver.parts->model->selection, PEN_ID);
    debugger_driver_send(&driver, "keys h");
    CHECK_STRING_EQUAL(driver.parts->model->selection, PEN_ID);
    debugger_driver_close(&driver);
    const char *rules_path = harness_write_file(CHECK_RULES_FILE, "preset: ss13\n", -1);
    open_map(&driver, nullptr, LARGE_SIZE);
    CHECK_STRING_EQUAL(driver.parts->model->selection, PEN_ID);
    debugger_driver_close(&driver);
    CHECK_INT(remove(rules_path), 0);
}

static void open_overlay_scene(struct debugger_driver *driver, const char *selection)
{
    const char *path = harness_write_file(
        "overlays.yaml",
        "frames: 5\n"
        "icons: {art: {states: {body: {size: 16, fill: red}, hat: {size: 4, fill: blue}, belt: {size: 2, fill: lime},"
        " gun_3: {size: 1, fill: white}, gun_4: {size: 1, fill: white}, cape: {size: 8, fill: gray}}}}\n"
        "atoms: [{id: hero, x: 0, y: 31, icon: art, icon_state: body, overlays: [{icon_state: gun_4}, {icon_state: "
        "hat}]}]\n"
        "events:\n"
        "  - {frame: 1, set: {hero: {overlays: [{icon_state: belt}, {icon_state: gun_3}, {icon_state: hat}]}}}\n"
        "  - {frame: 2, set: {hero: {overlays: [{icon_state: hat}, {icon_state: belt}]}}}\n"
        "  - {frame: 3, set: {hero: {overlays: [{icon_state: hat}, {icon_state: cape}]}}}\n"
        "  - {frame: 4, set: {hero: {overlays: [{icon_state: belt}]}}}\n",
        -1);
    debugger_driver_open(driver, path, selection, LARGE_SIZE);
}

TEST(selected_overlay_is_followed_by_its_state)
{
    struct debugger_driver driver;
    open_overlay_scene(&driver, "hat");
    CHECK_STRING_EQUAL(driver.parts->model->selection, "hero:overlay2");
    debugger_driver_send(&driver, "keys .");
    CHECK_STRING_EQUAL(driver.parts->model->selection, "hero:overlay3");
    debugger_driver_send(&driver, "keys .");
    CHECK_REGEX(driver.screen, "hero:hat \\(overlay1\\) is ");
    debugger_driver_send(&driver, "keys . .");
    CHECK_REGEX(driver.screen, "hero has no overlay \"hat\" in this frame");
    debugger_driver_send(&driver, "keys ^");
    CHECK_STRING_EQUAL(driver.parts->model->selection, "hero:overlay2");
    debugger_driver_close(&driver);
}

TEST(selected_overlay_is_followed_to_similar_state)
{
    struct debugger_driver driver;
    open_overlay_scene(&driver, "hero:gun_4");
    debugger_driver_send(&driver, "keys .");
    CHECK_REGEX(driver.screen, "hero:gun_3 \\(overlay2\\) is ");
    debugger_driver_close(&driver);
}

TEST(search_across_frames_follows_overlay)
{
    struct debugger_driver driver;
    open_overlay_scene(&driver, "hero");
    debugger_driver_send(&driver, "type ;hero:overlay2 is hidden");
    debugger_driver_send(&driver, "keys Enter");
    CHECK_INT(view_model_get_frame(driver.parts->model), 3);
    CHECK_STRING_EQUAL(driver.parts->model->selection, "hero:overlay1");
    debugger_driver_close(&driver);
}

static bool images_contain_color(const struct canvas *canvas, uint32_t color)
{
    for (guint i = 0; i < canvas->images->len; i++) {
        const struct surface *image = &g_array_index(canvas->images, struct surface, i);
        for (int y = image->box.y0; y < image->box.y1; y++)
            for (int x = image->box.x0; x < image->box.x1; x++)
                if (*surface_get_pixel(image, x, y) == color)
                    return true;
    }
    return false;
}

TEST(image_has_palette_colors_of_its_legend)
{
    struct debugger_driver driver;
    debugger_driver_open(&driver, harness_get_source_path("tests/screen/wall.yaml"), nullptr, LARGE_SIZE);
    debugger_set_cell_resolution(driver.debugger, (struct point){8, 16});
    driver.parts->model->has_palette_cells = true;
    debugger_driver_send(&driver, "keys f v");
    int swatch_count = 0;
    for (int i = 0; i < driver.canvas.width * driver.canvas.height; i++) {
        if (driver.canvas.cells[i].kind != CELL_PIXELS)
            continue;
        swatch_count++;
        CHECK(images_contain_color(&driver.canvas, palette_round_to_256(driver.canvas.cells[i].top)));
    }
    CHECK(swatch_count > 1);
    debugger_driver_close(&driver);
}
