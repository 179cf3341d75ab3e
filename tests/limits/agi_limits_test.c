/* Tests the limits on an AGI game, under memory and CPU time limits. */
#include "tests/limits/resource_limits.h"
#include "tests/source/agi/game_writer.h"

#include <unistd.h>

enum { MEMORY_LIMIT_MB = 400 };

/* Runs `code` 40,000 times, which is negligible for simple commands. */
#define REPEAT_40000(code)                                                                \
    "loop " code "; increment 30; if lessn 30 200 { again } assignn 30 0; increment 31; " \
    "if lessn 31 200 { again }"
#define CYCLE_BUDGET_ERROR "^game: cycle 1: logic \\d, byte \\d+.*: the cycle does not terminate"

static void check_game_rejected(const struct agi_game_spec *spec, const char *pattern)
{
    game_writer_write_files(spec, harness_get_temp_path("game"));
    check_command_fails(MEMORY_LIMIT_MB, "list game --frame 1", pattern);
}

static struct agi_bytes bytes_from_string(const GString *text)
{
    return (struct agi_bytes){.data = (const uint8_t *)text->str, .size = text->len};
}

static void append_word(GString *text, int word)
{
    g_string_append_c(g_string_append_c(text, (char)word), (char)(word >> 8));
}

/* Builds a view in which all loops and all cels are identical. */
static GString *make_view(int loop_count, int cel_count, int width, int height)
{
    GString *view = g_string_new(nullptr);
    g_string_append_printf(view, "\1\1%c%c%c", loop_count, 0, 0);
    for (int i = 0; i < loop_count; i++)
        append_word(view, 5 + 2 * loop_count);
    g_string_append_c(view, (char)cel_count);
    for (int i = 0; i < cel_count; i++)
        append_word(view, 1 + 2 * cel_count);
    g_string_append_printf(view, "%c%c%c", width, height, 0);
    for (int y = 0; y < height; y++)
        g_string_append_len(view, "\x1f\x1f\x1f\x1f\x1f\x1f\x1f", 8);
    return view;
}

TEST(oversized_agi_file_is_rejected)
{
    game_writer_write_files(&(struct agi_game_spec){}, harness_get_temp_path("game"));
    REQUIRE(truncate(harness_get_temp_path("game/vol.0"), (off_t)1 << 31) == 0);
    check_command_fails(MEMORY_LIMIT_MB, "list game", "^game/vol.0: .*limit of 16 MiB");
}

TEST(view_over_cel_or_pixel_limit_is_rejected)
{
    static const char pattern[] = "set.view: view 1 .*more than 8192 cels or 4 million pixels";
    g_autoptr(GString) cels = make_view(33, 255, 1, 1);
    g_autoptr(GString) pixels = make_view(255, 255, 160, 168);
    check_game_rejected(&(struct agi_game_spec){.entry_code = AGI_TEST_OBJECTS, .view_1 = bytes_from_string(cels)},
                        pattern);
    check_game_rejected(&(struct agi_game_spec){.entry_code = AGI_TEST_OBJECTS, .view_1 = bytes_from_string(pixels)},
                        pattern);
}

TEST(aliased_views_count_toward_total_pixel_limit)
{
    enum { ENTRY_SIZE = 3 };
    g_autoptr(GString) view = make_view(1, 150, 160, 168);
    g_autoptr(GString) directory = g_string_new(nullptr);
    g_autofree char *entries = nullptr;
    game_writer_write_files(&(struct agi_game_spec){.entry_code = "loop increment 30; set.view.v 1 30; again",
                                                    .view_1 = bytes_from_string(view)},
                            harness_get_temp_path("game"));
    REQUIRE(g_file_get_contents(harness_get_temp_path("game/ViewDir"), &entries, nullptr, nullptr));
    for (int i = 0; i < AGI_ID_COUNT; i++)
        g_string_append_len(directory, entries + ENTRY_SIZE, ENTRY_SIZE);
    harness_write_file("game/ViewDir", directory->str, (gssize)directory->len);
    check_command_fails(MEMORY_LIMIT_MB, "list game --frame 1",
                        "^game: cycle 1: .*set.view.v: view 18 .*limit of 67108864 pixels");
}

TEST(logic_call_depth_is_limited)
{
    check_game_rejected(&(struct agi_game_spec){.cycle_code = "call 2", .logic_2_code = "call 2"},
                        "^game: cycle 1: logic 2, byte 2, call: .*more than 64 deep");
}

TEST(text_command_loop_exceeds_cycle_budget)
{
    static const char *const BODIES[] = {"increment 30", "restart.game",   "set.string 1 1",    "display 1 1 1",
                                         "text.screen",  "obj.status.v 1", "clear.lines 0 24 0"};
    for (size_t i = 0; i < G_N_ELEMENTS(BODIES); i++) {
        g_autofree char *code = g_strdup_printf("loop %s; again|%s", BODIES[i], repeat_text("%m1", "%m9", 10000, ""));
        check_game_rejected(&(struct agi_game_spec){.cycle_code = code}, CYCLE_BUDGET_ERROR);
    }
}

TEST(complex_picture_loop_exceeds_cycle_budget)
{
    g_autoptr(GString) lines = g_string_new(repeat_text("\xF0\1\xF6", "\1\1\x9f\xa7", 10000, ""));
    check_game_rejected(
        &(struct agi_game_spec){.cycle_code = REPEAT_40000("overlay.pic 255"), .picture_1 = bytes_from_string(lines)},
        CYCLE_BUDGET_ERROR);
}

TEST(large_cel_loop_on_control_lines_exceeds_cycle_budget)
{
    g_autoptr(GString) view = make_view(1, 1, 100, 100);
    g_autoptr(GString) signals = g_string_new("\xF2\2\xF8\1\1");
    struct agi_game_spec spec = {.entry_code = AGI_TEST_OBJECTS,
                                 .cycle_code = "loop position 0 9 99; force.update 0; "
                                               "position 0 8 99; force.update 0; again",
                                 .picture_1 = bytes_from_string(signals),
                                 .view_1 = bytes_from_string(view)};
    check_game_rejected(&spec, CYCLE_BUDGET_ERROR);
    /* Without an ego, nothing is painted until the cycle ends. */
    spec.entry_code = nullptr;
    spec.cycle_code = REPEAT_40000("add.to.pic 1 0 0 9 99 9 4; add.to.pic 1 0 0 8 99 9 4");
    check_game_rejected(&spec, CYCLE_BUDGET_ERROR);
}

TEST(loop_with_many_objects_exceeds_cycle_budget)
{
    g_autoptr(GString) setup_code = g_string_new("set.pri.base 40; ");
    for (int i = 0; i < AGI_ID_COUNT; i++)
        g_string_append_printf(setup_code,
                               "animate.obj %d; set.view %d 1; position %d 9 %d; ignore.objs %d; "
                               "set.priority %d %d; draw %d; ",
                               i, i, i, 167 - i / 2, i, i, 14 - i / 24, i);
    check_game_rejected(
        &(struct agi_game_spec){.entry_code = setup_code->str, .cycle_code = "loop discard.view 1; again"},
        "byte \\d+(, discard.view)?: the cycle does not terminate");
    check_game_rejected(&(struct agi_game_spec){.entry_code = setup_code->str, .cycle_code = "object.on.water 255"},
                        "^game: cycle 1: o255 has no valid position");
}
