/* Tests edits of the settings that determine tile positions. */
#include "tests/support/harness.h"
#include "tests/support/test_timeline.h"

#define ATOMS                                                                            \
    "atoms:\n"                                                                           \
    "- {id: a, tile: [2, 3], velocity: [0, 9], windows: [game], on_attention: bounce}\n" \
    "- {id: b, tile: [2, 1], x: 7}\n"                                                    \
    "- {id: c, x: 7, tile: [-3, 0], glide_size: 2}\n"                                    \
    "- {id: d, x: 32, y: 255}\n"                                                         \
    "events:\n"                                                                          \
    "- {frame: 3, set: {c: {tile: [4, 4]}, b: {y: 5}}}\n"                                \
    "- {frame: 9, spawn: {id: e, tile: [5, 2]}}\n"

static void check_same_positions(struct timeline *edited, const char *yaml)
{
    g_autoptr(timeline_type) reference = test_scene_open(yaml);
    for (int frame = 0; frame < 80; frame += 2) {
        test_timeline_seek(edited, frame);
        test_timeline_seek(reference, frame);
        for (char id[] = "a"; *id <= 'e'; ++*id) {
            const struct atom actual = test_timeline_get_atom(edited, id),
                              expected = test_timeline_get_atom(reference, id);
            CHECK_INT(actual.x, expected.x);
            CHECK_INT(actual.y, expected.y);
            CHECK_INT(actual.glide.offset[1], expected.glide.offset[1]);
        }
    }
}

TEST(settings_edit_repositions_tile_atoms_like_file_change)
{
    g_autoptr(timeline_type) timeline = test_scene_open(ATOMS);
    test_timeline_seek(timeline, 70);
    test_timeline_apply_edit(timeline, "screen.height=200");
    check_same_positions(timeline, "screen: {height: 200}\n" ATOMS);
    test_timeline_apply_edit(timeline, "screen.anchor=top-left");
    check_same_positions(timeline, "screen: {height: 200, anchor: top-left}\n" ATOMS);
    test_timeline_apply_edit(timeline, "map.icon_size=16x24");
    check_same_positions(timeline, "screen: {height: 200, anchor: top-left}\nmap: {icon_size: 16x24}\n" ATOMS);
    REQUIRE(timeline_undo_edits(timeline, 0, nullptr));
    check_same_positions(timeline, ATOMS);
}

TEST(tile_edit_is_recomputed_after_screen_edit)
{
    g_autoptr(timeline_type) timeline = test_scene_open(ATOMS);
    test_timeline_apply_edit(timeline, "d.tile=[1, 1]");
    test_timeline_apply_edit(timeline, "screen.height=100");
    CHECK_INT(fixed_floor_to_int(test_timeline_get_atom(timeline, "d").y), 99);
}
