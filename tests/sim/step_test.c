#include "tests/support/harness.h"
#include "tests/support/test_timeline.h"

/* A 64 by 64 screen, and an 8 by 8 icon. */
#define SCENE_HEADER "screen: {width: 64, height: 64}\nicons: {dot: {size: [8, 8], fill: red}}\n"
#define BALL_SCENE(vars) SCENE_HEADER "atoms: [{id: ball, icon: dot, " vars "}]\n"

static struct atom get_ball_at_frame(struct timeline *timeline, int frame)
{
    test_timeline_seek(timeline, frame);
    return test_timeline_get_atom(timeline, "ball");
}

static int get_x_at_frame(struct timeline *timeline, int frame)
{
    return fixed_floor_to_int(get_ball_at_frame(timeline, frame).x);
}

TEST(step_updates_position_before_velocity)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(BALL_SCENE("x: 0, y: 0, velocity: [1.5, 0], gravity: true") "gravity: [0, 0.25]");
    CHECK_INT(get_ball_at_frame(timeline, 0).flags, ATOM_MOVING);
    CHECK_INT(get_ball_at_frame(timeline, 1).y, 0);
    CHECK_INT(get_ball_at_frame(timeline, 3).x, FIXED_ONE * 9 / 2);
    CHECK_INT(get_ball_at_frame(timeline, 3).y, FIXED_ONE * 3 / 4);
    CHECK_FLOAT(timeline_get_world(timeline)->time_ds, 3);
}

TEST(gravity_requires_atom_gravity_var)
{
    g_autoptr(timeline_type) timeline = test_scene_open(BALL_SCENE("x: 0, y: 0") "gravity: [0, 1]");
    CHECK_INT(get_ball_at_frame(timeline, 9).y, 0);
    CHECK_INT(get_ball_at_frame(timeline, 9).flags, 0);
}

TEST(position_saturates_on_overflow)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(BALL_SCENE("x: 0, y: 0, velocity: [400000, -400000], windows: [game, plot]"));
    CHECK_INT(get_ball_at_frame(timeline, 5).x, INT32_MAX);
    CHECK_INT(get_ball_at_frame(timeline, 5).y, -INT32_MAX);
}

TEST(bounce_reverses_velocity_in_flagged_frame)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(BALL_SCENE("x: 50, y: 20, velocity: [3, 1], windows: game, on_attention: bounce"));
    CHECK_INT(get_ball_at_frame(timeline, 2).flags, ATOM_MOVING);
    CHECK_INT(get_ball_at_frame(timeline, 3).flags, ATOM_MOVING | ATOM_HORIZONTAL);
    CHECK_INT(get_x_at_frame(timeline, 3), 59);
    CHECK_INT(get_x_at_frame(timeline, 4), 56);
    CHECK_INT(get_ball_at_frame(timeline, 4).velocity[1], FIXED_ONE);
}

TEST(bounce_ignores_inward_velocity)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(BALL_SCENE("x: -20, y: 2, velocity: [2, 1], windows: game, on_attention: bounce"));
    CHECK_INT(get_ball_at_frame(timeline, 1).flags, ATOM_MOVING | ATOM_HORIZONTAL | ATOM_VERTICAL);
    CHECK_INT(get_x_at_frame(timeline, 15), 10);
}

TEST(stop_zeroes_one_velocity_component)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(BALL_SCENE("x: 9, y: 62, velocity: [1, 1], windows: game, on_attention: stop"));
    CHECK_INT(get_ball_at_frame(timeline, 1).flags, ATOM_MOVING);
    CHECK_INT(get_ball_at_frame(timeline, 9).y, fixed_from_int(64));
    CHECK_INT(get_ball_at_frame(timeline, 9).flags, ATOM_MOVING | ATOM_VERTICAL);
    CHECK_INT(get_x_at_frame(timeline, 9), 18);
}

TEST(wrap_occurs_when_box_is_fully_outside)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(BALL_SCENE("x: 63, y: 20, velocity: [0.25, 0], windows: game, on_attention: wrap"));
    CHECK_INT(get_x_at_frame(timeline, 3), 63);
    CHECK_INT(get_x_at_frame(timeline, 4), -8);
    CHECK_INT(get_x_at_frame(timeline, 5), -8);
    CHECK_INT(get_x_at_frame(timeline, 8), -7);
}

TEST(frame_zero_only_sets_flags)
{
    g_autoptr(timeline_type) timeline = test_scene_open(
        BALL_SCENE("x: 70, y: 20, velocity: [1, 0], windows: [game, plot, kill], on_attention: bounce"));
    const struct atom ball = get_ball_at_frame(timeline, 0);
    CHECK_INT(ball.flags, ATOM_MOVING | ATOM_HORIZONTAL | ATOM_UNPLOTTED);
    CHECK_INT(ball.velocity[0], FIXED_ONE);
    CHECK_INT(ball.status, ATOM_STATUS_PLACED);
    CHECK_INT(get_ball_at_frame(timeline, 1).status, ATOM_STATUS_KILLED);
}

