/* Runs the user's text editor without a shell, so a file name is always a single argument. */
#pragma once

#include "engine/base/error.h"

/* Returns the argument vector that opens `location`, whose path must be absolute, in $VISUAL,
 * $EDITOR or vi. Free with g_strfreev. */
char **editor_build_command(struct source_location location, GError **error);
/* Runs `command` and waits for it to exit. The caller must have released the terminal. */
bool editor_run(char **command, GError **error);
