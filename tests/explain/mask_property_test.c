/* Checks explanations against the painter on random scenes that are lit as Space Station 13 is. */
#include "engine/explain/pixel_history.h"
#include "tests/support/harness.h"
#include "tests/support/test_frame.h"

#include <stdio.h>

enum { SCENE_COUNT = 60, ATOM_COUNT = 5, SCREEN_SIZE = 32 };

#define MASTER "screen_loc: '1,1', appearance_flags: PLANE_MASTER"
#define LIGHTING_FILTER "filters: {type: alpha, render_source: '*glow', flags: MASK_INVERSE}"

/* Glows are on plane 13 and lighting on 15. The first uses black blockers on 13, the second
 * blockers on 12, and the third relays every plane to a plate. */
static const char *const PIPELINES[] = {
    "- {plane: 13, " MASTER ", render_target: '*glow',"
    " filters: {type: color, color: [0,0,0,1, 0,0,0,0, 0,0,0,0, 0,0,0,0, 1,1,1,0]}}\n"
    "- {plane: 15, " MASTER ", blend_mode: BLEND_MULTIPLY, " LIGHTING_FILTER "}\n",

    "- {plane: 12, " MASTER ", render_target: '*block'}\n"
    "- {plane: 13, " MASTER ", render_target: '*glow',"
    " filters: {type: alpha, render_source: '*block', flags: MASK_INVERSE, x: 1}}\n"
    "- {plane: 15, " MASTER ", blend_mode: BLEND_MULTIPLY, " LIGHTING_FILTER "}\n",

    "- {plane: 0, " MASTER ", render_target: '*game', filters: {type: drop_shadow, y: -2, size: 1}}\n"
    "- {plane: 30, screen_loc: '1,1', layer: 1, render_source: '*game'}\n"
    "- {plane: 13, " MASTER ", render_target: '*emissive'}\n"
    "- {plane: 14, screen_loc: '1,1', render_source: '*emissive'}\n"
    "- {plane: 14, " MASTER ", render_target: '*glow',"
    " filters: [{type: color, color: [0,0,0,1, 0,0,0,0, 0,0,0,0, 0,0,0,0, 1,1,1,0]}, {type: blur}]}\n"
    "- {plane: 15, " MASTER ", render_target: '*light', " LIGHTING_FILTER "}\n"
    "- {plane: 30, screen_loc: '1,1', layer: 2, render_source: '*light', blend_mode: BLEND_MULTIPLY}\n"
    "- {plane: 30, " MASTER ", render_target: '*plate'}\n"
    "- {plane: 40, screen_loc: '1:3,1', render_source: '*plate'}\n",
};

static const char *pick_text(GRand *random, const char *const choices[static 4])
{
    return choices[g_rand_int_range(random, 0, 4)];
}

/* The sprites are s0 to s9: each even one is an atom, and the next its glow or blocker. */
static char *generate_lit_scene(guint32 seed)
{
    static const char *const colors[] = {"'#c08040'", "'#0000ff'", "'#80ff8080'", "'#ffffff'"};
    static const char *const lights[] = {"'#000000'", "'#303030'", "'#00ff00'", "'#ffffff'"};
    static const char *const styles[] = {"", "alpha: 128", "pixel_x: 3", "transform: [0.7,0.7,0,-0.7,0.7,0]"};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    const size_t pipeline = seed % G_N_ELEMENTS(PIPELINES);
    GString *yaml = g_string_new("screen: {width: 32, height: 32, background: '#808080'}\natoms:\n");
    for (int i = 0; i < ATOM_COUNT; i++) {
        const int x = g_rand_int_range(random, -2, 20), y = g_rand_int_range(random, 12, 34);
        const int size = g_rand_int_range(random, 4, 20), layer = g_rand_int_range(random, 2, 5);
        const char *color = pick_text(random, colors), *style = pick_text(random, styles);
        const char *blocker = pipeline == 1 ? "plane: 12" : "plane: 13, color: black";
        g_string_append_printf(yaml,
                               "- {id: s%d, x: %d, y: %d, layer: %d, icon: {size: %d, fill: %s}, overlays: "
                               "[{id: s%d, icon: {size: %d, fill: white}, %s, %s}]}\n",
                               2 * i, x, y, layer, size, color, 2 * i + 1, size,
                               g_rand_boolean(random) ? blocker : "plane: 13", style);
    }
    g_string_append_printf(yaml, "- {x: 0, y: 31, plane: 15, icon: {size: [24, 32], fill: %s}}\n%s",
                           pick_text(random, lights), PIPELINES[pipeline]);
    return g_string_free(yaml, FALSE);
}

