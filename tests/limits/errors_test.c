/* Checks that the real program reports each limit of docs/limits.md as an error with a source
 * location, under memory and CPU time limits. */
#include "tests/limits/resource_limits.h"
#include "tests/support/test_png.h"

#include <string.h>
#include <unistd.h>

TEST(nesting_limit_applies_to_scenes_and_sessions)
{
    check_file_rejected("s.yaml", repeat_text("atoms: ", "[", 100000, ""), "^s.yaml:1:263: .*limit of 256");
    check_file_rejected("s.json", repeat_text("{\"atoms\": ", "[", 100000, ""), "^s.json:1:\\d+: .*of 256");
    check_file_rejected("s.jsonl", repeat_text("{}\n{\"atoms\": ", "[", 100000, "\n"), "^s.jsonl:2:.*of 256");
    check_file_rejected("s.yaml", repeat_text("atoms:\n", "- {id: a$, vis_contents: [a^]}\n", 300, "- id: a300"),
                        "^s.yaml:\\d+:\\d+: .*256");
    check_file_rejected("s.yaml", repeat_text("atoms:\n- &a0 {}\n", "- &a^ {overlays: [*a$]}\n", 300, ""),
                        "^s.yaml:129:21: .*limit of 256");
    check_file_rejected("s.yaml",
                        repeat_text(DOT_ICON "atoms:\n- {x: 0, y: 9, icon: d, render_target: '*t0'}\n",
                                    "- {x: 0, y: 9, render_target: '*t^', render_source: '*t$'}\n", 5000, ""),
                        "^s.yaml:\\d+:3: .*render sources nested too deeply .*256");
    check_file_rejected("s.yaml", repeat_text("atoms: [layer: '", "(", 100000, "']"), "^s.yaml:1:\\d+: .*deep");
}

TEST(nesting_limit_applies_to_projects_and_rounds)
{
    harness_write_file("m.dmm", ONE_TILE_MAP, -1);
    harness_write_file("p.dme", repeat_text("", "#define M$ M^\n", 300, "/obj/layer = M0\n"), -1);
    check_command_fails(400, "list m.dmm", "p.dme:301:\\d+: .*more than 256 deep");
    for (int i = 0; i < 300; i++) {
        g_autofree char *name = g_strdup_printf("%d.dm", i);
        g_autofree char *text = g_strdup_printf("#include \"%d.dm\"\n", i + 1);
        harness_write_file(name, text, -1);
    }
    harness_write_file("p.dme", "#include \"0.dm\"\n", -1);
    check_command_fails(400, "list m.dmm", "^255.dm:1:\\d+: includes nest more than 256 deep");
    check_file_rejected("r.demo", repeat_text("demo version 1\ninit 1 1 1\ns\n", "[$]={}(", 100000, "\n\n"),
                        "^r.demo:4:\\d+: .*deep");
}

TEST(exponential_input_is_rejected_before_expansion)
{
    check_file_rejected("s.yaml", repeat_text("atoms:\n- &a0 {}\n", "- &a^ {overlays: [*a$, *a$, *a$]}\n", 40, ""),
                        "^s.yaml:\\d+:\\d+: aliases expand to more than the limit of 10000000");
    check_file_rejected(
        "s.yaml",
        repeat_text("atoms:\n", "- {id: a$, vis_contents: [a^], overlays: [vis_contents: [a^]]}\n", 40, "- id: a40"),
        "^s.yaml:\\d+:\\d+: .*10000000");
    check_file_rejected("s.yaml",
                        repeat_text(DOT_ICON "atoms:\n- {x: 0, y: 9, icon: d, render_target: '*t0'}\n",
                                    "- {x: 0, y: 9, render_target: '*t^', appearance_flags: KEEP_TOGETHER, "
                                    "overlays: [render_source: '*t$', render_source: '*t$']}\n",
                                    40, "- {x: 0, y: 9, render_source: '*t40'}"),
                        "^s.yaml:\\d+:\\d+: .*draws too many sprites through render sources .*10000000");
    check_file_rejected("s.yaml", DOT_ICON "atoms: [{id: a, icon: d, screen_loc: '1,1 to 4000,4000'}]",
                        "^s.yaml:2:9: a makes the frame's sprite count too large .*10000000");
    harness_write_file("m.dmm", ONE_TILE_MAP, -1);
    harness_write_file("p.dme", repeat_text("", "#define M$ M^ M^\n", 60, "/obj/layer = M0\n"), -1);
    check_command_fails(400, "list m.dmm", "p.dme:61:\\d+: .*limit of 16 MiB");
}

