#include "tests/scale/workloads.h"
#include "tests/source/agi/game_writer.h"

enum { DEFAULT_OBJECT_COUNT = 12 };

/* Ego is behind o1, and the remaining objects wander. */
static GString *generate_object_setup(int object_count)
{
    GString *code = g_string_new(AGI_TEST_OBJECTS "set.priority 1 14; ignore.objs 1; draw 1; ");
    for (int i = 2; i < object_count; i++)
        g_string_append_printf(code,
                               "animate.obj %d; set.view %d 1; position %d %d %d; draw %d; "
                               "wander %d; ",
                               i, i, i, compute_scatter_x(i) % 150, 40 + compute_scatter_y(i) % 120, i, i);
    return code;
}

static void write_game(const char *directory, int object_count, const char *cycle_code)
{
    g_autoptr(GString) start = generate_object_setup(object_count);
    game_writer_write_files(&(struct agi_game_spec){.entry_code = start->str, .cycle_code = cycle_code, .picture = 3},
                            directory);
}

static void write_long_game(const char *directory, [[maybe_unused]] int size)
{
    write_game(directory, DEFAULT_OBJECT_COUNT,
               "increment 30; if equaln 30 200 { assignn 30 0; save.game; print 1 } "
               "display 23 0 1|%v13:%v12:%v11");
}

static void write_objects(const char *directory, int size)
{
    write_game(directory, size, nullptr);
}

static void write_add_to_pic_per_cycle(const char *directory, [[maybe_unused]] int size)
{
    write_game(directory, DEFAULT_OBJECT_COUNT,
               "assignn 30 1; assignn 31 4; random 0 150 32; random 10 160 33; "
               "add.to.pic.v 30 30 30 32 33 34 31; add.to.pic 1 2 0 9 20 9 4");
}

static void write_overlay_pic_per_cycle(const char *directory, [[maybe_unused]] int size)
{
    write_game(directory, DEFAULT_OBJECT_COUNT, "random 1 2 30; overlay.pic 30; show.pic");
}

static void write_add_to_pic_calls(const char *directory, int size)
{
    g_autoptr(GString) start = generate_object_setup(DEFAULT_OBJECT_COUNT);
    for (int i = 0; i < size; i++)
        g_string_append_printf(start, "add.to.pic 1 %d %d %d %d 0 4; ", i % 4, i % 3, compute_scatter_x(i) % 150,
                               10 + compute_scatter_y(i) % 150);
    game_writer_write_files(&(struct agi_game_spec){.entry_code = start->str}, directory);
}

/* Each iteration adds a line, with its own color and priority, and a fill. */
static void write_picture(const char *directory, int size)
{
    g_autoptr(GString) start = generate_object_setup(DEFAULT_OBJECT_COUNT);
    g_autoptr(GByteArray) picture = g_byte_array_new();
    for (int i = 0; i < size; i++) {
        const uint8_t x = (uint8_t)(compute_scatter_x(i) % 160), y = (uint8_t)(compute_scatter_y(i) % 168);
        const uint8_t color = (uint8_t)(i % 16), priority = (uint8_t)(4 + i % 12);
        const uint8_t commands[] = {0xF0, color, 0xF2, priority, 0xF6, x, y, y, x, 0xF8, x, x};
        g_byte_array_append(picture, commands, sizeof commands);
    }
    game_writer_write_files(
        &(struct agi_game_spec){.entry_code = start->str, .picture_1 = {.data = picture->data, .size = picture->len}},
        directory);
}

const struct workload AGI_WORKLOADS[] = {
    {"game-long", "game", 2000, .write_game = write_long_game, .is_long = true},
    {"game-objects", "game", 25, .write_game = write_objects},
    {"game-add-to-pic", "game", 500, .write_game = write_add_to_pic_calls},
    {"game-picture", "game", 500, .write_game = write_picture},
    {"game-add-to-pic-loop", "game", 500, .write_game = write_add_to_pic_per_cycle, .is_long = true},
    {"game-overlay-loop", "game", 200, .write_game = write_overlay_pic_per_cycle, .is_long = true},
    {"game-day", "game", 20000, .write_game = write_long_game, .is_long = true, .is_seek_only = true},
    {0},
};
