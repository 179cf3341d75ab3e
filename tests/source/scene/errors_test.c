#include "tests/support/harness.h"
#include "tests/support/test_timeline.h"

static void check_open_error(const char *yaml, const char *pattern)
{
    g_autofree char *message = test_scene_get_open_error(yaml);
    CHECK_REGEX(message, "^/.*scene.yaml:\\d+:\\d+: ");
    CHECK_REGEX(message, pattern);
}

TEST(unknown_key_error_suggests_closest_key)
{
    check_open_error("atom: []", ":1:1: .*\"atoms\"");
    check_open_error("atoms:\n- {layr: 4}", ":2:4: .*\"layr\".*\"layer\"");
    check_open_error("atoms: [{orign: a}]", "\"origin\"");
    check_open_error("screen: {widht: 4}", "in screen.*\"width\"");
    check_open_error("events: [{fram: 4}]", "\"frame\"");
    check_open_error("picture: {shapes: [{rect: [0, 0, 1, 1], colour: red}]}", "\"color\"");
    check_open_error("atoms: [overlays: [{x: 4}]]", "only an atom has \"x\"");
}

TEST(case_insensitive_duplicate_keys_are_rejected)
{
    check_open_error("atoms: [{layer: 1, LAYER: 2}]", ":1:20: .*repeated");
    check_open_error("atoms: [{id: a, ID: b}]", ":1:17: .*repeated");
    check_open_error("screen: {width: 1, Width: 2}", "repeated");
}

TEST(values_of_wrong_type_are_rejected)
{
    check_open_error("[]", "must be a map");
    check_open_error("frames: 0", "frames must be an integer");
    check_open_error("frames: 2.5", "frames must be an integer");
    check_open_error("gravity: 1", "gravity must be .x, y.");
    check_open_error("gravity: [0, fast]", ":1:14: .*fast");
    check_open_error("screen: 4", "screen must be a map");
    check_open_error("icons: [a]", "icons must be a map");
    check_open_error("atoms: [hero]", "an atom must be a map");
    check_open_error("atoms: [id: [a]]", "an id must be text");
    check_open_error("atoms: [id: '']", "an id is empty");
    check_open_error("atoms: [images: [hero]]", "image must be a map");
    check_open_error("events: [frame: -1]", "frame must be an integer");
    check_open_error("atoms: [id: a]\nevents: [set: {a: 4}]", ":2:19: .*must be a map");
    check_open_error("atoms: [id: a]\nevents: [set: {a: {id: b}}]", "cannot be changed");
    check_open_error("atoms: [id: a]\nevents: [{frame: 500, set: {a: {layer: high}}}]", ":2:40: ");
}

TEST(version_error_precedes_unknown_key_error)
{
    check_open_error("lights: []\nspritescope: 2", ":2:14: .*version 2.*newer");
}

TEST(duplicate_ids_are_rejected)
{
    check_open_error("atoms:\n- id: a\n- overlays: [id: a]", ":3:18: .*\"a\" is repeated: line 2");
    check_open_error("atoms: [{}, id: atom1]", "\"atom1\" is repeated");
    check_open_error("atoms: [overlays: [&o {id: a}, *o]]", "repeated");
    check_open_error("atoms: [id: a]\nevents: [{frame: 5, spawn: {id: a}}]", "still exists");
    check_open_error("events: [{frame: 5, spawn: [{id: a, windows: kill}, {id: a}]}]", "repeated");
}

TEST(unknown_id_error_suggests_closest_id)
{
    check_open_error("atoms: [id: hero]\nevents: [set: {hreo: {}}]", ":2:16: .*\"hreo\".*\"hero\"");
    check_open_error("events: [delete: hero]", "unknown id \"hero\"$");
    check_open_error("atoms: [vis_contents: [pat], id: pet]", ":1:24: .*\"pat\".*\"pet\"");
    check_open_error("atoms: [{vis_contents: [hat], overlays: [id: hat]}]", "only an atom");
    check_open_error("atoms: [id: a]\nevents: [delete: 'a:overlay1']", ":2:18: at frame 0");
}

