#include "tests/commands/program.h"
#include "tests/support/test_png.h"

#include <glib/gstdio.h>

#define GIT "git -c user.name=test -c user.email=test@example.invalid "
#define ISOLATE_GIT "export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1; "

enum { RED = 0xffff0000, BLUE = 0xff0000ff, MAGENTA = 0xffff00c8 };

static void write_file_in(const char *directory, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(directory, name, nullptr);
    g_autofree char *parent = g_path_get_dirname(harness_get_temp_path(path));
    g_mkdir_with_parents(parent, 0700);
    harness_write_file(path, text, -1);
}

static void write_art(const char *directory, uint32_t sign_color)
{
    g_autofree char *path = g_build_filename(directory, "art.dmi", nullptr);
    test_png_write_dmi(path, 32, (uint32_t[]){BLUE, sign_color}, 2, "state = \"\"\nstate = \"sign\"\n");
}

static void write_code(const char *directory, const char *sign_layer)
{
    g_autofree char *code = g_strdup_printf("#define SIGN_LAYER %s\n/obj/icon = 'art.dmi'\n/obj/button/var/access = 1\n"
                                            "/obj/sign\n\tlayer = SIGN_LAYER\n\ticon_state = \"sign\"\n"
                                            "/obj/sign/small\n/area/hall\n",
                                            sign_layer);
    write_file_in(directory, "game.dme", code);
}

/* Writes a map of one row of 12 tiles, with `first_atoms` on the first and `last_atoms` on the last. */
static void write_map(const char *directory, const char *name, const char *first_atoms, const char *last_atoms)
{
    g_autofree char *text =
        g_strdup_printf("\"a\" = (%s)\n\"b\" = (%s)\n\"c\" = (/turf,/area)\n(1,1,1) = {\"\naccccccccccb\n\"}\n",
                        first_atoms, last_atoms);
    write_file_in(directory, name, text);
}

static void write_project(const char *directory)
{
    write_code(directory, "3.4");
    write_art(directory, RED);
    write_map(directory, "maps/one.dmm", "/obj/button,/obj/sign", "");
    write_map(directory, "maps/two.dmm", "/obj/button,/obj/sign/small", "/obj/button");
}

static void commit_project(void)
{
    write_project("game");
    REQUIRE(
        program_run_with_prefix(ISOLATE_GIT GIT "init -q . && " GIT "add . && " GIT "commit -qm first &&", "--version")
            .status == 0);
}

static uint32_t read_pixel(const char *name, int x, int y)
{
    int width = 0, height = 0;
    g_autofree uint32_t *pixels = test_png_read(harness_get_temp_path(name), &width, &height);
    REQUIRE(pixels);
    REQUIRE(x < width);
    REQUIRE(y < height);
    return pixels[y * width + x];
}

TEST(diff_reports_vars_that_are_not_drawn)
{
    write_project(".");
    write_map(".", "a.dmm", "/obj/button{note = \"x\"}", "/turf,/area");
    write_map(".", "b.dmm", "/obj/button{\n\taccess = list(2, 3)\n\t}", "/turf,/area/hall");
    CHECK_STRING_EQUAL(
        program_run("diff a.dmm b.dmm").out,
        "/area: 1 removed\n  a.dmm:2: removed @12,1,1\n/area/hall: 1 added\n  b.dmm:4: added @12,1,1\n"
        "/obj/button: 1 changed\n"
        "  b.dmm:2: changed @1,1,1: access from 1 to list(2, 3); note from \"x\" to default\n3 changes.\n");
}

TEST(diff_matches_atoms_of_one_type_by_their_vars)
{
    write_project(".");
    write_map(".", "a.dmm", "/obj/button{access = 5},/obj/button{access = 6; pixel_x = 0}", "");
    write_map(".", "b.dmm", "/obj/button{pixel_x=0;access=6}", "");
    CHECK_REGEX(program_run("diff a.dmm b.dmm").out,
                "^/obj/button: 1 removed\n  a.dmm:1: removed @1,1,1: access = 5\n[^ ]");
}

