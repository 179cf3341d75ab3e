/* Tests which files an untrusted input can make the program read, and which files a failed write
 * leaves on disk. */
#include "engine/base/vfs.h"
#include "tests/commands/program.h"
#include "tests/support/test_png.h"

#include <sys/stat.h>

#define TIMEOUT_PREFIX "timeout 60"

static const char *list_temp_directory(void)
{
    g_auto(GStrv) names = vfs_list_directory(nullptr, harness_get_temp_path(""));
    g_autofree char *joined = g_strjoinv(" ", names);
    return g_intern_string(joined);
}

TEST(icon_path_requires_image_extension)
{
    test_png_write("private.txt", &(uint32_t){0xffff0000}, 1, 1, nullptr);
    harness_write_file("s.session", "{\"atoms\": [{\"x\": 0, \"y\": 0, \"icon\": \"private.txt\"}]}", -1);
    harness_write_file("r.demo", "demo version 1\ninit 1 1 1\n{\"private.txt\"}\n\n\n", -1);
    CHECK_REGEX(program_run("list s.session").err, "'private.txt' has no .dmi, .png, .bmp, .gif or .jpg extension");
    CHECK_REGEX(program_run("list r.demo").err, "'private.txt' has no .dmi, .png, .bmp, .gif or .jpg extension");
    CHECK_REGEX(program_run("record s.session -o r.session --frames 1 && \"$0\" list r.session "
                            "2>&1 && ! grep base64 r.session && echo withheld")
                    .out,
                "(?s)has no .dmi, .png, .bmp, .gif or .jpg extension.*withheld");
}

TEST(recording_cannot_read_host_files)
{
    program_write_room_scene();
    g_autofree char *recording =
        g_strdup_printf("{\"spritescope\": 1, \"recording\": 1, \"source\": \"../room.yaml\"}\n"
                        "{\"link\": \"room.yaml\", \"from\": \".\", \"to\": \"%s\"}\n"
                        "{\"frame\": 0, \"digest\": \"\", \"parts\": \"\"}\n",
                        harness_get_temp_path("room.yaml"));
    harness_write_file("r.session", recording, -1);
    const struct process_result result = program_run("list r.session");
    CHECK_INT(result.status, 2);
    CHECK_REGEX(result.err, "room.yaml: cannot be opened");
}

TEST(recording_does_not_extract_embedded_files)
{
    harness_write_file("r.session",
                       "{\"spritescope\": 1, \"recording\": 1, \"source\": \"../s.yaml\"}\n"
                       "{\"file\": \"../s.yaml\", \"text\": \"frames: 1\"}\n"
                       "{\"file\": \"../../planted\", \"text\": \"x\"}\n"
                       "{\"frame\": 0, \"digest\": \"\", \"parts\": \"\"}\n",
                       -1);
    CHECK_INT(program_run("list r.session").status, 0);
    CHECK_INT(program_run("replay r.session --verify").status, 1);
    CHECK_STRING_EQUAL(list_temp_directory(), "marker r.session");
}

TEST(referenced_fifo_does_not_block)
{
    static const char *const pipes[] = {"a.png", "a.dm", "game/VOL.0", "maps/p.dme", "maps/.spritescope.yaml"};
    static const char *const cases[][3] = {
        {"s.yaml", "atoms: [{x: 0, y: 0, icon: a.png}]", "'a.png' was not found"},
        {"s.yaml", "picture: {visual: a.png}", "a.png"},
        {"s.yaml", "picture: {agi: {game: game, number: 1}}", "VOL.0: is not a regular file"},
        {"p.dme", "#include \"a.dm\"\n#include \"maps/m.dmm\"", "\"a.dm\" was not found"},
        {"maps/m.dmm", "\"a\" = (/turf)\n(1,1,1) = {\"a\"}", "\"a.dm\" was not found"},
    };
    harness_write_file("game/PICDIR", "", 0);
    harness_write_file("maps/m.dmm", cases[4][1], -1);
    for (size_t i = 0; i < G_N_ELEMENTS(pipes); i++)
        REQUIRE(mkfifo(harness_get_temp_path(pipes[i]), 0600) == 0);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *arguments = g_strconcat("check ", cases[i][0], nullptr);
        harness_write_file(cases[i][0], cases[i][1], -1);
        CHECK_REGEX(program_run_with_prefix(TIMEOUT_PREFIX, arguments).err, cases[i][2]);
    }
}

static bool has_unnamed_files(void)
{
    return g_file_test("/proc/self/fd", G_FILE_TEST_IS_DIR);
}

TEST(interrupted_write_preserves_file_and_leaves_no_temp_file)
{
    static const char *const cases[][2] = {
        {"render room.yaml -o old", "\x89PNG\r\n"},
        {"export room.yaml pen -o old --force", "# pen is hidden (0 of 1 pixels show), as in frame 0 of its source.\n"},
        {"check room.yaml --write-baseline old", "{\"spritescope-baseline\": 1, \"sources\": {}}"},
    };
    program_write_room_scene();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *path = harness_write_file("old", cases[i][1], -1);
        const struct process_result result = program_run_with_prefix("ulimit -f 0; exec", cases[i][0]);
        CHECK_INT(result.status, 2);
        CHECK_REGEX(result.err, "old: cannot be written: ");
        g_autofree char *text = nullptr;
        REQUIRE(g_file_get_contents(path, &text, nullptr, nullptr));
        CHECK_STRING_EQUAL(text, cases[i][1]);
        if (has_unnamed_files())
            CHECK_STRING_EQUAL(list_temp_directory(), "marker old room.yaml");
    }
}