TEST(plot_and_kill_windows_require_box_fully_outside)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(BALL_SCENE("x: 30, y: 20, velocity: [1, 0], windows: [plot, kill]") //
                        "windows: {plot: [0, 0, 32, 64], kill: [0, 0, 48, 64]}\n"
                        "events: [{frame: 30, set: {ball: {x: 0}}}, {frame: 40, delete: ball}]");
    CHECK_INT(get_ball_at_frame(timeline, 1).flags & ATOM_UNPLOTTED, 0);
    CHECK_INT(get_ball_at_frame(timeline, 2).flags & ATOM_UNPLOTTED, ATOM_UNPLOTTED);
    CHECK_INT(get_ball_at_frame(timeline, 17).status, ATOM_STATUS_PLACED);
    CHECK_INT(get_ball_at_frame(timeline, 50).status, ATOM_STATUS_KILLED);
    CHECK_INT(get_ball_at_frame(timeline, 50).status_frame, 18);
    CHECK_INT(get_x_at_frame(timeline, 50), 48);
}

TEST(bounds_default_to_one_tile_without_icon)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(SCENE_HEADER "atoms: [{id: ball, x: 40, y: 40, windows: game}]\n"
                                     "events: [{frame: 2, set: {ball: {icon: dot}}}]");
    CHECK_INT(get_ball_at_frame(timeline, 1).flags, ATOM_HORIZONTAL);
    CHECK_INT(get_ball_at_frame(timeline, 2).flags, 0);
}

TEST(bounds_follow_animated_cel_size)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(SCENE_HEADER "atoms: [{id: ball, x: 50, y: 40, windows: game,\n"
                                     "  icon: {frames: [{size: 8, fill: red}, {size: 20, fill: red}]}}]");
    CHECK_INT(get_ball_at_frame(timeline, 1).flags, ATOM_HORIZONTAL);
    CHECK_INT(get_ball_at_frame(timeline, 2).flags, 0);
}

TEST(default_window_follows_camera)
{
    g_autoptr(timeline_type) timeline = test_scene_open(BALL_SCENE("x: 0, y: 20, windows: plot") //
                                                        "events: [{frame: 3, set: {screen: {camera: [8, 0]}}}]");
    CHECK_INT(get_ball_at_frame(timeline, 2).flags, 0);
    CHECK_INT(get_ball_at_frame(timeline, 3).flags, ATOM_UNPLOTTED);
}

TEST(set_event_activates_atom_and_preserves_other_motion_vars)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(BALL_SCENE("x: 0, y: 20") "events:\n"
                                                  "- {frame: 5, set: {ball: {velocity: [1, 0]}}}\n"
                                                  "- {frame: 7, set: {ball: {y: 3, layer: 9}}}\n"
                                                  "- {frame: 9, set: {ball: {velocity: [0, 0]}}}\n");
    CHECK_INT(get_x_at_frame(timeline, 5), 1);
    CHECK_INT(get_x_at_frame(timeline, 7), 3);
    CHECK_INT(get_x_at_frame(timeline, 20), 4);
    CHECK_INT(get_ball_at_frame(timeline, 20).y, fixed_from_int(3));
    CHECK_INT(get_ball_at_frame(timeline, 20).flags, 0);
}

TEST(edits_apply_to_every_frame_until_undone)
{
    g_autoptr(timeline_type) timeline = test_scene_open(BALL_SCENE("x: 0, y: 20, velocity: [1, 0], windows: kill"));
    CHECK_INT(get_ball_at_frame(timeline, 200).status_frame, 64);
    test_timeline_apply_edit(timeline, "windows.kill=[0, 0, 100, 64]");
    CHECK_INT(test_timeline_get_atom(timeline, "ball").status_frame, 100);
    test_timeline_apply_edit(timeline, "ball.velocity=[2, 0]");
    CHECK_INT(test_timeline_get_atom(timeline, "ball").status_frame, 50);
    test_timeline_apply_edit(timeline, "ball.x=99");
    CHECK_INT(test_timeline_get_atom(timeline, "ball").status, ATOM_STATUS_PLACED);
    CHECK_INT(get_x_at_frame(timeline, 130), 99);
    CHECK(timeline_undo_edits(timeline, 0, nullptr));
    CHECK_INT(test_timeline_get_atom(timeline, "ball").status_frame, 64);
    CHECK_INT(get_x_at_frame(timeline, 10), 10);
}

TEST(appearance_edit_does_not_modify_simulation_state)
{
    g_autoptr(timeline_type) timeline = test_scene_open(BALL_SCENE("x: 0, y: 20"));
    test_timeline_apply_edit(timeline, "ball.velocity=[1, 0]");
    test_timeline_apply_edit(timeline, "ball.layer=9");
    test_timeline_seek(timeline, 100);
    CHECK(timeline_undo_edits(timeline, 1, nullptr));
    CHECK_FLOAT(test_timeline_get_appearance(timeline, "ball")->layer, OBJ_LAYER);
    CHECK_INT(get_x_at_frame(timeline, 70), 70);
}

