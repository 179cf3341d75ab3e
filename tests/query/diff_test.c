#include "tests/support/harness.h"
#include "tests/support/test_frame.h"
#include "tui/report/diff_report.h"

static const char SCENE[] =
    TEST_SCENE_HEADER "atoms:\n"
                      "  - {id: sofa, x: 0, y: 31, icon: blue, layer: 2}\n"
                      "  - {id: cat, x: 4, y: 20, icon: dot, overlays: [{id: hat, icon: dot}]}\n"
                      "events:\n"
                      "  - {frame: 1, set: {cat: {name: Tom}}}\n"
                      "  - {frame: 2, set: {sofa: {layer: 5}}}\n"
                      "  - {frame: 3, set: {sofa: {layer: 2}}}\n"
                      "  - {frame: 4, animate: {id: cat, time: 2, to: {alpha: 0, color: red}}}\n";

static void check_diff_text(const char *id, int frame, const char *pattern)
{
    g_autoptr(timeline_type) timeline = test_scene_open(SCENE);
    struct snapshot *before = snapshot_create_for_screen(test_timeline_seek(timeline, frame - 1), nullptr);
    struct snapshot *after = snapshot_create_for_screen(test_timeline_seek(timeline, frame), nullptr);
    struct diff *diff = diff_create_for_sprite(before, after, id);
    struct text_document *document = diff_report_create_document(diff, CHARSET_ASCII);
    g_autoptr(GString) text = g_string_new(nullptr);
    for (guint i = 0; i < document->lines->len; i++) {
        const struct document_line *line = document->lines->pdata[i];
        g_string_append_printf(text, "%s\n", line->styled.text->str);
    }
    CHECK_REGEX(text->str, pattern);
    text_document_destroy(document);
    diff_destroy(diff);
    snapshot_destroy(after);
    snapshot_destroy(before);
}

TEST(sprite_diff_reports_changes_with_unchanged_verdict)
{
    check_diff_text("cat", 1, "^cat is still visible.\ncat.name changed from null \\(default\\) to Tom ");
    check_diff_text("sofa", 1, "^sofa is still partly hidden .*\n$");
    check_diff_text("dog", 1, "^$");
}

TEST(overlay_diff_reports_owner_and_occluder_changes)
{
    check_diff_text("hat", 2, "^hat was visible, .*\nsofa.layer changed .*\nhat is now drawn under sofa");
    check_diff_text("hat", 6,
                    "^hat was visible, and is now hidden \\(alpha by cat\\).\n"
                    "cat.color changed from #ff\\w+ to .*\ncat.alpha changed from 12\\d to 0 \\(scene.yaml:13");
}
