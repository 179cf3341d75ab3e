#include "engine/world/screen_loc.h"
#include "tests/support/harness.h"

/* Resolves `text` on a screen of 10 by 8 tiles, for an icon of 8 by 8 pixels. */
static bool resolve_screen_loc(const char *text, struct screen_loc_result *result)
{
    const struct settings settings = settings_make_default();
    return screen_loc_resolve(text, &settings, (struct point){8, 8}, result, nullptr);
}

TEST(screen_locs_resolve_to_pixels)
{
    static const char *const cases[][2] = {
        {"1,1", "0,256 1x1"},
        {"2:4,3:-2", "36,194 1x1"},
        {"1.5,0", "16,288 1x1"},
        {"east-1:28, NORTH", "284,32 1x1"},
        {"NORTH,WEST+1", "32,32 1x1"},
        {"CENTER", "144,144 1x1"},
        {"CENTER: 16,SOUTH", "160,256 1x1"},
        {"NORTHEAST", "288,32 1x1"},
        {"NORTH", "144,32 1x1"},
        {"WEST+75%,50%", "216,144 1x1"},
        {"100%,SOUTH+100%", "288,32 1x1"},
        {"LEFT+100%,BOTTOM+100%", "312,8 1x1"},
        {"LEFT+50%,TOP-50%", "156,132 1x1"},
        {"MIDDLE", "156,132 1x1"},
        {"NORTH WEST+1", "32,32 1x1"},
        {"RIGHT,TOP", "312,8 1x1"},
        {"SCREEN_EAST,SCREEN_SOUTH", "288,256 1x1"},
        {"WEST,SOUTH to EAST,NORTH", "0,256 10x8"},
        {"3,2 to 1,1", "0,256 3x2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct screen_loc_result result = {};
        CHECK(resolve_screen_loc(cases[i][0], &result));
        g_autofree char *actual = g_strdup_printf("%d,%d %dx%d", result.bottom_left.x, result.bottom_left.y,
                                                  result.column_count, result.row_count);
        CHECK_STRING_EQUAL(actual, cases[i][1]);
    }
}

TEST(malformed_screen_locs_are_rejected)
{
    static const char *const cases[] = {
        "", "1", "1,", "1,1,1", "EAST,WEST", "NORHT,1", "1,1 to", "LEFT,TOP to 2,2", "1e99,1", "1:,1"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK(!screen_loc_check(cases[i], nullptr));
}

TEST(screen_loc_on_other_map_control_does_not_resolve)
{
    struct screen_loc_result result;
    CHECK(screen_loc_check("preview:1,1", nullptr));
    CHECK(!resolve_screen_loc("preview:1,1", &result));
}
