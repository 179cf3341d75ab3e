/* The appearances, origins and animations that the engine gets from running code. */
#include "tests/source/byond/appearance_fixture.h"

TEST(origin_is_the_call_that_chose_the_value)
{
    const struct source *source = run_appearance_script("#define HAT_LAYER 6\n"
                                                        "/obj/proc/add_worn(state, worn_layer)\n"
                                                        "\tvar/image/worn = image('art.dmi', icon_state = state)\n"
                                                        "\tworn.layer = worn_layer\n"
                                                        "\toverlays += worn\n"
                                                        "/obj/proc/update_hat()\n"
                                                        "\tadd_worn(\"red\", -HAT_LAYER)\n",
                                                        "box.update_hat()");
    CHECK_STRING_EQUAL(format_var_origin(source, "box:overlay1", VAR_LAYER),
                       "-HAT_LAYER, test.dm:7 in /obj/proc/update_hat");
    CHECK_STRING_EQUAL(format_var_origin(source, "box:overlay1", VAR_ICON_STATE), "test.dm:7 in /obj/proc/update_hat");
    CHECK_STRING_EQUAL(format_var_origin(source, "box:overlay1", VAR_ICON), "test.dm:3 in /obj/proc/add_worn");
    CHECK_STRING_EQUAL(format_var_origin(source, "box:overlay1", VAR_NONE), "test.dm:5 in /obj/proc/add_worn");
}

TEST(origin_has_the_stack_of_the_write)
{
    const struct source *source = run_appearance_script("#define HAT_LAYER 6\n"
                                                        "/obj/proc/add_worn(state, worn_layer)\n"
                                                        "\tvar/image/worn = image('art.dmi', icon_state = state)\n"
                                                        "\tworn.layer = worn_layer\n"
                                                        "\toverlays += worn\n"
                                                        "/obj/proc/update_hat()\n"
                                                        "\tadd_worn(\"red\", -HAT_LAYER)\n",
                                                        "box.update_hat()");
    const struct appearance_path path = find_script_sprite(source, "box:overlay1");
    const struct origin *frame = world_get_origin(&source->world, &path, VAR_LAYER).stack;
    REQUIRE(frame);
    CHECK_INT(frame->location.line, 4);
    REQUIRE(frame->stack);
    CHECK_STRING_EQUAL(frame->stack->detail, "/obj/proc/update_hat");
}

TEST(origin_of_a_default_is_the_line_of_its_type)
{
    const struct source *source = run_appearance_script("/obj/lid\n"
                                                        "\tlayer = FLY_LAYER\n",
                                                        "box.overlays += /obj/lid");
    CHECK_STRING_EQUAL(format_var_origin(source, "box:overlay1", VAR_LAYER), "FLY_LAYER, test.dm:2, by /obj/lid");
    CHECK_STRING_EQUAL(format_var_origin(source, "box:overlay1", VAR_ALPHA), "default");
}

TEST(equal_overlays_keep_their_own_origins)
{
    const struct source *source = run_appearance_script("/obj/proc/add_two()\n"
                                                        "\toverlays += image(layer = 5)\n"
                                                        "\toverlays += image(layer = 5)\n",
                                                        "box.add_two()");
    CHECK_STRING_EQUAL(format_var_origin(source, "box:overlay1", VAR_LAYER), "test.dm:2 in /obj/proc/add_two");
    CHECK_STRING_EQUAL(format_var_origin(source, "box:overlay2", VAR_LAYER), "test.dm:3 in /obj/proc/add_two");
}

TEST(overlay_inherits_dir_unless_image_was_given_one)
{
    const struct source *source = run_appearance_script("", "box.overlays += image(dir = NORTH)\n"
                                                            "box.overlays += image(layer = 1)");
    struct atom atom;
    REQUIRE(world_get_atom(&source->world, find_script_sprite(source, "box").atom, &atom));
    CHECK_INT(atom.appearance->overlays->items[0]->dir, DIR_NORTH);
    CHECK_INT(atom.appearance->overlays->items[1]->dir, 0);
}

TEST(filters_and_particles_are_converted)
{
    struct source *source =
        run_appearance_script("", "box.filters += filter(type = \"outline\", size = 2, color = \"red\")\n"
                                  "box.particles = new\n"
                                  "box.particles.position = generator(\"circle\", 0, 8)\n"
                                  "spawn(1)\n"
                                  "\tbox.particles.count = 5");
    CHECK_STRING_EQUAL(format_drawn_var(source, "box", VAR_FILTERS), "[{type: outline, size: 2, color: \"#ff0000\"}]");
    CHECK_STRING_EQUAL(format_drawn_var(source, "box", VAR_PARTICLES), "{position: [circle, 0, 8]}");
    step_script_frames(source, 1);
    CHECK_STRING_EQUAL(format_drawn_var(source, "box", VAR_PARTICLES), "{count: 5, position: [circle, 0, 8]}");
}

