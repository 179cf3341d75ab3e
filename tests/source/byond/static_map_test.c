#include "tests/source/byond/map_fixture.h"

#include "engine/explain/explanation.h"
#include "engine/render_list/sprite_lookup.h"
#include "tests/support/test_png.h"

static const char code[] = "/obj/item/layer = OBJ_LAYER\n/obj/item/pen/name = \"Biro\"\n"
                           "/obj/item/pen/red\n/obj/item/pencil\n/obj/safe\n/area/room\n";
static const char two_levels[] = "\"a\" = (/turf,/area/room)\n"
                                 "\"b\" = (/obj/item/pen,/obj/item/pen{dir = 4},/obj/item/pen/red)\n"
                                 "\"c\" = (/obj/item/pencil,/turf)\n"
                                 "\"d\" = (/obj/safe,/obj/item/pencil,\n/obj/item/pen{dir = 4})\n"
                                 "(1,1,1) = {\"\nabc\naaa\n\"}\n(1,1,2) = {\"\naaa\ndaa\n\"}\n";

TEST(atom_id_round_trips_through_name_lookup)
{
    g_autoptr(timeline_type) timeline = test_map_open(code, two_levels, nullptr);
    const struct source *source = timeline_get_source(timeline);
    struct atom atom;
    atom_id id = 0;
    for (; world_get_atom(&source->world, id, &atom); id++) {
        g_autoptr(GString) name = g_string_new(nullptr);
        world_format_name(&source->world, &(struct appearance_path){.atom = id}, name);
        CHECK_INT(test_timeline_find_sprite(timeline, name->str).atom, id);
    }
    CHECK_INT(id, 12 * 2 + 7);
}

TEST(abbreviated_id_matches_all_candidates)
{
    g_autoptr(timeline_type) timeline = test_map_open(code, two_levels, nullptr);
    static const char pens[] = "/obj/item/pen@2,2,1 /obj/item/pen@2,2,1~2 /obj/item/pen/red@2,2,1";
    CHECK_STRING_EQUAL(test_map_find_ids(timeline, "pen"), pens);
    CHECK_STRING_EQUAL(test_map_find_ids(timeline, "item/pen@2,2"), pens);
    CHECK_STRING_EQUAL(test_map_find_ids(timeline, "biro"), pens);
    CHECK_STRING_EQUAL(test_map_find_ids(timeline, "/obj/item/pen"), "/obj/item/pen@2,2,1 /obj/item/pen@2,2,1~2");
    CHECK_STRING_EQUAL(test_map_find_ids(timeline, "pen@2,2~2"), "/obj/item/pen@2,2,1~2");
    CHECK_STRING_EQUAL(test_map_find_ids(timeline, "/obj/item@3,2"), "/obj/item/pencil@3,2,1");
    CHECK_STRING_EQUAL(test_map_find_ids(timeline, "@1,1"), "/turf@1,1,1");
    CHECK_STRING_EQUAL(test_map_find_ids(timeline, "@2,1,2"), "/turf@2,1,2");
    CHECK_STRING_EQUAL(test_map_find_ids(timeline, "room@1,1"), "/area/room@1,1,1");
    CHECK_STRING_EQUAL(test_map_find_ids(timeline, "pencil"), "/obj/item/pencil@3,2,1");
    CHECK_STRING_EQUAL(test_map_find_ids(timeline, "safe"), "/obj/safe@1,1,2");
}

TEST(unmatched_name_returns_suggestion)
{
    g_autoptr(timeline_type) timeline = test_map_open(code, two_levels, nullptr);
    CHECK_STRING_EQUAL(test_map_find_ids(timeline, "pensil"), "?pencil");
    CHECK_STRING_EQUAL(test_map_find_ids(timeline, "/obj/itme/pencil"), "?/obj/item/pencil");
    CHECK_STRING_EQUAL(test_map_find_ids(timeline, "pen@3,2"), "?/obj/item/pencil@3,2,1");
    CHECK_STRING_EQUAL(test_map_find_ids(timeline, "/obj/item/pen@2,2,1~3"), "?/obj/item/pen@2,2,1");
    CHECK_STRING_EQUAL(test_map_find_ids(timeline, "wheelbarrow@3,2"), "?");
    CHECK_STRING_EQUAL(test_map_find_ids(timeline, "pencil@2,1"), "?/obj/item/pencil@3,2,1");
    CHECK_STRING_EQUAL(test_map_find_ids(timeline, "@9,9"), "?");
    CHECK_STRING_EQUAL(test_map_find_ids(timeline, "@1,1,3"), "?");
    CHECK_STRING_EQUAL(test_map_find_ids(timeline, "wheelbarrow"), "?");
}

