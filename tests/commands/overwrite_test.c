/* What the commands that write files may replace, and what they put into them. */
#include "tests/commands/program.h"
#include "tests/support/test_png.h"

#include <string.h>
#include <unistd.h>

static const uint32_t RED[] = {0xffff0000};

static GBytes *read_scratch_file(const char *name)
{
    char *contents = nullptr;
    gsize size = 0;
    REQUIRE(g_file_get_contents(harness_get_temp_path(name), &contents, &size, nullptr));
    return g_bytes_new_take(contents, size);
}

static void check_file_survives(const char *command, const char *name, const char *message_pattern)
{
    g_autoptr(GBytes) before = read_scratch_file(name);
    g_autofree char *arguments = g_strconcat(command, " -o ", name, nullptr);
    const struct process_result outcome = program_run(arguments);
    CHECK_INT(outcome.status, 2);
    CHECK_REGEX(outcome.err, message_pattern);
    g_autoptr(GBytes) after = read_scratch_file(name);
    CHECK(g_bytes_equal(before, after));
}

TEST(no_command_replaces_file_of_another_format)
{
    static const char *const commands[] = {"render tour", "export tour cat --force"};
    static const char *const names[] = {"main.c", "notes.txt", "Makefile", "art.dmi", "link.png"};
    harness_write_file("main.c", "int main;\n", -1);
    harness_write_file("notes.txt", "# notes\n", -1);
    harness_write_file("Makefile", "all:\n", -1);
    test_png_write_dmi("art.dmi", 1, RED, 1, "state = \"\"\n");
    REQUIRE(symlink("notes.txt", harness_get_temp_path("link.png")) == 0);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        for (size_t k = 0; k < G_N_ELEMENTS(names); k++)
            check_file_survives(commands[i], names[k], "not overwritten|another format");
}

TEST(render_preserves_dmi_icon_under_any_name)
{
    test_png_write_dmi("icon.PNG", 1, RED, 1, "state = \"\"\n");
    test_png_write("plain.DMI", RED, 1, 1, nullptr);
    REQUIRE(symlink("plain.DMI", harness_get_temp_path("link.png")) == 0);
    check_file_survives("render tour", "icon.PNG", "is a DMI icon");
    check_file_survives("render tour", "plain.DMI", "is a DMI icon");
    check_file_survives("render tour", "link.png", "is a DMI icon");
}

TEST(render_replaces_png_file_or_empty_file)
{
    test_png_write("shot.png", RED, 1, 1, nullptr);
    harness_write_file("tmp.X7aq", "", 0);
    CHECK_INT(program_run("render tour -o shot.png").status, 0);
    CHECK_INT(program_run("render tour -o tmp.X7aq").status, 0);
    CHECK_INT(program_run("render tour -o tmp.X7aq").status, 0);
    CHECK_INT(program_run("render tour -o /dev/stdout > redirected.png").status, 0);
}

TEST(render_preserves_art_that_project_names_but_map_does_not_use)
{
    static const char *const names[] = {"art/unused.png", "art/title.png", "other.png"};
    harness_write_file("game.dme",
                       "#define FILE_DIR art\n#include \"m.dmm\"\n#include \"other.dmm\"\n"
                       "/obj/unused // it's on no map\n\ticon = 'art\\\\Unused.PNG'\n"
                       "/proc/show_title()\n\treturn 'title.png'\n",
                       -1);
    harness_write_file("m.dmm", "\"a\" = (/turf,/area)\n(1,1,1) = {\"a\"}\n", -1);
    harness_write_file("other.dmm", "\"a\" = (/turf{icon = 'other.png'},/area)\n(1,1,1) = {\"a\"}\n", -1);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        test_png_write(names[i], RED, 1, 1, nullptr);
        check_file_survives("render m.dmm", names[i], "an image that the project references");
    }
    test_png_write("shots/title.png", RED, 1, 1, nullptr);
    CHECK_INT(program_run("render m.dmm -o shots/title.png").status, 0);
}

TEST(render_preserves_art_of_later_frame_and_of_background)
{
    test_png_write("later.png", RED, 1, 1, nullptr);
    test_png_write("back.png", RED, 1, 1, nullptr);
    harness_write_file("s.yaml",
                       "picture: {visual: back.png}\natoms: [{id: a, x: 0, y: 0}]\n"
                       "events: [{frame: 9, set: {a: {icon: Later.png}}}]\n",
                       -1);
    harness_write_file("f.jsonl",
                       "{\"spritescope\": 1}\n{\"frame\": 0, \"atoms\": []}\n"
                       "{\"frame\": 9, \"atoms\": [{\"id\": \"a\", \"icon\": \"later.png\"}]}\n",
                       -1);
    check_file_survives("render s.yaml", "later.png", "not overwritten");
    check_file_survives("render s.yaml", "back.png", "not overwritten");
    check_file_survives("render f.jsonl", "later.png", "not overwritten");
}

TEST(range_with_one_rejected_file_writes_nothing)
{
    test_png_write_dmi("shot-2.png", 1, RED, 1, "state = \"\"\n");
    CHECK_INT(program_run("render tour -o shot-%d.png --to 2").status, 2);
    CHECK(!g_file_test(harness_get_temp_path("shot-0.png"), G_FILE_TEST_EXISTS));
}

TEST(export_preserves_scene_that_is_not_export)
{
    program_write_room_scene();
    check_file_survives("export tour cat --force", "room.yaml", "not an earlier export");
}

TEST(export_contains_no_absolute_path)
{
    const char *first = test_png_write("private dir/art.png", RED, 1, 1, nullptr);
    const char *second = test_png_write("private/art.png", (uint32_t[]){0x800000ff}, 1, 1, nullptr);
    g_autofree char *scene =
        g_strdup_printf("atoms:\n"
                        "  - {id: pen, x: 0, y: 0, icon: '%s', origin: '/private dir/src/pen.c:12'}\n"
                        "  - {id: lid, x: 0, y: 0, icon: '%s', origin: 'spawn at C:\\private\\lid.cs:3',\n"
                        "     filters: [{type: alpha, icon: '%s'}], overlays: [{icon: /private/missing.png}]}\n"
                        "  - {id: cup, x: 0, y: 0, icon: '%s', origin: /obj/cup}\n",
                        first, second, first, second);
    g_autofree char *arguments =
        g_strdup_printf("export '%s' pen -o out.yaml", harness_write_file("private/s.yaml", scene, -1));
    CHECK_INT(program_run(arguments).status, 0);
    g_autoptr(GBytes) contents = read_scratch_file("out.yaml");
    const char *text = g_bytes_get_data(contents, nullptr);
    CHECK_STRING_EQUAL(strstr(text, "private") ? text : "", "");
    CHECK_REGEX(text, "# pen.c:12\n");
    CHECK_REGEX(text, "# spawn at lid.cs:3\n");
    CHECK_REGEX(text, "# /obj/cup\n");
    CHECK_REGEX(text, "external-2/art.png");
}
