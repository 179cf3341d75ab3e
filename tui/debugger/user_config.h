/* Reads the user's configuration file: key bindings, colors and the graphics protocol. */
#pragma once

#include "tui/debugger/input/keymap.h"
#include "tui/term/terminal.h"

/* Returns the XDG path of the configuration file. Free with g_free. */
char *config_get_path(void);
/* Applies the settings in `path` to `keymap` and `terminal`. A missing file is not an error. */
bool config_read_file(const char *path, struct keymap *keymap, struct terminal_options *terminal, GError **error);
