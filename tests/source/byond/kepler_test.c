/* Compares KeplerStation's maps with the images that dmm-tools renders. */
#include "tests/source/byond/map_fixture.h"

#include "engine/explain/explanation.h"
#include "engine/render_list/sprite_lookup.h"
#include "tests/support/test_png.h"

#include <jansson.h>
#include <stdlib.h>

static bool is_within_tolerance(uint32_t a, uint32_t b)
{
    for (int shift = 0; shift < 32; shift += 8) {
        if (abs((int)(a >> shift & 255) - (int)(b >> shift & 255)) > 3)
            return false;
    }
    return true;
}

static struct timeline *open_in_editor(const char *directory, const char *map, int level)
{
    g_autofree char *path = g_build_filename(directory, map, nullptr);
    return test_timeline_open(path, &(struct source_options){.view.level = level, .view.editor = true});
}

static int64_t count_differences(const struct world *world, const uint32_t *expected)
{
    struct surface surface = surface_create(settings_get_screen_box(&world->settings));
    struct composed_frame *composed = composed_frame_create(world, surface.box, nullptr);
    REQUIRE(composed);
    composed_frame_paint(composed, SCREEN_VISUAL, &surface);
    int64_t mismatch_count = 0;
    for (int y = 0; y < surface.box.y1; y++) {
        for (int x = 0; x < surface.box.x1; x++, expected++) {
            const uint32_t actual = color_unpremultiply(*surface_get_pixel(&surface, x, y));
            mismatch_count += !is_within_tolerance(actual, color_get_alpha(*expected) ? *expected : 0);
        }
    }
    composed_frame_unref(composed);
    surface_destroy(&surface);
    return mismatch_count;
}

TEST(kepler_maps_match_dmm_tools_images)
{
    static const struct {
        const char *map, *image_name;
        int level;
    } cases[] = {
        {"_maps/shuttles/arrival_box.dmm", "arrival_box-1.png", 1},
        {"_maps/shuttles/emergency_box.dmm", "emergency_box-1.png", 1},
        {"_maps/map_files/debug/runtimestation.dmm", "runtimestation-1.png", 1},
        {"_maps/map_files/debug/multiz.dmm", "multiz-1.png", 1},
        {"_maps/map_files/debug/multiz.dmm", "multiz-2.png", 2},
        {"_maps/map_files/debug/multiz.dmm", "multiz-3.png", 3},
    };
    const char *directory = harness_get_data_path("kepler");
    for (size_t i = 0; directory && i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(timeline_type) timeline = open_in_editor(directory, cases[i].map, cases[i].level);
        const struct world *world = timeline_get_world(timeline);
        g_autofree char *path = g_build_filename(directory, "expected", cases[i].image_name, nullptr);
        struct rect box = {};
        g_autofree uint32_t *expected = test_png_read(path, &box.x1, &box.y1);
        REQUIRE(expected);
        REQUIRE(rect_equal(box, settings_get_screen_box(&world->settings)));
        const int64_t mismatch_count = count_differences(world, expected);
        printf("%s: %.4f%% of pixels match\n", cases[i].image_name,
               100 - 100.0 * (double)mismatch_count / (double)rect_get_area(box));
        CHECK(mismatch_count * 1000 <= rect_get_area(box));
    }
}

static const char *get_json_string(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static json_int_t get_json_integer(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static void check_cause(const struct explanation *explanation, const struct cause *cause, const json_t *expected)
{
    g_autoptr(GString) cause_sprite_id = g_string_new(nullptr);
    REQUIRE(cause->cause_sprite != NO_SPRITE);
    render_list_format_id(explanation->composed->list, cause->cause_sprite, cause_sprite_id);
    CHECK_STRING_EQUAL(cause_get_name(cause->kind), get_json_string(expected, "cause"));
    CHECK_STRING_EQUAL(cause_sprite_id->str, get_json_string(expected, "by"));
    CHECK_STRING_EQUAL(sort_rule_get_name(cause->comparison.rule), get_json_string(expected, "rule"));
    CHECK_INT(cause->pixel_count, get_json_integer(expected, "pixels"));
}

static void check_explanation(const char *directory, const json_t *expected)
{
    g_autoptr(timeline_type) timeline = open_in_editor(directory, get_json_string(expected, "map"), 1);
    const struct world *world = timeline_get_world(timeline);
    const struct appearance_path path = test_timeline_find_sprite(timeline, get_json_string(expected, "id"));
    struct explanation *explanation = explanation_create(world, &path, nullptr);
    REQUIRE(explanation);
    CHECK_STRING_EQUAL(verdict_get_name(explanation->verdict.kind), get_json_string(expected, "verdict"));
    CHECK_INT(explanation->verdict.total, get_json_integer(expected, "total"));
    CHECK_INT(explanation->verdict.visible, get_json_integer(expected, "shown"));
    const json_t *causes = json_object_get(expected, "causes");
    CHECK_INT(explanation->causes->len, json_array_size(causes));
    for (size_t i = 0; i < MIN(explanation->causes->len, json_array_size(causes)); i++)
        check_cause(explanation, &g_array_index(explanation->causes, struct cause, i), json_array_get(causes, i));
    explanation_destroy(explanation);
}

TEST(kepler_explanations_match_expected_results)
{
    const char *directory = harness_get_data_path("kepler");
    if (!directory)
        return;
    json_t *file = json_load_file(harness_get_data_path("kepler/expected/why.json"), 0, nullptr);
    const json_t *cases = json_object_get(file, "cases");
    CHECK(json_array_size(cases) > 0);
    for (size_t i = 0; i < json_array_size(cases); i++)
        check_explanation(directory, json_array_get(cases, i));
    json_decref(file);
}
