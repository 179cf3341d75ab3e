#include "engine/query/search/frame_search.h"
#include "tests/support/harness.h"
#include "tests/support/test_frame.h"

enum { NOT_FOUND = -1, FAILED = -2 };

static const char SCENE[] =
    TEST_SCENE_HEADER "frames: 60\n"
                      "atoms:\n"
                      "  - {id: cat, x: 0, y: 20, icon: dot, velocity: [2, 0], windows: [game]}\n"
                      "  - {id: old sofa.2, x: 32, y: 31, icon: blue, layer: 4}\n"
                      "events:\n"
                      "  - {frame: 25, set: {old sofa.2: {layer: 2.1, name: it is a = b, color: red}}}\n"
                      "  - {frame: 30, set: {old sofa.2: {overlays: [{id: pillow, icon: dot}]}}}\n"
                      "  - {frame: 35, spawn: {id: ball, x: 0, y: 60, icon: dot}}\n"
                      "  - {frame: 40, delete: ball}\n"
                      "  - {frame: 45, set: {viewer: {see_invisible: 60, color: red}}}\n";

static int find_frame(struct timeline *timeline, const char *text, int start_frame, int end_frame, int *step_count)
{
    g_autoptr(watch_condition_type) condition =
        watch_condition_parse(test_timeline_seek(timeline, start_frame), text, nullptr);
    REQUIRE(condition != nullptr);
    struct frame_search *search = frame_search_create(timeline, condition, start_frame, end_frame);
    enum search_status status;
    while ((status = frame_search_step(search, nullptr)) == SEARCH_RUNNING)
        if (step_count)
            ++*step_count;
    const int frame = status == SEARCH_FOUND    ? frame_search_get_result(search)->frame
                      : status == SEARCH_FAILED ? FAILED
                                                : NOT_FOUND;
    frame_search_destroy(search);
    return frame;
}

TEST(each_condition_is_found_in_both_directions)
{
    static const struct {
        const char *text;
        int first, last; /* in frames 1 to 58 */
    } CASES[] = {
        {"cat is hidden", 16, 58},
        {" cat  IS  Partial ", 13, 31},
        {"cat is not hidden", 1, 31},
        {"cat is covered", 13, 24},
        {"cat is horizontal", 29, 58},
        {"cat is vertical", NOT_FOUND, NOT_FOUND},
        {"cat changes", 13, 32},
        {"cat.x > 100", 51, 58},
        {"cat.x<=2*3", 1, 3},
        {"cat.x != 2", 2, 58},
        {"cat.alpha < 300", 1, 58},
        {"old sofa.2.layer changes", 25, 25},
        {"old sofa.2.layer == 2.1", 25, 58},
        {"old sofa.2.layer >= MOB_LAYER", 1, 24},
        {"old sofa.2.name == it is a = b", 25, 58},
        {"old sofa.2.name == null", 1, 24},
        {"old sofa.2.color == \"#f00\"", 25, 58},
        {"old sofa.2.icon == blue", 1, 58},
        {"old sofa.2.overlays > 0", 30, 58},
        {"old sofa.2 changes", 25, 32},
        {"pillow is visible", 30, 58},
        {"pillow is absent", 1, 29},
        {"ball changes", 35, 40},
        {"ball.x == 0", 35, 39},
        {"viewer.see_invisible changes", 45, 45},
        {"viewer.color == #f00", 45, 58},
        {"pixel 20,20 changes", 7, 11},
        {"pixel 20, 20 == #00ff00", 7, 10},
        {"dog is hidden", FAILED, FAILED},
    };
    g_autoptr(timeline_type) timeline = test_scene_open(SCENE);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *actual =
            g_strdup_printf("%s: %d %d", CASES[i].text, find_frame(timeline, CASES[i].text, 0, 59, nullptr),
                            find_frame(timeline, CASES[i].text, 59, 0, nullptr));
        g_autofree char *expected = g_strdup_printf("%s: %d %d", CASES[i].text, CASES[i].first, CASES[i].last);
        CHECK_STRING_EQUAL(actual, expected);
    }
}

