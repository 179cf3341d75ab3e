/* Key scripts drive the debugger without a terminal, and check its screen as text. Commands:
 * `open FILE W H`: opens FILE, relative to the script, on a screen of W by H cells
 * `size W H`, `keys NAME...`, `type TEXT`
 * `tick`: advances the clock by one frame
 * `click X Y`, `drag X Y X Y`, `wheel-up X Y`, `wheel-down X Y`
 * `wait-idle`: waits until the fix search and any reload have finished
 * `expect REGEX`, `expect-no TEXT`, `selected ID`
 * `screen`: compares the entire screen with the following lines, each prefixed with |
 * With UPDATE_SCREENS=1 in the environment, the screens in the scripts are rewritten. */
#pragma once

#include "tui/debugger/debugger.h"

struct debugger_driver {
    struct timeline *timeline;
    struct debugger *debugger;
    const struct action_context *parts; /* of `debugger` */
    enum reaction reaction;             /* to the last key */
    struct canvas canvas;
    char *screen; /* as text, after painting has finished */
    gint64 now_us;
};

void debugger_driver_run_script(const char *path);

/* Opens `path` in a debugger, for tests that a script cannot express. `selection` may be null. */
void debugger_driver_open(struct debugger_driver *driver, const char *path, const char *selection, struct point size);
/* Runs a slice of a seek, the recording or the markers. Returns false if none was pending. */
bool debugger_driver_run_timeline_slice(struct debugger_driver *driver);
void debugger_driver_close(struct debugger_driver *driver);
void debugger_driver_draw(struct debugger_driver *driver);
/* Executes `line`, an input command in script syntax. */
void debugger_driver_send(struct debugger_driver *driver, const char *line);

/* Like debugger_driver_send, but as if another key arrived during any slow work. */
void debugger_driver_send_canceled(struct debugger_driver *driver, const char *line);
