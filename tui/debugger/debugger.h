/* The interactive debugger. Only debugger_run uses the terminal, so tests can drive the rest. */
#pragma once

#include "tui/debugger/actions/actions.h"
#include "tui/debugger/console.h"

struct debugger_options {
    const char *initial_selection; /* the id or short name of a sprite, or null */
    const char *color;             /* one of COLOR_VALUES; null means "auto" */
    const char *graphics;          /* one of GRAPHICS_VALUES; null uses the configuration file */
    const char *preset;            /* the name of built-in ignore rules, or null */
                                   /* The options that opened the source, reused to open another level; may be null. */
    const struct source_options *source;
    struct console *console; /* may be null; supplies the key bindings, and debugger_run takes ownership of it */
    bool exits_process; /* debugger_run exits instead of returning, without waiting for any work or freeing memory */
};

/* Runs the debugger from the current frame of `timeline` until the user quits. Borrows `timeline`.
 * Standard input and output must be a terminal. The source's warnings are shown in the debugger.
 * Returns the exit status, which is 2, with a message on standard error, if an option is invalid,
 * the terminal is unsupported or a recording cannot be completed. */
int debugger_run(struct timeline *timeline, const struct debugger_options *options);

struct debugger;

/* Returns null and sets `error` if the initial selection in `options` does not exist. */
struct debugger *debugger_create(struct timeline *timeline, const struct debugger_options *options, GError **error);
void debugger_destroy(struct debugger *debugger);
/* Returns the debugger's parts, without the arguments of an invocation. */
const struct action_context *debugger_get_context(const struct debugger *debugger);

/* Sets the size in cells. The first call also chooses the initial camera position. */
void debugger_resize(struct debugger *debugger, struct point size);
/* Sets the number of display pixels per cell; the default is half blocks. Call it after the first
 * debugger_resize. */
void debugger_set_cell_resolution(struct debugger *debugger, struct point resolution);
/* Resizes `canvas` to the debugger's size, and draws on it. */
void debugger_draw(struct debugger *debugger, struct canvas *canvas);

enum reaction debugger_handle_event(struct debugger *debugger, const struct terminal_event *event);
/* Reads new feed data, plays any frame scheduled for the monotonic time `now_us`, and updates the
 * recording. */
void debugger_tick(struct debugger *debugger, gint64 now_us);

/* Flags that select idle tasks. */
enum idle_group {
    IDLE_ACTIONS = 1,  /* reloading and the fix search */
    IDLE_PICTURE = 2,  /* painting, and preloading icons */
    IDLE_TIMELINE = 4, /* a seek, the recording, the markers and the playback clock */
    IDLE_ALL = 7,
};
enum { DEBUGGER_MAX_FDS = 16 };

struct idle_request {
    unsigned groups;                  /* enum idle_group */
    gint64 now_us;                    /* monotonic */
    bool (*has_input)(void *context); /* ends a slice early; may be null */
    void *context;
};

/* Runs a slice of the first requested task that has work. Returns false if none has. */
bool debugger_run_idle_slice(struct debugger *debugger, struct idle_request request);
/* Returns the milliseconds until a requested task has work, or -1. */
int debugger_get_timeout_ms(const struct debugger *debugger, struct idle_request request);
/* Stores the descriptors that are readable when a task has work, and returns their count. */
size_t debugger_get_fds(const struct debugger *debugger, int fds[static DEBUGGER_MAX_FDS]);
