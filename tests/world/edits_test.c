#include "tests/world/world_fixture.h"

static const char *resolve_name(struct world_fixture *fixture, const char *text)
{
    struct appearance_path path;
    if (!world_find_sprite(&fixture->world, text, &path, &fixture->error))
        return world_fixture_pop_error(fixture);
    GString *name = g_string_new(nullptr);
    world_format_name(&fixture->world, &path, name);
    return world_fixture_store_string(fixture, name);
}

TEST(name_lookup_resolves_sprite_paths)
{
    static const char *const cases[][2] = {
        {"hero:overlay1", "hat"},
        {"hero:overlay1:overlay1:icon", "hat:overlay1:icon"},
        {"hero:overlay2", "hero:overlay2"},
        {"hero:image1:maptext", "atom2:maptext"},
        {"a.x=b:icon", "a.x=b:icon"},
        {"a.x=b:icon:icon", "a.x=b:icon:icon"},
        {"hero:overlay3", "'hero' has no overlay3; the range is overlay1 to overlay2"},
        {"hero:vis1", "'hero' has no vis_contents"},
        {"hero:icon:overlay1", "'hero:icon' is a single sprite, so nothing may follow it"},
        {"herp:icon", "no sprite is named 'herp'; did you mean 'hero'?"},
        {"pen", "'pen' matches 2 sprites: /obj/pen@1,2,1, /obj/pen@1,2,1~2"},
    };
    g_autoptr(world_fixture) fixture = world_fixture_create();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK_STRING_EQUAL(resolve_name(fixture, cases[i][0]), cases[i][1]);
}

static const char *add_edit(struct world_fixture *fixture, const char *text)
{
    return edits_add(fixture->edits, &fixture->world, text, &fixture->error) ? "" : world_fixture_pop_error(fixture);
}

static struct atom get_edited_atom(struct world_fixture *fixture, atom_id id)
{
    struct world edited = edits_apply(fixture->edits, &fixture->world);
    struct atom atom;
    REQUIRE(world_get_atom(&edited, id, &atom));
    edits_release(&edited);
    return atom;
}

TEST(edit_parser_splits_sprite_name_at_var)
{
    g_autoptr(world_fixture) fixture = world_fixture_create();
    CHECK_STRING_EQUAL(add_edit(fixture, "1.10.layer=1.5"), "");
    CHECK_STRING_EQUAL(add_edit(fixture, "/obj/pen@1,2,1.name=a.layer=b"), "");
    CHECK_STRING_EQUAL(add_edit(fixture, " hero:icon.Layer = 9 "), "");
    CHECK_STRING_EQUAL(add_edit(fixture, "map.alpha=7"), "");
    CHECK_FLOAT(get_edited_atom(fixture, NUMERIC_ID).appearance->layer, 1.5F);
    CHECK_STRING_EQUAL(get_edited_atom(fixture, PEN).appearance->name, "a.layer=b");
    CHECK_FLOAT(get_edited_atom(fixture, HERO).appearance->layer, 9);
    CHECK_INT(get_edited_atom(fixture, NAMED_MAP).appearance->alpha, 7);
    edits_truncate(fixture->edits, 2);
    CHECK(get_edited_atom(fixture, HERO).appearance == fixture->atoms[HERO].appearance);
}

TEST(invalid_edit_is_rejected)
{
    g_autoptr(world_fixture) fixture = world_fixture_create();
    CHECK_REGEX(add_edit(fixture, "hero=1"), "SPRITE.VAR=VALUE");
    CHECK_REGEX(add_edit(fixture, "hero.layr=1"), "did you mean 'layer'");
    CHECK_REGEX(add_edit(fixture, "screen.widht=1"), "did you mean 'width'");
    CHECK_REGEX(add_edit(fixture, "hat.x=1"), "a var of atoms");
    CHECK_REGEX(add_edit(fixture, "hero.alpha=300"), "from 0 to 255");
    CHECK_REGEX(add_edit(fixture, "hero.velocity=[1,"), "not valid YAML");
    CHECK_INT(edits_get_count(fixture->edits), 0);
}

