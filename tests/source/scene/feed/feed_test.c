#include "engine/base/document/async_reader.h"
#include "tests/source/scene/feed/session_fixture.h"

#include <fcntl.h>
#include <lzma.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define ATOM_A "{'id': 'a', 'x': 1, 'y': 2, 'icon': 'red'}"
#define ATOM_B "{'id': 'b', 'x': 1, 'y': 2, 'icon': 'red', 'origin': 'main.lua:8'}"

static const char FEED[] = SESSION_START "{'frame': 0, 'atoms': [" ATOM_A ", " ATOM_B "]}\n"
                                         "{'frame': 1, 'set': {'a': {'x': 5}}}\n"
                                         "\r\n"
                                         "{'frame': 2, 'atoms': [" ATOM_B ", " ATOM_A "]}\r\n"
                                         "{'frame': 4, 'atoms': [" ATOM_B "]}\n"
                                         "{'frame': 5, 'atoms': [" ATOM_A "]}";

TEST(full_frame_replaces_all_atoms_in_listed_order)
{
    static const char *const orders[] = {"a b", "a b", "b a", "b a", "b", "a"};
    g_autoptr(timeline_type) timeline = test_timeline_open(test_session_write_file("f.jsonl", FEED), nullptr);
    CHECK_INT(timeline_get_frame_count(timeline), 6);
    for (int frame = 5; frame >= 0; frame--) {
        test_timeline_seek(timeline, frame);
        CHECK_STRING_EQUAL(test_frame_format_order(timeline), orders[frame]);
    }
    CHECK_STRING_EQUAL(test_timeline_get_warnings(timeline), "");
}

TEST(lines_before_header_are_skipped_and_counted)
{
    g_autofree char *text = g_strconcat("pygame 2.6.1 (SDL 2.28.4)\r\n\n[INFO] {loading}\n", FEED, nullptr);
    g_autoptr(timeline_type) timeline = test_timeline_open(test_session_write_file("f.jsonl", text), nullptr);
    CHECK_INT(timeline_get_frame_count(timeline), 6);
    CHECK_STRING_EQUAL(test_session_format_origin(timeline, "a", VAR_Y), "f.jsonl:5, at frame 0");
}

TEST(origin_is_last_line_that_set_var)
{
    g_autoptr(timeline_type) timeline = test_timeline_open(test_session_write_file("f.jsonl", FEED), nullptr);
    test_timeline_seek(timeline, 1);
    CHECK_STRING_EQUAL(test_session_format_origin(timeline, "a", VAR_X), "f.jsonl:3, at frame 1");
    CHECK_STRING_EQUAL(test_session_format_origin(timeline, "a", VAR_Y), "f.jsonl:2, at frame 0");
    CHECK_STRING_EQUAL(test_session_format_origin(timeline, "b", VAR_X), "main.lua:8");
    test_timeline_seek(timeline, 4);
    CHECK_STRING_EQUAL(test_session_format_origin(timeline, "a", VAR_ICON), "f.jsonl:5, at frame 2");
    CHECK_STRING_EQUAL(test_session_format_origin(timeline, "a", VAR_NONE), "f.jsonl:6, at frame 4");
}

#define ATOM_WITH_CHILDREN                                                                       \
    "{'id': 'a', 'x': 0, 'y': 0, 'icon': 'blink', 'overlays': [{'id': 'hat'}], 'vis_contents': " \
    "[{}]}"

TEST(redeclared_atom_keeps_animation_and_children)
{
    g_autoptr(timeline_type) timeline = test_timeline_open(
        test_session_write_file("f.jsonl", SESSION_START "{'frame': 0, 'atoms': [" ATOM_WITH_CHILDREN "]}\n"
                                                         "{'frame': 1, 'atoms': [" ATOM_WITH_CHILDREN "]}\n"
                                                         "{'frame': 2, 'atoms': [" ATOM_A "]}\n"),
        nullptr);
    const atom_id content = test_timeline_find_sprite(timeline, "a:vis1").atom;
    CHECK_INT(test_frame_get_pixel(timeline, 0, 0), 0xffff0000);
    test_timeline_seek(timeline, 1);
    CHECK_INT(test_frame_get_pixel(timeline, 0, 0), 0xff0000ff);
    CHECK_INT(test_timeline_find_sprite(timeline, "a:vis1").atom, content);
    CHECK_INT(test_timeline_find_sprite(timeline, "hat").depth, 1);
    test_timeline_seek(timeline, 2);
    CHECK_REGEX(test_frame_format_explanation(timeline, "hat"), "absent");
}

