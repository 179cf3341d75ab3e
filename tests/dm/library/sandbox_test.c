/* The project is a subdirectory of the temporary directory, so that a file can be outside it. */
#include "engine/dm/library/files.h"
#include "tests/dm/fixture.h"

#include <unistd.h>

static struct dm_files *create_project(void)
{
    harness_write_file("outside/private.txt", "private", -1);
    harness_write_file("project-copy/private.txt", "private", -1);
    harness_write_file("project/Config/Game.txt", "disk", -1);
    return dm_files_create(nullptr, harness_get_temp_path("project"));
}

static void check_contents(GBytes *owned_contents, const char *expected)
{
    g_autoptr(GBytes) contents = owned_contents;
    CHECK_STRING_EQUAL(contents ? g_bytes_get_data(contents, nullptr) : "missing", expected);
}

static void check_names(char **owned_names, const char *expected)
{
    g_auto(GStrv) names = owned_names;
    g_autofree char *joined = g_strjoinv(" ", names);
    CHECK_STRING_EQUAL(joined, expected);
}

TEST(a_path_is_case_insensitive_and_may_have_backslashes)
{
    g_autoptr(dm_files_type) files = create_project();
    check_contents(dm_files_read(files, ".\\config\\x\\..\\GAME.txt"), "disk");
}

TEST(a_path_outside_the_project_is_a_missing_file)
{
    g_autoptr(dm_files_type) files = create_project();
    const char *const paths[] = {"../outside/private.txt", "Config\\..\\..\\outside\\private.txt",
                                 "../project-copy/private.txt", harness_get_temp_path("outside/private.txt")};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        check_contents(dm_files_read(files, paths[i]), "missing");
        check_contents(dm_files_read_resource(files, paths[i]), "missing");
        CHECK_INT(dm_files_get_kind(files, paths[i]), FILE_MISSING);
        CHECK(!dm_files_write(files, paths[i], "x", 1, false));
        CHECK(!dm_files_delete(files, paths[i]));
    }
    check_names(dm_files_list(files, "../"), "");
}

TEST(a_link_is_followed_only_within_the_project)
{
    g_autoptr(dm_files_type) files = create_project();
    REQUIRE(symlink("../outside", harness_get_temp_path("project/directory")) == 0);
    REQUIRE(symlink("../outside/private.txt", harness_get_temp_path("project/file.txt")) == 0);
    REQUIRE(symlink("Config/Game.txt", harness_get_temp_path("project/inside.txt")) == 0);
    dm_files_add_resource_directory(files, "directory");
    check_contents(dm_files_read(files, "inside.txt"), "disk");
    check_contents(dm_files_read(files, "FILE.txt"), "missing");
    check_contents(dm_files_read(files, "directory/private.txt"), "missing");
    check_contents(dm_files_read_resource(files, "private.txt"), "missing");
    check_names(dm_files_list(files, ""), "Config/ inside.txt");
    check_names(dm_files_list(files, "directory/"), "");
    dm_files_write(files, "file.txt", "new", 3, true);
    check_contents(dm_files_read(files, "file.txt"), "new");
}

TEST(writes_and_deletions_do_not_reach_the_disk)
{
    g_autoptr(dm_files_type) files = create_project();
    CHECK(dm_files_write(files, "config/game.txt", "+", 1, true));
    CHECK(dm_files_write(files, "data/New.txt", "new", 3, false));
    check_contents(dm_files_read(files, "Config/Game.txt"), "disk+");
    check_names(dm_files_list_written(files), "Config/Game.txt data/New.txt");
    CHECK(dm_files_delete(files, "config/"));
    check_contents(dm_files_read(files, "Config/Game.txt"), "missing");
    check_names(dm_files_list(files, "."), "data/");
    check_contents(vfs_load_file(nullptr, harness_get_temp_path("project/Config/Game.txt"), 100), "disk");
    CHECK(!g_file_test(harness_get_temp_path("project/data"), G_FILE_TEST_EXISTS));
}

TEST(a_resource_keeps_its_contents_after_a_write)
{
    g_autoptr(dm_files_type) files = create_project();
    g_autofree char *original = dm_files_add_resource(files, "config/game.txt");
    dm_files_write(files, "config/game.txt", "first", 5, false);
    g_autofree char *copy = dm_files_add_resource(files, "config/game.txt");
    dm_files_write(files, "config/game.txt", "second", 6, false);
    check_contents(dm_files_read_resource(files, original), "disk");
    check_contents(dm_files_read_resource(files, copy), "first");
}

TEST(file_procs_read_back_what_was_written)
{
    CHECK_DM_STATEMENTS("text2file(\"a\", \"data/a.txt\")\nfile(\"data/a.txt\") << 2\nfcopy(\"data/\", \"copy/\")\n"
                        "fdel(\"data/a.txt\")\n"
                        "world.log << json_encode(list(file2text(\"COPY/a.txt\"), flist(\"copy/\"), flist(\"co\"), "
                        "fexists(\"data/a.txt\")))",
                        "[\"a\\n2\\n\",[\"a.txt\"],[\"copy/\"],0]");
}

TEST(file2text_decodes_a_file_saved_on_windows)
{
    harness_write_file("bom.txt", "\ufeffé\r\nb", -1);
    harness_write_file("ansi.txt", "\xe9\r\nb", -1);
    CHECK_DM_STATEMENTS(
        "world.log << (file2text(\"bom.txt\") == \"é\\nb\")\nworld.log << (file2text(\"ansi.txt\") == \"é\\nb\")",
        "1\n1");
}

TEST(written_files_count_against_the_memory_limit)
{
    const char *source =
        "/proc/main()\n\tvar/text = num2text(0, 50000, 10)\n\tfor(var/i in 1 to 1000)\n\t\ttext2file(text, \"[i]\")\n";
    CHECK_REGEX(run_dm_with_options(source, (struct dm_vm_options){.max_memory = 8 << 20})->fatal_error, "memory");
}

TEST(shell_runs_nothing)
{
    g_autofree char *expression = g_strdup_printf("shell(\"touch %s\")", harness_get_temp_path("created"));
    CHECK_DM_VALUE(expression, "null");
    CHECK(!g_file_test(harness_get_temp_path("created"), G_FILE_TEST_EXISTS));
}

TEST(an_unknown_native_library_is_a_runtime_error)
{
    CHECK_DM_STATEMENTS("call_ext(\"game.so\", \"start\")()",
                        "error: the function \"start\" of the native library \"game.so\" is not implemented");
}

TEST(a_database_cannot_open_a_file_on_disk)
{
    const char *const queries[] = {"ATTACH ? AS other", "VACUUM INTO ?", "SELECT load_extension(?)"};
    for (size_t i = 0; i < G_N_ELEMENTS(queries); i++) {
        g_autofree char *statements = g_strdup_printf(
            "var/database/query/Q = new(\"%s\", \"%s\")\nQ.Execute(\"game.db\")\nworld.log << Q.ErrorMsg()", queries[i],
            harness_get_temp_path("other.db"));
        CHECK_REGEX(run_dm_statements("", statements), "^(not authorized|authorization denied)");
    }
    CHECK(!g_file_test(harness_get_temp_path("other.db"), G_FILE_TEST_EXISTS));
    CHECK(!g_file_test(harness_get_temp_path("game.db"), G_FILE_TEST_EXISTS));
}
