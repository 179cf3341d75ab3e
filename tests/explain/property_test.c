/* Checks explanations against the painter's output on random scenes. */
#include "engine/explain/pixel_history.h"
#include "engine/paint/render_graph.h"
#include "engine/render_list/sprite_lookup.h"
#include "tests/support/harness.h"
#include "tests/support/random_scene.h"
#include "tests/support/test_frame.h"

#include <stdio.h>

enum { SCENE_COUNT = 150 };

/* Returns whether the property is applicable to sprite `id`. */
typedef bool property(struct timeline *timeline, const char *id, bool *is_satisfied);

static void check_property(unsigned features, property *test, int min_case_count)
{
    int case_count = 0;
    for (guint32 seed = 0; seed < SCENE_COUNT; seed++) {
        int count;
        g_autofree char *yaml = random_scene_generate(seed, features, &count);
        g_autoptr(timeline_type) timeline = test_scene_open(yaml);
        for (int i = 0; i < count; i++) {
            g_autofree char *id = g_strdup_printf("s%d", i);
            bool is_satisfied = true;
            case_count += test(timeline, id, &is_satisfied);
            REQUIRE(timeline_undo_edits(timeline, 0, nullptr));
            if (!is_satisfied)
                printf("seed %u, %s: %s\n%s", seed, id, test_frame_format_explanation(timeline, id), yaml);
            REQUIRE(is_satisfied);
        }
    }
    CHECK(case_count >= min_case_count);
}

/* The edits leave the appearances in the render list, so that no floating layer changes. */
static void add_blanking_edits(GPtrArray *edits, const struct render_list *list, sprite_id first, sprite_id end)
{
    for (sprite_id id = first; id < end; id++) {
        GString *text = g_string_new(nullptr);
        render_list_format_id(list, id, text);
        const struct rect box = list->sprites[id].box;
        g_string_append_printf(text, ".icon={size: [%d, %d], fill: '#00000000'}", rect_get_width(box),
                               rect_get_height(box));
        g_ptr_array_add(edits, g_string_free(text, FALSE));
    }
}

static void apply_edits(struct timeline *timeline, const GPtrArray *edits)
{
    for (guint i = 0; i < edits->len; i++)
        test_timeline_apply_edit(timeline, edits->pdata[i]);
}

static bool check_hidden_sprite_removal(struct timeline *timeline, const char *id, bool *is_satisfied)
{
    struct explanation *explanation = test_frame_explain(timeline, id);
    const bool applies = explanation->verdict.kind == VERDICT_HIDDEN && explanation->verdict.total > 0;
    const struct render_list *list = explanation->composed->list;
    g_autoptr(GPtrArray) edits = g_ptr_array_new_with_free_func(g_free);
    add_blanking_edits(edits, list, explanation->subject, list->sprites[explanation->subject].subtree_end);
    explanation_destroy(explanation);
    if (!applies)
        return false;
    struct surface before = test_frame_paint(timeline);
    apply_edits(timeline, edits);
    struct surface after = test_frame_paint(timeline);
    *is_satisfied = test_surfaces_equal(&before, &after);
    surface_destroy(&before);
    surface_destroy(&after);
    return true;
}

TEST(removing_hidden_sprite_changes_no_pixel)
{
    check_property(0, check_hidden_sprite_removal, 200);
    check_property(RANDOM_TRANSFORMS, check_hidden_sprite_removal, 200);
}

static bool check_occluder_removal(struct timeline *timeline, const char *id, bool *is_satisfied)
{
    struct explanation *explanation = test_frame_explain(timeline, id);
    const struct render_list *list = explanation->composed->list;
    g_autoptr(GPtrArray) edits = g_ptr_array_new_with_free_func(g_free);
    bool applies = explanation->causes->len > 0;
    for (guint i = 0; applies && i < explanation->causes->len; i++) {
        const struct cause *cause = &g_array_index(explanation->causes, struct cause, i);
        applies = cause->kind == CAUSE_COVERED;
        if (!applies)
            break;
        /* A group's owner represents the entire group, which cannot be removed without removing its
         * descendants. */
        const bool is_group = render_list_get_owned_group(list, cause->cause_sprite) != NO_GROUP;
        applies = !is_group || !render_list_is_descendant(list, cause->cause_sprite, explanation->subject);
        add_blanking_edits(edits, list, cause->cause_sprite,
                           is_group ? list->sprites[cause->cause_sprite].subtree_end : cause->cause_sprite + 1);
    }
    explanation_destroy(explanation);
    if (!applies)
        return false;
    apply_edits(timeline, edits);
    *is_satisfied = g_str_has_prefix(test_frame_format_explanation(timeline, id), "visible");
    return true;
}