TEST(cycle_error_names_atom_in_cycle)
{
    check_open_error("atoms: [{id: a, vis_contents: [a]}]", "\"a\".*cycle");
    check_open_error("atoms: [{id: a, vis_contents: [b]}, {id: b, overlays: [vis_contents: [c]]},"
                     " {id: c, vis_contents: [b]}]",
                     "\"b\".*cycle");
    check_open_error("atoms: [{id: a, vis_contents: [b]}, id: b]\n"
                     "events:\n"
                     "- {frame: 3, set: {b: {vis_contents: [a]}}}\n"
                     "- {frame: 4, set: {b: {vis_contents: []}}}\n",
                     ":3:\\d+: .*cycle");
}

/* Each level contains `width` YAML aliases of the previous level. */
static char *generate_aliased_scene(const char *list_key, int levels, int width)
{
    GString *yaml = g_string_new("atoms:\n- &l0 {}\n");
    for (int level = 1; level <= levels; level++) {
        g_string_append_printf(yaml, "- &l%d {%s: [", level, list_key);
        for (int i = 0; i < width; i++)
            g_string_append_printf(yaml, "*l%d,", level - 1);
        g_string_append(yaml, "]}\n");
    }
    return g_string_free(yaml, FALSE);
}

TEST(sprite_limit_counts_expanded_aliases)
{
    g_autofree char *overlays = generate_aliased_scene("overlays", 30, 10);
    g_autofree char *contents = generate_aliased_scene("vis_contents", 30, 10);
    g_autofree char *within_limit = generate_aliased_scene("overlays", 6, 10);
    check_open_error(overlays, "10000000|10 million");
    check_open_error(contents, "10000000|10 million");
    g_autoptr(timeline_type) timeline = test_scene_open(within_limit);
    CHECK_INT(test_timeline_get_appearance(timeline, "atom7")->overlays->total_count, 1111110);
}

/* Each atom lists the id of the next atom `width` times in its vis_contents. */
static char *generate_chained_scene(int levels, int width)
{
    GString *yaml = g_string_new("atoms:\n");
    for (int level = 1; level < levels; level++) {
        g_string_append(yaml, "- vis_contents: [");
        for (int i = 0; i < width; i++)
            g_string_append_printf(yaml, "atom%d,", level + 1);
        g_string_append(yaml, "]\n");
    }
    return g_string_free(g_string_append(yaml, "- {}\n"), FALSE);
}

TEST(sprite_limit_counts_each_use_of_shared_vis_contents)
{
    g_autofree char *yaml = generate_chained_scene(80, 2);
    check_open_error(yaml, "more than 10000000 sprites");
}

TEST(nesting_depth_is_limited)
{
    g_autofree char *at_max_depth = generate_chained_scene(LIMIT_NESTING, 1);
    g_autofree char *chained = generate_chained_scene(LIMIT_NESTING + 1, 1);
    g_autofree char *aliased = generate_aliased_scene("overlays", LIMIT_NESTING, 1);
    g_autofree char *message = test_scene_get_open_error(at_max_depth);
    CHECK_STRING_EQUAL(message, nullptr);
    check_open_error(chained, "nested.* 256");
    check_open_error(aliased, "nest.* 256");
}

TEST(invalid_inline_image_data_is_rejected)
{
    check_open_error("icons: {a: {base64: AAAA}}", "the base64 data is not");
    check_open_error("icons: {a: {base64: AAAA, size: 2}}", "no other key");
    check_open_error("icons: {a: {rgba: AAAA, size: 2}}", "3 bytes, but a size of 2x2 needs 16");
    check_open_error("atoms: [{clip: {origin: a}}]", "clip needs rect");
}
