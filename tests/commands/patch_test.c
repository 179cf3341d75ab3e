#include "tests/commands/program.h"
#include "tests/support/test_png.h"

#define HEADER "#define SIGN_LAYER 3.4\n/obj/icon = 'art.dmi'\n/obj/sign/layer = SIGN_LAYER\n"
#define GRID "(1,1,1) = {\"\na\n\"}\n"
#define CLASSIC_MAP(pen) "\"a\" = (" pen ",/obj/sign,/turf,/area)\n" GRID
#define TGM_MAP(pen) "\"a\" = (\r\n" pen ",\r\n/obj/sign,\r\n/turf,\r\n/area)\r\n\r\n(1,1,1) = {\"\r\na\r\n\"}\r\n"

static const char *code_path, *map_path;

static void write_project(const char *code, const char *map)
{
    test_png_write_dmi("art.dmi", 32, (uint32_t[]){0xff0000ff}, 1, "state = \"\"\n");
    code_path = harness_write_file("game.dme", code, -1);
    map_path = harness_write_file("my map.dmm", map, -1);
}

/* Applies the patch with git, and checks that the file at `path` then has the `expected` text and the pen is visible.
 */
static void check_patch(const char *target, const char *path, const char *expected)
{
    g_autofree char *git = g_find_program_in_path("git");
    g_autofree char *command =
        g_strdup_printf("why 'my map.dmm' pen --patch %s | %s", target, git ? "git apply" : "patch --binary -p1");
    CHECK_INT(program_run(command).status, 0);
    g_autofree char *actual = nullptr;
    REQUIRE(g_file_get_contents(path, &actual, nullptr, nullptr));
    CHECK_STRING_EQUAL(actual, expected);
    CHECK_REGEX(program_run("why 'my map.dmm' pen").out, "is visible");
}

static void check_map_patch(const char *map, const char *expected)
{
    write_project(HEADER "/obj/pen\n", map);
    check_patch("map", map_path, expected);
}

static void check_code_patch(const char *code, const char *expected)
{
    write_project(code, CLASSIC_MAP("/obj/pen"));
    check_patch("code", code_path, expected);
}

TEST(patch_sets_var_in_classic_map)
{
    check_map_patch(CLASSIC_MAP("/obj/pen"), CLASSIC_MAP("/obj/pen{layer = 3.41}"));
    check_map_patch(CLASSIC_MAP("/obj/pen{dir = 4}"), CLASSIC_MAP("/obj/pen{dir = 4; layer = 3.41}"));
    check_map_patch("\xef\xbb\xbf" CLASSIC_MAP("/obj/pen{name = \"\xe9; layer = }\"; layer = 2}"),
                    "\xef\xbb\xbf" CLASSIC_MAP("/obj/pen{name = \"\xe9; layer = }\"; layer = 3.41}"));
}

TEST(patch_sets_var_in_tgm_map_with_crlf)
{
    check_map_patch(TGM_MAP("/obj/pen"), TGM_MAP("/obj/pen{\r\n\tlayer = 3.41\r\n\t}"));
    check_map_patch(TGM_MAP("/obj/pen{\r\n\tdir = 4;\r\n\tname = \"a\"\r\n\t}"),
                    TGM_MAP("/obj/pen{\r\n\tdir = 4;\r\n\tlayer = 3.41;\r\n\tname = \"a\"\r\n\t}"));
}

TEST(patch_replaces_value_in_code)
{
    check_code_patch(HEADER "/obj/pen\n\tlayer = max(1,\n\t\t2) // low\n",
                     HEADER "/obj/pen\n\tlayer = SIGN_LAYER + 0.01 // low\n");
}

TEST(patch_adds_var_to_type)
{
    check_code_patch(HEADER "/obj/pen\n  name = \"pen\"",
                     HEADER "/obj/pen\n  name = \"pen\"\n  layer = SIGN_LAYER + 0.01");
    check_code_patch(HEADER "/obj/pen/name = \"pen\"\n",
                     HEADER "/obj/pen/name = \"pen\"\n/obj/pen/layer = SIGN_LAYER + 0.01\n");
    check_code_patch(HEADER "#define PEN /obj/pen{layer = 2}\nPEN\n",
                     HEADER "#define PEN /obj/pen{layer = 2}\nPEN\n\n/obj/pen\n\tlayer = SIGN_LAYER + 0.01\n");
}

TEST(patch_uses_literal_before_macro_is_defined)
{
    check_code_patch("/obj/pen\r\n\tname = \"pen\"\r\n" HEADER,
                     "/obj/pen\r\n\tname = \"pen\"\r\n\tlayer = 3.41\r\n" HEADER);
}

TEST(code_patch_changes_map_that_overrides_var)
{
    write_project(HEADER "/obj/pen\n", CLASSIC_MAP("/obj/pen{layer = 2}"));
    check_patch("code", map_path, CLASSIC_MAP("/obj/pen{layer = 3.41}"));
}

TEST(patch_requires_map_and_fix)
{
    write_project(HEADER "/obj/pen\n", CLASSIC_MAP("/obj/pen"));
    CHECK_REGEX(program_run("why 'my map.dmm' sign --patch map").err, "finds 0 fixes for sign");
    CHECK_REGEX(program_run("why 'my map.dmm' pen --fix 2").err, "--fix requires --patch");
    CHECK_REGEX(program_run("why tour cat --patch map").err, "only a .dmm map");
}
