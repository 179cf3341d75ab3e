#include "tests/support/harness.h"
#include "tests/support/test_timeline.h"

static void check_name(const struct timeline *timeline, const char *query, const char *expected)
{
    const struct appearance_path path = test_timeline_find_sprite(timeline, query);
    g_autoptr(GString) name = g_string_new(nullptr);
    world_format_name(timeline_get_world(timeline), &path, name);
    CHECK_STRING_EQUAL(name->str, expected);
}

static struct origin get_origin(const struct timeline *timeline, const char *id, enum var var)
{
    const struct appearance_path path = test_timeline_find_sprite(timeline, id);
    return world_get_origin(timeline_get_world(timeline), &path, var);
}

TEST(empty_scene_uses_defaults)
{
    g_autoptr(timeline_type) timeline = test_scene_open("{}");
    CHECK_INT(timeline_get_source(timeline)->frame_count, 600);
    CHECK_INT(test_timeline_seek(timeline, 599)->settings.screen.width, 320);
    CHECK_INT(test_timeline_seek(timeline, 70)->frame, 70);
}

TEST(default_layer_depends_on_sprite_role)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open("atoms: [{id: a, underlays: [{id: u}], overlays: [{id: o}], images: [{id: i}],"
                        " vis_contents: [{id: v}]}]");
    CHECK_FLOAT(test_timeline_get_appearance(timeline, "a")->layer, 3);
    CHECK_FLOAT(test_timeline_get_appearance(timeline, "v")->layer, 3);
    CHECK_FLOAT(test_timeline_get_appearance(timeline, "u")->layer, FLOAT_LAYER);
    CHECK_FLOAT(test_timeline_get_appearance(timeline, "o")->layer, FLOAT_LAYER);
    CHECK_FLOAT(test_timeline_get_appearance(timeline, "i")->layer, FLOAT_LAYER);
    CHECK_INT(test_timeline_get_atom(timeline, "a").status, ATOM_STATUS_NO_LOCATION);
}

TEST(roots_are_ordered_by_file_then_spawn_frame)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open("atoms: [{id: a, vis_contents: [late, c, {id: pet}]}, {}, {id: c, number: 9}]\n"
                        "events: [{frame: 9, spawn: {id: late}}, {frame: 2, spawn: {}}]");
    g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(atom_id));
    world_query_roots(timeline_get_world(timeline), (struct rect){}, roots);
    const char *const ids[] = {"a", "atom2", "c", "atom4", "late"};
    const int numbers[] = {0, 1, 9, 3, 4};
    REQUIRE(roots->len == G_N_ELEMENTS(ids));
    for (guint i = 0; i < roots->len; i++) {
        CHECK_INT(g_array_index(roots, atom_id, i), test_timeline_find_sprite(timeline, ids[i]).atom);
        CHECK_INT(test_timeline_get_atom(timeline, ids[i]).number, numbers[i]);
    }
    CHECK_INT(test_timeline_get_appearance(timeline, "a")->vis_contents->items[1],
              test_timeline_find_sprite(timeline, "c").atom);
}

TEST(anonymous_children_are_named_by_path)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open("atoms:\n"
                        "- id: hero\n"
                        "  vis_contents: [{id: pet}, {name: flea, vis_contents: [{name: mite}]}]\n"
                        "  overlays: [{id: hat, images: [{name: pin}]}, {images: [{name: tag}]}]\n");
    check_name(timeline, "flea", "hero:vis2");
    check_name(timeline, "mite", "hero:vis2:vis1");
    check_name(timeline, "pin", "hat:image1");
    check_name(timeline, "tag", "hero:overlay2:image1");
    check_name(timeline, "hero:overlay2:image1", "hero:overlay2:image1");
    check_name(timeline, "hero:vis1", "pet");
}

TEST(ids_keep_source_text_and_take_precedence_over_names)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open("atoms: [{ID: 1.10, Layer: 1, name: on}, {id: 1.1, layer: 2}, {id: on, layer: 4}]");
    CHECK_FLOAT(test_timeline_get_appearance(timeline, "1.10")->layer, 1);
    CHECK_FLOAT(test_timeline_get_appearance(timeline, "1.1")->layer, 2);
    CHECK_FLOAT(test_timeline_get_appearance(timeline, "on")->layer, 4);
}

