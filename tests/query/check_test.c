#include "engine/query/check/check.h"
#include "engine/query/check/ignore_rules.h"
#include "engine/render_list/sprite_lookup.h"
#include "tests/support/harness.h"
#include "tests/support/test_frame.h"

/* `expected` lists the findings, such as "covered pen by table; tie a by b". */
static void check_findings(const char *atoms, const char *rules_text, const char *expected)
{
    g_autofree char *yaml = g_strconcat(TEST_SCENE_HEADER "atoms:\n", atoms, nullptr);
    g_autoptr(timeline_type) timeline = test_scene_open(yaml);
    g_autoptr(composed_frame_type) view = test_frame_compose(timeline);
    struct check_rules *rules = check_rules_create();
    CHECK(check_rules_read(rules, harness_write_file("rules.yaml", rules_text, -1), nullptr));
    g_autoptr(GArray) findings =
        check_frame_for_findings(view, &(struct check_options){.rules = rules, .file = "a/scene.yaml"}).findings;
    g_autoptr(GString) actual = g_string_new(nullptr);
    for (guint i = 0; i < findings->len; i++) {
        const struct finding *finding = &g_array_index(findings, struct finding, i);
        g_string_append_printf(actual, "%s%s ", i ? "; " : "", finding_kind_get_name(finding->kind));
        render_list_format_id(view->list, finding->sprite, actual);
        if (finding->cause_sprite != NO_SPRITE)
            render_list_format_id(view->list, finding->cause_sprite, g_string_append(actual, " by "));
    }
    CHECK_STRING_EQUAL(actual->str, expected);
    check_rules_destroy(rules);
}

#define TABLE "- {id: table, x: 0, y: 31, icon: blue, layer: 5}\n"
#define PEN "- {id: pen, x: 4, y: 20, icon: dot}\n"

TEST(only_outermost_hidden_appearance_is_reported)
{
    check_findings(TABLE "- {id: pen, x: 4, y: 20, icon: dot, overlays: [{icon: dot, pixel_x: 2}]}\n", "",
                   "covered pen by table");
    check_findings(TABLE "- {id: pen, x: 40, y: 20, icon: dot, overlays: [{icon: dot, pixel_x: -30}]}\n", "",
                   "covered pen:overlay1 by table");
}

TEST(intentionally_culled_sprites_are_not_reported)
{
    check_findings("- {id: ghost, x: 0, y: 9, icon: dot, invisibility: 50}\n"
                   "- {id: bare, x: 0, y: 9}\n"
                   "- {id: spare, icon: dot}\n",
                   "", "");
}

TEST(missing_resources_are_reported_even_on_visible_atoms)
{
    check_findings("- {id: a, x: 0, y: 9, icon: dot, overlays: [{id: hat, icon: gone.png}]}\n"
                   "- {id: b, x: 20, y: 9, icon: {states: {lit: {size: [2, 2], fill: red}}}}\n"
                   "- {id: c, x: 40, y: 9, render_source: nobody}\n"
                   "- {id: d, x: 40, y: 30, icon: dot, render_target: \"*unread\"}\n",
                   "", "missing-icon hat; missing-state b; missing-source c; render-target d by d");
}

TEST(render_target_used_as_mask_is_not_reported)
{
    check_findings("- {id: hole, x: 0, y: 9, icon: dot, render_target: \"*hole\"}\n"
                   "- {id: wall, x: 0, y: 31, icon: red, filters: [{type: alpha, render_source: \"*hole\"},"
                   " {type: alpha, render_source: lost}]}\n",
                   "", "missing-source wall");
}

TEST(each_cycle_is_reported_once)
{
    check_findings("- {id: a, x: 0, y: 9, render_source: b, render_target: a}\n"
                   "- {id: b, x: 20, y: 9, render_source: a, render_target: b}\n"
                   "- {id: c, x: 40, y: 9, render_source: c, render_target: c}\n",
                   "", "cycle a; cycle c");
}