TEST(removing_all_occluders_makes_covered_sprite_visible)
{
    check_property(0, check_occluder_removal, 200);
}

static bool check_row_main_cause(struct timeline *timeline, const char *id, bool *is_satisfied)
{
    g_autoptr(explanation_type) explanation = test_frame_explain(timeline, id);
    if (explanation->causes->len == 0 || explanation->verdict.total == 0)
        return false;
    /* An explanation covers every instance of an atom; a list row covers one. */
    const struct verdict verdict = composed_frame_get_verdict(explanation->composed, explanation->subject);
    if (verdict.total != explanation->verdict.total || verdict.visible != explanation->verdict.visible)
        return false;
    const struct cause *first = &g_array_index(explanation->causes, struct cause, 0);
    const struct cause row = composed_frame_get_main_cause(explanation->composed, explanation->subject);
    *is_satisfied = row.kind == first->kind && row.cause_sprite == first->cause_sprite &&
                    row.pixel_count == first->pixel_count && row.comparison.rule == first->comparison.rule;
    return true;
}

TEST(list_row_reports_same_main_cause_as_why)
{
    check_property(0, check_row_main_cause, 400);
    check_property(RANDOM_ALL_FEATURES, check_row_main_cause, 400);
}

/* Generates `sprite_count` sprites of random sizes that nearly all overlap. Each gets one of the
 * `variants` as additional vars. Positions and sizes are multiples of `step`, so a large one makes duplicates. */
static char *generate_dense_scene(int sprite_count, int step, const char *const variants[static 3],
                                  const char *extra_atoms)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    GString *yaml = g_string_new(TEST_SCENE_HEADER "atoms:\n");
    for (int i = 0; i < sprite_count; i++) {
        const int x = g_rand_int_range(random, 0, 24) / step * step - 4,
                  y = g_rand_int_range(random, 0, 20) / step * step + 30;
        const int size = g_rand_int_range(random, 0, 25) / step * step + 8, layer = g_rand_int_range(random, 1, 9);
        g_string_append_printf(yaml, "- {id: s%d, x: %d, y: %d, layer: %d, icon: {size: [%d, %d], fill: red}, %s}\n", i,
                               x, y, layer, size, size, variants[g_rand_int_range(random, 0, 3)]);
    }
    g_string_append(yaml, extra_atoms);
    return g_string_free(yaml, FALSE);
}

TEST(list_row_reports_same_main_cause_as_why_under_many_occluders)
{
    enum { SPRITE_COUNT = 200, STRIDE = 7 };
    static const struct {
        const char *variants[3], *extra_atoms;
    } scenes[] = {
        {{"", "", ""}, ""},
        {{"", "alpha: 100", "overlays: [{icon: dot, pixel_x: 9}]"}, ""},
        {{"", "", "blend_mode: BLEND_MULTIPLY, color: black"}, ""},
        {{"priority: 5", "priority: 9", "priority: 12"}, ""},
        {{"", "", "vis_contents: [shared]"}, "- {id: shared, icon: blue}\n"},
        {{"", "plane: 1", "plane: 1"}, "- {plane: 1, screen_loc: '1,1', appearance_flags: PLANE_MASTER}\n"},
        {{"", "overlays: [{icon: dot, layer: 5, pixel_x: 20}]", "underlays: [{icon: blue, layer: 2}]"}, ""},
        {{"", "", "plane: 2"},
         "- {screen_loc: '1,1', appearance_flags: PLANE_MASTER, render_target: '*all'}\n"
         "- {screen_loc: '1,1', plane: 1, render_source: '*all'}\n- {screen_loc: '1,1', plane: 1, render_source: "
         "'*all'}\n"},
    };
    for (size_t run = 0; run < 2 * G_N_ELEMENTS(scenes); run++) {
        const size_t scene = run / 2;
        g_autofree char *yaml =
            generate_dense_scene(SPRITE_COUNT, run % 2 ? 15 : 1, scenes[scene].variants, scenes[scene].extra_atoms);
        g_autoptr(timeline_type) timeline = test_scene_open(yaml);
        int case_count = 0;
        for (int i = 0; i < SPRITE_COUNT; i += STRIDE) {
            g_autofree char *id = g_strdup_printf("s%d", i);
            bool is_satisfied = true;
            case_count += check_row_main_cause(timeline, id, &is_satisfied);
            CHECK(is_satisfied);
        }
        CHECK(case_count > SPRITE_COUNT / STRIDE / 2);
    }
}