TEST(total_macro_expansion_size_is_limited)
{
    g_autofree char *macros = g_strdup(repeat_text("", "#define M$ M^ M^\n", 17, ""));
    harness_write_file("m.dmm", ONE_TILE_MAP, -1);
    harness_write_file("p.dme", repeat_text(macros, "/obj/layer = M0\n", 1000, ""), -1);
    check_command_fails(400, "list m.dmm", "^p.dme:\\d+:14: .*the project's expansions .*256 MiB");
}

TEST(limits_apply_to_rules_and_baseline_files)
{
    harness_write_file("deep.yaml", repeat_text("ignore: ", "[", 100000, ""), -1);
    check_command_fails(400, "check tour --rules deep.yaml", "^deep.yaml:1:\\d+: .*limit of 256");
    harness_write_file("deep.json", repeat_text("{\"sources\": ", "[", 100000, ""), -1);
    check_command_fails(400, "check tour --baseline deep.json", "^deep.json:1:\\d+: .*limit of 256");
    REQUIRE(truncate(harness_write_file("long", "", 0), (off_t)1 << 31) == 0);
    check_command_fails(400, "check tour --rules long", "^long: .*limit of 256 MiB");
    check_command_fails(400, "check tour --write-baseline long", "^long: .*limit of 256 MiB");
}

TEST(xz_dictionary_over_memory_limit_is_rejected)
{
    /* The headers of a stream, and of a block with a dictionary of 2 GiB. */
    static const char prefix[] = "\xfd"
                                 "7zXZ\0\0\0\xff\x12\xd9\x41"
                                 "\x02\0\x21\x01\x26\0\0\0\xd5\xd7\xce\x53";
    harness_write_file("r.demo", prefix, sizeof prefix - 1);
    check_command_fails(400, "list r.demo", "^r.demo: byte \\d+: the xz data needs more than 1 GiB");
}

TEST(oversized_file_is_rejected_before_reading)
{
    static const char *const names[] = {"s.yaml", "s.json", "m.dmm", "p.dme", "r.demo", "a.dmi"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *arguments = g_strconcat("list ", names[i], nullptr);
        g_autofree char *pattern = g_strdup_printf("^%s: .*limit of (256 MiB|1024 MiB|1 GiB)", names[i]);
        const char *path = harness_write_file(names[i], "", 0);
        REQUIRE(truncate(path, (off_t)1 << 31) == 0);
        check_command_fails(400, arguments, pattern);
        unlink(path);
    }
}

TEST(session_line_length_is_limited)
{
    check_command_fails(1500, "list - </dev/zero", "^[^:]*:1:.*256 MiB");
}

TEST(oversized_map_is_rejected)
{
    static const char *const coordinates[] = {"1001,1,1", "1,1001,1", "1,1,101", "1000,1000,21"};
    for (size_t i = 0; i < G_N_ELEMENTS(coordinates); i++) {
        g_autofree char *map = g_strdup_printf("\"a\" = (/turf)\n(%s) = {\"a\"}\n", coordinates[i]);
        check_file_rejected("m.dmm", map, "^m.dmm:2:1: .*limit is 1000 x 1000 x 100, and 20 million");
    }
    g_autofree char *prefabs = g_strdup(repeat_text("\"a\" = (", "/obj,", 20000, "/turf)\n"));
    g_autofree char *prefix = g_strconcat(prefabs, "(1,1,1) = {\"\n", nullptr);
    check_file_rejected("m.dmm", repeat_text(prefix, "a", 1000, "\n\"}"), "m.dmm:1:\\d+: .*10 million sprites");
    check_file_rejected("r.demo", "demo version 1\ninit 1000 1000 21\n", "^r.demo:2:\\d+: .*too large");
}

