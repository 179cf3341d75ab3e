#include "tests/support/harness.h"
#include "tui/report/why/why_report.h"

#include <string.h>

/* The first atom of each scene below is on line 3. */
static const char SCENE_HEADER[] =
    "icons: {big: {size: 32, fill: blue}, huge: {size: 48, fill: red}, dot: {size: 8, fill: lime},"
    " blank: {size: 8, fill: '#00000000'}, tools: {states: {hammer: {size: 8, fill: red}}}}\n"
    "atoms:\n";

#define PEN "- {id: pen, x: 0, y: 31, icon: dot"
#define LID "- {id: lid, x: 0, y: 31, icon: big"

struct why_fixture {
    struct source *source;
    struct explanation *explanation;
};

static struct why_fixture create_fixture(const char *atoms, int frame)
{
    g_autofree char *text = g_strconcat(SCENE_HEADER, atoms, "\n", nullptr);
    g_autoptr(GError) error = nullptr;
    struct source *source = source_open_text("s.yaml", text, strlen(text), &error);
    struct appearance_path path;
    CHECK_STRING_EQUAL(error ? error->message : "", "");
    REQUIRE(source != nullptr);
    while (source->world.frame < frame)
        REQUIRE(source->ops->step(source, nullptr));
    REQUIRE(world_find_sprite(&source->world, "pen", &path, nullptr));
    return (struct why_fixture){source, explanation_create(&source->world, &path, nullptr)};
}

static char *format_explanation(const struct explanation *explanation)
{
    struct text_document *document = why_create_document(explanation, nullptr, G_MAXUINT, CHARSET_UTF8);
    GString *text = g_string_new(nullptr);
    for (guint i = 0; i < document->lines->len; i++) {
        const struct document_line *line = document->lines->pdata[i];
        g_string_append_printf(text, "%*s%s\n", line->indent * 2, "", line->styled.text->str);
    }
    text_document_destroy(document);
    return g_string_free(text, false);
}

static void destroy_fixture(struct why_fixture *fixture)
{
    explanation_destroy(fixture->explanation);
    source_close(fixture->source);
}

static void check_text_at_frame(int frame, const char *atoms, const char *expected)
{
    struct why_fixture fixture = create_fixture(atoms, frame);
    g_autofree char *text = format_explanation(fixture.explanation);
    g_autofree char *pattern = g_regex_escape_string(expected, -1);
    CHECK_REGEX(text, pattern);
    destroy_fixture(&fixture);
}

static void check_text_contains(const char *atoms, const char *expected)
{
    check_text_at_frame(0, atoms, expected);
}

TEST(why_reports_verdicts)
{
    check_text_contains(PEN ", layer: MOB_LAYER}",
                        "pen is visible: all 64 of its pixels show.\n"
                        "It is drawn on plane 0 (default), at layer 4 (MOB_LAYER, s.yaml:3).\n");
    check_text_contains(PEN "}\n" LID ", pixel_x: 2, layer: 4}",
                        "pen is partly hidden: 16 of its 64 pixels show (25%).\n"
                        "lid covers 48 of its 64 pixels.\n  Same plane (0); lid's layer 4");
    check_text_contains(PEN ", alpha: 0}\n" LID ", layer: 4}", "pen is hidden, for 2 reasons.\n");
}

TEST(why_explains_plane_and_sub_plane_order)
{
    check_text_contains(PEN ", layer: 99}\n" LID ", plane: 1}",
                        "lid's plane 1 (s.yaml:4) is above pen's plane 0 (default). Planes sort before "
                        "layers, so no layer can help.");
    check_text_contains(PEN ", layer: BACKGROUND_LAYER+9}\n" LID "}", "BACKGROUND_LAYER goes under the rest");
    check_text_contains(PEN ", layer: 9}\n- {id: lid, icon: big, screen_loc: '1,8'}",
                        "The HUD goes over the map, whatever the layers.");
}

