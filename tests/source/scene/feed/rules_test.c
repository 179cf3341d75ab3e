/* A feed follows the generic rules unless its first line selects BYOND's. */
#include "tests/commands/program.h"
#include "tests/source/scene/feed/session_fixture.h"

#include <string.h>

#define SMALL "'x': 8, 'y': 8, 'icon': {'size': 8, 'fill': 'red'}"
#define LARGE "'x': 0, 'y': 0, 'icon': {'size': 64, 'fill': 'blue'}"
#define BYOND_RULES ", 'rules': 'byond'"

/* Writes f.jsonl with one frame, and returns its path. `header_keys` starts with a comma. */
static const char *write_feed(const char *header_keys, const char *atoms)
{
    g_autofree char *text = g_strdup_printf("{'screen': {'width': 64, 'height': 64, 'anchor': 'top-left'}%s}\n"
                                            "{'frame': 0, 'atoms': [%s]}\n",
                                            header_keys, atoms);
    return test_session_write_file("f.jsonl", text);
}

static const char *get_order(const char *header_keys, const char *atoms)
{
    g_autoptr(timeline_type) timeline = test_timeline_open(write_feed(header_keys, atoms), nullptr);
    return test_frame_format_order(timeline);
}

static const char *run_on_feed(const char *atoms, const char *arguments)
{
    write_feed("", atoms);
    return program_run(arguments).out;
}

