/* Tests the `filters` and `particles` vars, and particle rendering. */
#include "engine/raster/particles/particle_renderer.h"
#include "engine/world/filter.h"
#include "tests/world/world_fixture.h"

#include <string.h>

static bool assign_var(struct world_fixture *fixture, struct appearance *appearance, enum var var, const char *text)
{
    return var_assign(&fixture->world.vars, &(struct var_target){.appearance = appearance}, var,
                      world_fixture_parse_yaml(fixture, text), nullptr, &fixture->error);
}

/* Returns the formatted value, checking that it parses back to the same value; or the error
 * message. */
static const char *parse_and_format(struct world_fixture *fixture, enum var var, const char *text)
{
    struct appearance appearance = {}, reparsed = {};
    if (!assign_var(fixture, &appearance, var, text))
        return world_fixture_pop_error(fixture);
    GString *out = g_string_new(nullptr);
    var_format(out, &(struct var_target){.appearance = &appearance}, var);
    CHECK(assign_var(fixture, &reparsed, var, out->str));
    CHECK(reparsed.filters == appearance.filters);
    CHECK(reparsed.particles == appearance.particles);
    return world_fixture_store_string(fixture, out);
}

TEST(filter_format_omits_default_parameters)
{
    static const char *const round_trip_cases[] = {
        "[{type: alpha, x: 1.5, render_source: \"*light\", flags: MASK_INVERSE|MASK_SWAP}]",
        "[{type: angular_blur, size: 300, offset: 2}, {type: radial_blur, size: 0.02}]",
        "[{type: bloom, threshold: \"#808080\", alpha: 100}, {type: blur, name: soft}]",
        "[{type: color, color: \"#ff000080\", space: COLORSPACE_HSL}]",
        "[{type: displace, size: 4, icon: ripples, flags: FILTER_OVERLAY}]",
        "[{type: drop_shadow, x: 0, size: -2, color: \"#000000\"}, {type: motion_blur, y: 2}]",
        "[{type: layer, transform: [2, 0, 0, 0, 2, 0], blend_mode: BLEND_ADD}]",
        "[{type: outline, flags: OUTLINE_SHARP}, {type: rays, density: 4, flags: 0}]",
        "[{type: ripple, repeat: 3, radius: 9, falloff: 0}, {type: wave, flags: WAVE_BOUNDED}]",
    };
    g_autoptr(world_fixture) fixture = world_fixture_create();
    for (size_t i = 0; i < G_N_ELEMENTS(round_trip_cases); i++)
        CHECK_STRING_EQUAL(parse_and_format(fixture, VAR_FILTERS, round_trip_cases[i]), round_trip_cases[i]);
    CHECK_STRING_EQUAL(parse_and_format(fixture, VAR_FILTERS, "{Type: Drop Shadow, size: 1}"), "[{type: drop_shadow}]");
    CHECK_STRING_EQUAL(parse_and_format(fixture, VAR_FILTERS, "[]"), "[]");
    CHECK_REGEX(parse_and_format(fixture, VAR_FILTERS, "{type: color, color: [blue, lime, red]}"),
                "color: \\[0, 0, 1, 0, 0, 1, 0, 0, 1, 0,");
    CHECK_STRING_EQUAL(parse_and_format(fixture, VAR_FILTERS, "{type: color, space: FILTER_COLOR_HCY}"),
                       "[{type: color, space: COLORSPACE_HCY}]");
}

TEST(filter_parser_accepts_dm_syntax)
{
    g_autoptr(world_fixture) fixture = world_fixture_create();
    CHECK_STRING_EQUAL(parse_and_format(fixture, VAR_FILTERS, "filter(type=\"blur\", size=1+1)"),
                       "[{type: blur, size: 2}]");
    CHECK_STRING_EQUAL(
        parse_and_format(fixture, VAR_FILTERS,
                         "list(filter(type=\"outline\", color=rgb(255,0,0), flags=OUTLINE_SQUARE), null)"),
        "[{type: outline, color: \"#ff0000\", flags: OUTLINE_SQUARE}]");
}

