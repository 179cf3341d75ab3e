#include "engine/render_list/sprite_lookup.h"
#include "engine/world/animation/animation_private.h"
#include "tests/support/harness.h"
#include "tests/support/test_frame.h"

#include <math.h>

#define HERO_SCENE TEST_SCENE_HEADER "atoms: [{id: hero, x: 0, y: 31, icon: red}]\nevents:\n"
#define DOOR_SCENE                                                           \
    "screen: {width: 8, height: 8}\n"                                        \
    "icons: {door: {size: [8, 8], states: {shut: {fill: '#000010'},\n"       \
    "  open: {fill: '#000020'},\n"                                           \
    "  swing: {frames: [{fill: '#000001'}, {fill: '#000002'}], delay: 2},\n" \
    "  burst: {frames: [{fill: '#000003'}, {fill: '#000004'}], loop: 1},\n"  \
    "  sway: {frames: [{fill: red}, {fill: blue}], rewind: true}}}}\n"       \
    "atoms: [{id: door, x: 0, y: 7, icon: door, icon_state: shut}]\nevents:\n"

/* Formats the animated value of `var` in each of `frames`, which is terminated by -1. The result is
 * valid until the next call. */
static const char *format_animated_values(struct timeline *timeline, const char *id, enum var var, const int *frames)
{
    static char text[512];
    g_autoptr(GString) values = g_string_new(nullptr);
    for (; *frames >= 0; frames++) {
        const struct world *world = test_timeline_seek(timeline, *frames);
        const struct appearance_path path = test_timeline_find_sprite(timeline, id);
        struct animated_appearance storage;
        struct appearance appearance = *world_evaluate_appearance(world, &path, &storage);
        var_format(g_string_append(values, values->len ? " " : ""), &(struct var_target){.appearance = &appearance},
                   var);
    }
    g_strlcpy(text, values->str, sizeof text);
    return text;
}
#define FORMAT_ANIMATED_VALUES(timeline, id, var, ...) \
    format_animated_values(timeline, id, var, (const int[]){__VA_ARGS__, -1})

static uint32_t get_blue_at_frame(struct timeline *timeline, int frame)
{
    test_timeline_seek(timeline, frame);
    return test_frame_get_pixel(timeline, 0, 0) & 0xff;
}

static struct rect get_box_at_frame(struct timeline *timeline, const char *id, int frame)
{
    test_timeline_seek(timeline, frame);
    g_autoptr(composed_frame_type) view = test_frame_compose(timeline);
    const struct appearance_path path = test_timeline_find_sprite(timeline, id);
    return view->list->sprites[render_list_find_sprite(view->list, &path, 0)].box;
}

TEST(animate_sets_final_value_and_draws_interpolated_value)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(HERO_SCENE "- {frame: 2, animate: {id: hero, time: 4, to: {alpha: 55}}}\n");
    CHECK_STRING_EQUAL(FORMAT_ANIMATED_VALUES(timeline, "hero", VAR_ALPHA, 1, 2, 6, 50, 3), "255 255 55 55 205");
    CHECK_INT(test_timeline_get_appearance(timeline, "hero")->alpha, 55);
    CHECK_INT(test_frame_get_pixel(timeline, 0, 0), 0xffcd0000);
    const struct appearance_path hero = test_timeline_find_sprite(timeline, "hero");
    CHECK_INT(world_get_origin(test_timeline_seek(timeline, 3), &hero, VAR_ALPHA).frame, 2);
}

TEST(steps_run_in_sequence_and_loop_restarts_from_last_value)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(HERO_SCENE "- animate: {id: hero, loop: 2, time: 2, steps: [{to: {pixel_x: 8, dir: EAST}},\n"
                                   "    {time: 4, easing: QUAD_EASING|EASE_IN, to: {pixel_x: 4, dir: WEST}}]}\n");
    CHECK_STRING_EQUAL(FORMAT_ANIMATED_VALUES(timeline, "hero", VAR_PIXEL_X, 0, 1, 2, 4, 6, 7, 12, 13),
                       "0 4 8 7 4 6 4 4");
    CHECK_STRING_EQUAL(FORMAT_ANIMATED_VALUES(timeline, "hero", VAR_DIR, 0, 2, 6, 12), "EAST WEST EAST WEST");
}

