#include "tests/world/world_fixture.h"

/* Assigns the var from the YAML `line`. Returns its formatted value, or the error message. */
static const char *assign_and_format(struct world_fixture *fixture, enum var_scope scope, const char *line)
{
    const struct document_value *map = world_fixture_parse_yaml(fixture, line);
    const enum var var = var_find(scope, map->keys->text);
    REQUIRE(var != VAR_NONE);
    const struct atom *before = &fixture->atoms[NUMERIC_ID];
    struct appearance appearance = *before->appearance;
    struct atom atom = *before;
    struct settings settings = fixture->world.settings;
    const struct var_target target = {&appearance, &atom, &settings};
    if (!var_assign(&fixture->world.vars, &target, var, map->items, nullptr, &fixture->error)) {
        CHECK(appearance_intern(fixture->world.vars.pool, &appearance) == before->appearance);
        CHECK_INT(atom.status, ATOM_STATUS_NO_LOCATION);
        return world_fixture_pop_error(fixture);
    }
    GString *out = g_string_new(nullptr);
    var_format(out, &target, var);
    return world_fixture_store_string(fixture, out);
}

/* Checks that `line` formats as `expected`, and that passing `expected` to `--set` gives the same
 * value. */
static void check_round_trip(struct world_fixture *fixture, enum var_scope scope, const char *line,
                             const char *expected)
{
    CHECK_STRING_EQUAL(assign_and_format(fixture, scope, line), expected);
    const enum var var = var_find(scope, world_fixture_parse_yaml(fixture, line)->keys->text);
    g_autofree char *text = g_strdup_printf("%s.%s=%s", scope == SCOPE_ATOM ? "hero" : var_scope_get_name(scope),
                                            var_get_name(var), expected);
    edits_truncate(fixture->edits, 0);
    REQUIRE(edits_add(fixture->edits, &fixture->world, text, nullptr));
    struct world edited = edits_apply(fixture->edits, &fixture->world);
    struct atom atom;
    REQUIRE(world_get_atom(&edited, HERO, &atom));
    struct appearance appearance = *atom.appearance;
    GString *formatted = g_string_new(nullptr);
    var_format(formatted, &(struct var_target){&appearance, &atom, &edited.settings}, var);
    CHECK_STRING_EQUAL(world_fixture_store_string(fixture, formatted), expected);
    edits_release(&edited);
}

TEST(atom_vars_parse_and_round_trip)
{
    static const char *const cases[][2] = {
        {"icon_state: on", "on"},
        {"icon_state: 1.10", "1.10"},
        {"icon_state: ''", "\"\""},
        {"name: 'null'", "\"null\""},
        {"name: '[a]'", "\"[a]\""},
        {"LAYER: mob_layer-0.4", "3.6"},
        {"layer: null", "3"},
        {"layer: '-1'", "FLOAT_LAYER"},
        {"plane: FLOAT_PLANE+2", "FLOAT_PLANE+2"},
        {"dir: north-east", "NORTHEAST"},
        {"dir: 8", "WEST"},
        {"dir: null", "SOUTH"},
        {"blend_mode: add", "BLEND_ADD"},
        {"blend_mode: 4", "BLEND_MULTIPLY"},
        {"appearance_flags: [keep_apart, RESET_COLOR|4]", "RESET_COLOR|RESET_ALPHA|KEEP_APART"},
        {"appearance_flags: []", "0"},
        {"vis_flags: 1<<7", "VIS_HIDE"},
        {"windows: [game, Kill]", "game|kill"},
        {"windows: []", "none"},
        {"on_attention: Wrap", "wrap"},
        {"gravity: yes", "true"},
        {"shown: off", "false"},
        {"opacity: 1", "true"},
        {"priority: AUTO", "auto"},
        {"priority: none", "null"},
        {"priority: 0", "0"},
        {"x: 0.1", "0.1"},
        {"x: 100000.001", "100000.001"},
        {"x: 1e30", "524288"},
        {"pixel_x: -1e30", "-524288"},
        {"velocity: [1.5, -1/4]", "[1.5, -0.25]"},
        {"tile: [2, 3]", "[2, 3]"},
        {"bounds: 8x16", "[8, 16]"},
        {"rect: [0, 1, 2, 3]", "[0, 1, 2, 3]"},
        {"transform: [1, 0, 0, 0, 1, 0]", "null"},
        {"transform: matrix(2,0,0,0,2,5)", "[2, 0, 0, 0, 2, 5]"},
        {"color: Red", "Red"},
        {"color: rgb(1,2,3)", "#010203"},
        {"screen_loc: EAST-1,NORTH", "EAST-1,NORTH"},
        {"overlays: []", "[]"},
        {"color: [1,2,3, 4,5,6, 7,8,9, 10,11,12]", "[1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0, 0, 0, 0, 1, 10, 11, 12, 0]"},
        {"color: [blue, null, '#f00f', black, white]", "[0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1, 0]"},
    };
    g_autoptr(world_fixture) fixture = world_fixture_create();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check_round_trip(fixture, SCOPE_ATOM, cases[i][0], cases[i][1]);
}

