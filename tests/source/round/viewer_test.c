/* Tests what is visible in a round to a player, a mob or the free camera. */
#include "engine/render_list/sight/sight.h"
#include "tests/source/round/round_fixture.h"

#define ANN "43" ROUND_APPEARANCE(3, 0x408100, 0, "Ann", "red") "f:4 d:0x1000006 w:0 1e "
#define RAT "03" ROUND_APPEARANCE(4, 0x100, 0, "rat", "red") "d:0x1000016 "
#define BAG "03" ROUND_APPEARANCE(5, 0x100, 0, "bag", "white") "d:0x3000001 "
#define PEN "03" ROUND_APPEARANCE(6, 0x100, 0, "pen", "white") "d:0x2000001 "
#define BUTTON "01 d:0x1000007 d:0x500 w:0 s'button s'5,3 i'art.dmi s'white "
#define CLIENT_IMAGE "03" ROUND_APPEARANCE(8, 0x100, 0, "mark", "blue") "d:0x1000000 "
#define TEST_ATOMS                                                                                \
    "04 ( 01 02 " ANN RAT "00 ) 03 ( 01 03 " BAG PEN BUTTON "00 ) 05 ( 01 01 " CLIENT_IMAGE "00 " \
    ") "
#define ANN_JOINS "09 ( w:1 2d s'ann s'Ann d:0x3000001 05 03 00 01 d:0x2000003 00 01 d:0xd000001 ) "
#define BOB_JOINS "09 ( w:2 05 s'bob s'Bob d:0x3000001 ) "

/* Ann's mob is at 2,2 on level 1 and contains a bag, which contains a pen. A rat is on level 2.
 * Ann's screen has a button, and only her client has an image on tile 1,1. Both players join in
 * frame 1. */
#define STATION TEST_ROUND_FLOORS TEST_ATOMS "00 ( f:10 ) " ANN_JOINS BOB_JOINS

#define GRAY "03" ROUND_APPEARANCE(9, 0x144100, 0, "light", "white") "14 w:15 80 80 80 ff d:0x1000007 "
#define DARK "03" ROUND_APPEARANCE(a, 0x144100, 0, "dark", "white") "14 w:15 00 00 00 ff d:0x1000002 "
#define GLOW "03" ROUND_APPEARANCE(b, 0x40100, 0, "glow", "white") "w:13 d:0x1000002 "

/* A gray light on tile 3,2, and a glow on the unlit tile 3,1. */
#define LIGHTS "03 ( 04 03 " GRAY DARK GLOW "00 ) "

static struct timeline *open_at_frame(const char *script, const struct source_options *options, int frame)
{
    struct timeline *timeline = test_timeline_open(test_round_write_binary(script), options);
    test_timeline_seek(timeline, frame);
    return timeline;
}

TEST(default_viewer_is_first_player_with_screen_objects)
{
    struct timeline *timeline = open_at_frame(STATION, nullptr, 1);
    const struct settings *settings = &timeline_get_world(timeline)->settings;
    CHECK_INT(timeline_get_source(timeline)->initial_frame, 1);
    CHECK_INT(settings->screen.width, 160);
    CHECK_INT(settings->screen.height, 96);
    CHECK_INT(settings->viewer.see_invisible, 30);
    CHECK_INT(test_frame_get_pixel(timeline, 80, 48), RED);
    CHECK_INT(test_frame_get_pixel(timeline, 150, 10), COLOR_WHITE);
    CHECK_INT(test_round_get_tile_color(timeline, 1, 1), BLUE);
    CHECK_REGEX(test_frame_format_explanation(timeline, "pen"), "^hidden.*absent");
    CHECK_REGEX(test_frame_format_explanation(timeline, "rat"), "^hidden.*absent");
    CHECK_REGEX(test_frame_format_explanation(timeline, "floor@5,2"), "^hidden.*out-of-sight");
    timeline_destroy(timeline);
}

TEST(screen_objects_and_images_are_per_client)
{
    struct timeline *timeline = open_at_frame(STATION, &(struct source_options){.round.viewer = "BOB"}, 1);
    CHECK_REGEX(test_frame_format_explanation(timeline, "mark"), "^hidden.*other-viewer");
    const struct appearance_path mark = test_timeline_find_sprite(timeline, "mark");
    CHECK_INT(world_get_origin(timeline_get_world(timeline), &mark, VAR_SHOWN).kind, ORIGIN_FILE);
    CHECK_REGEX(test_frame_format_explanation(timeline, "button"), "^hidden.*absent");
    CHECK_STRING_EQUAL(round_get_player_key(timeline_get_source(timeline), 1), "Bob");
    CHECK(!round_get_player_key(timeline_get_source(timeline), 2));
    timeline_destroy(timeline);
}