static int score_pens([[maybe_unused]] const void *context, const char *type, const struct appearance *appearance)
{
    return appearance->dir == DIR_EAST ? 2 : g_str_has_prefix(type, "/obj/item/pen");
}

static void check_search_results(const struct world *world, const char *location, const char *expected)
{
    g_autoptr(GArray) atoms = g_array_new(false, false, sizeof(atom_id));
    g_autoptr(GString) ids = g_string_new(nullptr);
    world->ops->search_atoms(world, score_pens, nullptr, location, atoms);
    for (guint i = 0; i < atoms->len; i++)
        world_format_name(world, &(struct appearance_path){.atom = g_array_index(atoms, atom_id, i)},
                          g_string_append(ids, i ? " " : ""));
    CHECK_STRING_EQUAL(ids->str, expected);
}

TEST(map_search_returns_best_scores_and_applies_edits)
{
    g_autoptr(timeline_type) timeline = test_map_open(code, two_levels, nullptr);
    const struct source *source = timeline_get_source(timeline);
    check_search_results(&source->world, "", "/obj/item/pen@2,2,1~2");
    check_search_results(&source->world, "@3", "/obj/item/pencil@3,2,1");
    check_search_results(&source->world, "@1", "");
    REQUIRE(edits_add(source->edits, &source->world, "pencil.dir=EAST", nullptr));
    struct world edited = edits_apply(source->edits, &source->world);
    check_search_results(&edited, "", "/obj/item/pen@2,2,1~2 /obj/item/pencil@3,2,1");
    edits_release(&edited);
}

TEST(map_search_represents_area_by_its_middle_tile)
{
    g_autoptr(timeline_type) timeline =
        test_map_open("/area/hall/dir = EAST\n", "\"a\" = (/turf,/area/hall)\n(1,1,1) = {\"\naaa\n\"}\n", nullptr);
    check_search_results(timeline_get_world(timeline), "", "/area/hall@2,1,1");
}

TEST(only_selected_level_is_placed)
{
    g_autoptr(timeline_type) timeline = test_map_open(code, two_levels, &(struct source_options){.view.level = 2});
    const struct source *source = timeline_get_source(timeline);
    CHECK_INT(source->level, 2);
    CHECK_INT(source->level_count, 2);
    CHECK(source->world.traits.has_spatial_index);
    CHECK(source->world.traits.is_uninitialized);
    CHECK_INT(test_timeline_get_atom(timeline, "safe").status, ATOM_STATUS_PLACED);
    CHECK_INT(test_timeline_get_atom(timeline, "red").status, ATOM_STATUS_OTHER_LEVEL);
    CHECK_INT(test_timeline_get_atom(timeline, "room@1,2").status, ATOM_STATUS_NO_LOCATION);
    CHECK_STRING_EQUAL(test_map_find_ids(timeline, "pencil"), "/obj/item/pencil@1,1,2");
    CHECK_STRING_EQUAL(test_map_get_open_error(two_levels, &(struct source_options){.view.level = 3}),
                       "m.dmm: there is no level 3: the map has 2");
}

TEST(around_option_crops_screen)
{
    struct source_options options = {.view.around.is_set = true, .view.around.tile = {3, 2}};
    g_autoptr(timeline_type) timeline = test_map_open(code, two_levels, &options);
    CHECK_STRING_EQUAL(test_map_query_all_roots(timeline), "/turf@3,2,1 /obj/item/pencil@3,2,1");
    options.view.around.radius = 1;
    timeline_destroy(timeline);
    timeline = test_map_open(code, two_levels, &options);
    const struct source *source = timeline_get_source(timeline);
    CHECK(rect_equal(settings_get_screen_box(&source->world.settings), rect_from_size(0, 0, 64, 64)));
    CHECK_STRING_EQUAL(test_map_query_roots(timeline, rect_from_size(0, 32, 32, 32)), "/turf@2,1,1");
    options.view.around.tile.x = 4;
    CHECK_STRING_EQUAL(test_map_get_open_error(two_levels, &options), "m.dmm: there is no tile 4,2: the map is 3 x 2");
}

TEST(query_includes_maptext_and_filter_bounds)
{
    g_autoptr(timeline_type) timeline =
        test_map_open("/obj/sign\n\tmaptext = \"far\"\n\tmaptext_x = 64\n"
                      "/obj/glow\n\tfilters = filter(type=\"blur\", size=20)\n",
                      "\"a\" = (/obj/sign,/obj/glow,/turf)\n\"b\" = (/turf)\n(1,1,1) = {\"abb\"}", nullptr);
    CHECK_REGEX(test_map_query_roots(timeline, rect_from_size(64, 0, 32, 32)), "/obj/sign@1,1,1 /obj/glow@1,1,1");
}