/* Returns whether any pixel in `box` changes when the icons of the subject are omitted. */
static bool does_muting_change(const struct explanation *explanation, struct rect box)
{
    const struct render_list *list = explanation->composed->list;
    g_autofree bool *muted = g_new0(bool, list->sprite_count);
    for (sprite_id id = explanation->subject; id < list->sprites[explanation->subject].subtree_end; id++)
        muted[id] = true;
    struct surface before = surface_create(box), after = surface_create(box);
    composed_frame_paint_unmuted(explanation->composed, SCREEN_VISUAL, nullptr, &before);
    composed_frame_paint_unmuted(explanation->composed, SCREEN_VISUAL, muted, &after);
    const bool is_changed = !test_surfaces_equal(&before, &after);
    surface_destroy(&before);
    surface_destroy(&after);
    return is_changed;
}

static bool check_hidden_sprite_muting(struct timeline *timeline, const char *id, bool *is_satisfied)
{
    g_autoptr(explanation_type) explanation = test_frame_explain(timeline, id);
    if (explanation->verdict.kind != VERDICT_HIDDEN || explanation->verdict.total == 0)
        return false;
    *is_satisfied = !does_muting_change(explanation, explanation->composed->required_area);
    return true;
}

TEST(omitting_hidden_sprite_changes_no_pixel_with_blends_filters_and_targets)
{
    check_property(RANDOM_ALL_FEATURES & ~(unsigned)RANDOM_PRIORITIES, check_hidden_sprite_muting, 400);
}

static bool check_history_has_subject(struct timeline *timeline, const char *id, bool *is_satisfied)
{
    g_autoptr(explanation_type) explanation = test_frame_explain(timeline, id);
    const struct sprite *sprite = &explanation->composed->list->sprites[explanation->subject];
    struct point at;
    if (sprite->subtree_end != explanation->subject + 1 || sprite->render_source != NO_SPRITE ||
        !mask_find_first(&explanation->visible_mask, &at))
        return false;
    bool is_drawn = false;
    struct pixel_history history = pixel_history_create(explanation->composed, at.x, at.y);
    for (guint i = 0; i < history.writes->len; i++) {
        const struct pixel_write *write = &g_array_index(history.writes, struct pixel_write, i);
        is_drawn |= write->is_drawn && write->sprite == explanation->subject;
    }
    /* A sprite's outline, or its effect as a mask, may be where it has no pixel of its own. */
    if (!is_drawn && (explanation->composed->graph->has_spatial_filters || explanation->composed->list->render_targets))
        is_drawn = does_muting_change(explanation, rect_from_size(at.x, at.y, 1, 1));
    *is_satisfied = is_drawn && history.color == test_frame_get_pixel(timeline, at.x, at.y);
    pixel_history_destroy(&history);
    return true;
}

/* Reference implementation: repaints the screen for each pixel write, with the later writes
 * muted. */
static void check_colors(struct composed_frame *composed, int x, int y)
{
    struct pixel_history history = pixel_history_create(composed, x, y);
    g_autofree bool *muted = g_new0(bool, composed->list->sprite_count);
    struct surface pixel = surface_create(rect_from_size(x, y, 1, 1));
    for (guint i = history.writes->len; i-- > 0;) {
        const struct pixel_write *write = &g_array_index(history.writes, struct pixel_write, i);
        /* Muting omits only icons, so it cannot reproduce the frame before a composite. */
        if (write->role == WRITE_ROLE_EFFECT ||
            (write->role == WRITE_ROLE_PLANE_MASTER &&
             (composed->graph->has_spatial_filters || composed->list->render_targets)))
            break;
        muted[write->sprite] = false;
        composed_frame_paint_unmuted(composed, SCREEN_VISUAL, muted, &pixel);
        if (composed->list->sprites[write->sprite].group != NO_GROUP)
            CHECK_INT(write->color_after, color_unpremultiply(*pixel.pixels));
        muted[write->sprite] = true;
    }
    surface_destroy(&pixel);
    pixel_history_destroy(&history);
}