TEST(byond_sort_rules_apply_to_feed_only_when_it_selects_them)
{
    static const struct {
        const char *first, *second, *generic_order, *byond_order;
    } cases[] = {
        {LARGE, SMALL, "a b", "b a"},
        {SMALL ", 'velocity': [1, 0]", SMALL, "a b", "b a"},
        {SMALL ", 'layer': -1", SMALL ", 'layer': -5", "b a", "a b"},
        {SMALL ", 'layer': 0", SMALL ", 'layer': -0.5", "b a", "a b"},
        {SMALL ", 'layer': 0", SMALL ", 'layer': -0.0", "a b", "a b"},
        {SMALL ", 'layer': 1", SMALL ", 'layer': 20001", "a b", "b a"},
        {SMALL ", 'layer': 6000", SMALL ", 'layer': 20000", "a b", "b a"},
        {SMALL ", 'plane': -20000", SMALL, "a b", "b a"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *atoms = g_strdup_printf("{'id': 'a', %s}, {'id': 'b', %s}", cases[i].first, cases[i].second);
        CHECK_STRING_EQUAL(get_order("", atoms), cases[i].generic_order);
        CHECK_STRING_EQUAL(get_order(BYOND_RULES, atoms), cases[i].byond_order);
    }
}

TEST(seeded_random_layers_sort_by_number_and_then_by_list_order)
{
    enum { ATOM_COUNT = 60 };
    static const double layers[] = {-1e9, -20000, -2.5, -1, 0, 1e-6, 3, 5000, 10000, 20000, 1e9};
    g_autoptr(GRand) random = g_rand_new_with_seed(13);
    g_autoptr(GString) atoms = g_string_new(nullptr);
    g_autoptr(GString) expected = g_string_new(nullptr);
    size_t layer_indices[ATOM_COUNT];
    for (int i = 0; i < ATOM_COUNT; i++) {
        layer_indices[i] = (size_t)g_rand_int_range(random, 0, G_N_ELEMENTS(layers));
        g_string_append_printf(atoms, "%s{'id': 'a%d', 'layer': %g, %s}", i ? ", " : "", i, layers[layer_indices[i]],
                               g_rand_boolean(random) ? SMALL : LARGE);
    }
    for (size_t index = 0; index < G_N_ELEMENTS(layers); index++)
        for (int i = 0; i < ATOM_COUNT; i++)
            if (layer_indices[i] == index)
                g_string_append_printf(expected, "%sa%d", expected->len ? " " : "", i);
    CHECK_STRING_EQUAL(get_order("", atoms->str), expected->str);
}

TEST(children_float_to_negative_layer)
{
    CHECK_STRING_EQUAL(get_order("", "{'id': 'top', 'layer': -4, " SMALL "}, "
                                     "{'id': 'hero', 'layer': -5, " SMALL ", "
                                     "'overlays': [{'id': 'hat', 'icon': {'fill': 'red'}}], "
                                     "'underlays': [{'id': 'shadow', 'icon': {'fill': 'red'}}]}, "
                                     "{'id': 'floor', 'layer': -6, " SMALL "}"),
                       "floor shadow hero hat top");
}

#define COVERED_HERO "{'id': 'hero', " SMALL "}, {'id': 'wall', " LARGE ", 'origin': 'game.c:9'}"

TEST(equal_layers_are_explained_by_draw_order_and_are_never_tie)
{
    const char *text = run_on_feed(COVERED_HERO, "why f.jsonl hero");
    CHECK_REGEX(text, "wall \\(game.c:9\\) is listed after hero");
    CHECK(!strstr(text, "BYOND"));
    text = program_run("check f.jsonl --ties --json").out;
    CHECK_REGEX(text, "\"rule\": ?\"draw-order\"");
    CHECK(!strstr(text, "\"tie\""));
}

TEST(rules_can_be_set_from_command_line_and_unknown_name_is_rejected)
{
    CHECK_REGEX(run_on_feed(COVERED_HERO, "why f.jsonl hero --against wall --set map.rules=byond"),
                "by rule micro-layer");
    write_feed(", 'rules': 'unity'", COVERED_HERO);
    CHECK_REGEX(program_run("list f.jsonl").err, "f.jsonl:1:\\d+: rules must be .*byond.*generic");
}

#define NEGATIVE_LAYERS "{'id': 'hero', 'layer': -5, " SMALL "}, {'id': 'wall', 'layer': -1, " LARGE "}"

TEST(fix_may_use_negative_layer)
{
    const char *text = run_on_feed(NEGATIVE_LAYERS, "why f.jsonl hero");
    CHECK_REGEX(text, "Fix 1: hero.layer=-0.9 shows all of it");
    CHECK(!strstr(text, "float"));
    CHECK_REGEX(program_run("show f.jsonl wall").out, "\n *layer +-1 ");
}

TEST(exported_frame_draws_same_picture)
{
    static const char *const frames[] = {
        NEGATIVE_LAYERS,
        "{'id': 'hero', 'color': '#ffffff80', " SMALL "}",
        "{'id': 'hero', 'rect': [8, 0, 16, 8], " SMALL "}",
        "{'id': 'wall', " LARGE "}, {'id': 'hero', " SMALL "}",
        "{'id': 'hero', 'layer': 20000, " SMALL "}, {'id': 'wall', " LARGE "}",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(frames); i++) {
        g_autoptr(timeline_type) feed = test_timeline_open(write_feed("", frames[i]), nullptr);
        REQUIRE(program_run("export f.jsonl hero -o out.yaml --force").status == 0);
        g_autoptr(timeline_type) scene = test_timeline_open(harness_get_temp_path("out.yaml"), nullptr);
        CHECK_INT(test_frame_get_pixel(scene, 10, 10), test_frame_get_pixel(feed, 10, 10));
    }
}

TEST(diff_attributes_change_to_list_order_rather_than_position)
{
    test_session_write_file("f.jsonl",
                            SESSION_START "{'frame': 0, 'atoms': [{'id': 'a', 'x': 0, 'y': 0, 'icon': 'red'}, "
                                          "{'id': 'b', 'x': 4, 'y': 4, 'icon': 'red'}]}\n"
                                          "{'frame': 1, 'atoms': [{'id': 'b', 'x': 5, 'y': 4, 'icon': 'red'}, "
                                          "{'id': 'a', 'x': 1, 'y': 0, 'icon': 'red'}]}\n");
    CHECK_REGEX(program_run("diff f.jsonl").out, "is now drawn (over|under) [ab]\\.\n +[ab] moved in the list order");
}

TEST(list_order_that_contradicts_layers_is_noted_for_both_sprites)
{
    static const char unsorted[] = "{'id': 'hero', 'layer': 5, " SMALL "}, {'id': 'wall', 'layer': 0, " LARGE "}";
    CHECK_REGEX(run_on_feed(unsorted, "why f.jsonl hero --json"), "\"note\": ?\"unsorted\",\\s*\"by\": ?\"wall\"");
    CHECK_REGEX(program_run("why f.jsonl wall --json").out, "\"note\": ?\"unsorted\",\\s*\"by\": ?\"hero\"");
    CHECK(!strstr(program_run("why f.jsonl hero --json --set map.rules=byond").out, "unsorted"));
    CHECK(!strstr(run_on_feed(NEGATIVE_LAYERS, "why f.jsonl hero --json"), "unsorted"));
}

TEST(fractional_alpha_is_noted_regardless_of_rounding)
{
    static const struct {
        const char *alpha;
        bool is_noted;
    } cases[] = {{"0.2", true}, {"0.9", true}, {"1.0", true}, {"0", false}, {"127.5", false}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *atom = g_strdup_printf("{'id': 'hero', 'alpha': %s, " SMALL "}", cases[i].alpha);
        CHECK_INT(strstr(run_on_feed(atom, "why f.jsonl hero --json"), "alpha-range") != nullptr, cases[i].is_noted);
    }
}

TEST(fractional_alpha_is_noted_on_owner_and_occluder)
{
    CHECK_REGEX(run_on_feed("{'id': 'hero', 'alpha': 0.3, " SMALL
                            ", 'overlays': [{'id': 'hat', 'icon': {'fill': 'red'}}]}",
                            "why f.jsonl hat"),
                "so hero's 0.3 was read as 0");
    CHECK_REGEX(run_on_feed("{'id': 'hero', " SMALL "}, {'id': 'wall', 'alpha': 1, " LARGE "}", "why f.jsonl hero"),
                "so wall's 1 was read as 1");
}

TEST(alpha_and_alpha_of_color_multiply_in_either_key_order)
{
    static const struct {
        const char *header_keys, *vars;
        int expected_alpha;
    } cases[] = {
        {"", "'alpha': 100, 'color': '#ffffff80'", 50},
        {"", "'color': '#ffffff80', 'alpha': 100", 50},
        {"", "'alpha': 100, 'color': 'red'", 100},
        {BYOND_RULES, "'alpha': 100, 'color': '#ffffff80'", 128},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *atom = g_strdup_printf("{'id': 'hero', %s}", cases[i].vars);
        g_autoptr(timeline_type) timeline = test_timeline_open(write_feed(cases[i].header_keys, atom), nullptr);
        CHECK_INT(test_timeline_get_atom(timeline, "hero").appearance->alpha, cases[i].expected_alpha);
    }
}

TEST(empty_or_out_of_bounds_rect_is_reported)
{
    const char *text = run_on_feed("{'id': 'hero', 'rect': [16, 16, 16, 16], " LARGE "}", "why f.jsonl hero");
    CHECK_REGEX(text, "its rect \\[16, 16, 16, 16\\] .* is empty");
    CHECK_REGEX(text, "Fix 1: '?hero.rect=\\[16, 16, 32, 32\\]");
    CHECK_REGEX(program_run("check f.jsonl --json").out, "\"cause\": ?\"bad-rect\"");
    CHECK_REGEX(run_on_feed("{'id': 'hero', 'rect': [64, 0, 80, 16], " LARGE "}", "why f.jsonl hero"),
                "is wholly outside the 64x64 image");
    CHECK_REGEX(run_on_feed("{'id': 'hero', 'rect': [56, 0, 72, 16], " LARGE "}", "why f.jsonl hero"),
                "is partly outside the 64x64 image");
    CHECK(!strstr(run_on_feed("{'id': 'hero', 'rect': [48, 0, 64, 16], " LARGE "}", "why f.jsonl hero --json"),
                  "bad-rect"));
}

TEST(only_rect_inherited_with_icon_is_validated)
{
    CHECK_REGEX(run_on_feed("{'id': 'hero', 'rect': [4, 0, 12, 8], " SMALL ", 'vis_contents': "
                            "[{'id': 'copy', 'vis_flags': 'VIS_INHERIT_ICON'}]}",
                            "why f.jsonl copy"),
                "its rect \\[4, 0, 12, 8\\] .*is partly outside");
    const char *text = run_on_feed("{'id': 'hero', " SMALL ", 'vis_contents': [{'id': 'copy', "
                                   "'rect': [0, 0, 99, 99], 'vis_flags': 'VIS_INHERIT_ICON'}]}",
                                   "why f.jsonl copy");
    CHECK_REGEX(text, "^copy is visible");
    CHECK(!strstr(text, "rect"));
}

TEST(ndjson_extension_opens_as_feed)
{
    g_autoptr(timeline_type) timeline = test_timeline_open(
        test_session_write_file("f.NDJSON", SESSION_START "{'frame': 0, 'atoms': [" COVERED_HERO "]}\n"), nullptr);
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "hero wall");
}