static void check_live_roots(struct timeline *timeline, int frame, const char *expected)
{
    const struct world world = world_skip_removed_atoms(test_timeline_seek(timeline, frame));
    g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(atom_id));
    g_autoptr(GString) names = g_string_new(nullptr);
    world_query_roots(&world, settings_get_screen_box(&world.settings), roots);
    for (guint i = 0; i < roots->len; i++) {
        g_string_append(names, i ? " " : "");
        world_format_name(&world, &(struct appearance_path){.atom = g_array_index(roots, atom_id, i)}, names);
    }
    CHECK_STRING_EQUAL(names->str, expected);
}

TEST(world_skipping_removed_atoms_returns_live_roots_in_order)
{
    g_autoptr(timeline_type) timeline = test_scene_open("atoms:\n"
                                                        "- {id: a, x: 0, y: 40, vis_contents: [c, {id: inline}]}\n"
                                                        "- {id: b, x: 0, y: 40, velocity: [-0.5, 0], windows: [kill]}\n"
                                                        "- {id: c, x: 0, y: 40}\n"
                                                        "events:\n"
                                                        "- {frame: 2, spawn: {id: d, x: 0, y: 40}}\n"
                                                        "- {frame: 70, delete: a}\n");
    for (int iteration = 0; iteration < 2; iteration++) {
        check_live_roots(timeline, 0, "a b c");
        check_live_roots(timeline, 2, "a b c d");
        check_live_roots(timeline, 70, "c d");
    }
    const int kill_frame = test_timeline_get_atom(timeline, "b").status_frame;
    check_live_roots(timeline, kill_frame, "a b c d");
    check_live_roots(timeline, kill_frame + 1, "a c d");
    check_live_roots(timeline, kill_frame, "a b c d");
}

TEST(edit_list_stops_at_first_error)
{
    g_autoptr(timeline_type) timeline = test_scene_open("atoms: [{id: a, x: 0, y: 40}]");
    const char *const edits[] = {"a.alpha=9", "a.velocity=[2, 0]", "dog.x=1", "a.y=1", nullptr};
    size_t applied_count;
    test_timeline_seek(timeline, 5);
    CHECK(!timeline_add_edits(timeline, edits, &applied_count, nullptr));
    CHECK_INT(applied_count, 2);
    CHECK_INT(test_timeline_get_atom(timeline, "a").x, 10 * FIXED_ONE);
    CHECK_INT(test_timeline_get_atom(timeline, "a").y, 40 * FIXED_ONE);
}

static char *generate_moving_atoms(GRand *random)
{
    enum { ATOM_COUNT = 4 };
    static const char *const actions[] = {"none", "bounce", "stop", "wrap", "wrap"};
    static const char *const windows[] = {"", "game", "game", "game, plot", "game, kill", "kill"};
    static const double speeds[] = {0, 0.001, 0.37, 1, 3.3, 90, 70000};
    GString *text = g_string_new(SCENE_HEADER "frames: 100000\n");
    g_string_append_printf(text, "gravity: [%d.25, 0.%02d]\natoms:\n", g_rand_int_range(random, -1, 1) * 900,
                           g_rand_int_range(random, 0, 99));
    for (int i = 0; i < ATOM_COUNT; i++) {
        int velocity[2];
        for (size_t axis = 0; axis < 2; axis++)
            velocity[axis] = (int)(1000 * speeds[g_rand_int_range(random, 0, G_N_ELEMENTS(speeds))]) *
                             (g_rand_boolean(random) ? 1 : -1);
        const int x = g_rand_int_range(random, -90, 150), y = g_rand_int_range(random, 0, 70);
        const char *action = actions[g_rand_int_range(random, 0, G_N_ELEMENTS(actions))];
        const char *window = windows[g_rand_int_range(random, 0, G_N_ELEMENTS(windows))];
        g_string_append_printf(text,
                               "- {id: a%d, icon: dot, x: %d, y: %d, velocity: [%de-3, %de-3], gravity: %s, "
                               "on_attention: %s, windows: [%s]}\n",
                               i, x, y, velocity[0], velocity[1], g_rand_boolean(random) ? "true" : "false", action,
                               window);
    }
    return g_string_free(text, FALSE);
}

TEST(far_seek_equals_stepping_every_frame)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int iteration = 0; iteration < 150; iteration++) {
        g_autofree char *text = generate_moving_atoms(random);
        g_autoptr(timeline_type) stepped = test_scene_open(text);
        g_autoptr(timeline_type) skipped = test_scene_open(text);
        const int last_frame = g_rand_int_range(random, 200, 6000);
        for (int frame = 1; frame <= last_frame; frame++)
            timeline_seek(stepped, frame, nullptr);
        test_timeline_seek(skipped, last_frame);
        for (char id[] = "a0"; id[1] < '4'; id[1]++) {
            const struct atom expected = test_timeline_get_atom(stepped, id),
                              actual = test_timeline_get_atom(skipped, id);
            CHECK_INT(actual.x, expected.x);
            CHECK_INT(actual.y, expected.y);
            CHECK_INT(actual.velocity[0], expected.velocity[0]);
            CHECK_INT(actual.velocity[1], expected.velocity[1]);
            CHECK_INT(actual.flags, expected.flags);
            CHECK_INT(actual.status_frame, expected.status_frame);
        }
    }
}
