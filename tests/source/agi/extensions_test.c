/* Tests sound timing, the AGI256 and AGI Mouse extensions, and zip archives. */
#include "engine/source/agi/resources/agi_picture.h"
#include "tests/commands/program.h"
#include "tests/source/agi/agi_fixture.h"

#include <string.h>
#include <zip.h>

#define PLAY_SOUND "sound 1 50;"

static int find_first_frame_with_flag(struct timeline *timeline, int flag)
{
    enum { LAST_FRAME = 100 };
    for (int frame = 1; frame <= LAST_FRAME; frame++)
        if (test_agi_seek(timeline, frame)->flags[flag])
            return frame;
    return -1;
}

static int find_sound_end(struct agi_game_spec spec)
{
    g_autoptr(timeline_type) timeline = test_agi_open_game(&spec);
    return find_first_frame_with_flag(timeline, 50);
}

TEST(sound_sets_its_flag_when_its_longest_voice_ends)
{
    CHECK_INT(find_sound_end((struct agi_game_spec){.entry_code = PLAY_SOUND}), 21);
    CHECK_INT(find_sound_end((struct agi_game_spec){.entry_code = "assignn 10 4;" PLAY_SOUND}), 6);
}

TEST(sound_ends_at_once_if_it_is_off_or_missing)
{
    CHECK_INT(find_sound_end((struct agi_game_spec){.entry_code = "reset 9;" PLAY_SOUND}), 1);
    CHECK_INT(find_sound_end((struct agi_game_spec){.entry_code = "sound 7 50"}), 1);
}

TEST(interrupted_sound_sets_its_flag)
{
    CHECK_INT(find_sound_end((struct agi_game_spec){.entry_code = PLAY_SOUND "stop.sound"}), 1);
    CHECK_INT(find_sound_end((struct agi_game_spec){.entry_code = PLAY_SOUND "sound 1 51"}), 1);
    CHECK_INT(find_sound_end((struct agi_game_spec){.entry_code = PLAY_SOUND, .keys = "4:room=2"}), 4);
}

TEST(loop_that_waits_for_a_sound_is_suspended)
{
    g_autoptr(timeline_type) timeline = test_agi_open_game(
        &(struct agi_game_spec){.entry_code = PLAY_SOUND "loop if isset 50 { set 51; return } again"});
    CHECK_INT(find_first_frame_with_flag(timeline, 51), 21);
}

TEST(sound_option_is_applied_and_recorded)
{
    test_agi_write_game(&(struct agi_game_spec){.entry_code = PLAY_SOUND});
    CHECK_REGEX(program_run("find game 'f50 == 1' --json").out, "\"frame\": ?21\\b");
    REQUIRE(program_run("record game --sound off --frames 30 -o off.session").status == 0);
    CHECK_REGEX(program_run("find off.session 'f50 == 1' --json").out, "\"frame\": ?1\\b");
}

TEST(room_that_restarts_when_its_sound_ends_runs_with_sound_off)
{
    test_agi_write_game(&(struct agi_game_spec){.entry_code = PLAY_SOUND, .cycle_code = "if isset 50 { new.room 1 }"});
    CHECK_INT(program_run("list game --sound off --frame 3").status, 0);
}

TEST(version_1_recording_ends_sounds_at_once)
{
    const char *recording = harness_get_source_path("tests/compatibility/v1/sound.recording.session");
    g_autofree char *find = g_strdup_printf("find '%s' 'f50 == 1' --json", recording);
    g_autofree char *convert = g_strdup_printf("record '%s' -o new.session", recording);
    CHECK_REGEX(program_run(find).out, "\"frame\": ?1\\b");
    REQUIRE(program_run(convert).status == 0);
    CHECK_REGEX(program_run("find new.session 'f50 == 1' --json").out, "\"frame\": ?1\\b");
}

TEST(palette_has_the_default_vga_colors)
{
    CHECK_INT(agi_get_palette_color(6), 0xFFAA5500);
    CHECK_INT(agi_get_palette_color(31), 0xFFFFFFFF);
    CHECK_INT(agi_get_palette_color(32), 0xFF0000FF);
    CHECK_INT(agi_get_palette_color(40), 0xFFFF0000);
    CHECK_INT(agi_get_palette_color(44), 0xFFFFFF00);
    CHECK_INT(agi_get_palette_color(48), 0xFF00FF00);
    CHECK_INT(agi_get_palette_color(104), 0xFF000071);
    CHECK_INT(agi_get_palette_color(255), 0xFF000000);
}

TEST(agi256_bitmap_replaces_colors_and_keeps_priorities)
{
    static uint8_t bitmap[AGI_PIXELS];
    memset(bitmap, 40, sizeof bitmap);
    test_agi_write_game(&(struct agi_game_spec){.entry_code = "assignn 30 1; set.simple 30;" AGI_TEST_OBJECTS,
                                                .picture = 2,
                                                .picture_1 = {.data = bitmap, .size = sizeof bitmap}});
    CHECK_REGEX(program_run("pixel game 5,5 --frame 1 --json").out, "#ff0000ff");
    CHECK_REGEX(program_run("why game ego --frame 1").out, "is hidden: .*behind the picture");
}

