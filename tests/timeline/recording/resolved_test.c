/* Resolved frames of worlds that use what maps and rounds seldom do. */
#include "engine/base/document/document.h"
#include "engine/source/resolved/id_list.h"
#include "engine/timeline/recording/recorder.h"
#include "engine/timeline/recording/verify.h"
#include "tests/source/scene/feed/session_fixture.h"

#include <stdlib.h>
#include <string.h>

/* Records the source at `path` as resolved frames, and returns the recording's path. */
static const char *record_resolved(const char *path, struct source_traits traits)
{
    const struct source_options options = {.context.vfs = vfs_create()};
    g_autoptr(timeline_type) timeline = test_timeline_open(path, &options);
    const char *output = harness_get_temp_path("r.session");
    timeline_get_source(timeline)->world.traits = traits;
    REQUIRE(timeline_undo_edits(timeline, 0, nullptr)); /* copies the traits to the edited world */
    struct recorder *recorder = recorder_create(output, true, timeline, &options, nullptr);
    vfs_unref(options.context.vfs);
    REQUIRE(recorder);
    test_timeline_seek(timeline, timeline_get_frame_count(timeline) - 1);
    CHECK(recorder_sync(recorder, nullptr));
    CHECK(recorder_close(recorder, nullptr));
    return output;
}

static void check_resolved_pictures(const char *name)
{
    const char *path = harness_get_source_path(name);
    g_autoptr(timeline_type) recorded = test_timeline_open(record_resolved(path, ROUND_TRAITS), nullptr);
    g_autoptr(timeline_type) original = test_timeline_open(path, nullptr);
    CHECK_INT(timeline_get_frame_count(recorded), timeline_get_frame_count(original));
    for (int frame = timeline_get_frame_count(original); frame-- > 0;) {
        test_timeline_seek(original, frame);
        test_timeline_seek(recorded, frame);
        struct surface expected = test_frame_paint(original), actual = test_frame_paint(recorded);
        CHECK(test_surfaces_equal(&actual, &expected));
        surface_destroy(&expected);
        surface_destroy(&actual);
    }
    struct verification_result result;
    REQUIRE(verify_recording(recorded, nullptr, nullptr, &result, nullptr));
    CHECK_STRING_EQUAL(result.mismatch_messages ? result.mismatch_messages[0] : "", "");
    g_strfreev(result.mismatch_messages);
}

TEST(resolved_frames_draw_animations_flicks_and_glides_as_source_does)
{
    check_resolved_pictures("tests/compatibility/v1/motion.yaml");
}

TEST(resolved_frames_draw_filters_and_particles_as_source_does)
{
    check_resolved_pictures("tests/compatibility/v1/effects.recording.session");
}

TEST(resolved_frames_preserve_viewer_settings_and_newer_vars)
{
    static const char *const names[] = {"blackness-order", "border-geometry", "diagonal-turns",      "filter-animation",
                                        "gradient-space",  "infrared",        "movement-and-anchor", "style-sheet",
                                        "tiled-states",    "viewer-offsets"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_strdup_printf("tests/cases/rules/%s.yaml", names[i]);
        check_resolved_pictures(path);
    }
}

TEST(invalid_resolved_line_is_rejected_with_its_location)
{
    static const struct {
        const char *line, *expected;
    } cases[] = {
        {"{'appearance': {'icon': 0}}", ":2:25: expected the index of an earlier `icon` line"},
        {"{'appearance': {'blend_mode': 9}}", ":2:31: blend_mode must be a number from 0 to 5"},
        {"{'world': {'traits': ['x']}}", ":2:23: `traits` has an unknown name"},
        {"{'world': {'traits': 1}}", ":2:11: `traits` must be a list of names"},
        {"{'template': {}}", ":2:14: appearance is missing"},
        {"{'xz': 'AAAA'}", ":2:8: the compressed lines are corrupt"},
        {"{'frame': 0, 'digest': '', 'parts': ''}", "frame 0 of the recording has no `view` line"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            g_strdup_printf("{'spritescope': 1, 'recording': 2, 'resolved': 'x'}\n%s\n", cases[i].line);
        g_autoptr(GError) error = nullptr;
        REQUIRE(!timeline_open(test_session_write_file("s.session", text), &(struct source_options){}, &error));
        CHECK_REGEX(error->message, cases[i].expected);
    }
}

TEST(a_recording_restores_traits_of_neither_a_map_nor_a_round)
{
    const struct source_traits expected = {
        .records_resolved_frames = true, .has_spatial_index = true, .has_draw_passes = true};
    const char *path = harness_get_source_path("tests/compatibility/v1/motion.yaml");
    g_autoptr(timeline_type) recorded = test_timeline_open(record_resolved(path, expected), nullptr);
#define CHECK_TRAIT(name) CHECK_INT(timeline_get_world(recorded)->traits.name, expected.name);
    SOURCE_TRAITS(CHECK_TRAIT)
#undef CHECK_TRAIT
}

static void append_difference(struct id_list_history *history, const GArray *previous, const GArray *ids)
{
    json_auto_t *difference = id_list_encode(previous, ids);
    char *text = json_dumps(difference, 0);
    struct arena *arena = arena_create();
    CHECK(id_list_history_append(
        history, document_parse_json(arena, text, strlen(text), (struct source_location){}, nullptr), nullptr));
    arena_destroy(arena);
    free(text);
}

TEST(id_lists_are_restored_in_any_order_of_frames)
{
    enum { FRAME_COUNT = 300 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    struct id_list_history *history = id_list_history_create();
    g_ptr_array_add(lists, g_array_new(FALSE, FALSE, sizeof(atom_id)));
    for (guint frame = 0; frame < FRAME_COUNT; frame++) {
        GArray *ids = g_array_copy(lists->pdata[frame]);
        const atom_id id = (atom_id)g_rand_int_range(random, 0, 500);
        g_array_insert_val(ids, (guint)g_rand_int_range(random, 0, (int)ids->len + 1), id);
        if (frame % 3 == 2)
            g_array_remove_index(ids, (guint)g_rand_int_range(random, 0, (int)ids->len));
        append_difference(history, lists->pdata[frame], ids);
        g_ptr_array_add(lists, ids);
    }
    for (int i = 0; i < FRAME_COUNT; i++) {
        const int frame = g_rand_int_range(random, 0, FRAME_COUNT);
        const GArray *expected = lists->pdata[frame + 1], *ids = id_list_history_get(history, frame);
        REQUIRE(ids->len == expected->len);
        CHECK_INT(memcmp(ids->data, expected->data, ids->len * sizeof(atom_id)), 0);
    }
    id_list_history_destroy(history);
}