TEST(pixel_history_color_matches_repaint_without_later_writes)
{
    static const unsigned feature_sets[] = {RANDOM_ALL_FEATURES, RANDOM_BLENDS | RANDOM_TRANSFORMS | RANDOM_FILTERS,
                                            RANDOM_BLENDS | RANDOM_RENDER_TARGETS};
    for (guint32 seed = 0; seed < SCENE_COUNT; seed++) {
        int count;
        g_autofree char *yaml = random_scene_generate(seed, feature_sets[seed % G_N_ELEMENTS(feature_sets)], &count);
        g_autoptr(timeline_type) timeline = test_scene_open(yaml);
        g_autoptr(composed_frame_type) view = test_frame_compose(timeline);
        for (int i = 0; i < 64; i++)
            check_colors(view, 2 + i % 8 * 5, 2 + i / 8 * 5);
    }
}

TEST(pixel_history_of_visible_pixel_contains_sprite)
{
    check_property(RANDOM_ALL_FEATURES, check_history_has_subject, 300);
}

static bool check_hidden_pixel_attribution(struct timeline *timeline, const char *id, bool *is_satisfied)
{
    g_autoptr(explanation_type) explanation = test_frame_explain(timeline, id);
    const struct verdict verdict = explanation->verdict;
    const struct verdict in_list = composed_frame_get_verdict(explanation->composed, explanation->subject);
    int64_t attributed_count = 0;
    for (guint i = 0; i < explanation->causes->len; i++) {
        const int64_t pixels = g_array_index(explanation->causes, struct cause, i).pixel_count;
        attributed_count += pixels;
        *is_satisfied &= pixels <= verdict.total - verdict.visible;
    }
    *is_satisfied &= attributed_count >= verdict.total - verdict.visible && in_list.visible == verdict.visible &&
                     in_list.total == verdict.total &&
                     (explanation->causes->len == 0) == (verdict.kind == VERDICT_VISIBLE);
    return verdict.kind != VERDICT_VISIBLE;
}

TEST(every_hidden_pixel_has_cause)
{
    check_property(RANDOM_ALL_FEATURES & ~(unsigned)RANDOM_TRANSFORMS, check_hidden_pixel_attribution, 1000);
    check_property(RANDOM_ALL_FEATURES, check_hidden_pixel_attribution, 1000);
    check_property(RANDOM_ALL_FEATURES | RANDOM_NESTED_GROUPS, check_hidden_pixel_attribution, 1000);
}

/* The overdraw is high enough that the uncovered region shrinks to a box, and then becomes
 * empty. */
TEST(visible_counts_match_painted_pixels_under_heavy_overdraw)
{
    enum { SPRITE_COUNT = 1500, SCREEN_SIZE = 130 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) scene = g_string_new(nullptr);
    g_string_printf(scene, "screen: {width: %d, height: %d}\natoms:\n", SCREEN_SIZE, SCREEN_SIZE);
    for (int i = 0; i < SPRITE_COUNT; i++) {
        const int x = g_rand_int_range(random, -10, SCREEN_SIZE), y = g_rand_int_range(random, 0, SCREEN_SIZE + 10);
        g_string_append_printf(scene, "- {x: %d, y: %d, icon: {size: [12, 12], fill: '#%06x'}}\n", x, y, i + 1);
    }
    g_autoptr(timeline_type) timeline = test_scene_open(scene->str);
    struct surface surface = test_frame_paint(timeline);
    int64_t painted[SPRITE_COUNT + 1] = {};
    for (int i = 0; i < SCREEN_SIZE * SCREEN_SIZE; i++)
        painted[surface.pixels[i] & 0xffffff]++;
    surface_destroy(&surface);
    g_autoptr(composed_frame_type) view = test_frame_compose(timeline);
    for (sprite_id id = 0; id < SPRITE_COUNT; id++)
        CHECK_INT(composed_frame_get_verdict(view, id).visible, painted[id + 1]);
}
