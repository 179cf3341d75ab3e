#include "tests/image/test_icon.h"

#include <math.h>

/* `expected` has one digit, the frame index, for each multiple of `interval_ds`. */
static void check_frames(struct icon_state state, double interval_ds, const char *expected)
{
    g_autoptr(GString) actual = g_string_new(nullptr);
    for (int i = 0; expected[i]; i++)
        g_string_append_printf(actual, "%d", icon_state_get_frame(&state, i * interval_ds));
    CHECK_STRING_EQUAL(actual->str, expected);
}

TEST(frame_index_follows_delays)
{
    check_frames((struct icon_state){.frame_count = 1, .rewind = true}, 1, "000");
    check_frames((struct icon_state){.frame_count = 3}, 0.5, "00112200");
    check_frames((struct icon_state){.frame_count = 3, .delays_ds = (float[]){2, 0, 1}}, 1, "002002");
    check_frames((struct icon_state){.frame_count = 2, .delays_ds = (float[]){0.1F, 0.3F}}, 0.1, "011101110");
    check_frames((struct icon_state){.frame_count = 2, .delays_ds = (float[]){0, 0}}, 1, "000");
}

TEST(frame_index_applies_rewind_and_loop_count)
{
    check_frames((struct icon_state){.frame_count = 4, .rewind = true}, 1, "0123210123210");
    check_frames((struct icon_state){.frame_count = 2, .rewind = true}, 1, "01010");
    check_frames((struct icon_state){.frame_count = 3, .loop_count = 2}, 1, "012012222");
    check_frames((struct icon_state){.frame_count = 3, .loop_count = 1, .rewind = true}, 1, "0121111");
}

TEST(frame_index_is_valid_for_extreme_times)
{
    const struct icon_state state = {.frame_count = 3};
    CHECK_INT(icon_state_get_frame(&state, -5), 0);
    CHECK_INT(icon_state_get_frame(&state, NAN), 0);
    CHECK_INT(icon_state_get_frame(&state, INFINITY), 0);
    CHECK_INT(icon_state_get_frame(&state, 3e9 + 2), 2);
}
