/* Tests the limits on a recorded round, under memory and CPU time limits. */
#include "tests/limits/resource_limits.h"
#include "tests/source/round/round_script.h"

#include <string.h>
#include <zlib.h>

enum { MEMORY_LIMIT_MB = 400, MEBIBYTE = 1 << 20 };

#define TEXT_START "demo version 1\ninit 1 1 1\ns\n\n\n"
#define BINARY_START "cb w:0 'abc d:0 01 ( w:30 w:1 w:1 ) "

static void write_script(const char *script)
{
    g_autoptr(GByteArray) bytes = round_script_assemble(script);
    harness_write_file("icons/none", "", 0);
    harness_write_file("r.demo", bytes->data, bytes->len);
}

static void append_gzip_member(GByteArray *file, char *text)
{
    enum { GZIP_WINDOW = 31, MEMORY_LEVEL = 8 };
    uint8_t compressed[4096];
    z_stream stream = {.next_in = (Bytef *)text,
                       .avail_in = (uInt)strlen(text),
                       .next_out = compressed,
                       .avail_out = sizeof compressed};
    deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL, Z_RLE);
    CHECK_INT(deflate(&stream, Z_FINISH), Z_STREAM_END);
    g_byte_array_append(file, compressed, (guint)stream.total_out);
    deflateEnd(&stream);
}

/* Writes a gzip file with a snapshot followed by `mebibytes` 1 MiB blocks of x, each ending in
 * `last_byte`. */
static void write_padded_demo(int mebibytes, char last_byte)
{
    char start[] = TEXT_START;
    g_autofree char *padding = g_strnfill(MEBIBYTE, 'x');
    g_autoptr(GByteArray) file = g_byte_array_new();
    g_autoptr(GByteArray) member = g_byte_array_new();
    padding[MEBIBYTE - 1] = last_byte;
    append_gzip_member(file, start);
    append_gzip_member(member, padding);
    for (int i = 0; i < mebibytes; i++)
        g_byte_array_append(file, member->data, member->len);
    harness_write_file("r.demo", file->data, file->len);
}

TEST(round_decompressed_size_is_limited)
{
    write_padded_demo(4096, '\n');
    check_command_fails(MEMORY_LIMIT_MB, "list r.demo", "^r.demo: the decompressed size exceeds the limit of 1 GiB");
}

TEST(round_line_and_chunk_length_are_limited)
{
    write_padded_demo(1000, 'x');
    check_command_fails(1200, "list r.demo", "^r.demo:6:1: the line is too long .*256 MiB");
    write_script(BINARY_START "03 v:0x10000001 00");
    check_command_fails(MEMORY_LIMIT_MB, "list r.demo", "^r.demo: byte 20: a chunk is too long .*256 MiB");
}

TEST(round_tile_count_is_limited)
{
    write_script("cb w:0 'abc d:0 01 ( w:1000 w:1000 w:17 )");
    check_command_fails(MEMORY_LIMIT_MB, "list r.demo", "^r.demo: byte 19: the map is too large .*16777216");
    check_file_rejected("r.demo", TEXT_START "new [1] 1,1,101 s\n", "^r.demo:6:16: the map is too large");
    check_file_rejected("r.demo", repeat_text("demo version 1\n", "init 1000 1000 1\n{},1000000\n\n\n", 1000, ""),
                        "^r.demo:66:17: its snapshots have too many tiles .*16777216");
}

TEST(exponential_round_overlays_are_rejected)
{
    write_script(repeat_text(BINARY_START "02 ( 00 01 01 d:0x1000001 d:0 w:0 00 00 00 ) ",
                             "02 ( 00 01 01 d:0x1000001 d:0x1000 w:0 00 00 02 d:1 d:1 00 00 ) ", 100, ""));
    check_command_fails(MEMORY_LIMIT_MB, "list r.demo", "^r.demo.*sprite count too large .*10000000");
}

/* Each of 200 off-screen atoms has 3,000 references to a panel in its visual contents, and the
 * panel has 3,000 references to another atom. */
TEST(off_screen_vis_contents_are_not_expanded)
{
    g_autofree char *second = g_strdup(repeat_text("v:3000 ", "d:0x2000002 ", 3000, ""));
    g_autofree char *third = g_strdup(repeat_text("v:3000 ", "d:0x2000003 ", 3000, ""));
    g_autofree char *script =
        g_strdup_printf(BINARY_START "03 ( 02 02 05 d:0x1000001 d:0 w:0 00 00 %s 01 d:1 01 v:200 %s 00 )", third,
                        repeat_text("", "07 d:1 d:0x100000a @ ", 200, ""));
    g_autoptr(GString) expanded = g_string_new(script);
    g_string_replace(expanded, "@", second, 0);
    write_script(expanded->str);
    const struct process_result result = run_with_memory_limit(MEMORY_LIMIT_MB, "list r.demo --around 1,1,0");
    CHECK_INT(result.status, 0);
    CHECK_STRING_EQUAL(result.err, "");
}
