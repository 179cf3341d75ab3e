#include "tests/commands/program.h"

#include <string.h>

static void write_scene(void)
{
    harness_write_file("yard.yaml",
                       "viewer: {eye: guard, view: 4}\n"
                       "icons: {dot: {size: [8, 8], fill: lime}}\n"
                       "atoms:\n"
                       "- {id: guard, tile: [1, 1], icon: dot}\n"
                       "- {id: wall, tile: [2, 1], icon: dot, opacity: 1}\n"
                       "- {id: thief, tile: [3, 1], icon: dot}\n"
                       "- {id: cat, tile: [1, 4], icon: dot}\n"
                       "- {id: bird, tile: [1, 6], icon: dot}\n",
                       -1);
}

TEST(why_distinguishes_out_of_sight_reasons)
{
    static const char *const cases[][2] = {
        {"thief", "(?s)behind wall.*tile 3,1.*eye on 1,1 \\(yard.yaml:1\\).*yard.yaml:5.*open"},
        {"bird", "(?s)beyond the view.*view 4 \\(yard.yaml:1\\)"},
        {"cat --set map.dark=true", "(?s)in the dark.*see_in_dark 2"},
        {"cat --set map.dark=true --set viewer.see_in_dark=4", "cat is visible"},
        {"cat --set map.dark=true --set bird.luminosity=3", "cat is visible"},
        {"cat --set viewer.sight=BLIND", "(?s)blind.*sight BLIND"},
        {"thief --eye 3,3", "thief is visible"},
        {"thief --eye 1,1", "eye on 1,1 \\(--eye\\)"},
        {"thief --set viewer.eye=[1,1]", "eye on 1,1 \\(--set\\)"},
        {"bird --eye 1,-28", "viewer.view=34 "},
    };
    write_scene();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *arguments = g_strconcat("why yard.yaml ", cases[i][0], nullptr);
        CHECK_REGEX(program_run(arguments).out, cases[i][1]);
    }
    CHECK_REGEX(program_run("list yard.yaml --set viewer.eye=gaurd").err, "eye was not found.*guard");
    CHECK(!strstr(program_run("why yard.yaml bird --eye 1,-29").out, "viewer.view="));
    CHECK_REGEX(program_run("list yard.yaml --eye 3").err, "--eye takes a tile");
}

TEST(opaque_turf_outside_cropped_screen_blocks_sight)
{
    harness_write_file("hall.dme",
                       "/turf/wall\n\topacity = 1\n\tpixel_y = 999\n/obj/coin\n\ticon = 'coin.png'\n/turf/floor\n", -1);
    harness_write_file("hall.dmm",
                       "\"a\" = (/turf/floor,/area)\n\"b\" = (/turf/wall,/area)\n"
                       "\"c\" = (/obj/coin,/turf/floor,/area)\n\n(1,1,1) = {\"\nabaac\n\"}\n",
                       -1);
    const char *output = program_run("why hall.dmm coin --around 5,1,0 --eye 1,1").out;
    CHECK_REGEX(output, "behind /turf/wall@2,1,1");
    CHECK(!g_regex_match_simple("ignored", output, 0, 0));
    CHECK_REGEX(program_run("why hall.dmm coin").out, "judged as seen from its own tile");
    CHECK_REGEX(program_run("why hall.dmm coin --eye 6,1").err, "no tile 6,1: the map is 5 x 1");
}