TEST(why_explains_priority_number_and_baseline_order)
{
    check_text_contains(PEN ", priority: auto}\n" LID ", priority: 9}",
                        "lid's priority 9 (s.yaml:4) is above pen's priority 4 (auto at y 31, s.yaml:3).");
    check_text_contains(LID ", priority: 9}\n" PEN "}", "lid has priority 9 (s.yaml:3) and pen has none");
    check_text_contains(PEN ", priority: 9, number: 1}\n" LID ", priority: 9, number: 5}",
                        "Same plane, layer and priority (9); lid's number 5 (s.yaml:4) is above pen's "
                        "number 1 (s.yaml:3).");
    check_text_contains(PEN ", priority: auto}\n- {id: lid, x: 0, y: 40, icon: big, priority: auto}\n"
                            "map: {depth_order: sierra}",
                        "lid's baseline 40 (its y, s.yaml:4) is nearer than pen's 31 (its y, s.yaml:3)");
}

TEST(why_explains_ties_and_micro_layers)
{
    check_text_contains(PEN "}\n" LID "}", "lid (s.yaml:4) is on top only because it comes after pen "
                                           "(s.yaml:3).\nNote: BYOND may draw pen and lid in either order");
    check_text_contains("- {id: lid, x: 0, y: 31, icon: huge}\n" PEN "}",
                        "lid is larger than a tile, and pen is still");
}

TEST(why_explains_order_within_one_atom)
{
    check_text_contains("- {id: hero, x: 0, y: 31, overlays: [{id: lid, icon: big},\n"
                        "   {id: pen, icon: dot, layer: -2}]}",
                        "Both float on hero, and floaters sort by value: lid's layer -1 (default) is above "
                        "pen's layer -2 (s.yaml:4).");
    check_text_contains(LID ", underlays: [{id: pen, icon: dot}]}",
                        "pen (s.yaml:3) is among lid's underlays, which are drawn before its icon.");
    check_text_contains("- {id: hero, x: 0, y: 31, overlays: [{id: pen, icon: dot},\n {id: lid, icon: big}]}",
                        "lid (s.yaml:4) comes after pen (s.yaml:3) among hero's overlays.");
    check_text_contains("- {id: hero, x: 0, y: 31, images: [{id: lid, icon: big}],\n"
                        "   overlays: [{id: pen, icon: dot}]}",
                        "among hero's images, which are drawn after its overlays");
}

TEST(why_cites_source_of_floating_layer)
{
    check_text_contains("- {id: hero, x: 0, y: 31, layer: 2, overlays: [{id: pen, icon: dot}]}\n" LID "}",
                        "is above pen's layer 2 (from hero, s.yaml:3).");
}

TEST(why_compares_group_member_by_owner_sort_key)
{
    check_text_contains("- {id: hero, x: 0, y: 31, appearance_flags: KEEP_TOGETHER,\n"
                        "   overlays: [{id: pen, icon: dot, layer: 10}]}\n" LID ", layer: 4}",
                        "its own layer 10 counts only inside the group.\n"
                        "Same plane (0); lid's layer 4 (s.yaml:5) is above hero's layer 3 (default).");
}

TEST(why_explains_absent_atoms)
{
    check_text_contains("- {id: pen, icon: dot}", "pen is hidden: it is nowhere");
    check_text_contains("  []\nevents: [{frame: 4, spawn: {id: pen}}]", "it does not spawn until frame 4 (s.yaml:4).");
    check_text_at_frame(3, LID ", overlays: [{id: pen}]}\nevents: [{frame: 2, delete: lid}]",
                        "its owner lid was deleted at frame 2");
}

TEST(why_explains_windows_and_off_screen_position)
{
    check_text_at_frame(2, PEN ", windows: [kill]}\nwindows: {kill: [50, 0, 60, 9]}",
                        "it left the kill window at frame 1");
    check_text_contains(PEN ", windows: [plot]}\nwindows: {plot: [50, 0, 60, 9]}",
                        "the plot window is [50, 0, 60, 9] (s.yaml:4).");
    check_text_contains(PEN ", pixel_x: -3}", "3 to 4 and rows 24 to 31 of a screen 320 wide and 256 high.");
}