TEST(settings_parse_and_round_trip)
{
    g_autoptr(world_fixture) fixture = world_fixture_create();
    check_round_trip(fixture, SCOPE_MAP, "icon_size: 16", "[16, 16]");
    check_round_trip(fixture, SCOPE_MAP, "format: SIDE_MAP", "side");
    check_round_trip(fixture, SCOPE_SCREEN, "anchor: top_left", "top-left");
    check_round_trip(fixture, SCOPE_SCREEN, "background: '#1234'", "#11223344");
    check_round_trip(fixture, SCOPE_SCREEN, "camera: [-0.5, 1e9]", "[-1, 524288]");
    check_round_trip(fixture, SCOPE_WINDOWS, "kill: [-32, -32, 192, 200]", "[-32, -32, 192, 200]");
    CHECK_REGEX(assign_and_format(fixture, SCOPE_SCREEN, "width: 600000"), "from 1 to 524288");
    CHECK_REGEX(assign_and_format(fixture, SCOPE_SCREEN, "pixel_aspect: 0"), "from 1/16 to 16");
}

TEST(invalid_value_reports_location_and_leaves_target_unchanged)
{
    static const char *const cases[][2] = {
        {"alpha: 256", "1:8: alpha must be from 0 to 255, not '256'"},
        {"layer: 1#INF", "1:8: .*finite"},
        {"layer: 1e39", "finite"},
        {"x: [1]", "a number, not a list"},
        {"tile: [1, 2.5]", "1:11: "},
        {"dir: 3", "NORTH, SOUTH"},
        {"priority: 16", "auto, none"},
        {"appearance_flags: VIS_HIDE", "VIS_HIDE"},
        {"appearance_flags: [KEEP_TOGETER]", "1:20: .*did you mean 'KEEP_TOGETHER'"},
        {"on_attention: 1", "none, bounce, stop or wrap"},
        {"gravity: 2", "true or false"},
        {"color: '#12345'", "a color"},
        {"color: [1, 2]", "a matrix"},
        {"rect: [5, 0, 4, 4]", "below its minimum"},
        {"screen_loc: 1", "1:13: .*not a screen_loc"},
        {"name: {}", "text"},
        {"images: [a]", "emptied"},
    };
    g_autoptr(world_fixture) fixture = world_fixture_create();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK_REGEX(assign_and_format(fixture, SCOPE_ATOM, cases[i][0]), cases[i][1]);
}

TEST(dm_values_are_rounded_and_clamped)
{
    g_autoptr(world_fixture) fixture = world_fixture_create();
    fixture->world.vars.is_lenient = true;
    CHECK_STRING_EQUAL(assign_and_format(fixture, SCOPE_ATOM, "alpha: 300"), "255");
    CHECK_STRING_EQUAL(assign_and_format(fixture, SCOPE_ATOM, "plane: 1.6"), "2");
    CHECK_STRING_EQUAL(assign_and_format(fixture, SCOPE_ATOM, "dir: 3"), "3");
    CHECK_STRING_EQUAL(assign_and_format(fixture, SCOPE_ATOM, "opacity: 2"), "true");
    CHECK_STRING_EQUAL(assign_and_format(fixture, SCOPE_ATOM, "screen_loc: nonsense"), "null");
}

TEST(var_lookup_finds_every_var_by_name)
{
    for (enum var var = 0; var < VAR_COUNT; var++)
        CHECK_INT(var_find(var_get_scope(var), var_get_name(var)), var);
    CHECK_INT(var_find(SCOPE_APPEARANCE, "x"), VAR_NONE);
    CHECK_STRING_EQUAL(var_suggest_name(SCOPE_ATOM, "colour"), "color");
}
