/* The syntax of a game's input entries:
 *     enter, up-left, f3, alt-d, ctrl-c, y     a key
 *     "look at tree"                           an input line, followed by Enter
 *     v30=5, f40=1, ego.x=50, o3.y=100         a one-time change
 *     click=80,100, right-click=80,100         a click at a pixel of the picture
 *     room=12                                  new.room
 *     windows=wait, windows=dismiss            whether later windows wait for a key */
#pragma once

#include "engine/source/agi/interpreter/interpreter.h"

#define AGI_WINDOWS_WAIT "windows=wait"
#define AGI_WINDOWS_DISMISS "windows=dismiss"

/* Implements source_ops.check_input. */
bool agi_input_check(const struct source *source, const char *text, GError **error);
/* Applies the entry `text`. An entry that fails agi_input_check sets the interpreter's error. */
void agi_input_apply(struct agi_interpreter *interpreter, const char *text);

/* Returns the number in a `name` such as `v30`, `f40` or `o3` whose prefix is `letter`
 * (case-insensitive), or -1. `ego` is o0. */
int agi_parse_numbered_name(const char *name, char letter);
