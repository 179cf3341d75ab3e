/* Tests following mobs, and the free camera, in a recorded round. */
#include "tests/screen/debugger_driver.h"
#include "tests/source/round/round_fixture.h"

/* Ann's mob is on 2,2 of level 1, and a rat is on level 2. She joins in frame 1. */
#define ANN ROUND_APPEARANCE(3, 0x100, 0, "Ann", "red") "d:0x1000006 "
#define RAT ROUND_APPEARANCE(4, 0x100, 0, "rat", "red") "d:0x1000016 "
#define STATION                                            \
    TEST_ROUND_FLOORS "04 ( 01 02 03" ANN "03" RAT "00 ) " \
                      "00 ( f:10 ) 09 ( w:1 05 s'ann s'Ann d:0x3000001 ) "

static void check_eye(const struct debugger_driver *driver, atom_id self, int level)
{
    /* The source must not have been reopened. */
    CHECK(driver->parts->model->timeline == driver->timeline);
    CHECK_INT(timeline_get_world(driver->timeline)->settings.viewer.eye.self, self);
    CHECK_INT(timeline_get_source(driver->timeline)->level, level);
    CHECK_INT(timeline_get_world(driver->timeline)->frame, 1);
}

TEST(viewer_switches_between_mobs_and_free_camera)
{
    struct debugger_driver driver;
    debugger_driver_open(&driver, test_round_write_binary(STATION), nullptr, (struct point){120, 36});
    debugger_driver_send(&driver, "keys .");
    check_eye(&driver, 0x3000001, 1);
    debugger_driver_send(&driver, "keys f D");
    CHECK_REGEX(driver.screen, "free camera on level 1");
    check_eye(&driver, NO_ATOM, 1);
    debugger_driver_send(&driver, "keys L 2 Enter / r a t Enter");
    check_eye(&driver, NO_ATOM, 2);
    debugger_driver_send(&driver, "keys E");
    CHECK_REGEX(driver.screen, "following 0x03000002");
    check_eye(&driver, 0x3000002, 2);
    debugger_driver_send(&driver, "keys E");
    CHECK_REGEX(driver.screen, "following Ann");
    check_eye(&driver, 0x3000001, 1);
    debugger_driver_send(&driver, "type :watch a");
    debugger_driver_send(&driver, "keys Tab");
    CHECK_REGEX(driver.screen, ":watch Ann");
    debugger_driver_send(&driver, "keys Escape");
    debugger_driver_send(&driver, "type :watch nobody");
    debugger_driver_send(&driver, "keys Enter");
    check_eye(&driver, 0x3000001, 1);
    debugger_driver_send(&driver, "type :set viewer.eye=[1,1]");
    debugger_driver_send(&driver, "keys Enter E");
    CHECK_REGEX(driver.screen, "overrides the eye; U undoes it");
    debugger_driver_send(&driver, "keys U");
    debugger_driver_send(&driver, "type :watch rat");
    debugger_driver_send(&driver, "keys Enter");
    check_eye(&driver, 0x3000002, 2);
    debugger_driver_close(&driver);
}

TEST(mob_list_follows_chosen_mob)
{
    struct debugger_driver driver;
    debugger_driver_open(&driver, test_round_write_binary(STATION), nullptr, (struct point){120, 36});
    debugger_driver_send(&driver, "keys . @");
    CHECK_REGEX(driver.screen,
                "2 mobs in frame 1.*\n.*▸Ann +2,2,1 +0x03000001  Ann.*\n.* rat +[0-9]+,[0-9]+,2 +0x03000002");
    debugger_driver_send(&driver, "keys j Enter");
    check_eye(&driver, 0x3000002, 2);
    CHECK_STRING_EQUAL(driver.parts->model->selection, "0x03000002");
    debugger_driver_close(&driver);
}

TEST(diff_popup_puts_names_before_refs)
{
    const char *path =
        harness_write_file("refs.yaml",
                           "atoms:\n"
                           "  - {id: '0x02000001', name: pen, tile: [1, 1], icon: {fill: red}}\n"
                           "  - {id: '0x02000002', name: rug, tile: [1, 1], icon: {fill: blue}, layer: 2}\n"
                           "events: [{frame: 1, set: {'0x02000002': {layer: 4}}}]\n",
                           -1);
    struct debugger_driver driver;
    debugger_driver_open(&driver, path, nullptr, (struct point){120, 36});
    debugger_driver_send(&driver, "keys . d Enter");
    CHECK_REGEX(driver.screen,
                "pen \\(0x02000001\\) was visible, and is now hidden \\(covered by rug \\(0x02000002\\)");
    debugger_driver_close(&driver);
}

TEST(player_key_names_its_mob)
{
    struct debugger_driver driver;
    debugger_driver_open(&driver, test_round_write_binary(STATION "00 ( f:20 ) 09 ( w:1 05 s'bob s'Bob d:0x3000002 ) "),
                         nullptr, (struct point){120, 36});
    debugger_driver_send(&driver, "keys . . / b o b Enter 2");
    CHECK_STRING_EQUAL(driver.parts->model->selection, "0x03000002");
    debugger_driver_close(&driver);
}

TEST(drag_past_view_edge_enables_free_camera)
{
    struct debugger_driver driver;
    debugger_driver_open(&driver, test_round_write_binary(STATION), nullptr, (struct point){120, 36});
    debugger_driver_send(&driver, "keys $");
    debugger_driver_send(&driver, "keys f");
    debugger_driver_send(&driver, "drag 30 10 20 10");
    CHECK_REGEX(driver.screen, "free camera on level 1");
    check_eye(&driver, NO_ATOM, 1);
    debugger_driver_close(&driver);
}

static struct point get_center_tile(const struct view_model *model)
{
    const struct settings *settings = &timeline_get_world(model->timeline)->settings;
    const int32_t *camera_offset = settings->screen.camera;
    return settings_pixel_to_tile(settings, (struct point){(int)model->camera.center_x + camera_offset[0],
                                                           (int)model->camera.center_y + camera_offset[1]});
}

TEST(free_camera_starts_at_viewer_position)
{
    struct debugger_driver driver;
    debugger_driver_open(&driver, test_round_write_binary(STATION), nullptr, (struct point){80, 24});
    debugger_driver_send(&driver, "keys .");
    camera_set_center(&driver.parts->model->camera, box_get_center(driver.parts->model->camera.screen), 0.25);
    debugger_driver_send(&driver, "keys : r o a m Enter");
    check_eye(&driver, NO_ATOM, 1);
    CHECK_INT(get_center_tile(driver.parts->model).x, 2);
    CHECK_INT(get_center_tile(driver.parts->model).y, 2);
    debugger_driver_close(&driver);
}

TEST(round_recording_preserves_viewer)
{
    struct debugger_driver driver;
    g_autofree char *line = g_strconcat("type :record ", harness_get_temp_path("r.session"), nullptr);
    debugger_driver_open(&driver, test_round_write_binary(STATION), nullptr, (struct point){120, 36});
    debugger_driver_send(&driver, "keys . L 2 Enter 2");
    debugger_driver_send(&driver, line);
    debugger_driver_send(&driver, "keys Enter E");
    CHECK_REGEX(driver.screen, "a recording has one viewer");
    debugger_driver_send(&driver, "keys R");
    debugger_driver_close(&driver);
    debugger_driver_open(&driver, harness_get_temp_path("r.session"), nullptr, (struct point){120, 36});
    CHECK_INT(timeline_get_source(driver.timeline)->level, 2);
    debugger_driver_close(&driver);
}
