/* The files in v2/ are recordings of format version 2. They are never changed or made again: each
 * later release must open them whole. */
#include "tests/commands/program.h"

static struct process_result run_on_stored(const char *command, const char *name, const char *options)
{
    g_autofree char *relative = g_strconcat("tests/compatibility/v2/", name, ".recording.session", nullptr);
    g_autofree char *path = g_shell_quote(harness_get_source_path(relative));
    g_autofree char *arguments = g_strjoin(" ", command, path, options, nullptr);
    return program_run(arguments);
}

TEST(stored_version_2_recordings_verify)
{
    static const char *const names[] = {"effects", "equal-layers", "game", "map", "motion", "round"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        CHECK_REGEX(run_on_stored("replay", names[i], "--verify").out, "every digest matches");
}

TEST(stored_resolved_frames_preserve_origins_and_notes)
{
    CHECK_REGEX(run_on_stored("why", "map", "pen@2,2").out,
                "hidden: /obj/table@2,2,1 covers(?s).*TABLE_LAYER, shop.dme:8, by /obj/table");
    CHECK_REGEX(run_on_stored("why", "round", "Ann --frame 2").out, "Ann \\(0x03000001\\) is on tile 3,1 of level 1");
}

TEST(version_1_feed_that_was_recorded_again_preserves_byond_rules)
{
    CHECK_REGEX(run_on_stored("why", "equal-layers", "hero").out, "^hero is hidden: sky covers");
}