TEST(origins_distinguish_map_from_type_overrides)
{
    g_autoptr(timeline_type) timeline = test_map_open(code, two_levels, nullptr);
    const struct origin layer = test_timeline_get_origin(timeline, "red", VAR_LAYER);
    CHECK_INT(layer.kind, ORIGIN_TYPE);
    CHECK_STRING_EQUAL(layer.location.file, "game.dme");
    CHECK_STRING_EQUAL(layer.detail, "/obj/item");
    CHECK_STRING_EQUAL(layer.constant, "OBJ_LAYER");
    CHECK(!test_timeline_get_origin(timeline, "red", VAR_NAME).constant);
    CHECK_INT(test_timeline_get_origin(timeline, "red", VAR_DIR).kind, ORIGIN_DEFAULT);
    CHECK_INT(test_timeline_get_origin(timeline, "red", VAR_NONE).location.line, 2);

    const struct origin dir = test_timeline_get_origin(timeline, "pen@1,1,2", VAR_DIR);
    CHECK_INT(dir.kind, ORIGIN_FILE);
    CHECK_STRING_EQUAL(dir.location.file, "maps/m.dmm");
    CHECK_INT(dir.location.line, 5);
    CHECK_INT(dir.location.column, 21);
    CHECK(test_timeline_get_atom(timeline, "pen@1,1,2").appearance ==
          test_timeline_get_atom(timeline, "pen@2,2~2").appearance);
}

TEST(step_vars_offset_atom_and_bound_vars_set_size)
{
    g_autoptr(timeline_type) timeline =
        test_map_open_tile("/obj/a{bound_width = 64; bound_x = 8; icon_w = 1}", "/obj/a{step_x = 4; step_y = 6}");
    const struct atom atom = test_timeline_get_atom(timeline, "a");
    CHECK_INT(atom.x, fixed_from_int(3));
    CHECK_INT(atom.y, fixed_from_int(31 - 6));
    CHECK_INT(atom.bounds[0], 64);
}

TEST(missing_type_warns_once)
{
    g_autoptr(timeline_type) timeline = test_map_open_tile(code, "/obj/item/gone,/obj/item/gone{dir = 1},/obj/safe");
    CHECK_REGEX(test_timeline_get_warnings(timeline), "^maps/m.dmm:1:8: warning: .*no type /obj/item/gone.*$");
    CHECK_REGEX(test_map_query_all_roots(timeline), "gone@1,1,1~2 /obj/safe@1,1,1$");
}

TEST(nearest_project_is_used_unless_specified)
{
    const char *map = harness_write_file("a/b/m.dmm", "\"a\" = (/obj/x)\n(1,1,1) = {\"a\"}", -1);
    const char *other_project = harness_write_file("elsewhere/far.dme", "/obj/x/layer = 5", -1);
    g_autoptr(timeline_type) timeline = test_timeline_open(map, nullptr);
    CHECK_REGEX(test_timeline_get_warnings(timeline), "^m.dmm: warning: no .dme file .*$");

    harness_write_file("top.dme", "/obj/x/layer = 6", -1);
    harness_write_file("a/Game.DME", "/obj/x/layer = 7", -1);
    harness_write_file("a/Game.test.dme", "/obj/x/layer = 8", -1);
    timeline_destroy(timeline);
    timeline = test_timeline_open(map, nullptr);
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "x", VAR_LAYER), "7");
    CHECK_REGEX(test_timeline_get_warnings(timeline), "Game.DME, one of 2");

    timeline_destroy(timeline);
    timeline = test_timeline_open(map, &(struct source_options){.map.project = other_project});
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "x", VAR_LAYER), "5");
    CHECK_STRING_EQUAL(test_timeline_get_origin(timeline, "x", VAR_NONE).location.file, "../a/b/m.dmm");

    g_autoptr(GError) error = nullptr;
    CHECK(!map_open(map, &(struct source_options){.map.project = harness_get_temp_path("gone.dme")}, &error));
    CHECK_REGEX(error->message, "gone.dme");
}

