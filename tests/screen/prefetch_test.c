/* Tests that prefetching the next frame changes nothing that the debugger shows. */
#include "tests/screen/debugger_driver.h"
#include "tests/support/harness.h"

enum { ATOM_COUNT = 520, FRAME_COUNT = 6 };

static const char *write_crowded_feed(void)
{
    g_autoptr(GString) text = g_string_new("{\"spritescope\": 1, \"screen\": {\"width\": 96, \"height\": 96}}\n");
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        g_string_append_printf(text, "{\"frame\": %d, \"atoms\": [", frame);
        for (int i = 0; i < ATOM_COUNT; i++)
            g_string_append_printf(
                text, "%s{\"id\": \"s%d\", \"x\": %d, \"y\": %d, \"icon\": {\"size\": 5, \"fill\": \"%s\"}}",
                i ? ", " : "", i, (i * 7 + frame * (i % 5)) % 90, 5 + i % 90, i % 2 ? "red" : "blue");
        g_string_append(text, "]}\n");
    }
    return harness_write_file("crowd.session", text->str, (gssize)text->len);
}

static void run_picture_tasks(const struct debugger_driver *driver)
{
    while (debugger_run_idle_slice(driver->debugger, (struct idle_request){.groups = IDLE_PICTURE}))
        continue;
}

TEST(step_uses_the_prefetched_frame)
{
    struct debugger_driver driver;
    debugger_driver_open(&driver, write_crowded_feed(), "s3", (struct point){120, 40});
    debugger_driver_send(&driver, "keys .");
    run_picture_tasks(&driver);
    struct view_model *model = driver.parts->model;
    CHECK_INT(view_model_get_frame(model), 1);
    REQUIRE(model->prefetch);
    const struct composed_frame *prefetched = model->prefetch->composed;
    REQUIRE(prefetched);
    REQUIRE(view_model_seek(model, 2, nullptr));
    CHECK(model->composed == prefetched);
    debugger_driver_close(&driver);
}

TEST(next_frame_is_prefetched_before_the_first_step)
{
    struct debugger_driver driver;
    debugger_driver_open(&driver, write_crowded_feed(), "s3", (struct point){120, 40});
    run_picture_tasks(&driver);
    REQUIRE(driver.parts->model->prefetch);
    CHECK_INT(driver.parts->model->prefetch->cached_frame, 1);
    debugger_driver_close(&driver);
}

TEST(prefetching_does_not_change_the_screen)
{
    static const char *const keys[] = {
        ".", ".", ".", ",", ",", "j", "k", "h", "+", "D", "m", "u", ": s e t Space s 3 . x = 9 Enter"};
    const char *path = write_crowded_feed();
    struct debugger_driver plain, prefetching;
    debugger_driver_open(&plain, path, "s3", (struct point){120, 40});
    debugger_driver_open(&prefetching, path, "s3", (struct point){120, 40});
    g_autoptr(GRand) rng = g_rand_new_with_seed(1);
    for (int i = 0; i < 60; i++) {
        g_autofree char *line = g_strconcat("keys ", keys[g_rand_int_range(rng, 0, G_N_ELEMENTS(keys))], nullptr);
        debugger_driver_send(&plain, line);
        debugger_driver_send(&prefetching, line);
        run_picture_tasks(&prefetching);
        CHECK_STRING_EQUAL(prefetching.screen, plain.screen);
    }
    debugger_driver_close(&plain);
    debugger_driver_close(&prefetching);
}

TEST(input_goes_after_a_tick_that_ran_for_prefetching)
{
    static const char code[] =
        "/world/maxx = 23\n/world/maxy = 23\n/world/view = 11\n/mob/Login()\n\tloc = locate(12, 12, 1)\n";
    struct debugger_driver driver;
    debugger_driver_open(&driver, harness_write_file("field.dm", code, -1), nullptr, (struct point){120, 40});
    debugger_driver_send(&driver, "keys .");
    const int frame = view_model_get_frame(driver.parts->model);
    run_picture_tasks(&driver);
    debugger_driver_send(&driver, "type :eval usr.dir = EAST");
    debugger_driver_send(&driver, "keys Enter");
    const struct input_span inputs = input_log_get_entries(timeline_get_source(driver.timeline)->input_log);
    REQUIRE(inputs.count == 1);
    CHECK_INT(inputs.items[0].frame, frame + 2);
    CHECK_INT(view_model_get_frame(driver.parts->model), frame + 2);
    debugger_driver_close(&driver);
}
