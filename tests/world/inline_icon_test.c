#include "engine/world/cel_lookup.h"
#include "engine/world/inline_icon.h"
#include "tests/world/world_fixture.h"

#define RED UINT32_C(0xffff0000)
#define BLUE UINT32_C(0xff0000ff)

static struct icon *parse_icon(struct world_fixture *fixture, const char *text)
{
    return inline_icon_intern(fixture->world.vars.icons, world_fixture_parse_yaml(fixture, text), &fixture->error);
}

static uint32_t get_first_pixel(struct icon *icon, const char *state, int dir, bool is_moving, double time_ds)
{
    const struct cel *cel =
        cel_resolve(&(struct cel_selector){.icon = icon, .state = state, .dir = dir, .is_moving = is_moving}, time_ds)
            .cel;
    REQUIRE(cel);
    return cel->pixels[0];
}

TEST(inline_states_support_dirs_frames_and_movement)
{
    g_autoptr(world_fixture) fixture = world_fixture_create();
    struct icon *icon = parse_icon(fixture, "palette: {é: red, 1: blue}\n"
                                            "states:\n"
                                            "  on: {frames: [[é1], [1é]], delay: [1, 3], moving: [.1]}\n"
                                            "  1.10: {dirs: {south: [..], east: [é1]}}\n"
                                            "  Own: {palette: {é: blue}, pixels: \"é.\\n.1\\n\"}\n");
    REQUIRE(icon);
    CHECK_INT(get_first_pixel(icon, "on", DIR_SOUTH, false, 0), RED);
    CHECK_INT(get_first_pixel(icon, "on", DIR_SOUTH, false, 3), BLUE);
    CHECK_INT(get_first_pixel(icon, "on", DIR_SOUTH, false, 4), RED);
    CHECK_INT(get_first_pixel(icon, "on", DIR_SOUTH, true, 0), 0);
    CHECK_INT(get_first_pixel(icon, "1.10", DIR_EAST, false, 0), RED);
    CHECK_INT(get_first_pixel(icon, "1.10", DIR_WEST, false, 0), BLUE);
    CHECK_INT(get_first_pixel(icon, "1.10", DIR_NORTH, false, 0), 0);
    CHECK_INT(get_first_pixel(icon, "Own", DIR_SOUTH, false, 0), BLUE);
    CHECK_INT(cel_resolve(&(struct cel_selector){.icon = icon, .state = "own"}, 0).cause, CAUSE_MISSING_STATE);
    CHECK_INT(cel_resolve(&(struct cel_selector){.icon = icon, .state = "1.10"}, 0).cause, CAUSE_EMPTY_ICON);
}

TEST(fill_icon_has_unnamed_state_and_is_cached)
{
    g_autoptr(world_fixture) fixture = world_fixture_create();
    struct icon *icon = parse_icon(fixture, "{size: [3, 2], fill: red}");
    const struct cel_lookup lookup = cel_resolve(&(struct cel_selector){.icon = icon, .state = "other"}, 0);
    REQUIRE(lookup.cel);
    CHECK(lookup.is_fallback);
    CHECK_INT(lookup.cel->alpha_pixel_count, 6);
    CHECK_INT(cel_get_row(lookup.cel, 1)[2], RED);
    CHECK(parse_icon(fixture, "size: [3, 2]\nfill: 'red'") == icon);
    CHECK(parse_icon(fixture, "{size: [2, 3], fill: red}") != icon);
    const struct rect outside = {5, 5, 9, 9};
    CHECK_INT(cel_resolve(&(struct cel_selector){.icon = icon, .rect = &outside}, 0).cause, CAUSE_BAD_RECT);
}

TEST(invalid_inline_icon_reports_error_location)
{
    static const char *const cases[][2] = {
        {"{pixels: [.., ...]}", "1:15: row 2 is 3 pixels wide"},
        {"{palette: {a: red}, pixels: [.A]}", "1:30: 'A', pixel 2 of row 1"},
        {"{palette: {ab: red}, pixels: [.]}", "1:12: .*one character"},
        {"{size: 4}", "pixels or a fill"},
        {"{fil: red}", "fill"},
        {"{size: 2, pixels: [.]}", "size is 2x2"},
        {"{pixels: []}", "list of rows"},
        {"{frames: [[.], [.]], delay: [1]}", "1 delays for 2 frames"},
        {"{fill: red, delay: 0}", "above 0"},
        {"{fill: red, states: {}}", "combined with states"},
        {"{dirs: {south: [[.], [.]], east: [[.], [.], [.]]}}", "3 frames"},
        {"{size: 100000, fill: red}", "limited"},
        {"{size: 30000, states: {a: {fill: red}, b: {fill: red}}}", "1:43: .*limited"},
    };
    g_autoptr(world_fixture) fixture = world_fixture_create();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        CHECK(!parse_icon(fixture, cases[i][0]));
        CHECK_REGEX(world_fixture_pop_error(fixture), cases[i][1]);
    }
}