TEST(invalid_line_error_reports_location)
{
    static const char *const cases[][2] = {
        {"", "the session is empty"},
        {"banner\nmore\n", ":1:\\d+: not valid JSON"},
        {"{'frame': 0}\n", ":1:1: the first line of a session is a scene"},
        {"{}\n{'frame': 3}\n{'frame': 2}\n", ":3:11: frame 2 comes after frame 3"},
        {"{}\n{'atoms': []}\n", ":2:1: .* needs a \"frame\""},
        {"{}\n{'frame': 0,\n{'frame': 1}\n", ":2:\\d+: not valid JSON"},
        {"{}\n{'frame': 0, 'atoms': ['a']}\n", ":2:24: .*not an atom of the previous frame"},
        {"{}\n[]\n", ":2:1: each line"},
        {"{}\n{'frame': 0, 'atoms': [" ATOM_A "," ATOM_A "]}\n", ":2:\\d+: the id \"a\" is repeated"},
        {"{}\n{'frame': 0, 'set': {'who': {}}}\n", ":2:22: unknown id"},
        {"{}\n{'frame': 0, 'atoms': [{'id': 'a', 'vis_contents': ['a']}]}\n", "has a cycle"},
        {"{'spritescope': 1, 'recording': 3}\n", "needs a newer spritescope"},
        {"\xff\xfe{\n", "UTF-16"},
        {"\x1f\x8bnonsense", "gzip data is corrupt"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = nullptr;
        REQUIRE(!timeline_open(test_session_write_file("f.jsonl", cases[i][0]), &(struct source_options){}, &error));
        CHECK_REGEX(error->message, cases[i][1]);
    }
}

TEST(gzip_and_xz_feeds_open_and_report_truncation)
{
    g_autofree char *text = g_strdelimit(g_strdup(FEED), "'", '"');
    uint8_t compressed[sizeof FEED];
    size_t size = 0;
    gzFile file = gzopen(harness_write_file("f.jsonl.gz", "", 0), "w");
    CHECK(gzputs(file, text) > 0);
    CHECK_INT(gzclose(file), Z_OK);
    CHECK_INT(lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, nullptr, (uint8_t *)text, strlen(text), compressed, &size,
                                      sizeof compressed),
              LZMA_OK);
    const char *const paths[] = {harness_get_temp_path("f.jsonl.gz"),
                                 harness_write_file("f.session.xz", compressed, (gssize)size),
                                 harness_write_file("truncated.session.xz", compressed, (gssize)size - 4)};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(timeline_type) timeline = test_timeline_open(paths[i], nullptr);
        CHECK_INT(timeline_get_frame_count(timeline), 6);
        CHECK_REGEX(test_timeline_get_warnings(timeline), i == 2 ? "session is truncated" : "^$");
    }
}

/* Produces more changes than fit in two log blocks. */
enum { ATOM_COUNT = 100, FRAME_COUNT = 1400 };

static int compute_atom_x(int frame, int atom)
{
    return (frame * frame * (atom % 3) + frame * atom) % 997 - 300;
}

static char *generate_large_feed(void)
{
    GString *text = g_string_new("{}\n");
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        g_string_append_printf(text, "{'frame': %d, 'atoms': [", frame);
        for (int i = 0, atom = frame / 7; i < ATOM_COUNT; i++, atom++)
            g_string_append_printf(text, "%s{'id': 'a%d', 'x': %d, 'layer': %d}", i ? "," : "", atom % ATOM_COUNT,
                                   compute_atom_x(frame, atom % ATOM_COUNT), frame / 100);
        g_string_append(text, "]}\n");
    }
    return g_string_free(text, FALSE);
}