TEST(duplicate_filter_name_replaces_earlier_filter)
{
    g_autoptr(world_fixture) fixture = world_fixture_create();
    CHECK_STRING_EQUAL(
        parse_and_format(fixture, VAR_FILTERS, "[{type: blur, name: a}, {type: blur}, {type: wave, name: a}]"),
        "[{type: blur}, {type: wave, name: a}]");
}

TEST(invalid_filter_reports_error)
{
    static const char *const cases[][2] = {
        {"{type: blurr}", "1:8: .*did you mean 'blur'"},
        {"{type: blur, szie: 2}", "1:14: .*mean .size"},
        {"{type: blur, flags: 1}", "flags"},
        {"{size: 2}", "needs a type"},
        {"blur", "must be maps such as"},
        {"{type: blur, size: 1e9}", "1:20: .*from -256 to 256"},
        {"{type: outline, color: 3}", "color must be a color"},
        {"{type: alpha, flags: WAVE_BOUNDED}", "MASK_INVERSE or MASK_SWAP"},
        {"[{type: blur, size: 256}, {type: bloom, offset: 256}]", "add up to more than 512"},
    };
    g_autoptr(world_fixture) fixture = world_fixture_create();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK_REGEX(parse_and_format(fixture, VAR_FILTERS, cases[i][0]), cases[i][1]);
    GString *filter_list = g_string_new("[");
    for (int i = 0; i <= MAX_FILTERS; i++)
        g_string_append(filter_list, "{type: blur},");
    CHECK_REGEX(
        parse_and_format(fixture, VAR_FILTERS, world_fixture_store_string(fixture, g_string_append(filter_list, "]"))),
        "64 filters at most");
}

TEST(particles_round_trip_or_report_error)
{
    static const char *const cases[][2] = {
        {"{}", "^{}$"},
        {"{count: 5, velocity: [1, 2]}", "^{count: 5, velocity: \\[1, 2, 0\\]}$"},
        {"{position: 'generator(\"circle\", 0, 8, NORMAL_RAND)'}", "circle, 0, 8, NORMAL_RAND"},
        {"{position: [box, 1, [2, 3]]}", "box, \\[1, 1, 1\\], \\[2, 3, 0\\]"},
        {"{color: [color, red, '#00f8']}", "color, \"#ff0000\", \"#0000ff88\""},
        {"{gradient: [red, lime, blue]}", "0, \"#ff0000\", 0, \"#00ff00\", 1, \"#0000ff\"\\]"},
        {"{gradient: [1, red, 3, blue, loop]}", "1, \"#ff0000\", 3, \"#0000ff\", loop"},
        {"{count: 1e9}", "count must be an integer from 0 to 10000"},
        {"{velocity: red}", "velocity cannot be a color"},
        {"{position: [cirle, 0, 1]}", "did you mean 'circle'"},
        {"{lifespam: 1}", "mean .lifespan"},
    };
    g_autoptr(world_fixture) fixture = world_fixture_create();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK_REGEX(parse_and_format(fixture, VAR_PARTICLES, cases[i][0]), cases[i][1]);
}

static const struct cel *render_particles(struct world_fixture *fixture, const char *text, uint32_t seed,
                                          double time_ds)
{
    struct appearance appearance = {};
    REQUIRE(assign_var(fixture, &appearance, VAR_PARTICLES, text));
    return particles_render_cel(fixture->arena, appearance.particles, seed, time_ds);
}

static bool cels_equal(const struct cel *a, const struct cel *b)
{
    return memcmp(a->pixels, b->pixels, sizeof *a->pixels * (size_t)(a->width * a->height)) == 0;
}