TEST(steps_of_an_animation_play_in_order_and_loop)
{
    struct source *source = run_appearance_script("", "animate(box, pixel_x = 8, time = 2, loop = -1)\n"
                                                      "animate(pixel_x = 0, time = 4)");
    step_script_frames(source, 1);
    CHECK_STRING_EQUAL(format_drawn_var(source, "box", VAR_PIXEL_X), "4");
    step_script_frames(source, 2);
    CHECK_STRING_EQUAL(format_drawn_var(source, "box", VAR_PIXEL_X), "6");
    step_script_frames(source, 5);
    CHECK_STRING_EQUAL(format_drawn_var(source, "box", VAR_PIXEL_X), "8");
}

TEST(color_is_interpolated_in_the_space_of_its_step)
{
    struct source *source =
        run_appearance_script("", "box.color = \"#ff0000\"\n"
                                  "animate(box, color = \"#0000ff\", time = 2, space = COLORSPACE_HSV)\n"
                                  "animate(color = \"#0000c9\", time = 2)");
    step_script_frames(source, 1);
    CHECK_REGEX(format_drawn_var(source, "box", VAR_COLOR), "#ff00ff");
    step_script_frames(source, 2);
    CHECK_REGEX(format_drawn_var(source, "box", VAR_COLOR), "#0000e4");
}

TEST(step_of_zero_duration_starts_a_sequence)
{
    struct source *source = run_appearance_script("", "animate(box, alpha = 0, time = 0)\n"
                                                      "animate(alpha = 100, time = 4)");
    step_script_frames(source, 1);
    CHECK_STRING_EQUAL(format_drawn_var(source, "box", VAR_ALPHA), "25");
}

TEST(assignment_stops_the_animation_of_its_var)
{
    struct source *source = run_appearance_script("", "animate(box, pixel_x = 8, pixel_y = 8, time = 8)\n"
                                                      "spawn(2)\n"
                                                      "\tbox.pixel_x = 1");
    step_script_frames(source, 3);
    CHECK_STRING_EQUAL(format_drawn_var(source, "box", VAR_PIXEL_X), "1");
    CHECK_STRING_EQUAL(format_drawn_var(source, "box", VAR_PIXEL_Y), "3");
}

TEST(stopping_a_named_sequence_leaves_the_others)
{
    struct source *source = run_appearance_script("", "animate(box, pixel_x = 8, time = 8, tag = \"x\")\n"
                                                      "animate(box, pixel_y = 8, time = 8, tag = \"y\")\n"
                                                      "spawn(2)\n"
                                                      "\tanimate(box, tag = \"x\")");
    step_script_frames(source, 3);
    CHECK_STRING_EQUAL(format_drawn_var(source, "box", VAR_PIXEL_X), "8");
    CHECK_STRING_EQUAL(format_drawn_var(source, "box", VAR_PIXEL_Y), "3");
}

TEST(flick_lasts_for_one_loop_of_its_state)
{
    struct source *source = run_appearance_script("", "box.icon = 'art.dmi'\n"
                                                      "box.icon_state = \"red\"\n"
                                                      "flick(\"blink\", box)");
    step_script_frames(source, 4);
    CHECK_STRING_EQUAL(format_drawn_var(source, "box", VAR_ICON_STATE), "blink");
    step_script_frames(source, 1);
    CHECK_STRING_EQUAL(format_drawn_var(source, "box", VAR_ICON_STATE), "red");
}

TEST(generated_icon_is_drawn)
{
    const struct source *source = run_appearance_script("", "box.icon = icon('art.dmi', \"red\") + \"#0000ff\"");
    struct atom atom;
    REQUIRE(world_get_atom(&source->world, find_script_sprite(source, "box").atom, &atom));
    struct icon *icon = atom.appearance->icon;
    CHECK_INT(icon_get_cel(icon, icon_find_state(icon, "", false), DIR_SOUTH, 0)->pixels[0], 0xffff00ff);
}

TEST(icon_outside_the_project_is_missing)
{
    const struct source *source = run_appearance_script("", "box.icon = '../art.dmi'");
    struct atom atom;
    REQUIRE(world_get_atom(&source->world, find_script_sprite(source, "box").atom, &atom));
    CHECK_STRING_EQUAL(icon_get_error(atom.appearance->icon), "was not found");
}