TEST(animation_flags_control_interruption)
{
    static const char *const cases[][2] = {
        {"to: {pixel_x: 0}", "4 2 0 0"},
        {"to: {pixel_x: 0}, flags: END_NOW", "8 4 0 0"},
        {"to: {pixel_x: 0}, flags: ANIMATION_PARALLEL", "4 1 -2 0"},
        {"to: {pixel_x: -2}, flags: [PARALLEL, RELATIVE]", "4 4 4 6"},
        {"to: {pixel_x: 0}, flags: CONTINUE", "4 5 6 4"},
        {"to: {pixel_x: 0}, flags: END_LOOP", "4 5 6 4"},
        {"to: {pixel_x: 0}, delay: 1", "4 4 2 0"},
        {"to: {alpha: 0}", "4 6 8 8"},
        {"flags: SLICE, delay: 1", "1 2 3 3"},
        {"flags: SLICE, delay: 1, loop: -1", "1 2 1 2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *yaml = g_strdup_printf(HERO_SCENE "- animate: {id: hero, time: 8, to: {pixel_x: 8}}\n"
                                                           "- {frame: 4, animate: {id: hero, time: 2, %s}}\n",
                                                cases[i][0]);
        g_autoptr(timeline_type) timeline = test_scene_open(yaml);
        CHECK_STRING_EQUAL(FORMAT_ANIMATED_VALUES(timeline, "hero", VAR_PIXEL_X, 4, 5, 6, 9), cases[i][1]);
    }
}

TEST(infinite_loop_stops_on_end_loop_or_empty_animate)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(HERO_SCENE "- animate: &bob {id: hero, loop: -1, time: 2,\n"
                                   "                 steps: [to: {pixel_y: 4}, to: {pixel_y: 0}]}\n"
                                   "- {frame: 9, animate: {id: hero, flags: END_LOOP}}\n"
                                   "- {frame: 20, animate: *bob}\n"
                                   "- {frame: 502, animate: {id: hero}}\n");
    CHECK_STRING_EQUAL(FORMAT_ANIMATED_VALUES(timeline, "hero", VAR_PIXEL_Y, 10, 14, 501, 502), "4 0 2 0");
    CHECK(!test_timeline_get_appearance(timeline, "hero")->animation);
}

TEST(set_or_edit_cancels_animation_of_that_var_only)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(HERO_SCENE "- animate: {id: hero, time: 10, to: {alpha: 5, pixel_x: 10, layer: 13}}\n"
                                   "- {frame: 4, set: {hero: {alpha: 5}}}\n");
    test_timeline_apply_edit(timeline, "hero.layer=13");
    CHECK_STRING_EQUAL(FORMAT_ANIMATED_VALUES(timeline, "hero", VAR_ALPHA, 2, 4), "205 5");
    CHECK_STRING_EQUAL(FORMAT_ANIMATED_VALUES(timeline, "hero", VAR_PIXEL_X, 2, 5), "2 5");
    CHECK_STRING_EQUAL(FORMAT_ANIMATED_VALUES(timeline, "hero", VAR_LAYER, 0, 5), "13 13");
}

TEST(color_interpolates_as_rgb_or_matrix)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(HERO_SCENE "- animate: {id: hero, time: 5, to: {color: '#00ff00'}}\n"
                                   "- {frame: 10, animate: {id: hero, time: 2, to: {color: [0,0,1, 0,1,0, 0,0,0]}}}\n"
                                   "- {frame: 20, set: {hero: {color: '#808080'}},\n"
                                   "   animate: {id: hero, flags: RELATIVE, to: {color: '#80ff00'}}}\n");
    CHECK_STRING_EQUAL(FORMAT_ANIMATED_VALUES(timeline, "hero", VAR_COLOR, 1, 20), "#ccffcc #408000");
    CHECK_INT(get_blue_at_frame(timeline, 11), 0x80);
}

static bool has_transform(struct timeline *timeline, int frame, struct affine expected)
{
    const struct world *world = test_timeline_seek(timeline, frame);
    const struct appearance_path hero = test_timeline_find_sprite(timeline, "hero");
    struct animated_appearance storage;
    const struct affine *actual = world_evaluate_appearance(world, &hero, &storage)->transform;
    return actual && fabs(actual->a - expected.a) + fabs(actual->b - expected.b) + fabs(actual->c - expected.c) +
                             fabs(actual->d - expected.d) + fabs(actual->e - expected.e) +
                             fabs(actual->f - expected.f) <
                         1e-6;
}