TEST(why_explains_viewer_dependent_culling)
{
    check_text_contains(PEN ", invisibility: 60}\nviewer: {see_invisible: 25}",
                        "Its invisibility 60 (s.yaml:3) is above the viewer's see_invisible 25 (s.yaml:4).");
    check_text_contains(LID ", images: [{id: pen, shown: false}]}", "it is another viewer's image");
    check_text_contains(LID ", vis_contents: [{id: pen, vis_flags: VIS_HIDE}]}", "it has VIS_HIDE");
    check_text_contains(LID ", overlays: [{id: pen}], images: [{id: mask, override: true}]}",
                        "so it replaces lid's icon, overlays and underlays.");
}

TEST(why_explains_missing_and_empty_icons)
{
    check_text_contains("- {id: pen, x: 0, y: 9}", "it has no icon (s.yaml:3).");
    check_text_contains("- {id: pen, x: 0, y: 9, icon: tools, icon_state: hamer}",
                        "its icon tools (s.yaml:3) has no state \"hamer\" (s.yaml:3).\n"
                        "The nearest state is \"hammer\".");
    check_text_contains("- {id: pen, x: 0, y: 9, icon: tools, icon_state: saw}", "\nThe icon has \"hammer\".");
    check_text_contains("- {id: pen, x: 0, y: 9, icon: gone.dmi}", "gone.dmi (s.yaml:3) was not found");
    check_text_contains("- {id: pen, x: 0, y: 9, icon: blank}", "is wholly transparent");
    check_text_contains(PEN ", icon_state: red}", "so the unnamed state is drawn instead.");
    check_text_contains(PEN ", overlays: [{icon: gone.dmi}]}", "Note: pen:overlay1's icon gone.dmi");
}

TEST(why_explains_inherited_alpha_and_transform)
{
    check_text_contains(LID ", alpha: 0, overlays: [{id: pen, icon: dot}]}",
                        "lid's alpha 0 (s.yaml:3) makes all 64 of its pixels transparent.\n"
                        "It inherits that from lid, unless it has RESET_ALPHA.");
    check_text_contains(LID ", alpha: 0, appearance_flags: KEEP_TOGETHER, overlays: [{id: pen, icon: dot}]}",
                        "RESET_ALPHA cannot undo it.");
    check_text_contains(PEN "}\n- {id: veil, screen_loc: '1,1', appearance_flags: PLANE_MASTER, alpha: 0}",
                        "veil is the master of plane 0");
    check_text_contains(PEN ", transform: [0, 0, 0, 0, 0, 0]}", "shrinks all 64 of its pixels to nothing");
}

TEST(why_explains_blend_modes_and_render_targets)
{
    check_text_contains(PEN "}\n" LID ", layer: 4, color: black, blend_mode: BLEND_MULTIPLY}",
                        "lid darkens all 64 of its pixels to black.");
    check_text_contains("- {x: 0, y: 31, appearance_flags: KEEP_TOGETHER,\n"
                        "   overlays: [{id: pen, icon: dot, blend_mode: BLEND_INSET_OVERLAY}]}",
                        "Its blend_mode BLEND_INSET_OVERLAY (s.yaml:4) only alters what is already drawn");
    check_text_contains(PEN ", render_target: '*ink'}", "a render target that nothing shows");
    check_text_contains(PEN ", render_source: ink}", "matches no render_target");
}

#define RELAYED_PLANE                                                                           \
    "- {screen_loc: '1,1', plane: 1, appearance_flags: PLANE_MASTER, render_target: '*game'}\n" \
    "- {id: relay, screen_loc: '1,1', plane: 2, render_source: '*game'}\n"

TEST(why_names_the_plane_of_a_relayed_child)
{
    check_text_contains(LID ", plane: 3, overlays: [{id: pen, icon: dot, plane: 1}]}\n" RELAYED_PLANE,
                        "is on plane 1 (s.yaml:3), while lid is on plane 3.");
}

