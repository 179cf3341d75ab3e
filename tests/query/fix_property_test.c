/* Verifies the reported results of fixes and exports on random scenes. */
#include "engine/query/export/export.h"
#include "engine/query/fix/fix.h"
#include "engine/render_list/sprite_lookup.h"
#include "tests/support/harness.h"
#include "tests/support/random_scene.h"
#include "tests/support/test_frame.h"

#include <stdio.h>

enum { SCENE_COUNT = 12 };

/* A sprite of a random scene. */
struct test_case {
    struct timeline *timeline;
    const char *id;
    int sprite_count;
};

enum property_result { NOT_APPLICABLE, SATISFIED, VIOLATED };

static void check_property(enum property_result (*property)(const struct test_case *), int min_case_count)
{
    int case_count = 0;
    for (guint32 seed = 0; seed < SCENE_COUNT; seed++) {
        struct test_case test_case;
        g_autofree char *yaml = random_scene_generate(seed, RANDOM_ALL_FEATURES, &test_case.sprite_count);
        g_autoptr(timeline_type) timeline = test_case.timeline = test_scene_open(yaml);
        for (int i = 0; i < test_case.sprite_count; i++) {
            g_autofree char *id = g_strdup_printf("s%d", i);
            test_case.id = id;
            const enum property_result result = property(&test_case);
            case_count += result == SATISFIED;
            if (!CHECK(result != VIOLATED))
                printf("seed %u, %s: %s\n", seed, id, test_frame_format_explanation(timeline, id));
        }
    }
    CHECK(case_count >= min_case_count);
}

static struct verdict get_verdict(const struct timeline *timeline, const char *id)
{
    g_autoptr(explanation_type) explanation = test_frame_explain(timeline, id);
    return explanation->verdict;
}

static struct fix_list *find_fixes(const struct test_case *test_case)
{
    g_autoptr(explanation_type) explanation = test_frame_explain(test_case->timeline, test_case->id);
    return fix_list_find(test_case->timeline, explanation);
}

/* Returns the ids of the sprites that have at least one visible pixel. */
static GHashTable *collect_visible_ids(const struct timeline *timeline)
{
    g_autoptr(composed_frame_type) view = test_frame_compose(timeline);
    GHashTable *ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (sprite_id id = 0; id < view->list->sprite_count; id++) {
        if (composed_frame_get_verdict(view, id).kind == VERDICT_HIDDEN)
            continue;
        GString *name = g_string_new(nullptr);
        render_list_format_id(view->list, id, name);
        g_hash_table_add(ids, g_string_free(name, FALSE));
    }
    return ids;
}

static gboolean is_in_set(gpointer id, [[maybe_unused]] gpointer value, gpointer ids)
{
    return g_hash_table_contains(ids, id);
}

static bool matches_reported_result(const struct test_case *test_case, const struct fix *fix)
{
    const int64_t before = get_verdict(test_case->timeline, test_case->id).visible;
    g_autoptr(GHashTable) newly_hidden = collect_visible_ids(test_case->timeline);
    for (size_t i = 0; i < fix->edit_count; i++)
        test_timeline_apply_edit(test_case->timeline, fix->edits[i].text);
    const struct verdict after = get_verdict(test_case->timeline, test_case->id);
    g_autoptr(GHashTable) still_visible = collect_visible_ids(test_case->timeline);
    REQUIRE(timeline_undo_edits(test_case->timeline, 0, nullptr));
    g_hash_table_foreach_remove(newly_hidden, is_in_set, still_visible);
    bool is_satisfied = after.kind == fix->verdict.kind && after.visible == fix->verdict.visible &&
                        after.visible > before && g_hash_table_size(newly_hidden) == fix->hidden_count;
    for (size_t i = 0; i < fix->hidden_count; i++)
        is_satisfied &= g_hash_table_contains(newly_hidden, fix->hidden_ids[i]);
    return is_satisfied;
}

static enum property_result check_reported_fixes(const struct test_case *test_case)
{
    struct fix_list *fixes = find_fixes(test_case);
    enum property_result result = fixes->count ? SATISFIED : NOT_APPLICABLE;
    for (size_t i = 0; i < fixes->count; i++)
        if (!matches_reported_result(test_case, &fixes->items[i]))
            result = VIOLATED;
    fix_list_destroy(fixes);
    return result;
}

TEST(applied_fix_matches_reported_verdict_and_side_effects)
{
    check_property(check_reported_fixes, 60);
}

/* Returns whether `edit` makes the subject fully visible while its pixel count stays `total`. */
static bool is_complete_fix(const struct test_case *test_case, int sprite, const char *edit, int64_t total)
{
    g_autofree char *text = g_strdup_printf("s%d.%s", sprite, edit);
    const bool is_applied = timeline_add_edit(test_case->timeline, text, nullptr);
    const struct verdict verdict = get_verdict(test_case->timeline, test_case->id);
    REQUIRE(timeline_undo_edits(test_case->timeline, 0, nullptr));
    const bool is_complete = is_applied && verdict.kind == VERDICT_VISIBLE && verdict.total == total;
    return is_complete;
}

static bool has_one_var_fix(const struct test_case *test_case)
{
    static const char *const edits[] = {"layer=0.5", "layer=9",     "plane=-5",      "plane=9",
                                        "alpha=255", "priority=15", "invisibility=0"};
    const struct verdict verdict = get_verdict(test_case->timeline, test_case->id);
    for (int i = 0; verdict.kind != VERDICT_VISIBLE && i < test_case->sprite_count; i++)
        for (size_t j = 0; j < G_N_ELEMENTS(edits); j++)
            if (is_complete_fix(test_case, i, edits[j], verdict.total))
                return true;
    return false;
}

static enum property_result check_single_var_fix(const struct test_case *test_case)
{
    if (!has_one_var_fix(test_case))
        return NOT_APPLICABLE;
    struct fix_list *fixes = find_fixes(test_case);
    const bool is_found =
        fixes->count > 0 && fixes->items[0].edit_count == 1 && fixes->items[0].verdict.kind == VERDICT_VISIBLE;
    fix_list_destroy(fixes);
    return is_found ? SATISFIED : VIOLATED;
}

TEST(single_var_fix_ranks_first_when_brute_force_finds_one)
{
    check_property(check_single_var_fix, 15);
}

static enum property_result check_export_explanation(const struct test_case *test_case)
{
    g_autoptr(explanation_type) explanation = test_frame_explain(test_case->timeline, test_case->id);
    g_autofree char *text = export_to_yaml(explanation, "export.yaml", nullptr);
    if (!text)
        return VIOLATED;
    g_autoptr(timeline_type) exported = test_scene_open(text);
    g_autofree char *before = g_strdup(test_frame_format_explanation(test_case->timeline, test_case->id));
    return g_str_equal(before, test_frame_format_explanation(exported, test_case->id)) ? SATISFIED : VIOLATED;
}

TEST(export_preserves_explanation)
{
    check_property(check_export_explanation, 120);
}