TEST(transform_interpolates_decomposed_components)
{
    const double r = sqrt(0.5);
    const struct {
        const char *call;
        struct affine midway;
    } cases[] = {
        {"to: {transform: [0, 3, 8, -3, 0, 0]}", {2 * r, 2 * r, 4, -2 * r, 2 * r, 0}},
        {"to: {transform: [0, 1, 0, -1, 0, 0]}, flags: LINEAR_TRANSFORM", {.5, .5, 0, -.5, .5, 0}},
        {"to: {transform: [-1, 0, 0, 0, -1, 0]}", {0, 0, 0, 0, 0, 0}},
        {"to: {transform: [-1, 0, 0, 0, 1, 0]}", {0, 0, 0, 0, 1, 0}},
        {"to: {transform: [0, 0, 0, 0, 0, 0]}", {.5, 0, 0, 0, .5, 0}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *yaml = g_strdup_printf(HERO_SCENE "- animate: {id: hero, time: 2, %s}\n", cases[i].call);
        g_autoptr(timeline_type) timeline = test_scene_open(yaml);
        CHECK(has_transform(timeline, 1, cases[i].midway));
    }
}

TEST(parallel_transforms_multiply)
{
    g_autoptr(timeline_type) timeline = test_scene_open(
        HERO_SCENE "- animate: [{id: hero, time: 4, to: {transform: [3, 0, 0, 0, 3, 0]}},\n"
                   "  {id: hero, time: 4, flags: PARALLEL|RELATIVE, to: {transform: [1,0,8, 0,1,0]}}]\n");
    CHECK(has_transform(timeline, 2, (struct affine){2, 0, 4, 0, 2, 0}));
    CHECK(has_transform(timeline, 4, (struct affine){3, 0, 8, 0, 3, 0}));
}

TEST(overlays_and_contents_animate_and_sort_as_drawn)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(TEST_SCENE_HEADER "atoms: [{id: hero, x: 0, y: 31, icon: red,\n"
                                          "  overlays: [{id: hat, icon: dot, layer: 5}],\n"
                                          "  vis_contents: [{id: pet, icon: dot, layer: 6}]}]\n"
                                          "events: [animate: [{id: hat, time: 4, to: {layer: 1}},\n"
                                          "                   {id: pet, time: 4, to: {pixel_x: 8}}]]\n");
    CHECK_INT(get_box_at_frame(timeline, "pet", 1).x0, 2);
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "hero hat pet");
    test_timeline_seek(timeline, 3);
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "hat hero pet");
}

TEST(finished_animation_tracks_are_removed)
{
    g_autoptr(GString) yaml = g_string_new(HERO_SCENE);
    for (int frame = 0; frame < 200; frame++)
        g_string_append_printf(yaml,
                               "- {frame: %d, animate: {id: hero, time: 3, "
                               "flags: PARALLEL|RELATIVE, to: {pixel_x: 3}}}\n",
                               frame);
    g_autoptr(timeline_type) timeline = test_scene_open(yaml->str);
    CHECK_STRING_EQUAL(FORMAT_ANIMATED_VALUES(timeline, "hero", VAR_PIXEL_X, 199), "594");
    CHECK_INT(test_timeline_get_appearance(timeline, "hero")->animation->track_count, 3);
}

TEST(flick_plays_once_and_overrides_set_event)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(DOOR_SCENE "- {frame: 3, flick: {id: door, icon_state: swing}}\n"
                                   "- {frame: 4, set: {door: {icon_state: open}}}\n");
    static const uint32_t expected_blue[] = {0x10, 1, 1, 2, 2, 0x20};
    for (int i = 0; i < (int)G_N_ELEMENTS(expected_blue); i++)
        CHECK_INT(get_blue_at_frame(timeline, i + 2), expected_blue[i]);
    const struct appearance_path door = test_timeline_find_sprite(timeline, "door");
    CHECK_INT(world_get_origin(test_timeline_seek(timeline, 6), &door, VAR_ICON_STATE).frame, 3);
    CHECK_INT(world_get_origin(test_timeline_seek(timeline, 7), &door, VAR_ICON_STATE).frame, 4);
    test_timeline_apply_edit(timeline, "door.icon_state=shut");
    CHECK_INT(get_blue_at_frame(timeline, 5), 0x10);
}

TEST(icon_state_restarts_only_when_changed)
{
    g_autoptr(timeline_type) timeline = test_scene_open(DOOR_SCENE "- {frame: 9, set: {door: {icon_state: burst}}}\n"
                                                                   "- {frame: 11, set: {door: {icon_state: burst}}}\n");
    CHECK_INT(get_blue_at_frame(timeline, 9), 3);
    CHECK_INT(get_blue_at_frame(timeline, 10), 4);
    CHECK_INT(get_blue_at_frame(timeline, 11), 4);
}

TEST(explanation_notes_rewinding_state)
{
    g_autoptr(timeline_type) timeline = test_scene_open(DOOR_SCENE "- set: {door: {icon_state: sway}}\n");
    test_timeline_seek(timeline, 3);
    g_autoptr(explanation_type) explanation = test_frame_explain(timeline, "door");
    REQUIRE(explanation->notes->len == 1);
    CHECK_REGEX(g_array_index(explanation->notes, struct note, 0).text, "rewinds");
}

