/* Tests the motion, cel cycling and drawing of objects. */
#include "engine/source/agi/interpreter/agi_screen.h"
#include "tests/source/agi/agi_fixture.h"

/* Returns object `number` after `cycles` cycles in picture 3, which has control lines. */
static struct agi_object get_object_after(const char *start, const char *keys, int number, int cycles)
{
    g_autofree char *code = g_strconcat(AGI_TEST_OBJECTS, start, nullptr);
    g_autoptr(timeline_type) timeline =
        test_agi_open_game(&(struct agi_game_spec){.entry_code = code, .picture = 3, .keys = keys});
    const struct agi_object object = test_agi_seek(timeline, cycles)->objects[number];
    CHECK(test_agi_painter_matches_interpreter(timeline));
    return object;
}

TEST(control_lines_block_ego)
{
    struct agi_object ego = get_object_after("", "2:right", 0, 100);
    CHECK_INT(ego.x, 94);
    CHECK_INT(ego.collisions, AGI_COLLISION_WALL);
    ego = get_object_after("", "2:left", 0, 100);
    CHECK_INT(ego.x, 21);
    CHECK_INT(ego.collisions, AGI_COLLISION_BARRIER);
    ego = get_object_after("ignore.blocks 0", "2:left", 0, 100);
    CHECK_INT(ego.x, 0);
    CHECK_INT(ego.collisions, AGI_COLLISION_LEFT);
    CHECK_INT(get_object_after("set.priority 0 15", "2:right", 0, 200).x, 154);
    CHECK_INT(get_object_after("", "2:right,12:right", 0, 100).x, 60);
}

TEST(horizon_block_and_objects_block_ego)
{
    struct agi_object ego = get_object_after("set.horizon 80", "2:up", 0, 100);
    CHECK_INT(ego.y, 81);
    CHECK_INT(ego.collisions, AGI_COLLISION_HORIZON);
    CHECK_INT(get_object_after("ignore.horizon 0", "2:up", 0, 100).y, 9);
    ego = get_object_after("block 60 0 90 167", "2:right", 0, 12);
    CHECK_INT(ego.x, 60);
    CHECK_INT(ego.collisions, AGI_COLLISION_BLOCK);
    ego = get_object_after("observe.objs 0; draw 1", "2:down", 0, 50);
    CHECK_INT(ego.y, 103);
    CHECK_INT(ego.collisions, AGI_COLLISION_OBJECT);
}

TEST(water_and_signal_lines_set_flags)
{
    g_autoptr(timeline_type) timeline =
        test_agi_open_game(&(struct agi_game_spec){.entry_code = AGI_TEST_OBJECTS, .picture = 3, .keys = "2:down"});
    for (int cycle = 2; cycle < 70; cycle++) {
        const struct agi_state *state = test_agi_seek(timeline, cycle);
        CHECK_INT(state->flags[F_EGO_ON_SIGNAL], state->objects[0].y == 150);
        CHECK_INT(state->flags[F_EGO_ON_WATER], state->objects[0].y == 160);
    }
    CHECK_INT(get_object_after("object.on.land 1; draw 1; assignn 30 5; set.dir 1 30", nullptr, 1, 90).y, 159);
}

TEST(move_obj_reaches_target_and_restores_player_control)
{
    g_autoptr(timeline_type) timeline = test_agi_open_game(
        &(struct agi_game_spec){.entry_code = AGI_TEST_OBJECTS "move.obj 0 60 104 2 40", .keys = "3:left"});
    /* set.view repositioned ego from row 0, so it does not move in the first cycle. */
    const struct agi_state *state = test_agi_seek(timeline, 6);
    CHECK(state->is_program_control);
    CHECK(!state->flags[40]);
    state = test_agi_seek(timeline, 7);
    CHECK(!state->is_program_control);
    CHECK(state->flags[40]);
    CHECK_INT(state->objects[0].x, 60);
    CHECK_INT(state->objects[0].y, 104);
    CHECK_INT(state->objects[0].step_size, 1);
}

TEST(follow_ego_wander_and_step_time_move_object)
{
    const struct agi_object follower = get_object_after("position 1 80 140; draw 1; follow.ego 1 5 40", nullptr, 1, 60);
    CHECK_INT(follower.x, 54);
    CHECK_INT(follower.y, 104);
    CHECK_INT(follower.motion, AGI_MOVE_NORMAL);
    const struct agi_object wanderer = get_object_after("draw 1; wander 1", nullptr, 1, 500);
    CHECK(wanderer.has_walked);
    CHECK(wanderer.x > 20);
    CHECK(wanderer.x < 95);
    CHECK_INT(get_object_after("draw 1; assignn 30 3; set.dir 1 30; step.time 1 30", nullptr, 1, 12).x, 55);
}

