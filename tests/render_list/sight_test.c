#include "engine/render_list/sight/sight.h"
#include "tests/support/harness.h"
#include "tests/support/test_frame.h"

#include <string.h>

#define CORRIDOR_SCENE                                                \
    "screen: {width: 256, height: 32}\nviewer: {eye: guard}\n"        \
    "icons: {dot: {size: [8, 8], fill: lime}}\natoms:\n"              \
    "- {id: guard, tile: [1, 1], icon: dot, kind: mob}\n"             \
    "- {id: wall, tile: [3, 1], icon: dot, opacity: 1, kind: turf}\n" \
    "- {id: thief, tile: [4, 1], icon: dot, kind: mob, overlays: [{id: bag, icon: dot}]}\n"

/* `tile_map` has rows of . (transparent), # (opaque), @ (the eye) and digits (luminosity). Returns
 * a copy with a space for each tile that is not visible. The view covers the entire map, so the eye
 * must be at its center. */
static char *compute_visible_tiles(const char *tile_map, bool is_dark)
{
    const int width = (int)strcspn(tile_map, "\n"), height = (int)strlen(tile_map) / (width + 1);
    struct settings settings = settings_make_default();
    settings.viewer.view[0] = width;
    settings.viewer.view[1] = height;
    settings.viewer.see_in_dark = 1;
    settings.map.is_dark = is_dark;
    struct arena *arena = arena_create();
    const struct sight_grid grid = sight_grid_create(arena, &settings, (struct point){width / 2, height / 2});
    char *visible = g_strdup(tile_map);
    for (int i = 0; tile_map[i]; i++) {
        struct sight_tile *tile = sight_grid_get_tile(&grid, (struct point){i % (width + 1), i / (width + 1)});
        if (tile_map[i] == '#')
            tile->blocker = 1;
        if (g_ascii_isdigit(tile_map[i]))
            tile->light = (uint8_t)g_ascii_digit_value(tile_map[i]);
    }
    sight_grid_compute_visibility(&grid);
    for (int i = 0; tile_map[i]; i++) {
        const struct point at = {i % (width + 1), i / (width + 1)};
        const enum tile_visibility visibility = sight_grid_get_visibility(&grid, at);
        if (tile_map[i] != '\n' && visibility != TILE_VISIBILITY_VISIBLE)
            visible[i] = ' ';
        if (visibility == TILE_VISIBILITY_BLOCKED) {
            const struct point obstacle = sight_grid_find_obstacle(&grid, at);
            CHECK(tile_map[obstacle.y * (width + 1) + obstacle.x] == '#');
            CHECK(obstacle.x != at.x || obstacle.y != at.y);
        }
    }
    arena_destroy(arena);
    return visible;
}

TEST(sight_includes_enclosing_walls_and_excludes_tiles_beyond)
{
    g_autofree char *visible = compute_visible_tiles(".......\n"
                                                     ".#####.\n"
                                                     ".#.@.#.\n"
                                                     ".#####.\n"
                                                     ".......\n",
                                                     false);
    CHECK_STRING_EQUAL(visible, "       \n"
                                " ##### \n"
                                " #.@.# \n"
                                " ##### \n"
                                "       \n");
}

TEST(opaque_tile_occludes_tiles_behind_it)
{
    g_autofree char *visible = compute_visible_tiles(".......\n"
                                                     ".......\n"
                                                     "..#....\n"
                                                     "...@#..\n"
                                                     ".......\n"
                                                     ".......\n"
                                                     ".......\n",
                                                     false);
    CHECK_STRING_EQUAL(visible, " ......\n"
                                ". .....\n"
                                "..#....\n"
                                "...@#  \n"
                                ".......\n"
                                ".......\n"
                                ".......\n");
}

TEST(light_radius_equals_luminosity)
{
    g_autofree char *visible = compute_visible_tiles("2.......1\n"
                                                     "....@....\n"
                                                     ".........\n",
                                                     true);
    CHECK_STRING_EQUAL(visible, "2.      1\n"
                                "..  @    \n"
                                "         \n");
    g_autofree char *walled = compute_visible_tiles(".......#.\n"
                                                    "....@..#4\n"
                                                    ".......#.\n",
                                                    true);
    CHECK_STRING_EQUAL(walled, "      .# \n"
                               "    @  # \n"
                               "      .# \n");
}

