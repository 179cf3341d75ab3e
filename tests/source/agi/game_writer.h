/* Assembles and writes small AGI games. Aborts on an invalid specification or a write error. */
#pragma once

#include "engine/source/agi/resources/resources.h"

/* Logic source is a sequence of names and numbers, each one byte: "assignn 30 5; if isset 5 { ...
 * }", with `not`, `or ... or`, and `loop ... again`. Messages follow the code, each after a `|`;
 * inside a message, ^ encodes |.
 * Logic 0 enters room 1 and calls the room's logic. Every game also has:
 * picture 1: empty
 * picture 2: priority 12 in x 40-70, y 70-110, from a fill at byte 12
 * picture 3: a wall in column 100, a barrier in column 20, a signal in row 150, water in row 160
 * view 1: 4 loops of 3 cels, each a 6 by 10 block; loop 1 mirrors loop 0
 * sound 1: one second long
 * words: the (0), look (2), pick up (3), tree (4)
 * items: lamp (in room 7), key */
struct agi_game_spec {
    const char *entry_code;   /* runs on entry to room 1, after `picture` is shown */
    const char *cycle_code;   /* runs in every cycle of room 1; `entry_code` shares its messages */
    const char *logic_2_code; /* source of logic 2 */
    int picture;              /* 0 selects picture 1 */
    bool is_version_3;
    const char *keys;
    /* Replace the default picture 1 and view 1, unless empty. */
    struct agi_bytes picture_1, view_1;
};

/* Sets up ego, drawn at 50,100, and o1, not drawn, at 52,104. */
#define AGI_TEST_OBJECTS                                                      \
    "animate.obj 0; set.view 0 1; position 0 50 100; ignore.objs 0; draw 0; " \
    "animate.obj 1; set.view 1 1; position 1 52 104; "

/* Compresses `uncompressed`, which must not be empty, with the LZW variant of AGI version 3. */
GString *game_writer_compress(const GString *uncompressed);

/* Writes the game to `directory`, which is created if missing. `spec->keys` is not written. */
void game_writer_write_files(const struct agi_game_spec *spec, const char *directory);
