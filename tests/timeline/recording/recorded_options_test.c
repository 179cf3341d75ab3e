#include "engine/base/document/document.h"
#include "engine/timeline/recording/recorded_options.h"
#include "tests/support/harness.h"

#include <string.h>

/* Every key that a recording writes. These are part of the file format. */
static const char ALL_OPTIONS[] =
    "{\"map\": \"box\", \"define\": [\"A\", \"B=2\"], \"level\": 2, \"around_x\": 0, "
    "\"around_y\": -4, \"around_radius\": 0, \"editor\": true, \"areas\": true, \"eye_x\": 5, "
    "\"eye_y\": 6, \"viewer\": \"bob\", \"seed\": 0, \"room\": 7, \"picture\": 0, "
    "\"byond_rules\": true}";

static struct source_options decode_all_options(struct arena *arena)
{
    const struct document_value *map = document_parse_json(arena, ALL_OPTIONS, strlen(ALL_OPTIONS),
                                                           (struct source_location){"options", 1, 1}, nullptr);
    struct source_options options = {};
    REQUIRE(map);
    REQUIRE(recorded_options_decode(arena, map, &options, nullptr));
    return options;
}

TEST(recorded_options_round_trip_without_paths_or_input)
{
    g_autoptr(arena_type) arena = arena_create();
    struct source_options options = decode_all_options(arena);
    options.map.project = "/home/user/game.dme";
    options.keys = "1:enter";
    struct redactor *redactor = redactor_create(".");
    json_auto_t *encoded = recorded_options_encode(&options, redactor);
    json_auto_t *expected = json_loads(ALL_OPTIONS, 0, nullptr);
    redactor_destroy(redactor);
    CHECK(json_equal(encoded, expected));
}

TEST(only_changed_options_that_select_atoms_conflict_with_recording)
{
    static const struct {
        struct source_options options;
        const char *expected_conflict;
    } cases[] = {
        {{.view.level = 2}, ""},
        {{.view.level = 1}, "level"},
        {{.view.around = {true, {0, -4}, 0}}, ""},
        {{.view.around = {true, {0, -4}, 1}}, "around"},
        {{.view.eye = {true, {1, 1}, 0}}, ""},
        {{.round.viewer = "bob"}, ""},
        {{.round.viewer = "eve"}, "viewer"},
        {{.seed = {true, 1}}, "seed"},
    };
    g_autoptr(arena_type) arena = arena_create();
    const struct source_options recorded = decode_all_options(arena);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *conflict = recorded_options_find_conflict(&recorded, &cases[i].options);
        CHECK_STRING_EQUAL(conflict ? conflict : "", cases[i].expected_conflict);
    }
}
