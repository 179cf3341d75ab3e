/* The files in v1/ were written by, or for, version 0.1.0 or 0.2.0. They are never changed or made
 * again: each later version must open them whole. */
#include "tests/commands/program.h"

static const struct {
    const char *name; /* without the suffix .recording.session */
    int frame_count;
    const char *source; /* null unless the source file is also stored */
} RECORDINGS[] = {
    {"scene", 8, "scene.yaml"},    {"json", 8, "scene.json"},
    {"motion", 24, "motion.yaml"}, {"pinned-tiles", 4, "motion.yaml"},
    {"feed", 5, "feed.session"},   {"frames", 11, "frames.session"},
    {"effects", 6, nullptr},       {"map", 1, nullptr},
    {"project", 1, nullptr},       {"icon", 1, nullptr},
    {"round", 4, nullptr},         {"game", 16, nullptr},
    {"sound", 30, nullptr},        {"levels", 1, "shop.dmm"},
    {"walk", 4, "walk.demo"},      {"equal-layers", 2, "equal-layers.session"},
};

static char *get_quoted_path(const char *name, const char *suffix)
{
    g_autofree char *path = g_strconcat("tests/compatibility/v1/", name, suffix, nullptr);
    return g_shell_quote(harness_get_source_path(path));
}

/* If `source` is not null, it is replayed instead of the recording's embedded source. */
static void check_replay_digests(size_t index, const char *source)
{
    g_autofree char *recording = get_quoted_path(RECORDINGS[index].name, ".recording.session");
    g_autofree char *source_argument = source ? get_quoted_path(source, "") : g_strdup("");
    g_autofree char *arguments = g_strdup_printf("replay %s %s --verify", recording, source_argument);
    g_autofree char *expected =
        g_strdup_printf("^%d frames? replayed, and every digest matches", RECORDINGS[index].frame_count);
    const struct process_result result = program_run(arguments);
    CHECK_REGEX(result.out, expected);
    CHECK_INT(result.status, 0);
}

TEST(v1_recordings_of_all_source_kinds_verify)
{
    for (size_t i = 0; i < G_N_ELEMENTS(RECORDINGS); i++)
        check_replay_digests(i, nullptr);
}

TEST(v1_scenes_and_feeds_match_recorded_digests)
{
    for (size_t i = 0; i < G_N_ELEMENTS(RECORDINGS); i++)
        if (RECORDINGS[i].source)
            check_replay_digests(i, RECORDINGS[i].source);
}

TEST(verify_names_corrected_rule_that_applies_to_version_1_recording)
{
    g_autofree char *affected = get_quoted_path("scene", ".recording.session");
    g_autofree char *unaffected = get_quoted_path("motion", ".recording.session");
    g_autofree char *affected_arguments = g_strdup_printf("replay %s --verify", affected);
    g_autofree char *unaffected_arguments = g_strdup_printf("replay %s --verify", unaffected);
    CHECK_REGEX(program_run(affected_arguments).err, "from frame 0 on, a corrected rule applies: on a side map");
    CHECK_STRING_EQUAL(program_run(unaffected_arguments).err, "");
}

TEST(feed_in_version_1_recording_preserves_byond_rules)
{
    g_autofree char *stored = get_quoted_path("equal-layers", ".recording.session");
    g_autofree char *arguments = g_strdup_printf("why %s hero", stored);
    CHECK_REGEX(program_run(arguments).out, "^hero is hidden: sky covers");
}

TEST(version_1_recording_of_map_has_all_its_levels)
{
    g_autofree char *stored = get_quoted_path("levels", ".recording.session");
    g_autofree char *arguments = g_strdup_printf("why %s pen --level 2", stored);
    CHECK_REGEX(program_run(arguments).out, "^/obj/pen@2,1,2 is partly hidden");
}

TEST(recording_preserves_moves_tiles_flag_of_each_edit)
{
    g_autofree char *stored = get_quoted_path("pinned-tiles", ".recording.session");
    g_autofree char *record_arguments =
        g_strdup_printf("record %s -o new.session --set screen.anchor=top-left", stored);
    REQUIRE(program_run(record_arguments).status == 0);
    CHECK_INT(program_run("replay new.session --verify").status, 0);
    /* The top edge of the lowest 32-pixel tile, on a screen whose height was 64. */
    CHECK_REGEX(program_run("show new.session hero").out, "\n *y +32 ");
}