#define TILE(x) "{'x': " #x ", 'y': 8, 'origin': 'map.c:5', " SMALL_ART "}, "
#define SMALL_ART "'icon': {'size': 8, 'fill': 'green'}"
#define COIN(id) "{'id': '" #id "', 'x': 40, 'y': 40, 'origin': 'coin.c:9', " SMALL_ART "}, "
#define LID(x, y) "{'x': " #x ", 'y': " #y ", 'icon': {'size': 8, 'fill': 'red'}}"

TEST(check_ignores_hidden_tiles_of_loop_and_groups_other_sprites)
{
    const char *text = run_on_feed(
        TILE(0) TILE(8) TILE(16) TILE(24) TILE(-50) COIN(a) COIN(b) LID(24, 8) ", " LID(40, 40), "check f.jsonl");
    CHECK_REGEX(text, "a is hidden");
    CHECK_REGEX(text, "same goes for 1 more sprite");
    CHECK_REGEX(text, "1 finding; 2 ignored");
}

TEST(list_reads_long_feed_only_to_its_frame)
{
    g_autofree char *padding = g_strnfill(1 << 20, ' ');
    g_autoptr(GString) text = g_string_new(SESSION_START "{'frame': 0, 'atoms': [" COVERED_HERO "]}\n");
    for (int frame = 1; frame <= 33; frame++)
        g_string_append_printf(text, "{'frame': %d%s}\n", frame, padding);
    g_string_append(text, "{'frame': 40, 'invalid': 1}\n");
    test_session_write_file("f.jsonl", text->str);
    CHECK_INT(program_run("list f.jsonl").status, 0);
}