TEST(random_seeks_match_feed_contents)
{
    g_autofree char *text = generate_large_feed();
    g_autoptr(timeline_type) timeline = test_timeline_open(test_session_write_file("f.jsonl", text), nullptr);
    g_autoptr(GRand) rng = g_rand_new_with_seed(4);
    for (int i = 0, frame = 0; i < 200; i++) {
        frame = i % 3 ? MAX(frame - 1, 0) : g_rand_int_range(rng, 0, FRAME_COUNT);
        const int atom = g_rand_int_range(rng, 0, ATOM_COUNT);
        g_autofree char *id = g_strdup_printf("a%d", atom);
        g_autofree char *origin = g_strdup_printf("f.jsonl:%d, at frame %d", frame + 2, frame);
        test_timeline_seek(timeline, frame);
        CHECK_INT(fixed_floor_to_int(test_timeline_get_atom(timeline, id).x), compute_atom_x(frame, atom));
        CHECK_INT(test_timeline_get_atom(timeline, id).number,
                  (atom + ATOM_COUNT - frame / 7 % ATOM_COUNT) % ATOM_COUNT);
        CHECK_FLOAT(test_timeline_get_appearance(timeline, id)->layer, floor(frame / 100.0));
        CHECK_STRING_EQUAL(test_session_format_origin(timeline, id, VAR_LAYER), origin);
    }
}

static void write_json(int fd, const char *text)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
    REQUIRE(write(fd, json, strlen(json)) == (ssize_t)strlen(json));
}

TEST(idle_reader_does_not_block_fifo_writer)
{
    const char *path = harness_write_file("pipe", "", 0);
    REQUIRE(unlink(path) == 0);
    REQUIRE(mkfifo(path, 0600) == 0);
    const int write_fd = open(path, O_RDWR);
    g_autofree char *oversized_padding = g_strnfill(1 << 20, ' ');
    write_json(write_fd, SESSION_START);
    g_autoptr(timeline_type) timeline = test_timeline_open(path, &(struct source_options){.feed.is_live = true});
    write_json(write_fd, oversized_padding);
    write_json(write_fd, "{'frame': 9, 'atoms': [" ATOM_A "]}\n");
    close(write_fd);
    while (source_is_streaming(timeline_get_source(timeline)))
        REQUIRE(timeline_read_more(timeline, true, nullptr));
    CHECK_INT(timeline_get_frame_count(timeline), 10);
}

TEST(recreated_fifo_is_reopened)
{
    const char *path = harness_get_temp_path("pipe");
    REQUIRE(mkfifo(path, 0600) == 0);
    struct async_reader *reader = async_reader_open(path, false, nullptr);
    REQUIRE(unlink(path) == 0);
    REQUIRE(mkfifo(path, 0600) == 0);
    const int write_fd = open(path, O_WRONLY); /* blocks until the reader reopens the path */
    write_json(write_fd, "{}");
    close(write_fd);
    g_autoptr(GBytes) chunk = nullptr;
    CHECK_INT(async_reader_pop_chunk(reader, true, &chunk, nullptr), READ_STATUS_READY);
    async_reader_close(reader);
}

TEST(followed_file_keeps_frames_after_invalid_line)
{
    const char *path = test_session_write_file("f.jsonl", SESSION_START "{'frame': 0, 'atoms': [" ATOM_A "]}\n{'fra");
    const int write_fd = open(path, O_WRONLY | O_APPEND);
    g_autoptr(timeline_type) timeline = test_timeline_open(path, &(struct source_options){.feed.follow = true});
    g_autoptr(GError) error = nullptr;
    REQUIRE(timeline_wait_for_frame(timeline, 0, nullptr));
    write_json(write_fd, "me': 0, 'spawn': " ATOM_B "}\n");
    REQUIRE(timeline_read_more(timeline, true, nullptr));
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "a b");
    write_json(write_fd, "{'frame': 1, 'atoms': [{'id': 'c', 'x': 0}, {'id': 'd', 'layr': 1}]}\n");
    CHECK(!timeline_read_more(timeline, true, &error));
    CHECK(!source_is_streaming(timeline_get_source(timeline)));
    CHECK_INT(timeline_get_frame_count(timeline), 1);
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "a b");
    close(write_fd);
}

TEST(sparse_feed_seek_skips_idle_frames)
{
    g_autoptr(timeline_type) timeline = test_timeline_open(
        test_session_write_file("f.jsonl", SESSION_START "{'frame': 0, 'atoms': [" ATOM_A "]}\n"
                                                         "{'frame': 1000000, 'set': {'a': {'velocity': [1, 0]}}}\n"
                                                         "{'frame': 1000007, 'set': {'a': {'velocity': [0, 0]}}}\n"
                                                         "{'frame': 2000000000, 'atoms': [" ATOM_B "]}\n"),
        nullptr);
    REQUIRE(timeline_seek_toward(timeline, 2000000000, 200, nullptr));
    CHECK_INT(timeline_get_world(timeline)->frame, 2000000000);
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "b");
    test_timeline_seek(timeline, 1999999999);
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "a");
    CHECK_INT(fixed_floor_to_int(test_timeline_get_atom(timeline, "a").x), 8);
    test_timeline_seek(timeline, 999999);
    CHECK_INT(fixed_floor_to_int(test_timeline_get_atom(timeline, "a").x), 1);
}