TEST(particles_are_deterministic_for_seed_and_time)
{
    static const char particles[] = "{lifespan: 30, position: [circle, 0, 9], drift: [sphere, 0, 0.2]}";
    g_autoptr(world_fixture) fixture = world_fixture_create();
    CHECK(cels_equal(render_particles(fixture, particles, 1, 7), render_particles(fixture, particles, 1, 7)));
    CHECK(!cels_equal(render_particles(fixture, particles, 1, 7), render_particles(fixture, particles, 2, 7)));
    CHECK(!cels_equal(render_particles(fixture, particles, 1, 7), render_particles(fixture, particles, 1, 8)));
    CHECK(render_particles(fixture, particles, 1, 2e9)->alpha_pixel_count > 20);
}

TEST(particle_position_matches_per_tick_integration)
{
    static const char particles[] =
        "{spawning: 0.01, lifespan: 40, velocity: [3, 5], gravity: [0, -0.3], friction: 0.07}";
    g_autoptr(world_fixture) fixture = world_fixture_create();
    double x = 49.5, y = 49.5, velocity_x = 3, velocity_y = 5;
    for (int tick = 1; tick < 40; tick++) {
        velocity_x *= 0.93;
        velocity_y = (velocity_y - 0.3) * 0.93;
        x += velocity_x;
        y -= velocity_y;
        CHECK(rect_equal(render_particles(fixture, particles, 0, tick)->alpha_bounds,
                         rect_from_size((int)(x + 0.5), (int)(y + 0.5), 1, 1)));
    }
    CHECK_INT(render_particles(fixture, particles, 0, 40)->alpha_pixel_count, 0);
}

TEST(particles_respect_count_and_bounds)
{
    g_autoptr(world_fixture) fixture = world_fixture_create();
    CHECK_INT(render_particles(fixture, "{lifespan: 10, velocity: [2, 0]}", 0, 0)->alpha_pixel_count, 10);
    CHECK_INT(render_particles(fixture, "{lifespan: 10, velocity: [2, 0], count: 4}", 0, 0)->alpha_pixel_count, 4);
    CHECK_INT(render_particles(fixture, "{velocity: [1, 0], bound2: [5, 5]}", 0, 0)->alpha_bounds.x1, 56);
    CHECK_INT(render_particles(fixture, "{count: 0}", 0, 0)->alpha_pixel_count, 0);
    CHECK(rect_contains_rect((struct rect){40, 40, 61, 61},
                             render_particles(fixture, "{position: [square, 10, 10]}", 0, 0)->alpha_bounds));
    CHECK_INT(render_particles(fixture, "{position: [cube, 0, 10]}", 0, 0)->has_binary_alpha, true);
}

TEST(particle_applies_fade_and_gradient)
{
    static const char particles[] = "{width: 1, height: 1, spawning: 0.01, lifespan: 20, fade: 4, "
                                    "fadein: 2, gradient: [red, blue], color_change: 0.1}";
    g_autoptr(world_fixture) fixture = world_fixture_create();
    CHECK_INT(color_get_alpha(*render_particles(fixture, particles, 0, 1)->pixels), 128);
    CHECK_INT(*render_particles(fixture, particles, 0, 2)->pixels, 0xffcc0033);
    CHECK_INT(*render_particles(fixture, particles, 0, 19)->pixels, 0x400000ff);
}

TEST(particle_icon_is_scaled_and_rotated)
{
    g_autoptr(world_fixture) fixture = world_fixture_create();
    const struct rect alpha_bounds = render_particles(fixture,
                                                      "{spawning: 0.01, lifespan: 9, grow: [1, 0], spin: 45, "
                                                      "icon: {size: [4, 2], fill: red}}",
                                                      0, 2)
                                         ->alpha_bounds;
    CHECK(rect_contains_rect(alpha_bounds, (struct rect){49, 44, 51, 56}));
    CHECK(rect_contains_rect((struct rect){48, 42, 52, 58}, alpha_bounds));
}