TEST(seek_back_restores_client_screen)
{
    struct timeline *timeline = open_at_frame(STATION "00 ( f:11 ) 09 ( w:1 20 01 d:0x2000003 00 00 00 ) "
                                                      "00 ( f:12 ) 09 ( w:1 02 )",
                                              nullptr, 3);
    CHECK(!settings_has_eye(&timeline_get_world(timeline)->settings));
    test_timeline_seek(timeline, 2);
    CHECK_REGEX(test_frame_format_explanation(timeline, "button"), "^hidden");
    test_timeline_seek(timeline, 1);
    CHECK_REGEX(test_frame_format_explanation(timeline, "button"), "^visible");
    timeline_destroy(timeline);
}

static void query_unfiltered_roots(void *context, struct rect area, [[maybe_unused]] unsigned filter, GArray *roots)
{
    const struct source *source = context;
    source->world.ops->query_roots(context, area, 0, roots);
}

/* Returns the number of blocked tiles. */
static int check_blockers(const struct world *world)
{
    struct world_ops ops = *world->ops;
    struct world unoptimized_world = *world;
    ops.query_roots = query_unfiltered_roots;
    unoptimized_world.ops = &ops;
    const struct rect area = settings_get_screen_box(&world->settings);
    struct render_list *actual = render_list_create(world, area, NO_ATOM, nullptr);
    struct render_list *expected = render_list_create(&unoptimized_world, area, NO_ATOM, nullptr);
    REQUIRE(actual);
    REQUIRE(expected);
    REQUIRE(actual->sight);
    int count = 0;
    for (int64_t i = 0; i < rect_get_area(expected->sight->grid.box); i++) {
        CHECK_INT(actual->sight->grid.tiles[i].blocker, expected->sight->grid.tiles[i].blocker);
        count += actual->sight->grid.tiles[i].blocker != NO_ATOM;
    }
    render_list_destroy(expected);
    render_list_destroy(actual);
    return count;
}

/* A door on 3,2, and a crate on 5,3, outside the view, whose step offset moves it two tiles into
 * the view. */
#define DOOR "03" ROUND_APPEARANCE(c, 0x108, 0, "door", "white") "d:0x1000007 "
#define CRATE "0b" ROUND_APPEARANCE(d, 0x108, 0, "crate", "white") "d:0x100000e w:0xc000 w:0 "

TEST(sight_query_finds_same_blockers_as_full_query)
{
    struct timeline *timeline = open_at_frame(STATION "03 ( 04 02 " DOOR CRATE "00 ) ", nullptr, 1);
    CHECK_INT(check_blockers(timeline_get_world(timeline)), 2);
    test_timeline_apply_edit(timeline, "floor@1,1.opacity=1");
    CHECK_INT(check_blockers(timeline_get_world(timeline)), 3);
    test_timeline_apply_edit(timeline, "door.opacity=0");
    CHECK_INT(check_blockers(timeline_get_world(timeline)), 2);
    timeline_destroy(timeline);
}

TEST(set_viewer_moves_camera_without_reload)
{
    struct timeline *timeline = open_at_frame(STATION, nullptr, 1);
    struct source *source = timeline_get_source(timeline);
    const struct settings *settings = &source->world.settings;
    CHECK(round_set_viewer(source, &(struct source_options){.round.viewer = "rat"}, nullptr));
    CHECK_INT(source->level, 2);
    CHECK_INT(settings->viewer.eye.tile[0], 3);
    CHECK_INT(source->world.frame, 1);
    CHECK(round_set_viewer(source, &(struct source_options){.view.around.is_set = true, .view.around.tile = {1, 1}},
                           nullptr));
    CHECK_INT(source->level, 1);
    CHECK_INT(settings->screen.width, 32);
    CHECK(!settings_has_eye(settings));
    CHECK(round_set_viewer(
        source, &(struct source_options){.view.level = 2, .view.eye.is_set = true, .view.eye.tile = {4, 1}}, nullptr));
    CHECK(!round_set_viewer(source, &(struct source_options){.round.viewer = "nobody"}, nullptr));
    CHECK_INT(source->level, 2);
    CHECK_INT(settings->viewer.eye.tile[0], 4);
    CHECK(round_set_viewer(source, &(struct source_options){}, nullptr));
    CHECK_INT(settings->viewer.eye.self, 0x3000001);
    timeline_destroy(timeline);
}

