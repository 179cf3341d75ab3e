/* Runs DM statements in a world of one tile, in a project that has the icon 'art.dmi'. Its cells are 4 pixels square:
 * "red", "green", "faint" (blue, alpha 128), "arrow" (south red, north green, east blue, west white) and "blink" (two
 * frames, red for 2 ticks and green for 3). */
#pragma once

#include "engine/source/source.h"
#include "tests/support/harness.h"

/* Runs `statements`, which are not indented, as the script. `declarations` is the file test.dm from line 1. The /obj
 * `box` is on the map. The source is valid until the next run. */
struct source *run_appearance_script(const char *declarations, const char *statements);
/* Returns the log of the script, followed by a line "error: MESSAGE" for each error. */
const char *get_appearance_script_log(const char *declarations, const char *statements);

#define CHECK_SCRIPT_LOG(statements, expected) CHECK_STRING_EQUAL(get_appearance_script_log("", statements), expected)

/* Each of these takes a sprite's id, and returns text that is valid until the next call. */

/* Returns the value of `var` as it is drawn in the current frame. */
const char *format_drawn_var(const struct source *source, const char *id, enum var var);
const char *format_var_origin(const struct source *source, const char *id, enum var var);

struct appearance_path find_script_sprite(const struct source *source, const char *id);
void step_script_frames(struct source *source, int frame_count);
