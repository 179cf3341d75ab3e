/* Compares a real round with the output of an independent parser. */
#include "engine/source/round/round_private.h"
#include "tests/source/round/round_fixture.h"

#include <jansson.h>

static json_int_t get_json_integer(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static const char *get_json_string(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static void check_counts(const struct demo *demo, const json_t *snapshot)
{
    static const char *const kind_names[DEMO_KIND_COUNT] = {
        [REF_TURF] = "turf", [REF_OBJ] = "obj", [REF_MOB] = "mob", [REF_IMAGE] = "image"};
    for (uint32_t kind = 0; kind < DEMO_KIND_COUNT; kind++) {
        int existing_count = 0, on_turf_count = 0;
        for (uint32_t index = 0; index < demo->index_ends[kind]; index++) {
            const struct demo_atom_state *state = demo_get_state(demo, ref_make(kind, index));
            existing_count += state->appearance != NO_APPEARANCE;
            on_turf_count += state->appearance && ref_get_kind(state->loc) == REF_TURF;
        }
        if (kind_names[kind])
            CHECK_INT(existing_count, get_json_integer(json_object_get(snapshot, "counts"), kind_names[kind]));
        if (kind == REF_OBJ || kind == REF_MOB)
            CHECK_INT(on_turf_count,
                      get_json_integer(json_object_get(snapshot, "directly_on_a_turf"), kind_names[kind]));
    }
}

static void check_location(const struct demo *demo, atom_id ref, const json_t *sample)
{
    const struct demo_atom_state *state = demo_get_state(demo, ref);
    const struct demo_tile tile = demo_turf_to_tile(demo, ref_get_kind(ref) == REF_TURF ? ref : state->loc);
    const int coordinates[] = {tile.x, tile.y, tile.z};
    CHECK_INT(state->loc, atom_name_parse_ref(get_json_string(sample, "loc")));
    for (size_t i = 0; i < G_N_ELEMENTS(coordinates); i++)
        CHECK_INT(coordinates[i], json_integer_value(json_array_get(json_object_get(sample, "xyz"), i)));
    CHECK_INT(demo_get_vis_contents(demo, state).count, get_json_integer(sample, "vis_contents"));
}

static void check_sample(const struct timeline *timeline, const struct demo *demo, const json_t *sample)
{
    const atom_id ref = atom_name_parse_ref(get_json_string(sample, "ref"));
    const struct appearance_record *record = demo_get_appearance(demo, demo_get_state(demo, ref)->appearance);
    const struct appearance *appearance = test_timeline_get_atom(timeline, get_json_string(sample, "ref")).appearance;
    check_location(demo, ref, sample);
    CHECK_STRING_EQUAL(appearance->name ? appearance->name : "", get_json_string(sample, "name"));
    CHECK_STRING_EQUAL(record->icon && record->icon->path ? icon_get_name(appearance->icon) : "",
                       get_json_string(sample, "icon"));
    CHECK_INT(record->icon ? record->icon->id : 0, get_json_integer(sample, "icon_id"));
    CHECK_STRING_EQUAL(appearance->icon_state ? appearance->icon_state : "", get_json_string(sample, "icon_state"));
    CHECK_INT(record->dir, get_json_integer(sample, "dir"));
    CHECK(appearance->layer == json_number_value(json_object_get(sample, "layer")));
    CHECK_INT(appearance->plane, get_json_integer(sample, "plane"));
    CHECK_INT(appearance->overlays ? appearance->overlays->count : 0, get_json_integer(sample, "overlays"));
    CHECK_INT(appearance->underlays ? appearance->underlays->count : 0, get_json_integer(sample, "underlays"));
    CHECK_INT(record->depth, get_json_integer(sample, "overlay_depth"));
}

static void check_snapshot(struct timeline *timeline, const json_t *snapshot)
{
    const struct round *round = (const struct round *)timeline_get_source(timeline);
    const json_t *samples = json_object_get(snapshot, "samples");
    const char *mob = json_string_value(json_array_get(json_object_get(snapshot, "player_mob"), 0));
    test_timeline_seek(timeline, timeline_get_frame_at_time(timeline, (double)get_json_integer(snapshot, "time_ds")));
    check_counts(round->demo, snapshot);
    CHECK_INT(round->client.mob, mob ? atom_name_parse_ref(mob) : 0);
    CHECK(json_array_size(samples) > 0);
    for (size_t i = 0; i < json_array_size(samples); i++)
        check_sample(timeline, round->demo, json_array_get(samples, i));
}

static void check_file(const struct demo *demo, const json_t *file)
{
    CHECK_INT(demo_get_frame_count(demo), get_json_integer(file, "frames"));
    CHECK_INT(demo->appearances->len - 1, get_json_integer(file, "appearance_definitions"));
    CHECK_INT(demo->animate_calls->len - 1, get_json_integer(file, "animations"));
    CHECK(demo_get_time(demo, demo_get_frame_count(demo) - 1) ==
          json_number_value(json_object_get(file, "duration_ds")));
}

TEST(sample_round_matches_reference_parser)
{
    const char *path = harness_get_data_path("round/round.demo.xz");
    if (!path)
        return;
    json_t *expected = json_load_file(harness_get_data_path("round/expected.json"), 0, nullptr);
    struct timeline *timeline =
        test_timeline_open(path, &(struct source_options){.round.icons = harness_get_data_path("round/art")});
    check_file(((const struct round *)timeline_get_source(timeline))->demo, json_object_get(expected, "file"));
    static const size_t order[] = {2, 0, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
        check_snapshot(timeline, json_array_get(json_object_get(expected, "snapshots"), order[i]));
    test_timeline_seek(timeline, timeline_get_source(timeline)->initial_frame);
    CHECK_REGEX(test_frame_format_explanation(timeline, "0x0300011d"), "^visible");
    const struct appearance_path overlay_path = test_timeline_find_sprite(timeline, "0x0300011d:overlay1");
    CHECK_INT(world_get_origin(timeline_get_world(timeline), &overlay_path, VAR_ICON).kind, ORIGIN_EVENT);
    timeline_destroy(timeline);
    json_decref(expected);
}

TEST(sample_round_fire_alarm_glow_lights_its_alarm)
{
    const char *path = harness_get_data_path("round/round.demo.xz");
    if (!path)
        return;
    g_autoptr(timeline_type) timeline =
        test_timeline_open(path, &(struct source_options){.round.icons = harness_get_data_path("round/art")});
    test_timeline_seek(timeline, 400);
    g_autoptr(explanation_type) explanation = test_frame_explain(timeline, "0x02002416");
    CHECK_INT(explanation->verdict.kind, VERDICT_VISIBLE);
    REQUIRE(explanation->notes->len > 0);
    const struct note *note = &g_array_index(explanation->notes, struct note, 0);
    CHECK_INT(note->kind, NOTE_MASK);
    CHECK_INT(note->brightness_sign, 1);
    REQUIRE(note->related_count == 1);
    CHECK_STRING_EQUAL(explanation->composed->list->sprites[note->related[0]].appearance->name, "fire alarm");
}