TEST(viewer_can_be_mob_spawned_later)
{
    struct timeline *timeline = open_at_frame(
        STATION "00 ( f:20 ) 04 ( 03 01 03" ROUND_APPEARANCE(9, 0x100, 0, "Cat", "red") "d:0x100000f 00 )",
        &(struct source_options){.round.viewer = "cat"}, 2);
    CHECK_INT(timeline_get_source(timeline)->initial_frame, 2);
    CHECK_INT(timeline_get_source(timeline)->level, 2);
    CHECK_INT(timeline_get_world(timeline)->settings.viewer.eye.self, 0x3000003);
    timeline_destroy(timeline);
}

TEST(invalid_source_options_are_rejected)
{
    const char *path = test_round_write_binary(STATION);
    CHECK_REGEX(test_timeline_get_open_error(path, &(struct source_options){.round.viewer = "eve"}), "'eve'.*Ann, Bob");
    CHECK_REGEX(test_timeline_get_open_error(path, &(struct source_options){.view.level = 3}), "no level 3");
    CHECK_REGEX(test_timeline_get_open_error(path, &(struct source_options){.view.around.is_set = true}),
                "no tile 0,0");
    CHECK_REGEX(test_timeline_get_open_error(path, &(struct source_options){.round.icons = path}), "not a directory");
}

TEST(name_lookup_prefers_nearby_atoms)
{
    struct timeline *timeline = open_at_frame(STATION, nullptr, 1);
    CHECK_STRING_EQUAL(test_round_find_id(timeline, "ANN"), "0x03000001");
    CHECK_STRING_EQUAL(test_round_find_id(timeline, "0x1000000:image1"), "0x0d000001");
    CHECK_STRING_EQUAL(test_round_find_id(timeline, "@1,1"), "0x01000000");
    CHECK_STRING_EQUAL(test_round_find_id(timeline, "master15"), "master15");
    CHECK_REGEX(test_round_find_id(timeline, "floor"), "matches 12 sprites");
    CHECK_REGEX(test_round_find_id(timeline, "buton"), "did you mean 'button'");
    timeline_destroy(timeline);
}

TEST(note_lists_containers_of_atom)
{
    struct timeline *timeline = open_at_frame(STATION, nullptr, 1);
    const struct world *world = timeline_get_world(timeline);
    g_autoptr(GArray) notes = g_array_new(FALSE, FALSE, sizeof(struct source_note));
    world->ops->get_notes(world->context, 0x2000002, notes);
    REQUIRE(notes->len == 1);
    CHECK_REGEX(g_array_index(notes, struct source_note, 0).text, "inside bag .* inside Ann .* 2,2 of level 1");
    timeline_destroy(timeline);
}

TEST(camera_follows_gliding_mob)
{
    struct timeline *timeline = open_at_frame(STATION "00 ( f:20 ) 04 ( 01 01 02 d:0x1000007 00 ) "
                                                      "00 ( f:21 ) 00 ( f:24 )",
                                              nullptr, 1);
    const int start = timeline_get_world(timeline)->settings.screen.camera[0];
    const int expected_offsets[] = {0, 8, 32};
    for (int i = 2; i >= 0; i--) {
        test_timeline_seek(timeline, 2 + i);
        CHECK_INT(timeline_get_world(timeline)->settings.screen.camera[0], start + expected_offsets[i]);
        CHECK_INT(test_frame_get_pixel(timeline, 64, 48), RED);
        CHECK_INT(test_frame_get_pixel(timeline, 95, 48), RED);
    }
    timeline_destroy(timeline);
}

TEST(tiles_remain_in_sight_until_glide_ends)
{
    struct timeline *timeline = open_at_frame(STATION "00 ( f:20 ) 04 ( 01 01 02 d:0x1000007 00 ) 00 ( f:40 ) "
                                                      "04 ( 01 01 02 d:0x1000008 00 ) 00 ( f:60 )",
                                              nullptr, 3);
    CHECK_INT(test_round_get_tile_color(timeline, 1, 2), GREEN);
    test_timeline_seek(timeline, 4);
    CHECK_REGEX(test_frame_format_explanation(timeline, "floor@1,2"), "out-of-sight");
    timeline_destroy(timeline);
}

