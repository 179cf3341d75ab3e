/* Writes and opens a map and its project, and returns information about their atoms as text. */
#pragma once

#include "engine/source/byond/static_map/static_map.h"
#include "tests/support/harness.h"
#include "tests/support/test_timeline.h"

/* The caller owns a returned timeline. Returned strings are valid until the program exits. */

/* Writes `code` to game.dme and `map` to maps/m.dmm, and opens them. Aborts the test on an
 * error. */
struct timeline *test_map_open(const char *code, const char *map, const struct source_options *options);
/* Opens a map with one tile, which contains `atoms`. */
struct timeline *test_map_open_tile(const char *code, const char *atoms);
/* Returns the error message for `map`, starting at the file's base name, or "" if it opens. */
const char *test_map_get_open_error(const char *map, const struct source_options *options);

/* Returns the value of `var`: a string unquoted, a number in its shortest form, or "null". */
const char *test_map_format_var(const struct timeline *timeline, const char *sprite, enum var var);

/* Returns the space-separated ids of the roots in `area`, which is in screen coordinates. */
const char *test_map_query_roots(const struct timeline *timeline, struct rect area);
const char *test_map_query_all_roots(const struct timeline *timeline);
/* Returns the ids that `text` matches, or "?" followed by the suggestion. */
const char *test_map_find_ids(const struct timeline *timeline, const char *text);