TEST(map_outside_project_borrows_other_project)
{
    write_project("game");
    write_map("outside", "old.dmm", "/obj/button", "");
    CHECK_REGEX(program_run("diff outside/old.dmm game/maps/one.dmm").out,
                "button@1,1,1 was visible, and is now hidden");
    const struct process_result result = program_run("diff game/maps/one.dmm outside/old.dmm");
    CHECK_REGEX(result.out, "button@1,1,1 was hidden.* now visible");
    CHECK_STRING_EQUAL(result.err, "");
}

TEST(diff_writes_pictures_of_each_changed_region)
{
    write_project(".");
    write_map(".", "a.dmm", "/obj/button", "/obj/sign");
    write_map(".", "b.dmm", "/obj/button,/obj/sign", "");
    CHECK_REGEX(program_run("diff a.dmm b.dmm -o out").out,
                "\nPictures of tiles 1,1 to 3,1: out/001-b-before.png out/001-b-after.png out/001-b-difference.png\n"
                "Pictures of tiles 10,1 to 12,1: out/002-b-before.png ");
    CHECK_INT(read_pixel("out/001-b-before.png", 0, 0), BLUE);
    CHECK_INT(read_pixel("out/001-b-after.png", 0, 0), RED);
    CHECK_INT(read_pixel("out/001-b-difference.png", 31, 31), MAGENTA);
    CHECK_INT(read_pixel("out/001-b-difference.png", 32, 31), 0xff000000);
    CHECK_REGEX(program_run("diff a.dmm b.dmm -o out --json").out,
                "\"tiles\": \\[10, 1, 12, 1\\], \"before\": \"out/002");
}

TEST(pictures_align_maps_of_different_heights)
{
    write_project(".");
    harness_write_file("a.dmm", "\"a\" = (/obj/button)\n(1,1,1) = {\"\na\n\"}\n", -1);
    harness_write_file("b.dmm", "\"a\" = (/obj/button)\n\"b\" = (/obj/sign)\n(1,1,1) = {\"\nb\na\n\"}\n", -1);
    CHECK_INT(program_run("diff a.dmm b.dmm -o out").status, 1);
    CHECK_INT(read_pixel("out/001-b-before.png", 0, 32), BLUE);
    CHECK_INT(read_pixel("out/001-b-difference.png", 0, 0), MAGENTA);
    CHECK(read_pixel("out/001-b-difference.png", 0, 32) != MAGENTA);
}

TEST(diff_writes_pictures_of_two_frames)
{
    harness_write_file("a.yaml",
                       "screen: {width: 8, height: 8}\natoms: [{x: 0, y: 0, velocity: [1, 0], icon: {size: [1, 1], "
                       "fill: '#ff0000'}}]\n",
                       -1);
    CHECK_REGEX(program_run("diff a.yaml -o out").out, "^Pictures of pixels 0,0 to 7,7: ");
    CHECK_INT(read_pixel("out/001-a-before.png", 0, 0), RED);
    CHECK_INT(read_pixel("out/001-a-after.png", 1, 0), RED);
}

TEST(diff_compares_every_map_of_two_projects)
{
    write_project("old");
    write_project("new");
    CHECK_STRING_EQUAL(program_run("diff old/game.dme new/game.dme").out, "No changes in 2 maps.\n");
    CHECK_STRING_EQUAL(program_run("diff old new/").out, "No changes in 2 maps.\n");
    CHECK_REGEX(program_run("diff old new --level 1").err, "^maps/one.dmm: .*only this one was compared");
    write_map("new", "maps/two.dmm", "/obj/button,/obj/sign/small", "/obj/button{dir = 4}");
    write_map("new", "added.dmm", "/obj/button", "");
    write_map("old", "removed.dmm", "/obj/button", "");
    const struct process_result result = program_run("diff old/game.dme new/game.dme");
    CHECK_INT(result.status, 1);
    CHECK_REGEX(result.out, "^== new/added.dmm was added\n== new/maps/two.dmm\n/obj/button: 1 changed\n.*\n"
                            "== old/removed.dmm was removed\n3 changes in 3 of 4 maps.\n$");
}

TEST(changed_macro_is_reported_once_for_all_maps)
{
    write_project("old");
    write_project("new");
    write_code("new", "2.9");
    CHECK_REGEX(program_run("diff old/game.dme new/game.dme").out,
                "^== Changes from the code and the icons\n/obj/sign: 2 changed\n"
                "  new/game.dme:1: changed new/maps/one.dmm @1,1,1 and 1 more in 2 maps: layer from 3.4 to 2.9\n"
                "/obj/sign@1,1,1 was visible.*\n  .*\n  It is in new/maps/one.dmm.\n"
                "  The same for 1 more in 2 maps: 1 /obj/sign/small.\n4 changes in 2 of 2 maps.\n$");
}