TEST(animation_interpolates_to_recorded_appearance)
{
    struct timeline *timeline = open_at_frame(
        STATION "00 ( f:20 ) 07 ( d:0x3000002 d:4 00 w:1 01" ROUND_APPEARANCE(
            9, 0x10100, 0, "rat", "red") "w:20 w:0 f:10 00 00 ) 04 ( 02 01 01 d:9 00 ) 00 ( f:25 ) 00 ( f:40 )",
        nullptr, 4);
    CHECK_STRING_EQUAL(test_round_format_var(timeline, "rat", VAR_PIXEL_X), "20");
    const struct appearance_path rat = test_timeline_find_sprite(timeline, "rat");
    CHECK_INT(world_get_origin(timeline_get_world(timeline), &rat, VAR_PIXEL_X).frame, 2);
    CHECK_INT(world_get_origin(timeline_get_world(timeline), &rat, VAR_ICON_STATE).frame, 0);
    CHECK_INT(world_get_origin(timeline_get_world(timeline), &rat, VAR_ALPHA).kind, ORIGIN_DEFAULT);
    test_timeline_seek(timeline, 3);
    CHECK_STRING_EQUAL(test_round_format_var(timeline, "rat", VAR_PIXEL_X), "10");
    timeline_destroy(timeline);
}

TEST(last_arrived_atom_wins_tie_after_seek_back)
{
    struct timeline *timeline = open_at_frame(STATION "00 ( f:20 ) 03 ( 02 01 02 d:0x1000001 00 ) "
                                                      "03 ( 01 01 02 d:0x1000001 00 ) "
                                                      "00 ( f:30 ) 03 ( 02 01 02 d:0 00 )",
                                              nullptr, 3);
    test_timeline_seek(timeline, 2);
    CHECK_REGEX(test_frame_format_explanation(timeline, "pen"), "covered by 0x02000001 rule tie");
    timeline_destroy(timeline);
}

TEST(distant_atom_offset_onto_screen_is_drawn)
{
    struct timeline *timeline = open_at_frame(
        TEST_ROUND_FLOORS "03 ( 01 01 03" ROUND_APPEARANCE(3, 0x10100, 0, "far", "red") "w:-128 w:0 d:0x1000004 00 )",
        &(struct source_options){.view.level = 1, .view.around.is_set = true, .view.around.tile = {1, 1}}, 0);
    CHECK_INT(test_frame_get_pixel(timeline, 5, 5), RED);
    timeline_destroy(timeline);
}

TEST(synthetic_plane_masters_apply_lighting)
{
    struct timeline *timeline = open_at_frame(STATION LIGHTS, &(struct source_options){.view.level = 1}, 1);
    CHECK_INT(test_round_get_tile_color(timeline, 3, 2), 0xff008000);
    CHECK_INT(test_round_get_tile_color(timeline, 3, 1), GREEN);
    timeline_destroy(timeline);
}

TEST(recorded_plane_masters_get_render_targets_from_table)
{
    static const char script[] = STATION LIGHTS "03 ( 07 02 01 d:0x100000c d:0x40400 w:128 s'CENTER 00 00 w:13 "
                                                "01 d:0x100000d d:0x24040400 w:128 s'CENTER 00 00 w:15 "
                                                "01 d:0x1000001 07 00 f:0 f:0 00 '*EMISSIVE_PLANE 00 ) "
                                                "09 ( w:1 20 00 02 d:0x2000007 d:0x2000008 00 00 )";
    struct timeline *timeline = open_at_frame(script, nullptr, 1);
    CHECK_STRING_EQUAL(test_timeline_get_atom(timeline, "0x2000007").appearance->render_target, "*EMISSIVE_PLANE");
    CHECK_INT(test_round_get_tile_color(timeline, 3, 2), 0xff008000);
    CHECK_INT(test_round_get_tile_color(timeline, 3, 1), GREEN);
    timeline_destroy(timeline);
    const char *masters_path = harness_write_file("own.yaml", "masters:\n- {plane: 13, render_target: '*x'}\n", -1);
    timeline = open_at_frame(script, &(struct source_options){.round.masters = masters_path}, 1);
    CHECK_INT(test_round_get_tile_color(timeline, 3, 1), COLOR_BLACK);
    timeline_destroy(timeline);
}

TEST(invalid_masters_file_error_reports_location)
{
    static const char *const cases[][2] = {
        {"", "expected `masters:`"},
        {"masters:\n- {name: a}", ":2:3: .*`plane`"},
        {"masters:\n- {plane: 1, render_targt: a}", ":2:14: .*did you mean 'render_target'"},
        {"masters:\n- {plane: 1}\n- {plane: 1}", ":3:3: plane 1 already"},
    };
    const char *path = test_round_write_binary(STATION);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct source_options options = {.round.masters = harness_write_file("m.yaml", cases[i][0], -1)};
        CHECK_REGEX(test_timeline_get_open_error(path, &options), cases[i][1]);
    }
}