static struct timeline *open_map_with_oversized_atoms(void)
{
    const uint32_t white = 0xffffffff;
    test_png_write_dmi("small.dmi", 32, &white, 1, "state = \"\"\n");
    test_png_write_dmi("big.dmi", 96, &white, 1, "state = \"\"\n");
    return test_map_open("/obj/icon = 'small.dmi'\n/obj/big{icon = 'big.dmi'; color = \"#f008\"}\n"
                         "/obj/far{pixel_x = -100.5; pixel_z = -70; step_x = 7; color = \"#0f08\"}\n"
                         "/obj/turned{transform = matrix(2, 1, 30, -1, 1, 40); color = \"#00f8\"}\n",
                         "\"a\" = ()\n\"b\" = (/obj/big)\n\"f\" = (/obj/far)\n\"t\" = (/obj/turned)\n"
                         "(1,1,1) = {\"\naaaaaaaf\naaaaaaaa\naaaaaaaa\naaataaaa\naaaaaaaa\nbaaaaaaa\n\"}",
                         nullptr);
}

TEST(query_accounts_for_icon_size_and_offsets)
{
    g_autoptr(timeline_type) timeline = open_map_with_oversized_atoms();
    CHECK_STRING_EQUAL(test_map_query_roots(timeline, rect_from_size(64, 127, 1, 1)), "/turf@3,3,1 /obj/big@1,1,1");
    CHECK_STRING_EQUAL(test_map_query_roots(timeline, rect_from_size(96, 160, 32, 32)), "/turf@4,1,1");
    CHECK_REGEX(test_map_query_roots(timeline, rect_from_size(140, 90, 1, 1)), "^/obj/far@8,6,1 ");
    CHECK_STRING_EQUAL(test_map_query_roots(timeline, rect_from_size(-500, 0, 100, 100)), "");
}

static struct surface paint_area(const struct world *world, struct rect area)
{
    struct composed_frame *composed = composed_frame_create(world, area, nullptr);
    REQUIRE(composed);
    struct surface surface = surface_create(area);
    composed_frame_paint(composed, SCREEN_VISUAL, &surface);
    composed_frame_unref(composed);
    return surface;
}

TEST(single_pixel_render_matches_full_level)
{
    g_autoptr(timeline_type) timeline = open_map_with_oversized_atoms();
    const struct world *world = timeline_get_world(timeline);
    struct surface full_image = paint_area(world, settings_get_screen_box(&world->settings));
    int nonzero_count = 0;
    int mismatch_count = 0;
    for (int y = 0; y < full_image.box.y1; y++) {
        for (int x = y % 3; x < full_image.box.x1; x += 3) {
            struct surface single_pixel = paint_area(world, rect_from_size(x, y, 1, 1));
            nonzero_count += *single_pixel.pixels != 0;
            mismatch_count += *single_pixel.pixels != *surface_get_pixel(&full_image, x, y);
            surface_destroy(&single_pixel);
        }
    }
    surface_destroy(&full_image);
    CHECK(nonzero_count > 96 * 96 / 3);
    CHECK_INT(mismatch_count, 0);
}

TEST(main_cause_under_many_occluders_does_not_depend_on_area_in_view)
{
    g_autoptr(GString) map = g_string_new("\"a\" = (/obj)\n\"b\" = (/obj/safe");
    for (int i = 0; i < 200; i++)
        g_string_append_printf(map, ",/obj{pixel_x = %d; pixel_y = %d}", 1 + i * 7 % 23, i % 19);
    g_string_append(map, ")\n(1,1,1) = {\"\naaaaaa\naaaaaa\nbaaaaa\n\"}\n");
    test_png_write_dmi("box.dmi", 32, &(uint32_t){0xffffffff}, 1, "state = \"\"\n");
    g_autoptr(timeline_type) timeline = test_map_open("/obj/icon = 'box.dmi'\n/obj/safe\n", map->str, nullptr);
    const struct world *world = timeline_get_world(timeline);
    const struct appearance_path path = test_timeline_find_sprite(timeline, "/obj/safe@1,1,1");
    struct explanation *explanation = explanation_create(world, &path, nullptr);
    REQUIRE(explanation->causes->len > 48);
    const struct cause *expected = &g_array_index(explanation->causes, struct cause, 0);
    for (int width = 8; width <= 200; width += 32) {
        struct composed_frame *composed =
            composed_frame_create(world, (struct rect){0, 96 - width, width, 96}, nullptr);
        const struct cause actual =
            composed_frame_get_main_cause(composed, render_list_find_sprite(composed->list, &path, 0));
        REQUIRE(actual.cause_sprite != NO_SPRITE);
        CHECK_INT(composed->list->sprites[actual.cause_sprite].atom,
                  explanation->composed->list->sprites[expected->cause_sprite].atom);
        CHECK_INT(actual.pixel_count, expected->pixel_count);
        composed_frame_unref(composed);
    }
    explanation_destroy(explanation);
}