TEST(changed_icon_is_reported_only_for_its_state)
{
    write_project("old");
    write_project("new");
    write_art("new", 0xff00ff00);
    CHECK_REGEX(program_run("diff old/game.dme new/game.dme --map one").out,
                "^/obj/sign: 1 changed\n  new/art.dmi: changed @1,1,1: the pixels of the state \"sign\"\n1 change.\n$");
}

TEST(unreadable_map_fails_but_others_are_compared)
{
    write_project("old");
    write_project("new");
    write_file_in("new", "maps/one.dmm", "<<<<<<< HEAD\n");
    write_map("new", "maps/two.dmm", "/obj/button,/obj/sign/small", "");
    const struct process_result result = program_run("diff old/game.dme new/game.dme");
    CHECK_INT(result.status, 2);
    CHECK_REGEX(result.err, "one.dmm:1:1: .*merge conflict");
    CHECK_REGEX(result.out, "/obj/button: 1 removed(?s).*; 1 could not be compared");
}

TEST(revision_supplies_earlier_maps_code_and_icons)
{
    commit_project();
    CHECK_STRING_EQUAL(program_run("diff game/game.dme --revision HEAD").out, "No changes in 2 maps.\n");
    write_code("game", "3.5");
    write_art("game", 0xff00ff00);
    write_map("game", "maps/one.dmm", "/obj/sign", "");
    write_map("game", "untracked.dmm", "/obj/button", "");
    g_unlink(harness_get_temp_path("game/maps/two.dmm"));
    const char *out = program_run("diff game/game.dme --revision HEAD").out;
    CHECK_REGEX(out, "\n  HEAD:game/maps/one.dmm:1: removed @1,1,1\n");
    CHECK_REGEX(out, "== game/maps/two.dmm was removed\n== game/untracked.dmm was added\n");
    CHECK_REGEX(out, "layer from 3.4 to 3.5");
    CHECK_REGEX(out, "game/art.dmi: changed");
    CHECK_REGEX(program_run_with_prefix("cd game/maps &&", "diff one.dmm --revision HEAD").out,
                "HEAD:one.dmm:1: removed");
}

TEST(revision_leaves_repository_unchanged)
{
    commit_project();
    /* A new modification time makes the index entry stale, which `git diff` would refresh. */
    const struct process_result result =
        program_run_with_prefix("touch -d 2001-01-01 game/game.dme && cp -a .git saved.git &&",
                                "diff game/game.dme --revision HEAD && diff -r .git saved.git");
    CHECK_INT(result.status, 0);
}

TEST(unknown_revision_is_an_error)
{
    commit_project();
    const struct process_result result = program_run("diff game/game.dme --revision=--help");
    CHECK_INT(result.status, 2);
    CHECK_REGEX(result.err, "--revision --help: git: there is no such revision");
}

static void write_indirect_project(const char *directory, const char *base_layer, const char *offset)
{
    g_autofree char *code = g_strdup_printf("#define OFFSET %s\n/datum/style/var/depth = %s\n/obj/icon = 'art.dmi'\n"
                                            "/obj/sign/layer = /datum/style::depth\n/obj/sign/small\n",
                                            offset, base_layer);
    write_file_in(directory, "game.dme", code);
    write_art(directory, RED);
    write_map(directory, "member.dmm", "/obj/sign/small", "");
    write_map(directory, "macro.dmm", "/obj{pixel_x = OFFSET}", "");
}

TEST(unedited_map_is_compared_if_code_affects_it_indirectly)
{
    write_indirect_project("old", "3", "1");
    write_indirect_project("new", "4", "1");
    CHECK_REGEX(program_run("diff old/game.dme new/game.dme").out, "member.dmm @1,1,1: layer from 3 to 4\n1 change in");
    write_indirect_project("new", "3", "2");
    CHECK_REGEX(program_run("diff old/game.dme new/game.dme").out,
                "macro.dmm:1: changed @1,1,1: pixel_x from 1 to 2\n1 change in");
}