TEST(search_includes_end_frame_and_excludes_start_frame)
{
    g_autoptr(timeline_type) timeline = test_scene_open(SCENE);
    CHECK_INT(find_frame(timeline, "ball changes", 0, 35, nullptr), 35);
    CHECK_INT(find_frame(timeline, "ball changes", 0, 34, nullptr), NOT_FOUND);
    CHECK_INT(find_frame(timeline, "ball changes", 35, 59, nullptr), 40);
    CHECK_INT(find_frame(timeline, "ball changes", 40, 35, nullptr), 35);
    CHECK_INT(find_frame(timeline, "ball changes", 40, 36, nullptr), NOT_FOUND);
    CHECK_INT(find_frame(timeline, "cat.x changes", 1, 0, nullptr), NOT_FOUND);
    CHECK_INT(find_frame(timeline, "cat.x == 0", 1, 0, nullptr), 0);
    CHECK_INT(find_frame(timeline, "cat.x changes", 5, 5, nullptr), NOT_FOUND);
}

TEST(backward_search_evaluates_each_frame_about_once)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(TEST_SCENE_HEADER "frames: 5000\n"
                                          "atoms: [{id: cat, x: 0, y: 9, icon: dot}]\n"
                                          "events: [{frame: 3, set: {cat: {layer: 9}}}]\n");
    int step_count = 0;
    CHECK_INT(find_frame(timeline, "cat.layer changes", 4999, 0, &step_count), 3);
    CHECK(step_count < 5020);
    CHECK_INT(timeline_get_world(timeline)->frame, 3);
}

TEST(invalid_condition_reports_expected_syntax)
{
    static const char *const CASES[][2] = {
        {"", "expected SPRITE is hidden"},
        {"cat is hiden", "did you mean hidden\\?"},
        {"cat chnages", "did you mean \"changes\""},
        {"cat.lyer changes", "did you mean cat.layer\\?"},
        {"cat.lyer > 3", "did you mean cat.layer\\?"},
        {"cat > 3", "expected SPRITE.VAR"},
        {"cat.x >", "expected a value after >"},
        {"cat.x > wide", "wide"},
        {"cat.color < red", "is not an ordered value"},
        {"pixel 3 changes", "expected a pixel"},
        {"pixel 64,0 changes", "off the screen"},
        {"pixel 1,1 == 7", "expected a color"},
    };
    g_autoptr(timeline_type) timeline = test_scene_open(SCENE);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GError) error = nullptr;
        REQUIRE(!watch_condition_parse(timeline_get_world(timeline), CASES[i][0], &error));
        CHECK_REGEX(error->message, CASES[i][1]);
    }
}

static bool read_room([[maybe_unused]] void *context, const char *name, double *value)
{
    *value = 12;
    return g_str_equal(name, "room");
}

TEST(condition_compares_source_defined_numbers)
{
    g_autoptr(timeline_type) timeline = test_scene_open(SCENE);
    struct world world = *timeline_get_world(timeline);
    struct world_ops ops = *world.ops;
    ops.get_number = read_room;
    world.ops = &ops;
    g_autoptr(watch_condition_type) equal = watch_condition_parse(&world, "room == 12", nullptr);
    g_autoptr(watch_condition_type) above = watch_condition_parse(&world, "room > 12", nullptr);
    struct watch_value sample;
    REQUIRE(equal);
    REQUIRE(above);
    REQUIRE(watch_condition_sample(equal, &world, &sample, nullptr));
    CHECK(watch_condition_is_true(equal, nullptr, &sample));
    CHECK(!watch_condition_is_true(above, nullptr, &sample));
}

TEST(condition_uses_interpolated_value_of_animated_var)
{
    g_autoptr(timeline_type) timeline = test_scene_open(
        TEST_SCENE_HEADER "atoms: [{id: cat, x: 0, y: 9, icon: dot}]\n"
                          "events: [{frame: 5, animate: {id: cat, time: 10, to: {alpha: 0, color: red}}}]\n");
    CHECK_INT(find_frame(timeline, "cat.alpha < 120", 0, 30, nullptr), 11);
    CHECK_INT(find_frame(timeline, "cat.color changes", 30, 0, nullptr), 15);
    CHECK_INT(find_frame(timeline, "cat.color == red", 0, 30, nullptr), 15);
}