TEST(side_map_overlapping_pairs_are_limited)
{
    check_file_rejected("s.yaml",
                        repeat_text("map: {format: side}\n" DOT_ICON "atoms:\n", "- {x: 0, y: 9, icon: d}\n", 5000, ""),
                        "^s.yaml:\\d+:3: .*count of overlapping pairs too large .*10000000");
}

TEST(oversized_icon_is_rejected)
{
    static const uint8_t header[13] = {[2] = 0x80, [3] = 1, [6] = 0x80, [8] = 1};
    g_autoptr(GByteArray) png = g_byte_array_append(g_byte_array_new(), (const guint8 *)"\x89PNG\r\n\x1a\n", 8);
    test_png_append_chunk(png, "IHDR", header, sizeof header);
    test_png_append_chunk(png, "IDAT", "", 0);
    harness_write_file("a.dmi", png->data, png->len);
    check_command_fails(400, "list a.dmi", "^a.dmi: .*32769x32768.*limit of 1073741824 pixels");
    check_file_rejected("s.yaml", "icons: {d: {size: [32769, 32768], fill: red}}",
                        "^s.yaml:1:12: an icon is limited to 1073741824 pixels");
    check_file_rejected("s.yaml", repeat_text("icons:\n", "  d$: {size: [8192, 8192], fill: red}\n", 40, ""),
                        "^s.yaml:18:8: all the inline icons together are limited to 1073741824 pixels");
    check_file_rejected("s.yaml", "picture: {shapes: [{rect: [0, 0, 40000, 40000], color: red}]}",
                        "^s.yaml:1:10: .*more than 67108864 pixels");
    check_file_rejected("s.yaml", "picture: {shapes: [{rect: [0, 0, 40, 16000000], priority: 1}]}",
                        "^s.yaml:1:10: .*a side is limited to 524288 pixels");
}

TEST(icon_cel_count_is_limited)
{
    test_png_write_dmi("a.dmi", 1, &(uint32_t){}, 1, "state = \"a\"\ndirs = 8\nframes = 131073\n");
    check_command_fails(400, "list a.dmi", "^a.dmi: .*1048576");
}

TEST(truncated_png_chunk_is_not_allocated)
{
    enum { END_OF_HEADER = 33 };
    g_autoptr(GByteArray) png = g_bytes_unref_to_array(test_png_encode(&(uint32_t){}, 1, 1, nullptr));
    g_byte_array_set_size(png, END_OF_HEADER);
    g_byte_array_append(png, (const guint8 *)"\x7f\0\0\0tEXt", 8);
    harness_write_file("a.dmi", png->data, png->len);
    check_command_fails(400, "list a.dmi", "^a.dmi: .*is corrupt: the file is truncated");
}

TEST(png_text_chunk_count_is_limited)
{
    enum { END_OF_HEADER = 33 };
    g_autoptr(GByteArray) png = g_bytes_unref_to_array(test_png_encode(&(uint32_t){}, 1, 1, "# BEGIN DMI\n"));
    g_autoptr(GByteArray) file = g_byte_array_append(g_byte_array_new(), png->data, END_OF_HEADER);
    for (int i = 0; i < 40; i++)
        test_png_append_chunk(file, "tEXt", "a\0b", 3);
    g_byte_array_append(file, png->data + END_OF_HEADER, png->len - END_OF_HEADER);
    harness_write_file("a.dmi", file->data, file->len);
    check_command_fails(400, "list a.dmi", "^a.dmi: .*the DMI metadata cannot be read");
}

