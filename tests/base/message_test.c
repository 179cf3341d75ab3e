#include "engine/base/spelling_match.h"
#include "engine/base/vfs.h"
#include "engine/base/warnings.h"
#include "tests/support/harness.h"

static void check_message(struct source_location at, const char *text, const char *expected)
{
    g_autoptr(GError) error = nullptr;
    CHECK(!error_set_at(&error, at, "%s", text));
    CHECK_STRING_EQUAL(error->message, expected);
}

TEST(error_omits_unknown_location_fields)
{
    check_message((struct source_location){"a.yaml", 3, 7}, "bad", "a.yaml:3:7: bad");
    check_message((struct source_location){"a.yaml", 3, 0}, "bad", "a.yaml:3: bad");
    check_message((struct source_location){"a.yaml", 0, 0}, "bad", "a.yaml: bad");
    check_message((struct source_location){}, "bad", "bad");
    CHECK(!error_set(nullptr, "nobody asked"));
}

TEST(error_escapes_control_characters)
{
    check_message((struct source_location){"a\n", 1, 1}, "\x1b[2J", "a\\n:1:1: \\x1b[2J");
}

TEST(source_location_counts_characters_and_all_line_endings)
{
    const char *text = "a\nb\r\nc\rné!";
    const struct source_location at = source_location_from_offset("f", text, strlen(text) - 1);
    CHECK_INT(at.line, 4);
    CHECK_INT(at.column, 3);
}

TEST(warnings_are_deduplicated_and_summarized_by_kind)
{
    struct warnings *warnings = warnings_create();
    for (uint32_t i = 0; i < 8; i++)
        warnings_add(warnings, "missing icons", (struct source_location){"m.dmm", i % 4 + 1, 2}, "no icon");
    warnings_add(warnings, "missing types", (struct source_location){}, "no %s", "\a");
    CHECK_INT(warnings_get_count(warnings), 5);
    g_auto(GStrv) lines = warnings_format_summary(warnings, 2);
    g_autofree char *text = g_strjoinv("|", lines);
    CHECK_STRING_EQUAL(text, "m.dmm:1:2: warning: no icon|m.dmm:2:2: warning: no icon|"
                             "warning: missing icons: 2 more|warning: no \\x07");
    warnings_destroy(warnings);
}

static struct spelling_match match_spelling(const char *word)
{
    static const char *const words[] = {"plane", "layer", "lit", "x", "icon_state", "icon"};
    struct spelling_match match = {.word = word, .should_find_closest = true};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        spelling_match_add_candidate(&match, words[i]);
    return match;
}

TEST(spelling_match_accepts_only_small_edit_distances)
{
    CHECK_STRING_EQUAL(match_spelling("LAYRE").best, "layer");
    CHECK_STRING_EQUAL(match_spelling("lti").best, "lit");
    CHECK_STRING_EQUAL(match_spelling("iconstate").best, "icon_state");
    CHECK_INT(match_spelling("Plane").distance, 0);
    CHECK_STRING_EQUAL(match_spelling("q").best, nullptr);
    CHECK_STRING_EQUAL(match_spelling("the_state").best, nullptr);
    CHECK_STRING_EQUAL(match_spelling("the_state").closest, "icon_state");
    g_autofree char *huge = g_strnfill(100000, 'x');
    CHECK_STRING_EQUAL(match_spelling(huge).best, nullptr);
}

static bool is_suggested(const char *word, const char *candidate)
{
    struct spelling_match match = {.word = word};
    spelling_match_add_candidate(&match, candidate);
    return match.best != nullptr;
}

TEST(spelling_match_ignores_common_prefix_and_suffix)
{
    CHECK(!is_suggested("atlas.png", "cap.png"));
    CHECK(!is_suggested("icons/obj/weapons/axe.dmi", "icons/obj/weapons/gun.dmi"));
    CHECK(!is_suggested("MOB_LAYER", "OBJ_LAYER"));
    CHECK(!is_suggested("hero", "herds"));
    CHECK(!is_suggested("", "x"));
    CHECK(is_suggested("icons/obj/wepons/axe.dmi", "icons/obj/weapons/axe.dmi"));
    CHECK(is_suggested("pixel_a", "pixel_x"));
    CHECK(is_suggested("toolbocks", "toolboxes"));
}

TEST(spelling_match_accepts_prefix_or_different_extension)
{
    CHECK(is_suggested("table", "table_wooden"));
    CHECK(!is_suggested("ta", "table"));
    CHECK(is_suggested("atlas.png", "atlas.dmi"));
    CHECK(!is_suggested(".png", ".dmi"));
}

static int get_read_error_code(const char *path, size_t max_size)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(GBytes) bytes = vfs_read_file(nullptr, path, max_size, &error);
    return error && error->domain == ENGINE_ERROR ? error->code : -1;
}

TEST(error_code_distinguishes_missing_file_from_oversized_file)
{
    CHECK_INT(get_read_error_code(harness_get_temp_path("missing"), 4), ERROR_IO);
    CHECK_INT(get_read_error_code(harness_write_file("large", "12345", -1), 4), ERROR_LIMIT_EXCEEDED);
}

static char *create_random_word(GRand *random)
{
    char *word = g_strnfill((gsize)g_rand_int_range(random, 0, 10), ' ');
    for (char *letter = word; *letter; letter++)
        *letter = "abAB1_."[g_rand_int_range(random, 0, 7)];
    return word;
}

TEST(signatures_do_not_change_spelling_match)
{
    enum { CANDIDATE_COUNT = 40, TRIAL_COUNT = 2000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    struct spelling_candidate candidates[CANDIDATE_COUNT];
    for (int i = 0; i < CANDIDATE_COUNT; i++) {
        g_ptr_array_add(names, create_random_word(random));
        candidates[i] = spelling_candidate_create(names->pdata[i]);
    }
    for (int trial = 0; trial < TRIAL_COUNT; trial++) {
        g_autofree char *word = create_random_word(random);
        struct spelling_match expected = {.word = word, .should_find_closest = trial % 2}, actual = expected;
        for (int i = 0; i < CANDIDATE_COUNT; i++)
            spelling_match_add_candidate(&expected, candidates[i].text);
        spelling_match_add_candidates(&actual, candidates, CANDIDATE_COUNT);
        CHECK(actual.best == expected.best);
        CHECK(actual.closest == expected.closest);
    }
}
