/* Writes, opens and inspects a game in the test's temporary directory. A failure aborts the
 * test. */
#pragma once

#include "engine/source/agi/agi_source.h"
#include "tests/source/agi/game_writer.h"
#include "tests/support/harness.h"
#include "tests/support/test_frame.h"

/* Writes the game and returns the path of its directory, which is named `game`. */
const char *test_agi_write_game(const struct agi_game_spec *spec);
struct timeline *test_agi_open_game(const struct agi_game_spec *spec);
const struct agi_state *test_agi_seek(struct timeline *timeline, int frame);
struct agi_interpreter *test_agi_get_interpreter(const struct timeline *timeline);

/* Returns whether the render list and painter produce the same visual and priority screens as the
 * interpreter. */
bool test_agi_painter_matches_interpreter(const struct timeline *timeline);
/* Returns the screen's text, one line per row. The result is valid until the next call. */
const char *test_agi_get_screen_text(const struct timeline *timeline);
