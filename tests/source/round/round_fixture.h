/* Writes, opens and inspects small rounds in the binary and text formats. */
#pragma once

#include "engine/source/round/round.h"
#include "tests/source/round/round_script.h"
#include "tests/support/harness.h"
#include "tests/support/test_frame.h"

#define RED UINT32_C(0xffff0000)
#define GREEN UINT32_C(0xff00ff00)
#define BLUE UINT32_C(0xff0000ff)

/* A header, and a map of 5 x 3 x 2 tiles. */
#define TEST_ROUND_HEADER "cb w:0 'abc d:0 01 ( w:5 w:3 w:2 ) "
/* Defines an appearance with `name` and the icon state `state` of art.dmi. Append its optional
 * fields. */
#define ROUND_APPEARANCE(id, bits, flags, name, state) \
    " d:0x100000" #id " d:" #bits " w:" #flags " s'" name " i'Art.dmi s'" state " "
#define REPEAT_TURF_7(id) "01 d:" id " 01 d:" id " 01 d:" id " 01 d:" id " 01 d:" id " 01 d:" id " 01 d:" id " "
#define GREEN_LEVEL "01" ROUND_APPEARANCE(1, 0x2100, 0, "floor", "green") "f:2 " REPEAT_TURF_7("1") REPEAT_TURF_7("1")
#define BLUE_LEVEL "01" ROUND_APPEARANCE(2, 0x2100, 0, "deck", "blue") "f:2 " REPEAT_TURF_7("2") REPEAT_TURF_7("2")
/* Green floors on level 1, and blue ones on level 2. */
#define TEST_ROUND_FLOORS TEST_ROUND_HEADER "02 ( 00 1e " GREEN_LEVEL BLUE_LEVEL "00 ) "

/* Each function also writes an art.dmi, with the states red, green, blue and white, next to the
 * round. */
const char *test_round_write_file(const char *name, const void *bytes, size_t length);
const char *test_round_write_binary(const char *script);
const char *test_round_write_text(const char *text);

/* Returned strings are valid until the program exits. */
/* Returns the value of `var` in the syntax of `--set`. */
const char *test_round_format_var(const struct timeline *timeline, const char *sprite, enum var var);
/* Returns the id that `text` resolves to, or the error message. */
const char *test_round_find_id(const struct timeline *timeline, const char *text);
/* Returns the color at the center of tile `x`,`y`. */
uint32_t test_round_get_tile_color(const struct timeline *timeline, int x, int y);
