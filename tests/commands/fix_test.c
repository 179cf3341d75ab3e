#include "tests/commands/program.h"
#include "tests/support/test_png.h"

TEST(map_fix_uses_project_constants_and_is_valid_for_set_option)
{
    test_png_write_dmi("things.dmi", 32, (uint32_t[]){0xff0000ff}, 1, "state = \"\"\n");
    harness_write_file("game.dme",
                       "#define ABOVE_OBJ_LAYER 3.2\n#define HIGH_LAYER 3.4\n"
                       "/obj\n\ticon = 'things.dmi'\n/obj/pen\n\tlayer = 2.5\n/obj/table\n",
                       -1);
    harness_write_file("map.dmm", "\"a\" = (/obj/pen,/obj/table,/turf,/area)\n(1,1,1) = {\"\na\n\"}\n", -1);
    CHECK_REGEX(program_run("why map.dmm pen").out,
                "\nFix 1: /obj/pen@1,1,1.layer=ABOVE_OBJ_LAYER shows all of it, but hides "
                "/obj/table@1,1,1.\n");
    CHECK_REGEX(program_run("why map.dmm pen --set /obj/pen@1,1,1.layer=ABOVE_OBJ_LAYER").out, "is visible");
}

TEST(export_preserves_explanation_and_overwrites_only_with_force)
{
    program_write_room_scene();
    CHECK_INT(program_run("export room.yaml pen -o pen.yaml").status, 0);
    CHECK_REGEX(program_run("why pen.yaml pen").out, "^pen is hidden: table covers");
    CHECK_REGEX(program_run("export room.yaml pen -o pen.yaml").err, "already exists; --force");
    CHECK_INT(program_run("export room.yaml pen -o pen.yaml --force").status, 0);
    CHECK_REGEX(program_run("export room.yaml pen -o room.yaml --force").err, "not overwritten");
    CHECK_REGEX(program_run("export room.yaml pen").err, "needs a file");
}