TEST(recording_path_length_and_depth_are_limited)
{
    check_file_rejected("r.session",
                        repeat_text("{\"spritescope\": 1, \"recording\": 1, \"source\": \"s.yaml\"}\n{\"file\": \"",
                                    "a/", 60000, "b\"}\n"),
                        "^r.session:2:10: the path is longer than 4096 bytes");
    check_file_rejected("r.session",
                        repeat_text("{\"spritescope\": 1, \"recording\": 1, \"source\": \"s.yaml\"}\n{\"file\": \"",
                                    "../", 300, "b\"}\n"),
                        "^r.session:2:10: the path goes up more than 256 directories");
}

TEST(oversized_surfaces_are_rejected)
{
    check_file_rejected("s.yaml", DOT_ICON "atoms: [{x: 0, y: 9, icon: d, transform: [5000, 0, 0, 0, 5000, 0]}]",
                        "^s.yaml:2:9: .*too many pixels after its transform .*1073741824");
    check_file_rejected("s.yaml",
                        repeat_text(DOT_ICON "atoms:\n- {x: 0, y: 9, vis_contents: [a0]}\n",
                                    "- {id: a$, icon: d, appearance_flags: KEEP_TOGETHER, vis_contents: [a^], "
                                    "filters: [{type: blur, size: 256}]}\n",
                                    40, "- id: a40"),
                        "^s.yaml:\\d+:\\d+: .*needs too many surface pixels .*1073741824");
    check_file_rejected("s.yaml", "\nscreen: {width: 524288, height: 524288}",
                        "^s.yaml:2:\\d+: the screen is 524288 by 524288 pixels .*4294967296");
    harness_write_file("p.dme", "/world/icon_size = 512\n", -1);
    check_file_rejected("m.dmm", "\"a\" = (/turf)\n(200,200,1) = {\"a\"}\n",
                        "^m.dmm: the screen is 102400 by 102400 pixels .*--around");
}

TEST(total_maptext_pixels_and_particles_are_limited)
{
    check_file_rejected(
        "s.yaml",
        repeat_text("atoms:\n", "- {x: 0, y: 9, maptext: t$, maptext_width: 2048, maptext_height: 2048}\n", 300, ""),
        "^s.yaml:258:3: atom257 .*maptext and particle pixel count too large .*1073741824");
    check_file_rejected("s.yaml",
                        repeat_text("atoms:\n", "- {x: 0, y: 9, particles: {count: 10000, spawning: ^}}\n", 1100, ""),
                        "^s.yaml:1002:3: atom1001 .*particle count too large .*10000000");
}

TEST(maptext_and_particle_instances_share_one_cel)
{
    harness_write_file("s.yaml",
                       "atoms: [{id: a, screen_loc: '1,1 to 20,20', maptext: i, maptext_width: 2048, "
                       "maptext_height: 2048, particles: {width: 1, height: 1, count: 10000, "
                       "spawning: 1000}}]",
                       -1);
    const struct process_result result = run_with_memory_limit(400, "render s.yaml -o s.png --json");
    CHECK_INT(result.status, 0);
    CHECK_REGEX(result.out, "\"width\": 640"); /* the range adds a border */
}

TEST(allocation_failure_reports_error)
{
    harness_write_file("s.yaml", "picture: {shapes: [{rect: [0, 0, 8192, 8192], color: red}]}", -1);
    if (!is_sanitized())
        check_command_fails(250, "list s.yaml", "^spritescope: out of memory: failed to allocate \\d+ bytes\n$");
}

TEST(empty_scene_and_session_report_error)
{
    check_file_rejected("s.yaml", "", "^s.yaml:1:1: the scene is empty");
    check_file_rejected("s.yaml", "\xef\xbb\xbf# to do\r\n", "^s.yaml:1:1: the scene is empty");
    check_file_rejected("s.json", " \n", "^s.json:1:1: the scene is empty");
    check_file_rejected("s.session", "", "^s.session: the session is empty");
}
