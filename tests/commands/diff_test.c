#include "tests/commands/program.h"
#include "tests/support/test_frame.h"

static const char SCENE[] =
    TEST_SCENE_HEADER "frames: 20\n"
                      "atoms:\n"
                      "  - {id: sofa, x: 0, y: 31, icon: blue, layer: 2}\n"
                      "  - {id: cat, x: 4, y: 20, icon: dot, overlays: [{icon: dot, pixel_x: 2}]}\n"
                      "  - {id: far, x: 50, y: 60, icon: dot, layer: 3.5}\n"
                      "  - {id: glass, x: 40, y: 9, icon: dot, alpha: 99}\n"
                      "  - {id: mist, x: 42, y: 9, icon: dot, alpha: 99, layer: 4}\n"
                      "events:\n"
                      "  - {frame: 2, set: {sofa: {layer: 5}}}\n"
                      "  - {frame: 3, delete: sofa}\n"
                      "  - {frame: 4, set: {far: {layer: 1}}}\n"
                      "  - {frame: 5, set: {glass: {layer: 6}}}\n"
                      "  - {frame: 6, set: {cat: {invisibility: 9}}}\n"
                      "  - {frame: 7, set: {viewer: {see_invisible: 9}}}\n"
                      "  - {frame: 8, spawn: {id: box, x: 0, y: 31, icon: red, layer: 9}}\n";

static struct process_result run_diff(const char *arguments)
{
    g_autofree char *command = g_strconcat("diff story.yaml ", arguments, nullptr);
    harness_write_file("story.yaml", SCENE, -1);
    return program_run(command);
}

TEST(diff_reports_occluder_var_change_with_both_origins)
{
    const struct process_result result = run_diff("--frame 1");
    CHECK_INT(result.status, 1);
    CHECK_REGEX(result.out, "\ncat was visible, and is now hidden \\(covered by sofa, rule layer\\).\n"
                            "  sofa.layer changed from 2 \\(story.yaml:8\\) to 5 "
                            "\\(story.yaml:14, at frame 2\\).\nsofa is now drawn over cat");
    CHECK_REGEX(result.out, "3 changes from frame 1 to frame 2");
}

TEST(diff_reports_spawned_and_deleted_sprites)
{
    CHECK_REGEX(run_diff("--frame 2").out, "^sofa \\(story.yaml:8\\) is gone.\n"
                                           "cat was hidden .* visible.\n  sofa is gone");
    CHECK_REGEX(run_diff("--frame 7").out, "cat was visible.*\n  box appeared \\(story.yaml:20");
    CHECK_REGEX(run_diff("--frame 8 --to 7").out, "box \\(story.yaml:20.* is gone");
}

TEST(diff_reports_order_change_only_for_overlapping_sprites)
{
    CHECK_INT(run_diff("--frame 3").status, 0);
    CHECK_REGEX(run_diff("--frame 4").out, "^glass is now drawn over mist.\n"
                                           "  glass.layer changed from 3 \\(default\\) to 6 .*\n1 change ");
}

TEST(diff_reports_own_var_and_setting_changes)
{
    CHECK_REGEX(run_diff("--frame 5").out, "^cat was .*\n  cat.invisibility changed from 0 .*\n1 change ");
    CHECK_REGEX(run_diff("--frame 6 --json").out,
                "\"id\": \"viewer\", \"role\": \"setting\", \"change\": \"var\", \"var\": "
                "\"see_invisible\", \"before\": \"0\", \"after\": \"9\"");
}

TEST(diff_matches_two_sources_by_id)
{
    CHECK_INT(run_diff("story.yaml").status, 0);
    harness_write_file("other.yaml",
                       TEST_SCENE_HEADER "atoms:\n"
                                         "  - {id: cat, x: 4, y: 20, icon: dot, alpha: 0}\n",
                       -1);
    const struct process_result result = run_diff("other.yaml");
    CHECK_REGEX(result.out, "cat.alpha changed from 255 \\(default\\) to 0 \\(other.yaml:7\\)");
    CHECK_REGEX(result.out, "\nfar \\(story.yaml:10\\) is gone");
    CHECK_INT(run_diff("none.yaml").status, 2);
    CHECK_REGEX(run_diff("--frame 19").err, "there is no frame 20");
    CHECK_REGEX(run_diff("a b").err, "unexpected \"b\"");
}

TEST(find_reports_match_and_exits_1_without_match)
{
    harness_write_file("story.yaml", SCENE, -1);
    CHECK_STRING_EQUAL(program_run("find story.yaml 'sofa.layer changes'").out,
                       "Frame 2: sofa.layer changes, from 2 to 5.\n");
    CHECK_INT(program_run("find story.yaml 'far.layer < 2' --to 3").status, 1);
    CHECK_REGEX(program_run("find story.yaml 'cta is hidden'").err, "cat");
    CHECK_REGEX(program_run("find story.yaml 'cat changes' --frame 5 --to 2").err, "add --back");
}