TEST(direction_selects_loop_and_cycling_advances_cel)
{
    CHECK_INT(get_object_after("", "2:up", 0, 3).loop, 3);
    CHECK_INT(get_object_after("", "2:down-left", 0, 3).loop, 1);
    CHECK_INT(get_object_after("fix.loop 0", "2:up", 0, 3).loop, 0);
    CHECK_INT(get_object_after("", nullptr, 0, 4).cel, 1);
    CHECK_INT(get_object_after("reverse.cycle 0", nullptr, 0, 1).cel, 2);
    CHECK_INT(get_object_after("end.of.loop 0 40", nullptr, 0, 1).cel, 0);
    CHECK_INT(get_object_after("end.of.loop 0 40", nullptr, 0, 10).cel, 2);
    CHECK_INT(get_object_after("set.cel 0 2; reverse.loop 0 40", nullptr, 0, 10).cel, 0);
}

TEST(add_to_pic_draws_cel_and_control_margin)
{
    g_autoptr(timeline_type) timeline =
        test_agi_open_game(&(struct agi_game_spec){.entry_code = "add.to.pic 1 1 0 200 99 0 1"});
    test_agi_seek(timeline, 1);
    const struct agi_planes *planes = agi_screen_get_planes(test_agi_get_interpreter(timeline), AGI_PASS_UPDATING);
    CHECK_INT(planes->visual[90 * AGI_WIDTH + 159], 14);
    CHECK_INT(planes->priority[95 * AGI_WIDTH + 156], 9);
    CHECK_INT(planes->priority[96 * AGI_WIDTH + 156], 1);
    CHECK_INT(planes->priority[97 * AGI_WIDTH + 156], 9);
    CHECK_INT(planes->priority[97 * AGI_WIDTH + 154], 1);
    CHECK(test_agi_painter_matches_interpreter(timeline));
}

TEST(occlusion_map_matches_ego_hidden_flag)
{
    g_autoptr(timeline_type) timeline = test_agi_open_game(
        &(struct agi_game_spec){.entry_code = AGI_TEST_OBJECTS, .picture = 2, .keys = "2:down,30:up-right,60:left"});
    struct arena *arena = arena_create();
    test_agi_seek(timeline, 1);
    const struct mask occluded_positions = agi_compute_occlusion_map(test_agi_get_interpreter(timeline), arena);
    CHECK_INT(mask_count_bits(&occluded_positions), (31 - 5) * (41 - 9));
    for (int cycle = 1; cycle < 120; cycle++) {
        const struct agi_state *state = test_agi_seek(timeline, cycle);
        CHECK_INT(mask_test_bit(&occluded_positions, state->objects[0].x, state->objects[0].y),
                  state->flags[F_EGO_HIDDEN]);
    }
    arena_destroy(arena);
}

/* Generates logic that runs a few random commands on three objects in each cycle. */
static char *generate_random_logic(GRand *rng)
{
    static const char *const COMMANDS[] = {"draw O",
                                           "draw O",
                                           "erase O",
                                           "stop.update O",
                                           "start.update O",
                                           "force.update O",
                                           "set.priority O P",
                                           "release.priority O",
                                           "position O X Y",
                                           "reposition.to O X Y",
                                           "move.obj O X Y 2 40",
                                           "wander O",
                                           "end.of.loop O 41",
                                           "ignore.objs O",
                                           "set.loop O O",
                                           "add.to.pic 1 O 0 X Y P 2",
                                           "set.pri.base X",
                                           "load.view P",
                                           "overlay.pic 255"};
    GString *code = g_string_new("increment 30;");
    for (int i = 0; i < 80; i++) {
        g_string_append_printf(code, " if equaln 30 %d { ", g_rand_int_range(rng, 1, 40));
        for (const char *cursor = COMMANDS[g_rand_int_range(rng, 0, G_N_ELEMENTS(COMMANDS))]; *cursor; cursor++)
            if (g_ascii_isupper(*cursor))
                g_string_append_printf(code, "%d",
                                       *cursor == 'O'   ? g_rand_int_range(rng, 0, 3)
                                       : *cursor == 'P' ? g_rand_int_range(rng, 0, 16)
                                                        : g_rand_int_range(rng, 35, 60) + (*cursor == 'Y' ? 55 : 0));
            else
                g_string_append_c(code, *cursor);
        g_string_append(code, " }");
    }
    return g_string_free(code, FALSE);
}

TEST(painter_matches_interpreter_for_random_logic)
{
    for (guint32 seed = 0; seed < 8; seed++) {
        g_autoptr(GRand) rng = g_rand_new_with_seed(seed);
        g_autofree char *logic = generate_random_logic(rng);
        g_autoptr(timeline_type) timeline =
            test_agi_open_game(&(struct agi_game_spec){.entry_code = AGI_TEST_OBJECTS "animate.obj 2; set.view 2 1",
                                                       .cycle_code = logic,
                                                       .picture = 2,
                                                       .is_version_3 = seed % 2});
        for (int iteration = 0; iteration < 90; iteration++) {
            test_agi_seek(timeline, iteration < 70 ? iteration : g_rand_int_range(rng, 0, 70));
            REQUIRE(test_agi_painter_matches_interpreter(timeline));
        }
    }
}
