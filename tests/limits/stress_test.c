/* Checks that small inputs that describe much work are answered, or rejected, under memory and CPU time limits. */
#include "tests/limits/resource_limits.h"

#define HERO "{id: hero, x: 50, y: 90, icon: {size: 32, fill: red}, layer: 1, priority: 4}"

static void check_output(const char *scene, const char *arguments, const char *pattern)
{
    harness_write_file("s.yaml", scene, -1);
    const struct process_result result = run_with_memory_limit(700, arguments);
    CHECK_INT(result.status, 0);
    CHECK_REGEX(result.out, pattern);
}

TEST(covered_shapes_are_not_painted)
{
    check_output(repeat_text("atoms: [" HERO "]\npicture:\n  shapes:\n",
                             "  - {rect: [0, 0, 2048, 2048], color: red, priority: 5}\n", 4000, ""),
                 "list s.yaml", "behind picture");
}

TEST(shapes_are_limited)
{
    check_file_rejected("s.yaml", "picture: {shapes: [{rect: [0, 0, 8192, 8193], color: red}]}",
                        "^s.yaml:1:10: .*more than 67108864 pixels");
    check_file_rejected("s.yaml",
                        repeat_text("picture:\n  shapes:\n", "  - {rect: [0, $, 8000, 200], color: '#ff000080'}\n", 200,
                                    "  - {rect: [0, 0, 8000, 200], color: red}"),
                        "^s.yaml:2:3: .*translucent shapes .*134217728");
}

TEST(large_fill_stores_one_row)
{
    check_output("atoms: [" HERO ", {id: big, x: 0, y: 255, icon: {size: 20000, fill: red}, layer: 4}]", "list s.yaml",
                 "big .*off-screen");
}

TEST(consecutive_blurs_count_as_one_filter)
{
    check_output(repeat_text("screen: {width: 1024, height: 1024}\natoms:\n- x: 0\n  y: 1023\n  icon: {size: 1024, "
                             "fill: navy}\n  filters:\n",
                             "  - {type: blur, size: 4}\n", 64, "- " HERO),
                 "list s.yaml", "hero");
}

TEST(long_filter_list_is_limited)
{
    check_file_rejected("s.yaml",
                        repeat_text("screen: {width: 1024, height: 1024}\natoms:\n- x: 0\n  y: 1023\n  icon: {size: "
                                    "1024, fill: navy}\n  filters:\n",
                                    "  - {type: outline}\n", 64, ""),
                        "^s.yaml:3:3: .*long list of filters .*33554432");
}

TEST(sprites_per_atom_are_limited)
{
    check_file_rejected("s.yaml",
                        "screen: {width: 1920, height: 1080}\nmap: {icon_size: 1}\natoms: [{id: a, screen_loc: "
                        "'WEST,SOUTH to EAST,NORTH'}]",
                        "^s.yaml:3:9: a .*too large for its number of atoms .*250000");
}

TEST(stretched_sprite_is_counted_without_painting_it)
{
    check_output("atoms: [{id: tall, x: 0, y: 90, icon: {size: 32, fill: red}, transform: [1, 0, 0, 0, 100000, 0]}]",
                 "list s.yaml", "tall .*off-screen");
    check_file_rejected("s.yaml",
                        "atoms: [{x: 0, y: 90, icon: {size: [1, 32], fill: red}, transform: [1, 0, 0, 0, 600000, 0]}]",
                        "^s.yaml:1:9: .*too many pixels after its transform");
}

#define FAR_SCENE "frames: 1000000000\ngravity: [0, 0.25]\natoms:\n"

TEST(far_seek_skips_motion)
{
    check_output(
        repeat_text(FAR_SCENE,
                    "- {id: a$, x: $, y: 90, velocity: [3.3, 0.$], windows: [game], on_attention: wrap}\n- {x: $, y: "
                    "90, velocity: [1.7, 0], windows: [game], on_attention: bounce}\n- {x: 0, y: $, gravity: true}\n",
                    8, ""),
        "list s.yaml --all --frame 999999999", "a7");
}

TEST(seek_that_cannot_skip_is_limited)
{
    harness_write_file("s.yaml",
                       FAR_SCENE "- {id: a, x: 0, y: 90, velocity: [1, 1], windows: [game], on_attention: wrap}", -1);
    check_command_fails(400, "list s.yaml --frame 999999999 --set a.x=5", "too many frames individually .*8388608");
}
