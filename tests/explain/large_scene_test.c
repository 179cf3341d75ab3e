/* Checks explanations in nested groups, and compares those of many overlapping sprites with
 * per-pixel reference implementations. */
#include "tests/support/harness.h"
#include "tests/support/test_frame.h"

TEST(occluder_in_intermediate_group_is_reported)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(TEST_SCENE_HEADER "atoms:\n"
                                          "- {id: a, x: 0, y: 31, appearance_flags: KEEP_TOGETHER, overlays: [\n"
                                          "   {id: b, appearance_flags: KEEP_TOGETHER, overlays: [\n"
                                          "    {id: c, appearance_flags: KEEP_TOGETHER, overlays: [\n"
                                          "     {id: d, appearance_flags: KEEP_TOGETHER, icon: dot}]},\n"
                                          "    {id: lid, icon: dot, pixel_x: 8}]},\n"
                                          "   {id: top, icon: dot, pixel_y: 6}]}\n");
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "d"),
                       "partial 48/64; covered by top rule list-order via b 16");
    test_timeline_apply_edit(timeline, "lid.pixel_x=4");
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "d"),
                       "partial 24/64; covered by lid rule list-order via c 32; "
                       "covered by top rule list-order via b 16");
    test_timeline_apply_edit(timeline, "c.alpha=0");
    CHECK_REGEX(test_frame_format_explanation(timeline, "d"), "^hidden 0/64; alpha by c 64");
}

enum { SPRITE_COUNT = 300 };

/* The occluders are interleaved with the subject's parts in draw order, so the parts have different
 * occluders. */
static struct timeline *open_overlapping_scene(void)
{
    g_autoptr(GString) yaml = g_string_new(TEST_SCENE_HEADER "atoms:\n- {id: a, x: 0, y: 31, overlays: [");
    for (int i = 0; i < SPRITE_COUNT; i++)
        g_string_append_printf(yaml, "{icon: dot, pixel_x: %d, pixel_y: %d, layer: %d},", i % 23, i % 19,
                               1 + i % 7 * 2);
    g_string_append(yaml, "]}\n");
    for (int i = 0; i < SPRITE_COUNT; i++)
        g_string_append_printf(yaml, "- {x: %d, y: %d, icon: dot, layer: %d}\n", i % 29, 31 - i % 17, 2 + i % 5 * 3);
    return test_scene_open(yaml->str);
}

/* Returns the first part of the subject at `x`, `y` that is drawn over `other` (if `is_over`) or
 * under it, or NO_SPRITE. */
static sprite_id find_part_at(const struct explanation *explanation, sprite_id other, bool is_over, int x, int y)
{
    const struct sprite *sprites = explanation->composed->list->sprites;
    for (sprite_id id = explanation->subject + 1; id < sprites[explanation->subject].subtree_end; id++)
        if ((sprites[id].draw_index > sprites[other].draw_index) == is_over &&
            rect_contains_point(sprites[id].box, x, y))
            return id;
    return NO_SPRITE;
}

/* How many pixels another sprite hides of the subject, and how many the subject covers of that
 * sprite. */
struct overlap_totals {
    int64_t occluded_count, covering_count;
    sprite_id first_occluded;
};

static struct overlap_totals count_overlap_per_pixel(const struct explanation *explanation, sprite_id other)
{
    const struct rect box = explanation->composed->list->sprites[other].box;
    struct overlap_totals totals = {.first_occluded = NO_SPRITE};
    for (int y = box.y0; y < box.y1; y++)
        for (int x = box.x0; x < box.x1; x++) {
            const sprite_id occluded = find_part_at(explanation, other, false, x, y);
            totals.first_occluded = MIN(totals.first_occluded, occluded);
            totals.occluded_count += occluded != NO_SPRITE && mask_test_bit(&explanation->hidden_mask, x, y);
            totals.covering_count += find_part_at(explanation, other, true, x, y) != NO_SPRITE;
        }
    return totals;
}

TEST(large_subject_occluders_match_per_pixel_reference)
{
    g_autoptr(timeline_type) timeline = open_overlapping_scene();
    g_autoptr(explanation_type) explanation = test_frame_explain(timeline, "a");
    const struct render_list *list = explanation->composed->list;
    g_autofree int64_t *pixels = g_new0(int64_t, list->sprite_count);
    CHECK(explanation->causes->len > SPRITE_COUNT / 2);
    for (guint i = 0; i < explanation->causes->len; i++) {
        const struct cause *cause = &g_array_index(explanation->causes, struct cause, i);
        REQUIRE(cause->kind == CAUSE_COVERED);
        pixels[cause->cause_sprite] = cause->pixel_count;
        CHECK_INT(cause->affected_sprite, count_overlap_per_pixel(explanation, cause->cause_sprite).first_occluded);
    }
    for (sprite_id id = list->sprites[explanation->subject].subtree_end; id < list->sprite_count; id++)
        CHECK_INT(pixels[id], count_overlap_per_pixel(explanation, id).occluded_count);
}

TEST(large_subject_occluded_sprites_match_per_pixel_reference)
{
    g_autoptr(timeline_type) timeline = open_overlapping_scene();
    g_autoptr(explanation_type) explanation = test_frame_explain(timeline, "a");
    const struct render_list *list = explanation->composed->list;
    g_autofree int64_t *pixels = g_new0(int64_t, list->sprite_count);
    CHECK(explanation->occluded_sprites->len > SPRITE_COUNT / 2);
    for (guint i = 0; i < explanation->occluded_sprites->len; i++) {
        const struct occluded_sprite *cover = &g_array_index(explanation->occluded_sprites, struct occluded_sprite, i);
        pixels[cover->sprite] = cover->pixel_count;
    }
    for (sprite_id id = list->sprites[explanation->subject].subtree_end; id < list->sprite_count; id++)
        CHECK_INT(pixels[id], count_overlap_per_pixel(explanation, id).covering_count);
}