TEST(agi256_view_has_one_byte_per_pixel)
{
    /* One cel of 3 by 1, whose transparent color is 0x90. */
    static const uint8_t view[] = {0x0F, 0xF0, 1, 0, 0, 7, 0, 1, 3, 0, 3, 1, 0x90, 48, 0x90, 32, 0};
    test_agi_write_game(
        &(struct agi_game_spec){.entry_code = AGI_TEST_OBJECTS, .view_1 = {.data = view, .size = sizeof view}});
    CHECK_REGEX(program_run("why game ego --frame 1").out, "all 2 of its pixels");
    CHECK_REGEX(program_run("pixel game 50,100 --frame 1 --json").out, "#00ff00ff");
    CHECK_REGEX(program_run("pixel game 52,100 --frame 1 --json").out, "#0000ffff");
}

TEST(click_is_read_once_in_display_coordinates)
{
    g_autoptr(timeline_type) timeline = test_agi_open_game(&(struct agi_game_spec){
        .entry_code = "assignn 27 9", .cycle_code = "push.script", .keys = "3:click=80,100,6:right-click=1,-4"});
    CHECK_INT(test_agi_seek(timeline, 2)->variables[V_MOUSE_BUTTON], 9);
    CHECK_INT(test_agi_seek(timeline, 3)->variables[V_MOUSE_BUTTON], 1);
    CHECK_INT(test_agi_seek(timeline, 3)->variables[V_MOUSE_X], 80);
    CHECK_INT(test_agi_seek(timeline, 3)->variables[V_MOUSE_Y], 108);
    CHECK_INT(test_agi_seek(timeline, 4)->variables[V_MOUSE_BUTTON], 0);
    CHECK_INT(test_agi_seek(timeline, 6)->variables[V_MOUSE_BUTTON], 2);
    CHECK_INT(test_agi_seek(timeline, 6)->variables[V_MOUSE_Y], 4);
    CHECK_REGEX(program_run("list game --keys 3:click=160,0").err, "'click=160,0' is not a click");
}

TEST(placeholder_object_file_has_no_items)
{
    test_agi_write_game(&(struct agi_game_spec){});
    harness_write_file("game/OBJECT", "*****\x1A", -1);
    CHECK_INT(program_run("list game --frame 1").status, 0);
}

TEST(missing_room_is_reported_at_the_command_that_enters_it)
{
    test_agi_write_game(&(struct agi_game_spec){.cycle_code = "new.room 9"});
    CHECK_REGEX(program_run("list game --frame 1").err, "logic 1, byte \\d+, new.room: the game enters room 9, but");
}

static void add_to_archive(zipFile archive, const char *name, const char *contents, size_t size)
{
    REQUIRE(zipOpenNewFileInZip(archive, name, nullptr, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED, 6) == ZIP_OK);
    CHECK_INT(zipWriteInFileInZip(archive, contents, (unsigned)size), ZIP_OK);
    CHECK_INT(zipCloseFileInZip(archive), ZIP_OK);
}

/* Writes `Game.ZIP`, with the game in a subdirectory and a source file beside it. */
static void write_archive(void)
{
    static const char source[] = "if (v0 == 0) { new.room(1); }\ncall.v(v0); // secret\n";
    const char *directory = test_agi_write_game(&(struct agi_game_spec){.entry_code = AGI_TEST_OBJECTS});
    g_auto(GStrv) names = vfs_list_directory(nullptr, directory);
    zipFile archive = zipOpen(harness_get_temp_path("Game.ZIP"), APPEND_STATUS_CREATE);
    REQUIRE(archive);
    for (size_t i = 0; names[i]; i++) {
        g_autofree char *path = g_build_filename(directory, names[i], nullptr);
        g_autofree char *entry = g_strconcat("My Game/", names[i], nullptr);
        g_autoptr(GBytes) bytes = vfs_load_file(nullptr, path, SIZE_MAX);
        add_to_archive(archive, entry, g_bytes_get_data(bytes, nullptr), g_bytes_get_size(bytes));
    }
    add_to_archive(archive, "My Game/SRC/LOGIC0.TXT", source, strlen(source));
    CHECK_INT(zipClose(archive, nullptr), ZIP_OK);
}

TEST(game_opens_from_a_zip_archive_with_its_source)
{
    write_archive();
    CHECK_REGEX(program_run("why Game.ZIP ego --frame 1").out, "o0 is visible");
    CHECK_REGEX(program_run("disassemble Game.ZIP 0").out, "call.v\\(v0\\)  SRC/LOGIC0.TXT:2");
}

TEST(recording_of_a_zip_archive_has_resources_but_no_source)
{
    write_archive();
    REQUIRE(program_run("record Game.ZIP --frames 5 -o zip.session").status == 0);
    harness_write_file("Game.ZIP", "", 0);
    CHECK_REGEX(program_run("replay zip.session --verify").out, "^5 frames .* digest matches");
    g_autofree char *text = vfs_read_text(nullptr, harness_get_temp_path("zip.session"), nullptr, nullptr);
    CHECK_REGEX(text, "LOGDIR");
    CHECK(!strstr(text, "LOGIC0"));
}

TEST(invalid_zip_archive_reports_error)
{
    harness_write_file("text.zip", "not an archive", -1);
    CHECK_REGEX(program_run("list text.zip").err, "text.zip: .*readable zip archive");
    zipFile archive = zipOpen(harness_get_temp_path("other.zip"), APPEND_STATUS_CREATE);
    add_to_archive(archive, "readme.txt", "hello", 5);
    CHECK_INT(zipClose(archive, nullptr), ZIP_OK);
    CHECK_REGEX(program_run("list other.zip").err, "other.zip: the archive has no AGI game");
}
