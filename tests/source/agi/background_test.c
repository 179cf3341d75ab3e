/* Compares the optimized paths that paint the planes with the unoptimized ones. */
#include "engine/raster/priority_screen.h"
#include "engine/source/agi/interpreter/agi_screen.h"
#include "tests/source/agi/agi_fixture.h"

TEST(priority_fixed_key_is_last_row_of_lower_band)
{
    int mismatch_count = 0;
    for (int base = 0; base < AGI_ID_COUNT; base++)
        for (int priority = 0; priority <= AGI_MAX_DRAWN_PRIORITY; priority++) {
            int row = AGI_HEIGHT - 1;
            while (row >= 0 && priority_from_row(row, base) >= priority)
                row--;
            mismatch_count += priority_get_fixed_sort_key(priority, base, true) != row;
        }
    CHECK_INT(mismatch_count, 0);
}

TEST(interpreter_matches_painter_on_thick_control_lines)
{
    g_autoptr(GRand) rng = g_rand_new_with_seed(3);
    g_autoptr(GByteArray) picture = g_byte_array_new();
    for (int plot_index = 0; plot_index < 900; plot_index++) {
        const uint8_t priority = (uint8_t)(plot_index % 3 ? 2 : g_rand_int_range(rng, 4, 16));
        const uint8_t x = (uint8_t)g_rand_int_range(rng, 0, AGI_WIDTH);
        const uint8_t y = (uint8_t)g_rand_int_range(rng, 0, AGI_HEIGHT);
        g_byte_array_append(picture, (const uint8_t[]){0xF2, priority, 0xF9, 5, 0xFA, x, y}, 7);
    }
    g_autoptr(timeline_type) timeline =
        test_agi_open_game(&(struct agi_game_spec){.entry_code = AGI_TEST_OBJECTS "draw 1; follow.ego 1 1 40",
                                                   .picture_1 = {.data = picture->data, .size = picture->len},
                                                   .keys = "2:down-right,70:up-left"});
    for (int cycle = 1; cycle < 140; cycle += 2) {
        test_agi_seek(timeline, cycle);
        REQUIRE(test_agi_painter_matches_interpreter(timeline));
    }
}

static char *describe_background(const struct timeline *timeline)
{
    struct agi_interpreter *interpreter = test_agi_get_interpreter(timeline);
    const struct agi_background *background = agi_screen_get_background(interpreter);
    g_autofree char *hash =
        g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)&background->planes, sizeof background->planes);
    GString *text = g_string_new(hash);
    for (int y = 0; y < AGI_HEIGHT; y += 4)
        g_string_append(text, agi_background_get_origin(background, interpreter, 50, y).detail);
    return g_string_free(text, FALSE);
}

/* Cycle 900 draws a new picture, so that two chains of background operations compete for the
 * checkpoints. */
TEST(background_is_independent_of_seek_order)
{
    enum { CYCLES = 1500, STRIDE = 25 };
    g_autoptr(timeline_type) timeline = test_agi_open_game(&(struct agi_game_spec){
        .cycle_code = "assignn 30 1; assignn 31 4; random 30 60 32; random 10 160 33; random 4 15 34; "
                      "add.to.pic.v 30 30 30 32 33 34 31; random 1 3 35; overlay.pic 35; "
                      "if isset 40 { reset 40; draw.pic 30 }",
        .keys = "900:f40=1"});
    g_autoptr(GPtrArray) forward_results = g_ptr_array_new_with_free_func(g_free);
    for (int cycle = 0; cycle < CYCLES; cycle += STRIDE) {
        test_agi_seek(timeline, cycle);
        g_ptr_array_add(forward_results, describe_background(timeline));
    }
    g_autoptr(GRand) rng = g_rand_new_with_seed(4);
    for (int iteration = 0; iteration < 40; iteration++) {
        const int index = g_rand_int_range(rng, 0, CYCLES / STRIDE);
        test_agi_seek(timeline, index * STRIDE);
        g_autofree char *actual = describe_background(timeline);
        CHECK_STRING_EQUAL(actual, forward_results->pdata[index]);
    }
}

TEST(background_step_back_replays_few_operations)
{
    enum { CYCLES = 1000 };
    g_autoptr(timeline_type) timeline =
        test_agi_open_game(&(struct agi_game_spec){.cycle_code = "random 1 3 35; overlay.pic 35"});
    struct agi_interpreter *interpreter = test_agi_get_interpreter(timeline);
    test_agi_seek(timeline, CYCLES);
    interpreter->state.background = interpreter->state.background->previous;
    interpreter->instruction_cost = 0;
    agi_screen_get_background(interpreter);
    CHECK(interpreter->instruction_cost < (int64_t)CYCLES / 100 * AGI_PIXELS);
}