static bool has_note(const struct explanation *explanation, enum note_kind kind)
{
    for (guint i = 0; i < explanation->notes->len; i++)
        if (g_array_index(explanation->notes, struct note, i).kind == kind)
            return true;
    return false;
}

static bool does_removal_change_screen(struct timeline *timeline, const char *id)
{
    g_autofree char *edit = g_strdup_printf("%s.shown=false", id);
    struct surface before = test_frame_paint(timeline);
    test_timeline_apply_edit(timeline, edit);
    struct surface after = test_frame_paint(timeline);
    REQUIRE(timeline_undo_edits(timeline, 0, nullptr));
    const bool is_changed = !test_surfaces_equal(&before, &after);
    surface_destroy(&before);
    surface_destroy(&after);
    return is_changed;
}

TEST(sprite_is_hidden_or_has_no_effect_exactly_if_its_removal_changes_no_pixel)
{
    int hidden_count = 0, no_effect_count = 0, mask_count = 0;
    for (guint32 seed = 0; seed < SCENE_COUNT; seed++) {
        g_autofree char *yaml = generate_lit_scene(seed);
        g_autoptr(timeline_type) timeline = test_scene_open(yaml);
        for (int i = 0; i < 2 * ATOM_COUNT; i++) {
            g_autofree char *id = g_strdup_printf("s%d", i);
            struct explanation *explanation = test_frame_explain(timeline, id);
            const bool is_hidden = explanation->verdict.kind == VERDICT_HIDDEN;
            const bool has_no_effect = has_note(explanation, NOTE_NO_EFFECT);
            hidden_count += is_hidden;
            no_effect_count += has_no_effect;
            mask_count += !is_hidden && has_note(explanation, NOTE_MASK);
            CHECK_INT(composed_frame_get_verdict(explanation->composed, explanation->subject).visible,
                      explanation->verdict.visible);
            CHECK_INT(explanation->causes->len == 0, explanation->verdict.kind == VERDICT_VISIBLE);
            explanation_destroy(explanation);
            const bool is_satisfied = (is_hidden || has_no_effect) != does_removal_change_screen(timeline, id);
            if (!is_satisfied)
                printf("seed %u, %s: %s\n%s", seed, id, test_frame_format_explanation(timeline, id), yaml);
            REQUIRE(is_satisfied);
        }
    }
    CHECK(hidden_count >= 50);
    CHECK(no_effect_count >= 20);
    CHECK(mask_count >= 100);
}

TEST(pixel_history_ends_at_pixel_color)
{
    for (guint32 seed = 0; seed < SCENE_COUNT; seed++) {
        g_autofree char *yaml = generate_lit_scene(seed);
        g_autoptr(timeline_type) timeline = test_scene_open(yaml);
        g_autoptr(composed_frame_type) composed = test_frame_compose(timeline);
        for (int i = 0; i < SCREEN_SIZE * SCREEN_SIZE; i += 37) {
            struct pixel_history history = pixel_history_create(composed, i % SCREEN_SIZE, i / SCREEN_SIZE);
            const guint count = history.writes->len;
            CHECK_INT(count ? g_array_index(history.writes, struct pixel_write, count - 1).color_after : 0xff808080,
                      history.color);
            pixel_history_destroy(&history);
        }
    }
}
