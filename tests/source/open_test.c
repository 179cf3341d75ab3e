#include "engine/source/source.h"
#include "tests/support/harness.h"

static int get_frame_count(const char *path)
{
    struct source *source = source_open(path, &(struct source_options){}, nullptr);
    const int frame_count = source ? source->frame_count : 0;
    source_close(source);
    return frame_count;
}

static void check_open_error(const char *path, const char *pattern)
{
    g_autoptr(GError) error = nullptr;
    CHECK(!source_open(path, &(struct source_options){}, &error));
    REQUIRE(error);
    CHECK(g_str_has_prefix(error->message, path));
    CHECK_REGEX(error->message, pattern);
}

TEST(source_open_matches_extensions_case_insensitively)
{
    CHECK_INT(get_frame_count(harness_write_file("a.YAML", "frames: 3", -1)), 3);
    CHECK_INT(get_frame_count(harness_write_file("b é.yml",
                                                 "\xef\xbb\xbf"
                                                 "Frames: 4\r\n",
                                                 -1)),
              4);
    CHECK_INT(get_frame_count(harness_write_file("c.Json", "{\"frames\": 5}", -1)), 5);
}

TEST(source_open_parses_json_file_with_json_parser)
{
    CHECK_INT(get_frame_count(harness_write_file("a.json", "{\"atoms\": [{\"id\": \"\\ud83d\\ude00\"}]}", -1)), 600);
    check_open_error(harness_write_file("b.json", "{\n\"atoms\": [{\"layr\": 1}]}", -1), ":2:\\d+: .*layer");
}

TEST(source_open_error_names_path_and_reason)
{
    check_open_error(harness_get_temp_path("none.yaml"), "No such file");
    check_open_error(harness_write_file("a.txt", "", -1), "\\.yaml.*\\.dmm");
    check_open_error(harness_write_file("in.yaml/plain", "", -1), "does not have the extension of");
    check_open_error(harness_get_temp_path("in.yaml"), "is a directory");
}
