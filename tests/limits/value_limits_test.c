/* Tests the limits on individual values: vars, effects, animations and DM constants. */
#include "tests/limits/resource_limits.h"

TEST(width_and_height_are_limited)
{
    check_file_rejected("s.yaml", "screen: {width: 524289}", "^s.yaml:1:17: .*from 1 to 524288");
    check_file_rejected("s.yaml", "map: {icon_size: 524289}", "^s.yaml:1:18: .*from 1 to 524288");
    check_file_rejected("s.yaml", repeat_text("icons: {d: {palette: {a: red}, pixels: [", "a", 524289, "]}}"),
                        "^s.yaml:1:40: an icon's sides are limited to 524288 pixels");
}

TEST(animation_steps_and_duration_are_limited)
{
    check_file_rejected(
        "s.yaml",
        repeat_text("atoms: [id: a]\nevents:\n- animate: {id: a, steps: [", "{time: 1, to: {alpha: 1}},", 1025, "]}"),
        "^s.yaml:3:12: an animation has at most 1024 steps");
    check_file_rejected("s.yaml", "atoms: [id: a]\nevents:\n- animate: {id: a, time: 1000000001}",
                        "^s.yaml:3:26: .*from 0 to a billion");
}

TEST(filters_are_limited)
{
    check_file_rejected("s.yaml", repeat_text("atoms:\n- filters: [", "type: alpha,", 65, "]"),
                        "^s.yaml:2:12: there can be 64 filters at most, not 65");
    check_file_rejected("s.yaml", "atoms:\n- filters: {type: blur, size: 257}", "^s.yaml:2:31: .*from -256 to 256");
    check_file_rejected("s.yaml", repeat_text("atoms:\n- filters: [", "{type: blur, size: 171},", 3, "]"),
                        "^s.yaml:2:12: .*add up to more than 512");
}

TEST(maptext_and_particles_are_limited)
{
    check_file_rejected("s.yaml", "atoms:\n- maptext_width: 2049", "^s.yaml:2:18: .*to 2048");
    check_file_rejected("s.yaml", "atoms:\n- particles: {height: 2049}", "^s.yaml:2:23: .*to 2048");
    check_file_rejected("s.yaml", "atoms:\n- particles: {count: 10001}", "^s.yaml:2:22: .*to 10000");
    check_file_rejected("s.yaml", repeat_text("atoms:\n- particles: {gradient: [", "red,", 33, "]}"),
                        "^s.yaml:2:154: a gradient has 32 colors at most");
}

TEST(command_line_values_are_limited)
{
    g_autofree char *condition = g_strdup(repeat_text("find tour '", "a", 4090, " changes'"));
    check_command_fails(400, condition, "a condition is limited to 4096 bytes");
    check_command_fails(400, repeat_text("list tour --set 'cat.color=", "[", 1000, "'"), "limit of 256");
    check_command_fails(400, "render tour -o a.png --set screen.width=9000 --scale 64",
                        "at --scale 64 exceeds the limit of 1073741824 pixels");
}

/* One line of a large project must not prevent its maps from opening, so these are warnings. */
static void check_skipped_with_warning(const char *code, const char *pattern)
{
    harness_write_file("p.dme", code, -1);
    harness_write_file("m.dmm", "\"a\" = (/obj,/turf,/area)\n(1,1,1) = {\"a\"}\n", -1);
    const struct process_result result = run_with_memory_limit(400, "list m.dmm");
    CHECK_INT(result.status, 0);
    CHECK_REGEX(result.err, pattern);
}

TEST(dm_code_over_limit_is_skipped_with_warning)
{
    check_skipped_with_warning(repeat_text("obj", "{a", 100000, "\n"), "^p.dme:1:515: .*more than 256 deep");
    check_skipped_with_warning(repeat_text("/obj", "/a", 100000, "\n"), "^p.dme:1:1: .*more than 256 deep");
    check_skipped_with_warning(repeat_text("/obj/name = ", "\"[", 100000, "\n"), "^p.dme:1:13: .*256 deep");
    check_skipped_with_warning(repeat_text("/obj/layer = C0\n", "var/const/C$ = C^\n", 300, ""),
                               "^p.dme:\\d+:\\d+: .*constants nest more than 256 deep");
    check_skipped_with_warning(
        repeat_text("/obj/name = C40\nvar/const/C0 = \"abcdefgh\"\n", "var/const/C^ = C$ + C$\n", 40, ""),
        "^p.dme:20:\\d+: .*longer than 1 MiB");
    check_skipped_with_warning("/world/icon_size = 513\n", "^p.dme:1:20: .*at most 512");
}

TEST(verdict_of_stretched_sprite_uses_bounded_memory)
{
    harness_write_file("s.yaml",
                       DOT_ICON "screen: {width: 64, height: 64}\n"
                                "atoms: [{id: a, x: 0, y: 9, icon: d, appearance_flags: PIXEL_SCALE,\n"
                                "         transform: [500000, 0, 0, 0, 1, 0]}]\n",
                       -1);
    const struct process_result result = run_with_memory_limit(100, "list s.yaml");
    CHECK_INT(result.status, 0);
    CHECK_REGEX(result.out, " a .*off");
}