static const char *format_hero_origin(struct world_fixture *fixture, const struct world *world, enum var var)
{
    const struct origin origin = world_get_origin(world, &(struct appearance_path){.atom = HERO}, var);
    GString *location = g_string_new(nullptr);
    origin_format_short(location, &origin);
    return world_fixture_store_string(fixture, location);
}

TEST(edit_is_origin_of_every_var_it_sets)
{
    g_autoptr(world_fixture) fixture = world_fixture_create();
    CHECK_STRING_EQUAL(add_edit(fixture, "hero.color=#ff000080"), "");
    CHECK_STRING_EQUAL(add_edit(fixture, "hero.tile=[2,1]"), "");
    CHECK_INT(get_edited_atom(fixture, HERO).appearance->alpha, 128);
    CHECK_INT(get_edited_atom(fixture, HERO).appearance->color->rgb, 0xffff0000);
    CHECK_INT(fixed_floor_to_int(get_edited_atom(fixture, HERO).x), 32);
    CHECK_INT(fixed_floor_to_int(get_edited_atom(fixture, HERO).y), 255);
    struct world edited = edits_apply(fixture->edits, &fixture->world);
    CHECK_STRING_EQUAL(format_hero_origin(fixture, &edited, VAR_ALPHA), "--set");
    CHECK_STRING_EQUAL(format_hero_origin(fixture, &edited, VAR_Y), "--set");
    CHECK_STRING_EQUAL(format_hero_origin(fixture, &edited, VAR_LAYER), "t.yaml:1");
    CHECK_STRING_EQUAL(format_hero_origin(fixture, &edited, VAR_PLANE), "default");
    edits_release(&edited);
}

TEST(edit_tracks_overlay_across_index_change)
{
    g_autoptr(world_fixture) fixture = world_fixture_create();
    CHECK_STRING_EQUAL(add_edit(fixture, "hat.alpha=1"), "");
    CHECK_INT(get_edited_atom(fixture, HERO).appearance->overlays->items[0]->alpha, 1);
    const struct debug_info **debug_info = &fixture->atoms[HERO].debug_info;
    const struct debug_info *swapped[] = {nullptr, debug_info_get_child(*debug_info, CHILD_OVERLAYS, 0)};
    *debug_info = debug_info_set_children(fixture->world.vars.pool, *debug_info, CHILD_OVERLAYS, swapped, 2);
    const struct appearance_list *overlays = get_edited_atom(fixture, HERO).appearance->overlays;
    CHECK_INT(overlays->items[0]->alpha, 255);
    CHECK_INT(overlays->items[1]->alpha, 1);
    CHECK_INT(overlays->total_count, 3);
    CHECK_INT(overlays->depth, 2);
}

TEST(root_query_includes_edited_roots_in_order)
{
    g_autoptr(world_fixture) fixture = world_fixture_create();
    fixture->world.traits.has_spatial_index = true;
    CHECK_STRING_EQUAL(add_edit(fixture, "/obj/pen@1,2,1.layer=1"), "");
    CHECK_STRING_EQUAL(add_edit(fixture, "1.10.x=1"), "");
    CHECK_STRING_EQUAL(add_edit(fixture, "hero.x=1"), "");
    CHECK_STRING_EQUAL(add_edit(fixture, "hero:image1.layer=1"), "");
    struct world edited = edits_apply(fixture->edits, &fixture->world);
    g_autoptr(GArray) roots = g_array_new(false, false, sizeof(atom_id));
    world_query_roots(&edited, (struct rect){}, roots);
    edits_release(&edited);
    const atom_id expected[] = {HERO, NUMERIC_ID, PEN, DUPLICATE_PEN};
    REQUIRE(roots->len == G_N_ELEMENTS(expected));
    for (guint i = 0; i < roots->len; i++)
        CHECK_INT(g_array_index(roots, atom_id, i), expected[i]);
}
