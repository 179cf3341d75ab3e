/* Writes and opens sessions for tests. Each ' in their text is replaced with ". */
#pragma once

#include "tests/support/harness.h"
#include "tests/support/test_frame.h"

/* A first line with the icons red (8x8) and blink (two frames, red then blue). */
#define SESSION_START                                                                \
    "{'screen': {'width': 64, 'height': 64, 'anchor': 'top-left'}, 'icons': {"       \
    "'red': {'size': [8, 8], 'fill': '#f00'}, 'blink': {'states': {'': {'frames': [" \
    "{'size': [8, 8], 'fill': '#f00'}, {'size': [8, 8], 'fill': '#00f'}]}}}}}\n"

/* Writes `text` to the temporary file `name` and returns its path. */
const char *test_session_write_file(const char *name, const char *text);
/* Returns the long form of the origin of `var`, which is valid until the program exits. */
const char *test_session_format_origin(const struct timeline *timeline, const char *id, enum var var);
