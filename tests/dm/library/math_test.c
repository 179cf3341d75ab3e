#include "tests/dm/fixture.h"

TEST(rounding_procs_handle_negative_numbers)
{
    CHECK_DM_VALUE("list(round(-1.5), round(7, 5), round(-2.5, 1), ceil(-0.5), trunc(-1.5), fract(-1.5))",
                   "[-2,5,-2,0,-1,-0.5]");
}

TEST(trigonometry_is_exact_at_right_angles)
{
    CHECK_DM_VALUE("list(sin(180), cos(90), cos(180), arctan(0, -1), arcsin(1), log(2, 8))", "[0,0,-1,-90,90,3]");
}

TEST(min_max_and_clamp_accept_lists_and_text)
{
    CHECK_DM_VALUE(
        "list(max(list(1, 3, 2)), min(\"b\", \"a\"), max(null, -1), clamp(9, 5, 1), clamp(list(0, 2, 9), 1, 3))",
        "[3,\"a\",null,5,[1,2,3]]");
    CHECK_DM_STATEMENTS("var/text = \"a\"\nmax(1, text)", "error: type mismatch: cannot compare 1 to a");
}

TEST(turn_rotates_a_direction_counterclockwise)
{
    CHECK_DM_VALUE("list(turn(NORTH, 90), turn(NORTH, -45), turn(EAST, 400), turn(SOUTH, -540))", "[8,5,4,1]");
}

TEST(random_numbers_depend_only_on_the_seed)
{
    const char *source = "/proc/main()\n\tworld.log << \"[rand()] [rand(1, 1000)] [roll(\"9d99\")]\"\n";
    g_autofree char *first = g_strdup(run_dm_with_options(source, (struct dm_vm_options){.seed = 1})->log);
    CHECK_STRING_EQUAL(run_dm_with_options(source, (struct dm_vm_options){.seed = 1})->log, first);
    CHECK(strcmp(run_dm_with_options(source, (struct dm_vm_options){.seed = 2})->log, first) != 0);
}

TEST(rand_and_roll_reach_both_bounds)
{
    CHECK_DM_STATEMENTS("var/list/numbers = list()\nvar/list/rolls = list()\nfor(var/i in 1 to 200)\n"
                        "\tnumbers |= rand(1, -1)\n\trolls |= roll(\"2d2+1\")\n"
                        "world.log << \"[min(numbers)] [max(numbers)] [numbers.len] [min(rolls)] [max(rolls)]\"",
                        "-1 1 3 3 5");
}

TEST(rgb2num_inverts_rgb_in_every_color_space)
{
    CHECK_DM_STATEMENTS("for(var/space in 0 to 3)\n\tvar/list/L = rgb2num(\"#3c8ad1\", space)\n"
                        "\tworld.log << rgb(L[1], L[2], L[3], space = space)",
                        "#3c8ad1\n#3c8ad1\n#3c8ad1\n#3c8ad1");
    CHECK_DM_VALUE("list(rgb(h = 120, s = 100, l = 50), rgb(300, -1, 0, 16), rgb2num(\"#0f08\"))",
                   "[\"#00ff00\",\"#ff000010\",[0,255,0,136]]");
}

TEST(gradient_interpolates_loops_and_changes_color_space)
{
    CHECK_DM_VALUE("gradient(\"red\", \"black\", 0.2)", "\"#cc0000\"");
    CHECK_DM_VALUE("gradient(0, \"#f00\", 3, \"#0ff\", 6, \"#f00\", \"loop\", space = COLORSPACE_HSL, index = 10)",
                   "\"#0000ff\"");
    CHECK_DM_VALUE("gradient(list(0.5, \"red\", 0.5, \"white\", \"loop\"), 1.75)", "\"#ffffff\"");
}

TEST(matrix_procs_apply_in_order)
{
    CHECK_DM_STATEMENTS(
        "var/matrix/M = matrix()\nM.Translate(1, 2)\nM.Scale(2, 3)\nM.Turn(90)\nworld.log << json_encode(M)",
        "[0,3,6,-2,0,-2]");
    CHECK_DM_VALUE("list(matrix(2, MATRIX_SCALE) / matrix(4, MATRIX_SCALE), turn(matrix(), 180) ~= matrix() * -1)",
                   "[[0.5,0,0,0,0.5,0],1]");
}

TEST(a_compound_operator_changes_a_matrix_in_place)
{
    CHECK_DM_STATEMENTS("var/matrix/M = matrix()\nvar/matrix/alias = M\nM *= 2\nM = M * 2\nworld.log << alias.a", "2");
}

TEST(matrix_interpolation_follows_the_rotation)
{
    CHECK_DM_STATEMENTS("var/matrix/M = lerp(matrix(), turn(matrix(), 120), 0.5)\nworld.log << round(M.a, 0.01)",
                        "0.5");
}

TEST(vector_arithmetic_uses_the_larger_dimension)
{
    CHECK_DM_STATEMENTS("var/vector/V = vector(3, 4)\nworld.log << V.size\nworld.log << \"[V * 2 - vector(1, 1, 1)]\"\n"
                        "world.log << \"[turn(V, 90)] [V.Cross(vector(0, 1))] [V[2]] [length(V)]\"",
                        "5\nvector(5,7,-1)\nvector(-4,3) vector(0,0,3) 4 2");
}

TEST(a_generator_stays_within_its_shape)
{
    CHECK_DM_STATEMENTS("var/generator/ring = generator(\"circle\", 2, 3, LINEAR_RAND)\nvar/generator/sum = "
                        "generator(\"num\", 0, 1) + 5\n"
                        "var/list/radii = list()\nvar/list/sums = list()\nfor(var/i in 1 to 50)\n"
                        "\tvar/vector/V = ring.Rand()\n\tradii |= floor(V.size)\n\tsums |= floor(sum.Rand())\n"
                        "world.log << json_encode(radii + sums)",
                        "[2,5]");
}