TEST(glide_interpolates_sprite_position)
{
    g_autoptr(timeline_type) timeline = test_scene_open(HERO_SCENE "- {frame: 1, set: {hero: {x: 32, glide_size: 8}}}\n"
                                                                   "- {frame: 3, set: {hero: {x: 0}}}\n"
                                                                   "- {frame: 10, set: {hero: {x: 24, y: 63}}}\n");
    static const int expected_x[] = {0, 0, 8, 16, 8, 0};
    for (int frame = 5; frame >= 0; frame--) {
        CHECK_INT(get_box_at_frame(timeline, "hero", frame).x0, expected_x[frame]);
        CHECK_INT(test_timeline_get_atom(timeline, "hero").flags, frame > 0 && frame < 5 ? ATOM_MOVING : 0);
    }
    CHECK_INT(get_box_at_frame(timeline, "hero", 14).y0, 26);
    test_timeline_apply_edit(timeline, "hero.appearance_flags=LONG_GLIDE");
    CHECK_INT(get_box_at_frame(timeline, "hero", 14).y0, 32);
}

TEST(edits_start_and_stop_glides)
{
    g_autoptr(timeline_type) timeline = test_scene_open(HERO_SCENE "- {frame: 1, set: {hero: {x: 32}}}\n");
    CHECK_INT(get_box_at_frame(timeline, "hero", 2).x0, 32);
    test_timeline_apply_edit(timeline, "hero.glide_size=4");
    CHECK_INT(get_box_at_frame(timeline, "hero", 2).x0, 4);
    test_timeline_apply_edit(timeline, "map.tick_lag=0.5");
    CHECK_INT(get_box_at_frame(timeline, "hero", 2).x0, 8);
    test_timeline_apply_edit(timeline, "hero.x=20");
    CHECK_INT(get_box_at_frame(timeline, "hero", 1).x0, 20);
}

TEST(invalid_animate_and_flick_events_are_rejected)
{
    static const char *const cases[][2] = {
        {"animate: {id: hero, to: {x: 4}}", ":8:28: \"x\" cannot be animated; animate pixel_x"},
        {"animate: {id: hero, to: {plane: 4}}", "change it with `set`"},
        {"animate: {id: hero, to: {alfa: 4}}", "\"alpha\""},
        {"animate: {id: hero, time: -1}", "time must be a number of frames"},
        {"animate: {id: hero, easing: SIN_EASING}", "did you mean 'SINE_EASING'"},
        {"animate: {id: hero, easing: 9}", "one curve"},
        {"animate: {id: hero, to: {}, steps: []}", "not both"},
        {"animate: {id: hero, steps: [3]}", "a step"},
        {"animate: {id: hero, flags: SLICE, to: {}}", "changes no vars"},
        {"animate: hero", "a map with an id"},
        {"animate: {id: heor}", "hero"},
        {"flick: {id: hero}", "needs an icon_state"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *yaml = g_strdup_printf(HERO_SCENE "- %s\n", cases[i][0]);
        g_autofree char *error_message = test_scene_get_open_error(yaml);
        CHECK_REGEX(error_message, cases[i][1]);
    }
}

TEST(null_layer_resets_to_default_for_sprite_role)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(TEST_SCENE_HEADER "atoms: [{id: hero, layer: null, overlays: [{id: hat, layer: null}],\n"
                                          "  images: [{id: mark, layer: null}, {id: tag, layer: 7}]}]\n"
                                          "events: [{frame: 1, set: {tag: {layer: null}}}]\n");
    CHECK_STRING_EQUAL(FORMAT_ANIMATED_VALUES(timeline, "hero", VAR_LAYER, 0), "3");
    CHECK_STRING_EQUAL(FORMAT_ANIMATED_VALUES(timeline, "hat", VAR_LAYER, 0), "FLOAT_LAYER");
    CHECK_STRING_EQUAL(FORMAT_ANIMATED_VALUES(timeline, "mark", VAR_LAYER, 0), "FLOAT_LAYER");
    CHECK_STRING_EQUAL(FORMAT_ANIMATED_VALUES(timeline, "tag", VAR_LAYER, 1, 0), "FLOAT_LAYER 7");
    test_timeline_apply_edit(timeline, "tag.layer=null");
    CHECK_STRING_EQUAL(FORMAT_ANIMATED_VALUES(timeline, "tag", VAR_LAYER, 0), "FLOAT_LAYER");
}
