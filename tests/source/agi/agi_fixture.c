#include "tests/source/agi/agi_fixture.h"

#include "engine/source/agi/interpreter/agi_screen.h"
#include "engine/source/agi/interpreter/agi_text.h"

const char *test_agi_write_game(const struct agi_game_spec *spec)
{
    const char *directory = harness_get_temp_path("game");
    game_writer_write_files(spec, directory);
    return directory;
}

struct timeline *test_agi_open_game(const struct agi_game_spec *spec)
{
    return test_timeline_open(test_agi_write_game(spec), &(struct source_options){.keys = spec->keys});
}

struct agi_interpreter *test_agi_get_interpreter(const struct timeline *timeline)
{
    return agi_get_interpreter(timeline_get_world(timeline));
}

const struct agi_state *test_agi_seek(struct timeline *timeline, int frame)
{
    test_timeline_seek(timeline, frame);
    return &test_agi_get_interpreter(timeline)->state;
}

bool test_agi_painter_matches_interpreter(const struct timeline *timeline)
{
    const struct agi_planes *planes = agi_screen_get_planes(test_agi_get_interpreter(timeline), AGI_PASS_UPDATING);
    g_autoptr(composed_frame_type) view = test_frame_compose(timeline);
    bool is_equal = true;
    for (enum screen_kind kind = SCREEN_VISUAL; kind <= SCREEN_PRIORITY; kind++) {
        struct surface painted = surface_create((struct rect){0, 0, AGI_WIDTH, AGI_HEIGHT});
        composed_frame_paint(view, kind, &painted);
        const uint8_t *plane = kind == SCREEN_VISUAL ? planes->visual : planes->priority;
        for (int i = 0; i < AGI_PIXELS; i++)
            is_equal &= painted.pixels[i] == color_from_ega_index(plane[i]);
        surface_destroy(&painted);
    }
    return is_equal;
}

const char *test_agi_get_screen_text(const struct timeline *timeline)
{
    static char text[AGI_ROWS * (AGI_COLUMNS * 4 + 1) + 1];
    struct agi_cell cells[AGI_ROWS][AGI_COLUMNS];
    char *cursor = text;
    agi_text_compose(test_agi_get_interpreter(timeline), cells);
    for (int row = 0; row < AGI_ROWS; row++) {
        for (int column = 0; column < AGI_COLUMNS; column++)
            cursor += g_unichar_to_utf8(agi_cell_to_unichar(cells[row][column]), cursor);
        *cursor++ = '\n';
    }
    *cursor = '\0';
    return text;
}