TEST(every_occluded_tile_reports_opaque_obstacle)
{
    enum { WIDTH = 12, HEIGHT = 9 };
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    char tile_map[(WIDTH + 1) * HEIGHT + 1] = {};
    for (int iteration = 0; iteration < 200; iteration++) {
        for (int i = 0; i < (WIDTH + 1) * HEIGHT; i++)
            tile_map[i] = ".#\n"[i % (WIDTH + 1) == WIDTH ? 2 : g_rand_int_range(random, 0, 5) == 0];
        g_free(compute_visible_tiles(tile_map, false));
    }
}

TEST(sight_flags_reveal_matching_atom_categories)
{
    static const char *const cases[][2] = {
        {"0", "guard wall"},
        {"SEE_OBJS", "guard wall"},
        {"SEE_MOBS", "guard wall thief bag"},
        {"SEE_THRU", "guard wall thief bag"},
        {"BLIND|SEE_THRU", ""},
        {"BLIND|SEE_SELF", "guard"},
        {"BLIND|SEE_TURFS", "wall"},
    };
    g_autoptr(timeline_type) timeline = test_scene_open(CORRIDOR_SCENE);
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "bag"), "hidden 0/0; out-of-sight by wall");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *edit = g_strconcat("viewer.sight=", cases[i][0], nullptr);
        test_timeline_apply_edit(timeline, edit);
        CHECK_STRING_EQUAL(test_frame_format_order(timeline), cases[i][1]);
    }
    test_timeline_apply_edit(timeline, "viewer.view=1");
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "");
}

TEST(sprite_overlapping_visible_tile_is_drawn_unless_tile_bound)
{
    g_autoptr(timeline_type) timeline = test_scene_open(CORRIDOR_SCENE);
    test_timeline_apply_edit(timeline, "thief.pixel_x=-1");
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "guard wall thief bag");
    test_timeline_apply_edit(timeline, "bag.appearance_flags=TILE_BOUND");
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "guard wall thief");
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "bag"), "hidden 0/0; out-of-sight by wall");
    test_timeline_apply_edit(timeline, "thief.pixel_x=0");
    test_timeline_apply_edit(timeline, "thief.transform=[2,0,0,0,1,0]");
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "guard wall thief");
    test_timeline_apply_edit(timeline, "thief.appearance_flags=TILE_BOUND");
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "guard wall");
}

TEST(hud_ignores_sight_and_eye_accepts_tile)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(CORRIDOR_SCENE "- {id: meter, screen_loc: '8,1', icon: dot, opacity: 1}\n");
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "guard wall meter");
    test_timeline_apply_edit(timeline, "viewer.eye=[3,1]");
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "guard wall thief bag meter");
    test_timeline_apply_edit(timeline, "viewer.eye=meter");
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "meter");
}

TEST(viewer_color_is_applied_last_and_once)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(TEST_SCENE_HEADER "viewer: {color: '#80808000'}\natoms:\n"
                                          "- {id: box, x: 0, y: 31, icon: red, overlays: [{id: lid, icon: dot}]}\n");
    CHECK_INT(test_frame_get_pixel(timeline, 0, 0), 0xff800000);
    CHECK_INT(test_frame_get_pixel(timeline, 0, 31), 0xff008000);
    test_timeline_apply_edit(timeline, "box.appearance_flags=KEEP_TOGETHER");
    CHECK_INT(test_frame_get_pixel(timeline, 0, 31), 0xff008000);
    test_timeline_apply_edit(timeline, "box.appearance_flags=NO_CLIENT_COLOR");
    CHECK_INT(test_frame_get_pixel(timeline, 0, 31), 0xff00ff00);
    test_timeline_apply_edit(timeline, "lid.appearance_flags=RESET_COLOR");
    test_timeline_apply_edit(timeline, "viewer.color=[0,0,0,0, 0,0,1,0, 0,0,0,0, 1,1,1,0]");
    CHECK_INT(test_frame_get_pixel(timeline, 0, 0), 0xffff0000);
    CHECK_INT(test_frame_get_pixel(timeline, 0, 31), 0xff0000ff);
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "lid"), "visible 64/64");
}