/* `flags` are the appearance flags of a plane master for the plane of the table and the small
 * sprites on it. */
static void check_main_occluder(const char *flags)
{
    g_autoptr(GString) yaml = g_string_new(TEST_SCENE_HEADER "atoms:\n");
    g_string_append_printf(yaml,
                           "- {id: floor, x: 0, y: 31, icon: red}\n"
                           "- {id: table, x: 0, y: 31, icon: blue, plane: 1}\n"
                           "- {plane: 1, screen_loc: '1,1', appearance_flags: %s}\n",
                           flags);
    for (int i = 0; i < 200; i++)
        g_string_append_printf(yaml, "- {x: %d, y: 20, icon: dot, plane: 1, layer: 4}\n", i % 24);
    g_autoptr(timeline_type) timeline = test_scene_open(yaml->str);
    g_autoptr(explanation_type) floor = test_frame_explain(timeline, "floor");
    const struct render_list *list = floor->composed->list;
    const struct cause cause = composed_frame_get_main_cause(floor->composed, floor->subject);
    REQUIRE(cause.cause_sprite != NO_SPRITE);
    CHECK_INT(list->sprites[cause.cause_sprite].atom, test_timeline_find_sprite(timeline, "table").atom);
}

TEST(main_cause_is_largest_of_many_occluders)
{
    check_main_occluder("0");
    check_main_occluder("PLANE_MASTER");
}

TEST(standalone_verdict_matches_explanation)
{
    g_autoptr(timeline_type) timeline = open_overlapping_scene();
    g_autoptr(explanation_type) explanation = test_frame_explain(timeline, "a");
    struct verdict verdict;
    REQUIRE(explanation_compute_verdict(timeline_get_world(timeline), &explanation->path, &verdict, nullptr));
    CHECK_INT(verdict.kind, explanation->verdict.kind);
    CHECK_INT(verdict.total, explanation->verdict.total);
    CHECK_INT(verdict.visible, explanation->verdict.visible);
}

TEST(priority_failures_report_each_writer_once)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(TEST_SCENE_HEADER "atoms:\n"
                                          "- {id: post, x: 0, y: 31, icon: red, priority: 12, layer: 2}\n"
                                          "- {id: rail, x: 6, y: 31, icon: dot, priority: 12, layer: 2}\n"
                                          "- {id: ego, x: 0, y: 31, icon: dot, priority: 5,\n"
                                          "   overlays: [{icon: dot, pixel_x: 2}, {icon: dot, pixel_x: 4}]}\n");
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "ego"),
                       "hidden 0/96; priority by post 96; priority by rail 48");
}

TEST(pixel_lost_to_group_downscale_reports_transform_cause)
{
    g_autoptr(GString) yaml =
        g_string_new(TEST_SCENE_HEADER "atoms:\n- {id: a, x: 10, y: 40, appearance_flags: KEEP_TOGETHER|PIXEL_SCALE,\n"
                                       "   transform: [0.5, 0, 0, 0, 0.5, 0], overlays: [");
    for (int part = 0; part < 8; part++)
        g_string_append_printf(yaml, "{icon: dot, pixel_x: %d},", part);
    for (int offset_x = 28; offset_x < 30; offset_x++)
        g_string_append_printf(yaml, "{icon: {size: [1, 1], fill: red}, pixel_x: %d},", offset_x);
    g_string_append(yaml, "]}\n");
    g_autoptr(timeline_type) timeline = test_scene_open(yaml->str);
    CHECK_REGEX(test_frame_format_explanation(timeline, "a"), "^partial .*; transform by a [12]$");
}

static void check_nested_verdicts(const char *vars)
{
    enum { DEPTH = 24 };
    g_autoptr(GString) yaml =
        g_string_new(TEST_SCENE_HEADER "atoms:\n- {x: 4, y: 40, icon: red, layer: 9}\n- {x: 0, y: 31");
    for (int depth = 0; depth < DEPTH; depth++)
        g_string_append_printf(yaml, ", overlays: [{id: n%d, icon: dot, pixel_x: %d, pixel_y: %d, %s", depth,
                               depth % 3 - 1, depth % 2, vars);
    for (int depth = 0; depth < DEPTH; depth++)
        g_string_append(yaml, "}]");
    g_autoptr(timeline_type) timeline = test_scene_open(g_string_append(yaml, "}\n")->str);
    for (int depth = 0; depth < DEPTH; depth++) {
        g_autofree char *id = g_strdup_printf("n%d", depth);
        g_autoptr(explanation_type) explanation = test_frame_explain(timeline, id);
        const struct verdict verdict = composed_frame_get_verdict(explanation->composed, explanation->subject);
        CHECK_INT(verdict.total, explanation->verdict.total);
        CHECK_INT(verdict.visible, explanation->verdict.visible);
    }
}

TEST(stored_verdict_of_nested_sprite_matches_explanation)
{
    check_nested_verdicts("alpha: 255");
    check_nested_verdicts("appearance_flags: KEEP_TOGETHER");
    check_nested_verdicts("appearance_flags: KEEP_TOGETHER, transform: [0, 1, 0, -1, 0, 0]");
}