#define DISCARDING_RELAY "- {id: bloom, screen_loc: '1,1', plane: 3, render_source: '*game', alpha: 0}"

static guint count_causes(const char *atoms)
{
    struct why_fixture fixture = create_fixture(atoms, 0);
    const guint cause_count = fixture.explanation->causes->len;
    destroy_fixture(&fixture);
    return cause_count;
}

TEST(why_ignores_a_relay_that_discards_a_sprite_that_another_relay_draws)
{
    CHECK_INT(count_causes(PEN ", plane: 1}\n" LID ", plane: 1}\n" RELAYED_PLANE DISCARDING_RELAY), 1);
}

TEST(why_ignores_a_copy_of_the_icon_on_a_plane_that_discards_it)
{
    CHECK_INT(count_causes(PEN ", overlays: [{icon: dot, plane: -1}]}\n" LID "}\n"
                               "- {screen_loc: '1,1', plane: -1, appearance_flags: PLANE_MASTER, alpha: 0}"),
              1);
}

TEST(why_explains_priority_test_failures)
{
    check_text_contains(PEN ", priority: 5}\npicture: {shapes: [{rect: [0, 0, 9, 40], priority: 12}]}",
                        "all 64 of its pixels are behind the picture.\n"
                        "The picture's priority 12 at 0,24 (s.yaml:4) is above its priority 5 (s.yaml:3).");
    check_text_contains(PEN ", priority: 5}\npicture: {shapes: [{rect: [0, 0, 1, 40], priority: 1},"
                            " {rect: [0, 40, 1, 41], priority: 12}]}",
                        "It crosses a control line");
    check_text_contains(PEN ", priority: 5, layer: 4}\n" LID ", priority: 9}",
                        "lid is drawn earlier, but left its priority 9 (s.yaml:4) on the priority screen");
}

TEST(why_adds_floating_layer_notes)
{
    check_text_contains(PEN ", layer: -1}", "no owner to float on");
    check_text_contains(LID ", overlays: [{id: pen, icon: dot},"
                            " {layer: -2, overlays: [{id: flame, layer: 10}]}]}",
                        "pen floats to layer 10, that of flame");
}

TEST(why_reports_dimming_tint_and_occluded_sprites)
{
    check_text_contains(LID ", alpha: 99, overlays: [{id: pen, icon: dot}]}",
                        "lid's alpha 99 (s.yaml:3) dims it; RESET_ALPHA would stop that");
    check_text_contains(LID ", color: red, appearance_flags: KEEP_TOGETHER, overlays: [{id: pen, icon: dot}]}",
                        "tints it, with its whole KEEP_TOGETHER group");
    check_text_contains(PEN "}\n" LID ", alpha: 99}", "lid (s.yaml:4) is translucent and drawn later, so it dims it");
    check_text_contains(PEN ", layer: 4}\n" LID "}", "It covers lid (64 pixels).");
}

TEST(why_reports_ground_bounds_and_cycle_edges)
{
    check_text_contains(PEN "}\n" LID ", pixel_y: -32, pixel_z: 32, layer: 1}\nmap: {format: side}",
                        "lid stands on rows 32 to 63, by y 31 (s.yaml:4) and pixel_y -32 (s.yaml:4)");
    check_text_contains(LID ", layer: 4}\n- {id: mid, x: 0, y: 47, icon: big, pixel_z: 16}\n"
                            "- {id: pen, x: 0, y: 63, icon: dot, pixel_z: 32, layer: 2}\nmap: {format: side}",
                        "lid, at layer 4 (s.yaml:3), must go before pen, since it stands wholly farther back");
}

TEST(why_describes_sort_cycle_once)
{
    check_text_contains(LID ", layer: 4}\n- {id: mid, x: 0, y: 47, icon: big, pixel_z: 16}\n"
                            "- {id: pen, x: 0, y: 63, icon: dot, pixel_z: 32, layer: 2}\nmap: {format: side}",
                        "lid covers all 64 of its pixels.\n  lid is in that cycle too.\n");
}

