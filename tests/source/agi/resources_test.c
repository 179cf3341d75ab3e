/* Tests version 3 compression and corrupt resources. */
#include "engine/source/agi/resources/compression.h"
#include "tests/source/agi/agi_fixture.h"

#include <string.h>

#define BYTES(text) ((struct agi_bytes){.data = (const uint8_t *)(text), .size = sizeof(text) - 1})

TEST(lzw_decodes_code_not_yet_in_table)
{
    /* Reset, 'a', 258, 259, end. */
    static const uint8_t compressed[] = {0x00, 0xC3, 0x08, 0x1C, 0x18, 0x10};
    char text[8] = {};
    CHECK(agi_decompress_lzw(compressed, sizeof compressed, (uint8_t *)text, 6));
    CHECK_STRING_EQUAL(text, "aaaaaa");
    CHECK(!agi_decompress_lzw(compressed, sizeof compressed, (uint8_t *)text, 7));
}

TEST(lzw_round_trips_across_code_widths_and_resets)
{
    g_autoptr(GRand) rng = g_rand_new_with_seed(1);
    g_autoptr(GString) uncompressed = g_string_new(nullptr);
    while (uncompressed->len < 30000)
        g_string_append_c(uncompressed, (char)g_rand_int_range(rng, 0, 9));
    g_autoptr(GString) compressed = game_writer_compress(uncompressed);
    g_autofree uint8_t *out = g_malloc(uncompressed->len);
    CHECK(agi_decompress_lzw((const uint8_t *)compressed->str, compressed->len, out, uncompressed->len));
    CHECK_INT(memcmp(out, uncompressed->str, uncompressed->len), 0);
}

TEST(version_3_game_loads_and_runs)
{
    g_autoptr(timeline_type) timeline = test_agi_open_game(&(struct agi_game_spec){
        .entry_code = AGI_TEST_OBJECTS "display 0 0 1", .cycle_code = "|Hello", .picture = 2, .is_version_3 = true});
    test_agi_seek(timeline, 1);
    CHECK_STRING_EQUAL(test_frame_format_explanation(timeline, "ego"), "hidden 0/60; priority by picture 60");
    CHECK_REGEX(test_agi_get_screen_text(timeline), "^Hello ");
}

/* Opens `directory`, runs three cycles and returns the error message, or "". The result is valid
 * until the next call. */
static const char *get_directory_error(const char *directory, const char *keys)
{
    static char message[1024];
    g_autoptr(GError) error = nullptr;
    struct source *source = source_open(directory, &(struct source_options){.keys = keys}, &error);
    g_autoptr(timeline_type) timeline = source ? timeline_create(source) : nullptr;
    if (timeline) {
        timeline_seek(timeline, 3, &error);
        CHECK(test_agi_painter_matches_interpreter(timeline));
    }
    g_strlcpy(message, error ? error->message : "", sizeof message);
    return message;
}

static const char *get_game_error(struct agi_game_spec spec)
{
    return get_directory_error(test_agi_write_game(&spec), spec.keys);
}

TEST(invalid_logic_reports_error)
{
    CHECK_REGEX(get_game_error((struct agi_game_spec){.cycle_code = "call 2", .logic_2_code = "loop again"}),
                "game: cycle 1: logic 2, byte 2: the cycle does not terminate");
    CHECK_REGEX(get_game_error((struct agi_game_spec){.cycle_code = "new.room 1"}), "the cycle does not terminate");
    CHECK_REGEX(get_game_error((struct agi_game_spec){.cycle_code = "call 1"}), "logic 1, byte \\d+, call: .* 64 deep");
    CHECK_REGEX(get_game_error((struct agi_game_spec){.cycle_code = "200"}), "logic 1, .*unknown command opcode 200");
    CHECK_REGEX(get_game_error((struct agi_game_spec){.cycle_code = "if 19 { }"}), "unknown test opcode 19");
    CHECK_REGEX(get_game_error((struct agi_game_spec){.cycle_code = "254 0 100"}), "a jump target is outside");
    CHECK_REGEX(get_game_error((struct agi_game_spec){.cycle_code = "set.view 1 9"}),
                "set.view: view 9 is not in the game");
    CHECK_REGEX(get_game_error((struct agi_game_spec){.entry_code = AGI_TEST_OBJECTS "object.on.water 1; draw 1"}),
                "draw: o1 has no valid position");
}

TEST(invalid_resource_reports_error)
{
    CHECK_REGEX(
        get_game_error((struct agi_game_spec){.entry_code = AGI_TEST_OBJECTS, .view_1 = BYTES("\1\1\1\0\0\x70\0")}),
        "view 1 is corrupt: a loop offset is out of bounds");
    harness_write_file("game/vol.0", "junk and more", -1);
    CHECK_REGEX(get_directory_error(harness_get_temp_path("game"), nullptr),
                "logic 0 \\(VOL.0, byte 0\\) does not begin with 12 34");
}

TEST(invalid_keys_option_reports_error)
{
    CHECK_REGEX(get_game_error((struct agi_game_spec){.keys = "enter"}), "--keys: 'enter' is not of the form");
    CHECK_REGEX(get_game_error((struct agi_game_spec){.keys = "2:lft"}), "'lft' is not a key");
    CHECK_REGEX(get_game_error((struct agi_game_spec){.keys = "2:"}), "'' is not a key");
    CHECK_REGEX(get_game_error((struct agi_game_spec){.keys = "2:\"look"}), "lacks its closing quote");
    CHECK_REGEX(get_game_error((struct agi_game_spec){.keys = "2:v300=1"}), "is not a change");
}

TEST(failed_cycle_leaves_state_unchanged)
{
    g_autoptr(timeline_type) timeline =
        test_agi_open_game(&(struct agi_game_spec){.cycle_code = "increment 30; if equaln 30 3 { call 9 }"});
    CHECK(!timeline_seek(timeline, 5, nullptr));
    CHECK(!timeline_seek(timeline, 5, nullptr));
    CHECK_INT(timeline_get_world(timeline)->frame, 2);
    CHECK_INT(test_agi_get_interpreter(timeline)->state.variables[30], 2);
}

TEST(corrupt_volume_runs_or_reports_resource_error)
{
    g_autoptr(GRand) rng = g_rand_new_with_seed(2);
    for (int iteration = 0; iteration < 120; iteration++) {
        const char *name = iteration < 60 ? "game/vol.0" : "game/TGvol.0";
        const char *directory =
            test_agi_write_game(&(struct agi_game_spec){.entry_code = AGI_TEST_OBJECTS "draw 1; wander 1; print 1",
                                                        .cycle_code = "|%m1",
                                                        .picture = 2,
                                                        .is_version_3 = iteration >= 60});
        g_autofree char *bytes = nullptr;
        gsize size = 0;
        REQUIRE(g_file_get_contents(harness_get_temp_path(name), &bytes, &size, nullptr));
        for (int i = 0; i < 3; i++)
            bytes[g_rand_int_range(rng, 0, (int)size)] = (char)g_rand_int(rng);
        harness_write_file(name, bytes, (gssize)size);
        CHECK_REGEX(get_directory_error(directory, nullptr), "^$|game: cycle \\d: .*(logic|picture|view) \\d");
    }
}