TEST(line_can_define_and_redefine_icons)
{
    g_autoptr(timeline_type) timeline = test_timeline_open(
        test_session_write_file("f.jsonl", SESSION_START "{'frame': 0, 'atoms': [" ATOM_A "]}\n"
                                                         "{'frame': 1, 'atoms': [" ATOM_A "], 'icons': {'red': "
                                                         "{'size': 1, 'rgba': 'AP8A/w=='}}}\n"),
        nullptr);
    CHECK_INT(test_frame_get_pixel(timeline, 1, 2), 0xffff0000);
    test_timeline_seek(timeline, 1);
    CHECK_INT(test_frame_get_pixel(timeline, 1, 2), 0xff00ff00);
}

TEST(color_with_components_up_to_1_warns)
{
    g_autoptr(timeline_type) timeline = test_timeline_open(
        test_session_write_file("f.jsonl", "{}\n{'frame': 0, 'atoms': [{'color': [1, 0.5, 0.5]}]}\n"), nullptr);
    CHECK_REGEX(test_timeline_get_warnings(timeline), ":2:34: .*from 0 to 255");
}

/* Each frame spawns 100 atoms and deletes those of the frame before. */
static char *generate_short_lived_ids(int frame_count)
{
    GString *text = g_string_new(SESSION_START);
    for (int frame = 0; frame < frame_count; frame++) {
        g_string_append_printf(text, "{'frame': %d, 'spawn': [", frame);
        for (int i = 0; i < 100; i++)
            g_string_append_printf(text, "%s{'id': 's%d', 'x': %d}", i ? "," : "", frame * 100 + i, frame);
        g_string_append(text, "], 'delete': [");
        for (int i = 0; frame > 0 && i < 100; i++)
            g_string_append_printf(text, "%s's%d'", i ? "," : "", frame * 100 - 1 - i);
        g_string_append(text, "]}\n");
    }
    return g_string_free(text, FALSE);
}

TEST(reused_slots_preserve_every_frame)
{
    g_autofree char *text = generate_short_lived_ids(250);
    g_autoptr(timeline_type) timeline = test_timeline_open(test_session_write_file("f.jsonl", text),
                                                           &(struct source_options){.scene.omits_absent_atoms = true});
    struct atom atom;
    CHECK(!world_get_atom(timeline_get_world(timeline), 10'500, &atom));
    static const int frames[] = {249, 0, 120, 3, 230};
    for (size_t i = 0; i < G_N_ELEMENTS(frames); i++) {
        g_autofree char *id = g_strdup_printf("s%d", frames[i] * 100 + 7);
        g_autofree char *origin = g_strdup_printf("f.jsonl:%d, at frame %d", frames[i] + 2, frames[i]);
        const struct world world = world_skip_removed_atoms(test_timeline_seek(timeline, frames[i]));
        g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(atom_id));
        world_query_roots(&world, (struct rect){}, roots);
        REQUIRE(roots->len == 100);
        CHECK_INT(g_array_index(roots, atom_id, 7), test_timeline_find_sprite(timeline, id).atom);
        CHECK_INT(fixed_floor_to_int(test_timeline_get_atom(timeline, id).x), frames[i]);
        CHECK_STRING_EQUAL(test_session_format_origin(timeline, id, VAR_X), origin);
    }
}

TEST(id_alone_keeps_atom_in_full_frame)
{
    g_autoptr(timeline_type) timeline = test_timeline_open(
        test_session_write_file("f.jsonl", SESSION_START "{'frame': 0, 'atoms': [" ATOM_A ", " ATOM_B "]}\n"
                                                         "{'frame': 1, 'atoms': ['b', 'a']}\n"
                                                         "{'frame': 2, 'atoms': ['a']}\n"),
        nullptr);
    test_timeline_seek(timeline, 1);
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "b a");
    test_timeline_seek(timeline, 2);
    CHECK_STRING_EQUAL(test_frame_format_order(timeline), "a");
}