TEST(why_explains_edge_case_values)
{
    check_text_contains(PEN ", invisibility: 101}\nviewer: {see_invisible: 101}", "is more than any viewer can see");
    check_text_contains(PEN ", pixel_x: -4}", "which with its pixel_x -4 (s.yaml:3) puts it in columns -4 to 3");
    check_text_contains("- {id: pen, icon: dot, screen_loc: 'preview:1,1'}\nrules: generic",
                        "names another map control");
}

static void check_text_is_unique(GHashTable *seen, const struct explanation *explanation)
{
    char *text = format_explanation(explanation);
    CHECK_REGEX(text, "^pen is hidden: .*\\.\n");
    CHECK(g_hash_table_add(seen, text));
}

/* No scene produces some of these causes and rules, so the test overwrites them in one
 * explanation. */
TEST(every_cause_and_rule_has_distinct_text)
{
    struct why_fixture fixture =
        create_fixture("- {id: hero, x: 0, y: 31, overlays: [{id: pen, icon: dot}, {id: lid, icon: big}]}", 0);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    struct cause *cause = &g_array_index(fixture.explanation->causes, struct cause, 0);
    fixture.explanation->composed->list->sprites[cause->affected_sprite].removed_by = cause->affected_sprite;
    for (cause->comparison.rule = SORT_RULE_PLANE; cause->comparison.rule < SORT_RULE_CYCLE; cause->comparison.rule++)
        check_text_is_unique(seen, fixture.explanation);
    cause->comparison.rule = SORT_RULE_NUMBER;
    cause->comparison.later = cause->affected_sprite;
    for (cause->kind = CAUSE_ABSENT; cause->kind < CAUSE_KIND_COUNT; cause->kind++)
        if (cause->kind != CAUSE_MISSING_ICON && cause->kind != CAUSE_OUT_OF_SIGHT && cause->kind != CAUSE_BAD_RECT)
            check_text_is_unique(seen, fixture.explanation);
    destroy_fixture(&fixture);
}

TEST(why_lines_link_to_cause_sprite_and_origin)
{
    struct why_fixture fixture = create_fixture(PEN "}\n" LID ", layer: 4}", 0);
    struct text_document *document = why_create_document(fixture.explanation, nullptr, G_MAXUINT, CHARSET_UTF8);
    const struct document_line *line = document->lines->pdata[1];
    CHECK_STRING_EQUAL(debug_info_get_id(fixture.explanation->composed->list->sprites[line->sprite].debug_info), "lid");
    CHECK_INT(line->origin.location.line, 4);
    text_document_destroy(document);
    destroy_fixture(&fixture);
}

TEST(truncated_explanation_counts_omitted_causes)
{
    struct why_fixture fixture = create_fixture(PEN ", alpha: 0}\n" LID ", layer: 4}", 0);
    struct text_document *document = why_create_document(fixture.explanation, nullptr, 1, CHARSET_UTF8);
    const struct document_line *last = document->lines->pdata[document->lines->len - 1];
    CHECK_STRING_EQUAL(last->styled.text->str, "`spritescope why` lists 1 more reason.");
    text_document_destroy(document);
    destroy_fixture(&fixture);
}

TEST(manual_documents_every_cause_and_rule)
{
    g_autofree char *manual = nullptr;
    REQUIRE(g_file_get_contents(harness_get_source_path("docs/causes.md"), &manual, nullptr, nullptr));
    for (enum cause_kind kind = CAUSE_ABSENT; kind < CAUSE_KIND_COUNT; kind++) {
        g_autofree char *name = g_strdup_printf("`%s`", cause_get_name(kind));
        CHECK_REGEX(manual, name);
    }
    for (enum sort_rule rule = SORT_RULE_PLANE; rule <= SORT_RULE_CYCLE; rule++) {
        g_autofree char *name = g_strdup_printf("`%s`", sort_rule_get_name(rule));
        CHECK_REGEX(manual, name);
    }
}