TEST(atom_is_reported_only_if_all_instances_are_hidden)
{
    check_findings(TABLE "- {id: spark, icon: dot}\n"
                         "- {id: a, x: 4, y: 20, vis_contents: [spark]}\n"
                         "- {id: b, x: 44, y: 20, vis_contents: [spark]}\n",
                   "", "covered a by table");
    check_findings(TABLE "- {id: spark, icon: dot}\n"
                         "- {id: a, x: 40, y: 20, icon: dot, vis_contents: [spark]}\n"
                         "- {id: b, x: 50, y: 20, icon: dot, vis_contents: [spark]}\n"
                         "events: [{frame: 0, set: {spark: {pixel_x: -35}}}]\n",
                   "", "covered spark by table");
}

TEST(screen_loc_range_is_checked_as_one_atom)
{
    check_findings("- {id: bar, icon: dot, screen_loc: \"1,1 to 2,1\"}\n"
                   "- {id: lid, icon: red, screen_loc: \"1,1\", layer: 9}\n",
                   "", "");
}

TEST(tie_requires_distinct_roots_and_overlapping_pixel)
{
    check_findings("- {id: a, x: 0, y: 9, icon: dot}\n- {id: b, x: 7, y: 9, icon: dot}\n", "", "tie a by b");
    check_findings("- {id: a, x: 0, y: 9, icon: dot, overlays: [{icon: dot, pixel_x: 1}]}\n", "", "");
    check_findings("- {id: a, x: 0, y: 9, icon: {palette: {r: red}, pixels: [r., .r]}}\n"
                   "- {id: b, x: 0, y: 9, icon: {palette: {r: red}, pixels: [.r, r.]}}\n",
                   "", "");
}

TEST(max_one_tie_is_reported_per_sprite)
{
    check_findings("- {id: a, x: 0, y: 9, icon: dot}\n- {id: b, x: 1, y: 9, icon: dot}\n"
                   "- {id: c, x: 1, y: 9, icon: dot}\n- {id: d, x: 2, y: 9, icon: dot}\n",
                   "", "tie a by d; covered b by c; tie b by d; tie c by d");
}

TEST(ignore_rule_requires_all_fields_to_match)
{
    check_findings(TABLE PEN, "ignore: [{id: \"p*\"}]", "");
    check_findings(TABLE PEN, "ignore: [{by: [chair, table], cause: covered, file: a/*.yaml}]", "");
    check_findings(TABLE PEN, "ignore: [{id: pen, cause: alpha}, {by: chair}, {file: b/scene.*}, {tile: '1,1'}]",
                   "covered pen by table");
    check_findings(TABLE PEN "- {id: rug, x: 0, y: 31, icon: red, layer: 4}\n", "ignore: [{by: rug}, {id: rug}]",
                   "covered pen by table");
}

TEST(invalid_ignore_rule_reports_error_location)
{
    static const char *const CASES[][2] = {
        {"ignor: []", ":1:1: .*ignore"},
        {"ignore:\n- {typ: /obj}", ":2:4: .*type"},
        {"ignore:\n- {}", ":2:3: expected a rule"},
        {"ignore: [{cause: coverd}]", ":1:18: .*did you mean covered"},
        {"ignore: [{type: obj}]", "expected a type"},
        {"ignore: [{tile: [3, 4]}]", "expected a tile"},
        {"ignore: [{id: }]", "must be a string"},
        {"preset: ss14", "the only one is ss13"},
        {"ties: 3", "true or false"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        struct check_rules *rules = check_rules_create();
        g_autoptr(GError) error = nullptr;
        REQUIRE(!check_rules_read(rules, harness_write_file("rules.yaml", CASES[i][0], -1), &error));
        CHECK_REGEX(error->message, CASES[i][1]);
        check_rules_destroy(rules);
    }
}

TEST(occluder_is_found_among_sprites_with_disjoint_masks)
{
    g_autoptr(GString) atoms =
        g_string_new("- {id: pen, x: 0, y: 9, layer: 1, icon: &even {palette: {r: red}, pixels: [r., .r]}}\n"
                     "- {id: lid, x: 0, y: 9, layer: 2, icon: *even}\n"
                     "- {x: 0, y: 9, icon: &odd {palette: {r: red}, pixels: [.r, r.]}}\n");
    for (int i = 0; i < 300; i++)
        g_string_append(atoms, "- {x: 0, y: 9, icon: *odd}\n");
    check_findings(atoms->str, "ignore: [{id: \"atom*\"}]", "covered pen by lid");
}