TEST(misspelled_id_returns_suggestion)
{
    g_autoptr(timeline_type) timeline = test_scene_open("atoms: [{id: hero, overlays: [{id: helmet}]}]");
    g_autoptr(GError) error = nullptr;
    struct appearance_path path;
    CHECK(!world_find_sprite(timeline_get_world(timeline), "helmit", &path, &error));
    CHECK_REGEX(error->message, "helmet");
}

TEST(settings_are_parsed_before_atoms)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open("atoms: [{id: a, tile: [2, 2]}]\nmap: {icon_size: 16}\nscreen: {height: 64}");
    CHECK_INT(test_timeline_get_atom(timeline, "a").x, fixed_from_int(16));
    CHECK_INT(test_timeline_get_atom(timeline, "a").y, fixed_from_int(47));
    CHECK_INT(world_get_setting_origin(timeline_get_world(timeline), VAR_SCREEN_HEIGHT).location.line, 3);
}

TEST(last_of_alpha_and_rgba_color_sets_alpha)
{
    g_autoptr(timeline_type) timeline = test_scene_open("atoms:\n"
                                                        "- {id: a, alpha: 9,\n"
                                                        "   color: '#ff000080'}\n"
                                                        "- {id: b, color: '#ff000080', alpha: 9}\n");
    CHECK_INT(test_timeline_get_appearance(timeline, "a")->alpha, 128);
    CHECK_INT(get_origin(timeline, "a", VAR_ALPHA).location.line, 3);
    CHECK_INT(test_timeline_get_appearance(timeline, "b")->alpha, 9);
}

TEST(origin_is_line_of_key)
{
    g_autoptr(timeline_type) timeline = test_scene_open("atoms:\n"
                                                        "- id: a\n"
                                                        "  layer:\n"
                                                        "    MOB_LAYER\n"
                                                        "  overlays: [{id: hat, alpha: 3}]\n"
                                                        "- {id: b, layer: 2, origin: 'main.lua:88'}\n"
                                                        "events:\n"
                                                        "- {frame: 7, set: {hat: {alpha: 4}}}\n");
    CHECK_STRING_EQUAL(get_origin(timeline, "a", VAR_LAYER).location.file, "scene.yaml");
    CHECK_INT(get_origin(timeline, "a", VAR_LAYER).location.line, 3);
    CHECK_STRING_EQUAL(get_origin(timeline, "a", VAR_LAYER).constant, "MOB_LAYER");
    CHECK_INT(get_origin(timeline, "a", VAR_NONE).location.line, 2);
    CHECK_INT(get_origin(timeline, "a", VAR_ALPHA).kind, ORIGIN_DEFAULT);
    CHECK_INT(get_origin(timeline, "hat", VAR_ALPHA).location.line, 5);
    CHECK_INT(get_origin(timeline, "b", VAR_LAYER).kind, ORIGIN_CUSTOM);
    CHECK_STRING_EQUAL(get_origin(timeline, "b", VAR_LAYER).detail, "main.lua:88");
    test_timeline_seek(timeline, 9);
    CHECK_INT(get_origin(timeline, "hat", VAR_ALPHA).kind, ORIGIN_EVENT);
    CHECK_INT(get_origin(timeline, "hat", VAR_ALPHA).frame, 7);
    CHECK_INT(get_origin(timeline, "hat", VAR_ALPHA).location.line, 8);
}

TEST(aliased_inline_atom_is_instantiated_per_use)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open("atoms: [{id: a, overlays: [&o {images: [{}]}]}, {id: b, overlays: [*o]}]");
    check_name(timeline, "b:overlay1:image1", "b:overlay1:image1");
}

TEST(inline_vis_contents_position_is_ignored_with_warning)
{
    g_autoptr(timeline_type) timeline = test_scene_open("atoms: [{vis_contents: [{id: pet, x: 4}]}]");
    CHECK_INT(test_timeline_get_atom(timeline, "pet").status, ATOM_STATUS_NO_LOCATION);
    CHECK_INT(warnings_get_count(timeline_get_source(timeline)->warnings), 1);
}
